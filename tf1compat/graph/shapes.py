"""Static shapes. Users see TensorShape and Dimension; inside, a shape is plain `Dims`."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

# None stands for an unknown rank, or for one unknown size.
Dims = tuple[Any, ...] | None


def show(dims: Sequence[int | None] | None) -> str:
    """A shape as error messages spell it: [?,2]."""
    if dims is None:
        return "?"
    return "[" + ",".join("?" if size is None else str(size) for size in dims) + "]"


def is_full(dims: Dims) -> bool:
    return dims is not None and None not in dims


def count(dims: Sequence[int | None] | None) -> int | None:
    """The number of elements, if it is known."""
    return None if dims is None or None in dims else math.prod(dims)  # type: ignore[arg-type]


def merge_sizes(a: int | None, b: int | None) -> int | None:
    if a is not None and b is not None and a != b:
        raise ValueError(f"Dimensions must be equal, but are {a} and {b}")
    return b if a is None else a


def compatible(a: Dims, b: Dims) -> bool:
    if a is None or b is None or a == b:
        return True
    return len(a) == len(b) and all(x is None or y is None or x == y for x, y in zip(a, b))


def merge(a: Dims, b: Dims) -> Dims:
    """All that is known about a shape that is both `a` and `b`."""
    if a is None or b is None:
        return b if a is None else a
    if len(a) != len(b):
        raise ValueError(f"Shapes must be equal rank, but are {len(a)} and {len(b)}")
    for axis, (x, y) in enumerate(zip(a, b)):
        if x is not None and y is not None and x != y:
            raise ValueError(
                f"Dimension {axis} in both shapes must be equal, but are {x} and {y}. "
                f"Shapes are {show(a)} and {show(b)}."
            )
    return tuple(y if x is None else x for x, y in zip(a, b))


def common(a: Dims, b: Dims) -> Dims:
    """All that is known about a shape that is either `a` or `b`."""
    if a is None or b is None or len(a) != len(b):
        return None
    return tuple(x if x == y else None for x, y in zip(a, b))


def as_dims(shape: Any) -> Dims:
    """Plain dims from any of the ways in which programs spell a shape."""
    if shape is None:
        return None
    if isinstance(shape, TensorShape):
        return shape.sizes
    if hasattr(shape, "unknown_rank"):
        sizes = (None if dim.size == -1 else dim.size for dim in shape.dim)
        return None if shape.unknown_rank else tuple(sizes)
    try:
        items = iter(shape)
    except TypeError:
        items = iter([shape])
    return tuple(_as_size(item) for item in items)


def _as_size(value: Any) -> int | None:
    if value is None or isinstance(value, Dimension):
        return dimension_value(value)
    size = int(value)
    if not isinstance(value, str | bytes) and size != value:
        raise ValueError(f"Ambiguous dimension: {value}")
    if size < 0:
        raise ValueError(f"Dimension {size} must be >= 0")
    return size


def dimension_value(dimension: Any) -> Any:
    """A size as an int, or None if it is unknown."""
    return dimension.value if isinstance(dimension, Dimension) else dimension


def dimension_at_index(shape: TensorShape, index: int) -> Dimension:
    """One Dimension of a shape, unknown if the rank is."""
    return shape[index]


def _on_sizes(function: Callable[[int, int], Any], wrap: bool, swap: bool = False) -> Any:
    def method(self: Dimension, other: Any) -> Any:
        try:
            sizes = self.value, _as_size(other)
        except (TypeError, ValueError):
            return NotImplemented
        result = None if None in sizes else function(*(sizes[::-1] if swap else sizes))  # type: ignore[arg-type]
        return Dimension(result) if wrap else result

    return method


class Dimension:
    """One size. Arithmetic and comparisons on an unknown size give an unknown result."""

    def __init__(self, value: Any) -> None:
        self.value = _as_size(value)

    def __repr__(self) -> str:
        return f"Dimension({self.value})"

    def __str__(self) -> str:
        return "?" if self.value is None else str(self.value)

    def __int__(self) -> int:
        return self.value  # type: ignore[return-value]

    __index__ = __int__
    __eq__, __ne__ = _on_sizes(operator.eq, False), _on_sizes(operator.ne, False)
    __lt__, __le__ = _on_sizes(operator.lt, False), _on_sizes(operator.le, False)
    __gt__, __ge__ = _on_sizes(operator.gt, False), _on_sizes(operator.ge, False)
    __add__ = __radd__ = _on_sizes(operator.add, True)
    __mul__ = __rmul__ = _on_sizes(operator.mul, True)
    __sub__, __rsub__ = _on_sizes(operator.sub, True), _on_sizes(operator.sub, True, True)
    __mod__, __rmod__ = _on_sizes(operator.mod, True), _on_sizes(operator.mod, True, True)
    __floordiv__ = __div__ = _on_sizes(operator.floordiv, True)
    __rfloordiv__ = _on_sizes(operator.floordiv, True, True)

    def is_compatible_with(self, other: Any) -> bool:
        return compatible((self.value,), (_as_size(other),))

    def assert_is_compatible_with(self, other: Any) -> None:
        if not self.is_compatible_with(other):
            raise ValueError(f"Dimensions {self} and {other} are not compatible")

    def merge_with(self, other: Any) -> Dimension:
        self.assert_is_compatible_with(other)
        return Dimension(other if self.value is None else self)


class TensorShape:
    """What is known of a tensor's rank and sizes while the graph is built."""

    def __init__(self, dims: Any) -> None:
        self.sizes: Dims = as_dims(dims)

    @property
    def dims(self) -> list[Dimension] | None:
        return None if self.sizes is None else [Dimension(size) for size in self.sizes]

    @property
    def rank(self) -> int | None:
        return None if self.sizes is None else len(self.sizes)

    ndims = rank

    def __repr__(self) -> str:
        return f"TensorShape({self.dims})"

    def __str__(self) -> str:
        if self.sizes is None:
            return "<unknown>"
        return "(" + ", ".join(map(str, self)) + (",)" if len(self) == 1 else ")")

    def __bool__(self) -> bool:
        return self.sizes is not None

    def __len__(self) -> int:
        if self.sizes is None:
            raise ValueError("Cannot take the length of shape with unknown rank.")
        return len(self.sizes)

    def __iter__(self) -> Iterator[Dimension]:
        if self.sizes is None:
            raise ValueError("Cannot iterate over a shape with unknown rank.")
        return map(Dimension, self.sizes)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, slice):
            return Dimension(None if self.sizes is None else self.sizes[key])
        if self.sizes is not None:
            return TensorShape(self.sizes[key])
        start = key.start or 0
        bounded = key.stop is not None and min(start, key.stop) >= 0
        return unknown_shape(key.stop - start if bounded else None)

    def __eq__(self, other: object) -> bool:
        try:
            sizes = as_dims(other)
        except TypeError:
            return NotImplemented
        # As with Dimension, an unknown size is not known to equal anything.
        return self.sizes == sizes and (sizes is None or None not in sizes or other is self)

    def concatenate(self, other: Any) -> TensorShape:
        sizes = as_dims(other)
        return TensorShape(None if self.sizes is None or sizes is None else self.sizes + sizes)

    __add__ = concatenate

    def __radd__(self, other: Any) -> TensorShape:
        return TensorShape(other).concatenate(self)

    def as_list(self) -> list[Any]:
        if self.sizes is None:
            raise ValueError("as_list() is not defined on an unknown TensorShape.")
        return list(self.sizes)

    def as_proto(self) -> Any:
        from tf1compat.formats import protos

        message: Any = protos.TensorShapeProto
        if self.sizes is None:
            return message(unknown_rank=True)
        return message(dim=[{"size": -1 if size is None else size} for size in self.sizes])

    def num_elements(self) -> int | None:
        return count(self.sizes)

    def is_fully_defined(self) -> bool:
        return is_full(self.sizes)

    def is_compatible_with(self, other: Any) -> bool:
        return compatible(self.sizes, as_dims(other))

    def most_specific_compatible_shape(self, other: Any) -> TensorShape:
        return TensorShape(common(self.sizes, as_dims(other)))

    def merge_with(self, other: Any) -> TensorShape:
        _expect(self.is_compatible_with(other), f"Shapes {self} and {other} are not compatible")
        return TensorShape(merge(self.sizes, as_dims(other)))

    def with_rank(self, rank: int) -> TensorShape:
        self.assert_has_rank(rank)
        return self.merge_with(unknown_shape(rank))

    def with_rank_at_least(self, rank: int) -> TensorShape:
        _expect(not self or len(self) >= rank, f"Shape {self} must have rank at least {rank}")
        return self

    def with_rank_at_most(self, rank: int) -> TensorShape:
        _expect(not self or len(self) <= rank, f"Shape {self} must have rank at most {rank}")
        return self

    def assert_has_rank(self, rank: int) -> None:
        _expect(self.rank in (None, rank), f"Shape {self} must have rank {rank}")

    def assert_same_rank(self, other: Any) -> None:
        ranks = {self.rank, TensorShape(other).rank} - {None}
        _expect(len(ranks) < 2, f"Shapes {self} and {other} must have the same rank")

    def assert_is_compatible_with(self, other: Any) -> None:
        message = f"Shapes {self} and {TensorShape(other)} are incompatible"
        _expect(self.is_compatible_with(other), message)

    def assert_is_fully_defined(self) -> None:
        _expect(self.is_fully_defined(), f"Shape {self} is not fully defined")


def _expect(holds: bool, message: str) -> None:
    if not holds:
        raise ValueError(message)


def unknown_shape(rank: int | None = None, ndims: int | None = None) -> TensorShape:
    """A shape of which at most the rank is known."""
    rank = ndims if rank is None else rank
    return TensorShape(None if rank is None else [None] * rank)


def scalar() -> TensorShape:
    """The shape without axes."""
    return TensorShape([])


def vector(length: Any) -> TensorShape:
    """The shape with one axis of this length."""
    return TensorShape([length])


def matrix(rows: Any, cols: Any) -> TensorShape:
    """The shape with these rows and columns."""
    return TensorShape([rows, cols])
