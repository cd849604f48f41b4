"""Keras's helpers for labels and sequences. They work on plain Python and NumPy."""

from __future__ import annotations

from typing import Any

import numpy as np


def to_categorical(y: Any, num_classes: int | None = None, dtype: Any = "float32") -> np.ndarray:
    """One-hot rows for class numbers."""
    y = np.array(y, dtype=int)
    y = y[..., 0] if y.ndim > 1 and y.shape[-1] == 1 else y
    rows = np.zeros((*y.shape, num_classes or y.max() + 1), dtype)
    np.put_along_axis(rows, y[..., None], 1, -1)
    return rows


def normalize(x: Any, axis: int = -1, order: Any = 2) -> np.ndarray:
    """An array scaled to norm 1 along an axis."""
    norms = np.linalg.norm(x, order, axis, keepdims=True)
    return x / np.where(norms == 0, 1, norms)


def pad_sequences(
    sequences: Any,
    maxlen: int | None = None,
    dtype: Any = "int32",
    padding: str = "pre",
    truncating: str = "pre",
    value: Any = 0.0,
) -> np.ndarray:
    """Sequences of any length as one array, padded or cut at either end."""
    if {padding, truncating} - {"pre", "post"}:
        raise ValueError('`padding` and `truncating` must each be "pre" or "post".')
    if not all(hasattr(each, "__len__") for each in sequences):
        raise ValueError("`sequences` must be a list of iterables.")
    maxlen = max(map(len, sequences)) if maxlen is None else maxlen
    item_shape = next((np.shape(each)[1:] for each in sequences if len(each)), ())
    padded = np.full((len(sequences), maxlen, *item_shape), value, dtype)
    for row, each in zip(padded, sequences):
        if size := min(len(each), maxlen):
            place = slice(-size, None) if padding == "pre" else slice(size)
            row[place] = each[-size:] if truncating == "pre" else each[:size]
    return padded
