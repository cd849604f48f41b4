"""Keras's defaults for the whole process."""

from __future__ import annotations

from typing import Any

_values: dict[str, Any] = {"floatx": "float32", "epsilon": 1e-7, "data_format": "channels_last"}


def floatx() -> str:
    return _values["floatx"]


def set_floatx(value: str) -> None:
    if value not in ("float16", "float32", "float64"):
        raise ValueError(f"Unknown floatx type: {value}")
    _values["floatx"] = value


def epsilon() -> float:
    return _values["epsilon"]


def set_epsilon(value: float) -> None:
    _values["epsilon"] = value


def image_data_format() -> str:
    return _values["data_format"]


def set_image_data_format(data_format: str) -> None:
    _values["data_format"] = data_format_or_default(data_format)


def data_format_or_default(value: str | None) -> str:
    chosen = (value or image_data_format()).lower()
    if chosen not in ("channels_first", "channels_last"):
        raise ValueError(
            f'The `data_format` argument must be one of "channels_first", "channels_last": {value}'
        )
    return chosen
