"""Stopping several threads together, and passing on the error that stopped them."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tf1compat.errors import OutOfRangeError

_log = logging.getLogger("tensorflow")


class Coordinator:
    """Lets threads stop together, and keeps the error that made them."""

    def __init__(self, clean_stop_exception_types: Iterable[type] | None = None) -> None:
        given = clean_stop_exception_types
        self._harmless = (OutOfRangeError,) if given is None else tuple(given)
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._threads: set[threading.Thread] = set()
        self._error: BaseException | None = None
        self.joined = False

    def request_stop(self, ex: Any = None) -> None:
        """`ex` is an exception or `sys.exc_info()`. Only the first request's error is kept."""
        error = ex[1] if isinstance(ex, tuple) else ex
        if isinstance(error, self._harmless):
            error = None
        with self._lock:
            if self.joined and error is not None:  # Nobody is left to report it to.
                raise error
            if not self._stop.is_set():
                if error is not None:
                    _log.info("Error reported to Coordinator: %s, %s", type(error), error)
                self._error = error
                self._stop.set()

    def clear_stop(self) -> None:
        with self._lock:
            self.joined, self._error = False, None
            self._stop.clear()

    def should_stop(self) -> bool:
        return self._stop.is_set()

    def wait_for_stop(self, timeout: float | None = None) -> bool:
        return self._stop.wait(timeout)

    @contextmanager
    def stop_on_exception(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self.request_stop(error)

    def register_thread(self, thread: threading.Thread) -> None:
        with self._lock:
            self._threads.add(thread)

    def raise_requested_exception(self) -> None:
        if self._error is not None:
            raise self._error

    def join(
        self,
        threads: Iterable[threading.Thread] | None = None,
        stop_grace_period_secs: float = 120,
        ignore_live_threads: bool = False,
    ) -> None:
        """Waits for the threads, though only for the grace period once a stop is requested."""
        with self._lock:
            awaited = self._threads.union(threads or ())
        stragglers = [thread.name for thread in self._outlasting(awaited, stop_grace_period_secs)]
        with self._lock:
            self.joined, self._threads = True, set()
        self.raise_requested_exception()
        if stragglers and not ignore_live_threads:
            raise RuntimeError(
                f"Coordinator stopped with threads still running: {' '.join(stragglers)}"
            )

    def _outlasting(self, threads: set[threading.Thread], grace: float) -> list[threading.Thread]:
        deadline, latest_start = math.inf, time.monotonic() + 1
        for thread in threads:
            # TFLearn joins its workers from one thread while another is still starting them.
            while getattr(thread, "ident", 0) is None and time.monotonic() < latest_start:
                if self.wait_for_stop(0.001):
                    break
            while thread.is_alive() and (now := time.monotonic()) < deadline:
                if self.should_stop():
                    deadline = min(deadline, now + grace)
                thread.join(min(deadline - now, 0.05))
        return [thread for thread in threads if thread.is_alive()]


class LooperThread(threading.Thread):
    """Calls `target`, or its own `run_loop`, again and again until the coordinator stops."""

    def __init__(
        self,
        coord: Coordinator,
        timer_interval_secs: float | None,
        target: Callable[..., Any] | None = None,
        args: Any = None,
        kwargs: Any = None,
    ) -> None:
        if not isinstance(coord, Coordinator):
            raise ValueError(f"'coord' argument must be a Coordinator: {coord}")
        if target is None and (args or kwargs):
            raise ValueError("'args' and 'kwargs' argument require that you also pass 'target'")
        super().__init__(daemon=True)
        self._coord, self._timer_interval_secs = coord, timer_interval_secs
        self._step = lambda: target and target(*args or (), **kwargs or {})
        coord.register_thread(self)

    @staticmethod
    def loop(
        coord: Coordinator,
        timer_interval_secs: float | None,
        target: Callable[..., Any],
        args: Any = None,
        kwargs: Any = None,
    ) -> LooperThread:
        thread = LooperThread(coord, timer_interval_secs, target, args, kwargs)
        thread.start()
        return thread

    def run(self) -> None:
        with self._coord.stop_on_exception():
            self.start_loop()
            due = time.monotonic()
            while not self._coord.wait_for_stop(due - time.monotonic()):
                due += self._timer_interval_secs or 0
                self.run_loop()
            self.stop_loop()

    def start_loop(self) -> None:
        """For subclasses: called before the first pass."""

    def run_loop(self) -> None:
        self._step()

    def stop_loop(self) -> None:
        """For subclasses: called after the last pass."""
