"""MonitoredSession: a session with hooks around each run, and its queues' threads."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable, Iterable
from typing import Any, Self

from tf1compat.declarations import declare
from tf1compat.errors import AbortedError, OutOfRangeError, UnavailableError
from tf1compat.formats import protos
from tf1compat.graph.scopes import get_default_graph
from tf1compat.library.monitoring import hooks as standard
from tf1compat.library.monitoring.preparation import (
    ChiefSessionCreator,
    Scaffold,
    SessionCreator,
    WorkerSessionCreator,
)
from tf1compat.library.monitoring.protocol import (
    SessionRunArgs,
    SessionRunContext,
    SessionRunHook,
    SessionRunValues,
)
from tf1compat.library.platform import logging
from tf1compat.library.queues.coordinator import Coordinator
from tf1compat.library.queues.runners import start_queue_runners

Hooks = Iterable[SessionRunHook] | None
UNSET: Any = object()  # None means "never".


class HookedSession:
    """Calls hooks around each run of a session."""

    def __init__(self, sess: Any, hooks: Hooks) -> None:
        self._session: Any = sess
        self._hooks, self._should_stop = list(hooks or ()), False

    def should_stop(self) -> bool:
        return self._should_stop

    def _run_plainly(self, *arguments: Any) -> Any:
        return self._session.run(*arguments)

    def run(
        self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None
    ) -> Any:
        if self._session is None or self._should_stop:
            raise RuntimeError("Run called even after should_stop requested.")
        context = SessionRunContext(SessionRunArgs(fetches, feed_dict), self._session)
        asked, feeds = {}, dict(feed_dict or {})
        options, run_metadata = options or protos.RunOptions(), run_metadata or protos.RunMetadata()
        for position, hook in enumerate(self._hooks):
            request = hook.before_run(context) or SessionRunArgs(None)
            if request.fetches is not None:
                asked[position] = request.fetches
            if twice := feeds.keys() & (request.feed_dict or {}).keys():
                raise RuntimeError(f"Same tensor is fed twice, once by a SessionRunHook: {twice}")
            feeds.update(request.feed_dict or {})
            if request.options:
                options.MergeFrom(request.options)
        result, extras = self._run_plainly((fetches, asked), feeds, options, run_metadata)
        for position, hook in enumerate(self._hooks):
            hook.after_run(context, SessionRunValues(extras.get(position), options, run_metadata))
        self._should_stop = context.stop_requested
        return result


class MonitoredSession(HookedSession):
    """A session that prepares its variables, runs its queues and calls hooks.

    After an AbortedError or an UnavailableError, it starts again from the last checkpoint.
    """

    _restarts_on: tuple[type[Exception], ...] = (AbortedError, UnavailableError)

    class StepContext:
        def __init__(self, session: Any, run_with_hooks_fn: Callable[..., Any]) -> None:
            self.session, self.run_with_hooks = session, run_with_hooks_fn

        def request_stop(self) -> None:
            raise StopIteration("step_fn has requested the iterations to stop.")

    def __init__(
        self,
        session_creator: SessionCreator | None = None,
        hooks: Hooks = None,
        stop_grace_period_secs: float = 120,
    ) -> None:
        super().__init__(None, hooks)
        self._grace, self._was_finalized = stop_grace_period_secs, get_default_graph().finalized
        for hook in self._hooks:
            hook.begin()
        self._creator = session_creator or ChiefSessionCreator()
        self._open()

    def _open(self) -> None:
        while self._session is None:
            with contextlib.suppress(*self._restarts_on):
                self._session = self._creator.create_session()
        self._coord = Coordinator(clean_stop_exception_types=())
        try:
            start_queue_runners(self._session, self._coord)
            for hook in self._hooks:
                hook.after_create_session(self._session, self._coord)
        except BaseException:
            self._close(end_hooks=False)
            raise

    @property
    def graph(self) -> Any:
        return self._session and self._session.graph

    @property
    def _sess(self) -> _Wrapping:
        return _Wrapping(self._session)

    def _tf_sess(self) -> Any:
        return self._session

    def should_stop(self) -> bool:
        if self._session is None:
            return True
        try:
            self._coord.raise_requested_exception()
        except self._restarts_on:
            self._restart()
        except Exception:
            if not self._restarts_on:
                raise
            return True  # Closing raises it.
        return self._should_stop or self._coord.should_stop()

    def _restart(self) -> None:
        logging.info("The session was lost, and a new one takes its place.")
        with contextlib.suppress(Exception):
            self._close(end_hooks=False)
        self._open()

    def _retrying(self, action: Callable[[], Any]) -> Any:
        while True:
            try:
                return action()
            except self._restarts_on:
                self._restart()

    def run(
        self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None
    ) -> Any:
        return self._retrying(
            lambda: HookedSession.run(self, fetches, feed_dict, options, run_metadata)
        )

    def _run_plainly(self, *arguments: Any) -> Any:
        try:
            return self._session.run(*arguments)
        except Exception:
            self._coord.raise_requested_exception()  # A failed input thread is the real cause.
            raise

    def run_step_fn(self, step_fn: Callable[[StepContext], Any]) -> Any:
        if [*inspect.signature(step_fn).parameters] != ["step_context"]:
            raise ValueError(
                "`step_fn` may either have one `step_context` argument, or `self` too."
            )
        with_hooks = super().run
        return self._retrying(lambda: step_fn(self.StepContext(self._session, with_hooks)))

    def close(self) -> None:
        self._close(end_hooks=True)

    def _close(self, end_hooks: bool) -> None:
        if (session := self._session) is None:
            raise RuntimeError("Session is already closed.")
        with contextlib.ExitStack() as afterwards:
            if not self._was_finalized:
                afterwards.callback(session.graph._unsafe_unfinalize)
            afterwards.callback(session.close)
            afterwards.callback(self._coord.join, None, self._grace, ignore_live_threads=True)
            afterwards.callback(self._coord.request_stop)
            self._session = None
            for hook in self._hooks if end_hooks else ():
                hook.end(session)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: Any, *_: object) -> bool:
        finished = kind in (None, OutOfRangeError, StopIteration)
        self._close(end_hooks=finished)
        return finished


class _Wrapping:
    """Scripts dig for the plain session with `sess._sess._sess._sess._sess`, to pass to a Saver."""

    def __init__(self, session: Any, depth: int = 3) -> None:
        self._sess = _Wrapping(session, depth - 1) if depth > 1 else session
        self.run = session.run


class SingularMonitoredSession(MonitoredSession):
    """A monitored session that also offers its plain session, and so never restarts."""

    _restarts_on = ()

    def __init__(
        self,
        hooks: Hooks = None,
        scaffold: Scaffold | None = None,
        master: str = "",
        config: Any = None,
        checkpoint_dir: Any = None,
        stop_grace_period_secs: float = 120,
        checkpoint_filename_with_path: Any = None,
    ) -> None:
        checkpoint = checkpoint_dir, checkpoint_filename_with_path
        creator = ChiefSessionCreator(scaffold, master, config, *checkpoint)
        super().__init__(creator, hooks, stop_grace_period_secs)

    def raw_session(self) -> Any:
        return self._session


def _period(steps: Any, secs: Any, default: tuple[Any, Any]) -> tuple[Any, Any]:
    if steps is UNSET and secs is UNSET:
        return default
    return None if steps is UNSET else steps or None, None if secs is UNSET else secs or None


@declare(ignores="max_wait_secs")
def MonitoredTrainingSession(
    master: str = "",
    is_chief: bool = True,
    checkpoint_dir: Any = None,
    scaffold: Scaffold | None = None,
    hooks: Hooks = None,
    chief_only_hooks: Hooks = None,
    save_checkpoint_secs: Any = UNSET,
    save_summaries_steps: Any = UNSET,
    save_summaries_secs: Any = UNSET,
    config: Any = None,
    stop_grace_period_secs: float = 120,
    log_step_count_steps: int | None = 100,
    max_wait_secs: float = 7200,
    save_checkpoint_steps: Any = UNSET,
    summary_dir: Any = None,
) -> MonitoredSession:
    """A monitored session that saves checkpoints and summaries."""
    scaffold = scaffold or Scaffold()
    if not is_chief:
        worker = WorkerSessionCreator(scaffold, master, config)
        return MonitoredSession(worker, hooks, stop_grace_period_secs)
    chosen = list(chief_only_hooks or ())
    if summary_dir := summary_dir or checkpoint_dir:
        if log_step_count_steps:
            chosen.append(standard.StepCounterHook(log_step_count_steps, None, summary_dir))
        steps, secs = _period(save_summaries_steps, save_summaries_secs, (100, None))
        if steps or secs:
            chosen.append(standard.SummarySaverHook(steps, secs, summary_dir, scaffold=scaffold))
    steps, secs = _period(save_checkpoint_steps, save_checkpoint_secs, (None, 600))
    if checkpoint_dir and (steps or secs):
        chosen.append(standard.CheckpointSaverHook(checkpoint_dir, secs, steps, scaffold=scaffold))
    creator = ChiefSessionCreator(scaffold, master, config, checkpoint_dir)
    return MonitoredSession(creator, [*chosen, *(hooks or ())], stop_grace_period_secs)
