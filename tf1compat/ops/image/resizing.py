"""Resizing. By default the top left corners line up, and not the centres of pixels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph import shapes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules

_CUBIC_STEPS = 1024  # TensorFlow looks its cubic weights up in a table of this many.


class _Axis:
    """Where the new pixels of one axis fall among the old. Float32 settles the close calls."""

    def __init__(
        self, xp: Any, x: Array, axis: int, count: int, corners: bool, centres: bool
    ) -> None:
        self.xp, self.x, self.axis, self.size = xp, x, axis, x.shape[axis]
        self.corners, self.centres = corners, centres
        gap = int(corners and count > 1)
        self.scale = np.float32(self.size - gap) / np.float32(count - gap)
        self.steps, half = np.arange(count, dtype=np.float32), np.float32(centres / 2)
        self.places = (self.steps + half) * self.scale - half

    def pixels(self, places: Array) -> Array:
        places, depth = places.astype(np.int32), self.x.shape[3]
        if self.xp is not np or self.axis == 1:
            return self.xp.take(self.x, places, self.axis, mode="clip")
        cells = np.minimum(np.maximum(places, 0), self.size - 1)[:, None] * depth + np.arange(depth)
        return self.x.reshape(*self.x.shape[:2], self.size * depth).take(cells, 2)

    def along(self, weights: Array) -> Array:
        weights = weights.astype(np.float32).reshape(-1, *[1] * (3 - self.axis))
        is_short = self.xp is np and self.axis == 2  # NumPy is slow along a few channels.
        return weights.repeat(self.x.shape[3], 1) if is_short else weights


def _nearest(a: _Axis) -> Array:
    places = (a.steps + np.float32(a.centres / 2)) * a.scale
    return a.pixels(np.floor(places.astype(np.float64) + a.corners / 2))


def _bilinear(a: _Axis) -> Array:
    low, high = (a.pixels(f(a.places)).astype(np.float32) for f in (np.floor, np.ceil))
    return low + (high - low) * a.along(a.places - np.floor(a.places))


def _bicubic(a: _Axis) -> Array:
    start, sharpness = np.floor(a.places), -0.5 if a.centres else -0.75
    offsets = np.arange(-1, 3)[:, None]
    d = abs(offsets - np.rint((a.places - start) * _CUBIC_STEPS) / _CUBIC_STEPS)
    near, far = (
        ((sharpness + 2) * d - sharpness - 3) * d * d + 1,
        (((d - 5) * d + 8) * d - 4) * sharpness,
    )
    weights, places = np.where(d <= 1, near, far), start + offsets
    if a.centres:  # Cells beyond the edge are left out, rather than filled with the edge.
        weights *= (places >= 0) & (places < a.size)
        weights /= weights.sum(0)
    return sum(a.pixels(at).astype(np.float32) * a.along(w) for at, w in zip(places, weights))


def _area(a: _Axis) -> Array:
    start, end = a.places, (a.steps + 1) * a.scale
    places = np.floor(start) + np.arange(int(a.scale) + 2)[:, None]
    weights = np.maximum(np.minimum(places + 1, end) - np.maximum(places, start), 0) / a.scale
    return sum(a.pixels(at).astype(np.float32) * a.along(w) for at, w in zip(places, weights))


def _with_size(batch: Any, size: Tensor, depth: Any) -> Dims:
    return (batch, *(shapes.merge(rules.from_vector(size), (None, None)) or ()), depth)


def resized_shape(x: Tensor, size: Tensor, *_: Tensor) -> Dims:
    return _with_size(rules.ranked(x, 4)[0], size, rules.ranked(x, 4)[3])


def _define_resize(op_type: str, resample: Callable[[_Axis], Array]) -> None:
    def kernel(
        xp: Any, x: Array, size: Array, *, align_corners: bool, half_pixel_centers: bool = False
    ) -> Array:
        require(x.ndim == 4, f"input must be 4-dimensional{shapes.show(x.shape)}")
        require(min(size) > 0, "output dimensions must be positive")
        require(min(x.shape[1:]) > 0, "input image must be of non-zero size")
        problem = "If half_pixel_centers is True, align_corners must be False."
        require(not (align_corners and half_pixel_centers), problem)
        for axis in (2, 1):
            x = resample(_Axis(xp, x, axis, int(size[axis - 1]), align_corners, half_pixel_centers))
        return x

    define(op_type, kernel, resized_shape, static=[1])


_define_resize("ResizeNearestNeighbor", _nearest)
_define_resize("ResizeBilinear", _bilinear)
_define_resize("ResizeBicubic", _bicubic)
_define_resize("ResizeArea", _area)


def _resize(
    op_type: str, x: TensorLike, size: Any, corners: bool, name: Any, centres: bool
) -> Tensor:
    attrs = {"align_corners": corners, "half_pixel_centers": centres or None}
    return apply(op_type, x, size, name=name, **attrs)


def resize_nearest_neighbor(
    images: TensorLike,
    size: TensorLike,
    align_corners: bool = False,
    name: str | None = None,
    half_pixel_centers: bool = False,
) -> Tensor:
    """Resizes a batch of images. Each new pixel copies one old one."""
    return _resize("ResizeNearestNeighbor", images, size, align_corners, name, half_pixel_centers)


def resize_bilinear(
    images: TensorLike,
    size: TensorLike,
    align_corners: bool = False,
    name: str | None = None,
    half_pixel_centers: bool = False,
) -> Tensor:
    """Resizes a batch of images. Each new pixel blends the four around it."""
    return _resize("ResizeBilinear", images, size, align_corners, name, half_pixel_centers)


def resize_bicubic(
    images: TensorLike,
    size: TensorLike,
    align_corners: bool = False,
    name: str | None = None,
    half_pixel_centers: bool = False,
) -> Tensor:
    """Resizes a batch of images. Each new pixel blends the sixteen around it."""
    return _resize("ResizeBicubic", images, size, align_corners, name, half_pixel_centers)


def resize_area(
    images: TensorLike,
    size: TensorLike,
    align_corners: bool = False,
    name: str | None = None,
    half_pixel_centers: bool = False,
) -> Tensor:
    """Resizes a batch of images. Each new pixel is the mean of those that it covers."""
    return _resize("ResizeArea", images, size, align_corners, name, half_pixel_centers)


def _crop_and_resize(
    xp: Any,
    x: Array,
    boxes: Array,
    owners: Array,
    size: Array,
    *,
    method: str,
    extrapolation_value: float,
) -> Array:
    require(min(size) > 0, "crop dimensions must be positive")
    rules.check_indices(xp, owners, len(x), "box_index")

    def places(axis: int) -> tuple[Array, Array]:
        first, last = boxes[:, axis, None], boxes[:, axis + 2, None]
        count, reach = int(size[axis]), x.shape[axis + 1] - 1
        at = (first + last) / 2 * reach
        if count > 1:
            at = first * reach + np.arange(count, dtype=np.float32) * (
                (last - first) * reach / (count - 1)
            )
        is_inside = (at >= 0) & (at <= reach)
        return xp.expand_dims(xp.where(is_inside, at, 0), 2 - axis), xp.expand_dims(
            is_inside, 2 - axis
        )

    def pixels(rows: Array, columns: Array) -> Array:
        return x[owners[:, None, None], rows.astype(np.int32), columns.astype(np.int32)].astype(
            np.float32
        )

    def between(at: Array, read: Callable[[Array], Array]) -> Array:
        if method == "nearest":
            return read(xp.floor(at + 0.5))
        low, high = read(xp.floor(at)), read(xp.ceil(at))
        return low + (high - low) * (at - xp.floor(at))[..., None]

    (rows, rows_inside), (columns, columns_inside) = places(0), places(1)
    crops = between(rows, lambda row: between(columns, lambda column: pixels(row, column)))
    return xp.where((rows_inside & columns_inside)[..., None], crops, extrapolation_value)


def _crops_shape(x: Tensor, boxes: Tensor, owners: Tensor, size: Tensor) -> Dims:
    count, _ = shapes.merge(boxes.dims, (*rules.ranked(owners, 1), 4)) or ()
    return _with_size(count, size, rules.ranked(x, 4)[3])


define("CropAndResize", _crop_and_resize, _crops_shape, static=[3], heavy=True)


def crop_and_resize(
    image: TensorLike,
    boxes: TensorLike,
    box_ind: TensorLike = None,
    crop_size: TensorLike = None,
    method: str = "bilinear",
    extrapolation_value: float = 0,
    name: str | None = None,
    box_indices: TensorLike = None,
) -> Tensor:
    """Samples each box of its image on a grid of one size."""
    inputs = image, boxes, rules.either("box_indices", box_indices, "box_ind", box_ind), crop_size
    return apply(
        "CropAndResize", *inputs, method=method, extrapolation_value=extrapolation_value, name=name
    )
