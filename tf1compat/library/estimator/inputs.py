"""Input functions that serve arrays and data frames from memory."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import counts, dtypes, nest
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import get_default_graph
from tf1compat.ops.control.py_func import py_func


def _rows(count: int, size: int, epochs: int | None, shuffler: Any) -> Iterator[np.ndarray]:
    """The rows of each batch. A batch runs on into the next epoch, so only the last is short."""
    pending = np.zeros(0, int)
    for _ in itertools.islice(itertools.count(), epochs if count else 0):
        order = shuffler.permutation(count) if shuffler else np.arange(count)
        pending = np.concatenate([pending, order])
        while len(pending) >= size:
            yield pending[:size]
            pending = pending[size:]
    if len(pending):
        yield pending


def _batches(data: Any, size: int, epochs: int | None, shuffle: bool, threads: int) -> Any:
    """Tensors in the structure of `data`, which hold its next batch at each run."""
    arrays, graph = [np.asarray(array) for array in nest.flatten(data)], get_default_graph()
    if len({len(array) for array in arrays}) != 1:
        sizes = nest.map_structure(np.shape, data)
        raise ValueError(f"Length of tensors in x and y is mismatched. Their shapes are {sizes}.")
    shuffler = shuffle and np.random.default_rng(graph.seed and abs(graph.seed))
    # Each of TensorFlow's threads serves all the epochs.
    rows, lock = (
        _rows(len(arrays[0]), size, epochs and epochs * threads, shuffler),
        threading.Lock(),
    )

    def next_batch() -> list[np.ndarray]:
        with lock:
            chosen = next(rows)
        return [array[chosen] for array in arrays]

    types = [dtypes.string if a.dtype.kind in "OSU" else dtypes.as_dtype(a.dtype) for a in arrays]
    with graph.counted_as(15 + threads * (len(arrays) + 2)), counts.measured(graph):
        tensors: list[Tensor] = py_func(next_batch, [], types, name="next_batch")
    for tensor, array in zip(tensors, arrays):
        tensor.set_shape([size if epochs is None else None, *array.shape[1:]])
    return nest.pack_sequence_as(data, tensors)


def _check_shuffle(shuffle: Any) -> None:
    if not isinstance(shuffle, bool):
        raise ValueError(f"shuffle must be provided and explicitly set as boolean; got {shuffle}")


@declare(ignores="queue_capacity")
def numpy_input_fn(
    x: Any,
    y: Any = None,
    batch_size: int = 128,
    num_epochs: int | None = 1,
    shuffle: Any = None,
    queue_capacity: int = 1000,
    num_threads: int = 1,
) -> Callable[[], Any]:
    """An input function that gives batches of arrays."""
    _check_shuffle(shuffle)

    def input_fn() -> Any:
        if not isinstance(x, dict | np.ndarray):
            raise TypeError(f"x must be a dict or array; got {type(x).__name__}")
        if not len(x):
            raise ValueError("x cannot be empty")
        data = _arrays(x) if y is None else (_arrays(x), _arrays(y))
        return _batches(data, batch_size, num_epochs, shuffle, num_threads)

    return input_fn


def _arrays(data: Any) -> Any:
    is_table = isinstance(data, dict) or hasattr(data, "columns")
    return {key: np.asarray(data[key]) for key in data} if is_table else np.asarray(data)


@declare(ignores="target_column")
def pandas_input_fn(
    x: Any,
    y: Any = None,
    batch_size: int = 128,
    num_epochs: int | None = 1,
    shuffle: Any = None,
    queue_capacity: int = 1000,
    num_threads: int = 1,
    target_column: str = "target",
) -> Callable[[], Any]:
    """An input function that gives batches of a data frame."""
    if y is not None and not x.index.equals(y.index):
        raise ValueError(f"Index for x and y are mismatched.\nx: {x.index}\ny: {y.index}")
    labels = None if y is None else _arrays(y.copy())
    settings = batch_size, num_epochs, shuffle, queue_capacity, num_threads
    return numpy_input_fn(_arrays(x.copy()), labels, *settings)
