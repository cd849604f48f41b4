"""Older and fused spellings of ops that we have. No builder here makes them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np

from tf1compat.graph import registry
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array, define, definitions
from tf1compat.graph.signatures import signature_of
from tf1compat.ops import rules
from tf1compat.ops.arrays.scattering import scattered


def as_other(op_type: str, op: Operation, *inputs: Any, xp: Any = jnp, **attrs: Any) -> Any:
    """The kernel of another op type, on this op's attributes and those given."""
    signature, kernel = signature_of(op_type), definitions[op_type].kernel
    assert signature and kernel
    other = Operation(
        op.graph, op_type, op.name, op.inputs, [], signature.defaults | op.attrs | attrs
    )
    other.outputs = op.outputs
    return registry.call(kernel, other, inputs, xp=xp)


def _shape_rule(op_type: str) -> Callable[..., Any]:
    return lambda *inputs: definitions[op_type].shape(*inputs)  # type: ignore[misc]


define("ControlTrigger TensorArrayCloseV3", None)
define("GuaranteeConst DeepCopy", lambda xp, x: x, rules.same)
define(
    "ShapeN",
    lambda xp, xs: [np.array(x.shape, np.int64) for x in xs],
    lambda xs: [(x.rank,) for x in xs],
    shape_only=True,
    gradient=None,
)
define(
    "VariableShape",
    lambda xp, x: np.array(x.shape, np.int64),
    lambda x: (x.rank,),
    shape_only=True,
    gradient=None,
)
define(
    "Concat",
    lambda xp, axis, xs: xp.concatenate(xs, int(axis)),
    lambda axis, xs: _shape_rule("ConcatV2")(xs, axis),
    static=[0],
)
define(
    "Reverse",
    lambda xp, x, flags: xp.flip(x, tuple(np.flatnonzero(flags).tolist())),
    rules.same,
    static=[1],
)
define("ClipByValue", lambda xp, x, low, high: xp.clip(x, low, high), rules.same)
define(
    "ConjugateTranspose",
    lambda xp, x, order: xp.conj(xp.transpose(x, order.tolist())),
    _shape_rule("Transpose"),
    static=[1],
)
define(
    "ResourceGatherNd",
    lambda xp, op, table, indices: as_other("GatherNd", op, table, indices, xp=xp),
    _shape_rule("GatherNd"),
)
define("SparseMatMul", lambda op, a, b: as_other("MatMul", op, a.astype("f4"), b.astype("f4")))
define(
    "MaxPoolV2",
    lambda op, x, ksize, strides: as_other(
        "MaxPool", op, x, ksize=ksize.tolist(), strides=strides.tolist()
    ),
    static=[1, 2],
)
define("AccumulateNV2", lambda xp, xs: sum(xs[1:], xs[0]), lambda xs: xs[0].dims, ignores=["shape"])
define(
    "ParallelConcat",
    lambda xp, xs: xp.concatenate(xs),
    lambda xs, *, shape: shape,
    ignores=["shape"],
)
define("ApproximateEqual", lambda xp, x, y, *, tolerance: abs(x - y) < tolerance, rules.merged)
define(
    "Empty",
    lambda xp, dims, *, dtype: xp.zeros(dims.tolist(), dtype.numpy),
    rules.from_vector,
    static=[0],
    ignores=["init"],
)
define(
    "FakeParam",
    lambda xp, *, shape: np.zeros([size or 0 for size in shape or ()]),
    gradient=None,
)
define("InplaceUpdate", lambda xp, x, at, rows: scattered(xp, x, at, rows, "set"), rules.same)
define("InplaceAdd", lambda xp, x, at, rows: scattered(xp, x, at, rows), rules.same)
define("InplaceSub", lambda xp, x, at, rows: scattered(xp, x, at, -rows), rules.same)


def _nth_element(xp: Any, x: Array, n: Array, *, reverse: bool) -> Array:
    require(0 <= n < x.shape[-1], f"Input must have at least n + 1 columns, and n >= 0. n is {n}")
    return xp.sort(x)[..., -1 - int(n) if reverse else int(n)]


define("NthElement", _nth_element, lambda x, n: rules.ranked(x, at_least=1)[:-1], static=[1])


def _dequantize(xp: Any, x: Array, low: Array, high: Array, *, mode: str) -> Array:
    least, most = (np.float32(n) for n in (np.iinfo(x.dtype).min, np.iinfo(x.dtype).max))
    x, step = x.astype(np.float32), (high - low) / (most - least)
    if mode == "SCALED":
        return x * (xp.maximum(low / least, high / most) if least else high / most)
    if mode == "MIN_FIRST":  # The range moves a little, so that zero is exact.
        steps = low / xp.where(step == 0, 1, step)
        low = xp.where(step == 0, low, xp.trunc(steps + xp.sign(steps) / 2) * step)
    return (x - least) * step + low


define("Dequantize", _dequantize, rules.same, gradient=None)


def _global_normalization(
    xp: Any,
    x: Array,
    mean: Array,
    variance: Array,
    beta: Array,
    gamma: Array,
    *,
    variance_epsilon: float,
    scale_after_normalization: bool,
) -> Array:
    scale = gamma if scale_after_normalization else 1
    return (x - mean) * (scale / xp.sqrt(variance + variance_epsilon)) + beta


define("BatchNormWithGlobalNormalization", _global_normalization, rules.same, heavy=True)


def _pad_and_convolve(op: Operation, x: Array, pads: Array, filters: Array) -> Array:
    return as_other("Conv2D", op, as_other("MirrorPad", op, x, pads), filters)


def _resize_first(op: Operation, x: Array, size: Array, pads: Array, filters: Array) -> Array:
    corners = op.attrs["resize_align_corners"]
    resized = as_other("ResizeBilinear", op, x, size, align_corners=corners)
    return _pad_and_convolve(op, resized, pads, filters)


define("FusedPadConv2D", _pad_and_convolve, static=[1])
define("FusedResizeAndPadConv2D", _resize_first, static=[1, 2])
