"""keras.estimator.model_to_estimator."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import Any

from tf1compat.declarations import declare
from tf1compat.errors import unsupported
from tf1compat.graph import nest
from tf1compat.graph.graph import Graph
from tf1compat.graph.scopes import GraphKeys, add_to_collection
from tf1compat.library.estimator.estimator import Estimator
from tf1compat.library.estimator.specs import EstimatorSpec, ModeKeys
from tf1compat.library.keras import backend, by_name, hdf5, phase, settings
from tf1compat.library.keras.models import clone_model
from tf1compat.library.keras.optimizer import TFOptimizer
from tf1compat.library.saving.saver import Saver
from tf1compat.library.train.global_step import get_or_create_global_step
from tf1compat.library.train.warm_start import WarmStartSettings
from tf1compat.ops.math.elementwise import cast
from tf1compat.runtime.session import Session


def _ordered(given: Any, names: list[str], what: str) -> list[Any]:
    if isinstance(given, Mapping):
        if missing := [name for name in names if name not in given]:
            raise KeyError(f"The dictionary of {what} lacks {missing}. It has {list(given)}.")
        given = [given[name] for name in names]
    return nest.flatten(given)


def _fresh(value: Any) -> Any:
    """An optimizer or metric keeps variables, so each graph needs one of its own."""
    return value.from_config(value.get_config()) if hasattr(value, "get_config") else value


@declare(refuses="checkpoint_format", instead='Use "saver".')
def model_to_estimator(
    keras_model: Any = None,
    keras_model_path: Any = None,
    custom_objects: Any = None,
    model_dir: Any = None,
    config: Any = None,
    checkpoint_format: str = "saver",
) -> Estimator:
    """An Estimator that trains copies of a compiled model, starting from its present weights."""
    if (keras_model is None) == (keras_model_path is None):
        raise ValueError("Please specify either `keras_model` or `keras_model_path`.")
    model = keras_model or hdf5.load_model(keras_model_path, custom_objects)
    if not model.optimizer:
        raise ValueError("The given keras model has not been compiled yet.")
    if not model._has_config:
        raise unsupported("model_to_estimator for a subclassed model", "Write a model_fn.")
    is_tf = isinstance(model.optimizer, TFOptimizer)
    described = None if is_tf else by_name.serialize(model.optimizer)

    def copy_on(features: Any, is_training: bool) -> Any:
        phase.set_learning_phase(is_training)
        with by_name.CustomObjectScope(custom_objects):
            if not model._is_graph_network:
                clone = type(model).from_config({**model.get_config(), "build_input_shape": None})
                clone._connect(features, clone(features), is_graph=False)
                clone.output_names = ["output_1"]
                return clone
            tensors = _ordered(features, model.input_names, "features")
            return clone_model(model, [cast(x, old.dtype) for x, old in zip(tensors, model.inputs)])

    def model_fn(features: Any, labels: Any, mode: str) -> EstimatorSpec:
        clone = copy_on(features, mode == ModeKeys.TRAIN)
        predictions = dict(zip(clone.output_names, clone.outputs))
        if mode == ModeKeys.PREDICT:
            return EstimatorSpec(mode, predictions)
        targets = [
            cast(y, settings.floatx()) for y in _ordered(labels, clone.output_names, "labels")
        ]
        step = get_or_create_global_step()
        if is_tf:
            optimizer: Any = TFOptimizer(model.optimizer.optimizer, step)
        else:
            (optimizer := by_name.optimizer(described)).iterations = step
        given = nest.map_structure(_fresh, model._compiled.settings)
        clone.compile(optimizer, target_tensors=targets, **given)
        objective = clone._ready()
        for variable in (v for metric in objective.stateful for v in metric.weights):
            add_to_collection(GraphKeys.LOCAL_VARIABLES, variable)
        scores = objective.usual
        if mode == ModeKeys.TRAIN:
            return EstimatorSpec(mode, predictions, scores.total, scores.train_step)
        updates = dict(zip(objective.names, scores.results))
        metrics = {m.name: (m.result(), updates[m.name].op) for m in objective.metrics}
        return EstimatorSpec(mode, predictions, scores.total, eval_metric_ops=metrics)

    estimator = Estimator(model_fn, model_dir, config)
    if not model.built:
        return estimator
    values, start = (
        model.get_weights(),
        os.path.join(estimator.model_dir, "keras", "keras_model.ckpt"),
    )
    os.makedirs(os.path.dirname(start), exist_ok=True)
    with Graph().as_default(), Session() as session:
        inputs = [backend.placeholder(x.shape, dtype=x.dtype) for x in model.inputs]
        clone = copy_on(inputs if len(inputs) > 1 else inputs[0], False)
        clone.set_weights(values)
        Saver(clone.weights).save(session, start)
        names = [re.escape(variable.name) for variable in clone.weights]
    return Estimator(model_fn, estimator.model_dir, config, None, WarmStartSettings(start, names))
