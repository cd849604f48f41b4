"""The largest entries along the last axis."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from jax import lax

from tf1compat.graph import shapes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.math.sorting import ascending_order


def _top_k(xp: Any, x: Array, count: Any) -> list[Array]:
    require(not np.ndim(count), "k must be scalar, got {}", count)
    require(count >= 0, "Need k >= 0, got {}", count)
    is_most = type(x.shape[-1]) is int and count > max(x.shape[-1] // 4, 8)
    if xp is not np and not is_most:  # XLA would rank 0.0 above -0.0.
        order = lax.top_k(lax.stop_gradient(xp.where(x == 0, 0, x)), int(count))[1]
    else:  # Sorting from the far end keeps equal entries in order.
        order = x.shape[-1] - 1 - ascending_order(xp, x[..., ::-1])[..., ::-1][..., : int(count)]
    return [xp.take_along_axis(x, order, -1), order]


def _top_k_shape(x: Tensor, count: int | None) -> Dims:
    if count is not None and count < 0:
        raise ValueError(f"Need k >= 0, got {count}")
    *outer, last = rules.ranked(x, at_least=1)
    if None not in (last, count) and last < count:
        raise ValueError(f"input must have last dimension >= k = {count} but is {last}")
    return (*outer, count)


define(
    "TopKV2",
    _top_k,
    lambda x, k: _top_k_shape(x, rules.known_size(k)),
    static=[1],
    ignores=["sorted"],
)
define(
    "TopK",
    lambda xp, x, *, k: _top_k(xp, x, k),
    lambda x, *, k: _top_k_shape(x, k),
    ignores=["sorted"],
)


class TopKV2(NamedTuple):
    values: Tensor
    indices: Tensor


def top_k(input: TensorLike, k: TensorLike = 1, sorted: bool = True, name: Any = None) -> TopKV2:
    """The k largest entries along the last axis, and their indices."""
    return TopKV2(*apply("TopKV2", input, k, sorted=sorted, name=name))


def _in_top_k(xp: Any, scores: Array, targets: Array, count: Array) -> Array:
    is_target = targets[:, None] == xp.arange(scores.shape[1])
    own = xp.where(is_target, scores, 0).sum(1, keepdims=True)
    return is_target.any(1) & xp.isfinite(scores).all(1) & ((scores > own).sum(1) < count)


def _in_top_k_shape(scores: Tensor, targets: Tensor, *_: Tensor) -> Dims:
    return shapes.merge(rules.ranked(scores, 2)[:1], rules.ranked(targets, 1))


define("InTopKV2", _in_top_k, _in_top_k_shape)
define("InTopK", lambda xp, x, targets, *, k: _in_top_k(xp, x, targets, k), _in_top_k_shape)


def in_top_k(predictions: TensorLike, targets: TensorLike, k: Any, name: Any = None) -> Tensor:
    """Whether each target's score is among the k highest of its row."""
    with name_scope(name, "in_top_k", [predictions, targets]):
        return apply("InTopKV2", predictions, targets, k, name=name)
