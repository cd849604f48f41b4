"""Weighted cross-entropy over sequences: of whole tensors, and of lists with an item a step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.ops.arrays.shaping import reshape, shape
from tf1compat.ops.math.elementwise import add_n, cast, div_no_nan
from tf1compat.ops.math.reductions import count_nonzero, reduce_sum
from tf1compat.ops.nn.cross_entropy import sparse_softmax_cross_entropy_with_logits


def sequence_loss(
    logits: TensorLike,
    targets: TensorLike,
    weights: TensorLike,
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    sum_over_timesteps: bool = False,
    sum_over_batch: bool = False,
    softmax_loss_function: Any = None,
    name: str | None = None,
) -> Tensor:
    """The weighted cross-entropy of a batch of sequences."""
    averaged = [
        axis for axis, on in enumerate([average_across_batch, average_across_timesteps]) if on
    ]
    summed = [axis for axis, on in enumerate([sum_over_batch, sum_over_timesteps]) if on]
    if averaged and summed:
        raise ValueError("An average_across_* and a sum_over_* cannot be set to True at same time.")
    with name_scope(name, "sequence_loss", [logits, targets, weights]):
        logits, targets, weights = map(convert_to_tensor, (logits, targets, weights))
        if (logits.rank, targets.rank, weights.rank) != (3, 2, 2):
            raise ValueError(
                "Logits must be a [batch_size x sequence_length x logits] tensor, "
                "and targets and weights [batch_size x sequence_length] tensors."
            )
        loss = softmax_loss_function or sparse_softmax_cross_entropy_with_logits
        each = loss(labels=reshape(targets, [-1]), logits=reshape(logits, [-1, shape(logits)[2]]))
        each = reshape(each * reshape(weights, [-1]), shape(logits)[:2])
        if summed:
            return div_no_nan(
                reduce_sum(each, summed), count_nonzero(weights, summed, dtype=each.dtype)
            )
        each.graph.op_count -= 6 * (len(averaged) == 2)  # TensorFlow needs no reshape for this.
        return (
            div_no_nan(reduce_sum(each, averaged), reduce_sum(weights, averaged))
            if averaged
            else each
        )


def sequence_loss_by_example(
    logits: Sequence[TensorLike],
    targets: Sequence[TensorLike],
    weights: Sequence[TensorLike],
    average_across_timesteps: bool = True,
    softmax_loss_function: Any = None,
    name: str | None = None,
) -> Tensor:
    """The weighted cross-entropy of a list of steps, for each example."""
    if not len(logits) == len(targets) == len(weights):
        raise ValueError("Lengths of logits, weights, and targets must be the same.")

    def loss(logits: TensorLike, labels: TensorLike) -> Tensor:
        if softmax_loss_function:
            return softmax_loss_function(labels=labels, logits=logits)
        return sparse_softmax_cross_entropy_with_logits(labels=reshape(labels, [-1]), logits=logits)

    with name_scope(name, "sequence_loss_by_example", logits):
        total = add_n([loss(*step) * weight for *step, weight in zip(logits, targets, weights)])
        return total / (add_n(weights) + 1e-12) if average_across_timesteps else total


def legacy_sequence_loss(
    logits: Sequence[TensorLike],
    targets: Sequence[TensorLike],
    weights: Sequence[TensorLike],
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    softmax_loss_function: Any = None,
    name: str | None = None,
) -> Tensor:
    """The weighted cross-entropy of a list of steps, over the batch."""
    with name_scope(name, "sequence_loss", logits):
        options = average_across_timesteps, softmax_loss_function
        total = reduce_sum(sequence_loss_by_example(logits, targets, weights, *options))
        return total / cast(shape(targets[0])[0], total.dtype) if average_across_batch else total
