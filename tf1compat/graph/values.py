"""Python and NumPy values as arrays of TensorFlow's types."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.dtypes import DType
from tf1compat.graph.shapes import Dimension, TensorShape


def _as_bytes(item: Any) -> bytes:
    if isinstance(item, str):
        return item.encode()
    if isinstance(item, bytes):
        return bytes(item)
    raise TypeError(f"Expected binary or unicode string, got {item!r}")


def strings(value: Any) -> np.ndarray:
    """Text or bytes, at any nesting, as an object array of bytes."""
    items = np.asarray(value, dtype=object)
    return np.array([_as_bytes(item) for item in items.flat], object).reshape(items.shape)


def to_array(value: Any, dtype: DType | None = None) -> np.ndarray:
    """A fresh array. Python numbers are 32 bits wide by default, and never lose their kind."""
    if value is None:
        raise ValueError("None values not supported.")
    from_numpy = hasattr(value, "__array__")
    array = np.asarray(value) if from_numpy else _from_python(value)
    if array.dtype.kind in "OSU" and dtype in (None, dtypes.string):
        return strings(value)
    if dtype is None:
        return np.array(
            array, (dtypes.as_dtype(array.dtype) if from_numpy else _narrow(array)).numpy
        )
    if array.size and not (from_numpy and not dtype.on_host) and not _fits(array, dtype):
        item = array.item(0)
        raise TypeError(
            f"Expected {dtype.name}, got {item!r} of type '{type(item).__name__}' instead."
        )
    return array.astype(dtype.numpy)


def _from_python(value: Any) -> np.ndarray:
    try:
        array = np.asarray(value.as_list() if isinstance(value, TensorShape) else value)
    except UnicodeDecodeError:  # NumPy would turn the bytes of a mixed list into text.
        array = np.asarray(value, object)
    except ValueError:
        raise ValueError(f"Argument must be a dense tensor: {value!r:.200}") from None
    if array.dtype.kind == "O" and any(isinstance(item, Dimension) for item in array.flat):
        sizes = [item.value if isinstance(item, Dimension) else item for item in array.flat]
        array = np.array(sizes).reshape(array.shape)
    if array.dtype.kind == "O" and not all(isinstance(item, str | bytes) for item in array.flat):
        raise TypeError(
            f"Failed to convert object of type {type(value)} to Tensor. Contents: {value!r:.200}."
        )
    return array


def _narrow(array: np.ndarray) -> DType:
    if array.dtype == np.float64:
        return dtypes.float32
    if array.dtype == np.int64 and np.array_equal(array, array.astype(np.int32)):
        return dtypes.int32
    return dtypes.as_dtype(array.dtype)


def _fits(array: np.ndarray, dtype: DType) -> bool:
    if dtype.on_host:
        return False
    kinds = "b" if dtype.is_bool else "biu" + "fV" * (not dtype.is_integer) + "c" * dtype.is_complex
    return array.dtype.kind in kinds
