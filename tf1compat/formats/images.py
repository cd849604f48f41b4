"""PNG, JPEG, GIF and BMP files as arrays of height x width x channels."""

from __future__ import annotations

import io
from typing import Any

import numpy as np

from tf1compat.errors import InvalidArgumentError, UnimplementedError

_MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}
_PNG_DEPTH_AT = 24  # The offset of the bits for each channel.


def _encoded(array: np.ndarray, kind: str, **options: Any) -> bytes:
    from PIL import Image

    if array.dtype == np.uint16 and array.shape[-1] > 1:
        raise UnimplementedError.of("tf1compat writes 16-bit images only with one channel")
    file = io.BytesIO()
    Image.fromarray(array[..., 0] if array.shape[-1] == 1 else array).save(file, kind, **options)
    return file.getvalue()


def encode_png(array: np.ndarray, compression: int = -1) -> bytes:
    return _encoded(array, "PNG", compress_level=compression)


def encode_jpeg(array: np.ndarray, **options: Any) -> bytes:
    """`options` are Pillow's."""
    return _encoded(array, "JPEG", **options)


def _opened(data: bytes) -> Any:
    from PIL import Image

    try:
        return Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "GIF", "BMP"])
    except Image.DecompressionBombError as error:
        raise InvalidArgumentError.of(str(error)) from None
    except OSError:
        found = f"unknown format starting with {data[:16]!r}" if data else "empty file"
        raise InvalidArgumentError.of(f"Expected image (JPEG, PNG, or GIF), got {found}") from None


def _own_channels(image: Any) -> int:
    if image.format == "GIF" or image.mode == "CMYK":
        return 3
    colours = 3 if image.mode in ("P", "RGB", "RGBA") else 1
    return colours + (
        image.mode.endswith("A") or (image.mode == "P" and "transparency" in image.info)
    )


def shape_of(data: bytes) -> tuple[int, int, int]:
    image = _opened(data)
    return image.height, image.width, _own_channels(image)


def _pixels(image: Any, channels: int) -> np.ndarray:
    if image.mode == "I;16":
        grey = np.asarray(image)[..., None]
        opaque = [np.full_like(grey, 2**16 - 1)] * (channels % 2 == 0)
        return np.concatenate([grey] * (1 if channels < 3 else 3) + opaque, -1)
    if image.mode == "P":
        image = image.convert("RGBA")
    return np.array(image.convert(_MODES[channels])).reshape(image.height, image.width, channels)


def decode(data: bytes, channels: int = 0, ratio: int = 1, wide: bool = False) -> np.ndarray:
    """Frames x height x width x channels, as uint16 if `wide`. A JPEG can shrink by `ratio`."""
    from PIL import ImageSequence

    image = _opened(data)
    channels = channels or _own_channels(image)
    if channels not in _MODES:
        raise InvalidArgumentError.of(f"channels must be 0, 1, 3, or 4, got {channels}")
    if wide and image.format == "PNG" and data[_PNG_DEPTH_AT] == 16 and image.mode != "I;16":
        raise UnimplementedError.of("tf1compat reads all 16 bits only of images with one channel")
    image.draft(_MODES[channels], (max(image.width // ratio, 1), max(image.height // ratio, 1)))
    try:
        frames = ImageSequence.Iterator(image) if image.format == "GIF" else [image]
        array = np.stack([_pixels(frame, channels) for frame in frames])
    except (OSError, SyntaxError) as error:
        problem = f"Invalid {image.format} data, size {len(data)}: {error}"
        raise InvalidArgumentError.of(problem) from None
    if array.dtype == np.uint16:
        return array if wide else (array >> 8).astype(np.uint8)
    return array * np.uint16(257) if wide else array
