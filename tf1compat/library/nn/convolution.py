"""Convolution and pooling of any rank, and their dilated and separable kinds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tf1compat.graph import shapes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.ops import rules
from tf1compat.ops.arrays import rearranging, shaping
from tf1compat.ops.nn import convolution as ops
from tf1compat.ops.nn import pooling, windows

# TensorFlow dilates by moving pixels into the batch and back, which takes this many more ops.
_DILATION_OPS = 12


def _spatial_rank(*tensors: Tensor) -> int:
    ranks = [tensor.rank - 2 for tensor in tensors if tensor.rank is not None]
    if not ranks or not 1 <= ranks[0] <= 3:
        raise ValueError("The input or the filter must have a known rank of 3, 4 or 5")
    return ranks[0]


def _is_dilated(strides: Any, dilations: Any) -> bool:
    is_strided, is_dilated = (n is not None and np.max(n) > 1 for n in (strides, dilations))
    if is_strided and is_dilated:
        raise ValueError("strides > 1 not supported in conjunction with dilation_rate > 1")
    return bool(is_dilated)


def convolution(
    input: TensorLike,
    filter: TensorLike = None,
    padding: Any = None,
    strides: Any = None,
    dilation_rate: Any = None,
    name: str | None = None,
    data_format: str | None = None,
    filters: TensorLike = None,
    dilations: Any = None,
) -> Tensor:
    """A strided or dilated convolution in one to three dimensions."""
    filters = rules.either("filters", filters, "filter", filter)
    dilations = rules.either("dilations", dilations, "dilation_rate", dilation_rate)
    with name_scope(name, "convolution", [input, filters]) as scope:
        x, filters = (
            convert_to_tensor(input, name="input"),
            convert_to_tensor(filters, name="filter"),
        )
        rank = _spatial_rank(x, filters)
        build: Any = (ops.conv1d, ops.conv2d, ops.conv3d)[rank - 1]
        count = (6 if rank == 1 else 1) + _DILATION_OPS * _is_dilated(strides, dilations)
        if padding == "SAME" and _is_dilated(strides, dilations):
            filters.shape.assert_is_fully_defined()
        with x.graph.counted_as(count):
            return build(
                x,
                filters,
                strides,
                padding,
                data_format=data_format,
                dilations=dilations,
                name=scope,
            )


def conv_transpose(
    input: TensorLike,
    filters: TensorLike,
    output_shape: TensorLike,
    strides: Any,
    padding: str = "SAME",
    data_format: str | None = None,
    dilations: Any = None,
    name: str | None = None,
) -> Tensor:
    """The transpose of a convolution in one to three dimensions."""
    with name_scope(name, "conv_transpose", [input, filters, output_shape]) as scope:
        x, filters = (
            convert_to_tensor(input, name="input"),
            convert_to_tensor(filters, name="filter"),
        )
        by_rank: Any = ops.conv1d_transpose, ops.conv2d_transpose, ops.conv3d_transpose
        build = by_rank[_spatial_rank(x, filters) - 1]
        return build(
            x, filters, output_shape, strides, padding, data_format, dilations=dilations, name=scope
        )


def atrous_conv2d(
    value: TensorLike, filters: TensorLike, rate: Any, padding: str, name: str | None = None
) -> Tensor:
    """A 2-D convolution whose taps are `rate` apart."""
    return convolution(value, filters, padding, dilation_rate=rate, name=name)


def atrous_conv2d_transpose(
    value: TensorLike,
    filters: TensorLike,
    output_shape: TensorLike,
    rate: int,
    padding: str,
    name: str | None = None,
) -> Tensor:
    """The transpose of `atrous_conv2d`."""
    name = name or "atrous_conv2d_transpose"
    return ops.conv2d_transpose(value, filters, output_shape, 1, padding, name=name, dilations=rate)


def depthwise_conv2d(
    input: TensorLike,
    filter: TensorLike,
    strides: Any,
    padding: str,
    rate: Any = None,
    name: str | None = None,
    data_format: str | None = None,
    dilations: Any = None,
) -> Tensor:
    """Convolves each channel with filters of its own."""
    rate = rules.either("dilations", dilations, "rate", rate)
    with name_scope(name, "depthwise", [input, filter]) as scope:
        x, filter = (
            convert_to_tensor(input, name="tensor_in"),
            convert_to_tensor(filter, name="filter_in"),
        )
        with x.graph.counted_as(3 + (_DILATION_OPS - 1) * _is_dilated(strides, rate)):
            return ops.depthwise_conv2d_native(
                x, filter, strides, padding, data_format, rate, scope
            )


def separable_conv2d(
    input: TensorLike,
    depthwise_filter: TensorLike,
    pointwise_filter: TensorLike,
    strides: Any,
    padding: str,
    rate: Any = None,
    name: str | None = None,
    data_format: str | None = None,
    dilations: Any = None,
) -> Tensor:
    """A depthwise convolution, then a 1x1 one that mixes the channels."""
    with name_scope(name, "separable_conv2d", [input, depthwise_filter, pointwise_filter]) as scope:
        pointwise = convert_to_tensor(pointwise_filter, name="pointwise_filter")
        pointwise.shape.assert_is_compatible_with([1, 1, None, None])
        spread = depthwise_conv2d(
            input, depthwise_filter, strides, padding, rate, None, data_format, dilations
        )
        return ops.conv2d(spread, pointwise, 1, "VALID", data_format=data_format, name=scope)


def pool(
    input: TensorLike,
    window_shape: Sequence[int],
    pooling_type: str,
    padding: str,
    dilation_rate: Any = None,
    strides: Any = None,
    name: str | None = None,
    data_format: str | None = None,
    dilations: Any = None,
) -> Tensor:
    """The maximum or the mean of each window, in one to three dimensions."""
    dilations = rules.either("dilations", dilations, "dilation_rate", dilation_rate)
    if pooling_type not in ("MAX", "AVG"):
        raise ValueError(f"{len(window_shape)}-D {pooling_type} pooling is not supported.")
    if strides is not None and np.any(np.greater(strides, window_shape)):
        raise ValueError("strides > window_shape not supported")
    build = pooling.max_pool_v2 if pooling_type == "MAX" else pooling.avg_pool_v2
    layout = windows.layout(len(window_shape), data_format)
    with name_scope(name, f"{pooling_type.lower()}_pool", [input]) as scope:
        x = convert_to_tensor(input, name="input")

        if not _is_dilated(strides, dilations):
            with x.graph.counted_as(5 if len(window_shape) == 1 else 2):
                return build(x, window_shape, strides, padding, layout, scope)
        if padding == "SAME":
            raise ValueError("pooling with SAME padding is not implemented for dilation_rate > 1")
        return with_space_to_batch(
            x,
            dilations,
            padding,
            lambda x, *_: build(x, window_shape, 1, padding, layout),
            data_format=layout,
        )


def with_space_to_batch(
    input: TensorLike,
    dilation_rate: Sequence[int],
    padding: str,
    op: Callable[[Tensor, int, str], Tensor],
    filter_shape: Any = None,
    spatial_dims: Sequence[int] | None = None,
    data_format: str | None = None,
) -> Tensor:
    """Dilate `op`, by running it on each of the interleaved grids of the input."""
    x, rates = convert_to_tensor(input, name="input"), np.array(dilation_rate, np.int32)
    if (rates == 1).all():
        return op(x, len(rates), padding)
    if padding == "SAME" and filter_shape is None:
        raise ValueError("filter_shape must be specified for SAME padding")
    first = 1 + windows.has_channels_first(data_format)
    axes = np.array(spatial_dims or range(first, first + len(rates))) - 1
    block, extra = np.ones(axes[-1] + 1, np.int32), np.zeros(axes[-1] + 1, np.int32)
    block[axes] = rates
    if padding == "SAME":
        extra[axes] = [(int(size) - 1) * rate for size, rate in zip(filter_shape, rates)]
    sizes: Any = x.dims and x.dims[1 : len(block) + 1]
    sizes = sizes if shapes.is_full(sizes) else shaping.shape(x)[1 : len(block) + 1]
    base = np.stack([extra // 2, extra - extra // 2], 1)
    paddings, crops = rearranging.required_space_to_batch_paddings(sizes, block, base)
    result = op(rearranging.space_to_batch_nd(x, block, paddings), len(rates), "VALID")
    return rearranging.batch_to_space_nd(result, block, crops)
