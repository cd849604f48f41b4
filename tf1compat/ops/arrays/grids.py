"""Grids of coordinates, repeats and rolls, and arithmetic on shapes."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims, TensorShape
from tf1compat.ops import rules
from tf1compat.ops.arrays import masking, shaping, sources
from tf1compat.ops.arrays.gathering import gather
from tf1compat.ops.arrays.joining import stack
from tf1compat.ops.arrays.scattering import scatter_nd
from tf1compat.ops.math import elementwise, reductions


def meshgrid(*args: TensorLike, indexing: str = "xy", name: str = "meshgrid") -> list[Tensor]:
    """One grid of coordinates for each of the given vectors."""
    if indexing not in ("xy", "ij"):
        raise ValueError("indexing parameter must be either 'xy' or 'ij'")
    with name_scope(name, "meshgrid", args):
        axes = list(range(len(args)))
        if indexing == "xy":
            axes[:2] = axes[1::-1]
        sizes = stack([shaping.size(args[axis]) for axis in axes])
        lines = (
            shaping.reshape(x, [-1 if i == axis else 1 for i in range(len(axes))])
            for x, axis in zip(args, axes)
        )
        return [shaping.broadcast_to(line, sizes) for line in lines]


def repeat(input: TensorLike, repeats: TensorLike, axis: Any = None, name: Any = None) -> Tensor:
    """Each slice along `axis`, as many times in a row as `repeats` says."""
    with name_scope(name, "Repeat", [input, repeats]):
        x = shaping.reshape(input, [-1]) if axis is None else convert_to_tensor(input)
        counts = shaping.broadcast_to(repeats, [shaping.shape(x)[axis or 0]])
        return gather(x, masking.where(masking.sequence_mask(counts))[:, 0], axis=axis or 0)


def _roll(xp: Any, x: Array, shifts: Array, axes: Array) -> Array:
    require(x.ndim > 0, "input must be 1-D or higher")
    require(shifts.ndim < 2, "shift must be a scalar or a 1-D vector")
    require(axes.ndim < 2, "axis must be a scalar or a 1-D vector")
    require(shifts.shape == axes.shape, "shift and axis must have the same size")
    for shift, axis in zip(shifts.reshape(-1), axes.reshape(-1).tolist()):
        require(-x.ndim <= axis < x.ndim, f"axis {axis} is out of range")
        x = xp.roll(x, shift, axis)
    return x


def _roll_shape(x: Tensor, shifts: Tensor, axes: Tensor) -> Dims:
    rules.check_most_rank(1, shifts, axes)
    rules.merged(shifts, axes)
    return rules.ranked(x, at_least=1)


define("Roll", _roll, _roll_shape, static=[2])


def roll(input: TensorLike, shift: TensorLike, axis: TensorLike, name: Any = None) -> Tensor:
    """Shift elements along axes. Those that drop off one end come in at the other."""
    return apply("Roll", input, shift, axis, name=name)


def _unravel_index(xp: Any, indices: Array, dims: Array) -> Array:
    require((indices < dims.prod()).all(), "index is out of bound as with dims")
    return xp.stack(xp.unravel_index(indices, dims.tolist()))


define(
    "UnravelIndex",
    _unravel_index,
    lambda indices, dims: (*rules.ranked(dims, 1), *rules.ranked(indices)),
    static=[1],
)


def unravel_index(indices: TensorLike, dims: TensorLike, name: str | None = None) -> Tensor:
    """The coordinates of flat indices in an array with these `dims`."""
    return apply("UnravelIndex", indices, dims, name=name)


def _broadcast_args_shape(*vectors: Tensor) -> Dims:
    lengths = [rules.ranked(vector, 1)[0] for vector in vectors]
    return (None if None in lengths else max(lengths),)


define(
    "BroadcastArgs",
    lambda xp, a, b: np.array(rules.broadcast_dims(tuple(a.tolist()), tuple(b.tolist())), np.int64),
    _broadcast_args_shape,
    static=[0, 1],
)


def broadcast_dynamic_shape(shape_x: TensorLike, shape_y: TensorLike) -> Tensor:
    """The sizes that two vectors of sizes broadcast to."""
    return apply("BroadcastArgs", shape_x, shape_y)


def broadcast_static_shape(shape_x: Any, shape_y: Any) -> TensorShape:
    """The TensorShape that two others broadcast to."""
    return TensorShape(rules.broadcast_dims(shapes.as_dims(shape_x), shapes.as_dims(shape_y)))


def _ensure_shape(xp: Any, x: Array, *, shape: Dims) -> Array:
    problem = f"Shape of tensor {shapes.show(x.shape)} is not compatible with expected shape"
    require(shapes.compatible(x.shape, shape), f"{problem} {shapes.show(shape)}.")
    return x


define("EnsureShape", _ensure_shape, lambda x, *, shape: shapes.merge(x.dims, shape))


def ensure_shape(x: TensorLike, shape: Any, name: str | None = None) -> Tensor:
    """`x`, with this shape both declared and checked in each run."""
    return apply("EnsureShape", x, shape=TensorShape(shape), name=name)


def parallel_stack(values: Any, name: str | None = "parallel_stack") -> Tensor:
    """`stack` along a new first axis."""
    return stack(values, name=name)


def _as_vector(x: Tensor) -> Tensor:
    if x.dims and not shapes.compatible(x.dims[1:], (1,) * len(x.dims[1:])):
        raise ValueError(f"Can not squeeze dims {shapes.show(x.dims)} to those of a vector")
    return shaping.reshape(x, [-1])


def confusion_matrix(
    labels: TensorLike,
    predictions: TensorLike,
    num_classes: Any = None,
    dtype: Any = dtypes.int32,
    name: str | None = None,
    weights: TensorLike = None,
) -> Tensor:
    """How often each label, a row, got each prediction, a column."""
    with name_scope(name, "confusion_matrix", [predictions, labels, num_classes, weights]):
        truth, guess = (_as_vector(elementwise.to_int64(x)) for x in (labels, predictions))
        cells = stack([truth, guess], 1)
        count = reductions.reduce_max(cells) + 1 if num_classes is None else num_classes
        weights = sources.ones_like(truth) if weights is None else shaping.reshape(weights, [-1])
        sizes = elementwise.to_int64(stack([count, count]))
        return scatter_nd(cells, elementwise.cast(weights, dtype), sizes)
