"""Decoding and encoding image files. As in TensorFlow, each decoder reads the others' formats."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.formats import images
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor, record
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.math import elementwise
from tf1compat.ops.strings.editing import substr


def _file(contents: Array) -> bytes:
    require(not contents.ndim, f"contents must be scalar, got shape {shapes.show(contents.shape)}")
    return contents[()]


def _decode(
    contents: Array,
    *,
    channels: int,
    ratio: int = 1,
    dtype: Any = dtypes.uint8,
    dct_method: str = "",
    fancy_upscaling: bool = True,
) -> Array:
    require(ratio in (1, 2, 4, 8), f"ratio must be 1, 2, 4, or 8, got {ratio}")
    methods = "", "INTEGER_FAST", "INTEGER_ACCURATE"
    require(dct_method in methods, f"dct_method must be one of {methods}")
    options = images.JpegOptions(ratio, dct_method != "INTEGER_ACCURATE", fancy_upscaling)
    frames = images.decode(_file(contents), channels, dtype is dtypes.uint16, options)
    require(
        len(frames) == 1, f"Got {len(frames)} frames, but animated gifs need tf.image.decode_gif"
    )
    return frames[0]


def _decode_and_crop(
    contents: Array,
    window: Array,
    *,
    channels: int,
    ratio: int,
    dct_method: str,
    fancy_upscaling: bool,
) -> Array:
    how: Any = {"ratio": ratio, "dct_method": dct_method, "fancy_upscaling": fancy_upscaling}
    image, (top, left, height, width) = _decode(contents, channels=channels, **how), window
    part = image[top : top + height, left : left + width]
    require(
        min(window) >= 0 and part.shape[:2] == (height, width), "Invalid JPEG data or crop window"
    )
    return part


def _decode_any(contents: Array, *, channels: int, wide: bool, animated: bool) -> Array:
    frames = images.decode(_file(contents), channels, wide=wide)
    return frames if animated and _file(contents).startswith(b"GIF") else frames[0]


def _decoded_shape(contents: Tensor, window: Any = None, *, channels: int) -> Dims:
    rules.ranked(contents, 0)
    *_, height, width = (window is not None and rules.known(window)) or (None, None)
    return height, width, channels or None


_DECODING: dict[str, Any] = {"host": True, "ignores": ["acceptable_fraction"]}
define("DecodeJpeg DecodePng DecodeBmp", _decode, _decoded_shape, **_DECODING)
define("DecodeAndCropJpeg", _decode_and_crop, _decoded_shape, **_DECODING)
define(
    "DecodeGif", lambda x: images.decode(_file(x), 3), lambda x: (None, None, None, 3), host=True
)
define("ExtractJpegShape", lambda x: np.array(images.shape_of(_file(x))), lambda x: (3,), host=True)
define(
    "DecodeImage",
    _decode_any,
    lambda x, *, channels, animated: None if animated else _decoded_shape(x, channels=channels),
    host=True,
)


@declare(refuses="try_recover_truncated", ignores="acceptable_fraction")
def decode_jpeg(
    contents: TensorLike,
    channels: int = 0,
    ratio: int = 1,
    fancy_upscaling: bool = True,
    try_recover_truncated: bool = False,
    acceptable_fraction: float = 1,
    dct_method: str = "",
    name: str | None = None,
) -> Tensor:
    """The pixels of a JPEG file, which `ratio` shrinks."""
    how: Any = {"ratio": ratio, "dct_method": dct_method, "fancy_upscaling": fancy_upscaling}
    return apply("DecodeJpeg", contents, channels=channels, name=name, **how)


@declare(
    refuses="try_recover_truncated",
    ignores="acceptable_fraction",
    differs="It crops the whole image, so the first and last columns blend in the colours beyond.",
)
def decode_and_crop_jpeg(
    contents: TensorLike,
    crop_window: TensorLike,
    channels: int = 0,
    ratio: int = 1,
    fancy_upscaling: bool = True,
    try_recover_truncated: bool = False,
    acceptable_fraction: float = 1,
    dct_method: str = "",
    name: str | None = None,
) -> Tensor:
    """The pixels of a JPEG file within a window: top, left, height and width."""
    how: Any = {"ratio": ratio, "dct_method": dct_method, "fancy_upscaling": fancy_upscaling}
    return apply("DecodeAndCropJpeg", contents, crop_window, channels=channels, name=name, **how)


def decode_png(
    contents: TensorLike, channels: int = 0, dtype: Any = dtypes.uint8, name: Any = None
) -> Tensor:
    """The pixels of a PNG file, in 8 or 16 bits."""
    return apply("DecodePng", contents, channels=channels, dtype=dtype, name=name)


def decode_bmp(contents: TensorLike, channels: int = 0, name: str | None = None) -> Tensor:
    """The pixels of a BMP file."""
    return apply("DecodeBmp", contents, channels=channels, name=name)


def decode_gif(contents: TensorLike, name: str | None = None) -> Tensor:
    """The frames of a GIF file, in RGB."""
    return apply("DecodeGif", contents, name=name)


def decode_any(contents: TensorLike, channels: int, wide: bool, animated: bool) -> Tensor:
    inputs, dtype = (
        [convert_to_tensor(contents, dtypes.string)],
        dtypes.uint16 if wide else dtypes.uint8,
    )
    return record(
        "DecodeImage", inputs, [dtype], channels=channels, wide=wide, animated=animated
    ).outputs[0]


def extract_jpeg_shape(
    contents: TensorLike, output_type: Any = dtypes.int32, name: Any = None
) -> Tensor:
    """A JPEG file's height, width and channels, from its header."""
    return apply("ExtractJpegShape", contents, output_type=output_type, name=name)


def is_jpeg(contents: TensorLike, name: str | None = None) -> Tensor:
    """Whether the bytes start as a JPEG file does."""
    with name_scope(name, "is_jpeg", [contents]):
        return elementwise.equal(substr(contents, 0, 3), b"\xff\xd8\xff")


def _checked(image: Array, depths: tuple[int, ...]) -> Array:
    is_image = image.ndim == 3 and image.size and image.shape[2] in depths
    require(is_image, f"image must be 3-dimensional with {depths} channels, got {image.shape}")
    return image


def _encode_jpeg(
    image: Array,
    *,
    format: str,
    quality: int,
    progressive: bool,
    optimize_size: bool,
    chroma_downsampling: bool,
    density_unit: str,
    x_density: int,
    y_density: int,
    xmp_metadata: str,
) -> bytes:
    require(0 <= quality <= 100, f"quality must be in [0,100], got {quality}")
    return images.encode_jpeg(
        _checked(image, {"": (1, 3), "grayscale": (1,), "rgb": (3,)}[format]),
        quality=quality,
        progressive=progressive,
        optimize=optimize_size,
        subsampling="4:2:0" if chroma_downsampling else "4:4:4",
        dpi=[density * (2.54 if density_unit == "cm" else 1) for density in (x_density, y_density)],
        xmp=xmp_metadata.encode(errors="surrogateescape"),
    )


def _encoded_shape(image: Tensor, *_: Tensor) -> Dims:
    return rules.ranked(image, 3)[:0]


define("EncodeJpeg", _encode_jpeg, _encoded_shape, host=True)
define(
    "EncodeJpegVariableQuality",
    lambda image, quality: images.encode_jpeg(_checked(image, (1, 3)), quality=int(quality)),
    _encoded_shape,
    host=True,
)
define(
    "EncodePng",
    lambda image, *, compression: images.encode_png(_checked(image, (1, 2, 3, 4)), compression),
    _encoded_shape,
    host=True,
)


def encode_jpeg(
    image: TensorLike,
    format: str = "",
    quality: int = 95,
    progressive: bool = False,
    optimize_size: bool = False,
    chroma_downsampling: bool = True,
    density_unit: str = "in",
    x_density: int = 300,
    y_density: int = 300,
    xmp_metadata: str = "",
    name: str | None = None,
) -> Tensor:
    """The bytes of a JPEG file with these pixels."""
    return apply(
        "EncodeJpeg",
        image,
        format=format,
        quality=quality,
        progressive=progressive,
        optimize_size=optimize_size,
        chroma_downsampling=chroma_downsampling,
        density_unit=density_unit,
        x_density=x_density,
        y_density=y_density,
        xmp_metadata=xmp_metadata,
        name=name,
    )


def encode_png(image: TensorLike, compression: int = -1, name: str | None = None) -> Tensor:
    """The bytes of a PNG file with these pixels."""
    return apply("EncodePng", image, compression=compression, name=name)
