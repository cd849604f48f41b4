"""Getting a session ready: restoring a checkpoint if there is one, and otherwise initialising."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import Any, Self

from tf1compat.declarations import declare
from tf1compat.errors import DeadlineExceededError, FailedPreconditionError
from tf1compat.graph.graph import Graph
from tf1compat.graph.scopes import GraphKeys, add_to_collection, get_collection, get_default_graph
from tf1compat.library.monitoring.clusters import clusters_unsupported
from tf1compat.library.platform import logging
from tf1compat.library.saving.history import get_checkpoint_state
from tf1compat.library.saving.saver import Saver
from tf1compat.library.summary.summaries import merge_all
from tf1compat.library.variables import variable as variables
from tf1compat.ops.control import ordering
from tf1compat.runtime.session import Session


class Scaffold:
    """The ops that every training program needs. `finalize` makes those that were not given."""

    def __init__(
        self,
        init_op: Any = None,
        init_feed_dict: Any = None,
        init_fn: Callable[[Scaffold, Session], None] | None = None,
        ready_op: Any = None,
        ready_for_local_init_op: Any = None,
        local_init_op: Any = None,
        summary_op: Any = None,
        saver: Any = None,
        copy_from_scaffold: Scaffold | None = None,
    ) -> None:
        self.init_op, self.init_feed_dict, self._user_init_fn = init_op, init_feed_dict, init_fn
        self.ready_op, self.ready_for_local_init_op = ready_op, ready_for_local_init_op
        self.local_init_op, self.summary_op, self.saver = local_init_op, summary_op, saver
        if copy_from_scaffold is not None:
            if not isinstance(copy_from_scaffold, Scaffold):
                raise TypeError("copy_from_scaffold is not a Scaffold instance.")
            given = {key: value for key, value in vars(self).items() if value is not None}
            vars(self).update(vars(copy_from_scaffold) | given)

    @property
    def init_fn(self) -> Callable[[Session], None] | None:
        function = self._user_init_fn
        return function and (lambda session: function(self, session))

    def finalize(self) -> Self:
        for name in DEFAULT_PARTS:
            if getattr(self, name) is None:
                setattr(self, name, default_part(name))
        self.saver.build()
        get_default_graph().finalize()
        logging.info("Graph was finalized.")
        return self

    @staticmethod
    def get_or_default(arg_name: str, collection_key: str, default_constructor: Any) -> Any:
        found = get_collection(collection_key)
        if len(found) > 1:
            raise RuntimeError(
                f'More than one item in the collection "{collection_key}". '
                f"Choose one with tf.train.Scaffold({arg_name}=...)."
            )
        if found:
            return found[0]
        if (made := default_constructor()) is not None:
            add_to_collection(collection_key, made)
        return made

    @staticmethod
    def default_local_init_op() -> Any:
        tables = get_collection(GraphKeys.TABLE_INITIALIZERS)
        return ordering.group(variables.local_variables_initializer(), *tables)


DEFAULT_PARTS: dict[str, Callable[[], Any]] = {
    "init_op": variables.global_variables_initializer,
    "ready_op": variables.report_uninitialized_variables,
    "ready_for_local_init_op": lambda: variables.report_uninitialized_variables(
        variables.global_variables()
    ),
    "local_init_op": Scaffold.default_local_init_op,
    "summary_op": merge_all,
    "saver": lambda: Saver(sharded=True, allow_empty=True),
}


def default_part(name: str) -> Any:
    key = GraphKeys.SAVERS if name == "saver" else name
    return Scaffold.get_or_default(name, key, DEFAULT_PARTS[name])


def _uninitialized(session: Session, report: Any) -> str:
    try:
        names = None if report is None else session.run(report)
    except FailedPreconditionError as error:  # From assert_variables_initialized.
        return error.message
    if names is None or not len(names) or names.dtype != object:
        return ""
    return "Variables not initialized: " + ", ".join(name.decode() for name in names)


class SessionManager:
    """Makes sessions that are ready to train."""

    def __init__(
        self,
        local_init_op: Any = None,
        ready_op: Any = None,
        ready_for_local_init_op: Any = None,
        graph: Graph | None = None,
        recovery_wait_secs: float = 30,
        local_init_run_options: Any = None,
    ) -> None:
        if ready_for_local_init_op is not None and local_init_op is None:
            raise ValueError(
                "If you pass a ready_for_local_init_op you must also pass a local_init_op with it."
            )
        self._local_init_op, self._local_options = local_init_op, local_init_run_options
        self._ready_op, self._ready_for_local_init_op = ready_op, ready_for_local_init_op
        self._graph, self._recovery_wait_secs = graph or get_default_graph(), recovery_wait_secs

    def _restore(self, session: Session, saver: Any, folder: Any, path: Any, wait: float) -> bool:
        if folder and path:
            raise ValueError(
                "Can not provide both checkpoint_dir and checkpoint_filename_with_path."
            )
        if not saver or not (folder or path):
            return False
        if path:
            saver.restore(session, path)
            return True
        deadline = time.monotonic() + wait
        while not (state := get_checkpoint_state(os.fspath(folder))):
            if time.monotonic() >= deadline:
                return False
            logging.info("Waiting for checkpoint to be available.")
            time.sleep(self._recovery_wait_secs)
        saver.restore(session, state.model_checkpoint_path)
        saver.recover_last_checkpoints(state.all_model_checkpoint_paths)
        return True

    def _finish(self, session: Session) -> str:
        """Initialise what is local. Returns what keeps the model from being ready, if anything."""
        if self._local_init_op is not None:
            if problem := _uninitialized(session, self._ready_for_local_init_op):
                return f"ready for local_init. {problem}"
            session.run(self._local_init_op, options=self._local_options)
        problem = _uninitialized(session, self._ready_op)
        return problem and f"ready. {problem}"

    def prepare_session(
        self,
        master: str,
        init_op: Any = None,
        saver: Any = None,
        checkpoint_dir: Any = None,
        checkpoint_filename_with_path: Any = None,
        wait_for_checkpoint: bool = False,
        max_wait_secs: float = 7200,
        config: Any = None,
        init_feed_dict: Any = None,
        init_fn: Callable[[Session], None] | None = None,
    ) -> Session:
        session, wait = Session(master, self._graph, config), wait_for_checkpoint * max_wait_secs
        if not self._restore(session, saver, checkpoint_dir, checkpoint_filename_with_path, wait):
            if all(way is None for way in (init_op, init_fn, self._local_init_op)):
                raise RuntimeError("Model is not initialized: give a checkpoint or an init_op.")
            if init_op is not None:
                session.run(init_op, init_feed_dict)
            if init_fn:
                init_fn(session)
        if problem := self._finish(session):
            raise RuntimeError(f"Init operations did not make model {problem}")
        return session

    def recover_session(
        self,
        master: str,
        saver: Any = None,
        checkpoint_dir: Any = None,
        checkpoint_filename_with_path: Any = None,
        wait_for_checkpoint: bool = False,
        max_wait_secs: float = 7200,
        config: Any = None,
    ) -> tuple[Session, bool]:
        session, wait = Session(master, self._graph, config), wait_for_checkpoint * max_wait_secs
        found = self._restore(session, saver, checkpoint_dir, checkpoint_filename_with_path, wait)
        return session, not self._finish(session) and found

    def wait_for_session(self, master: str, config: Any = None, max_wait_secs: Any = None) -> Any:
        session = Session(master, self._graph, config)
        try:
            problem = self._finish(session)
        except FailedPreconditionError as error:
            problem = error.message
        # No other process can initialise this one's variables, so waiting would change nothing.
        if problem and max_wait_secs is not None:
            raise DeadlineExceededError.of(
                f"Session was not ready after waiting. {clusters_unsupported()}"
            )
        if problem:
            raise clusters_unsupported()
        return session


class SessionCreator:
    """A base for what makes a monitored session's plain session."""

    def create_session(self) -> Session:
        raise NotImplementedError(f"{type(self).__name__} lacks create_session")


class WorkerSessionCreator(SessionCreator):
    """Makes a session that waits for the chief's variables."""

    @declare(ignores="max_wait_secs")
    def __init__(
        self, scaffold: Any = None, master: str = "", config: Any = None, max_wait_secs: Any = 1800
    ) -> None:
        self._scaffold, self._master, self._config = scaffold or Scaffold(), master, config

    def _manager(self) -> SessionManager:
        parts = self._scaffold
        parts.finalize()
        return SessionManager(parts.local_init_op, parts.ready_op, parts.ready_for_local_init_op)

    def create_session(self) -> Session:
        return self._manager().wait_for_session(self._master, self._config)


class ChiefSessionCreator(WorkerSessionCreator):
    """Makes a session whose variables are restored or initialized."""

    def __init__(
        self,
        scaffold: Any = None,
        master: str = "",
        config: Any = None,
        checkpoint_dir: Any = None,
        checkpoint_filename_with_path: Any = None,
    ) -> None:
        super().__init__(scaffold, master, config)
        self._checkpoint = checkpoint_dir, checkpoint_filename_with_path

    def create_session(self) -> Session:
        manager, parts = self._manager(), self._scaffold
        return manager.prepare_session(
            self._master,
            parts.init_op,
            parts.saver,
            *self._checkpoint,
            config=self._config,
            init_feed_dict=parts.init_feed_dict,
            init_fn=parts.init_fn,
        )
