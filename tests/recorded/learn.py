import gzip
import os
import struct
import tempfile

import numpy as np
import tensorflow as tf
from tensorflow.examples.tutorials.mnist import input_data


def write_digits(folder):
    """All four MNIST files, with tiny images, so that no loader has anything to download."""
    for part, count in (("train", 9), ("t10k", 3)):
        images = (np.arange(count * 2) * 13).astype(np.uint8).reshape(count, 2, 1)
        for kind, data in (("images", images), ("labels", np.arange(count, dtype=np.uint8))):
            header = struct.pack(f">{data.ndim + 1}I", 0x800 + data.ndim, *data.shape)
            with gzip.open(
                os.path.join(folder, f"{part}-{kind}-idx{data.ndim}-ubyte.gz"), "wb"
            ) as f:
                f.write(header + data.tobytes())


def batches(graph_seed=None, shuffle=True, **options):
    tf.set_random_seed(graph_seed)
    with tempfile.TemporaryDirectory() as folder:
        write_digits(folder)
        train, validation, test = input_data.read_data_sets(folder, validation_size=2, **options)
    drawn = [train.next_batch(size, shuffle=shuffle) for size in (3, 4, 2, 6)]
    return [drawn, validation.images, test.labels, np.array([train.epochs_completed])]


def words(*args):
    texts = ["McDonald's well-fed HTTPServer, ABC1 3.5 a_b", "b a cat b a the a zz zz", ""]
    processor = tf.contrib.learn.preprocessing.VocabularyProcessor(*args)
    ids = np.array(list(processor.fit_transform(texts)))
    return ids, np.array(list(processor.reverse(ids)), object), len(processor.vocabulary_)


def jacobians(dtype):
    x = tf.placeholder(dtype, [1, 2])
    start = np.array([[1, 2]], dtype.as_numpy_dtype) * (1 + 1j if dtype.is_complex else 1)
    found = tf.test.compute_gradient(x, [1, 2], tf.tile(x * x, [2, 1]), [2, 2], start, 0.5)
    return [np.real(jacobian).astype(np.float64) for jacobian in found]


CASES = {
    "mnist": lambda: batches(graph_seed=3),
    "mnist_one_hot": lambda: batches(seed=5, one_hot=True, reshape=False),
    "mnist_bytes_in_order": lambda: batches(shuffle=False, dtype=tf.uint8),
    "vocabulary": lambda: [words(12), words(4, 1)],
    "jacobians": lambda: [jacobians(tf.float64), jacobians(tf.complex128)],
}
