"""PNG, JPEG, GIF and BMP files as arrays of height x width x channels."""

from __future__ import annotations

import contextlib
import io
import struct
from typing import Any, NamedTuple

import numpy as np

from tf1compat.errors import InvalidArgumentError
from tf1compat.formats import png

_MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}
_JPEG_SPACES = {1: "GRAY", 3: "RGB", 4: "RGBA"}
_SMALL_JPEG = 1 << 20  # Pixels.
_JPEG_BLOCK, _JPEG_FRAMES = 8, b"\xc0\xc1\xc2\xc9\xca"


class JpegOptions(NamedTuple):
    ratio: int = 1
    fast: bool = True  # The rougher of the two integer transforms, which is TensorFlow's default.
    smooth_colours: bool = True


def _encoded(array: np.ndarray, kind: str, **options: Any) -> bytes:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(array[..., 0] if array.shape[-1] == 1 else array).save(file, kind, **options)
    return file.getvalue()


def encode_png(array: np.ndarray, compression: int = -1) -> bytes:
    if array.dtype == np.uint16:
        return png.encode(array, compression)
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


class _PlainJpeg(NamedTuple):
    height: int
    width: int
    mode: str
    format: str = "JPEG"


def _header(data: bytes) -> Any:
    """Pillow takes longer to open a small JPEG file than the decoder takes to decode it."""
    import simplejpeg

    with contextlib.suppress(ValueError, KeyError):
        height, width, colours, _ = simplejpeg.decode_jpeg_header(data)
        if height * width <= _SMALL_JPEG:
            return _PlainJpeg(height, width, {"Gray": "L", "YCbCr": "RGB"}[colours])
    return _opened(data)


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


def _frames(data: bytes, channels: int) -> np.ndarray:
    from PIL import ImageSequence

    image = _opened(data)
    mode = _MODES[channels or _own_channels(image)]
    frames = ImageSequence.Iterator(image) if image.format == "GIF" else [image]
    colours = (frame.convert("RGBA") if frame.mode == "P" else frame for frame in frames)
    return np.stack([np.atleast_3d(np.asarray(frame.convert(mode))) for frame in colours])


def _with_size(data: bytes, size: int) -> bytes:
    """A JPEG file whose frame header claims this height and width."""
    at = 2
    while struct.unpack_from("B", data, at + 1)[0] not in _JPEG_FRAMES:
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return data[: at + 5] + struct.pack(">HH", size, size) + data[at + 9 :]


def _jpeg(image: Any, data: bytes, channels: int, options: JpegOptions) -> np.ndarray:
    import simplejpeg

    channels = channels or _own_channels(image)
    if channels not in _JPEG_SPACES:
        raise ValueError(f"it cannot have {channels} channels")
    height, width = (-(-size // options.ratio) for size in (image.height, image.width))
    how: dict[str, Any] = {
        "colorspace": "CMYK" if image.mode == "CMYK" else _JPEG_SPACES[channels],
        "fastdct": options.fast,
        "fastupsample": not options.smooth_colours,
    }
    if options.ratio > 1:  # The library takes a size, which in a tiny image fits several ratios.
        sizes = image.height, image.width
        if max(sizes) < _JPEG_BLOCK:
            data, sizes = _with_size(data, _JPEG_BLOCK), (_JPEG_BLOCK,) * 2
        how["min_height"], how["min_width"] = (-(-size // options.ratio) for size in sizes)
    try:
        pixels = simplejpeg.decode_jpeg(data, **how)[:height, :width]
    except ValueError as error:  # TensorFlow passes over every warning but this one.
        if "Premature end of JPEG file" in str(error):
            raise
        pixels = simplejpeg.decode_jpeg(data, strict=False, **how)[:height, :width]
    if image.mode != "CMYK":
        return pixels
    light = (pixels if "adobe" in image.info else 255 - pixels).astype(np.uint16)
    colour = (light[..., :3] * light[..., 3:] // 255).astype(np.uint8)
    return _frames(_encoded(colour, "BMP"), channels)[0]


def _bmp(data: bytes, channels: int) -> np.ndarray:
    """TensorFlow takes the bytes as they lie, with no regard for a palette or for masks."""
    start, _, width, height, _, bits, packing = struct.unpack_from("<IIiiHHI", data, 10)
    own = bits // 8
    if bits not in (8, 24, 32) or channels not in (0, own) or packing not in (0, 3) or width < 1:
        return _frames(data, channels)[0]
    stride = -(-width * own // 4) * 4
    rows = np.frombuffer(data, np.uint8, abs(height) * stride, start).reshape(-1, stride)
    pixels = rows[:: -1 if height > 0 else 1, : width * own].reshape(-1, width, own)
    return pixels[..., [2, 1, 0, 3][:own] if own > 1 else [0]]


def decode(
    data: bytes, channels: int = 0, wide: bool = False, jpeg: JpegOptions | None = None
) -> np.ndarray:
    """Frames x height x width x channels, as uint16 if `wide`."""
    if channels and channels not in _MODES:
        raise InvalidArgumentError.of(f"channels must be 0, 1, 3, or 4, got {channels}")
    image: Any = None if data.startswith(png.MAGIC) else _header(data)
    kind = image.format if image else "PNG"
    try:
        if kind == "PNG":
            array = png.decode(data, channels, wide)[None]
        elif kind == "BMP":
            array = _bmp(data, channels)[None]
        elif kind == "GIF":
            array = _frames(data, channels)
        else:
            array = _jpeg(image, data, channels, jpeg or JpegOptions())[None]
    except (OSError, SyntaxError, ValueError, struct.error) as error:
        raise InvalidArgumentError.of(f"Invalid {kind} data, size {len(data)}: {error}") from None
    if array.dtype == np.uint16:
        return array if wide else (array >> 8).astype(np.uint8)
    return array * np.uint16(257) if wide else array
