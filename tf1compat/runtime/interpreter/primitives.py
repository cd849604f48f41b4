"""JAX's primitives in NumPy. A rule takes an equation's parameters, and gives its function."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from jax.extend.core import jaxprs_in_params
from jax.lax import GatherScatterMode
from numpy.lib.stride_tricks import sliding_window_view

from tf1compat.graph.registry import Array

Function = Callable[..., Any]
_PATCH_ELEMENTS = 1 << 22  # A convolution unfolds about this many at a time.


def rule(equation: Any) -> Callable[..., Function]:
    name, kinds = equation.primitive.name, [v.aval.dtype for v in equation.invars]
    if not all(isinstance(dtype, np.dtype) for dtype in kinds):
        raise TypeError(f"NumPy lacks one of the types {kinds}")
    usual = all(dtype.kind in "biu" or dtype.char in "fd" for dtype in kinds)
    if name == "rounded":  # NumPy rounds after every op.
        return lambda: lambda x: x
    if name in _SIMPLE and usual:
        return lambda **_: _SIMPLE[name]
    if name in _RULES and (usual or name in _MOVES) and _is_plain(equation):
        return _RULES[name]
    if name not in _SCALAR_BODIES and any(jaxprs_in_params(equation.params)):
        if any(jax.export.is_symbolic_dim(n) for v in equation.invars for n in v.aval.shape):
            raise NotImplementedError(f"{name} with symbolic sizes")
    return lambda **params: _on_device(equation.primitive, params)


def _is_plain(equation: Any) -> bool:
    params, result = equation.params, equation.outvars[0].aval
    if equation.primitive.name in ("dot_general", "conv_general_dilated"):
        same = all(v.aval.dtype == result.dtype for v in equation.invars)
        return same and params.get("batch_group_count", 1) == 1
    return True


def _on_device(primitive: Any, params: Any) -> Function:
    """For the rare ones. JAX compiles the single primitive for each shape."""
    return lambda *inputs: jax.tree.map(np.asarray, primitive.bind(*inputs, **params))


def _divide(x: Array, y: Array) -> Array:
    return x / y if x.dtype.kind == "f" else (x - np.fmod(x, y)) // y


def _select(which: Array, *cases: Array) -> Array:
    return np.where(which, cases[1], cases[0]) if len(cases) == 2 else np.choose(which, cases)


def _shift_right(x: Array, amount: Array) -> Array:
    unsigned = f"u{x.dtype.itemsize}"
    return (x.astype(unsigned) >> amount.astype(unsigned)).astype(x.dtype)


def _special(name: str) -> Function:
    def function(x: Array) -> Array:
        import scipy.special

        return getattr(scipy.special, name)(x)

    return function


_SAME_NAME = """abs add ceil cos cosh exp exp2 expm1 floor log log1p sign sin sinh sqrt square tan
tanh asin acos atan atan2 asinh acosh atanh cbrt nextafter"""
_SIMPLE: dict[str, Function] = {
    **{name: getattr(np, name) for name in _SAME_NAME.split()},
    **{name: _special(name) for name in ("erf", "erfc", "digamma")},
    "lgamma": _special("gammaln"),
    "add_any": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": _divide,
    "rem": np.fmod,
    "neg": np.negative,
    "pow": lambda x, y: np.power(x, y.astype(x.dtype)),
    "max": np.maximum,
    "min": np.minimum,
    "clamp": lambda low, x, high: np.minimum(np.maximum(x, low), high),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "logistic": lambda x: 1 / (1 + np.exp(-x)),
    "one_minus_square": lambda x: (1 - x) * (1 + x),
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "not": np.invert,
    "shift_left": np.left_shift,
    "shift_right_logical": _shift_right,
    "is_finite": np.isfinite,
    "select_n": _select,
    "stop_gradient": lambda x: x,
    "copy": lambda x: x,
    "optimization_barrier": lambda *inputs: inputs,
}


def _broadcast(*, shape: Any, broadcast_dimensions: Any, **_: Any) -> Function:
    def broadcast(x: Array) -> Array:
        sizes = [1] * len(shape)
        for axis, size in zip(broadcast_dimensions, x.shape):
            sizes[axis] = size
        x = x.reshape(sizes)
        if x.shape == shape:
            return x
        whole = np.empty(shape, x.dtype)
        whole[...] = x
        return whole

    return broadcast


def _iota(*, dtype: Any, shape: Any, dimension: int, **_: Any) -> Function:
    spread = _broadcast(shape=shape, broadcast_dimensions=[dimension])
    return lambda: spread(np.arange(shape[dimension]).astype(dtype))


def _slice(*, start_indices: Any, limit_indices: Any, strides: Any) -> Function:
    index = tuple(map(slice, start_indices, limit_indices, strides or [1] * len(start_indices)))
    return lambda x: x[index]


def _split(*, sizes: Any, axis: int) -> Function:
    cuts = itertools.pairwise(itertools.accumulate(sizes, initial=0))
    indices = [(*[slice(None)] * axis, slice(*cut)) for cut in cuts]
    return lambda x: [x[index] for index in indices]


def _window(x: Array, starts: Any, sizes: Any) -> tuple[slice, ...]:
    starts = [min(max(int(i), 0), whole - n) for i, whole, n in zip(starts, x.shape, sizes)]
    return tuple(slice(start, start + size) for start, size in zip(starts, sizes))


def _update_slice(x: Array, update: Array, *starts: Array) -> Array:
    x = np.array(x)
    x[_window(x, starts, update.shape)] = update
    return x


def _padded(x: Array, fill: Any, config: Any) -> Array:
    """`config` gives each axis (before, after, between). A negative amount cuts."""
    if not np.any(config):
        return x
    spans = [max(n * (gap + 1) - gap, 0) for n, (_, _, gap) in zip(x.shape, config)]
    whole = np.full(
        [max(a, 0) + n + max(b, 0) for n, (a, b, _) in zip(spans, config)], fill, x.dtype
    )
    whole[tuple(slice(max(a, 0), max(a, 0) + n, g + 1) for n, (a, _, g) in zip(spans, config))] = x
    return whole[
        tuple(slice(max(-a, 0), n + min(b, 0)) for n, (a, b, _) in zip(whole.shape, config))
    ]


def _dot(*, dimension_numbers: Any, **_: Any) -> Function:
    (left_sum, right_sum), (left_batch, right_batch) = dimension_numbers

    def dot(a: Array, b: Array) -> Array:
        if a.ndim == b.ndim == 2 and len(left_sum) == 1 and not left_batch:
            return (a if left_sum[0] else a.T) @ (b.T if right_sum[0] else b)
        rows = [i for i in range(a.ndim) if i not in (*left_sum, *left_batch)]
        columns = [i for i in range(b.ndim) if i not in (*right_sum, *right_batch)]
        a = a.transpose(*left_batch, *rows, *left_sum)
        b = b.transpose(*right_batch, *right_sum, *columns)
        batch, inner = a.shape[: len(left_batch)], math.prod(a.shape[a.ndim - len(left_sum) :])
        tall, wide = a.shape[len(batch) : a.ndim - len(left_sum)], b.shape[b.ndim - len(columns) :]
        a, b = a.reshape(*batch, math.prod(tall), inner), b.reshape(*batch, inner, math.prod(wide))
        return (a @ b).reshape(batch + tall + wide)

    return dot


def _convolution(*, dimension_numbers: Any, feature_group_count: int, **params: Any) -> Function:
    (n, c, *places), (o, i, *taps), result = dimension_numbers
    rank, groups = len(places), feature_group_count
    margins = [(*pad, gap - 1) for pad, gap in zip(params["padding"], params["lhs_dilation"])]
    steps = [*params["window_strides"], 1, *params["rhs_dilation"]]

    def convolve(x: Array, filters: Array) -> Array:
        x = _padded(x.transpose(n, *places, c), 0, [(0, 0, 0), *margins, (0, 0, 0)])
        filters = filters.transpose(*taps, i, o)
        spans = [(size - 1) * gap + 1 for size, gap in zip(filters.shape, params["rhs_dilation"])]
        patches = sliding_window_view(x, spans, tuple(range(1, rank + 1)))  # type: ignore[call-overload]
        patches = patches[(slice(None), *(slice(None, None, step) for step in steps))]
        patches = np.moveaxis(patches, rank + 1, -1)
        y = np.empty((*patches.shape[: rank + 1], filters.shape[-1]), x.dtype)
        chunk = max(_PATCH_ELEMENTS * len(x) // patches.size, 1)
        parts = zip(*(np.split(array, groups, -1) for array in (patches, filters, y)))
        for group, weights, out in parts:
            for start in range(0, len(x), chunk):
                rows = slice(start, start + chunk)
                out[rows] = np.tensordot(group[rows], weights, rank + 1)
        return np.moveaxis(y, range(rank + 2), [result[0], *result[2:], result[1]])

    return convolve


def _cells(
    shape: Any, indices: Array, sizes: Any, starts_at: Any, batched: Any, clip: bool
) -> tuple[tuple[Any, ...], Array]:
    """For gather and scatter: an index that gives (*positions, *window), and which are in bounds.

    Trailing axes that every window covers whole stay out of the index, which is much faster.
    """
    positions, rank = indices.shape[:-1], len(shape)
    moving = [a for a in range(rank) if a in starts_at or a in batched or sizes[a] != shape[a]]
    count, valid, index = max(moving, default=0) + 1, np.ones(positions, bool), []
    for axis in range(count):
        start = np.zeros(positions, np.intp)
        if axis in batched:
            start = np.indices(positions, sparse=True)[batched[axis]] + start
        elif axis in starts_at:
            wanted = indices[..., starts_at.index(axis)].astype(np.intp)
            start = np.minimum(np.maximum(wanted, 0), shape[axis] - sizes[axis])
            valid &= clip or start == wanted
        offsets = np.arange(sizes[axis]).reshape([-1] + [1] * (count - axis - 1))
        index.append(np.reshape(start, positions + (1,) * count) + offsets)
    return tuple(index), valid


def _gather(*, dimension_numbers: Any, slice_sizes: Any, mode: Any, **params: Any) -> Function:
    dims, clip = dimension_numbers, mode != GatherScatterMode.FILL_OR_DROP
    batched = dict(zip(dims.operand_batching_dims, dims.start_indices_batching_dims))
    dropped = (*dims.collapsed_slice_dims, *batched)
    window = [size for axis, size in enumerate(slice_sizes) if axis not in dropped]

    def gather(x: Array, indices: Array) -> Array:
        index, valid = _cells(x.shape, indices, slice_sizes, dims.start_index_map, batched, clip)
        found = x[index] if x.ndim else np.broadcast_to(x, valid.shape)
        if not valid.all():
            found[~valid] = params["fill_value"]
        found = found.reshape((*valid.shape, *window))
        return np.moveaxis(found, range(valid.ndim, found.ndim), dims.offset_dims)

    return gather


def _scatter(combine: Any, *, dimension_numbers: Any, mode: Any, **_: Any) -> Function:
    dims, clip = dimension_numbers, mode == GatherScatterMode.CLIP
    batched = dict(zip(dims.operand_batching_dims, dims.scatter_indices_batching_dims))
    dropped, starts_at = (*dims.inserted_window_dims, *batched), dims.scatter_dims_to_operand_dims

    def scatter(x: Array, indices: Array, updates: Array) -> Array:
        last = range(indices.ndim - 1, updates.ndim)
        updates = np.moveaxis(updates, dims.update_window_dims, last)
        window = iter(updates.shape[indices.ndim - 1 :])
        sizes = [1 if axis in dropped else next(window) for axis in range(x.ndim)]
        index, valid = _cells(x.shape, indices, sizes, starts_at, batched, clip)
        x, updates = np.array(x), updates.reshape((*valid.shape, *sizes))
        if not valid.all():
            index, updates = tuple(part[valid] for part in index), updates[valid]
        combine(x, index, updates)
        return x

    return scatter


def _reduction(ufunc: Any, **options: Any) -> Callable[..., Function]:
    return lambda axes, **_: lambda x: ufunc.reduce(x, tuple(axes), x.dtype, **options)


def _extreme(ufunc: Any, start: str) -> Callable[..., Function]:
    def reduce(x: Array, axes: Any) -> Array:
        if x.dtype.kind == "f":
            return ufunc.reduce(x, tuple(axes), initial=np.inf if start == "max" else -np.inf)
        first = start == "max" if x.dtype == bool else getattr(np.iinfo(x.dtype), start)
        return ufunc.reduce(x, tuple(axes), initial=first)

    return lambda axes, **_: functools.partial(reduce, axes=axes)


def _running(ufunc: Any) -> Callable[..., Function]:
    def make(axis: int, reverse: bool) -> Function:
        flip: Function = functools.partial(np.flip, axis=axis) if reverse else np.asarray
        return lambda x: flip(ufunc.accumulate(flip(x), axis, x.dtype))

    return make


def _sort(*, dimension: int, num_keys: int, **_: Any) -> Function:
    def sort(*arrays: Array) -> list[Array]:
        order = np.lexsort(arrays[:num_keys][::-1], dimension)
        return [np.take_along_axis(array, order, dimension) for array in arrays]

    return sort


def _bitcast(x: Array, dtype: Any) -> Array:
    viewed = np.ascontiguousarray(x).view(dtype)
    if x.dtype.itemsize == viewed.itemsize:
        return viewed.reshape(x.shape)
    return viewed.reshape((*x.shape, -1) if x.dtype.itemsize > viewed.itemsize else x.shape[:-1])


# These only move values, so any type will do.
_MOVES: dict[str, Any] = {
    "broadcast_in_dim": _broadcast,
    "reshape": lambda new_sizes, dimensions, **_: (
        lambda x: (x if dimensions is None else x.transpose(dimensions)).reshape(new_sizes)
    ),
    "squeeze": lambda dimensions: lambda x: x.squeeze(tuple(dimensions)),
    "transpose": lambda permutation: lambda x: x.transpose(permutation),
    "rev": lambda dimensions: lambda x: np.flip(x, tuple(dimensions)),
    "concatenate": lambda dimension: lambda *parts: np.concatenate(parts, dimension),
    "stack": lambda axis: lambda *parts: np.stack(parts, axis),
    "unstack": lambda axis: lambda x: np.unstack(x, axis=axis),
    "split": _split,
    "tile": lambda reps: lambda x: np.tile(x, reps),
    "slice": _slice,
    "dynamic_slice": lambda slice_sizes: lambda x, *starts: x[_window(x, starts, slice_sizes)],
    "dynamic_update_slice": lambda: _update_slice,
    "pad": lambda padding_config: lambda x, fill: _padded(x, fill, padding_config),
    "gather": _gather,
    "scatter": functools.partial(_scatter, np.ndarray.__setitem__),
    "bitcast_convert_type": lambda new_dtype: lambda x: _bitcast(x, new_dtype),
}
_SCALAR_BODIES = {
    "scatter-add",
    "scatter-mul",
    "scatter-min",
    "scatter-max",
    "scatter-sub",
    "reduce",
}
_RULES: dict[str, Any] = {
    **_MOVES,
    "iota": _iota,
    "dim_as_value": lambda dim: lambda: np.int64(dim),
    "convert_element_type": lambda new_dtype, **_: lambda x: x.astype(new_dtype),
    "integer_pow": lambda y: lambda x: x**y,
    "dot_general": _dot,
    "conv_general_dilated": _convolution,
    "scatter-add": functools.partial(_scatter, np.add.at),
    "scatter-sub": functools.partial(_scatter, np.subtract.at),
    "scatter-mul": functools.partial(_scatter, np.multiply.at),
    "scatter-min": functools.partial(_scatter, np.minimum.at),
    "scatter-max": functools.partial(_scatter, np.maximum.at),
    "reduce_sum": _reduction(np.add),
    "reduce_prod": _reduction(np.multiply),
    "reduce_and": _reduction(np.bitwise_and),
    "reduce_or": _reduction(np.bitwise_or),
    "reduce_max": _extreme(np.maximum, "min"),
    "reduce_min": _extreme(np.minimum, "max"),
    "argmax": lambda axes, index_dtype: lambda x: x.argmax(axes[0]).astype(index_dtype),
    "argmin": lambda axes, index_dtype: lambda x: x.argmin(axes[0]).astype(index_dtype),
    "cumsum": _running(np.add),
    "cumprod": _running(np.multiply),
    "sort": _sort,
}
