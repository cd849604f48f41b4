"""Filters and pools that cover most of an axis, which have kernels of their own."""

import tensorflow as tf
from recorded.harness import f, full

nn, ONES = tf.nn, [1, 1, 1, 1]

CASES = dict(
    as_wide_as_the_input=lambda: nn.conv2d(f(2, 4, 5, 1), full(2, 5, 1, 2), ONES, "VALID"),
    nearly_as_tall=lambda: nn.conv2d(f(1, 7, 3, 2), full(6, 2, 2, 1), ONES, "VALID"),
    padded_and_strided=lambda: nn.conv2d(f(1, 4, 3, 1), full(12, 2, 1, 2), [1, 2, 1, 1], "SAME"),
    dilated=lambda: tf.stop_gradient(  # TensorFlow has no gradient for it on the CPU.
        nn.conv2d(f(1, 5, 3, 1), full(3, 2, 1, 2), ONES, "VALID", dilations=[1, 2, 1, 1])
    ),
    in_three_dimensions=lambda: nn.conv3d(f(1, 2, 3, 2, 2), full(2, 2, 2, 2, 1), [1] * 5, "VALID"),
    transposed=lambda: nn.conv2d_transpose(
        full(2, 1, 1, 2), full(3, 3, 1, 2), [2, 3, 3, 1], ONES, "VALID"
    ),
    transposed_past_its_padding=lambda: nn.conv2d_backprop_input(
        [2, 3, 1, 1],
        full(2, 1, 1, 1),
        full(2, 2, 5, 1),
        [1, 3, 1, 1],
        [[0, 0], [2, 2], [2, 2], [0, 0]],
    ),
    pools=lambda: [
        pool(f(1, 21, 1, 1), [1, size, 1, 1], [1, stride, 1, 1], padding)
        for pool in (nn.max_pool, nn.avg_pool)
        for size, stride, padding in [(21, 1, "VALID"), (9, 9, "SAME"), (10, 4, "SAME")]
    ],
    ties=lambda: (lambda x: nn.max_pool(x - tf.stop_gradient(x), [1, 9, 1, 1], ONES, "VALID"))(
        f(1, 10, 1, 1)
    ),
)
