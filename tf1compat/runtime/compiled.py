"""A compiled stage: step(written state, read state, inputs) -> (written state, outputs)."""

from __future__ import annotations

import collections
import threading
import warnings
import weakref
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from tf1compat.graph.folding import is_concrete
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.registry import Array
from tf1compat.runtime import interrupts
from tf1compat.runtime.evaluator import Env
from tf1compat.runtime.staging import Segment
from tf1compat.runtime.state import on_cpu
from tf1compat.runtime.trace import Trace

_LARGEST_BAKED = 1024  # Elements. A larger literal is passed in, to keep compiling quick.
_SMALLEST_DONATED = 1 << 16  # Bytes. Below this, fresh buffers cost less than guarding old ones.
_MOST_EXECUTABLES = 256  # Each holds megabytes, and dozens of the process's memory maps.


class Program:
    """The executables of all the stages that have one structure.

    Old scripts build ops inside their loops. Each pass is a new plan, but seldom a new program.
    """

    def __init__(self, first: CompiledStage) -> None:
        self.first = first
        self.executables: dict[Any, Executable] = {}

    def add(self, key: Any, executable: Executable) -> None:
        self.executables[key] = executable
        with _oldest_lock:
            _oldest.append((weakref.ref(self), key))
            if len(_oldest) > _MOST_EXECUTABLES:
                program, key = _oldest.popleft()
                getattr(program(), "executables", {}).pop(key, None)


_oldest: collections.deque[tuple[weakref.ref[Program], Any]] = collections.deque()
_oldest_lock = threading.Lock()


class _Programs(dict[Any, Any]):
    pass


class _DeviceLiterals(dict[Tensor, Array]):
    def __missing__(self, tensor: Tensor) -> Array:
        return self.setdefault(tensor, jax.device_put(tensor.op.attrs["value"]))


class CompiledStage:
    def __init__(self, segment: Segment) -> None:
        self.segment, plan, ops = segment, segment.plan, segment.active
        members = set(ops)
        used = dict.fromkeys(t for op in ops for t in op.inputs)
        literals = [t for t in used if plan.is_literal(t)]
        given = [t for t in used if t in plan.feeds or t.op not in members]
        given = [t for t in given if not plan.is_literal(t) and t not in plan.aliases]
        self.inputs = [t for t in given if t not in segment.concrete]
        self.pinned = [t for t in given if t in segment.concrete]
        self.pinned += [t for t in used if t in plan.aliases and t in segment.concrete]
        self.written = list(dict.fromkeys(key for op in ops for key in op.written_state()))
        read = dict.fromkeys(key for op in ops for key in plan.reads(op))
        written = set(self.written)
        self.read = [key for key in read if key not in written]

        graph = ops[0].graph
        programs, structure = graph.attachment(_Programs), self._structure(literals)
        firsts = programs.setdefault(structure, literals)
        # A literal that differs between stages of one structure becomes an argument.
        passed = [self._is_passed(t, first) for t, first in zip(literals, firsts)]
        self.literals = [t for t, is_passed in zip(literals, passed) if is_passed]
        self.constants = [graph.attachment(_DeviceLiterals)[t] for t in self.literals]
        self.program = programs.setdefault((structure, tuple(passed)), Program(self))

    def _is_passed(self, literal: Tensor, first: Tensor) -> bool:
        if literal in self.segment.concrete or literal.dtype.on_host:
            return False
        value = literal.op.attrs["value"]
        return value.size > _LARGEST_BAKED or value.tobytes() != first.op.attrs["value"].tobytes()

    def _structure(self, literals: list[Tensor]) -> tuple[Any, ...]:
        """All that decides the traced code, with positions in the place of identities."""
        segment, aliases = self.segment, self.segment.plan.aliases
        made = (t for op in segment.active for t in op.products)
        things = [*self.written, *self.read, *segment.active, *self.inputs, *self.pinned, *literals]
        place: dict[Any, int] = {}
        for thing in [*things, *made]:
            place.setdefault(thing, len(place))

        def frozen(value: Any) -> Any:
            if isinstance(value, np.ndarray):
                return _value_key(value)
            return place.get(value, value) if isinstance(value, Operation) else value

        def describe(op: Operation) -> tuple[Any, ...]:
            inputs = tuple(place[t] if t in place else place[aliases[t]] for t in op.inputs)
            variables = tuple(place[aliases[t]] for t in op.inputs if t in aliases)
            skipped = ("seed", "seed2") if op.definition.initial_state else ()
            attrs = tuple((k, frozen(v)) for k, v in op.attrs.items() if k not in skipped)
            return op.type, inputs, variables, attrs

        def describe_literal(tensor: Tensor) -> Any:
            value = tensor.op.attrs["value"]
            fixed = tensor in segment.concrete or tensor.dtype.on_host
            return _value_key(value) if fixed else (value.shape, value.dtype)

        return (
            tuple(map(describe, segment.active)),
            tuple(map(describe_literal, literals)),
            tuple(place[t] for t in segment.outputs),
            tuple(t.dtype for t in self.inputs),
            (len(self.written), len(self.read), len(self.pinned)),
        )

    def own_op(self, op: Operation) -> Operation:
        """This stage's counterpart of an op of the stage that its program was traced from."""
        theirs = self.program.first
        pairs = zip(
            [*theirs.segment.active, *theirs.written, *theirs.read],
            [*self.segment.active, *self.written, *self.read],
        )
        return dict(pairs).get(op, op)

    def run(self, run: Any, env: Env) -> None:
        state, inputs = run.state, [env[tensor] for tensor in self.inputs]
        with state.lock:
            written, read = [state[k] for k in self.written], [state[k] for k in self.read]
            key = [
                run.differentiating,
                *[x is not None and x.shape for x in inputs + written + read],
            ]
            pinned: Sequence[Array] = ()
            if self.pinned:
                pinned = [np.asarray(run.value(t, self.segment.plan, env)) for t in self.pinned]
                key += map(_value_key, pinned)
            inputs += self.constants
            step = self.program.executables.get(tuple(key))
            if step is None:
                step = self._compile(written, read, inputs, pinned, run.differentiating)
                self.program.add(tuple(key), step)
            with step.guard:
                written, outputs, failure = step.call(written, read, inputs)
                if run.differentiating:
                    written = jax.lax.stop_gradient(written)
                state.update(zip(self.written, written))
            if step.waits:
                # The caller may refill a fed array as soon as we return.
                jax.tree.leaves([outputs, written])[0].block_until_ready()
        if failure is not None and (failure := np.asarray(failure))[0]:
            check = step.checks[failure[0] - 1]
            raise check.error.of(check.message(failure), self.own_op(check.op))
        env.update(zip(self.segment.outputs, outputs))
        for index, value in step.folded:
            env[self.segment.outputs[index]] = value

    def _compile(self, *arguments: Any) -> Executable:
        executable = Executable(self, *arguments)
        # Later stages of this structure find their own ops through those of the first.
        mine = dict(zip(self.segment.active, self.program.first.segment.active))
        executable.checks = [c._replace(op=mine.get(c.op, c.op)) for c in executable.checks]
        return executable


def _value_key(value: np.ndarray) -> tuple[Any, ...]:
    return value.shape, value.dtype, tuple(value.flat) if value.dtype == object else value.tobytes()


class Executable:
    """One stage, traced and compiled for one set of shapes and pinned values."""

    def __init__(
        self,
        stage: CompiledStage,
        written: list[Array],
        read: list[Array],
        inputs: list[Array],
        pinned: Sequence[Array],
        differentiating: bool,
    ) -> None:
        self.checks: list[Any] = []
        self.folded: list[tuple[int, Array]] = []  # Outputs that tracing alone has found.

        def step(written: list[Array], read: list[Array], inputs: list[Array]) -> Any:
            trace = Trace(dict(zip(stage.written + stage.read, written + read)), differentiating)
            env = dict(zip(stage.inputs + stage.literals + stage.pinned, [*inputs, *pinned]))
            trace.evaluate(stage.segment, env)
            outputs = [env[tensor] for tensor in stage.segment.outputs]
            self.checks = trace.checks
            self.folded = [(i, value) for i, value in enumerate(outputs) if is_concrete(value)]
            outputs = [None if is_concrete(value) else value for value in outputs]
            return [trace.state[key] for key in stage.written], outputs, trace.failure

        size = sum(value.nbytes for value in written if value is not None)
        donates = size >= _SMALLEST_DONATED and not differentiating
        self.guard = interrupts.Deferred() if donates else interrupts.ALLOWED
        self.call = jax.jit(step, donate_argnums=(0,) if donates else ())
        self.waits = False
        if not differentiating:
            traced = self.call.trace(written, read, inputs)
            *results, failure = traced.out_info
            self.waits = on_cpu() and failure is None and bool(jax.tree.leaves(results))
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Some donated buffers")
                self.call = traced.lower().compile()  # type: ignore[assignment]
