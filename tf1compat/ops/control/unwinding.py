"""The gradient of a loop whose length is known only once it has run.

JAX would keep what each trip computed, for which there is no room of a known size. So the backward
pass runs the loop again, keeps its state at a fixed number of marks, and goes back mark by mark.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax

from tf1compat.graph.registry import Array

LARGEST_STATE = 4 << 20  # Bytes.
_ROOM, _FEWEST_MARKS, _MOST_MARKS = 1 << 20, 64, 4096


def size_of(state: Any) -> int:
    """In bytes. One that is symbolic is taken to be middling."""
    total = sum(x.size * x.dtype.itemsize for x in jax.tree.leaves(state))
    return total if type(total) is int else _ROOM // _FEWEST_MARKS


def without_gradient(compute: Callable[[], Any]) -> Any:
    """What `compute` gives, cut off from all that it reads, be that an input or a variable."""
    traced, result = jax.make_jaxpr(compute, return_shape=True)()
    leaves = jax.core.eval_jaxpr(traced.jaxpr, lax.stop_gradient(traced.consts))
    return jax.tree.unflatten(jax.tree.structure(result), leaves)


def with_gradient(end: list[Any], step: Callable[[Any], Any], start: Any, trips: Array) -> Any:
    """`end`, which is the first leaves of what `trips` calls of `step` make of `start`."""
    leaves, layout = jax.tree.flatten(start)
    traced = jax.make_jaxpr(
        lambda *state: jax.tree.leaves(step(jax.tree.unflatten(layout, state)))
    )(*leaves)
    trip = functools.partial(jax.core.eval_jaxpr, traced.jaxpr)
    return _attached(trip, end, [*map(jnp.asarray, leaves)], list(traced.consts), trips)


def _smooth(values: list[Array]) -> dict[int, Array]:
    return {i: x for i, x in enumerate(values) if jnp.issubdtype(x.dtype, jnp.inexact)}


def _with(values: list[Any], changes: dict[int, Array]) -> list[Any]:
    return [changes.get(index, value) for index, value in enumerate(values)]


def _backward(trip: Any, kept: Any, given: Any) -> Any:
    start, consts, trips = kept
    count = min(max(_ROOM // max(size_of(start), 1), _FEWEST_MARKS), _MOST_MARKS)
    gap = jnp.maximum(-(-trips // count), 1)

    def advanced(state: list[Array], by: Array) -> list[Array]:
        return lax.fori_loop(0, by, lambda _, state: trip(consts, *state), state)

    def mark(index: Array, carry: Any) -> Any:
        state = advanced(carry[0], jnp.where(index == 0, 0, gap))
        return state, [marks.at[index].set(x) for marks, x in zip(carry[1], state)]

    blank = [jnp.zeros((count, *x.shape), x.dtype) for x in start]
    marks = lax.fori_loop(0, -(-trips // gap), mark, (start, blank))[1]

    def back(done: Array, slopes: Any) -> Any:
        index, beyond = jnp.divmod(trips - 1 - done, gap)
        state = advanced([each[index] for each in marks], beyond)

        def one(moving: Any, fixed: Any) -> Any:
            return _smooth(trip(_with(consts, fixed), *_with(state, moving)))

        moving, fixed = jax.vjp(one, _smooth(state), _smooth(consts))[1](slopes[0])
        return moving, jax.tree.map(jnp.add, slopes[1], fixed)

    moving, fixed = jax.tree.map(jnp.zeros_like, (_smooth(start), _smooth(consts)))
    moving |= _smooth(jax.tree.leaves(given))
    moving, fixed = lax.fori_loop(0, trips, back, (moving, fixed))
    return None, _with([None] * len(start), moving), _with([None] * len(consts), fixed), None


_attached = jax.custom_vjp(lambda trip, end, *kept: end, nondiff_argnums=(0,))
_attached.defvjp(lambda trip, end, *kept: (end, kept), _backward)
