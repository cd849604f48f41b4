"""train_and_evaluate, with its exporters and ways to stop early."""

from __future__ import annotations

import glob
import operator
import os
import shutil
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from tf1compat.declarations import declare
from tf1compat.formats.events import read_events
from tf1compat.library.estimator.estimator import Estimator, InputFn
from tf1compat.library.monitoring.hooks import StepHook
from tf1compat.library.monitoring.protocol import CheckpointSaverListener, SecondOrStepTimer
from tf1compat.library.platform import logging

Metrics = dict[str, Any]


class TrainSpec(NamedTuple):
    """What `train_and_evaluate` trains on, and for how long."""

    input_fn: InputFn
    max_steps: int | None = None
    hooks: Any = ()


class EvalSpec(NamedTuple):
    """What `train_and_evaluate` evaluates on, and how often."""

    input_fn: InputFn
    steps: int | None = 100
    name: str | None = None
    hooks: Any = ()
    exporters: Any = ()
    start_delay_secs: float = 120  # Only an evaluator in a cluster would wait.
    throttle_secs: float = 600


class _Evaluating(CheckpointSaverListener):
    """Evaluates new checkpoints as often as the throttle allows, and always the last."""

    def __init__(self, estimator: Estimator, spec: EvalSpec, max_steps: int | None) -> None:
        self._estimator, self._spec, self._max_steps = estimator, spec, max_steps
        self._first = self._latest = -1
        self._due = 0.0
        self.results: tuple[Metrics | None, list[Any]] = None, []

    def after_save(self, session: Any, global_step_value: int) -> bool:
        if self._first < 0:  # This one is saved before any training.
            self._first = global_step_value
        elif time.monotonic() >= self._due:
            self._evaluate(global_step_value)
        return False

    def end(self, session: Any, global_step_value: int) -> None:
        if global_step_value != self._latest:
            self._evaluate(global_step_value)

    def _evaluate(self, step: int) -> None:
        estimator, spec = self._estimator, self._spec
        self._latest, self._due = step, time.monotonic() + spec.throttle_secs
        checkpoint, is_final = estimator.latest_checkpoint(), step >= (self._max_steps or step + 1)
        metrics = estimator.evaluate(spec.input_fn, spec.steps, spec.hooks, checkpoint, spec.name)
        exporters = [spec.exporters] if isinstance(spec.exporters, Exporter) else spec.exporters
        base = os.path.join(estimator.model_dir, "export")
        self.results = (
            metrics,
            [
                each.export(estimator, os.path.join(base, each.name), checkpoint, metrics, is_final)
                for each in exporters or ()
            ],
        )


def train_and_evaluate(estimator: Estimator, train_spec: TrainSpec, eval_spec: EvalSpec) -> Any:
    """Trains, and evaluates the checkpoints as they are saved."""
    listener = _Evaluating(estimator, eval_spec, train_spec.max_steps)
    estimator.train(train_spec.input_fn, train_spec.hooks, None, train_spec.max_steps, [listener])
    return listener.results


class Exporter:
    """A base for exporting a model after an evaluation."""

    name: str

    def export(
        self,
        estimator: Estimator,
        export_path: str,
        checkpoint_path: Any,
        eval_result: Metrics,
        is_the_final_export: bool,
    ) -> bytes | None:
        raise NotImplementedError(f"{type(self).__name__} lacks export")


class LatestExporter(Exporter):
    """Exports the model after each evaluation, and keeps the newest."""

    def __init__(
        self,
        name: str,
        serving_input_receiver_fn: Any,
        assets_extra: Any = None,
        as_text: bool = False,
        exports_to_keep: int | None = 5,
    ) -> None:
        if exports_to_keep is not None and exports_to_keep <= 0:
            raise ValueError("`exports_to_keep`, if provided, must be a positive number")
        self.name, self._kept = name, exports_to_keep
        self._settings = serving_input_receiver_fn, assets_extra, as_text

    def _wants(self, estimator: Estimator, metrics: Metrics, is_final: bool) -> bool:
        return True

    def export(
        self,
        estimator: Estimator,
        export_path: str,
        checkpoint_path: Any,
        eval_result: Metrics,
        is_the_final_export: bool,
    ) -> bytes | None:
        if not self._wants(estimator, eval_result, is_the_final_export):
            return None
        folder = estimator.export_saved_model(export_path, *self._settings, checkpoint_path)
        stamps = sorted(name for name in os.listdir(export_path) if _is_timestamp(name))
        for stamp in stamps[: -self._kept] if self._kept else ():
            shutil.rmtree(os.path.join(export_path, stamp))
        return folder


def _is_timestamp(name: str) -> bool:
    return len(name) == 10 and name.isdigit()


class FinalExporter(LatestExporter):
    """Exports the model once training has ended."""

    def __init__(
        self,
        name: str,
        serving_input_receiver_fn: Any,
        assets_extra: Any = None,
        as_text: bool = False,
    ) -> None:
        super().__init__(name, serving_input_receiver_fn, assets_extra, as_text, None)

    def _wants(self, estimator: Estimator, metrics: Metrics, is_final: bool) -> bool:
        return is_final


def _recorded(folder: str, pattern: str = "events.out.tfevents.*") -> dict[int, Metrics]:
    """The metrics of past evaluations, in order of step."""
    found: dict[int, Metrics] = {}
    for path in sorted(glob.glob(os.path.join(glob.escape(folder), pattern))):
        for event in read_events(path):
            for value in event.summary.value:
                if value.HasField("simple_value"):
                    found.setdefault(event.step, {})[value.tag] = value.simple_value
    return dict(sorted(found.items()))


def _loss_smaller(best_eval_result: Metrics, current_eval_result: Metrics) -> bool:
    return current_eval_result["loss"] < best_eval_result["loss"]


class BestExporter(LatestExporter):
    """Exports the model whenever it is the best so far."""

    def __init__(
        self,
        name: str = "best_exporter",
        serving_input_receiver_fn: Any = None,
        event_file_pattern: str | None = "eval/*.tfevents.*",
        compare_fn: Callable[..., bool] = _loss_smaller,
        assets_extra: Any = None,
        as_text: bool = False,
        exports_to_keep: int | None = 5,
    ) -> None:
        super().__init__(name, serving_input_receiver_fn, assets_extra, as_text, exports_to_keep)
        self._pattern, self._is_better = event_file_pattern, compare_fn
        self._best: Metrics | None = None

    def _wants(self, estimator: Estimator, metrics: Metrics, is_final: bool) -> bool:
        if self._best is None and self._pattern:
            for step, earlier in _recorded(estimator.model_dir, self._pattern).items():
                if step != metrics["global_step"]:
                    self._beats_best(earlier)
        return self._beats_best(metrics)

    def _beats_best(self, metrics: Metrics) -> bool:
        if better := self._best is None or self._is_better(self._best, metrics):
            self._best = metrics
        return better


class _StopOnPredicateHook(StepHook):
    def __init__(self, should_stop: Callable[[], bool], timer: SecondOrStepTimer) -> None:
        self._should_stop, self._timer = should_stop, timer

    def _reached(self, step: int, context: Any) -> None:
        if self._timer.should_trigger_for_step(step):
            self._timer.update_last_triggered_step(step)
            if self._should_stop():
                logging.info("Requesting early stopping at global step %d", step)
                context.request_stop()


@declare(ignores="estimator")
def make_early_stopping_hook(
    estimator: Estimator,
    should_stop_fn: Callable[[], bool],
    run_every_secs: float | None = 60,
    run_every_steps: int | None = None,
) -> StepHook:
    """A hook that ends training when a function says so."""
    return _StopOnPredicateHook(should_stop_fn, SecondOrStepTimer(run_every_secs, run_every_steps))


def _history(folder: str, metric_name: str, min_steps: int) -> list[tuple[int, float]]:
    return [(step, m[metric_name]) for step, m in _recorded(folder).items() if step >= min_steps]


def _stop_at_threshold(
    beats: Callable[[Any, Any], bool],
    estimator: Estimator,
    metric_name: str,
    threshold: float,
    eval_dir: str | None = None,
    min_steps: int = 0,
    run_every_secs: float | None = 60,
    run_every_steps: int | None = None,
) -> StepHook:
    def crossed() -> bool:
        past = _history(eval_dir or estimator.eval_dir(), metric_name, min_steps)
        return any(beats(value, threshold) for _, value in past)

    return make_early_stopping_hook(estimator, crossed, run_every_secs, run_every_steps)


def _stop_when_stuck(
    best: Callable[..., Any],
    estimator: Estimator,
    metric_name: str,
    patience: int | None = None,
    eval_dir: str | None = None,
    min_steps: int = 0,
    run_every_secs: float | None = 60,
    run_every_steps: int | None = None,
    *,
    max_steps_without_decrease: int | None = None,
    max_steps_without_increase: int | None = None,
) -> StepHook:
    limit = patience or max_steps_without_decrease or max_steps_without_increase or 0

    def stuck() -> bool:
        past = _history(eval_dir or estimator.eval_dir(), metric_name, min_steps)
        return bool(past) and past[-1][0] - best(past, key=lambda pair: pair[1])[0] >= limit

    return make_early_stopping_hook(estimator, stuck, run_every_secs, run_every_steps)


def stop_if_higher_hook(*arguments: Any, **options: Any) -> StepHook:
    """A hook that ends training once a metric is above a threshold."""
    return _stop_at_threshold(operator.gt, *arguments, **options)


def stop_if_lower_hook(*arguments: Any, **options: Any) -> StepHook:
    """A hook that ends training once a metric is below a threshold."""
    return _stop_at_threshold(operator.lt, *arguments, **options)


def stop_if_no_increase_hook(*arguments: Any, **options: Any) -> StepHook:
    """A hook that ends training once a metric has not risen for some steps."""
    return _stop_when_stuck(max, *arguments, **options)


def stop_if_no_decrease_hook(*arguments: Any, **options: Any) -> StepHook:
    """A hook that ends training once a metric has not fallen for some steps."""
    return _stop_when_stuck(min, *arguments, **options)
