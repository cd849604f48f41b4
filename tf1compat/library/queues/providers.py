"""slim's datasets: files of records, read by several readers and decoded into named items."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tf1compat.graph import nest
from tf1compat.graph.scopes import name_scope
from tf1compat.library.platform import gfile
from tf1compat.library.queues import producers
from tf1compat.library.queues.queues import FIFOQueue, QueueBase, RandomShuffleQueue
from tf1compat.library.queues.runners import QueueRunner, add_queue_runner


class Dataset:
    """Where slim finds a data set, and how it reads and decodes it."""

    def __init__(
        self,
        data_sources: Any,
        reader: Callable[..., Any],
        decoder: Any,
        num_samples: int,
        items_to_descriptions: Any,
        **kwargs: Any,
    ) -> None:
        self.data_sources, self.reader, self.decoder = data_sources, reader, decoder
        self.num_samples, self.items_to_descriptions = num_samples, items_to_descriptions
        vars(self).update(kwargs)


def get_data_files(data_sources: Any) -> list[str]:
    """The files that match one or more patterns."""
    names: list[str] = []
    for source in nest.flatten(data_sources):
        names += gfile.glob(source) if set(source) & set("*?[") else [source]
    if not names:
        raise ValueError(f"No data files found in {data_sources}")
    return names


def parallel_read(
    data_sources: Any,
    reader_class: Callable[..., Any],
    num_epochs: int | None = None,
    num_readers: int = 4,
    reader_kwargs: Any = None,
    shuffle: bool = True,
    dtypes: Any = None,
    capacity: int = 256,
    min_after_dequeue: int = 128,
    seed: int | None = None,
    scope: str | None = None,
) -> Any:
    """A key and a record, from several readers that feed one queue."""
    with name_scope(scope, "parallel_read"):
        files, types = get_data_files(data_sources), dtypes or ["string", "string"]
        names = producers.string_input_producer(files, num_epochs, shuffle, seed, name="filenames")
        queue: QueueBase = (
            RandomShuffleQueue(capacity, min_after_dequeue, types, seed=seed, name="common_queue")
            if shuffle
            else FIFOQueue(capacity, types, name="common_queue")
        )
        producers.summarize_fullness(queue, capacity)
        readers = [reader_class(**reader_kwargs or {}) for _ in range(num_readers)]
        add_queue_runner(QueueRunner(queue, [queue.enqueue(x.read(names)) for x in readers]))
        return queue.dequeue()


def single_pass_read(
    data_sources: Any,
    reader_class: Callable[..., Any],
    reader_kwargs: Any = None,
    scope: Any = None,
) -> Any:
    """A key and a record, from one pass over the files in order."""
    with name_scope(scope, "single_pass_read"):
        files = get_data_files(data_sources)
        names = producers.string_input_producer(files, 1, False, capacity=1, name="filenames")
        return reader_class(**reader_kwargs or {}).read(names)


class DataProvider:
    """Tensors of one example, by the names of its items."""

    def __init__(self, items_to_tensors: Mapping[str, Any], num_samples: int) -> None:
        self._items_to_tensors, self._num_samples = items_to_tensors, num_samples

    def get(self, items: Sequence[str]) -> list[Any]:
        for item in items:
            if item not in self._items_to_tensors:
                raise ValueError(f"Item [{item}] is invalid. Valid entries: {self.list_items()}")
        return [self._items_to_tensors[item] for item in items]

    def list_items(self) -> list[str]:
        return list(self._items_to_tensors)

    def num_samples(self) -> int:
        return self._num_samples


class DatasetDataProvider(DataProvider):
    """Reads and decodes the examples of a slim Dataset."""

    def __init__(
        self,
        dataset: Dataset,
        num_readers: int = 1,
        reader_kwargs: Any = None,
        shuffle: bool = True,
        num_epochs: int | None = None,
        common_queue_capacity: int = 256,
        common_queue_min: int = 128,
        record_key: str = "record_key",
        seed: int | None = None,
        scope: str | None = None,
    ) -> None:
        reading = dataset.data_sources, dataset.reader, num_epochs, num_readers, reader_kwargs
        mixing = shuffle, None, common_queue_capacity, common_queue_min, seed
        key, record = parallel_read(*reading, *mixing, scope)
        items = dataset.decoder.list_items()
        if record_key in items:
            raise ValueError(f"The `record_key` {record_key!r} is also the name of an item.")
        found = dict(zip(items, dataset.decoder.decode(record, items)))
        super().__init__({**found, record_key: key}, dataset.num_samples)
