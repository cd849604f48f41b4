"""Running a plan: host stages op by op in NumPy, with compiled stages between them."""

from __future__ import annotations

import contextlib
import copy
import functools
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tf1compat.graph import folding
from tf1compat.graph.evaluation import Untraceable
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.graph.platforms import platform
from tf1compat.graph.registry import Array
from tf1compat.runtime import constants, interrupts, placement, profile, settings
from tf1compat.runtime.compiled import CompiledStage
from tf1compat.runtime.evaluator import (
    BaseEvaluator,
    Env,
    Slot,
    block_env,
    block_plan,
    smooth_outputs,
)
from tf1compat.runtime.interpreter.traced_op import TracedOp
from tf1compat.runtime.plan import Plan
from tf1compat.runtime.replay import Entry, Journal
from tf1compat.runtime.staging import Segment, cut
from tf1compat.runtime.state import Resources, State, initialized


def plain(value: Any) -> Any:
    """A value as NumPy has it. On the host, even a tracer of jax.vjp has a value."""
    if isinstance(value, jax.core.Tracer):
        value = jax.lax.stop_gradient(value)
    return np.asarray(value) if isinstance(value, jax.Array) else value


class HostRef(Slot):
    @property
    def initialized(self) -> bool:
        return self.run.state[self.key] is not None

    def read(self) -> Array:
        return initialized(self.run.state.snapshot(self.key), self.key)

    def write(self, value: Array) -> None:
        self.run.state.store(self.key, np.asarray(plain(value)))

    def scatter(self, index: Any, updates: Array, how: str = "set") -> None:
        if self.run.state.scatter_on_device(self.key, index, updates, how):
            return
        table = self.run.state.writable(self.key)
        if how == "set":
            table[index] = updates
        else:
            getattr(np, {"min": "minimum", "max": "maximum"}.get(how, how)).at(
                table, index, updates
            )


class Stages:
    """A plan, or a part of one, ready to run."""

    def __init__(
        self,
        plan: Plan,
        ops: Sequence[Operation] | None = None,
        outputs: Sequence[Tensor] | None = None,
        untraceable: frozenset[Operation] = frozenset(),
    ) -> None:
        self.plan, self.untraceable = plan, untraceable
        ops, outputs = (
            plan.ops if ops is None else ops,
            plan.outputs if outputs is None else outputs,
        )
        ops, once = constants.split(plan, ops, outputs)
        segments = cut(plan, ops, outputs, untraceable)
        # The shapes in a loop that the host drives often grow. What leads up to it runs once.
        in_loop = plan.block is not None and plan.block.is_loop
        transient = in_loop or any(_is_loop(op) for s in segments if s.on_host for op in s.active)
        self.stages: list[Any] = [
            HostStage(s) if s.on_host else CompiledStage(s, transient) for s in segments
        ]
        if once:
            compiled = (stage for stage in self.stages if isinstance(stage, CompiledStage))
            for_device = {
                t for stage in compiled for t in stage.inputs if not placement.is_spread()
            }
            self.stages.insert(0, constants.ConstantStage(once, for_device))

    def run(self, run: HostRun, env: Env) -> None:
        for position, stage in enumerate(self.stages):
            try:
                if settings.current.profile is None or isinstance(stage, Stages):
                    stage.run(run, env)
                else:
                    _run_measured(stage, run, env)
                continue
            except Untraceable as failure:
                untraceable = self.untraceable | {failure.op}
            instead = Stages(self.plan, stage.segment.ops, stage.segment.outputs, untraceable)
            instead.run(run, env)
            # Only now is it clear that the op was the obstacle, and not a bad feed.
            self.stages[position] = instead


def _is_loop(op: Operation) -> bool:
    return any(block.is_loop for block in op.blocks)


def _run_measured(stage: Any, run: HostRun, env: Env) -> None:
    kind = profile.DEVICE if isinstance(stage, CompiledStage) else profile.HOST
    with settings.measuring(kind, lambda: stage.segment.label):
        stage.run(run, env)


class HostStage:
    def __init__(self, segment: Segment) -> None:
        self.segment = segment

    def run(self, run: HostRun, env: Env) -> None:
        run.evaluate(self.segment, env)


class _BlockStages(dict[tuple[Block, str], Stages]):
    pass


class _TracedOps(dict[Any, TracedOp | None]):
    """None for an op whose blocks the host must drive."""


class HostRun(BaseEvaluator):
    """One call of Session.run."""

    tracing = False
    _journals: tuple[Journal, ...] = ()  # Those of the enclosing ops that a gradient may replay.
    _replayed: dict[Operation, Iterator[Any]] | None = None

    def __init__(self, state: State, session: Resources, deadline: float | None = None) -> None:
        self.state, self.session, self.deadline, self.pullbacks = state, session, deadline, {}
        self.is_daemon = threading.current_thread().daemon

    @functools.cached_property
    def unfinished(self) -> contextlib.ExitStack:
        return contextlib.ExitStack()

    @property
    def is_replay(self) -> bool:
        return self._replayed is not None

    @property
    def is_repeatable(self) -> bool:
        return bool(self._journals) or self.is_replay

    def check_time(self) -> None:
        interrupts.check(self.deadline)

    def _as(self, kind: type[HostRun]) -> HostRun:
        other = kind(self.state, self.session, self.deadline)
        other._journals, other._replayed = self._journals, self._replayed
        return other

    def own(self, op: Operation) -> HostRef:
        return HostRef(self, op)

    def peek(self, key: Operation) -> Array:
        return self.state.snapshot(key)

    def resource(self, key: Any, make: Callable[[], Any]) -> Any:
        return self.session.get(key, make)

    def detached(self) -> HostRun:
        return HostRun(self.state, self.session)

    def interpret(self, segment: Segment, env: Env) -> None:
        """Run a stage that could be compiled, in NumPy."""
        with settings.measuring(profile.INTERPRETED, lambda: segment.label):
            self._as(_Interpreter).evaluate(segment, env)

    def compute(self, op: Operation, inputs: list[Any], exact: bool = False) -> list[Any]:
        if not (self.is_repeatable and Journal.covers(op)):
            return self._compute(op, inputs)
        results = next(self._replayed[op]) if self._replayed else self._compute(op, inputs)
        for journal in self._journals:
            journal[op].append(results)
        return results

    def _compute(self, op: Operation, inputs: list[Any]) -> list[Any]:
        rule, xp = op.definition, np
        if self.differentiating and rule.portable and _any_tracer(inputs):
            xp, inputs = jnp, [x if _any_tracer([x]) else plain(x) for x in inputs]  # type: ignore[misc]
        elif rule.portable or not (op.forward or op.blocks):
            inputs = [x if type(x) is np.ndarray else plain(x) for x in inputs]
        if not (rule.initial_state or (rule.refs and not op.blocks)):
            return folding.compute(op, inputs, xp, self)
        with self.state.lock:
            return folding.compute(op, inputs, xp, self)

    def evaluate(self, segment: Segment, env: Env) -> None:
        with np.errstate(all="ignore"):
            super().evaluate(segment, env)

    def call(
        self, block: Block, params: Sequence[Any], captured: Mapping[Tensor, Any]
    ) -> list[Any]:
        if not block.results:
            return []
        cache, key = block.results[0].graph.attachment(_BlockStages), (block, platform())
        if key not in cache:
            cache[key] = Stages(block_plan(block, captured))
        stages, env = cache[key], block_env(block, params, captured)
        with jax.enable_x64(True):  # This may be another thread than the run's own.
            stages.run(self, env)
        return [self.value(tensor, stages.plan, env) for tensor in block.results]

    def differentiate(
        self, op: Operation, function: Callable[[HostRun, list[Array]], list[Any]], point: list[Any]
    ) -> tuple[list[Any], Callable[..., Any]]:
        inner = copy.copy(self)
        inner.differentiating, inner.pullbacks = True, {}
        results: dict[int, Any] = {}

        def smooth_part(point: list[Array]) -> dict[int, Array]:
            results.update(enumerate(function(inner, point)))
            return {index: results[index] for index in smooth_outputs(op)}

        smooth, backward = jax.vjp(smooth_part, point)
        return list((results | smooth).values()), backward

    def recording(self, entry: Entry) -> HostRun:
        inner, entry.journal = copy.copy(self), Journal()
        inner._journals = *self._journals, entry.journal
        return inner

    def replaying(self, entry: Entry | None = None) -> HostRun:
        again = HostRun(State(), self.session, self.deadline)
        if entry is None:
            return again
        again._replayed = {op: iter(results) for op, results in (entry.journal or {}).items()}
        for key, value in entry.state.items():
            if value is not None:
                again.state.store(key, np.asarray(plain(value)))
        return again


class _Interpreter(HostRun):
    def tapes(self, op: Operation, segment: Segment) -> bool:
        return False

    def compute(self, op: Operation, inputs: list[Any], exact: bool = False) -> list[Any]:
        if op.definition.portable:
            return super().compute(op, inputs)
        known, key = op.graph.attachment(_TracedOps), (op, op.type, *op.primal.blocks)
        if traced := known[key] if key in known else known.setdefault(key, TracedOp(op)):
            with contextlib.suppress(Untraceable):
                return traced(self, jax.tree.map(plain, inputs))
        results = self._as(HostRun).compute(op, inputs)
        known[key] = None
        return results


def _any_tracer(inputs: list[Any]) -> bool:
    return any(isinstance(leaf, jax.core.Tracer) for leaf in jax.tree.leaves(inputs))
