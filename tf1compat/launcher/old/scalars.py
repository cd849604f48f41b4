"""How NumPy 1 mixed scalars with arrays, and the indexing and methods that its arrays had."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

_RANKS = {"b": 0, "u": 1, "i": 1, "f": 2, "c": 2}
_DEFAULTS = {int: np.int64, float: np.float64, complex: np.complex128}
_NUMPY = (np.ndarray, np.generic)
_FLOAT64 = np.dtype(np.float64)
_MOST_AXES = 32


def promoted(a: Any, b: Any) -> tuple[Any, Any]:
    """Operands for which today's rules give the type that NumPy 1 gave."""
    if not isinstance(a, _NUMPY):
        return (_beside(a, b), b) if isinstance(b, _NUMPY) else (a, b)
    if a.ndim or not isinstance(b, _NUMPY):
        return a, _beside(b, a)
    return _beside(a, b), b


def _beside(value: Any, other: Any) -> Any:
    """Beside an array a scalar counted by its value, and beside a scalar by its type."""
    dtype = other.dtype
    if dtype is _FLOAT64 or dtype.kind not in _RANKS:
        return value
    if type(value) in _DEFAULTS:
        if type(value) is int and value.bit_length() > 63:
            return value
        value = _DEFAULTS[type(value)](value)
    elif not isinstance(value, _NUMPY) or value.ndim or np.ma.isMaskedArray(value):
        return value
    kind = value.dtype.kind
    if not other.ndim or value.dtype is dtype or _RANKS.get(kind, 3) > _RANKS[dtype.kind]:
        return value
    is_signed = dtype.kind == "i" and kind in "iu" and 0 <= value < 2**63
    smallest = np.min_scalar_type(-int(value) - 1 if is_signed else value)
    return value.astype(np.promote_types(dtype, smallest))


class Promoting:
    """Stands for a function that mixes two arguments, from `first` on, as an operator does."""

    def __init__(self, function: Any, first: int = 0) -> None:
        self.__wrapped__, self._first = function, first

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        start, end = self._first, self._first + 2
        if len(args) >= end:
            args = *args[:start], *promoted(*args[start:end]), *args[end:]
        return self.__wrapped__(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __reduce__(self) -> Any:
        return Promoting, (self.__wrapped__, self._first)


add, subtract, multiply, divide, true_divide, floor_divide, power, mod, maximum, minimum = map(
    Promoting,
    (
        np.add,
        np.subtract,
        np.multiply,
        np.divide,
        np.true_divide,
        np.floor_divide,
        np.power,
        np.mod,
        np.maximum,
        np.minimum,
    ),
)
where = Promoting(np.where, first=1)


def clip(a: Any, *bounds: Any, **options: Any) -> Any:
    if type(a) is np.ndarray and "out" not in options and len(bounds) < 3:
        for bound in filter(np.isscalar, bounds):
            a = a.astype(np.result_type(*promoted(a, bound)), copy=False)
    return np.clip(a, *(promoted(a, bound)[1] for bound in bounds), **options)


def argsort(a: Any, axis: Any = -1, kind: Any = None, order: Any = None, **options: Any) -> Any:
    """Today's vectorized sorts order ties by the processor. Long doubles still get the old one."""
    is_default = kind in (None, "quicksort") and not options
    if is_default and type(a) in (np.ndarray, list) and np.asarray(a).dtype.kind in "iuf":
        wide = np.asarray(a, np.longdouble)
        a = wide if np.finfo(np.longdouble).nmant >= 63 or np.array_equal(wide, a) else a
    return np.argsort(a, axis, kind, order, **options)


def _index(key: Any) -> Any:
    """A short list that holds a sequence or a slice was read as a tuple."""
    if type(key) is not list or len(key) > _MOST_AXES:
        return key
    kinds = (list, tuple, range, slice, np.ndarray, type(None), type(...))
    has_axes = any(isinstance(x, kinds) or getattr(x, "ndim", 0) for x in key)
    return tuple(key) if has_axes else key


def _itemset(array: np.ndarray, *args: Any) -> None:
    *index, value = args
    where = index[0] if len(index) == 1 else tuple(index)
    (array if isinstance(where, tuple) and where else array.flat)[where or 0] = value


_METHODS: dict[str, Callable[..., Any]] = {
    "argsort": argsort,
    "clip": clip,
    "itemset": _itemset,
    "newbyteorder": lambda array, order="S": array.view(array.dtype.newbyteorder(order)),
    "ptp": np.ptp,
    "tostring": lambda array, *args, **options: array.tobytes(*args, **options),
}


class OldArray:
    """Stands for an array during one indexing or method call."""

    __slots__ = ("_array",)

    def __init__(self, array: Any) -> None:
        self._array = array

    def __getitem__(self, key: Any) -> Any:
        return self._array[_index(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(value, np.ndarray) and value.size == 1 and self._array.dtype != object:
            value = value.reshape(())
        elif type(value) is int and self._array.dtype.kind in "iu" and value.bit_length() < 64:
            value = np.array(value)  # One that was out of range wrapped around.
        self._array[_index(key)] = value

    def __contains__(self, item: Any) -> bool:
        return item in self._array

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS and not (
            hasattr(type(self._array), name) and type(self._array) is not np.ndarray
        ):
            return functools.partial(_METHODS[name], self._array)
        return getattr(self._array, name)
