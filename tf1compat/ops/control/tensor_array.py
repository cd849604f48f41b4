"""TensorArray. Its `flow` tensor carries the elements themselves.

Numbers of one shape, in an array of fixed size, are one dense array and compile. An array that
may grow, be ragged or hold strings is a list on the host, and its flow has the type `variant`.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import jax
import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import convert_to_tensor, record
from tf1compat.graph.dtypes import DType
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining, shaping, sources
from tf1compat.ops.control import ordering


@jax.tree_util.register_static
@dataclass(frozen=True)
class Blank:
    """A dense array whose elements have no shape yet."""

    size: int

    @property
    def shape(self) -> tuple[Any, ...]:
        return self.size, None

    @property
    def array_shape(self) -> tuple[int]:
        return (self.size,)


@jax.tree_util.register_dataclass
@dataclass
class Items:
    """An array on the host. An element that was never written is None."""

    values: list[Array]
    grows: bool = field(metadata={"static": True})

    @property
    def shape(self) -> tuple[int]:
        return (len(self.values),)


def _new(xp: Any, op: Operation, size: Array, *, element: Dims, grows: bool) -> Any:
    dtype = op.outputs[0].dtype
    require(size.item() >= 0, "Size should be >= 0.")
    if dtype is dtypes.variant:
        return Items([None] * int(size), grows)
    if element is not None and shapes.is_full(element):
        return xp.zeros((size.item(), *element), dtype.numpy)
    return Blank(size.item())


def _scatter(xp: Any, array: Any, indices: Array, rows: Array) -> Any:
    """Write one element for a scalar index, or one for each of a vector."""
    if isinstance(array, Items):
        places = np.ravel(indices).tolist()
        spare = max(places, default=-1) + 1 - len(array.values) if array.grows else 0
        values = array.values + [None] * spare
        rules.check_indices(np, indices, len(values), "TensorArray index")
        for i, place in enumerate(places):
            require(
                values[place] is None, f"TensorArray index {place} has already been written to."
            )
            values[place] = rows[i, ...] if indices.ndim else rows
        return Items(values, array.grows)
    rules.check_indices(xp, indices, array.shape[0], "TensorArray index")
    element = rows.shape[indices.ndim :]
    array = xp.zeros((array.size, *element), rows.dtype) if isinstance(array, Blank) else array
    require(array.shape[1:] == element, f"Inconsistent shapes: {array.shape[1:]} and {element}")
    if xp is not np:
        return array.at[indices].set(rows) if array.shape[0] != 0 else array
    array = np.array(array)
    array[indices] = rows
    return array


def _gather(xp: Any, op: Operation, array: Any, indices: Array = None, *, element: Dims) -> Array:
    """One element for a scalar index, a stack for a vector, and all of them for none."""
    if indices is not None:
        rules.check_indices(xp, indices, array.shape[0], "TensorArray index")
    if not isinstance(array, Items | Blank):
        return array if indices is None else xp.take(array, indices, 0, mode="clip")
    values = array.values if isinstance(array, Items) else [None] * array.size
    chosen = values if indices is None else [values[i] for i in np.ravel(indices).tolist()]
    if not chosen:
        return np.zeros((0, *(size or 0 for size in element or ())))
    like = next((value.shape for value in values if value is not None), element)
    require(shapes.is_full(like), "Could not read from a TensorArray that has not been written to.")
    chosen = [np.zeros(like, op.outputs[0].dtype.numpy) if v is None else v for v in chosen]  # type: ignore[arg-type]
    return xp.stack(chosen) if indices is None or indices.ndim else chosen[0]


def _concat(xp: Any, array: Any) -> Array:
    for index, value in enumerate(array.values):
        problem = f"Concat saw a scalar shape at index {index} but requires at least vectors"
        require(getattr(value, "ndim", 1) > 0, problem)
    return xp.concatenate(array.values) if array.values else np.zeros(0)


def _split(xp: Any, array: Items, value: Array, lengths: Array) -> Items:
    require(lengths.sum() == len(value), "Expected sum of lengths to be equal to values.shape[0]")
    return Items(xp.split(value, np.cumsum(lengths)[:-1].tolist()), array.grows)


def _evenly_split(xp: Any, value: Array, lengths: Array) -> Array:
    require(lengths.sum() == len(value), "Expected sum of lengths to be equal to values.shape[0]")
    require((lengths == lengths[:1]).all(), "Pieces of several lengths need infer_shape=False.")
    return value


define("EvenlySplit", _evenly_split, rules.same, gradient=ordering.pass_gradients)
define("ArrayNew", _new, static=[0], stateful=True, gradient=None)
define("ArrayScatter", _scatter)
define("ArrayGather", _gather)
define("ArrayConcat", _concat)
define("ArraySplit", _split)
define("ArraySize", lambda xp, array: array.shape[0], rules.scalar, shape_only=True, gradient=None)


@declare(differs="In an array of fixed size, an element may be written twice or read twice.")
class TensorArray:
    """A list of tensors for loops. Each write returns the array to use from then on."""

    @declare(ignores="clear_after_read tensor_array_name colocate_with_first_write_call")
    def __init__(
        self,
        dtype: Any,
        size: TensorLike = None,
        dynamic_size: bool | None = None,
        clear_after_read: bool | None = None,
        tensor_array_name: str | None = None,
        handle: Any = None,
        flow: Tensor | None = None,
        infer_shape: bool = True,
        element_shape: Any = None,
        colocate_with_first_write_call: bool = True,
        name: str | None = None,
    ) -> None:
        self.dtype: DType = dtypes.as_dtype(dtype).base_dtype
        self.dynamic_size, self._infer_shape = bool(dynamic_size), infer_shape
        # Shared with the arrays that writes return, so that each learns from the others.
        self._facts = handle or {"element": shapes.as_dims(element_shape), "size": None}
        if flow is not None:
            self.flow = flow
            return
        if size is None:
            raise ValueError("Size must be provided if handle is not provided")
        listed = self.dynamic_size or not infer_shape or self.dtype.on_host
        with name_scope(name, "TensorArray", [size]) as scope:
            size = convert_to_tensor(size, dtypes.int32, "size")
            self._facts["size"] = None if dynamic_size else rules.known(size)
            attrs = {"element": self._facts["element"], "grows": self.dynamic_size}
            kind = dtypes.variant if listed else self.dtype
            (self.flow,) = record("ArrayNew", [size], [kind], scope, **attrs).outputs
            self._facts["handle"] = Tensor(self.flow.op, -1, dtypes.resource)

    @property
    def handle(self) -> Any:
        return self._facts

    @property
    def graph(self) -> Any:
        return self.flow.graph

    @property
    def op(self) -> Operation:
        return self.flow.op

    @property
    def element_shape(self) -> shapes.TensorShape:
        return shapes.TensorShape(self._facts["element"])

    @property
    def components(self) -> list[Tensor]:
        return [self.flow]

    def from_components(self, tensors: Sequence[Tensor]) -> TensorArray:
        array = copy.copy(self)
        (array.flow,) = tensors
        return array

    def to_value(self, arrays: Sequence[Array]) -> Any:
        raise TypeError("A TensorArray cannot be fetched. Fetch its `stack()`.")

    def identity(self) -> TensorArray:
        return self.from_components([ordering.identity(self.flow)])

    def _count_handle(self) -> None:
        """TensorFlow's array is a second tensor, which a branch or a loop has to bring in."""
        if (block := self.graph.scopes.block) and "handle" in self._facts:
            self.graph.op_count += block.admit([self._facts["handle"]])

    def _changed(self, op_type: str, name: str, element: Dims, *inputs: Tensor) -> TensorArray:
        if self._infer_shape:
            if not shapes.compatible(self._facts["element"], element):
                raise ValueError(
                    f"Inconsistent shapes: saw {element}, expected {self.element_shape}"
                )
            self._facts["element"] = shapes.merge(self._facts["element"], element)
        self._count_handle()
        op = record(op_type, [self.flow, *inputs], [self.flow.dtype], name)
        return self.from_components(op.outputs)

    def _taken(self, name: str, leading: tuple[Any, ...], *indices: Tensor) -> Tensor:
        element = self._facts["element"]
        self._count_handle()
        op = record("ArrayGather", [self.flow, *indices], [self.dtype], name, element=element)
        op.outputs[0].dims = None if element is None else leading + element
        return op.outputs[0]

    def write(self, index: TensorLike, value: TensorLike, name: str | None = None) -> TensorArray:
        index, value = convert_to_tensor(index, dtypes.int32), convert_to_tensor(value, self.dtype)
        return self._changed("ArrayScatter", name or "TensorArrayWrite", value.dims, index, value)

    def scatter(self, indices: TensorLike, value: TensorLike, name: Any = None) -> TensorArray:
        indices, value = (
            convert_to_tensor(indices, dtypes.int32),
            convert_to_tensor(value, self.dtype),
        )
        element = value.dims and value.dims[1:]
        return self._changed("ArrayScatter", name or "TensorArrayScatter", element, indices, value)

    def unstack(self, value: TensorLike, name: str | None = None) -> TensorArray:
        with name_scope(name, "TensorArrayUnstack", [value]):
            value = convert_to_tensor(value, self.dtype)
            return self.scatter(sources.range_(shaping.shape(value)[0]), value)

    def split(self, value: TensorLike, lengths: TensorLike, name: Any = None) -> TensorArray:
        value, lengths = convert_to_tensor(value, self.dtype), convert_to_tensor(lengths)
        distinct = {*(rules.known(lengths) or ())}
        element = value.dims and (distinct.pop() if len(distinct) == 1 else None, *value.dims[1:])
        if self.flow.dtype is dtypes.variant:
            return self._changed("ArraySplit", name or "TensorArraySplit", element, value, lengths)
        with value.graph.counted_as(0):
            (value,) = record("EvenlySplit", [value, lengths], [self.dtype]).outputs
        rows = joining.concat([[shaping.size(lengths), -1], shaping.shape(value)[1:]], 0)
        return self.unstack(shaping.reshape(value, rows), name)

    def read(self, index: TensorLike, name: str | None = None) -> Tensor:
        return self._taken(name or "TensorArrayReadV3", (), convert_to_tensor(index, dtypes.int32))

    def gather(self, indices: TensorLike, name: str | None = None) -> Tensor:
        indices = convert_to_tensor(indices, dtypes.int32)
        return self._taken(name or "TensorArrayGatherV3", rules.ranked(indices, 1), indices)

    def stack(self, name: str | None = None) -> Tensor:
        with name_scope(name, "TensorArrayStack", [self.flow]):
            self.graph.op_count += 4  # TensorFlow gathers a range of the array's size.
            return self._taken("TensorArrayGatherV3", (self._facts["size"],))

    def concat(self, name: str | None = None) -> Tensor:
        if self.flow.dtype is dtypes.variant:
            (joined,) = record("ArrayConcat", [self.flow], [self.dtype], name).outputs
        else:
            rows = self.stack()
            joined = shaping.reshape(rows, joining.concat([[-1], shaping.shape(rows)[2:]], 0), name)
        joined.set_shape(self._facts["element"] and (None, *self._facts["element"][1:]))
        return joined

    def size(self, name: str | None = None) -> Tensor:
        return record(
            "ArraySize", [self.flow], [dtypes.int32], name or "TensorArraySizeV3"
        ).outputs[0]

    def close(self, name: str | None = None) -> Operation:
        return ordering.no_op(name)
