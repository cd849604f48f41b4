"""slim's data sets: files, a reader and a decoder, read through queues."""

from __future__ import annotations

from typing import Any

from tf1compat.graph import dtypes, nest
from tf1compat.graph.scopes import name_scope
from tf1compat.library import gfile
from tf1compat.library.queues.producers import string_input_producer
from tf1compat.library.queues.queues import FIFOQueue, RandomShuffleQueue
from tf1compat.library.queues.runners import QueueRunner, add_queue_runner


class Dataset:
    def __init__(
        self,
        data_sources: Any,
        reader: Any,
        decoder: Any,
        num_samples: int,
        items_to_descriptions: Any,
        **kwargs: Any,
    ) -> None:
        self.data_sources, self.reader, self.decoder = data_sources, reader, decoder
        self.num_samples, self.items_to_descriptions = num_samples, items_to_descriptions
        vars(self).update(kwargs)


def get_data_files(data_sources: Any) -> list[str]:
    files: list[str] = []
    for source in nest.flatten(data_sources):
        found = gfile.Glob(source) if set("*?[") & set(source) else [source]
        if not found:
            raise ValueError(f"No data files found in {source}")
        files += found
    return files


def parallel_read(
    data_sources: Any,
    reader_class: Any,
    num_epochs: int | None = None,
    num_readers: int = 4,
    reader_kwargs: Any = None,
    shuffle: bool = True,
    dtypes: Any = (dtypes.string, dtypes.string),
    capacity: int = 256,
    min_after_dequeue: int = 128,
    seed: int | None = None,
    scope: str | None = None,
) -> Any:
    with name_scope(scope, "parallel_read"):
        files = get_data_files(data_sources)
        names = string_input_producer(files, num_epochs, shuffle, seed, name="filenames")
        queue = (
            RandomShuffleQueue(capacity, min_after_dequeue, dtypes, seed=seed, name="common_queue")
            if shuffle
            else FIFOQueue(capacity, dtypes, name="common_queue")
        )
        readers = [reader_class(**reader_kwargs or {}) for _ in range(num_readers)]
        add_queue_runner(QueueRunner(queue, [queue.enqueue(r.read(names)) for r in readers]))
        return queue.dequeue()


class DatasetDataProvider:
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
        reading = dataset.reader, num_epochs, num_readers, reader_kwargs, shuffle
        sizes: dict[str, Any] = {
            "capacity": common_queue_capacity,
            "min_after_dequeue": common_queue_min,
        }
        key, data = parallel_read(dataset.data_sources, *reading, seed=seed, scope=scope, **sizes)
        items = dataset.decoder.list_items()
        if record_key in items:
            raise ValueError(f"The item name used for `record_key` is taken: {record_key}")
        self._items = {**dict(zip(items, dataset.decoder.decode(data, items))), record_key: key}
        self._num_samples = dataset.num_samples

    def get(self, items: Any) -> list[Any]:
        if not isinstance(items, list | tuple) or set(items) - set(self._items):
            raise ValueError(f"items must be a list drawn from {self.list_items()}: {items}")
        return [self._items[item] for item in items]

    def list_items(self) -> list[str]:
        return list(self._items)

    def num_samples(self) -> int:
        return self._num_samples
