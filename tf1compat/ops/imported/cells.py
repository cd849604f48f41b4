"""TensorFlow's fused LSTM and GRU steps, which speech and text models were often frozen with."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import lax
from jax.nn import sigmoid

from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array, define
from tf1compat.ops.imported.variants import as_other


def _affine(op: Operation, x: Array, h: Array, weights: Array, bias: Array) -> Array:
    return as_other("MatMul", op, jnp.concatenate([x, h], 1), weights) + bias


def _lstm_step(op: Operation, x: Array, c: Array, h: Array, weights: Array, *vectors: Array) -> Any:
    """Gives the input gate, state, forget gate, output gate, candidate, squashed state, output."""
    *peepholes, bias = vectors
    to_i, to_f, to_o = peepholes if op.attrs["use_peephole"] else (0, 0, 0)
    i, candidate, f, o = jnp.split(_affine(op, x, h, weights, bias), 4, 1)
    i, f = sigmoid(i + c * to_i), sigmoid(f + op.attrs["forget_bias"] + c * to_f)
    candidate, limit = jnp.tanh(candidate), op.attrs["cell_clip"]
    c = candidate * i + c * f
    c = jnp.clip(c, -limit, limit) if limit > 0 else c
    o = sigmoid(o + c * to_o)
    return [i, c, f, o, candidate, jnp.tanh(c), jnp.tanh(c) * o]


def _lstm(op: Operation, length: Array, xs: Array, c: Array, h: Array, *weights: Array) -> Any:
    def step(state: Any, x: Array) -> Any:
        results = _lstm_step(op, x, *state, *weights)
        return (results[1], results[-1]), results

    is_within = (jnp.arange(len(xs)) < length)[:, None, None]
    return [jnp.where(is_within, steps, 0) for steps in lax.scan(step, (c, h), xs)[1]]


def _gru_step(op: Operation, x: Array, h: Array, *weights: Array) -> list[Array]:
    reset, update = jnp.split(sigmoid(_affine(op, x, h, *weights[::2])), 2, 1)
    candidate = jnp.tanh(_affine(op, x, h * reset, *weights[1::2]))
    return [reset, update, candidate, update * h + (1 - update) * candidate]


define("LSTMBlockCell", _lstm_step, lambda x, c, *_: c.dims)
define("GRUBlockCell", _gru_step, lambda x, h, *_: h.dims)
define("BlockLSTM", _lstm, lambda _, xs, c, *__: xs.dims and c.dims and (xs.dims[0], *c.dims))
