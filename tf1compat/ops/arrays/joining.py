"""Joining tensors along an axis, and taking them apart again."""

from __future__ import annotations

import functools
import numbers
from typing import Any

import numpy as np

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, constant, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules


def _concat_shape(values: list[Tensor], axis: Tensor) -> Dims:
    rules.ranked(axis, 0)
    rank = next((value.rank for value in values if value.rank is not None), None)
    each = [rules.ranked(value, rank) for value in values]
    if not rank:
        raise ValueError("Can't concatenate scalars (use tf.stack instead)")
    if rules.known(axis) is None:
        return (None,) * rank
    along = rules.axis_in(rules.known(axis), rank)
    across: list[Any] = [rules.replaced(dims, along, None) for dims in each]
    others: Any = functools.reduce(shapes.merge, across)
    sizes = [dims[along] for dims in each]
    return rules.replaced(others, along, None if None in sizes else sum(sizes))


define(
    "ConcatV2",
    lambda xp, xs, axis: xp.concatenate(xs, axis.item()),
    _concat_shape,
    static=[-1],
    on_sizes=True,
)


def concat(values: Any, axis: TensorLike, name: str | None = "concat") -> Tensor:
    """Join tensors along an axis that they have."""
    values = values if isinstance(values, list | tuple) else [values]
    if len(values) != 1:
        return apply("ConcatV2", values, axis, name=name)
    with name_scope(name, "concat", values):
        convert_to_tensor(axis, dtypes.int32, "concat_dim").shape.assert_has_rank(0)
        return apply("Identity", values[0], name=name)


def _pack_shape(values: list[Tensor], *, axis: int) -> Dims:
    dims = rules.merged(*values)
    if dims is None:
        return None
    axis = rules.axis_in(axis, len(dims) + 1)
    return (*dims[:axis], len(values), *dims[axis:])


define(
    "Pack",
    lambda xp, values, *, axis: xp.stack(values, axis),
    _pack_shape,
    on_sizes=True,
    on_batch=lambda values, *, axis: np.stack(values, axis + (axis >= 0)),
)


def stack(values: Any, axis: int = 0, name: str | None = "stack") -> Tensor:
    """Join tensors of one shape along a new axis."""
    if axis == 0:
        return convert_to_tensor(values, name=name)
    return apply("Pack", values, axis=axis, name=name)


def _unpack_shape(x: Tensor, *, num: int, axis: int) -> Dims:
    dims = rules.ranked(x)
    axis = rules.axis_in(axis, len(dims))
    shapes.merge_sizes(dims[axis], num)
    return rules.replaced(dims, axis)


def _unpack(xp: Any, x: Array, *, num: int, axis: int) -> list[Array]:
    shapes.merge_sizes(x.shape[axis], num)
    return list(np.moveaxis(x, axis, 0) if xp is np else xp.unstack(x, axis=axis)) if num else []


define("Unpack", _unpack, _unpack_shape, on_sizes=True)


def unstack(
    value: TensorLike, num: int | None = None, axis: int = 0, name: str | None = "unstack"
) -> list[Tensor]:
    """A list of the slices along `axis`."""
    if num is None:
        value = convert_to_tensor(value)
        num = None if value.dims is None else value.dims[rules.axis_in(axis, value.rank)]
    if num is None:
        raise ValueError(f"Cannot infer num from shape {value.shape}")
    return apply("Unpack", value, num=num, axis=axis, name=name)


def _piece_sizes(total: int | None, sizes: list[Any]) -> list[Any]:
    if sizes.count(-1) > 1:
        raise ValueError("size_splits can only have one -1")
    given = sum(size for size in sizes if size != -1)
    if total is not None and (given > total or (given < total and -1 not in sizes)):
        raise ValueError(f"Sum of output sizes must match the size of the original Tensor {total}")
    return [size if size != -1 else None if total is None else total - given for size in sizes]


def _pieces_shape(x: Tensor, sizes: Tensor | None, axis: Tensor, *, num_split: int) -> Any:
    dims = rules.ranked(x, at_least=1)
    if rules.known(axis) is None:
        return (None,) * len(dims)
    along = rules.axis_in(rules.known(axis), len(dims))
    total = dims[along]
    if sizes is None:
        if total is not None and total % num_split:
            raise ValueError(
                f"Dimension size must be evenly divisible by {num_split} but is {total}: "
                "the number of ways to split should evenly divide it"
            )
        return rules.replaced(dims, along, None if total is None else total // num_split)
    if rules.known(sizes) is None:
        return rules.replaced(dims, along, None)
    return [rules.replaced(dims, along, size) for size in _piece_sizes(total, rules.known(sizes))]


def _split_by_sizes(xp: Any, x: Array, sizes: Array, axis: Array) -> list[Array]:
    ends = np.cumsum(_piece_sizes(x.shape[axis.item()], sizes.tolist()))
    return xp.split(x, ends[:-1].tolist(), axis.item())


define(
    "Split",
    lambda xp, axis, x, *, num_split: xp.split(x, num_split, axis.item()),
    lambda axis, x, *, num_split: _pieces_shape(x, None, axis, num_split=num_split),
    static=[0],
)
define("SplitV", _split_by_sizes, _pieces_shape, static=[1, 2])


def split(
    value: TensorLike,
    num_or_size_splits: Any,
    axis: TensorLike = 0,
    num: int | None = None,
    name: str | None = "split",
) -> list[Tensor]:
    """Cut a tensor along `axis`, into equal pieces or into pieces of given sizes."""
    if isinstance(num_or_size_splits, numbers.Integral | shapes.Dimension):
        constant(
            num_or_size_splits
        )  # TensorFlow leaves this in the graph, and later names show it.
        return apply("Split", axis, value, num_split=num_or_size_splits, name=name)
    sizes = convert_to_tensor(num_or_size_splits)
    if sizes.dims == ():
        raise ValueError("Rank-0 tensors are not supported as num_or_size_splits.")
    num = num or (sizes.dims and sizes.dims[0])  # type: ignore[assignment]
    if num is None:
        raise ValueError(f"Cannot infer num from shape {num_or_size_splits}")
    return apply("SplitV", value, sizes, axis, num_split=num, name=name)
