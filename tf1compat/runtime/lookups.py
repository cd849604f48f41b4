"""The sparse gradient of a table whose rows are looked up inside a branch or loop.

The op is replayed with each look-up writing its indices to a log, and adding a slice of zeros to
its rows. The gradient for those zeros is that of the rows, one for each look-up of each trip.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.ad_checkpoint import checkpoint_name
from jax.extend.core import jaxprs_in_params

from tf1compat.graph import dtypes
from tf1compat.graph.evaluation import Ref
from tf1compat.graph.nodes import Block, Operation, with_inner_ops
from tf1compat.graph.registry import Array, define
from tf1compat.ops.arrays.gathering import take

# The log starts with the room that is left in it, and whether a look-up's branch was passed over.
_ROOM, _PASSED_OVER, _HEAD = range(3)
_MARK = "looked up"


def _logged_gather(table: Array, indices: Array, log: Ref, zeros: Array) -> Array:
    rows, start = take(jnp, table, indices), log.read()[_ROOM] - indices.size
    entries = jnp.asarray(log.read()).at[_ROOM].set(start)
    if zeros.shape[0] == 0:  # This replay only counts.
        log.write(entries)
        return checkpoint_name(rows, f"{_MARK} {indices.ndim}")
    log.write(lax.dynamic_update_slice(entries, indices.ravel().astype(np.int64), [start + _HEAD]))
    return rows + lax.dynamic_slice_in_dim(zeros, start, indices.size).reshape(rows.shape)


define("LoggedGather", _logged_gather, refs=[2])
define("PassOver", lambda log: log.write(jnp.asarray(log.read()).at[_PASSED_OVER].set(1)), refs=[0])


class _Logging:
    """The forward op of a gradient, with the log and the zeros as two more inputs."""

    def __init__(self, gradient: Operation) -> None:
        self._lookups, self.has_branches = set(gradient.attrs["lookups"]), False
        graph, kind = gradient.graph, gradient.outputs[0].dtype
        self.log = Operation(
            graph, "VariableV2", "log", [], [dtypes.int64], {"dtype": dtypes.int64}
        )
        self.log.outputs[0].variable = self.log
        zeros = Operation(graph, "Placeholder", "zeros", [], [kind], {})
        self._added = [*self.log.outputs, *zeros.outputs]
        self.op = self._logged(gradient.attrs["forward"])

    def _looks_up(self, ops: Sequence[Operation]) -> bool:
        return not self._lookups.isdisjoint(with_inner_ops(ops))

    def _logged(self, op: Operation) -> Operation:
        if op in self._lookups:
            return op.variant(type="LoggedGather", inputs=[*op.inputs[:2], *self._added])
        if not self._looks_up([op]):
            return op
        blocks = {name: copy.copy(b) for name, b in op.attrs.items() if isinstance(b, Block)}
        busy = [block for block in blocks.values() if self._looks_up(block.ops)]
        for block in blocks.values():
            ops = [self._logged(inner) for inner in block.ops]
            if not block.is_loop and any(other is not block for other in busy):
                ops.insert(0, Operation(op.graph, "PassOver", op.name, self._added[:1], [], {}))
                self.has_branches = True
            block.hold(block.results, ops)
        return op.variant(inputs=[*op.inputs, *self._added], **blocks)


class _Loggings(dict[Any, _Logging]):
    pass


def _rows_in(jaxpr: Any) -> Any:
    """The most rows that traced code can look up."""
    total = 0
    for equation in jaxpr.eqns:
        if str(name := equation.params.get("name")).startswith(_MARK):
            total += np.prod(equation.outvars[0].aval.shape[: int(name.split()[-1])], dtype=object)
        inside = sum(map(_rows_in, jaxprs_in_params(equation.params)))
        total += inside * equation.params.get("length", 1)
    return total


def pull_back_rows(
    op: Operation, replay: Callable[[], tuple[Any, list[Any]]], cotangents: dict[int, Array]
) -> list[Array]:
    """Values and indices. `replay` gives an evaluator and inputs to run the forward op with."""
    known, key = op.graph.attachment(_Loggings), (op, *op.primal.blocks)
    logging = known.get(key) or known.setdefault(key, _Logging(op))
    run, inputs = replay()
    table = inputs[op.attrs["wanted"][0]]

    def prepared(room: Any) -> tuple[Any, list[Any]]:
        run, inputs = replay()
        run.differentiating, run.order = run.tracing, 0  # Loops become scans, of known lengths.
        log = run.own(logging.log)
        log.write(jnp.zeros(room + _HEAD, np.int64).at[_ROOM].set(room))
        return run, [*inputs, log, jnp.zeros((room, *table.shape[1:]), table.dtype)]

    def count() -> Array:
        run, inputs = prepared(0)
        fixed = (lax.stop_gradient(x) if isinstance(x, jax.core.Tracer) else x for x in inputs)
        run.compute(logging.op, list(fixed))
        return -run.peek(logging.log)[_ROOM]

    # TensorFlow's loop starts its sum from a row of zeros, at index 0.
    is_loop = op.primal.blocks[0].is_loop
    room = is_loop + (_rows_in(jax.make_jaxpr(count)().jaxpr) if run.tracing else int(count()))
    run, inputs = prepared(room)
    (values,) = run.tape(logging.op, inputs, [len(inputs) - 1])[1](cotangents).values()
    log = run.peek(logging.log)
    indices = log[_HEAD:]
    if logging.has_branches:
        # A branch that is not taken gives zeros for all rows, and optimizers then move them all.
        # Otherwise this part is padding, which repeats an index that is there anyway.
        rows = jnp.arange(table.shape[0])
        padding = jnp.where(log[_PASSED_OVER] | (room == 0), rows, log[-1])
        indices = jnp.concatenate([indices, padding])
        values = jnp.concatenate([values, jnp.zeros_like(table)])
    return [values, indices]
