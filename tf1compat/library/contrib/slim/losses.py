"""contrib.losses: predictions come first, and weights line up with the first axes."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import name_scope
from tf1compat.library.nn import losses as core
from tf1compat.ops.arrays import shaping
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_sum
from tf1compat.ops.naming import named
from tf1compat.ops.nn.normalization import moments


def compute_weighted_loss(losses: Any, weights: Any = 1.0, scope: str | None = None) -> Tensor:
    """The mean of the losses whose weights are not zero."""
    losses, weights = convert_to_tensor(losses), convert_to_tensor(weights)
    if losses.rank is None or weights.rank is None:
        raise ValueError("The ranks of the losses and of the weights must be known.")
    if weights.rank > losses.rank:
        weights = shaping.squeeze(weights, [-1])
    for _ in range(losses.rank - weights.rank if weights.rank else 0):
        weights = shaping.expand_dims(weights, -1)
    losses.graph.op_count -= 2  # contrib does not check the weights' shape.
    return core.compute_weighted_loss(losses, weights, scope)


def _weighted(default_scope: str, loss: Any, pair: Any, weights: Any, scope: Any) -> Any:
    with name_scope(scope, default_scope, pair) as name:
        each = loss(*pair, loss_collection=None, reduction=core.Reduction.NONE)
        each.graph.op_count -= 8  # Weighed only once, in TensorFlow.
        return compute_weighted_loss(each, weights, name)


def _of_difference(name: str) -> Callable[..., Tensor]:
    def loss(predictions: Any, labels: Any = None, weights: Any = 1.0, scope: Any = None) -> Tensor:
        return _weighted(name, getattr(core, name), (labels, predictions), weights, scope)

    return named(loss, name, f"The {name.replace('_', ' ')}, as a weighted loss.")


absolute_difference = _of_difference("absolute_difference")
mean_squared_error = _of_difference("mean_squared_error")


def log_loss(
    predictions: Any, labels: Any = None, weights: Any = 1.0, epsilon: Any = 1e-7, scope: Any = None
) -> Tensor:
    """The cross-entropy of probabilities, as a weighted loss."""
    loss = functools.partial(core.log_loss, epsilon=epsilon)
    return _weighted("log_loss", loss, (labels, predictions), weights, scope)


def cosine_distance(
    predictions: Any,
    labels: Any = None,
    axis: Any = None,
    weights: Any = 1.0,
    scope: Any = None,
    dim: Any = None,
) -> Tensor:
    """One less the product of unit vectors, as a weighted loss."""
    loss = functools.partial(core.cosine_distance, axis=axis, dim=dim)
    return _weighted("cosine_distance_loss", loss, (labels, predictions), weights, scope)


def hinge_loss(logits: Any, labels: Any = None, scope: Any = None) -> Tensor:
    """The hinge loss of each element."""
    return core.hinge_loss(labels, logits, 1.0, scope, None, core.Reduction.NONE)


def mean_pairwise_squared_error(
    predictions: Any, labels: Any = None, weights: Any = 1.0, scope: Any = None
) -> Tensor:
    """The squared error of the differences within each example."""
    with name_scope(scope, "mean_pairwise_squared_error", [predictions, labels]):
        errors = el.to_float(predictions) - el.to_float(labels)
        _, variances = moments(errors, list(range(1, len(errors.shape))))
        loss = reduce_sum(2 * variances * el.to_float(weights), name="value")
        core.add_loss(loss)
        return loss


def sigmoid_cross_entropy(
    logits: Any,
    multi_class_labels: Any,
    weights: Any = 1.0,
    label_smoothing: Any = 0,
    scope: Any = None,
) -> Tensor:
    """The cross-entropy of independent logits, as a weighted loss."""
    loss = functools.partial(core.sigmoid_cross_entropy, label_smoothing=label_smoothing)
    name = "sigmoid_cross_entropy_loss"
    return _weighted(name, loss, (multi_class_labels, logits), weights, scope)


def softmax_cross_entropy(
    logits: Any, onehot_labels: Any, weights: Any = 1.0, label_smoothing: Any = 0, scope: Any = None
) -> Tensor:
    """The cross-entropy for one-hot labels, as a weighted loss."""
    loss = functools.partial(core.softmax_cross_entropy, label_smoothing=label_smoothing)
    name = "softmax_cross_entropy_loss"
    return _weighted(name, loss, (onehot_labels, logits), weights, scope)


def sparse_softmax_cross_entropy(
    logits: Any, labels: Any, weights: Any = 1.0, scope: Any = None
) -> Tensor:
    """The cross-entropy for class numbers, as a weighted loss."""
    loss, name = core.sparse_softmax_cross_entropy, "sparse_softmax_cross_entropy_loss"
    return _weighted(name, loss, (labels, logits), weights, scope)
