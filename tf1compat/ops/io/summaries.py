"""The ops that describe a tensor as a serialised Summary. They run after the compiled step."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from tf1compat.errors import InvalidArgumentError
from tf1compat.formats import events, protos, tensors
from tf1compat.graph import shapes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import GraphKeys
from tf1compat.ops import rules

Keys = Iterable[str] | None
Values = Iterator[Any]  # Each a Summary.Value, or its fields as a dict.


def _define(op_type: str, values: Callable[..., Values]) -> None:
    @functools.wraps(values)
    def kernel(*inputs: Any, **attrs: Any) -> Array:
        summary = protos.Summary(value=list(values(*inputs, **attrs)))
        return np.array(summary.SerializeToString(), object)

    define(op_type, kernel, rules.scalar, host=True, gradient=None)


def _scalars(tags: Array, values: Array) -> Values:
    if tags.shape != values.shape:
        label = f" (tag '{tags.item().decode()}')" if tags.size == 1 else ""
        sizes = f"{shapes.show(tags.shape)} != {shapes.show(values.shape)}"
        raise InvalidArgumentError.of(f"tags and values not the same shape: {sizes}{label}")
    for tag, value in zip(tags.flat, values.flat):
        yield {"tag": tag, "simple_value": float(np.float32(value))}


def _histogram(tag: Array, values: Array) -> Values:
    if not (finite := np.isfinite(values)).all():
        kind = "Nan" if np.isnan(values[~finite][0]) else "Infinity"
        raise InvalidArgumentError.of(f"{kind} in summary histogram for: {tag.item().decode()}")
    yield {"tag": tag.item(), "histo": events.histogram(values)}


def _examples(tag: Array, kind: str, batch: Array, most: int, encode: Any) -> Values:
    for index, example in enumerate(batch[:most]):
        number = f"/{index}" if most > 1 else ""
        yield {"tag": f"{tag.item().decode()}/{kind}{number}", kind: encode(example)}


def _images(tag: Array, batch: Array, *, max_images: int) -> Values:
    require(
        batch.ndim == 4 and batch.shape[-1] in (1, 3, 4),
        f"Tensor must be 4-D with last dim 1, 3, or 4, not {shapes.show(batch.shape)}",
    )
    require(0 not in batch.shape[1:], "input tensor must have non-zero dims.")
    return _examples(tag, "image", batch, max_images, events.image)


def _audio(tag: Array, batch: Array, rate: Array, *, max_outputs: int) -> Values:
    require(batch.ndim in (2, 3), f"Tensor must be 3-D or 2-D, got: {shapes.show(batch.shape)}")
    require(bool(rate > 0), "sample_rate must be > 0")
    return _examples(tag, "audio", batch, max_outputs, lambda x: events.audio(x, float(rate)))


def _tensor(tag: Array, tensor: Array, metadata: Array) -> Values:
    about = protos.SummaryMetadata.FromString(metadata.item())
    yield {"tag": tag.item(), "tensor": tensors.to_proto(tensor), "metadata": about}


def _merged(inputs: list[Array]) -> Values:
    from google.protobuf.message import DecodeError

    tags = set()
    for data in (item for array in inputs for item in array.flat):
        try:
            summary = protos.Summary.FromString(data)
        except DecodeError:
            raise InvalidArgumentError.of("Could not parse one of the summary inputs") from None
        for value in summary.value:
            if value.tag and value.tag in tags:
                raise InvalidArgumentError.of(f"Duplicate tag {value.tag} found in summary inputs")
            tags.add(value.tag)
            yield value


_define("ScalarSummary", _scalars)
_define("HistogramSummary", _histogram)
_define("ImageSummary", _images)
_define("AudioSummaryV2", _audio)
_define("TensorSummaryV2", _tensor)
_define("MergeSummary", _merged)


def summarize(op_type: str, collections: Keys, *inputs: Any, **attrs: Any) -> Tensor:
    summary = apply(op_type, *inputs, **attrs)
    keys = [GraphKeys.SUMMARIES] if collections is None else collections
    summary.graph.add_to_collections(keys, summary)
    return summary
