"""Hue, saturation, value and contrast."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph import shapes
from tf1compat.graph.build import apply
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules


def _to_hsv(xp: Any, x: Array) -> list[Array]:
    red, green, blue = xp.moveaxis(x, -1, 0)
    value = xp.maximum(xp.maximum(red, green), blue)
    spread = value - xp.minimum(xp.minimum(red, green), blue)
    unit = xp.where(spread > 0, spread, 1)
    others = xp.where(green == value, (blue - red) / unit + 2, (red - green) / unit + 4)
    hue = xp.where(red == value, (green - blue) / unit, others) / 6 % 1
    return [hue, spread, value]


def _to_rgb(xp: Any, hue: Array, spread: Array, value: Array) -> Array:
    """`spread` is the largest channel less the smallest."""
    sixths = hue * 6
    ramps = abs(sixths - 3) - 1, 2 - abs(sixths - 2), 2 - abs(sixths - 4)
    return xp.stack([value - spread * (1 - xp.clip(ramp, 0, 1)) for ramp in ramps], -1)


def _saturation(xp: Any, spread: Array, value: Array) -> Array:
    return xp.where(value > 0, spread / xp.where(value > 0, value, 1), 0)


def _rgb_to_hsv(xp: Any, x: Array) -> Array:
    hue, spread, value = _to_hsv(xp, x)
    return xp.stack([hue, _saturation(xp, spread, value), value], -1)


def _adjust_hue(xp: Any, x: Array, delta: Array) -> Array:
    hue, spread, value = _to_hsv(xp, x)
    return _to_rgb(xp, (hue + delta) % 1, spread, value)


def _adjust_saturation(xp: Any, x: Array, factor: Array) -> Array:
    hue, spread, value = _to_hsv(xp, x)
    return _to_rgb(xp, hue, xp.clip(_saturation(xp, spread, value) * factor, 0, 1) * value, value)


def _adjust_contrast(xp: Any, x: Array, factor: Array) -> Array:
    mean = x.mean((-3, -2), np.float64, keepdims=True).astype(x.dtype)
    return (x - mean) * factor + mean


def _three_channels(x: Tensor, *_: Tensor) -> Dims:
    *outer, depth = rules.ranked(x, at_least=1)
    return (*outer, shapes.merge_sizes(depth, 3))


def _adjusted_shape(x: Tensor, amount: Tensor) -> Dims:
    rules.ranked(amount, 0)
    return rules.ranked(x, at_least=3)


define("RGBToHSV", _rgb_to_hsv, _three_channels)
define(
    "HSVToRGB",
    lambda xp, x: _to_rgb(xp, x[..., 0], x[..., 1] * x[..., 2], x[..., 2]),
    _three_channels,
)
define("AdjustHue", _adjust_hue, _adjusted_shape)
define("AdjustSaturation", _adjust_saturation, _adjusted_shape)
define("AdjustContrastv2", _adjust_contrast, _adjusted_shape)


def rgb_to_hsv(images: TensorLike, name: str | None = None) -> Tensor:
    """The inverse of `hsv_to_rgb`."""
    return apply("RGBToHSV", images, name=name)


def hsv_to_rgb(images: TensorLike, name: str | None = None) -> Tensor:
    """From hue, saturation and value to red, green and blue, all between 0 and 1."""
    return apply("HSVToRGB", images, name=name)


def adjusted(quality: str, images: Tensor, amount: TensorLike) -> Tensor:
    """`quality` is Hue, Saturation or Contrastv2. The images hold floats."""
    return apply(f"Adjust{quality}", images, amount)
