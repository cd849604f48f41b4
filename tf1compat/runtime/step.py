"""What evaluating an op needs to know, worked out once for each plan."""

from __future__ import annotations

import contextlib
from collections.abc import Collection
from typing import Any

from tf1compat.graph import folding, registry, shapes
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.runtime.plan import Plan


class Step:
    def __init__(self, op: Operation, plan: Plan, concrete: Collection[Tensor]) -> None:
        self.op, rule = op, op.definition
        self.refs = rule.ref_inputs(op)
        self.inputs = [None if i in self.refs else t for i, t in enumerate(op.inputs)]
        self.outputs = [
            (i, t)
            for i, t in enumerate(op.outputs)
            if t not in plan.feeds and t not in plan.aliases
        ]
        # The state to note beforehand, if a gradient may have to run the op again.
        self.remembered: tuple[Operation, ...] | None = None
        if op.entry in plan.entries:
            read = plan.reads(op) if op in plan.overtaken else ()
            self.remembered = tuple(dict.fromkeys([*op.written_state(), *read]))
        self.exact = any(t in concrete for t in op.outputs)
        opaque = not rule.shape or rule.host or rule.stateful or op.blocks or op.forward
        # Whether building the op left some of its inputs' shapes unchecked.
        self.is_loose = not opaque and not all(shapes.is_full(t.dims) for t in op.inputs)
        self._static, self._checked = rule.static_inputs(op), list[Any]()

    def check_shapes(self, inputs: list[Any]) -> None:
        """JAX and NumPy allow more than TensorFlow. The shape rule knows what it would refuse."""
        if not all([hasattr(value, "dtype") for value in inputs]):
            return
        op, seen = self.op, [value.shape for value in inputs]
        seen += [inputs[index].tolist() for index in self._static]
        if seen != self._checked:
            with contextlib.suppress(registry.UnknownRank):
                registry.call(op.definition.shape, op, [*map(folding.StandIn, op.inputs, inputs)])  # type: ignore[arg-type]
            self._checked = seen
