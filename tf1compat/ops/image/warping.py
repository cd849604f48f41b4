"""Projective transforms, such as rotations and translations."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply, convert_to_tensor, record
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping
from tf1compat.ops.arrays.joining import concat, stack, unstack
from tf1compat.ops.arrays.sources import ones_like
from tf1compat.ops.image.resizing import resized_shape
from tf1compat.ops.math.elementwise import cos, sin, to_float
from tf1compat.ops.math.linalg import matrix_inverse


def _pixels(xp: Any, x: Array, rows: Array, columns: Array) -> Array:
    """The pixels at whole positions, which have an axis for the batch and two for space."""
    is_inside = (rows >= 0) & (rows < x.shape[1]) & (columns >= 0) & (columns < x.shape[2])
    at = (xp.where(is_inside, places, 0).astype(np.int32) for places in (rows, columns))
    return xp.where(is_inside[..., None], x[np.arange(len(x))[:, None, None], *at], 0)


def _transform(xp: Any, x: Array, size: Array, transforms: Array, *, interpolation: str) -> Array:
    down, across = np.indices(size.tolist(), np.float32)
    a0, a1, a2, b0, b1, b2, c0, c1 = transforms.T[..., None, None]
    depth = c0 * across + c1 * down + 1
    rows, columns = (b0 * across + b1 * down + b2) / depth, (a0 * across + a1 * down + a2) / depth
    if interpolation == "NEAREST":
        return _pixels(xp, x, *(xp.trunc(at + xp.sign(at) / 2) for at in (rows, columns)))
    return sum(
        ((1 - abs(row - rows)) * (1 - abs(column - columns)))[..., None]
        * _pixels(xp, x, row, column)
        for row in (xp.floor(rows), xp.floor(rows) + 1)
        for column in (xp.floor(columns), xp.floor(columns) + 1)
    )


def _transform_back(op: Operation, gradient: Tensor) -> list[Tensor | None]:
    """As in TensorFlow, the gradient is warped by the inverse transform, which is approximate."""
    x, _, flat = op.inputs
    matrices = shaping.reshape(concat([flat, ones_like(flat[:, :1])], 1), [-1, 3, 3])
    inverse = shaping.reshape(matrix_inverse(matrices), [-1, 9])
    how = op.attrs["interpolation"]
    return [
        transform(gradient, inverse[:, :8] / inverse[:, 8:], how, shaping.shape(x)[1:3]),
        None,
        None,
    ]


define("ProjectiveTransform", _transform, resized_shape, static=[1], gradient=_transform_back)


def transform(
    images: TensorLike,
    transforms: TensorLike,
    interpolation: str = "NEAREST",
    output_shape: TensorLike = None,
    name: str | None = None,
) -> Tensor:
    """Each row of eight numbers maps a place in the result to a place in the image."""
    if interpolation.upper() not in ("NEAREST", "BILINEAR"):
        raise ValueError(
            f"Invalid interpolation {interpolation}. Supported types: NEAREST, BILINEAR"
        )
    with name_scope(name, "transform", [images, transforms]):
        x = convert_to_tensor(images, name="images")
        if x.rank not in (2, 3, 4):
            raise TypeError("Images should have a known rank between 2 and 4.")
        added = {2: [0, 3], 3: [0], 4: []}[len(x.shape)]
        for axis in added:
            x = shaping.expand_dims(x, axis)
        size = convert_to_tensor(shaping.shape(x)[1:3] if output_shape is None else output_shape)
        inputs = [x, size, shaping.reshape(convert_to_tensor(transforms, dtypes.float32), [-1, 8])]
        op = record(
            "ProjectiveTransform", inputs, [x.dtype.base_dtype], interpolation=interpolation.upper()
        )
        return shaping.squeeze(op.outputs[0], added) if added else op.outputs[0]


def angles_to_projective_transforms(
    angles: TensorLike, image_height: TensorLike, image_width: TensorLike, name: Any = None
) -> Tensor:
    """The rows for `transform` that rotate images about their centres."""
    with name_scope(name, "angles_to_projective_transforms", [angles]):
        angles = shaping.reshape(convert_to_tensor(angles, dtypes.float32), [-1])
        c, s, y, x = cos(angles), sin(angles), image_height - 1, image_width - 1
        return stack(
            [c, -s, (x - (c * x - s * y)) / 2, s, c, (y - (s * x + c * y)) / 2, 0 * c, 0 * c], 1
        )


def rotate(
    images: TensorLike, angles: TensorLike, interpolation: str = "NEAREST", name: Any = None
) -> Tensor:
    """Turns images counterclockwise about their centres, by angles in radians."""
    x = convert_to_tensor(images)
    extent = to_float(shaping.shape(x))[int(x.rank == 4) :]
    turns = angles_to_projective_transforms(angles, extent[0], extent[1])
    return transform(x, turns, interpolation, name=name or "rotate")


def translate(
    images: TensorLike, translations: TensorLike, interpolation: str = "NEAREST", name: Any = None
) -> Tensor:
    """Moves images across and down by numbers of pixels."""
    dx, dy = unstack(
        shaping.reshape(convert_to_tensor(translations, dtypes.float32), [-1, 2]), axis=1
    )
    zero = 0 * dx
    moves = stack([zero + 1, zero, -dx, zero, zero + 1, -dy, zero, zero], 1)
    return transform(images, moves, interpolation, name=name or "translate")


def _glimpses(op: Operation, images: Array, size: Array, offsets: Array) -> Array:
    require(offsets.shape == (len(images), 2), "offsets must have the shape [batch, 2]")
    extent = np.array(images.shape[1:3], np.float32)
    centres = offsets * extent if op.attrs["normalized"] else offsets
    centres = (centres + extent) / 2 if op.attrs["centered"] else centres
    noise, shape = np.random.default_rng(), (*size, images.shape[-1])
    kind = op.attrs["noise"] or ("uniform" if op.attrs["uniform_noise"] else "gaussian")
    result = np.zeros((len(images), *shape), np.float32)
    for image, corner, glimpse in zip(images, (centres - size / 2).astype(int), result):
        low, high = image.min((0, 1)), image.max((0, 1))
        if kind == "uniform":
            glimpse[:] = noise.uniform(low, high, shape)
        elif kind == "gaussian":
            glimpse[:] = noise.normal(image.mean((0, 1)), image.std((0, 1)), shape).clip(low, high)
        start, end = np.maximum(corner, 0), np.minimum(corner + size, image.shape[:2])
        if (end > start).all():
            glimpse[(*map(slice, start - corner, end - corner),)] = image[
                (*map(slice, start, end),)
            ]
    return result


def _glimpse_shape(images: Tensor, size: Tensor, offsets: Tensor) -> Any:
    count, _, _, channels = rules.ranked(images, 4)
    return count, *(rules.known(size) or (None, None)), channels


define("ExtractGlimpse", _glimpses, _glimpse_shape, host=True, stateful=True, gradient=None)


def extract_glimpse(
    input: TensorLike,
    size: TensorLike,
    offsets: TensorLike,
    centered: bool = True,
    normalized: bool = True,
    uniform_noise: bool = True,
    name: str | None = None,
) -> Tensor:
    """A window of each image around a place, with noise where it reaches past the edge."""
    how = {"centered": centered, "normalized": normalized, "uniform_noise": uniform_noise}
    noise = "uniform" if uniform_noise else "gaussian"
    return apply("ExtractGlimpse", input, size, offsets, noise=noise, name=name, **how)
