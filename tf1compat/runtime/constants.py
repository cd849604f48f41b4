"""Arithmetic on large constants, which is the same in every run and so is done once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.runtime import placement
from tf1compat.runtime.evaluator import Env
from tf1compat.runtime.plan import Plan
from tf1compat.runtime.staging import Segment

_SMALLEST = 1 << 14  # Elements.


def split(
    plan: Plan, ops: Sequence[Operation], outputs: Sequence[Tensor]
) -> tuple[list[Operation], Segment | None]:
    """The ops to run each time, and those whose results can be kept."""
    fixed: dict[Operation, None] = {}
    large: set[Operation] = set()  # What follows from small constants is cheaper to compute.
    for op in ops:
        is_given = any(t in plan.feeds for t in (*op.inputs, *op.outputs))
        if op.definition.foldable and not (is_given or op.control_inputs):
            if all(t.op in fixed for t in op.inputs) and not any(
                t.dtype.on_host for t in op.outputs
            ):
                fixed[op] = None
                is_large = op.definition.is_literal and op.outputs[0].literal.size >= _SMALLEST
                if is_large or any(t.op in large for t in op.inputs):
                    large.add(op)
    kept = {op for op in large if not op.definition.is_literal}
    rest = [op for op in ops if op not in kept]
    used = dict.fromkeys([*(t for op in rest for t in op.inputs), *outputs])
    if not kept:
        return rest, None
    needed = set(kept)
    for op in reversed(fixed):
        needed.update(t.op for t in op.inputs if op in needed)
    once = [op for op in fixed if op in needed]
    return rest, Segment(plan, once, on_host=True, outputs=[t for t in used if t.op in kept])


class ConstantStage:
    def __init__(self, segment: Segment, for_device: set[Tensor]) -> None:
        self.segment, self._for_device = segment, for_device
        self._has_run = False
        self._results: Env = {}

    def run(self, run: Any, env: Env) -> None:
        results = self._results
        if not results:
            made: Env = {}
            run.evaluate(self.segment, made)
            results = {tensor: made[tensor] for tensor in self.segment.outputs}
            if self._has_run:  # An initializer runs once, and should not hold on to memory.
                moved = self._for_device.intersection(results)
                self._results = results | {t: placement.to_device(results[t]) for t in moved}
            self._has_run = True
        env.update(results)
