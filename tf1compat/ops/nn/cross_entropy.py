"""Cross entropies from logits, and the other losses of tf.nn."""

from __future__ import annotations

import math
from typing import Any

import jax.numpy as jnp

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import get_default_graph, name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining, masking, shaping, sources
from tf1compat.ops.control import debugging, ordering
from tf1compat.ops.math import elementwise, reductions
from tf1compat.ops.math.elementwise import cast, exp, kinked, log, log1p
from tf1compat.ops.nn.activations import log_probabilities, probabilities, relu

define("L2Loss", lambda xp, x: xp.sum(x * x) / 2, rules.scalar)


def l2_loss(t: TensorLike, name: str | None = None) -> Tensor:
    """Half the sum of squares."""
    return apply("L2Loss", t, name=name)


def _require_keywords(function: str, sentinel: Any, labels: Any, logits: Any) -> None:
    """TensorFlow 1.0 swapped labels and logits, and has refused them by position since."""
    if sentinel is not None:
        raise ValueError(
            f"Only call `{function}` with named arguments (labels=..., logits=..., ...). "
            "For a program written before TensorFlow 1.0, pass `--tf-version 0.12`."
        )
    if labels is None or logits is None:
        raise ValueError("Both labels and logits must be provided.")


def _loss_tangent(logits: Array, labels: Array, d_logits: Array, d_labels: Array) -> Array:
    """TensorFlow's slope is softmax - labels, even where the labels do not add up to one."""
    slope = probabilities(jnp, logits) - labels
    return (slope * d_logits).sum(-1) - (log_probabilities(jnp, logits) * d_labels).sum(-1)


_loss = kinked(lambda xp, x, labels: -(labels * log_probabilities(xp, x)).sum(-1), _loss_tangent)


def _dense(xp: Any, logits: Array, labels: Array) -> list[Array]:
    logits, labels = xp.broadcast_arrays(logits, labels)
    return [_loss(xp, logits, labels), probabilities(xp, logits) - labels]


def _dense_shape(logits: Tensor, labels: Tensor) -> list[Dims]:
    try:
        dims = rules.broadcast_dims(rules.ranked(logits, 2), rules.ranked(labels, 2))
    except ValueError as error:
        raise ValueError(f"logits and labels must be broadcastable: {error}") from None
    return [dims and dims[:1], dims]


def _sparse(xp: Any, logits: Array, labels: Array) -> list[Array]:
    require(logits.ndim == 2, f"logits must be 2-D, but got shape {shapes.show(logits.shape)}")
    require(labels.ndim == 1, f"labels must be 1-D, but got shape {shapes.show(labels.shape)}")
    classes = logits.shape[1]
    require(classes > 0, "Must have at least one class")
    if labels.size:
        worst = labels[xp.argmax((labels < 0) | (labels >= classes))]
        problem = (
            f"Received a label value of {{}} which is outside the valid range of [0, {classes})."
        )
        require((worst >= 0) & (worst < classes), problem, worst)
    hot = labels[:, None] == xp.arange(classes, dtype=labels.dtype)
    loss = -xp.where(hot, log_probabilities(xp, logits), 0).sum(-1)
    return [loss, probabilities(xp, logits) - hot]


def _sparse_shape(logits: Tensor, labels: Tensor) -> list[Dims]:
    (rows, classes), (count,) = rules.ranked(logits, 2), rules.ranked(labels, 1)
    if not shapes.compatible((rows,), (count,)):
        raise ValueError(
            "logits and labels must have the same first dimension, "
            f"got logits shape {shapes.show(logits.dims)} and labels shape [{count}]"
        )
    rows = shapes.merge_sizes(rows, count)
    return [(rows,), (rows, classes)]


define("SoftmaxCrossEntropyWithLogits", _dense, _dense_shape)
define("SparseSoftmaxCrossEntropyWithLogits", _sparse, _sparse_shape)


def _as_matrix(x: Tensor) -> Tensor:
    if x.rank == 2:
        return x
    matrix = shaping.reshape(x, joining.concat([[-1], shaping.shape(x)[-1:]], 0))
    matrix.set_shape(x.dims and (shapes.count(x.dims[:-1]), x.dims[-1]))
    return matrix


def _widened(x: Tensor) -> Tensor:
    return cast(x, dtypes.float32) if x.dtype.size < 4 else x


def _moved_last(x: Tensor, axis: TensorLike) -> Tensor:
    rank = shaping.rank(x)
    axis = axis % rank
    order = [sources.range_(axis), sources.range_(axis + 1, rank), [axis]]
    return shaping.transpose(x, joining.concat(order, 0))


def _softmax_loss(labels: TensorLike, logits: TensorLike, axis: Any, scope: str) -> Tensor:
    logits, labels = (
        convert_to_tensor(logits, name="logits"),
        convert_to_tensor(labels, name="labels"),
    )
    dtype = logits.dtype.base_dtype
    with get_default_graph().counted_as(31 + (labels.dtype.base_dtype is not dtype)):
        logits = _widened(logits)
        labels = cast(labels, logits.dtype)
        if axis not in (None, -1):
            logits, labels = _moved_last(logits, axis), _moved_last(labels, axis)
        matrices = _as_matrix(logits), _as_matrix(labels)
        loss = apply("SoftmaxCrossEntropyWithLogits", *matrices, name=scope)[0]
        loss = shaping.reshape(loss, shaping.shape(logits)[:-1], "Reshape_2")
        if logits.rank != 2:  # TensorFlow then learns nothing from the labels.
            loss.dims = logits.dims and logits.dims[:-1]
        return cast(loss, dtype)


def softmax_cross_entropy_with_logits_v2(
    labels: TensorLike, logits: TensorLike, axis: Any = None, name: Any = None, dim: Any = None
) -> Tensor:
    """The cross entropy along one axis. The labels get a gradient too."""
    with name_scope(name, "softmax_cross_entropy_with_logits", [logits, labels]) as scope:
        return _softmax_loss(labels, logits, rules.either("axis", axis, "dim", dim), scope)


def softmax_cross_entropy_with_logits(
    _sentinel: Any = None,
    labels: TensorLike = None,
    logits: TensorLike = None,
    dim: int = -1,
    name: str | None = None,
    axis: int | None = None,
) -> Tensor:
    """The cross entropy along one axis. The labels get no gradient."""
    _require_keywords("softmax_cross_entropy_with_logits", _sentinel, labels, logits)
    with name_scope(name, "softmax_cross_entropy_with_logits_sg", [logits, labels]) as scope:
        labels = ordering.stop_gradient(labels, "labels_stop_gradient")
        return _softmax_loss(labels, logits, dim if axis is None else axis, scope)


def sparse_softmax_cross_entropy_with_logits(
    _sentinel: Any = None, labels: TensorLike = None, logits: TensorLike = None, name: Any = None
) -> Tensor:
    """The cross entropy, for labels that are class numbers."""
    _require_keywords("sparse_softmax_cross_entropy_with_logits", _sentinel, labels, logits)
    op_type = "SparseSoftmaxCrossEntropyWithLogits"
    with name_scope(name, op_type, [labels, logits]):
        labels, logits = convert_to_tensor(labels), convert_to_tensor(logits)
        if logits.rank == 0:
            raise ValueError(f"Logits cannot be scalars - received shape {logits.shape}.")
        if not shapes.compatible(labels.dims, logits.dims and logits.dims[:-1]):
            what = "Shape" if labels.rank == len(logits.shape) - 1 else "Rank"
            raise ValueError(
                f"{what} mismatch: labels of shape {labels.shape} should have the shape of "
                f"logits {logits.shape} without the last dimension."
            )
        is_known = labels.shape.is_fully_defined() and logits.shape[:-1].is_fully_defined()
        with labels.graph.counted_as(2 if logits.rank == 2 else 17 if is_known else 34):
            if logits.rank == 2:
                return cast(apply(op_type, _widened(logits), labels, name=name)[0], logits.dtype)
            sizes = shaping.shape(labels)
            if not is_known:
                agree = reductions.reduce_all(elementwise.equal(sizes, shaping.shape(logits)[:-1]))
                check = debugging.Assert(agree, ["labels do not match logits: shape", sizes])
                logits = ordering.with_dependencies([check], logits)
            flat = _as_matrix(_widened(logits)), shaping.reshape(labels, [-1])
            loss = shaping.reshape(apply(op_type, *flat, name=name)[0], sizes, "Reshape_2")
            return cast(loss, logits.dtype)


def _alike(labels: TensorLike, logits: TensorLike) -> tuple[Tensor, Tensor]:
    logits, labels = (
        convert_to_tensor(logits, name="logits"),
        convert_to_tensor(labels, name="labels"),
    )
    if not shapes.compatible(logits.dims, labels.dims):
        raise ValueError(
            f"logits and labels must have the same shape ({logits.shape} vs {labels.shape})"
        )
    return labels, logits


def sigmoid_cross_entropy_with_logits(
    _sentinel: Any = None, labels: TensorLike = None, logits: TensorLike = None, name: Any = None
) -> Tensor:
    """The cross entropy of each logit as a separate yes or no."""
    _require_keywords("sigmoid_cross_entropy_with_logits", _sentinel, labels, logits)
    with name_scope(name, "logistic_loss", [logits, labels]) as scope:
        labels, logits = _alike(labels, logits)
        # Unlike relu and abs, selecting gives the true slope at zero.
        zeros = sources.zeros_like(logits)
        is_positive = logits >= zeros
        above = masking.where(is_positive, logits, zeros)
        below = masking.where(is_positive, -logits, logits)
        return elementwise.add(above - logits * labels, log1p(exp(below)), scope)


def weighted_cross_entropy_with_logits(
    labels: TensorLike = None,
    logits: TensorLike = None,
    pos_weight: TensorLike = None,
    name: str | None = None,
    targets: TensorLike = None,
) -> Tensor:
    """The sigmoid cross entropy, with positive labels weighted."""
    labels = rules.either("labels", labels, "targets", targets)
    with name_scope(name, "logistic_loss", [logits, labels]) as scope:
        labels, logits = _alike(labels, logits)
        weight = 1 + (pos_weight - 1) * labels
        linear = (1 - labels) * logits
        return elementwise.add(linear, weight * (log1p(exp(-abs(logits))) + relu(-logits)), scope)


def log_poisson_loss(
    targets: TensorLike, log_input: TensorLike, compute_full_loss: bool = False, name: Any = None
) -> Tensor:
    """The negative log likelihood of counts, given the logarithms of their rates."""
    with name_scope(name, "log_poisson_loss", [log_input, targets]):
        targets, log_input = _alike(targets, log_input)
        loss = exp(log_input) - log_input * targets
        if not compute_full_loss:
            return loss
        stirling = targets * log(targets) - targets + 0.5 * log(2 * math.pi * targets)
        is_small = (targets >= 0) & (targets <= 1)
        return loss + masking.where(is_small, sources.zeros_like(targets), stirling)
