"""Evaluating ops one by one. Tracing and running on the host share all of this."""

from __future__ import annotations

import abc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import jax
import jax.numpy as jnp

from tf1compat.graph import dtypes
from tf1compat.graph.evaluation import Ref
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.graph.registry import Array
from tf1compat.runtime.failures import REPORTED, reported
from tf1compat.runtime.fusion import FusionBudget
from tf1compat.runtime.lookups import pull_back_rows
from tf1compat.runtime.plan import Plan
from tf1compat.runtime.replay import Entry
from tf1compat.runtime.staging import Segment

Env = dict[Tensor, Any]
Pullback = Callable[[Mapping[int, Array]], dict[int, Array]]


@dataclass
class Slot:
    """Where a Ref points."""

    run: Any
    key: Operation


def block_plan(block: Block, captured: Mapping[Tensor, Any]) -> Plan:
    """Variables that the blocks change arrive as Refs, and are read afresh inside."""
    live = [t for t in block.captured if isinstance(captured[t], Slot)]
    feeds = [*block.params, *(t for t in block.captured if t not in live)]
    return Plan(block.results, [], feeds, block, live)


def block_env(block: Block, params: Sequence[Any], captured: Mapping[Tensor, Any]) -> Env:
    given = {t: captured[t] for t in block.captured if not isinstance(captured[t], Slot)}
    return given | dict(zip(block.params, params, strict=True))


class BaseEvaluator(abc.ABC):
    differentiating = False
    fusion: FusionBudget | None = None

    def __init__(self) -> None:
        self.pullbacks: dict[Operation, Pullback] = {}

    @abc.abstractmethod
    def own(self, op: Operation) -> Ref: ...

    @abc.abstractmethod
    def peek(self, key: Operation) -> Array:
        """The present value of a piece of state, or None."""

    @abc.abstractmethod
    def compute(self, op: Operation, inputs: list[Any], exact: bool = False) -> list[Any]:
        """Call the op's kernel. `exact` asks for NumPy results wherever they can be had."""

    @abc.abstractmethod
    def differentiate(
        self, op: Operation, function: Callable[[Self, list[Array]], list[Any]], point: list[Array]
    ) -> tuple[list[Any], Callable[..., Any]]:
        """jax.vjp of `function`, whose effects become this evaluator's."""

    @abc.abstractmethod
    def replaying(self, entry: Entry | None = None) -> Self:
        """An evaluator that starts from `entry`, and whose effects are thrown away."""

    def recording(self, entry: Entry) -> Self:
        """An evaluator that adds to `entry` what a replay cannot compute again."""
        return self

    def tapes(self, op: Operation, segment: Segment) -> bool:
        """Whether to keep the op's pullback for its gradient, which else evaluates it again."""
        return bool(op.blocks or not segment.on_host)

    def value(self, tensor: Tensor, plan: Plan, env: Env) -> Any:
        if tensor in env:
            return env[tensor]
        if tensor in plan.aliases:
            return self.own(plan.aliases[tensor]).read()
        return tensor.literal

    def evaluate(self, segment: Segment, env: Env) -> None:
        plan = segment.plan
        for step in segment.steps:
            op = step.op
            try:
                inputs = [
                    env[t] if t in env else None if t is None else self.value(t, plan, env)
                    for t in step.inputs
                ]
                for index in step.refs:
                    inputs[index] = self.own(plan.aliases[op.inputs[index]])
                run = self
                if (keys := step.remembered) is not None and op.entry is not None:
                    env[op.entry] = Entry(keys, [*map(self.peek, keys)])
                    run = self.recording(env[op.entry])
                if op in segment.taped and not step.exact and self.tapes(op, segment):
                    results, self.pullbacks[op] = run.tape(op, inputs, segment.taped[op])
                else:
                    results = run.compute(op, inputs, step.exact)
                if step.is_loose:
                    step.check_shapes(inputs)
            except REPORTED as error:
                raise reported(error, op.primal)  # noqa: B904 (it sets the cause)
            if self.fusion:
                results = self.fusion.bounded(op, results)
            for index, tensor in step.outputs:
                env[tensor] = results[index]

    def tape(
        self, op: Operation, inputs: list[Any], wanted: Sequence[int]
    ) -> tuple[list[Any], Pullback]:
        def function(inner: Self, point: list[Array]) -> list[Any]:
            given = dict(zip(wanted, point))
            own = [inner.own(x.key) if isinstance(x, Slot) else x for x in inputs]
            return inner.compute(op, [given.get(i, x) for i, x in enumerate(own)])

        results, backward = self.differentiate(op, function, [inputs[i] for i in wanted])

        def pullback(cotangents: Mapping[int, Array]) -> dict[int, Array]:
            # For complex numbers, TensorFlow's gradient is the conjugate of JAX's.
            seeds = {
                i: _conjugate(cotangents[i]) if i in cotangents else _zeros(results[i])
                for i in smooth_outputs(op)
            }
            return dict(zip(wanted, _conjugate(backward(seeds)[0])))

        return results, pullback

    def pull_back(self, op: Operation, inputs: Sequence[Any], cotangents: Sequence[Any]) -> Any:
        forward, wanted = op.attrs["forward"], op.attrs["wanted"]
        given, replay = dict(zip(op.attrs["given"], cotangents)), lambda: self._replay(op, inputs)
        if "lookups" in op.attrs:
            return pull_back_rows(op, replay, given)
        pullback = self.pullbacks.get(forward)
        if pullback is None:  # The op ran in another stage, or this gradient is differentiated.
            again, inputs = replay()
            pullback = again.tape(forward, inputs, wanted)[1]
        gradients = pullback(given)
        return [gradients[index] for index in wanted]

    def _replay(self, op: Operation, given: Sequence[Any]) -> tuple[Self, list[Any]]:
        """An evaluator and inputs that repeat what the gradient's forward op did."""
        forward = op.attrs["forward"]
        inputs, extra = list(given[: len(forward.inputs)]), given[len(forward.inputs) :]
        entry = extra[0] if extra else Entry()
        again, seen = self.replaying(entry), entry.state
        refs = forward.definition.ref_inputs(forward)
        for index, variable in enumerate(tensor.variable for tensor in forward.inputs):
            if index in refs:
                inputs[index] = again.own(variable)
            elif variable in seen and self.differentiating:
                inputs[index] = _with_value(inputs[index], seen[variable])
            elif variable in seen:
                inputs[index] = seen[variable]
        return again, inputs


@jax.custom_jvp
def _with_value(x: Array, value: Array) -> Array:
    """`value`, with the derivative of `x`."""
    return value


_with_value.defjvps(lambda change, *_: change, None)


def smooth_outputs(op: Operation) -> list[int]:
    kinds = enumerate(t.dtype for t in op.outputs)
    return [i for i, t in kinds if t.is_floating or t.is_complex or t is dtypes.variant]


def _conjugate(tree: Any) -> Any:
    return jax.tree.map(lambda x: x.conj() if x.dtype.kind == "c" else x, tree)


def _zeros(tree: Any) -> Any:
    return jax.tree.map(jnp.zeros_like, tree)
