"""Picking rows by index, and IndexedSlices: the sparse gradient of doing so."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import dtypes
from tf1compat.graph.build import apply, convert_to_tensor, is_tensor
from tf1compat.graph.build import register_tensor_conversion_function as register_conversion
from tf1compat.graph.evaluation import require
from tf1compat.graph.folding import constant_value
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining, scattering, shaping
from tf1compat.ops.math.segments import unsorted_segment_sum


class IndexedSlicesValue(NamedTuple):
    """What a run gives for IndexedSlices."""

    values: Any
    indices: Any
    dense_shape: Any = None


class IndexedSlices:
    """Some rows of a tensor that is zero elsewhere. Rows with the same index add up."""

    def __init__(self, values: Any, indices: Any, dense_shape: Any = None) -> None:
        self.values, self.indices, self.dense_shape = values, indices, dense_shape

    def __getattr__(self, name: str) -> Any:
        if name in ("name", "op", "dtype", "graph", "device"):
            return getattr(self.values, name)
        raise AttributeError(f"'IndexedSlices' object has no attribute '{name}'")

    def __str__(self) -> str:
        shape = "" if self.dense_shape is None else f", dense_shape={self.dense_shape}"
        return f"IndexedSlices(indices={self.indices}, values={self.values}{shape})"

    def __neg__(self) -> IndexedSlices:
        return IndexedSlices(-self.values, self.indices, self.dense_shape)

    @property
    def components(self) -> list[Tensor]:
        return [
            self.values,
            self.indices,
            *([] if self.dense_shape is None else [self.dense_shape]),
        ]

    def from_components(self, tensors: Sequence[Tensor]) -> IndexedSlices:
        return IndexedSlices(*tensors)

    def to_value(self, arrays: Sequence[Array]) -> IndexedSlicesValue:
        return IndexedSlicesValue(*arrays)


def _densified(slices: IndexedSlices, name: str | None = None, **_: Any) -> Tensor:
    if slices.dense_shape is None:
        raise ValueError(f"Tensor conversion requested for {slices} without dense_shape")
    rows = convert_to_tensor(slices.dense_shape)[0]
    return unsorted_segment_sum(slices.values, slices.indices, rows, name)


register_conversion(IndexedSlices, _densified)


def convert_to_tensor_or_indexed_slices(value: Any, dtype: Any = None, name: Any = None) -> Any:
    """Like `convert_to_tensor`, but IndexedSlices stay as they are."""
    return value if isinstance(value, IndexedSlices) else convert_to_tensor(value, dtype, name)


def take(xp: Any, params: Array, indices: Array, axis: Array = 0, *, batch_dims: int = 0) -> Array:
    axis = rules.axis_in(axis, params.ndim)
    batch_dims += indices.ndim * (batch_dims < 0)
    rules.check_indices(xp, indices, params.shape[axis])
    shape = rules.replaced(params.shape, axis, *indices.shape[batch_dims:])
    if not params.size or not indices.size:
        return xp.zeros(shape, params.dtype)
    if not batch_dims:
        return xp.take(params, indices, axis, mode="clip")
    ones = (1,) * params.ndim
    spread = *indices.shape[:batch_dims], *ones[batch_dims:axis], -1, *ones[axis + 1 :]
    return xp.take_along_axis(params, indices.reshape(spread), axis).reshape(shape)


def _gather_shape(
    params: Tensor, indices: Tensor, axis: Any = None, *, batch_dims: int = 0
) -> Dims:
    dims, picked = rules.ranked(params, at_least=1), rules.ranked(indices)[batch_dims:]
    along = 0 if axis is None else rules.known(axis)
    if along is None:
        return (None,) * (len(dims) + len(picked) - 1)
    return rules.replaced(dims, rules.axis_in(along, len(dims)), *picked)


def picks_rows(op: Operation) -> bool:
    """Whether the op is a gather whose gradient is sparse."""
    is_gather = op.definition.kernel is take and not op.attrs.get("batch_dims")
    return is_gather and all(rules.known(axis) == 0 for axis in op.inputs[2:])


def _gather_gradient(op: Operation, gradient: Any) -> Any:
    params, indices, *axis = op.inputs
    if not picks_rows(op):
        return NotImplemented
    whole = apply("Shape", params) if params.dtype.on_host else shaping.shape(params)
    rows = shaping.reshape(indices, [-1])
    values = shaping.reshape(gradient, joining.concat([shaping.shape(rows), whole[1:]], 0))
    values.set_shape(params.dims and (None, *params.dims[1:]))
    return [IndexedSlices(values, rows, whole), None, *[None] * len(axis)]


define("GatherV2", take, _gather_shape, static=[2], gradient=_gather_gradient, on_sizes=True)
define(
    "Gather ResourceGather",
    take,
    _gather_shape,
    gradient=_gather_gradient,
    ignores=["validate_indices"],
)


@declare(ignores="validate_indices")
def gather(
    params: TensorLike,
    indices: TensorLike,
    validate_indices: Any = None,
    name: str | None = None,
    axis: TensorLike = None,
    batch_dims: int = 0,
) -> Tensor:
    """The slices of `params` at `indices`, along one axis."""
    axis = batch_dims if axis is None else axis
    return apply("GatherV2", params, indices, axis, batch_dims=batch_dims, name=name)


def _gather_nd(xp: Any, params: Array, indices: Array) -> Array:
    depth, rows = indices.shape[-1], math.prod(indices.shape[:-1])
    shape = (*indices.shape[:-1], *params.shape[depth:])
    if not depth or not rows:
        return xp.broadcast_to(params, shape) if rows else xp.zeros(shape, params.dtype)
    return params[scattering.checked_index(xp, indices, params.shape, "param shape")]


def _gather_nd_shape(params: Tensor, indices: Tensor) -> Dims:
    *outer, depth = rules.ranked(indices, at_least=1)
    return None if depth is None else (*outer, *rules.ranked(params, at_least=depth)[depth:])


def _gather_nd_gradient(op: Operation, gradient: Any) -> Any:
    params, indices = op.inputs
    if indices.dims is None or indices.dims[1:] != (1,):
        return NotImplemented
    rows, whole = shaping.reshape(indices, [-1]), shaping.shape(params, out_type=indices.dtype)
    return [IndexedSlices(convert_to_tensor(gradient), rows, whole), None]


define("GatherNd", _gather_nd, _gather_nd_shape, gradient=_gather_nd_gradient)


def gather_nd(
    params: TensorLike, indices: TensorLike, name: Any = None, batch_dims: int = 0
) -> Tensor:
    """The slices of `params` at the positions along the last axis of `indices`."""
    if is_tensor(batch_dims):
        batch_dims = constant_value(batch_dims).item()
    if not batch_dims:
        return apply("GatherNd", params, indices, name=name)
    with name_scope(name, "BatchGatherND", [params, indices]) as scope:
        indices = convert_to_tensor(indices)
        sizes, batches = shaping.shape(indices), []
        for axis in range(batch_dims):
            if indices.rank is None:
                ones = apply("Tile", [1], [shaping.rank(indices) - axis - 1])
                upright: Any = joining.concat([[-1], ones], 0)
            else:
                upright = [-1] + [1] * (indices.rank - axis - 1)
            column = shaping.reshape(apply("Range", 0, sizes[axis], 1), upright)
            batches.append(apply("Cast", column, DstT=indices.dtype) + 0 * indices[..., :1])
        return apply("GatherNd", params, joining.concat([*batches, indices], -1), name=scope)


def _one_hot(xp: Any, indices: Array, depth: Array, on: Array, off: Array, *, axis: int) -> Array:
    require(depth >= 0, "depth must be non-negative, got: {}", depth)
    hot = indices[..., None] == xp.arange(depth.item(), dtype=np.int32)
    return xp.where(xp.moveaxis(hot, -1, axis), on, off)


def _one_hot_shape(indices: Tensor, depth: Tensor, *_: Tensor, axis: int) -> Dims:
    dims = rules.ranked(indices)
    axis = rules.axis_in(axis, len(dims) + 1)
    return (*dims[:axis], rules.known_size(depth), *dims[axis:])


define("OneHot", _one_hot, _one_hot_shape, static=[1], gradient=None)


def one_hot(
    indices: TensorLike,
    depth: TensorLike,
    on_value: TensorLike = None,
    off_value: TensorLike = None,
    axis: int | None = None,
    dtype: Any = None,
    name: str | None = None,
) -> Tensor:
    """A new axis of size `depth`, which is on at each index and off elsewhere."""
    with name_scope(name, "one_hot", [indices, depth]) as scope:
        given = [
            convert_to_tensor(v).dtype.base_dtype for v in (on_value, off_value) if v is not None
        ]
        dtype = dtypes.as_dtype(dtype or (given[0] if given else dtypes.float32)).base_dtype
        if any(found is not dtype for found in given):
            raise TypeError(f"dtype {given} of on_value and off_value does not match {dtype}")
        on, off = (
            value if is_tensor(value) else convert_to_tensor(value, dtype, label)
            for value, label in (
                (np.ones((), dtype.numpy) if on_value is None else on_value, "on_value"),
                (np.zeros((), dtype.numpy) if off_value is None else off_value, "off_value"),
            )
        )
        return apply("OneHot", indices, depth, on, off, axis=axis, name=scope)


def batch_gather(params: TensorLike, indices: TensorLike, name: str | None = None) -> Tensor:
    """`gather`, with separate indices for each entry of the leading axes."""
    with name_scope(name, "BatchGather", [params, indices]):
        indices = convert_to_tensor(indices, name="indices")
        if indices.rank is None:
            raise ValueError("batch_gather does not allow indices with unknown shape.")
        result = gather(params, indices, batch_dims=indices.rank - 1)
        if result.dims is not None:
            result.set_shape(indices.shape + result.shape[indices.rank :])
        return result
