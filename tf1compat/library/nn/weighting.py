"""Lining up labels, predictions and weights, for losses and metrics."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.control import ordering
from tf1compat.ops.control.debugging import Assert
from tf1compat.ops.math import elementwise as el

_MISFIT = "weights can not be broadcast to values."


def squeezed_to(x: Tensor, other: Tensor, extra: int = 0) -> Tensor:
    """`x` without a last axis of size 1, if it has one axis more than `other`, plus `extra`."""
    if x.rank is not None and other.rank is not None:
        is_longer = x.rank == other.rank + extra + 1 and x.shape[-1].is_compatible_with(1)
        return shaping.squeeze(x, [-1]) if is_longer else x
    if x.rank == 0 or (x.rank and not x.shape[-1].is_compatible_with(1)):
        return x
    is_longer = el.equal(shaping.rank(x), shaping.rank(other) + extra + 1)
    return shaping.reshape(x, shaping.shape(x)[: shaping.rank(x) - el.to_int32(is_longer)])


def remove_squeezable_dimensions(
    labels: TensorLike, predictions: TensorLike, expected_rank_diff: int = 0, name: Any = None
) -> tuple[Tensor, Tensor]:
    """Labels and predictions, without a last axis of size 1 that only one has."""
    labels, predictions = convert_to_tensor(labels), convert_to_tensor(predictions)
    return (
        squeezed_to(labels, predictions, -expected_rank_diff),
        squeezed_to(predictions, labels, expected_rank_diff),
    )


def checked(weights: Tensor, values: Tensor) -> Tensor:
    """Weights are one number, or have the values' rank and in each axis their size or 1."""
    if weights.rank == 0:
        return weights
    if weights.dims is None or values.dims is None:
        rank = shaping.rank(weights)
        fits = el.equal(rank, 0) | el.equal(rank, shaping.rank(values))
        return ordering.with_dependencies([Assert(fits, [_MISFIT])], weights)
    pairs = zip(weights.dims, values.dims)
    if weights.rank != values.rank or any(
        w not in (1, None, v) and v is not None for w, v in pairs
    ):
        raise ValueError(f"{_MISFIT} values.shape={values.shape}. weights.shape={weights.shape}.")
    return weights


def broadcast_weights(weights: TensorLike, values: TensorLike) -> Tensor:
    """Weights in the shape of `values`. They must be a scalar or have the same rank."""
    values = convert_to_tensor(values, name="values")
    weights = convert_to_tensor(weights, values.dtype, "weights")
    return checked(weights, values) * sources.ones_like(values)


def spread_over(weights: TensorLike, values: Tensor) -> Tensor:
    """A weight for each value. Weights may have a last axis of size 1 too many or too few."""
    if weights is None:
        return sources.ones_like(values)
    weights = squeezed_to(el.cast(weights, values.dtype), values)
    if weights.rank and weights.rank + 1 == values.rank:
        weights = shaping.expand_dims(weights, -1)
    return broadcast_weights(weights, values)
