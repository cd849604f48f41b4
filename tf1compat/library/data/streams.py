"""A dataset's value while the graph runs: a Stream of *items*, and a Loader that makes elements.

An item is whatever is cheapest to pass along: a row's number, a record, a list of those. Shuffling,
repeating and batching move items, so a batch of slices is one gather, however it was reached.
An error travels as an item too, because a pipeline goes on after one, and a generator would not.
"""

from __future__ import annotations

import collections
import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tf1compat.errors import OpError
from tf1compat.graph import dtypes
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.graph.registry import Array, define
from tf1compat.ops.control import blocks
from tf1compat.ops.io import batches
from tf1compat.ops.io.batches import Element
from tf1compat.runtime.functions import Function

Items = Iterator[Any]
_WORTH_A_THREAD = 3e-3  # Seconds.


@dataclass(frozen=True)
class Context:
    """What one iterator's passes over a dataset share."""

    session: Any
    optimized: bool = False  # TensorFlow would rewrite the pipeline, which changes seeded orders.
    strict: bool = False  # Errors are being passed over, so each must arise where it belongs.
    memory: dict[Any, Any] = field(default_factory=dict)

    def fresh(self) -> Context:
        return replace(self, memory={})

    def branch(self, key: Any) -> Context:
        return replace(self, memory=self.memory.setdefault(key, {}))


@dataclass(frozen=True)
class Loader:
    one: Callable[[Any], Element]
    batch: Callable[[list[Any]], Element] | None = None  # A shortcut for `many`.
    workers: int = 1

    def each(self, function: Callable[[Any], Element], items: list[Any]) -> list[Element]:
        """In threads, if an item takes long enough. Otherwise they only fight for Python's lock."""
        start, first = time.thread_time(), function(items[0])
        workers = self.workers if time.thread_time() - start > _WORTH_A_THREAD else 1
        return [first, *raised(applied(function, items[1:], workers))]

    def many(self, items: list[Any]) -> Element:
        return self.batch(items) if self.batch else batches.stacked(self.each(self.one, items))


AS_THEY_ARE = Loader(lambda element: element)


def scalars(dtype: Any) -> Loader:
    """For items that are Python numbers or bytes."""

    def load(items: Any) -> Element:
        return [np.array(items, dtype)]

    return Loader(load, load)


@dataclass(frozen=True, eq=False)
class Stream:
    items: Callable[[Context], Items]
    loader: Loader = AS_THEY_ARE
    # For a shuffle: the order that it has when `repeat` follows at once.
    fused: Callable[[Context], Items] | None = None

    def elements(self, context: Context) -> Items:
        items = self.items(context)
        return (
            items
            if self.loader is AS_THEY_ARE
            else applied(self.loader.one, items, self.loader.workers)
        )


@dataclass
class _Loaded:
    element: Element


def deferred(items: Callable[[Context], Items], loader: Loader) -> Stream:
    """A stream whose loader may fail. A strict context has it load each item at once."""

    def load(item: Any) -> _Loaded:
        return _Loaded(loader.one(item))

    def one(item: Any) -> Element:
        return item.element if type(item) is _Loaded else loader.one(item)

    def batch(group: list[Any]) -> Element:
        is_loaded = type(group[0]) is _Loaded
        return batches.stacked(list(map(one, group))) if is_loaded else loader.many(group)

    return Stream(
        lambda c: applied(load, items(c), loader.workers) if c.strict else items(c),
        Loader(one, batch, loader.workers),
    )


def listed(elements: Sequence[Element]) -> Stream:
    return Stream(lambda context: iter(elements))


def failed(item: Any) -> bool:
    return isinstance(item, OpError)


def attempt(function: Callable[[Any], Any], item: Any) -> Any:
    try:
        return item if isinstance(item, OpError) else function(item)
    except OpError as error:
        return error


def applied(function: Callable[[Any], Any], items: Iterable[Any], workers: int = 1) -> Items:
    if workers > 1:
        return _applied_in_parallel(function, iter(items), workers)
    return map(attempt, itertools.repeat(function), items)


def _applied_in_parallel(function: Callable[[Any], Any], items: Items, workers: int) -> Items:
    """The results keep their order."""
    pool = ThreadPoolExecutor(workers, "tf.data map")
    try:
        futures = (pool.submit(attempt, function, item) for item in items)
        pending = collections.deque(itertools.islice(futures, workers))
        while pending:
            result = pending.popleft().result()
            pending.extend(itertools.islice(futures, 1))
            yield result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def until_error(items: Iterable[Any]) -> Items:
    try:
        yield from items
    except OpError as error:
        yield error


def expanded(function: Callable[[Any], Iterable[Any]], items: Iterable[Any]) -> Items:
    """All that `function` gives for each item. An error ends only that item's part."""
    for part in applied(function, items):
        yield from [part] if failed(part) else until_error(part)


def raised(items: Iterable[Any]) -> Items:
    for item in items:
        if failed(item):
            raise item
        yield item


def _live_inputs(op: Operation) -> list[int]:
    """A function reads a resource variable at each call, and any variable that it changes."""
    captured = list(enumerate(op.inputs))[op.attrs["leading"] :]
    handles = [i for i, t in captured if t.variable and t.dtype is dtypes.resource]
    return sorted({*handles, *blocks.live_inputs(op)})


def _kept(tensor: Tensor, value: Any) -> Any:
    """A copy of what may be a fed array, which its owner is free to change after the run."""
    return value.copy() if isinstance(value, np.ndarray) and value is not tensor.literal else value


def kernel(kind: str) -> Callable[[Callable[..., Any]], Any]:
    """Defines the op `<kind>Stream`. Attributes arrive by name, and blocks as Functions."""

    def register(make: Callable[..., Any]) -> Callable[..., Any]:
        wanted = make.__code__.co_varnames[: make.__code__.co_argcount]

        def compute(op: Operation, run: Any, *inputs: Array) -> Any:
            leading, captured = blocks.split_inputs(op, [*map(_kept, op.inputs, inputs)])
            attrs = {k: v for k, v in op.attrs.items() if k != "leading" and k[0] != "_"}
            for name, value in attrs.items():
                if isinstance(value, Block):
                    attrs[name] = Function(run, value, captured, bool(_live_inputs(op)))
            if op.block is None:  # Each initialization starts its random ops afresh.
                for key in op.written_state():
                    if first := key.definition.initial_state:
                        run.own(key).write(first(key))
            extras = [{"op": op, "run": run}[name] for name in wanted if name in ("op", "run")]
            return make(*extras, *leading, **attrs)

        define(f"{kind}Stream", compute, host=True, gradient=None, refs=_live_inputs)
        return make

    return register
