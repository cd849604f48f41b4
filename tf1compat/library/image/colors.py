"""Changing an image's type, colour space, brightness and so on, also at random."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import graph_of, name_scope
from tf1compat.ops.arrays import shaping
from tf1compat.ops.arrays.joining import concat
from tf1compat.ops.control import ordering
from tf1compat.ops.image import codecs, colors
from tf1compat.ops.math import elementwise
from tf1compat.ops.math.elementwise import cast, saturate_cast
from tf1compat.ops.math.reductions import reduce_mean, reduce_prod, reduce_std, reduce_sum
from tf1compat.ops.randomness.random import random_uniform

_TO_YIQ = [
    [0.299, 0.587, 0.114],
    [0.59590059, -0.27455667, -0.32134392],
    [0.2115, -0.52273617, 0.31119955],
]
_TO_YUV = [
    [0.299, 0.587, 0.114],
    [-0.14714119, -0.28886916, 0.43601035],
    [0.61497538, -0.51496512, -0.10001026],
]


def convert_image_dtype(
    image: TensorLike, dtype: Any, saturate: bool = False, name: Any = None
) -> Tensor:
    """Floats run from 0 to 1, and integers over all their non-negative values."""
    x, new = convert_to_tensor(image, name="image"), dtypes.as_dtype(dtype)
    old, narrow = x.dtype.base_dtype, saturate_cast if saturate else cast
    if old is new:
        return ordering.identity(x, name)
    with name_scope(name, "convert_image", [x]) as scope:
        if old.is_integer and new.is_integer:
            if old.max > new.max:
                return narrow(x // ((int(old.max) + 1) // (int(new.max) + 1)), new, scope)
            return elementwise.multiply(
                narrow(x, new), (int(new.max) + 1) // (int(old.max) + 1), scope
            )
        if old.is_integer:
            return elementwise.multiply(cast(x, new), 1 / old.max, scope)
        return narrow(x * (new.max + 0.5), new, scope) if new.is_integer else cast(x, new, scope)


def _as_floats(
    image: TensorLike, name: Any, default: str, change: Callable[[Tensor], Tensor]
) -> Tensor:
    with name_scope(name, default, [image]):
        x = convert_to_tensor(image, name="image")
        floats = (
            x
            if x.dtype.base_dtype in (dtypes.float16, dtypes.float32)
            else convert_image_dtype(x, "float32")
        )
        return convert_image_dtype(change(floats), x.dtype.base_dtype, saturate=True)


def adjust_brightness(image: TensorLike, delta: TensorLike) -> Tensor:
    """Adds `delta` to every channel."""
    return _as_floats(image, None, "adjust_brightness", lambda x: x + cast(delta, x.dtype))


def adjust_contrast(images: TensorLike, contrast_factor: TensorLike) -> Tensor:
    """Scales each channel's distance from its mean."""
    return _as_floats(
        images, None, "adjust_contrast", lambda x: colors.adjusted("Contrastv2", x, contrast_factor)
    )


def adjust_hue(image: TensorLike, delta: TensorLike, name: str | None = None) -> Tensor:
    """Turns the hue by a fraction of the colour circle."""
    return _as_floats(image, name, "adjust_hue", lambda x: colors.adjusted("Hue", x, delta))


def adjust_saturation(image: TensorLike, saturation_factor: TensorLike, name: Any = None) -> Tensor:
    """Multiplies the saturation by a factor."""
    return _as_floats(
        image,
        name,
        "adjust_saturation",
        lambda x: colors.adjusted("Saturation", x, saturation_factor),
    )


def adjust_gamma(image: TensorLike, gamma: TensorLike = 1, gain: TensorLike = 1) -> Tensor:
    """Raises the values to a power, and multiplies them by `gain`."""
    if np.isscalar(gamma) and gamma < 0:  # type: ignore[operator]
        raise ValueError("Gamma should be a non-negative real number.")
    return _as_floats(image, None, "adjust_gamma", lambda x: gain * x**gamma)


def adjust_jpeg_quality(image: TensorLike, jpeg_quality: TensorLike, name: Any = None) -> Tensor:
    """The image after JPEG compression at this quality."""
    with name_scope(name, "adjust_jpeg_quality", [image]):
        x = convert_to_tensor(image, name="image")
        file = apply(
            "EncodeJpegVariableQuality", convert_image_dtype(x, dtypes.uint8), jpeg_quality
        )
        return convert_image_dtype(codecs.decode_jpeg(file), x.dtype)


def _between(lower: Any, upper: Any, seed: int | None, least: float = -np.inf) -> Tensor:
    if upper < lower or lower < least:
        raise ValueError(f"Cannot draw an amount from {lower} to {upper}.")
    return random_uniform([], lower, upper, seed=seed)


def random_brightness(image: TensorLike, max_delta: float, seed: int | None = None) -> Tensor:
    """`adjust_brightness`, by a uniform draw of at most `max_delta` either way."""
    return adjust_brightness(image, _between(-max_delta, max_delta, seed))


def random_contrast(image: TensorLike, lower: float, upper: float, seed: Any = None) -> Tensor:
    """`adjust_contrast`, by a factor drawn uniformly between the bounds."""
    return adjust_contrast(image, _between(lower, upper, seed, 0))


def random_hue(image: TensorLike, max_delta: float, seed: int | None = None) -> Tensor:
    """`adjust_hue`, by a uniform draw of at most `max_delta` either way."""
    return adjust_hue(image, _between(-max_delta, max_delta, seed, -0.5))


def random_saturation(image: TensorLike, lower: float, upper: float, seed: Any = None) -> Tensor:
    """`adjust_saturation`, by a factor drawn uniformly between the bounds."""
    return adjust_saturation(image, _between(lower, upper, seed, 0))


def random_jpeg_quality(
    image: TensorLike, min_jpeg_quality: int, max_jpeg_quality: int, seed: Any = None
) -> Tensor:
    """`adjust_jpeg_quality`, at a quality drawn between the bounds."""
    if not 0 <= min_jpeg_quality < max_jpeg_quality <= 100:
        raise ValueError("Need 0 <= min_jpeg_quality < max_jpeg_quality <= 100.")
    return adjust_jpeg_quality(
        image, random_uniform([], min_jpeg_quality, max_jpeg_quality, "int32", seed)
    )


def per_image_standardization(image: TensorLike) -> Tensor:
    """Shifts and scales each image to a mean of 0 and a variance of 1."""

    def standardized(x: Tensor) -> Tensor:
        x.shape.with_rank_at_least(3)
        floor = elementwise.rsqrt(cast(reduce_prod(shaping.shape(x)[-3:]), x.dtype))
        spread = elementwise.maximum(reduce_std(x, [-1, -2, -3], True), floor)
        return (x - reduce_mean(x, [-1, -2, -3], True)) / spread

    with graph_of([image]).counted_as(23):
        return _as_floats(image, None, "per_image_standardization", standardized)


def _mixed(images: TensorLike, matrix: Any) -> Tensor:
    x = convert_to_tensor(images, name="images")
    x.shape[-1].assert_is_compatible_with(3)
    return reduce_sum(shaping.expand_dims(x, -2) * np.asarray(matrix, x.dtype.numpy), -1)


def rgb_to_grayscale(images: TensorLike, name: str | None = None) -> Tensor:
    """The luma of each pixel, as one channel."""
    with name_scope(name, "rgb_to_grayscale", [images]) as scope, graph_of([images]).counted_as(16):
        x = convert_to_tensor(images, name="images")
        grey = _mixed(convert_image_dtype(x, dtypes.float32), [[0.2989, 0.587, 0.114]])
        return convert_image_dtype(grey, x.dtype.base_dtype, name=scope)


def grayscale_to_rgb(images: TensorLike, name: str | None = None) -> Tensor:
    """Repeats the one channel three times."""
    x = convert_to_tensor(images, name="images")
    if not x.shape[-1].is_compatible_with(1):
        raise ValueError("Last dimension of a grayscale image should be size 1.")
    rgb = concat([x] * 3, -1, name or "grayscale_to_rgb")
    rgb.set_shape(x.shape[:-1].concatenate([3]))
    return rgb


def rgb_to_yiq(images: TensorLike) -> Tensor:
    """From red, green and blue to luma and NTSC's two colour axes."""
    return _mixed(images, _TO_YIQ)


def yiq_to_rgb(images: TensorLike) -> Tensor:
    """The inverse of `rgb_to_yiq`."""
    return _mixed(images, np.linalg.inv(_TO_YIQ))


def rgb_to_yuv(images: TensorLike) -> Tensor:
    """From red, green and blue to luma and two colour differences."""
    return _mixed(images, _TO_YUV)


def yuv_to_rgb(images: TensorLike) -> Tensor:
    """The inverse of `rgb_to_yuv`."""
    return _mixed(images, np.linalg.inv(_TO_YUV))


def decode_image(
    contents: TensorLike,
    channels: int | None = None,
    dtype: Any = dtypes.uint8,
    name: str | None = None,
    expand_animations: bool = True,
) -> Tensor:
    """The pixels of a JPEG, PNG, GIF or BMP file."""
    if channels not in (None, 0, 1, 3, 4):
        raise ValueError("channels must be in (None, 0, 1, 3, 4)")
    with name_scope(name, "decode_image", [contents]):
        is_wide = dtypes.as_dtype(dtype) is dtypes.uint16
        return convert_image_dtype(
            codecs.decode_any(contents, channels or 0, is_wide, expand_animations), dtype
        )
