"""Rare forms of arguments, and bad ones that NumPy or JAX would let through."""

import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full

TEXTS = ["a-b.c d", "Éé 汉字", "", b"\xff a"]
PATTERNS = [r"[\w-.]+", r"\p{Han}", "(?i)é", "[[:^alpha:]]", "(?U)a.+", r"\pL*", r"\b", "^|$"]


def shapeless(value, dtype=None):
    return fed(value, dtype, shape=None)


def sparse(values):
    return tf.SparseTensor([[0, 0], [0, 1], [1, 0]], values, [2, 2])


def padded_conv(padding):
    return tf.nn.conv2d(f(1, 3, 3, 1), full(1, 1, 1, 1), [1, 1, 1, 1], padding)


def first_piece(lengths):
    array = tf.TensorArray(tf.float32, 2).split(full(4), fed(lengths, shape=[2]))
    return tf.reduce_sum(array.read(0))


CASES = dict(
    re2_syntax=lambda: [
        tf.regex_replace([*map(tf.compat.as_bytes, TEXTS)], p, "_") for p in PATTERNS
    ],
    re2_rewrites=lambda: [tf.regex_replace("abc", "(b)", x) for x in (r"\2", r"x\qy", r"\\\1\0")],
    re2_has_no_lookahead=lambda: tf.regex_replace(fed("a"), "a(?=b)", ""),
    re2_has_no_backreference=lambda: tf.strings.regex_full_match(fed("aa"), r"(a)\1"),
    gamma=lambda: [
        tf.random_gamma([9], [0.05, 0.7, 1.0, 1.2, 30.0], 2.0, dtype, seed=3)
        for dtype in (tf.float32, tf.float64)
    ],
    poisson=lambda: [
        tf.random_poisson(np.array([0, 0.5, 9, 10, 300], dtype), [12], dtype, seed=3)
        for dtype in (np.float32, np.float64, np.int32, np.int64)
    ],
    batch_to_space_has_rank_four=lambda: tf.stop_gradient(
        tf.batch_to_space(shapeless(np.ones((4, 1, 1, 1))), shapeless([[0, 0], [0, 0]]), 2)
    ),
    batch_dims_as_tensor=lambda: tf.gather_nd(full(2, 3), [[1], [2]], batch_dims=tf.constant(1)),
    sparse_matmul_of_bfloat16=lambda: tf.sparse_matmul(
        tf.eye(2), tf.cast([[1, 2], [3, 4]], tf.bfloat16)
    ),
    merge_by_two_ids=lambda: tf.sparse_merge(
        [sparse([3, 1, 0]), sparse([2, 0, 1])], sparse([5, 6, 7]), [4, 3]
    ),
    sparse_reshape_infers=lambda: tf.sparse_tensor_to_dense(
        tf.sparse_reshape(sparse([1, 2, 3]), tf.stack([np.int64(1), fed(4, tf.int64)]))
    ),
    base64_padding=lambda: tf.decode_base64(["YQ==", "YQ", "YWI=", "YWI", ""]),
    base64_half_padded=lambda: tf.decode_base64(fed("YQ=")),
    base64_overpadded=lambda: tf.decode_base64(fed("YWJj====")),
    padded_batch=lambda: padded_conv([[1, 0], [0, 0], [0, 0], [0, 0]]),
    padded_depth=lambda: padded_conv([[0, 0], [0, 0], [0, 0], [0, 1]]),
    normal_integers=lambda: tf.random_normal_initializer(dtype=tf.int32),
    two_open_sizes=lambda: tf.sparse_reshape(tf.SparseTensor([[0]], [1], [4]), [-1, -1]),
    scalar_for_a_pair=lambda: tf.debugging.assert_shapes([(tf.constant(2), (2,))]),
    uneven_table=lambda: tf.lookup.StaticHashTable(
        tf.lookup.KeyValueTensorInitializer(["a"], [1, 2]), 0
    ),
    nothing_to_call=lambda: tf.py_function(3, [], tf.int32),
    print_to_a_bare_path=lambda: tf.print(1, output_stream="log.txt"),
    roll_with_too_few_shifts=lambda: tf.roll(f(2, 2), [1], [0, 1]),
    scatter_by_a_vector=lambda: tf.scatter_nd([0], [1.0], [1]),
    scatter_by_a_fed_vector=lambda: tf.scatter_nd(shapeless([2, 0]), shapeless([1, 2]), [3]),
    vector_as_default=lambda: tf.sparse_to_dense([1], [3], [1], shapeless([0])),
    vector_as_delimiter=lambda: tf.string_split(["a b"], shapeless([" "])).values,
    vector_as_axis=lambda: tf.cumprod(f(2, 2), shapeless([0])),
    vector_as_depth=lambda: tf.one_hot([0], [2]),
    fed_vector_as_depth=lambda: tf.one_hot([0], shapeless([2])),
    negative_depth=lambda: tf.one_hot([0], -1),
    vector_as_count=lambda: tf.linspace(0.0, 1.0, [3]),
    vector_as_segments=lambda: tf.unsorted_segment_sum(f(2), [0, 1], [2]),
    structured_array=lambda: tf.py_func(lambda: np.zeros(1, [("a", "f4")]), [], tf.float32),
    object_from_python=lambda: tf.py_func(dict, [], tf.float32),
    power_of_complex_zero=lambda: tf.pow(fed([0j, 0j, 1j]), fed([2 + 0.5j, 0.5, 2 + 0.5j])),
    conj_of_text=lambda: tf.conj("a"),
    betainc_does_not_broadcast=lambda: tf.betainc(0.5, [0.5], [[0.5]]),
    fed_betainc_does_not_broadcast=lambda: tf.betainc(0.5, shapeless([0.5]), shapeless([[0.5]])),
    batch_gather_of_unknown_rank=lambda: tf.gather_nd(
        fed([[1, 2], [3, 4]], shape=[2, 2]), shapeless([[1], [0]]), batch_dims=1
    ),
    confusion_of_a_row=lambda: tf.confusion_matrix([[0, 1]], [0, 1]),
    confusion_of_a_column=lambda: tf.confusion_matrix([[0], [1]], [0, 1], 2),
    partly_known_padding=lambda: tf.pad(full(2, 2), [[1, 2], [fed(1), 0]]),
    shared_queues_differ=lambda: [
        tf.FIFOQueue(capacity, tf.float32, shared_name="q").size() for capacity in (2, 3)
    ],
    matmul_of_mixed_widths=lambda: tf.matmul(tf.cast(tf.eye(2), tf.bfloat16), tf.eye(2) / 3),
    matrix_as_axes=lambda: tf.reduce_sum(f(2, 2), [[0], [1]]),
    scatter_text=lambda: tf.scatter_nd([[2], [0], [2]], fed(["a", "b", "a"], shape=[3]), [4]),
    scatter_short_updates=lambda: tf.scatter_nd_update(tf.Variable([[1, 2]]), [[0]], [1]),
    join_with_too_many_ids=lambda: tf.strings.unsorted_segment_join(["a"], [0, 0], 1),
    split_evenly=lambda: first_piece([2, 2]),
    split_unevenly=lambda: first_piece([1, 3]),
)
