"""PNG, JPEG, GIF and BMP files as arrays of height x width x channels."""

from __future__ import annotations

import io
from typing import Any

import numpy as np


def _encoded(array: np.ndarray, kind: str, **options: Any) -> bytes:
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(array[..., 0] if array.shape[-1] == 1 else array).save(file, kind, **options)
    return file.getvalue()


def encode_png(array: np.ndarray, compression: int = -1) -> bytes:
    return _encoded(array, "PNG", compress_level=compression)
