"""Losses that draw the embeddings of one class together."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.ops.arrays import masking, shaping
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.diagonals import eye
from tf1compat.ops.math.products import matmul
from tf1compat.ops.math.reductions import (
    reduce_any,
    reduce_max,
    reduce_mean,
    reduce_min,
    reduce_sum,
)


def contrastive_loss(
    labels: Any, embeddings_anchor: Any, embeddings_positive: Any, margin: Any = 1.0
) -> Tensor:
    """Draws matching embeddings together, and pushes others a margin apart."""
    gaps = el.sqrt(reduce_sum(el.squared_difference(embeddings_anchor, embeddings_positive), 1))
    same, shortfall = el.to_float(labels), el.maximum(margin - gaps, 0.0)
    losses = same * el.square(gaps) + (1 - same) * el.square(shortfall)
    return reduce_mean(losses, name="contrastive_loss")


def triplet_semihard_loss(labels: Any, embeddings: Any, margin: Any = 1.0) -> Tensor:
    """Each pair meets the nearest negative that is farther off, or else the farthest negative."""
    x, labels = convert_to_tensor(embeddings), shaping.reshape(labels, [-1])
    squares, others = reduce_sum(el.square(x), 1), 1 - eye(shaping.size(labels))
    gaps = el.maximum(squares[:, None] + squares - 2 * matmul(x, x, transpose_b=True), 0.0) * others
    differs = el.not_equal(labels[:, None], labels)
    beyond = differs[:, None] & (gaps[:, None] > gaps[:, :, None])  # Anchor, positive, negative.
    nearest = reduce_min(masking.where_v2(beyond, gaps[:, None], float("inf")), 2)
    farthest = reduce_max(gaps * el.to_float(differs), 1, keepdims=True)
    negatives = masking.where_v2(reduce_any(beyond, 2), nearest, farthest)
    pairs = el.to_float(~differs) * others
    losses = el.maximum(margin + gaps - negatives, 0.0) * pairs
    return el.truediv(reduce_sum(losses), reduce_sum(pairs), "triplet_semihard_loss")
