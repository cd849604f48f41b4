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


def _lstm_step_grad(op: Operation, c_before: Array, peepholes: Any, *rest: Array) -> list[Array]:
    """As in TensorFlow, it overlooks clipping. Gives those of the state, gates and peepholes."""
    i, c, f, o, candidate, squashed, dc, dh = rest
    to_i, to_f, to_o = peepholes if op.attrs["use_peephole"] else (0, 0, 0)
    do = dh * squashed * o * (1 - o)
    dc = dc + dh * o * (1 - squashed**2) + do * to_o
    di, df = dc * candidate * i * (1 - i), dc * c_before * f * (1 - f)
    gates = jnp.concatenate([di, dc * i * (1 - candidate**2), df, do], 1)
    seen = (x.sum(0) * op.attrs["use_peephole"] for x in (di * c_before, df * c_before, do * c))
    return [dc * f + di * to_i + df * to_f, gates, *seen]


def _back(op: Operation, dy: Array, weights: Array, width: int) -> list[Array]:
    """The gradients of the two halves of `_affine`'s input."""
    return jnp.split(as_other("MatMul", op, dy, weights.T), [width], 1)


def _lstm_grad(op: Operation, length: Array, xs: Array, c: Array, h: Array, *rest: Array) -> Any:
    weights, *peepholes, _ = rest[:5]
    *kept, hs, dcs, dhs = rest[5:]

    def step(later: Any, now: Any) -> Any:
        is_within, c_before, dc, dh, *values = now
        dc, dh = (jnp.where(is_within, x, 0) for x in (dc + later[0], dh + later[1]))
        dc, gates, *seen = _lstm_step_grad(op, c_before, peepholes, *values, dc, dh)
        dx, dh = _back(op, gates, weights, xs.shape[2])
        return (dc, dh), (dx, gates, *seen)

    cs, hs = (jnp.concatenate([first[None], x[:-1]]) for first, x in ((c, kept[1]), (h, hs)))
    steps = jnp.arange(len(xs)) < length, cs, dcs, dhs, *kept
    first = jnp.zeros_like(c), jnp.zeros_like(h)
    (dc, dh), (dxs, gates, *seen) = lax.scan(step, first, steps, reverse=True)
    inputs, gates = (x.reshape(-1, x.shape[2]) for x in (jnp.concatenate([xs, hs], 2), gates))
    dw = as_other("MatMul", op, inputs.T, gates)
    return [dxs, dc, dh, dw, *(x.sum(0) for x in seen), gates.sum(0)]


def _gru_step_grad(op: Operation, x: Array, h: Array, *rest: Array) -> list[Array]:
    to_gates, to_candidate, _, _, reset, update, candidate, dy = rest
    inner = dy * (1 - update) * (1 - candidate**2)
    dx, kept = _back(op, inner, to_candidate, x.shape[1])
    gates = [kept * h * reset * (1 - reset), dy * (h - candidate) * update * (1 - update)]
    more, dh = _back(op, both := jnp.concatenate(gates, 1), to_gates, x.shape[1])
    return [dx + more, dh + kept * reset + dy * update, inner, both]


define(
    "LSTMBlockCellGrad",
    lambda op, x, c, h, w, *rest: _lstm_step_grad(op, c, rest[:3], *rest[4:]),
)
define("BlockLSTMGrad", _lstm_grad)
define("GRUBlockCellGrad", _gru_step_grad)
define("LSTMBlockCell", _lstm_step, lambda x, c, *_: c.dims)
define("GRUBlockCell", _gru_step, lambda x, h, *_: h.dims)
define("BlockLSTM", _lstm, lambda _, xs, c, *__: xs.dims and c.dims and (xs.dims[0], *c.dims))
