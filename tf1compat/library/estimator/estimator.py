"""Estimator: builds a model afresh for each task, and keeps its state in checkpoints."""

from __future__ import annotations

import contextlib
import copy
import inspect
import itertools
import numbers
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import counts
from tf1compat.graph.graph import Graph
from tf1compat.graph.scopes import GraphKeys, add_to_collection, get_collection, get_default_graph
from tf1compat.library.estimator import serving
from tf1compat.library.estimator.config import RunConfig
from tf1compat.library.estimator.specs import (
    LOSS_METRIC_KEY,
    EstimatorSpec,
    ModeKeys,
    call_with_wanted,
    checked_hooks,
)
from tf1compat.library.metrics.means import mean
from tf1compat.library.monitoring import hooks as standard
from tf1compat.library.monitoring.loops import StopAfterNEvalsHook, evaluate_once
from tf1compat.library.monitoring.preparation import ChiefSessionCreator, Scaffold
from tf1compat.library.monitoring.protocol import SessionRunHook
from tf1compat.library.monitoring.sessions import Hooks, MonitoredSession, MonitoredTrainingSession
from tf1compat.library.platform import logging
from tf1compat.library.saving import history, reading
from tf1compat.library.saving.saved_model import SavedModelBuilder
from tf1compat.library.saving.saver import Saver
from tf1compat.library.summary import summaries
from tf1compat.library.summary.writer import FileWriterCache
from tf1compat.library.train.global_step import create_global_step, get_global_step
from tf1compat.library.train.warm_start import WarmStartSettings, warm_start
from tf1compat.ops.control.ordering import group
from tf1compat.runtime.session import Session

InputFn = Callable[..., Any]
_STEP_READING_OPS = 11  # TensorFlow makes these before it calls a training input function.


class _IteratorHook(SessionRunHook):
    def __init__(self, iterator: Any) -> None:
        self._initializer = iterator.initializer

    def after_create_session(self, session: Any, coord: Any) -> None:
        session.run(self._initializer)


def verify_model_fn_args(model_fn: Callable[..., Any], params: Any) -> None:
    """Raises an error if a model function has parameters that do not fit."""
    parameters = inspect.signature(model_fn).parameters
    if "features" not in parameters:
        raise ValueError(f"model_fn ({model_fn}) must include features argument.")
    if params is not None and "params" not in parameters:
        raise ValueError(f"model_fn ({model_fn}) does not include params argument.")
    required = (k for k, p in parameters.items() if p.default is p.empty and "*" not in str(p))
    if extra := sorted(set(required) - {"features", "labels", "mode", "params", "config"}):
        raise ValueError(f"model_fn ({model_fn}) has following not expected args: {extra}")


def _check_positive(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count <= 0:
            raise ValueError(f"Must specify {name} > 0, given: {count}")


class Estimator:
    """Trains, evaluates and serves the model that a function builds."""

    def __init__(
        self,
        model_fn: Callable[..., Any],
        model_dir: Any = None,
        config: RunConfig | None = None,
        params: Any = None,
        warm_start_from: Any = None,
    ) -> None:
        if not isinstance(config := config or RunConfig(), RunConfig):
            raise ValueError(f"config must be an instance of `RunConfig`, but provided {config}.")
        if model_fn is None:
            raise ValueError("model_fn must be provided to Estimator.")
        verify_model_fn_args(model_fn, params)
        folders = {os.fsdecode(folder) for folder in (model_dir, config.model_dir) if folder}
        if len(folders) > 1:
            raise ValueError(f"model_dir is set both here and in the RunConfig: {folders}")
        self._model_dir = folders.pop() if folders else tempfile.mkdtemp()
        if not (model_dir or config.model_dir):
            logging.warning("Using temporary folder as model directory: %s", self._model_dir)
        self._config = config.replace(model_dir=self._model_dir)
        self._model_fn = model_fn
        self._params: Any = copy.deepcopy({} if params is None else params)
        if not isinstance(warm_start_from, WarmStartSettings | None):
            saved = os.path.join(os.fsdecode(warm_start_from), "variables", "variables")
            exported = history.checkpoint_exists(saved)
            warm_start_from = WarmStartSettings(saved if exported else warm_start_from)
        self._warm_start_settings = warm_start_from

    model_dir = property(lambda self: self._model_dir)
    config = property(lambda self: copy.deepcopy(self._config))
    params = property(lambda self: copy.deepcopy(self._params))
    model_fn = property(lambda self: self._call_model_fn)

    def latest_checkpoint(self) -> str | None:
        return history.latest_checkpoint(self.model_dir)

    def _trained(self) -> str:
        if not (checkpoint := self.latest_checkpoint()):
            raise ValueError(f"Could not find trained model in model_dir: {self.model_dir}.")
        return checkpoint

    def get_variable_names(self) -> list[str]:
        return [name for name, _ in reading.list_variables(self._trained())]

    def get_variable_value(self, name: str) -> Any:
        return reading.load_variable(self._trained(), name)

    def eval_dir(self, name: str | None = None) -> str:
        return os.path.join(self.model_dir, f"eval_{name}" if name else "eval")

    def _steps_done(self) -> int:
        return int(self.get_variable_value("global_step")) if self.latest_checkpoint() else 0

    # Building the model

    def _params_for(self, mode: str) -> Any:
        return self.params

    def _call_model_fn(self, features: Any, labels: Any, mode: str, config: Any) -> Any:
        if labels is not None and "labels" not in inspect.signature(self._model_fn).parameters:
            raise ValueError("model_fn does not take labels, but input_fn returns labels.")
        offered = {"labels": labels, "mode": mode, "params": self._params_for(mode)}
        return call_with_wanted(self._model_fn, features=features, config=config, **offered)

    def _spec(self, features: Any, labels: Any, mode: str) -> EstimatorSpec:
        spec = self._call_model_fn(features, labels, mode, self.config)
        if not isinstance(spec, EstimatorSpec):
            raise ValueError("model_fn should return an EstimatorSpec.")
        return spec

    @contextlib.contextmanager
    def _graph(self) -> Iterator[Graph]:
        with Graph().as_default() as graph, graph.device(self._config.device_fn):
            graph.seed = self._config.tf_random_seed
            with counts.measured(graph):
                create_global_step()
            yield graph

    def _model(
        self, input_fn: InputFn, mode: str, checkpoint: Any
    ) -> tuple[EstimatorSpec, list[SessionRunHook]]:
        """The model on its input, and the hooks that start that input."""
        offered = {"mode": mode, "params": self._params_for(mode), "config": self.config}
        data, hooks = call_with_wanted(input_fn, **offered), list[SessionRunHook]()
        if hasattr(data, "make_initializable_iterator"):
            with counts.measured(get_default_graph()):
                iterator = data.make_initializable_iterator()
                data, hooks = iterator.get_next(), [_IteratorHook(iterator)]
        if isinstance(data, list | tuple) and len(data) != 2:
            raise ValueError("input_fn should return (features, labels) as a len 2 tuple.")
        features, labels = data if isinstance(data, list | tuple) else (data, None)
        spec = self._spec(features, None if mode == ModeKeys.PREDICT else labels, mode)
        if not checkpoint and mode != ModeKeys.TRAIN:
            logging.info("Could not find trained model in %s, so initializing.", self.model_dir)
        if not checkpoint and self._warm_start_settings:
            warm_start(*self._warm_start_settings)
        return spec, hooks

    # The tasks

    def train(
        self,
        input_fn: InputFn,
        hooks: Hooks = None,
        steps: int | None = None,
        max_steps: int | None = None,
        saving_listeners: Any = None,
    ) -> Estimator:
        if steps is not None and max_steps is not None:
            raise ValueError("Can not provide both steps and max_steps.")
        _check_positive(steps=steps, max_steps=max_steps)
        if max_steps and max_steps <= self._steps_done():
            logging.info("Skipping training since max_steps has already saved.")
            return self
        stopping = [standard.StopAtStepHook(steps, max_steps)] if steps or max_steps else []
        with self._graph() as graph:
            graph.op_count += _STEP_READING_OPS
            spec, starting = self._model(input_fn, ModeKeys.TRAIN, self.latest_checkpoint())
            every, loss = [*checked_hooks(hooks), *stopping, *starting], None
            with self._training_session(spec, every, saving_listeners or ()) as session:
                while not session.should_stop():
                    loss = session.run([spec.train_op, spec.loss])[1]
        logging.info("Loss for final step: %s.", loss)
        return self

    def _training_session(self, spec: Any, hooks: list[Any], listeners: Any) -> MonitoredSession:
        config, scaffold = self._config, spec.scaffold
        if not any(summary.op.name == "loss" for summary in get_collection(GraphKeys.SUMMARIES)):
            summaries.scalar("loss", spec.loss)
        hooks.append(standard.NanTensorHook(spec.loss))
        if config.log_step_count_steps:
            progress = {"loss": spec.loss, "step": get_global_step()}
            hooks.append(standard.LoggingTensorHook(progress, config.log_step_count_steps))
        hooks += [*spec.training_hooks, *spec.training_chief_hooks]
        if not (scaffold.saver or get_collection(GraphKeys.SAVERS)):
            saver = Saver(
                sharded=True,
                max_to_keep=config.keep_checkpoint_max,
                keep_checkpoint_every_n_hours=config.keep_checkpoint_every_n_hours,
                save_relative_paths=True,
            )
            add_to_collection(GraphKeys.SAVERS, saver)
        saving = next((h for h in hooks if isinstance(h, standard.CheckpointSaverHook)), None)
        period = config.save_checkpoints_secs or None, config.save_checkpoints_steps or None
        if not saving and any(period):
            saving = standard.CheckpointSaverHook(self.model_dir, *period, scaffold=scaffold)
            hooks.insert(0, saving)
        if listeners and not saving:
            raise ValueError("saving_listeners need save_checkpoints_steps or _secs to be set.")
        if saving:
            saving._listeners += [each for each in listeners if each not in saving._listeners]
        return MonitoredTrainingSession(
            checkpoint_dir=self.model_dir,
            scaffold=scaffold,
            hooks=hooks,
            save_checkpoint_secs=None,
            save_summaries_steps=config.save_summary_steps,
            config=config.session_config,
            log_step_count_steps=config.log_step_count_steps,
        )

    def evaluate(
        self,
        input_fn: InputFn,
        steps: int | None = None,
        hooks: Hooks = None,
        checkpoint_path: Any = None,
        name: str | None = None,
    ) -> dict[str, Any]:
        _check_positive(steps=steps)
        checkpoint = checkpoint_path or self.latest_checkpoint()
        with self._graph():
            spec, starting = self._model(input_fn, ModeKeys.EVAL, checkpoint)
            for key in spec.eval_metric_ops.keys() & {LOSS_METRIC_KEY, "global_step"}:
                raise ValueError(f'Metric with name "{key}" is not allowed: Estimator defines it.')
            metrics = sorted({**spec.eval_metric_ops, LOSS_METRIC_KEY: mean(spec.loss)}.items())
            results = evaluate_once(
                checkpoint,
                scaffold=spec.scaffold,
                eval_ops=group(*(update for _, (_, update) in metrics)),
                final_ops={k: value for k, (value, _) in metrics}
                | {"global_step": get_global_step()},
                hooks=[
                    *starting,
                    *checked_hooks(hooks),
                    StopAfterNEvalsHook(steps),
                    *spec.evaluation_hooks,
                ],
                config=self._config.session_config,
            )
            _report(self.eval_dir(name), results)
        return results

    def predict(
        self,
        input_fn: InputFn,
        predict_keys: Any = None,
        hooks: Hooks = None,
        checkpoint_path: Any = None,
        yield_single_examples: bool = True,
    ) -> Iterator[Any]:
        checkpoint = checkpoint_path or self.latest_checkpoint()
        with self._graph():  # It is left before yielding, so that the caller's graph stays theirs.
            spec, starting = self._model(input_fn, ModeKeys.PREDICT, checkpoint)
            wanted = _selected(spec.predictions, predict_keys)
            config = self._config.session_config
            creator = ChiefSessionCreator(spec.scaffold, "", config, None, checkpoint)
            every = [*checked_hooks(hooks), *starting, *spec.prediction_hooks]
            session = MonitoredSession(creator, every)
        with session:
            while not session.should_stop():
                batch = session.run(wanted)
                yield from examples(batch) if yield_single_examples else [batch]

    @declare(refuses="experimental_mode")
    def export_saved_model(
        self,
        export_dir_base: Any,
        serving_input_receiver_fn: serving.Receive,
        assets_extra: dict[str, Any] | None = None,
        as_text: bool = False,
        checkpoint_path: Any = None,
        experimental_mode: str = ModeKeys.PREDICT,
    ) -> bytes:
        checkpoint = checkpoint_path or self._trained()
        with self._graph(), Session() as session, _new_export(export_dir_base) as (draft, final):
            receiver = serving_input_receiver_fn()
            spec = self._spec(receiver.features, None, ModeKeys.PREDICT)
            saver = spec.scaffold.saver or Saver(sharded=True)
            saver.restore(session, checkpoint)
            builder = SavedModelBuilder(draft)
            builder.add_meta_graph_and_variables(
                session,
                ["serve"],
                serving.signatures(receiver, spec.export_outputs),
                get_collection(GraphKeys.ASSET_FILEPATHS),
                main_op=spec.scaffold.local_init_op or Scaffold.default_local_init_op(),
                strip_default_attrs=True,
                saver=saver,
            )
            builder.save(as_text)
            for name, source in (assets_extra or {}).items():
                target = os.path.join(draft, "assets.extra", name)
                os.makedirs(os.path.dirname(target), exist_ok=True)
                shutil.copyfile(source, target)
        return os.fsencode(final)

    def export_savedmodel(
        self, *given: Any, strip_default_attrs: bool = False, **more: Any
    ) -> bytes:
        return self.export_saved_model(*given[:5], **more)


def add_metrics(estimator: Estimator, metric_fn: Callable[..., Any]) -> Estimator:
    """An estimator like the given one, with further metrics."""

    def model_fn(features: Any, labels: Any, mode: str, config: Any) -> EstimatorSpec:
        spec = estimator.model_fn(features, labels, mode, config)
        if mode != ModeKeys.EVAL:
            return spec
        offered = {"features": features, "labels": labels, "predictions": spec.predictions}
        added = call_with_wanted(metric_fn, config=config, **offered)
        return spec._replace(eval_metric_ops={**spec.eval_metric_ops, **added})

    return Estimator(model_fn, None, estimator.config, None, estimator._warm_start_settings)


@contextlib.contextmanager
def _new_export(base: Any) -> Iterator[tuple[str, str]]:
    """A folder to fill, which gets a timestamp for its name once it is whole."""
    os.makedirs(base := os.fsdecode(base), exist_ok=True)
    names = (os.path.join(base, str(second)) for second in itertools.count(int(time.time())))
    final = next(name for name in names if not os.path.exists(name))
    with tempfile.TemporaryDirectory(prefix="temp-", dir=base) as scratch:
        yield os.path.join(scratch, "model"), final
        os.rename(os.path.join(scratch, "model"), final)


def _report(folder: str, results: dict[str, Any]) -> None:
    step, writer = results["global_step"], FileWriterCache.get(folder)
    shown = sorted((key, value) for key, value in results.items() if not isinstance(value, bytes))
    listed = ", ".join(f"{key} = {value!s}" for key, value in shown)
    logging.info("Saving dict for global step %d: %s", step, listed)
    numeric = {k: v for k, v in shown if isinstance(v, numbers.Real) and k != "global_step"}
    writer.add_summary(standard.scalars(numeric), step)


def _selected(predictions: Any, keys: Any) -> Any:
    if not keys:
        return predictions
    if not isinstance(predictions, dict):
        raise ValueError("predict_keys argument is not valid in case of non-dict predictions.")
    if not (chosen := {key: value for key, value in predictions.items() if key in keys}):
        raise ValueError(f"Expected to run at least one output from {[*predictions]}, got {keys}.")
    return chosen


def examples(batch: Any) -> Any:
    if not isinstance(batch, dict):
        return batch
    if len({len(values) for values in batch.values()}) > 1:
        raise ValueError("Batch length of predictions should be same for every key.")
    return (dict(zip(batch, row)) for row in zip(*batch.values()))
