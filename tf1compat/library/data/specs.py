"""The structure of a dataset's elements: tuples and dicts, with a spec for each leaf.

Each leaf travels as one tensor. A list is a value here, and not a part of the structure.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from tf1compat.graph import dtypes, nest, shapes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.dtypes import DType
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.shapes import Dims, TensorShape
from tf1compat.ops.io import batches
from tf1compat.ops.sparsity.sparse import SparseTensor, as_sparse, is_sparse


def is_sequence(value: Any) -> bool:
    """Whether this is a tuple or a dict."""
    return isinstance(value, tuple | Mapping) and not is_sparse(value)


def flatten(structure: Any) -> list[Any]:
    """The leaves of an element. Here a list is a leaf."""
    if not is_sequence(structure):
        return [structure]
    return [leaf for child in nest.children(structure) for leaf in flatten(child)]


def map_structure(func: Any, structure: Any) -> Any:
    """Calls a function on corresponding leaves of elements."""
    if not is_sequence(structure):
        return func(structure)
    return nest.rebuild(structure, [map_structure(func, x) for x in nest.children(structure)])


def pack_sequence_as(structure: Any, flat_sequence: Sequence[Any]) -> Any:
    """Nests a flat list like the given element."""
    return nest.pack_sequence_as(map_structure(lambda leaf: None, structure), flat_sequence)


class TensorSpec:
    """The shape and type of a dense tensor."""

    value_type: Any = Tensor

    def __init__(self, shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> None:
        self.dims, self.name = shapes.as_dims(shape), name
        self.dtype = dtypes.as_dtype(dtype).base_dtype

    @classmethod
    def from_tensor(cls, tensor: Any, name: str | None = None) -> TensorSpec:
        return cls(tensor.shape, tensor.dtype, name)

    @property
    def shape(self) -> TensorShape:
        return TensorShape(self.dims)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.dims, self.dtype))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(shape={self.shape}, dtype={self.dtype!r}, name={self.name})"

    def is_compatible_with(self, spec_or_tensor: Any) -> bool:
        other = spec_or_tensor
        return self.dtype.is_compatible_with(other.dtype) and self.shape.is_compatible_with(
            other.shape
        )

    def with_dims(self, dims: Dims) -> TensorSpec:
        return type(self)(dims, self.dtype)

    def batched(self, size: int | None) -> TensorSpec:
        return self.with_dims(None if self.dims is None else (size, *self.dims))

    def unbatched(self) -> TensorSpec:
        if self.dims == ():
            raise ValueError("Unbatching a tensor is only supported for rank >= 1")
        return self.with_dims(self.dims and self.dims[1:])

    # The tensor that carries a value

    @property
    def carrier(self) -> tuple[DType, Dims]:
        return self.dtype, self.dims

    def encode(self, value: Any, by_rows: bool = False) -> Tensor:
        return value

    def decode(self, tensor: Tensor) -> Any:
        tensor.dims = self.dims
        return tensor


class SparseTensorSpec(TensorSpec):
    """The shape and type of a sparse tensor."""

    value_type = SparseTensor

    def __init__(self, shape: Any = None, dtype: Any = dtypes.float32) -> None:
        super().__init__(shape, dtype)

    @property
    def carrier(self) -> tuple[DType, Dims]:
        return dtypes.variant, None

    def encode(self, value: Any, by_rows: bool = False) -> Tensor:
        box = batches.serialize_many_sparse if by_rows else batches.serialize_sparse
        return box(value, out_type=dtypes.variant)

    def decode(self, tensor: Tensor) -> Any:
        return batches.deserialize_many_sparse(tensor, self.dtype, self.shape.ndims)


def normalized(structure: Any) -> Any:
    """The structure with tensors, sparse tensors or datasets for leaves."""

    def convert(position: int, leaf: Any) -> Any:
        if is_sparse(leaf):
            return as_sparse(leaf)
        if hasattr(leaf, "element_spec"):
            return leaf
        return convert_to_tensor(leaf, name=f"component_{position}")

    return pack_sequence_as(structure, [convert(*pair) for pair in enumerate(flatten(structure))])


def of(structure: Any) -> Any:
    def spec(value: Any) -> TensorSpec:
        if hasattr(value, "element_spec"):
            return value._spec()
        return (SparseTensorSpec if is_sparse(value) else TensorSpec)(value.shape, value.dtype)

    return map_structure(spec, structure)


def described(types: Any, dims: Any = None, classes: Any = None) -> Any:
    """Specs from the separate structures of types, shapes and classes."""

    def leaves(structure: Any) -> list[Any]:
        return (
            [None] * len(nest.flatten(types))
            if structure is None
            else nest.flatten_up_to(types, structure)
        )

    def spec(dtype: Any, shape: Any, kind: Any) -> TensorSpec:
        if isinstance(dtype, TensorSpec):
            return dtype
        return (SparseTensorSpec if kind is SparseTensor else TensorSpec)(shape, dtype)

    found = list(map(spec, nest.flatten(types), leaves(dims), leaves(classes)))
    return nest.pack_sequence_as(tuple(types) if isinstance(types, list) else types, found)


def common(a: Any, b: Any) -> Any:
    """The specs that cover both. Raises TypeError if there are none."""

    def either(x: TensorSpec, y: TensorSpec) -> TensorSpec:
        if (type(x), x.dtype) != (type(y), y.dtype):
            raise TypeError(f"Expected elements of the same types, but got {a} and {b}.")
        return x.with_dims(shapes.common(x.dims, y.dims))

    return nest.map_structure(either, a, b)


def encode(structure: Any, by_rows: bool = False) -> list[Tensor]:
    return [of(value).encode(value, by_rows) for value in flatten(structure)]


def decode(specs: Any, tensors: Sequence[Tensor]) -> Any:
    return pack_sequence_as(specs, [s.decode(t) for s, t in zip(flatten(specs), tensors)])


def carried_types(specs: Any) -> list[DType]:
    return [spec.carrier[0] for spec in flatten(specs)]


def get_output_types(dataset_or_iterator: Any) -> Any:
    """The dtype of each part of an element."""
    return map_structure(lambda spec: spec.dtype, dataset_or_iterator.element_spec)


def get_output_shapes(dataset_or_iterator: Any) -> Any:
    """The static shape of each part of an element."""
    return map_structure(lambda spec: spec.shape, dataset_or_iterator.element_spec)


def get_output_classes(dataset_or_iterator: Any) -> Any:
    """The class of each part of an element."""
    return map_structure(lambda spec: spec.value_type, dataset_or_iterator.element_spec)


def get_structure(dataset_or_iterator: Any) -> Any:
    """The spec of each part of an element."""
    return dataset_or_iterator.element_spec


class Described:
    element_spec: Any
    output_types = property(get_output_types)
    output_shapes = property(get_output_shapes)
    output_classes = property(get_output_classes)
