"""tf1.py, ported from TensorFlow 1."""

import jax
import jax.numpy as jnp
import optax


def dense(params, x):
    return x @ params["kernel"] + params["bias"]


glorot_uniform = jax.nn.initializers.glorot_uniform()


def init_dense(key, shape):
    return {"kernel": glorot_uniform(key, shape), "bias": jnp.zeros(shape[-1:])}


def init_params(key):
    keys = jax.random.split(key, 4)
    return {
        "encoder": {
            "hidden": init_dense(keys[0], (6, 8)),
            "code": init_dense(keys[1], (8, 2)),
        },
        "decoder": {
            "hidden": init_dense(keys[2], (2, 8)),
            "output": init_dense(keys[3], (8, 6)),
        },
    }


def forward(params, x):
    """x: float32[batch, 6]"""
    hidden = jnp.tanh(dense(params["encoder"]["hidden"], x))
    code = dense(params["encoder"]["code"], hidden)
    hidden = jnp.tanh(dense(params["decoder"]["hidden"], code))
    return dense(params["decoder"]["output"], hidden)


def loss_fn(params, x):
    output = forward(params, x)
    return jnp.mean(jnp.square(output - x))


# TF1's mean square starts at 1, and Optax's by default at 0.
optimizer = optax.rmsprop(learning_rate=0.01, decay=0.9, eps=1e-10, initial_scale=1.0)


@jax.jit
def train_step(params, opt_state, x):
    loss, grads = jax.value_and_grad(loss_fn)(params, x)
    updates, opt_state = optimizer.update(grads, opt_state, params)
    params = optax.apply_updates(params, updates)
    return params, opt_state, loss
