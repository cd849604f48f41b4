"""How many ops TensorFlow 1.15 makes for the gradient of everyday ops, as measured.

Random ops that are made after `minimize` take their seeds from this count.
"""

from __future__ import annotations

from typing import Any

from tf1compat.graph import shapes
from tf1compat.graph.folding import static_entries, static_value
from tf1compat.graph.nodes import Operation, Tensor

_BY_COUNT = {
    0: "Identity PlaceholderWithDefault Print ReadVariableOp",
    2: "Abs AvgPool AvgPool3D BatchMatMul Cosh Cross ExpandDims Expm1 Fill GatherNd Lgamma Log"
    " MatMul Reshape ResizeNearestNeighbor SegmentSum Sin Sinh Softplus Squeeze StridedSlice"
    " Transpose",
    3: "Conv2D Conv2DBackpropInput Cos MatrixInverse MatrixSolve Select Sign Square",
    4: "BroadcastTo Conv3D Cumprod DepthwiseConv2dNative Log1p Tan",
    5: "Atan LogSoftmax Softmax SparseSoftmaxCrossEntropyWithLogits",
    6: "Asin Erf FusedBatchNormV3 MatrixTriangularSolve",
    7: "Acos Atan2",
    8: "MatrixDeterminant",
    9: "Pad PadV2",
    10: "FloorMod",
    11: "SoftmaxCrossEntropyWithLogits",
    12: "DivNoNan DynamicPartition RealDiv ResourceGather SelectV2 Slice Tensordot Tile",
    13: "GatherV2 Maximum Minimum",
    14: "UnsortedSegmentSum",
    16: "SparseTensorDenseMatMul",
    17: "BatchMatMulV2",
    19: "Max Min",
    25: "SelfAdjointEigV2 UnsortedSegmentMax",
    31: "SegmentMean",
    33: "Cholesky",
    43: "TopKV2",
    49: "Prod",
    56: "Svd",
    97: "ExtractImagePatches",
}
_FIXED = {kind: count for count, kinds in _BY_COUNT.items() for kind in kinds.split()}
_ARITHMETIC = {"Add": 0, "AddV2": 0, "Sub": 1, "Mul": 2, "SquaredDifference": 5, "Pow": 16}
_TWO_GRADIENTS = {*_ARITHMETIC, "BatchMatMulV2", "BiasAdd", "Conv2D", "Conv2DBackpropInput"}
_TWO_GRADIENTS |= {"DepthwiseConv2dNative", "DivNoNan", "MatMul", "Maximum", "Minimum"}
_TWO_GRADIENTS |= {"RealDiv", "Select", "SoftmaxCrossEntropyWithLogits", "Tensordot", "TopKV2"}
_TWO_GRADIENTS |= {"Atan2", "Conv3D", "Cross", "FloorMod", "MatrixSolve", "MatrixTriangularSolve"}
_TWO_GRADIENTS |= {"SelectV2", "SparseTensorDenseMatMul"}
_GATHER_ALONG_LATER_AXIS = 55


class _Seen(set[Any]):
    """TensorFlow works out how known shapes broadcast or reduce only once for each graph."""

    def again(self, *key: Any) -> bool:
        known = key in self
        self.add(key)
        return known


class _Extra(dict[tuple[Operation, bool], int]):
    pass


def count_in_gradient(result: Tensor, ops: int, if_gated: int | None = None) -> None:
    """TensorFlow computes `result` in more steps, whose gradients take this many more ops."""
    extra = result.graph.attachment(_Extra)
    for gated, more in [(False, ops), (True, ops if if_gated is None else if_gated)]:
        extra[result.op, gated] = extra.get((result.op, gated), 0) + more


def _arithmetic(op: Operation) -> int:
    x, y = (tensor.dims for tensor in op.inputs)
    is_known = shapes.is_full(x) and shapes.is_full(y)
    if is_known and x == y:
        return _ARITHMETIC[op.type] + 3 * (op.type == "Pow")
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
    return _own(op, gradients, gated) + extra_ops(op, gated)


def extra_ops(op: Operation, gated: bool) -> int:
    return op.graph.attachment(_Extra).get((op, bool(gated)), 0)


def _own(op: Operation, gradients: list[Any], gated: bool) -> int:
    if op.type == "ConcatV2":
        is_known = all(shapes.is_full(x.dims) for x in op.inputs)
        return 4 + len(op.inputs) * (1 + gated) + is_known * (len(op.inputs) - 3)
    if op.type == "BatchMatMulV2" and shapes.is_full(op.inputs[0].dims):
        if op.inputs[0].dims == op.inputs[1].dims:  # Nothing is broadcast.
            return _FIXED["BatchMatMul"] + 3 * gated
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
