"""tf.losses: weighted, reduced and kept in a collection."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from tf1compat.declarations import extended_signature
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import GraphKeys, add_to_collection, get_collection, name_scope
from tf1compat.library.nn import weighting
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping
from tf1compat.ops.control import ordering
from tf1compat.ops.derivatives.gradient_counts import count_in_gradient
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_sum
from tf1compat.ops.nn import cross_entropy
from tf1compat.ops.nn.activations import relu


class Reduction:
    """The ways to turn weighted losses into one number."""

    NONE, SUM, MEAN = "none", "weighted_sum", "weighted_mean"
    SUM_OVER_BATCH_SIZE = "weighted_sum_over_batch_size"
    SUM_BY_NONZERO_WEIGHTS = SUM_OVER_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights"

    @classmethod
    def all(cls) -> tuple[str, ...]:
        return tuple(value for name, value in vars(cls).items() if name.isupper())

    @classmethod
    def validate(cls, key: str) -> None:
        if key not in cls.all():
            raise ValueError(f"Invalid Reduction Key {key}.")


def add_loss(loss: Any, loss_collection: str | None = GraphKeys.LOSSES) -> None:
    """Adds a loss to the collection that `get_total_loss` sums."""
    if loss_collection:
        add_to_collection(loss_collection, loss)


def get_losses(scope: str | None = None, loss_collection: str = GraphKeys.LOSSES) -> list[Tensor]:
    """The losses that have been added, without regularization."""
    return get_collection(loss_collection, scope)


def get_regularization_losses(scope: str | None = None) -> list[Tensor]:
    """The regularizers' penalties, as a list."""
    return get_collection(GraphKeys.REGULARIZATION_LOSSES, scope)


def get_regularization_loss(scope: Any = None, name: str = "total_regularization_loss") -> Tensor:
    """The sum of the regularizers' penalties."""
    losses = get_regularization_losses(scope)
    return el.add_n(losses, name) if losses else constant(0.0)


def get_total_loss(
    add_regularization_losses: bool = True, name: str = "total_loss", scope: str | None = None
) -> Tensor:
    """The sum of all added losses and, if asked, of the penalties."""
    penalties = get_regularization_losses(scope) if add_regularization_losses else []
    return el.add_n(get_losses(scope) + penalties, name)


def compute_weighted_loss(
    losses: TensorLike,
    weights: TensorLike = 1.0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
    reduction: str = Reduction.SUM_BY_NONZERO_WEIGHTS,
) -> Tensor:
    """Weighs and reduces losses, and adds the result to a collection."""
    Reduction.validate(reduction)
    with name_scope(scope, "weighted_loss", [losses, weights]):
        losses, graph = convert_to_tensor(losses), convert_to_tensor(losses).graph
        first = graph.op_count
        weights = weighting.checked(el.to_float(weights, "Cast"), losses)
        loss = el.multiply(el.to_float(losses, "Cast"), weights)
        if reduction != Reduction.NONE:
            loss = reduce_sum(loss)
        if reduction not in (Reduction.NONE, Reduction.SUM):
            count_in_gradient(loss, 4)  # TensorFlow sums it a second time.
            loss = el.div_no_nan(loss, _divisor(reduction, losses, weights), "value")
        loss = el.cast(loss, losses.dtype)
        graph.op_count = first + _ops_counted(reduction, losses, weights)
        add_loss(loss, loss_collection)
        return loss


def _divisor(reduction: str, losses: Tensor, weights: Tensor) -> Tensor:
    if reduction == Reduction.SUM_OVER_BATCH_SIZE:
        return el.to_float(shaping.size(losses))
    counted = weights if reduction == Reduction.MEAN else el.to_float(el.not_equal(weights, 0))
    return reduce_sum(shaping.broadcast_to(counted, shaping.shape(losses)))


def _ops_counted(reduction: str, losses: Tensor, weights: Tensor) -> int:
    """How many ops TensorFlow uses. Most of them check the shape of the weights."""
    plain = {Reduction.NONE: 8, Reduction.SUM: 10, Reduction.MEAN: 19}
    count = {**plain, Reduction.SUM_OVER_BATCH_SIZE: 15}.get(reduction, 31)
    checks = 2 if reduction == Reduction.SUM_BY_NONZERO_WEIGHTS else 1
    if losses.rank is None:
        return count + 61 * checks
    if weights.rank == 0:
        return count
    is_static = weights.shape.is_fully_defined() and losses.shape.is_fully_defined()
    return count - 1 - 5 * checks if is_static else count - 2 + 58 * checks


def _paired(labels: TensorLike, predictions: TensorLike) -> tuple[Tensor, Tensor]:
    if labels is None or predictions is None:
        raise ValueError(f"{'labels' if labels is None else 'predictions'} must not be None.")
    predictions, labels = el.to_float(predictions, "Cast"), el.to_float(labels, "Cast")
    predictions.shape.assert_is_compatible_with(labels.shape)
    return labels, predictions


def _loss(default_scope: str) -> Callable[[Callable[..., Any]], Callable[..., Tensor]]:
    """Makes a loss from a function that returns the loss of each element, and the weights.

    The loss also takes `scope`, `loss_collection` and `reduction`, after the function's own.
    """

    def decorate(each: Any) -> Callable[..., Tensor]:
        reduction = Reduction.SUM_BY_NONZERO_WEIGHTS
        signature = extended_signature(
            each, scope=None, loss_collection=GraphKeys.LOSSES, reduction=reduction
        )

        @functools.wraps(each)
        def loss(*arguments: Any, **options: Any) -> Tensor:
            given = signature.bind(*arguments, **options).arguments
            shared = {x: given.pop(x) for x in ("loss_collection", "reduction") if x in given}
            with name_scope(given.pop("scope", None), default_scope, given.values()) as scope:
                losses, weights = each(**given)
                return compute_weighted_loss(losses, weights, scope, **shared)

        loss.__signature__ = signature  # type: ignore[attr-defined]
        return loss

    return decorate


@_loss("absolute_difference")
def absolute_difference(labels: Any, predictions: Any, weights: Any = 1.0) -> Any:
    """The L1 loss."""
    labels, predictions = _paired(labels, predictions)
    return el.abs_(el.subtract(predictions, labels)), weights


@_loss("mean_squared_error")
def mean_squared_error(labels: Any, predictions: Any, weights: Any = 1.0) -> Any:
    """The loss of squared differences."""
    labels, predictions = _paired(labels, predictions)
    return el.squared_difference(predictions, labels), weights


@_loss("cosine_distance_loss")
def cosine_distance(
    labels: Any, predictions: Any, axis: Any = None, weights: Any = 1.0, *, dim: Any = None
) -> Any:
    """One less the dot product of unit vectors, as a loss."""
    if (axis := rules.either("axis", axis, "dim", dim)) is None:
        raise ValueError("You must specify 'axis'.")
    labels, predictions = _paired(labels, predictions)
    return 1 - reduce_sum(predictions * labels, [axis], True), weights


@_loss("hinge_loss")
def hinge_loss(labels: Any, logits: Any, weights: Any = 1.0) -> Any:
    """The loss of a margin below 1, for labels of 0 or 1."""
    labels, logits = _paired(labels, logits)
    with labels.graph.counted_as(9):
        return relu(1 - (2 * labels - 1) * logits), weights


@_loss("huber_loss")
def huber_loss(labels: Any, predictions: Any, weights: Any = 1.0, delta: Any = 1.0) -> Any:
    """A loss that is quadratic up to an error of `delta`, and linear beyond."""
    labels, predictions = _paired(labels, predictions)
    error = el.abs_(predictions - labels)
    near = el.minimum(error, delta)
    return 0.5 * (near * near) + delta * (error - near), weights


@_loss("log_loss")
def log_loss(labels: Any, predictions: Any, weights: Any = 1.0, epsilon: Any = 1e-7) -> Any:
    """The binary cross-entropy of probabilities."""
    labels, predictions = _paired(labels, predictions)
    hits = labels * el.log(predictions + epsilon)
    return -hits - (1 - labels) * el.log(1 - predictions + epsilon), weights


def _as_labels(labels: Any, logits: Any) -> tuple[Tensor, Tensor]:
    if labels is None or logits is None:
        raise ValueError("labels and logits must not be None.")
    logits = convert_to_tensor(logits)
    labels = el.cast(labels, logits.dtype)
    logits.shape.assert_is_compatible_with(labels.shape)
    return labels, logits


@_loss("sigmoid_cross_entropy_loss")
def sigmoid_cross_entropy(
    multi_class_labels: Any, logits: Any, weights: Any = 1.0, label_smoothing: float = 0
) -> Any:
    """The cross-entropy of independent yes-or-no logits."""
    labels, logits = _as_labels(multi_class_labels, logits)
    if label_smoothing > 0:
        labels = labels * (1 - label_smoothing) + 0.5 * label_smoothing
    entropy = cross_entropy.sigmoid_cross_entropy_with_logits
    return entropy(labels=labels, logits=logits, name="xentropy"), weights


@_loss("softmax_cross_entropy_loss")
def softmax_cross_entropy(
    onehot_labels: Any, logits: Any, weights: Any = 1.0, label_smoothing: float = 0
) -> Any:
    """The cross-entropy of logits against one-hot labels."""
    labels, logits = _as_labels(onehot_labels, logits)
    if label_smoothing > 0:
        classes = el.cast(shaping.shape(labels)[-1], logits.dtype)
        labels = labels * (1 - label_smoothing) + label_smoothing / classes
    labels = ordering.stop_gradient(labels, "labels_stop_gradient")
    entropy = cross_entropy.softmax_cross_entropy_with_logits_v2
    return entropy(labels, logits, name="xentropy"), weights


@_loss("sparse_softmax_cross_entropy_loss")
def sparse_softmax_cross_entropy(labels: Any, logits: Any, weights: Any = 1.0) -> Any:
    """The cross-entropy of logits against class indices."""
    if labels is None or logits is None:
        raise ValueError("labels and logits must not be None.")
    labels, logits = weighting.remove_squeezable_dimensions(labels, logits, 1)
    entropy = cross_entropy.sparse_softmax_cross_entropy_with_logits
    with labels.graph.counted_as(1):  # The rest is counted with the weights.
        losses = entropy(labels=labels, logits=logits, name="xentropy")
    if not isinstance(weights, int | float):
        weights = weighting.squeezed_to(convert_to_tensor(weights), labels)
    return losses, weights


def mean_pairwise_squared_error(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = GraphKeys.LOSSES,
) -> Tensor:
    """The squared error of the differences between an example's elements."""
    with name_scope(scope, "mean_pairwise_squared_error", [predictions, labels, weights]):
        labels, predictions = _paired(labels, predictions)
        errors, weights = predictions - labels, el.to_float(weights)
        axes = list(range(1, len(errors.shape)))
        present = weighting.broadcast_weights(el.to_float(el.not_equal(weights, 0)), errors)
        count, total = reduce_sum(present, axes, True), reduce_sum(errors, axes, True)
        squares = el.div_no_nan(reduce_sum(errors * errors, axes, True), el.maximum(count - 1, 0))
        products = el.div_no_nan(total * total, el.maximum(count * (count - 1), 0))
        loss = reduce_sum(2 * (squares - products) * weights, name="value_2")
        add_loss(loss, loss_collection)
        return loss
