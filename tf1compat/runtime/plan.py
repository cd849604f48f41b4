"""Which ops a run needs, and in what order they take effect."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from tf1compat.errors import InvalidArgumentError, UnimplementedError
from tf1compat.graph import registry
from tf1compat.graph.nodes import Block, Operation, Tensor


class Plan:
    """The ops behind `outputs` and `targets`, as one sequence.

    Every op that can run before a write to a variable does, and writes come in order of creation.
    That is one of the orders that TensorFlow may choose, and here it is the same every time.
    """

    def __init__(
        self,
        outputs: Sequence[Tensor],
        targets: Sequence[Operation],
        feeds: Collection[Tensor],
        block: Block | None = None,
        live: Collection[Tensor] = (),
    ) -> None:
        self.outputs, self.block = list(outputs), block
        self.feeds, self._given = set(feeds), {*feeds, *live}
        needed = self._prune([*(t.op for t in outputs if t not in self._given), *targets])
        _check_supported(needed)
        # Tensors that stand for a variable. It is read when an op that computes consumes them.
        self.aliases: dict[Tensor, Operation] = {t: t.variable for t in live if t.variable}
        for op in needed:
            self._find_alias(op)
        self.ops = self._schedule(needed)

    def predecessors(self, op: Operation) -> Iterator[Operation]:
        yield from (t.op for t in op.inputs if t not in self._given)
        for other in op.control_inputs:
            if self.block is None or other.block is self.block:
                yield other

    def is_literal(self, tensor: Tensor) -> bool:
        op = tensor.op
        return not op.inputs and "value" in op.attrs and tensor not in self._given

    def is_inert(self, op: Operation) -> bool:
        """Whether the op only orders others, names a variable or holds a literal."""
        if op.definition.kernel is None or (op.outputs and self.is_literal(op.outputs[0])):
            return True
        return bool(op.outputs) and op.outputs[0] in self.aliases and not op.definition.refs

    def reads(self, op: Operation) -> list[Operation]:
        if self.is_inert(op):
            return []
        return [self.aliases[t] for t in op.inputs if t in self.aliases]

    def _prune(self, roots: list[Operation]) -> list[Operation]:
        found: set[Operation] = set()
        while roots:
            op = roots.pop()
            if op in found or (op.outputs and self._given.issuperset(op.outputs)):
                continue
            if op.block is not self.block:
                message = f"'{op.name}' was made inside a branch or loop, and is used outside it."
                raise InvalidArgumentError.of(message + " Return it from the function.", op)
            found.add(op)
            roots += self.predecessors(op)
        return sorted(found, key=lambda op: op.id)

    def _find_alias(self, op: Operation) -> None:
        for index in op.definition.ref_inputs(op):
            if op.inputs[index] not in self.aliases:
                message = f"Cannot change the variable {op.inputs[index].name}, which is fed."
                raise InvalidArgumentError.of(message, op)
        for tensor in op.outputs[:1]:
            origin = tensor.variable is op or (op.inputs and op.inputs[0] in self.aliases)
            if tensor.variable and origin and tensor not in self.feeds:
                self.aliases[tensor] = tensor.variable

    def _schedule(self, ops: list[Operation]) -> list[Operation]:
        members, waiting, followers = set(ops), {}, defaultdict(list)
        for op in ops:
            # A variable that is made from another one waits for that one's first value.
            firsts = (variable.initializer for variable in self.reads(op))
            before = {*self.predecessors(op), *(i for i in firsts if i and i.id < op.id)} & members
            waiting[op] = len(before)
            for other in before:
                followers[other].append(op)

        def ranked(op: Operation) -> tuple[bool, int, Operation]:
            return bool(op.written_variables()), op.id, op

        ready, order = sorted(ranked(op) for op in ops if not waiting[op]), []
        while ready:
            order.append(heapq.heappop(ready)[2])
            for op in followers[order[-1]]:
                waiting[op] -= 1
                if not waiting[op]:
                    heapq.heappush(ready, ranked(op))
        return order


def with_inner_ops(ops: Sequence[Operation]) -> Iterator[Operation]:
    for op in ops:
        yield op
        for block in op.blocks:
            yield from with_inner_ops(block.ops)


def _check_supported(ops: Sequence[Operation]) -> None:
    lacking: dict[str, Operation] = {}
    for op in with_inner_ops(ops):
        if op.definition is registry.UNDEFINED:
            lacking.setdefault(op.type, op)
        for name in op.definition.unhonoured(op):
            lacking.setdefault(f"{op.type} with {name}={op.attrs[name]!r}", op)
    if lacking:
        listed = ", ".join(f"{what} (node '{op.name}')" for what, op in sorted(lacking.items()))
        message = f"tf1compat does not support these ops, which this run needs: {listed}"
        raise UnimplementedError.of(message, next(iter(lacking.values())))
