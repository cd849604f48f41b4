"""tf.summary's ops, and those that came before it."""

from __future__ import annotations

import re
from typing import Any

from tf1compat.formats import protos
from tf1compat.graph import dtypes
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import GraphKeys, get_collection, name_scope
from tf1compat.ops.io.summaries import Keys, summarize


def _clean(name: str) -> str:
    return re.sub(r"[^-/\w.]", "_", name, flags=re.ASCII).lstrip("/")


def _summary(
    op_type: str, name: str, family: str | None, collections: Keys, *inputs: Any, **attrs: Any
) -> Tensor:
    """A family goes before the op's name, and again before the whole tag."""
    prefix = f"{_clean(family)}/" if family else ""
    with name_scope(prefix + _clean(name), values=inputs) as scope:
        tag = prefix + scope.rstrip("/")
        return summarize(op_type, collections, tag, *inputs, name=scope, **attrs)


def scalar(
    name: str, tensor: TensorLike, collections: Keys = None, family: str | None = None
) -> Tensor:
    """A serialized Summary of one number."""
    return _summary("ScalarSummary", name, family, collections, tensor)


def histogram(
    name: str, values: TensorLike, collections: Keys = None, family: str | None = None
) -> Tensor:
    """A serialized Summary of how the values are distributed."""
    return _summary("HistogramSummary", name, family, collections, values)


def image(
    name: str,
    tensor: TensorLike,
    max_outputs: int = 3,
    collections: Keys = None,
    family: str | None = None,
) -> Tensor:
    """A serialized Summary of the first images in a batch."""
    return _summary("ImageSummary", name, family, collections, tensor, max_images=max_outputs)


def audio(
    name: str,
    tensor: TensorLike,
    sample_rate: TensorLike,
    max_outputs: int = 3,
    collections: Keys = None,
    family: str | None = None,
) -> Tensor:
    """A serialized Summary of sound clips."""
    inputs = tensor, sample_rate
    return _summary("AudioSummaryV2", name, family, collections, *inputs, max_outputs=max_outputs)


def tensor_summary(
    name: str,
    tensor: TensorLike,
    summary_description: str | None = None,
    collections: Keys = None,
    summary_metadata: Any = None,
    family: str | None = None,
    display_name: str | None = None,
) -> Tensor:
    """A serialized Summary of any tensor."""
    about = summary_metadata or protos.SummaryMetadata()
    about.MergeFrom(
        protos.SummaryMetadata(summary_description=summary_description, display_name=display_name)
    )
    return _summary("TensorSummaryV2", name, family, collections, tensor, about.SerializeToString())


def text(name: str, tensor: Tensor, collections: Keys = None) -> Tensor:
    """A serialized Summary of strings, for TensorBoard's text page."""
    if tensor.dtype.base_dtype is not dtypes.string:
        raise ValueError(f"Expected tensor {tensor.name} to have dtype string, got {tensor.dtype}")
    about = protos.SummaryMetadata(plugin_data={"plugin_name": "text"})
    return tensor_summary(name, tensor, collections=collections, summary_metadata=about)


def merge(inputs: Any, collections: Keys = None, name: str | None = None) -> Tensor:
    """One serialized Summary with the values of several."""
    if not (inputs := list(inputs)):
        raise ValueError("tf.summary.merge needs at least one summary.")
    name = name and _clean(name)
    with name_scope(name, "Merge", inputs):
        return summarize("MergeSummary", collections or (), inputs, name=name)


def merge_all(
    key: str = GraphKeys.SUMMARIES, scope: str | None = None, name: str | None = None
) -> Tensor | None:
    """Merges the summaries in a collection. None if there are none."""
    found = get_collection(key, scope)
    return merge(found, name=name) if found else None


def get_summary_op() -> Tensor | None:
    """The graph's one merged summary, which is made on first use."""
    if kept := get_collection(GraphKeys.SUMMARY_OP):
        return kept[0]
    found = get_collection(GraphKeys.SUMMARIES)
    return merge(found, [GraphKeys.SUMMARY_OP]) if found else None


# Before TensorFlow 1.0 the tag was an input, which no name scope changed.


def scalar_summary(tags: Any, values: Any, collections: Keys = None, name: Any = None) -> Tensor:
    """`summary.scalar`, under its old name and with tags as given."""
    return summarize("ScalarSummary", collections, tags, values, name=name)


def histogram_summary(tag: Any, values: Any, collections: Keys = None, name: Any = None) -> Tensor:
    """`summary.histogram`, under its old name and with a tag as given."""
    return summarize("HistogramSummary", collections, tag, values, name=name)


def image_summary(
    tag: Any, tensor: Any, max_images: int = 3, collections: Keys = None, name: Any = None
) -> Tensor:
    """`summary.image`, under its old name and with a tag as given."""
    return summarize("ImageSummary", collections, tag, tensor, max_images=max_images, name=name)


def audio_summary(
    tag: Any,
    tensor: Any,
    sample_rate: Any,
    max_outputs: int = 3,
    collections: Keys = None,
    name: Any = None,
) -> Tensor:
    """`summary.audio`, under its old name and with a tag as given."""
    return summarize(
        "AudioSummaryV2", collections, tag, tensor, sample_rate, max_outputs=max_outputs, name=name
    )
