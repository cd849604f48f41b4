"""Sums, means, extremes and their kin, over some axes."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply, constant, convert_to_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise, rounding
from tf1compat.ops.naming import named


def chosen_axes(axes: Any, rank: int) -> tuple[int, ...]:
    return tuple(
        sorted({rules.axis_in(axis, rank, "reduction dimension") for axis in np.ravel(axes)})
    )


def reduced_shape(x: Tensor, axes: Tensor, *, keep_dims: bool = False) -> Dims:
    if isinstance(axes, Tensor) and (axes.rank or 0) > 1:  # A run takes any rank.
        raise ValueError(f"Shape must be at most rank 1 but is rank {axes.rank}")
    return reduced_dims(rules.ranked(x), rules.known(axes), keep_dims)


def reduced_dims(dims: tuple[Any, ...], chosen: Any, keep_dims: bool) -> Any:
    if chosen is None:
        return (None,) * len(dims) if keep_dims else None
    gone = chosen_axes(chosen, len(dims))
    return tuple(1 if i in gone else n for i, n in enumerate(dims) if keep_dims or i not in gone)


def all_axes(x: TensorLike) -> Tensor:
    shape = x.shape if hasattr(x, "get_shape") else None
    if shape:
        return constant(np.arange(len(shape), dtype=np.int32))
    return sources.range_(0, shaping.rank(x))


def _reduction(op_type: str, function: Callable[..., Array], what: str) -> Callable[..., Tensor]:
    """Define an op from `function(xp, x, axes, keepdims)`, and return its builder."""

    def kernel(xp: Any, x: Array, axes: Array, *, keep_dims: bool) -> Array:
        return function(xp, x, chosen_axes(axes, x.ndim), keep_dims)

    define(op_type, kernel, reduced_shape, static=[1], on_sizes=op_type in ("Sum", "Prod"))

    def build(
        input_tensor: TensorLike,
        axis: TensorLike = None,
        keepdims: bool | None = None,
        name: str | None = None,
        reduction_indices: TensorLike = None,
        keep_dims: bool | None = None,
    ) -> Tensor:
        axis = rules.either("axis", axis, "reduction_indices", reduction_indices)
        keep = rules.either("keepdims", keepdims, "keep_dims", keep_dims)
        axes = all_axes(input_tensor) if axis is None else axis
        result = apply(op_type, input_tensor, axes, keep_dims=keep, name=name)
        if axis is None and not keep:
            result.set_shape(())
        return result

    return named(build, f"Reduce{op_type}", f"{what} along `axis`, or along all axes.")


def _sum(xp: Any, x: Array, axes: tuple[int, ...], keep: bool) -> Array:
    return xp.sum(x, axes, dtype=x.dtype if x.dtype.kind in "iu" else None, keepdims=keep)


def _mean(xp: Any, x: Array, axes: tuple[int, ...], keep: bool) -> Array:
    count = math.prod(x.shape[axis] for axis in axes)
    if x.dtype.kind not in "iu":
        wide = x.astype(np.float32) if x.dtype.itemsize < 4 else x
        return rounding.quotient(xp, _sum(xp, wide, axes, keep), count)
    total = _sum(xp, x.astype(np.int64), axes, keep)
    return xp.sign(total) * (abs(total) // max(count, 1))


def _extreme(name: str) -> Callable[..., Array]:
    def function(xp: Any, x: Array, axes: tuple[int, ...], keep: bool) -> Array:
        if x.size and x.dtype.kind == "f":  # A NaN is passed over.
            x = xp.where(x == x, x, -np.inf if name == "max" else np.inf)
        if x.size:
            return getattr(xp, name)(x, axes, keepdims=keep)
        dtype = dtypes.as_dtype(x.dtype)
        low, high = (-np.inf, np.inf) if dtype.is_floating else (dtype.min, dtype.max)
        return xp.full_like(_sum(xp, x, axes, keep), low if name == "max" else high)

    return function


def _plain(name: str) -> Callable[..., Array]:
    return lambda xp, x, axes, keep: getattr(xp, name)(x, axes, keepdims=keep)


def _length(xp: Any, x: Array, axes: tuple[int, ...], keep: bool) -> Array:
    return xp.sqrt(_sum(xp, x * x.conj(), axes, keep))


reduce_sum = _reduction("Sum", _sum, "The sum")
reduce_mean = _reduction("Mean", _mean, "The mean")
reduce_max = _reduction("Max", _extreme("max"), "The largest element")
reduce_min = _reduction("Min", _extreme("min"), "The smallest element")
reduce_prod = _reduction("Prod", _plain("prod"), "The product")
reduce_all = _reduction("All", _plain("all"), "Whether every element is true")
reduce_any = _reduction("Any", _plain("any"), "Whether some element is true")
reduce_euclidean_norm = _reduction("EuclideanNorm", _length, "The root of the sum of squares")


def reduce_logsumexp(
    input_tensor: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    name: str | None = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
) -> Tensor:
    """log(sum(exp(x))) along `axis`, safe from overflow."""
    axis = rules.either("axis", axis, "reduction_indices", reduction_indices)
    keep = rules.either("keepdims", keepdims, "keep_dims", keep_dims)
    x = convert_to_tensor(input_tensor)
    with name_scope(name, "ReduceLogSumExp", [x]):
        top = reduce_max(x, axis, True)
        usable = apply("Select", elementwise.is_finite(top), top, sources.zeros_like(top))
        shift = ordering.stop_gradient(usable)
        result = elementwise.log(reduce_sum(elementwise.exp(x - shift), axis, keep))
        return result + (shift if keep else shaping.reshape(shift, shaping.shape(result)))


def reduce_variance(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Any = None
) -> Tensor:
    """The mean squared distance from the mean, along `axis`."""
    with name_scope(name, "reduce_variance", [input_tensor]):
        spread = input_tensor - reduce_mean(input_tensor, axis, True)
        return reduce_mean(elementwise.square(spread), axis, keepdims)


def reduce_std(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Any = None
) -> Tensor:
    """The root of `reduce_variance`."""
    with name_scope(name, "reduce_std", [input_tensor]):
        return elementwise.sqrt(reduce_variance(input_tensor, axis, keepdims))


def _position_shape(x: Tensor, axis: Tensor) -> Dims:
    dims = rules.ranked(x)
    if len(dims) <= 1 or rules.known(axis) is None:
        return (None,) * (len(dims) - 1)
    return reduced_shape(x, axis)


def _position_of(op_type: str, what: str) -> Callable[..., Tensor]:
    def kernel(xp: Any, x: Array, axis: Array) -> Array:
        along = rules.axis_in(axis, x.ndim)
        require(x.shape[along] > 0, f"Reduction axis {axis} is empty in shape {list(x.shape)}")
        return getattr(xp, op_type.lower())(x, along)

    define(op_type, kernel, _position_shape, static=[1])

    def build(
        input: TensorLike,
        axis: TensorLike = None,
        name: str | None = None,
        dimension: TensorLike = None,
        output_type: Any = dtypes.int64,
    ) -> Tensor:
        axis = rules.either("axis", axis, "dimension", dimension)
        return apply(
            op_type, input, 0 if axis is None else axis, output_type=output_type, name=name
        )

    return named(build, op_type.lower(), f"The index of the first {what} element along `axis`.")


argmax, argmin = _position_of("ArgMax", "largest"), _position_of("ArgMin", "smallest")


def _running(op_type: str, neutral: int, what: str) -> Callable[..., Tensor]:
    def kernel(xp: Any, x: Array, axis: Array, *, exclusive: bool, reverse: bool) -> Array:
        along = rules.axis_in(axis, x.ndim)
        rows = xp.moveaxis(x, along, 0)[:: -1 if reverse else 1]
        if exclusive:
            rows = xp.concatenate([xp.full_like(rows[:1], neutral), rows[:-1]])
        totals = getattr(xp, op_type.lower())(rows, 0)
        return xp.moveaxis(totals[:: -1 if reverse else 1], 0, along)

    define(op_type, kernel, rules.same, static=[1])

    def build(
        x: TensorLike,
        axis: Any = 0,
        exclusive: bool = False,
        reverse: bool = False,
        name: Any = None,
    ) -> Tensor:
        return apply(op_type, x, axis, exclusive=exclusive, reverse=reverse, name=name)

    return named(build, op_type, f"The running {what} along `axis`.")


cumsum, cumprod = _running("Cumsum", 0, "sums"), _running("Cumprod", 1, "products")


def count_nonzero(
    input_tensor: TensorLike = None,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    dtype: Any = dtypes.int64,
    name: str | None = None,
    reduction_indices: TensorLike = None,
    keep_dims: bool | None = None,
    input: TensorLike = None,
) -> Tensor:
    """How many elements along `axis` are not zero, false or empty."""
    x = rules.either("input", input, "input_tensor", input_tensor)
    with name_scope(name, "count_nonzero", [x]):
        x = convert_to_tensor(x, name="input_tensor")
        hits = elementwise.to_int64(elementwise.not_equal(x, sources.zeros([], x.dtype)), "Cast")
        total = reduce_sum(hits, axis, keepdims, None, reduction_indices, keep_dims)
        return elementwise.cast(total, dtype)


def arg_max(input: TensorLike, dimension: Any, output_type: Any = None, name: Any = None) -> Tensor:
    """`argmax`, with its older parameters."""
    return apply("ArgMax", input, dimension, output_type=output_type, name=name)


def arg_min(input: TensorLike, dimension: Any, output_type: Any = None, name: Any = None) -> Tensor:
    """`argmin`, with its older parameters."""
    return apply("ArgMin", input, dimension, output_type=output_type, name=name)
