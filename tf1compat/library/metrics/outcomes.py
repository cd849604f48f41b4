"""Metrics of yes-or-no predictions: true and false positives and negatives, and their ratios."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.build import constant
from tf1compat.graph.nodes import Tensor
from tf1compat.library.metrics.totals import Metric, derived, metric, paired, running_total
from tf1compat.library.nn.weighting import spread_over
from tf1compat.ops.arrays import shaping
from tf1compat.ops.control import ordering
from tf1compat.ops.control.debugging import Assert
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import argmin, reduce_all, reduce_max, reduce_sum

_TINY = 1e-7
# The label and the prediction of each outcome.
_OUTCOMES = {
    "true_positives": (True, True),
    "false_negatives": (True, False),
    "true_negatives": (False, False),
    "false_positives": (False, True),
}


def _found(outcome: str, labels: Tensor, predictions: Tensor) -> Tensor:
    label, prediction = _OUTCOMES[outcome]
    return el.to_float(el.equal(labels, label) & el.equal(predictions, prediction))


def _counted(outcome: str, labels: Any, predictions: Any, weights: Any) -> Metric:
    found = _found(outcome, *paired(el.cast(labels, "bool"), el.cast(predictions, "bool")))
    return running_total("count", reduce_sum(found * spread_over(weights, found)))


@metric("true_positives")
def true_positives(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The total weight of the examples that are yes and are predicted so."""
    return _counted("true_positives", labels, predictions, weights)


@metric("false_negatives")
def false_negatives(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The total weight of the examples that are yes but are predicted no."""
    return _counted("false_negatives", labels, predictions, weights)


@metric("true_negatives")
def true_negatives(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The total weight of the examples that are no and are predicted so."""
    return _counted("true_negatives", labels, predictions, weights)


@metric("false_positives")
def false_positives(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The total weight of the examples that are no but are predicted yes."""
    return _counted("false_positives", labels, predictions, weights)


def _share(part: Any, rest: Any, *inputs: Any) -> Metric:
    return derived(lambda a, b: el.div_no_nan(a, a + b), part(*inputs), rest(*inputs))


@metric("precision", ops=46)
def precision(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The share of predicted positives that are right."""
    return _share(true_positives, false_positives, labels, predictions, weights)


@metric("recall", ops=46)
def recall(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The share of positive examples that are found."""
    return _share(true_positives, false_negatives, labels, predictions, weights)


@metric("false_positive_rate", ops=46)
def false_positive_rate(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The share of negative examples that are predicted positive."""
    return _share(false_positives, true_negatives, labels, predictions, weights)


@metric("false_negative_rate", ops=46)
def false_negative_rate(labels: Any, predictions: Any, weights: Any = None) -> Metric:
    """The share of positive examples that are missed."""
    return _share(false_negatives, true_positives, labels, predictions, weights)


def _by_threshold(
    labels: Any, predictions: Any, thresholds: Any, weights: Any, outcomes: Any = _OUTCOMES
) -> list[Metric]:
    """For each outcome, how often it occurs when predictions above each threshold mean yes."""
    labels, predictions = paired(el.cast(labels, "bool"), el.to_float(predictions))
    is_chance = reduce_all((predictions >= 0) & (predictions <= 1))
    check = Assert(is_chance, ["predictions must be in [0, 1]"])
    weights = ordering.with_dependencies([check], spread_over(weights, predictions))
    labels, predictions, weights = (
        shaping.reshape(x, [-1, 1]) for x in (labels, predictions, weights)
    )
    guesses = predictions > constant(thresholds, "float32")
    totals = {
        outcome: running_total(outcome, reduce_sum(_found(outcome, labels, guesses) * weights, 0))
        for outcome in _OUTCOMES
        if outcome in outcomes
    }
    return [totals[outcome] for outcome in outcomes]


@metric("true_positives")
def true_positives_at_thresholds(
    labels: Any, predictions: Any, thresholds: Any, weights: Any = None
) -> Metric:
    """`true_positives` for each threshold, above which a prediction means yes."""
    return _by_threshold(labels, predictions, thresholds, weights, ["true_positives"])[0]


@metric("false_negatives")
def false_negatives_at_thresholds(
    labels: Any, predictions: Any, thresholds: Any, weights: Any = None
) -> Metric:
    """`false_negatives` for each threshold, above which a prediction means yes."""
    return _by_threshold(labels, predictions, thresholds, weights, ["false_negatives"])[0]


@metric("true_negatives")
def true_negatives_at_thresholds(
    labels: Any, predictions: Any, thresholds: Any, weights: Any = None
) -> Metric:
    """`true_negatives` for each threshold, above which a prediction means yes."""
    return _by_threshold(labels, predictions, thresholds, weights, ["true_negatives"])[0]


@metric("false_positives")
def false_positives_at_thresholds(
    labels: Any, predictions: Any, thresholds: Any, weights: Any = None
) -> Metric:
    """`false_positives` for each threshold, above which a prediction means yes."""
    return _by_threshold(labels, predictions, thresholds, weights, ["false_positives"])[0]


def _found_share(miss: str, labels: Any, predictions: Any, thresholds: Any, weights: Any) -> Metric:
    counts = _by_threshold(labels, predictions, thresholds, weights, ["true_positives", miss])
    return derived(lambda a, b: a / (_TINY + a + b), *counts)


@metric("precision_at_thresholds")
def precision_at_thresholds(
    labels: Any, predictions: Any, thresholds: Any, weights: Any = None
) -> Metric:
    """`precision` for each threshold, above which a prediction means yes."""
    return _found_share("false_positives", labels, predictions, thresholds, weights)


@metric("recall_at_thresholds")
def recall_at_thresholds(
    labels: Any, predictions: Any, thresholds: Any, weights: Any = None
) -> Metric:
    """`recall` for each threshold, above which a prediction means yes."""
    return _found_share("false_negatives", labels, predictions, thresholds, weights)


def _even_thresholds(count: int, last: float = 1 + _TINY) -> list[float]:
    return [-_TINY, *(step / (count - 1) for step in range(1, count - 1)), last]


def _area(curve: str, method: str, tp: Tensor, fn: Tensor, tn: Tensor, fp: Tensor) -> Tensor:
    if method == "careful_interpolation" and curve == "PR":
        return _interpolated_area(tp, fn, fp)
    slack = 1e-6
    found = (tp + slack) / (tp + fn + slack)
    x, y = found, (tp + slack) / (tp + fp + slack)
    if curve == "ROC":
        x, y = fp / (fp + tn + slack), found
    bound = {"minoring": el.minimum, "majoring": el.maximum}.get(method, lambda a, b: (a + b) / 2)
    return reduce_sum((x[:-1] - x[1:]) * bound(y[:-1], y[1:]))


def _interpolated_area(tp: Tensor, fn: Tensor, fp: Tensor) -> Tensor:
    """Between thresholds, true positives are taken to be linear in the number of positives."""
    positives, gain = tp + fp, tp[:-1] - tp[1:]
    before, after = positives[:-1], positives[1:]
    slope = el.div_no_nan(gain, el.maximum(before - after, 0))
    growth = el.log(el.maximum(el.div_no_nan(before, after), 1))
    pieces = slope * (gain + (tp[1:] - slope * after) * growth)
    return reduce_sum(el.div_no_nan(pieces, tp[1:] + fn[1:]))


def auc(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    num_thresholds: int = 200,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    curve: str = "ROC",
    name: str | None = None,
    summation_method: str = "trapezoidal",
    thresholds: Any = None,
) -> Metric:
    """The area under the ROC or precision-recall curve, from counts at thresholds."""
    if curve not in ("ROC", "PR"):
        raise ValueError(f"curve must be either ROC or PR, {curve} unknown")
    if summation_method not in ("trapezoidal", "careful_interpolation", "minoring", "majoring"):
        raise ValueError(f"Invalid summation_method: {summation_method}")
    cuts = _even_thresholds(num_thresholds)
    cuts[1:-1] = cuts[1:-1] if thresholds is None else sorted(thresholds)

    @metric("auc", ops=175)
    def area(labels: Any, predictions: Any, weights: Any) -> Metric:
        counts = _by_threshold(labels, predictions, cuts, weights)
        return derived(lambda *totals: _area(curve, summation_method, *totals), *counts)

    return area(labels, predictions, weights, metrics_collections, updates_collections, name)


def _rate_where(other_rate: float, counts: list[Metric], ties_go_last: bool) -> Metric:
    """The share of the third count in the last two, where that of the first two is nearest."""
    if not 0 <= other_rate <= 1:
        raise ValueError(f"The rate must be in the range [0, 1], but is {other_rate}.")

    def rate(a: Tensor, b: Tensor, c: Tensor, d: Tensor) -> Tensor:
        order = slice(None, None, -1 if ties_go_last else 1)
        index = argmin(el.abs_(a / (a + b + _TINY) - other_rate)[order], 0, output_type="int32")
        return (c / (c + d + _TINY))[order][index]

    return derived(rate, *counts)


@metric("sensitivity_at_specificity")
def sensitivity_at_specificity(
    labels: Any,
    predictions: Any,
    specificity: float,
    weights: Any = None,
    num_thresholds: int = 200,
) -> Metric:
    """The sensitivity at the threshold that comes nearest to this specificity."""
    tp, fn, tn, fp = _by_threshold(labels, predictions, _even_thresholds(num_thresholds), weights)
    return _rate_where(specificity, [tn, fp, tp, fn], ties_go_last=False)


@metric("specificity_at_sensitivity")
def specificity_at_sensitivity(
    labels: Any,
    predictions: Any,
    sensitivity: float,
    weights: Any = None,
    num_thresholds: int = 200,
) -> Metric:
    """The specificity at the threshold that comes nearest to this sensitivity."""
    counts = _by_threshold(
        labels, predictions, _even_thresholds(num_thresholds, 1 - _TINY), weights
    )
    return _rate_where(sensitivity, counts, ties_go_last=True)


@metric("f1")
def f1_score(labels: Any, predictions: Any, weights: Any = None, num_thresholds: int = 200) -> Any:
    """The best harmonic mean of precision and recall over all thresholds."""

    def best(tp: Tensor, fn: Tensor, fp: Tensor) -> Tensor:
        exact, complete = tp / (_TINY + tp + fp), tp / (_TINY + tp + fn)
        return reduce_max(2 * exact * complete / (exact + complete + _TINY))

    outcomes, cuts = [*_OUTCOMES], _even_thresholds(num_thresholds)
    outcomes.remove("true_negatives")
    return derived(best, *_by_threshold(labels, predictions, cuts, weights, outcomes))
