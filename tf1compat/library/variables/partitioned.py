"""A variable that is kept as several, each a slice of it along one axis."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tf1compat.graph.build import convert_to_tensor, register_tensor_conversion_function
from tf1compat.graph.dtypes import DType, string
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import control_dependencies, name_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.variables.variable import SaveSliceInfo, Variable
from tf1compat.ops.arrays import joining
from tf1compat.ops.control import ordering

Partitioner = Callable[..., list[int]]


class PartitionInfo(NamedTuple):
    """What an initializer is told of the slice that it fills."""

    full_shape: list[int]
    var_offset: list[int]


def slices_of(name: str, shape: list[int], counts: Sequence[int]) -> list[SaveSliceInfo]:
    """The first slices are one longer, if the axis does not divide evenly."""
    if len(counts) != len(shape) or min(counts, default=1) < 1:
        raise ValueError(f"Partitioner returned {counts} for the shape {shape}.")
    if sum(count > 1 for count in counts) > 1:
        raise ValueError(f"Can only slice a variable along one dimension: {shape}, {counts}")
    count = max(counts)
    axis = list(counts).index(count)
    if count > max(shape[axis], 1):
        raise ValueError(f"Cannot cut an axis of size {shape[axis]} into {count} partitions.")
    size, longer = divmod(shape[axis], count)
    slices = []
    for index in range(count):
        offset, extent = [0] * len(shape), list(shape)
        offset[axis], extent[axis] = index * size + min(index, longer), size + (index < longer)
        slices.append(SaveSliceInfo(name, shape, offset, extent))
    return slices


class PartitionedVariable:
    """Several variables that are the slices of one tensor."""

    def __init__(
        self, name: str, shape: Any, dtype: DType, variable_list: Any, partitions: Sequence[int]
    ) -> None:
        self.name, self.shape, self.dtype = name, TensorShape(shape), dtype
        self._parts: list[Variable] = sorted(
            variable_list, key=lambda part: part._save_slice_info.var_offset
        )
        self._partitions = list(partitions)
        self._axis = self._partitions.index(max(partitions))

    def __iter__(self) -> Iterator[Variable]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def _get_variable_list(self) -> list[Variable]:
        return self._parts

    def _get_partitions(self) -> list[int]:
        return self._partitions

    def get_shape(self) -> TensorShape:
        return self.shape

    def as_tensor(self) -> Tensor:
        with (
            name_scope(f"{self.name}/ConcatPartitions/", values=self._parts),
            control_dependencies(None),
        ):
            whole = joining.concat(self._parts, self._axis) if len(self) > 1 else self._parts[0]
            with name_scope(""):
                return ordering.identity(whole, self.name)

    def _shares(self, value: TensorLike) -> Iterator[tuple[Variable, Any]]:
        if isinstance(value, list | PartitionedVariable):
            return zip(self, value, strict=True)
        sizes = [part.shape.as_list()[self._axis] for part in self]
        return zip(self, joining.split(convert_to_tensor(value, self.dtype), sizes, self._axis))

    def assign(self, value: TensorLike, **options: Any) -> list[Any]:
        return [part.assign(share, **options) for part, share in self._shares(value)]

    def assign_add(self, value: TensorLike, **options: Any) -> list[Any]:
        return [part.assign_add(share, **options) for part, share in self._shares(value)]

    def assign_sub(self, value: TensorLike, **options: Any) -> list[Any]:
        return [part.assign_sub(share, **options) for part, share in self._shares(value)]


register_tensor_conversion_function(PartitionedVariable, lambda whole, **_: whole.as_tensor())


def _along(axis: int, count: Callable[[list[int], DType], int]) -> Partitioner:
    def partitioner(shape: Any, dtype: Any = None) -> list[int]:
        sizes = TensorShape(shape).as_list()
        if axis >= len(sizes):
            raise ValueError(f"Can not partition variable along axis {axis} when shape is {sizes}")
        counts = [1] * len(sizes)
        counts[axis] = max(1, min(sizes[axis], count(sizes, dtype)))
        return counts

    return partitioner


def _bytes(sizes: list[int], dtype: DType, per_string: int) -> int:
    return math.prod(sizes) * (per_string if dtype.base_dtype is string else dtype.size)


def fixed_size_partitioner(num_shards: int, axis: int = 0) -> Partitioner:
    """Cuts a variable into a given number of slices."""
    return _along(axis, lambda sizes, dtype: num_shards)


def variable_axis_size_partitioner(
    max_shard_bytes: int,
    axis: int = 0,
    bytes_per_string_element: int = 16,
    max_shards: int | None = None,
) -> Partitioner:
    """Cuts a variable into slices of at most a given size."""
    if max_shard_bytes < 1 or (max_shards or 1) < 1:
        raise ValueError("Both max_shard_bytes and max_shards must be positive.")

    def count(sizes: list[int], dtype: DType) -> int:
        rows = max_shard_bytes * sizes[axis] // _bytes(sizes, dtype, bytes_per_string_element)
        return min(math.ceil(sizes[axis] / max(1, rows)), max_shards or sizes[axis])

    return _along(axis, count)


def min_max_variable_partitioner(
    max_partitions: int = 1,
    axis: int = 0,
    min_slice_size: int = 256 << 10,
    bytes_per_string_element: int = 16,
) -> Partitioner:
    """Cuts a variable into as many slices as a least size allows."""

    def count(sizes: list[int], dtype: DType) -> int:
        total = _bytes(sizes, dtype, bytes_per_string_element)
        return min(max_partitions, math.ceil(total / min_slice_size))

    return _along(axis, count)
