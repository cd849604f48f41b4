"""NumPy's functions as they were before 1.20. A call that is still valid has today's result."""

from __future__ import annotations

import functools
import math
import sys
from collections.abc import Callable, Generator, Iterator, ValuesView
from typing import Any

import numpy as np

from tf1compat.launcher.old import operations

# `from numpy import *` did not hide these builtins.
_BUILTINS = {"abs", "bool", "max", "min", "pow", "round"}
EXPORTED = [*(name for name in np.__all__ if name not in _BUILTINS), "Inf", "NaN", "mat", "product"]
NINF, NZERO, PZERO = -np.inf, -0.0, 0.0
sctypes = {
    "int": [np.int8, np.int16, np.int32, np.int64],
    "uint": [np.uint8, np.uint16, np.uint32, np.uint64],
    "float": [np.float16, np.float32, np.float64, np.longdouble],
    "complex": [np.complex64, np.complex128, np.clongdouble],
    "others": [bool, object, bytes, str, np.void],
}


class _Casts:
    def __getitem__(self, dtype: Any) -> Callable[[Any], np.ndarray]:
        return lambda value: np.asarray(value).astype(dtype)


cast = _Casts()


def _adapted(adapter: Callable[..., Any], function: Any) -> Any:
    return functools.update_wrapper(functools.partial(adapter, function), function)


def _ragged(function: Any, *args: Any, **kwargs: Any) -> Any:
    """Lists of unequal lengths make an array of objects."""
    try:
        return function(*args, **kwargs)
    except ValueError as error:
        if "inhomogeneous" not in str(error) or not args:
            raise
    return function(_objects(args[0]), *args[1:], **kwargs)


def _objects(items: Any) -> np.ndarray:
    try:
        return np.array(items, dtype=object)
    except ValueError:  # Arrays that agree in their first size alone.
        return np.fromiter(items, object)


def _ragged_or_array(value: Any) -> Any:
    return asanyarray(value) if isinstance(value, list | tuple) else value


def _savez(function: Any, file: Any, /, *args: Any, **kwargs: Any) -> None:
    named = {name: _ragged_or_array(value) for name, value in kwargs.items()}
    function(file, *map(_ragged_or_array, args), **named)


def _sum(function: Any, *args: Any, **kwargs: Any) -> Any:
    if args and isinstance(args[0], Generator):
        return operations.builtin(sum)(args[0])
    return _by_column(function, *args, **kwargs)


def _by_column(function: Any, a: Any, *args: Any, **kwargs: Any) -> Any:
    """A table of pandas was reduced along its rows alone."""
    if not args and kwargs.get("axis") is None and hasattr(type(a), "iterrows"):
        kwargs["axis"] = 0
    return _ragged(function, a, *args, **kwargs)


def _in_floats(function: Any, x: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Rounding made floats of integers."""
    result = function(x, *args, **kwargs)
    is_whole = getattr(getattr(result, "dtype", None), "kind", "f") in "iub"
    return result.astype(np.result_type(result.dtype, np.float16)) if is_whole else result


def _in_doubles(function: Any, a: Any, *args: Any, **kwargs: Any) -> Any:
    a = np.asarray(a)
    return function(a.astype(np.result_type(a.dtype, np.float64)), *args, **kwargs)


def _unique(function: Any, ar: Any, *args: Any, **kwargs: Any) -> Any:
    """The inverse was flat, and each NaN counted."""
    found = _ragged(function, ar, *args, **{"equal_nan": False, **kwargs})
    return (found[0], *(each.ravel() for each in found[1:])) if type(found) is tuple else found


def _quantile(function: Any, a: Any, *args: Any, **kwargs: Any) -> Any:
    if "interpolation" in kwargs:
        kwargs["method"] = kwargs.pop("interpolation")
    found = function(a, *args, **kwargs)
    is_blend = isinstance(found, np.floating) and kwargs.get("method", "linear") == "linear"
    return _in_doubles(function, a, *args, **kwargs) if is_blend else found


def _listed(function: Any, *args: Any, **kwargs: Any) -> Any:
    found = function(*args, **kwargs)
    return list(found) if type(found) is tuple else found


def _array(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    if kwargs.get("copy") is False:  # This meant "only if needed", and now means "never".
        kwargs["copy"] = None
    return _ragged(function, *args, **kwargs)


def _save(function: Any, file: Any, arr: Any, *args: Any, **kwargs: Any) -> None:
    function(file, asanyarray(arr), *args, **kwargs)


def _of_any_iterable(function: Any, *args: Any, **kwargs: Any) -> Any:
    if args and isinstance(args[0], Iterator | ValuesView):
        args = list(args[0]), *args[1:]
    try:
        return function(*args, **kwargs)
    except ValueError as error:
        if "inhomogeneous" not in str(error) or not args:
            raise
    return function([_ragged_or_array(item) for item in args[0]], *args[1:], **kwargs)


array = _adapted(_array, np.array)
save = _adapted(_save, np.save)
asanyarray, asarray, shape, choice, permutation = (
    _adapted(_ragged, function)
    for function in (np.asanyarray, np.asarray, np.shape, np.random.choice, np.random.permutation)
)
append, array_split, copy, delete, nan_to_num = (
    _adapted(_ragged, function)
    for function in (np.append, np.array_split, np.copy, np.delete, np.nan_to_num)
)
ndim, size, split, squeeze, take, transpose = (
    _adapted(_ragged, function)
    for function in (np.ndim, np.size, np.split, np.squeeze, np.take, np.transpose)
)
savez, savez_compressed = _adapted(_savez, np.savez), _adapted(_savez, np.savez_compressed)
amax, amin, mean, prod, std, var = (
    _adapted(_by_column, function)
    for function in (np.max, np.min, np.mean, np.prod, np.std, np.var)
)
ceil, floor, trunc = (_adapted(_in_floats, function) for function in (np.ceil, np.floor, np.trunc))
fft, fft2, ifft, ifft2, irfft, rfft = (
    _adapted(_in_doubles, getattr(np.fft, name))
    for name in "fft fft2 ifft ifft2 irfft rfft".split()
)
gradient, meshgrid = _adapted(_listed, np.gradient), _adapted(_listed, np.meshgrid)
percentile, quantile = _adapted(_quantile, np.percentile), _adapted(_quantile, np.quantile)
unique = _adapted(_unique, np.unique)
total = _adapted(_sum, np.sum)
column_stack, concatenate, dstack, hstack, stack, vstack = (
    _adapted(_of_any_iterable, function)
    for function in (np.column_stack, np.concatenate, np.dstack, np.hstack, np.stack, np.vstack)
)


def linspace(start: Any, stop: Any, num: Any = 50, *args: Any, **kwargs: Any) -> Any:
    start, stop = (float(x) if isinstance(x, np.floating) else x for x in (start, stop))
    return np.linspace(start, stop, int(num), *args, **kwargs)


def set_printoptions(*args: Any, **kwargs: Any) -> None:
    threshold = kwargs.get("threshold")
    if threshold is not None and math.isnan(float(threshold)):
        kwargs["threshold"] = sys.maxsize
    np.set_printoptions(*args, **kwargs)


def fromstring(string: Any, dtype: Any = float, count: int = -1, sep: str = "") -> np.ndarray:
    if sep:
        return np.fromstring(string, dtype, count, sep=sep)
    return np.frombuffer(
        string.encode() if isinstance(string, str) else string, dtype, count
    ).copy()


def asfarray(a: Any, dtype: Any = np.float64) -> np.ndarray:
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else np.float64)


def asscalar(a: Any) -> Any:
    return a.item()


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> np.ndarray:
    return np.isin(ar1, ar2, assume_unique, invert).ravel()


def solve(a: Any, b: Any) -> np.ndarray:
    """A `b` with one axis fewer than `a` was a stack of vectors."""
    if np.ndim(b) == np.ndim(a) - 1:
        return np.linalg.solve(a, np.expand_dims(b, -1))[..., 0]
    return np.linalg.solve(a, b)


def msort(a: Any) -> np.ndarray:
    return np.sort(a, axis=0)
