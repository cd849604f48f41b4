"""The kernels of queues."""

from __future__ import annotations

import collections
import contextlib
import heapq
import itertools
import math
import threading
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from tf1compat.errors import CancelledError, OutOfRangeError
from tf1compat.graph import shapes
from tf1compat.graph.evaluation import HostEvaluator, require
from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules
from tf1compat.ops.io import batches, waiting
from tf1compat.ops.io.batches import Element
from tf1compat.ops.io.host_objects import define_object, define_twins


class Queue:
    """First in, first out. A dequeue takes all that it wants at once, or nothing.

    So a timeout or Ctrl-C loses no element. The queue stretches for one that wants more than fits.
    """

    def __init__(self, op: Operation) -> None:
        self.attrs, self.label = op.attrs, f"{op.type.removesuffix('V2')} '{op.name}'"
        self.types, self.dims = op.attrs["component_types"], op.attrs["shapes"]
        self.capacity = math.inf if op.attrs["capacity"] < 0 else op.attrs["capacity"]
        self.reserve = op.attrs.get("min_after_dequeue", 0)
        self.items: Any = collections.deque()
        self.closed = self.cancelled = False
        self._offers: list[collections.deque[Element]] = []  # What waiting enqueues still hold.
        self._wanted: list[int] = []  # The counts that waiting dequeues ask for.
        lock = threading.Lock()
        self._accepted, self._filled = threading.Condition(lock), threading.Condition(lock)

    def push(self, element: Element) -> None:
        self.items.append(element)

    def pop(self) -> Element:
        return self.items.popleft()

    def join(self, elements: list[Element]) -> Element:
        return batches.stacked(elements)

    def _settle(self) -> None:
        """Move offered elements in, and wake only those who can now go on."""
        room = max(self.capacity, max(self._wanted, default=0) + self.reserve)
        while self._offers and len(self.items) < room:
            self.push(self._offers[0].popleft())
            if not self._offers[0]:
                del self._offers[0]
                self._accepted.notify_all()
        if self._wanted and self._can_serve(min(self._wanted)):
            self._filled.notify_all()

    def _can_serve(self, count: int) -> bool:
        return len(self.items) >= count + self.reserve or (self.closed and not self._offers)

    @contextlib.contextmanager
    def offering(self, run: HostEvaluator, elements: Iterable[Element]) -> Iterator[None]:
        """Leaving this waits until all the elements are in."""
        offer = collections.deque(elements)
        try:
            with self._accepted:
                if self.closed:
                    raise CancelledError.of(f"{self.label} is closed.")
                self._offers += [offer] if offer else []
                self._settle()
            yield
            with self._accepted:
                waiting.wait(
                    self._accepted, lambda: not offer or self.cancelled, run.session, run.deadline
                )
        finally:
            with self._accepted:
                self._offers = [other for other in self._offers if other is not offer]
        if offer:
            raise CancelledError.of(f"{self.label} is closed.")

    def dequeue(self, run: HostEvaluator, count: int, or_fewer: bool = False) -> list[Element]:
        with self._filled:
            self._wanted.append(count)
            try:
                self._settle()
                waiting.wait(
                    self._filled, lambda: self._can_serve(count), run.session, run.deadline
                )
            finally:
                self._wanted.remove(count)
            size = len(self.items)
            if size < (1 if or_fewer else count):
                raise OutOfRangeError.of(
                    f"{self.label} is closed and has insufficient elements "
                    f"(requested {count}, current size {size})"
                )
            taken = [self.pop() for _ in range(min(count, size))]
            self._settle()
            return taken

    def close(self, cancel: bool) -> None:
        with self._filled:
            self.closed = True
            if cancel:
                self.cancelled, self._offers = True, []
            self._accepted.notify_all()
            self._filled.notify_all()

    def checked(self, values: list[Array], skipped: int) -> list[Array]:
        """Copies, because the user may refill a fed array. `skipped` axes are not an element's."""
        for index, (value, dims) in enumerate(zip(values, self.dims)):
            if not shapes.compatible(value.shape[skipped:], dims):
                expected = shapes.show((*value.shape[:skipped], *dims))
                got = shapes.show(value.shape)
                message = f"Shape mismatch in tuple component {index}."
                require(False, f"{message} Expected {expected}, got {got}")
        return [np.array(value) for value in values]


class _PaddingQueue(Queue):
    def join(self, elements: list[Element]) -> Element:
        fillers = (batches.zero(dtype.numpy) for dtype in self.types)
        return list(map(batches.padded, zip(*elements), self.dims, fillers))


class _ShuffleQueue(Queue):
    def __init__(self, op: Operation) -> None:
        super().__init__(op)
        message = f"min_after_dequeue {self.reserve} must be < capacity {self.capacity}"
        require(self.reserve < self.capacity, message)
        self.items = []
        self._words = waiting.random_words(*waiting.settled(op.attrs["seed"], op.attrs["seed2"]))

    def pop(self) -> Element:
        items, index = self.items, next(self._words) % len(self.items)
        items[index], items[-1] = items[-1], items[index]
        return items.pop()


class _PriorityQueue(Queue):
    def __init__(self, op: Operation) -> None:
        super().__init__(op)
        self.items, self._arrivals = [], itertools.count()
        self.dims = self.dims and ((), *self.dims)

    def push(self, element: Element) -> None:
        heapq.heappush(self.items, (int(element[0]), next(self._arrivals), element))

    def pop(self) -> Element:
        return heapq.heappop(self.items)[-1]


def _enqueue(op: Operation, run: HostEvaluator, queue: Queue, elements: Iterable[Element]) -> None:
    """If a dequeue of the same run is yet to make room, the wait is left to the end of the run."""
    with contextlib.ExitStack() as now:
        ending = now if op.attrs.get("waits", True) else run.unfinished
        ending.enter_context(queue.offering(run, elements))


def _enqueue_one(op: Operation, run: HostEvaluator, queue: Queue, values: list[Array]) -> None:
    _enqueue(op, run, queue, [queue.checked(values, 0)])


def _enqueue_many(op: Operation, run: HostEvaluator, queue: Queue, values: list[Array]) -> None:
    message = "All input tensors must have the same size in the 0th dimension."
    require(all(x.ndim and len(x) == len(values[0]) for x in values), message)
    columns = queue.checked(values, 1)
    _enqueue(op, run, queue, (batches.rows(columns, index) for index in range(len(columns[0]))))


def _dequeue_many(op: Operation, run: HostEvaluator, queue: Queue, count: Array) -> Element:
    require(count >= 0, f"DequeueManyOp requested {count} < 0 elements")
    message = "DequeueMany and DequeueUpTo require the components to have specified shapes."
    require(bool(queue.dims), message)
    if not count:
        pairs = zip(queue.dims, op.outputs)
        return [np.empty((0, *(n or 0 for n in dims)), t.dtype.numpy) for dims, t in pairs]
    return queue.join(queue.dequeue(run, int(count), or_fewer="UpTo" in op.type))


def _close(queue: Queue, *, cancel_pending_enqueues: bool) -> None:
    queue.close(cancel_pending_enqueues)


def _select(index: Array, *queues: Queue) -> Queue:
    rules.check_indices(np, index, len(queues))
    return queues[int(index)]


define_object("FIFOQueue", Queue)
define_object("PaddingFIFOQueue", _PaddingQueue)
define_object("RandomShuffleQueue", _ShuffleQueue)
define_object("PriorityQueue", _PriorityQueue)
define("SelectQueue", _select, rules.scalar, host=True, gradient=None)
define_twins("QueueEnqueue", _enqueue_one, flow=1)
define_twins("QueueEnqueueMany", _enqueue_many, flow=1)
define_twins("QueueDequeue", lambda run, queue: queue.dequeue(run, 1)[0], flow=-1)
define_twins("QueueDequeueMany QueueDequeueUpTo", _dequeue_many, flow=-1)
define_twins("QueueClose", _close)
define_twins("QueueIsClosed", lambda queue: queue.closed, rules.scalar)
define_twins("QueueSize", lambda queue: min(len(queue.items), queue.capacity), rules.scalar)
