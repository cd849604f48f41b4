"""What recorded answers cannot show about loops and RNNs: how they compile, and what is refused."""

import copy
import itertools

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from tf1compat.graph.nodes import ancestors

rnn = tf.nn.rnn_cell


def needed(tensor):
    return [op.type for op in ancestors([tensor.op])]


def static(cell, steps):
    x = tf.placeholder(tf.float32, [steps, None, 2])
    return tf.nn.static_rnn(cell, tf.unstack(x), dtype=x.dtype)[0][-1]


def test_a_sequence_is_one_scan_whatever_its_length():
    cell = rnn.DropoutWrapper(rnn.GRUCell(2), 0.5)
    x = tf.placeholder(tf.float32, [None, 500, 2])
    for output in static(cell, 9), tf.nn.dynamic_rnn(cell, x, dtype=x.dtype)[0]:
        assert needed(output).count("Scan") == 1
        assert "MatMul" not in needed(output)


def test_steps_that_may_differ_stay_unrolled():
    class Own(rnn.BasicRNNCell):
        pass

    own_feeds = [tf.placeholder(tf.float32, [1, 2]) for _ in range(5)]
    outputs = [
        static(Own(2), 5),
        static(rnn.DropoutWrapper(rnn.GRUCell(2), 0.5, seed=1), 5),
        tf.nn.static_rnn(rnn.LSTMCell(2), own_feeds, dtype=tf.float32)[0][-1],
    ]
    assert not any("Scan" in needed(output) for output in outputs)


def test_a_loop_that_grows_goes_straight_to_the_host():
    def loop(body):
        shapes = [tf.TensorShape([None])]
        op = tf.while_loop(lambda y: y[-1] < 9, body, [tf.ones([1])], shapes).op.inputs[0].op
        return op.definition.on_host(op)

    assert loop(lambda y: tf.concat([y, y[-1:] + 1], 0))
    assert not loop(lambda y: tf.concat([y[1:], y[-1:] + 1], 0))


def test_a_gradient_function_that_cannot_join_a_loop_fails_only_when_needed():
    @tf.custom_gradient
    def noisy(x):
        return x * 2, lambda upstream: upstream + tf.random_normal([])

    x = tf.constant([1.0, 2.0])
    y = tf.map_fn(noisy, x)
    assert tf.Session().run(y).tolist() == [2, 4]
    with pytest.raises(NotImplementedError, match=r"gradient function of .* inside control flow"):
        tf.gradients(y, x)


def test_a_copied_cell_has_its_own_variables():
    cell, x = rnn.MultiRNNCell([rnn.BasicRNNCell(2)]), [tf.ones([1, 2])]
    tf.nn.static_rnn(cell, x, dtype=tf.float32)
    twin = copy.deepcopy(cell)
    tf.nn.static_rnn(twin, x, dtype=tf.float32, scope="twin")
    assert [v.name.split("/")[0] for v in cell.weights + twin.weights] == ["rnn"] * 2 + ["twin"] * 2


@given(st.integers(1, 4), st.integers(1, 3), st.integers(0, 99))
def test_viterbi_finds_the_best_path(steps, tags, seed):
    random = np.random.default_rng(seed)
    scores, moves = random.normal(size=(steps, tags)), random.normal(size=(tags, tags))

    def total(path):
        return scores[range(steps), path].sum() + moves[path[:-1], path[1:]].sum()

    best = max(map(np.array, itertools.product(range(tags), repeat=steps)), key=total)
    path, score = tf.contrib.crf.viterbi_decode(scores, moves)
    assert (path, score) == (best.tolist(), pytest.approx(total(best)))


def test_a_gradient_may_be_built_after_its_loop_has_run():
    x, session = tf.placeholder(tf.float32, []), tf.Session()
    _, y, _ = tf.while_loop(lambda i, *_: i < 3, lambda i, y, z: (i + 1, y * x, z + x), (0, x, x))
    assert session.run(y, {x: 2}) == 16
    assert session.run([y, *tf.gradients(y, x)], {x: 2}) == [16, 32]
