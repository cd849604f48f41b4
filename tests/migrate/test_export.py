"""Whole training steps as exported projects. test_export_ops.py has the ops one by one."""

import ast
import subprocess
import sys
from pathlib import Path

import jax
import numpy as np
import pytest
import tensorflow as tf
from exporting import export, export_program, quick_compiles, run_in  # noqa: F401

from tf1compat.migrate.export.shipped.arrays import flatten, load, nest

X = np.random.RandomState(0).normal(size=(4, 3)).astype(np.float32)
WORDS = np.array([[1, 2, 2, 0], [3, 1, 1, 1], [2, 2, 0, 4]])


@pytest.fixture
def port(tmp_path):
    tf.set_random_seed(0)
    return tmp_path / "端口 1"


def test_an_unrolled_language_model_of_a_fixed_batch_size(port):
    words = tf.placeholder(tf.int32, [3, 4])
    embedded = tf.nn.embedding_lookup(tf.get_variable("embedding", [5, 2]), words)
    cell = tf.nn.rnn_cell.DropoutWrapper(tf.nn.rnn_cell.GRUCell(2), output_keep_prob=0.8)
    outputs, _ = tf.nn.static_rnn(cell, tf.unstack(embedded, axis=1), dtype=tf.float32)
    logits = tf.layers.dense(tf.stack(outputs, 1), 5)
    loss = tf.losses.sparse_softmax_cross_entropy(words, logits)
    step, weights = tf.train.create_global_step(), tf.trainable_variables()
    grads, norm = tf.clip_by_global_norm(tf.gradients(loss, weights), 0.01)
    optimizer = tf.train.GradientDescentOptimizer(tf.train.exponential_decay(9.0, step, 1, 0.5))
    with tf.control_dependencies([optimizer.apply_gradients(zip(grads, weights), step)]):
        train_op = tf.train.ExponentialMovingAverage(0.5).apply(weights[:1])
    source = export(port, [train_op, norm, tf.summary.scalar("loss", loss)], {words: WORDS})
    assert source.count("lax.scan(") == 1 and source.count("gru_cell(") == 2
    run_in(port)
    model = run_in(port, "model.py", "model")
    params = jax.eval_shape(model["init_params"], key := jax.random.key(0))
    assert jax.eval_shape(model["forward"], params, WORDS[:2], key).shape == (2, 4, 5)


def test_two_optimizers_a_gradient_penalty_and_batch_norm(port):
    real, training = tf.placeholder(tf.float32, [None, 3]), tf.placeholder(tf.bool, [])
    with tf.variable_scope("maker"):
        noise = tf.random_normal(tf.shape(real))
        fake = tf.layers.batch_normalization(tf.layers.dense(noise, 3), training=training)
    critic = tf.make_template("critic", lambda x: tf.layers.dense(x, 1, tf.tanh))
    penalty = tf.reduce_mean(tf.gradients(critic(fake), fake)[0] ** 2)
    critic_loss = tf.reduce_mean(critic(fake) - critic(real)) + penalty
    maker_loss = -tf.reduce_mean(critic(fake))
    with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):
        steps = [
            tf.train.RMSPropOptimizer(0.1).minimize(loss, var_list=tf.trainable_variables(scope))
            for loss, scope in ((critic_loss, "critic"), (maker_loss, "maker"))
        ]
    source = export(port, steps, {real: X, training: True})
    assert "def critic_loss_fn" in source and "def maker_loss_fn" in source
    assert "batch_norm(" in source and "jax.grad(" in source
    run_in(port)


def test_an_estimator_with_nce_is_cut_from_its_input_pipeline(port, tmp_path):
    def model_fn(features, labels, mode):
        table, weights = (tf.get_variable(name, [5, 2]) for name in ("table", "weights"))
        inputs, biases = tf.nn.embedding_lookup(table, features), tf.get_variable("biases", [5])
        loss = tf.reduce_mean(tf.nn.nce_loss(weights, biases, labels, inputs, 2, 5))
        train_op = tf.train.AdamOptimizer(0.1).minimize(loss, tf.train.get_global_step())
        return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train_op)

    def pairs():
        return tf.data.Dataset.from_tensors((WORDS[:, 0], WORDS[:, 1:2])).repeat()

    estimator = tf.estimator.Estimator(model_fn, str(tmp_path / "model"))
    export_program(port, lambda: estimator.train(pairs))
    assert sorted(x.shape for x in load(port / "batch.npz").values()) == [(3,), (3, 1)]
    assert "sampled_logits(" in (port / "model.py").read_text()
    assert "is an input now. It came from IteratorGetNext" in (port / "README.md").read_text()
    run_in(port)


def test_a_hand_written_update_in_float64_and_a_parity_test_that_can_fail(port):
    x = tf.placeholder(tf.float64)
    weights = [tf.Variable(np.linspace(0, 1, 90).reshape(3, 30)), tf.Variable(np.ones(30))]
    cost = tf.reduce_mean(tf.square(tf.matmul(x, weights[0]) + weights[1]))
    updates = [w.assign(w - 0.25 * g) for w, g in zip(weights, tf.gradients(cost, weights))]
    source = export(port, updates, {x: X})
    assert "jax.tree.map(lambda p, g: p - 0.25 * g, params, grads)" in source
    try:
        run_in(port)
        (port / "model.py").write_text(source.replace("0.25", "0.251"))
        with pytest.raises(AssertionError, match="off by"):
            run_in(port)
    finally:
        jax.config.update("jax_enable_x64", False)


def test_names_never_become_code(port):
    hostile = '"]) or print("x ** y") #\n\'\\'
    x = tf.placeholder(tf.float32, [None, 3], name="lambda")
    weights = {hostile: tf.Variable(X.T), "w": tf.Variable(X[:, 0], name="jax/import")}
    jnp = tf.matmul(x, weights[hostile]) + weights["w"]
    dropout = tf.nn.dropout(tf.nn.dropout(jnp, 0.5), 0.5)
    source = export(port, dropout * dropout, {x: X})
    assert "print" not in {getattr(node, "id", "") for node in ast.walk(ast.parse(source))}
    assert "keys[0]" in source and "keys[1]" in source
    run_in(port)


def test_what_cannot_be_exported_names_its_line_and_writes_nothing(port):
    weight = tf.Variable(1.0)
    scale = tf.py_func(np.sqrt, [weight], tf.float32)
    train_op = tf.train.GradientDescentOptimizer(0.1).minimize(weight * scale)
    with pytest.raises(ValueError, match=r"(?s)PyFunc.*scale = tf.py_func"):
        export(port, train_op)
    assert not port.exists()


def test_a_variable_that_changes_shape_is_refused(port):
    rows = tf.Variable([1.0], validate_shape=False)
    with pytest.raises(ValueError, match="changes its shape"):
        export(port, tf.assign(rows, tf.tile(rows, [2]), validate_shape=False))
    assert not port.exists()


def test_nesting_keeps_every_name():
    flat = {"a/b/c": 1, "a/b": 2, "a/d/e": 3, "f": 4}
    assert nest(flat) == {"a": {"b/c": 1, "b": 2, "d": {"e": 3}}, "f": 4}
    assert flatten(nest(flat)) == flat


def test_the_command_takes_a_chosen_run_and_never_overwrites(port, tmp_path):
    script = tmp_path / "two runs.py"
    script.write_text(
        "import sys, tensorflow as tf\n"
        "x, session = tf.placeholder(tf.float32), tf.Session()\n"
        "try:\n"
        "    session.run(x + 1, {x: 1})\n"
        "    session.run(x * float(sys.argv[2]), {x: 1})\n"
        "finally:\n"
        "    print('went on')\n"
    )

    def command():
        words = [sys.executable, "-m", "tf1compat", "export", "-o", port, "--run", "2", script]
        root = Path(__file__).parents[2]
        return subprocess.run([*words, "-o", "7"], capture_output=True, text=True, cwd=root)

    first = command()
    assert first.returncode == 0 and "went on" not in first.stdout, first.stderr
    assert "return x * 7.0" in (port / "model.py").read_text()
    (port / "model.py").write_text("mine")
    again = command()
    assert again.returncode == 1 and "exists already" in again.stderr
    assert (port / "model.py").read_text() == "mine"
