"""The ready-made estimators. A classifier and its regressor differ only in their head."""

from __future__ import annotations

import inspect
import types
from typing import Any, ClassVar

from tf1compat.library.estimator.estimator import Estimator
from tf1compat.library.estimator.heads import Head, class_head
from tf1compat.library.estimator.towers import Deep, Linear, Tower, model_fn
from tf1compat.library.nn.losses import Reduction
from tf1compat.ops.nn.activations import relu

_REQUIRED = inspect.Parameter.empty
# The defaults that are not None.
_DEFAULTS = {
    "hidden_units": _REQUIRED,
    "feature_columns": _REQUIRED,
    "n_classes": 2,
    "label_dimension": 1,
    "activation_fn": relu,
    "dnn_activation_fn": relu,
    "dnn_optimizer": "Adagrad",
    "linear_optimizer": "Ftrl",
    "loss_reduction": Reduction.SUM,
    "batch_norm": False,
    "sparse_combiner": "sum",
    "linear_sparse_combiner": "sum",
}


class _Canned(Estimator):
    _parameters: ClassVar[str]  # In TensorFlow's order, with {} for those of the head.
    _head_parameters: ClassVar[str]
    _optimizer = "Ftrl"

    def __init__(self, *arguments: Any, **options: Any) -> None:
        defaults, kind = (
            _DEFAULTS | {"optimizer": self._optimizer},
            inspect.Parameter.POSITIONAL_OR_KEYWORD,
        )
        names = self._parameters.format(self._head_parameters).split()
        signature = inspect.Signature(
            [inspect.Parameter(n, kind, default=defaults.get(n)) for n in names]
        )
        bound = signature.bind(*arguments, **options)
        bound.apply_defaults()
        given = types.SimpleNamespace(**bound.arguments)
        model = self._model_for(self._head(given), given)
        super().__init__(
            model, given.model_dir, given.config, None, vars(given).get("warm_start_from")
        )

    def _head(self, given: Any) -> Head:
        raise NotImplementedError

    def _model_for(self, head: Head, given: Any) -> Any:
        raise NotImplementedError


class _Classifier(_Canned):
    _head_parameters = "n_classes weight_column label_vocabulary"

    def _head(self, given: Any) -> Head:
        settings = given.label_vocabulary, given.weight_column, given.loss_reduction
        return class_head(given.n_classes, *settings)


class _Regressor(_Canned):
    _head_parameters = "label_dimension weight_column"

    def _head(self, given: Any) -> Head:
        return Head(given.label_dimension, given.weight_column, given.loss_reduction)


class _Baseline(_Canned):
    _parameters = "model_dir {} optimizer config loss_reduction"

    def _model_for(self, head: Head, given: Any) -> Any:
        return model_fn(head, [Tower((), given.optimizer, None)])


class _Linear(_Canned):
    _parameters = """feature_columns model_dir {} optimizer config partitioner warm_start_from
    loss_reduction sparse_combiner"""

    def _model_for(self, head: Head, given: Any) -> Any:
        columns = list(given.feature_columns)
        return model_fn(
            head, [Linear(columns, given.optimizer, given.partitioner, given.sparse_combiner)]
        )


class _Deep(_Canned):
    _parameters = """hidden_units feature_columns model_dir {} optimizer activation_fn dropout
    input_layer_partitioner config warm_start_from loss_reduction batch_norm"""
    _optimizer = "Adagrad"

    def _model_for(self, head: Head, given: Any) -> Any:
        inputs = list(given.feature_columns), given.optimizer, given.input_layer_partitioner
        layers = given.hidden_units, given.activation_fn, given.dropout, given.batch_norm
        return model_fn(head, [Deep(*inputs, *layers)])


class _Combined(_Canned):
    _parameters = """model_dir linear_feature_columns linear_optimizer dnn_feature_columns
    dnn_optimizer dnn_hidden_units dnn_activation_fn dnn_dropout {} input_layer_partitioner config
    warm_start_from loss_reduction batch_norm linear_sparse_combiner"""

    def _model_for(self, head: Head, given: Any) -> Any:
        towers: list[Tower] = []
        splitting = given.input_layer_partitioner
        if deep := list(given.dnn_feature_columns or ()):
            if not given.dnn_hidden_units:
                raise ValueError("dnn_hidden_units must be defined with dnn_feature_columns.")
            layers = given.dnn_hidden_units, given.dnn_activation_fn, given.dnn_dropout
            towers.append(Deep(deep, given.dnn_optimizer, splitting, *layers, given.batch_norm))
        if wide := list(given.linear_feature_columns or ()):
            combiner = given.linear_sparse_combiner
            towers.append(Linear(wide, given.linear_optimizer, splitting, combiner))
        if not towers:
            raise ValueError(
                "Either linear_feature_columns or dnn_feature_columns must be defined."
            )
        return model_fn(head, towers, alone=False)


class BaselineClassifier(_Baseline, _Classifier):
    """Learns how common each class is."""


class BaselineRegressor(_Baseline, _Regressor):
    """Learns the mean of the labels."""


class LinearClassifier(_Linear, _Classifier):
    """Logistic regression."""


class LinearRegressor(_Linear, _Regressor):
    """Linear regression."""


class DNNClassifier(_Deep, _Classifier):
    """Dense layers under a softmax."""


class DNNRegressor(_Deep, _Regressor):
    """Dense layers under a squared error."""


class DNNLinearCombinedClassifier(_Combined, _Classifier):
    """A wide and a deep model under one softmax."""


class DNNLinearCombinedRegressor(_Combined, _Regressor):
    """A wide and a deep model under one squared error."""
