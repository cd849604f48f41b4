"""Functions whose arguments changed meaning in TensorFlow 1.0, for an earlier `--tf-version`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.nodes import Tensor
from tf1compat.library.nn import sampled_losses
from tf1compat.library.variables import initializers
from tf1compat.ops.arrays import sources
from tf1compat.ops.nn import cross_entropy


def zeros_initializer(
    shape: Any = None, dtype: Any = dtypes.float32, partition_info: Any = None
) -> Any:
    return initializers.Zeros(dtype) if shape is None else sources.zeros(shape, dtype)


def ones_initializer(
    shape: Any = None, dtype: Any = dtypes.float32, partition_info: Any = None
) -> Any:
    return initializers.Ones(dtype) if shape is None else sources.ones(shape, dtype)


def softmax_loss(logits: Any, labels: Any, dim: int = -1, name: str | None = None) -> Tensor:
    return cross_entropy.softmax_cross_entropy_with_logits(None, labels, logits, dim, name)


def sparse_softmax_loss(logits: Any, labels: Any, name: str | None = None) -> Tensor:
    return cross_entropy.sparse_softmax_cross_entropy_with_logits(None, labels, logits, name)


def sigmoid_loss(logits: Any, targets: Any = None, name: Any = None, labels: Any = None) -> Tensor:
    labels = targets if labels is None else labels
    return cross_entropy.sigmoid_cross_entropy_with_logits(None, labels, logits, name)


def weighted_loss(logits: Any, targets: Any, pos_weight: Any, name: str | None = None) -> Tensor:
    return cross_entropy.weighted_cross_entropy_with_logits(targets, logits, pos_weight, name)


def _with_inputs_first(loss: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def old(weights: Any, biases: Any, inputs: Any, labels: Any, *args: Any, **kwargs: Any) -> Any:
        return loss(weights, biases, labels, inputs, *args, **kwargs)

    return old


nce_loss = _with_inputs_first(sampled_losses.nce_loss)
sampled_softmax_loss = _with_inputs_first(sampled_losses.sampled_softmax_loss)
