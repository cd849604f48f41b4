"""Between encoded strings and code points."""

from __future__ import annotations

import codecs
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from tf1compat.errors import InvalidArgumentError
from tf1compat.graph import dtypes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.ops import rules
from tf1compat.ops.sparsity.ragged import RaggedTensor, as_ragged_or_dense, rows_for_each
from tf1compat.ops.strings.editing import string_split
from tf1compat.ops.strings.mapping import each

_LAST, _REPLACEMENT = 0x10FFFF, 0xFFFD


def _codec(name: str, data: bytes) -> tuple[str, int]:
    """The codec, and the length of a mark that chose its byte order."""
    try:
        name = codecs.lookup(name).name
        b"a".decode(name, "ignore")  # Not every codec is one for text.
    except LookupError:
        raise InvalidArgumentError.of(
            f"Could not create converter for input encoding: {name}"
        ) from None
    if name not in ("utf-16", "utf-32"):
        return name, 0
    marks = {f"{name}-{order}": "\ufeff".encode(f"{name}-{order}") for order in ("be", "le")}
    return next(
        ((c, len(mark)) for c, mark in marks.items() if data.startswith(mark)), (f"{name}-be", 0)
    )


def _points(data: bytes, encoding: str) -> Iterator[tuple[int, int | None]]:
    """Where each character starts, and its code point. A malformed one has none."""
    codec, at = _codec(encoding, data)
    while at < len(data):
        try:
            text, damage = str(memoryview(data)[at:], codec), 0
        except UnicodeDecodeError as error:
            text, damage = data[at : at + error.start].decode(codec), error.end - error.start
        for letter in text:
            yield at, ord(letter)
            at += len(letter.encode(codec))
        if damage:
            yield at, None
            at += damage


def _decoded(op: Operation, data: bytes) -> Iterator[tuple[int, int]]:
    errors, replacement = op.attrs["errors"], _replacement(op)
    for at, point in _points(data, op.attrs["input_encoding"]):
        if point is not None and (point >= 0x20 or not op.attrs["replace_control_characters"]):
            yield at, point
        elif errors != "ignore":
            require(errors != "strict", "Invalid formatting on input string")
            yield at, replacement


def _replacement(op: Operation) -> int:
    point = op.attrs["replacement_char"]
    require(0 <= point <= _LAST, "replacement_char out of unicode codepoint range")
    return point


def _encoded(op: Operation, points: Any) -> bytes:
    letters, encoding = [], op.attrs["output_encoding"]
    for point in points:
        if 0 <= point <= _LAST:
            is_lost = 0xD800 <= point < 0xE000 and "16" not in encoding  # Half of a pair.
            letters.append(chr(_REPLACEMENT if is_lost else point))
        elif op.attrs["errors"] != "ignore":
            require(op.attrs["errors"] != "strict", "Code point value out of valid Unicode range.")
            letters.append(chr(_replacement(op)))
    return "".join(letters).encode(encoding, "surrogatepass")


def _decode(op: Operation, strings: Array) -> list[Array]:
    rows = [[*_decoded(op, data)] for data in strings.flat]
    starts, points = np.array([pair for row in rows for pair in row], np.int64).reshape(-1, 2).T
    return [np.cumsum([0, *map(len, rows)]), points, starts][: len(op.outputs)]


def _encode(op: Operation, points: Array, splits: Array) -> Array:
    rows = (points[start:end].tolist() for start, end in itertools.pairwise(splits))
    return np.fromiter((_encoded(op, row) for row in rows), object)


def _transcode(op: Operation, strings: Array) -> Array:
    return each(lambda data: _encoded(op, (point for _, point in _decoded(op, data))), strings)


def _decoded_shape(op: Operation, strings: Tensor) -> list[Any]:
    count = strings.shape.num_elements()
    return [(None if count is None else count + 1,), *[(None,)] * (len(op.outputs) - 1)]


define("UnicodeDecode UnicodeDecodeWithOffsets", _decode, _decoded_shape, host=True)
define("UnicodeEncode", _encode, lambda _, splits: ((splits.shape[0] - 1).value,), host=True)
define("UnicodeTranscode", _transcode, rules.same, host=True)


def unicode_transcode(
    input: TensorLike,
    input_encoding: str,
    output_encoding: str,
    errors: str = "replace",
    replacement_char: int = _REPLACEMENT,
    replace_control_characters: bool = False,
    name: str | None = None,
) -> Tensor:
    """Each string in another encoding."""
    how = _decoding(input_encoding, errors, replacement_char, replace_control_characters)
    return apply("UnicodeTranscode", input, output_encoding=output_encoding, name=name, **how)


def _decoding(encoding: str, errors: str, replacement: int, controls: bool) -> dict[str, Any]:
    how = {"input_encoding": encoding, "errors": errors, "replacement_char": replacement}
    return how | {"replace_control_characters": controls}


def _rows(op_type: str, strings: Any, how: dict[str, Any], name: str | None) -> list[Any]:
    def rows_of(vector: Tensor) -> list[RaggedTensor]:
        splits, *results = apply(op_type, vector, **how)
        return [RaggedTensor(result, splits) for result in results]

    with name_scope(name, op_type):
        return rows_for_each(as_ragged_or_dense(strings, dtypes.string), rows_of)


def unicode_decode(
    input: Any,
    input_encoding: str,
    errors: str = "replace",
    replacement_char: int = _REPLACEMENT,
    replace_control_characters: bool = False,
    name: str | None = None,
) -> Any:
    """The code points of each string."""
    how = _decoding(input_encoding, errors, replacement_char, replace_control_characters)
    return _rows("UnicodeDecode", input, how, name)[0]


def unicode_decode_with_offsets(
    input: Any,
    input_encoding: str,
    errors: str = "replace",
    replacement_char: int = _REPLACEMENT,
    replace_control_characters: bool = False,
    name: str | None = None,
) -> tuple[Any, ...]:
    """The code points of each string, and the byte at which each starts."""
    how = _decoding(input_encoding, errors, replacement_char, replace_control_characters)
    return tuple(_rows("UnicodeDecodeWithOffsets", input, how, name))


def unicode_encode(
    input: Any,
    output_encoding: str,
    errors: str = "replace",
    replacement_char: int = _REPLACEMENT,
    name: str | None = None,
) -> Any:
    """A string for each row of code points."""
    how: dict[str, Any] = {
        "output_encoding": output_encoding,
        "errors": errors,
        "replacement_char": replacement_char,
    }

    def encoded(x: Any) -> Any:
        if not x.shape.rank:
            raise ValueError("The input must have a known rank of at least 1.")
        if isinstance(x, RaggedTensor):
            if x.values.shape.rank > 1:
                return x.with_values(encoded(x.values))
            return apply("UnicodeEncode", x.values, x.row_splits, **how)
        if x.rank == 1:
            return encoded(x[None])[0]
        rows = encoded(RaggedTensor.from_tensor(x))
        return rows.to_tensor() if x.rank > 2 else rows

    with name_scope(name, "UnicodeEncode"):
        return encoded(as_ragged_or_dense(input, dtypes.int32))


def unicode_split_with_offsets(
    input: Any,
    input_encoding: str,
    errors: str = "replace",
    replacement_char: int = _REPLACEMENT,
    name: str | None = None,
) -> tuple[Any, Any]:
    """The characters of each string, and the byte at which each starts."""
    with name_scope(name, "UnicodeSplit"):
        how: Any = input_encoding, errors, replacement_char
        points, starts = unicode_decode_with_offsets(input, *how)
        letters = unicode_encode(getattr(points, "flat_values", points)[:, None], *how)
        is_ragged = isinstance(points, RaggedTensor)
        return points.with_flat_values(letters) if is_ragged else letters, starts


def unicode_split(
    input: Any,
    input_encoding: str,
    errors: str = "replace",
    replacement_char: int = _REPLACEMENT,
    name: str | None = None,
) -> Any:
    """The characters of each string."""
    return unicode_split_with_offsets(input, input_encoding, errors, replacement_char, name)[0]


def bytes_split(input: Any, name: str | None = None) -> Any:
    """The bytes of each string, as strings."""
    with name_scope(name, "StringsByteSplit"):
        strings = as_ragged_or_dense(input, dtypes.string)
        return rows_for_each(strings, lambda x: [string_split(x, "", result_type="RaggedTensor")])[
            0
        ]
