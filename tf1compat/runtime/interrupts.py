"""Signals, timeouts and the program's end, while a step is on its way.

A handler must never see a variable whose only copy is inside compiled code, or half a step. So
handlers wait for the step, and a loop looks now and then whether it should give up.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` wraps it in enums, at 10 µs a call.
import contextlib
import itertools
import threading
import time
from typing import Any

import numpy as np

from tf1compat.errors import DeadlineExceededError

UNWATCHED = contextlib.nullcontext()
TIMED_OUT = "Timed out waiting for notification"
exiting = threading.Event()

_SIGNALS = sorted(_signal.valid_signals())
_FIRST_TRIPS = 256  # Before a compiled loop first looks. A look costs about 0.1 ms.
_PACE = 0.05  # Seconds from one look to the next.
_watches: dict[int, Watch] = {}  # By thread.


class Watch:
    def __init__(self, deadline: float | None) -> None:
        self.deadline, self.thread = deadline, threading.get_ident()
        self.handlers: dict[int, Any] = {}
        self.caught: dict[int, Any] = {}
        self._trips, self._looked = _FIRST_TRIPS, time.monotonic()

    def __enter__(self) -> None:
        is_outermost = _watches.setdefault(self.thread, self) is self
        if is_outermost and self.thread == threading.main_thread().ident:
            found = list(map(_signal.getsignal, _SIGNALS))
            self.handlers = dict(itertools.compress(zip(_SIGNALS, found), map(callable, found)))
            for number in self.handlers:
                _signal.signal(number, self.caught.__setitem__)

    def __exit__(self, *_: object) -> None:
        if _watches.get(self.thread) is self:
            del _watches[self.thread]
        for number, handler in self.handlers.items():
            _signal.signal(number, handler)
        if self.caught:
            with contextlib.ExitStack() as handlers:  # One that raises does not stop the others.
                for number, frame in reversed(self.caught.items()):
                    handlers.callback(self.handlers[number], number, frame)

    def is_over(self) -> bool:
        is_ctrl_c = any(self.handlers[n] is _signal.default_int_handler for n in [*self.caught])
        is_late = self.deadline is not None and time.monotonic() > self.deadline
        return is_ctrl_c or is_late or (exiting.is_set() and not self.handlers)

    def more_trips(self) -> int:
        now = time.monotonic()
        trips = self._trips * min(16, _PACE / max(now - self._looked, 1e-9))
        self._trips, self._looked = min(int(trips) + 1, 2**30), now
        return 0 if self.is_over() else self._trips


def check(deadline: float | None = None) -> None:
    """For a loop in Python to call on each trip."""
    watch = _watches.get(threading.get_ident())
    if (watch and watch.is_over()) or (deadline is not None and time.monotonic() > deadline):
        raise DeadlineExceededError.of(TIMED_OUT)


def allowance() -> np.ndarray:
    """What compiled loops count down: this thread's name, and the trips until the next look."""
    return np.array([threading.get_ident(), _FIRST_TRIPS], np.int64)


def renewed(used: Any) -> np.int32:
    """Called from compiled code. It gives no more trips if the run should end."""
    thread = int(np.asarray(used).view(np.int64)[0])
    return np.int32(_watches[thread].more_trips())
