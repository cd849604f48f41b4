"""Shape rules and argument checks that several families share."""

from __future__ import annotations

import functools
import itertools
from typing import Any

import numpy as np

from tf1compat.graph import shapes
from tf1compat.graph.evaluation import require
from tf1compat.graph.folding import static_entries, static_value
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.registry import Array, UnknownRank
from tf1compat.graph.shapes import Dims


def ranked(tensor: Tensor, rank: int | None = None, at_least: int = 0) -> tuple[Any, ...]:
    """The tensor's dims. If its rank is neither known nor given, the shape rule ends here."""
    if tensor.dims is None:
        if rank is None:
            raise UnknownRank
        return (None,) * rank
    if rank not in (None, tensor.rank):
        raise ValueError(f"Shape must be rank {rank} but is rank {tensor.rank}")
    if len(tensor.dims) < at_least:
        raise ValueError(f"Shape must be at least rank {at_least} but is rank {tensor.rank}")
    return tensor.dims


def check_rank(at_least: int, *tensors: Tensor) -> None:
    for tensor in tensors:
        if tensor.dims is not None:
            ranked(tensor, at_least=at_least)


def check_most_rank(at_most: int, *tensors: Tensor) -> None:
    if (rank := max(tensor.rank or 0 for tensor in tensors)) > at_most:
        raise ValueError(f"Shape must be at most rank {at_most} but is rank {rank}")


def known(tensor: Tensor) -> Any:
    """The tensor's value as Python numbers, or None."""
    value = static_value(tensor)
    return None if value is None else value.tolist()


def known_size(tensor: Tensor) -> int | None:
    """The value of a scalar that decides a size, or None."""
    ranked(tensor, 0)
    if (size := known(tensor)) is not None and size < 0:
        raise ValueError(f"A dimension size must be non-negative, but is {size}")
    return size


def same(first: Tensor, *_: Any) -> Dims:
    return first.dims


def scalar(*_: Any) -> Dims:
    return ()


def merged(*tensors: Tensor) -> Dims:
    return functools.reduce(shapes.merge, (tensor.dims for tensor in tensors))


def alike_or_scalar(all_dims: list[Dims]) -> Dims:
    """For inputs that must have one shape, but for scalars, which go with any."""
    arrays = [dims for dims in all_dims if dims != ()]
    return functools.reduce(shapes.merge, arrays) if arrays else ()


def from_vector(shape: Tensor, *_: Any) -> Dims:
    """For an op whose first input lists the sizes of its output."""
    ranked(shape, 1)
    entries = static_entries(shape)
    if entries and any(size is not None and size < 0 for size in entries):
        raise ValueError(f"Dimensions must be >= 0, but got {shapes.show(entries)}")
    return entries


def _broadcast_size(x: int | None, y: int | None) -> int | None:
    if 1 in (x, y):
        return y if x == 1 else x
    return None if {x, y} == {0, None} else shapes.merge_sizes(x, y)


def broadcast_dims(a: Dims, b: Dims) -> Dims:
    if a is None or b is None:
        return None
    pairs = itertools.zip_longest(a[::-1], b[::-1], fillvalue=1)
    return tuple(_broadcast_size(*pair) for pair in pairs)[::-1]


def broadcast(*tensors: Tensor) -> Dims:
    return functools.reduce(broadcast_dims, (tensor.dims for tensor in tensors))


def axis_in(axis: Any, rank: int, role: str = "axis =") -> int:
    """`axis` counted from the front."""
    if isinstance(axis, list) or getattr(axis, "shape", None):
        raise ValueError(f"axis must be a scalar, but is {axis}")
    if not -rank <= int(axis) < rank:
        raise ValueError(
            f"Invalid {role} {axis} not in [{-rank}, {rank}): it is out of valid range"
        )
    return int(axis) % rank


def replaced(dims: tuple[Any, ...], axis: int, *sizes: Any) -> tuple[Any, ...]:
    return (*dims[:axis], *sizes, *dims[axis + 1 :])


def either(name: str, value: Any, old_name: str, old_value: Any) -> Any:
    """The value of an argument that has two names."""
    if value is not None and old_value is not None:
        raise ValueError(f"Cannot specify both '{old_name}' and '{name}'")
    return old_value if value is None else value


def check_indices(xp: Any, indices: Array, size: int, label: str = "indices") -> None:
    if not indices.size:
        return
    flat = indices.reshape(-1)
    first = xp.argmax((flat < 0) | (flat >= size))  # One reduction is less to compile than two.
    found = flat[first]

    def message(position: int, value: int, *shape: int) -> str:
        place = shapes.show([int(i) for i in np.unravel_index(position, shape)]) if shape else ""
        return f"{label}{place} = {value} is not in [0, {size})"

    require((found >= 0) & (found < size), message, first, found, *indices.shape)
