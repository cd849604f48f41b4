"""How many ops TensorFlow 1.15 makes for the gradient of everyday ops, as measured.

Random ops that are made after `minimize` take their seeds from this count.
"""

from __future__ import annotations

from typing import Any

from tf1compat.graph import shapes
from tf1compat.graph.folding import static_entries
from tf1compat.graph.nodes import Operation

_BY_COUNT = {
    0: "Identity",
    2: "Abs BatchMatMul ExpandDims Log MatMul Reshape Squeeze StridedSlice Transpose",
    3: "Conv2D Select Square",
    4: "Log1p",
    5: "Softmax SparseSoftmaxCrossEntropyWithLogits",
    11: "SoftmaxCrossEntropyWithLogits",
    12: "RealDiv",
    13: "Maximum Minimum",
}
_FIXED = {kind: count for count, kinds in _BY_COUNT.items() for kind in kinds.split()}
_ARITHMETIC = {"Add": 0, "AddV2": 0, "Sub": 1, "Mul": 2, "Pow": 16}
_TWO_GRADIENTS = {*_ARITHMETIC, "BiasAdd", "Conv2D", "MatMul", "Maximum", "Minimum"}
_TWO_GRADIENTS |= {"RealDiv", "Select", "SoftmaxCrossEntropyWithLogits"}


class _Seen(set[Any]):
    """TensorFlow works out how known shapes broadcast or reduce only once for each graph."""

    def again(self, *key: Any) -> bool:
        known = key in self
        self.add(key)
        return known


def _arithmetic(op: Operation) -> int:
    x, y = (tensor.dims for tensor in op.inputs)
    is_known = shapes.is_full(x) and shapes.is_full(y)
    if is_known and x == y and op.type != "Pow":
        return _ARITHMETIC[op.type]
    is_repeat = is_known and op.graph.attachment(_Seen).again("broadcast", x, y)
    return _ARITHMETIC[op.type] + (4 if is_repeat else 7)


def _reduction(op: Operation) -> int:
    x, axes = op.inputs
    if not shapes.is_full(x.dims):
        return (4 if axes.dims == (x.rank,) else 16) + 11 * (op.type == "Mean")
    key = "reduce", x.dims, tuple(static_entries(axes) or ())
    is_direct = axes.dims == (x.rank,) or op.graph.attachment(_Seen).again(*key)
    return (4 if is_direct else 21) + 2 * (op.type == "Mean")


def ops_for_gradient(op: Operation, gated: bool) -> int:
    """With `gated`, as optimizers ask, several gradients of one op also pass through a tuple."""
    if op.type == "ConcatV2":
        return 4 + len(op.inputs) + gated * len(op.inputs)
    if op.type in ("Sum", "Mean"):
        return _reduction(op)
    count = _arithmetic(op) if op.type in _ARITHMETIC else _FIXED.get(op.type, 1)
    return count + 3 * (gated and op.type in _TWO_GRADIENTS)
