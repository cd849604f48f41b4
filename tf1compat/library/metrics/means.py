"""Metrics that are weighted means."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.library.metrics.totals import Metric, derived, metric, paired, running_total
from tf1compat.library.nn.weighting import spread_over
from tf1compat.ops.arrays import joining, shaping
from tf1compat.ops.arrays.scattering import scatter_nd
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math import segments
from tf1compat.ops.math.diagonals import diag_part
from tf1compat.ops.math.reductions import reduce_mean, reduce_sum


def _ratio(total: Tensor, count: Tensor) -> Tensor:
    return el.div_no_nan(total, el.maximum(count, 0))


def weighted_mean(values: Any, weights: Any) -> Metric:
    values = el.to_float(values)
    weights = spread_over(weights, values)
    total = running_total("total", reduce_sum(values * weights))
    return derived(_ratio, total, running_total("count", reduce_sum(weights)))


@metric("mean", ops=20)
def mean(values: Any, weights: Any = None) -> Metric:
    """The weighted mean of all values so far."""
    return weighted_mean(values, weights)


@metric("mean")
def mean_tensor(values: Any, weights: Any = None) -> Metric:
    """The weighted mean so far of each element."""
    values = el.to_float(values)
    weights = spread_over(weights, values)
    total = running_total("total_tensor", values * weights)
    return derived(_ratio, total, running_total("count_tensor", weights))


@metric("accuracy", ops=22)
def accuracy(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The share of predictions that equal their labels."""
    labels, predictions = paired(labels, predictions)
    return weighted_mean(el.equal(el.cast(predictions, labels.dtype), labels), weights)


@metric("percentage_below_threshold")
def percentage_below(values: Any, threshold: Any, weights: Any = None) -> Metric:
    """The share of values that are less than the threshold, from 0 to 1."""
    return weighted_mean(el.less(values, threshold), weights)


@metric("mean_absolute_error", ops=22)
def mean_absolute_error(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The mean distance between predictions and labels."""
    return weighted_mean(el.abs_(el.subtract(*paired(labels, predictions))), weights)


@metric("mean_squared_error", ops=21)
def mean_squared_error(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The mean squared difference between predictions and labels."""
    return weighted_mean(el.squared_difference(*paired(labels, predictions)), weights)


@metric("root_mean_squared_error")
def root_mean_squared_error(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The square root of `mean_squared_error`."""
    return derived(
        el.sqrt, weighted_mean(el.squared_difference(*paired(labels, predictions)), weights)
    )


@metric("mean_relative_error")
def mean_relative_error(labels: Any, predictions: Any, normalizer: Any, weights: Any = None) -> Any:
    """The mean absolute error, each divided by its `normalizer`."""
    errors = el.abs_(el.subtract(*paired(labels, predictions)))
    return weighted_mean(el.div_no_nan(*paired(errors, normalizer)), weights)


@metric("mean_cosine_distance")
def mean_cosine_distance(labels: Any, predictions: Any, dim: int, weights: Any = None) -> Metric:
    """The mean of one less the dot product of unit vectors."""
    cosines = reduce_sum(el.multiply(*paired(labels, predictions)), [dim], True)
    return derived(lambda cosine: 1 - cosine, weighted_mean(cosines, weights))


def _flat_classes(labels: Any, predictions: Any, weights: Any, dtype: str) -> list[Tensor]:
    """Labels, predictions and weights, in one row each."""
    labels, predictions = (shaping.reshape(el.to_int64(x), [-1]) for x in (labels, predictions))
    predictions.shape.assert_is_compatible_with(labels.shape)
    weights = None if weights is None else shaping.reshape(weights, [-1])
    return [labels, predictions, spread_over(weights, el.cast(labels, dtype))]


@metric("mean_accuracy")
def mean_per_class_accuracy(
    labels: Any, predictions: Any, num_classes: int, weights: Any = None
) -> Metric:
    """The accuracy within each class, averaged over the classes."""
    labels, predictions, weights = _flat_classes(labels, predictions, weights, "float32")
    hits = weights * el.to_float(el.equal(labels, predictions))
    total = running_total("total", segments.unsorted_segment_sum(weights, labels, num_classes))
    right = running_total("count", segments.unsorted_segment_sum(hits, labels, num_classes))
    so_far, update = derived(_ratio, right, total)
    return reduce_mean(so_far, name="mean_accuracy"), update


@metric("mean_iou")
def mean_iou(labels: Any, predictions: Any, num_classes: int, weights: Any = None) -> Metric:
    """Intersection over union, averaged over the classes that occur."""
    labels, predictions, weights = _flat_classes(labels, predictions, weights, "float64")
    cells = joining.stack([labels, predictions], 1)
    batch = scatter_nd(cells, weights, [num_classes, num_classes])
    matrix, update = running_total("total_confusion_matrix", batch)
    matrix = el.to_float(matrix)
    both = diag_part(matrix)
    either = reduce_sum(matrix, 0) + reduce_sum(matrix, 1) - both
    seen = reduce_sum(el.to_float(el.not_equal(either, 0)))
    return el.div_no_nan(reduce_sum(el.div_no_nan(both, either)), seen, "mean_iou"), update
