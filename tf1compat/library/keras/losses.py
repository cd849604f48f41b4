"""keras.losses and the stateless keras.metrics: one number for each example."""

from __future__ import annotations

import inspect
import math
from typing import Any, Self

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import name_scope
from tf1compat.library.keras import by_name
from tf1compat.library.keras.settings import epsilon
from tf1compat.library.nn.weighting import remove_squeezable_dimensions, squeezed_to
from tf1compat.library.tensors.clipping import clip_by_value
from tf1compat.ops.arrays import masking, shaping, sources
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import argmax, reduce_all, reduce_max, reduce_mean, reduce_sum
from tf1compat.ops.nn import cross_entropy
from tf1compat.ops.nn.activations import softplus
from tf1compat.ops.nn.normalization import l2_normalize
from tf1compat.ops.nn.ranking import in_top_k


def _pair(y_true: Any, y_pred: Any) -> tuple[Tensor, Tensor]:
    y_pred = convert_to_tensor(y_pred)
    return el.cast(y_true, y_pred.dtype), y_pred


def _log_above_zero(x: Tensor) -> Tensor:
    return el.log(el.maximum(x, epsilon()) + 1)


def _margin(truth: Tensor, guess: Tensor) -> Tensor:
    """Labels that are all 0 or 1 stand for -1 and 1."""
    is_binary = reduce_all(el.equal(truth, 0) | el.equal(truth, 1))
    return el.maximum(1 - masking.where(is_binary, 2 * truth - 1, truth) * guess, 0)


def mean_squared_error(y_true: Any, y_pred: Any) -> Tensor:
    """The mean of squared errors over the last axis."""
    return reduce_mean(el.squared_difference(*_pair(y_true, y_pred)), -1)


def mean_absolute_error(y_true: Any, y_pred: Any) -> Tensor:
    """The mean of absolute errors over the last axis."""
    truth, guess = _pair(y_true, y_pred)
    return reduce_mean(abs(guess - truth), -1)


def mean_absolute_percentage_error(y_true: Any, y_pred: Any) -> Tensor:
    """The mean error over the last axis, in percent of the labels."""
    truth, guess = _pair(y_true, y_pred)
    return reduce_mean(100 * abs(truth - guess) / el.maximum(abs(truth), epsilon()), -1)


def mean_squared_logarithmic_error(y_true: Any, y_pred: Any) -> Tensor:
    """The mean squared error of log(1 + x) over the last axis."""
    return mean_squared_error(*map(_log_above_zero, _pair(y_true, y_pred)))


def hinge(y_true: Any, y_pred: Any) -> Tensor:
    """The mean shortfall from a margin of 1, over the last axis."""
    return reduce_mean(_margin(*_pair(y_true, y_pred)), -1)


def squared_hinge(y_true: Any, y_pred: Any) -> Tensor:
    """The mean squared shortfall from a margin of 1, over the last axis."""
    return reduce_mean(_margin(*_pair(y_true, y_pred)) ** 2, -1)


def logcosh(y_true: Any, y_pred: Any) -> Tensor:
    """The mean of log(cosh(error)) over the last axis."""
    truth, guess = _pair(y_true, y_pred)
    return reduce_mean(guess - truth + softplus(-2 * (guess - truth)) - math.log(2), -1)


def poisson(y_true: Any, y_pred: Any) -> Tensor:
    """The mean Poisson loss of counts and predicted rates, over the last axis."""
    truth, guess = _pair(y_true, y_pred)
    return reduce_mean(guess - truth * el.log(guess + epsilon()), -1)


def kullback_leibler_divergence(y_true: Any, y_pred: Any) -> Tensor:
    """The divergence between two distributions along the last axis."""
    truth, guess = (clip_by_value(x, epsilon(), 1) for x in _pair(y_true, y_pred))
    return reduce_sum(truth * el.log(truth / guess), -1)


def categorical_hinge(y_true: Any, y_pred: Any) -> Tensor:
    """By how much the right class fails to lead the best wrong one by 1."""
    truth, guess = _pair(y_true, y_pred)
    return el.maximum(0.0, reduce_max((1 - truth) * guess, -1) - reduce_sum(truth * guess, -1) + 1)


def cosine_similarity(y_true: Any, y_pred: Any, axis: int = -1) -> Tensor:
    """The cosine of the angle between vectors along an axis."""
    return reduce_sum(l2_normalize(y_true, axis) * l2_normalize(y_pred, axis), axis)


def _huber(y_true: Any, y_pred: Any, delta: float = 1.0) -> Tensor:
    error = abs(el.subtract(*_pair(y_true, y_pred)))
    near = el.minimum(error, delta)
    return 0.5 * near * near + delta * (error - near)


def _logits(output: Any, from_logits: bool, op_type: str) -> Tensor | None:
    """The logits behind these probabilities, if they are at hand: they give a safer result."""
    output = convert_to_tensor(output)
    if from_logits:
        return output
    while output.op.type == "Identity":
        output = output.op.inputs[0]
    return output.op.inputs[0] if output.op.type == op_type else None


def _inside(chances: Any) -> Tensor:
    return clip_by_value(chances, epsilon(), 1 - epsilon())


def binary_entropies(target: Any, output: Any, from_logits: bool = False) -> Tensor:
    """The cross-entropy of each element."""
    if (logits := _logits(output, from_logits, "Sigmoid")) is not None:
        return cross_entropy.sigmoid_cross_entropy_with_logits(labels=target, logits=logits)
    chances = _inside(output)
    return -(target * el.log(chances + epsilon()) + (1 - target) * el.log(1 - chances + epsilon()))


def categorical_entropies(
    target: Any, output: Any, from_logits: bool = False, axis: int = -1
) -> Any:
    """The cross-entropy of distributions along an axis."""
    if (logits := _logits(output, from_logits, "Softmax")) is not None:
        return cross_entropy.softmax_cross_entropy_with_logits_v2(target, logits, axis)
    return -reduce_sum(target * el.log(_inside(output / reduce_sum(output, axis, True))), axis)


def sparse_entropies(target: Any, output: Any, from_logits: bool = False, axis: int = -1) -> Any:
    """The cross-entropy of distributions along an axis, for labels that are indices."""
    logits = _logits(output, from_logits, "Softmax")
    logits = el.log(_inside(output)) if logits is None else logits
    if axis != -1:
        order = list(range(len(logits.shape)))
        order.append(order.pop(axis))
        logits = shaping.transpose(logits, order)
    labels = shaping.reshape(el.to_int64(target), shaping.shape(logits)[:-1])
    return cross_entropy.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)


def binary_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0
) -> Tensor:
    """The mean cross-entropy of yes-or-no labels over the last axis."""
    truth, guess = _pair(y_true, y_pred)
    truth = truth * (1 - label_smoothing) + 0.5 * label_smoothing
    return reduce_mean(binary_entropies(truth, guess, from_logits), -1)


def categorical_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0
) -> Tensor:
    """The cross-entropy of one-hot labels."""
    truth, guess = _pair(y_true, y_pred)
    classes = el.cast(shaping.shape(truth)[1], guess.dtype)
    truth = truth * (1 - label_smoothing) + label_smoothing / classes
    return categorical_entropies(truth, guess, from_logits)


def sparse_categorical_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, axis: int = -1
) -> Tensor:
    """The cross-entropy of labels that are indices."""
    return sparse_entropies(y_true, y_pred, from_logits, axis)


def binary_accuracy(y_true: Any, y_pred: Any, threshold: float = 0.5) -> Tensor:
    """The share of predictions on their label's side of a threshold, over the last axis."""
    truth, guess = _pair(y_true, y_pred)
    return reduce_mean(el.to_float(el.equal(truth, el.cast(guess > threshold, guess.dtype))), -1)


def sparse_categorical_accuracy(y_true: Any, y_pred: Any) -> Tensor:
    """1 for each example whose likeliest class is its label."""
    guess = argmax(y_pred, -1)
    return el.to_float(el.equal(squeezed_to(el.to_int64(y_true), guess), guess))


def categorical_accuracy(y_true: Any, y_pred: Any) -> Tensor:
    """1 for each example whose likeliest class is that of its one-hot label."""
    return sparse_categorical_accuracy(argmax(y_true, -1), y_pred)


def top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> Tensor:
    """1 for each example whose one-hot label is among the `k` likeliest classes."""
    return el.to_float(in_top_k(y_pred, argmax(y_true, -1), k))


def sparse_top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> Tensor:
    """1 for each example whose label is among the `k` likeliest classes."""
    guess = convert_to_tensor(y_pred)
    if guess.rank and guess.rank > 2:
        guess = shaping.reshape(guess, [-1, guess.shape[-1]])
    return el.to_float(in_top_k(guess, shaping.reshape(el.to_int32(y_true), [-1]), k))


def weights_for(values: Tensor, weights: Any) -> Tensor:
    """A weight for each value, from weights for its first axes."""
    if weights is None:
        return sources.ones_like(values)
    weights = el.cast(weights, values.dtype)
    weights = weights if values.rank == 0 else squeezed_to(weights, values)
    if weights.rank and values.rank:
        weights = weights[(..., *[None] * (values.rank - weights.rank))]
    return weights * sources.ones_like(values)


class Reduction:
    """The ways in which a loss combines the scores of a batch."""

    AUTO, NONE, SUM, SUM_OVER_BATCH_SIZE = "auto", "none", "sum", "sum_over_batch_size"


class Loss:
    """A score for each example, weighted and reduced."""

    _score: Any

    def __init__(self, reduction: str = "auto", name: Any = None) -> None:
        if reduction not in ("auto", "none", "sum", "sum_over_batch_size"):
            raise ValueError(f"Invalid Reduction Key {reduction}.")
        self.reduction, self.name = reduction, name or getattr(self, "name", None)

    def call(self, y_true: Any, y_pred: Any) -> Tensor:
        ours = next(kind for kind in type(self).__mro__ if kind.__module__ == __name__)
        settings = by_name.arguments_of(self, ours)
        del settings["reduction"], settings["name"]
        return self._score(*remove_squeezable_dimensions(y_true, y_pred), **settings)

    def __call__(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Tensor:
        label = None if self.name == "<lambda>" else self.name
        with name_scope(label, type(self).__name__, [y_pred, y_true]):
            losses = convert_to_tensor(self.call(y_true, y_pred))
            losses = losses * weights_for(losses, sample_weight)
            if self.reduction == "none":
                return losses
            count = 1 if self.reduction == "sum" else shaping.size(losses)
            return el.div_no_nan(reduce_sum(losses), el.cast(count, losses.dtype), "value")

    def get_config(self) -> dict[str, Any]:
        return {"reduction": self.reduction, "name": self.name} | by_name.arguments_of(self)

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)


class LossFunctionWrapper(Loss):
    """A function of labels and predictions, as a loss object."""

    def __init__(self, fn: Any, reduction: str = "auto", name: Any = None, **kwargs: Any) -> None:
        super().__init__(reduction, name)
        self.fn, self._keywords = fn, kwargs

    def call(self, y_true: Any, y_pred: Any) -> Tensor:
        return self.fn(*remove_squeezable_dimensions(y_true, y_pred), **self._keywords)


class BinaryCrossentropy(Loss):
    """`binary_crossentropy` as a loss object."""

    name, _score = "binary_crossentropy", staticmethod(binary_crossentropy)

    def __init__(
        self,
        from_logits: bool = False,
        label_smoothing: Any = 0,
        reduction: str = "auto",
        name: Any = None,
    ) -> None:
        super().__init__(reduction, name)
        self.from_logits, self.label_smoothing = from_logits, label_smoothing


class CategoricalCrossentropy(Loss):
    """`categorical_crossentropy` as a loss object."""

    name, _score = "categorical_crossentropy", staticmethod(categorical_crossentropy)

    def __init__(
        self,
        from_logits: bool = False,
        label_smoothing: Any = 0,
        reduction: str = "auto",
        name: Any = None,
    ) -> None:
        super().__init__(reduction, name)
        self.from_logits, self.label_smoothing = from_logits, label_smoothing


class SparseCategoricalCrossentropy(Loss):
    """`sparse_categorical_crossentropy` as a loss object."""

    name, _score = "sparse_categorical_crossentropy", staticmethod(sparse_categorical_crossentropy)

    def __init__(
        self, from_logits: bool = False, reduction: str = "auto", name: Any = None
    ) -> None:
        super().__init__(reduction, name)
        self.from_logits = from_logits


class CosineSimilarity(Loss):
    """`cosine_similarity` as a loss object."""

    name, _score = "cosine_similarity", staticmethod(cosine_similarity)

    def __init__(self, axis: int = -1, reduction: str = "auto", name: Any = None) -> None:
        super().__init__(reduction, name)
        self.axis = axis


class Huber(Loss):
    """A loss that is quadratic for errors up to `delta`, and linear beyond."""

    name, _score = "huber_loss", staticmethod(_huber)

    def __init__(self, delta: float = 1.0, reduction: str = "auto", name: Any = None) -> None:
        super().__init__(reduction, name)
        self.delta = delta


class MeanSquaredError(Loss):
    """`mean_squared_error` as a loss object."""

    name, _score = "mean_squared_error", staticmethod(mean_squared_error)


class MeanAbsoluteError(Loss):
    """`mean_absolute_error` as a loss object."""

    name, _score = "mean_absolute_error", staticmethod(mean_absolute_error)


class MeanAbsolutePercentageError(Loss):
    """`mean_absolute_percentage_error` as a loss object."""

    name, _score = "mean_absolute_percentage_error", staticmethod(mean_absolute_percentage_error)


class MeanSquaredLogarithmicError(Loss):
    """`mean_squared_logarithmic_error` as a loss object."""

    name, _score = "mean_squared_logarithmic_error", staticmethod(mean_squared_logarithmic_error)


class Hinge(Loss):
    """`hinge` as a loss object."""

    name, _score = "hinge", staticmethod(hinge)


class SquaredHinge(Loss):
    """`squared_hinge` as a loss object."""

    name, _score = "squared_hinge", staticmethod(squared_hinge)


class CategoricalHinge(Loss):
    """`categorical_hinge` as a loss object."""

    name, _score = "categorical_hinge", staticmethod(categorical_hinge)


class LogCosh(Loss):
    """`logcosh` as a loss object."""

    name, _score = "logcosh", staticmethod(logcosh)


class Poisson(Loss):
    """`poisson` as a loss object."""

    name, _score = "poisson", staticmethod(poisson)


class KLDivergence(Loss):
    """`kullback_leibler_divergence` as a loss object."""

    name, _score = "kullback_leibler_divergence", staticmethod(kullback_leibler_divergence)


FUNCTIONS: dict[str, Any] = {
    name: function
    for name, function in globals().items()
    if inspect.isfunction(function) and function.__code__.co_varnames[:1] == ("y_true",)
}
_SHORT = {"mse": mean_squared_error, "mae": mean_absolute_error, "kld": kullback_leibler_divergence}
_SHORT |= {"mape": mean_absolute_percentage_error, "msle": mean_squared_logarithmic_error}
FUNCTIONS |= _SHORT | {name.upper(): function for name, function in _SHORT.items()}
FUNCTIONS |= {"cosine": cosine_similarity, "cosine_proximity": cosine_similarity}
BY_NAME = FUNCTIONS | by_name.classes_in(globals(), Loss) | {"huber_loss": _huber}
