"""Working ahead of a pipeline's consumer, in threads that end with their iterator or session."""

from __future__ import annotations

import atexit
import collections
import contextlib
import threading
from typing import Any

from tf1compat.errors import CancelledError, DeadlineExceededError
from tf1compat.library.data.streams import Items
from tf1compat.ops.io import waiting

_END = object()


class _Caller(threading.local):
    deadline: float | None = None  # That of the run for which this thread gets an element.


caller = _Caller()


class _Producer(threading.Thread):
    def __init__(self, items: Items, size: int, session: Any) -> None:
        super().__init__(name="tf.data prefetch", daemon=True)
        self.items, self.size, self.session = items, size, session
        self.buffer: collections.deque[Any] = collections.deque()
        self.changed, self.dismissed = threading.Condition(), False
        self.crash: BaseException | None = None

    def run(self) -> None:
        try:
            with contextlib.suppress(CancelledError):
                for item in self.items:
                    self._put(item)
                    with self.changed:
                        waiting.wait(self.changed, self._may_go_on, self.session, None)
                    if self.dismissed:
                        break
        except BaseException as error:
            self.crash = error
        self.items = iter(())  # Lets go of files, and of the threads further up.
        self._put(_END)

    def _may_go_on(self) -> bool:
        return len(self.buffer) < self.size or self.dismissed

    def _put(self, item: Any) -> None:
        with self.changed:
            self.buffer.append(item)
            self.changed.notify()

    def take(self) -> Any:
        with self.changed:
            try:
                waiting.wait(self.changed, lambda: self.buffer, self.session, caller.deadline)
            except (CancelledError, DeadlineExceededError) as error:
                return error
            self.changed.notify()
            return self.buffer.popleft()


@atexit.register
def _dismiss_producers() -> None:
    """A daemon thread that is inside XLA when the interpreter ends would abort the process."""
    producers = [thread for thread in threading.enumerate() if isinstance(thread, _Producer)]
    for producer in producers:
        producer.session.closed.set()
        producer.dismissed = True
    for producer in producers:
        producer.join(1)


def prefetched(items: Items, size: int, session: Any) -> Items:
    producer = _Producer(items, size, session)
    del items
    producer.start()
    try:
        while (item := producer.take()) is not _END:
            yield item
    finally:
        producer.dismissed = True
    if producer.crash:
        raise producer.crash
