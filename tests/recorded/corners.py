"""Corners where XLA or NumPy would answer otherwise than TensorFlow."""

import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full, wave

ONES = [1, 1, 1, 1]


def unsized(*shape):
    return tf.placeholder_with_default(full(*shape), [None] * len(shape))


def shapeless(*shape):
    return fed(wave(*shape), shape=None)


def cross_entropy(*shape):
    return tf.nn.softmax_cross_entropy_with_logits_v2(full(*shape), f(*shape))


CASES = dict(
    static_shapes=lambda: [
        tf.stop_gradient(x)
        for x in (
            full(2, 0) + f(0),
            tf.tile(unsized(2, 2), [0, 1]),
            tf.tile(shapeless(), []),
            tf.reshape(f(2, 0), [1, -1]),
            tf.transpose(shapeless(2), [0]),
            tf.sort(f(2, 3)),
            cross_entropy(2, 2),
            cross_entropy(2, 2, 2),
            tf.unsorted_segment_mean(fed([1, 2]), [0, 0], 2),
        )
    ],
    window_just_too_long=lambda: [
        tf.stop_gradient(tf.nn.conv2d(unsized(1, 1, 3, 1), full(2, 2, 1, 1), ONES, "VALID")),
        tf.stop_gradient(tf.nn.max_pool(unsized(1, 1, 3, 1), 2, 1, "VALID")),
    ],
    window_far_too_long=lambda: tf.nn.conv2d(unsized(1, 1, 3, 1), full(3, 2, 1, 1), ONES, "VALID"),
    dilating_unknown_filter=lambda: tf.nn.atrous_conv2d(f(1, 3, 3, 1), f(2, 2, 1, 1), 2, "SAME"),
    where_of_scalar=lambda: tf.where(fed(True)),
    where_mismatch=lambda: tf.where_v2(fed([True], shape=None), full(3), full(2)),
    roll_of_scalar=lambda: tf.roll(f(), 1, 0),
    sort_of_scalar=lambda: tf.sort(f(), 0),
    product_with_scalar=lambda: tf.matmul(shapeless(2, 2), f()),
    late_tensordot_mismatch=lambda: tf.tensordot(f(2, 3), full(4, 2), 1),
    late_slice_outside=lambda: tf.slice(fed([1, 2], shape=[2]), [2], [1]),
    scatter_into_nothing=lambda: tf.scatter_nd(fed([[0]]), f(1, 0), [3, 0]),
    scatter_of_scalar=lambda: tf.scatter_nd(fed([[0]], shape=None), f(), [3]),
    crop_of_no_images=lambda: tf.image.resize_with_crop_or_pad(f(0, 3, 3, 1), 2, 3),
)

ODD = [np.nan, np.inf, -np.inf, 3e9, -3e9, 1e20, 300.7, -1.5]


def impossible_alignment():
    labels = tf.SparseTensor([[0, 0], [0, 1]], [0, 0], [1, 2])
    return tf.nn.ctc_loss(labels, full(2, 1, 2), [2])


def twice_sampled():
    sampled = np.int64([1, 2, 1]), np.ones((2, 1), "f"), np.ones(3, "f")
    arguments = full(4, 2), full(4), tf.constant([[1], [3]], tf.int64), full(2, 2), 3, 4
    return tf.nn.sampled_softmax_loss(*arguments, sampled_values=sampled)


CASES.update(
    casts_that_do_not_fit=lambda: [tf.cast(fed(ODD), kind) for kind in ("int32", "int64", "uint8")],
    extremes_of_nan=lambda: [
        tf.stop_gradient(function(fed([np.nan, 1]), fed([1, np.nan])))
        for function in (tf.maximum, tf.minimum, lambda *xs: tf.reduce_max(xs, 0))
    ],
    equal_products_cancel=lambda: (lambda x, y: tf.equal(x * x - y * y, 0))(
        fed(np.cos(np.arange(64, dtype="f"))), fed(np.cos(np.arange(64, dtype="f")))
    ),
    exact_quotients=lambda: (
        lambda x: [
            tf.equal(y, 1)
            for y in (
                tf.reduce_mean(x),
                41 * x / tf.reduce_sum(x),
                tf.reduce_sum(x) / tf.to_float(tf.size(x)),
            )
        ]
    )(fed(np.ones(41, "f"))),
    impossible_alignment=impossible_alignment,
    ctc_past_the_length=lambda: tf.nn.ctc_loss(
        tf.SparseTensor([[0, 0]], [0], [1, 1]),
        fed([[[0, 1]], [[np.nan] * 2]], shape=[2, 1, 2]),
        [1],
    ),
    twice_sampled=twice_sampled,
    gradient_of_rotation=lambda: tf.contrib.image.rotate(full(1, 4, 5, 1), 0.4, "BILINEAR"),
)
