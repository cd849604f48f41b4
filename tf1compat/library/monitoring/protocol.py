"""What a hook is, and what it is told about a run."""

from __future__ import annotations

import time
from typing import Any, NamedTuple


class SessionRunArgs(NamedTuple):
    """The fetches, feeds and options of a run."""

    fetches: Any
    feed_dict: Any = None
    options: Any = None


class SessionRunValues(NamedTuple):
    """What a run gave for a hook's own fetches."""

    results: Any
    options: Any
    run_metadata: Any


class SessionRunContext:
    """What a hook knows of a run, and its way to stop the loop."""

    def __init__(self, original_args: SessionRunArgs, session: Any) -> None:
        self.original_args, self.session = original_args, session
        self.stop_requested = False

    def request_stop(self) -> None:
        self.stop_requested = True


class SessionRunHook:
    """A base for what a monitored session calls around each run."""

    def begin(self) -> None:
        """Called while the graph can still change."""

    def after_create_session(self, session: Any, coord: Any) -> None:
        """Called once the variables are ready."""

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs | None:
        """Returns what to add to the coming run."""
        return None

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        """Receives the values that `before_run` asked for."""

    def end(self, session: Any) -> None:
        """Called before the session closes, unless an error ends it."""


class CheckpointSaverListener:
    """Is told before and after each checkpoint is saved."""

    def begin(self) -> None:
        """Called while the graph can still change."""

    def before_save(self, session: Any, global_step_value: int) -> None:
        """Called ahead of each checkpoint."""

    def after_save(self, session: Any, global_step_value: int) -> bool | None:
        """Returns True to stop training."""
        return None

    def end(self, session: Any, global_step_value: int) -> None:
        """Called after the last checkpoint."""


class SecondOrStepTimer:
    """Says when enough steps or seconds have passed."""

    def __init__(self, every_secs: float | None = None, every_steps: int | None = None) -> None:
        if every_secs is None and every_steps is None:
            raise ValueError("Either every_secs or every_steps should be provided.")
        if every_secs is not None and every_steps is not None:
            raise ValueError("Can not provide both every_secs and every_steps.")
        self._every_secs, self._every_steps = every_secs, every_steps
        self.reset()

    def reset(self) -> None:
        self._step: Any = None
        self._time = 0.0

    def should_trigger_for_step(self, step: int) -> bool:
        if self._step is None or self._step == step:
            return self._step is None
        if self._every_secs is None:
            return step >= self._step + self._every_steps
        return time.time() >= self._time + self._every_secs

    def update_last_triggered_step(self, step: int) -> tuple[Any, Any]:
        """Returns the seconds and the steps since the last time, or two Nones."""
        now = time.time()
        elapsed = (None, None) if self._step is None else (now - self._time, step - self._step)
        self._step, self._time = step, now
        return elapsed

    def last_triggered_step(self) -> int | None:
        return self._step
