"""tf1.py, ported from TensorFlow 1."""

import jax.numpy as jnp


def init_params(key):
    return {"weights": jnp.ones((3, 2))}


def forward(params, x):
    """x: float32[batch, 3]"""
    offset = jnp.array([1.0, -1.0])
    return x @ params["weights"] + offset
