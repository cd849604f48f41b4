"""Evaluating ops under a JAX trace, as a pure function of inputs and state."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from tf1compat.errors import DeadlineExceededError, OpError
from tf1compat.graph import folding
from tf1compat.graph.evaluation import Untraceable, current
from tf1compat.graph.folding import is_concrete
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.graph.platforms import on_cpu
from tf1compat.graph.registry import Array
from tf1compat.runtime import interrupts, staging
from tf1compat.runtime.evaluator import BaseEvaluator, Slot, block_env, block_plan, smooth_outputs
from tf1compat.runtime.fusion import FusionBudget
from tf1compat.runtime.replay import Entry
from tf1compat.runtime.state import initialized

_LARGEST_FOLDED = 256  # Elements. A larger result is cheaper as code than as a literal.
_LARGE_TABLE = 1 << 18  # Elements.
# A failure is a vector of int32: the number of the first check that failed, then its details.
_NO_FAILURE = np.zeros(16, np.int32)


class Check(NamedTuple):
    op: Operation
    error: type[OpError]
    describe: Callable[..., str]
    dtypes: list[np.dtype[Any]]

    def message(self, failure: np.ndarray) -> str:
        words = failure[1:]
        return self.describe(
            *(
                (words if dtype.kind in "biu" else words.view(np.float32))[i].astype(dtype)
                for i, dtype in enumerate(self.dtypes)
            )
        )


def _as_word(detail: Array) -> Array:
    if detail.dtype.kind in "biu":
        return jnp.clip(detail.astype(jnp.int64), -(2**31), 2**31 - 1).astype(jnp.int32)
    return lax.bitcast_convert_type(lax.stop_gradient(detail).astype(jnp.float32), jnp.int32)


def _size(value: Any) -> int:
    """Zero for what is no array, or has a size that changes."""
    size = getattr(value, "size", 0)
    return size if type(size) is int else 0


class TracedRef(Slot):
    @property
    def initialized(self) -> bool:
        return self.run.state[self.key] is not None

    def read(self) -> Array:
        return initialized(self.run.state[self.key], self.key)

    def write(self, value: Array) -> None:
        old, value = self.run.state.get(self.key), lax.stop_gradient(jnp.asarray(value))
        if old is not None:
            value = value.astype(old.dtype)
            if self.run.failure is not None and old.shape == value.shape:
                value = jnp.where(self.run.healthy(), value, old)
        self.run.state[self.key] = value

    def scatter(self, index: Any, updates: Array, how: str = "set") -> None:
        old = jnp.asarray(self.read())
        first, *rest = index if isinstance(index, tuple) else (index,)
        # XLA would copy the table for a read that no data orders before this write.
        for rows in (rows for table, rows in self.run.rows_read if table is old and rows.size != 0):
            first = first + jnp.minimum((rows[(0,) * rows.ndim] == 0).astype(np.int32), 0)
        if self.run.failure is not None:  # Choosing between two tables would copy a table.
            first = jnp.where(self.run.healthy(), first, old.shape[0])
        self.run.state[self.key] = getattr(old.at[(first, *rest)], how)(
            lax.stop_gradient(updates), mode="drop"
        )


class Trace(BaseEvaluator):
    tracing = True

    def __init__(
        self,
        state: dict[Operation, Array],
        differentiating: bool = False,
        checks: list[Check] | None = None,
        failure: Array = None,
    ) -> None:
        super().__init__()
        self.state, self.differentiating, self.failure = state, differentiating, failure
        self.checks = [] if checks is None else checks
        # Given to a trace whose loops can be interrupted. See `interrupts.allowance`.
        self.allowance: Array = None
        self._op: Any = None
        self.order = 0
        self.rows_read: list[tuple[Array, Array]] = []  # Large tables, and small parts of them.
        self.fusion = FusionBudget() if on_cpu() else None

    def own(self, op: Operation) -> TracedRef:
        return TracedRef(self, op)

    def peek(self, key: Operation) -> Array:
        return self.state[key]

    def compute(self, op: Operation, inputs: list[Any], exact: bool = False) -> list[Any]:
        outer, current.trace, self._op = current.trace, self, op.primal
        try:
            return self._compute(op, inputs, exact)
        except (Untraceable, OpError, TypeError) as error:
            # Whatever went wrong may lie in a branch that is not taken, or in a changing shape.
            if op.primal.blocks:
                raise Untraceable(op.primal) from error
            raise
        finally:
            current.trace = outer

    def _compute(self, op: Operation, inputs: list[Any], exact: bool) -> list[Any]:
        rule = op.definition
        if rule.foldable and (rule.shape_only or all(map(is_concrete, inputs))):
            with np.errstate(all="ignore"):
                results = folding.compute(op, inputs, np, self)
            if exact or all(result.size <= _LARGEST_FOLDED for result in results):
                return results
        return self._traced(op, inputs)

    def _traced(self, op: Operation, inputs: list[Any]) -> list[Any]:
        rule = op.definition
        if not rule.sees_constants:
            static = rule.static_inputs(op)
            inputs = [
                jnp.asarray(x) if is_concrete(x) and i not in static and x.dtype != object else x
                for i, x in enumerate(inputs)
            ]
        results = folding.compute(op, inputs, jnp, self)
        if inputs and results and _size(inputs[0]) >= _LARGE_TABLE and not op.blocks:
            if isinstance(results[0], jax.core.Tracer) and _size(results[0]) < _size(inputs[0]) / 8:
                self.rows_read.append((inputs[0], results[0]))
        return results

    def call(
        self, block: Block, params: Sequence[Any], captured: Mapping[Tensor, Any]
    ) -> list[Any]:
        plan, env = block_plan(block, captured), block_env(block, params, captured)
        concrete, taped = staging.concrete_in(block) or (), staging.taped_by(plan, plan.ops)
        self.evaluate(staging.Segment(plan, plan.ops, concrete=concrete, taped=taped), env)
        return [self.result(self.value(t, plan, env), t) for t in block.results]

    def result(self, value: Any, tensor: Tensor) -> Any:
        """The value in a form that a traced function can return."""
        return value

    def differentiate(
        self, op: Operation, function: Callable[[Trace, list[Array]], list[Any]], point: list[Array]
    ) -> tuple[list[Any], Callable[..., Any]]:
        smooth, written = smooth_outputs(op), op.written_state()

        def split(point: list[Array]) -> tuple[Any, Any]:
            inner = type(self)({k: self.state[k] for k in written}, True, self.checks, self.failure)
            inner.order = self.order + 1 if self.order or not self.differentiating else 0
            inner.allowance = self.allowance
            results = dict(enumerate(function(inner, point)))
            changed = [inner.state[key] for key in written]
            effects = changed, inner.failure, inner.allowance
            return {i: results.pop(i) for i in smooth}, (results, effects)

        results, backward, (others, effects) = jax.vjp(split, point, has_aux=True)
        changed, self.failure, self.allowance = effects
        self.state.update(zip(written, changed))
        return [value for _, value in sorted((results | others).items())], backward

    def replaying(self, entry: Entry | None = None) -> Trace:
        again = type(self)(entry.state if entry else {}, self.differentiating)
        again.order = self.order
        return again

    def unwatched(self) -> Trace:
        self.allowance = None
        return self

    # Checks

    def check(self, ok: Array, error: type[OpError], describe: Any, details: Sequence[Any]) -> None:
        details = [jnp.asarray(detail) for detail in details[: len(_NO_FAILURE) - 1]]
        self.checks.append(Check(self._op, error, describe, [d.dtype for d in details]))
        words = jnp.stack([jnp.int32(len(self.checks)), *map(_as_word, details)])
        report = jnp.pad(words, (0, len(_NO_FAILURE) - len(words)))
        before = _NO_FAILURE if self.failure is None else self.failure
        self.failure = jnp.where(self.healthy() & ~ok, report, before)

    def healthy(self) -> Array:
        return True if self.failure is None else self.failure[0] == 0

    # Carrying effects through JAX's control flow

    def effects(self, op: Operation) -> Any:
        failure = _NO_FAILURE if self.failure is None else self.failure
        return [self.state[key] for key in op.written_state()], failure, self.allowance

    def fork(self, op: Operation, effects: Any) -> Trace:
        state = dict(zip(op.written_state(), effects[0]))
        inner = type(self)(state, self.differentiating, self.checks, effects[1])
        inner.allowance, inner.order = effects[2], self.order
        return inner

    def adopt(self, op: Operation, effects: Any) -> None:
        self.state.update(zip(op.written_state(), effects[0]))
        self.failure, self.allowance = effects[1] if self.checks else None, effects[2]

    def repeat(self, op: Operation, trip: Callable[[Any], Any], start: Any) -> Any:
        if self.allowance is None:
            return lax.while_loop(lambda carry: carry[0], trip, start)

        def counted(carry: Any) -> Any:
            going, (values, (*others, allowance)) = trip(carry)
            return going, (values, (*others, allowance - np.array([0, 1])))

        def has_trips(carry: Any) -> Array:
            return carry[0] & (carry[1][1][2][1] > 0)

        def renewed(allowance: Array) -> Array:
            words = allowance.view(np.int32)  # A callback is not sure to have 64-bit types.
            trips = jax.pure_callback(interrupts.renewed, jax.ShapeDtypeStruct((), np.int32), words)
            return allowance.at[1].set(trips)

        def stretch(carry: Any) -> Any:
            going, (values, effects) = lax.while_loop(has_trips, counted, carry)
            inner = self.fork(op, effects)
            inner._op, left = op, inner.allowance
            inner.allowance = lax.cond(going, renewed, lambda same: same, left)
            goes_on = inner.allowance[1] > 0
            inner.check(goes_on | ~going, DeadlineExceededError, interrupts.TIMED_OUT.format, ())
            return going & goes_on, (values, inner.effects(op))

        return lax.while_loop(lambda carry: carry[0], stretch, start)
