"""tf1.py, ported from TensorFlow 1."""

import jax
import jax.numpy as jnp
import optax
from jax import lax


def dense(params, x):
    return x @ params["kernel"] + params["bias"]


def lstm_cell(params, x, c, h, forget_bias=1.0):
    gates = jnp.concatenate([x, h], axis=1) @ params["kernel"] + params["bias"]
    # TF1's order of gates. Flax, PyTorch and Keras have i, f, g, o.
    i, g, f, o = jnp.split(gates, 4, axis=1)
    c = jax.nn.sigmoid(f + forget_bias) * c + jax.nn.sigmoid(i) * jnp.tanh(g)
    return c, jax.nn.sigmoid(o) * jnp.tanh(c)


glorot_uniform = jax.nn.initializers.glorot_uniform()


def adam(learning_rate, b1=0.9, b2=0.999, eps=1e-8):
    """TF1's Adam. It adds eps before the bias correction, and optax.adam after it."""

    def update(grads, state, params=None):
        count = state.count + 1
        mu = optax.tree.update_moment(grads, state.mu, b1, 1)
        nu = optax.tree.update_moment(grads, state.nu, b2, 2)
        rate = learning_rate * jnp.sqrt(1 - b2**count) / (1 - b1**count)
        updates = jax.tree.map(lambda m, v: -rate * m / (jnp.sqrt(v) + eps), mu, nu)
        return updates, optax.ScaleByAdamState(count, mu, nu)

    return optax.GradientTransformation(optax.scale_by_adam().init, update)


def init_params(key):
    keys = jax.random.split(key, 2)
    return {
        "rnn": {
            "lstm_cell": {
                "kernel": glorot_uniform(keys[0], (52, 128)),
                "bias": jnp.zeros((128,)),
            },
        },
        "output": {
            "kernel": glorot_uniform(keys[1], (32, 20)),
            "bias": jnp.zeros((20,)),
        },
    }


def forward(params, letters):
    """letters: int32[batch, any]"""
    inputs = jax.nn.one_hot(letters, 20)
    inputs = inputs.swapaxes(0, 1)

    def step(carry, x_t):
        c, h = carry
        c, h = lstm_cell(params["rnn"]["lstm_cell"], x_t, c, h)
        return (c, h), h

    carry = (jnp.zeros((inputs.shape[1], 32)), jnp.zeros((inputs.shape[1], 32)))
    _, outputs = lax.scan(step, carry, inputs)
    outputs = outputs.swapaxes(0, 1)
    return dense(params["output"], outputs)


def loss_fn(params, letters, targets):
    """targets: int32[batch, any]"""
    logits = forward(params, letters)
    losses = optax.softmax_cross_entropy_with_integer_labels(logits, targets)
    return jnp.mean(losses)


optimizer = optax.chain(optax.clip_by_global_norm(5.0), adam(learning_rate=0.02))


@jax.jit
def train_step(params, opt_state, letters, targets):
    loss, grads = jax.value_and_grad(loss_fn)(params, letters, targets)
    updates, opt_state = optimizer.update(grads, opt_state, params)
    params = optax.apply_updates(params, updates)
    return params, opt_state, loss
