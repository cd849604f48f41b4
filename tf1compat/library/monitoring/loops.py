"""Whole loops of training and of evaluation, as in tf.contrib.training."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, nest
from tf1compat.graph.scopes import GraphKeys, get_collection
from tf1compat.library.monitoring.hooks import FinalOpsHook
from tf1compat.library.monitoring.preparation import ChiefSessionCreator, Scaffold
from tf1compat.library.monitoring.protocol import SessionRunHook
from tf1compat.library.monitoring.sessions import Hooks, MonitoredSession, MonitoredTrainingSession
from tf1compat.library.platform import logging
from tf1compat.library.saving.history import checkpoints_iterator
from tf1compat.library.summary.summaries import merge_all
from tf1compat.library.summary.writer import FileWriterCache
from tf1compat.library.train.global_step import get_or_create_global_step
from tf1compat.library.variables import initializers
from tf1compat.library.variables.scope import get_local_variable


@declare(ignores="max_wait_secs")
def train(
    train_op: Any,
    logdir: Any,
    master: str = "",
    is_chief: bool = True,
    scaffold: Scaffold | None = None,
    hooks: Hooks = None,
    chief_only_hooks: Hooks = None,
    save_checkpoint_secs: float | None = 600,
    save_summaries_steps: int | None = 100,
    config: Any = None,
    max_wait_secs: float = 7200,
    run_metadata: Any = None,
) -> Any:
    """Runs a training op in a monitored session until a hook stops it."""
    if logdir is None and is_chief and (save_summaries_steps or save_checkpoint_secs):
        raise ValueError("logdir cannot be None when summaries or checkpoints are to be saved")
    loss, saving = None, (save_checkpoint_secs, save_summaries_steps)
    with MonitoredTrainingSession(
        master, is_chief, logdir, scaffold, hooks, chief_only_hooks, *saving, config=config
    ) as session:
        while not session.should_stop():
            loss = session.run(train_op, run_metadata=run_metadata)
    return loss


def get_or_create_eval_step() -> Any:
    """The variable that counts evaluated batches."""
    if found := get_collection(GraphKeys.EVAL_STEP):
        return found[0]
    key = GraphKeys.EVAL_STEP
    return get_local_variable(key, [], dtypes.int64, initializers.Zeros(), collections=[key])


class StopAfterNEvalsHook(SessionRunHook):
    """Stops after a number of batches have been evaluated."""

    def __init__(self, num_evals: int | None, log_progress: bool = True) -> None:
        self._num_evals, self._log_progress = num_evals, log_progress

    def _set_evals_completed_tensor(self, _: Any) -> None:
        """TF-Slim offers its count of runs, and this keeps its own."""

    def after_create_session(self, session: Any, coord: Any) -> None:
        self._done = 0

    def after_run(self, run_context: Any, run_values: Any) -> None:
        self._done += 1
        if (total := self._num_evals) is None:
            return
        if self._log_progress and (total < 20 or not self._done % (total // 10)):
            logging.info("Evaluation [%d/%d]", self._done, total)
        if self._done >= total:
            run_context.request_stop()


class SummaryAtEndHook(SessionRunHook):
    """Writes summaries when an evaluation ends."""

    def __init__(
        self,
        log_dir: Any = None,
        summary_writer: Any = None,
        summary_op: Any = None,
        feed_dict: Any = None,
    ) -> None:
        if log_dir is None and summary_writer is None:
            raise ValueError("One of log_dir or summary_writer should be used.")
        self._writer = summary_writer or FileWriterCache.get(log_dir)
        self._given, self._feed_dict = summary_op, feed_dict

    def begin(self) -> None:
        self._summary = merge_all() if self._given is None else self._given
        self._step = get_or_create_global_step()

    def end(self, session: Any) -> None:
        if self._summary is not None:
            self._writer.add_summary(*session.run([self._summary, self._step], self._feed_dict))


def _evaluator(
    master: str,
    scaffold: Any,
    eval_ops: Any,
    feed: Any,
    final: FinalOpsHook,
    hooks: Hooks,
    config: Any,
) -> Callable[[Any], Any]:
    """A function that evaluates one checkpoint, and returns the values of the final ops."""
    counting = [step.assign_add(1) for step in get_collection(GraphKeys.EVAL_STEP)]
    scaffold, hooks = scaffold or Scaffold(), [*(hooks or ()), final]
    ops = None if eval_ops is None else nest.flatten(eval_ops) + counting

    def evaluate(checkpoint: Any) -> Any:
        creator = ChiefSessionCreator(scaffold, master, config, None, checkpoint)
        with MonitoredSession(creator, hooks) as session:
            while ops is not None and not session.should_stop():
                session.run(ops, feed)
        return final.final_ops_values

    return evaluate


def evaluate_once(
    checkpoint_path: Any,
    master: str = "",
    scaffold: Scaffold | None = None,
    eval_ops: Any = None,
    feed_dict: Any = None,
    final_ops: Any = None,
    final_ops_feed_dict: Any = None,
    hooks: Hooks = None,
    config: Any = None,
) -> Any:
    """Runs an evaluation on one checkpoint."""
    final = FinalOpsHook(final_ops, final_ops_feed_dict)
    return _evaluator(master, scaffold, eval_ops, feed_dict, final, hooks, config)(checkpoint_path)


def evaluate_repeatedly(
    checkpoint_dir: Any,
    master: str = "",
    scaffold: Scaffold | None = None,
    eval_ops: Any = None,
    feed_dict: Any = None,
    final_ops: Any = None,
    final_ops_feed_dict: Any = None,
    eval_interval_secs: float = 60,
    hooks: Hooks = None,
    config: Any = None,
    max_number_of_evaluations: int | None = None,
    timeout: float | None = None,
    timeout_fn: Callable[[], bool] | None = None,
) -> Any:
    """Runs an evaluation on each new checkpoint in a folder."""
    final = FinalOpsHook(final_ops, final_ops_feed_dict)
    evaluate = _evaluator(master, scaffold, eval_ops, feed_dict, final, hooks, config)
    arriving = checkpoints_iterator(checkpoint_dir, eval_interval_secs, timeout, timeout_fn)
    for checkpoint in itertools.islice(arriving, max_number_of_evaluations):
        evaluate(checkpoint)
    return final.final_ops_values
