"""Differences that tools/fuzz.py once found."""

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
