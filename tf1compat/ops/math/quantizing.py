"""Rounding floats to the values that a few bits could hold, for training with quantization."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from jax import lax

from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules
from tf1compat.ops.naming import named


def _quantize(
    xp: Any, x: Array, low: Array, high: Array, *, num_bits: int, narrow_range: bool
) -> Array:
    """The range moves a little, so that zero is exact. Gradients see only the clipping."""
    require(2 <= num_bits <= 16, "num_bits must be between 2 and 16, inclusive")
    frozen = (lambda value: value) if xp is np else lax.stop_gradient
    steps = 2**num_bits - 1 - narrow_range
    step = frozen(high - low) / steps
    unit = xp.where(step == 0, 1, step)
    zero = xp.floor(xp.clip(-frozen(low) / unit, 0, steps) + 0.5)
    least, most = -zero * step, (steps - zero) * step
    rounded = xp.floor((xp.clip(frozen(x), least, most) - least) * (1 / unit) + 0.5) * step + least
    source = xp.where(x < least, low, xp.where(x > most, high, x))
    return rounded + (source - frozen(source))


def _quantize_fixed(
    xp: Any, x: Array, *, min: float, max: float, num_bits: int, narrow_range: bool
) -> Array:
    require(min < max, f"min has to be smaller than max, was: {min} >= {max}")
    return _quantize(
        xp, x, np.float32(min), np.float32(max), num_bits=num_bits, narrow_range=narrow_range
    )


define("FakeQuantWithMinMaxArgs", _quantize_fixed, rules.same)
define("FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel", _quantize, rules.same)


def fake_quant_with_min_max_args(
    inputs: TensorLike,
    min: float = -6,
    max: float = 6,
    num_bits: int = 8,
    narrow_range: bool = False,
    name: Any = None,
) -> Tensor:
    """Round to 2**num_bits levels, in a fixed range."""
    attrs = {"min": min, "max": max, "num_bits": num_bits, "narrow_range": narrow_range}
    return apply("FakeQuantWithMinMaxArgs", inputs, name=name, **attrs)


def _builder(op_type: str, doc: str) -> Callable[..., Tensor]:
    def build(
        inputs: TensorLike,
        min: Any,
        max: Any,
        num_bits: int = 8,
        narrow_range: bool = False,
        name: Any = None,
    ) -> Tensor:
        return apply(
            op_type, inputs, min, max, num_bits=num_bits, narrow_range=narrow_range, name=name
        )

    return named(build, op_type, doc)


fake_quant_with_min_max_vars = _builder(
    "FakeQuantWithMinMaxVars", "Round to 2**num_bits levels, in a range that can be trained."
)
fake_quant_with_min_max_vars_per_channel = _builder(
    "FakeQuantWithMinMaxVarsPerChannel", "Round to 2**num_bits levels, in a range for each channel."
)
