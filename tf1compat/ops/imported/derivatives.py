"""The ops that TensorFlow's gradients are made of, so that an imported model can keep training."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.imported.variants import as_other

_SELU_SCALE, _SELU_FLOOR = 1.0507009873554805, 1.7580993408473768

# These are given the function's result y, and not its argument.
define("TanhGrad", lambda xp, y, dy: dy * xp.conj(1 - y * y), rules.merged)
define("SigmoidGrad", lambda xp, y, dy: dy * xp.conj(y * (1 - y)), rules.merged)
define("SqrtGrad", lambda xp, y, dy: dy / xp.conj(2 * y), rules.merged)
define("RsqrtGrad", lambda xp, y, dy: dy * xp.conj(y * y * y / -2), rules.merged)
define("ReciprocalGrad InvGrad", lambda xp, y, dy: -dy * xp.conj(y * y), rules.merged)
define("EluGrad", lambda xp, dy, y: xp.where(y < 0, dy * (y + 1), dy), rules.merged)
define(
    "SeluGrad", lambda xp, dy, y: dy * xp.where(y < 0, y + _SELU_FLOOR, _SELU_SCALE), rules.merged
)


def _define_pullback(
    op_types: str, forward: str, cotangent: int, at: int, *more: int, by_shape: bool = False
) -> None:
    """Input `at` is the forward op's first, or else its shape. `more` are its other inputs."""

    def kernel(op: Operation, *inputs: Array) -> Array:
        dy, x = inputs[cotangent], inputs[at]
        x = jnp.zeros(x.tolist(), dy.dtype) if by_shape else x
        y, pull_back = jax.vjp(lambda x: as_other(forward, op, x, *(inputs[i] for i in more)), x)
        return pull_back(dy.astype(y.dtype))[0]

    def shape(*inputs: Tensor) -> Dims:
        return rules.from_vector(inputs[at]) if by_shape else inputs[at].dims

    define(op_types, kernel, shape, static=[at] * by_shape + [*more])


for _name in "Relu", "Relu6", "LeakyRelu", "Softplus", "Softsign", "LRN":
    _define_pullback(f"{_name}Grad", _name, 0, 1)
_define_pullback("MaxPoolGrad MaxPool3DGrad", "MaxPool", 2, 0)
_define_pullback("MaxPoolGradWithArgmax", "MaxPool", 1, 0)
_define_pullback("AvgPoolGrad AvgPool3DGrad", "AvgPool", 1, 0, by_shape=True)
_define_pullback("StridedSliceGrad", "StridedSlice", 4, 0, 1, 2, 3, by_shape=True)


def _slopes(forward: str, op: Operation, dy: Array, inputs: Any, *wanted: int, **attrs: Any) -> Any:
    """The gradients of the `wanted` inputs of the forward op."""

    def function(*chosen: Array) -> Array:
        given = dict(enumerate(inputs)) | dict(zip(wanted, chosen))
        return as_other(forward, op, *given.values(), **attrs)

    y, pull_back = jax.vjp(function, *(inputs[index] for index in wanted))
    return list(pull_back(dy.astype(y.dtype)))


def _crop_grad(wanted: int, op: Operation, dy: Array, image: Array, boxes: Array, at: Array) -> Any:
    inputs = image.astype(dy.dtype), boxes, at, np.array(dy.shape[1:3])
    return _slopes("CropAndResize", op, dy, inputs, wanted)


define(
    "CropAndResizeGradImage",
    lambda op, dy, boxes, at, dims: _crop_grad(0, op, dy, jnp.zeros(dims.tolist()), boxes, at),
    lambda *inputs: rules.from_vector(inputs[3]),
    static=[3],
)
define("CropAndResizeGradBoxes", lambda op, *x: _crop_grad(1, op, *x), lambda *x: x[2].dims)
define(
    "Dilation2DBackpropInput", lambda op, *x: _slopes("Dilation2D", op, x[2], x[:2], 0), rules.same
)
define("Dilation2DBackpropFilter", lambda op, *x: _slopes("Dilation2D", op, x[2], x[:2], 1))
define(
    "FakeQuantWithMinMaxArgsGradient FakeQuantWithMinMaxVarsGradient "
    "FakeQuantWithMinMaxVarsPerChannelGradient",
    lambda op, dy, *x: _slopes(op.type.removesuffix("Gradient"), op, dy, x, *range(len(x))),
    lambda dy, *x: [tensor.dims for tensor in x],
)
define(
    "MaxPoolGradV2",
    lambda op, x, y, dy, *window: _slopes("MaxPoolV2", op, dy, (x, *window), 0),
    rules.same,
    static=[3, 4],
)


def _at_maxima(op: Operation, x: Array, y: Array, values: Array, *window: Array) -> Array:
    """The gradient of a pooling's gradient picks the values where x has its maxima."""
    forward = "MaxPoolV2" if window else "MaxPool"
    pull_back = jax.vjp(lambda x: as_other(forward, op, x, *window), x)[1]
    return jax.vjp(lambda dy: pull_back(dy)[0], jnp.zeros_like(y))[1](values)[0]


define("MaxPoolGradGrad MaxPool3DGradGrad", _at_maxima, lambda x, y, _: y.dims)
define("MaxPoolGradGradV2", _at_maxima, lambda x, y, *_: y.dims, static=[3, 4])
define(
    "RandomGammaGrad",
    lambda a, x: jax.lax.random_gamma_grad(*jnp.broadcast_arrays(a, x)),
    rules.broadcast,
)
define(
    "IgammaGradA", lambda a, x: jax.lax.igamma_grad_a(*jnp.broadcast_arrays(a, x)), rules.broadcast
)


def _at_entries(values: Array, indices: Array, wanted: Array) -> Array:
    """A sparse tensor's values at these indices, or zero."""
    places = {tuple(index): place for place, index in enumerate(indices.tolist())}
    return np.append(values, 0)[[places.get(tuple(index), -1) for index in wanted.tolist()]]


define(
    "SparseAddGrad",
    lambda dy, a, b, sums: [_at_entries(dy, sums, a), _at_entries(dy, sums, b)],
    host=True,
)
define("SparseSliceGrad", lambda dy, x, start, y: _at_entries(dy, y + start, x), host=True)
define("SparseFillEmptyRowsGrad", lambda at, dy: [dy[at], np.delete(dy, at).sum()], host=True)


def _transposed(forward: str, op: Operation, dims: Any, dy: Array, *more: Array) -> Array:
    """For an op that is linear, so that only the shape of its input matters."""
    y, pull_back = jax.vjp(lambda x: as_other(forward, op, x, *more), jnp.zeros(dims, dy.dtype))
    return pull_back(dy.astype(y.dtype))[0]


def _resize_grad(forward: str, op: Operation, dy: Array, like: Array) -> Array:
    size = like.tolist() if like.ndim == 1 else like.shape[1:3]
    return _transposed(forward, op, (len(dy), *size, dy.shape[3]), dy, np.array(dy.shape[1:3]))


for _name in "ResizeBilinear", "ResizeBicubic":
    define(f"{_name}Grad", functools.partial(_resize_grad, _name), lambda dy, like: like.dims)
define(
    "ResizeNearestNeighborGrad",
    functools.partial(_resize_grad, "ResizeNearestNeighbor"),
    static=[1],
)
define(
    "MirrorPadGrad",
    lambda op, dy, pads: _transposed("MirrorPad", op, (dy.shape - pads.sum(1)).tolist(), dy, pads),
    static=[1],
)


def _sparse_segment_grad(
    forward: str, op: Operation, dy: Array, indices: Array, ids: Array, rows: Array
) -> Array:
    return _transposed(forward, op, (int(rows), *dy.shape[1:]), dy, indices, ids, np.array(len(dy)))


for _name in "SparseSegmentMean", "SparseSegmentSqrtN":
    _kernel = functools.partial(_sparse_segment_grad, f"{_name}WithNumSegments")
    define(f"{_name}Grad", _kernel, static=[3])


def _bias_grad(xp: Any, dy: Array, *, data_format: str) -> Array:
    channels = 1 if data_format.startswith("NC") else dy.ndim - 1
    return dy.sum(tuple(axis for axis in range(dy.ndim) if axis != channels))


define("BiasAddGrad", _bias_grad)


def _batch_norm_grad(op: Operation, dy: Array, x: Array, scale: Array, *statistics: Array) -> Any:
    def normalized(x: Array, scale: Array, offset: Array) -> Array:
        return as_other("FusedBatchNorm", op, x, scale, offset, *statistics[:2])[0].astype(dy.dtype)

    pull_back: Callable[..., Any] = jax.vjp(normalized, x, scale, jnp.zeros_like(scale))[1]
    return [*pull_back(dy), jnp.zeros(0), jnp.zeros(0)]


define("FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3", _batch_norm_grad)


def _summed_axes(xp: Any, first: Array, second: Array) -> list[Array]:
    """For each operand of a broadcast, the axes of the result that its gradient is summed over."""
    rank = max(len(first), len(second))
    sizes = [np.pad(dims, (rank - len(dims), 0), constant_values=1) for dims in (first, second)]
    fits = (sizes[0] == sizes[1]) | (sizes[0] == 1) | (sizes[1] == 1)
    require(fits.all(), f"Incompatible shapes: {first.tolist()} vs. {second.tolist()}")
    return [np.flatnonzero(dims == 1) for dims in sizes]


def _concat_offsets(xp: Any, axis: Array, sizes: list[Array]) -> list[Array]:
    along = np.arange(len(sizes[0])) == axis % len(sizes[0])
    return [along * sum(sizes[:index]) for index in range(len(sizes))]


define("BroadcastGradientArgs", _summed_axes, lambda *_: (None,), static=[0, 1], gradient=None)
define(
    "ConcatOffset",
    _concat_offsets,
    lambda axis, sizes: sizes[0].dims,
    static=lambda op: range(len(op.inputs)),
    gradient=None,
)
