"""The standard hooks. A fetch of the global step sees the value that the run leaves behind."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tf1compat.formats import protos
from tf1compat.graph.scopes import GraphKeys, get_collection, get_default_graph
from tf1compat.library.monitoring.protocol import (
    CheckpointSaverListener,
    SecondOrStepTimer,
    SessionRunArgs,
    SessionRunContext,
    SessionRunHook,
    SessionRunValues,
)
from tf1compat.library.platform import logging
from tf1compat.library.saving.graph_util import write_graph
from tf1compat.library.summary.writer import FileWriterCache
from tf1compat.library.train.global_step import get_global_step


class StepHook(SessionRunHook):
    """A hook that acts on the global step after each run."""

    def begin(self) -> None:
        self._global_step_tensor = get_global_step()
        if self._global_step_tensor is None:
            raise RuntimeError(f"Global step should be created to use {type(self).__name__}.")

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        return SessionRunArgs(self._global_step_tensor)

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        self._reached(self._step_after(run_context, run_values.results), run_context)

    def _step_after(self, context: SessionRunContext, fetched: Any) -> int:
        """What is fetched of a resource variable is a snapshot from before the run."""
        is_current = self._global_step_tensor.dtype.is_ref
        return int(fetched) if is_current else self._step(context.session)

    def _step(self, session: Any) -> int:
        return int(session.run(self._global_step_tensor))

    def _reached(self, step: int, context: SessionRunContext) -> None:
        raise NotImplementedError


class StopAtStepHook(StepHook):
    """Stops at a step, or after a number of steps."""

    def __init__(self, num_steps: int | None = None, last_step: int | None = None) -> None:
        if (num_steps is None) == (last_step is None):
            raise ValueError("Exactly one of num_steps or last_step must be specified.")
        self._num_steps: Any = num_steps
        self._last_step: Any = last_step

    def after_create_session(self, session: Any, coord: Any) -> None:
        if self._last_step is None:
            self._last_step = self._step(session) + self._num_steps

    def _reached(self, step: int, context: SessionRunContext) -> None:
        if step >= self._last_step:
            context.request_stop()


class CheckpointSaverHook(StepHook):
    """Saves a checkpoint every so many steps or seconds."""

    def __init__(
        self,
        checkpoint_dir: Any,
        save_secs: float | None = None,
        save_steps: int | None = None,
        saver: Any = None,
        checkpoint_basename: str = "model.ckpt",
        scaffold: Any = None,
        listeners: Sequence[CheckpointSaverListener] | None = None,
    ) -> None:
        if saver is not None and scaffold is not None:
            raise ValueError("You cannot provide both saver and scaffold.")
        self._checkpoint_dir, self._saver, self._scaffold = checkpoint_dir, saver, scaffold
        self._save_path = os.path.join(checkpoint_dir, checkpoint_basename)
        self._timer = SecondOrStepTimer(save_secs, save_steps)
        self._listeners = list(listeners or ())

    def begin(self) -> None:
        self._summary_writer = FileWriterCache.get(self._checkpoint_dir)
        super().begin()
        for listener in self._listeners:
            listener.begin()

    def after_create_session(self, session: Any, coord: Any) -> None:
        definition = session.graph.as_graph_def(add_shapes=True)
        write_graph(definition, self._checkpoint_dir, "graph.pbtxt")
        self._summary_writer.add_graph(definition)
        self._save(session, self._step(session))

    def _reached(self, step: int, context: SessionRunContext) -> None:
        if self._timer.should_trigger_for_step(step) and self._save(context.session, step):
            context.request_stop()

    def end(self, session: Any) -> None:
        step = self._step(session)
        if step != self._timer.last_triggered_step():
            self._save(session, step)
        for listener in self._listeners:
            listener.end(session, step)

    def _save(self, session: Any, step: int) -> bool:
        """Returns whether a listener asks to stop."""
        logging.info("Saving checkpoints for %d into %s.", step, self._save_path)
        self._timer.update_last_triggered_step(step)
        for listener in self._listeners:
            listener.before_save(session, step)
        self._get_saver().save(session, self._save_path, global_step=step)
        saved = protos.SessionLog(status="CHECKPOINT", checkpoint_path=self._save_path)
        self._summary_writer.add_session_log(saved, step)
        return any([listener.after_save(session, step) for listener in self._listeners])

    def _get_saver(self) -> Any:
        if chosen := self._saver or (self._scaffold and self._scaffold.saver):
            return chosen
        savers = get_collection(GraphKeys.SAVERS)
        if len(savers) != 1:
            raise RuntimeError(f"Pass a saver: the collection of savers holds {len(savers)}.")
        return savers[0]


class _WritingHook(StepHook):
    def __init__(self, secs: Any, steps: Any, output_dir: Any, summary_writer: Any) -> None:
        self._timer = SecondOrStepTimer(secs, steps)
        self._output_dir, self._summary_writer = output_dir, summary_writer

    def begin(self) -> None:
        if self._summary_writer is None and self._output_dir:
            self._summary_writer = FileWriterCache.get(self._output_dir)
        super().begin()


class StepCounterHook(_WritingHook):
    """Reports the steps per second."""

    def __init__(
        self,
        every_n_steps: int | None = 100,
        every_n_secs: float | None = None,
        output_dir: Any = None,
        summary_writer: Any = None,
    ) -> None:
        super().__init__(every_n_secs, every_n_steps, output_dir, summary_writer)

    def _reached(self, step: int, context: SessionRunContext) -> None:
        if self._timer.should_trigger_for_step(step):
            seconds, steps = self._timer.update_last_triggered_step(step)
            if seconds:
                self._log_and_record(steps, seconds, step)

    def _log_and_record(self, elapsed_steps: int, elapsed_time: float, global_step: int) -> None:
        tag, speed = f"{self._global_step_tensor.op.name}/sec", elapsed_steps / elapsed_time
        if self._summary_writer is not None:
            self._summary_writer.add_summary(scalars({tag: speed}), global_step)
        logging.info("%s: %g", tag, speed)


def scalars(named: dict[str, Any]) -> Any:
    return protos.Summary(value=[{"tag": k, "simple_value": float(v)} for k, v in named.items()])


class SummarySaverHook(_WritingHook):
    """Writes summaries every so many steps or seconds."""

    def __init__(
        self,
        save_steps: int | None = None,
        save_secs: float | None = None,
        output_dir: Any = None,
        summary_writer: Any = None,
        scaffold: Any = None,
        summary_op: Any = None,
    ) -> None:
        if (scaffold is None) == (summary_op is None):
            raise ValueError("Exactly one of scaffold or summary_op must be provided.")
        super().__init__(save_secs, save_steps, output_dir, summary_writer)
        self._scaffold, self._summary_op = scaffold, summary_op

    def begin(self) -> None:
        super().begin()
        self._next_step: int | None = None

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        wanted = self._scaffold.summary_op if self._summary_op is None else self._summary_op
        self._due = self._next_step is None or self._timer.should_trigger_for_step(self._next_step)
        if wanted is None or not self._due:
            wanted = []
        listed = wanted if isinstance(wanted, list) else [wanted]
        return SessionRunArgs((self._global_step_tensor, listed))

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if not self._summary_writer:
            return
        fetched, summaries = run_values.results
        step = self._step_after(run_context, fetched)
        if self._next_step is None:
            self._summary_writer.add_session_log(protos.SessionLog(status="START"), step)
        if self._due:
            self._timer.update_last_triggered_step(step)
        for summary in summaries:
            self._summary_writer.add_summary(summary, step)
        self._next_step = step + 1


class GlobalStepWaiterHook(StepHook):
    """Waits until the global step reaches a number."""

    def __init__(self, wait_until_step: int) -> None:
        self._wait_until_step = wait_until_step

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        while self._wait_until_step > 0 and self._step(run_context.session) < self._wait_until_step:
            time.sleep(0.5)
        self._wait_until_step = 0
        return super().before_run(run_context)

    def _reached(self, step: int, context: SessionRunContext) -> None:
        pass


class LoggingTensorHook(SessionRunHook):
    """Logs some tensors every so many steps or seconds."""

    def __init__(
        self,
        tensors: Any,
        every_n_iter: int | None = None,
        every_n_secs: float | None = None,
        at_end: bool = False,
        formatter: Callable[[dict[Any, Any]], str] | None = None,
    ) -> None:
        if every_n_iter is not None and every_n_iter <= 0:
            raise ValueError(f"invalid every_n_iter={every_n_iter}.")
        if (every_n_iter is None) == (every_n_secs is None) and (every_n_iter or not at_end):
            raise ValueError("Give at_end, or exactly one of every_n_iter and every_n_secs.")
        only_at_end = at_end and every_n_iter is None and every_n_secs is None
        self._timer = None if only_at_end else SecondOrStepTimer(every_n_secs, every_n_iter)
        is_named = isinstance(tensors, dict)
        self._tensors = dict(sorted(tensors.items())) if is_named else {t: t for t in tensors}
        self._at_end, self._formatter = at_end, formatter

    def begin(self) -> None:
        graph, self._runs = get_default_graph(), 0
        self._fetches = {
            tag: graph.as_graph_element(f"{t}:0" if isinstance(t, str) and ":" not in t else t)
            for tag, t in self._tensors.items()
        }
        if self._timer:
            self._timer.reset()

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs | None:
        due = self._timer and self._timer.should_trigger_for_step(self._runs)
        return SessionRunArgs(self._fetches) if due else None

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if run_values.results is not None:
            self._log_tensors(run_values.results)
        self._runs += 1

    def end(self, session: Any) -> None:
        if self._at_end:
            self._log_tensors(session.run(self._fetches))

    def _log_tensors(self, values: dict[Any, Any]) -> None:
        seconds = self._timer.update_last_triggered_step(self._runs)[0] if self._timer else None
        with np.printoptions(suppress=True):
            if self._formatter:
                logging.info(self._formatter(values))
                return
            listed = ", ".join(f"{tag} = {value!s}" for tag, value in values.items())
            logging.info(listed if seconds is None else f"{listed} ({seconds:.3f} sec)")


class NanLossDuringTrainingError(RuntimeError):
    """The loss has become NaN."""

    def __str__(self) -> str:
        return "NaN loss during training."


class NanTensorHook(SessionRunHook):
    """Stops training if the loss is NaN."""

    def __init__(self, loss_tensor: Any, fail_on_nan_loss: bool = True) -> None:
        self._loss_tensor, self._fail_on_nan_loss = loss_tensor, fail_on_nan_loss

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        return SessionRunArgs(self._loss_tensor)

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if np.isnan(run_values.results):
            logging.error("Model diverged with loss = NaN.")
            if self._fail_on_nan_loss:
                raise NanLossDuringTrainingError
            run_context.request_stop()


class FinalOpsHook(SessionRunHook):
    """Evaluates some tensors when the session ends."""

    def __init__(self, final_ops: Any, final_ops_feed_dict: Any = None) -> None:
        self._final_ops, self._feed_dict = final_ops, final_ops_feed_dict
        self.final_ops_values: Any = None

    def end(self, session: Any) -> None:
        if self._final_ops is not None:
            self.final_ops_values = session.run(self._final_ops, self._feed_dict)


class FeedFnHook(SessionRunHook):
    """Adds what a function returns to the feeds of each run."""

    def __init__(self, feed_fn: Callable[[], Any]) -> None:
        self.feed_fn = feed_fn

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        return SessionRunArgs(None, self.feed_fn())
