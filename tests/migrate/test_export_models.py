"""Exports of whole models: several entry points, graph files, checkpoints, and faults in a port."""

import shutil

import jax
import numpy as np
import pytest
import tensorflow as tf
from exporting import export, export_program, quick_compiles, run_in  # noqa: F401

from tf1compat.migrate import from_jax, load_checkpoint
from tf1compat.migrate.export import graph_files, project
from tf1compat.migrate.export.shipped.arrays import flatten, load

X = np.random.RandomState(0).normal(size=(4, 3)).astype(np.float32)
KEY = jax.random.key(0)


@pytest.fixture
def port(tmp_path):
    tf.set_random_seed(0)
    return tmp_path / "端口 1"


def started():
    session = tf.Session()
    session.run(tf.global_variables_initializer())
    return session


def opened(port):
    """The port's functions, and its `restore`."""
    return run_in(port, "model.py", "model"), run_in(port, "checkpoints.py", "_")["restore"]


def test_forward_is_the_trained_network_up_to_its_tied_logits_and_has_a_switch(port):
    ids = tf.placeholder(tf.int32, [None])

    def network(keep):
        table = tf.get_variable("table", [5, 3])
        h = tf.nn.dropout(tf.layers.dense(tf.gather(table, ids), 3, tf.tanh, name="h"), keep)
        return tf.matmul(h, table, transpose_b=True)

    online, target = (tf.make_template(name, network) for name in ("online", "target"))
    loss = tf.reduce_mean(tf.square(online(0.5) - tf.stop_gradient(target(1.0))))
    step, session = tf.train.GradientDescentOptimizer(0.1).minimize(loss), started()
    expected = session.run(online(1.0), {ids: [1, 2]})
    export(port, step, {ids: [1, 2, 3]}, session)
    model, params = opened(port)[0], load(port / "variables.npz")["params"]
    np.testing.assert_allclose(model["forward"](params, np.array([1, 2]), KEY), expected, 1e-5)


def test_sparse_feeds_fixed_sizes_and_look_ups_in_a_loop(port):
    x, a = tf.placeholder(tf.int32, [4, 3]), tf.sparse_placeholder(tf.float32)
    table = tf.Variable(X)
    rows = tf.map_fn(lambda ids: tf.gather(table, ids), x, tf.float32)
    other = tf.get_variable("other", [4, 3])
    rows += tf.map_fn(lambda ids: tf.gather(other, ids), x, tf.float32)
    loss = tf.reduce_mean(tf.reshape(rows[..., 0] ** 2, [-1]) * tf.ones([12]))
    loss += tf.reduce_sum(tf.sparse_tensor_dense_matmul(a, table))
    feeds = {x: np.arange(12).reshape(4, 3) % 3, a: ([[0, 1], [2, 2]], [1.0, 2.0], [3, 4])}
    source = export(port, tf.train.AdamOptimizer(0.1).minimize(loss), feeds)
    assert 'static_argnames="a_shape"' in source and "x.shape[0] * 3" in source
    assert 'table = params["Variable"]' in source
    run_in(port)
    with pytest.raises(ValueError, match="looks up rows in a branch or loop"):
        export(port / "again", tf.train.MomentumOptimizer(0.1, 0.9).minimize(loss), feeds)


def test_training_resumes_from_a_checkpoint(port, tmp_path):
    x = tf.placeholder(tf.float32, [None, 3])
    slope, step = tf.Variable(X.T), tf.train.create_global_step()
    loss = tf.reduce_mean(tf.sin(tf.matmul(x, slope)))
    rate = tf.train.exponential_decay(0.1, step, 4, 0.5)
    train_op, session = tf.train.AdamOptimizer(rate).minimize(loss, step), started()
    export(port, train_op, {x: X}, session)
    for _ in range(9):
        session.run(train_op, {x: X})
    saved = load_checkpoint(tf.train.Saver().save(session, str(tmp_path / "model")))
    (model, restore), _ = opened(port), session.run(train_op, {x: X})
    params, *_ = model["train_step"](**restore(saved), x=X)
    np.testing.assert_allclose(params["Variable"], session.run(slope), atol=1e-6)
    with pytest.raises(KeyError, match="lacks"):
        restore({"params": saved["params"]})
    assert restore({"params": saved["params"]}, strict=False)["state"]["global_step"] == 0


def test_the_parity_test_finds_faults_that_the_first_steps_hide(port, tmp_path):
    x, step = tf.placeholder(tf.float32, [None, 3]), tf.train.create_global_step()
    small = tf.truncated_normal_initializer(stddev=0.002)
    h = tf.layers.dense(x, 4, kernel_initializer=small) + tf.layers.dense(x, 4)
    h = tf.nn.dropout(tf.nn.dropout(h * tf.tanh(1 + h + 0.044715 * h**3), 0.9), 0.9)
    rate = tf.train.exponential_decay(0.001, step, 1000, 0.75, staircase=True)
    train_op = tf.train.GradientDescentOptimizer(rate).minimize(tf.reduce_sum(h), step)
    source = export(port, train_op, {x: X})
    for right, wrong, test in [
        ("0.75", "75", "steps"),
        ("0.044715", "0.04", "losses_and_gradients"),
        ("0.002", "0.2", "initializers"),
        ("dropout(keys[1]", "dropout(keys[0]", "draws_are_independent"),
        ("uniform(keys[1]", "uniform(keys[0]", "draws_are_independent"),
    ]:
        broken = shutil.copytree(port, tmp_path / right)
        (broken / "model.py").write_text(source.replace(right, wrong))
        with pytest.raises(AssertionError):
            run_in(broken, name="_")[f"test_{test}"]()
    run_in(port)


def test_each_kind_of_run_gets_an_entry_point(port):
    def program():
        x = tf.placeholder(tf.float32, [None, 3])
        q, frozen = (tf.layers.dense(x, 2, name=name) for name in ("online", "target"))
        online, target = tf.trainable_variables("online"), tf.trainable_variables("target")
        learn = tf.train.AdamOptimizer().minimize(tf.square(q - frozen), var_list=online)
        shrink = tf.train.MomentumOptimizer(0.1, 0.5).minimize(q**2, var_list=online[:1])
        copy = tf.group(*map(tf.assign, target, online))
        action = tf.multinomial(q, 1, output_dtype=tf.int32)
        with started() as session:
            for fetches in 2 * [action, learn, [learn, q], shrink, copy, online]:
                session.run(fetches, {} if fetches in (copy, online) else {x: X})

    export_program(port, program, takes_all=True)
    names = {name for name in opened(port)[0] if name.endswith(("_step", "action", "optimizer"))}
    steps = {"train_step", "shrink_step", "copy_step"}
    assert names == {*steps, "compute_action", "optimizer", "shrink_optimizer"}
    run_in(port)


def test_an_estimator_gives_its_modes_and_the_names_of_its_features(port, tmp_path):
    def model_fn(features, mode):
        y = tf.layers.dense(features["pixels"], 2)
        loss = tf.reduce_mean(y**2)
        train_op = tf.train.AdagradOptimizer(0.1).minimize(loss, tf.train.get_global_step())
        return tf.estimator.EstimatorSpec(mode, y, loss, train_op)

    def program():
        estimator = tf.estimator.Estimator(model_fn, str(tmp_path / "model"))
        estimator.train(batches)
        assert len([*estimator.predict(batches)]) == len(X)

    def batches():
        return tf.data.Dataset.from_tensors({"pixels": X})

    assert "def predict(params, pixels)" in export_program(port, program, takes_all=True)
    run_in(port)


def test_a_loss_that_scipy_minimizes_is_exported_with_a_note(port):
    x, w = tf.placeholder(tf.float32, [None, 3]), tf.Variable(X.T)
    optimizer = tf.contrib.opt.ScipyOptimizerInterface(tf.reduce_sum(tf.matmul(x, w) ** 2))
    source = export_program(port, lambda: optimizer.minimize(started(), {x: X}))
    assert "def loss_fn(params, x)" in source and "lbfgs" in (port / "README.md").read_text()
    run_in(port)


@pytest.mark.parametrize("file", ["frozen.pb", "model.meta", "served"])
def test_a_graph_file_gives_a_port_whose_weights_are_params(file, port, tmp_path):
    x = tf.placeholder(tf.float32, [None, 3], name="x")
    y = tf.layers.batch_normalization(tf.layers.dense(x, 2, name="out"), name="bn")
    y = tf.nn.softmax(y, name="y")
    session = started()
    frozen = tf.graph_util.convert_variables_to_constants(session, session.graph_def, ["y"])
    tf.train.write_graph(frozen, str(tmp_path), "frozen.pb", as_text=False)
    tf.train.Saver().save(session, str(tmp_path / "model"))
    tf.saved_model.simple_save(session, str(tmp_path / "served"), {"x": x}, {"y": y})
    project.write(graph_files.runs_of(str(tmp_path / file), [], [], None), port, file)
    variables = load(port / "variables.npz")
    assert {*flatten(variables["params"])} == {"out/kernel", "out/bias", "bn/gamma", "bn/beta"}
    found = opened(port)[0]["forward"](**variables, x=X)
    np.testing.assert_allclose(found, session.run(y, {x: X}), 1e-5)
    with pytest.raises(ValueError, match="no tensor called 'z'"):
        graph_files.runs_of(str(tmp_path / file), [], ["z"], None)


def test_from_jax_slices_a_table_by_an_unknown_length():
    x, table = tf.placeholder(tf.float32, [None, 3]), tf.constant(X)
    y = from_jax(lambda x, table: x + table[: len(x)], [x, table])
    rows = from_jax(lambda x, table: table[: len(x)], [x, table])
    assert y.shape.as_list() == rows.shape.as_list() == [None, 3]
    np.testing.assert_array_equal(tf.Session().run(y, {x: X[:2]}), 2 * X[:2])


def train_and_sample():
    settings = tf.contrib.training.HParams(slope=0.3, rate=0.05)

    def block(x, cache, scope):
        with tf.variable_scope(scope, reuse=tf.AUTO_REUSE):
            key = tf.layers.dense(x, 3, name="key")
            value = tf.tanh(tf.layers.dense(x, 3, name="value"))
            return x + settings.slope * key * value + cache, key

    def network(x, caches):
        keys = []
        for index, cache in enumerate(tf.unstack(caches, 3)):
            x, key = block(x, cache, f"h{index}")
            keys.append(key)
        return tf.layers.dense(x, 2, name="head"), tf.stack(keys)

    x, caches = tf.placeholder(tf.float32, [None, 3]), tf.placeholder(tf.float32, [3, None, 3])
    y, keys = network(x, caches)
    step = tf.train.AdamOptimizer(settings.rate).minimize(tf.reduce_mean(y**2))
    best = tf.argmax(y, 1)
    session, feeds = started(), {x: X, caches: np.stack([X, -X, X])}
    for fetches in (step, best, [best, keys]):
        session.run(fetches, feeds)


def test_settings_go_into_a_config_and_runs_share_their_layers(port):
    source = export_program(port, train_and_sample, takes_all=True)
    assert "slope: float = 0.3" in source and "config.slope" in source and "config.rate" in source
    assert "= forward(" in source.split("def compute_best(")[1] and "= through(" in source
    run_in(port)


def test_dropout_on_a_sparse_feed(port):
    a, weights = tf.sparse_placeholder(tf.float32), tf.Variable(X)
    count = tf.placeholder(tf.int32)
    kept = tf.cast(tf.floor(0.5 + tf.random_uniform(count)), tf.bool)
    loss = tf.reduce_sum(tf.sparse_tensor_dense_matmul(tf.sparse_retain(a, kept) * 2, weights) ** 2)
    feeds = {a: ([[0, 1], [1, 0], [2, 2]], [1.0, 2.0, 3.0], [3, 4]), count: [3]}
    source = export(port, tf.train.AdamOptimizer(0.1).minimize(loss), feeds)
    assert "jax.random" in source and "jax.jit" in source
    run_in(port)


def test_an_input_that_depends_on_the_ports_draw_is_refused(port):
    noise = tf.random_normal([4, 3])
    loss = tf.reduce_sum(tf.Variable(X) * tf.py_func(np.negative, [noise], tf.float32) * noise)
    with pytest.raises(ValueError, match="py_func"):
        export(port, tf.train.GradientDescentOptimizer(0.1).minimize(loss))


def test_the_parity_test_sees_clipping_that_does_not_act_and_an_epsilon(port, tmp_path):
    x = tf.placeholder(tf.float32, [None, 3])
    optimizer = tf.train.AdamOptimizer(0.01, epsilon=3e-8)
    grads, variables = zip(*optimizer.compute_gradients(tf.reduce_mean(tf.layers.dense(x, 4) ** 2)))
    clipped, _ = tf.clip_by_global_norm(grads, 77.0)
    source = export(port, optimizer.apply_gradients(zip(clipped, variables)), {x: X})
    for right, wrong in ("77.0", "154.0"), ("3e-08", "6e-08"):
        broken = shutil.copytree(port, tmp_path / right)
        (broken / "model.py").write_text(source.replace(right, wrong))
        with pytest.raises(AssertionError, match=r"steep|flat"):
            run_in(broken, name="_")["test_steps"]()
    run_in(port)


def test_like_layers_share_an_initializer(port):
    def unit(h, width):
        for _ in range(2):
            h = tf.layers.dense(h, width, tf.tanh)
            h = tf.layers.batch_normalization(h, training=True)
        return h

    h = x = tf.placeholder(tf.float32, [None, 3])
    for name, width in ("first", 4), ("second", 6):
        with tf.variable_scope(name):
            h = unit(h, width)
    with tf.control_dependencies(tf.get_collection("update_ops")):
        train_op = tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_mean(h**3))
    source = export(port, train_op, {x: X})
    assert source.count("glorot_uniform(key") == source.count('"moving_mean": jnp.zeros') == 1
    assert "init_dense(keys[3], (6, 6))" in source and "init_norm((4,))" in source
    run_in(port)


@pytest.mark.parametrize(("optimizer", "spelling"), [("adam", "optax"), ("adamax", "update_each(")])
def test_a_keras_optimizer_is_written_once(port, optimizer, spelling):
    def fit():
        layers = [tf.keras.layers.Dense(4, "tanh", input_shape=[3]), tf.keras.layers.Dense(3)]
        network = tf.keras.Sequential(layers)
        network.compile(optimizer, "mse")
        network.fit(X, X, verbose=0)

    step = export_program(port, fit).split("def train_step(")[1]
    assert spelling in step and "dense_input" in step and '"dense_1"' not in step
    run_in(port)
