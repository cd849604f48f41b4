"""Helpers, which choose a decoder's next input and say when each sequence has ended."""

from __future__ import annotations

import abc
import functools
from collections.abc import Callable
from typing import Any

from tf1compat.graph import dtypes, nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.nn.embedding import embedding_lookup
from tf1compat.library.rnn.drivers import transpose_batch_time
from tf1compat.ops.arrays.gathering import gather
from tf1compat.ops.arrays.joining import concat
from tf1compat.ops.arrays.masking import where
from tf1compat.ops.arrays.shaping import shape, size
from tf1compat.ops.arrays.sources import fill, zeros_like
from tf1compat.ops.math.elementwise import cast, equal, maximum
from tf1compat.ops.math.reductions import argmax, reduce_all
from tf1compat.ops.randomness.random import multinomial, random_uniform

Function = Callable[..., Any]


def lookup_of(embedding: Any) -> Function:
    return embedding if callable(embedding) else functools.partial(embedding_lookup, embedding)


def of_rank(value: TensorLike, rank: int, name: str, dtype: Any = None) -> Tensor:
    tensor = convert_to_tensor(value, dtype, name)
    if tensor.rank not in (rank, None):
        kind = "a vector" if rank else "a scalar"
        raise ValueError(f"{name} must be {kind}, but has shape {tensor.shape}")
    return tensor


class Helper(abc.ABC):
    """A base for choosing a decoder's samples and next inputs."""

    _batch_size: Any = None
    _sample_shape: Any = ()
    _sample_dtype: Any = dtypes.int32

    @property
    def batch_size(self) -> Tensor:
        if self._batch_size is None:
            raise ValueError("batch_size accessed before initialize was called")
        return self._batch_size

    @property
    def sample_ids_shape(self) -> TensorShape:
        return TensorShape(self._sample_shape)

    @property
    def sample_ids_dtype(self) -> Any:
        return self._sample_dtype

    @abc.abstractmethod
    def initialize(self, name: str | None = None) -> tuple[Tensor, Any]:
        """Which sequences have ended before they begin, and the first inputs."""

    @abc.abstractmethod
    def sample(self, time: Tensor, outputs: Any, state: Any, name: str | None = None) -> Tensor:
        """The ids that a step's outputs stand for."""

    @abc.abstractmethod
    def next_inputs(
        self, time: Tensor, outputs: Any, state: Any, sample_ids: Tensor, name: Any = None
    ) -> Any:
        """Which sequences end here, the next inputs and the next state."""


class CustomHelper(Helper):
    """A helper that is made of three functions."""

    def __init__(
        self,
        initialize_fn: Function,
        sample_fn: Function,
        next_inputs_fn: Function,
        sample_ids_shape: Any = None,
        sample_ids_dtype: Any = None,
    ) -> None:
        self._initialize, self._sample, self._advance = initialize_fn, sample_fn, next_inputs_fn
        self._sample_shape = sample_ids_shape or ()
        self._sample_dtype = sample_ids_dtype or dtypes.int32

    def initialize(self, name: str | None = None) -> tuple[Tensor, Any]:
        finished, inputs = self._initialize()
        self._batch_size = size(finished)
        return finished, inputs

    def sample(self, time: Tensor, outputs: Any, state: Any, name: str | None = None) -> Tensor:
        return self._sample(time=time, outputs=outputs, state=state)

    def next_inputs(
        self, time: Tensor, outputs: Any, state: Any, sample_ids: Tensor, name: Any = None
    ) -> Any:
        return self._advance(time=time, outputs=outputs, state=state, sample_ids=sample_ids)


class TrainingHelper(Helper):
    """Feeds the true sequence, whatever the decoder gives."""

    def __init__(
        self, inputs: Any, sequence_length: TensorLike, time_major: bool = False, name: Any = None
    ) -> None:
        with name_scope(name, "TrainingHelper", nest.flatten(inputs)):
            self.inputs = self._steps = nest.map_structure(convert_to_tensor, inputs)
            if not time_major:
                self._steps = nest.map_structure(transpose_batch_time, self.inputs)
            self._sequence_length = of_rank(sequence_length, 1, "sequence_length")
            self._batch_size = size(self._sequence_length)

    @property
    def sequence_length(self) -> Tensor:
        return self._sequence_length

    def _at(self, time: TensorLike) -> tuple[Tensor, Any]:
        """Once all sequences have ended there may be no step left to read, so inputs are zeros."""
        finished = time >= self._sequence_length
        over = reduce_all(finished)

        def read(steps: Tensor) -> Tensor:
            row = gather(steps, where(over, 0, time))
            return where(over, zeros_like(row), row)

        return finished, nest.map_structure(read, self._steps)

    def initialize(self, name: str | None = None) -> tuple[Tensor, Any]:
        return self._at(0)

    def sample(
        self, time: Tensor, outputs: Any, state: Any = None, name: str | None = None
    ) -> Tensor:
        return argmax(outputs, -1, output_type=dtypes.int32)

    def next_inputs(
        self, time: Tensor, outputs: Any, state: Any, sample_ids: Any = None, name: Any = None
    ) -> Any:
        return *self._at(time + 1), state


def _chances(sampling_probability: TensorLike) -> Tensor:
    chances = convert_to_tensor(sampling_probability, name="sampling_probability")
    if chances.rank not in (0, 1):
        raise ValueError(f"sampling_probability must be a scalar or a vector, not {chances.shape}")
    return chances


def _coins(chances: Tensor, count: Tensor, seed: int | None) -> Tensor:
    return random_uniform([count], dtype=chances.dtype, seed=seed) < chances


def _drawn(logits: Tensor, seed: int | None) -> Tensor:
    return multinomial(logits, 1, seed, output_dtype=dtypes.int32)[:, 0]


class ScheduledEmbeddingTrainingHelper(TrainingHelper):
    """A sample id of -1 means that the true input was used."""

    def __init__(
        self,
        inputs: Any,
        sequence_length: TensorLike,
        embedding: Any,
        sampling_probability: TensorLike,
        time_major: bool = False,
        seed: int | None = None,
        scheduling_seed: int | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(inputs, sequence_length, time_major, name)
        self._embedding_fn, self._chances = lookup_of(embedding), _chances(sampling_probability)
        self._seed, self._scheduling_seed = seed, scheduling_seed

    def sample(
        self, time: Tensor, outputs: Any, state: Any = None, name: str | None = None
    ) -> Tensor:
        chosen = _coins(self._chances, self.batch_size, self._scheduling_seed)
        return where(chosen, _drawn(outputs, self._seed), fill([self.batch_size], -1))

    def next_inputs(
        self, time: Tensor, outputs: Any, state: Any, sample_ids: Any = None, name: Any = None
    ) -> Any:
        finished, true = self._at(time + 1)
        sampled = self._embedding_fn(maximum(sample_ids, 0))
        return finished, where(sample_ids >= 0, sampled, true), state


class ScheduledOutputTrainingHelper(TrainingHelper):
    """Feeds the true input, or by chance the last output."""

    def __init__(
        self,
        inputs: Any,
        sequence_length: TensorLike,
        sampling_probability: TensorLike,
        time_major: bool = False,
        seed: int | None = None,
        next_inputs_fn: Function | None = None,
        auxiliary_inputs: Any = None,
        name: str | None = None,
    ) -> None:
        self._auxiliary = None
        if auxiliary_inputs is not None:
            inputs = concat([inputs, auxiliary_inputs], -1)
            self._auxiliary = TrainingHelper(auxiliary_inputs, sequence_length, time_major)
        super().__init__(inputs, sequence_length, time_major, name)
        self._chances, self._seed = _chances(sampling_probability), seed
        self._next_inputs_fn = next_inputs_fn

    def sample(
        self, time: Tensor, outputs: Any, state: Any = None, name: str | None = None
    ) -> Tensor:
        return cast(_coins(self._chances, self.batch_size, self._seed), dtypes.int32)

    def next_inputs(
        self, time: Tensor, outputs: Any, state: Any, sample_ids: Any = None, name: Any = None
    ) -> Any:
        finished, true = self._at(time + 1)
        sampled = self._next_inputs_fn(outputs) if self._next_inputs_fn else outputs
        if self._auxiliary:
            sampled = concat([sampled, self._auxiliary._at(time + 1)[1]], -1)
        return finished, where(cast(sample_ids, dtypes.bool), sampled, true), state


class GreedyEmbeddingHelper(Helper):
    """Feeds back the embedding of the likeliest token."""

    def __init__(self, embedding: Any, start_tokens: TensorLike, end_token: TensorLike) -> None:
        self._embedding_fn = lookup_of(embedding)
        self._start_tokens = of_rank(start_tokens, 1, "start_tokens", dtypes.int32)
        self._end_token = of_rank(end_token, 0, "end_token", dtypes.int32)
        self._batch_size = size(self._start_tokens)
        self._start_inputs = self._embedding_fn(self._start_tokens)

    def initialize(self, name: str | None = None) -> tuple[Tensor, Any]:
        return fill([self._batch_size], False), self._start_inputs

    def sample(self, time: Tensor, outputs: Any, state: Any, name: str | None = None) -> Tensor:
        return argmax(outputs, -1, output_type=dtypes.int32)

    def next_inputs(
        self, time: Tensor, outputs: Any, state: Any, sample_ids: Tensor, name: Any = None
    ) -> Any:
        return equal(sample_ids, self._end_token), self._embedding_fn(sample_ids), state


class SampleEmbeddingHelper(GreedyEmbeddingHelper):
    """Feeds back the embedding of a token drawn from the output."""

    def __init__(
        self,
        embedding: Any,
        start_tokens: TensorLike,
        end_token: TensorLike,
        softmax_temperature: TensorLike = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(embedding, start_tokens, end_token)
        self._softmax_temperature, self._seed = softmax_temperature, seed

    def sample(self, time: Tensor, outputs: Any, state: Any, name: str | None = None) -> Tensor:
        temperature = self._softmax_temperature
        return _drawn(outputs if temperature is None else outputs / temperature, self._seed)


class InferenceHelper(Helper):
    """Feeds back what a sampling function makes of each output."""

    def __init__(
        self,
        sample_fn: Function,
        sample_shape: Any,
        sample_dtype: Any,
        start_inputs: TensorLike,
        end_fn: Function,
        next_inputs_fn: Function | None = None,
    ) -> None:
        self._sample_fn, self._end_fn, self._next_inputs_fn = sample_fn, end_fn, next_inputs_fn
        self._sample_shape, self._sample_dtype = sample_shape, sample_dtype
        self._start_inputs = convert_to_tensor(start_inputs, name="start_inputs")
        self._batch_size = shape(self._start_inputs)[0]

    def initialize(self, name: str | None = None) -> tuple[Tensor, Any]:
        return fill([self._batch_size], False), self._start_inputs

    def sample(self, time: Tensor, outputs: Any, state: Any, name: str | None = None) -> Tensor:
        return self._sample_fn(outputs)

    def next_inputs(
        self, time: Tensor, outputs: Any, state: Any, sample_ids: Tensor, name: Any = None
    ) -> Any:
        inputs = self._next_inputs_fn(sample_ids) if self._next_inputs_fn else sample_ids
        return self._end_fn(sample_ids), inputs, state
