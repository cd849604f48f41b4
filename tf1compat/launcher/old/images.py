"""The image functions of scipy.misc, with their habit of stretching values to 0-255."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np
from PIL import Image

_FILTERS = {"nearest": 0, "lanczos": 1, "bilinear": 2, "bicubic": 3, "cubic": 3}


def bytescale(
    data: np.ndarray, cmin: Any = None, cmax: Any = None, high: int = 255, low: int = 0
) -> np.ndarray:
    if data.dtype == np.uint8:
        return data
    cmin, cmax = data.min() if cmin is None else cmin, data.max() if cmax is None else cmax
    if not 0 <= low <= high <= 255 or cmax < cmin:
        raise ValueError("bytescale needs 0 <= low <= high <= 255, and cmin <= cmax")
    stretched = (data - cmin) * ((high - low) / float(cmax - cmin or 1)) + low
    return (stretched.clip(low, high) + 0.5).astype(np.uint8)


def toimage(
    arr: Any,
    high: int = 255,
    low: int = 0,
    cmin: Any = None,
    cmax: Any = None,
    pal: Any = None,
    mode: str | None = None,
    channel_axis: int | None = None,
) -> Image.Image:
    data = np.asarray(arr)
    if data.ndim == 3 and {3, 4} & set(data.shape):
        if channel_axis is None:
            channel_axis = data.shape.index(3 if 3 in data.shape else 4)
        data = np.moveaxis(data, channel_axis, -1)
        mode = mode or ("RGB" if data.shape[-1] == 3 else "RGBA")
    elif data.ndim != 2:
        raise ValueError("'arr' does not have a suitable array shape for any mode.")
    if mode == "F":
        return Image.fromarray(data.astype(np.float32))
    if mode == "1":
        return Image.fromarray(data > high)
    if mode == "I":
        cmin, cmax = data.min() if cmin is None else cmin, data.max() if cmax is None else cmax
        return Image.fromarray(
            ((data - cmin) * (high - low) / (cmax - cmin) + low).astype(np.int32)
        )
    pixels = bytescale(data, cmin, cmax, high, low).tobytes()
    image = Image.frombytes("L" if data.ndim == 2 else str(mode), data.shape[1::-1], pixels)
    if pal is not None or mode == "P":
        palette = np.arange(256).repeat(3) if pal is None else pal
        image.putpalette(np.asarray(palette, np.uint8).tobytes())
    return image


def fromimage(im: Image.Image, flatten: bool = False, mode: str | None = None) -> np.ndarray:
    if mode is None and im.mode == "P":
        mode = "RGBA" if "transparency" in im.info else "RGB"
    if mode:
        im = im.convert(mode)
    if flatten or im.mode == "1":
        im = im.convert("F" if flatten else "L")
    return np.array(im)


def imread(name: Any, flatten: bool = False, mode: str | None = None) -> np.ndarray:
    with Image.open(name) as image:
        return fromimage(image, flatten, mode)


def imsave(name: Any, arr: Any, format: str | None = None) -> None:
    toimage(arr, channel_axis=2).save(name, format)


def imresize(arr: Any, size: Any, interp: str = "bilinear", mode: str | None = None) -> np.ndarray:
    image = toimage(arr, mode=mode)
    if isinstance(size, numbers.Real):
        factor = float(size) / (100 if isinstance(size, numbers.Integral) else 1)
        size = image.height * factor, image.width * factor
    return fromimage(image.resize((int(size[1]), int(size[0])), _FILTERS[interp]))


def imrotate(arr: Any, angle: float, interp: str = "bilinear") -> np.ndarray:
    return fromimage(toimage(arr).rotate(angle, Image.Resampling(_FILTERS[interp])))
