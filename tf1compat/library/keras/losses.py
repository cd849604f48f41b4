"""keras.losses and the stateless keras.metrics: one number for each example."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import name_scope
from tf1compat.library.keras.settings import epsilon
from tf1compat.library.nn.weighting import remove_squeezable_dimensions, spread_over, squeezed_to
from tf1compat.library.tensors.clipping import clip_by_value
from tf1compat.ops.arrays import masking, shaping
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import argmax, reduce_all, reduce_max, reduce_mean, reduce_sum
from tf1compat.ops.nn import cross_entropy
from tf1compat.ops.nn.activations import softplus
from tf1compat.ops.nn.normalization import l2_normalize
from tf1compat.ops.nn.ranking import in_top_k

Score = Callable[..., Tensor]


def _pair(y_true: Any, y_pred: Any) -> tuple[Tensor, Tensor]:
    y_pred = convert_to_tensor(y_pred)
    return el.cast(y_true, y_pred.dtype), y_pred


def _over_last_axis(each: Score, reduce: Score = reduce_mean) -> Score:
    return lambda y_true, y_pred: reduce(each(*_pair(y_true, y_pred)), -1)


def _log_above_zero(x: Tensor) -> Tensor:
    return el.log(el.maximum(x, epsilon()) + 1)


def _margin(truth: Tensor, guess: Tensor) -> Tensor:
    """Labels that are all 0 or 1 stand for -1 and 1."""
    is_binary = reduce_all(el.equal(truth, 0) | el.equal(truth, 1))
    return el.maximum(1 - masking.where(is_binary, 2 * truth - 1, truth) * guess, 0)


def _divergence(truth: Tensor, guess: Tensor) -> Tensor:
    truth, guess = (clip_by_value(x, epsilon(), 1) for x in (truth, guess))
    return truth * el.log(truth / guess)


mean_squared_error = _over_last_axis(el.squared_difference)
mean_absolute_error = _over_last_axis(lambda t, p: abs(p - t))
mean_absolute_percentage_error = _over_last_axis(
    lambda t, p: 100 * abs(t - p) / el.maximum(abs(t), epsilon())
)
mean_squared_logarithmic_error = _over_last_axis(
    lambda t, p: el.squared_difference(_log_above_zero(p), _log_above_zero(t))
)
hinge, squared_hinge = _over_last_axis(_margin), _over_last_axis(lambda t, p: _margin(t, p) ** 2)
logcosh = _over_last_axis(lambda t, p: p - t + softplus(-2 * (p - t)) - math.log(2))
poisson = _over_last_axis(lambda t, p: p - t * el.log(p + epsilon()))
kullback_leibler_divergence = _over_last_axis(_divergence, reduce_sum)


def categorical_hinge(y_true: Any, y_pred: Any) -> Tensor:
    truth, guess = _pair(y_true, y_pred)
    return el.maximum(0.0, reduce_max((1 - truth) * guess, -1) - reduce_sum(truth * guess, -1) + 1)


def cosine_similarity(y_true: Any, y_pred: Any, axis: int = -1) -> Tensor:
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
    if (logits := _logits(output, from_logits, "Sigmoid")) is not None:
        return cross_entropy.sigmoid_cross_entropy_with_logits(labels=target, logits=logits)
    chances = _inside(output)
    return -(target * el.log(chances + epsilon()) + (1 - target) * el.log(1 - chances + epsilon()))


def categorical_entropies(
    target: Any, output: Any, from_logits: bool = False, axis: int = -1
) -> Any:
    if (logits := _logits(output, from_logits, "Softmax")) is not None:
        return cross_entropy.softmax_cross_entropy_with_logits_v2(target, logits, axis)
    return -reduce_sum(target * el.log(_inside(output / reduce_sum(output, axis, True))), axis)


def sparse_entropies(target: Any, output: Any, from_logits: bool = False, axis: int = -1) -> Any:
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
    truth, guess = _pair(y_true, y_pred)
    truth = truth * (1 - label_smoothing) + 0.5 * label_smoothing
    return reduce_mean(binary_entropies(truth, guess, from_logits), -1)


def categorical_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0
) -> Tensor:
    truth, guess = _pair(y_true, y_pred)
    classes = el.cast(shaping.shape(truth)[1], guess.dtype)
    truth = truth * (1 - label_smoothing) + label_smoothing / classes
    return categorical_entropies(truth, guess, from_logits)


def sparse_categorical_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, axis: int = -1
) -> Tensor:
    return sparse_entropies(y_true, y_pred, from_logits, axis)


def binary_accuracy(y_true: Any, y_pred: Any, threshold: float = 0.5) -> Tensor:
    truth, guess = _pair(y_true, y_pred)
    return reduce_mean(el.to_float(el.equal(truth, el.cast(guess > threshold, guess.dtype))), -1)


def sparse_categorical_accuracy(y_true: Any, y_pred: Any) -> Tensor:
    guess = argmax(y_pred, -1)
    return el.to_float(el.equal(squeezed_to(el.to_int64(y_true), guess), guess))


def categorical_accuracy(y_true: Any, y_pred: Any) -> Tensor:
    return sparse_categorical_accuracy(argmax(y_true, -1), y_pred)


def top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> Tensor:
    return el.to_float(in_top_k(y_pred, argmax(y_true, -1), k))


class Loss:
    """A score for each example, weighted and reduced."""

    _score: Any

    def __init__(self, reduction: str = "auto", name: Any = None, **settings: Any) -> None:
        if reduction not in ("auto", "none", "sum", "sum_over_batch_size"):
            raise ValueError(f"Invalid Reduction Key {reduction}.")
        self.reduction, self.name, self._settings = reduction, name, settings

    def call(self, y_true: Any, y_pred: Any) -> Tensor:
        return self._score(*remove_squeezable_dimensions(y_true, y_pred), **self._settings)

    def __call__(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Tensor:
        with name_scope(self.name, type(self).__name__, [y_pred, y_true]):
            losses = self.call(y_true, y_pred)
            losses = losses * spread_over(sample_weight, losses)
            if self.reduction == "none":
                return losses
            count = 1 if self.reduction == "sum" else shaping.size(losses)
            return el.div_no_nan(reduce_sum(losses), el.cast(count, losses.dtype), "value")


def _as_class(name: str, score: Score, *settings: str) -> Any:
    """`settings` are the score's own arguments, which the constructor takes first."""

    def initialise(self: Loss, *arguments: Any, **options: Any) -> None:
        Loss.__init__(self, **dict(zip((*settings, "reduction", "name"), arguments)), **options)

    return type(name, (Loss,), {"_score": staticmethod(score), "__init__": initialise})


_SMOOTHED = "from_logits", "label_smoothing"
BinaryCrossentropy = _as_class("BinaryCrossentropy", binary_crossentropy, *_SMOOTHED)
CategoricalCrossentropy = _as_class("CategoricalCrossentropy", categorical_crossentropy, *_SMOOTHED)
SparseCategoricalCrossentropy = _as_class(
    "SparseCategoricalCrossentropy", sparse_categorical_crossentropy, "from_logits"
)
MeanSquaredError = _as_class("MeanSquaredError", mean_squared_error)
MeanAbsoluteError = _as_class("MeanAbsoluteError", mean_absolute_error)
Hinge, Huber = _as_class("Hinge", hinge), _as_class("Huber", _huber, "delta")
KLDivergence = _as_class("KLDivergence", kullback_leibler_divergence)
