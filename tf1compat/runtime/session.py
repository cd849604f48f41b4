"""Session: the state of one graph, and `run`."""

from __future__ import annotations

import contextlib
import copy
import os
import time
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

import jax

from tf1compat.declarations import declare
from tf1compat.errors import InternalError, OpError
from tf1compat.graph.fetching import expanded
from tf1compat.graph.graph import Graph, defaults, pushed
from tf1compat.graph.nodes import Operation
from tf1compat.graph.scopes import get_default_graph
from tf1compat.runtime import hardware, profile, settings
from tf1compat.runtime.call import Call, fetch_key
from tf1compat.runtime.host import HostRun
from tf1compat.runtime.partial import PartialRun
from tf1compat.runtime.state import Resources, State

_MOST_CALLS = 512


class Session:
    """Runs parts of a graph, and holds its variables and queues."""

    sess_str = ""

    @declare(refuses="target", instead="To use several devices, pass `--devices N`.")
    def __init__(self, target: str = "", graph: Graph | None = None, config: Any = None) -> None:
        if graph is not None and not isinstance(graph, Graph):
            raise TypeError(f"graph must be a tf.Graph, but got {type(graph)}")
        self.graph, self._config = graph or get_default_graph(), config
        if config is not None:
            settings.apply_gpu_options(config.gpu_options)
        self._hides_gpus = config is not None and config.device_count.get("GPU") == 0
        self._timeout_ms = getattr(config, "operation_timeout_in_ms", 0)
        self._state, self._resources = State(), Resources()
        weakref.finalize(self, self._resources.close)
        self._calls: dict[Any, Call] = {}
        self._entered = contextlib.ExitStack()
        self._closed = False

    def run(
        self,
        fetches: Any,
        feed_dict: Mapping[Any, Any] | None = None,
        options: Any = None,
        run_metadata: Any = None,
    ) -> Any:
        feeds = expanded(feed_dict or {})
        try:
            with self._computing():
                run, key = self._start(options), (fetch_key(fetches), *feeds)
                call = self._calls.get(key) or self._plan(key, fetches, feeds)
                return call(run, feeds.values())
        except OpError as error:
            raise _presented(error)  # noqa: B904 (it is the same error)

    def _computing(self) -> contextlib.AbstractContextManager[Any]:
        return _on_the_cpu() if self._hides_gpus else jax.enable_x64(True)

    def _start(self, options: Any = None) -> HostRun:
        if self._closed:
            raise RuntimeError("Attempted to use a closed Session.")
        timeout_ms = (options and options.timeout_in_ms) or self._timeout_ms
        deadline = time.monotonic() + timeout_ms / 1000 if timeout_ms else None
        return HostRun(self._state, self._resources, deadline)

    def _plan(self, key: Any, fetches: Any, feeds: Mapping[Any, Any]) -> Call:
        with settings.measuring(profile.PLANNING, lambda: "new fetches or feeds"):
            call = Call(self.graph, fetches, feeds)
        with self._state.lock:
            if len(self._calls) >= _MOST_CALLS:
                del self._calls[next(iter(self._calls))]
            self._calls[key] = call
        return call

    def make_callable(
        self, fetches: Any, feed_list: Any = None, accept_options: bool = False
    ) -> Callable[..., Any]:
        def call(*feeds: Any, **options: Any) -> Any:
            return self.run(fetches, dict(zip(feed_list or (), feeds, strict=True)), **options)

        return call

    def partial_run_setup(self, fetches: Any, feeds: Any = None) -> PartialRun:
        keys = () if feeds is None else feeds if isinstance(feeds, list | tuple) else [feeds]
        return PartialRun(self.graph, fetches, keys)

    def partial_run(self, handle: PartialRun, fetches: Any, feed_dict: Any = None) -> Any:
        try:
            with self._computing():
                return handle(self._start(), fetches, expanded(feed_dict or {}))
        except OpError as error:
            raise _presented(error)  # noqa: B904 (it is the same error)

    def list_devices(self) -> list[Any]:
        return hardware.list_local_devices()

    @property
    def graph_def(self) -> Any:
        return self.graph.as_graph_def()

    def as_default(self) -> contextlib.AbstractContextManager[Self]:
        return pushed(defaults.sessions, self)

    def close(self) -> None:
        self._closed = True
        self._resources.close()
        # A run in another thread keeps the state that it began with.
        self._state, self._calls = State(), {}

    def __enter__(self) -> Self:
        self._entered.enter_context(self.graph.as_default())
        return self._entered.enter_context(self.as_default())

    def __exit__(self, *_: object) -> None:
        self._entered.close()
        self.close()


@contextlib.contextmanager
def _on_the_cpu() -> Iterator[None]:
    with jax.enable_x64(True), jax.default_device("cpu"):
        yield


def _presented(error: OpError) -> OpError:
    """The error names the line that built the op. Our frames and JAX's would bury that."""
    if isinstance(error, InternalError) or os.environ.get("TF1COMPAT_TRACEBACK"):
        return error
    vars(error).pop("__notes__", None)
    error.__cause__, error.__suppress_context__ = None, True
    return error.with_traceback(None)


class InteractiveSession(Session):
    """The default session from its creation until it is closed."""

    def __init__(self, target: str = "", graph: Graph | None = None, config: Any = None) -> None:
        super().__init__(target, graph, config)
        self._entered.enter_context(self.as_default())
        if graph is not None:
            self._entered.enter_context(graph.as_default())

    def close(self) -> None:
        super().close()
        self._entered.close()


# For the tools that port a model


def held_value(session: Session, variable: Operation) -> Any:
    """What the variable holds, with no run. None if it has not been initialized."""
    return session._state.snapshot(variable)


def twin(session: Session, values: Mapping[Operation, Any] | None = None) -> Session:
    """A session with variables of its own, which shares this one's queues and tables."""
    other = copy.copy(session)
    other._state = State()
    if values is None:
        values = {key: held_value(session, key) for key in list(session._state)}
    for key, value in values.items():
        if value is not None:
            other._state.store(key, value)
    return other


def forget_plans(session: Session) -> None:
    """For a caller that has changed ops of the graph."""
    session._calls = {}
