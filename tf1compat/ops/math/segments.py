"""Reducing the rows that share a segment id."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor, record
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays.scattering import scattered
from tf1compat.ops.naming import named

_RESULTS = {
    "Sum": "The sum",
    "Prod": "The product",
    "Max": "The maximum",
    "Min": "The minimum",
    "Mean": "The mean",
    "SqrtN": "The sum, over the root of the count,",
}


@jax.custom_jvp
def _products(ones: Array, ids: Array, data: Array) -> Array:
    return scattered(jnp, ones, ids, data, "multiply")


@_products.defjvp
def _products_tangent(inputs: Any, tangents: Any) -> tuple[Array, Array]:
    """JAX has no derivative of a product whose indices repeat."""
    ones, ids, data = inputs
    zero = (data == 0).astype(data.dtype)
    other_zeros = scattered(jnp, 0 * ones, ids, zero)[ids] - zero
    others = jnp.where(other_zeros == 0, _products(ones, ids, data + zero)[ids] / (data + zero), 0)
    return _products(*inputs), scattered(jnp, 0 * ones, ids, others * tangents[2])


def _reduce(xp: Any, data: Array, ids: Array, size: int, kind: str) -> Array:
    """Rows with a negative id are dropped."""
    rules.check_indices(xp, xp.maximum(ids, 0), size, "segment_ids")
    shape = (size, *data.shape[ids.ndim :])
    if kind in ("Mean", "SqrtN"):
        counts = _reduce(xp, xp.ones(ids.shape, data.dtype), ids, size, "Sum")
        counts = xp.maximum(counts, 1).reshape(size, *[1] * (len(shape) - 1))
        return _reduce(xp, data, ids, size, "Sum") / (counts if kind == "Mean" else counts**0.5)
    if xp is np:
        data, ids = data[ids >= 0], ids[ids >= 0]
    else:
        ids = xp.where(ids < 0, size, ids)
    if kind in ("Max", "Min"):
        neutral = getattr(dtypes.as_dtype(data.dtype), "min" if kind == "Max" else "max")
        return scattered(xp, xp.full(shape, neutral, data.dtype), ids, data, kind.lower())
    if kind == "Sum":
        return scattered(xp, xp.zeros(shape, data.dtype), ids, data)
    ones = xp.ones(shape, data.dtype)
    return scattered(np, ones, ids, data, "multiply") if xp is np else _products(ones, ids, data)


def unsorted_shape(data: Tensor, ids: Tensor, count: Tensor) -> Dims:
    leading = rules.ranked(ids)
    dims = rules.ranked(data, at_least=len(leading))
    shapes.merge(dims[: len(leading)], leading)
    return (rules.known_size(count), *dims[len(leading) :])


def _unsorted(kind: str) -> Callable[..., Tensor]:
    op_type = f"UnsortedSegment{kind}"

    def kernel(xp: Any, data: Array, ids: Array, count: Array) -> Array:
        return _reduce(xp, data, ids, count.item(), kind)

    define(op_type, kernel, unsorted_shape, static=[2])

    def build(data: Any, segment_ids: Any, num_segments: Any, name: Any = None) -> Tensor:
        if kind not in ("Mean", "SqrtN"):
            return apply(op_type, data, segment_ids, num_segments, name=name)
        inputs = [convert_to_tensor(x) for x in (data, segment_ids, num_segments)]
        if inputs[0].dtype.is_integer:
            inputs[0] = apply("Cast", inputs[0], DstT=dtypes.float64)
        return record(op_type, inputs, [inputs[0].dtype.base_dtype], name).outputs[0]

    return named(build, op_type, f"{_RESULTS[kind]} of the rows with each id, in any order.")


unsorted_segment_sum, unsorted_segment_prod = _unsorted("Sum"), _unsorted("Prod")
unsorted_segment_max, unsorted_segment_min = _unsorted("Max"), _unsorted("Min")
unsorted_segment_mean, unsorted_segment_sqrt_n = _unsorted("Mean"), _unsorted("SqrtN")


def _count(ids: Array) -> int:
    require(ids.ndim == 1, "segment_ids should be a vector.")
    require((ids >= 0).all(), "segment ids must be >= 0")
    require((ids[1:] >= ids[:-1]).all(), "segment ids are not increasing")
    return int(ids[-1]) + 1 if len(ids) else 0


def _sorted(xp: Any, data: Array, ids: Array, count: Array, *, kind: str) -> Array:
    require(len(ids) == len(data), "segment_ids should be the same size as dimension 0 of input.")
    result = _reduce(xp, data, ids, int(count), kind)
    if kind not in ("Max", "Min"):
        return result
    used = _reduce(xp, xp.ones_like(ids), ids, int(count), "Sum") > 0
    return xp.where(used.reshape(-1, *[1] * (data.ndim - 1)), result, 0)


def _sorted_shape(data: Tensor, ids: Tensor, count: Tensor | None = None) -> Dims:
    rules.ranked(ids, 1)
    return (None if count is None else rules.known(count), *rules.ranked(data, at_least=1)[1:])


# With the count as an op of its own, code is compiled for each count and not for each list of ids.
define("SegmentCount", _count, rules.scalar, host=True)
define("SortedSegments", _sorted, _sorted_shape, static=[2])


def _segments(kind: str, data: TensorLike, ids: TensorLike, count: Any, scope: str) -> Tensor:
    data, ids = convert_to_tensor(data, name="data"), convert_to_tensor(ids, name="segment_ids")
    with data.graph.counted_as(1):
        if count is None:
            count = record("SegmentCount", [ids], [dtypes.int32]).outputs[0]
        inputs = [data, ids, convert_to_tensor(count, name="num_segments")]
        return record("SortedSegments", inputs, [data.dtype.base_dtype], scope, kind=kind).outputs[
            0
        ]


def _segment(kind: str) -> Callable[..., Tensor]:
    def kernel(xp: Any, data: Array, ids: Array) -> Array:
        return _sorted(xp, data, ids, _count(ids), kind=kind)

    define(f"Segment{kind}", kernel, _sorted_shape, static=[1])

    def build(data: TensorLike, segment_ids: TensorLike, name: str | None = None) -> Tensor:
        with name_scope(name, f"Segment{kind}", [data, segment_ids]) as scope:
            return _segments(kind, data, segment_ids, None, scope)

    return named(build, f"Segment{kind}", f"{_RESULTS[kind]} of the rows with each sorted id.")


segment_sum, segment_mean, segment_prod = _segment("Sum"), _segment("Mean"), _segment("Prod")
segment_max, segment_min = _segment("Max"), _segment("Min")


def _sparse_segment(kind: str) -> Callable[..., Tensor]:
    op_type = f"SparseSegment{kind}"

    def kernel(xp: Any, data: Array, indices: Array, ids: Array, count: Array = None) -> Array:
        rules.check_indices(xp, indices, len(data))
        return _sorted(xp, data[indices], ids, _count(ids) if count is None else count, kind=kind)

    def shape(data: Tensor, indices: Tensor, *rest: Tensor) -> Dims:
        return _sorted_shape(data, *rest)

    define(f"{op_type} {op_type}WithNumSegments", kernel, shape, static=[-1])

    def build(
        data: Any, indices: Any, segment_ids: Any, name: Any = None, num_segments: Any = None
    ) -> Tensor:
        with name_scope(name, op_type, [data, indices, segment_ids]) as scope:
            data, indices = convert_to_tensor(data), convert_to_tensor(indices, name="indices")
            with data.graph.counted_as(0):  # Summed back, its gradient is dense, as TensorFlow's.
                rows = apply("GatherNd", data, apply("ExpandDims", indices, 1))
            return _segments(kind, rows, segment_ids, num_segments, scope)

    return named(build, op_type, f"{_RESULTS[kind]} of the rows at `indices` with each sorted id.")


sparse_segment_sum, sparse_segment_mean = _sparse_segment("Sum"), _sparse_segment("Mean")
sparse_segment_sqrt_n = _sparse_segment("SqrtN")
