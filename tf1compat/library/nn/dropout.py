"""Dropout."""

from __future__ import annotations

import numbers
from typing import Any

from tf1compat.graph import shapes
from tf1compat.graph.build import convert_to_tensor, is_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping
from tf1compat.ops.math import elementwise
from tf1compat.ops.randomness import random


def _mask_shape(x: Tensor, noise_shape: Any) -> TensorLike:
    if noise_shape is None:
        return shaping.shape(x)
    if is_tensor(noise_shape) or x.dims is None or len(noise_shape) != x.rank:
        return noise_shape
    sizes = map(shapes.dimension_value, noise_shape)
    return [own if size is None else size for size, own in zip(sizes, x.dims)]


def dropout(
    x: TensorLike,
    keep_prob: TensorLike = None,
    noise_shape: Any = None,
    seed: int | None = None,
    name: str | None = None,
    rate: TensorLike = None,
) -> Tensor:
    """Zeroes elements at random, and scales the rest so that the mean stays."""
    try:
        complement = None if keep_prob is None else 1.0 - keep_prob
    except TypeError:
        raise ValueError(
            f"keep_prob must be a floating point number or Tensor, got {keep_prob!r}"
        ) from None
    rate = rules.either("rate", rate, "keep_prob", complement)
    if rate is None:
        raise ValueError("You must provide a rate to dropout.")
    with name_scope(name, "dropout", [x]):
        x = convert_to_tensor(x, name="x")
        if not x.dtype.is_floating:
            raise ValueError(f"x has to be a floating point tensor, but is {x.dtype.name}")
        if isinstance(rate, numbers.Real):
            if not 0 <= float(rate) < 1:
                raise ValueError(
                    f"rate must be a scalar tensor or a float in the range [0, 1), got {rate}"
                )
            if rate == 0:
                return x
        rate = convert_to_tensor(rate, x.dtype, "rate")
        rate.shape.assert_has_rank(0)
        draws = random.random_uniform(_mask_shape(x, noise_shape), seed=seed, dtype=x.dtype)
        scale, is_kept = 1 / (1 - rate), draws >= rate
        result = x * scale * elementwise.cast(is_kept, x.dtype)
        result.set_shape(x.shape)
        return result
