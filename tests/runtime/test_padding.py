"""Stages whose sizes keep changing are compiled once, for padded arrays."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import tensorflow as tf
from generated import running
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from jax import lax

from tf1compat.runtime.host import HostRun
from tf1compat.runtime.padding.jaxprs import evaluate
from tf1compat.runtime.padding.pattern import Pattern
from tf1compat.runtime.padding.rules import Extents

# Each takes x of shape [a, b, 3], and indices of shape [a].
FUNCTIONS = {
    "reductions": lambda x, i: x.sum(0) + x.max((0, 1)) * x.min(0) + x.argmax(0),
    "running": lambda x, i: lax.cumsum(x, 1, reverse=True) + lax.cumsum(x, 0),
    "products": lambda x, i: jnp.einsum("abc,adc->bd", x, x**2),
    "merged": lambda x, i: jnp.cumsum(x.reshape(-1, 3), 0).reshape(x.shape[1], -1),
    "sliced": lambda x, i: x[1:, :-1] * x[::-1][1:, 1:] + x[-1, -1],
    "joined": lambda x, i: jnp.cumsum(jnp.concatenate([x, x[:1], 2 * x]), 0),
    "padded": lambda x, i: lax.pad(x, np.float32(7), [(1, 2, 1), (x.shape[0], -1, 0), (0, 1, 0)]),
    "gathered": lambda x, i: x.at[i].get(mode="clip") + x.at[i].get(mode="fill", fill_value=5),
    "scattered": lambda x, i: x.at[i].add(x**2, mode="drop") + x.at[i].add(-x, mode="clip"),
    "windows": lambda x, i: lax.dynamic_update_slice(
        x, lax.dynamic_slice(x, (i[0], 1, 0), (2, x.shape[1] - 1, 3)) ** 2, (i[1], 0, 0)
    ),
    "sorted": lambda x, i: jnp.sort(x, 1) + lax.top_k(x.mT, 2)[0].sum(-1)[:, None],
    "convolved": lambda x, i: lax.conv_general_dilated(
        x, x[0, :2, :, None], (1,), [(1, 1)], dimension_numbers=("NWC", "WIO", "NWC")
    ),
    "scanned": lambda x, i: lax.scan(lambda c, row: (jnp.sin(c + row),) * 2, x[0], x, reverse=True)[
        1
    ],
}
ROOM = {"a": 7, "b": 6}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_padding_full_of_nans_changes_nothing(name):
    def function(x, i):
        y, backward = jax.vjp(lambda x: FUNCTIONS[name](x, i).astype(x.dtype), x)
        return y, *backward(jnp.cos(y))

    a, b = jax.export.symbolic_shape("a, b", constraints=["a >= 2", "b >= 2"])
    blanks = jax.ShapeDtypeStruct((a, b, 3), "f"), jax.ShapeDtypeStruct((a,), "i")
    traced = jax.make_jaxpr(function)(*blanks)
    padded = jax.jit(lambda real, *inputs: evaluate(Extents(ROOM, real), traced, *inputs))

    @settings(max_examples=2, phases=[Phase.generate])
    @given(st.integers(3, 7), st.integers(2, 6))
    def check(a, b):
        rng = np.random.default_rng([a, b])
        x, i = np.full((7, 6, 3), np.nan, "f"), rng.integers(a + 2, size=7).astype("i")
        x[:a, :b] = rng.normal(size=(a, b, 3))
        for got, want in zip(padded({"a": a, "b": b}, x, i), jax.jit(function)(x[:a, :b], i[:a])):
            real = np.asarray(got)[tuple(map(slice, want.shape))]
            np.testing.assert_allclose(real, want, rtol=1e-4, atol=1e-4)

    check()


def test_a_pattern_finds_how_sizes_are_related():
    pattern = Pattern([[a, b, a * b, b - 1, 3 * a, 9] for a, b in [(4, 7), (5, 3), (2, 11)]])
    assert len(pattern.symbols) <= 3
    assert pattern.match([4, 7, 28, 6, 12, 9])
    assert not pattern.match([4, 7, 28, 7, 12, 9])
    assert not pattern.match([1, 7, 7, 6, 3, 9])


def attention(ids, table):
    length = tf.shape(ids)[1] - 1
    h = tf.gather(table, ids[:, 1:]) + table[:length]
    mask = tf.matrix_band_part(tf.ones([length, length]), -1, 0)
    h = tf.matmul(tf.nn.softmax(tf.matmul(h, h, transpose_b=True) - 1e9 * (1 - mask)), h)
    return tf.nn.dropout(tf.reshape(h, [-1, 4]), 0.5, seed=1)


def loop(ids, table):
    def step(i, h, states):
        h = tf.tanh(h + tf.gather(table, ids[:, i]))
        return i + 1, h, states.write(i, h)

    table, length = 2 * table, tf.shape(ids)[1]
    start = 0, tf.gather(table, ids[:, 0]), tf.TensorArray(tf.float32, length)
    return tf.while_loop(lambda i, *_: i < length, step, start)[2].stack()


def convolution(ids, table):
    return tf.reduce_max(
        tf.nn.conv1d(tf.gather(table, ids), tf.reshape(table[:12], [3, 4, 4]), 1, "VALID"), 1
    )


def masked(ids, table):
    return tf.boolean_mask(tf.gather(table, ids), ids > 4)


@pytest.mark.parametrize("model", [attention, loop, convolution, masked])
def test_training_on_any_size_compiles_little_and_changes_no_number(model, compiles):
    def losses():
        with tf.Graph().as_default(), tf.Session() as session:
            ids, table = tf.placeholder(tf.int32, [None, None]), tf.Variable(running.wave(20, 4))
            loss = tf.reduce_mean(model(ids, table) ** 2)
            step = tf.train.AdagradOptimizer(0.1).minimize(loss)
            session.run(tf.global_variables_initializer())
            rng = np.random.default_rng(0)
            batches = (rng.integers(20, size=(2 + run % 3, 14 - run % 7)) for run in range(9))
            return [session.run([loss, step], {ids: batch})[0] for batch in batches]

    with running.path("numpy"):
        expected = losses()
    interpreted = []
    with pytest.MonkeyPatch.context() as patch:
        original = HostRun.interpret
        patch.setattr(
            "tf1compat.runtime.host.HostRun.interpret",
            lambda *given: interpreted.append(1) or original(*given),
        )
        np.testing.assert_allclose(losses(), expected, rtol=1e-4)
    assert len(compiles) <= 3 and len(interpreted) <= 2


def test_a_bad_index_in_a_padded_run_is_named_and_changes_nothing():
    rows, ids = tf.placeholder(tf.float32, [None]), tf.placeholder(tf.int32, [None, 2])
    w = tf.Variable(1.0)
    step = tf.train.GradientDescentOptimizer(1).minimize(tf.reduce_sum(w * tf.gather(rows, ids)))
    with tf.Session() as session:
        session.run(w.initializer)
        for size in (2, 3, 4, 5):
            session.run(step, {rows: np.ones(size + 1), ids: np.zeros((size, 2))})
        with pytest.raises(tf.errors.InvalidArgumentError, match=r"\[5,1\] = 7 is not in \[0, 7\)"):
            session.run(step, {rows: np.ones(7), ids: [[0, 0]] * 5 + [[0, 7]]})
        assert session.run(w) == 1 - 28
