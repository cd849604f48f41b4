import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full

A, B = [[0, 1], [0, 3], [2, 0], [2, 3]], [[0, 1], [1, 1], [2, 2]]
NOTHING = np.zeros((0, 2), np.int64)


def sparse(indices=A, values=None, shape=(4, 5)):
    values = f(len(indices)) if values is None else fed(values)
    return tf.SparseTensor(fed(indices, tf.int64), values, shape)


def ids():
    return sparse(values=np.array([4, 1, 1, 0]))


def frozen(x):
    return tf.nest.map_structure(tf.stop_gradient, x, expand_composites=True)


CASES = dict(
    dense=lambda: [
        tf.sparse_tensor_dense_matmul(sparse(), f(5, 2)),
        tf.sparse.matmul(sparse(), f(2, 4), True, True),
        tf.sparse_add(f(4, 5), sparse()),
        sparse() * f(5),
        sparse() / (f(4, 1) + 2),
        tf.sparse.to_dense(sparse(values=list("abcd")), "-"),
        tf.sparse_to_dense([1, 3], [4], 1.0, -1.0),
    ],
    out_of_order=lambda: tf.sparse.to_dense(sparse(A[::-1], [1, 2, 3, 4])),
    layout=lambda: [
        tf.sparse_reorder(sparse(A[::-1])),
        tf.sparse_reshape(sparse(), [2, -1, 5]),
        tf.sparse_transpose(sparse()),
        tf.sparse_slice(sparse(), [0, 1], [2, 9]),
        tf.sparse_retain(sparse(), [True, False, False, True]),
        tf.sparse_fill_empty_rows(sparse(), f()),
    ],
    joining=lambda: [
        tf.sparse_concat(1, [ids(), ids()]),
        tf.sparse_concat(-2, [ids(), sparse(B, np.arange(3), (3, 3))], expand_nonconcat_dim=True),
        tf.sparse_split(sp_input=ids(), num_split=2, axis=1),
        tf.sparse_reset_shape(ids()),
        tf.sparse_reset_shape(ids(), [5, 5]),
        tf.sparse_merge(ids(), ids(), 6),
        tf.sparse_to_indicator(ids(), 6),
        tf.sparse.from_dense(fed([[0, 2], [3, 0]])),
        tf.sparse.to_dense(tf.sparse.expand_dims(ids(), 1)),
        tf.sparse.to_dense(tf.sparse.eye(2, 3)),
    ],
    no_entries=lambda: [
        tf.sparse_fill_empty_rows(sparse(NOTHING, np.zeros(0, np.int32)), 7),
        tf.sparse_reshape(sparse(NOTHING, np.zeros(0, np.int32)), [20]),
        tf.sparse_reduce_sum(sparse(NOTHING, np.zeros(0, np.int32)), 1),
    ],
    bad_reshape=lambda: tf.sparse_reshape(sparse(), fed([3, -1])),
    arithmetic=lambda: [
        tf.sparse_add(sparse(), sparse(B)),
        tf.sparse_add(sparse(B, [1, 2, 3]), sparse(A, [-1, 1, 0, 1]), 1),
        tf.sparse_reduce_sum(sparse(), 1),
        tf.sparse_reduce_sum(sparse()),
        tf.sparse_softmax(sparse()),
        frozen(tf.sparse_reduce_max(sparse(), 0, True)),
        frozen(tf.sparse_reduce_sum_sparse(sparse(), -1)),
        frozen(tf.sparse_maximum(sparse(), sparse(B))),
    ],
    crosses=lambda: [
        tf.sparse.cross([tf.constant([["x"]] * 4), ids(), sparse(B, list("abc"))]),
        tf.sparse.cross_hashed([ids(), sparse(B, list("abc"))]),
        tf.sparse.cross_hashed([ids(), tf.constant([[1, -2]] * 4)], 1000, 7),
    ],
    sets=lambda: [
        tf.sets.union(fed([[1, 1], [5, 2], [0, 9], [3, 3]], tf.int64), ids()),
        tf.sets.intersection(fed([["a", "b"]]), [["b", "c"]]),
        tf.sets.difference(ids(), sparse(B, np.array([1, 2, 3])), False),
        tf.sets.size(ids()),
        [tf.edit_distance(ids(), sparse(B, np.array([1, 2, 3])), flag) for flag in (True, False)],
    ],
    embeddings=lambda: [
        tf.nn.embedding_lookup_sparse(full(5, 2), ids(), None),
        tf.nn.embedding_lookup_sparse(full(5, 2), ids(), sparse(), combiner="sum", max_norm=0.5),
        tf.nn.safe_embedding_lookup_sparse(full(5, 2), sparse(A, np.array([4, -1, 1, 0]))),
        tf.nn.safe_embedding_lookup_sparse(
            [full(3, 2), full(2, 2)], ids(), sparse(A, np.float32([1, 2, -1, 0])), "sqrtn", 2
        ),
    ],
)
