"""Joining, cutting and splitting strings."""

from __future__ import annotations

import functools
import math
import re
from typing import Any

import numpy as np

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.math import reductions, segments
from tf1compat.ops.sparsity.ragged import RaggedTensor, as_ragged_or_dense, rows_for_each
from tf1compat.ops.sparsity.sparse import SparseTensor, rows_to_sparse
from tf1compat.ops.strings.mapping import as_bytes, as_text, define_each, each


def _join(inputs: list[Array], *, separator: str) -> Array:
    rules.alike_or_scalar([x.shape for x in inputs])
    return functools.reduce(
        lambda left, right: each(lambda *pair: as_bytes(separator).join(pair), left, right), inputs
    )


define(
    "StringJoin", _join, lambda inputs: rules.alike_or_scalar([x.dims for x in inputs]), host=True
)


def string_join(inputs: Any, separator: str = "", name: str | None = None) -> Tensor:
    """Join the strings that have the same position in several tensors."""
    return apply("StringJoin", inputs, separator=separator, name=name)


def _reduce_join(x: Array, axes: Array, *, keep_dims: bool, separator: str) -> Array:
    dims = reductions.reduced_dims(x.shape, axes, keep_dims)
    x = np.moveaxis(x, axes.ravel()[::-1].tolist(), range(-axes.size, 0))
    rows = x.reshape(math.prod(dims), math.prod(x.shape[x.ndim - axes.size :]))
    return np.array([as_bytes(separator).join(row) for row in rows], object).reshape(dims)


define("ReduceJoin", _reduce_join, reductions.reduced_shape, host=True)


def reduce_join(
    inputs: TensorLike,
    axis: Any = None,
    keep_dims: bool | None = None,
    separator: str = "",
    name: str | None = None,
    reduction_indices: Any = None,
    keepdims: bool | None = None,
) -> Tensor:
    """Join the strings along `axis`."""
    inputs = convert_to_tensor(inputs)
    axis = rules.either("axis", axis, "reduction_indices", reduction_indices)
    if axis is None:
        axis = sources.range_(shaping.rank(inputs) - 1, -1, -1)
    keep = rules.either("keepdims", keepdims, "keep_dims", keep_dims)
    return apply("ReduceJoin", inputs, axis, keep_dims=keep, separator=separator, name=name)


def _segment_join(x: Array, ids: Array, count: Array, *, separator: str) -> Array:
    rules.check_indices(np, ids, int(count), "segment_ids")
    groups = [x[ids == segment] for segment in range(int(count))]
    joined = [_reduce_join(g, np.array(0), keep_dims=False, separator=separator) for g in groups]
    return np.stack(joined)


define("UnsortedSegmentJoin", _segment_join, segments.unsorted_shape, host=True)


def unsorted_segment_join(
    inputs: TensorLike, segment_ids: Any, num_segments: Any, separator: str = "", name: Any = None
) -> Tensor:
    """Join the strings that share a segment id."""
    arguments = inputs, segment_ids, num_segments
    return apply("UnsortedSegmentJoin", *arguments, separator=separator, name=name)


def _recased(method: str) -> Any:
    def change(x: bytes, *, encoding: str) -> bytes:
        require(encoding in ("", "utf-8"), f"only utf-8 or '' is supported, received {encoding}")
        return as_bytes(getattr(as_text(x), method)()) if encoding else getattr(x, method)()

    return change


def _substr(x: bytes, start: int, length: int, *, unit: str) -> bytes:
    text: Any = x if unit == "BYTE" else as_text(x)
    require(abs(start) <= len(text), "pos {} out of range for string {}", start, x)
    part = text[start:] if length < 0 else text[start:][:length]
    return part if unit == "BYTE" else as_bytes(part)


define_each("StringLower", _recased("lower"))
define_each("StringUpper", _recased("upper"))
define_each("StringStrip", lambda x: x.strip())
define_each("StringLength", lambda x, *, unit: len(x if unit == "BYTE" else as_text(x)))
define_each(
    "Substr",
    _substr,
    lambda x, start, length: rules.broadcast_dims(x.dims, rules.merged(start, length)),
)


def lower(input: TensorLike, encoding: str = "", name: str | None = None) -> Tensor:
    """Each string in small letters."""
    return apply("StringLower", input, encoding=encoding, name=name)


def upper(input: TensorLike, encoding: str = "", name: str | None = None) -> Tensor:
    """Each string in capitals."""
    return apply("StringUpper", input, encoding=encoding, name=name)


def string_strip(input: TensorLike, name: str | None = None) -> Tensor:
    """Each string without the white space at its ends."""
    return apply("StringStrip", input, name=name)


def length(input: TensorLike, name: str | None = None, unit: str = "BYTE") -> Tensor:
    """The number of bytes or characters in each string."""
    return apply("StringLength", input, unit=unit, name=name)


def substr(input: TensorLike, pos: Any, len: Any, name: Any = None, unit: str = "BYTE") -> Tensor:
    """`len` units of each string, from `pos` on."""
    return apply("Substr", input, pos, len, unit=unit, name=name)


def _check_split(x: Array, separator: Array) -> None:
    require(x.ndim == 1, f"input must be a vector, got shape: {shapes.show(x.shape)}")
    require(not separator.ndim, f"sep must be a scalar, got shape: {shapes.show(separator.shape)}")


def _split_at_any(x: Array, delimiters: Array, *, skip_empty: bool) -> list[Array]:
    _check_split(x, delimiters)
    if not delimiters[()]:
        return rows_to_sparse([re.findall(b"(?s).", line) for line in x], object)
    pattern = re.compile(b"[%s]" % re.escape(delimiters[()]))
    rows = (pattern.split(line) if line else [] for line in x)
    return rows_to_sparse([list(filter(None, row)) if skip_empty else row for row in rows], object)


def _split(x: Array, separator: Array, *, maxsplit: int) -> list[Array]:
    _check_split(x, separator)
    rows = [line.split(separator[()] or None, maxsplit or -1) for line in x]
    if not separator[()]:  # After the last split comes the rest, even if that is empty.
        rows = [[*row, b""] if len(row) == maxsplit > 0 else row for row in rows]
    return rows_to_sparse(rows, object)


def _split_shape(x: Tensor, separator: Tensor) -> list[Dims]:
    rules.ranked(x, 1), rules.ranked(separator, 0)
    return [(None, 2), (None,), (2,)]


define("StringSplit", _split_at_any, _split_shape, host=True)
define("StringSplitV2", _split, _split_shape, host=True)


def _is_ragged(result_type: str) -> bool:
    if result_type not in ("SparseTensor", "RaggedTensor"):
        raise ValueError("result_type must be 'RaggedTensor' or 'SparseTensor'.")
    return result_type == "RaggedTensor"


def string_split(
    source: TensorLike,
    sep: TensorLike = None,
    skip_empty: bool = True,
    delimiter: TensorLike = None,
    result_type: str = "SparseTensor",
    name: str | None = None,
) -> Any:
    """Cut each string at any of the bytes in `sep`."""
    sep = rules.either("sep", sep, "delimiter", delimiter)
    with name_scope(name, "StringSplit", [source]):
        sep = " " if sep is None else sep
        parts = SparseTensor(*apply("StringSplit", source, sep, skip_empty=skip_empty))
        return RaggedTensor.from_sparse(parts) if _is_ragged(result_type) else parts


def split(
    input: TensorLike = None,
    sep: TensorLike = None,
    maxsplit: int = -1,
    result_type: str = "SparseTensor",
    source: TensorLike = None,
    name: str | None = None,
) -> Any:
    """Cut each string at `sep`, or at runs of white space."""

    def parts_of(vector: Tensor) -> SparseTensor:
        return SparseTensor(
            *apply("StringSplitV2", vector, "" if sep is None else sep, maxsplit=maxsplit)
        )

    lines = rules.either("input", input, "source", source)
    with name_scope(name, "StringSplit", [lines]):
        lines = as_ragged_or_dense(lines, dtypes.string)
        lines = shaping.expand_dims(lines, 0) if lines.shape.rank == 0 else lines
        if lines.shape.rank in (None, 1):
            parts = parts_of(lines)
            return RaggedTensor.from_sparse(parts) if _is_ragged(result_type) else parts
        (rows,) = rows_for_each(lines, lambda x: [RaggedTensor.from_sparse(parts_of(x))])
        return rows if _is_ragged(result_type) else rows.to_sparse()


def split_v2(input: Any, sep: TensorLike = None, maxsplit: int = -1, name: Any = None) -> Any:
    """Cut each string at `sep`, or at runs of white space, into a ragged tensor."""
    lines = as_ragged_or_dense(input, dtypes.string)
    rows = split(lines, sep, maxsplit, "RaggedTensor", name=name)
    return rows.values if lines.shape.rank == 0 else rows
