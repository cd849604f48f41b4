"""Heads: what turns a model's logits into predictions, a loss and metrics."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import GraphKeys, get_collection, name_scope
from tf1compat.library import lookup
from tf1compat.library.columns.categorical import Features, as_rows, feature
from tf1compat.library.estimator import serving
from tf1compat.library.estimator.specs import EstimatorSpec, ModeKeys
from tf1compat.library.metrics import means, outcomes
from tf1compat.library.nn import losses
from tf1compat.library.summary import summaries
from tf1compat.ops.arrays import gathering, joining, shaping, sources
from tf1compat.ops.control import debugging, ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math import reductions
from tf1compat.ops.nn import activations, cross_entropy

Named = dict[str, Any]


class Head:
    """Predicts `size` numbers, with squared error. Subclasses predict other things."""

    def __init__(self, size: int, weight_column: Any, loss_reduction: str) -> None:
        if loss_reduction == losses.Reduction.NONE or loss_reduction not in losses.Reduction.all():
            raise ValueError(f"Invalid loss_reduction: {loss_reduction}")
        self.size, self._weight_column, self._reduction = size, weight_column, loss_reduction

    def _predictions(self, logits: Tensor) -> Named:
        return {"predictions": logits}

    def _exports(self, predictions: Named) -> Named:
        output = serving.RegressionOutput(predictions["predictions"])
        return {serving.DEFAULT_KEY: output, "regression": output}

    def _labels(self, labels: Tensor) -> Tensor:
        return el.to_float(_with_width(labels, self.size))

    def _losses(self, labels: Tensor, logits: Tensor) -> Tensor:
        return el.squared_difference(labels, logits)

    def _metrics(self, labels: Tensor, predictions: Named, weights: Any) -> Named:
        return {
            "label/mean": means.mean(labels, weights),
            "prediction/mean": means.mean(predictions["predictions"], weights),
        }

    def _weights(self, features: Features) -> Any:
        if (column := self._weight_column) is None:
            return 1.0
        if isinstance(column, str):
            return el.to_float(as_rows(feature(features, column)))
        return column.dense(features)

    def spec(
        self, features: Features, labels: Any, mode: str, logits: Tensor, train: Callable[..., Any]
    ) -> EstimatorSpec:
        with name_scope("head"), name_scope("predictions"):
            predictions = self._predictions(logits)
        if mode == ModeKeys.PREDICT:
            exports = self._exports(predictions) | {"predict": serving.PredictOutput(predictions)}
            return EstimatorSpec(mode, predictions, export_outputs=exports)
        if labels is None:
            raise ValueError("You must provide a labels Tensor. Given: None.")
        labels, weights = self._labels(convert_to_tensor(labels)), self._weights(features)
        each = self._losses(labels, logits)
        loss = losses.compute_weighted_loss(each, weights, reduction=self._reduction)
        if mode == ModeKeys.EVAL:
            metrics = self._metrics(labels, predictions, weights)
            metrics["average_loss"] = means.mean(each, weights)
            return EstimatorSpec(mode, predictions, loss, eval_metric_ops=metrics)
        with name_scope(""):
            summaries.scalar("loss", loss)
            if self._reduction == losses.Reduction.SUM:
                total = reductions.reduce_sum(weights * sources.ones_like(each))
                summaries.scalar("average_loss", loss / total)
        step = ordering.group(train(loss), *get_collection(GraphKeys.UPDATE_OPS))
        return EstimatorSpec(mode, predictions, loss, step)


def _with_width(labels: Tensor, width: int) -> Tensor:
    labels = shaping.expand_dims(labels, -1) if labels.rank == 1 else labels
    if not labels.shape.is_compatible_with([None, width]):
        raise ValueError(
            f"Mismatched label shape. Expected labels dimension={width}. Received {labels.shape}. "
            "Check the estimator's n_classes or label_dimension against your labels."
        )
    return as_rows(labels, width)


class ClassHead(Head):
    def __init__(
        self, classes: int, vocabulary: Sequence[str] | None, weight_column: Any, reduction: str
    ) -> None:
        if classes is None or classes < 2:
            raise ValueError(f"n_classes must be at least 2: {classes}.")
        if not isinstance(vocabulary, list | tuple | None):
            raise ValueError(f"label_vocabulary should be a list or a tuple: {type(vocabulary)}")
        super().__init__(1 if classes == 2 else classes, weight_column, reduction)
        self._classes, self._vocabulary = classes, vocabulary

    def _scores(self, logits: Tensor) -> Tensor:
        return logits

    def _predictions(self, logits: Tensor) -> Named:
        scores, copies = self._scores(logits), [shaping.shape(logits)[0], 1]
        names = constant(list(self._vocabulary or map(str, range(self._classes))))
        ids = shaping.expand_dims(reductions.argmax(scores, -1), -1)
        return {
            "logits": logits,
            "probabilities": activations.softmax(scores, name="probabilities"),
            "class_ids": ids,
            "classes": gathering.gather(names, ids, name="str_classes"),
            "all_class_ids": shaping.tile(np.arange(self._classes, dtype=np.int32)[None], copies),
            "all_classes": shaping.tile(shaping.expand_dims(names, 0), copies),
        }

    def _exports(self, predictions: Named) -> Named:
        scores, classes = predictions["probabilities"], predictions["all_classes"]
        output = serving.ClassificationOutput(scores, classes)
        return {serving.DEFAULT_KEY: output, "classification": output}

    def _labels(self, labels: Tensor) -> Tensor:
        labels, last = _with_width(labels, 1), self._classes - 1
        if self._vocabulary:
            labels = lookup.index_table_from_tensor(list(self._vocabulary)).lookup(labels)
        elif self.size == 1:
            labels = el.to_float(labels)
        elif not labels.dtype.is_integer:
            raise ValueError(f"Labels dtype should be integer. Instead got {labels.dtype}.")
        fit = reductions.reduce_all((labels >= 0) & (labels <= last))
        check = debugging.Assert(fit, ["Labels must be >= 0 and <= n_classes - 1"])
        return ordering.with_dependencies([check], labels)

    def _losses(self, labels: Tensor, logits: Tensor) -> Tensor:
        given = {"labels": labels[:, 0], "logits": logits}
        return cross_entropy.sparse_softmax_cross_entropy_with_logits(**given)[:, None]

    def _metrics(self, labels: Tensor, predictions: Named, weights: Any) -> Named:
        ids = el.cast(predictions["class_ids"], labels.dtype)
        return {"accuracy": means.accuracy(labels, ids, weights)}


class BinaryHead(ClassHead):
    """Two classes need only one logit."""

    def _scores(self, logits: Tensor) -> Tensor:
        return joining.concat([sources.zeros_like(logits), logits], -1)

    def _predictions(self, logits: Tensor) -> Named:
        return super()._predictions(logits) | {"logistic": el.sigmoid(logits, "logistic")}

    def _exports(self, predictions: Named) -> Named:
        output = serving.RegressionOutput(predictions["logistic"])
        return super()._exports(predictions) | {"regression": output}

    def _labels(self, labels: Tensor) -> Tensor:
        return el.cast(super()._labels(labels), dtypes.float32)

    def _losses(self, labels: Tensor, logits: Tensor) -> Tensor:
        return cross_entropy.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits)

    def _metrics(self, labels: Tensor, predictions: Named, weights: Any) -> Named:
        ids, chance = predictions["class_ids"], predictions["logistic"]
        share, counting = means.mean(labels, weights)
        return super()._metrics(labels, predictions, weights) | {
            "accuracy_baseline": (el.maximum(share, 1 - share), counting),
            "auc": outcomes.auc(labels, chance, weights),
            "auc_precision_recall": outcomes.auc(labels, chance, weights, curve="PR"),
            "label/mean": (share, counting),
            "precision": outcomes.precision(labels, ids, weights),
            "prediction/mean": means.mean(chance, weights),
            "recall": outcomes.recall(labels, ids, weights),
        }


def class_head(classes: int, *settings: Any) -> Head:
    return (BinaryHead if classes == 2 else ClassHead)(classes, *settings)
