"""contrib.metrics: mostly tf.metrics, with the predictions first."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import control_dependencies, name_scope
from tf1compat.library.metrics import means, outcomes, ranking
from tf1compat.library.metrics.totals import (
    Metric,
    derived,
    metric,
    metric_variable,
    paired,
    running_total,
)
from tf1compat.library.nn.weighting import spread_over
from tf1compat.ops.arrays import shaping
from tf1compat.ops.arrays.masking import where
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_sum
from tf1compat.ops.naming import named
from tf1compat.ops.nn.ranking import in_top_k


@functools.cache
def __getattr__(name: str) -> Callable[..., Metric]:
    """streaming_<metric> is that metric with the labels and the predictions swapped."""
    plain = name.removeprefix("streaming_").removeprefix("sparse_")
    found = [vars(module)[plain] for module in (means, outcomes, ranking) if plain in vars(module)]
    if not found or plain == name:
        raise AttributeError(name)

    def swapped(predictions: Any, labels: Any, *more: Any, **options: Any) -> Metric:
        return found[0](labels, predictions, *more, **options)

    return named(swapped, name, f"The running {plain.replace('_', ' ')}, with predictions first.")


def accuracy(predictions: Any, labels: Any, weights: Any = None, name: str | None = None) -> Tensor:
    """The share of one batch's predictions that equal their labels."""
    if labels.dtype.is_floating or not labels.dtype.is_compatible_with(predictions.dtype):
        raise ValueError("Labels and predictions must have the same bool, integer or string dtype.")
    with name_scope(name, "accuracy", [predictions, labels]):
        hits = el.to_float(el.equal(predictions, labels))
        weights = spread_over(weights, hits)
        return reduce_sum(hits * weights) / reduce_sum(weights)


@metric("count")
def count(values: Any, weights: Any = None) -> Metric:
    """The running total of the examples' weights."""
    return running_total("count", reduce_sum(spread_over(weights, el.to_float(values))))


@metric("recall_at_{k}")
def streaming_recall_at_k(predictions: Any, labels: Any, k: int, weights: Any = None) -> Metric:
    """How often the label has been among the best `k` predictions."""
    return means.weighted_mean(in_top_k(predictions, labels, k), weights)


@metric("covariance")
def streaming_covariance(predictions: Any, labels: Any, weights: Any = None) -> Metric:
    """Kept as a weight, two means and a co-moment, which merge without cancellation."""
    y, x = (el.to_float(each) for each in paired(labels, predictions))
    weights = spread_over(weights, x)
    x, y, weights = (shaping.reshape(each, [-1]) for each in (x, y, weights))
    count, mean_x, mean_y, comoment = (
        metric_variable([], "float32", name=name)
        for name in ("count", "mean_prediction", "mean_label", "comoment")
    )
    more = reduce_sum(weights)
    share = el.div_no_nan(more, count + more)
    centre_x, centre_y = (el.div_no_nan(reduce_sum(each * weights), more) for each in (x, y))
    shift_x, shift_y = centre_x - mean_x, centre_y - mean_y
    gain = reduce_sum((x - centre_x) * (y - centre_y) * weights) + shift_x * shift_y * count * share
    with control_dependencies([gain]):
        moved = [mean_x.assign_add(shift_x * share), mean_y.assign_add(shift_y * share)]
    with control_dependencies(moved):
        totals = (comoment, comoment.assign_add(gain)), (count, count.assign_add(more))
    return derived(lambda moment, n: where(n <= 1, float("nan"), moment / (n - 1)), *totals)


@metric("pearson_r")
def streaming_pearson_correlation(predictions: Any, labels: Any, weights: Any = None) -> Metric:
    """The running correlation of predictions and labels."""
    both = streaming_covariance(predictions, labels, weights)
    spreads = [
        streaming_covariance(each, each, weights, name=f"variance_{name}")
        for name, each in (("predictions", predictions), ("labels", labels))
    ]
    return derived(lambda xy, xx, yy: xy / (el.sqrt(xx) * el.sqrt(yy)), both, *spreads)


def aggregate_metrics(*value_update_tuples: Metric) -> tuple[list[Tensor], list[Tensor]]:
    """Splits metrics into a list of values and a list of updates."""
    if not value_update_tuples:
        raise ValueError("Expected at least one value_tensor/update_op pair")
    values, updates = zip(*value_update_tuples)
    return list(values), list(updates)


def aggregate_metric_map(names_to_tuples: Mapping[str, Metric]) -> tuple[Any, Any]:
    """Splits a dict of metrics into one of values and one of updates."""
    values, updates = aggregate_metrics(*names_to_tuples.values())
    return dict(zip(names_to_tuples, values)), dict(zip(names_to_tuples, updates))
