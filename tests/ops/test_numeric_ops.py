"""What recorded answers cannot show: TensorFlow's CPU lacks it, or the draws are our own."""

import sys

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from recorded.harness import wave


def run(fetches, feeds=None):
    with tf.Session() as session:
        return session.run(fetches, feeds)


@pytest.mark.usefixtures("interpreted")
def test_channels_first_equals_channels_last():
    def results(x, layout):
        return [
            tf.nn.conv2d(x, wave(2, 3, 4, 2), 2, "SAME", data_format=layout),
            tf.nn.depthwise_conv2d(x, wave(2, 2, 4, 2), 1, "VALID", data_format=layout),
            tf.nn.max_pool(x, [3, 2], 2, "SAME", layout),
            tf.nn.avg_pool(x, [3, 2], 2, "SAME", layout),
            tf.nn.fused_batch_norm(x, wave(4), wave(4), data_format=layout)[0],
            tf.depth_to_space(x, 2, data_format=layout),
        ]

    x = wave(2, 5, 3, 4)
    last, first = run([results(x, "NHWC"), results(x.transpose(0, 3, 1, 2), "NCHW")])
    for expected, found in zip(last, first):
        np.testing.assert_allclose(found.transpose(0, 2, 3, 1), expected, atol=1e-5)


def test_gamma_draws_have_the_right_moments_and_slope():
    alpha = tf.constant([0.5, 4.0])
    draws = tf.random_gamma([20000], alpha, 2.0, seed=1)
    found, (slope,) = run([draws, tf.gradients(tf.reduce_mean(draws, 0), alpha)])
    np.testing.assert_allclose([found.mean(0), found.var(0)], [[0.25, 2], [0.125, 1]], rtol=0.08)
    np.testing.assert_allclose(slope, 0.5, rtol=0.05)


def test_poisson_draws_have_the_right_moments():
    found = run(tf.random_poisson([0.5, 30.0], [20000], seed=1))
    np.testing.assert_allclose([found.mean(0), found.var(0)], [[0.5, 30]] * 2, rtol=0.05)


def test_sampled_losses_have_sparse_gradients():
    weights, biases = tf.Variable(wave(50, 2)), tf.Variable(wave(50))
    for loss in (tf.nn.nce_loss, tf.nn.sampled_softmax_loss):
        gradients = tf.gradients(loss(weights, biases, [[3]], wave(1, 2), 5, 50), [weights, biases])
        assert all(isinstance(gradient, tf.IndexedSlices) for gradient in gradients)


def test_unseeded_candidates_are_distinct_and_vary():
    ids = tf.nn.log_uniform_candidate_sampler([[1]], 1, 30, True, 31)[0]
    with tf.Session() as session:
        first, second = session.run(ids).tolist(), session.run(ids).tolist()
    assert sorted({*first}) == sorted(first) and len(first) == 30
    assert first != second


def test_jpeg_keeps_a_smooth_image():
    picture = np.uint8(np.indices((12, 20, 3)).sum(0) * 6)
    file = tf.image.encode_jpeg(picture, quality=100, chroma_downsampling=False)
    assert (
        abs(
            run(tf.image.decode_jpeg(file, dct_method="INTEGER_ACCURATE")).astype(int) - picture
        ).max()
        <= 3
    )


@given(st.integers(1, 9), st.integers(1, 9), st.integers(1, 9), st.integers(1, 9))
def test_resizing_keeps_a_flat_image_flat(height, width, new_height, new_width):
    flat = np.full((height, width, 1), 3, np.float32)
    resized = run([tf.image.resize(flat, [new_height, new_width], method) for method in range(4)])
    np.testing.assert_allclose(resized, np.full((4, new_height, new_width, 1), 3), rtol=1e-5)


def test_print(capsys):
    run(tf.print("x:", tf.range(9), {"a": tf.constant(0.5)}, output_stream=sys.stdout))
    run(tf.print(tf.constant("plain"), end="!"))
    assert capsys.readouterr() == ("x: [0 1 2 ... 6 7 8] {'a': 0.5}\n", "plain!")


def test_a_sparse_tensor_prints_its_parts(capsys):
    run(tf.print([tf.SparseTensor([[1]], [5], [3])]))
    assert capsys.readouterr().err == "['SparseTensor(indices=[[1]], values=[5], shape=[3])']\n"
