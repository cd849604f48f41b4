"""The threads that fill queues."""

from __future__ import annotations

import atexit
import contextlib
import logging
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from tf1compat.errors import OpError, OutOfRangeError
from tf1compat.formats import protos
from tf1compat.graph.scopes import (
    GraphKeys,
    add_to_collection,
    get_default_graph,
    get_default_session,
    under_scope,
    within_scope,
)
from tf1compat.library.queues.coordinator import Coordinator
from tf1compat.runtime.session import Session

_log = logging.getLogger("tensorflow")
_working: dict[threading.Thread, Any] = {}  # Each with its session.


@atexit.register
def _stop_threads() -> None:
    """A daemon thread that is inside XLA when the interpreter ends would abort the process."""
    for thread, session in list(_working.items()):
        session.close()
        thread.join(2)


class QueueRunner:
    """Runs each of a queue's enqueue ops again and again, in a thread of its own."""

    def __init__(
        self,
        queue: Any = None,
        enqueue_ops: Sequence[Any] | None = None,
        close_op: Any = None,
        cancel_op: Any = None,
        queue_closed_exception_types: tuple[type[OpError], ...] | None = None,
        queue_runner_def: Any = None,
        import_scope: str | None = None,
    ) -> None:
        if saved := queue_runner_def:
            names = saved.queue_name, saved.close_op_name, saved.cancel_op_name
            queue, close_op, cancel_op, *enqueue_ops = (
                get_default_graph().as_graph_element(under_scope(name, import_scope))
                for name in (*names, *saved.enqueue_op_name)
            )
            codes = saved.queue_closed_exception_types
            kinds = (kind for kind in OpError.__subclasses__() if kind.error_code in codes)
            queue_closed_exception_types = tuple(kinds)
        if not queue or not enqueue_ops:
            raise ValueError("Must provide queue and enqueue_ops.")
        self.queue, self.enqueue_ops = queue, enqueue_ops
        self.close_op = close_op or queue.close()
        self.cancel_op = cancel_op or queue.close(cancel_pending_enqueues=True)
        self.queue_closed_exception_types = queue_closed_exception_types or (OutOfRangeError,)
        self.exceptions_raised: list[Exception] = []
        self._lock = threading.Lock()
        self._unfinished: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()

    @property
    def name(self) -> str:
        return self.queue.name

    def to_proto(self, export_scope: str | None = None) -> Any:
        if export_scope and not self.name.startswith(export_scope):
            return None
        ops = self.queue, self.close_op, self.cancel_op, *self.enqueue_ops
        queue, close, cancel, *enqueues = (within_scope(op.name, export_scope) for op in ops)
        return protos.QueueRunnerDef(
            queue_name=queue,
            enqueue_op_name=enqueues,
            close_op_name=close,
            cancel_op_name=cancel,
            queue_closed_exception_types=[x.error_code for x in self.queue_closed_exception_types],
        )

    @staticmethod
    def from_proto(queue_runner_def: Any, import_scope: str | None = None) -> QueueRunner:
        return QueueRunner(queue_runner_def=queue_runner_def, import_scope=import_scope)

    def create_threads(
        self, sess: Any, coord: Coordinator | None = None, daemon: bool = False, start: bool = False
    ) -> list[threading.Thread]:
        with self._lock:
            if self._unfinished.get(sess):
                return []
            self._unfinished[sess], self.exceptions_raised = len(self.enqueue_ops), []

        def thread(label: str, target: Callable[..., None], *more: Any) -> threading.Thread:
            name = f"QueueRunnerThread-{self.name}-{label}"
            return threading.Thread(None, target, name, (sess, coord, *more), daemon=daemon)

        threads = [thread(getattr(op, "name", ""), self._fill, op) for op in self.enqueue_ops]
        if coord:
            threads.append(thread("close_on_stop", self._cancel_on_stop))
        for each in threads:
            if coord:
                coord.register_thread(each)
            if start:
                each.start()
        return threads

    def _fill(self, sess: Any, coord: Coordinator | None, enqueue: Any) -> None:
        _working[threading.current_thread()], exhausted = sess, False
        try:
            while not (coord and coord.should_stop()):
                sess.run(enqueue)
        except self.queue_closed_exception_types:
            exhausted = True
        except Exception as error:
            if not _is_closed(sess):
                self._report(error, coord)
        finally:
            with self._lock:
                self._unfinished[sess] -= 1
                if exhausted and not self._unfinished[sess]:
                    _run_if_open(sess, self.close_op)
            del _working[threading.current_thread()]

    def _report(self, error: Exception, coord: Coordinator | None) -> None:
        if coord:
            coord.request_stop(error)
            return
        _log.error("Exception in QueueRunner: %s", error)
        self.exceptions_raised.append(error)
        raise error

    def _cancel_on_stop(self, sess: Any, coord: Coordinator) -> None:
        while not (coord.wait_for_stop(0.2) or _is_closed(sess)):
            pass
        _run_if_open(sess, self.cancel_op)


def _is_closed(sess: Any) -> bool:
    return getattr(sess, "_closed", False)


def _run_if_open(sess: Any, op: Any) -> None:
    with contextlib.suppress(RuntimeError, OpError):
        sess.run(op)


def add_queue_runner(qr: QueueRunner, collection: str = GraphKeys.QUEUE_RUNNERS) -> None:
    """Lists a runner for `start_queue_runners`."""
    add_to_collection(collection, qr)


def start_queue_runners(
    sess: Any = None,
    coord: Coordinator | None = None,
    daemon: bool = True,
    start: bool = True,
    collection: str = GraphKeys.QUEUE_RUNNERS,
) -> list[threading.Thread]:
    """Starts the threads of the graph's runners, and returns them."""
    sess = sess or get_default_session()
    if sess is None:
        raise ValueError(
            "Cannot start queue runners: No default session is registered. "
            "Pass `sess`, or use `with sess.as_default()`."
        )
    if not isinstance(sess, Session):
        if hasattr(sess, "should_stop"):  # A monitored session has started them already.
            return []
        raise TypeError(f"sess must be a `tf.Session` object. Given class: {type(sess)}")
    runners = sess.graph.get_collection(collection)
    return [t for runner in runners for t in runner.create_threads(sess, coord, daemon, start)]
