"""dynamic_decode and the decoder that it usually drives.

Teacher forcing knows its number of steps beforehand, and is one Scan. Any other decoder finds its
length as it goes, so the host drives it, a compiled step at a time.
"""

from __future__ import annotations

import abc
import contextlib
from typing import Any, NamedTuple

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.contrib.seq2seq import helpers
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.library.rnn.base import assert_like_rnncell
from tf1compat.library.rnn.drivers import blanked, held, transpose_batch_time
from tf1compat.library.variables.scope import variable_scope
from tf1compat.ops.arrays.masking import where
from tf1compat.ops.arrays.sources import range_, zeros_like
from tf1compat.ops.control.loops import scan_over, while_loop
from tf1compat.ops.control.tensor_array import TensorArray
from tf1compat.ops.math.elementwise import maximum, minimum
from tf1compat.ops.math.reductions import reduce_all, reduce_max

_TEACHERS = (
    helpers.TrainingHelper,
    helpers.ScheduledEmbeddingTrainingHelper,
    helpers.ScheduledOutputTrainingHelper,
)


class Decoder(abc.ABC):
    """A base for what `dynamic_decode` runs a step at a time."""

    tracks_own_finished = False

    @property
    def output_dtype(self) -> Any:
        raise NotImplementedError

    @abc.abstractmethod
    def initialize(self, name: str | None = None) -> Any:
        """(finished, first inputs, first state)."""

    @abc.abstractmethod
    def step(self, time: Tensor, inputs: Any, state: Any, name: str | None = None) -> Any:
        """(outputs, next state, next inputs, finished)."""

    def finalize(self, outputs: Any, final_state: Any, sequence_lengths: Tensor) -> Any:
        return outputs, final_state


class CellDecoder(Decoder):
    """Runs a cell, and then perhaps a layer on its output."""

    def __init__(self, cell: Any, initial_state: Any, output_layer: Any) -> None:
        assert_like_rnncell("cell", cell)
        if output_layer is not None and not isinstance(output_layer, KerasLayer):
            raise TypeError(f"output_layer must be a Layer, received: {type(output_layer)}")
        self._cell, self._initial_state, self._output_layer = cell, initial_state, output_layer

    def _projected(self, outputs: Any) -> Any:
        return outputs if self._output_layer is None else self._output_layer(outputs)

    @property
    def _state_dtype(self) -> Any:
        return nest.flatten(self._initial_state)[0].dtype


class BasicDecoderOutput(NamedTuple):
    """One step's output, and the token chosen from it."""

    rnn_output: Any
    sample_id: Any


class BasicDecoder(CellDecoder):
    """Runs a cell, and lets a helper choose each next input."""

    def __init__(
        self, cell: Any, helper: Any, initial_state: Any, output_layer: Any = None
    ) -> None:
        super().__init__(cell, initial_state, output_layer)
        if not isinstance(helper, helpers.Helper):
            raise TypeError(f"helper must be a Helper, received: {type(helper)}")
        self._helper = helper

    @property
    def batch_size(self) -> Tensor:
        return self._helper.batch_size

    def _rnn_output_size(self) -> Any:
        if self._output_layer is None:
            return self._cell.output_size
        batch = nest.map_structure(TensorShape([None]).concatenate, self._cell.output_size)
        return nest.map_structure(lambda s: s[1:], self._output_layer.compute_output_shape(batch))

    @property
    def output_size(self) -> BasicDecoderOutput:
        return BasicDecoderOutput(self._rnn_output_size(), self._helper.sample_ids_shape)

    @property
    def output_dtype(self) -> BasicDecoderOutput:
        kinds = nest.map_structure(lambda _: self._state_dtype, self._rnn_output_size())
        return BasicDecoderOutput(kinds, self._helper.sample_ids_dtype)

    def initialize(self, name: str | None = None) -> Any:
        return *self._helper.initialize(), self._initial_state

    def step(self, time: Tensor, inputs: Any, state: Any, name: str | None = None) -> Any:
        with name_scope(name, "BasicDecoderStep"):
            outputs, state = self._cell(inputs, state)
            now = {"time": time, "outputs": self._projected(outputs), "state": state}
            ids = self._helper.sample(**now)
            finished, inputs, state = self._helper.next_inputs(**now, sample_ids=ids)
        return BasicDecoderOutput(now["outputs"], ids), state, inputs, finished


class _Progress(NamedTuple):
    finished: Tensor
    inputs: Any
    state: Any
    lengths: Tensor


def _advance(decoder: Any, now: _Progress, time: Tensor, impute: bool) -> tuple[_Progress, Any]:
    outputs, state, inputs, ended = decoder.step(time, now.inputs, now.state)
    if impute:
        outputs, state = blanked(now.finished, outputs), held(now.finished, now.state, state)
    finished = ended if decoder.tracks_own_finished else ended | now.finished
    lengths = where(now.finished, now.lengths, zeros_like(now.lengths) + time + 1)
    return _Progress(finished, inputs, state, lengths), outputs


def _until_finished(decoder: Any, start: _Progress, limit: Any, impute: bool) -> Any:
    def step(time: Tensor, now: _Progress, arrays: Any) -> Any:
        now, outputs = _advance(decoder, now, time, impute)
        return time + 1, now, nest.map_structure(lambda a, x: a.write(time, x), arrays, outputs)

    arrays = nest.map_structure(
        lambda d: TensorArray(d, 0, dynamic_size=True), decoder.output_dtype
    )
    _, end, arrays = while_loop(
        lambda _, now, __: ~reduce_all(now.finished),
        step,
        (0, start, arrays),
        maximum_iterations=limit,
    )
    return end, nest.map_structure(TensorArray.stack, arrays)


@declare(ignores="parallel_iterations swap_memory")
def dynamic_decode(
    decoder: Any,
    output_time_major: bool = False,
    impute_finished: bool = False,
    maximum_iterations: TensorLike = None,
    parallel_iterations: int = 32,
    swap_memory: bool = False,
    scope: Any = None,
) -> tuple[Any, Any, Tensor]:
    """Runs a decoder until every sequence has finished."""
    if not isinstance(decoder, Decoder):
        raise TypeError(f"Expected decoder to be type Decoder, but saw: {type(decoder)}")
    with variable_scope(scope, "decoder"):
        limit = maximum_iterations
        if limit is not None:
            limit = helpers.of_rank(limit, 0, "maximum_iterations", dtypes.int32)
        finished, inputs, state = decoder.initialize()
        start = _Progress(
            convert_to_tensor(finished), inputs, state, zeros_like(finished, dtypes.int32)
        )
        if type(decoder) is BasicDecoder and type(helper := decoder._helper) in _TEACHERS:
            steps = reduce_max(helper.sequence_length)  # type: ignore[attr-defined]
            times = range_(maximum(steps if limit is None else minimum(steps, limit), 0))
            end, outputs = scan_over(
                lambda now, time: _advance(decoder, now, time, impute_finished), start, times
            )
        else:
            end, outputs = _until_finished(decoder, start, limit, impute_finished)
        state = end.state
        with contextlib.suppress(
            NotImplementedError
        ):  # How a decoder says that it has no such step.
            outputs, state = decoder.finalize(outputs, state, end.lengths)
        if not output_time_major:
            outputs = nest.map_structure(transpose_batch_time, outputs)
    return outputs, state, end.lengths
