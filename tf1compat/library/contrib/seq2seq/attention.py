"""Attention mechanisms. Memory is [batch, time, depth], and alignments are [batch, time]."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import control_dependencies, name_scope
from tf1compat.library.layers.core import Dense
from tf1compat.library.rnn.base import batch_size_of, zero_states
from tf1compat.library.tensors.asserts import assert_positive
from tf1compat.library.tensors.clipping import clip_by_value
from tf1compat.library.variables.initializers import Constant, Zeros
from tf1compat.library.variables.scope import get_variable, variable_scope
from tf1compat.ops.arrays.gathering import one_hot
from tf1compat.ops.arrays.masking import sequence_mask, where
from tf1compat.ops.arrays.shaping import shape, transpose
from tf1compat.ops.arrays.sources import ones_like, zeros, zeros_like
from tf1compat.ops.control.functional import scan
from tf1compat.ops.math.elementwise import cast, exp, log, rsqrt, sigmoid, square, tanh
from tf1compat.ops.math.products import matmul
from tf1compat.ops.math.reductions import argmax, cumprod, cumsum, reduce_sum
from tf1compat.ops.nn.activations import softmax
from tf1compat.ops.randomness.random import random_normal

Function = Callable[..., Any]


class AttentionMechanism:
    """Is called with a query and its own state, and returns alignments and the next state."""


class BaseAttention(AttentionMechanism):
    """A base for attention over a memory whose padding is masked."""

    def __init__(
        self,
        query_layer: Any,
        memory: TensorLike,
        probability_fn: Function,
        memory_sequence_length: TensorLike = None,
        memory_layer: Any = None,
        check_inner_dims_defined: bool = True,
        score_mask_value: TensorLike = None,
        custom_key_value_fn: Function | None = None,
        name: str | None = None,
    ) -> None:
        self.query_layer, self.memory_layer = query_layer, memory_layer
        self._normalize_scores, self._mask = probability_fn, None
        self._mask_value = -np.inf if score_mask_value is None else score_mask_value
        with name_scope(name, "BaseAttentionMechanismInit", [memory]):
            values = convert_to_tensor(memory, name="memory")
            if check_inner_dims_defined and not values.shape[2:].is_fully_defined():
                raise ValueError(f"Expected memory {values} to have fully defined inner dims.")
            if memory_sequence_length is not None:
                message = "All values in memory_sequence_length must greater than zero."
                with control_dependencies(
                    [assert_positive(memory_sequence_length, message=message)]
                ):
                    self._mask = sequence_mask(memory_sequence_length, shape(values)[1])
                values = values * cast(self._mask, values.dtype)[:, :, None]
            keys = memory_layer(values) if memory_layer else values
            self._keys, self._values = (custom_key_value_fn or (lambda *pair: pair))(keys, values)
            self.dtype = self._keys.dtype.name
            self._batch_size = batch_size_of([self._keys], 0)
            self._alignments_size = batch_size_of([self._keys], 1)

    keys = property(lambda self: self._keys)
    values = property(lambda self: self._values)
    batch_size = property(lambda self: self._batch_size)
    alignments_size = state_size = property(lambda self: self._alignments_size)

    def _probability_fn(self, score: Tensor, previous: Tensor) -> Tensor:
        if self._mask is not None:
            score = where(self._mask, score, self._mask_value * ones_like(score))
        return self._normalize_scores(score, previous)

    def initial_alignments(self, batch_size: TensorLike, dtype: Any) -> Tensor:
        return zero_states(self._alignments_size, batch_size, dtype)

    def initial_state(self, batch_size: TensorLike, dtype: Any) -> Tensor:
        return self.initial_alignments(batch_size, dtype)


def luong_score(query: Tensor, keys: Tensor, scale: Any) -> Tensor:
    """`scale` is a tensor, or None."""
    if query.shape[-1] != keys.shape[-1]:
        raise ValueError(
            "Incompatible or unknown inner dimensions between query and keys. Perhaps you need to "
            f"set num_units to the query's dimension ({query.shape[-1]})?"
        )
    score = matmul(query[:, None], keys, transpose_b=True)[:, 0]
    return score if scale is None else scale * score


def bahdanau_score(
    processed_query: Tensor,
    keys: Tensor,
    attention_v: Any,
    attention_g: Any = None,
    attention_b: Any = None,
) -> Tensor:
    """The additive score of each key for a query."""
    vector, total = attention_v, keys + processed_query[:, None]
    if attention_g is not None and attention_b is not None:
        vector, total = (
            attention_g * vector * rsqrt(reduce_sum(square(vector))),
            total + attention_b,
        )
    return reduce_sum(vector * tanh(total), 2)


class _Scored(BaseAttention):
    _scope_name: str

    def __init__(
        self,
        num_units: int,
        memory: TensorLike,
        probability_fn: Any,
        dtype: Any,
        name: str,
        **options: Any,
    ) -> None:
        def dense(name: str) -> Any:
            return Dense(num_units, name=name, use_bias=False, dtype=dtype or dtypes.float32)

        self._num_units, self._name = num_units, name
        super().__init__(
            dense("query_layer") if isinstance(self, BahdanauAttention) else None,
            memory,
            lambda score, _: (probability_fn or softmax)(score),
            memory_layer=dense("memory_layer"),
            name=name,
            **options,
        )

    def _score(self, query: Tensor) -> Tensor:
        raise NotImplementedError

    def __call__(self, query: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        with variable_scope(None, self._scope_name, [query]):
            score = self._score(query)
        alignments = self._probability_fn(score, state)
        return alignments, alignments


class LuongAttention(_Scored):
    """Attention that scores each position by its product with the query."""

    _scope_name = "luong_attention"

    def __init__(
        self,
        num_units: int,
        memory: TensorLike,
        memory_sequence_length: TensorLike = None,
        scale: bool = False,
        probability_fn: Function | None = None,
        score_mask_value: TensorLike = None,
        dtype: Any = None,
        custom_key_value_fn: Function | None = None,
        name: str = "LuongAttention",
    ) -> None:
        super().__init__(
            num_units,
            memory,
            probability_fn,
            dtype,
            name,
            memory_sequence_length=memory_sequence_length,
            score_mask_value=score_mask_value,
            custom_key_value_fn=custom_key_value_fn,
        )
        self._scale = scale

    def _score(self, query: Tensor) -> Tensor:
        scale = get_variable("attention_g", (), query.dtype, Constant(1)) if self._scale else None
        return luong_score(query, self._keys, scale)


class BahdanauAttention(_Scored):
    """Attention that scores each position with a small additive network."""

    _scope_name = "bahdanau_attention"

    def __init__(
        self,
        num_units: int,
        memory: TensorLike,
        memory_sequence_length: TensorLike = None,
        normalize: bool = False,
        probability_fn: Function | None = None,
        score_mask_value: TensorLike = None,
        dtype: Any = None,
        custom_key_value_fn: Function | None = None,
        name: str = "BahdanauAttention",
    ) -> None:
        super().__init__(
            num_units,
            memory,
            probability_fn,
            dtype,
            name,
            memory_sequence_length=memory_sequence_length,
            score_mask_value=score_mask_value,
            custom_key_value_fn=custom_key_value_fn,
        )
        self._normalize = normalize

    def _score(self, query: Tensor) -> Tensor:
        query, units = self.query_layer(query), self._num_units
        weights = [get_variable("attention_v", [units], query.dtype)]
        if self._normalize:
            weights += [
                get_variable("attention_g", (), query.dtype, Constant(math.sqrt(1 / units))),
                get_variable("attention_b", [units], query.dtype, Zeros()),
            ]
        return bahdanau_score(query, self._keys, *weights)


def hardmax(logits: TensorLike, name: str | None = None) -> Tensor:
    """A one-hot vector at the largest logit."""
    with name_scope(name, "Hardmax", [logits]):
        logits = convert_to_tensor(logits, name="logits")
        return one_hot(argmax(logits, -1), batch_size_of([logits], -1), dtype=logits.dtype)


def safe_cumprod(x: TensorLike, *arguments: Any, **options: Any) -> Tensor:
    """The cumulative product of probabilities, by way of logarithms."""
    x = convert_to_tensor(x, name="x")
    return exp(
        cumsum(log(clip_by_value(x, np.finfo(x.dtype.numpy).tiny, 1)), *arguments, **options)
    )


def _arrivals_in_turn(stop: Tensor, start: Tensor) -> Tensor:
    """A position is reached by starting there, or by passing the one before it."""

    def step(before: Any, here: Any) -> tuple[Tensor, Tensor]:
        reached = before[1] + here[1]
        return reached, reached * (1 - here[0])

    nothing = zeros_like(stop[:, 0])
    return transpose(scan(step, (transpose(stop), transpose(start)), (nothing, nothing))[0])


def _arrivals_at_once(stop: Tensor, start: Tensor) -> Tensor:
    """The chance of getting from j to i is that of getting to i over that of getting to j."""
    from_the_left = safe_cumprod(1 - stop, axis=1, exclusive=True)
    return from_the_left * cumsum(start / clip_by_value(from_the_left, 1e-10, 1.0), axis=1)


def _certain_arrivals(stop: Tensor, start: Tensor) -> Tensor:
    """For chances of 0 or 1: the positions from the start up to the first stop."""
    has_started = cumsum(start, axis=1)
    return has_started * cumprod(1 - stop * has_started, axis=1, exclusive=True)


_ARRIVALS = {
    "recursive": _arrivals_in_turn,
    "parallel": _arrivals_at_once,
    "hard": _certain_arrivals,
}


def monotonic_attention(
    p_choose_i: TensorLike, previous_attention: TensorLike, mode: str
) -> Tensor:
    """The chance of stopping at each position, moving right from the previous stop."""
    if mode not in _ARRIVALS:
        raise ValueError(f"mode is {mode!r}. Choose one of {list(_ARRIVALS)}.")
    stop = convert_to_tensor(p_choose_i)
    return stop * _ARRIVALS[mode](stop, convert_to_tensor(previous_attention))


class _Monotonic(_Scored):
    def _set_up(self, noise: float, seed: int | None, score_bias_init: float, mode: str) -> None:
        def probabilities(score: Tensor, previous: Tensor) -> Tensor:
            if noise > 0:
                score += noise * random_normal(shape(score), dtype=score.dtype, seed=seed)
            stop = cast(score > 0, score.dtype) if mode == "hard" else sigmoid(score)
            return monotonic_attention(stop, previous, mode)

        self._normalize_scores, self._score_bias_init = probabilities, score_bias_init

    def _score(self, query: Tensor) -> Tensor:
        score, start = super()._score(query), Constant(self._score_bias_init)
        return score + get_variable("attention_score_bias", (), query.dtype, start)

    def initial_alignments(self, batch_size: TensorLike, dtype: Any) -> Tensor:
        return one_hot(zeros([batch_size], dtypes.int32), self._alignments_size, dtype=dtype)


class LuongMonotonicAttention(_Monotonic, LuongAttention):
    """Multiplicative attention that only moves forward through the memory."""

    _scope_name = "luong_monotonic_attention"

    def __init__(
        self,
        num_units: int,
        memory: TensorLike,
        memory_sequence_length: TensorLike = None,
        scale: bool = False,
        score_mask_value: TensorLike = None,
        sigmoid_noise: float = 0.0,
        sigmoid_noise_seed: int | None = None,
        score_bias_init: float = 0.0,
        mode: str = "parallel",
        dtype: Any = None,
        name: str = "LuongMonotonicAttention",
    ) -> None:
        given = num_units, memory, memory_sequence_length, scale, None, score_mask_value, dtype
        LuongAttention.__init__(self, *given, name=name)
        self._set_up(sigmoid_noise, sigmoid_noise_seed, score_bias_init, mode)


class BahdanauMonotonicAttention(_Monotonic, BahdanauAttention):
    """Additive attention that only moves forward through the memory."""

    _scope_name = "bahdanau_monotonic_attention"

    def __init__(
        self,
        num_units: int,
        memory: TensorLike,
        memory_sequence_length: TensorLike = None,
        normalize: bool = False,
        score_mask_value: TensorLike = None,
        sigmoid_noise: float = 0.0,
        sigmoid_noise_seed: int | None = None,
        score_bias_init: float = 0.0,
        mode: str = "parallel",
        dtype: Any = None,
        name: str = "BahdanauMonotonicAttention",
    ) -> None:
        given = num_units, memory, memory_sequence_length, normalize, None, score_mask_value, dtype
        BahdanauAttention.__init__(self, *given, name=name)
        self._set_up(sigmoid_noise, sigmoid_noise_seed, score_bias_init, mode)
