"""One side of a cond on its own. If the other side is taken, nothing will look at its results."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from tf1compat.graph.evaluation import Evaluator, is_tracing
from tf1compat.graph.nodes import Block, Operation
from tf1compat.graph.registry import Array
from tf1compat.ops.control import blocks


def _when(op: Operation, run: Evaluator, *inputs: Array, side: bool, body: Block) -> Any:
    (predicate,), captured = blocks.split_inputs(op, inputs)
    if not is_tracing(run) and predicate == side:
        return run.call(body, [], captured)
    if not is_tracing(run):
        return [np.zeros([n or 0 for n in t.dims or ()], t.dtype.numpy) for t in op.outputs]

    def taken(effects: Any) -> Any:
        inner = run.fork(op, effects)
        return inner.call(body, [], captured), inner.effects(op)

    def skipped(effects: Any) -> Any:
        return jax.tree.map(jnp.zeros_like, jax.eval_shape(taken, effects)[0]), effects

    results, effects = lax.cond(predicate == side, taken, skipped, run.effects(op))
    run.adopt(op, effects)
    return results


blocks.define_holder(
    "When", _when, lambda *_, body: [tensor.dims for tensor in body.results], carried=lambda op: 0
)
