"""Activations, initializers, regularizers and constraints that a layer is given as strings."""

from __future__ import annotations

import importlib
import inspect
from typing import Any


def _resolve(kind: str, given: Any) -> Any:
    if isinstance(given, str):
        known = importlib.import_module(f"tf1compat.library.keras.{kind}s").BY_NAME
        if given not in known:
            raise ValueError(f"Unknown {kind}: {given}")
        return known[given] if kind == "activation" else known[given]()
    return given() if inspect.isclass(given) else given


def activation(identifier: Any) -> Any:
    return _resolve("activation", "linear" if identifier is None else identifier)


def initializer(identifier: Any) -> Any:
    return _resolve("initializer", identifier)


def regularizer(identifier: Any) -> Any:
    return _resolve("regularizer", identifier)


def constraint(identifier: Any) -> Any:
    return _resolve("constraint", identifier)
