"""Choosing elements by a condition. Where that decides a shape, the host does the counting."""

from __future__ import annotations

import collections
from typing import Any

import numpy as np

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import graph_of, name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import gathering, joining, shaping, sources
from tf1compat.ops.math import elementwise, reductions


def _select(xp: Any, condition: Array, x: Array, y: Array) -> Array:
    if condition.ndim == 1:  # A vector picks whole rows.
        condition = condition.reshape(condition.shape + (1,) * (x.ndim - 1))
    return xp.where(condition, x, y)


def _select_shape(condition: Tensor, x: Tensor, y: Tensor) -> Dims:
    dims = rules.merged(x, y)
    if not condition.dims or dims is None:
        return dims
    if condition.rank == 1 and dims:
        shapes.merge_sizes(condition.dims[0], dims[0])
        return dims
    return shapes.merge(dims, condition.dims)


def _positions(x: Array) -> Array:
    if not x.ndim:
        raise ValueError("WhereOp: Unhandled input dimensions: 0")
    return np.argwhere(x)


define("Select", _select, _select_shape)
define(
    "SelectV2",
    lambda xp, condition, x, y: xp.where(condition, x, y),
    lambda condition, x, y: rules.broadcast(x, y, condition),
)
define("Where", _positions, lambda x: (None, x.rank), host=True)


def _where(op_type: str, condition: TensorLike, x: Any, y: Any, name: str | None) -> Tensor:
    if (x is None) != (y is None):
        raise ValueError("x and y must both be non-None or both be None.")
    if x is None:
        return apply("Where", condition, name=name)
    return apply(op_type, condition, x, y, name=name)


def where(condition: TensorLike, x: Any = None, y: Any = None, name: str | None = None) -> Tensor:
    """`x` where the condition holds and `y` elsewhere, or without them, its true positions."""
    return _where("Select", condition, x, y, name)


def where_v2(condition: TensorLike, x: Any = None, y: Any = None, name: Any = None) -> Tensor:
    """Like `where`, but all three inputs broadcast."""
    return _where("SelectV2", condition, x, y, name)


def boolean_mask(
    tensor: TensorLike, mask: TensorLike, name: str | None = "boolean_mask", axis: int | None = None
) -> Tensor:
    """The slices of `tensor` where `mask` is true."""
    with name_scope(name, "boolean_mask", [tensor, mask]), graph_of([tensor, mask]).counted_as(27):
        tensor, mask = (
            convert_to_tensor(tensor, name="tensor"),
            convert_to_tensor(mask, name="mask"),
        )
        if not mask.rank:
            raise ValueError("The mask cannot be scalar, and its dimensions must be specified.")
        start = axis or 0
        end = start + mask.rank
        tensor.shape[start:end].assert_is_compatible_with(mask.shape)
        sizes = shaping.shape(tensor)
        length = reductions.reduce_prod(sizes[start:end], [0])
        flat = shaping.reshape(tensor, joining.concat([sizes[:start], [length], sizes[end:]], 0))
        flat.set_shape(tensor.dims and (*tensor.dims[:start], None, *tensor.dims[end:]))
        rows = shaping.squeeze(where(shaping.reshape(mask, [-1])), [1])
        return gathering.gather(flat, rows, axis=start)


def _unique(x: Array) -> list[Array]:
    if x.ndim != 1:
        raise ValueError("unique expects a 1D vector.")
    _, firsts, inverse, counts = np.unique(x, True, True, True, equal_nan=False)
    order = np.argsort(firsts)
    return [x[firsts[order]], np.argsort(order)[inverse], counts[order]]


define("Unique", lambda x: _unique(x)[:2], lambda x: [(None,), x.dims], host=True)
define("UniqueWithCounts", _unique, lambda x: [(None,), x.dims, (None,)], host=True)

_Unique = collections.namedtuple("Unique", "y idx")  # type: ignore[name-match]
_UniqueWithCounts = collections.namedtuple("UniqueWithCounts", "y idx count")  # type: ignore[name-match]


def unique(x: TensorLike, out_idx: Any = dtypes.int32, name: str | None = None) -> Any:
    """The distinct values in order of appearance, and each element's place among them."""
    return _Unique(*apply("Unique", x, out_idx=out_idx, name=name))


def unique_with_counts(x: TensorLike, out_idx: Any = dtypes.int32, name: str | None = None) -> Any:
    """`unique`, and how often each value occurs."""
    return _UniqueWithCounts(*apply("UniqueWithCounts", x, out_idx=out_idx, name=name))


def sequence_mask(
    lengths: TensorLike, maxlen: TensorLike = None, dtype: Any = dtypes.bool, name: Any = None
) -> Tensor:
    """For each length, a row whose first that many elements are true."""
    with name_scope(name, "SequenceMask", [lengths, maxlen]):
        lengths = convert_to_tensor(lengths)
        if maxlen is None:
            maxlen = elementwise.maximum(reductions.reduce_max(lengths), 0)
        maxlen = convert_to_tensor(maxlen)
        if maxlen.dims:
            raise ValueError("maxlen must be scalar for sequence_mask")
        limits = elementwise.cast(shaping.expand_dims(lengths, -1), maxlen.dtype)
        with lengths.graph.counted_as(4):
            steps = sources.range_(maxlen, dtype=maxlen.dtype)
        return elementwise.cast(steps < limits, dtype)
