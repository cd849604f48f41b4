"""Holding back Ctrl-C while the only copy of a variable is on its way through compiled code."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` wraps it in enums, at 10 µs a step.
import contextlib
import threading
from typing import Any

ALLOWED = contextlib.nullcontext()


class Deferred(threading.local):
    handler: Any = None
    caught: Any = None

    def __enter__(self) -> None:
        self.handler = self.caught = None
        if threading.get_ident() == threading.main_thread().ident:
            self.handler = _signal.getsignal(_signal.SIGINT)
            if callable(self.handler):
                _signal.signal(_signal.SIGINT, self._catch)

    def _catch(self, *arguments: Any) -> None:
        self.caught = arguments

    def __exit__(self, *_: object) -> None:
        if callable(self.handler):
            _signal.signal(_signal.SIGINT, self.handler)
            if self.caught:
                self.handler(*self.caught)
