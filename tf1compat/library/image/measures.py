"""Edges, variation, and how alike two images are."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.library.image.colors import convert_image_dtype
from tf1compat.ops.arrays.joining import concat, stack
from tf1compat.ops.arrays.shaping import pad, reshape, shape, size_along, tile
from tf1compat.ops.math.elementwise import cast, log, square
from tf1compat.ops.math.reductions import reduce_mean, reduce_prod, reduce_sum
from tf1compat.ops.nn.activations import relu
from tf1compat.ops.nn.convolution import depthwise_conv2d_native
from tf1compat.ops.nn.pooling import avg_pool

_SCALE_WEIGHTS = (0.0448, 0.2856, 0.3001, 0.2363, 0.1333)


def _differences(x: Tensor) -> tuple[Tensor, Tensor]:
    return x[..., 1:, :, :] - x[..., :-1, :, :], x[..., 1:, :] - x[..., :-1, :]


def total_variation(images: TensorLike, name: str | None = None) -> Tensor:
    """The sum of absolute differences between neighbouring pixels."""
    with name_scope(name, "total_variation", [images]):
        down, across = (
            reduce_sum(abs(d), [-3, -2, -1]) for d in _differences(convert_to_tensor(images))
        )
        return down + across


def image_gradients(image: Tensor) -> tuple[Tensor, Tensor]:
    """Each pixel's difference from the next one down, and the next one across."""
    image.shape.assert_has_rank(4)
    down, across = _differences(image)
    return pad(down, [[0, 0], [0, 1], [0, 0], [0, 0]]), pad(
        across, [[0, 0], [0, 0], [0, 1], [0, 0]]
    )


def _filtered(x: Tensor, kernel: Any) -> Tensor:
    """Each channel of a batch, by the same 2-D kernel."""
    filters = tile(kernel[:, :, None, None].astype(x.dtype.numpy), [1, 1, size_along(x, -1), 1])
    return depthwise_conv2d_native(x, filters, 1, "VALID")


def sobel_edges(image: Tensor) -> Tensor:
    """The vertical and horizontal Sobel responses, along a new last axis."""
    x, down = (
        pad(image, [[0, 0], [1, 1], [1, 1], [0, 0]], "REFLECT"),
        np.outer([-1, 0, 1], [1, 2, 1]),
    )
    return stack([_filtered(x, down), _filtered(x, down.T)], -1)


def _as_floats(a: TensorLike, b: TensorLike, max_val: TensorLike) -> list[Tensor]:
    a, b = convert_to_tensor(a), convert_to_tensor(b)
    a.shape.with_rank_at_least(3)[-3:].assert_is_compatible_with(b.shape[-3:])
    return [convert_image_dtype(x, dtypes.float32) for x in (a, b, cast(max_val, a.dtype))]


def psnr(a: TensorLike, b: TensorLike, max_val: TensorLike, name: str | None = None) -> Tensor:
    """The peak signal-to-noise ratio of two images, in decibels."""
    with name_scope(name, "PSNR", [a, b]):
        a, b, peak = _as_floats(a, b, max_val)
        return (2 * log(peak) - log(reduce_mean(square(a - b), [-3, -2, -1]))) * (10 / math.log(10))


def _batched(x: Tensor, change: Any) -> Tensor:
    """Apply a function of 4-D batches to images with any leading axes."""
    result = change(reshape(x, [-1, *(size_along(x, axis) for axis in (-3, -2, -1))]))
    return reshape(result, concat([shape(x)[:-3], shape(result)[1:]], 0))


def _similarities(
    a: Tensor, b: Tensor, peak: Tensor, size: int, sigma: float, k1: float, k2: float
) -> Any:
    """For each channel: the whole index, and the index without its luminance term."""
    bell = np.exp(-0.5 * ((np.arange(size) - (size - 1) / 2) / sigma) ** 2)
    bell /= bell.sum()

    def mean(x: Tensor) -> Tensor:
        return _batched(x, lambda x: _filtered(_filtered(x, bell[:, None]), bell[None]))

    mean_a, mean_b, c1, c2 = mean(a), mean(b), square(k1 * peak), square(k2 * peak)
    cross, squares = 2 * mean_a * mean_b, square(mean_a) + square(mean_b)
    structure = (2 * mean(a * b) - cross + c2) / (mean(square(a) + square(b)) - squares + c2)
    return [
        reduce_mean(x, [-3, -2]) for x in ((cross + c1) / (squares + c1) * structure, structure)
    ]


def ssim(
    img1: TensorLike,
    img2: TensorLike,
    max_val: TensorLike,
    filter_size: int = 11,
    filter_sigma: float = 1.5,
    k1: float = 0.01,
    k2: float = 0.03,
) -> Tensor:
    """The structural similarity of two images, which is 1 if they are equal."""
    a, b, peak = _as_floats(img1, img2, max_val)
    return reduce_mean(_similarities(a, b, peak, filter_size, filter_sigma, k1, k2)[0], -1)


def ssim_multiscale(
    img1: TensorLike,
    img2: TensorLike,
    max_val: TensorLike,
    power_factors: Sequence[float] = _SCALE_WEIGHTS,
    filter_size: int = 11,
    filter_sigma: float = 1.5,
    k1: float = 0.01,
    k2: float = 0.03,
) -> Tensor:
    """Structural similarity, combined over several halvings of the images."""
    with name_scope(None, "MS-SSIM", [img1, img2]):
        (a, b, peak), terms = _as_floats(img1, img2, max_val), []
        for scale in range(len(power_factors)):
            if scale:
                a, b = (_batched(x, lambda x: avg_pool(x, 2, 2, "SAME")) for x in (a, b))
            whole, structure = _similarities(a, b, peak, filter_size, filter_sigma, k1, k2)
            terms.append(whole if scale == len(power_factors) - 1 else structure)
        return reduce_mean(reduce_prod(relu(stack(terms, -1)) ** list(power_factors), -1), -1)
