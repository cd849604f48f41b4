"""Putting values at given positions of a new tensor."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph import shapes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.naming import named


def scattered(xp: Any, base: Array, index: Any, updates: Array, how: str = "add") -> Array:
    """A copy of `base` with updates. `how` names a method of JAX's `array.at[index]`."""
    if xp is not np:
        return getattr(xp.asarray(base).at[index], how)(updates, mode="drop")
    result = np.array(base)
    if how == "set":
        result[index] = updates
    else:
        getattr(np, {"min": "minimum", "max": "maximum"}.get(how, how)).at(result, index, updates)
    return result


def checked_index(xp: Any, indices: Array, dims: Any, label: str = "shape") -> tuple[Array, ...]:
    """A subscript from positions that lie along the last axis of `indices`."""
    depth = indices.shape[-1]
    if indices.size:
        flat, whole = indices.reshape(-1, depth), shapes.show(dims)

        def is_bad(rows: Array) -> Array:
            columns = (rows[..., axis] for axis in range(depth))
            return functools.reduce(
                operator.or_, ((x < 0) | (x >= n) for x, n in zip(columns, dims))
            )

        first, outer = xp.argmax(is_bad(flat)), indices.shape[:-1] or (1,)

        def message(row: int, *numbers: int) -> str:
            index, rows = numbers[:depth], numbers[depth:]
            place = shapes.show([*map(int, np.unravel_index(row, rows))])
            return f"indices{place} = {[*map(int, index)]} does not index into {label} {whole}"

        require(~is_bad(flat[first]), message, first, *flat[first], *outer)
    return tuple(indices[..., axis] for axis in range(depth))


def _check_updates(dims: Dims, indices: Dims, updates: Dims) -> None:
    if dims is not None and indices and indices[-1] is not None:
        expected = (*indices[:-1], *dims[indices[-1] :])
        if indices[-1] > len(dims) or not shapes.compatible(updates, expected):
            raise ValueError(
                "Must have updates.shape = indices.shape[:-1] + shape[index depth:], got "
                f"{shapes.show(updates)}, {shapes.show(indices)} and {shapes.show(dims)}"
            )


def _scatter_nd(xp: Any, base: Array, indices: Array, updates: Array, how: str) -> Array:
    require(
        base.size > 0 or not indices.size, "Indices and updates specified for empty output shape"
    )
    indices = indices[:, None] if indices.ndim == 1 else indices
    return scattered(xp, base, checked_index(xp, indices, base.shape), updates, how)


def _onto_zeros(xp: Any, indices: Array, updates: Array, shape: Array) -> Array:
    zeros = xp.full(shape.tolist(), b"" if updates.dtype == object else 0, updates.dtype)
    return _scatter_nd(xp, zeros, indices, updates, "add")


def _scatter_nd_shape(indices: Tensor, updates: Tensor, shape: Tensor) -> Dims:
    rules.check_rank(1, updates)
    if 0 in (rules.from_vector(shape) or ()) and shapes.count(indices.dims):
        raise ValueError("Indices and updates specified for empty output shape")
    _check_updates(rules.from_vector(shape), indices.dims, updates.dims)
    return rules.from_vector(shape)


define(
    "ScatterNd",
    _onto_zeros,
    _scatter_nd_shape,
    static=[2],
)


def scatter_nd(
    indices: TensorLike, updates: TensorLike, shape: TensorLike, name: str | None = None
) -> Tensor:
    """Zeros of this shape, with `updates` added at `indices`."""
    return apply("ScatterNd", indices, updates, shape, name=name)


def updated_shape(tensor: Tensor, indices: Tensor, updates: Tensor) -> Dims:
    _check_updates(tensor.dims, indices.dims, updates.dims)
    return tensor.dims


def _tensor_scatter(kind: str, how: str, done: str) -> Callable[..., Tensor]:
    op_type = f"TensorScatter{kind}"
    define(op_type, lambda xp, x, at, new: _scatter_nd(xp, x, at, new, how), updated_shape)

    def build(tensor: TensorLike, indices: Any, updates: Any, name: str | None = None) -> Tensor:
        return apply(op_type, tensor, indices, updates, name=name)

    return named(build, f"TensorScatterNd{kind}", f"A copy, with `updates` {done} at `indices`.")


tensor_scatter_nd_update = _tensor_scatter("Update", "set", "written")
tensor_scatter_nd_add = _tensor_scatter("Add", "add", "added")
tensor_scatter_nd_sub = _tensor_scatter("Sub", "subtract", "subtracted")
