"""Random ops as draws from jax.random: the same distributions, with a key in place of a seed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp

from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array
from tf1compat.migrate.export.shipped import sampling


def _shaped(draw: Callable[..., Array], *bounds: int) -> Callable[..., Array]:
    def function(key: Array, op: Operation, shape: Array) -> Array:
        return draw(key, *bounds, tuple(shape.tolist()), op.outputs[0].dtype.numpy)

    return function


def _integers(key: Array, op: Operation, shape: Array, low: Array, high: Array) -> Array:
    low, high = (jnp.asarray(bound, jnp.int32) for bound in (low, high))
    return jax.random.randint(key, tuple(shape.tolist()), low, high, jnp.int32)


def _categories(key: Array, op: Operation, logits: Array, count: Array) -> Array:
    return jax.random.categorical(key, logits[:, None], shape=(len(logits), int(count)))


def _candidates(key: Array, op: Operation, labels: Array) -> Any:
    classes, count = op.attrs["range_max"], op.attrs["num_sampled"]
    is_flat = "Log" not in op.type
    chances = jnp.full(classes, 1 / classes) if is_flat else sampling.log_uniform_chances(classes)
    chances = chances.astype(jnp.float32)
    return sampling.sample_candidates(key, labels, count, chances, op.attrs["unique"])


DRAWS: dict[str, Callable[..., Any]] = {
    "RandomUniform": _shaped(jax.random.uniform),
    "RandomStandardNormal": _shaped(jax.random.normal),
    "TruncatedNormal": _shaped(jax.random.truncated_normal, -2, 2),
    "RandomUniformInt": _integers,
    "RandomShuffle": lambda key, op, x: jax.random.permutation(key, x),
    "Multinomial": _categories,
    "UniformCandidateSampler": _candidates,
    "LogUniformCandidateSampler": _candidates,
}
