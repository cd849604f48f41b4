import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full

IDS = [0, 0, 2, 2, 2]


def stitched(x, parts):
    places = tf.dynamic_partition(tf.range(tf.shape(x)[0]), parts, 3)
    pieces = tf.dynamic_partition(x, parts, 3)
    return pieces, tf.dynamic_stitch(places, [piece * (i + 1) for i, piece in enumerate(pieces)])


CASES = dict(
    segments=lambda: [
        getattr(tf, f"segment_{kind}")(f(5, 2), fed(IDS)) for kind in "sum mean max min".split()
    ],
    segment_prod=lambda: [
        tf.segment_prod(fed([1, 2, 3, 4, 5]), IDS),
        tf.segment_mean([1, 2, 3, 4, 7], IDS),
    ],
    no_segments=lambda: tf.segment_sum(f(0, 2), fed(np.zeros(0, np.int32))),
    unsorted_ids=lambda: tf.segment_sum(f(3), fed([1, 0, 2])),
    unsorted_segments=lambda: [
        getattr(tf, f"unsorted_segment_{kind}")(f(5, 2), fed([2, 0, 2, -1, 1]), 3)
        for kind in "sum mean max min prod sqrt_n".split()
    ],
    unsorted_edges=lambda: [
        tf.unsorted_segment_prod(fed([0.0, 2.0, 0.0, 0.0, 3.0]), [0, 0, 1, 1, 1], 3),
        tf.unsorted_segment_max(fed([1, 2]), [0, 0], 2),
    ],
    sparse_segments=lambda: [
        tf.sparse_segment_sum(f(4, 2), fed([3, 1, 1, 0, 2]), fed(IDS)),
        tf.sparse_segment_mean(f(4, 2), [3, 1, 1, 0, 2], IDS, num_segments=4),
        tf.sparse_segment_sqrt_n(f(4), [3, 1, 1, 0, 2], IDS),
    ],
    partition_and_stitch=lambda: stitched(f(5, 2), fed([2, 0, 0, 2, 0])),
    bad_partition=lambda: tf.dynamic_partition(f(2), fed([0, 2]), 2),
    stitch=lambda: tf.dynamic_stitch([1, [[0, 2]]], [full(2), full(1, 2, 2)]),
    scatter_nd=lambda: [
        tf.scatter_nd(fed([[1], [3], [1]]), f(3, 2), [4, 2]),
        tf.tensor_scatter_nd_update(f(3, 2), [[0, 1], [2, 0]], f(2)),
        tf.tensor_scatter_nd_add(f(3, 2), [[0], [0]], f(2, 2)),
        tf.tensor_scatter_nd_sub(f(3), [[1]], f(1)),
    ],
    scatter_outside=lambda: tf.scatter_nd(fed([[4]]), f(1), [4]),
    batch_gather=lambda: tf.batch_gather(f(2, 3, 2), [[2, 0], [1, 1]]),
    reverse_sequence=lambda: [
        tf.reverse_sequence(f(3, 4, 2), fed([2, 0, 4]), 1),
        tf.reverse_sequence(f(4, 2), [3, 1], seq_dim=0, batch_dim=1),
    ],
    sequence_too_long=lambda: tf.reverse_sequence(f(1, 2), fed([3]), 1),
    sort=lambda: [
        tf.sort(full(2, 5)),
        tf.sort(full(3, 2), 0, "DESCENDING"),
        tf.argsort([3, 1, 3, 1]),
        tf.argsort([3, 1, 3, 1], direction="DESCENDING"),
    ],
    search=lambda: [
        tf.searchsorted([[1, 3, 3, 7]], fed([[3, 0, 9]]), side) for side in ("left", "right")
    ],
    sets=lambda: [tf.setdiff1d(fed([1, 2, 3, 2]), [3, 5]), tf.invert_permutation(fed([2, 0, 1]))],
    counting=lambda: [
        tf.bincount(fed([1, 1, 4]), minlength=6),
        tf.bincount(fed([1, 1, 4]), maxlength=3),
        tf.bincount(fed([1, 1, 0]), f(3)),
        tf.histogram_fixed_width(f(20), [-0.5, 0.75], 5),
        tf.histogram_fixed_width_bins(f(7), [-0.5, 0.75], 5),
    ],
)
