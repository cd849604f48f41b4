"""A stage of numeric ops. It is compiled for the shapes that recur, and interpreted for others."""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence
from typing import Any

import jax
import numpy as np

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.platforms import platform
from tf1compat.graph.registry import Array
from tf1compat.runtime import placement
from tf1compat.runtime.evaluator import Env
from tf1compat.runtime.executable import Interface, Job
from tf1compat.runtime.interrupts import UNWATCHED, Watch, allowance
from tf1compat.runtime.programs import Program, value_key
from tf1compat.runtime.staging import Segment

_LARGEST_BAKED = 1024  # Elements. A larger literal is passed in, to keep compiling quick.


class _Programs(dict[Any, Any]):
    pass


class _DeviceLiterals(dict[tuple[Tensor, str], Array]):
    def __missing__(self, key: tuple[Tensor, str]) -> Array:
        return self.setdefault(key, placement.to_device(key[0].literal))


def _is_counted(tensor: Tensor) -> bool:
    """Whether the host found its size in the data, as for the places where a mask is true."""
    rule = tensor.op.definition
    is_computed = rule.host is True and bool(tensor.op.inputs) and not rule.stateful
    is_from_data = not any(t.dtype.on_host or t.dtype is dtypes.resource for t in tensor.op.inputs)
    return is_computed and is_from_data and not shapes.is_full(tensor.dims)


class CompiledStage(Interface):
    def __init__(self, segment: Segment, transient: bool = False) -> None:
        """`transient` says that even the first shapes are unlikely to come again."""
        super().__init__(segment)
        self.keys = {*self.written, *self.read}
        self.changes_variables = any(op.written_variables() for op in segment.active)
        graph = segment.active[0].graph
        programs, structure = graph.attachment(_Programs), (platform(), *self._structure())
        firsts = programs.setdefault(structure, self.literals)
        # A literal that differs between stages of one structure becomes an argument.
        passed = tuple(self._is_passed(t, first) for t, first in zip(self.literals, firsts))
        self.passed = [t for t, is_passed in zip(self.literals, passed) if is_passed]
        self.constants = [graph.attachment(_DeviceLiterals)[t, structure[0]] for t in self.passed]
        if (structure, passed) not in programs:
            programs[structure, passed] = Program(
                segment, transient, any(map(_is_counted, self.inputs))
            )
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
                return value_key(value)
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
            return value_key(value) if fixed else (value.shape, value.dtype)

        return (
            tuple(map(describe, segment.active)),
            tuple(map(describe_literal, self.literals)),
            tuple((place[t], t in segment.plan.outputs) for t in segment.outputs),
            tuple(t.dtype for t in self.inputs),
            tuple((place[op], *wanted) for op, wanted in segment.taped.items() if op in place),
            tuple(step.remembered for step in segment.steps),
            (len(self.written), len(self.read), len(self.pinned)),
        )

    def _own_op(self, op: Operation, theirs: Interface) -> Operation:
        """This stage's counterpart of an op of the stage that its code was traced from."""
        pairs = zip(
            [*theirs.segment.active, *theirs.written, *theirs.read],
            [*self.segment.active, *self.written, *self.read],
        )
        return dict(pairs).get(op, op)

    def run(self, run: Any, env: Env) -> None:
        state, inputs = run.state, [env[tensor] for tensor in self.inputs]
        chosen: Any = None, None
        while True:  # Other threads may use the session while this one compiles.
            with state.lock:
                held = [*map(state.__getitem__, self.written)], [*map(state.__getitem__, self.read)]
                key = (
                    run.differentiating,
                    *[x is not None and x.shape for x in inputs + held[0] + held[1]],
                )
                pinned: Sequence[Array] = ()
                if self.pinned:
                    pinned = [np.asarray(run.value(t, self.segment.plan, env)) for t in self.pinned]
                    key += tuple(map(value_key, pinned))
                step = self.program.executables.get(key) or (chosen[0] == key and chosen[1])
                if step:
                    if not state.on_host.isdisjoint(self.keys):
                        held = state.to_device(self.written), state.to_device(self.read)
                    if self.written or step.polls or threading.active_count() == 1:
                        outputs, failure = self._call(step, run, *held, inputs + self.constants)
                        break
                    loan = state.lend()
                elif step is None:
                    del held  # Drop our references, so that variables can be updated in place.
                    return self._interpret(run, env)
            if step:
                with loan:
                    outputs, failure = self._call(step, run, *held, inputs + self.constants)
                break
            start, arguments = time.monotonic(), (*held, inputs + self.constants)
            chosen = (
                key,
                self.program.step_for(Job(self, key, arguments, pinned, run.differentiating)),
            )
            del arguments
            if run.deadline:  # The timeout was chosen for a run that compiles nothing.
                run.deadline += time.monotonic() - start
        if failure is not None and (failure := np.asarray(failure))[0]:
            check = step.function.checks[failure[0] - 1]
            message = getattr(step, "explained", str)(check.message(failure))
            raise check.error.of(message, self._own_op(check.op, step.function.stage).original)
        env.update(zip(self.segment.outputs, outputs))
        for index, value in step.function.folded:
            env[self.segment.outputs[index]] = value

    def _call(self, step: Any, run: Any, written: Any, read: Any, inputs: list[Array]) -> Any:
        if step.polls:
            inputs.append(allowance())
        if step.donates and run.state.borrowers:
            run.state.await_returns()
        with Watch(run.deadline) if step.is_watched else UNWATCHED:
            written, outputs, failure = step.call(written, read, inputs)
            if run.differentiating:
                written = jax.lax.stop_gradient(written)
            run.state.update(zip(self.written, written))
            if step.polls or (run.is_daemon and not run.differentiating):
                jax.block_until_ready((written, outputs, failure))
        if step.first_result and failure is None:
            # The caller may refill a fed array as soon as we return.
            step.first_result(outputs + written).block_until_ready()
        return outputs, failure

    def _interpret(self, run: Any, env: Env) -> None:
        with Watch(run.deadline) if self.may_not_end or self.changes_variables else UNWATCHED:
            run.interpret(self.segment, env)
        given = 1 + sum(getattr(env[tensor], "size", 0) for tensor in self.inputs)
        self.program.growth = self.segment.elements_made(env) / given
