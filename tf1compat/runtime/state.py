"""What a session remembers between runs."""

from __future__ import annotations

import atexit
import contextlib
import functools
import sys
import threading
import time
import weakref
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tf1compat.errors import FailedPreconditionError
from tf1compat.graph.nodes import Operation
from tf1compat.graph.platforms import on_cpu
from tf1compat.graph.registry import Array
from tf1compat.runtime import interrupts, placement

_LARGE_TABLE = 1 << 20  # Bytes. A smaller one is quickly copied.
_FEWEST_ROWS = 256


class State(dict[Operation, Array]):
    """The value of each variable, None before its first, and the private state of random ops.

    Compiled code takes over the buffers that it updates. So hold `lock` from reading a buffer
    until its successor is stored, and keep only snapshots and loans beyond that.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.on_host: set[Operation] = set()  # Held in NumPy until compiled code needs them.
        self.borrowers: list[int] = []  # Threads that compute with buffers, outside the lock.
        self._returned = threading.Condition()
        _states[id(self)] = self

    def __missing__(self, key: Operation) -> Array:
        if not key.definition.initial_state:
            return None
        with self.lock:
            self.on_host.add(key)
            return self.setdefault(key, key.definition.initial_state(key))

    def lend(self) -> contextlib.ExitStack:
        """Under the lock: no buffer is taken over until the result has been exited."""
        loan = contextlib.ExitStack()
        loan.callback(self._take_back)
        self.borrowers.append(threading.get_ident())
        return loan

    def _take_back(self) -> None:
        with self._returned:
            self.borrowers.remove(threading.get_ident())
            self._returned.notify_all()

    def await_returns(self, timeout: float | None = None) -> None:
        """Under the lock. A signal's handler does not wait for the run that it interrupts."""
        with self._returned:
            self._returned.wait_for(lambda: {*self.borrowers} <= {threading.get_ident()}, timeout)

    def snapshot(self, key: Operation) -> Array:
        with self.lock:
            value = self[key]
            if not isinstance(value, jax.Array):
                return value
            # A NumPy view is free on the CPU, and keeps the buffer from being taken over.
            return np.asarray(value) if on_cpu() else jnp.copy(value)

    def store(self, key: Operation, value: Array) -> None:
        if value.flags.writeable or not value.flags.owndata:
            value = np.array(value)
        with self.lock:
            self.on_host.add(key)
            self[key] = value
            if placement.spans_processes() and value.dtype != object:
                self.to_device([key])  # That is where the processes come to agree.

    def writable(self, key: Operation) -> np.ndarray:
        """The value in NumPy, to change in place under the lock. It is copied only if shared."""
        shared = sys.getrefcount(self[key]) > 2
        if shared or key not in self.on_host or not self[key].flags.writeable:
            self.on_host.add(key)
            self[key] = np.array(initialized(self[key], key))
        return self[key]

    def scatter_on_device(self, key: Operation, rows: Any, updates: Array, how: str) -> bool:
        """Change a few rows of a large table where it is, if compiled code holds it."""
        table = self[key]
        if key in self.on_host or table is None or table.nbytes < _LARGE_TABLE:
            return False
        if not isinstance(rows, np.ndarray) or placement.is_spread():
            return False
        # With few lengths there is little to compile. The added rows are out of bounds.
        spare = max(1 << (rows.size - 1).bit_length(), _FEWEST_ROWS) - rows.size
        updates = np.broadcast_to(updates, rows.shape + table.shape[1:]).reshape(
            -1, *table.shape[1:]
        )
        rows = np.pad(rows.ravel().astype(np.int64), (0, spare), constant_values=len(table))
        updates = np.pad(updates.astype(table.dtype), [(0, spare), *[(0, 0)] * (table.ndim - 1)])
        self.await_returns()
        with interrupts.Watch(None):
            self[key] = _scattered(table, rows, updates, how)
        return True

    def to_device(self, keys: list[Operation]) -> list[Array]:
        for key in filter(self.on_host.__contains__, keys):
            self[key] = placement.to_device(self[key])
            self.on_host.remove(key)
        return [self[key] for key in keys]


@functools.partial(jax.jit, static_argnums=3, donate_argnums=0)
def _scattered(table: Array, rows: Array, updates: Array, how: str) -> Array:
    return getattr(table.at[rows], how)(updates, mode="drop")


_states: weakref.WeakValueDictionary[int, State] = weakref.WeakValueDictionary()


@atexit.register
def _park_threads() -> None:
    """A daemon thread that is inside XLA when Python ends aborts the process. Keep them out."""
    if threading.active_count() > 1:
        interrupts.exiting.set()
        for state in list(_states.values()):
            state.lock.acquire(timeout=60)
            state.await_returns(timeout=60)
        time.sleep(0.02)  # For those that are copying their last results.


def initialized(value: Array, variable: Operation) -> Array:
    if value is None:
        message = f"Attempting to use uninitialized value {variable.name}"
        raise FailedPreconditionError.of(message, variable)
    return value


class Resources:
    """A session's queues, tables and iterators, and the means to wake what waits on them."""

    def __init__(self) -> None:
        self.closed = threading.Event()
        self.on_close: list[Callable[[], Any]] = []
        self._objects: dict[Any, Any] = {}
        self._lock = threading.RLock()

    def get(self, key: Any, make: Callable[[], Any]) -> Any:
        with self._lock:
            if key not in self._objects:
                self._objects[key] = make()
            return self._objects[key]

    def close(self) -> None:
        self.closed.set()
        while self.on_close:
            self.on_close.pop()()
        self._objects.clear()
