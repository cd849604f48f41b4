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


def only(optimizer, names):
    """TF1's var_list: trains the parameters with these names, or in these scopes."""

    def is_trained(path, _):
        name = jax.tree_util.keystr(path, simple=True, separator="/")
        return any(f"{name}/".startswith(f"{chosen}/") for chosen in names)

    return optax.partition(
        {True: optimizer, False: optax.set_to_zero()},
        lambda params: jax.tree.map_with_path(is_trained, params),
    )


def init_dense(key, shape):
    return {"kernel": glorot_uniform(key, shape), "bias": jnp.zeros(shape[-1:])}


def init_params(key):
    keys = jax.random.split(key, 4)
    return {
        "generator": {
            "hidden": init_dense(keys[0], (2, 8)),
            "output": init_dense(keys[1], (8, 1)),
        },
        "discriminator": {
            "hidden": init_dense(keys[2], (1, 8)),
            "output": init_dense(keys[3], (8, 1)),
        },
    }


def discriminator(params, x):
    hidden = jnp.tanh(dense(params["hidden"], x))
    return dense(params["output"], hidden)


def generator(params, z):
    hidden = jnp.tanh(dense(params["hidden"], z))
    return dense(params["output"], hidden)


def forward(params, real):
    """real: float32[batch, 1]"""
    return discriminator(params["discriminator"], real)


def loss_fn(params, real, noise):
    """noise: float32[batch, 2]"""
    samples = generator(params["generator"], noise)
    on_real = forward(params, real)
    d_loss = jax.nn.softplus(discriminator(params["discriminator"], samples))
    return jnp.mean(jax.nn.softplus(-on_real) + d_loss)


optimizer = only(adam(learning_rate=0.01, b1=0.5), ["discriminator"])


@jax.jit
def train_step(params, opt_state, real, noise):
    d_loss, grads = jax.value_and_grad(loss_fn)(params, real, noise)
    updates, opt_state = optimizer.update(grads, opt_state, params)
    params = optax.apply_updates(params, updates)
    return params, opt_state, d_loss


def artist_loss_fn(params, noise):
    """noise: float32[batch, 2]"""
    samples = generator(params["generator"], noise)
    return jnp.mean(jax.nn.softplus(-discriminator(params["discriminator"], samples)))


artist_optimizer = only(adam(learning_rate=0.01, b1=0.5), ["generator"])


@jax.jit
def artist_step(params, opt_state, noise):
    g_loss, grads = jax.value_and_grad(artist_loss_fn)(params, noise)
    updates, opt_state = artist_optimizer.update(grads, opt_state, params)
    params = optax.apply_updates(params, updates)
    return params, opt_state, g_loss


def compute_samples(params, noise):
    """noise: float32[batch, 2]"""
    return generator(params["generator"], noise)
