"""Moving pixels between space, depth and batch, and cutting images into patches."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tf1compat.graph import shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining, sources
from tf1compat.ops.naming import named
from tf1compat.ops.nn import windows
from tf1compat.ops.nn.windows import Window


def _times(size: Any, factor: int, extra: int = 0) -> Any:
    return None if size is None else size * factor + extra


def _divided(size: Any, divisor: int) -> Any:
    if size is not None and size % divisor:
        raise ValueError(f"Dimension size must be evenly divisible by {divisor} but is {size}")
    return size and size // divisor


def _depth_op(op_type: str, on_space: Any, on_depth: Any, doc: str) -> Callable[..., Tensor]:
    def dims_of(dims: Any, block: int, layout: str) -> Any:
        sizes = [on_space(size, block) for size in windows.spatial(dims, layout)]
        depth = on_depth(dims[layout.index("C")], block * block)
        return windows.arranged(dims[0], sizes, depth, windows.layout(2, layout))

    def kernel(xp: Any, x: Array, *, block_size: int, data_format: str) -> Array:
        x = xp.moveaxis(x, data_format.index("C"), -1)
        dims = dims_of(x.shape, block_size, "NHWC")
        (batch, height, width, _), depth = min(dims, x.shape), min(dims[3], x.shape[3])
        middle = (block_size, width) if op_type == "SpaceToDepth" else (width, block_size)
        x = x.reshape(batch, height, *middle, block_size * depth).swapaxes(2, 3)
        return xp.moveaxis(x.reshape(dims), -1, data_format.index("C"))

    def shape(x: Tensor, *, block_size: int, data_format: str) -> Dims:
        if block_size < 2:
            raise ValueError(f"Attr 'block_size' of '{op_type}' Op must be at least 2.")
        return dims_of(rules.ranked(x, 4), block_size, data_format)

    define(op_type, kernel, shape)

    def build(
        input: TensorLike, block_size: int, name: Any = None, data_format: str = "NHWC"
    ) -> Tensor:
        return apply(op_type, input, block_size=block_size, data_format=data_format, name=name)

    return named(build, op_type, doc)


space_to_depth = _depth_op("SpaceToDepth", _divided, _times, "Fold blocks into channels.")
depth_to_space = _depth_op("DepthToSpace", _times, _divided, "Unfold channels into blocks.")


def _batched_dims(dims: Any, block: list[int], paddings: Any) -> Any:
    sizes = [_divided(_times(n, 1, sum(pair)), b) for n, b, pair in zip(dims[1:], block, paddings)]
    return (_times(dims[0], math.prod(block)), *sizes, *dims[len(block) + 1 :])


def _spread_dims(dims: Any, block: list[int], crops: Any) -> Any:
    sizes = [_times(n, b, -sum(pair)) for n, b, pair in zip(dims[1:], block, crops)]
    if any(size and size < 0 for size in sizes):
        raise ValueError("Negative dimension size caused by the crops")
    return (_divided(dims[0], math.prod(block)), *sizes, *dims[len(block) + 1 :])


def _to_batch(xp: Any, x: Array, block: Array, paddings: Array) -> Array:
    dims, count = _batched_dims(x.shape, block.tolist(), paddings.tolist()), len(block)
    x = xp.pad(x, [(0, 0), *paddings.tolist(), *[(0, 0)] * (x.ndim - count - 1)])
    pairs = [size for pair in zip(dims[1:], block.tolist()) for size in pair]
    x = x.reshape(x.shape[0], *pairs, *dims[count + 1 :])
    return xp.moveaxis(x, tuple(range(2, 2 * count + 1, 2)), tuple(range(count))).reshape(dims)


def _to_space(xp: Any, x: Array, block: Array, crops: Array) -> Array:
    dims, count = _spread_dims(x.shape, block.tolist(), 0 * crops), len(block)
    x = x.reshape(*block.tolist(), dims[0], *x.shape[1:])
    x = xp.moveaxis(x, tuple(range(count)), tuple(range(2, 2 * count + 1, 2))).reshape(dims)
    return x[:, *(slice(first, n - last) for (first, last), n in zip(crops.tolist(), dims[1:]))]


def _batch_op(op_type: str, kernel: Any, dims_of: Any) -> None:
    def shape(x: Tensor, block: Any, edges: Tensor, count: int | None) -> Dims:
        if count is None:
            raise ValueError("block_shape must have known size.")
        shapes.merge(edges.dims, (count, 2))
        dims, amounts = rules.ranked(x, at_least=count + 1), rules.known(edges)
        if block is None:
            return (None,) * (count + 1) + dims[count + 1 :]
        if min(block, default=1) < 1 or np.min(amounts or 0) < 0:
            raise ValueError("block_shape must be positive, and paddings and crops non-negative")
        if amounts is None:
            dims, amounts = (dims[0], *[None] * count, *dims[count + 1 :]), [(0, 0)] * count
        return dims_of(dims, block, amounts)

    define(
        f"{op_type}ND",
        kernel,
        lambda x, block, edges: shape(x, rules.known(block), edges, *rules.ranked(block, 1)),
        static=[1, 2],
    )
    define(
        op_type,
        lambda xp, x, edges, *, block_size: kernel(xp, x, np.full(2, block_size), edges),
        lambda x, edges, *, block_size: shape(x, [block_size] * 2, edges, 2),
        static=[1],
    )


_batch_op("SpaceToBatch", _to_batch, _batched_dims)
_batch_op("BatchToSpace", _to_space, _spread_dims)


def space_to_batch_nd(
    input: TensorLike, block_shape: Any, paddings: Any, name: Any = None
) -> Tensor:
    """`space_to_batch` for blocks of any shape and rank."""
    return apply("SpaceToBatchND", input, block_shape, paddings, name=name)


def batch_to_space_nd(input: TensorLike, block_shape: Any, crops: Any, name: Any = None) -> Tensor:
    """Undo `space_to_batch_nd`, and crop the result."""
    return apply("BatchToSpaceND", input, block_shape, crops, name=name)


def _as_images(x: Tensor) -> Tensor:
    x.set_shape([None] * 4)
    return x


def space_to_batch(
    input: TensorLike,
    paddings: Any,
    block_size: Any = None,
    name: Any = None,
    block_shape: Any = None,
) -> Tensor:
    """Pad images, and give each place in a square block a batch of its own."""
    size = rules.either("block_shape", block_shape, "block_size", block_size)
    return _as_images(space_to_batch_nd(input, [size, size], paddings, name))


def batch_to_space(
    input: TensorLike, crops: Any, block_size: Any = None, name: Any = None, block_shape: Any = None
) -> Tensor:
    """Undo `space_to_batch`, and crop the result."""
    size = rules.either("block_shape", block_shape, "block_size", block_size)
    return _as_images(batch_to_space_nd(input, [size, size], crops, name))


def required_space_to_batch_paddings(
    input_shape: TensorLike, block_shape: TensorLike, base_paddings: Any = None, name: Any = None
) -> tuple[Tensor, Tensor]:
    """The paddings that make whole blocks, and the crops that undo them."""
    with name_scope(name, "required_space_to_batch_paddings", [input_shape, block_shape]):
        sizes = convert_to_tensor(input_shape, "int32")
        zeros = sources.zeros_like(sizes)
        before, after = (
            (zeros, zeros) if base_paddings is None else joining.unstack(base_paddings, 2, 1)
        )
        extra = -(sizes + before + after) % block_shape
        paddings = joining.stack([before, after + extra], 1, "paddings")
        return paddings, joining.stack([zeros, extra], 1, "crops")


def _windows(ksizes: Any, strides: Any, rates: Any, padding: str) -> list[Window]:
    settings = list(zip(ksizes, strides, rates or [1] * len(ksizes), strict=True))
    if {*settings[0], *settings[-1]} != {1}:
        raise ValueError("Patches are taken only across space: the first and last sizes must be 1")
    return [Window(size, stride, padding, rate) for size, stride, rate in settings[1:-1]]


def _patches(
    xp: Any, x: Array, *, ksizes: Any, strides: Any, padding: str, rates: Any = None
) -> Array:
    for axis, window in reversed(list(enumerate(_windows(ksizes, strides, rates, padding), 1))):
        x = xp.concatenate(window.taps(xp, x, axis), -1)
    return x


def _patches_shape(
    x: Tensor, *, ksizes: Any, strides: Any, padding: str, rates: Any = None
) -> Dims:
    batch, *sizes, depth = rules.ranked(x, len(ksizes))
    counts = (
        w.count(n, isinstance(x, Tensor))
        for w, n in zip(_windows(ksizes, strides, rates, padding), sizes)
    )
    return (batch, *counts, _times(depth, math.prod(ksizes)))


define("ExtractImagePatches ExtractVolumePatches", _patches, _patches_shape)


def extract_patches(
    images: TensorLike,
    sizes: Sequence[int],
    strides: Any,
    rates: Any,
    padding: str,
    name: Any = None,
) -> Tensor:
    """Each window of an image, flattened into the channels."""
    attrs = {"ksizes": sizes, "strides": strides, "rates": rates, "padding": padding}
    return apply("ExtractImagePatches", images, name=name, **attrs)


def extract_image_patches(
    images: TensorLike,
    ksizes: Any = None,
    strides: Any = None,
    rates: Any = None,
    padding: Any = None,
    name: str | None = None,
    sizes: Any = None,
) -> Tensor:
    """`extract_patches`, with the older names of its parameters."""
    sizes = rules.either("sizes", sizes, "ksizes", ksizes)
    return extract_patches(images, sizes, strides, rates, padding, name)


def extract_volume_patches(
    input: TensorLike, ksizes: Any, strides: Any, padding: str, name: str | None = None
) -> Tensor:
    """Each window of a volume, flattened into the channels."""
    attrs = {"ksizes": ksizes, "strides": strides, "padding": padding}
    return apply("ExtractVolumePatches", input, name=name, **attrs)
