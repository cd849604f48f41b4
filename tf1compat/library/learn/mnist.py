"""MNIST, with TensorFlow's batches: the same draws from NumPy's generator, in the same order."""

from __future__ import annotations

import gzip
import math
import os
import struct
import zlib
from typing import IO, Any, NamedTuple

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import dtypes
from tf1compat.ops.randomness.random import get_seed

DEFAULT_SOURCE_URL = "https://storage.googleapis.com/cvdf-datasets/mnist/"
MIRRORS = (DEFAULT_SOURCE_URL, "https://ossci-datasets.s3.amazonaws.com/mnist/")
FILES = (
    "train-images-idx3-ubyte.gz",
    "train-labels-idx1-ubyte.gz",
    "t10k-images-idx3-ubyte.gz",
    "t10k-labels-idx1-ubyte.gz",
)
_FASHION_URL = "https://storage.googleapis.com/tensorflow/tf-keras-datasets/"
_KERAS_FOLDER = os.path.join("~", ".keras", "datasets")
_IDX_OF_BYTES = 0x800  # Plus the rank, this is a file's magic number.


class Dataset(NamedTuple):
    data: Any
    target: Any


class Datasets(NamedTuple):
    train: Any
    validation: Any
    test: Any


def _as_examples(images: Any, dtype: Any, as_rows: bool) -> Any:
    images = images.reshape(len(images), math.prod(images.shape[1:])) if as_rows else images
    return images if dtype == dtypes.uint8 else np.multiply(images, 1 / 255, dtype=np.float32)


class DataSet:
    """Images and labels, served in batches that run on from one epoch into the next."""

    # Programs read and replace the private attributes, so they have TensorFlow's names.
    _epochs_completed = _index_in_epoch = 0
    _num_examples = 10_000  # What fake data claims to have.

    images = property(lambda self: self._images)
    labels = property(lambda self: self._labels)
    num_examples = property(lambda self: self._num_examples)
    epochs_completed = property(lambda self: self._epochs_completed)

    def __init__(
        self,
        images: Any,
        labels: Any,
        fake_data: bool = False,
        one_hot: bool = False,
        dtype: Any = dtypes.float32,
        reshape: bool = True,
        seed: int | None = None,
    ) -> None:
        dtype = dtypes.as_dtype(dtype).base_dtype
        if dtype not in (dtypes.uint8, dtypes.float32):
            raise TypeError(f"Images can be served as uint8 or float32, not as {dtype.name}.")
        self._images, self._labels, self.one_hot = images, labels, one_hot
        if not fake_data:
            if len(images) != len(labels):
                raise AssertionError(f"There are {len(images)} images but {len(labels)} labels.")
            self._images, self._num_examples = _as_examples(images, dtype, reshape), len(images)
        # This decides the program's later draws from NumPy too.
        np.random.seed(get_seed(seed)[seed is not None])

    def next_batch(
        self, batch_size: int, fake_data: bool = False, shuffle: bool = True
    ) -> tuple[Any, Any]:
        """The next images and their labels. With `shuffle`, each epoch has an order of its own."""
        if fake_data:
            return [[1] * 784] * batch_size, [[1] + [0] * 9 if self.one_hot else 0] * batch_size
        if not (self._epochs_completed or self._index_in_epoch):
            self._rearrange(shuffle)
        arrays = self._images, self._labels
        rows: Any = slice(self._index_in_epoch, self._index_in_epoch + batch_size)
        self._index_in_epoch = rows.stop
        if rows.stop > self._num_examples:
            self._epochs_completed += 1
            self._index_in_epoch -= self._num_examples
            opening = self._rearrange(shuffle)[: self._index_in_epoch]
            rows = np.r_[rows.start : self._num_examples, opening]
        return arrays[0][rows], arrays[1][rows]

    def _rearrange(self, shuffle: bool) -> np.ndarray:
        """Puts the examples in the order of a new epoch, and returns where each came from."""
        order = np.arange(self._num_examples)
        if shuffle:
            np.random.shuffle(order)
            self._images, self._labels = self._images[order], self._labels[order]
        return order


def _parse_idx(file: IO[bytes], rank: int) -> np.ndarray:
    name = getattr(file, "name", "")
    try:
        data = gzip.decompress(file.read())
        magic, *shape = struct.unpack_from(f">{1 + rank}I", data)
        if magic != _IDX_OF_BYTES + rank:
            raise ValueError(f"Invalid magic number {magic}")
        return np.frombuffer(data, np.uint8, offset=4 * (1 + rank)).reshape(shape)
    except (EOFError, ValueError, gzip.BadGzipFile, struct.error, zlib.error) as error:
        raise ValueError(f"{name} is not a whole MNIST file ({error}). Replace it.") from None


def _read_idx(path: str) -> np.ndarray:
    with open(path, "rb") as file:
        return _parse_idx(file, 3 if path.endswith("idx3-ubyte.gz") else 1)


def extract_images(f: IO[bytes]) -> np.ndarray:
    """The images of a gzipped IDX file, with an axis for one channel."""
    return _parse_idx(f, 3)[..., None]


def extract_labels(f: IO[bytes], one_hot: bool = False, num_classes: int = 10) -> np.ndarray:
    """The labels of a gzipped IDX file."""
    labels = _parse_idx(f, 1)
    return dense_to_one_hot(labels, num_classes) if one_hot else labels


def dense_to_one_hot(labels_dense: np.ndarray, num_classes: int) -> np.ndarray:
    """A one-hot row for each label."""
    return np.eye(num_classes)[labels_dense.ravel()]


def _fetch(folder: str, source_url: str | None) -> list[str]:
    """The paths of the four files, after downloading those that are missing."""
    paths = [os.path.join(folder, name) for name in FILES]
    missing = {name: path for name, path in zip(FILES, paths) if not os.path.exists(path)}
    # Another source may hold other data, such as Fashion-MNIST, so the mirrors cannot stand in.
    is_mnist = not source_url or source_url in MIRRORS or "yann.lecun.com" in source_url
    for name, path in missing.items():
        from tf1compat.library.learn.downloads import download

        try:
            download(
                path, [f"{url}{name}" for url in (MIRRORS if is_mnist else [source_url])], _read_idx
            )
        except OSError as error:
            raise OSError(f"{error}\nThat folder needs all of: {', '.join(FILES)}") from None
    return paths


def read_data_sets(
    train_dir: str,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: Any = dtypes.float32,
    reshape: bool = True,
    validation_size: int = 5000,
    seed: int | None = None,
    source_url: str | None = DEFAULT_SOURCE_URL,
) -> Datasets:
    """The training, validation and test sets, downloaded to `train_dir` if need be."""
    if fake_data:
        return Datasets(*(DataSet([], [], True, one_hot, dtype, seed=seed) for _ in range(3)))
    arrays = []
    for path in _fetch(train_dir, source_url):
        print("Extracting", path)
        with open(path, "rb") as file:
            is_images = path.endswith("idx3-ubyte.gz")
            arrays.append(extract_images(file) if is_images else extract_labels(file, one_hot))
    images, labels, *test = arrays
    if not 0 <= validation_size <= len(images):
        raise ValueError(
            f"Validation size should be between 0 and {len(images)}. Received: {validation_size}."
        )
    train = images[validation_size:], labels[validation_size:]
    validation = images[:validation_size], labels[:validation_size]
    parts = (train, validation, test)
    return Datasets(*(DataSet(x, y, False, one_hot, dtype, reshape, seed) for x, y in parts))


def load_mnist(train_dir: str = "MNIST-data") -> Datasets:
    """`read_data_sets`, with a default folder."""
    return read_data_sets(train_dir)


@declare(ignores="size test_with_fake_data")
def load_dataset(name: str, size: str = "small", test_with_fake_data: bool = False) -> Datasets:
    """The other arguments concern only data sets that we lack."""
    if name != "mnist":
        raise ValueError(f"Name of dataset is not found: {name}. tf1compat has only 'mnist'.")
    return load_mnist()


def load_data(path: str = "mnist.npz") -> tuple[tuple[Any, Any], tuple[Any, Any]]:
    """Keras's loader. It reads Keras's own archive if that is there, or else the four files."""
    folder = os.path.expanduser(_KERAS_FOLDER)
    if os.path.exists(archive := os.path.join(folder, path)):
        with np.load(archive) as saved:
            return (saved["x_train"], saved["y_train"]), (saved["x_test"], saved["y_test"])
    return _as_keras_arrays(_fetch(os.path.join(folder, "mnist"), DEFAULT_SOURCE_URL))


def load_fashion_data() -> tuple[tuple[Any, Any], tuple[Any, Any]]:
    """Fashion-MNIST, as Keras's pairs of training and test arrays."""
    folder = os.path.expanduser(os.path.join(_KERAS_FOLDER, "fashion-mnist"))
    return _as_keras_arrays(_fetch(folder, _FASHION_URL))


def _as_keras_arrays(files: list[str]) -> tuple[tuple[Any, Any], tuple[Any, Any]]:
    x_train, y_train, x_test, y_test = (_read_idx(file).copy() for file in files)
    return (x_train, y_train), (x_test, y_test)
