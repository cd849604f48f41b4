"""Keras's defaults for the whole process."""

from __future__ import annotations

from typing import Any

_values: dict[str, Any] = {"floatx": "float32", "epsilon": 1e-7, "data_format": "channels_last"}


def floatx() -> str:
    """The name of Keras's default float type."""
    return _values["floatx"]


def set_floatx(value: str) -> None:
    """Choose Keras's default float type."""
    if value not in ("float16", "float32", "float64"):
        raise ValueError(f"Unknown floatx type: {value}")
    _values["floatx"] = value


def epsilon() -> float:
    """The small number that keeps divisions and logarithms finite."""
    return _values["epsilon"]


def set_epsilon(value: float) -> None:
    """Choose the small number that keeps divisions and logarithms finite."""
    _values["epsilon"] = value


def image_data_format() -> str:
    """Whether images have their channels first or last by default."""
    return _values["data_format"]


def set_image_data_format(data_format: str) -> None:
    """Choose whether images have their channels first or last by default."""
    _values["data_format"] = data_format_or_default(data_format)


def data_format_or_default(value: str | None) -> str:
    chosen = (value or image_data_format()).lower()
    if chosen not in ("channels_first", "channels_last"):
        raise ValueError(
            f'The `data_format` argument must be one of "channels_first", "channels_last": {value}'
        )
    return chosen
