"""How many ops TensorFlow 1.15 makes for the gradient of a branch or a loop, as measured.

Each op inside counts as it does outside. A loop also keeps, on a stack, every value that its
backward pass reads. Where we do not know what that reads, the count is in doubt.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from tf1compat.graph import counts, shapes
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.ops.derivatives.gradient_counts import extra_ops, ops_for_gradient
from tf1compat.ops.derivatives.gradient_paths import felt_inputs, is_smooth, rule_of

_TUPLE, _STACK, _SUM_OVER_TRIPS, _COUNTERS, _UNTAKEN = 3, 6, 7, 18, 6
_READS_INPUTS = "Abs Cos Log MatMul Mul RealDiv Sin Softplus Square".split()
_READS_OUTPUT = "Elu Exp Relu Rsqrt Sigmoid Sqrt Tanh".split()
_READS_NOTHING = "Add AddN AddV2 BiasAdd Cast Identity Neg ReadVariableOp Sub".split()
_BROADCASTING = "Add AddV2 Mul RealDiv Sub".split()
_RESHAPING = "ExpandDims Reshape Squeeze".split()


def _spread(block: Block, between: set[Tensor]) -> None:
    for op in block.ops:
        if not between.isdisjoint(op.inputs):
            between.update(filter(is_smooth, op.outputs))


class _Backward:
    """The backward pass through one block."""

    def __init__(
        self, block: Block, ends: Iterable[Tensor], between: set[Tensor], gated: bool
    ) -> None:
        self.block, self.count, self.ops = block, 0, list[Operation]()
        self.terms = Counter(ends)
        for op in reversed(block.ops):
            incoming = [self.terms[tensor] or None for tensor in op.outputs]
            if any(incoming) and not between.isdisjoint(op.inputs) and rule_of(op):
                self.count += sum(self.terms[tensor] > 1 for tensor in op.outputs)
                count, reached = ops_with_blocks(op, incoming, between, gated)
                self.count += count
                self.terms.update(reached)
                self.ops.append(op)

    def outer(self, between: set[Tensor]) -> list[Tensor]:
        return [t for t in self.block.captured if self.terms[t] and t in between]


def _branches(
    op: Operation, given: list[int], between: set[Tensor], gated: bool
) -> tuple[int, list[Tensor]]:
    count, reached = len(given) * (1 + _TUPLE * gated), []
    for block in op.blocks:
        _spread(block, between)
        backward = _Backward(block, (block.results[i] for i in given), between, gated)
        outer = backward.outer(between)
        count += backward.count + sum(_UNTAKEN + (backward.terms[t] > 1) for t in outer)
        reached += outer
        if any(not x.blocks and x.type not in counts.recorded()["gradients"] for x in backward.ops):
            counts.doubt(op.graph)
    return count, reached


def _read_by_gradient(op: Operation) -> list[Any]:
    """The forward values that the gradient of an op reads. A pair stands for a shape."""
    are_known = all(shapes.is_full(tensor.dims) for tensor in op.inputs)
    sizes = [] if are_known else [(op, i) for i in range(len(op.inputs))]
    if op.type in _READS_INPUTS + _READS_NOTHING:
        return op.inputs * (op.type in _READS_INPUTS) + sizes * (op.type in _BROADCASTING)
    if op.type in _READS_OUTPUT:
        return op.outputs
    if op.type in _RESHAPING:
        return sizes[:1]
    if op.type == "ConcatV2":
        return op.inputs[-1:] if are_known else op.inputs
    if op.type == "Select":
        return op.inputs[: 1 if shapes.is_full(op.inputs[1].dims) else 2]
    if op.type != "Split":
        counts.doubt(op.graph)
    return op.inputs[:1]


def _loop(
    op: Operation, given: list[int], between: set[Tensor], gated: bool
) -> tuple[int, list[Tensor]]:
    """A scan counts as a loop that reads its sequences from TensorArrays and writes to others."""
    assert op.definition.carried
    body, carried = op.attrs["body"], op.definition.carried(op)
    between.update(param for param, first in zip(body.params, op.inputs) if first in between)
    for _ in range(carried + 1):
        _spread(body, between)
        between.update(p for p, x in zip(body.params[:carried], body.results) if x in between)
    felt = [i for i in felt_inputs(op, given) if i < len(body.params) and body.params[i] in between]
    kept, read = [i for i in felt if i < carried], [i for i in felt if i >= carried]
    written = [i for i in given if i >= carried]
    backward = _Backward(body, (body.results[i] for i in kept + written), between, gated)
    outer, gate = backward.outer(between), _TUPLE * gated
    count = _COUNTERS + backward.count + sum(backward.terms[t] > 1 for t in body.params + outer)
    count += sum(1 + (i not in given) for i, t in enumerate(op.outputs) if is_smooth(t))
    count += len(kept + written) * (4 + gate) + len(written) * (7 + gate)
    count += len(read) * (8 + _SUM_OVER_TRIPS + gate)
    count += sum(_SUM_OVER_TRIPS + 2 * (not shapes.is_full(t.dims)) for t in outer)
    needed = {x for inner in backward.ops for x in _read_by_gradient(inner)}
    at_hand = {x for x in needed if isinstance(x, Tensor) and _is_fixed(x, body)}
    stacks = len(needed - at_hand) + bool(read or written)
    count += len(at_hand) + _STACK * stacks + bool(stacks)
    return count, [*(op.inputs[i] for i in felt), *outer]


def _is_fixed(tensor: Tensor, body: Block) -> bool:
    return tensor.op.block is not body or tensor.op.definition.is_literal


def ops_with_blocks(
    op: Operation, gradients: list[Any], between: Collection[Tensor], gated: bool
) -> tuple[int, list[Tensor]]:
    """The count for any op, and its inputs, once for each term that they get in TensorFlow."""
    if not op.definition.carried:
        return ops_for_gradient(op, gradients, gated), op.inputs
    given = [i for i, gradient in enumerate(gradients) if gradient is not None]
    inside = {tensor for tensor in op.inputs if tensor in between}
    count, reached = (_loop if "body" in op.attrs else _branches)(op, given, inside, gated)
    return count + extra_ops(op, gated), reached
