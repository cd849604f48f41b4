"""JAX's primitives on padded arrays. A rule gets the equation, for its symbolic shapes."""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Callable, Iterable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.lax import GatherScatterMode

from tf1compat.graph.registry import Array
from tf1compat.runtime.symbolic import Sizes, size_from

_FAR = 2**31 - 1  # An index that is out of all bounds.
_TRACED = {"floordiv": jnp.floor_divide, "mod": jnp.mod, "max": jnp.maximum, "min": jnp.minimum}


def is_symbolic(value: Any) -> bool:
    if type(value) in (tuple, list):
        return any(map(is_symbolic, value))
    return jax.export.is_symbolic_dim(value)


class Extents:
    """Each symbol's capacity, and its real value as a traced scalar."""

    def __init__(self, capacities: Sizes, real: dict[str, Array]) -> None:
        self._capacities, self._real = capacities, real

    def padded(self, value: Any) -> Any:
        if type(value) in (tuple, list):
            return type(value)(map(self.padded, value))
        return size_from(str(value), self._capacities) if is_symbolic(value) else value

    def real(self, size: Any) -> Array:
        return size_from(str(size), self._real, _TRACED) if is_symbolic(size) else size

    def is_real(self, like: Any, dims: Any, axes: Iterable[int]) -> Array:
        """Which elements are no padding, as far as those axes go."""
        inside = (
            lax.broadcasted_iota(np.int32, like.shape, axis) < self.real(dims[axis])
            for axis in axes
            if is_symbolic(dims[axis])
        )
        return functools.reduce(operator.and_, inside, np.True_)

    def masked(self, x: Array, var: Any, axes: Iterable[int], fill: Any = 0) -> Array:
        mask = self.is_real(x, var.aval.shape, axes)
        return x if mask is np.True_ else jnp.where(mask, x, np.array(fill).astype(x.dtype))

    def span(self, x: Array, axis: int, start: Any, count: Any, stride: int = 1) -> Array:
        """A slice along one axis. `start` may be traced."""
        count = self.padded(count)
        if type(start) is int and 0 < stride and start + count * stride <= x.shape[axis]:
            return lax.slice_in_dim(x, start, start + count * stride, stride, axis)
        return jnp.take(x, start + stride * jnp.arange(count), axis, mode="clip")


def _as_it_is(extents: Extents, equation: Any, *inputs: Array, **params: Any) -> Any:
    return equation.primitive.bind(*inputs, **{k: extents.padded(v) for k, v in params.items()})


def _neutral(kind: str, dtype: Any) -> Any:
    if kind in ("sum", "prod", "or", "and"):
        return {"sum": 0, "or": 0, "prod": 1, "and": -1}[kind]
    if dtype.kind == "b":
        return kind == "min"
    if jnp.issubdtype(dtype, np.integer):
        return np.iinfo(dtype).max if kind == "min" else np.iinfo(dtype).min
    return np.inf if kind == "min" else -np.inf


def _combining(kind: str) -> Callable[..., Array]:
    def rule(extents: Extents, equation: Any, x: Array, **params: Any) -> Array:
        axes = params["axes"] if "axes" in params else [params["axis"]]
        x = extents.masked(x, equation.invars[0], axes, _neutral(kind, x.dtype))
        return _as_it_is(extents, equation, x, **params)

    return rule


def _dot(extents: Extents, equation: Any, *inputs: Array, **params: Any) -> Array:
    summed, _ = params["dimension_numbers"]
    masked = map(extents.masked, inputs, equation.invars, summed)
    return _as_it_is(extents, equation, *masked, **params)


def _convolution(extents: Extents, equation: Any, *inputs: Array, **params: Any) -> Array:
    """Zeros in the padding are what the convolution's own padding would be."""
    left, right, _ = params["dimension_numbers"]
    _refuse_symbols(params["padding"], params["feature_group_count"], params["batch_group_count"])
    if params["feature_group_count"] > 1:
        _refuse_symbols(equation.invars[0].aval.shape[left[1]], equation.invars[1].aval.shape)
    if params["batch_group_count"] > 1:
        _refuse_symbols(equation.invars[0].aval.shape[left[0]])
    masked = map(extents.masked, inputs, equation.invars, (left[1:], right[1:]))
    return _as_it_is(extents, equation, *masked, **params)


def _refuse_symbols(*values: Any) -> None:
    if is_symbolic(values):
        raise NotImplementedError(f"Padding with {values}")


def _runs(dims: Any) -> list[Any]:
    """The lengths of the axes, with each fixed one joined to the one before. Padding stays last."""
    runs = [1]
    for size in dims:
        runs += [size] if is_symbolic(size) and runs != [1] else [runs.pop() * size]
    return runs


def _reshape(extents: Extents, equation: Any, x: Array, **params: Any) -> Array:
    dims, wanted = equation.invars[0].aval.shape, params["new_sizes"]
    if (order := params["dimensions"]) is not None:
        x, dims = x.transpose(order), [dims[axis] for axis in order]
    if _runs(dims) == _runs(wanted):
        return x.reshape(extents.padded(wanted))
    # The padding would end up between real elements. Each row is fetched from where it lies.
    width = math.gcd(*(_fixed_tail(each) for each in (dims, wanted)))
    old, new = ([*runs[:-1], runs[-1] // width] for runs in map(_runs, (dims, wanted)))
    number: Array = 0
    for axis, size in enumerate(new):
        number = number * extents.real(size) + lax.broadcasted_iota(int, extents.padded(new), axis)
    places: list[Array] = []
    for size in reversed(old):
        number, place = jnp.divmod(number, extents.real(size))
        places.insert(0, place)
    rows = x.reshape(*extents.padded(old), width).at[*places].get(mode="clip")
    return rows.reshape(extents.padded(wanted))


def _fixed_tail(dims: Any) -> int:
    return math.prod(itertools.takewhile(lambda size: not is_symbolic(size), reversed(dims)))


def _slice(extents: Extents, equation: Any, x: Array, **params: Any) -> Array:
    strides, counts = params["strides"] or [1] * x.ndim, equation.outvars[0].aval.shape
    for axis, (start, count, stride) in enumerate(zip(params["start_indices"], counts, strides)):
        x = extents.span(
            x, axis, extents.real(start) if is_symbolic(start) else int(start), count, stride
        )
    return x


def _split(extents: Extents, equation: Any, x: Array, *, sizes: Any, axis: int) -> list[Array]:
    if not is_symbolic(sizes):
        return equation.primitive.bind(x, sizes=sizes, axis=axis)
    starts = itertools.accumulate(sizes, initial=0)
    return [extents.span(x, axis, extents.real(at), size) for at, size in zip(starts, sizes)]


def _reverse(extents: Extents, equation: Any, x: Array, *, dimensions: Any) -> Array:
    for axis in dimensions:
        size = equation.invars[0].aval.shape[axis]
        is_fixed = not is_symbolic(size)
        x = (
            jnp.flip(x, axis)
            if is_fixed
            else extents.span(x, axis, extents.real(size) - 1, size, -1)
        )
    return x


def _concatenate(extents: Extents, equation: Any, *parts: Array, dimension: int) -> Array:
    """Each part covers the padding of the one before."""
    sizes = [var.aval.shape[dimension] for var in equation.invars]
    whole = lax.concatenate(parts, dimension)
    for part, start in zip(parts, itertools.accumulate(sizes, initial=0)):
        if is_symbolic(start):
            whole = lax.dynamic_update_slice_in_dim(whole, part, extents.real(start), dimension)
    return whole


def _pad(extents: Extents, equation: Any, x: Array, fill: Array, *, padding_config: Any) -> Array:
    dims, wanted, fixed = equation.invars[0].aval.shape, equation.outvars[0].aval.shape, []
    for axis, (before, after, between) in enumerate(padding_config):
        is_plain = not is_symbolic((before, after, dims[axis])) or before == after == between == 0
        fixed.append((before, after, between) if is_plain else (0, 0, 0))
        if not is_plain:
            places = jnp.arange(extents.padded(wanted[axis])) - extents.real(before)
            source, offset = jnp.divmod(places, between + 1)
            inside = (places >= 0) & (offset == 0) & (source < extents.real(dims[axis]))
            inside = inside.reshape(-1, *[1] * (x.ndim - axis - 1))
            x = jnp.where(inside, jnp.take(x, source, axis, mode="clip"), fill)
    return lax.pad(x, fill, fixed)


def _with_room(extents: Extents, x: Array, dims: Any, sizes: Any) -> Array:
    """XLA would move a window whose padding passes the array's end."""
    pairs = zip(sizes, dims)
    spare = [extents.padded(size) * (is_symbolic(size) and size != whole) for size, whole in pairs]
    return jnp.pad(x, [(0, amount) for amount in spare]) if any(spare) else x


def _starts(extents: Extents, dims: Any, sizes: Any, starts: Any) -> list[Array]:
    """Clamped as for the real array."""
    rooms = (extents.real(whole - size) for whole, size in zip(dims, sizes))
    return [
        jnp.minimum(at, room).astype(at.dtype) for at, room in zip(map(jnp.asarray, starts), rooms)
    ]


def _dynamic_slice(extents: Extents, equation: Any, x: Array, *starts: Array, **params: Any) -> Any:
    how = equation.invars[0].aval.shape, params["slice_sizes"]
    x = _with_room(extents, x, *how)
    return _as_it_is(extents, equation, x, *_starts(extents, *how, starts), **params)


def _update_slice(extents: Extents, equation: Any, x: Array, update: Array, *starts: Array) -> Any:
    dims, sizes = (var.aval.shape for var in equation.invars[:2])
    places, roomy = _starts(extents, dims, sizes, starts), _with_room(extents, x, dims, sizes)
    if roomy is not x:
        old = lax.dynamic_slice(roomy, places, update.shape)
        update = jnp.where(extents.is_real(update, sizes, range(x.ndim)), update, old)
    return lax.slice(equation.primitive.bind(roomy, update, *places), [0] * x.ndim, x.shape)


def _bounded(
    extents: Extents, indices: Array, dims: Any, sizes: Any, axes: Any, clamps: bool
) -> Array:
    """Indices that are out of the real array's bounds are clamped, or put out of all bounds."""
    indices = indices.astype(np.int64 if indices.dtype.itemsize > 4 else np.int32)
    lasts = jnp.asarray([extents.real(dims[axis] - sizes[axis]) for axis in axes], indices.dtype)
    return jnp.clip(indices, 0, lasts) if clamps else jnp.where(indices > lasts, _FAR, indices)


_UNPROMISED = {"unique_indices": False, "indices_are_sorted": False}


def _gather(extents: Extents, equation: Any, x: Array, indices: Array, **params: Any) -> Array:
    how = equation.invars[0].aval.shape, params["slice_sizes"]
    axes = params["dimension_numbers"].start_index_map
    indices = _bounded(
        extents, indices, *how, axes, params["mode"] != GatherScatterMode.FILL_OR_DROP
    )
    return _as_it_is(
        extents, equation, _with_room(extents, x, *how), indices, **params | _UNPROMISED
    )


def _scatter(
    extents: Extents, equation: Any, x: Array, indices: Array, updates: Array, **params: Any
) -> Array:
    dims, given, brought = (var.aval.shape for var in equation.invars)
    numbers = params["dimension_numbers"]
    dropped = *numbers.inserted_window_dims, *numbers.operand_batching_dims
    window = iter([brought[axis] for axis in numbers.update_window_dims])
    sizes = [1 if axis in dropped else next(window) for axis in range(len(dims))]
    axes, roomy = numbers.scatter_dims_to_operand_dims, _with_room(extents, x, dims, sizes)
    if not axes or roomy is not x:  # Padding would reach real elements, which only zeros may.
        _refuse_symbols([] if equation.primitive.name == "scatter-add" else brought)
        updates = extents.masked(updates, equation.invars[2], range(updates.ndim))
    indices = _bounded(
        extents, indices, dims, sizes, axes, params["mode"] == GatherScatterMode.CLIP
    )
    indices = jnp.where(extents.is_real(indices, given, range(len(given) - 1)), indices, _FAR)
    params = params | _UNPROMISED | {"mode": GatherScatterMode.FILL_OR_DROP}
    return lax.slice(
        equation.primitive.bind(roomy, indices, updates, **params), [0] * x.ndim, x.shape
    )


def _sort(extents: Extents, equation: Any, *arrays: Array, **params: Any) -> list[Array]:
    real = extents.is_real(arrays[0], equation.invars[0].aval.shape, [params["dimension"]])
    if real is np.True_:
        return equation.primitive.bind(*arrays, **params)
    params = params | {"num_keys": params["num_keys"] + 1}
    return equation.primitive.bind(~real, *arrays, **params)[1:]


def _top_k(extents: Extents, equation: Any, x: Array, **params: Any) -> list[Array]:
    axis = params.get("axis", x.ndim - 1)
    x = extents.masked(x, equation.invars[0], [axis], _neutral("max", x.dtype))
    return _as_it_is(extents, equation, x, **params)


def _tile(extents: Extents, equation: Any, x: Array, *, reps: Any) -> Array:
    dims = equation.invars[0].aval.shape
    _refuse_symbols([size for size, count in zip(dims, reps) if count != 1])
    return _as_it_is(extents, equation, x, reps=reps)


def _size(extents: Extents, equation: Any, *, dim: Any) -> Array:
    return jnp.asarray(extents.real(dim), equation.outvars[0].aval.dtype)


# Each real result of these comes from real elements alone.
_UNMIXING = """abs acos acosh add add_any and asin asinh atan atan2 atanh bitcast_convert_type
broadcast_in_dim cbrt ceil clamp complex conj convert_element_type copy cos cosh digamma div eq erf
erf_inv erfc exp exp2 expm1 floor ge gt imag integer_pow iota is_finite le lgamma log log1p logistic
lt max min mul ne neg nextafter not one_minus_square optimization_barrier or pow real rem round
rounded rsqrt select_n shift_left shift_right_arithmetic shift_right_logical sign sin sinh sqrt
square squeeze stack stop_gradient sub tan tanh transpose unstack xor"""
RULES: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(_UNMIXING.split(), _as_it_is),
    **{f"reduce_{kind}": _combining(kind) for kind in ("sum", "prod", "max", "min", "and", "or")},
    **{f"cum{kind}": _combining(kind) for kind in ("sum", "prod", "max", "min")},
    **{f"arg{kind}": _combining(kind) for kind in ("max", "min")},
    **{f"scatter{how}": _scatter for how in ("", "-add", "-sub", "-mul", "-min", "-max")},
    "concatenate": _concatenate,
    "conv_general_dilated": _convolution,
    "dim_as_value": _size,
    "dot_general": _dot,
    "dynamic_slice": _dynamic_slice,
    "dynamic_update_slice": _update_slice,
    "gather": _gather,
    "pad": _pad,
    "reshape": _reshape,
    "rev": _reverse,
    "slice": _slice,
    "sort": _sort,
    "split": _split,
    "tile": _tile,
    "top_k": _top_k,
}
