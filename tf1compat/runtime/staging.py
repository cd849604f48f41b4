"""Cutting a plan into stages, which alternate between the host and compiled code.

A cut is needed at an op that only the host can run, and where computed data decides a shape.
Such a tensor is *pinned*: an earlier stage computes it, and its value joins the key under which
the later stage is compiled.
"""

from __future__ import annotations

import functools
import os
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tf1compat.graph import shapes
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.runtime.plan import Plan
from tf1compat.runtime.step import Step

_SHAPE_SIZE = 8  # A tensor with more elements than this is data, not a shape.


@dataclass
class Segment:
    """Ops to evaluate one after another."""

    plan: Plan
    ops: list[Operation]
    on_host: bool = False
    outputs: list[Tensor] = field(default_factory=list)
    # Tensors that a trace must hold as NumPy values.
    concrete: Collection[Tensor] = ()
    # Ops to evaluate under jax.vjp, with the inputs whose gradients later ops ask for.
    taped: dict[Operation, list[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.active = [op for op in self.ops if not self.plan.is_inert(op)]

    @functools.cached_property
    def steps(self) -> list[Step]:
        return [Step(op, self.plan, self.concrete) for op in self.active]

    @functools.cached_property
    def label(self) -> str:
        last = self.active[-1]
        place = f"{os.path.basename(last.source.file)}:{last.source.number}"
        return f"{len(self.active)} ops up to '{last.name}' ({place})"

    def elements_made(self, env: Mapping[Tensor, Any]) -> int:
        return sum(getattr(env.get(t), "size", 0) for op in self.active for t in op.outputs)


def taped_by(plan: Plan, ops: Sequence[Operation]) -> dict[Operation, list[int]]:
    """A plain op that a write has overtaken is left out, and its gradient reads the new value."""
    wanted = defaultdict(set)
    for op in ops:
        forward = None if "lookups" in op.attrs else op.forward
        if forward and (forward.blocks or forward not in plan.overtaken):
            wanted[forward].update(op.attrs["wanted"])
    return {op: sorted(indices) for op, indices in wanted.items()}


def needs_host(op: Operation) -> bool:
    op = op.primal
    if op.definition.on_host(op):
        return True
    # A trace can hold a literal string, but no other.
    passed = [*(t for t in op.inputs if t.literal is None), *op.outputs]
    if not op.definition.is_literal and any(t.value_dtype.on_host for t in passed):
        return True
    return any(concrete_in(block) is None for block in op.blocks)


class _Demands(dict[Block, set[Tensor] | None]):
    pass


def concrete_in(block: Block) -> set[Tensor] | None:
    """What must be concrete to trace a block inline, or None if that cannot be done."""
    if not block.ops:
        return set()
    cache = block.ops[0].graph.attachment(_Demands)
    if block not in cache:
        cache[block] = _find_concrete(block)
    return cache[block]


def _find_concrete(block: Block) -> set[Tensor] | None:
    demanded: set[Tensor] = set()
    for op in reversed(block.ops):
        if needs_host(op):
            return None
        demanded.update(static_inputs(op))
        if not demanded.isdisjoint(op.outputs) and not op.definition.shape_only:
            if not op.definition.foldable:
                return None
            demanded.update(op.inputs)
    written = {variable for op in block.ops for variable in op.written_variables()}
    return None if any(t.variable in written for t in demanded) else demanded


def static_inputs(op: Operation) -> list[Tensor]:
    op = op.primal
    inner = [t for block in op.blocks for t in block.captured if t in (concrete_in(block) or ())]
    return [*(op.inputs[i] for i in op.definition.static_inputs(op)), *inner]


def _is_small(tensor: Tensor) -> bool:
    return shapes.is_full(tensor.dims) and (shapes.count(tensor.dims) or 0) <= _SHAPE_SIZE


class _Placement:
    """Decides, for each op, between the host and compiled code."""

    def __init__(
        self,
        plan: Plan,
        ops: Sequence[Operation],
        outputs: Sequence[Tensor],
        untraceable: Collection[Operation],
    ) -> None:
        self.plan, self.members = plan, set(ops)
        active = [op for op in ops if not plan.is_inert(op)]
        self.host = {op for op in active if needs_host(op) or op.primal in untraceable}
        self.known: set[Operation] = set()  # Follow from literals and shapes alone.
        self.shape_like: set[Operation] = set()  # Small, and follow from shapes in part.
        self.light: set[Operation] = set()  # Cheap in NumPy, with their inputs on the host.
        self.fed: set[Operation] = set()
        for op in active:
            if op not in self.host:
                self._classify(op)
        self.concrete: set[Tensor] = set()
        self.pinned: set[Tensor] = set()
        self._place(active, set(outputs))

    def producer(self, tensor: Tensor) -> Operation | None:
        given = tensor in self.plan.feeds or tensor in self.plan.aliases
        return None if given or tensor.op not in self.members else tensor.op

    def _classify(self, op: Operation) -> None:
        rule, refs = op.definition, op.definition.ref_inputs(op)
        data = [t for i, t in enumerate(op.inputs) if i not in refs and not self.plan.is_literal(t)]
        producers = [self.producer(t) for t in data]
        if rule.shape_only or (rule.foldable and self.known.issuperset(producers)):
            self.known.add(op)
        mixes = rule.foldable and not self.shape_like.isdisjoint(producers)
        if rule.shape_only or (mixes and all(map(_is_small, [*op.inputs, *op.outputs]))):
            self.shape_like.add(op)
        if any(producer is None or producer in self.fed for producer in producers):
            self.fed.add(op)
        at_hand = all(p is None or p in self.light or p in self.host for p in producers)
        reads_variable = any(t in self.plan.aliases for t in data)
        if rule.portable and not rule.heavy and at_hand and not reads_variable:
            self.light.add(op)

    def _place(self, active: list[Operation], outputs: set[Tensor]) -> None:
        """Light ops follow their consumers. Initializers have none, so they are never compiled."""
        for_host: set[Tensor] = set()
        for_device = {t for t in outputs if t.op in self.fed}
        for op in reversed(active):
            folded = op in self.known or op in self.shape_like
            demanded = self.concrete.intersection(op.outputs)
            if op in self.light and (
                (demanded and not folded)
                or not for_host.isdisjoint(op.outputs)
                or for_device.isdisjoint(op.outputs)
            ):
                self.host.add(op)
            if op in self.host:
                for_host.update(op.inputs)
                continue
            for_device.update(op.inputs)
            self.concrete.update(static_inputs(op))
            if demanded and not folded:
                self.pinned |= demanded
            elif demanded and not op.definition.shape_only:
                self.concrete.update(op.inputs)


def cut(
    plan: Plan,
    ops: Sequence[Operation],
    outputs: Sequence[Tensor],
    untraceable: Collection[Operation],
) -> list[Segment]:
    """As few stages as the dependencies allow. Even levels are the host's."""
    placement = _Placement(plan, ops, outputs, untraceable)
    edges = _edges(plan, ops, placement)

    def parity(op: Operation, level: int) -> int:
        return 0 if plan.is_inert(op) else (level + (op not in placement.host)) % 2

    levels: dict[Operation, int] = {}
    for op in ops:
        earliest = max((levels[other] + gap for other, gap in edges[op].items()), default=0)
        levels[op] = earliest + parity(op, earliest)
    # Compiled ops then move as late as they can, which brings gradients and their ops together.
    latest = dict.fromkeys(ops, max(levels.values(), default=0))
    for op in reversed(ops):
        if op not in placement.host:
            levels[op] = latest[op] - parity(op, latest[op])
        for other, gap in edges[op].items():
            latest[other] = min(latest[other], levels[op] - gap)

    groups = defaultdict(list)
    for op in ops:
        groups[levels[op]].append(op)
    crossing = {t for op in ops for t in op.inputs if levels.get(t.op) != levels[op]}
    crossing.update(outputs)
    # Known sizes stay concrete from stage to stage: they may be the trip count of a loop.
    sizes = {t for t in crossing if t.op in placement.known and t.dtype.is_integer and _is_small(t)}
    segments = []
    for level, members in sorted(groups.items()):
        made = (t for op in members for t in op.products if placement.producer(t))
        on_host = level % 2 == 0
        segment = Segment(
            plan,
            members,
            on_host,
            outputs=[t for t in made if t in crossing and not plan.is_literal(t)],
            concrete=placement.concrete | sizes,
            taped=taped_by(plan, plan.ops if on_host else members),
        )
        if segment.active:
            segments.append(segment)
    return segments


def _edges(
    plan: Plan, ops: Sequence[Operation], placement: _Placement
) -> dict[Operation, dict[Operation, int]]:
    """For each op, those that it follows, with 1 where it needs a later stage than theirs."""
    edges = {}
    writer: dict[Operation, Operation] = {}
    readers: dict[Operation, list[Operation]] = defaultdict(list)
    for op in ops:
        before = {other: 0 for other in plan.predecessors(op) if other in placement.members}
        before.update({a: 0 for a, b in plan.handovers if b == op and a in edges})
        before.update({writer[v]: 0 for v in plan.reads(op) if v in writer})
        if op not in placement.host and not plan.is_inert(op):
            for tensor in op.inputs:
                if tensor in placement.pinned and placement.producer(tensor):
                    before[tensor.op] = 1
                elif tensor in placement.concrete and plan.aliases.get(tensor) in writer:
                    before[writer[plan.aliases[tensor]]] = 1
        for variable in op.written_variables():
            before = dict.fromkeys(readers.pop(variable, ()), 0) | before
            writer[variable] = op
        for variable in plan.reads(op):
            readers[variable].append(op)
        edges[op] = before
    return edges
