"""More helpers. `draws` calls these too, so they do without Optax."""

# mypy: ignore-errors

import jax
import jax.numpy as jnp
from jax import lax


def log_uniform_chances(classes):
    return jnp.log1p(1 / jnp.arange(1.0, classes + 1)) / jnp.log1p(classes)


def sample_candidates(key, labels, count, chances, distinct):
    """Some classes, and how often to expect the labels and those classes among them."""
    if distinct:
        # Each class first turns up after an exponential wait. The earliest are taken.
        waits = jax.random.exponential(key, chances.shape, jnp.float32) / chances
        earliest, ids = lax.top_k(-waits, count)
        expected = -jnp.expm1(earliest[-1] * chances)
    else:
        ids = jax.random.choice(key, len(chances), (count,), p=chances)
        expected = count * chances
    return ids, expected[labels], expected[ids]
