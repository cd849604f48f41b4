"""What recorded cases cannot show: stages, processes, refusals, and where we choose otherwise."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tf1compat as tf
from tf1compat.errors import UnsupportedError
from tf1compat.formats import events
from tf1compat.runtime.call import Call
from tf1compat.runtime.compiled import CompiledStage


def scalars_in(folder):
    (path,) = folder.glob("events.out.tfevents.*")
    found = tf.train.summary_iterator(path)
    return [(e.step, v.simple_value) for e in found for v in e.summary.value if v.tag == "x"]


def test_summaries_do_not_split_the_step():
    x, weights = tf.placeholder(tf.float32, [None, 4]), tf.get_variable("weights", [4, 4])
    step, hidden = tf.train.create_global_step(), tf.tanh(tf.matmul(x, weights))
    loss, rate = tf.reduce_mean(hidden**2), tf.train.exponential_decay(0.1, step, 10, 0.5)
    optimizer = tf.train.AdamOptimizer(rate)
    pairs = optimizer.compute_gradients(loss)
    for tensor in loss, rate, tf.reduce_max(weights):
        tf.summary.scalar("scalar", tensor)
    for tensor in x, weights, hidden, pairs[0][0]:
        tf.summary.histogram("histogram", tensor)
        tf.summary.image("image", tf.reshape(tensor, [-1, 2, 2, 1]))
    call = Call(x.graph, [optimizer.apply_gradients(pairs, step), tf.summary.merge_all()], [x])
    assert sum(isinstance(stage, CompiledStage) for stage in call.stages.stages) == 1


def test_events_survive_a_process_that_dies(tmp_path):
    script = """import os, tf1compat as tf
tf.summary.FileWriter(".").add_summary(tf.Summary(value=[{"tag": "x", "simple_value": 2}]), 7)
os._exit(0)"""
    env = {"PYTHONPATH": tf.__path__[0] + "/.."}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=env, check=True)
    assert scalars_in(tmp_path) == [(7, 2)]


def test_writers_that_start_together_lose_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(events.time, "time", lambda: 1.0)
    for step in range(2):
        summary = tf.Summary(value=[{"tag": "x", "simple_value": 5}])
        tf.summary.FileWriter(tmp_path / "日志 1").add_summary(summary, step)
    assert scalars_in(tmp_path / "日志 1") == [(0, 5), (1, 5)]


def test_projector_config(tmp_path):
    projector = tf.contrib.tensorboard.plugins.projector
    config = projector.ProjectorConfig()
    config.embeddings.add(tensor_name="table:0", metadata_path="words.tsv")
    projector.visualize_embeddings(tf.summary.FileWriter(tmp_path), config)
    assert 'metadata_path: "words.tsv"' in (tmp_path / "projector_config.pbtxt").read_text()


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False, width=32), max_size=20))
def test_each_value_falls_in_its_bucket(values):
    found = events.histogram(np.float32(values))
    below = [sum(value < limit for value in values) for limit in found.bucket_limit]
    assert np.cumsum(found.bucket).tolist() == below


@pytest.mark.parametrize("resource", [False, True])
def test_summaries_and_stops_come_on_time(tmp_path, resource):
    with tf.variable_scope("", use_resource=resource):
        advance = tf.train.create_global_step().assign_add(1)
    tf.summary.scalar("x", 1)
    hooks = [
        tf.train.StopAtStepHook(8),
        tf.train.SummarySaverHook(3, None, tmp_path, summary_op=tf.summary.merge_all()),
    ]
    with tf.train.MonitoredSession(hooks=hooks) as sess:
        while not sess.should_stop():
            last = sess.run(advance)
    assert (last, scalars_in(tmp_path)) == (8, [(1, 1), (4, 1), (7, 1)])


def test_clusters_are_refused_with_advice(monkeypatch):
    tf.Variable(1)
    monkeypatch.setenv("TF_CONFIG", '{"cluster": {"chief": ["a:1"], "ps": ["b:1"]}}')
    for attempt in [
        lambda: tf.train.Server({"ps": ["a:1"], "worker": ["b:1"]}, "ps", 0),
        lambda: tf.train.Server.create_local_server().join(),
        lambda: tf.train.MonitoredTrainingSession(is_chief=False),
        tf.estimator.RunConfig,
    ]:
        with pytest.raises(UnsupportedError, match="--devices N"):
            attempt()


@given(st.integers(1, 7), st.integers(1, 9), st.integers(1, 3))
def test_shuffled_input_serves_each_row_once_an_epoch(count, size, epochs):
    rows = np.arange(count)
    with tf.Graph().as_default():
        batch = tf.estimator.inputs.numpy_input_fn({"x": rows}, -rows, size, epochs, True)()
        seen = []
        with tf.train.MonitoredSession() as sess:
            while True:
                features, labels = sess.run(batch)
                assert (features["x"] == -labels).all()
                seen += features["x"].tolist()
    assert sorted(seen) == sorted(list(rows) * epochs)


def counting(features, mode):
    """Its loss falls until the fourth step, and then rises."""
    step = tf.train.get_global_step()
    loss = tf.to_float(abs(step - 4))
    return tf.estimator.EstimatorSpec(mode, features + loss, loss, step.assign_add(1))


def test_best_export_and_early_stop(tmp_path):
    estimator = tf.estimator
    model = estimator.Estimator(counting, tmp_path, estimator.RunConfig(save_checkpoints_steps=2))
    stop = estimator.experimental.stop_if_no_decrease_hook(model, "loss", 2, None, 0, None, 1)

    def receiver():
        fed = tf.placeholder(tf.float32, [None])
        return estimator.export.TensorServingInputReceiver(fed, fed)

    best = estimator.BestExporter("best", receiver, exports_to_keep=1)
    metrics, _ = estimator.train_and_evaluate(
        model,
        estimator.TrainSpec(lambda: tf.zeros([1]), 50, [stop]),
        estimator.EvalSpec(lambda: tf.zeros([1]), 1, exporters=best, throttle_secs=0),
    )
    (export,) = (tmp_path / "export" / "best").iterdir()
    assert metrics["global_step"] == 6
    assert tf.train.load_variable(str(export / "variables" / "variables"), "global_step") == 4


def test_a_paused_prediction_leaves_the_default_graph_alone(tmp_path):
    graph = tf.get_default_graph()
    predictions = tf.estimator.Estimator(counting, tmp_path).predict(lambda: tf.ones([2]))
    assert next(predictions) == 5
    assert tf.get_default_graph() is graph


def test_swapping_saver_stores_the_averages(tmp_path):
    weight = tf.Variable(1.0, name="weight")
    optimizer = tf.contrib.opt.MovingAverageOptimizer(tf.train.GradientDescentOptimizer(1), 0.75)
    step = optimizer.minimize(weight)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        sess.run(step)
        path = optimizer.swapping_saver().save(sess, str(tmp_path / "model"))
    assert tf.train.load_variable(path, "weight") == 0.75


def test_first_use_leaves_numpys_seed_alone():
    script = """import numpy as np, tf1compat as tf
np.random.seed(1)
tf.set_random_seed(1)
assert np.random.rand() == np.random.RandomState(1).rand()"""
    subprocess.run([sys.executable, "-c", script], cwd=tf.__path__[0] + "/..", check=True)


def test_deep_estimator_with_batch_norm_has_tensorflows_checkpoint_names(tmp_path):
    model = tf.estimator.DNNRegressor(
        [2], [tf.feature_column.numeric_column("x")], tmp_path, batch_norm=True
    )
    tf.train.create_global_step()
    model.model_fn({"x": tf.zeros([2])}, tf.zeros([2]), "train", None)
    saved = {getattr(v._save_slice_info, "full_name", v.op.name) for v in tf.global_variables()}
    names = "gamma", "gamma/t_0/Adagrad", "moving_mean"
    assert saved >= {f"dnn/hiddenlayer_0/batchnorm_0/{name}" for name in names}
