"""The arithmetic of convolution, with the channels last.

On the CPU, XLA has fast code only for a dense convolution of an undilated input that is no smaller
than the filter. Anything else is ten to fifty times slower, gradients included, and is put in other
terms here. Depthwise filters become sums of shifted images, and those on one channel a product of
patches. A small input gets its padding first.
The transpose of a strided convolution becomes an unstrided one, with channels for the phases.
An axis that the filter nearly covers is folded into the channels.
"""

from __future__ import annotations

import functools
import math
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from tf1compat.graph.platforms import on_cpu
from tf1compat.graph.registry import Array
from tf1compat.ops.math import products
from tf1compat.ops.nn.windows import Window

Windows = tuple[Window, ...]
_MOST_SHIFTS, _MOST_PATCHED = 49, 81
_MOST_PLACES = 16
_FEW_ELEMENTS = 1 << 23


def correlate(along: Windows, x: Array, filters: Array) -> Array:
    if axis := _covered_axis(along, x, filters):
        return _folded(along, x, filters, axis)
    return (_careful if _needs_care(along, x, filters) else _direct)(along, x, filters)


def to_input(along: Windows, x: Any, filters: Array, y: Array) -> Array:
    """Send `y` backwards to an input with the shape and type of `x`."""
    if _covered_axis(along, x, filters):
        return _transposed(lambda x: correlate(along, x, filters), x, y)
    if _needs_care(along, x, filters):
        return _by_phases(along, x.shape[1:-1], filters, y)
    return _transposed(lambda x: _direct(along, x, filters), x, y)


def to_filters(along: Windows, x: Array, filters: Any, y: Array) -> Array:
    forward = correlate if _covered_axis(along, x, filters) else _direct
    return _transposed(lambda filters: forward(along, x, filters), filters, y)


def _transposed(function: Any, like: Any, y: Array) -> Array:
    return jax.vjp(function, jnp.zeros(like.shape, like.dtype))[1](y)[0]


def _exceeds(sizes: Any, limits: Any) -> bool:
    return any(type(a) is type(b) is int and a > b for a, b in zip(sizes, limits))


def _counts(along: Windows, x: Any) -> list[int]:
    return [window.count(length) for window, length in zip(along, x.shape[1:])]


def _covered_axis(along: Windows, x: Any, filters: Any) -> int | None:
    """One with few places for the window. Going backwards, most of the work would be on padding."""
    if on_cpu() and x.shape[-1] == filters.shape[-2]:
        for axis, (window, count) in enumerate(zip(along, _counts(along, x)), 1):
            if type(count) is type(window.size) is int and count <= _MOST_PLACES:
                if window.size > 1 and (count == 1 or window.size >= 3 * count * window.stride):
                    return axis
    return None


def _folded(along: Windows, x: Array, filters: Array, axis: int) -> Array:
    """The window's places along `axis` join the batch, and its cells join the channels."""
    window = along[axis - 1]
    count, depth = window.count(x.shape[axis]), window.size * x.shape[-1]
    padded, starts = window.padded(jnp, x, axis), range(0, count * window.stride, window.stride)
    views = [lax.slice_in_dim(padded, i, i + window.span, window.dilation, axis) for i in starts]
    wide, filters = (
        jnp.moveaxis(jnp.concatenate(views), axis, -2),
        jnp.moveaxis(filters, axis - 1, -3),
    )
    wide = jnp.expand_dims(wide.reshape(*wide.shape[:-2], depth), axis)
    filters = jnp.expand_dims(
        filters.reshape(*filters.shape[:-3], depth, filters.shape[-1]), axis - 1
    )
    y = correlate((*along[: axis - 1], Window(1, 1, "VALID"), *along[axis:]), wide, filters)
    return jnp.swapaxes(y.reshape(count, x.shape[0], *y.shape[1:]), 0, axis + 1)[0]


def _needs_care(along: Windows, x: Any, filters: Any) -> bool:
    """Whether JAX's own transpose would be slow."""
    is_dense, sizes = x.shape[-1] == filters.shape[-2], filters.shape[:-2]
    if not on_cpu() or not is_dense or math.prod(sizes) == 1:
        return False
    is_strided = any(window.stride > 1 for window in along)
    is_dilated = any(window.dilation > 1 for window in along)
    return not is_dilated and (is_strided or _exceeds(sizes, _counts(along, x)))


def _slide(along: Windows, x: Array, filters: Array) -> Array:
    axes, lengths = "DHW"[-len(along) :], x.shape[1:-1]
    pads = [window.pads(length) for window, length in zip(along, lengths)]
    is_small = _exceeds(filters.shape, lengths) or _exceeds(_counts(along, x), lengths)
    if is_small and on_cpu():
        margins = [(0, 0, 0), *((*amounts, 0) for amounts in pads), (0, 0, 0)]
        x = lax.optimization_barrier(lax.pad(x, np.zeros((), x.dtype), margins))
        pads = [(0, 0)] * len(along)
    return lax.conv_general_dilated(
        x,
        filters,
        [window.stride for window in along],
        pads,
        rhs_dilation=[window.dilation for window in along],
        dimension_numbers=(f"N{axes}C", f"{axes}IO", f"N{axes}C"),
        feature_group_count=x.shape[-1] // filters.shape[-2],
        precision=products.precision(),
    )


def _taps(along: Windows, x: Array) -> list[Array]:
    images = [x]
    for axis, window in enumerate(along, 1):
        images = [tap for image in images for tap in window.taps(jnp, image, axis)]
    return images


def _direct(along: Windows, x: Array, filters: Array) -> Array:
    *sizes, inner, outer = filters.shape
    shifts, depth = math.prod(sizes), x.shape[-1]
    if on_cpu() and inner == 1 < depth:
        return _depthwise(along, jnp.repeat(x, outer // depth, -1), filters)
    # Patches must not take much more memory than the result.
    is_small = shifts <= 4 * outer or (type(x.size) is int and x.size * shifts <= _FEW_ELEMENTS)
    is_patched = depth == 1 and shifts <= _MOST_PATCHED and is_small
    if not (on_cpu() and inner == depth and (shifts == 1 or is_patched)):
        return _slide(along, x, filters)
    images, weights = _taps(along, x), filters.reshape(shifts * depth, outer)
    rows = images[0].reshape(-1, depth) if shifts == 1 else jnp.stack(images).reshape(shifts, -1).T
    return jnp.dot(rows, weights, precision=products.precision()).reshape(
        *images[0].shape[:-1], outer
    )


def _depthwise(along: Windows, x: Array, filters: Array) -> Array:
    shifts, (first, *others) = math.prod(filters.shape[:-2]), along
    if shifts <= _MOST_SHIFTS or first.size == 1:
        pairs = zip(_taps(along, x), filters.reshape(shifts, -1))
        return functools.reduce(jnp.add, (image * weights for image, weights in pairs))
    # A loop over the filter's rows keeps the code short.
    padded, reach = first.padded(jnp, x, 1), (first.count(x.shape[1]) - 1) * first.stride + 1

    def add_row(total: Array, row: tuple[Array, Array]) -> tuple[Array, None]:
        part = lax.dynamic_slice_in_dim(padded, row[0] * first.dilation, reach, 1)
        pairs = zip(_taps((Window(1, first.stride, "VALID"), *others), part), row[1])
        return sum((image * weights for image, weights in pairs), total), None

    zeros = jnp.zeros((x.shape[0], *_counts(along, x), x.shape[-1]), x.dtype)
    rows = jnp.arange(first.size), filters.reshape(first.size, -1, x.shape[-1])
    return lax.scan(jax.checkpoint(add_row), zeros, rows)[0]


def _by_phases(along: Windows, lengths: Any, filters: Array, y: Array) -> Array:
    rank, strides = len(along), [window.stride for window in along]
    inner, cuts = [], []
    for window, length, given in zip(along, lengths, y.shape[1:]):
        taps, before = -(-window.size // window.stride), window.pads(length)[0]
        first, last = before // window.stride, -(-(before + length) // window.stride)
        inner.append(Window(taps, 1, (taps - 1 - first, last - given)))
        cuts.append(slice(before % window.stride, before % window.stride + length))
    # Each axis of the filter is split into (tap, phase).
    spare = [(0, -window.size % window.stride) for window in along]
    split = [size for pair in zip([window.size for window in inner], strides) for size in pair]
    taps_at, phases_at = np.arange(0, 2 * rank, 2), np.arange(1, 2 * rank, 2)
    filters = jnp.pad(filters, [*spare, (0, 0), (0, 0)]).reshape(*split, *filters.shape[-2:])
    filters = jnp.flip(filters, tuple(taps_at)).transpose(*taps_at, -1, *phases_at, -2)
    x = correlate(tuple(inner), y, filters.reshape(*filters.shape[: rank + 1], -1))
    batch, *places, _ = x.shape
    x = x.reshape(batch, *places, *strides, filters.shape[-1])
    x = x.transpose(0, *(1 + i + rank * half for i in range(rank) for half in (0, 1)), -1)
    x = x.reshape(batch, *(count * stride for count, stride in zip(places, strides)), x.shape[-1])
    return x[:, *cuts]


def _backward(along: Windows, inputs: tuple[Array, Array], y: Array) -> tuple[Array, Array]:
    return to_input(along, *inputs, y), to_filters(along, *inputs, y)


_careful = jax.custom_vjp(_direct, nondiff_argnums=(0,))
_careful.defvjp(lambda along, *inputs: (_careful(along, *inputs), inputs), _backward)
