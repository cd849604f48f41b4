"""Beam search. Its state is [batch, beam, ...], and the cell sees [batch * beam, ...]."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from tf1compat.graph import dtypes, nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.folding import constant_value
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.contrib.seq2seq.decoding import CellDecoder
from tf1compat.library.contrib.seq2seq.helpers import lookup_of, of_rank
from tf1compat.library.contrib.seq2seq.wrapper import AttentionWrapperState
from tf1compat.ops.arrays.gathering import batch_gather, gather, one_hot
from tf1compat.ops.arrays.joining import concat, stack
from tf1compat.ops.arrays.masking import sequence_mask, where, where_v2
from tf1compat.ops.arrays.shaping import reshape, shape, size, tile, transpose
from tf1compat.ops.arrays.sources import ones_like, range_, zeros, zeros_like
from tf1compat.ops.control.tensor_array import TensorArray
from tf1compat.ops.math.elementwise import cast, equal, log, minimum, not_equal
from tf1compat.ops.math.reductions import reduce_max, reduce_mean, reduce_sum
from tf1compat.ops.nn.activations import log_softmax
from tf1compat.ops.nn.beams import gather_tree
from tf1compat.ops.nn.ranking import top_k


class BeamSearchDecoderState(NamedTuple):
    """What a beam search carries from step to step."""

    cell_state: Any
    log_probs: Any
    finished: Any
    lengths: Any
    accumulated_attention_probs: Any


class BeamSearchDecoderOutput(NamedTuple):
    """One step's scores and tokens, and the beams that they extend."""

    scores: Any
    predicted_ids: Any
    parent_ids: Any


class FinalBeamSearchDecoderOutput(NamedTuple):
    """The finished sequences, best first, and the steps that led to them."""

    predicted_ids: Any
    beam_search_decoder_output: Any


def tile_batch(t: Any, multiplier: int, name: str | None = None) -> Any:
    """Repeats each example, once for each beam."""

    def repeated(value: TensorLike) -> Tensor:
        x = convert_to_tensor(value, name="t")
        if not x.rank:
            raise ValueError("t must have statically known rank")
        tiled = tile(x[:, None], [1, multiplier, *[1] * (x.rank - 1)])
        return _regrouped(tiled, 2, [shape(x)[0] * multiplier])

    with name_scope(name, "tile_batch", nest.flatten(t)):
        return nest.map_structure(repeated, t)


def _regrouped(x: Any, axes: int, sizes: list[TensorLike]) -> Any:
    """`x` with `sizes` in the place of its first axes. What has no rows is left alone."""
    if isinstance(x, TensorArray) or x.rank == 0:
        return x
    result = reshape(x, concat([sizes, shape(x)[axes:]], 0))
    result.set_shape(TensorShape([None] * len(sizes)).concatenate(x.shape[axes:]))
    return result


def _alignments(cell_state: Any) -> Tensor:
    """The mean, over all attention mechanisms, of where the cell looks."""
    candidates = [cell_state] if isinstance(cell_state, AttentionWrapperState) else cell_state
    states = (
        [s for s in candidates if isinstance(s, AttentionWrapperState)]
        if nest.is_sequence(candidates)
        else []
    )
    if not states:
        raise ValueError("coverage_penalty_weight must be 0.0 if the cell is not attentional.")
    return reduce_mean(stack(nest.flatten([state.alignments for state in states])), 0)


class BeamSearchDecoder(CellDecoder):
    """Decodes by keeping the best few sequences at each step."""

    tracks_own_finished = True  # A beam that has ended may give way to one that has not.

    def __init__(
        self,
        cell: Any,
        embedding: Any,
        start_tokens: TensorLike,
        end_token: TensorLike,
        initial_state: Any,
        beam_width: int,
        output_layer: Any = None,
        length_penalty_weight: TensorLike = 0.0,
        coverage_penalty_weight: TensorLike = 0.0,
        reorder_tensor_arrays: bool = True,
    ) -> None:
        super().__init__(cell, initial_state, output_layer)
        self._embedding_fn, self._beam_width = lookup_of(embedding), beam_width
        start_tokens = of_rank(start_tokens, 1, "start_tokens", dtypes.int32)
        self._end_token = of_rank(end_token, 0, "end_token", dtypes.int32)
        self._batch_size = size(start_tokens)
        self._start_inputs = self._embedding_fn(tile(start_tokens[:, None], [1, beam_width]))
        self._length_penalty_weight = length_penalty_weight
        self._coverage_penalty_weight = coverage_penalty_weight
        self._covers = constant_value(coverage_penalty_weight) != 0
        self._reorder_tensor_arrays = reorder_tensor_arrays

    @property
    def batch_size(self) -> Tensor:
        return self._batch_size

    @property
    def output_size(self) -> BeamSearchDecoderOutput:
        return BeamSearchDecoderOutput(*[TensorShape([self._beam_width])] * 3)

    @property
    def output_dtype(self) -> BeamSearchDecoderOutput:
        return BeamSearchDecoderOutput(self._state_dtype, dtypes.int32, dtypes.int32)

    def _split(self, values: Any) -> Any:
        def split(x: Any) -> Any:
            result = _regrouped(x, 1, [self._batch_size, self._beam_width])
            if result is not x:
                result.set_shape([x.shape[0] // self._beam_width, self._beam_width, *x.dims[1:]])
            return result

        return nest.map_structure(split, values)

    def _merged(self, values: Any) -> Any:
        sizes = [self._batch_size * self._beam_width]
        return nest.map_structure(lambda x: _regrouped(x, 2, sizes), values)

    def initialize(self, name: str | None = None) -> Any:
        """Beams start out alike, so only the first is alive."""
        lengths = zeros([self._batch_size, self._beam_width], dtypes.int64)
        finished = cast(lengths, dtypes.int32) < range_(self._beam_width)
        blank = zeros_like(lengths, self._state_dtype)
        cell_state = self._split(self._initial_state)
        coverage = _alignments(cell_state) if self._covers else ()
        log_probs = where(finished, blank - np.inf, blank)
        state = BeamSearchDecoderState(cell_state, log_probs, finished, lengths, coverage)
        return finished, self._start_inputs, state

    def _scores(self, log_probs: Tensor, state: Any, coverage: Any) -> Tensor:
        """The penalties of Wu et al., "Google's Neural Machine Translation System"."""
        scores, dtype = log_probs, log_probs.dtype
        if constant_value(self._length_penalty_weight) != 0:
            grows = (
                not_equal(range_(shape(log_probs)[2]), self._end_token) & ~state.finished[..., None]
            )
            lengths = cast(state.lengths[..., None], dtype) + cast(grows, dtype)
            scores /= ((5 + lengths) / 6) ** cast(self._length_penalty_weight, dtype)
        if self._covers:
            seen = where(equal(coverage, 0), ones_like(coverage), minimum(coverage, 1))
            penalty = reduce_sum(log(seen), 2) * cast(state.finished, dtype)
            scores += (penalty * self._coverage_penalty_weight)[..., None]
        return scores

    def step(self, time: Tensor, inputs: Any, state: Any, name: str | None = None) -> Any:
        with name_scope(name, "BeamSearchDecoderStep"):
            outputs, cell_state = self._cell(*self._merged((inputs, state.cell_state)))
            logits = self._projected(self._split(outputs))
            words, dtype = shape(logits)[2], logits.dtype
            only_end = one_hot(self._end_token, words, 0.0, dtype.min, dtype=dtype)
            steps = where_v2(state.finished[..., None], only_end, log_softmax(logits))
            log_probs, coverage = (
                state.log_probs[..., None] + steps,
                state.accumulated_attention_probs,
            )
            cell_state = self._split(cell_state)
            if self._covers:
                coverage += _alignments(cell_state) * cast(~state.finished, dtype)[..., None]

            rows = [self._batch_size, -1]
            scores, best = top_k(
                reshape(self._scores(log_probs, state, coverage), rows), self._beam_width
            )
            ids, parents = best % words, best // words
            flat_parents = parents + range_(self._batch_size)[:, None] * self._beam_width

            def inherited(x: Any) -> Any:
                merged = self._merged(x)
                return x if merged is x else gather(merged, flat_parents)

            carried = cell_state, state.finished, state.lengths, coverage
            cell_state, ended, lengths, coverage = nest.map_structure(inherited, carried)
            later = BeamSearchDecoderState(
                cell_state,
                batch_gather(reshape(log_probs, rows), best),
                ended | equal(ids, self._end_token),
                lengths + cast(~ended, dtypes.int64),
                coverage,
            )
        chosen = BeamSearchDecoderOutput(scores, ids, parents)
        return chosen, later, self._embedding_fn(ids), later.finished

    def finalize(self, outputs: Any, final_state: Any, sequence_lengths: Tensor) -> Any:
        parents, lengths = outputs.parent_ids, final_state.lengths
        longest = cast(reduce_max(lengths, 1), dtypes.int32)

        def in_beam_order(array: Any) -> Any:
            """What a cell recorded at each step, stacked along the path of each final beam."""
            if not isinstance(array, TensorArray) or not array.element_shape.ndims:
                return array
            sizes = [constant_value(self._batch_size), *array.element_shape.as_list()[:2]]
            if len(sizes) == 3 and None not in sizes:  # TensorFlow leaves these as they are.
                return array
            own = zeros_like(parents) + range_(self._beam_width)
            alive = transpose(sequence_mask(lengths, shape(parents)[0]), [2, 0, 1])
            paths = where(alive, gather_tree(own, parents, longest, self._beam_width), own)
            steps = array.stack()
            rows = reshape(steps, concat([shape(parents), [-1]], 0))
            return reshape(batch_gather(rows, paths), shape(steps))

        if self._reorder_tensor_arrays:
            cell_state = nest.map_structure(in_beam_order, final_state.cell_state)
            final_state = final_state._replace(cell_state=cell_state)
        ids = gather_tree(outputs.predicted_ids, parents, longest, self._end_token)
        return FinalBeamSearchDecoderOutput(ids, outputs), final_state
