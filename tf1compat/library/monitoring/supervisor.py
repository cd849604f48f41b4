"""Supervisor: MonitoredSession's predecessor, which saves and summarises from threads."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import Any

from tf1compat.errors import AbortedError
from tf1compat.formats import protos
from tf1compat.graph.graph import Graph
from tf1compat.graph.scopes import GraphKeys, get_default_graph
from tf1compat.library.monitoring.hooks import scalars
from tf1compat.library.monitoring.preparation import SessionManager, default_part
from tf1compat.library.monitoring.protocol import SecondOrStepTimer
from tf1compat.library.platform import logging
from tf1compat.library.queues.coordinator import Coordinator, LooperThread
from tf1compat.library.saving.graph_util import write_graph
from tf1compat.library.summary.writer import FileWriter
from tf1compat.library.train.global_step import get_global_step
from tf1compat.library.variables.variable import global_variables
from tf1compat.runtime.session import Session


def _is_default(value: Any) -> bool:
    return isinstance(value, int) and value == Supervisor.USE_DEFAULT


def _part(name: str, given: Any) -> Any:
    return default_part(name) if _is_default(given) else given


class Supervisor:
    """Prepares a session, and saves checkpoints and summaries from threads."""

    USE_DEFAULT = 0

    def __init__(
        self,
        graph: Graph | None = None,
        ready_op: Any = USE_DEFAULT,
        ready_for_local_init_op: Any = USE_DEFAULT,
        is_chief: bool = True,
        init_op: Any = USE_DEFAULT,
        init_feed_dict: Any = None,
        local_init_op: Any = USE_DEFAULT,
        logdir: Any = None,
        summary_op: Any = USE_DEFAULT,
        saver: Any = USE_DEFAULT,
        global_step: Any = USE_DEFAULT,
        save_summaries_secs: float = 120,
        save_model_secs: float = 600,
        recovery_wait_secs: float = 30,
        stop_grace_secs: float = 120,
        checkpoint_basename: str = "model.ckpt",
        session_manager: SessionManager | None = None,
        summary_writer: Any = USE_DEFAULT,
        init_fn: Callable[[Session], None] | None = None,
        local_init_run_options: Any = None,
    ) -> None:
        self._graph, self.is_chief, self.coord = (
            graph or get_default_graph(),
            is_chief,
            Coordinator(),
        )
        with self._graph.as_default():
            self.init_op, self.ready_op = _part("init_op", init_op), _part("ready_op", ready_op)
            self.ready_for_local_init_op = _part("ready_for_local_init_op", ready_for_local_init_op)
            self.local_init_op = _part("local_init_op", local_init_op)
            self.summary_op = _part("summary_op", summary_op)
            self.saver: Any = _part("saver", saver) if global_variables() else saver or None
            self.global_step = get_global_step() if _is_default(global_step) else global_step
        self.init_feed_dict, self._init_fn, self._grace = init_feed_dict, init_fn, stop_grace_secs
        self.save_summaries_secs, self.save_model_secs = save_summaries_secs, save_model_secs
        self._logdir = logdir if is_chief else None
        self.save_path = self._logdir and os.path.join(logdir, checkpoint_basename)
        if _is_default(summary_writer):
            summary_writer = self._logdir and FileWriter(logdir)
        self.summary_writer = summary_writer if is_chief else None
        self.session_manager = session_manager or SessionManager(
            self.local_init_op,
            self.ready_op,
            self.ready_for_local_init_op,
            self._graph,
            recovery_wait_secs,
            local_init_run_options,
        )
        self.request_stop, self.should_stop = self.coord.request_stop, self.coord.should_stop
        self.stop_on_exception = self.coord.stop_on_exception
        self.wait_for_stop = self.coord.wait_for_stop
        self._graph.finalize()

    def prepare_or_wait_for_session(
        self,
        master: str = "",
        config: Any = None,
        wait_for_checkpoint: bool = False,
        max_wait_secs: float = 7200,
        start_standard_services: bool = True,
    ) -> Session:
        self.coord.clear_stop()
        if self.is_chief:
            session = self.session_manager.prepare_session(
                master,
                self.init_op,
                self.saver,
                self._logdir,
                None,
                wait_for_checkpoint,
                max_wait_secs,
                config,
                self.init_feed_dict,
                self._init_fn,
            )
            self._write_graph()
        else:
            session = self.session_manager.wait_for_session(master, config, max_wait_secs)
        if start_standard_services:
            if self.is_chief:
                self.start_standard_services(session)
            self.start_queue_runners(session)
        return session

    def _write_graph(self) -> None:
        if self._logdir:
            write_graph(self._graph.as_graph_def(add_shapes=True), self._logdir, "graph.pbtxt")
        if self.summary_writer:
            self.summary_writer.reopen()
            self.summary_writer.add_graph(self._graph)

    def _step(self, session: Session) -> int | None:
        return None if self.global_step is None else int(session.run(self.global_step))

    def _log(self, step: int | None, **fields: Any) -> None:
        if self.summary_writer:
            self.summary_writer.add_session_log(protos.SessionLog(**fields), step)

    def start_standard_services(self, sess: Session) -> list[LooperThread]:
        if not self.is_chief:
            raise RuntimeError("Only chief supervisor can start standard services.")
        if not self._logdir:
            return []
        timer, threads = SecondOrStepTimer(self.save_summaries_secs or 0), []

        def summarize() -> None:
            if self.summary_op is not None:
                self.summary_computed(sess, sess.run(self.summary_op))
            if (step := self._step(sess)) is not None:
                seconds, steps = timer.update_last_triggered_step(step)
                speed = {f"{self.global_step.op.name}/sec": steps / seconds if seconds else 0}
                self.summary_computed(sess, scalars(speed), step)

        def save() -> None:
            logging.info("Saving checkpoint to path %s", self.save_path)
            self.saver.save(sess, self.save_path, global_step=(step := self._step(sess)))
            self._log(step, status="CHECKPOINT", checkpoint_path=self.save_path)

        if self.global_step is not None:
            self._log(self._step(sess), status="START")
        if self.save_summaries_secs and self.summary_writer:
            threads.append(self.loop(self.save_summaries_secs, summarize))
        if self.save_model_secs and self.saver:
            threads.append(self.loop(self.save_model_secs, save))
        return threads

    def start_queue_runners(self, sess: Session, queue_runners: Any = None) -> list[Any]:
        if queue_runners is None:
            queue_runners = self._graph.get_collection(GraphKeys.QUEUE_RUNNERS)
        return [t for r in queue_runners for t in r.create_threads(sess, self.coord, True, True)]

    def loop(
        self, timer_interval_secs: Any, target: Any, args: Any = None, kwargs: Any = None
    ) -> LooperThread:
        return LooperThread.loop(self.coord, timer_interval_secs, target, args, kwargs)

    def summary_computed(self, sess: Session, summary: Any, global_step: Any = None) -> None:
        if not self.summary_writer:
            raise RuntimeError("Writing a summary requires a summary writer.")
        step = self._step(sess) if global_step is None else global_step
        self.summary_writer.add_summary(summary, step)

    def stop(
        self,
        threads: Any = None,
        close_summary_writer: bool = True,
        ignore_live_threads: bool = False,
    ) -> None:
        self.coord.request_stop()
        try:
            self.coord.join(threads, self._grace, ignore_live_threads)
        finally:
            if close_summary_writer and self.summary_writer:
                self._log(None, status="STOP")
                self.summary_writer.close()

    @contextlib.contextmanager
    def managed_session(
        self,
        master: str = "",
        config: Any = None,
        start_standard_services: bool = True,
        close_summary_writer: bool = True,
    ) -> Iterator[Session]:
        services = {"start_standard_services": start_standard_services}
        with contextlib.closing(self.prepare_or_wait_for_session(master, config, **services)) as s:
            try:
                yield s
            except Exception as error:
                self.coord.request_stop(error)
            finally:
                self.stop(close_summary_writer=close_summary_writer)

    PrepareSession, StartQueueRunners, Stop = prepare_or_wait_for_session, start_queue_runners, stop


def basic_train_loop(
    supervisor: Supervisor,
    train_step_fn: Callable[..., Any],
    args: Any = None,
    kwargs: Any = None,
    master: str = "",
) -> None:
    """Calls a function in a supervised session until it is told to stop."""
    while True:
        with contextlib.suppress(AbortedError):
            with supervisor.managed_session(master) as session:
                while not supervisor.should_stop():
                    train_step_fn(session, *args or (), **kwargs or {})
            return
