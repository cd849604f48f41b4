"""The ops that some tensors need. An op with blocks is narrowed to the results that are needed."""

from __future__ import annotations

import copy
import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tf1compat.errors import InvalidArgumentError
from tf1compat.graph.nodes import Block, Operation, Tensor


class _Narrowed(NamedTuple):
    op: Operation
    inputs: list[int]  # The positions that are left of the whole op's.
    outputs: list[int]


class _Narrowings(dict[Any, _Narrowed]):
    """Kept for the graph's life, so that equal runs share their blocks and thus their programs."""


class _Demand:
    def __init__(self, is_given: Callable[[Tensor], bool], block: Block | None) -> None:
        self.is_given, self.block = is_given, block
        self.outputs: dict[Operation, set[int]] = {}
        self.differentiated: dict[Operation, set[int]] = defaultdict(set)
        self.pending: list[tuple[int, Operation]] = []

    def add(self, op: Operation, outputs: Iterable[int] = ()) -> None:
        if op.block is not self.block:
            message = f"'{op.name}' was made inside a branch or loop, and is used outside it."
            raise InvalidArgumentError.of(message + " Return it from the function.", op)
        if op not in self.outputs:
            self.outputs[op] = set()
            heapq.heappush(self.pending, (-op.id, op))
        self.outputs[op].update(outputs)

    def has(self, tensor: Tensor) -> bool:
        return self.is_given(tensor) or tensor.value_index in self.outputs.get(tensor.op, ())

    def add_tensors(self, tensors: Iterable[Tensor]) -> None:
        for tensor in tensors:
            if tensor is tensor.op.entry and not self.is_given(tensor):
                self.add(tensor.op, range(len(tensor.op.outputs)))  # A block replays all of it.
                self.differentiated[tensor.op].update(range(len(tensor.op.inputs)))
            elif not self.is_given(tensor):
                self.add(tensor.op, [tensor.value_index])

    def add_ops(self, ops: Iterable[Operation]) -> None:
        for op in ops:
            is_fed = bool(op.outputs) and all(map(self.is_given, op.outputs))
            if not is_fed and (self.block is None or op.block is self.block):
                self.add(op, range(len(op.outputs)))

    def add_gradient(self, op: Operation) -> None:
        """A gradient runs on whatever is left of the op that it differentiates."""
        holder, shared = op.primal, len(op.primal.inputs)
        self.add_tensors(t for t in op.inputs[shared:] if t is not holder.entry)
        while op.forward:
            self.differentiated[holder].update(i for i in op.attrs["wanted"] if i < shared)
            self.add(holder, op.attrs["given"] if op.forward is holder else ())
            op = op.forward


def needed_ops(
    outputs: Iterable[Tensor],
    targets: Iterable[Operation],
    is_given: Callable[[Tensor], bool],
    block: Block | None = None,
) -> list[Operation]:
    """In order of creation."""
    demand = _Demand(is_given, block)
    demand.add_tensors(outputs)
    demand.add_ops(target.original for target in targets)
    narrowed: dict[Operation, _Narrowed] = {}
    while demand.pending:  # Latest first, so all that is asked of an op is known by its turn.
        op = heapq.heappop(demand.pending)[1]
        if op.definition.carried:
            narrowed[op] = _narrowed(op, demand.outputs[op], demand.differentiated[op])
            op = narrowed[op].op
        if op.forward and op.primal.definition.carried and op.primal.block is block:
            demand.add_gradient(op)
        else:
            spare = op.attrs.get("_spare", ())
            demand.add_tensors(t for i, t in enumerate(op.inputs) if i not in spare)
        demand.add_ops(op.control_inputs)

    def final(op: Operation) -> Operation:
        if op.forward and op.primal in narrowed and op not in narrowed:
            final(op.forward)
            narrowed[op] = _narrowed_gradient(op, narrowed[op.forward])
        if absent := [i for i in op.attrs.get("_spare", ()) if not demand.has(op.inputs[i])]:
            inputs = [_zeros(t, block) if i in absent else t for i, t in enumerate(op.inputs)]
            return op.variant(inputs=inputs)
        return narrowed[op].op if op in narrowed else op

    return [final(op) for op in sorted(demand.outputs, key=lambda op: op.id)]


def pruned(block: Block, results: Sequence[Tensor]) -> Block:
    """The block with only these results."""
    home, part = block.original, copy.copy(block)
    part.hold(results, needed_ops(results, [], lambda t: t.op.block is not home, home))
    return part


def _narrowed(op: Operation, outputs: Collection[int], inputs: Collection[int]) -> _Narrowed:
    # A gradient that is built after a run gives the op its entry.
    known = op.graph.attachment(_Narrowings)
    key = op, op.entry, frozenset(outputs), frozenset(inputs)
    if key not in known:
        found = _narrow(op, set(outputs), set(inputs))
        known[key] = known.setdefault((op, op.entry, *found.outputs, None, *found.inputs), found)
    return known[key]


def _narrow(op: Operation, outputs: set[int], inputs: set[int]) -> _Narrowed:
    assert op.definition.carried
    carried, leading = op.definition.carried(op), op.attrs["leading"]
    whole = {name: value for name, value in op.attrs.items() if isinstance(value, Block)}
    parameters = max(len(block.params) for block in whole.values())
    # An input that no parameter takes steers the op, and the first sequence gives a scan's length.
    inputs |= {*range(parameters, leading), *range(carried, parameters)[:1]}
    while True:
        outputs |= {i for i in inputs if i < carried}
        inputs |= {i for i in outputs if i < carried}
        blocks = {
            name: pruned(b, b.results if name == "test" else _picked(b.results, sorted(outputs)))
            for name, b in whole.items()
        }
        used = {i for b in blocks.values() for i, t in enumerate(b.params) if t.op in b.ops}
        if used <= inputs:
            break
        inputs |= used

    captured = {tensor for block in blocks.values() for tensor in block.captured}
    kept = [i for i, t in enumerate(op.inputs) if i in inputs or (i >= leading and t in captured)]
    is_same = all(
        [*map(id, blocks[name].ops)] == [*map(id, block.ops)] for name, block in whole.items()
    )
    if is_same and (len(kept), len(outputs)) == (len(op.inputs), len(op.outputs)):
        return _Narrowed(op, kept, sorted(outputs))
    for block in blocks.values():
        block.params = [t for i, t in enumerate(block.params) if i in inputs]
    counts = {"leading": leading, "carried": carried}
    counts = {k: sum(i < n for i in kept) for k, n in counts.items() if k in op.attrs}
    awaited = [other for block in blocks.values() for other in block.waits_for]
    part = op.variant(
        inputs=_picked(op.inputs, kept),
        outputs=_picked(op.outputs, sorted(outputs)),
        control_inputs=[*op.attrs.get("_after", op.control_inputs), *awaited],
        **blocks,
        **counts,
    )
    return _Narrowed(part, kept, sorted(outputs))


def _narrowed_gradient(op: Operation, forward: _Narrowed) -> _Narrowed:
    assert op.forward
    known, key = op.graph.attachment(_Narrowings), (op, id(forward.op))
    if key not in known:
        kept = [*forward.inputs, *range(len(op.forward.inputs), len(op.inputs))]
        part = op
        if forward.op is not op.forward:
            part = op.variant(
                inputs=_picked(op.inputs, kept),
                forward=forward.op,
                wanted=tuple(map(kept.index, op.attrs["wanted"])),
                given=tuple(map(forward.outputs.index, op.attrs["given"])),
            )
        known[key] = _Narrowed(part, kept, [*range(len(op.outputs))])
    return known[key]


def _zeros(like: Tensor, block: Block | None) -> Tensor:
    value = np.broadcast_to(np.zeros((), like.value_dtype.numpy), like.dims or ())
    op = Operation(like.graph, "Const", like.op.name, [], [like.value_dtype], {"value": value})
    op.block, op.outputs[0].dims = block, like.dims
    return op.outputs[0]


def _picked(items: Sequence[Tensor], positions: Iterable[int]) -> list[Tensor]:
    return [items[position] for position in positions]
