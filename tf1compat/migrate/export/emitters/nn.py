"""Activations, convolutions, pooling, normalization and cross entropies."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph.nodes import Operation
from tf1compat.migrate.export import sizes
from tf1compat.migrate.export.emitters.table import (
    Unwritable,
    emit,
    emit_calls,
    emits,
    options,
    ranked,
)
from tf1compat.migrate.export.values import Value, code, function, given, listed, literal, place
from tf1compat.ops.nn import windows

emit_calls(
    "jax.nn",
    "Sigmoid Relu Relu6 Elu Softplus Softsign=soft_sign Softmax LogSoftmax=log_softmax",
)
emit("LeakyRelu", "jnp.where({0} > 0, {0}, {alpha} * {0})")  # jax.nn's has the slope 1 at zero.
emit("Selu", "selu({})")
emit("LRN", "local_response_norm({}, {depth_radius}, {bias}, {alpha}, {beta})")


@emits("BiasAdd BiasAddV1")
def _bias_add(x: Value, bias: Value, *, data_format: str = "NHWC") -> str:
    spare = ", None" * (ranked(x) - 2) if data_format == "NCHW" else ""
    return f"{x} + {bias}[:{spare}]" if spare else f"{x} + {bias}"


def _spatial(op: Operation, name: str) -> tuple[Any, ...]:
    return tuple(windows.spatial(op.attrs[name], op.attrs["data_format"]))


def _padding(op: Operation) -> Any:
    if op.attrs["padding"] != "EXPLICIT":
        return op.attrs["padding"]
    pairs = [*map(tuple, np.reshape(op.attrs["explicit_paddings"], (-1, 2)).tolist())]
    return tuple(windows.spatial(pairs, op.attrs["data_format"]))


@emits("Conv2D Conv3D DepthwiseConv2dNative")
def _convolve(op: Operation, x: Value, kernel: Value) -> str:
    layout, strides = op.attrs["data_format"], _spatial(op, "strides")
    depth, inner = (x.dims or [None] * 5)[layout.index("C")], (kernel.dims or [None] * 2)[-2]
    groups: Any = depth // inner if depth and inner else 1
    if op.type.startswith("Depthwise"):
        groups = inner or code(f"{kernel}.shape[2]")
        kernel = code(f"{kernel}.reshape(*{kernel}.shape[:2], 1, -1)")
    more = options(
        rhs_dilation=(_spatial(op, "dilations"), (1,) * len(strides)),
        feature_group_count=(groups, 1),
    )
    if layout == "NHWC":
        usual = options(strides=(strides, (1, 1)), padding=(_padding(op), "SAME"))
        return f"conv2d({x}, {kernel}{usual}{more})"
    numbers = literal((layout, "DHW"[-len(strides) :] + "IO", layout))
    arguments = listed([x, kernel, strides, _padding(op)])
    return f"lax.conv_general_dilated({arguments} dimension_numbers={numbers}{more})"


@emits("Conv2DBackpropInput Conv3DBackpropInputV2")
def _transposed(op: Operation, shape: Value, kernel: Value, y: Value) -> str:
    if op.attrs["data_format"] == "NHWC" and set(op.attrs["dilations"]) == {1}:
        size = code(f"({listed(sizes.fixed(n) for n in sizes.entries(shape)[1:3])})")
        arguments = [y, kernel, size, _spatial(op, "strides"), _padding(op)]
        return f"conv2d_transpose({listed(arguments)})"
    x = given("local", "x")
    linear = function("convolve", [x], code(_convolve(op, x, kernel)))
    return f"jax.linear_transpose({linear}, jax.ShapeDtypeStruct({shape}, {y}.dtype))({y})[0]"


@emits("MaxPool MaxPool3D AvgPool AvgPool3D")
def _pool(op: Operation, x: Value, *, ksize: Any, strides: Any, padding: str) -> str:
    name = f"{op.type[:3].lower()}_pool"
    if ksize[-1] == strides[-1] == 1:
        return f"{name}({listed([x, ksize[1:-1], strides[1:-1], padding])})"
    return f"{name}({x}[..., None], {listed([ksize[1:], strides[1:], padding])})[..., 0]"


@emits("ResizeBilinear ResizeNearestNeighbor")
def _resize(op: Operation, x: Value, size: Value, *, align_corners: bool) -> str:
    centres = op.attrs["half_pixel_centers"]
    how = options(align_corners=(align_corners, False), half_pixel=(centres, False))
    return f"resize_{'bilinear' if 'Bilinear' in op.type else 'nearest'}({x}, {size}{how})"


@emits("DepthToSpace SpaceToDepth")
def _move_blocks(op: Operation, x: Value, *, block_size: int, data_format: str) -> str:
    if data_format != "NHWC":
        raise Unwritable("its channels are not last")
    name = "depth_to_space" if op.type == "DepthToSpace" else "space_to_depth"
    return f"{name}({x}, {block_size})"


@emits("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3")
def _fused_batch_norm(
    op: Operation, run: Any, x: Value, *vectors: Value, epsilon: float
) -> list[Any]:
    scale, offset, mean, variance = vectors
    is_last, kept = op.attrs["data_format"] == "NHWC", variance
    x = x if is_last else code(f"jnp.moveaxis({x}, 1, -1)")
    if op.attrs["is_training"]:
        mean = code(f"jnp.mean({x}, axis=(0, 1, 2))", hint="mean")
        variance = code(f"jnp.var({x}, axis=(0, 1, 2))", hint="variance")
        kept = code(f"jnp.var({x}, axis=(0, 1, 2), ddof=1)", hint="unbiased_variance")
    elif op in run.differentiated:  # TF1 gives these no gradient.
        fixed = (
            v if place(v)[0].role == "state" else code(f"lax.stop_gradient({v})")
            for v in vectors[2:]
        )
        mean, variance = fixed
    y = f"normalize({listed([x, mean, variance, scale, offset, epsilon])})"
    statistics: list[Any] = [mean, kept, mean, variance, mean]
    if any(user in run.differentiated for tensor in op.outputs[1:] for user in tensor.consumers()):
        statistics = [f"lax.stop_gradient({value})" for value in statistics]
    return [y if is_last else f"jnp.moveaxis({y}, -1, 1)", *statistics]


@emits("SoftmaxCrossEntropyWithLogits")
def _cross_entropy(op: Operation, run: Any, logits: Value, labels: Value) -> list[str]:
    sample = run.sample(op.inputs[1]) if labels.constant is None else labels.constant
    is_distribution = sample is not None and np.allclose(sample.sum(-1), 1, atol=1e-5)
    loss = f"{'optax.' * bool(is_distribution)}softmax_cross_entropy({logits}, {labels})"
    return [loss, f"jax.nn.softmax({logits}) - {labels}"]


emit(
    "SparseSoftmaxCrossEntropyWithLogits",
    lambda logits, labels: [
        f"optax.softmax_cross_entropy_with_integer_labels({logits}, {labels})",
        f"jax.nn.softmax({logits}) - jax.nn.one_hot({labels}, {logits}.shape[1])",
    ],
)
