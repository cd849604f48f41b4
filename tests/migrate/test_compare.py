"""compare finds mistakes that are planted in hand-written ports."""

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
import tensorflow as tf
from jax import lax

from tf1compat.migrate import compare
from tf1compat.migrate.export.shipped.helpers import adam

DATA = np.random.RandomState(0).normal(size=(2, 6, 6, 1)).astype(np.float32)


def started():
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return session


@pytest.fixture
def line():
    tf.set_random_seed(0)
    x = tf.placeholder(tf.float32, [None, 6])
    y = tf.layers.dense(x, 2, name="out")
    loss = tf.reduce_mean(tf.square(y - tf.stop_gradient(y) / 2))
    train_op = tf.train.AdamOptimizer(0.01).minimize(loss)
    session = started()

    def compared(optimizer, stop=lax.stop_gradient):
        def port(params, x):
            out = x @ params["out"]["kernel"] + params["out"]["bias"]
            return {y: out, loss: jnp.mean((out - stop(out) / 2) ** 2)}

        before = session.run("out/kernel:0")
        feeds, rest = {x: DATA[0, ..., 0]}, {"train_op": train_op, "optimizer": optimizer}
        report = compare(port, feeds, session, loss=loss, **rest)
        assert (session.run("out/kernel:0") == before).all()
        return report

    return compared


def test_a_right_port_matches(line):
    report = line(adam(0.01))
    assert report.matches
    assert str(report) == "The port matches the graph: 2 tensors, 2 gradients, 12 updates."


@pytest.mark.parametrize("wrong", [optax.adam(0.01), adam(0.01, eps=1e-7), adam(0.01, eps=1e-3)])
def test_a_wrong_adam_epsilon(line, wrong):
    report = line(wrong)
    assert report.difference.kind == "update" and report.difference.error > 0
    assert "Adam's epsilon" in str(report) and "AdamOptimizer(0.01).minimize" in str(report)


def test_a_wrong_rate_and_a_missing_stop_gradient(line):
    assert "learning rate is 10 times" in str(line(adam(0.1)))
    report = line(adam(0.01), stop=lambda x: x)
    assert report.difference.kind == "gradient" and "lax.stop_gradient" in str(report)


def test_advice_fits_the_model_and_the_port():
    x = tf.placeholder(tf.float32, [None, 6])
    y = tf.contrib.layers.layer_norm(x / 100, scope="norm")
    loss = tf.reduce_sum(y**3)
    rest = {"loss": loss, "train_op": tf.train.RMSPropOptimizer(0.1).minimize(loss)}
    session = started()

    def advice(epsilon, **settings):
        def port(params, x):
            out = jax.nn.standardize(x / 100, epsilon=epsilon) * params["norm"]["gamma"]
            return {y: (out := out + params["norm"]["beta"]), loss: jnp.sum(out**3)}

        optimizer = optax.rmsprop(0.1, eps=1e-10, **settings)
        return str(compare(port, {x: DATA[0, ..., 0]}, session, optimizer=optimizer, **rest))

    assert "normalization has epsilon=1e-05, where the graph has 1e-12" in advice(1e-5)
    assert "initial_scale=0, where the graph has 1" in advice(1e-12)
    wrong_decay = advice(1e-12, initial_scale=1.0, decay=0.5)
    assert "initial_scale" not in wrong_decay and "rho=0.9" in wrong_decay


@pytest.mark.parametrize(
    ("order", "forget_bias", "says"),
    [("igfo", 1, "matches"), ("ifgo", 1, "gates as i, f, g, o"), ("igfo", 0, "lacks the forget")],
)
def test_lstm_gates(order, forget_bias, says):
    x = tf.placeholder(tf.float32, [None, 6, 6])
    _, state = tf.nn.dynamic_rnn(tf.nn.rnn_cell.LSTMCell(3), x, dtype=tf.float32)

    def port(params, x):
        cell = params["rnn"]["lstm_cell"]

        def step(carry, x):
            both = jnp.concatenate([x, carry[1]], 1) @ cell["kernel"] + cell["bias"]
            i, g, f, o = map(dict(zip(order, jnp.split(both, 4, 1))).get, "igfo")
            c = jax.nn.sigmoid(f + forget_bias) * carry[0] + jax.nn.sigmoid(i) * jnp.tanh(g)
            return (c, jax.nn.sigmoid(o) * jnp.tanh(c)), None

        return {state.h: lax.scan(step, (np.zeros((2, 3), "f"),) * 2, x.swapaxes(0, 1))[0][1]}

    assert says in str(compare(port, {x: DATA[..., 0]}, started()))


@pytest.mark.parametrize(
    ("padding", "says"), [("VALID", "has VALID padding"), ([(1, 1), (1, 1)], "even padding")]
)
def test_wrong_padding_is_found_where_it_starts(padding, says):
    x = tf.placeholder(tf.float32, [None, 6, 6, 1])
    maps = tf.layers.conv2d(x * 2, 2, 3, strides=2, padding="same", use_bias=False, name="conv")
    total = tf.reduce_sum(maps)

    def port(params, x):
        kernel, layout = params["conv"]["kernel"], ("NHWC", "HWIO", "NHWC")
        y = lax.conv_general_dilated(x * 2, kernel, (2, 2), padding, dimension_numbers=layout)
        return {total: y.sum(), "conv/Conv2D": y, "mul": x * 2}

    session = started()
    report = compare(port, {x: DATA}, session)
    assert report.difference.name == maps.name
    assert says in str(report) and "maps = tf.layers.conv2d" in str(report)
    assert session.run(maps, {x: DATA}).shape == (2, 3, 3, 2)
