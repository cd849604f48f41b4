"""Pooling by a ratio that is not whole, over randomly placed regions."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor, record
from tf1compat.graph.evaluation import Evaluator
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.randomness import philox, random


def _pooled_size(size: Any, ratio: float) -> Any:
    return size and int(np.float32(size) / np.float32(ratio))


def _edges(xp: Any, stream: philox.Stream, size: int, count: int, pseudo_random: bool) -> Array:
    """Where each of `count` regions starts, and where the last one ends."""
    width, ratio = size // count, size / count
    if pseudo_random:
        room = min((width + 2) / ratio - 1, (size + 1 - width) / ratio - (count - 1))
        shift = stream.uniform(1, dtypes.float64) * room
        inner = xp.ceil(ratio * (np.arange(1, count) + shift)).astype(np.int64) - 1
    else:
        inner = xp.cumsum(width + (random.permutation(stream, count) < size % count))[:-1]
    return xp.concatenate([np.array([0]), inner, np.array([size])])


def _regions(xp: Any, op: Operation, run: Evaluator, x: Array) -> list[Array]:
    attrs, found = op.attrs, []
    stream = philox.Stream.reserve(xp, op, run, 0 if attrs["deterministic"] else sum(x.shape))
    for size, ratio in zip(x.shape[1:3], attrs["pooling_ratio"][1:3]):
        count = _pooled_size(size, ratio)
        found.append(_edges(xp, stream, size, count, attrs["pseudo_random"]))
        stream = stream.after(1 if attrs["pseudo_random"] else -(-count // 4))
    return found


def _regions_shape(x: Tensor, *, pooling_ratio: Sequence[float]) -> list[Dims]:
    sizes = map(_pooled_size, rules.ranked(x, 4)[1:3], pooling_ratio[1:3])
    return [(size and size + 1,) for size in sizes]


def _pool(xp: Any, x: Array, rows: Array, columns: Array, *, kind: str, overlapping: bool) -> Array:
    for axis, edges in ((2, columns), (1, rows)):
        size = x.shape[axis]
        cells = edges[:-1, None] + np.arange(size // (len(edges) - 1) + 2)
        is_inside = (cells < xp.minimum(edges[1:, None] + overlapping, size))[..., None, None]
        taps = xp.moveaxis(x, axis, 1)[:, xp.minimum(cells, size - 1)]
        if kind == "Max":
            first = xp.argmax(xp.where(is_inside, taps, taps[:, :, :1]), 2, keepdims=True)
            x = xp.take_along_axis(taps, first, 2)[:, :, 0]
        else:
            x = xp.where(is_inside, taps, 0).sum(2) / is_inside.sum(1).astype(x.dtype)
        x = xp.moveaxis(x, 1, axis)
    return x


def _pool_shape(x: Tensor, *edges: Tensor) -> Dims:
    batch, _, _, depth = rules.ranked(x, 4)
    return (
        batch,
        *(count and count - 1 for each in edges for count in rules.ranked(each, 1)),
        depth,
    )


# Two ops, so that the gradient sees the regions that the pooling saw.
random.define_random("FractionalRegions", _regions, _regions_shape)
define("FractionalPool", _pool, _pool_shape)


def _pool_grad(kind: str, x: Array, dy: Array, *edges: Array, overlapping: bool) -> Array:
    pooled = functools.partial(_pool, jnp, kind=kind, overlapping=overlapping)
    return jax.vjp(lambda x: pooled(x, *edges), x)[1](dy)[0]


define(
    "FractionalMaxPoolGrad",
    lambda x, y, *rest, overlapping: _pool_grad("Max", x, *rest, overlapping=overlapping),
    rules.same,
)
define(
    "FractionalAvgPoolGrad",
    lambda dims, dy, *edges, overlapping: _pool_grad(
        "Avg", jnp.zeros(dims.tolist(), dy.dtype), dy, *edges, overlapping=overlapping
    ),
    rules.from_vector,
    static=[0],
)


def _record(
    kind: str, value: TensorLike, ratio: Sequence[float], overlapping: bool, name: Any, **how: Any
) -> tuple[Tensor, ...]:
    ratios, x = tuple(ratio), convert_to_tensor(value)
    if len(ratios) != 4 or (ratios[0], min(ratios), ratios[3]) != (1, 1, 1):
        raise ValueError("pooling_ratio must be [1, rows, columns, 1], each at least 1")
    edges = record(
        "FractionalRegions", [x], [dtypes.int64] * 2, pooling_ratio=ratios, **how
    ).outputs
    name, how = name or f"Fractional{kind}Pool", {"kind": kind, "overlapping": overlapping}
    return *record("FractionalPool", [x, *edges], [x.dtype.base_dtype], name, **how).outputs, *edges


def fractional_max_pool(
    value: TensorLike,
    pooling_ratio: Sequence[float],
    pseudo_random: bool = False,
    overlapping: bool = False,
    deterministic: bool = False,
    seed: int = 0,
    seed2: int = 0,
    name: str | None = None,
) -> tuple[Tensor, ...]:
    """The maximum of each random region, and the regions' edges by row and by column."""
    how = {"pseudo_random": pseudo_random, "deterministic": deterministic}
    return _record("Max", value, pooling_ratio, overlapping, name, seed=seed, seed2=seed2, **how)


def fractional_avg_pool(
    value: TensorLike,
    pooling_ratio: Sequence[float],
    pseudo_random: bool = False,
    overlapping: bool = False,
    deterministic: bool = False,
    seed: int = 0,
    seed2: int = 0,
    name: str | None = None,
) -> tuple[Tensor, ...]:
    """The mean of each random region, and the regions' edges by row and by column."""
    how = {"pseudo_random": pseudo_random, "deterministic": deterministic}
    return _record("Avg", value, pooling_ratio, overlapping, name, seed=seed, seed2=seed2, **how)
