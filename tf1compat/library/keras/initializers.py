"""Keras's initializers, where their defaults are not TensorFlow's, and all of their names."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tf1compat.library.keras.engine import snake_case
from tf1compat.library.variables import initializers


@dataclass(eq=False)
class RandomUniform(initializers.RandomUniform):
    """Even draws from a range, by default within 0.05 of zero."""

    minval: Any = -0.05
    maxval: Any = 0.05


@dataclass(eq=False)
class RandomNormal(initializers.RandomNormal):
    """Normal draws, by default with a standard deviation of 0.05."""

    stddev: Any = 0.05


@dataclass(eq=False)
class TruncatedNormal(initializers.TruncatedNormal):
    """Normal draws within two standard deviations, by default of 0.05."""

    stddev: Any = 0.05


_CLASSES = {
    name: kind
    for name, kind in {**vars(initializers), **globals()}.items()
    if isinstance(kind, type) and issubclass(kind, initializers.Initializer)
}
BY_NAME = _CLASSES | {snake_case(name): kind for name, kind in _CLASSES.items()}
BY_NAME |= {"uniform": RandomUniform, "normal": RandomNormal}
BY_NAME |= {"zero": initializers.Zeros, "one": initializers.Ones}
