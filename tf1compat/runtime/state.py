"""What a session remembers between runs."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from tf1compat.errors import FailedPreconditionError
from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array


class State(dict[Operation, Array]):
    """The value of each variable, None before its first, and the private state of random ops.

    Compiled code takes over the buffers that it updates. So hold `lock` from reading a buffer
    until its successor is stored, and keep only snapshots beyond that.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()

    def __missing__(self, key: Operation) -> Array:
        first = key.definition.initial_state
        return self.setdefault(key, first(key)) if first else None

    def snapshot(self, key: Operation) -> Array:
        with self.lock:
            value = self[key]
            if not isinstance(value, jax.Array):
                return value
            # A NumPy view is free on the CPU, and keeps the buffer from being taken over.
            return np.asarray(value) if on_cpu() else jax.device_put(value, may_alias=False)

    def store(self, key: Operation, value: Array) -> None:
        value = np.array(value)
        if not key.definition.initial_state and value.dtype != object:
            value = jax.device_put(value)
        with self.lock:
            self[key] = value


def on_cpu() -> bool:
    return jax.default_backend() == "cpu"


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
