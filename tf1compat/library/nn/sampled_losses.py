"""Losses over many classes that look at only a sample of them."""

from __future__ import annotations

from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import graph_of, name_scope
from tf1compat.library.nn.embedding import embedding_lookup
from tf1compat.ops.arrays.joining import concat
from tf1compat.ops.arrays.shaping import reshape, shape, size
from tf1compat.ops.arrays.sources import ones_like, range_, zeros_like
from tf1compat.ops.control.ordering import stop_gradient
from tf1compat.ops.math.elementwise import cast, equal, log
from tf1compat.ops.math.products import matmul
from tf1compat.ops.math.reductions import reduce_any, reduce_sum
from tf1compat.ops.nn import cross_entropy
from tf1compat.ops.nn.candidates import log_uniform_candidate_sampler


def compute_sampled_logits(
    weights: Any,
    biases: Any,
    labels: TensorLike,
    inputs: TensorLike,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    subtract_log_q: bool = True,
    remove_accidental_hits: bool = False,
    partition_strategy: str = "mod",
    name: str | None = None,
    seed: int | None = None,
) -> tuple[Tensor, Tensor]:
    """Logits and targets, each with `num_true + num_sampled` columns."""
    graph, ops = graph_of([inputs, labels]), 98 + 11 * remove_accidental_hits
    ops -= getattr(labels, "dtype", None) == dtypes.int64  # They need no cast.
    with name_scope(name, "compute_sampled_logits", [inputs, labels]), graph.counted_as(ops):
        labels = cast(labels, dtypes.int64)
        true_ids = reshape(labels, [-1])
        if not (is_given := sampled_values is not None):
            sampled_values = log_uniform_candidate_sampler(
                labels, num_true, num_sampled, True, num_classes, seed
            )
        sampled_ids, true_counts, sampled_counts = map(stop_gradient, sampled_values)
        sampled_ids, inputs = cast(sampled_ids, dtypes.int64), convert_to_tensor(inputs)
        ids, count = concat([true_ids, sampled_ids], 0), size(true_ids)
        rows = cast(embedding_lookup(weights, ids, partition_strategy), inputs.dtype)
        offsets = cast(embedding_lookup(biases, ids, partition_strategy), inputs.dtype)

        true_rows = reshape(rows[:count], [-1, num_true, shape(rows)[1]])
        true = reduce_sum(inputs[:, None] * true_rows, 2) + reshape(offsets[:count], [-1, num_true])
        sampled = matmul(inputs, rows[count:], transpose_b=True) + offsets[count:]
        if remove_accidental_hits:  # A dense mask, so that no shape depends on the draw.
            is_hit = reduce_any(equal(reshape(labels, [-1, num_true, 1]), sampled_ids), 1)
            if is_given:  # Of a class that was drawn twice, only the last place counts.
                places = range_(size(sampled_ids))
                again = equal(sampled_ids[:, None], sampled_ids) & (places[:, None] < places)
                is_hit &= ~reduce_any(again, 1)
            sampled += cast(is_hit, inputs.dtype) * max(inputs.dtype.min, dtypes.float32.min)
        if subtract_log_q:
            true -= log(cast(true_counts, inputs.dtype))
            sampled -= log(cast(sampled_counts, inputs.dtype))
        targets = concat([ones_like(true) / num_true, zeros_like(sampled)], 1)
        return concat([true, sampled], 1), targets


def nce_loss(
    weights: Any,
    biases: Any,
    labels: TensorLike,
    inputs: TensorLike,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = False,
    partition_strategy: str = "mod",
    name: str | None = "nce_loss",
) -> Tensor:
    """The noise-contrastive loss of each example, against sampled classes."""
    problem = weights, biases, labels, inputs, num_sampled, num_classes, num_true, sampled_values
    logits, targets = compute_sampled_logits(
        *problem, True, remove_accidental_hits, partition_strategy, name
    )
    losses = cross_entropy.sigmoid_cross_entropy_with_logits(
        labels=targets, logits=logits, name="sampled_losses"
    )
    return reduce_sum(losses, 1)


def sampled_softmax_loss(
    weights: Any,
    biases: Any,
    labels: TensorLike,
    inputs: TensorLike,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = True,
    partition_strategy: str = "mod",
    name: str | None = "sampled_softmax_loss",
    seed: int | None = None,
) -> Tensor:
    """The softmax loss of each example, over its true and some sampled classes."""
    problem = weights, biases, labels, inputs, num_sampled, num_classes, num_true, sampled_values
    logits, targets = compute_sampled_logits(
        *problem, True, remove_accidental_hits, partition_strategy, name, seed
    )
    return cross_entropy.softmax_cross_entropy_with_logits_v2(stop_gradient(targets), logits)
