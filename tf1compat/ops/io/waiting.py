"""What queues and datasets share: waiting that a session can end, and seeded random words."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tf1compat.errors import CancelledError, DeadlineExceededError
from tf1compat.ops.randomness import philox

_PATIENCE = 0.1  # Seconds between looks at the session. Ctrl-C gets through then, on any system.


def check_open(session: Any) -> None:
    if session.closed.is_set():
        raise CancelledError.of("The operation was cancelled: Session has been closed.")


def wait(
    changed: threading.Condition, ready: Callable[[], Any], session: Any, deadline: float | None
) -> None:
    """Hold `changed` when calling this."""
    while not ready():
        check_open(session)
        left = _PATIENCE if deadline is None else deadline - time.monotonic()
        if left <= 0:
            raise DeadlineExceededError.of("Timed out waiting for notification")
        changed.wait(min(left, _PATIENCE))


def settled(seed: Any, seed2: Any) -> tuple[int, int]:
    """Two zeros ask for random seeds."""
    if seed or seed2:
        return int(seed) % 2**64, int(seed2) % 2**64
    return secrets.randbits(64), secrets.randbits(64)


def random_words(seed: int, seed2: int) -> Iterator[int]:
    start, count = 0, 16
    while True:
        blocks = np.arange(start, start + count, dtype=np.uint64)
        with np.errstate(over="ignore"):
            words = philox.rounds(np, np.uint64(seed), np.uint64(seed2), blocks)
        yield from words.ravel().tolist()
        start, count = start + count, min(4 * count, 4096)
