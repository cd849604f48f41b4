"""The kernels of datasets that call the user's functions."""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, with_inner_ops
from tf1compat.graph.registry import Array
from tf1compat.library.data import streams
from tf1compat.library.data.reordering import AUTOTUNE
from tf1compat.library.data.streams import Context, Items, Loader, Stream, failed, kernel
from tf1compat.ops.io import waiting
from tf1compat.ops.io.batches import Element
from tf1compat.runtime.functions import Function

_MOST_THREADS = 64
# These leave Python's lock for long enough that other threads gain from it.
_SLOW_OPS = {"PyFunc", "PyFuncStateless", "ReadFile", "DecodeJpeg", "DecodePng", "DecodeGif"}


def _count(parallel: Array) -> int:
    require(parallel > 0 or parallel == AUTOTUNE, "num_parallel_calls must be greater than zero.")
    return (os.cpu_count() or 1) if parallel == AUTOTUNE else int(parallel)


@kernel("Map")
def _map(op: Operation, source: Stream, parallel: Array = 1, *, function: Function) -> Stream:
    # A dataset that a function makes anew for each element goes on with one series of draws.
    is_timeless = function.is_timeless and not (function.program.seeded and op.block)
    is_slow = any(each.type in _SLOW_OPS for each in with_inner_ops(function.block.ops))
    workers = min(_count(parallel), _MOST_THREADS)
    workers = workers if is_slow and (is_timeless or not function.program.seeded) else 1
    if not is_timeless:
        return Stream(lambda c: streams.applied(function, source.elements(c), workers))
    loader = replace(source.loader, workers=max(workers, source.loader.workers))
    turns = itertools.count()

    def pairs(context: Context) -> Items:
        return streams.applied(lambda item: (item, next(turns)), source.items(context))

    def one(pair: tuple[Any, int]) -> Element:
        return function(loader.one(pair[0]), pair[1])

    batch = functools.partial(function.on_batch, source=loader)
    return streams.deferred(pairs, Loader(one, batch, loader.workers))


def _judged(source: Stream, predicate: Function, context: Context) -> Items:
    """Pairs of a verdict and an element, or an error."""

    def judge(element: Element) -> tuple[bool, Any]:
        waiting.check_open(context.session)
        return bool(predicate(element)[0]), element

    results = streams.applied(judge, source.elements(context))
    return ((True, result) if failed(result) else result for result in results)


@kernel("Filter")
def _filter(source: Stream, *, function: Function) -> Stream:
    return Stream(lambda context: (x for kept, x in _judged(source, function, context) if kept))


@kernel("TakeWhile")
def _take_while(source: Stream, *, function: Function) -> Stream:
    def items(context: Context) -> Items:
        pairs = itertools.takewhile(lambda pair: pair[0], _judged(source, function, context))
        return (element for _, element in pairs)

    return Stream(items)


def _opener(function: Function, context: Context) -> Callable[[Element], Items]:
    return lambda element: function(element)[0].elements(context.fresh())


@kernel("FlatMap")
def _flat_map(source: Stream, *, function: Function) -> Stream:
    return Stream(lambda c: streams.expanded(_opener(function, c), source.elements(c)))


@kernel("Interleave")
def _interleave(source: Stream, cycle: Array, block: Array, *, function: Function) -> Stream:
    require(cycle > 0 or cycle == AUTOTUNE, "`cycle_length` must be > 0")
    require(block > 0, "`block_length` must be > 0")

    def items(context: Context) -> Items:
        inputs = streams.applied(_opener(function, context), source.elements(context))
        slots: list[Any] = [None] * _count(cycle)
        idle = 0
        for place in itertools.cycle(range(len(slots))):
            if slots[place] is None:
                part = next(inputs, None)
                slots[place] = iter([part]) if failed(part) else part
            idle = 0 if slots[place] else idle + 1
            if idle == len(slots):
                return
            for _ in range(block if slots[place] else 0):
                if (element := next(slots[place], None)) is None:
                    slots[place] = None
                    break
                yield element

    return Stream(items)


@kernel("Scan")
def _scan(source: Stream, *initial: Any, function: Function) -> Stream:
    def items(context: Context) -> Items:
        state = list(initial)

        def step(element: Element) -> Element:
            results = function([*state, *element])
            state[:] = results[: len(state)]
            return results[len(state) :]

        return streams.applied(step, source.elements(context))

    return Stream(items)


@kernel("Reduce")
def _reduce(run: Any, source: Stream, *initial: Any, function: Function) -> list[Any]:
    state = list(initial)
    for element in streams.raised(source.elements(Context(run.session))):
        state = function([*state, *element])
    return state


@kernel("SingleElement")
def _single_element(run: Any, source: Stream) -> Element:
    found = list(itertools.islice(streams.raised(source.elements(Context(run.session))), 2))
    require(bool(found), "Dataset was empty.")
    require(len(found) == 1, "Dataset had more than one element.")
    return found[0]


@kernel("Unique")
def _unique(source: Stream) -> Stream:
    def items(context: Context) -> Items:
        seen = set()
        for element in source.elements(context):
            if failed(element):
                yield element
            elif (key := (element[0].shape, *element[0].flat)) not in seen:
                seen.add(key)
                yield element

    return Stream(items)


@kernel("GroupByWindow")
def _group_by_window(source: Stream, *, key: Function, size: Function, reduce: Function) -> Stream:
    def windows(context: Context) -> Items:
        groups: dict[int, tuple[int, Array, list[Element]]] = {}

        def add(element: Element) -> Any:
            (label,) = key(element)
            if int(label) not in groups:
                full = int(size([label])[0])
                require(full > 0, f"Window size must be greater than zero, but got {full}.")
                groups[int(label)] = full, label, []
            full, _, group = groups[int(label)]
            group.append(element)
            return len(group) == full and window(int(label))

        def window(label: int) -> Element:
            _, value, group = groups.pop(label)
            return [value, streams.listed(group)]

        yield from filter(None, streams.applied(add, source.elements(context)))
        yield from map(window, sorted(groups))

    return Stream(lambda context: streams.expanded(_opener(reduce, context), windows(context)))


@kernel("GroupByReducer")
def _group_by_reducer(
    source: Stream, *, key: Function, start: Function, reduce: Function, finish: Function
) -> Stream:
    def items(context: Context) -> Items:
        states: dict[int, Element] = {}
        for element in streams.raised(source.elements(context)):
            (label,) = key(element)
            states[int(label)] = reduce([*(states.get(int(label)) or start([label])), *element])
        yield from (finish(states[label]) for label in sorted(states))

    return Stream(lambda context: streams.until_error(items(context)))
