"""tf.contrib.learn's ready-made estimators, and the columns of tf.contrib.layers that they take."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import refuse
from tf1compat.graph import dtypes
from tf1compat.library.columns import categorical, dense
from tf1compat.library.estimator.heads import Head, class_head
from tf1compat.library.estimator.learn import Estimator
from tf1compat.library.estimator.towers import Deep, Linear, Tower, model_fn
from tf1compat.library.nn.losses import Reduction
from tf1compat.ops.nn.activations import relu


def real_valued_column(
    column_name: str,
    dimension: int = 1,
    default_value: Any = None,
    dtype: Any = dtypes.float32,
    normalizer: Any = None,
) -> dense.NumericColumn:
    """A column of numbers."""
    return dense.NumericColumn(column_name, dimension, default_value, dtype, normalizer)


def infer_real_valued_columns_from_input(x: Any) -> list[dense.NumericColumn]:
    """The feature columns that describe an array."""
    named = x if isinstance(x, dict) else {"": x}
    return [real_valued_column(key, math.prod(np.shape(v)[1:])) for key, v in named.items()]


@declare(refuses="combiner")
def sparse_column_with_keys(
    column_name: str,
    keys: Any,
    default_value: int = -1,
    combiner: str = "sum",
    dtype: Any = dtypes.string,
) -> Any:
    """A column whose values are looked up in a list."""
    return categorical.VocabularyListCategoricalColumn(column_name, keys, dtype, default_value)


@declare(refuses="combiner hash_keys")
def sparse_column_with_hash_bucket(
    column_name: str,
    hash_bucket_size: int,
    combiner: str = "sum",
    dtype: Any = dtypes.string,
    hash_keys: Any = None,
) -> Any:
    """A column whose values are hashed to ids."""
    return categorical.HashedCategoricalColumn(column_name, int(hash_bucket_size), dtype)


class _Canned(Estimator):
    def __init__(self, head: Head, tower: Tower, model_dir: Any, **options: Any) -> None:
        kept = {key: options.pop(key, None) for key in ("config", "feature_engineering_fn")}
        refuse(type(self).__name__, **options)
        build = model_fn(head, [tower])

        def model(features: Any, labels: Any, mode: str) -> Any:
            spec = build(features if isinstance(features, dict) else {"": features}, labels, mode)
            metrics = {k: v for k, v in spec.eval_metric_ops.items() if k != "average_loss"}
            return spec._replace(
                predictions=self._renamed(spec.predictions), eval_metric_ops=metrics
            )

        super().__init__(model, model_dir, **kept)

    def _renamed(self, predictions: Any) -> dict[str, Any]:
        if "class_ids" in predictions:
            kept = {key: predictions[key] for key in ("logits", "probabilities")}
            return kept | {"classes": predictions["class_ids"][:, 0]}
        scores = predictions["predictions"]
        return {"scores": scores[:, 0] if scores.shape[1] == 1 else scores}

    def _only(
        self,
        key: str,
        x: Any = None,
        input_fn: Any = None,
        batch_size: Any = None,
        as_iterable: bool = True,
    ) -> Any:
        found = super().predict(x, input_fn, batch_size, [key], as_iterable)
        return (row[key] for row in found) if as_iterable else found[key]


class _Classifier(_Canned):
    def predict_classes(self, *arguments: Any, **options: Any) -> Any:
        return self._only("classes", *arguments, **options)

    def predict_proba(self, *arguments: Any, **options: Any) -> Any:
        return self._only("probabilities", *arguments, **options)

    predict = predict_classes


class _Regressor(_Canned):
    def predict_scores(self, *arguments: Any, **options: Any) -> Any:
        return self._only("scores", *arguments, **options)

    predict = predict_scores


class LinearClassifier(_Classifier):
    """A linear model that classifies."""

    def __init__(
        self,
        feature_columns: Any,
        model_dir: Any = None,
        n_classes: int = 2,
        weight_column_name: str | None = None,
        optimizer: Any = None,
        **options: Any,
    ) -> None:
        head = class_head(n_classes, None, weight_column_name, Reduction.MEAN)
        tower = Linear(list(feature_columns), optimizer or "Ftrl", None, "sum")
        super().__init__(head, tower, model_dir, **options)


class LinearRegressor(_Regressor):
    """A linear model that predicts numbers."""

    def __init__(
        self,
        feature_columns: Any,
        model_dir: Any = None,
        weight_column_name: str | None = None,
        optimizer: Any = None,
        *,
        label_dimension: int = 1,
        **options: Any,
    ) -> None:
        head = Head(label_dimension, weight_column_name, Reduction.MEAN)
        tower = Linear(list(feature_columns), optimizer or "Ftrl", None, "sum")
        super().__init__(head, tower, model_dir, **options)


def _deep(columns: Any, optimizer: Any, *layers: Any) -> Deep:
    units, activation, dropout = layers
    return Deep(list(columns), optimizer or "Adagrad", None, units, activation, dropout, False)


class DNNClassifier(_Classifier):
    """A fully connected network that classifies."""

    def __init__(
        self,
        hidden_units: Any,
        feature_columns: Any,
        model_dir: Any = None,
        n_classes: int = 2,
        weight_column_name: str | None = None,
        optimizer: Any = None,
        activation_fn: Any = relu,
        dropout: float | None = None,
        **options: Any,
    ) -> None:
        head = class_head(n_classes, None, weight_column_name, Reduction.MEAN)
        tower = _deep(feature_columns, optimizer, hidden_units, activation_fn, dropout)
        super().__init__(head, tower, model_dir, **options)


class DNNRegressor(_Regressor):
    """A fully connected network that predicts numbers."""

    def __init__(
        self,
        hidden_units: Any,
        feature_columns: Any,
        model_dir: Any = None,
        weight_column_name: str | None = None,
        optimizer: Any = None,
        activation_fn: Any = relu,
        dropout: float | None = None,
        *,
        label_dimension: int = 1,
        **options: Any,
    ) -> None:
        head = Head(label_dimension, weight_column_name, Reduction.MEAN)
        tower = _deep(feature_columns, optimizer, hidden_units, activation_fn, dropout)
        super().__init__(head, tower, model_dir, **options)
