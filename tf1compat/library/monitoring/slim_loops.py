"""slim.learning's training loop, and slim.evaluation's loops."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from typing import Any

from tf1compat.declarations import declare
from tf1compat.errors import OutOfRangeError
from tf1compat.graph.graph import Graph
from tf1compat.graph.scopes import get_default_graph
from tf1compat.library.monitoring import loops
from tf1compat.library.monitoring.preparation import Scaffold
from tf1compat.library.monitoring.supervisor import Supervisor
from tf1compat.library.platform import logging
from tf1compat.library.saving.saver import Saver
from tf1compat.library.train.global_step import get_or_create_global_step
from tf1compat.ops.math import elementwise as el

_DEFAULT: Any = Supervisor.USE_DEFAULT


def train_step(sess: Any, train_op: Any, global_step: Any, train_step_kwargs: Any) -> Any:
    """Returns the loss, and whether to stop."""
    start = time.time()
    loss, step = sess.run([train_op, global_step])
    seconds = time.time() - start
    asked = {k: v for k, v in train_step_kwargs.items() if k in ("should_log", "should_stop")}
    answers = sess.run(asked)
    if answers.get("should_log"):
        logging.info("global step %d: loss = %.4f (%.3f sec/step)", step, loss, seconds)
    return loss, answers.get("should_stop", False)


@declare(ignores="startup_delay_steps", refuses="sync_optimizer trace_every_n_steps")
def train(
    train_op: Any,
    logdir: Any,
    train_step_fn: Callable[..., Any] = train_step,
    train_step_kwargs: Any = _DEFAULT,
    log_every_n_steps: int = 1,
    graph: Graph | None = None,
    master: str = "",
    is_chief: bool = True,
    global_step: Any = None,
    number_of_steps: int | None = None,
    init_op: Any = _DEFAULT,
    init_feed_dict: Any = None,
    local_init_op: Any = _DEFAULT,
    init_fn: Any = None,
    ready_op: Any = _DEFAULT,
    summary_op: Any = _DEFAULT,
    save_summaries_secs: float = 600,
    summary_writer: Any = _DEFAULT,
    startup_delay_steps: int = 0,
    saver: Saver | None = None,
    save_interval_secs: float = 600,
    sync_optimizer: Any = None,
    session_config: Any = None,
    session_wrapper: Any = None,
    trace_every_n_steps: int | None = None,
    ignore_live_threads: bool = False,
) -> Any:
    """Runs a training op under a Supervisor, and gives the last loss."""
    if number_of_steps is not None and number_of_steps <= 0:
        raise ValueError("`number_of_steps` must be either None or a positive number.")
    with (graph or get_default_graph()).as_default():
        step = get_or_create_global_step() if global_step is None else global_step
        if train_step_kwargs is _DEFAULT:
            train_step_kwargs = {
                "should_stop": el.greater_equal(step, number_of_steps or 2**31 - 1)
            }
            if log_every_n_steps > 0:
                train_step_kwargs["should_log"] = el.equal(step % log_every_n_steps, 0)
        saver = saver or Saver()
        supervisor = Supervisor(
            ready_op=ready_op,
            is_chief=is_chief,
            init_op=init_op,
            init_feed_dict=init_feed_dict,
            local_init_op=local_init_op,
            logdir=logdir,
            summary_op=summary_op,
            saver=saver,
            global_step=step,
            save_summaries_secs=save_summaries_secs,
            save_model_secs=save_interval_secs,
            summary_writer=summary_writer,
            init_fn=init_fn,
        )
    if supervisor.summary_writer:
        train_step_kwargs["summary_writer"] = supervisor.summary_writer
    loss, done = None, False
    with supervisor.managed_session(master, session_config) as session:
        wrapped = session_wrapper(session) if session_wrapper else session
        with contextlib.suppress(OutOfRangeError):
            while not (done or supervisor.should_stop()):
                loss, done = train_step_fn(wrapped, train_op, step, train_step_kwargs)
        supervisor.stop(close_summary_writer=False, ignore_live_threads=ignore_live_threads)
        if supervisor.save_path:
            logging.info("Finished training! Saving model to disk.")
            saver.save(session, supervisor.save_path, global_step=step)
    return loss


def _evaluation(
    loop: Callable[..., Any],
    master: str,
    place: Any,
    logdir: Any,
    num_evals: int = 1,
    initial_op: Any = None,
    initial_op_feed_dict: Any = None,
    eval_op: Any = None,
    eval_op_feed_dict: Any = None,
    final_op: Any = None,
    final_op_feed_dict: Any = None,
    summary_op: Any = _DEFAULT,
    summary_op_feed_dict: Any = None,
    variables_to_restore: Any = None,
    session_config: Any = None,
    hooks: Any = None,
    init_fn: Any = None,
    **timing: Any,
) -> Any:
    every: list[Any] = [loops.StopAfterNEvalsHook(num_evals)]
    if summary_op is not None and logdir:
        chosen = None if summary_op is _DEFAULT else summary_op
        every.append(loops.SummaryAtEndHook(logdir, None, chosen, summary_op_feed_dict))
    saver = None if variables_to_restore is None else Saver(variables_to_restore)
    scaffold = Scaffold(initial_op, initial_op_feed_dict, init_fn, saver=saver)
    ops = eval_op, eval_op_feed_dict, final_op, final_op_feed_dict
    every += hooks or ()
    return loop(place, master, scaffold, *ops, hooks=every, config=session_config, **timing)


def evaluate_once(master: str, checkpoint_path: Any, *more: Any, **options: Any) -> Any:
    """Runs an evaluation on one checkpoint, and writes its summaries."""
    return _evaluation(loops.evaluate_once, master, checkpoint_path, *more, **options)


def evaluation_loop(master: str, checkpoint_dir: Any, *more: Any, **options: Any) -> Any:
    """Runs an evaluation on each new checkpoint, and writes its summaries."""
    return _evaluation(loops.evaluate_repeatedly, master, checkpoint_dir, *more, **options)
