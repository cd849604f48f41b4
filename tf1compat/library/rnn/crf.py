"""contrib.crf: linear-chain conditional random fields. Scores are [batch, time, tags]."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.library.rnn.drivers import transpose_batch_time
from tf1compat.library.variables.scope import get_variable
from tf1compat.ops.arrays.gathering import batch_gather, gather
from tf1compat.ops.arrays.joining import concat
from tf1compat.ops.arrays.masking import sequence_mask, where
from tf1compat.ops.arrays.shaping import reshape, shape
from tf1compat.ops.arrays.sources import zeros_like
from tf1compat.ops.control.loops import scan_over
from tf1compat.ops.math.elementwise import cast
from tf1compat.ops.math.reductions import argmax, reduce_logsumexp, reduce_max, reduce_sum


def _within(lengths: TensorLike, like: TensorLike, dtype: Any = dtypes.bool) -> Tensor:
    return sequence_mask(lengths, shape(like)[1], dtype)


def _picked(rows: Tensor, indices: Tensor) -> Tensor:
    """One entry from the last axis of each row."""
    return batch_gather(rows, cast(indices, dtypes.int32)[..., None])[..., 0]


def crf_unary_score(
    tag_indices: TensorLike, sequence_lengths: TensorLike, inputs: TensorLike
) -> Tensor:
    """The total score of the single tags in each sequence."""
    scores = _picked(convert_to_tensor(inputs), tag_indices)
    return reduce_sum(scores * _within(sequence_lengths, scores, scores.dtype), 1)


def crf_binary_score(
    tag_indices: TensorLike, sequence_lengths: TensorLike, transition_params: TensorLike
) -> Tensor:
    """The total score of the transitions in each sequence of tags."""
    tags = cast(tag_indices, dtypes.int32)
    pairs = tags[:, :-1] * shape(transition_params)[0] + tags[:, 1:]
    scores = gather(reshape(transition_params, [-1]), pairs)
    return reduce_sum(scores * _within(sequence_lengths, tags, scores.dtype)[:, 1:], 1)


def crf_sequence_score(
    inputs: TensorLike,
    tag_indices: TensorLike,
    sequence_lengths: TensorLike,
    transition_params: TensorLike,
) -> Tensor:
    """The score of each sequence of tags, before normalizing."""
    unary = crf_unary_score(tag_indices, sequence_lengths, inputs)
    return unary + crf_binary_score(tag_indices, sequence_lengths, transition_params)


def _later_steps(scores: Tensor, lengths: TensorLike) -> list[Tensor]:
    """From the second step on: the scores, and which sequences have not ended."""
    return [transpose_batch_time(x[:, 1:]) for x in (scores, _within(lengths, scores))]


def crf_log_norm(
    inputs: TensorLike, sequence_lengths: TensorLike, transition_params: TensorLike
) -> Tensor:
    """The logarithm of the total weight of all sequences of tags."""
    inputs = convert_to_tensor(inputs)

    def step(totals: Tensor, slices: list[Tensor]) -> Any:
        later = slices[0] + reduce_logsumexp(totals[:, :, None] + transition_params, 1)
        return where(slices[1], later, totals), ()

    totals, _ = scan_over(step, inputs[:, 0], _later_steps(inputs, sequence_lengths))
    norm = reduce_logsumexp(totals, 1)
    return where(convert_to_tensor(sequence_lengths) > 0, norm, zeros_like(norm))


def crf_multitag_sequence_score(
    inputs: TensorLike,
    tag_bitmap: TensorLike,
    sequence_lengths: TensorLike,
    transition_params: TensorLike,
) -> Tensor:
    """The total score of all sequences that some allowed tags make."""
    allowed = where(tag_bitmap, inputs, zeros_like(inputs) - np.inf)
    return crf_log_norm(allowed, sequence_lengths, transition_params)


def crf_log_likelihood(
    inputs: TensorLike,
    tag_indices: TensorLike,
    sequence_lengths: TensorLike,
    transition_params: Any = None,
) -> tuple[Tensor, Any]:
    """The log-probability of each sequence of tags, and the transition scores."""
    if transition_params is None:
        tags = convert_to_tensor(inputs).shape[2]
        transition_params = get_variable("transitions", [tags, tags])
    score = crf_sequence_score(inputs, tag_indices, sequence_lengths, transition_params)
    return score - crf_log_norm(inputs, sequence_lengths, transition_params), transition_params


def crf_decode(
    potentials: TensorLike, transition_params: TensorLike, sequence_length: TensorLike
) -> tuple[Tensor, Tensor]:
    """The best sequence of tags for each example, and its score."""
    potentials = convert_to_tensor(potentials)
    later, alive = _later_steps(potentials, sequence_length)

    def forward(best: Tensor, slices: list[Tensor]) -> Any:
        paths = best[:, :, None] + transition_params
        best = where(slices[1], slices[0] + reduce_max(paths, 1), best)
        return best, argmax(paths, 1, output_type=dtypes.int32)

    def backward(tag: Tensor, slices: list[Tensor]) -> Any:
        origins, alive = slices
        return where(alive, _picked(origins, tag), tag), tag * cast(alive, dtypes.int32)

    best, origins = scan_over(forward, potentials[:, 0], [later, alive])
    last = argmax(best, 1, output_type=dtypes.int32)
    first, others = scan_over(backward, last, [origins, alive], reverse=True)
    return transpose_batch_time(concat([first[None], others], 0)), reduce_max(best, 1)


def viterbi_decode(score: np.ndarray, transition_params: np.ndarray) -> tuple[list[Any], Any]:
    """For one sequence of [time, tags] scores, outside the graph."""
    best, origins = np.asarray(score[0]), []
    for row in score[1:]:
        paths = best[:, None] + transition_params
        best = row + paths.max(0)
        origins.append(paths.argmax(0))
    tags = [best.argmax()]
    for origin in reversed(origins):
        tags.append(origin[tags[-1]])
    return tags[::-1], best.max()
