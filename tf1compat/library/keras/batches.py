"""Arrays, generators, sequences and datasets, all as batches of (inputs, targets, weights)."""

from __future__ import annotations

import contextlib
import itertools
import math
import random
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import scipy.sparse

from tf1compat.declarations import declare
from tf1compat.errors import OutOfRangeError
from tf1compat.graph import nest
from tf1compat.graph.build import is_tensor
from tf1compat.library.data.iterator import make_initializable_iterator
from tf1compat.library.keras import phase

Batch = tuple[Any, Any, Any]


class Sequence:
    """Batches by index: a subclass gives `__getitem__` and `__len__`."""

    def __getitem__(self, index: int) -> Any:
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError

    def on_epoch_end(self) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))


def as_array(data: Any) -> Any:
    """Sparse matrices and arrays on disk stay as they are, to be sliced a batch at a time."""
    if scipy.sparse.issparse(data):
        return data.tocsr()
    return data if hasattr(data, "shape") and not hasattr(data, "iloc") else np.asarray(data)


def listed(data: Any, names: list[str], what: str) -> list[Any]:
    """An array for each name, from a dict, a list of them, or the only one."""
    if not names and (data is None or not len(data)):
        return []
    if isinstance(data, Mapping):
        if missing := [name for name in names if name not in data]:
            raise ValueError(f'No data provided for "{missing[0]}". Need data for each of {names}')
        data = [data[name] for name in names]
    elif not isinstance(data, list | tuple):
        data = [] if data is None else [data]
    elif len(names) == 1 and data and np.isscalar(data[0]):
        data = [data]
    elif len(names) == 1 and data and isinstance(data[0], list):
        data = data if len(data) == 1 and np.ndim(data[0]) > 1 else [data]
    if len(data) != len(names):
        raise ValueError(
            f"Error when checking model {what}: expected to see {len(names)} array(s), for {names},"
            f" but got {len(data)}."
        )
    return [*map(as_array, data)]


def triple(item: Any) -> Batch:
    parts = item if isinstance(item, tuple) else (item,)
    if not 1 <= len(parts) <= 3:
        raise ValueError(f"A batch should be `(x, y, sample_weight)` or `(x, y)`. Found: {item}")
    x, y, weights, *_ = *parts, None, None
    return x, y, weights


def _rows(array: Any, rows: np.ndarray) -> Any:
    if array is None:
        return None
    if scipy.sparse.issparse(array) or isinstance(array, np.ndarray):
        return array[rows]
    order = np.argsort(rows)  # HDF5 reads rows only in rising order.
    return np.asarray(array[rows[order].tolist()])[np.argsort(order)]


class Source:
    """Gives the batches of one epoch each time that it is iterated."""

    samples: int | None = None
    shows_sizes = True  # If not, the logs give each batch the size 1.
    steps: int | None = None
    batch_size: int | None = None

    def __iter__(self) -> Iterator[Batch]:
        raise NotImplementedError

    def restart(self) -> None:
        pass


class Arrays(Source):
    """Lists of arrays, cut into batches."""

    def __init__(self, data: Batch, batch_size: int, shuffle: Any = False) -> None:
        counts = {array.shape[0] for part in data for array in part if array is not None}
        if len(counts) != 1:
            raise ValueError(f"All arrays should have the same number of samples. Found: {counts}")
        self.data, self.batch_size, self.shuffle = data, batch_size, shuffle
        self.samples = self._count = counts.pop()

    def _take(self, rows: np.ndarray) -> Any:
        return tuple([_rows(array, rows) for array in part] for part in self.data)

    def split(self, fraction: float) -> Arrays:
        """Give up this fraction of the samples, from the end."""
        edge = int(self._count * (1 - fraction))
        rest = Arrays(self._take(np.arange(edge, self._count)), self.batch_size or 1)
        self.samples = self._count = edge
        return rest

    def count_by_steps(self) -> None:
        self.samples, self.steps = None, math.ceil(self._count / (self.batch_size or 1))

    def __iter__(self) -> Iterator[Batch]:
        order, size = np.arange(self._count), self.batch_size or 1
        if self.shuffle == "batch":
            np.random.shuffle(order[: len(order) // size * size].reshape(-1, size))
        elif self.shuffle:
            np.random.shuffle(order)
        if len(order) <= size:  # TensorFlow draws an order for a single batch, but keeps its own.
            order.sort()
        return (self._take(order[i : i + size]) for i in range(0, max(len(order), 1), size))


class Stream(Source):
    """Batches that come ready made. With `steps`, an epoch goes on where the last one ended."""

    def __init__(self, start: Any, steps: int | None, shows_sizes: bool = False) -> None:
        self._start, self.steps, self.shows_sizes = start, steps, shows_sizes
        self._items: Any = None

    def restart(self) -> None:
        self._items = None

    def __iter__(self) -> Iterator[Batch]:
        if self._items is None or self.steps is None:
            self._items = self._start()
        return map(triple, itertools.islice(self._items, self.steps))


def _passes(sequence: Any, shuffle: bool) -> Iterator[Any]:
    order = list(range(len(sequence)))
    while order:
        if shuffle:
            random.shuffle(order)
        yield from (sequence[index] for index in order[:-1])
        last = sequence[order[-1]]
        sequence.on_epoch_end()
        yield last


def _fetched(tensors: Any, first: Any = ()) -> Iterator[Any]:
    leaves = nest.flatten(tensors)
    wanted = {index: leaf for index, leaf in enumerate(leaves) if is_tensor(leaf)}
    phase.get_session().run(first)
    with contextlib.suppress(OutOfRangeError):
        while True:
            values = phase.get_session().run(wanted)
            yield nest.pack_sequence_as(tensors, [values.get(*pair) for pair in enumerate(leaves)])


def is_python_stream(x: Any) -> bool:
    return hasattr(x, "on_epoch_end") or (hasattr(x, "__next__") and not hasattr(x, "get_next"))


def _has_tensors(data: Any) -> bool:
    parts = data.values() if isinstance(data, Mapping) else data
    return (
        any(map(is_tensor, parts)) if isinstance(data, Mapping | list | tuple) else is_tensor(data)
    )


def stream(x: Any, y: Any, weights: Any, steps: int | None, shuffle: Any = False) -> Stream | None:
    """The stream that `x` is, unless it is arrays."""
    if x is None or _has_tensors(x) or _has_tensors(y):
        if steps is None:
            raise ValueError("When using data tensors as input, specify the number of steps.")
        return Stream(lambda: _fetched((x, y, weights)), steps)
    if not (is_python_stream(x) or hasattr(x, "element_spec")):
        return None
    if y is not None or weights is not None:
        raise ValueError("With a dataset or a generator, give neither `y` nor `sample_weight`.")
    if hasattr(x, "on_epoch_end"):
        return Stream(lambda: _passes(x, shuffle), len(x) if steps is None else steps, True)
    if is_python_stream(x):
        return Stream(lambda: x, steps, True)
    if hasattr(x, "get_next"):
        element = x.get_next()
        return Stream(lambda: _fetched(element), steps)
    iterator = make_initializable_iterator(x)
    element = iterator.get_next()
    return Stream(lambda: _fetched(element, iterator.initializer), steps)


class SequenceEnqueuer:
    """Gives batches in the calling thread, so that a run repeats."""

    _items: Iterator[Any]
    _is_running = False

    @declare(ignores="workers max_queue_size")
    def start(self, workers: int = 1, max_queue_size: int = 10) -> None:
        self._is_running = True

    @declare(ignores="timeout")
    def stop(self, timeout: Any = None) -> None:
        self._is_running = False

    def is_running(self) -> bool:
        return self._is_running

    def get(self) -> Iterator[Any]:
        while self._is_running and (item := next(self._items, self)) is not self:
            yield item


class OrderedEnqueuer(SequenceEnqueuer):
    """The batches of a Sequence, epoch after epoch."""

    @declare(ignores="use_multiprocessing")
    def __init__(
        self, sequence: Any, use_multiprocessing: bool = False, shuffle: bool = False
    ) -> None:
        self.sequence, self._items = sequence, _passes(sequence, shuffle)


class GeneratorEnqueuer(SequenceEnqueuer):
    """The batches of a generator."""

    @declare(ignores="use_multiprocessing random_seed")
    def __init__(
        self, sequence: Any, use_multiprocessing: bool = False, random_seed: Any = None
    ) -> None:
        self.sequence, self._items = sequence, iter(sequence)
