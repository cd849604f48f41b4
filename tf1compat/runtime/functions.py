"""Calling a block once for each element of a dataset.

One element is little work, so a call costs more than its arithmetic. A block that NumPy can run
is therefore a list of bound kernels, and is compiled only for whole batches, once it has met many.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import numpy as np

from tf1compat.errors import InvalidArgumentError, OpError
from tf1compat.graph import folding, registry, shapes
from tf1compat.graph.evaluation import Untraceable
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.graph.signatures import signature_of
from tf1compat.runtime.host import HostRun, Stages, plain
from tf1compat.runtime.plan import Plan, with_inner_ops
from tf1compat.runtime.staging import concrete_in
from tf1compat.runtime.trace import Trace

_WORTH_COMPILING = 20_000  # Ops run one by one in about the time that compiling takes.


def fetch(run: Any, tensor: Tensor) -> Any:
    """The value of a tensor that the present run does not depend on."""
    plan, env = Plan([tensor], [], []), {}  # type: ignore[var-annotated]
    Stages(plan).run(run, env)
    return run.value(tensor, plan, env)


def bound(op: Operation) -> Callable[[HostRun, list[Any]], Sequence[Any]]:
    """The op's kernel on NumPy values, with all that does not depend on them worked out."""
    rule, signature = op.definition, signature_of(op.type)
    if rule.initial_state or op.blocks:
        return lambda run, inputs: run.compute(op, inputs)
    kernel: Any = rule.kernel
    wanted, names = registry._wishes(kernel)
    attrs = {name: op.attrs[name] for name in names if name in op.attrs}
    if "run" not in wanted:
        kernel = functools.partial(kernel, *(np if x == "xp" else op for x in wanted), **attrs)
    places: Any = None
    if signature and any(argument.repeat for argument in signature.inputs):
        places = signature.group(range(len(op.inputs)), op.attrs)
    dtype = op.outputs[0].dtype.numpy if len(op.outputs) == 1 else None

    def call(run: HostRun, inputs: list[Any]) -> Sequence[Any]:
        if "run" in wanted:
            return folding.typed(op, registry.call(kernel, op, inputs, xp=np, run=run), np)
        if places:
            inputs = [inputs[at] if type(at) is int else [inputs[i] for i in at] for at in places]
        result = kernel(*inputs)
        if type(result) is np.ndarray and result.dtype is dtype:
            return (result,)
        return folding.typed(op, result, np)

    return call


def _suits_numpy(op: Operation) -> bool:
    rule = op.definition
    if rule.ref_inputs(op) or "forward" in op.attrs:
        return False
    if op.blocks and not rule.on_host(op):
        return not any(block.is_loop for block in op.blocks)
    strings = any(t.dtype.on_host for t in (*op.inputs, *op.outputs))
    return rule.kernel is None or rule.portable or rule.on_host(op) or strings


class _Program:
    """What all the calls of one block share."""

    def __init__(self, block: Block) -> None:
        self.block = block
        ops = list(with_inner_ops(block.ops))
        self.is_random = any(op.definition.initial_state for op in ops)
        self.is_pure = not self.is_random and not any(
            op.definition.ref_inputs(op) or (op.definition.stateful and op.type != "Assert")
            for op in ops
        )
        self.in_numpy = all(map(_suits_numpy, ops))
        self.known: dict[Tensor, Any] = {}
        self.steps = []
        literals: dict[Tensor, Any] = dict.fromkeys(block.captured)  # Those may be fed.
        for op in block.ops if self.in_numpy else ():
            fixed = [folding.fold(t, literals) for t in op.outputs]
            if fixed and all(value is not None for value in fixed):
                self.known.update(zip(op.outputs, fixed))
            elif op.definition.kernel is not None:
                self.steps.append((op, bound(op)))
        self.rows_seen = 0
        self.for_batches = self._vectorized() if self.is_pure else None

    def __call__(self, run: HostRun, params: Sequence[Any], captured: Mapping[Tensor, Any]) -> Any:
        env = {**self.known, **captured}
        env.update(zip(self.block.params, params))
        for op, kernel in self.steps:
            try:
                env.update(zip(op.outputs, kernel(run, [env[t] for t in op.inputs])))
            except OpError as error:
                error.op = error.op or op
                raise
            except (TypeError, ValueError, LookupError, ArithmeticError) as error:
                raise InvalidArgumentError.of(str(error), op) from error
        return [env[t] for t in self.block.results]

    def _vectorized(self) -> Any:
        block, concrete = self.block, concrete_in(self.block)
        given = [*block.params, *block.captured]
        if concrete is None or not concrete.isdisjoint(given):
            return None
        if any(t.dtype.on_host for t in given + block.results):
            return None
        if not all(shapes.is_full(t.dims) for t in block.params):
            return None

        def row(params: list[Any], captured: list[Any]) -> Any:
            trace = Trace({})
            return trace.call(block, params, dict(zip(block.captured, captured))), trace.healthy()

        return jax.jit(jax.vmap(row, (0, None)))


class _Programs(dict[Block, _Program]):
    def __missing__(self, block: Block) -> _Program:
        return self.setdefault(block, _Program(block))


def _program(block: Block) -> _Program:
    return block.results[0].graph.attachment(_Programs)[block]


class _ElementRun(HostRun):
    def call(
        self, block: Block, params: Sequence[Any], captured: Mapping[Tensor, Any]
    ) -> list[Any]:
        if block.results and (program := _program(block)).in_numpy:
            return program(self, params, captured)
        return super().call(block, params, captured)


class Function:
    """A block with the values that it captured, to call from any thread."""

    def __init__(self, run: Any, block: Block, captured: Mapping[Tensor, Any], live: bool) -> None:
        """`live` says that some of the captured values are variables, to be read at each call."""
        self.run, self.block = _ElementRun(run.state, run.session), block
        self.captured = {t: captured[t] for t in block.captured}
        self.program = _program(block)
        self.is_pure = self.program.is_pure and not live
        self.in_numpy = self.program.in_numpy and not live

    def __call__(self, params: Sequence[Any]) -> list[Any]:
        if self.in_numpy:
            with np.errstate(all="ignore"):
                return self.program(self.run, params, self.captured)
        return list(map(plain, self.run.detached().call(self.block, params, self.captured)))

    def wants_batch(self, rows: int) -> bool:
        """Whether `on_batch` pays, now that this many more rows have come."""
        program = self.program
        program.rows_seen += rows
        work = program.rows_seen * (len(program.steps) + 1)
        return program.for_batches is not None and (work > _WORTH_COMPILING or not self.in_numpy)

    def on_batch(self, columns: Sequence[Any]) -> list[Any] | None:
        """The results for all rows. None if any fails: calling row by row then gives the error."""
        try:
            with jax.enable_x64(True):
                results, healthy = self.program.for_batches(
                    list(columns), list(self.captured.values())
                )
        except (Untraceable, OpError, TypeError, NotImplementedError):
            self.program.for_batches = None
            return None
        return [np.asarray(result) for result in results] if np.asarray(healthy).all() else None
