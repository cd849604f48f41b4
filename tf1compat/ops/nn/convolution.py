"""Convolutions in one to three dimensions: plain, depthwise and transposed."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import shapes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.folding import static_entries
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping
from tf1compat.ops.naming import named
from tf1compat.ops.nn import correlation, windows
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
        paddings = list(zip(attrs["explicit_paddings"][::2], attrs["explicit_paddings"][1::2]))
    settings = list(zip(attrs["strides"], paddings, attrs["dilations"]))
    spatial = windows.spatial(settings, attrs["data_format"])
    return [Window(size, *setting) for size, setting in zip(filter_dims, spatial)]


def _output_dims(
    op: Operation, dims: Sequence[Any], filter_dims: Sequence[Any], building: bool = False
) -> Any:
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
    return windows.arranged(
        dims[0], [window.count(size, building) for window, size in pairs], outer, layout
    )


def _prepared(op: Operation, dims: Any, filter_dims: Any, dtype: Any) -> tuple[Any, ...]:
    """The windows, and the input and filters as `correlation` takes them, without values."""
    channels = op.attrs["data_format"].index("C")
    for label in ("strides", "dilations"):
        steady = op.attrs[label][0] == op.attrs[label][channels] == 1
        require(steady, f"{op.type} does not support {label} in the batch and depth dimensions.")
    dims = (*dims[:channels], *dims[channels + 1 :], dims[channels])
    if _is_depthwise(op):
        filter_dims = (*filter_dims[:-2], 1, filter_dims[-2] * filter_dims[-1])
    blanks = (jax.ShapeDtypeStruct(each, dtype) for each in (dims, filter_dims))
    return tuple(_windows(op, filter_dims)), *blanks


def _channels_last(op: Operation, x: Array) -> Array:
    return jnp.moveaxis(x, op.attrs["data_format"].index("C"), -1)


def _channels_back(op: Operation, x: Array) -> Array:
    return jnp.moveaxis(x, -1, op.attrs["data_format"].index("C"))


def _convolve(op: Operation, x: Array, filters: Array) -> Array:
    dims = _output_dims(op, x.shape, filters.shape)
    along, _, blank = _prepared(op, x.shape, filters.shape, x.dtype)
    if not x.size or not filters.size or 0 in dims:
        return jnp.zeros(dims, x.dtype)
    x, filters = _channels_last(op, x), filters.reshape(blank.shape)
    return _channels_back(op, correlation.correlate(along, x, filters))


def _sizes(op: Operation, sizes: Array) -> tuple[int, ...]:
    require(sizes.shape == (_rank(op),), f"{op.type}: expected {_rank(op)} sizes, got {sizes}")
    for size in sizes.tolist():
        require(size >= 0, f"Dimension {size} must be >= 0")
    return tuple(sizes.tolist())


def _check_output(op: Operation, dims: Any, filter_dims: Any, y: Array) -> None:
    expected = _output_dims(op, dims, filter_dims)
    require(
        expected == y.shape,
        f"{op.type}: Size of out_backprop doesn't match computed: "
        f"actual = {shapes.show(y.shape)}, computed = {shapes.show(expected)}",
    )


def _to_input(op: Operation, sizes: Array, filters: Array, y: Array) -> Array:
    _check_output(op, dims := _sizes(op, sizes), filters.shape, y)
    along, x, blank = _prepared(op, dims, filters.shape, y.dtype)
    if not x.size or not y.size:
        return jnp.zeros(dims, y.dtype)
    filters, y = filters.reshape(blank.shape), _channels_last(op, y)
    return _channels_back(op, correlation.to_input(along, x, filters, y))


def _to_filters(op: Operation, x: Array, sizes: Array, y: Array) -> Array:
    _check_output(op, x.shape, dims := _sizes(op, sizes), y)
    along, _, blank = _prepared(op, x.shape, dims, y.dtype)
    if not x.size or not y.size:
        return jnp.zeros(dims, y.dtype)
    x, y = _channels_last(op, x), _channels_last(op, y)
    return correlation.to_filters(along, x, blank, y).reshape(dims)


def _given_shape(op: Operation, sizes: Tensor) -> Dims:
    rules.ranked(sizes, 1)
    dims = shapes.merge(static_entries(sizes), (None,) * _rank(op))
    return dims and tuple(None if size == -1 else size for size in dims)


define(
    "Conv2D Conv3D DepthwiseConv2dNative",
    _convolve,
    lambda op, x, w: _output_dims(
        op, rules.ranked(x, _rank(op)), rules.ranked(w, _rank(op)), isinstance(x, Tensor)
    ),
)
define(
    "Conv2DBackpropInput Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput",
    _to_input,
    lambda op, sizes, w, y: _given_shape(op, sizes),
    static=[0],
)
define(
    "Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter",
    _to_filters,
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
        if np.sum(padding) != np.sum(windows.spatial(padding, windows.layout(rank, data_format))):
            raise ValueError("Nonzero padding in the batch or depth dimensions is not supported")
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


@declare(ignores="use_cudnn_on_gpu")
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
    """Slide filters of shape [height, width, in, out] over images."""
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
    """Slide filters of shape [depth, height, width, in, out] through volumes."""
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
    """Like `conv2d`, but each input channel has filters of its own."""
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


@declare(ignores="use_cudnn_on_gpu")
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
    """Slide filters of shape [width, in, out] along sequences."""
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

    return named(build, default_name, "Run a convolution backwards, to an input of `output_shape`.")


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
    """Run `conv1d` backwards, to an input of `output_shape`."""
    with name_scope(name, "conv1d_transpose", [input, filters, output_shape]) as scope:
        sizes = windows.with_height([output_shape[axis] for axis in range(3)], data_format)
        build = functools.partial(conv2d_transpose, output_shape=sizes, padding=padding, name=scope)
        return _as_one_row(build, input, filters, data_format, strides=strides, dilations=dilations)


@declare(ignores="use_cudnn_on_gpu")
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
    """The gradient of `conv2d`'s input."""
    inputs = input_sizes, rules.either("filters", filters, "filter", filter), out_backprop
    return _record("Conv2DBackpropInput", inputs, strides, padding, data_format, dilations, name)


@declare(ignores="use_cudnn_on_gpu")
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
    """The gradient of `conv2d`'s filter."""
    inputs = input, filter_sizes, out_backprop
    return _record("Conv2DBackpropFilter", inputs, strides, padding, data_format, dilations, name)


def _filter_gradient(op_type: str, forward: str) -> Callable[..., Tensor]:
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

    return named(build, f"{forward}_backprop_filter", f"The gradient of `{forward}`'s filter.")


conv3d_backprop_filter = _filter_gradient("Conv3DBackpropFilterV2", "conv3d")
depthwise_conv2d_backprop_filter = _filter_gradient(
    "DepthwiseConv2dNativeBackpropFilter", "depthwise_conv2d"
)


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
    """The gradient of `depthwise_conv2d`'s input."""
    op_type, inputs = "DepthwiseConv2dNativeBackpropInput", (input_sizes, filter, out_backprop)
    return _record(op_type, inputs, strides, padding, data_format, dilations, name)
