"""The part of a checkpoint's tensor that one partition of a variable holds."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from tf1compat import errors
from tf1compat.formats import protos

_WHOLE = (0, -1)


class Slice(NamedTuple):
    full_shape: tuple[int, ...]
    extents: tuple[tuple[int, int], ...]  # Start and length on each axis. -1 takes all of it.

    @staticmethod
    def whole(shape: Sequence[int]) -> Slice:
        return Slice(tuple(shape), (_WHOLE,) * len(shape))

    @staticmethod
    def parse(spec: str) -> Slice:
        """From the text that saving ops take, such as "5 2 3,2:-"."""
        *sizes, axes = spec.split()
        extents: Any = [_WHOLE if a == "-" else (*map(int, a.split(",")),) for a in axes.split(":")]
        part = Slice(tuple(map(int, sizes)), tuple(extents))
        if not part.fits:
            raise errors.InvalidArgumentError.of(f"The slice {spec!r} lies outside its tensor.")
        return part

    @staticmethod
    def from_proto(shape: Sequence[int], proto: Any) -> Slice:
        extents = ((e.start, e.length if e.HasField("length") else -1) for e in proto.extent)
        return Slice(tuple(shape), tuple(extents))

    def to_proto(self) -> Any:
        extents = [{} if e == _WHOLE else {"start": e[0], "length": e[1]} for e in self.extents]
        return protos.TensorSliceProto(extent=extents)

    @property
    def bounds(self) -> list[range]:
        pairs = zip(self.extents, self.full_shape)
        return [range(start, size if n == -1 else start + n) for (start, n), size in pairs]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis.stop - axis.start for axis in self.bounds)

    @property
    def fits(self) -> bool:
        inside = (0 <= b.start <= b.stop <= size for b, size in zip(self.bounds, self.full_shape))
        return len(self.extents) == len(self.full_shape) and all(inside)

    def shared_with(self, other: Slice) -> Slice:
        starts = [max(a.start, b.start) for a, b in zip(self.bounds, other.bounds)]
        stops = [min(a.stop, b.stop) for a, b in zip(self.bounds, other.bounds)]
        return Slice(self.full_shape, tuple((a, max(0, b - a)) for a, b in zip(starts, stops)))

    def index_in(self, outer: Slice) -> tuple[slice, ...]:
        pairs = zip(self.bounds, outer.bounds)
        return tuple(slice(a.start - b.start, a.stop - b.start) for a, b in pairs)

    def key(self, name: str) -> bytes:
        """Where a table keeps this part of the named tensor. Keys sort as their numbers do."""
        rank = bytes([1, len(self.extents)] if self.extents else [0])
        numbers = map(_ordered, itertools.chain(*self.extents))
        return b"".join([b"\0", name.encode(), b"\0\1", rank, *numbers])


def _ordered(number: int) -> bytes:
    """Two's complement in n bytes, with the first n bits flipped."""
    size = max(number, ~number).bit_length() // 7 + 1
    return (number % 256**size ^ (2**size - 1) << 7 * size).to_bytes(size, "big")
