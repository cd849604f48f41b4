"""Metrics of the k best predictions, against a set of labels for each example."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.library.metrics.totals import Metric, derived, metric, running_total
from tf1compat.library.nn.weighting import broadcast_weights
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import cumsum, reduce_any, reduce_sum
from tf1compat.ops.nn.ranking import top_k
from tf1compat.ops.sparsity import sparse

_ABSENT = -(2**62)  # Fills the rows of sparse labels.


def _label_rows(labels: Any, guesses: Tensor) -> Tensor:
    if sparse.is_sparse(labels):
        values = el.to_int64(labels.values)
        labels = sparse.sparse_to_dense(labels.indices, labels.dense_shape, values, _ABSENT)
    labels = el.to_int64(labels)
    is_single = labels.rank is not None and labels.rank + 1 == guesses.rank
    return shaping.expand_dims(labels, -1) if is_single else labels


def _matches(a: Tensor, b: Tensor) -> Tensor:
    return el.equal(shaping.expand_dims(a, -1), shaping.expand_dims(b, -2))


def _members(ids: Tensor, class_id: Any) -> Tensor:
    """1 for the first place in its row of each id that counts, and 0 elsewhere."""
    places = sources.range_(shaping.shape(ids)[-1])
    is_repeat = reduce_any(_matches(ids, ids) & (places < places[:, None]), -1)
    counts = el.not_equal(ids, _ABSENT) if class_id is None else el.equal(ids, class_id)
    return el.to_double(counts & ~is_repeat)


def _total(name: str, per_example: Tensor, weights: Any) -> Metric:
    if weights is not None:
        per_example *= broadcast_weights(el.to_double(weights), per_example)
    return running_total(name, reduce_sum(per_example))


def _share(kind: str, labels: Any, guesses: Any, k: Any, class_id: Any, weights: Any) -> Metric:
    guesses = el.to_int64(guesses)
    labels = _label_rows(labels, guesses)
    ids, others = (guesses, labels) if kind == "precision" else (labels, guesses)
    miss = "false_positive" if kind == "precision" else "false_negative"
    members = _members(ids, class_id)
    hits = reduce_sum(members * el.to_double(reduce_any(_matches(ids, others), -1)), -1)
    suffix = f"_at_{k or 'k'}" + f"_class{class_id}" * (class_id is not None)
    right = _total(f"true_positive{suffix}", hits, weights)
    wrong = _total(miss + suffix, reduce_sum(members, -1) - hits, weights)
    return derived(lambda a, b: a / (a + b), right, wrong)


@metric("precision_at_{k}_class{class_id}")
def precision_at_k(
    labels: Any, predictions: Any, k: int, class_id: Any = None, weights: Any = None
) -> Metric:
    """The share of the k best-scored classes that are labels."""
    return _share("precision", labels, top_k(predictions, k).indices, k, class_id, weights)


@metric("precision_at_{k}_class{class_id}")
def precision_at_top_k(
    labels: Any, predictions_idx: Any, k: Any = None, class_id: Any = None, weights: Any = None
) -> Metric:
    """`precision_at_k`, for classes that have been chosen already."""
    return _share("precision", labels, predictions_idx, k, class_id, weights)


@metric("recall_at_{k}_class{class_id}")
def recall_at_k(
    labels: Any, predictions: Any, k: int, class_id: Any = None, weights: Any = None
) -> Metric:
    """The share of labels that are among the k best-scored classes."""
    return _share("recall", labels, top_k(predictions, k).indices, k, class_id, weights)


@metric("recall_at_{k}_class{class_id}")
def recall_at_top_k(
    labels: Any, predictions_idx: Any, k: Any = None, class_id: Any = None, weights: Any = None
) -> Metric:
    """`recall_at_k`, for classes that have been chosen already."""
    return _share("recall", labels, predictions_idx, k, class_id, weights)


@metric("average_precision_at_{k}")
def average_precision_at_k(labels: Any, predictions: Any, k: int, weights: Any = None) -> Metric:
    """The precision at each hit among the k best classes, averaged."""
    if k < 1:
        raise ValueError(f"Invalid k={k}.")
    predictions = convert_to_tensor(predictions)
    guesses = el.to_int64(top_k(predictions, k).indices)
    rows = _label_rows(labels, guesses)
    hits = el.to_double(reduce_any(_matches(guesses, rows), -1))
    precisions = hits * cumsum(hits, -1) / el.to_double(sources.range_(1, k + 1))
    known = (rows >= 0) & (rows < el.to_int64(shaping.shape(predictions)[-1]))
    relevant = _members(rows, None) if sparse.is_sparse(labels) else el.to_double(known)
    averages = reduce_sum(precisions, -1) / el.minimum(reduce_sum(relevant, -1), k)
    count = _total("max_1", sources.ones_like(averages), weights)
    return derived(el.div_no_nan, _total("total", averages, weights), count)
