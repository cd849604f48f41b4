"""to_jax and from_jax."""

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
import tensorflow as tf

from tf1compat.migrate import from_jax, to_jax

X = np.linspace(-1, 1, 12, dtype=np.float32).reshape(4, 3)
Y = np.array([0, 1, 1, 0])


def started():
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return session


def classifier():
    x, y = tf.placeholder(tf.float32, [None, 3]), tf.placeholder(tf.int64, [None])
    with tf.variable_scope("net"):
        logits = tf.layers.dense(tf.layers.dense(x, 4, tf.nn.relu, name="hidden"), 2, name="out")
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=y, logits=logits)
    return x, y, logits, tf.reduce_mean(losses)


def test_a_graph_works_under_jit_grad_and_vmap():
    x, y, logits, loss = classifier()
    session = started()
    function, variables = to_jax({"loss": loss, "best": tf.argmax(logits, 1)}, [x, y], session)
    found = jax.jit(function)(variables, X, Y)
    assert found["loss"] == pytest.approx(session.run(loss, {x: X, y: Y}))
    assert found["best"].dtype == np.int32

    slope = jax.jit(jax.grad(lambda params: function({"params": params}, X, Y)["loss"]))
    expected = session.run(tf.gradients(loss, tf.trainable_variables()[0])[0], {x: X, y: Y})
    kernel = slope(variables["params"])["net"]["hidden"]["kernel"]
    np.testing.assert_allclose(kernel, expected, atol=1e-6)

    each = jax.jit(jax.vmap(function, (None, 0, 0)))(variables, X[:, None], Y[:, None])
    assert each["loss"].mean() == pytest.approx(found["loss"])


def test_optax_trains_as_the_graph_does():
    x, y, _, loss = classifier()
    step = tf.train.create_global_step()
    train = tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss, step)
    session, optimizer = started(), optax.sgd(0.1, 0.9)
    function, variables = to_jax(loss, [x, y], session)
    whole, everything = to_jax(train, [x, y], session)
    assert list(everything["state"]) == ["global_step"]
    assert list(everything["slots"]["net"]["out"]["bias"]) == ["Momentum"]

    @jax.jit
    def both(params, opt_state, everything):
        grads = jax.grad(lambda params: function({"params": params}, X, Y))(params)
        updates, opt_state = optimizer.update(grads, opt_state)
        return optax.apply_updates(params, updates), opt_state, whole.step(everything, X, Y)[1]

    carry = variables["params"], optimizer.init(variables["params"]), everything
    for _ in range(3):
        carry = both(*carry)
        session.run(train, {x: X, y: Y})
    expected = session.run("net/out/kernel:0")
    for params in (carry[0], carry[2]["params"]):
        np.testing.assert_allclose(params["net"]["out"]["kernel"], expected, atol=1e-6)
    assert carry[2]["state"]["global_step"] == 3


def test_randomness_takes_a_key_and_has_a_gradient():
    x = tf.placeholder(tf.float32, [None])
    function, _ = to_jax(tf.reduce_sum(tf.nn.dropout(x, rate=0.5)), x, tf.Session())
    slope = jax.jit(jax.grad(lambda x, key: function({}, x, key=key)))
    first, again, other = (slope(np.ones(64, "f"), jax.random.key(seed)) for seed in (1, 1, 2))
    assert set(first.tolist()) == {0, 2}
    assert (first == again).all() and (first != other).any()
    with pytest.raises(ValueError, match="is random"):
        function({}, np.ones(2))


def test_a_loop_that_data_ends_still_compiles():
    x = tf.placeholder(tf.float32, [])
    function, _ = to_jax(tf.while_loop(lambda y: y < 9, lambda y: 2 * y, [x]), x, tf.Session())
    assert jax.jit(function)({}, 1.5) == 12


def test_what_cannot_be_traced_names_its_line():
    x = tf.placeholder(tf.float32, [2])
    doubled = tf.py_func(lambda x: 2 * x, [x], tf.float32)
    with pytest.raises(ValueError, match=r"(?s)among the feeds.*doubled = tf.py_func"):
        to_jax(doubled + 1, [x], tf.Session())
    with pytest.raises(ValueError, match="is needed"):
        to_jax(x + 1, [], tf.Session())
    assert to_jax(doubled + 1, [doubled], tf.Session())[0]({}, 2.0) == 3


def test_a_jax_function_joins_a_graph():
    x, ids = tf.placeholder(tf.float32, [None, 3]), tf.placeholder(tf.int64, [None])
    weights = {"w": tf.Variable(X.T), "b": tf.Variable(X[:, 0])}

    def block(weights, x, ids):
        y = jnp.tanh(x @ weights["w"] + weights["b"]) + jnp.zeros(4)
        return {"y": y, "picked": y[jnp.arange(len(y)), ids].sum()}

    ported = from_jax(block, [weights, x, ids])
    assert ported["y"].shape.as_list() == [None, 4] and ported["y"].dtype == tf.float32
    picked = tf.reduce_sum(tf.tanh(x @ weights["w"] + weights["b"]) * tf.one_hot(ids, 4))
    slopes = [tf.gradients(total, [x, weights["w"]]) for total in (ported["picked"], picked)]
    for found, expected in zip(*started().run(slopes, {x: X, ids: Y})):
        np.testing.assert_allclose(found, expected, atol=1e-6)
