"""Convolutions in one to three dimensions: plain, depthwise and transposed."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from tf1compat.graph import shapes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.folding import static_entries
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import products, rules, shaping
from tf1compat.ops.nn import windows
from tf1compat.ops.nn.windows import Window


def _rank(op: Operation) -> int:
    """Of the input, the filter and the output alike."""
    return len(op.attrs["data_format"])


def _is_depthwise(op: Operation) -> bool:
    return op.type.startswith("Depthwise")


def _windows(op: Operation, filter_dims: Sequence[Any]) -> list[Window]:
    attrs = op.attrs
    for label in ("strides", "dilations"):
        if len(attrs[label]) != _rank(op):
            raise ValueError(f"{op.type} requires {_rank(op)} {label}, but got {len(attrs[label])}")
    paddings = [attrs["padding"]] * _rank(op)
    if attrs["padding"] == "EXPLICIT":
        paddings = np.reshape(attrs["explicit_paddings"], (_rank(op), 2)).tolist()
    settings = list(zip(attrs["strides"], paddings, attrs["dilations"]))
    spatial = windows.spatial(settings, attrs["data_format"])
    return [Window(size, *setting) for size, setting in zip(filter_dims, spatial)]


def _output_dims(op: Operation, dims: Sequence[Any], filter_dims: Sequence[Any]) -> Dims:
    layout, (*_, inner, outer) = op.attrs["data_format"], filter_dims
    depth = dims[layout.index("C")]
    if _is_depthwise(op):
        outer = shapes.count([shapes.merge_sizes(depth, inner), outer])
    elif depth and inner and depth % inner:
        raise ValueError(
            f"Depth of input ({depth}) is not a multiple of input depth of filter ({inner})"
        )
    elif depth and inner and outer and outer % (depth // inner):
        raise ValueError(
            f"Depth of output ({outer}) is not a multiple of the {depth // inner} groups"
        )
    pairs = zip(_windows(op, filter_dims), windows.spatial(dims, layout))
    return windows.arranged(dims[0], [window.count(size) for window, size in pairs], outer, layout)


def _correlate(x: Array, filters: Array, along: list[Window]) -> Array:
    """With the channels last."""
    axes = "DHW"[-len(along) :]
    return lax.conv_general_dilated(
        x,
        filters,
        [window.stride for window in along],
        [window.pads(size) for window, size in zip(along, x.shape[1:])],
        rhs_dilation=[window.dilation for window in along],
        dimension_numbers=(f"N{axes}C", f"{axes}IO", f"N{axes}C"),
        feature_group_count=x.shape[-1] // filters.shape[-2],
        precision=products.precision(),
    )


def _convolve(op: Operation, x: Array, filters: Array) -> Array:
    layout, dims = op.attrs["data_format"], _output_dims(op, x.shape, filters.shape)
    for label in ("strides", "dilations"):
        steady = op.attrs[label][0] == op.attrs[label][layout.index("C")] == 1
        require(steady, f"{op.type} does not support {label} in the batch and depth dimensions.")
    if not x.size or not filters.size:
        return jnp.zeros(dims, x.dtype)
    if _is_depthwise(op):
        filters = filters.reshape(*filters.shape[:-2], 1, -1)
    y = _correlate(jnp.moveaxis(x, layout.index("C"), -1), filters, _windows(op, filters.shape))
    return jnp.moveaxis(y, -1, layout.index("C"))


def _transposed(op: Operation, linear: Callable[[Array], Array], sizes: Array, y: Array) -> Array:
    """Send `y` backwards through a linear function of an array with these sizes."""
    require(sizes.shape == (_rank(op),), f"{op.type}: expected {_rank(op)} sizes, got {sizes}")
    require(min(sizes) >= 0, f"Dimension {min(sizes)} must be >= 0")
    blank = jax.ShapeDtypeStruct(tuple(sizes.tolist()), y.dtype)
    expected = jax.eval_shape(linear, blank).shape
    require(
        expected == y.shape,
        f"{op.type}: Size of out_backprop doesn't match computed: "
        f"actual = {shapes.show(y.shape)}, computed = {shapes.show(expected)}",
    )
    return jax.linear_transpose(linear, blank)(y)[0]


def _given_shape(op: Operation, sizes: Tensor) -> Dims:
    rules.ranked(sizes, 1)
    dims = shapes.merge(static_entries(sizes), (None,) * _rank(op))
    return dims and tuple(None if size == -1 else size for size in dims)


define(
    "Conv2D Conv3D DepthwiseConv2dNative",
    _convolve,
    lambda op, x, w: _output_dims(op, rules.ranked(x, _rank(op)), rules.ranked(w, _rank(op))),
)
define(
    "Conv2DBackpropInput Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput",
    lambda op, sizes, w, y: _transposed(op, lambda x: _convolve(op, x, w), sizes, y),
    lambda op, sizes, w, y: _given_shape(op, sizes),
    static=[0],
)
define(
    "Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter",
    lambda op, x, sizes, y: _transposed(op, lambda w: _convolve(op, x, w), sizes, y),
    lambda op, x, sizes, y: _given_shape(op, sizes),
    static=[1],
)


def _record(
    op_type: str,
    inputs: Sequence[TensorLike],
    strides: Any,
    padding: Any,
    data_format: str | None,
    dilations: Any,
    name: str | None,
) -> Tensor:
    rank, more = 3 if "3D" in op_type else 2, {}
    if padding is None:
        raise TypeError(f"{op_type} needs a padding")
    if isinstance(padding, list | tuple):
        if np.shape(padding) != (rank + 2, 2) or np.min(padding) < 0:
            raise ValueError(f"padding must hold a pair of sizes for each axis, got {padding}")
        padding, more = "EXPLICIT", {"explicit_paddings": np.ravel(padding)}
    return apply(
        op_type,
        *inputs,
        strides=windows.per_axis(strides, rank, data_format, "strides"),
        padding=padding,
        data_format=data_format,
        dilations=windows.per_axis(dilations, rank, data_format, "dilations"),
        name=name,
        **more,
    )


def conv2d(
    input: TensorLike,
    filter: TensorLike = None,
    strides: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool = True,
    data_format: str | None = "NHWC",
    dilations: Any = None,
    name: str | None = None,
    filters: TensorLike = None,
) -> Tensor:
    inputs = input, rules.either("filters", filters, "filter", filter)
    return _record("Conv2D", inputs, strides, padding, data_format, dilations, name)


def conv3d(
    input: TensorLike,
    filter: TensorLike = None,
    strides: Any = None,
    padding: Any = None,
    data_format: str | None = "NDHWC",
    dilations: Any = None,
    name: str | None = None,
    filters: TensorLike = None,
) -> Tensor:
    inputs = input, rules.either("filters", filters, "filter", filter)
    return _record("Conv3D", inputs, strides, padding, data_format, dilations, name)


def depthwise_conv2d_native(
    input: TensorLike,
    filter: TensorLike,
    strides: Any,
    padding: str,
    data_format: str | None = "NHWC",
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    inputs = input, filter
    return _record("DepthwiseConv2dNative", inputs, strides, padding, data_format, dilations, name)


def _as_one_row(
    build: Callable[..., Tensor], x: Any, filters: Any, data_format: Any, **numbers: Any
) -> Tensor:
    """Do a 1-D convolution as a 2-D one. `numbers` are its strides and dilations."""
    layout = windows.layout(1, data_format and data_format.replace("H", ""))
    height = 1 + windows.has_channels_first(layout)
    for label, value in numbers.items():
        numbers[label] = windows.with_height(windows.per_axis(value, 1, layout, label), layout)
    inputs = shaping.expand_dims(x, height), shaping.expand_dims(filters, 0)
    result = build(*inputs, data_format=layout.replace("W", "HW"), **numbers)
    return shaping.squeeze(result, [height])


def conv1d(
    value: TensorLike = None,
    filters: TensorLike = None,
    stride: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool | None = None,
    data_format: str | None = None,
    name: str | None = None,
    input: TensorLike = None,
    dilations: Any = None,
) -> Tensor:
    x = rules.either("input", input, "value", value)
    with name_scope(name, "conv1d", [x, filters]) as scope:
        build = functools.partial(conv2d, padding=padding, name=scope)
        return _as_one_row(build, x, filters, data_format, strides=stride, dilations=dilations)


def _transposing(op_type: str, default_name: str) -> Callable[..., Tensor]:
    def build(
        value: TensorLike = None,
        filter: TensorLike = None,
        output_shape: TensorLike = None,
        strides: Any = None,
        padding: Any = "SAME",
        data_format: str | None = None,
        name: str | None = None,
        input: TensorLike = None,
        filters: TensorLike = None,
        dilations: Any = None,
    ) -> Tensor:
        x = rules.either("input", input, "value", value)
        inputs = output_shape, rules.either("filters", filters, "filter", filter), x
        return _record(
            op_type, inputs, strides, padding, data_format, dilations, name or default_name
        )

    return build


conv2d_transpose = _transposing("Conv2DBackpropInput", "conv2d_transpose")
conv3d_transpose = _transposing("Conv3DBackpropInputV2", "conv3d_transpose")


def conv1d_transpose(
    input: TensorLike,
    filters: TensorLike,
    output_shape: TensorLike,
    strides: Any,
    padding: str = "SAME",
    data_format: str | None = "NWC",
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    with name_scope(name, "conv1d_transpose", [input, filters, output_shape]) as scope:
        sizes = windows.with_height([output_shape[axis] for axis in range(3)], data_format)
        build = functools.partial(conv2d_transpose, output_shape=sizes, padding=padding, name=scope)
        return _as_one_row(build, input, filters, data_format, strides=strides, dilations=dilations)


def conv2d_backprop_input(
    input_sizes: TensorLike,
    filter: TensorLike = None,
    out_backprop: TensorLike = None,
    strides: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool = True,
    data_format: str | None = "NHWC",
    dilations: Any = None,
    name: str | None = None,
    filters: TensorLike = None,
) -> Tensor:
    inputs = input_sizes, rules.either("filters", filters, "filter", filter), out_backprop
    return _record("Conv2DBackpropInput", inputs, strides, padding, data_format, dilations, name)


def conv2d_backprop_filter(
    input: TensorLike,
    filter_sizes: TensorLike,
    out_backprop: TensorLike,
    strides: Any,
    padding: Any,
    use_cudnn_on_gpu: bool = True,
    data_format: str | None = "NHWC",
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    inputs = input, filter_sizes, out_backprop
    return _record("Conv2DBackpropFilter", inputs, strides, padding, data_format, dilations, name)


def _filter_gradient(op_type: str) -> Callable[..., Tensor]:
    def build(
        input: TensorLike,
        filter_sizes: TensorLike,
        out_backprop: TensorLike,
        strides: Any,
        padding: str,
        data_format: str | None = None,
        dilations: Any = None,
        name: str | None = None,
    ) -> Tensor:
        inputs = input, filter_sizes, out_backprop
        return _record(op_type, inputs, strides, padding, data_format, dilations, name)

    return build


conv3d_backprop_filter = _filter_gradient("Conv3DBackpropFilterV2")
depthwise_conv2d_backprop_filter = _filter_gradient("DepthwiseConv2dNativeBackpropFilter")


def depthwise_conv2d_backprop_input(
    input_sizes: TensorLike,
    filter: TensorLike,
    out_backprop: TensorLike,
    strides: Any,
    padding: str,
    data_format: str | None = "NHWC",
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    op_type, inputs = "DepthwiseConv2dNativeBackpropInput", (input_sizes, filter, out_backprop)
    return _record(op_type, inputs, strides, padding, data_format, dilations, name)
