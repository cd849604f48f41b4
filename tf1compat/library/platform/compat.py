"""tf.compat's helpers for text and numbers."""

from __future__ import annotations

import contextlib
import numbers
import os
from collections.abc import Iterator
from typing import Any

import numpy as np

_horizons = [(2019, 8, 21)]
bytes_or_text_types = (bytes, str)
integral_types = (numbers.Integral, np.integer)
real_types = (numbers.Real, np.integer, np.floating)
complex_types = (numbers.Complex, np.number)


def as_bytes(bytes_or_text: Any, encoding: str = "utf-8") -> bytes:
    """Text or bytes, as bytes."""
    if isinstance(bytes_or_text, str):
        return bytes_or_text.encode(encoding)
    if isinstance(bytes_or_text, bytes | bytearray):
        return bytes(bytes_or_text)
    raise TypeError(f"Expected binary or unicode string, got {bytes_or_text!r}")


def as_text(bytes_or_text: Any, encoding: str = "utf-8") -> str:
    """Text or bytes, as text."""
    if isinstance(bytes_or_text, str):
        return bytes_or_text
    return as_bytes(bytes_or_text).decode(encoding)


def as_str_any(value: Any) -> str:
    """Any value as text, with bytes decoded."""
    return as_text(value) if isinstance(value, bytes) else str(value)


def forward_compatible(year: int, month: int, day: int) -> bool:
    """Whether a date is before this release's horizon for graph formats."""
    return (year, month, day) < _horizons[-1]


@contextlib.contextmanager
def forward_compatibility_horizon(year: int, month: int, day: int) -> Iterator[None]:
    """Moves the date that `forward_compatible` compares with."""
    _horizons.append((year, month, day))
    try:
        yield
    finally:
        _horizons.pop()


def path_to_str(path: Any) -> Any:
    """A path object as text. Anything else stays as it is."""
    return os.fsdecode(path) if isinstance(path, os.PathLike) else path
