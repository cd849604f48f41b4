"""What a model function is given and what it returns."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, Self

from tf1compat.graph.build import convert_to_tensor, is_tensor
from tf1compat.graph.nodes import Operation
from tf1compat.graph.scopes import get_default_graph
from tf1compat.library.estimator.serving import with_default_output
from tf1compat.library.monitoring.preparation import Scaffold
from tf1compat.library.monitoring.protocol import SessionRunHook
from tf1compat.ops.arrays.shaping import reshape

LOSS_METRIC_KEY = "loss"


class ModeKeys:
    """The names of training, evaluation and prediction."""

    TRAIN, EVAL, PREDICT = "train", "eval", "infer"


def call_with_wanted(function: Callable[..., Any], *arguments: Any, **offered: Any) -> Any:
    """Pass only those keywords that the function names."""
    names = inspect.signature(function).parameters
    return function(*arguments, **{key: value for key, value in offered.items() if key in names})


def checked_hooks(hooks: Any) -> tuple[SessionRunHook, ...]:
    hooks = tuple(hooks or ())
    for hook in hooks:
        if not isinstance(hook, SessionRunHook):
            raise TypeError(f"All hooks must be SessionRunHook instances, given: {hook}")
    return hooks


def _check_element(label: str, value: Any, kinds: str = "Tensor") -> None:
    if not (is_tensor(value) or ("Operation" in kinds and isinstance(value, Operation))):
        raise TypeError(f"{label} must be {kinds}, given: {value}")
    if value.graph is not get_default_graph():
        raise ValueError(f"{label} must be from the default graph. Build it inside the model_fn.")


def _scalar_loss(loss: Any) -> Any:
    _check_element("loss", loss)
    loss = convert_to_tensor(loss)
    if loss.shape.num_elements() not in (None, 1):
        raise ValueError(f"Loss must be scalar, given: {loss}")
    return loss if loss.dims == () else reshape(loss, [])


class _Fields(NamedTuple):
    mode: Any
    predictions: Any
    loss: Any
    train_op: Any
    eval_metric_ops: Any
    export_outputs: Any
    training_chief_hooks: Any
    training_hooks: Any
    scaffold: Any
    evaluation_hooks: Any
    prediction_hooks: Any


class EstimatorSpec(_Fields):
    """What a model function returns."""

    def __new__(
        cls,
        mode: str,
        predictions: Any = None,
        loss: Any = None,
        train_op: Any = None,
        eval_metric_ops: Any = None,
        export_outputs: Any = None,
        training_chief_hooks: Any = None,
        training_hooks: Any = None,
        scaffold: Scaffold | None = None,
        evaluation_hooks: Any = None,
        prediction_hooks: Any = None,
    ) -> Self:
        if train_op is not None:
            _check_element("train_op", train_op, "Operation or Tensor")
        elif mode == ModeKeys.TRAIN:
            raise ValueError("Missing train_op.")
        if loss is not None:
            loss = _scalar_loss(loss)
        elif mode in (ModeKeys.TRAIN, ModeKeys.EVAL):
            raise ValueError("Missing loss.")
        if predictions is None and mode == ModeKeys.PREDICT:
            raise ValueError("Missing predictions.")
        predictions = {} if predictions is None else predictions
        for value in predictions.values() if isinstance(predictions, dict) else [predictions]:
            _check_element("predictions", value)
        if not isinstance(eval_metric_ops, dict | None):
            raise TypeError(f"eval_metric_ops must be a dict, given: {eval_metric_ops}")
        for key, pair in (eval_metric_ops or {}).items():
            if not isinstance(pair, tuple) or len(pair) != 2:
                raise TypeError(
                    "Values of eval_metric_ops must be (metric_value, update_op) tuples, "
                    f"given: {pair} for key: {key}"
                )
        if not isinstance(scaffold, Scaffold | None):
            raise TypeError(f"scaffold must be tf.train.Scaffold. Given: {scaffold}")
        if mode == ModeKeys.PREDICT:
            export_outputs = with_default_output(export_outputs, predictions)
        return super().__new__(
            cls,
            mode,
            predictions,
            loss,
            train_op,
            eval_metric_ops or {},
            export_outputs,
            checked_hooks(training_chief_hooks),
            checked_hooks(training_hooks),
            scaffold or Scaffold(),
            checked_hooks(evaluation_hooks),
            checked_hooks(prediction_hooks),
        )
