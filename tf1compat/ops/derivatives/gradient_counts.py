"""How many ops TensorFlow 1.15 makes for the gradient of everyday ops, as measured.

Random ops that are made after `minimize` take their seeds from this count.
"""

from __future__ import annotations

from typing import Any

from tf1compat.graph import shapes
from tf1compat.graph.folding import static_entries, static_value
from tf1compat.graph.nodes import Operation, Tensor

_BY_COUNT = {
    0: "Identity Print ReadVariableOp",
    2: "Abs AvgPool BatchMatMul ExpandDims GatherNd Log MatMul Reshape ResizeNearestNeighbor Sin"
    " Softplus Squeeze StridedSlice Transpose",
    3: "Conv2D Conv2DBackpropInput Cos MatrixInverse Select Sign Square",
    4: "Cumprod DepthwiseConv2dNative Log1p",
    5: "LogSoftmax Softmax SparseSoftmaxCrossEntropyWithLogits",
    6: "Erf FusedBatchNormV3",
    8: "MatrixDeterminant",
    9: "Pad",
    11: "SoftmaxCrossEntropyWithLogits",
    12: "DivNoNan RealDiv ResourceGather Slice Tensordot Tile",
    13: "GatherV2 Maximum Minimum",
    14: "UnsortedSegmentSum",
    16: "SegmentMean",
    17: "BatchMatMulV2",
    19: "Max Min",
    33: "Cholesky",
    43: "TopKV2",
    49: "Prod",
}
_FIXED = {kind: count for count, kinds in _BY_COUNT.items() for kind in kinds.split()}
_ARITHMETIC = {"Add": 0, "AddV2": 0, "Sub": 1, "Mul": 2, "SquaredDifference": 5, "Pow": 16}
_TWO_GRADIENTS = {*_ARITHMETIC, "BatchMatMulV2", "BiasAdd", "Conv2D", "Conv2DBackpropInput"}
_TWO_GRADIENTS |= {"DepthwiseConv2dNative", "DivNoNan", "MatMul", "Maximum", "Minimum"}
_TWO_GRADIENTS |= {"RealDiv", "Select", "SoftmaxCrossEntropyWithLogits", "Tensordot", "TopKV2"}
_GATHER_ALONG_LATER_AXIS = 55


class _Seen(set[Any]):
    """TensorFlow works out how known shapes broadcast or reduce only once for each graph."""

    def again(self, *key: Any) -> bool:
        known = key in self
        self.add(key)
        return known


class _Extra(dict[Operation, int]):
    pass


def count_in_gradient(result: Tensor, ops: int) -> None:
    """TensorFlow computes `result` in more steps, whose gradients take this many more ops."""
    result.graph.attachment(_Extra)[result.op] = ops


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


def ops_for_gradient(op: Operation, gradients: list[Any], gated: bool) -> int:
    """With `gated`, as optimizers ask, several gradients of one op also pass through a tuple."""
    return _own(op, gradients, gated) + op.graph.attachment(_Extra).get(op, 0)


def _own(op: Operation, gradients: list[Any], gated: bool) -> int:
    if op.type == "ConcatV2":
        return 4 + len(op.inputs) + gated * len(op.inputs)
    if op.type in ("Split", "SplitV", "Unpack"):  # Zeros stand in for the parts that are unused.
        return 1 + sum(gradient is None for gradient in gradients)
    if op.type in ("AddN", "Pack"):
        return (op.type == "Pack") + (gated and len(op.inputs) > 1) * (1 + len(op.inputs))
    if op.type == "FusedBatchNormV3" and gated:
        return _FIXED[op.type] + 6
    if op.type == "GatherV2" and static_value(op.inputs[2]) != 0:
        return _GATHER_ALONG_LATER_AXIS
    if op.type in ("Sum", "Mean"):
        return _reduction(op)
    count = _arithmetic(op) if op.type in _ARITHMETIC else _FIXED.get(op.type, 1)
    return count + 3 * (gated and op.type in _TWO_GRADIENTS)
