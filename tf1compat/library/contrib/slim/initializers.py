"""contrib's initializers, which are functions and scale a truncated normal in their own way."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.nodes import Tensor
from tf1compat.library.variables.initializers import fans
from tf1compat.ops.randomness import random


def variance_scaling_initializer(
    factor: float = 2.0,
    mode: str = "FAN_IN",
    uniform: bool = False,
    seed: int | None = None,
    dtype: Any = dtypes.float32,
) -> Callable[..., Tensor]:
    """Draws weights whose variance follows the size of the layer."""
    if not dtypes.as_dtype(dtype).is_floating:
        raise TypeError("Cannot create initializer for non-floating point type.")
    if mode not in ("FAN_IN", "FAN_OUT", "FAN_AVG"):
        raise TypeError(f"Unknown mode {mode} [FAN_IN, FAN_OUT, FAN_AVG]")

    def initializer(shape: Any, dtype: Any = dtype, partition_info: Any = None) -> Tensor:
        inputs, outputs = fans(shape)
        units = {"FAN_IN": inputs, "FAN_OUT": outputs, "FAN_AVG": (inputs + outputs) / 2}[mode]
        if uniform:
            limit = math.sqrt(3 * factor / units)
            return random.random_uniform(shape, -limit, limit, dtype, seed)
        return random.truncated_normal(shape, 0.0, math.sqrt(1.3 * factor / units), dtype, seed)

    return initializer


def xavier_initializer(
    uniform: bool = True, seed: int | None = None, dtype: Any = dtypes.float32
) -> Callable[..., Tensor]:
    """Draws weights that keep activations and gradients at one scale."""
    return variance_scaling_initializer(1.0, "FAN_AVG", uniform, seed, dtype)
