"""Runs whose order TensorFlow leaves open. The values are its most frequent ones."""

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

pytestmark = pytest.mark.parametrize("use_resource", [False, True])


def after(fetches, result, feed=None):
    with tf.Session() as session:
        session.run(tf.global_variables_initializer())
        session.run(fetches, feed)
        return session.run(result)


def training(w):
    """A step of -0.5 for each weight."""
    return tf.train.GradientDescentOptimizer(0.5).minimize(
        tf.reduce_sum(tf.sin(w - tf.stop_gradient(w)))
    )


@pytest.mark.parametrize("is_built_first", [False, True])
def test_clipping_goes_before_the_step_and_does_not_undo_it(use_resource, is_built_first):
    w = tf.Variable([3.0, 0.5], use_resource=use_resource)
    builders = [lambda: training(w), lambda: w.assign(tf.clip_by_value(w, -1, 1))]
    assert after([build() for build in builders[:: 1 - 2 * is_built_first]], w).tolist() == [0.5, 0]


@pytest.mark.parametrize("count", [lambda c: c.assign_add(1), lambda c: c.assign(c + 1)])
def test_a_step_counter_goes_first(use_resource, count):
    step, seen = tf.Variable(0, use_resource=use_resource), tf.Variable(0.0)
    assert after([seen.assign(tf.to_float(step)), count(step)], seen) == 1


def test_a_target_copy_sees_the_weights_before_the_step(use_resource):
    w, target = tf.Variable(1.0, use_resource=use_resource), tf.Variable(0.0, False)
    assert after([training(w), target.assign(w)], [w, target]) == [0.5, 1]


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4)), min_size=2, max_size=5))
def test_no_update_is_lost(use_resource, updates):
    with tf.Graph().as_default():
        w, writes = tf.Variable(0.0, use_resource=use_resource), []
        for index, (overwrites, depth) in enumerate(updates):
            value = w + 2**index if overwrites else tf.constant(2.0**index)
            for _ in range(depth):
                value = tf.abs(value)
            writes.append(w.assign(value) if overwrites else w.assign_add(value))
        assert after(writes, w) == np.sum(2 ** np.arange(len(updates)))


def test_a_write_through_a_branch_waits_for_reads(use_resource):
    """As the exploration rate does in Baselines' DQN."""
    rate, new = tf.Variable(0.0, use_resource=use_resource), tf.placeholder(tf.float32, [])
    update, seen = rate.assign(tf.cond(new >= 0, lambda: new, lambda: rate)), tf.Variable(9.0)
    read = seen.assign(tf.sign(tf.abs(tf.sin(tf.cos(tf.exp(new))))) * rate)
    assert after([read, update], [seen, rate], {new: 1}) == [0, 1]
