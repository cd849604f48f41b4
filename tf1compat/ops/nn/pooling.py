"""Maximum and average pooling."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from jax import lax

from tf1compat.errors import UnimplementedError
from tf1compat.graph import shapes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.platforms import on_cpu
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping
from tf1compat.ops.naming import named
from tf1compat.ops.nn import windows
from tf1compat.ops.nn.windows import Window

_MOST_TAPS = 8  # A longer window is reduced as an axis, and not by an op for each cell.


def _windows(ksize: Sequence[int], strides: Sequence[int], padding: str) -> list[Window]:
    if min(ksize) < 1:
        raise ValueError(f"Sliding window ksize must be positive, but is {list(ksize)}")
    return [Window(size, stride, padding) for size, stride in zip(ksize, strides, strict=True)]


def _pooled_shape(x: Tensor, *, ksize: Any, strides: Any, padding: str) -> Dims:
    dims = rules.ranked(x, len(ksize))
    along = _windows(ksize, strides, padding)
    return (
        dims[0],
        *(window.count(size, isinstance(x, Tensor)) for window, size in zip(along[1:], dims[1:])),
    )


def _lowest(x: Array) -> Any:
    return np.iinfo(x.dtype).min if x.dtype.kind in "iu" else -np.inf


def _reduce_window(x: Array, start: Any, combine: Any, along: list[Window]) -> Array:
    sizes, strides = [w.size for w in along], [w.stride for w in along]
    pads = [window.pads(size) for window, size in zip(along, x.shape)]
    return lax.reduce_window(x, np.array(start, x.dtype), combine, sizes, strides, pads)


def _overlaps(window: Window, length: Any) -> bool:
    return window.size > 2 * window.stride and window.count(length) not in (0, 1, 2)


def _running_maxima(xp: Any, x: Array, window: Window, axis: int) -> Array:
    """Each pass doubles the cells that every place has seen."""
    x, seen = window.padded(xp, x, axis, _lowest(x)), 1
    while seen < window.size:
        gap = min(seen, window.size - seen)
        seen += gap
        stride = window.stride if seen == window.size else 1
        first, second = Window(2, stride, "VALID", gap).taps(xp, x, axis)
        x = xp.where(second > first, second, first)
    return x


def _maxima(xp: Any, x: Array, along: list[Window]) -> Array:
    if xp is not np and not on_cpu():
        return _reduce_window(x, _lowest(x), lax.max, along)
    for axis, window in reversed(list(enumerate(along))):
        if window.size > _MOST_TAPS and _overlaps(window, x.shape[axis]):
            x = _running_maxima(xp, xp.where(x == x, x, _lowest(x)), window, axis)
            continue
        if window.size > _MOST_TAPS:  # The first of equal cells gets the whole gradient.
            cells = window.cells(xp, x, axis, _lowest(x))
            best = xp.argmax(xp.where(cells == cells, cells, _lowest(x)), axis + 1, keepdims=True)
            x = xp.take_along_axis(cells, best, axis + 1).squeeze(axis + 1)
            continue
        taps = window.taps(xp, x, axis, _lowest(x))
        x = functools.reduce(lambda best, tap: xp.where(tap > best, tap, best), taps)
    return x


def _means(xp: Any, x: Array, along: list[Window]) -> Array:
    for axis, window in enumerate(along):
        if window.size == window.stride == 1:
            continue
        cells = sum(window.taps(np, np.ones(x.shape[axis], x.dtype), 0))
        is_long = window.size > _MOST_TAPS
        total = (
            window.cells(xp, x, axis).sum(axis + 1) if is_long else sum(window.taps(xp, x, axis))
        )
        x = total / np.reshape(cells, [-1] + [1] * (x.ndim - axis - 1))
    return x


def _kernel(reduce: Callable[..., Array]) -> Callable[..., Array]:
    def kernel(xp: Any, x: Array, *, ksize: Any, strides: Any, padding: str) -> Array:
        problem = "Pooling is not yet supported on the batch dimension."
        require(ksize[0] == strides[0] == 1, problem, error=UnimplementedError)
        return reduce(xp, x, _windows(ksize, strides, padding))

    return kernel


# Windows are given for every axis, so the data format makes no difference.
_POOLING: dict[str, Any] = {"heavy": True, "ignores": ["data_format"]}
define("MaxPool MaxPool3D", _kernel(_maxima), _pooled_shape, **_POOLING)
define("AvgPool AvgPool3D", _kernel(_means), _pooled_shape, **_POOLING)


def _pool(
    op_type: str, rank: int, x: Any, ksize: Any, strides: Any, padding: str, layout: Any, name: Any
) -> Tensor:
    layout = windows.layout(rank, layout)
    ksize = windows.per_axis(ksize, rank, layout, "ksize")
    strides = windows.per_axis(strides, rank, layout, "strides")
    if rank > 1:
        attrs = {"ksize": ksize, "strides": strides, "padding": padding, "data_format": layout}
        return apply(op_type + "3D" * (rank == 3), x, name=name, **attrs)
    with name_scope(name, f"{op_type}1d", [x]) as scope:
        height = 1 + windows.has_channels_first(layout)
        ksize, strides = (windows.with_height(numbers, layout) for numbers in (ksize, strides))
        images = shaping.expand_dims(x, height)
        pooled = _pool(
            op_type, 2, images, ksize, strides, padding, layout.replace("W", "HW"), scope
        )
        return shaping.squeeze(pooled, [height])


def _builder(op_type: str, fixed_rank: int | None) -> Callable[..., Tensor]:
    def build(
        value: TensorLike = None,
        ksize: Any = None,
        strides: Any = None,
        padding: Any = None,
        data_format: str | None = None,
        name: str | None = None,
        input: TensorLike = None,
    ) -> Tensor:
        if ksize is None or padding is None:
            raise TypeError(f"{op_type} needs both ksize and padding")
        x = rules.either("input", input, "value", value)
        rank = fixed_rank or (len(data_format) if data_format else len(x.shape)) - 2
        return _pool(op_type, rank, x, ksize, strides, padding, data_format, name)

    title = op_type + {None: "V2", 2: ""}.get(fixed_rank, f"{fixed_rank}d")
    what = "largest element" if op_type == "MaxPool" else "mean"
    return named(build, title, f"The {what} of each window, in {fixed_rank or 'N'}-D.")


max_pool1d, max_pool, max_pool3d, max_pool_v2 = (_builder("MaxPool", n) for n in (1, 2, 3, None))
avg_pool1d, avg_pool, avg_pool3d, avg_pool_v2 = (_builder("AvgPool", n) for n in (1, 2, 3, None))


def _with_argmax(
    xp: Any, x: Array, *, ksize: Any, strides: Any, padding: str, include_batch_in_index: bool
) -> list[Array]:
    indexed = x.shape if include_batch_in_index else x.shape[1:]
    places = xp.broadcast_to(xp.arange(math.prod(indexed)).reshape(indexed), x.shape)
    for axis, window in reversed(list(enumerate(_windows(ksize, strides, padding)))):
        taps = xp.stack(window.taps(xp, x, axis, _lowest(x)))
        first = xp.argmax(taps, 0)[None]
        places = xp.take_along_axis(xp.stack(window.taps(xp, places, axis)), first, 0)[0]
        x = xp.take_along_axis(taps, first, 0)[0]
    return [x, places]


define("MaxPoolWithArgmax", _with_argmax, _pooled_shape, heavy=True)


class MaxPoolWithArgmax(NamedTuple):
    output: Tensor
    argmax: Tensor


def max_pool_with_argmax(
    input: TensorLike,
    ksize: Any,
    strides: Any,
    padding: str,
    data_format: str = "NHWC",
    Targmax: Any = None,
    name: str | None = None,
    output_dtype: Any = None,
    include_batch_in_index: bool = False,
) -> MaxPoolWithArgmax:
    """`max_pool`, and the flat index that each maximum came from."""
    if data_format != "NHWC":
        raise ValueError("Data formats other than 'NHWC' are not yet supported")
    outputs = apply(
        "MaxPoolWithArgmax",
        input,
        ksize=windows.per_axis(ksize, 2, data_format, "ksize"),
        strides=windows.per_axis(strides, 2, data_format, "strides"),
        padding=padding,
        Targmax=rules.either("output_dtype", output_dtype, "Targmax", Targmax),
        include_batch_in_index=include_batch_in_index,
        name=name,
    )
    return MaxPoolWithArgmax(*outputs)


def _dilation(
    xp: Any, x: Array, filters: Array, *, strides: Any, rates: Any, padding: str
) -> Array:
    rows, columns = (
        Window(filters.shape[i], strides[i + 1], padding, rates[i + 1]) for i in (0, 1)
    )
    sums = [
        tap + filters[i, j]
        for i, row in enumerate(rows.taps(xp, x, 1, _lowest(x)))
        for j, tap in enumerate(columns.taps(xp, row, 2, _lowest(x)))
    ]
    return functools.reduce(lambda best, tap: xp.where(tap > best, tap, best), sums)


def _dilation_shape(x: Tensor, filters: Tensor, *, strides: Any, rates: Any, padding: str) -> Dims:
    (batch, *sizes, depth), cells = rules.ranked(x, 4), rules.ranked(filters, 3)
    counts = (
        Window(cells[i], strides[i + 1], padding, rates[i + 1]).count(
            sizes[i], isinstance(x, Tensor)
        )
        for i in (0, 1)
    )
    return (batch, *counts, shapes.merge_sizes(depth, cells[2]))


define("Dilation2D", _dilation, _dilation_shape, heavy=True)


def dilation2d(
    input: TensorLike,
    filter: TensorLike = None,
    strides: Any = None,
    rates: Any = None,
    padding: Any = None,
    name: str | None = None,
    filters: TensorLike = None,
    dilations: Any = None,
) -> Tensor:
    """The largest sum of input and filter in each window, for each channel."""
    filters = rules.either("filters", filters, "filter", filter)
    rates = rules.either("dilations", dilations, "rates", rates)
    return apply(
        "Dilation2D", input, filters, strides=strides, rates=rates, padding=padding, name=name
    )


def erosion2d(
    value: TensorLike, kernel: TensorLike, strides: Any, rates: Any, padding: str, name: Any = None
) -> Tensor:
    """The smallest difference of input and flipped kernel in each window, for each channel."""
    with name_scope(name, "erosion2d", [value, kernel]) as scope:
        flipped = shaping.reverse(kernel, [0, 1])
        return apply(
            "Neg", dilation2d(apply("Neg", value), flipped, strides, rates, padding), name=scope
        )
