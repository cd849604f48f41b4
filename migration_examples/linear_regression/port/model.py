"""tf1.py, ported from TensorFlow 1."""

import jax
import jax.numpy as jnp
import optax


def init_params(key):
    return {"slope": jnp.float32(0.0), "intercept": jnp.float32(0.0)}


def forward(params, x):
    """x: float32[batch]"""
    return params["slope"] * x + params["intercept"]


def loss_fn(params, x, y):
    """y: float32[batch]"""
    prediction = forward(params, x)
    return jnp.mean(jnp.square(prediction - y))


optimizer = optax.sgd(learning_rate=0.1)


@jax.jit
def train_step(params, opt_state, x, y):
    loss, grads = jax.value_and_grad(loss_fn)(params, x, y)
    updates, opt_state = optimizer.update(grads, opt_state, params)
    params = optax.apply_updates(params, updates)
    return params, opt_state, loss
