"""Graph seeds come from a count of ops. tools/record_op_counts.py recorded TensorFlow's."""

import warnings

import pytest
import tensorflow as tf
from seeds import measuring

from tf1compat.graph import counts


@pytest.mark.filterwarnings("ignore::tf1compat.graph.counts.SeedWarning")
@pytest.mark.parametrize("mode", measuring.MODES)
def test_calls_and_their_gradients_count_as_in_tensorflow(mode):
    wrong = {}
    for call, expected in ((x[0], x[2]) for x in measuring.recorded() if x[1] == mode):
        found = measuring.measure(call, mode)
        if found and not expected["gradients"]:  # We differentiate a few ops more.
            found["gradients"] = []
        if found != expected and f"{call}, {mode}" not in counts.recorded()["inexact"]:
            wrong[call] = found, expected
    assert not wrong, "If a function now makes other ops, run tools/record_op_counts.py"


def test_every_call_is_recorded():
    assert set(measuring.calls()) == {call for call, _, _ in measuring.recorded()}


def test_a_count_that_may_be_off_is_said_once_and_only_if_it_decides_a_seed():
    tf.set_random_seed(1)
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        x = tf.layers.dense(tf.nn.dropout(tf.ones([4, 4]) * 2 + 1, 0.5), 4)
        tf.linalg.expm(x)
        tf.random_normal([], seed=1)
        assert not said
        tf.random_normal([]), tf.random_uniform([])
    assert [x.category for x in said] == [counts.SeedWarning]
    assert "linalg.expm" in open(said[0].filename).readlines()[said[0].lineno - 1]


def test_a_gradient_through_a_rare_op_in_a_loop_is_not_known_to_be_exact():
    tf.set_random_seed(1)
    x = tf.ones([2, 2])
    tf.gradients(tf.map_fn(tf.cumsum, x), x)
    with pytest.warns(counts.SeedWarning):
        tf.random_normal([])


def test_an_estimators_own_ops_raise_no_doubt(tmp_path, recwarn):
    def model(features, mode):
        loss = tf.reduce_sum(tf.layers.dense(features, 3))
        step = tf.train.get_global_step().assign_add(1)
        return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=step)

    config = tf.estimator.RunConfig(str(tmp_path), tf_random_seed=1)
    estimator = tf.estimator.Estimator(model, config=config)
    estimator.train(lambda: tf.data.Dataset.from_tensor_slices(tf.ones([4, 2])).batch(2))
    assert counts.SeedWarning not in [warning.category for warning in recwarn]
