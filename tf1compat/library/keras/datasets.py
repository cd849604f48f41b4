"""keras.datasets, read from Keras's folder and downloaded to it if they are not there."""

from __future__ import annotations

import json
import os
import pickle
from typing import Any

import numpy as np

from tf1compat.library.keras.files import get_file
from tf1compat.library.keras.settings import image_data_format

_KERAS_URL = "https://storage.googleapis.com/tensorflow/tf-keras-datasets/"
_CIFAR_URL = "https://www.cs.toronto.edu/~kriz/"

Splits = tuple[tuple[Any, Any], tuple[Any, Any]]


def _cifar(folder: str, archive: str, splits: list[list[str]], key: str, dtype: Any) -> Any:
    folder = get_file(folder, _CIFAR_URL + archive, untar=True)

    def read(name: str) -> Any:
        with open(os.path.join(folder, name), "rb") as file:
            return pickle.load(file, encoding="latin1")

    def joined(names: list[str]) -> tuple[Any, Any]:
        parts = [*map(read, names)]
        images = np.concatenate([part["data"] for part in parts]).reshape(-1, 3, 32, 32)
        labels = np.concatenate([part[key] for part in parts]).reshape(-1, 1)
        is_last = image_data_format() == "channels_last"
        return images.transpose(0, 2, 3, 1) if is_last else images, labels

    (x_train, y_train), test = map(joined, splits)
    return (x_train, y_train.astype(dtype)), test


def load_cifar10() -> Splits:
    """CIFAR-10's training and test images, with their labels."""
    splits = [[f"data_batch_{number}" for number in range(1, 6)], ["test_batch"]]
    return _cifar("cifar-10-batches-py", "cifar-10-python.tar.gz", splits, "labels", np.uint8)


def load_cifar100(label_mode: str = "fine") -> Splits:
    """CIFAR-100's training and test images, with their fine or coarse labels."""
    if label_mode not in ("fine", "coarse"):
        raise ValueError('`label_mode` must be one of `"fine"`, `"coarse"`.')
    archive, key = "cifar-100-python.tar.gz", f"{label_mode}_labels"
    return _cifar("cifar-100-python", archive, [["train"], ["test"]], key, np.int64)


def _shuffled(path: str, name: str, seed: int, *suffixes: str) -> list[tuple[Any, Any]]:
    """As in Keras, this seeds NumPy's global generator, which later shuffles then follow."""
    with np.load(get_file(path, _KERAS_URL + name), allow_pickle=True) as file:
        pairs = [(file[f"x{suffix}"], file[f"y{suffix}"]) for suffix in suffixes]
    np.random.seed(seed)
    orders = [np.random.permutation(len(x)) for x, _ in pairs]
    return [(x[order], y[order]) for (x, y), order in zip(pairs, orders)]


def _split(x: Any, y: Any, edge: int) -> Splits:
    return (x[:edge], y[:edge]), (x[edge:], y[edge:])


def load_boston_housing(
    path: str = "boston_housing.npz", test_split: float = 0.2, seed: int = 113
) -> Splits:
    """The features and prices of Boston's houses, for training and for testing."""
    ((x, y),) = _shuffled(path, "boston_housing.npz", seed, "")
    return _split(x, y, int(len(x) * (1 - test_split)))


def _encoded(texts: Any, labels: Any, options: dict[str, Any]) -> tuple[Any, Any]:
    start, unknown, longest = options["start_char"], options["oov_char"], options["maxlen"]
    first = [] if start is None else [start]
    texts = [first + [word + options["index_from"] for word in text] for text in texts]
    kept = [index for index, text in enumerate(texts) if not longest or len(text) < longest]
    if not kept:
        raise ValueError(f"No sequence is shorter than maxlen={longest}. Increase maxlen.")
    limit = options["nb_words"] or options["num_words"] or max(max(texts[i]) for i in kept)
    rows = np.empty(len(kept), object)
    for row, index in enumerate(kept):
        words = (word if options["skip_top"] <= word < limit else unknown for word in texts[index])
        rows[row] = [word for word in words if word is not None]
    return rows, labels[kept]


def load_imdb(
    path: str = "imdb.npz",
    num_words: int | None = None,
    skip_top: int = 0,
    maxlen: int | None = None,
    seed: int = 113,
    start_char: int | None = 1,
    oov_char: int | None = 2,
    index_from: int = 3,
    *,
    nb_words: int | None = None,
) -> Splits:
    """Film reviews as lists of word ranks, with labels that say which are favourable."""
    options = dict(locals())
    train, test = _shuffled(path, "imdb.npz", seed, "_train", "_test")
    x, y = map(np.concatenate, zip(train, test))
    return _split(*_encoded(x, y, options), len(train[0]))


def load_reuters(
    path: str = "reuters.npz",
    num_words: int | None = None,
    skip_top: int = 0,
    maxlen: int | None = None,
    test_split: float = 0.2,
    seed: int = 113,
    start_char: int | None = 1,
    oov_char: int | None = 2,
    index_from: int = 3,
    *,
    nb_words: int | None = None,
) -> Splits:
    """News stories as lists of word ranks, with their topics."""
    options = dict(locals())
    x, y = _encoded(*_shuffled(path, "reuters.npz", seed, "")[0], options)
    return _split(x, y, int(len(x) * (1 - test_split)))


def _word_index(path: str, name: str) -> dict[str, int]:
    with open(get_file(path, _KERAS_URL + name), encoding="utf-8-sig") as file:
        return json.load(file)


def imdb_word_index(path: str = "imdb_word_index.json") -> dict[str, int]:
    """The rank of each word in the film reviews."""
    return _word_index(path, "imdb_word_index.json")


def reuters_word_index(path: str = "reuters_word_index.json") -> dict[str, int]:
    """The rank of each word in the news stories."""
    return _word_index(path, "reuters_word_index.json")
