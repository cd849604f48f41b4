"""One stage, traced and compiled for one set of shapes and pinned values."""

from __future__ import annotations

import contextlib
import operator
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import jax

from tf1compat.graph.folding import is_concrete
from tf1compat.graph.nodes import Operation, Tensor, with_inner_ops
from tf1compat.graph.registry import Array
from tf1compat.runtime import cache, interrupts, placement, profile, settings, xla_options
from tf1compat.runtime.staging import Segment
from tf1compat.runtime.trace import Check, Trace

_SMALLEST_DONATED = 1 << 16  # Bytes. Below this, fresh buffers cost less than guarding old ones.
_PATIENCE = 2.0  # Seconds of compiling, after which a terminal is told.
_compiling = threading.Lock()


class Interface:
    """What a segment takes and changes: step(written, read, inputs) -> (written, outputs)."""

    def __init__(self, segment: Segment) -> None:
        self.segment, plan, ops = segment, segment.plan, segment.active
        members = set(ops)
        used = dict.fromkeys(t for op in ops for t in op.inputs)
        self.literals = [t for t in used if plan.is_literal(t)]
        self.passed: list[Tensor] = []  # The literals that follow the inputs as arguments.
        given = [t for t in used if t in plan.feeds or t.op not in members]
        given = [t for t in given if not plan.is_literal(t) and t not in plan.aliases]
        self.inputs = [t for t in given if t not in segment.concrete]
        self.pinned = [t for t in given if t in segment.concrete]
        self.pinned += [t for t in used if t in plan.aliases and t in segment.concrete]
        written = dict.fromkeys(key for op in ops for key in op.written_state())
        read = dict.fromkeys(key for op in ops for key in plan.reads(op))
        self.written: list[Operation] = list(written)
        self.read = [key for key in read if key not in written]
        inner = with_inner_ops(op.primal for op in ops)
        self.may_not_end = any("test" in op.attrs and op.blocks for op in inner)


class Job(NamedTuple):
    """One run of a stage."""

    stage: Interface
    key: tuple[Any, ...]  # Equal for the runs that one executable serves.
    arguments: tuple[list[Array], list[Array], list[Array]]
    pinned: Sequence[Array]
    differentiating: bool

    @property
    def inputs(self) -> list[Array]:
        return self.arguments[2][: len(self.stage.inputs)]

    @property
    def given(self) -> int:
        return 1 + sum(getattr(value, "size", 0) for value in self.inputs)

    def compiling(self, cause: str) -> contextlib.AbstractContextManager[None]:
        def label() -> str:
            why = [f"{t.name} {x.shape}" for t, x in zip(self.stage.inputs, self.inputs)]
            why += [f"{t.name}={x.ravel()[:4]}" for t, x in zip(self.stage.pinned, self.pinned)]
            return f"{self.stage.segment.label}: {cause}, {', '.join(why[:4])}".removesuffix(", ")

        return settings.measuring(profile.COMPILING, label)


class StepFunction:
    """The stage as a function for JAX, and what tracing it has shown."""

    def __init__(
        self,
        stage: Interface,
        pinned: Sequence[Array],
        kind: type[Trace] = Trace,
        differentiating: bool = False,
    ) -> None:
        self.stage, self.differentiating = stage, differentiating
        self._pinned, self._kind = pinned, kind
        self.checks: list[Check] = []
        self.folded: list[tuple[int, Array]] = []  # Outputs that tracing alone has found.
        self.elements = 0  # In all the tensors that the stage makes.
        self.is_spread = placement.is_spread() and not differentiating
        # Such a program takes an allowance as its last input.
        self.polls = stage.may_not_end and not (differentiating or placement.is_spread())

    def completed(self, arguments: Any) -> Any:
        written, read, inputs = arguments
        return written, read, [*inputs, interrupts.allowance()] if self.polls else inputs

    def __call__(self, written: list[Array], read: list[Array], inputs: list[Array]) -> Any:
        stage, state = self.stage, dict(zip(self.stage.written + self.stage.read, written + read))
        trace = self._kind(state, self.differentiating)
        if self.polls:
            *inputs, trace.allowance = inputs
        env = dict(zip(stage.inputs + stage.passed + stage.pinned, [*inputs, *self._pinned]))
        for tensor in (t for t in stage.inputs if self.is_spread and _is_batch(env[t])):
            env[tensor] = jax.lax.with_sharding_constraint(env[tensor], placement.sharding(True))
        trace.evaluate(stage.segment, env)
        outputs = [trace.result(env[tensor], tensor) for tensor in stage.segment.outputs]
        self.checks, self.elements = trace.checks, stage.segment.elements_made(env)
        self.folded = [(i, value) for i, value in enumerate(outputs) if is_concrete(value)]
        outputs = [None if is_concrete(value) else value for value in outputs]
        return [trace.state[key] for key in stage.written], outputs, trace.failure


class Executable:
    def __init__(self, function: StepFunction, arguments: Any, instead: Any = None) -> None:
        """`instead` is what to compile, if that is a padded form of the function."""
        stage, self.function, self.polls = function.stage, function, function.polls
        arguments = function.completed(arguments)
        size = sum(value.nbytes for value in arguments[0] if value is not None)
        self.donates = size >= _SMALLEST_DONATED and not function.differentiating
        self.is_watched = self.donates or self.polls
        options: dict[str, Any] = {"donate_argnums": (0,) if self.donates else ()}
        if function.is_spread:
            batches = [_is_batch(x) for x in arguments[2][: len(stage.inputs)]]
            options["out_shardings"] = placement.sharding()
            arguments = _placed(batches, *arguments)

        def step(*arguments: Any) -> Any:
            return (instead or function)(*arguments)

        self.call: Callable[..., Any] = jax.jit(step, **options)
        self.first_result: Callable[[list[Any]], Array] | None = None
        if function.differentiating:
            return
        with _announced(stage.segment):
            traced = self.call.trace(*arguments)
            call = self.call = _compiled(traced)
        written, outputs, _ = traced.out_info
        arrays = [i for i, result in enumerate(outputs + written) if hasattr(result, "dtype")]
        plan = stage.segment.plan
        fetched = [
            t for t, x in zip(stage.segment.outputs, outputs) if x is not None and t in plan.outputs
        ]
        if arrays and (plan.block or not fetched):  # Fetching a result is waiting enough.
            self.first_result = operator.itemgetter(arrays[0])
        if function.is_spread:
            self.call = lambda *arguments: call(*_placed(batches, *arguments))


def _is_batch(value: Any) -> bool:
    return bool(getattr(value, "ndim", 0)) and len(value) >= settings.current.devices


def _placed(batches: list[bool], written: Any, read: Any, inputs: list[Array]) -> Any:
    """A batch that does not divide evenly goes to every device, and the step splits it."""
    inputs = list(inputs)
    for index, is_batch in enumerate(batches):
        even = is_batch and len(inputs[index]) % settings.current.devices == 0
        inputs[index] = placement.scattered(inputs[index], placement.sharding(even))
        if isinstance(inputs[index], jax.Array):
            inputs[index] = jax.device_put(inputs[index], placement.sharding(even))
    return written, read, inputs


def _compiled(traced: Any) -> Any:
    options = xla_options.choose(traced.jaxpr.jaxpr)
    with _compiling, warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        cache.before_compiling()
        executable = traced.lower().compile(options)
        # JAX would trip over a damaged entry for ever, and does not say which one it is.
        if any("Error reading persistent" in str(each.message) for each in complaints):
            cache.trim(0)
    return executable


@contextlib.contextmanager
def _announced(segment: Segment) -> Iterator[None]:
    def announce() -> None:
        print(f"tf1compat: compiling {segment.label} ...", file=sys.stderr)

    timer = threading.Timer(_PATIENCE, announce)
    if sys.stderr is sys.__stderr__ and os.isatty(2):
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
