import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full, wave

PADDINGS = [[1, 0], [2, 1]]


def changed(change, **options):
    variable = tf.Variable(wave(3, 2), trainable=False, **options)
    return change(variable) + 0


def scatters(**options):
    names = "add sub mul div min max update".split()
    functions = [getattr(tf, f"scatter_{name}") for name in names]
    return [
        changed(lambda v, g=g: g(v, fed([2, 0], shape=[2]), wave(2, 2)), **options)
        for g in functions
    ]


CASES = dict(
    measures=lambda: [
        g(f(2, 3)) for g in (tf.shape, tf.size, tf.rank, tf.zeros_like, tf.ones_like)
    ],
    fill=lambda: [
        tf.fill([fed(2), 3], f()),
        tf.ones([fed(1), 2], tf.int64),
        tf.zeros([2], "string"),
    ],
    ranges=lambda: [tf.range(fed(5), 0, -2), tf.range(0.0, 1.0, 0.3), tf.linspace(f(), 2.0, 4)],
    backward_range=lambda: tf.range(fed(3), 0),
    reshape=lambda: [tf.reshape(f(2, 3), [-1, 2]), tf.reshape(f(0, 3), [-1, 3])],
    expand_squeeze=lambda: [
        tf.expand_dims(f(2), -1),
        tf.squeeze(f(1, 2, 1)),
        tf.squeeze(f(1, 2), 0),
    ],
    bad_squeeze=lambda: tf.squeeze(f(2, 2), [0]),
    transpose=lambda: [tf.transpose(f(2, 3)), tf.transpose(f(1, 2, 3), [1, 2, 0])],
    transpose_unknown_rank=lambda: tf.transpose(fed(wave(2, 3), shape=None)),
    tile=lambda: [tf.tile(f(2, 1), [2, 3]), tf.tile(fed(["a", "b"]), [2])],
    broadcast_to=lambda: tf.broadcast_to(f(1, 2), [2, 3, 2]),
    pad=lambda: [tf.pad(f(2, 3), PADDINGS, mode) for mode in ("CONSTANT", "reflect", "SYMMETRIC")],
    pad_value=lambda: tf.pad(f(2, 3), PADDINGS, constant_values=2.5),
    reverse=lambda: tf.reverse(f(2, 3), [-1]),
    concat=lambda: [tf.concat([f(2, 1), f(2, 2)], -1), tf.concat([f(0, 2), full(1, 2)], 0)],
    bad_concat=lambda: tf.concat([f(2, 1), f(3, 1)], 1),
    stack=lambda: [tf.stack([f(2), f(2)], 1), tf.stack([f(), 1.0]), tf.unstack(f(2, 3), axis=1)],
    split=lambda: [tf.split(f(2, 4), 2, 1), tf.split(f(5), [1, -1, 2])],
    uneven_split=lambda: tf.split(f(5), 2),
    subscripts=lambda: [f(3, 4)[key] for key in np.s_[1, ::-1, 1:-1, (..., None, 0), 5:, ()]],
    computed_subscripts=lambda: [
        f(3, 4)[:, fed(-1)],
        f(3, 4)[fed(1) :],
        f(2, 3, 2)[fed(1), :, fed(0)],
    ],
    subscript_out_of_range=lambda: f(3)[fed(3)],
    mask_subscript=lambda: f(3)[fed([True, False, True])],
    strided_slice=lambda: tf.strided_slice(f(3, 4), [0, 3], [3, 0], [2, -1]),
    slice=lambda: [tf.slice(f(3, 4), [1, 1], [-1, 2]), tf.slice(f(3, 4), [0, fed(2)], [-1, 2])],
    slice_out_of_range=lambda: tf.slice(f(3), [fed(2)], [2]),
    gather=lambda: [tf.gather(f(3, 2), fed([[2, 0], [2, 2]])), tf.gather(f(2, 3), fed(1), axis=1)],
    gather_nothing=lambda: tf.gather(f(3, 2), fed(np.zeros(0, np.int32))),
    gather_batches=lambda: tf.gather(f(2, 3, 2), fed([[2, 0], [1, 1]]), batch_dims=1),
    gather_nd=lambda: [tf.gather_nd(f(2, 3), fed([[1, 2]])), tf.gather_nd(f(2, 3), fed([[[1]]]))],
    gather_nd_batches=lambda: tf.gather_nd(full(2, 3), [[1], [2]], batch_dims=1),
    gather_nd_out_of_range=lambda: tf.gather_nd(f(2, 3), fed([[1, 3]])),
    one_hot=lambda: [tf.one_hot(fed([0, -1, 2]), 3), tf.one_hot(fed([1]), 2, 5, -1, axis=0)],
    segment_sum=lambda: tf.unsorted_segment_sum(f(4, 2), fed([1, -1, 1, 0]), 3),
    where=lambda: [tf.where(f(2) > 0, f(2, 2), f(2, 2)), tf.where_v2(f(2) > 0, f(2, 2), f())],
    boolean_mask=lambda: tf.boolean_mask(f(2, 3, 2), fed([True, False, True], shape=[3]), axis=1),
    sequence_mask=lambda: [tf.sequence_mask(fed([1, 3])), tf.sequence_mask([[1]], 2, tf.int32)],
    unique_strings=lambda: tf.unique_with_counts(fed(["b", "a", "b"])),
    scatters=scatters,
    resource_scatters=lambda: scatters(use_resource=True),
    scatter_nd=lambda: changed(lambda v: tf.scatter_nd_add(v, fed([[0, 1], [0, 1]]), wave(2))),
    scatter_out_of_range=lambda: changed(lambda v: tf.scatter_add(v, fed([3]), wave(1, 2))),
    assign_slice=lambda: changed(lambda v: v[1:, 0].assign(wave(2))),
    uniform=lambda: [tf.random_uniform([fed(5)], dtype=t, seed=1) for t in (tf.double, tf.half)],
    integers=lambda: [tf.random_uniform([fed(5)], -3, 9, t, seed=1) for t in (tf.int32, tf.int64)],
    normal=lambda: [tf.random_normal([fed(5)], dtype=t, seed=1) for t in (tf.float32, tf.double)],
    truncated=lambda: [
        tf.truncated_normal([fed(45)], dtype=t, seed=3) for t in ("float32", "double")
    ],
    multinomial=lambda: tf.multinomial(f(2, 4), 5, seed=2),
)
