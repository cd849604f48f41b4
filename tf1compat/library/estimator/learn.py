"""tf.contrib.learn's estimators, which came before tf.estimator, in terms of it."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import nest
from tf1compat.graph.nodes import ancestors
from tf1compat.library.estimator import config as base
from tf1compat.library.estimator import estimator
from tf1compat.library.estimator.inputs import numpy_input_fn
from tf1compat.library.estimator.specs import EstimatorSpec, call_with_wanted
from tf1compat.library.monitoring.loops import StopAfterNEvalsHook


class ModeKeys:
    """The names of training, evaluation and inference."""

    TRAIN, EVAL, INFER = "train", "eval", "infer"


class ModelFnOps(NamedTuple):
    """What a model function of contrib.learn returns."""

    mode: str
    predictions: Any = None
    loss: Any = None
    train_op: Any = None
    eval_metric_ops: Any = None
    output_alternatives: Any = None
    training_chief_hooks: Any = None
    training_hooks: Any = None
    scaffold: Any = None


class RunConfig(base.RunConfig):
    """contrib.learn's settings for saving and reporting."""

    @declare(ignores="num_cores log_device_placement gpu_memory_fraction", refuses="master")
    def __init__(
        self,
        master: Any = None,
        num_cores: int = 0,
        log_device_placement: bool = False,
        gpu_memory_fraction: float = 1,
        tf_random_seed: int | None = None,
        **options: Any,
    ) -> None:
        super().__init__(tf_random_seed=tf_random_seed, **options)


class MetricSpec(NamedTuple):
    """A metric, and the prediction, label and weight that it takes."""

    metric_fn: Callable[..., Any]
    prediction_key: Any = None
    label_key: Any = None
    weight_key: Any = None

    def create_metric_ops(self, inputs: Any, labels: Any, predictions: Any) -> Any:
        def chosen(values: Any, key: Any) -> Any:
            if key is not None:
                return values[key]
            if isinstance(values, dict) and len(values) != 1:
                raise ValueError(f"MetricSpec needs a key to choose among {list(values)}.")
            return next(iter(values.values())) if isinstance(values, dict) else values

        weights = {} if self.weight_key is None else {"weights": inputs[self.weight_key]}
        predictions, labels = (
            chosen(predictions, self.prediction_key),
            chosen(labels, self.label_key),
        )
        return self.metric_fn(predictions=predictions, labels=labels, **weights)


def _input(input_fn: Any, x: Any, y: Any, batch_size: int | None, training: bool = False) -> Any:
    if (input_fn is None) == (x is None):
        raise ValueError("Exactly one of x and input_fn must be provided.")
    if input_fn is not None:
        return input_fn
    x = x if isinstance(x, dict) else np.asarray(x)
    if y is not None and not isinstance(y, dict) and np.shape(y)[1:] == (1,):
        y = np.asarray(y)[:, 0]
    count = len(next(iter(x.values())) if isinstance(x, dict) else x)
    size = min(batch_size or count, count)
    return numpy_input_fn(x, y, size, None if training else 1, training and size < count)


class Estimator:
    """contrib.learn's estimator, with `fit` and the earlier forms of a model function."""

    def __init__(
        self,
        model_fn: Any = None,
        model_dir: Any = None,
        config: base.RunConfig | None = None,
        params: Any = None,
        feature_engineering_fn: Any = None,
    ) -> None:
        self._model_fn, self.params, self._engineer = model_fn, params, feature_engineering_fn
        self._metrics: dict[str, Any] = {}
        core = self._core = estimator.Estimator(self._model, model_dir, config)
        self.model_dir, self.config = core.model_dir, core.config
        self.get_variable_names = core.get_variable_names
        self.get_variable_value = core.get_variable_value

    def _model(self, features: Any, labels: Any, mode: str) -> EstimatorSpec:
        if self._engineer:
            features, labels = self._engineer(features, labels)
        offered = {"params": self.params, "config": self.config, "model_dir": self.model_dir}
        ops = call_with_wanted(self._model_fn, features, labels, mode=mode, **offered)
        if not isinstance(ops, ModelFnOps | EstimatorSpec):
            ops = ModelFnOps(mode, *ops)
        fields = {
            key: getattr(ops, key) for key in ModelFnOps._fields if key in EstimatorSpec._fields
        }
        if mode == ModeKeys.EVAL:
            specs = {
                k: m if isinstance(m, MetricSpec) else MetricSpec(m)
                for k, m in self._metrics.items()
            }
            extra = {
                k: m.create_metric_ops(features, labels, ops.predictions) for k, m in specs.items()
            }
            fields["eval_metric_ops"] = {**(ops.eval_metric_ops or {}), **extra}
        if mode == ModeKeys.INFER and _never_changes(features):
            fields["prediction_hooks"] = [StopAfterNEvalsHook(1, log_progress=False)]
        return EstimatorSpec(**fields)

    def fit(
        self,
        x: Any = None,
        y: Any = None,
        input_fn: Any = None,
        steps: int | None = None,
        batch_size: int | None = None,
        monitors: Any = None,
        max_steps: int | None = None,
    ) -> Estimator:
        self._core.train(_input(input_fn, x, y, batch_size, True), monitors, steps, max_steps)
        return self

    def partial_fit(
        self, x: Any = None, y: Any = None, input_fn: Any = None, steps: int = 1, **more: Any
    ) -> Estimator:
        return self.fit(x, y, input_fn, steps, **more)

    @declare(refuses="feed_fn")
    def evaluate(
        self,
        x: Any = None,
        y: Any = None,
        input_fn: Any = None,
        feed_fn: Any = None,
        batch_size: int | None = None,
        steps: int | None = None,
        metrics: Any = None,
        name: str | None = None,
        checkpoint_path: Any = None,
        hooks: Any = None,
        log_progress: bool = True,
    ) -> dict[str, Any]:
        self._metrics, checkpoint = metrics or {}, checkpoint_path or self._core._trained()
        return self._core.evaluate(
            _input(input_fn, x, y, batch_size), steps, hooks, checkpoint, name
        )

    def predict(
        self,
        x: Any = None,
        input_fn: Any = None,
        batch_size: int | None = None,
        outputs: Any = None,
        as_iterable: bool = True,
        iterate_batches: bool = False,
    ) -> Any:
        data, checkpoint = _input(input_fn, x, None, batch_size), self._core._trained()
        batches = self._core.predict(data, outputs, None, checkpoint, yield_single_examples=False)
        if input_fn is not None and not as_iterable:
            batches = itertools.islice(batches, 1)
        if not as_iterable:
            return _joined(list(batches))
        return (
            batches if iterate_batches else (row for b in batches for row in estimator.examples(b))
        )


def _never_changes(features: Any) -> bool:
    """Whether the input is made of constants, and so would never end."""
    tensors = nest.flatten(features, True)
    return not any(op.definition.stateful for op in ancestors([tensor.op for tensor in tensors]))


def _joined(batches: list[Any]) -> Any:
    if isinstance(batches[0], dict):
        return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}
    return np.concatenate(batches)


class SKCompat:
    """Gives an estimator scikit-learn's methods on arrays."""

    def __init__(self, estimator: Estimator) -> None:
        self._estimator = estimator

    def fit(
        self,
        x: Any,
        y: Any,
        batch_size: int = 128,
        steps: int | None = None,
        max_steps: int | None = None,
        monitors: Any = None,
    ) -> SKCompat:
        self._estimator.fit(x, y, None, steps, batch_size, monitors, max_steps)
        return self

    def score(
        self,
        x: Any,
        y: Any,
        batch_size: int = 128,
        steps: int | None = None,
        metrics: Any = None,
        name: str | None = None,
    ) -> dict[str, Any]:
        return self._estimator.evaluate(x, y, None, None, batch_size, steps, metrics, name)

    def predict(self, x: Any, batch_size: int = 128, outputs: Any = None) -> Any:
        return Estimator.predict(self._estimator, x, None, batch_size, outputs, as_iterable=False)
