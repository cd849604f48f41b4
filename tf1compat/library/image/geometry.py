"""Cropping, padding, flipping, turning and resizing one image or a batch of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor, is_tensor
from tf1compat.graph.folding import constant_value_as_shape, static_value
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import graph_of, name_scope
from tf1compat.ops.arrays import masking, shaping
from tf1compat.ops.arrays.joining import stack
from tf1compat.ops.arrays.shaping import size_along
from tf1compat.ops.arrays.slicing import slice_
from tf1compat.ops.control import branches, debugging, ordering
from tf1compat.ops.image import resizing
from tf1compat.ops.math import elementwise
from tf1compat.ops.math.elementwise import maximum, minimum, to_double, to_float, to_int32
from tf1compat.ops.randomness import random


class ResizeMethod:
    """The methods that `resize_images` takes."""

    BILINEAR, NEAREST_NEIGHBOR, BICUBIC, AREA = range(4)


_RESIZERS = {
    ResizeMethod.BILINEAR: resizing.resize_bilinear,
    ResizeMethod.NEAREST_NEIGHBOR: resizing.resize_nearest_neighbor,
    ResizeMethod.BICUBIC: resizing.resize_bicubic,
    ResizeMethod.AREA: resizing.resize_area,
}


def _image(image: TensorLike) -> Tensor:
    """With its rank known: one that was not is taken for a single image."""
    x = convert_to_tensor(image, name="image")
    if x.rank is None:
        with x.graph.counted_as(0):
            x = ordering.identity(x)
        x.set_shape([None] * 3)
    if x.rank not in (3, 4):
        raise ValueError(f"'image' must have either 3 or 4 dimensions, but has shape {x.shape}.")
    return x


def _extent(x: Tensor) -> tuple[Any, Any]:
    return size_along(x, -3), size_along(x, -2)


def _checked(x: Tensor, holds: Any, problem: str) -> Tensor:
    if is_tensor(holds):
        return ordering.with_dependencies([debugging.Assert(holds, [problem])], x)
    if not holds:
        raise ValueError(problem)
    return x


def _sized(x: Tensor, like: Tensor, *extent: Any) -> Tensor:
    known = [static_value(size) if is_tensor(size) else size for size in extent]
    x.set_shape([*like.shape[:-3], *known, like.shape[-1]])
    return x


def crop_to_bounding_box(
    image: TensorLike, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Tensor:
    """The part of an image with this top left corner and size."""
    with name_scope(None, "crop_to_bounding_box", [image]):
        x, offsets, targets = (
            _image(image),
            (offset_height, offset_width),
            (target_height, target_width),
        )
        for label, size, offset, target in zip(("height", "width"), _extent(x), offsets, targets):
            x = _checked(x, offset >= 0, f"offset_{label} must be >= 0.")
            x = _checked(x, target > 0, f"target_{label} must be > 0.")
            x = _checked(x, size >= target + offset, f"{label} must be >= target + offset.")
        batch = len(x.shape) - 3
        x = _checked(
            x, size_along(x, 0) * size_along(x, -1) > 0, "all dims of 'image.shape' must be > 0."
        )
        return _sized(
            slice_(x, [*[0] * batch, *offsets, 0], [*[-1] * batch, *targets, -1]), x, *targets
        )


def pad_to_bounding_box(
    image: TensorLike, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Tensor:
    """The image at an offset within a larger one of zeros."""
    with name_scope(None, "pad_to_bounding_box", [image]):
        x, offsets, targets = (
            _image(image),
            (offset_height, offset_width),
            (target_height, target_width),
        )
        paddings = [[0, 0]] * (len(x.shape) - 3)
        for label, size, offset, target in zip(("height", "width"), _extent(x), offsets, targets):
            paddings.append([offset, target - offset - size])
            x = _checked(x, offset >= 0, f"offset_{label} must be >= 0")
            x = _checked(x, paddings[-1][1] >= 0, f"{label} must be <= target - offset")
        return _sized(shaping.pad(x, [*paddings, [0, 0]]), x, *targets)


def _larger(a: Any, b: Any) -> Any:
    return maximum(a, b) if is_tensor(a) or is_tensor(b) else max(a, b)


def resize_with_crop_or_pad(image: TensorLike, target_height: Any, target_width: Any) -> Tensor:
    """Crops or pads an image evenly on both sides, to this size."""
    with (
        name_scope(None, "resize_image_with_crop_or_pad", [image]),
        graph_of([image]).counted_as(14),
    ):
        x, targets = _image(image), (target_height, target_width)
        gains = [target - size for target, size in zip(targets, _extent(x))]
        kept = [target - _larger(gain, 0) for target, gain in zip(targets, gains)]
        cropped = crop_to_bounding_box(x, *(_larger(-gain // 2, 0) for gain in gains), *kept)
        top, left = (_larger(gain // 2, 0) for gain in gains)
        return pad_to_bounding_box(cropped, top, left, *targets)


def central_crop(image: TensorLike, central_fraction: float) -> Tensor:
    """The middle of an image, with this fraction of its height and width."""
    if not 0 < central_fraction <= 1:
        raise ValueError("central_fraction must be within (0, 1]")
    with name_scope(None, "central_crop", [image]):
        x = _image(image)

        def margin(size: Any) -> Any:
            length: Any = to_double(size) if is_tensor(size) else size
            return (to_int32 if is_tensor(size) else int)((length - length * central_fraction) / 2)

        (height, width), (top, left) = _extent(x), map(margin, _extent(x))
        return crop_to_bounding_box(x, top, left, height - 2 * top, width - 2 * left)


def _flip(image: TensorLike, axis: int, name: str) -> Tensor:
    with name_scope(None, name, [image]):
        return shaping.reverse(_image(image), [axis])


def _random_flip(image: TensorLike, axis: int, seed: int | None, name: str) -> Tensor:
    with name_scope(None, name, [image]) as scope:
        x = _image(image)
        with x.graph.counted_as(12 if x.graph.is_in_function and x.rank == 3 else 19):
            x = ordering.identity(x)
            if x.rank == 3:
                is_flipped = random.random_uniform([], 0, 1.0, seed=seed) < 0.5
            else:
                is_flipped = random.random_uniform([size_along(x, 0)], 0, 1.0, seed=seed) > 0.5
            return masking.where(is_flipped, shaping.reverse(x, [axis]), x, scope)


def flip_left_right(image: TensorLike) -> Tensor:
    """Reverses the order of the columns."""
    return _flip(image, -2, "flip_left_right")


def random_flip_left_right(image: TensorLike, seed: int | None = None) -> Tensor:
    """Reverses the columns of each image, or not, with even odds."""
    return _random_flip(image, -2, seed, "random_flip_left_right")


def flip_up_down(image: TensorLike) -> Tensor:
    """Reverses the order of the rows."""
    return _flip(image, -3, "flip_up_down")


def random_flip_up_down(image: TensorLike, seed: int | None = None) -> Tensor:
    """Reverses the rows of each image, or not, with even odds."""
    return _random_flip(image, -3, seed, "random_flip_up_down")


def transpose(image: TensorLike, name: str | None = None) -> Tensor:
    """Swaps an image's rows and columns."""
    with name_scope(name, "transpose", [image]) as scope:
        x = _image(image)
        return shaping.transpose(x, [1, 0, 2] if x.rank == 3 else [0, 2, 1, 3], scope)


def rot90(image: TensorLike, k: TensorLike = 1, name: str | None = None) -> Tensor:
    """Turns an image counterclockwise by `k` right angles."""
    with name_scope(name, "rot90", [image, k]):
        x = _image(image)

        def if_at_least(turns: Any, least: int, x: Tensor, change: Callable[[], Tensor]) -> Tensor:
            return branches.smart_cond(turns >= least, change, lambda: x)

        half = if_at_least(k % 4, 2, x, lambda: shaping.reverse(x, [-3, -2]))
        return if_at_least(k % 2, 1, half, lambda: transpose(flip_left_right(half)))


def resize_images(
    images: TensorLike,
    size: TensorLike,
    method: Any = ResizeMethod.BILINEAR,
    align_corners: bool = False,
    preserve_aspect_ratio: bool = False,
    name: str | None = None,
) -> Tensor:
    """Resizes an image or a batch by one of the `ResizeMethod`s."""
    if method not in _RESIZERS:
        raise ValueError("Resize method is not implemented.")
    with name_scope(name, "resize", [images, size]):
        x = convert_to_tensor(images, name="images")
        if x.rank is None:
            raise ValueError("'images' contains no shape.")
        try:
            size = convert_to_tensor(size, dtypes.int32, "size")
        except (TypeError, ValueError):
            raise ValueError("'size' must be a 1-D int32 Tensor") from None
        if not size.shape.is_compatible_with([2]):
            raise ValueError("'size' must be a 1-D Tensor of 2 elements: new_height, new_width")
        if preserve_aspect_ratio:
            extent = to_float(stack(_extent(x)))
            scales = to_float(size) / extent
            size = to_int32(elementwise.round_(extent * minimum(scales[0], scales[1])))
        if _image(x).shape[-3:-1] == constant_value_as_shape(size):
            return x
        batch = shaping.expand_dims(x, 0) if x.rank == 3 else x
        resized = _RESIZERS[method](batch, size, align_corners)
        return shaping.squeeze(resized, [0]) if x.rank == 3 else resized


def resize_image_with_pad(
    image: TensorLike,
    target_height: Any,
    target_width: Any,
    method: Any = ResizeMethod.BILINEAR,
    align_corners: bool = False,
) -> Tensor:
    """Resizes an image to fit without distortion, and fills the rest with zeros."""
    with name_scope(None, "resize_image_with_pad", [image]):
        x = _image(image)
        extent, targets = to_float(stack(_extent(x))), to_float([target_height, target_width])
        fitted = extent / maximum((extent / targets)[0], (extent / targets)[1])
        margins = maximum(to_int32((targets - fitted) / 2), 0)
        resized = resize_images(x, to_int32(fitted), method, align_corners)
        return pad_to_bounding_box(resized, margins[0], margins[1], target_height, target_width)
