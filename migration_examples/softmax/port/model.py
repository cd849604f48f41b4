"""tf1.py, ported from TensorFlow 1."""

import jax
import jax.numpy as jnp
import optax


def dense(params, x):
    return x @ params["kernel"] + params["bias"]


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
        "hidden": {
            "kernel": glorot_uniform(keys[0], (8, 16)),
            "bias": jnp.zeros((16,)),
        },
        "output": {"kernel": glorot_uniform(keys[1], (16, 3)), "bias": jnp.zeros((3,))},
    }


def forward(params, x):
    """x: float32[batch, 8]"""
    hidden = jax.nn.relu(dense(params["hidden"], x))
    return dense(params["output"], hidden)


def loss_fn(params, x, labels):
    """labels: int32[batch]"""
    logits = forward(params, x)
    return jnp.mean(optax.softmax_cross_entropy_with_integer_labels(logits, labels))


optimizer = adam(learning_rate=0.01)


@jax.jit
def train_step(params, opt_state, x, labels):
    loss, grads = jax.value_and_grad(loss_fn)(params, x, labels)
    updates, opt_state = optimizer.update(grads, opt_state, params)
    params = optax.apply_updates(params, updates)
    return params, opt_state, loss
