"""Which ops a run needs, and in what order they take effect."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from tf1compat.errors import InvalidArgumentError, UnimplementedError
from tf1compat.graph import registry
from tf1compat.graph.nodes import Block, Operation, Tensor, with_inner_ops
from tf1compat.runtime.pruning import needed_ops
from tf1compat.runtime.schedule import Schedule


class Plan:
    """The ops behind `outputs` and `targets`, as one sequence."""

    def __init__(
        self,
        outputs: Sequence[Tensor],
        targets: Sequence[Operation],
        feeds: Collection[Tensor],
        block: Block | None = None,
        live: Collection[Tensor] = (),
    ) -> None:
        self.outputs, self.block = list(outputs), block and block.original
        self.feeds, self._given = set(feeds), {*feeds, *live}
        if block and block is not block.original:
            needed = [op for op in block.ops if self._given.isdisjoint(op.outputs)]
        else:
            needed = needed_ops(outputs, targets, self._given.__contains__, block)
        _check_supported(needed, feeds)
        # Tensors that stand for a variable. It is read when an op that computes consumes them.
        self.aliases: dict[Tensor, Operation] = {t: t.variable for t in live if t.variable}
        for op in needed:
            self._find_alias(op)
        schedule = Schedule(needed, self.predecessors, self.reads)
        self.handovers = schedule.handovers
        early = {filler for filler, _ in self.handovers}
        self.ops = [op.variant(waits=False) if op in early else op for op in schedule.order]
        self.entries = {t for op in self.ops for t in op.inputs if t is t.op.entry}
        self.overtaken = self._overtaken()

    def predecessors(self, op: Operation) -> Iterator[Operation]:
        yield from (t.op for t in op.inputs if t not in self._given)
        for other in op.control_inputs:
            if self.block is None or other.block is self.block:
                yield other

    def is_literal(self, tensor: Tensor) -> bool:
        return tensor.op.definition.is_literal and tensor not in self._given

    def is_inert(self, op: Operation) -> bool:
        """Whether the op only orders others, names a variable or holds a literal."""
        if op.definition.kernel is None or (op.outputs and self.is_literal(op.outputs[0])):
            return True
        return bool(op.outputs) and op.outputs[0] in self.aliases and not op.definition.refs

    def reads(self, op: Operation) -> list[Operation]:
        if self.is_inert(op):
            return []
        return [self.aliases[t] for t in op.inputs if t in self.aliases]

    def _find_alias(self, op: Operation) -> None:
        for index in op.definition.ref_inputs(op):
            if op.inputs[index] not in self.aliases:
                message = f"Cannot change the variable {op.inputs[index].name}, which is fed."
                raise InvalidArgumentError.of(message, op)
        for tensor in op.outputs[:1]:
            origin = tensor.variable is op or (op.inputs and op.inputs[0] in self.aliases)
            if tensor.variable and origin and tensor not in self.feeds:
                self.aliases[tensor] = tensor.variable

    def _overtaken(self) -> set[Operation]:
        """The ops that read a variable which is then changed before their gradient is taken."""
        place = {op: index for index, op in enumerate(self.ops)}
        found: set[Operation] = set()
        written: dict[Operation, int] = {}
        for index, op in enumerate(self.ops):
            if op.forward in place:
                if any(written.get(v, -1) > place[op.forward] for v in self.reads(op)):
                    found.add(op.forward)
            written.update(dict.fromkeys(op.written_variables(), index))
        return found


def _check_supported(ops: Sequence[Operation], feeds: Collection[Tensor]) -> None:
    lacking: dict[str, Operation] = {}
    for tensor in feeds:
        if (loop := tensor.op.attrs.get("_inside")) and loop in ops:
            lacking["feeding one step of static_rnn while others are computed"] = tensor.op
    for op in with_inner_ops(ops):
        if op.definition is registry.UNDEFINED:
            lacking.setdefault(op.type, op)
        for name in op.definition.unhonoured(op):
            lacking.setdefault(f"{op.type} with {name}={op.attrs[name]!r}", op)
    if lacking:
        listed = ", ".join(f"{what} (node '{op.name}')" for what, op in sorted(lacking.items()))
        message = f"tf1compat does not support these ops, which this run needs: {listed}"
        raise UnimplementedError.of(message, next(iter(lacking.values())))
