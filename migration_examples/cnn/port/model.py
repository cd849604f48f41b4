"""tf1.py, ported from TensorFlow 1."""

from functools import partial

import jax
import jax.numpy as jnp
import optax
from jax import lax


def dense(params, x):
    return x @ params["kernel"] + params["bias"]


def conv2d(x, kernel, strides=(1, 1), padding="SAME", **options):
    layout = ("NHWC", "HWIO", "NHWC")  # TF1's. JAX's default has the channels first.
    return lax.conv_general_dilated(
        x, kernel, strides, padding, dimension_numbers=layout, **options
    )


def max_pool(x, window, strides, padding):
    window, strides = (1, *window, 1), (1, *strides, 1)
    return lax.reduce_window(x, -jnp.inf, lax.max, window, strides, padding)


def batch_norm(params, state, x, training, momentum=0.99, epsilon=1e-3, ddof=0):
    """Returns the normalized x, and the new moving averages."""
    mean, variance = state["moving_mean"], state["moving_variance"]
    if training:
        axes = tuple(range(x.ndim - 1))
        mean, variance = jnp.mean(x, axes), jnp.var(x, axes)
        # For images, TF1 keeps the average of the unbiased variance: ddof=1.
        batch = {"moving_mean": mean, "moving_variance": jnp.var(x, axes, ddof=ddof)}
        averages = {name: state[name] for name in batch}
        state = state | optax.incremental_update(batch, averages, 1 - momentum)
    scale = params.get("gamma", 1) * lax.rsqrt(variance + epsilon)
    return (x - mean) * scale + params.get("beta", 0), state


def dropout(key, x, rate, shape=None, training=True):
    if not training:
        return x
    keep = jax.random.uniform(key, shape or x.shape, x.dtype) >= rate
    return jnp.where(keep, x / (1 - rate), 0)


glorot_uniform = jax.nn.initializers.glorot_uniform()


def init_params(key):
    keys = jax.random.split(key, 3)
    return {
        "conv1": {"kernel": glorot_uniform(keys[0], (3, 3, 1, 4))},
        "bn1": {"gamma": jnp.ones((4,)), "beta": jnp.zeros((4,))},
        "conv2": {"kernel": glorot_uniform(keys[1], (3, 3, 4, 8))},
        "bn2": {"gamma": jnp.ones((8,)), "beta": jnp.zeros((8,))},
        "output": {"kernel": glorot_uniform(keys[2], (72, 2)), "bias": jnp.zeros((2,))},
    }


def init_state():
    return {
        "bn1": {"moving_mean": jnp.zeros((4,)), "moving_variance": jnp.ones((4,))},
        "bn2": {"moving_mean": jnp.zeros((8,)), "moving_variance": jnp.ones((8,))},
    }


def block(params, state, net, kernel, training):
    net = conv2d(net, kernel)
    net, bn1_state = batch_norm(params, state, net, training, momentum=0.9, ddof=1)
    net = max_pool(jax.nn.relu(net), (2, 2), (2, 2), "VALID")
    return net, bn1_state


def forward(params, state, images, training, key):
    """images: float32[batch, 12, 12, 1], training: bool"""
    net, bn1_state = block(
        params["bn1"], state["bn1"], images, params["conv1"]["kernel"], training
    )
    net, bn2_state = block(
        params["bn2"], state["bn2"], net, params["conv2"]["kernel"], training
    )
    net = net.reshape(net.shape[0], 72)
    features = dropout(key, net, 0.25) if training else net
    logits = dense(params["output"], features)
    new_state = {"bn1": bn1_state, "bn2": bn2_state}
    return logits, new_state


def loss_fn(params, state, images, labels, training, key):
    """labels: int32[batch]"""
    logits, new_state = forward(params, state, images, training, key)
    loss = jnp.mean(optax.softmax_cross_entropy_with_integer_labels(logits, labels))
    return loss, new_state


optimizer = optax.sgd(learning_rate=0.02, momentum=0.9)


@partial(jax.jit, static_argnames="training")
def train_step(params, state, opt_state, images, labels, training, key):
    (loss, new_state), grads = jax.value_and_grad(loss_fn, has_aux=True)(
        params, state, images, labels, training, key
    )
    updates, opt_state = optimizer.update(grads, opt_state, params)
    params = optax.apply_updates(params, updates)
    return params, new_state, opt_state, loss
