"""Joining elements into batches on the host, for datasets and queues.

A sparse tensor travels among dense ones as a *box*: a vector of its three components.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from tf1compat.errors import DataLossError, InvalidArgumentError
from tf1compat.formats import protos, tensors
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply
from tf1compat.graph.dtypes import DType
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.registry import Array, define
from tf1compat.ops.sparsity.sparse import SparseTensor, as_sparse

Element = Sequence[Any]  # One value for each component.


def zero(dtype: np.dtype[Any]) -> Any:
    return b"" if dtype.kind == "O" else 0


def rows(columns: Sequence[Array], index: int) -> Element:
    return [column[index, ...] for column in columns]


def stacked(elements: Sequence[Element]) -> Element:
    return [_stack(column, component) for component, column in enumerate(zip(*elements))]


def _stack(column: Sequence[Array], component: int) -> Array:
    first = column[0]
    for position, item in enumerate(column):
        if item.shape != first.shape:
            raise InvalidArgumentError.of(
                f"Cannot batch tensors with different shapes in component {component}. First "
                f"element had shape {shapes.show(first.shape)} and element {position} had shape "
                f"{shapes.show(item.shape)}."
            )
    if first.dtype.kind == "O" and not first.ndim:
        return np.array([item[()] for item in column], object)
    return np.array(column)


def padded(column: Sequence[Array], sizes: Sequence[int | None], filler: Any) -> Array:
    """A batch with these sizes after its first. None stands for the largest that occurs."""
    message = "All elements in a batch must have the same rank as the padded shape"
    require(all(item.ndim == len(sizes) for item in column), message)
    largest = [max(found) for found in zip(*(item.shape for item in column))]
    sizes = [need if size is None else size for size, need in zip(sizes, largest)]
    message = "Attempted to pad to a smaller size than the input element."
    require(all(size >= need for size, need in zip(sizes, largest)), message, error=DataLossError)
    batch: Array = np.full((len(column), *sizes), filler, column[0].dtype)
    for row, item in enumerate(column):
        batch[(row, *map(slice, item.shape), ...)] = item
    return batch


def to_bytes(array: Array) -> bytes:
    proto = protos.TensorProto(
        dtype=tensors.type_number(array), tensor_shape=tensors.shape_to_proto(array.shape)
    )
    if array.dtype.kind == "O":
        proto.string_val.extend(array.flat)
    else:
        proto.tensor_content = array.tobytes()
    return proto.SerializeToString()


def from_bytes(data: bytes) -> Array:
    try:
        return tensors.from_proto(protos.parse(protos.TensorProto, data, "It"))
    except (DataLossError, TypeError, ValueError) as error:
        message = f"Could not parse `serialized` as TensorProto: {repr(data[:40])[1:]}. {error}"
        raise InvalidArgumentError.of(message) from None


def _box(*parts: Array, out_type: DType) -> Array:
    return np.fromiter(map(to_bytes, parts) if out_type is dtypes.string else parts, object)


def _box_rows(indices: Array, values: Array, shape: Array, *, out_type: DType) -> Array:
    require(len(shape) > 1, f"Rank of input SparseTensor should be > 1, but saw rank: {len(shape)}")
    order = np.argsort(indices[:, 0], kind="stable")
    cuts = np.searchsorted(indices[order, 0], np.arange(shape[0] + 1))
    groups = (order[start:stop] for start, stop in zip(cuts, cuts[1:]))  # noqa: RUF007
    boxes = [_box(indices[g, 1:], values[g], shape[1:], out_type=out_type) for g in groups]
    return np.array(boxes, object).reshape(-1, 3)


def _unbox(boxes: Array, *, dtype: DType) -> list[Array]:
    require(boxes.size > 0 and boxes.shape[-1:] == (3,), "Expected serialized sparse tensors")
    parts = [from_bytes(part) if isinstance(part, bytes) else part for part in boxes.flat]
    require(
        parts[1].dtype == dtype.numpy,
        f"Requested SparseTensor of type {dtype.name} "
        f"but SparseTensor[0].values.dtype() == {parts[1].dtype}",
    )
    return merged_sparse(list(zip(parts[0::3], parts[1::3], parts[2::3])), boxes.shape[:-1])


def merged_sparse(triples: Sequence[Element], outer: tuple[int, ...]) -> list[Array]:
    """One sparse tensor with these new leading dimensions."""
    indices, values, sizes = zip(*triples)
    require(len({*map(len, sizes)}) == 1, "Inconsistent shape across SparseTensors: ranks differ")
    places = np.array(list(np.ndindex(outer)), np.int64).repeat(list(map(len, values)), 0)
    shape = np.array([*outer, *np.max(sizes, 0)], np.int64)
    return [np.hstack([places, np.concatenate(indices)]), np.concatenate(values), shape]


define("SerializeSparse", _box, lambda *_: (3,), host=True, gradient=None)
define("SerializeManySparse", _box_rows, lambda *_: (None, 3), host=True, gradient=None)
define(
    "DeserializeSparse DeserializeManySparse",
    _unbox,
    lambda boxes: [(None, None), (None,), (None,)],
    host=True,
    gradient=None,
)


def serialize_sparse(sp_input: Any, name: Any = None, out_type: Any = dtypes.string) -> Tensor:
    """A sparse tensor as three strings."""
    return apply("SerializeSparse", *as_sparse(sp_input).components, name=name, out_type=out_type)


def serialize_many_sparse(sp_input: Any, name: Any = None, out_type: Any = dtypes.string) -> Tensor:
    """Three strings for each row of a sparse tensor."""
    parts = as_sparse(sp_input).components
    return apply("SerializeManySparse", *parts, name=name, out_type=out_type)


def deserialize_many_sparse(
    serialized_sparse: Any, dtype: Any, rank: int | None = None, name: str | None = None
) -> SparseTensor:
    """One sparse tensor from the strings of its rows."""
    indices, values, shape = apply("DeserializeSparse", serialized_sparse, dtype=dtype, name=name)
    indices.set_shape([None, rank])
    shape.set_shape([rank])
    return SparseTensor(indices, values, shape)
