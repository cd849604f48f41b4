"""Dealing rows out to several tensors, and merging them again. The host does both."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from tf1compat.graph import shapes
from tf1compat.graph.build import apply
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import scattering, shaping, sources


def _row_dims(data: Dims, indices: Dims) -> Dims:
    if data is None or indices is None:
        return None
    if not shapes.compatible(data[: len(indices)], indices):
        raise ValueError(f"data.shape {shapes.show(data)} must start with {shapes.show(indices)}")
    return data[len(indices) :]


def _partition(xp: Any, data: Array, partitions: Array, *, num_partitions: int) -> list[Array]:
    _row_dims(data.shape, partitions.shape)
    rules.check_indices(np, partitions, num_partitions, "partitions")
    return [data[partitions == part] for part in range(num_partitions)]


def _partition_shape(data: Tensor, partitions: Tensor) -> Dims:
    row = _row_dims(data.dims, partitions.dims)
    return None if row is None else (None, *row)


def _partition_gradient(op: Operation, *gradients: Any) -> list[Any]:
    data, partitions = op.inputs
    places = shaping.reshape(sources.range_(shaping.size(partitions)), shaping.shape(partitions))
    parts = [sources.zeros_like(y) if g is None else g for y, g in zip(op.outputs, gradients)]
    merged = dynamic_stitch(dynamic_partition(places, partitions, len(parts)), parts)
    return [shaping.reshape(merged, shaping.shape(data)), None]


define("DynamicPartition", _partition, _partition_shape, host=True, gradient=_partition_gradient)


def dynamic_partition(
    data: TensorLike, partitions: TensorLike, num_partitions: int, name: str | None = None
) -> list[Tensor]:
    """Deal the rows of `data` out to the tensors that `partitions` numbers."""
    return apply("DynamicPartition", data, partitions, num_partitions=num_partitions, name=name)


def _stitched_row(indices: Any, data: Any) -> Any:
    return functools.reduce(shapes.merge, map(_row_dims, data, indices))


def _stitch(xp: Any, indices: list[Array], data: list[Array]) -> Array:
    row = _stitched_row([x.shape for x in indices], [x.shape for x in data])
    places = np.concatenate([x.reshape(-1) for x in indices])
    size = int(places.max(initial=-1)) + 1
    rules.check_indices(np, places, size)
    rows = xp.concatenate([x.reshape(at.size, *row) for at, x in zip(indices, data)])
    blank = xp.full((size, *row), b"" if rows.dtype == object else 0, rows.dtype)
    return scattering.scattered(xp, blank, places, rows, "set")


def _stitch_shape(indices: list[Tensor], data: list[Tensor]) -> Dims:
    if len(indices) != len(data):
        raise ValueError("List arguments 'indices' and 'data' must have the same length.")
    row, places = (
        _stitched_row([x.dims for x in indices], [x.dims for x in data]),
        map(rules.known, indices),
    )
    tops: list[Any] = [None if at is None else int(np.max(at, initial=-1)) + 1 for at in places]
    return None if row is None else (None if None in tops else max(tops), *row)


def _stitch_gradient(op: Operation, gradient: Any) -> list[Any]:
    indices = op.inputs[: op.attrs["N"]]
    return [*[None] * len(indices), *(apply("GatherV2", gradient, at, 0) for at in indices)]


define(
    "DynamicStitch ParallelDynamicStitch",
    _stitch,
    _stitch_shape,
    host=True,
    gradient=_stitch_gradient,
)


def dynamic_stitch(indices: Any, data: Any, name: str | None = None) -> Tensor:
    """Merge rows from several tensors, each at its index. The last one there wins."""
    return apply("DynamicStitch", indices, data, name=name)
