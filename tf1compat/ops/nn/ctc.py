"""Connectionist temporal classification: the loss, and greedy and beam decoding."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor, record
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining, masking, shaping, sources
from tf1compat.ops.math import elementwise, reductions
from tf1compat.ops.nn.activations import log_probabilities
from tf1compat.ops.sparsity.ragged import RaggedTensor
from tf1compat.ops.sparsity.sparse import SparseTensor, is_sparse, rows_to_sparse

_NEVER = -1e30  # The logarithm of zero, but with a derivative.


def _collapsed(labels: Sequence[int]) -> list[int]:
    return [label for label, _ in itertools.groupby(labels)]


def _padded_labels(indices: Array, values: Array, lengths: Array, *, collapse: bool) -> Array:
    """Rows that end in -1. Their width is a power of two, so that few shapes are compiled."""
    require((values >= 0).all(), "All labels must be nonnegative integers")
    rules.check_indices(np, indices[:, 0], len(lengths), "labels_indices")
    rows = [values[indices[:, 0] == row].tolist() for row in range(len(lengths))]
    rows = [_collapsed(row) if collapse else row for row in rows]
    width = 1 << max(map(len, rows), default=0).bit_length()
    return np.array([row + [-1] * (width - len(row)) for row in rows]).reshape(-1, width)


define(
    "CTCLabels", _padded_labels, lambda i, v, lengths: (*rules.ranked(lengths, 1), None), host=True
)


def _loss(
    logits: Array, labels: Array, lengths: Array, *, blank: Any, merge: bool, lenient: bool
) -> Array:
    """The forward algorithm, over the labels with a blank around each."""
    steps, batch, classes = logits.shape
    require(batch != 0, "batch_size must not be 0")
    if blank is None:  # The last class is the blank, and among the labels it pads.
        blank, is_label = classes - 1, (labels >= 0) & (labels < classes - 1)
        problem = "Saw a non-null label (index >= num_classes - 1) following a null label"
        require((is_label[:, 1:] <= is_label[:, :-1]).all(), problem)
        labels = jnp.where(is_label, labels, -1)
    counts = (labels >= 0).sum(1)
    require((lengths <= steps).all(), f"sequence_length must be <= {steps}")
    logits = jnp.where((jnp.arange(steps)[:, None] < lengths)[..., None], logits, 0)  # Maybe NaN.
    is_skipped = (lengths == 0) | (counts > lengths)
    if not lenient:
        short = jnp.argmax(counts > lengths)
        problem = "Not enough time for target transition sequence (required: {}, available: {})"
        require((counts <= lengths).all(), problem, counts[short], lengths[short])
    path = jnp.full((batch, 2 * labels.shape[1] + 1), blank % classes).at[:, 1::2].set(labels)
    is_blank = np.arange(path.shape[1]) % 2 == 0
    may_jump = ~is_blank & ((path != jnp.roll(path, 2, 1)) | (not merge))
    scores = jnp.take_along_axis(jax.nn.log_softmax(logits), path[None] % classes, 2)

    def advance(before: Array, now: tuple[Array, Array]) -> tuple[Array, None]:
        step, score = now
        earlier = jnp.pad(before, [(0, 0), (2, 0)], constant_values=_NEVER)
        stay = jnp.where(is_blank | merge, before, _NEVER)
        ways = jnp.stack([stay, earlier[:, 1:-1], jnp.where(may_jump, earlier[:, :-2], _NEVER)])
        return jnp.where((step < lengths)[:, None], jax.nn.logsumexp(ways, 0) + score, before), None

    start = jnp.full(path.shape, _NEVER, logits.dtype).at[:, 0].set(0)
    final, _ = lax.scan(advance, start, (jnp.arange(steps), scores))
    behind = 2 * counts[:, None] - np.arange(path.shape[1])
    loss = -jax.nn.logsumexp(jnp.where((behind == 0) | (behind == 1), final, _NEVER), 1)
    # With no possible alignment, the gradient is that of the softmax's denominator alone.
    spread = jnp.where(jnp.arange(steps)[:, None] < lengths, jax.nn.logsumexp(logits, 2), 0).sum(0)
    return jnp.where(is_skipped, 0, jnp.where(loss > -_NEVER / 2, np.inf + spread, loss))


def _batch_dims(logits: Tensor, lengths: Tensor) -> Any:
    return shapes.merge(rules.ranked(logits, 3)[1:2], rules.ranked(lengths, 1))


define("DenseCTCLoss", _loss, lambda logits, labels, lengths: _batch_dims(logits, lengths))


def _loss_and_gradient(
    logits: Array, labels: Array, lengths: Array, *, blank: Any, merge: bool, lenient: bool
) -> list[Array]:
    """The two outputs of an imported CTCLoss."""
    how = {"blank": blank, "merge": merge, "lenient": lenient}
    loss, pull_back = jax.vjp(lambda x: _loss(x, labels, lengths, **how), logits)
    return [loss, *pull_back(jnp.ones_like(loss))]


define(
    "DenseCTCLossAndGradient",
    _loss_and_gradient,
    lambda logits, labels, lengths: [_batch_dims(logits, lengths), logits.dims],
)


def _record_loss(
    logits: TensorLike, labels: Tensor, lengths: Tensor, time_major: bool, **attrs: Any
) -> Tensor:
    logits = convert_to_tensor(logits) if time_major else shaping.transpose(logits, [1, 0, 2])
    inputs, dtype = [logits, labels, lengths], logits.dtype.base_dtype
    return record("DenseCTCLoss", inputs, [dtype], "CTCLoss", **attrs).outputs[0]


def _dense_labels(labels: Any, lengths: Tensor, collapse: bool) -> Tensor:
    if not isinstance(labels, SparseTensor):
        raise TypeError("Expected labels (first argument) to be a SparseTensor")
    inputs = [labels.indices, labels.values, lengths]
    return record("CTCLabels", inputs, [dtypes.int32], collapse=collapse).outputs[0]


def ctc_loss(
    labels: SparseTensor,
    inputs: TensorLike = None,
    sequence_length: TensorLike = None,
    preprocess_collapse_repeated: bool = False,
    ctc_merge_repeated: bool = True,
    ignore_longer_outputs_than_inputs: bool = False,
    time_major: bool = True,
    logits: TensorLike = None,
) -> Tensor:
    """The negative log likelihood of each labelling. The last class is the blank."""
    lengths = convert_to_tensor(sequence_length, dtypes.int32)
    return _record_loss(
        rules.either("logits", logits, "inputs", inputs),
        _dense_labels(labels, lengths, preprocess_collapse_repeated),
        lengths,
        time_major,
        blank=None,
        merge=ctc_merge_repeated,
        lenient=ignore_longer_outputs_than_inputs,
    )


@declare(ignores="unique")
def ctc_loss_v2(
    labels: Any,
    logits: TensorLike,
    label_length: TensorLike,
    logit_length: TensorLike,
    logits_time_major: bool = True,
    unique: Any = None,  # Only ever a hint for speed.
    blank_index: int | None = None,
    name: str | None = None,
) -> Tensor:
    """`ctc_loss` for dense or sparse labels, with any class as the blank."""
    if is_sparse(labels) and blank_index is None:
        raise ValueError("blank_index must be given when using SparseTensor labels.")
    with name_scope(name, "ctc_loss_dense", [logits]):
        lengths = convert_to_tensor(logit_length)
        if is_sparse(labels):
            labels = _dense_labels(labels, lengths, False)
        else:
            labels = elementwise.to_int32(labels)
            is_label = masking.sequence_mask(label_length, shaping.shape(labels)[1])
            labels = masking.where_v2(is_label, labels, -1)
        attrs = {"blank": blank_index or 0, "merge": True, "lenient": False}
        return _record_loss(logits, labels, lengths, logits_time_major, **attrs)


def _sequences(logits: Array, lengths: Array) -> list[Array]:
    require(len(lengths) == logits.shape[1], "len(sequence_length) != batch_size.")
    require((lengths <= len(logits)).all(), f"sequence_length must be <= {len(logits)}")
    return [logits[:length, row] for row, length in enumerate(lengths)]


def _greedy(logits: Array, lengths: Array, *, merge_repeated: bool) -> list[Array]:
    sequences, blank = _sequences(logits, lengths), logits.shape[2] - 1
    paths = [_collapsed(x.argmax(1)) if merge_repeated else x.argmax(1) for x in sequences]
    rows = [[label for label in path if label != blank] for path in paths]
    return [
        *rows_to_sparse(rows, np.int64),
        np.reshape([-x.max(1).sum() for x in sequences], (-1, 1)),
    ]


def _beams(logits: Array, width: int) -> list[tuple[tuple[int, ...], float]]:
    """The likeliest labellings. Each has one score for ending in a blank, and one for not."""
    prefixes: list[tuple[int, ...]] = [()]
    closed, open_ = np.zeros(1), np.full(1, -np.inf)
    for scores in log_probabilities(np, logits):
        count, labels = len(prefixes), len(scores) - 1
        total, last = np.logaddexp(closed, open_), np.array([p[-1] if p else -1 for p in prefixes])
        grown = np.where(last[:, None] == np.arange(labels), closed[:, None], total[:, None])
        grown, open_ = grown + scores[:-1], open_ + scores[last]
        places = {prefix: place for place, prefix in enumerate(prefixes)}
        for place, prefix in enumerate(prefixes):
            if prefix and prefix[:-1] in places:
                cell = places[prefix[:-1]], prefix[-1]
                open_[place], grown[cell] = np.logaddexp(open_[place], grown[cell]), -np.inf
        closed = np.concatenate([total + scores[-1], np.full(grown.size, -np.inf)])
        open_ = np.concatenate([open_, grown.ravel()])
        total = np.logaddexp(closed, open_)
        best = np.argsort(-total, kind="stable")[: min(width, np.isfinite(total).sum())]
        parents, added = np.divmod(best - count, labels)
        moves = zip(best, parents, added)
        prefixes = [prefixes[i] if i < count else (*prefixes[j], label) for i, j, label in moves]
        closed, open_ = closed[best], open_[best]
    return list(zip(prefixes, np.logaddexp(closed, open_)))


def _beam_search(
    logits: Array, lengths: Array, *, beam_width: int, top_paths: int, merge_repeated: bool
) -> list[Array]:
    require(top_paths <= beam_width, "requested more paths than the beam width.")
    found = [_beams(x, beam_width)[:top_paths] for x in _sequences(logits, lengths)]
    require(
        all(len(beams) == top_paths for beams in found),
        "Less leaves in the beam search than requested.",
    )
    tidy = _collapsed if merge_repeated else list
    paths = [
        rows_to_sparse([tidy(beams[i][0]) for beams in found], np.int64) for i in range(top_paths)
    ]
    scores = np.reshape([[score for _, score in beams] for beams in found], (-1, top_paths))
    return [*itertools.chain(*zip(*paths)), scores]


def _decoded_shape(logits: Tensor, lengths: Tensor, *, top_paths: int = 1) -> list[Dims]:
    parts = [dims for dims in [(None, 2), (None,), (2,)] for _ in range(top_paths)]
    return [*parts, (*_batch_dims(logits, lengths), top_paths)]


define("CTCGreedyDecoder", _greedy, _decoded_shape, host=True)
define("CTCBeamSearchDecoder", _beam_search, _decoded_shape, host=True)


def ctc_greedy_decoder(
    inputs: TensorLike, sequence_length: TensorLike, merge_repeated: bool = True
) -> tuple[list[SparseTensor], Tensor]:
    """The best class at each step, without blanks, and the negated sum of its logits."""
    *parts, scores = apply(
        "CTCGreedyDecoder", inputs, sequence_length, merge_repeated=merge_repeated
    )
    return [SparseTensor(*parts)], scores


def ctc_beam_search_decoder(
    inputs: TensorLike,
    sequence_length: TensorLike,
    beam_width: int = 100,
    top_paths: int = 1,
    merge_repeated: bool = True,
) -> tuple[list[SparseTensor], Tensor]:
    """The likeliest labellings that a beam finds, and their log probabilities."""
    attrs: dict[str, Any] = {
        "beam_width": beam_width,
        "top_paths": top_paths,
        "merge_repeated": merge_repeated,
    }
    *parts, scores = apply("CTCBeamSearchDecoder", inputs, sequence_length, **attrs)
    return [SparseTensor(*parts[path::top_paths]) for path in range(top_paths)], scores


def ctc_beam_search_decoder_v2(
    inputs: TensorLike, sequence_length: TensorLike, beam_width: int = 100, top_paths: int = 1
) -> tuple[list[SparseTensor], Tensor]:
    """`ctc_beam_search_decoder`, which keeps repeated labels."""
    return ctc_beam_search_decoder(inputs, sequence_length, beam_width, top_paths, False)


def collapse_repeated(labels: TensorLike, seq_length: TensorLike, name: Any = None) -> Any:
    """Each row of labels with its runs of one label merged, and the new lengths."""
    with name_scope(name, "collapse_repeated_labels", [labels, seq_length]):
        labels, lengths = convert_to_tensor(labels), convert_to_tensor(seq_length)
        changes = elementwise.not_equal(labels[:, 1:], labels[:, :-1])
        is_new = joining.concat([sources.ones_like(labels[:, :1], dtypes.bool), changes], 1)
        kept = is_new & masking.sequence_mask(lengths, shaping.shape(labels)[1])
        counts = reductions.reduce_sum(elementwise.cast(kept, lengths.dtype), 1)
        rows = RaggedTensor.from_row_lengths(
            masking.boolean_mask(labels, kept), counts, validate=False
        )
        return rows.to_tensor(), counts
