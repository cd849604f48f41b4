"""The kernels of datasets that choose, order and group elements without looking into them."""

from __future__ import annotations

import collections
import dataclasses
import itertools
import os
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tf1compat.errors import CancelledError, DeadlineExceededError
from tf1compat.formats import files, records
from tf1compat.graph.evaluation import require
from tf1compat.graph.registry import Array
from tf1compat.library.data import streams, threads
from tf1compat.library.data.streams import Context, Items, Loader, Stream, failed, kernel
from tf1compat.ops.io import batches, waiting
from tf1compat.ops.io.batches import Element

AUTOTUNE = -1
_TUNED_BUFFER = 4


@kernel("Optimize")
def _optimize(source: Stream) -> Stream:
    return Stream(lambda c: source.items(dataclasses.replace(c, optimized=True)), source.loader)


@kernel("Repeat")
def _repeat(source: Stream, count: Array) -> Stream:
    def items(context: Context) -> Items:
        start = source.items
        if context.optimized and source.fused:
            start, context = source.fused, context.fresh()
        for _ in itertools.count() if count < 0 else range(count):
            epoch = start(context)
            first = list(itertools.islice(epoch, 1))
            if not first and count < 0:
                return
            yield from first
            yield from epoch

    return Stream(items, source.loader)


def _shuffled(items: Items, size: int, words: Iterator[int]) -> Items:
    """The buffer is a ring. A drawn item's place goes to the oldest one, as in TensorFlow."""
    ring: list[Any] = []
    start = 0
    for item in items:
        if failed(item):
            yield item
            continue
        if len(ring) < size:
            ring.append(item)
            if len(ring) < size:
                continue
        else:
            ring[start - 1] = item
        place = (start + next(words) % size) % size
        item, ring[place] = ring[place], ring[start]
        start = (start + 1) % size
        yield item
    if len(ring) == size:
        ring = (ring[start:] + ring[:start])[:-1]
    for start in range(len(ring)):
        place = start + next(words) % (len(ring) - start)
        item, ring[place] = ring[place], ring[start]
        yield item


@kernel("Shuffle")
def _shuffle(source: Stream, size: Array, seed: Array, seed2: Array, *, reshuffle: bool) -> Stream:
    require(size > 0, "buffer_size must be greater than zero.")
    seeds, key = waiting.settled(seed, seed2), object()

    def continuing(context: Context) -> Iterator[int]:
        return context.memory.setdefault(key, waiting.random_words(*seeds))

    def items(context: Context) -> Items:
        own = itertools.islice(continuing(context), 2) if reshuffle else seeds
        return _shuffled(source.items(context), int(size), waiting.random_words(*own))

    def fused(context: Context) -> Items:
        return _shuffled(source.items(context), int(size), continuing(context))

    return Stream(items, source.loader, fused if reshuffle else None)


@kernel("ShuffleAndRepeat")
def _shuffle_and_repeat(source: Stream, *inputs: Array) -> Stream:
    *how, count = inputs
    return _optimize(_repeat(_shuffle(source, *how, reshuffle=True), count))


def _by_position(source: Stream, wanted: Callable[[int], bool]) -> Stream:
    def items(context: Context) -> Items:
        positions = itertools.count()
        return (x for x in source.items(context) if failed(x) or wanted(next(positions)))

    return Stream(items, source.loader)


@kernel("Take")
def _take(source: Stream, count: Array) -> Stream:
    def items(context: Context) -> Items:
        left, rest = int(count), source.items(context)
        while left and (item := next(rest, None)) is not None:
            left -= not failed(item)
            yield item

    return Stream(items, source.loader)


@kernel("Skip")
def _skip(source: Stream, count: Array) -> Stream:
    return streams.listed([]) if count < 0 else _by_position(source, int(count).__le__)


@kernel("Shard")
def _shard(source: Stream, num_shards: Array, index: Array) -> Stream:
    count, own = int(num_shards), int(index)
    require(count > 0, f"Number of shards must be greater than zero (currently {count}).")
    require(0 <= own < count, f"Index must be between 0 and {count - 1} (currently index = {own}).")
    return _by_position(source, lambda position: position % count == own)


@kernel("Concatenate")
def _concatenate(*sources: Stream) -> Stream:
    def items(context: Context) -> Items:
        for position, source in enumerate(sources):
            yield from source.elements(context.branch((sources, position)))

    return Stream(items)


@kernel("Zip")
def _zip(*sources: Stream) -> Stream:
    def items(context: Context) -> Items:
        each = [source.items(context.branch((sources, i))) for i, source in enumerate(sources)]
        while True:
            row = []
            for part in each:
                if (item := next(part, None)) is None:
                    return
                row.append(item)
                if failed(item):  # The later inputs keep their elements.
                    break
            yield row[-1] if failed(row[-1]) else tuple(row)

    def one(row: tuple[Any, ...]) -> Element:
        return [x for source, item in zip(sources, row) for x in source.loader.one(item)]

    def batch(rows: list[Any]) -> Element:
        return [x for source, part in zip(sources, zip(*rows)) for x in source.loader.many([*part])]

    return Stream(items, Loader(one, batch))


def _grouped(source: Stream, size: Array, drop: Array, load: Callable[[Any], Element]) -> Stream:
    require(size > 0, "Batch size must be greater than zero.")

    def items(context: Context) -> Items:
        group: list[Any] = []
        full = int(size)
        for item in source.items(context):
            if failed(item):
                yield item
                if not isinstance(item, DeadlineExceededError):
                    group = []
                continue
            group.append(item)
            if len(group) == full:
                yield group
                group = []
        if group and not drop:
            yield group

    return streams.deferred(items, Loader(load))


@kernel("Batch")
def _batch(source: Stream, size: Array, drop: Array) -> Stream:
    return _grouped(source, size, drop, source.loader.many)


@kernel("PaddedBatch")
def _padded_batch(source: Stream, size: Array, drop: Array, *padding: Array) -> Stream:
    """`padding` has a shape and a value for each component in turn."""
    sizes = [[None if n < 0 else n for n in shape.tolist()] for shape in padding[0::2]]

    def load(group: list[Any]) -> Element:
        return list(
            map(
                batches.padded,
                zip(*source.loader.each(source.loader.one, group)),
                sizes,
                padding[1::2],
            )
        )

    return _grouped(source, size, drop, load)


@kernel("Unbatch")
def _unbatch(source: Stream) -> Stream:
    def rows(batch: Element) -> Items:
        message = "All components must have the same size in the 0th dimension"
        require(all(x.ndim and len(x) == len(batch[0]) for x in batch), message)
        return (batches.rows(batch, index) for index in range(len(batch[0])))

    return Stream(lambda context: streams.expanded(rows, source.elements(context)))


@kernel("Window")
def _window(source: Stream, size: Array, shift: Array, stride: Array, drop: Array) -> Stream:
    require(min(size, shift, stride) > 0, "Window size, shift and stride must be greater than zero")
    span, step = int((size - 1) * stride + 1), int(shift)

    def window(buffer: Any) -> Element:
        rows = list(itertools.islice(buffer, 0, None, int(stride)))
        error = next(filter(failed, rows), None)
        return error or [streams.listed([[x] for x in column]) for column in zip(*rows)]

    def items(context: Context) -> Items:
        buffer: collections.deque[Element] = collections.deque()
        owed = 0  # Elements to drop before the next window.
        for element in source.elements(context):
            if isinstance(element, DeadlineExceededError):
                yield element
                continue
            buffer.append(element)
            if len(buffer) == span and not owed:
                yield window(buffer)
                owed = step
            while owed and buffer:
                buffer.popleft()
                owed -= 1
        for start in range(0, 0 if drop else len(buffer), step):
            yield window(list(buffer)[start:])

    return Stream(items)


@kernel("Prefetch")
def _prefetch(source: Stream, buffer_size: Array) -> Stream:
    require(buffer_size >= AUTOTUNE, f"buffer_size must be >= 0 or set to AUTOTUNE ({AUTOTUNE})")
    size = _TUNED_BUFFER if buffer_size == AUTOTUNE else int(buffer_size)
    if not size:
        return source
    return Stream(lambda c: threads.prefetched(source.elements(c), size, c.session))


@kernel("Cache")
def _cache(source: Stream, filename: Array) -> Stream:
    """Only a pass that reaches the end without an error is kept."""
    whole: list[list[Element]] = []
    path = f"{os.fsdecode(filename.item())}.tfrecord"

    def in_memory(context: Context) -> Items:
        if whole:
            yield from whole[0]
            return
        seen = []
        for element in source.elements(context):
            seen.append(element)
            yield element
        if not any(map(failed, seen)):
            whole.append(seen)

    def pack(element: Element) -> bytes:
        parts = [batches.to_bytes(x) for x in element]
        return records.frame(batches.to_bytes(np.array(parts, object)))

    def on_disk(context: Context) -> Items:
        if os.path.exists(path):
            for record in records.read_records(path):
                yield [batches.from_bytes(part) for part in batches.from_bytes(record)]
            return
        with files.replacing(path) as file:
            for element in streams.raised(source.elements(context)):
                file.write(pack(element))
                yield element

    return Stream((lambda c: streams.until_error(on_disk(c))) if filename.item() else in_memory)


@kernel("IgnoreErrors")
def _ignore_errors(source: Stream) -> Stream:
    def items(context: Context) -> Items:
        for element in source.elements(dataclasses.replace(context, strict=True)):
            if not failed(element) or isinstance(element, DeadlineExceededError):
                yield element
            elif context.session.closed.is_set():
                yield CancelledError.of("Session has been closed.")

    return Stream(items)


@kernel("DirectedInterleave")
def _directed_interleave(choices: Stream, *sources: Stream) -> Stream:
    def items(context: Context) -> Items:
        live = {i: s.elements(context.branch((sources, i))) for i, s in enumerate(sources)}
        for (choice,) in streams.raised(choices.elements(context)):
            message = f"Selector index out of range: {choice} >= {len(sources)}"
            require(0 <= choice < len(sources), message)
            element = next(live.get(int(choice), iter(())), None)
            if element is not None:
                yield element
            elif live.pop(int(choice), None) and not live:
                return

    return Stream(lambda context: streams.until_error(items(context)))
