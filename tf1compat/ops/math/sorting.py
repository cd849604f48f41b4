"""Sorting, searching and counting."""

from __future__ import annotations

import collections
from typing import Any

import jax
import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor, record
from tf1compat.graph.evaluation import require
from tf1compat.graph.folding import constant_value
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.platforms import on_cpu
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping
from tf1compat.ops.arrays.scattering import scattered
from tf1compat.ops.math import elementwise, reductions, segments


def ascending_order(xp: Any, x: Array, axis: int = -1) -> Array:
    """A stable argsort. XLA's CPU code is quick only for one array of integers, so each value
    shares a word with its index.
    """
    if xp is np or not on_cpu() or x.dtype not in (np.float32, np.int32):
        return xp.argsort(x, axis=axis, stable=True)
    if x.dtype == np.float32:
        x = jax.lax.stop_gradient(x)
        size = xp.where(x == x, abs(x), np.nan).view(np.int32) & 0x7FFFFFFF
        x = xp.where(x < 0, -size, size)
    words = x.astype(np.int64) << 32 | jax.lax.broadcasted_iota(np.int64, x.shape, axis % x.ndim)
    return xp.sort(words, axis, stable=False).astype(np.int32)


def _sort(xp: Any, x: Array, *, axis: int, descending: bool) -> list[Array]:
    """In both directions, equal elements keep their order."""
    order = ascending_order(xp, xp.flip(x, axis) if descending else x, axis)
    order = x.shape[axis] - 1 - xp.flip(order, axis) if descending else order
    return [xp.take_along_axis(x, order, axis), order]


def _sort_shape(x: Tensor, *, axis: int) -> Dims:
    """TensorFlow takes the length from tf.shape, which is a constant only for a full shape."""
    dims = rules.ranked(x)
    axis = rules.axis_in(axis, len(dims))
    return dims if None not in dims else rules.replaced(dims, axis, None)


define("Sort", _sort, _sort_shape)


def _sorted(values: TensorLike, axis: Any, direction: str, name: str) -> list[Tensor]:
    if direction not in ("ASCENDING", "DESCENDING"):
        raise ValueError(f"{direction} should be one of ASCENDING, DESCENDING")
    with name_scope(name, values=[values]) as scope:
        x, axis = convert_to_tensor(values, name="values"), constant_value(axis)
        if axis is None or np.ndim(axis):
            raise ValueError("axis must be a constant scalar")
        options = {"axis": int(axis), "descending": direction == "DESCENDING"}
        return record("Sort", [x], [x.dtype.base_dtype, dtypes.int32], scope, **options).outputs


def sort(
    values: TensorLike, axis: Any = -1, direction: str = "ASCENDING", name: Any = None
) -> Tensor:
    """`values` in order along `axis`."""
    return _sorted(values, axis, direction, name or "sort")[0]


@declare(ignores="stable")
def argsort(
    values: Any, axis: Any = -1, direction: str = "ASCENDING", stable: Any = False, name: Any = None
) -> Tensor:
    """The indices that put `values` in order along `axis`."""
    return _sorted(values, axis, direction, name or "argsort")[1]


def _bound(op_type: str, side: str) -> None:
    def kernel(xp: Any, rows: Array, values: Array) -> Array:
        shapes.merge_sizes(len(rows), len(values))
        if xp is np:
            return np.reshape([a.searchsorted(v, side) for a, v in zip(rows, values)], values.shape)
        return jax.vmap(lambda a, v: xp.searchsorted(a, v, side))(rows, values)

    define(op_type, kernel, lambda rows, values: rules.ranked(values, 2))


_bound("LowerBound", "left")
_bound("UpperBound", "right")


def searchsorted(
    sorted_sequence: TensorLike,
    values: TensorLike,
    side: str = "left",
    out_type: Any = dtypes.int32,
    name: str | None = None,
) -> Tensor:
    """Where each value would go in its sorted row."""
    if side not in ("left", "right"):
        raise ValueError(f"side must be either 'right' or 'left'.  Saw: {side}.")
    rows = [shaping.reshape(x, [-1, shaping.shape(x)[-1]]) for x in (sorted_sequence, values)]
    op_type = "LowerBound" if side == "left" else "UpperBound"
    found = apply(op_type, *rows, out_type=out_type, name=name)
    return shaping.reshape(found, shaping.shape(values))


define(
    "Bucketize",
    lambda xp, x, *, boundaries: (x[..., None] >= np.array(boundaries, np.float32)).sum(-1),
    rules.same,
)


def bucketize(input: TensorLike, boundaries: Any, name: str | None = None) -> Tensor:
    """For each element, how many of the sorted boundaries it has reached."""
    if list(boundaries) != sorted(boundaries):
        raise ValueError("Expected sorted boundaries")
    return apply("Bucketize", input, boundaries=boundaries, name=name)


def _invert_permutation(xp: Any, x: Array) -> Array:
    order = xp.argsort(x)
    require((x[order] == xp.arange(len(x))).all(), "The input is not a permutation.")
    return order


define("InvertPermutation", _invert_permutation, lambda x: rules.ranked(x, 1))


def invert_permutation(x: TensorLike, name: str | None = None) -> Tensor:
    """The permutation that undoes `x`."""
    return apply("InvertPermutation", x, name=name)


def _list_diff(x: Array, y: Array) -> list[Array]:
    require(x.ndim == y.ndim == 1, "x and y should be 1D vectors.")
    kept = np.flatnonzero(~np.isin(x, y))
    return [x[kept], kept]


define("ListDiff", _list_diff, lambda x, y: (None,), host=True)
ListDiff = collections.namedtuple("ListDiff", "out idx")


def setdiff1d(
    x: TensorLike, y: TensorLike, index_dtype: Any = dtypes.int32, name: str | None = None
) -> ListDiff:
    """The elements of `x` that `y` lacks, and their indices."""
    return ListDiff(*apply("ListDiff", x, y, out_idx=index_dtype, name=name))


def _bincount(xp: Any, x: Array, size: Array, weights: Array) -> Array:
    require((x >= 0).all(), "Input arr must be non-negative!")
    amounts = weights if weights.size else xp.ones(x.shape, weights.dtype)
    bins = xp.zeros(size.item() + 1, weights.dtype)
    return scattered(xp, bins, xp.minimum(x, size), amounts)[:-1]


define("Bincount", _bincount, lambda x, size, weights: (rules.known_size(size),), static=[1])


def bincount(
    arr: TensorLike,
    weights: TensorLike = None,
    minlength: TensorLike = None,
    maxlength: TensorLike = None,
    dtype: Any = dtypes.int32,
    name: str | None = None,
) -> Tensor:
    """How often each number from zero up occurs, or the sum of its weights."""
    with name_scope(name, "bincount", [arr]):
        arr = convert_to_tensor(arr, dtypes.int32, "arr")
        size = elementwise.maximum(reductions.reduce_max(arr), -1) + 1
        size = size if minlength is None else elementwise.maximum(minlength, size)
        size = size if maxlength is None else elementwise.minimum(maxlength, size)
        if weights is not None:
            return segments.unsorted_segment_sum(weights, arr, size)
        return apply("Bincount", arr, size, convert_to_tensor([], dtype))


def _histogram(xp: Any, x: Array, limits: Array, count: Array) -> Array:
    low, high = limits[0], limits[1]
    require(low < high, "value_range should satisfy value_range[0] < value_range[1]")
    step = (high - low).astype(np.float64) / count
    bins = xp.minimum((xp.maximum(x, low) - low).astype(np.float64) / step, count - 1)
    return scattered(xp, xp.zeros(count.item(), np.int64), bins.astype(np.int32), 1)


def _histogram_shape(x: Tensor, limits: Tensor, count: Tensor) -> Dims:
    shapes.merge(limits.dims, (2,))
    if rules.known(count) is not None and rules.known(count) <= 0:
        raise ValueError(f"Requires nbins > 0: {rules.known(count)}")
    return (rules.known(count),)


define("HistogramFixedWidth", _histogram, _histogram_shape, static=[2])


def histogram_fixed_width(
    values: Any, value_range: Any, nbins: Any = 100, dtype: Any = dtypes.int32, name: Any = None
) -> Tensor:
    """Counts for equal bins. Values beyond the range fall in the outer ones."""
    with name_scope(name, "histogram_fixed_width", [values, value_range, nbins]) as scope:
        return apply("HistogramFixedWidth", values, value_range, nbins, dtype=dtype, name=scope)


@declare(ignores="dtype")
def histogram_fixed_width_bins(
    values: Any, value_range: Any, nbins: Any = 100, dtype: Any = dtypes.int32, name: Any = None
) -> Tensor:
    """The bin of `histogram_fixed_width` that each value falls in."""
    with name_scope(name, "histogram_fixed_width_bins", [values, value_range, nbins]):
        x, limits = convert_to_tensor(values), convert_to_tensor(value_range)
        place = (x - limits[0]) / (limits[1] - limits[0])
        count = elementwise.cast(nbins, place.dtype)
        bins = elementwise.minimum(elementwise.floor(count * place), count - 1)
        return elementwise.to_int32(elementwise.maximum(bins, 0))
