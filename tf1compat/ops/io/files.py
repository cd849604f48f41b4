"""Whole files as strings, and strings as tensors."""

from __future__ import annotations

import os
import zlib
from typing import Any

import numpy as np
from google.protobuf import json_format

from tf1compat.errors import DataLossError, InvalidArgumentError
from tf1compat.formats import files, protos
from tf1compat.graph import dtypes
from tf1compat.graph.build import apply
from tf1compat.graph.dtypes import DType
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules
from tf1compat.ops.io import batches
from tf1compat.ops.strings.mapping import define_each, each


def _define(op_type: str, kernel: Any, shape: Any = None, **more: Any) -> None:
    define(op_type, kernel, shape, host=True, gradient=None, **more)


def _one_name(filename: Tensor, *_: Tensor) -> Any:
    return rules.ranked(filename, 0)


def contents(path: Any) -> bytes:
    with files.os_errors(path) as name, open(name, "rb") as file:
        return file.read()


def _write(filename: Array, data: Array) -> None:
    with files.os_errors(filename.item()) as name:
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
        with open(name, "wb") as file:
            file.write(data.item())


_define("ReadFile", lambda filename: contents(filename.item()), _one_name)
_define("WriteFile", _write, stateful=True)


def read_file(filename: TensorLike, name: str | None = None) -> Tensor:
    """All the bytes of a file, as a scalar."""
    return apply("ReadFile", filename, name=name)


def write_file(filename: TensorLike, contents: TensorLike, name: str | None = None) -> Operation:
    """An op that stores a string as a file, and makes the folders for it."""
    return apply("WriteFile", filename, contents, name=name)


def _decode_raw(strings: Array, *, out_type: DType, little_endian: bool) -> Array:
    items, dtype = strings.ravel().tolist(), out_type.numpy
    size = len(items[0]) if items else 0
    if len(items) > 1:
        odd = max(range(len(items)), key=lambda i: len(items[i]) != size)
        message = "DecodeRaw requires input strings to all be the same size, but element "
        message += "{} has size {} != {}"
        require(len(items[odd]) == size, message, odd, size, len(items[odd]))
    if size % dtype.itemsize:
        message = f"Input to DecodeRaw has length {size} that is not a multiple of {dtype.itemsize}"
        require(False, f"{message}, the size of {out_type.runtime_name}")
    values = np.frombuffer(b"".join(items), dtype).reshape(*strings.shape, size // dtype.itemsize)
    return values if little_endian else values.byteswap()


_define("DecodeRaw", _decode_raw, lambda strings: (*rules.ranked(strings), None))


def _decode_padded(strings: Array, length: Array, *, out_type: DType, little_endian: bool) -> Array:
    fitted = each(lambda item: item[:length].ljust(length, b"\0"), strings)
    return _decode_raw(fitted, out_type=out_type, little_endian=little_endian)


def _from_json(text: bytes) -> bytes:
    try:
        return json_format.Parse(text, protos.Example()).SerializeToString()
    except (json_format.ParseError, UnicodeDecodeError) as error:
        raise InvalidArgumentError.of(f"Error while parsing JSON: {error}") from None


_define("DecodePaddedRaw", _decode_padded, lambda strings, _: (*rules.ranked(strings), None))
define_each("DecodeJSONExample", _from_json)


def decode_json_example(json_examples: TensorLike, name: str | None = None) -> Tensor:
    """Each Example, from JSON to its binary form."""
    return apply("DecodeJSONExample", json_examples, name=name)


def decode_raw_v2(
    input_bytes: TensorLike,
    out_type: Any,
    little_endian: bool = True,
    fixed_length: Any = None,
    name: Any = None,
) -> Tensor:
    """`decode_raw`, of strings that may first be cut or padded to one length."""
    if fixed_length is None:
        return decode_raw(input_bytes, out_type, little_endian, name)
    how = {"out_type": out_type, "little_endian": little_endian}
    return apply("DecodePaddedRaw", input_bytes, fixed_length, name=name, **how)


def decode_raw(
    input_bytes: TensorLike = None,
    out_type: Any = None,
    little_endian: bool = True,
    name: str | None = None,
    bytes: TensorLike = None,
) -> Tensor:
    """The bytes of each string, read as a vector of numbers."""
    if out_type is None:
        raise ValueError("decode_raw() missing 1 positional argument: 'out_type'")
    strings = rules.either("input_bytes", input_bytes, "bytes", bytes)
    return apply("DecodeRaw", strings, out_type=out_type, little_endian=little_endian, name=name)


def _decompress(strings: Array, *, compression_type: str) -> Array:
    def inflate(data: bytes) -> bytes:
        try:
            return zlib.decompress(data, zlib.MAX_WBITS + 32) if compression_type else data
        except zlib.error as error:
            raise DataLossError.of(f"The compressed data is damaged: {error}") from None

    return np.array(list(map(inflate, strings.flat)), object).reshape(strings.shape)


def _parse_tensor(serialized: Array, *, out_type: DType) -> Array:
    require(
        not serialized.ndim,
        f"Expected `serialized` to be a scalar, got shape: {[*serialized.shape]}",
    )
    value = batches.from_bytes(serialized.item())
    found, wanted = dtypes.as_dtype(value.dtype).runtime_name, out_type.runtime_name
    require(found == wanted, f"Type mismatch between parsed tensor ({found}) and dtype ({wanted})")
    return value


_define("DecodeCompressed", _decompress, rules.same)
_define("SerializeTensor", batches.to_bytes, rules.scalar)
_define("ParseTensor", _parse_tensor)


def decode_compressed(bytes: TensorLike, compression_type: str = "", name: Any = None) -> Tensor:
    """Inflate each string from ZLIB or GZIP."""
    return apply("DecodeCompressed", bytes, compression_type=compression_type, name=name)


def serialize_tensor(tensor: TensorLike, name: str | None = None) -> Tensor:
    """A tensor as the bytes of a TensorProto."""
    return apply("SerializeTensor", tensor, name=name)


def parse_tensor(serialized: TensorLike, out_type: Any, name: str | None = None) -> Tensor:
    """The tensor that `serialize_tensor` wrote."""
    return apply("ParseTensor", serialized, out_type=out_type, name=name)
