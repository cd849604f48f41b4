"""Element types, numbered as in TensorFlow's files."""

from __future__ import annotations

import builtins
from typing import Any

import ml_dtypes
import numpy as np

_REF_OFFSET = 100
_known: dict[Any, DType] = {}


class DType:
    """One instance exists for each type, so `is` compares them."""

    name: str
    as_datatype_enum: int
    numpy: np.dtype[Any]
    base_dtype: DType

    def __new__(cls, type_enum: int) -> DType:
        return as_dtype(type_enum)

    def __reduce__(self) -> tuple[Any, ...]:
        return as_dtype, (self.as_datatype_enum,)

    def __eq__(self, other: object) -> builtins.bool:
        try:
            return other is not None and self is as_dtype(other)
        except TypeError:
            return False

    def __hash__(self) -> int:
        return self.as_datatype_enum

    def __str__(self) -> str:
        return f"<dtype: {self.name!r}>"

    def __repr__(self) -> str:
        return f"tf.{self.name}"

    def is_compatible_with(self, other: Any) -> builtins.bool:
        other = as_dtype(other)
        return self is other or self is other.base_dtype

    @property
    def as_ref(self) -> DType:
        return _known[self.base_dtype.as_datatype_enum + _REF_OFFSET]

    @property
    def is_ref(self) -> builtins.bool:
        return self is not self.base_dtype

    _is_ref_dtype = is_ref

    @property
    def as_numpy_dtype(self) -> Any:
        return object if self.on_host else self.numpy.type

    @property
    def on_host(self) -> builtins.bool:
        """Whether values are Python objects, which compiled code cannot hold."""
        return self.numpy.kind == "O"

    @property
    def is_numpy_compatible(self) -> builtins.bool:
        return self.base_dtype not in (resource, variant)

    @property
    def is_bool(self) -> builtins.bool:
        return self.numpy.kind == "b"

    @property
    def is_integer(self) -> builtins.bool:
        return self.numpy.kind in "iu" and not self.is_quantized

    @property
    def is_unsigned(self) -> builtins.bool:
        return self.numpy.kind == "u"

    @property
    def is_floating(self) -> builtins.bool:
        return self.numpy.kind == "f" or self.base_dtype is bfloat16

    @property
    def is_complex(self) -> builtins.bool:
        return self.numpy.kind == "c"

    @property
    def is_quantized(self) -> builtins.bool:
        return self.name.startswith("q")

    @property
    def real_dtype(self) -> DType:
        return as_dtype(np.finfo(self.numpy).dtype) if self.is_complex else self

    @property
    def size(self) -> int:
        return self.numpy.itemsize

    @property
    def min(self) -> Any:
        return self._range().min

    @property
    def max(self) -> Any:
        return self._range().max

    @property
    def limits(self) -> tuple[Any, Any]:
        return (0, 1) if self.is_floating or self.is_bool else (0, self.max)

    @property
    def runtime_name(self) -> str:
        """The spelling in run-time error messages."""
        name = self.base_dtype.name
        return {"float32": "float", "float64": "double", "float16": "half"}.get(name, name)

    def _range(self) -> Any:
        if not (self.is_floating or self.is_integer):
            raise TypeError(f"Cannot find minimum or maximum value of {self}.")
        return ml_dtypes.finfo(self.numpy) if self.is_floating else np.iinfo(self.numpy)


def _declare(name: str, number: int, numpy: Any) -> DType:
    base, ref = object.__new__(DType), object.__new__(DType)
    for dtype, label, enum in (base, name, number), (ref, f"{name}_ref", number + _REF_OFFSET):
        dtype.name, dtype.as_datatype_enum = label, enum
        dtype.numpy, dtype.base_dtype = np.dtype(numpy), base
        _known[label] = _known[enum] = dtype
    _from_numpy.setdefault(base.numpy, base)
    return base


def as_dtype(type_value: Any) -> DType:
    """The DType for a name, a number, or a type of Python or NumPy."""
    if isinstance(type_value, DType):
        return type_value
    if isinstance(type_value, int | str) and type_value in _known:
        return _known[type_value]
    if type_value is float:
        return float32
    try:
        if type_value is not None:
            numpy = np.dtype(type_value)
            return string if numpy.kind in "SU" else _from_numpy[numpy.newbyteorder("=")]
    except (TypeError, ValueError, KeyError):
        pass
    raise TypeError(f"Cannot convert value {type_value!r} to a TensorFlow DType.")


_from_numpy: dict[np.dtype[Any], DType] = {}
float32 = _known["float"] = _declare("float32", 1, np.float32)
float64 = double = _known["double"] = _declare("float64", 2, np.float64)
int32 = _declare("int32", 3, np.int32)
uint8 = _declare("uint8", 4, np.uint8)
int16 = _declare("int16", 5, np.int16)
int8 = _declare("int8", 6, np.int8)
string = _declare("string", 7, object)
complex64 = _declare("complex64", 8, np.complex64)
int64 = _declare("int64", 9, np.int64)
bool = _declare("bool", 10, np.bool_)
bfloat16 = _declare("bfloat16", 14, ml_dtypes.bfloat16)
uint16 = _declare("uint16", 17, np.uint16)
complex128 = _declare("complex128", 18, np.complex128)
float16 = half = _known["half"] = _declare("float16", 19, np.float16)
resource = _declare("resource", 20, object)
variant = _declare("variant", 21, object)
uint32 = _declare("uint32", 22, np.uint32)
uint64 = _declare("uint64", 23, np.uint64)
qint8 = _declare("qint8", 11, np.int8)
quint8 = _declare("quint8", 12, np.uint8)
qint32 = _declare("qint32", 13, np.int32)
qint16 = _declare("qint16", 15, np.int16)
quint16 = _declare("quint16", 16, np.uint16)
float32_ref, float64_ref, int32_ref, int64_ref = (
    t.as_ref for t in (float32, float64, int32, int64)
)
