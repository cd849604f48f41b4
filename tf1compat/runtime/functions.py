"""Calling a block once for each element of a dataset.

One element is little work, so a call costs more than its arithmetic. A block that NumPy can run
is therefore a list of bound kernels, and is compiled only for whole batches, once it has met many.
"""

from __future__ import annotations

import copy
import functools
from collections.abc import Mapping, Sequence
from typing import Any

import jax
import numpy as np

from tf1compat.errors import InvalidArgumentError, OpError
from tf1compat.graph import folding, registry, shapes
from tf1compat.graph.evaluation import Untraceable
from tf1compat.graph.nodes import Block, Operation, Tensor, ancestors, with_inner_ops
from tf1compat.ops.io.batches import rows, stacked
from tf1compat.ops.randomness import philox
from tf1compat.runtime.evaluator import block_plan
from tf1compat.runtime.failures import REPORTED, reported
from tf1compat.runtime.host import HostRun, Stages, plain
from tf1compat.runtime.plan import Plan
from tf1compat.runtime.pruning import pruned
from tf1compat.runtime.staging import Segment, concrete_in, needs_host
from tf1compat.runtime.state import State
from tf1compat.runtime.trace import Trace

_WORTH_COMPILING = 50_000  # Ops that run one by one in about the time that compiling takes.
_ELEMENTS_PER_OP = 500  # These take NumPy as long as a call does.


def fetch(run: Any, tensor: Tensor) -> Any:
    """The value of a tensor that the present run does not depend on."""
    plan, env = Plan([tensor], [], []), {}  # type: ignore[var-annotated]
    Stages(plan).run(run, env)
    return run.value(tensor, plan, env)


def _suits_numpy(op: Operation) -> bool:
    rule = op.definition
    if rule.ref_inputs(op) or op.forward:
        return False
    if op.blocks and not rule.on_host(op):
        return not any(block.is_loop for block in op.blocks)
    strings = any(t.dtype.on_host for t in (*op.inputs, *op.outputs))
    return rule.kernel is None or rule.portable or rule.on_host(op) or strings


class _Steps:
    """Ops of a block, to run in NumPy."""

    def __init__(self, block: Block, ops: Sequence[Operation], results: Sequence[Tensor]) -> None:
        self.params, self.results = block.params, results
        self.known: dict[Tensor, Any] = {}
        self.steps = []
        folded: dict[Tensor, Any] = dict.fromkeys(block.captured)  # Those may be fed.
        for op in ops:
            fixed = [folding.fold(t, folded) for t in op.outputs]
            if fixed and all(value is not None for value in fixed):
                self.known.update(zip(op.outputs, fixed))
            elif op.definition.kernel is not None:
                self.steps.append((op, bool(op.definition.initial_state or op.blocks)))

    def __call__(self, run: HostRun, params: Sequence[Any], captured: Mapping[Tensor, Any]) -> Any:
        env = {**self.known, **captured}
        env.update(zip(self.params, params))
        for op, has_state in self.steps:
            inputs = [env[t] for t in op.inputs]
            try:
                found = (
                    run.compute(op, inputs) if has_state else folding.compute(op, inputs, np, run)
                )
                env.update(zip(op.outputs, found))
            except REPORTED as error:
                raise reported(error, op)  # noqa: B904 (it sets the cause)
        return [env[t] for t in self.results]


class _ShapesVary(Exception):
    pass


def _parsers(block: Block) -> list[Operation]:
    """The ops that NumPy can run on a whole batch, straight from the block's parameters."""
    found, batched = [], {*block.params}
    for op in block.ops if all(shapes.is_full(t.dims) for t in block.params) else ():
        count = op.attrs.get("N", 1)
        if op.definition.on_batch and not op.control_inputs and batched >= {*op.inputs[:count]}:
            rest = op.inputs[count:]
            is_fixed = all(t.op.block is block.original and t.literal is not None for t in rest)
            if is_fixed and all(shapes.is_full(t.dims) for t in op.outputs):
                found.append(op)
                batched.update(op.outputs)
    return found


class _Vectorized:
    """A block in three parts: the parsing of a whole batch, a head that the host runs on each row,
    and a tail under jax.vmap.
    """

    def __init__(self, block: Block, varies: bool = False) -> None:
        """If the rows' shapes vary, the head goes on until they are known."""
        self.varies, self.parsers = varies, _parsers(block)
        parsed = [t for op in self.parsers for t in op.outputs]
        rest = [
            op
            for op in block.ops
            if op not in self.parsers and set(block.params).isdisjoint(op.outputs)
        ]
        loose = (op for op in rest if not all(shapes.is_full(t.dims) for t in op.inputs))
        for_host = set(ancestors([*filter(needs_host, rest), *(loose if varies else ())]))
        head = [op for op in rest if op in for_host]
        self.block, self.tail = block, copy.copy(block)
        self.tail.ops = [op for op in rest if op not in for_host]
        self.head = _Steps(block, head, [])
        self.head.params = [*block.params, *parsed]
        made = {*self.head.params, *(t for op in head for t in op.outputs)} - set(self.head.known)
        self.inputs = list({t: None for op in self.tail.ops for t in op.inputs if t in made})
        self.outputs = [t for t in block.results if t not in made and not t.dtype.on_host]
        self.head.results = list(dict.fromkeys(t for t in self.inputs + block.results if t in made))
        self.captured = [t for t in block.captured if not t.dtype.on_host]
        self.random = [key for op in self.tail.ops for key in op.written_state()]
        self.row_shapes: Any = None
        concrete = concrete_in(self.tail)
        self.usable = (
            concrete is not None
            and concrete.isdisjoint([*made, *block.captured])
            and bool(self.inputs if self.outputs else self.parsers)
            and {*self.outputs, *self.head.results}.issuperset(block.results)
            and all(map(_suits_numpy, with_inner_ops(head)))
        )
        self.compiled = jax.jit(jax.vmap(self._row, (0, 0, None)))

    def _row(self, inputs: list[Any], states: list[Any], captured: list[Any]) -> Any:
        plan, trace = block_plan(self.block, dict.fromkeys(self.block.captured)), Trace({})
        trace.state.update(zip(self.random, states))
        env = self.head.known | dict(zip(self.inputs + self.captured, inputs + captured))
        trace.evaluate(Segment(plan, self.tail.ops, concrete=concrete_in(self.tail) or ()), env)
        return [trace.value(t, plan, env) for t in self.outputs], trace.healthy()

    def parsed(self, params: Sequence[Any]) -> list[Any]:
        """The head's parameters, from the block's."""
        given = dict(zip(self.block.params, params))
        for op in self.parsers:
            inputs = [given[t] if t in given else t.literal for t in op.inputs]
            found = registry.call(op.definition.on_batch, op, inputs)  # type: ignore[arg-type]
            given.update(zip(op.outputs, folding.typed(op, found, np)))
        return [*given.values()]

    def __call__(
        self, columns: Sequence[Any], captured: Mapping[Tensor, Any], turns: Sequence[int]
    ) -> Any:
        """The results from the head's. None if a row fails a check, or JAX cannot do this."""
        env = dict(zip(self.head.results, columns))
        inputs = [env[t] for t in self.inputs]
        if not self.outputs:
            return [env[t] for t in self.block.results]
        self.row_shapes = self.row_shapes or [x.shape[1:] for x in inputs]
        if self.row_shapes != [x.shape[1:] for x in inputs]:  # Compiling for each would not pay.
            raise _ShapesVary
        states = [philox.state_for_turn(op, np.array(turns)) for op in self.random]
        try:
            with jax.enable_x64(True):
                outputs, healthy = self.compiled(
                    inputs, states, [captured[t] for t in self.captured]
                )
        except (Untraceable, OpError, TypeError, NotImplementedError):
            self.usable = False
            return None
        env.update(zip(self.outputs, map(np.asarray, outputs)))
        return [env[t] for t in self.block.results] if np.asarray(healthy).all() else None


def _is_timeless(op: Operation, is_once: bool) -> bool:
    """Whether it is all one when, and how often, the op runs.

    A seeded op must draw as much for each element. The element's turn then says where it starts.
    """
    rule = op.definition
    if rule.initial_state:
        is_regular = is_once and all(shapes.is_full(t.dims) for t in op.outputs)
        return "seed2" in op.attrs and (is_regular or not philox.is_seeded(op))
    return not rule.ref_inputs(op) and (not rule.stateful or rule.only_checks)


class _Program:
    """What all the calls of one block share."""

    def __init__(self, block: Block) -> None:
        block = pruned(block, block.results) if block is block.original else block
        ops = list(with_inner_ops(block.ops))
        self.block, once = block, {*block.ops}
        self.is_timeless = all(_is_timeless(op, op in once) for op in ops)
        self.seeded = [op for op in ops if "seed2" in op.attrs and philox.is_seeded(op)]
        self.steps = (
            _Steps(block, block.ops, block.results) if all(map(_suits_numpy, ops)) else None
        )
        self.rows_seen = 0
        elements = sum(shapes.count(t.dims) or 0 for op in ops if op.inputs for t in op.outputs)
        self.work = len(block.ops) + elements // _ELEMENTS_PER_OP

    @functools.cached_property
    def vectorized(self) -> _Vectorized:
        return _Vectorized(self.block)


class _Programs(dict[Block, _Program]):
    def __missing__(self, block: Block) -> _Program:
        return self.setdefault(block, _Program(block))


def _program(block: Block) -> _Program:
    return block.results[0].graph.attachment(_Programs)[block]


class _ElementRun(HostRun):
    def call(
        self, block: Block, params: Sequence[Any], captured: Mapping[Tensor, Any]
    ) -> list[Any]:
        if block.results and (steps := _program(block).steps):
            return steps(self, params, captured)
        return super().call(block, params, captured)


class Function:
    """A block with the values that it captured, to call from any thread."""

    def __init__(self, run: Any, block: Block, captured: Mapping[Tensor, Any], live: bool) -> None:
        """`live` says that some of the captured values are variables, to be read at each call."""
        self.run, self.block = _ElementRun(run.state, run.session), block
        self.captured = {t: captured[t] for t in block.captured}
        self.program = _program(block)
        self.is_timeless = self.program.is_timeless and not live
        self.steps = None if live else self.program.steps

    def __call__(self, params: Sequence[Any], turn: int | None = None) -> list[Any]:
        """`turn` counts the elements before this one. Without it, calls must come in order."""
        run = self._run_for(turn)
        if self.steps:
            with np.errstate(all="ignore"):
                return self.steps(run, params, self.captured)
        return list(map(plain, run.detached().call(self.block, params, self.captured)))

    def _run_for(self, turn: int | None) -> _ElementRun:
        if turn is None or not self.program.seeded:
            return self.run
        state = State()
        for op in self.program.seeded:
            state.store(op, philox.state_for_turn(op, turn))
        return _ElementRun(state, self.run.session)

    def on_batch(self, pairs: list[tuple[Any, int]], source: Any) -> Sequence[Any]:
        """The stacked results for items and their turns. The loader `source` makes parameters."""
        program, turns = self.program, [turn for _, turn in pairs]
        program.rows_seen += len(pairs)
        work = program.rows_seen * program.work
        if (work > _WORTH_COMPILING or not self.steps) and (parts := program.vectorized).usable:
            try:
                if results := parts(self._head(parts, pairs, source), self.captured, turns):
                    return results
            except _ShapesVary:  # Such as images that have yet to be resized.
                program.vectorized = _Vectorized(program.block, varies=True)
                program.vectorized.usable &= not parts.varies
            except OpError:  # One row at a time gives the right error.
                pass
        return stacked(source.each(lambda pair: self(source.one(pair[0]), pair[1]), pairs))

    def _head(self, parts: _Vectorized, pairs: list[tuple[Any, int]], source: Any) -> Any:
        head, load = parts.head, source.one
        if (parts.parsers or not head.steps) and all(shapes.is_full(t.dims) for t in head.params):
            columns = parts.parsed(source.many([item for item, _ in pairs]))
            if not head.steps:
                return head(self.run, columns, self.captured)
            pairs = [(index, turn) for index, (_, turn) in enumerate(pairs)]
            load = functools.partial(rows, columns)

        def row(pair: tuple[Any, int]) -> Any:
            with np.errstate(all="ignore"):
                return head(self._run_for(pair[1]), load(pair[0]), self.captured)

        found = source.each(row, pairs)
        try:
            return stacked(found)
        except InvalidArgumentError:
            raise _ShapesVary from None
