"""tf1.py, ported from TensorFlow 1."""

import jax
import jax.numpy as jnp
import optax


def numbered(params, stem):
    """The scopes `stem`0, `stem`1 and so on, however many there are."""
    numbers = (name.removeprefix(stem) for name in params if name.startswith(stem))
    return [params[stem + n] for n in sorted(filter(str.isdigit, numbers), key=int)]


def repeat(stem, count, init, key):
    return {f"{stem}{i}": init(jax.random.fold_in(key, i)) for i in range(count)}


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


def init_dense(key, shape):
    return {"kernel": glorot_uniform(key, shape), "bias": jnp.zeros(shape[-1:])}


def init_block(key):
    keys = jax.random.split(key, 3)
    return {
        "qkv": init_dense(keys[0], (16, 48)),
        "hidden": init_dense(keys[1], (16, 16)),
        "output": init_dense(keys[2], (16, 16)),
    }


def init_params(key):
    keys = jax.random.split(key, 3)
    return {
        "embedding": glorot_uniform(keys[0], (5, 16)),
        "positions": glorot_uniform(keys[1], (4, 16)),
        **repeat("block_", 2, init_block, keys[2]),
    }


def attention(params, x):
    q, k, v = jnp.split(dense(params, x), 3, axis=-1)
    scores = q @ k.mT / 4.0
    return jax.nn.softmax(scores) @ v


def block(params, x):
    x = x + attention(params["qkv"], x)
    hidden = jnp.tanh(dense(params["hidden"], x))
    return x + dense(params["output"], hidden)


def forward(params, digits):
    """digits: int32[batch, 4]"""
    h = params["embedding"][digits] + params["positions"]
    for layer in numbered(params, "block_"):
        h = block(layer, h)
    return jnp.einsum("btw,dw->btd", h, params["embedding"])


def loss_fn(params, digits):
    logits = forward(params, digits)
    loss = optax.softmax_cross_entropy_with_integer_labels(logits, digits[:, ::-1])
    return jnp.mean(loss)


optimizer = adam(learning_rate=0.01)


@jax.jit
def train_step(params, opt_state, digits):
    loss, grads = jax.value_and_grad(loss_fn)(params, digits)
    updates, opt_state = optimizer.update(grads, opt_state, params)
    params = optax.apply_updates(params, updates)
    return params, opt_state, loss
