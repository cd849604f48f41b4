"""Moments, batch normalization, and normalization across channels."""

from __future__ import annotations

import math
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, constant, convert_to_tensor
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import gathering, shaping, sources
from tf1compat.ops.control import ordering
from tf1compat.ops.derivatives import gradients
from tf1compat.ops.math import elementwise
from tf1compat.ops.math.elementwise import cast, multiply, rsqrt, square, squared_difference
from tf1compat.ops.math.reductions import reduce_mean, reduce_prod, reduce_sum
from tf1compat.ops.nn.windows import Window

_SMALLEST_EPSILON = 1.001e-5  # cuDNN's limit, which TensorFlow applies on every device.


def _fused_batch_norm(
    xp: Any,
    op: Operation,
    x: Array,
    scale: Array,
    offset: Array,
    mean: Array,
    variance: Array,
    *,
    epsilon: float,
    data_format: str,
    is_training: bool,
) -> list[Array]:
    x = xp.moveaxis(x, data_format.index("C"), -1).astype(scale.dtype)
    correction = 1.0
    if is_training:
        count = math.prod(x.shape[:-1])
        mean = x.sum((0, 1, 2)) / count
        variance = xp.square(x - mean).sum((0, 1, 2)) / count
        correction = count / max(count - 1, 1)
    y = (x - mean) * (scale / xp.sqrt(variance + epsilon)) + offset
    statistics = [mean, variance * correction, mean, variance, mean][: len(op.outputs) - 1]
    return [xp.moveaxis(y, -1, data_format.index("C")), *statistics]


def _fused_batch_norm_shape(
    op: Operation, x: Tensor, *vectors: Tensor, data_format: str, is_training: bool
) -> list[Dims]:
    dims, axis = rules.ranked(x, 4), data_format.index("C")
    depth = dims[axis]
    for vector in vectors[: 2 if is_training else 4]:
        depth = shapes.merge_sizes(depth, rules.ranked(vector, 1)[0])
    return [rules.replaced(dims, axis, depth), *[(depth,)] * 4, None][: len(op.outputs)]


def _fused_batch_norm_gradient(op: Operation, gradient: Any, *_: Any) -> list[Any]:
    """Nothing flows to or from the statistics, other than through the batch's own."""
    if gradient is None:
        return [None] * 5
    return [*gradients.vjp(op, [gradient], [0, 1, 2]), None, None]


define(
    "FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3",
    _fused_batch_norm,
    _fused_batch_norm_shape,
    gradient=_fused_batch_norm_gradient,
    heavy=True,
)


def fused_batch_norm(
    x: TensorLike,
    scale: TensorLike,
    offset: TensorLike,
    mean: TensorLike = None,
    variance: TensorLike = None,
    epsilon: float = 0.001,
    data_format: str = "NHWC",
    is_training: bool = True,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """Normalize the channels of images. Also gives their mean and variance."""
    if is_training and (mean is not None or variance is not None):
        raise ValueError("Both 'mean' and 'variance' must be None if is_training is True.")
    statistics = [constant([]) if given is None else given for given in (mean, variance)]
    y, mean, variance, *_ = apply(
        "FusedBatchNormV3",
        x,
        scale,
        offset,
        *statistics,
        epsilon=max(epsilon, _SMALLEST_EPSILON),
        data_format=data_format,
        is_training=is_training,
        name=name,
    )
    return y, mean, variance


def batch_normalization(
    x: TensorLike,
    mean: TensorLike,
    variance: TensorLike,
    offset: TensorLike,
    scale: TensorLike,
    variance_epsilon: TensorLike,
    name: str | None = None,
) -> Tensor:
    """(x - mean) / sqrt(variance + variance_epsilon) * scale + offset."""
    with name_scope(name, "batchnorm", [x, mean, variance, scale, offset]):
        factor = rsqrt(variance + variance_epsilon)
        factor = factor if scale is None else factor * scale
        x = convert_to_tensor(x, name="x")
        scaled = x * cast(factor, x.dtype)
        return scaled + cast(-mean * factor if offset is None else offset - mean * factor, x.dtype)


def batch_norm_with_global_normalization(
    t: TensorLike = None,
    m: TensorLike = None,
    v: TensorLike = None,
    beta: TensorLike = None,
    gamma: TensorLike = None,
    variance_epsilon: TensorLike = None,
    scale_after_normalization: bool | None = None,
    name: str | None = None,
    input: TensorLike = None,
    mean: TensorLike = None,
    variance: TensorLike = None,
) -> Tensor:
    """`batch_normalization`, with its oldest parameters."""
    x, mean = rules.either("input", input, "t", t), rules.either("mean", mean, "m", m)
    variance = rules.either("variance", variance, "v", v)
    scale = gamma if scale_after_normalization else None
    return batch_normalization(x, mean, variance, beta, scale, variance_epsilon, name)


def _widened(x: Tensor) -> Tensor:
    return cast(x, dtypes.float32) if x.dtype.base_dtype is dtypes.float16 else x


def _finished(mean: Tensor, variance: Tensor, axes: Any, keep: Any, dtype: Any) -> Any:
    if not keep:
        mean, variance = shaping.squeeze(mean, axes), shaping.squeeze(variance, axes)
    return cast(mean, dtype), cast(variance, dtype)


@declare(ignores="shift")
def moments(
    x: TensorLike,
    axes: Any,
    shift: Any = None,
    name: str | None = None,
    keep_dims: bool | None = None,
    keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]:
    """The mean and the variance along `axes`."""
    keep = rules.either("keepdims", keepdims, "keep_dims", keep_dims)
    with name_scope(name, "moments", [x, axes]):
        x = convert_to_tensor(x, name="x")
        wide = _widened(x)
        mean = reduce_mean(wide, axes, True, "mean")
        spread = squared_difference(wide, ordering.stop_gradient(mean))
        return _finished(mean, reduce_mean(spread, axes, True, "variance"), axes, keep, x.dtype)


def weighted_moments(
    x: TensorLike,
    axes: Any,
    frequency_weights: TensorLike,
    name: str | None = None,
    keep_dims: bool | None = None,
    keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]:
    """`moments`, with each element counted as often as its weight says."""
    keep = rules.either("keepdims", keepdims, "keep_dims", keep_dims)
    with name_scope(name, "weighted_moments", [x, frequency_weights, axes]):
        x = convert_to_tensor(x, name="x")
        wide = _widened(x)
        weights = cast(frequency_weights, wide.dtype)
        total = reduce_sum(weights + sources.zeros_like(wide), axes, True)
        mean = reduce_sum(weights * wide, axes, True) / total
        variance = reduce_sum(weights * squared_difference(wide, mean), axes, True) / total
        return _finished(mean, variance, axes, keep, x.dtype)


def sufficient_statistics(
    x: TensorLike,
    axes: Any,
    shift: TensorLike = None,
    keep_dims: bool | None = None,
    name: str | None = None,
    keepdims: bool | None = None,
) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
    """The count, sum and sum of squares along `axes`, and the shift."""
    axes, keep = list(set(axes)), rules.either("keepdims", keepdims, "keep_dims", keep_dims)
    with name_scope(name, "sufficient_statistics", [x, shift]):
        x = convert_to_tensor(x, name="x")
        sizes = gathering.gather(shaping.shape(x), axes % shaping.rank(x))
        count = cast(reduce_prod(sizes), x.dtype, "count")
        if shift is not None:
            shift = convert_to_tensor(shift, name="shift")
            x = x - shift
        total, squares = (
            reduce_sum(x, axes, keep, "mean_ss"),
            reduce_sum(square(x), axes, keep, "var_ss"),
        )
        return count, total, squares, shift


def normalize_moments(
    counts: TensorLike,
    mean_ss: TensorLike,
    variance_ss: TensorLike,
    shift: TensorLike,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """The mean and the variance, from `sufficient_statistics`."""
    with name_scope(name, "normalize", [counts, mean_ss, variance_ss, shift]):
        share = elementwise.reciprocal(counts, "divisor")
        centre = multiply(mean_ss, share, "mean" if shift is None else "shifted_mean")
        mean = centre if shift is None else elementwise.add(centre, shift, "mean")
        return mean, elementwise.subtract(multiply(variance_ss, share), square(centre), "variance")


def l2_normalize(
    x: TensorLike, axis: Any = None, epsilon: float = 1e-12, name: Any = None, dim: Any = None
) -> Tensor:
    """Scale the vectors along `axis` to a length of one."""
    with name_scope(name, "l2_normalize", [x]) as scope:
        x = convert_to_tensor(x, name="x")
        squares = reduce_sum(square(x), rules.either("axis", axis, "dim", dim), True)
        return multiply(x, rsqrt(elementwise.maximum(squares, epsilon)), scope)


def _lrn(xp: Any, x: Array, *, depth_radius: int, bias: float, alpha: float, beta: float) -> Array:
    neighbours = Window(2 * depth_radius + 1, 1, "SAME").taps(xp, x, 3)
    norm = bias + alpha * sum(tap * tap for tap in neighbours)
    return x * xp.exp(-beta * xp.log(norm))


define("LRN", _lrn, lambda x: rules.ranked(x, 4), heavy=True)


def local_response_normalization(
    input: TensorLike,
    depth_radius: int = 5,
    bias: float = 1,
    alpha: float = 1,
    beta: float = 0.5,
    name: str | None = None,
) -> Tensor:
    """Divide each element by a power of the squares in nearby channels."""
    return apply(
        "LRN", input, depth_radius=depth_radius, bias=bias, alpha=alpha, beta=beta, name=name
    )


def zero_fraction(value: TensorLike, name: str | None = None) -> Tensor:
    """The share of elements that are zero."""
    with name_scope(name, "zero_fraction", [value]):
        value = convert_to_tensor(value, name="value")
        with value.graph.counted_as(26):
            is_zero = elementwise.equal(value, sources.zeros([], value.dtype))
            count = reduce_sum(elementwise.to_int64(is_zero))
            fraction = elementwise.to_float(count) / elementwise.to_float(shaping.size(value))
            return ordering.identity(fraction, "fraction")
