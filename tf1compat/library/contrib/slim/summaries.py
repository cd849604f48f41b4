"""A fitting summary for any tensor, or for all those in a collection."""

from __future__ import annotations

import re
from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import GraphKeys, get_collection
from tf1compat.library.summary.summaries import histogram, scalar
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_mean


def summarize_tensor(tensor: Any, tag: str | None = None) -> Tensor:
    """A scalar summary or a histogram, as suits the tensor."""
    summarize = scalar if tensor.shape.ndims == 0 else histogram
    return summarize(tag or f"{tensor.op.name}_summary", tensor)


def summarize_activation(op: Any) -> Tensor:
    """Summaries of an activation, and of how often it saturates."""
    if op.op.type in ("Relu", "Softplus", "Relu6"):
        scalar(f"{op.op.name}/zeros", reduce_mean(el.to_float(op.op.inputs[0] < 0)))
    if op.op.type == "Relu6":
        scalar(f"{op.op.name}/sixes", reduce_mean(el.to_float(op.op.inputs[0] > 6)))
    return histogram(f"{op.op.name}/activation", op)


def summarize_tensors(tensors: Any, summarizer: Any = summarize_tensor) -> list[Tensor]:
    """A summary of each tensor."""
    return [summarizer(tensor) for tensor in tensors]


def summarize_collection(
    collection: str, name_filter: str | None = None, summarizer: Any = summarize_tensor
) -> list[Tensor]:
    """Summaries of the tensors in a collection."""
    chosen = [x for x in get_collection(collection) if re.match(name_filter or "", x.op.name)]
    return summarize_tensors(chosen, summarizer)


def summarize_variables(name_filter: Any = None, summarizer: Any = summarize_tensor) -> Any:
    """Summaries of the global variables."""
    return summarize_collection(GraphKeys.GLOBAL_VARIABLES, name_filter, summarizer)


def summarize_weights(name_filter: Any = None, summarizer: Any = summarize_tensor) -> Any:
    """Summaries of the collected weights."""
    return summarize_collection(GraphKeys.WEIGHTS, name_filter, summarizer)


def summarize_biases(name_filter: Any = None, summarizer: Any = summarize_tensor) -> Any:
    """Summaries of the collected biases."""
    return summarize_collection(GraphKeys.BIASES, name_filter, summarizer)


def summarize_activations(name_filter: Any = None, summarizer: Any = summarize_activation) -> Any:
    """Summaries of the collected activations."""
    return summarize_collection(GraphKeys.ACTIVATIONS, name_filter, summarizer)
