"""Gamma and Poisson draws. Each output tries again on its own run of blocks until it succeeds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from jax import lax

from tf1compat.graph import dtypes
from tf1compat.graph.registry import Array
from tf1compat.ops.math.special import from_scipy
from tf1compat.ops.randomness.philox import to_normal, to_uniform

# Gives each output one block: the one at this offset in its run.
Blocks = Callable[[Any], Array]


def _until_all_succeed(xp: Any, attempt: Callable[..., Any], given: Array, *memory: Any) -> Array:
    """`attempt(*memory)` gives where it succeeded, its draws, and the memory for the next one."""

    def step(state: Any) -> Any:
        is_done, results, memory = state
        succeeded, draws, memory = attempt(*memory)
        return is_done | succeeded, xp.where(is_done, results, draws), memory

    state = ~xp.isfinite(given), given, memory
    if xp is not np:
        return lax.while_loop(lambda state: ~state[0].all(), step, state)[1]
    while not state[0].all():
        state = step(state)
    return state[1]


def gamma(xp: Any, blocks: Blocks, alpha: Array) -> Array:
    """Marsaglia and Tsang's method. A block holds two numbers, and the second is used first."""
    alpha = alpha.astype(np.float64)
    d = xp.where(alpha < 1, alpha + 2 / 3, alpha - 1 / 3)

    def taken(pair: Array, spare: Array, offset: Array, wanted: Any) -> tuple[Array, ...]:
        """The spare number if there is one, which NaN denies, or else one from a new block."""
        is_new = wanted & xp.isnan(spare)
        left = xp.where(is_new, pair[:, 0], xp.where(wanted, np.nan, spare))
        return xp.where(is_new, pair[:, 1], spare), left, offset + is_new

    def uniforms(offset: Any) -> Array:
        return to_uniform(blocks(offset), dtypes.float64)

    def attempt(offset: Array, normal: Array, uniform: Array) -> Any:
        pair = to_normal(xp, blocks(offset), dtypes.float64)
        x, normal, offset = taken(pair, normal, offset, True)
        v = (1 + x / 3 / xp.sqrt(d)) ** 3
        u, uniform, offset = taken(uniforms(offset), uniform, offset, ~(v <= 0))
        fits = (u < 1 - 0.0331 * x**4) | (xp.log(u) < x * x / 2 + d * (1 - v + xp.log(v)))
        boost = taken(uniforms(offset), uniform, offset, True)[0] ** (1 / alpha)
        return fits & ~(v <= 0), d * v * xp.where(alpha < 1, boost, 1), (offset, normal, uniform)

    none = xp.full(alpha.shape, np.nan, np.float64)
    draws = _until_all_succeed(xp, attempt, alpha, xp.zeros(alpha.shape, np.int64), none, none)
    return xp.where(alpha == 1, -xp.log(1 - uniforms(0)[:, 1]), draws)


def poisson(xp: Any, blocks: Blocks, rate: Array) -> Array:
    """Knuth's product below a rate of ten, and Hörmann's transformed rejection from there on."""
    rate = rate.astype(np.float64)
    b = 0.931 + 2.53 * xp.sqrt(rate)
    a, scale = -0.059 + 0.02483 * b, 1.1239 + 1.1328 / (b - 3.4)

    def transformed(u: Array, v: Array) -> tuple[Array, Array]:
        edge = 0.5 - abs(u)
        k = xp.floor((2 * a / edge + b) * u + rate + 0.43)
        is_inner = (edge >= 0.07) & (v <= 0.9277 - 3.6224 / (b - 2))
        is_outer = (k < 0) | ((edge < 0.013) & (v > edge))
        density = k * xp.log(rate) - rate - from_scipy("gammaln")(xp, k + 1)
        return is_inner | (~is_outer & (xp.log(v * scale / (a / edge**2 + b)) <= density)), k

    def attempt(offset: Array, product: Array) -> Any:
        second, first = to_uniform(blocks(offset), dtypes.float64).T
        fits, k = transformed(first - 0.5, second)
        count, product = 2 * offset + (product * first > xp.exp(-rate)), product * first * second
        succeeded = xp.where(rate < 10, product <= xp.exp(-rate), fits)
        return succeeded, xp.where(rate < 10, count, k), (offset + 1, product)

    return _until_all_succeed(xp, attempt, rate, np.int64(0), xp.ones_like(rate))
