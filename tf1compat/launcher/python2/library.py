"""The standard library as it was in Python 2.7."""

from __future__ import annotations

import io
import math
import pickle
import random
import struct
from typing import Any

from tf1compat.launcher.old.standard import whole
from tf1compat.launcher.python2.meanings import are_integers
from tf1compat.launcher.python2.strings import binary


def setdefaultencoding(name: str) -> None:
    """Text is already Unicode."""


def floor(x: Any) -> float:
    return float(math.floor(x)) if math.isfinite(x) else float(x)


def ceil(x: Any) -> float:
    return -floor(-float(x))


def divide(x1: Any, x2: Any, *args: Any, **options: Any) -> Any:
    """NumPy's, which floored integers as `/` did."""
    from tf1compat.launcher.old import scalars

    floors = are_integers(x1, x2)
    return (scalars.floor_divide if floors else scalars.true_divide)(x1, x2, *args, **options)


def pack(format: str, *values: Any) -> bytes:
    return struct.pack(format, *map(binary, values))


def unpack(format: str, buffer: Any) -> tuple[Any, ...]:
    return struct.unpack(format, binary(buffer))


def load_pickle(file: Any, **options: Any) -> Any:
    """Python 2 also read pickles from files opened as text, and its strings could hold any byte."""
    return pickle.load(_binary(file), **{"encoding": "latin1", **options})


def load_pickled_string(data: bytes, **options: Any) -> Any:
    return load_pickle(io.BytesIO(binary(data)), **options)


def dump_pickle(obj: Any, file: Any, protocol: int | None = None, **options: Any) -> None:
    pickle.dump(obj, _binary(file), protocol, **options)


def _binary(stream: Any) -> Any:
    return stream.buffer if isinstance(stream, io.TextIOWrapper) else stream


def _seed(a: Any) -> Any:
    """Anything but an integer seeded by its hash, which for a string was the same in every run."""
    if a is None or isinstance(a, int):
        return a
    if not isinstance(a, str | bytes):
        return hash(a) % 2**64
    data = binary(a)
    code = data[0] << 7 if data else 0
    for byte in data:
        code = (code * 1000003 ^ byte) % 2**64
    return code ^ len(data)


class Random(random.Random):
    """Draws an integer by scaling one float, where Python 3 draws bits until they fit."""

    def _randbelow(self, n: int) -> int:
        return int(self.random() * n) if n < 2**53 else super()._randbelow(n)  # type: ignore[misc]

    def seed(self, a: Any = None, version: int = 2) -> None:
        super().seed(_seed(a))

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        return super().randrange(whole(start), whole(stop), whole(step))

    def randint(self, a: Any, b: Any) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: Any) -> Any:
        return seq[self._randbelow(len(seq))]

    def sample(self, population: Any, k: int) -> list[Any]:  # type: ignore[override]
        return super().sample(population if type(population) is range else list(population), k)


class _Shared(Random):
    """Draws from the generator behind the module's functions."""

    random, getrandbits = staticmethod(random.random), staticmethod(random.getrandbits)
    _randbelow = Random._randbelow  # Or `random.Random` would put its own here.


shared = _Shared()


def seed(a: Any = None) -> None:
    random.seed(_seed(a))
