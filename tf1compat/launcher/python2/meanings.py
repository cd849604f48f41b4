"""What Python 2 did differently at run time. Each translated file imports `*` from here."""

from __future__ import annotations

import builtins
import functools
import importlib
import io
import math
import numbers
import operator
import pickle
import sys
from collections.abc import Callable
from typing import Any

__all__ = ["__python2__", "cmp", "file", "open", "reload", "round", "sorted"]
__python2__ = sys.modules[__name__]


def open(name: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
    return builtins.open(name, mode.replace("U", "") or "r", *args, **kwargs)


file = open


def reload(module: Any) -> Any:
    """Programs reload `sys` only to get at `setdefaultencoding`, which is there anyway."""
    return module if module.__name__ == "sys" else importlib.reload(module)


def setdefaultencoding(name: str) -> None:
    """Text is already Unicode."""


def load_pickle(stream: Any) -> Any:
    """Python 2 also read pickles from files opened as text, and its strings could hold any byte."""
    return pickle.load(_binary(stream), encoding="latin1")


def load_pickled_string(data: bytes) -> Any:
    return load_pickle(io.BytesIO(data))


def dump_pickle(obj: Any, file: Any, protocol: int | None = None) -> None:
    pickle.dump(obj, _binary(file), protocol)


def _binary(stream: Any) -> Any:
    return stream.buffer if isinstance(stream, io.TextIOWrapper) else stream


def _is_integer(value: Any) -> bool:
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    return isinstance(value, numbers.Integral) or kind in ("i", "u", "b")


def divide(a: Any, b: Any) -> Any:
    for method, this, other in (("__div__", a, b), ("__rdiv__", b, a)):
        if hasattr(type(this), method):
            if (result := getattr(this, method)(other)) is not NotImplemented:
                return result
    return a // b if _is_integer(a) and _is_integer(b) else a / b


def divide_in_place(a: Any, b: Any) -> Any:
    if not hasattr(type(a), "__itruediv__") or hasattr(type(b), "__rdiv__"):
        return divide(a, b)
    return (operator.ifloordiv if _is_integer(a) and _is_integer(b) else operator.itruediv)(a, b)


class _Key:
    def __getitem__(self, index: Any) -> Any:
        return index


key = _Key()


def cmp(a: Any, b: Any) -> int:
    return int(a > b) - int(a < b)


def round(number: Any, ndigits: int = 0) -> float:
    """A float, with halves going away from zero."""
    number = float(number)
    # A double lies halfway only if this product is exactly an odd integer.
    is_half = math.ldexp(number, ndigits + 1) % 2 == 1 and number * 10.0**ndigits % 1 == 0.5
    return builtins.round(math.nextafter(number, number * 2) if is_half else number, ndigits)


def _sort(items: list[Any], cmp: Any = None, key: Any = None, reverse: bool = False) -> None:
    order = key
    if cmp:
        order = functools.cmp_to_key((lambda a, b: cmp(key(a), key(b))) if key else cmp)
    items.sort(key=order, reverse=reverse)


def sorted(iterable: Any, cmp: Any = None, key: Any = None, reverse: bool = False) -> list[Any]:
    items = list(iterable)
    _sort(items, cmp, key, reverse)
    return items


def sort_method(value: Any) -> Callable[..., Any]:
    return functools.partial(_sort, value) if type(value) is list else value.sort


def decode_method(value: Any) -> Callable[..., Any]:
    """Strings were bytes, so programs decode what is already text here."""
    return (lambda *_, **__: value) if isinstance(value, str) else value.decode
