"""A stage of numeric ops. It is compiled for the shapes that recur, and interpreted for others."""

from __future__ import annotations

import collections
import threading
import time
import weakref
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from tf1compat.graph.nodes import Operation, Tensor, with_inner_ops
from tf1compat.graph.registry import Array
from tf1compat.runtime import placement, profile, settings
from tf1compat.runtime.evaluator import Env
from tf1compat.runtime.executable import Executable, Interface
from tf1compat.runtime.interrupts import UNWATCHED, Watch, allowance
from tf1compat.runtime.staging import Segment

_LARGEST_BAKED = 1024  # Elements. A larger literal is passed in, to keep compiling quick.
_MOST_EXECUTABLES = 256  # Each holds megabytes, and dozens of the process's memory maps.
_MOST_COUNTED_SHAPES = 1024
_MOST_EMPTY_ROWS = 1 << 16

# Rough costs in seconds. A clock would be more exact, but runs would then not be repeatable.
_COMPILE, _COMPILE_PER_OP = 0.05, 0.005
_INTERPRET_PER_OP, _INTERPRET_PER_ELEMENT = 40e-6, 2e-9
_TYPICAL_TRIPS = 10


class Program:
    """The executables of all the stages that have one structure.

    Old scripts build ops inside their loops. Each pass is a new plan, but seldom a new program.
    """

    def __init__(self, first: CompiledStage, transient: bool) -> None:
        self.first = first
        self.executables: dict[Any, Executable] = {}
        self.growth = 0.0  # Elements made for each element given, the last time.
        self.fresh = not transient
        ops = first.segment.active
        inner = sum(1 for _ in with_inner_ops([op.primal for op in ops])) - len(ops)
        self._price = _COMPILE + _COMPILE_PER_OP * (len(ops) + inner)
        self._overhead = _INTERPRET_PER_OP * (len(ops) + _TYPICAL_TRIPS * inner)
        self._spent: dict[Any, float] = {}

    def is_worth_compiling(self, key: Any, given: int) -> bool:
        """The first shapes are. Others are once interpreting them has cost as much as a compile."""
        cost = self._overhead + _INTERPRET_PER_ELEMENT * self.growth * given
        spent = self._spent.pop(key, 0) + cost
        if self.fresh or spent >= self._price:
            return True
        self._spent[key] = spent
        if len(self._spent) > _MOST_COUNTED_SHAPES:
            self._spent.pop(next(iter(self._spent)), None)
        return False

    def add(self, key: Any, executable: Executable) -> None:
        self.executables[key], self.fresh = executable, False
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
        return self.setdefault(tensor, placement.to_device(tensor.literal))


class CompiledStage(Interface):
    def __init__(self, segment: Segment, transient: bool = False) -> None:
        """`transient` says that even the first shapes are unlikely to come again."""
        super().__init__(segment)
        self.keys = {*self.written, *self.read}
        self.changes_variables = any(op.written_variables() for op in segment.active)
        graph = segment.active[0].graph
        programs, structure = graph.attachment(_Programs), self._structure()
        firsts = programs.setdefault(structure, self.literals)
        # A literal that differs between stages of one structure becomes an argument.
        passed = tuple(self._is_passed(t, first) for t, first in zip(self.literals, firsts))
        self.passed = [t for t, is_passed in zip(self.literals, passed) if is_passed]
        self.constants = [graph.attachment(_DeviceLiterals)[t] for t in self.passed]
        if (structure, passed) not in programs:
            programs[structure, passed] = Program(self, transient)
        self.program: Program = programs[structure, passed]

    def _is_passed(self, tensor: Tensor, first: Tensor) -> bool:
        if tensor in self.segment.concrete or tensor.dtype.on_host:
            return False
        value = tensor.literal
        return value.size > _LARGEST_BAKED or value.tobytes() != first.literal.tobytes()

    def _structure(self) -> tuple[Any, ...]:
        """All that decides the traced code, with positions in the place of identities."""
        segment, aliases, fed = self.segment, self.segment.plan.aliases, self.segment.plan.feeds
        made = (t for op in segment.active for t in op.products)
        things = [*self.written, *self.read, *segment.active, *self.inputs, *self.pinned]
        place: dict[Any, int] = {}
        for thing in [*things, *self.literals, *made]:
            place.setdefault(thing, len(place))

        def frozen(value: Any) -> Any:
            if isinstance(value, np.ndarray):
                return _value_key(value)
            return place.get(value, value) if isinstance(value, Operation) else value

        def describe(op: Operation) -> tuple[Any, ...]:
            inputs = tuple(place[t] if t in place else place[aliases[t]] for t in op.inputs)
            outputs = tuple((place[t], t in fed or t in aliases) for t in op.outputs)
            variables = tuple(place[aliases[t]] for t in op.inputs if t in aliases)
            skipped = ("seed", "seed2") if op.definition.initial_state else ()
            attrs = tuple((k, frozen(v)) for k, v in op.attrs.items() if k not in skipped)
            return op.type, inputs, outputs, variables, attrs, tuple(op.primal.blocks)

        def describe_literal(tensor: Tensor) -> Any:
            value = tensor.literal
            fixed = tensor in segment.concrete or tensor.dtype.on_host
            return _value_key(value) if fixed else (value.shape, value.dtype)

        return (
            tuple(map(describe, segment.active)),
            tuple(map(describe_literal, self.literals)),
            tuple((place[t], t in segment.plan.outputs) for t in segment.outputs),
            tuple(t.dtype for t in self.inputs),
            tuple((place[op], *wanted) for op, wanted in segment.taped.items() if op in place),
            tuple(step.remembered for step in segment.steps),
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
            held = [*map(state.__getitem__, self.written)], [*map(state.__getitem__, self.read)]
            key = (
                run.differentiating,
                *[x is not None and x.shape for x in inputs + held[0] + held[1]],
            )
            pinned: Sequence[Array] = ()
            if self.pinned:
                pinned = [np.asarray(run.value(t, self.segment.plan, env)) for t in self.pinned]
                key += tuple(map(_value_key, pinned))
            step = self.program.executables.get(key)
            if step is None:
                given = 1 + sum(getattr(value, "size", 0) for value in inputs)
                must = run.differentiating or placement.spans_processes()
                is_hollow = any(map(_is_hollow, inputs + held[0] + held[1]))
                if not must and (is_hollow or not self.program.is_worth_compiling(key, given)):
                    del held  # What nothing else refers to can be changed in place.
                    is_watched = self.may_not_end or self.changes_variables
                    with Watch(run.deadline) if is_watched else UNWATCHED:
                        run.interpret(self.segment, env)
                    self.program.growth = self.segment.elements_made(env) / given
                    return
            if not state.on_host.isdisjoint(self.keys):
                held = state.to_device(self.written), state.to_device(self.read)
            inputs += self.constants
            if step is None:
                start = time.monotonic()
                step = self._compile((*held, inputs), pinned, run.differentiating)
                self.program.growth = step.elements / given
                self.program.add(key, step)
                if run.deadline:  # The timeout was chosen for a run that compiles nothing.
                    run.deadline += time.monotonic() - start
            if step.polls:
                inputs.append(allowance())
            with Watch(run.deadline) if step.is_watched else UNWATCHED:
                written, outputs, failure = step.call(*held, inputs)
                if run.differentiating:
                    written = jax.lax.stop_gradient(written)
                state.update(zip(self.written, written))
                if step.polls or (run.is_daemon and not run.differentiating):
                    jax.block_until_ready((written, outputs, failure))
            if step.first_result and failure is None:
                # The caller may refill a fed array as soon as we return.
                step.first_result(outputs + written).block_until_ready()
        if failure is not None and (failure := np.asarray(failure))[0]:
            check = step.checks[failure[0] - 1]
            raise check.error.of(check.message(failure), self.own_op(check.op).original)
        env.update(zip(self.segment.outputs, outputs))
        for index, value in step.folded:
            env[self.segment.outputs[index]] = value

    def _compile(
        self, arguments: Any, pinned: Sequence[Array], differentiating: bool
    ) -> Executable:
        def label() -> str:
            why = [f"{t.name} {x.shape}" for t, x in zip(self.inputs, arguments[2])]
            why += [f"{t.name}={x.ravel()[:4].tolist()}" for t, x in zip(self.pinned, pinned)]
            cause = "first run" if self.program.fresh else "recurring " + ", ".join(why[:4])
            return f"{self.segment.label}: {cause}"

        with settings.measuring(profile.COMPILING, label):
            executable = Executable(self, arguments, pinned, differentiating)
        # Later stages of this structure find their own ops through those of the first.
        mine = dict(zip(self.segment.active, self.program.first.segment.active))
        executable.checks = [c._replace(op=mine.get(c.op, c.op)) for c in executable.checks]
        return executable


def _is_hollow(value: Any) -> bool:
    """XLA takes time for each row, even if the rows are empty."""
    return hasattr(value, "dtype") and not value.size and max(value.shape) > _MOST_EMPTY_ROWS


def _value_key(value: np.ndarray) -> tuple[Any, ...]:
    return value.shape, value.dtype, tuple(value.flat) if value.dtype == object else value.tobytes()
