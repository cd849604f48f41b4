"""Functions that an exported model gets a copy of, if it calls them."""

# mypy: ignore-errors

import jax
import jax.numpy as jnp
import optax
from jax import lax

# Layers


def numbered(params, stem):
    """The scopes `stem`0, `stem`1 and so on, however many there are."""
    numbers = (name.removeprefix(stem) for name in params if name.startswith(stem))
    return [params[stem + n] for n in sorted(filter(str.isdigit, numbers), key=int)]


def repeat(stem, count, init, key):
    return {f"{stem}{i}": init(jax.random.fold_in(key, i)) for i in range(count)}


def through(step, layers, x, *per_layer):
    """Like lax.scan over layers: `step` gives the next x, and a result to collect."""
    collected = []
    for layer, *own in zip(layers, *per_layer, strict=True):
        x, result = step(layer, x, *own)
        collected.append(result)
    return x, collected


def leaves_named(params, names):
    """The arrays under these names, in any scope."""
    leaves = jax.tree.leaves_with_path(params)
    return [leaf for path, leaf in leaves if path[-1].key in names]


def sparse_matmul(indices, values, rows, x):
    return jax.ops.segment_sum(values[:, None] * x[indices[:, 1]], indices[:, 0], rows)


def dense(params, x):
    return x @ params["kernel"] + params["bias"]


def conv2d(x, kernel, strides=(1, 1), padding="SAME", **options):
    layout = ("NHWC", "HWIO", "NHWC")  # TF1's. JAX's default has the channels first.
    return lax.conv_general_dilated(
        x, kernel, strides, padding, dimension_numbers=layout, **options
    )


def conv(params, x, **options):
    return conv2d(x, params["kernel"], **options) + params["bias"]


def conv2d_transpose(x, kernel, size, strides, padding):
    """The transpose of a conv2d of images of this size. The kernel is HWOI."""
    images = jax.ShapeDtypeStruct((len(x), *size, kernel.shape[2]), x.dtype)
    undo = jax.linear_transpose(lambda y: conv2d(y, kernel, strides, padding), images)
    return undo(x)[0]


def max_pool(x, window, strides, padding):
    window, strides = (1, *window, 1), (1, *strides, 1)
    return lax.reduce_window(x, -jnp.inf, lax.max, window, strides, padding)


def avg_pool(x, window, strides, padding):
    """As in TF1, padding does not count towards the average."""
    pooling = (0.0, lax.add, (1, *window, 1), (1, *strides, 1), padding)
    cells = lax.reduce_window(jnp.ones_like(x[:1, ..., :1]), *pooling)
    return lax.reduce_window(x, *pooling) / cells


def local_response_norm(x, radius, bias, alpha, beta):
    """TF1 does not divide alpha by the size of the window."""
    window = (1, 1, 1, 2 * radius + 1)
    squares = lax.reduce_window(x * x, 0.0, lax.add, window, (1, 1, 1, 1), "SAME")
    return x / (bias + alpha * squares) ** beta


def source_pixels(old, new, align_corners, half_pixel):
    """By default TF1 lines up top left corners. jax.image.resize lines up centres."""
    gap, half = int(align_corners and new > 1), half_pixel / 2
    steps = jnp.arange(new, dtype=jnp.float32) + half
    return steps * ((old - gap) / (new - gap)) - half


def resize_bilinear(x, size, align_corners=False, half_pixel=False):
    for axis, count in enumerate(size, 1):
        at = source_pixels(x.shape[axis], count, align_corners, half_pixel)
        low = jnp.take(x, jnp.floor(at).astype(int), axis, mode="clip")
        high = jnp.take(x, jnp.ceil(at).astype(int), axis, mode="clip")
        weight = (at % 1).reshape(-1, *[1] * (3 - axis))
        x = low * (1 - weight) + high * weight
    return x


def resize_nearest(x, size, align_corners=False, half_pixel=False):
    for axis, count in enumerate(size, 1):
        at = source_pixels(x.shape[axis], count, align_corners, half_pixel)
        nearest = jnp.floor(at + (align_corners or half_pixel) / 2)
        x = jnp.take(x, nearest.astype(int), axis, mode="clip")
    return x


def depth_to_space(x, block):
    count, height, width, _ = x.shape
    x = x.reshape(count, height, width, block, block, -1).swapaxes(2, 3)
    return x.reshape(count, height * block, width * block, -1)


def space_to_depth(x, block):
    count, height, width = len(x), x.shape[1] // block, x.shape[2] // block
    x = x.reshape(count, height, block, width, block, -1).swapaxes(2, 3)
    return x.reshape(count, height, width, -1)


def normalize(x, mean, variance, scale, offset, epsilon):
    return (x - mean) * (scale * lax.rsqrt(variance + epsilon)) + offset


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


def lstm_cell(params, x, c, h, forget_bias=1.0):
    gates = jnp.concatenate([x, h], axis=1) @ params["kernel"] + params["bias"]
    # TF1's order of gates. Flax, PyTorch and Keras have i, f, g, o.
    i, g, f, o = jnp.split(gates, 4, axis=1)
    c = jax.nn.sigmoid(f + forget_bias) * c + jax.nn.sigmoid(i) * jnp.tanh(g)
    return c, jax.nn.sigmoid(o) * jnp.tanh(c)


def gru_cell(params, x, h):
    gates, candidate = params["gates"], params["candidate"]
    both = jnp.concatenate([x, h], axis=1) @ gates["kernel"] + gates["bias"]
    reset, keep = jnp.split(jax.nn.sigmoid(both), 2, axis=1)
    # TF1 resets the state before the product. Flax and PyTorch do so after it.
    new = jnp.concatenate([x, reset * h], axis=1) @ candidate["kernel"]
    return keep * h + (1 - keep) * jnp.tanh(new + candidate["bias"])


# Losses and arithmetic


def softmax_cross_entropy(logits, labels):
    """TF1's gradient is softmax - labels, even if the labels do not add up to 1."""
    total = jax.nn.logsumexp(logits, axis=-1)
    excess = lax.stop_gradient(jnp.sum(labels, axis=-1) - 1)
    correction = excess * (lax.stop_gradient(total) - total)
    return optax.softmax_cross_entropy(logits, labels) + correction


def sampled_logits(x, weights, biases, label_counts, sampled_counts):
    """The weights and biases are those of the labels, then of the sampled classes."""
    count = label_counts.size
    own = jnp.einsum("bd,btd->bt", x, weights[:count].reshape(len(x), -1, x.shape[1]))
    own += biases[:count].reshape(own.shape) - jnp.log(label_counts)
    others = x @ weights[count:].T + biases[count:] - jnp.log(sampled_counts)
    return jnp.concatenate([own, others], axis=1)


def maximum(x, y):
    """At a tie TF1 gives x the whole gradient, where jnp.maximum gives each half."""
    return jnp.where(x >= y, x, y)


def minimum(x, y):
    """At a tie TF1 gives x the whole gradient, where jnp.minimum gives each half."""
    return jnp.where(x <= y, x, y)


def clip(x, low, high):
    """At the limits TF1's slope is 1, where jnp.clip's is 0.5."""
    return jnp.where(x < low, low, jnp.where(x > high, high, x))


def absolute(x):
    """At zero TF1's slope is 0, where jnp.abs's is 1."""
    return x * jnp.sign(x)


def selu(x):
    """At zero TF1 takes the slope from the right, and jax.nn.selu from the left."""
    return jnp.where(x < 0, jax.nn.selu(x), 1.0507009873554805 * x)


def plus_epsilon(x, epsilon):
    """Keeps XLA from regrouping `1 - p + epsilon`, which would lose the epsilon."""
    return lax.optimization_barrier(x) + epsilon


def divide_no_nan(x, y):
    return jnp.where(y == 0, 0, x / jnp.where(y == 0, 1, y))


def in_top_k(scores, targets, k):
    own = jnp.take_along_axis(scores, targets[:, None], axis=1)
    return jnp.sum(scores > own, axis=1) < k


# Arrays


def columns(indices):
    """TF1's index vectors, as a NumPy index."""
    return tuple(jnp.moveaxis(indices, -1, 0))


def reverse_sequence(x, lengths, time_axis, batch_axis):
    """Reverses the first `length` steps of each sequence, and leaves the padding."""
    rows = jnp.moveaxis(x, (batch_axis, time_axis), (0, 1))
    time, ends = jnp.arange(rows.shape[1]), lengths[:, None]
    sources = jnp.where(time < ends, ends - 1 - time, time)
    rows = jax.vmap(lambda row, at: row[at])(rows, sources)
    return jnp.moveaxis(rows, (0, 1), (batch_axis, time_axis))


def unique(x):
    """The distinct values in order of appearance, and each element's place there."""
    _, firsts, inverse = jnp.unique(x, return_index=True, return_inverse=True)
    return x[jnp.sort(firsts)], jnp.argsort(jnp.argsort(firsts))[inverse]


def python_while(test, body, carry):
    """A loop that may change shapes and still has a gradient, but cannot be jitted."""
    while test(carry):
        carry = body(carry)
    return carry


# Random numbers


glorot_uniform = jax.nn.initializers.glorot_uniform()


def truncated_normal(key, shape, stddev=1.0, dtype=jnp.float32):
    """As in TF1, `stddev` is that of the normal before it is cut at 2 stddev."""
    return stddev * jax.random.truncated_normal(key, -2, 2, shape, dtype)


# Optimizers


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


def update_each(update, params, grads, state, slots, names=None):
    """Applies `update(param, grad, *slots)` to the parameters with these last names."""
    params, state = dict(params), dict(state)
    for name, param in params.items():
        if isinstance(param, dict):
            inner = param, grads[name], state[name], slots, names
            params[name], state[name] = update_each(update, *inner)
        elif names is None or name in names:
            params[name], *new = update(
                param, grads[name], *map(state[name].get, slots)
            )
            state[name] = state[name] | dict(zip(slots, new))
    return params, state
