"""TensorProto and TensorShapeProto, to and from NumPy. Types are TensorFlow's enum numbers."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import ml_dtypes
import numpy as np

from tf1compat.formats import protos

STRING = 7
_MOST_REPEATED = 1 << 24  # Beyond this, a shape is taken to lie.
# Enum number -> the NumPy type, and the field that lists values. Quantized types come last.
_TYPES: dict[int, tuple[Any, str]] = {
    1: (np.float32, "float_val"),
    2: (np.float64, "double_val"),
    3: (np.int32, "int_val"),
    4: (np.uint8, "int_val"),
    5: (np.int16, "int_val"),
    6: (np.int8, "int_val"),
    STRING: (object, "string_val"),
    8: (np.complex64, "scomplex_val"),
    9: (np.int64, "int64_val"),
    10: (np.bool_, "bool_val"),
    14: (ml_dtypes.bfloat16, "half_val"),
    17: (np.uint16, "int_val"),
    18: (np.complex128, "dcomplex_val"),
    19: (np.float16, "half_val"),
    22: (np.uint32, "uint32_val"),
    23: (np.uint64, "uint64_val"),
    11: (np.int8, "int_val"),
    12: (np.uint8, "int_val"),
    13: (np.int32, "int_val"),
    15: (np.int16, "int_val"),
    16: (np.uint16, "int_val"),
}
_NUMBERS = {np.dtype(numpy): number for number, (numpy, _) in reversed(_TYPES.items())}


def numpy_type(number: int) -> np.dtype[Any]:
    if number not in _TYPES:
        raise TypeError(f"Unsupported tensor type: {number}")
    return np.dtype(_TYPES[number][0])


def type_number(array: np.ndarray) -> int:
    return _NUMBERS[array.dtype]


def shape_to_proto(dims: Iterable[int | None] | None) -> Any:
    if dims is None:
        return protos.TensorShapeProto(unknown_rank=True)
    return protos.TensorShapeProto(dim=[{"size": -1 if n is None else n} for n in dims])


def shape_from_proto(proto: Any) -> tuple[Any, ...] | None:
    if proto.unknown_rank:
        return None
    return tuple(None if dim.size < 0 else dim.size for dim in proto.dim)


def to_proto(array: np.ndarray, number: int | None = None) -> Any:
    """An array that is one value, broadcast, is stored as that value."""
    number = number or type_number(array)
    proto = protos.TensorProto(dtype=number, tensor_shape=shape_to_proto(array.shape))
    if array.size and not any(array.strides):
        array = array.flat[:1]
    if array.size == 1 or number == STRING:
        list_values(proto, array, number)
    else:
        proto.tensor_content = array.tobytes()
    return proto


def list_values(proto: Any, array: np.ndarray, number: int) -> None:
    getattr(proto, _TYPES[number][1]).extend(array.ravel().view(_listed_as(number)).tolist())


def listed_values(proto: Any, number: int) -> np.ndarray:
    """The values that the message spells out, read as this type."""
    dtype = numpy_type(number)
    if number != STRING and (content := proto.tensor_content):
        return np.frombuffer(content, dtype)
    listed = getattr(proto, _TYPES[number][1])
    if number == STRING:
        return np.array(list(listed), object)
    return np.asarray(listed).astype(_listed_as(number)).view(dtype)


def from_proto(proto: Any) -> np.ndarray:
    """The value, which may be read-only. Too few values are made up for by repeating the last."""
    shape = tuple(dim.size for dim in proto.tensor_shape.dim)
    values = listed_values(proto, proto.dtype)
    values = values[:0] if 0 in shape else values  # TensorFlow lists the value that it filled with.
    missing = math.prod(shape) - values.size
    if min(shape, default=0) < 0 or missing < 0 or (missing and proto.tensor_content):
        raise ValueError(f"A tensor of shape {shape} cannot hold {values.size} values.")
    if not missing:
        return values.reshape(shape)
    if values.size > 1:
        if missing > _MOST_REPEATED:
            raise ValueError(f"A tensor of shape {shape} has only {values.size} values.")
        return np.pad(values, (0, missing), "edge").reshape(shape)
    if values.size == 0:
        values = np.full(1, b"" if proto.dtype == STRING else 0, values.dtype)
    return np.broadcast_to(values.reshape(()), shape)


def _listed_as(number: int) -> np.dtype[Any]:
    """Halves are listed as their bits, and complex numbers as pairs."""
    dtype = numpy_type(number)
    if _TYPES[number][1] == "half_val":
        return np.dtype(np.uint16)
    return np.finfo(dtype).dtype if dtype.kind == "c" else dtype
