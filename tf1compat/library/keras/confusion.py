"""The keras.metrics that count right and wrong answers."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import control_dependencies
from tf1compat.library.keras.losses import weights_for
from tf1compat.library.keras.metrics import Metric
from tf1compat.library.keras.settings import epsilon
from tf1compat.ops.arrays import gathering, masking, shaping, sources
from tf1compat.ops.control.debugging import Assert
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.products import matmul
from tf1compat.ops.math.reductions import argmin, reduce_all, reduce_sum
from tf1compat.ops.nn.ranking import top_k as largest

_OUTCOMES = "true_positives", "true_negatives", "false_positives", "false_negatives"


class _Counts(Metric):
    """Keeps a weight for each of `_outcomes`, with a count for each threshold."""

    _outcomes: tuple[str, ...] = _OUTCOMES
    top_k: int | None = None
    class_id: int | None = None

    def __init__(self, thresholds: Any = None, name: Any = None, dtype: Any = None) -> None:
        if thresholds is not None and not all(0 <= t <= 1 for t in np.ravel(thresholds)):
            raise ValueError(f"Threshold values must be in [0, 1]. Invalid values: {thresholds}")
        self.thresholds = thresholds
        default = 0.5 if self.top_k is None else -1
        self._count_at(default if thresholds is None else thresholds, name, dtype)

    def _count_at(self, levels: Any, name: Any, dtype: Any) -> None:
        super().__init__(name, dtype)
        self._levels = np.ravel(levels).astype(self.dtype)
        for outcome in self._outcomes:
            setattr(self, outcome, self.add_weight(outcome, self._levels.shape, None, "zeros"))

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        truth, guess = self._paired(y_true, y_pred)
        in_range = Assert(
            reduce_all((guess >= 0) & (guess <= 1)), ["predictions must be in [0, 1]"]
        )
        if self.top_k is not None:
            places = gathering.one_hot(largest(guess, self.top_k)[1], shaping.shape(guess)[-1])
            guess = masking.where_v2(reduce_sum(places, -2) > 0, guess, -2)
        if self.class_id is not None:
            truth, guess = truth[..., self.class_id], guess[..., self.class_id]
        columns = truth, guess, weights_for(guess, sample_weight)
        truth, guess, weights = (shaping.reshape(x, [-1, 1]) for x in columns)
        real, said = el.cast(truth, "bool"), guess > self._levels
        cases = dict(zip(_OUTCOMES, (real & said, ~real & ~said, ~real & said, real & ~said)))
        with control_dependencies([in_range]):
            return [
                getattr(self, key).assign_add(
                    reduce_sum(el.cast(cases[key], self.dtype) * weights, 0)
                )
                for key in self._outcomes
            ]

    def _share(self, part: str, rest: str) -> Tensor:
        return el.div_no_nan(getattr(self, part), getattr(self, part) + getattr(self, rest))

    def result(self) -> Tensor:
        first, *others = self._outcomes
        values = self._share(first, *others) if others else getattr(self, first).value()
        return values[0] if len(self._levels) == 1 else values


class TruePositives(_Counts):
    """The number of positive examples above each threshold."""

    _outcomes = ("true_positives",)


class TrueNegatives(_Counts):
    """The number of negative examples that are not above each threshold."""

    _outcomes = ("true_negatives",)


class FalsePositives(_Counts):
    """The number of negative examples above each threshold."""

    _outcomes = ("false_positives",)


class FalseNegatives(_Counts):
    """The number of positive examples that are not above each threshold."""

    _outcomes = ("false_negatives",)


class _Ratio(_Counts):
    def __init__(
        self,
        thresholds: Any = None,
        top_k: int | None = None,
        class_id: int | None = None,
        name: Any = None,
        dtype: Any = None,
    ) -> None:
        self.top_k, self.class_id = top_k, class_id
        super().__init__(thresholds, name, dtype)


class Precision(_Ratio):
    """The share of positive predictions that are right."""

    _outcomes = "true_positives", "false_positives"


class Recall(_Ratio):
    """The share of positive examples that are found."""

    _outcomes = "true_positives", "false_negatives"


class _Curve(_Counts):
    def _sensitivity(self) -> Tensor:
        return self._share("true_positives", "false_negatives")

    def _specificity(self) -> Tensor:
        return self._share("true_negatives", "false_positives")

    def _count_evenly(self, target: float, count: int, name: Any, dtype: Any) -> None:
        if not 0 <= target <= 1 or count <= 0:
            raise ValueError("The target must be in the range [0, 1], and `num_thresholds` > 0.")
        self.num_thresholds = count
        self._count_at(np.linspace(0, 1, count) if count > 1 else 0.5, name, dtype)


class SensitivityAtSpecificity(_Curve):
    """The sensitivity at the threshold whose specificity is nearest to the given one."""

    def __init__(
        self, specificity: float, num_thresholds: int = 200, name: Any = None, dtype: Any = None
    ) -> None:
        self._count_evenly(specificity, num_thresholds, name, dtype)
        self.specificity = specificity

    def result(self) -> Tensor:
        nearest = argmin(abs(self._specificity() - self.specificity), 0)
        return gathering.gather(self._sensitivity(), nearest)


class SpecificityAtSensitivity(_Curve):
    """The specificity at the threshold whose sensitivity is nearest to the given one."""

    def __init__(
        self, sensitivity: float, num_thresholds: int = 200, name: Any = None, dtype: Any = None
    ) -> None:
        self._count_evenly(sensitivity, num_thresholds, name, dtype)
        self.sensitivity = sensitivity

    def result(self) -> Tensor:
        nearest = argmin(abs(self._sensitivity() - self.sensitivity), 0)
        return gathering.gather(self._specificity(), nearest)


_HEIGHTS = {
    "interpolation": lambda a, b: (a + b) / 2,
    "minoring": el.minimum,
    "majoring": el.maximum,
}


class AUC(_Curve):
    """The area under the ROC or the precision-recall curve."""

    true_positives: Any
    false_positives: Any
    false_negatives: Any

    def __init__(
        self,
        num_thresholds: int = 200,
        curve: str = "ROC",
        summation_method: str = "interpolation",
        name: Any = None,
        dtype: Any = None,
        thresholds: Any = None,
    ) -> None:
        self.curve, self.summation_method = curve.upper(), summation_method.lower()
        if self.curve not in ("ROC", "PR") or self.summation_method not in _HEIGHTS:
            raise ValueError(f"Invalid AUC curve or summation method: {curve}, {summation_method}")
        if thresholds is None and num_thresholds <= 1:
            raise ValueError("`num_thresholds` must be > 1.")
        inner = (
            np.linspace(0, 1, num_thresholds)[1:-1] if thresholds is None else sorted(thresholds)
        )
        self.num_thresholds, self.thresholds = len(inner) + 2, thresholds
        self._count_at([-epsilon(), *inner, 1 + epsilon()], name, dtype)

    def result(self) -> Tensor:
        if self.curve == "ROC":
            x, y = self._share("false_positives", "true_negatives"), self._sensitivity()
        elif self.summation_method == "interpolation":
            return self._area_under_precision()
        else:
            x, y = self._sensitivity(), self._share("true_positives", "false_positives")
        return reduce_sum((x[:-1] - x[1:]) * _HEIGHTS[self.summation_method](y[:-1], y[1:]))

    def _area_under_precision(self) -> Tensor:
        """Between thresholds, hits are linear in guesses, so precision has an exact integral."""
        hits = self.true_positives.value()
        guesses, gained = hits + self.false_positives, hits[:-1] - hits[1:]
        slope = el.div_no_nan(gained, guesses[:-1] - guesses[1:])
        growth = el.div_no_nan(guesses[:-1], guesses[1:])
        growth = masking.where(growth > 0, growth, sources.ones_like(growth))
        areas = slope * (gained + (hits[1:] - slope * guesses[1:]) * el.log(growth))
        return reduce_sum(el.div_no_nan(areas, (hits + self.false_negatives)[1:]))


class MeanIoU(Metric):
    """Intersection over union, averaged over the classes that occur."""

    def __init__(self, num_classes: int, name: Any = None, dtype: Any = None) -> None:
        super().__init__(name, dtype)
        self.num_classes, shape = num_classes, [num_classes] * 2
        self.total_cm = self.add_weight("total_confusion_matrix", shape, "float64", "zeros")

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        labels = [shaping.reshape(el.to_int64(y), [-1]) for y in (y_true, y_pred)]
        truth, guess = (gathering.gather(np.eye(self.num_classes), each) for each in labels)
        weights = weights_for(el.cast(y_true, "float64"), sample_weight)
        return self.total_cm.assign_add(
            matmul(truth * shaping.reshape(weights, [-1, 1]), guess, True)
        )

    def result(self) -> Tensor:
        counts = el.cast(self.total_cm, self.dtype)
        both = reduce_sum(counts * np.eye(self.num_classes, dtype=self.dtype), 0)
        either = reduce_sum(counts, 0) + reduce_sum(counts, 1) - both
        return el.div_no_nan(reduce_sum(el.div_no_nan(both, either)), reduce_sum(el.sign(either)))
