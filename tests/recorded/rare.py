"""Ragged tensors, Unicode, tridiagonal matrices and other ops that few programs use."""

import numpy as np
import tensorflow as tf
from recorded.harness import f, fed, full

TEXTS = ["aé€".encode(), b"", b"x\xffy\x01\xe2\x82", "😄".encode()]
ROWS = [[[1, 2], []], [], [[3], [4, 5, 6]]]


def parts(x):
    return [x.flat_values, *x.nested_row_splits]


def ragged():
    return tf.RaggedTensor.from_row_lengths(full(5, 2), fed([2, 0, 3], shape=[3]))


def bands(*batch):
    return full(*batch, 3, 4) + np.float32([[0], [3], [0]])


def parsed(text):
    features = {"a": tf.FixedLenFeature([], tf.int64)}
    return tf.parse_single_example(tf.decode_json_example(text), features)["a"]


def glimpses():
    images, places = full(2, 9, 8, 2), np.float32([[0.4, 0.5], [0.55, 0.45]])
    return [
        tf.image.extract_glimpse(images, [2, 3], places * scale, centered, scale == 1)
        for centered, scale in [(True, 1), (False, 1), (True, 3), (False, 8)]
    ]


def picked_rows():
    table = full(4, 2)
    (gradient,) = tf.gradients(tf.gather_nd(table, [[3], [1], [3]]) ** 2, table)
    return gradient.indices, gradient.values


class Doubler:
    def __radd__(self, other):
        return 2 * other


CASES = dict(
    ragged_constant=lambda: [
        parts(tf.ragged.constant(ROWS)),
        tf.ragged.constant(ROWS).to_tensor(fed(-1))[0, 0, 1],
        tf.ragged.constant(ROWS).bounding_shape(),
    ],
    ragged_rows=lambda: [
        [ragged().row_lengths(), ragged().value_rowids(), ragged().nrows(), ragged()[2]],
        parts(tf.RaggedTensor.from_value_rowids([1, 2, 3], [0, 0, 2], 4)),
        parts(tf.RaggedTensor.from_row_starts([1, 2, 3], [0, 2])),
        parts(tf.RaggedTensor.from_tensor(full(2, 3), [1, 5])),
    ],
    ragged_to_dense=lambda: tf.ragged.map_flat_values(tf.sin, ragged()).to_tensor(),
    ragged_to_sparse=lambda: [ragged().to_sparse().indices, ragged().to_sparse().dense_shape],
    bad_splits=lambda: parts(tf.RaggedTensor.from_row_splits([1, 2], fed(np.int64([0, 3])))),
    ragged_split=lambda: [
        parts(tf.strings.split(fed([["a b", ""], ["c", "d e"]]), result_type="RaggedTensor")),
        parts(tf.compat.v2.strings.split(fed(["a,b", ""]), ",")),
        parts(tf.strings.bytes_split(fed(TEXTS))),
    ],
    decode=lambda: [
        [
            parts(x)
            for x in tf.strings.unicode_decode_with_offsets(fed(TEXTS), "UTF-8", errors, 63, True)
        ]
        for errors in ("replace", "ignore")
    ],
    strict_decode=lambda: parts(tf.strings.unicode_decode(fed(TEXTS), "UTF-8", "strict")),
    characters=lambda: parts(tf.strings.unicode_split(fed(TEXTS), "UTF-8")),
    encode=lambda: tf.strings.unicode_encode([[72, 0x1F604], [-1, 0xD800]], "UTF-16-BE"),
    transcode=lambda: tf.strings.unicode_transcode([b"\xff\xfea\x00", b"\0b"], "UTF-16", "UTF-8"),
    tridiagonal_solve=lambda: [
        tf.linalg.tridiagonal_solve(bands(2), full(2, 4)),
        tf.linalg.tridiagonal_solve(bands(), full(2, 4), transpose_rhs=True),
    ],
    tridiagonal_matmul=lambda: tf.linalg.tridiagonal_matmul(bands(2), full(2, 4, 3)),
    sqrtm=lambda: tf.linalg.sqrtm(full(2, 3, 3) + 3 * np.eye(3, dtype=np.float32)),
    glimpses=glimpses,
    collapse=lambda: tf.nn.collapse_repeated(
        [[1, 1, 2, 2, 1], [3, 3, 3, 4, 4]], fed([5, 3], shape=[2])
    ),
    json=lambda: parsed('{"features":{"feature":{"a":{"int64List":{"value":[1]}}}}}'),
    padded_raw=lambda: tf.compat.v2.io.decode_raw(
        fed(["abcde", "a"]), tf.uint8, fixed_length=fed(4)
    ),
    grey_boxes=lambda: tf.image.draw_bounding_boxes(
        full(1, 4, 4, 1), [[[0, 0, 1.0, 1], [0.4, 0.4, 1, 1]]]
    ),
    mixed_list=lambda: f(3) * [fed(2), 0.5, fed(np.int64(3))],
    huge_shape=lambda: tf.convert_to_tensor(tf.TensorShape([2**31, 2])),
    split_identity=lambda: tf.identity(
        tf.get_variable(
            "w", [4, 3], None, tf.initializers.identity(), partitioner=tf.fixed_size_partitioner(2)
        )
    ),
    gather_nd_rows=picked_rows,
    own_operator=lambda: f(2) + Doubler(),
    root_collection=lambda: tf.constant(
        [tf.get_variable("v", initializer=lambda x=2.0: [x]).name]
        + [v.name for v in tf.get_variable_scope().trainable_variables()]
    ),
    wrong_shapes=lambda: tf.debugging.assert_shapes([(full(2, 3), "NQ"), (f(2, 4), "NQ")]),
)
