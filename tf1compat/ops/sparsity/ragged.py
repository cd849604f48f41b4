"""RaggedTensor: rows of any lengths, as flat values and the places where rows start."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import unsupported
from tf1compat.graph import dtypes, nest
from tf1compat.graph import values as literals
from tf1compat.graph.build import apply, convert_to_tensor, register_tensor_conversion_function
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import control_dependencies, name_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.ops.arrays import gathering, joining, masking, shaping, sources
from tf1compat.ops.control import debugging, ordering
from tf1compat.ops.math import elementwise, reductions, segments
from tf1compat.ops.sparsity.sparse import SparseTensor, sparse_to_dense


class RaggedTensorValue:
    """What a run gives, or is fed, for a RaggedTensor."""

    def __init__(self, values: Any, row_splits: np.ndarray) -> None:
        self.values, self.row_splits, self.dtype = values, row_splits, values.dtype
        self.flat_values = getattr(values, "flat_values", values)
        self.nested_row_splits = (row_splits, *getattr(values, "nested_row_splits", ()))
        self.ragged_rank = len(self.nested_row_splits)
        self.shape = (len(row_splits) - 1, None, *values.shape[1:])

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter([self.flat_values, *self.nested_row_splits])

    def to_list(self) -> list[Any]:
        items = self.values.to_list() if self.ragged_rank > 1 else self.values.tolist()
        return [items[start:end] for start, end in itertools.pairwise(self.row_splits)]

    def __repr__(self) -> str:
        return f"<tf.RaggedTensorValue {self.to_list()}>"


def _nested(kind: Any, flat: Any, nested_splits: Sequence[Any]) -> Any:
    for splits in reversed(nested_splits):
        flat = kind(flat, splits)
    return flat


def _partition(x: TensorLike) -> Tensor:
    x = convert_to_tensor(x, preferred_dtype=dtypes.int64)
    x.shape.assert_has_rank(1)
    return x


def _count(x: Any, dtype: Any) -> Tensor:
    return x.nrows(dtype) if isinstance(x, RaggedTensor) else shaping.shape(x, out_type=dtype)[0]


@declare(differs="Ordinary ops and datasets refuse it. Use `to_tensor()` or `flat_values`.")
class RaggedTensor:
    """Row `i` is `values[row_splits[i] : row_splits[i + 1]]`."""

    def __init__(self, values: Any, row_splits: Tensor) -> None:
        self.values, self.row_splits = values, row_splits
        self.dtype, self.graph = values.dtype, values.graph
        self.flat_values = getattr(values, "flat_values", values)
        self.nested_row_splits = (row_splits, *getattr(values, "nested_row_splits", ()))
        self.ragged_rank = len(self.nested_row_splits)

    @classmethod
    def from_row_splits(
        cls, values: Any, row_splits: TensorLike, name: Any = None, validate: bool = True
    ) -> RaggedTensor:
        with name_scope(name, "RaggedFromRowSplits"):
            values, splits = as_ragged_or_dense(values), _partition(row_splits)
            if not validate:
                return cls(values, splits)
            fits = elementwise.equal(splits[0], 0) & reductions.reduce_all(
                splits[1:] >= splits[:-1]
            )
            fits &= elementwise.equal(splits[-1], _count(values, splits.dtype))
            problem = "The rows do not form a valid RaggedTensor:"
            with control_dependencies([debugging.Assert(fits, [problem, splits])]):
                return cls(values, ordering.identity(splits))

    @classmethod
    def from_row_limits(
        cls, values: Any, row_limits: TensorLike, name: Any = None, validate: bool = True
    ) -> RaggedTensor:
        return cls.from_row_splits(
            values, joining.concat([[0], _partition(row_limits)], 0), name, validate
        )

    @classmethod
    def from_row_lengths(
        cls, values: Any, row_lengths: TensorLike, name: Any = None, validate: bool = True
    ) -> RaggedTensor:
        return cls.from_row_limits(
            values, reductions.cumsum(_partition(row_lengths)), name, validate
        )

    @classmethod
    def from_row_starts(
        cls, values: Any, row_starts: TensorLike, name: Any = None, validate: bool = True
    ) -> RaggedTensor:
        values, starts = as_ragged_or_dense(values), _partition(row_starts)
        splits = joining.concat([starts, [_count(values, starts.dtype)]], 0)
        return cls.from_row_splits(values, splits, name, validate)

    @classmethod
    def from_value_rowids(
        cls,
        values: Any,
        value_rowids: Any,
        nrows: Any = None,
        name: Any = None,
        validate: bool = True,
    ) -> RaggedTensor:
        return cls.from_row_splits(
            values, segment_ids_to_row_splits(_partition(value_rowids), nrows), name, validate
        )

    @classmethod
    def from_nested_row_splits(
        cls, flat_values: Any, nested_row_splits: Any, name: Any = None, validate: bool = True
    ) -> Any:
        return _nested(
            lambda x, rows: cls.from_row_splits(x, rows, name, validate),
            flat_values,
            nested_row_splits,
        )

    @classmethod
    def from_nested_row_lengths(
        cls, flat_values: Any, nested_row_lengths: Any, name: Any = None, validate: bool = True
    ) -> Any:
        return _nested(
            lambda x, rows: cls.from_row_lengths(x, rows, name, validate),
            flat_values,
            nested_row_lengths,
        )

    @classmethod
    @declare(refuses="padding")
    def from_tensor(
        cls,
        tensor: TensorLike,
        lengths: Any = None,
        padding: Any = None,
        ragged_rank: int = 1,
        name: Any = None,
        row_splits_dtype: Any = dtypes.int64,
    ) -> RaggedTensor:
        with name_scope(name, "RaggedFromTensor", [tensor]):
            x = convert_to_tensor(tensor)
            x.shape.with_rank_at_least(ragged_rank + 1)
            sizes = shaping.shape(x, out_type=row_splits_dtype)
            if lengths is None:
                flat = shaping.reshape(x, joining.concat([[sizes[0] * sizes[1]], sizes[2:]], 0))
                flat.set_shape(x.dims and (None, *x.dims[2:]))
                lengths = sources.fill(sizes[:1], sizes[1])
            else:
                lengths = elementwise.maximum(elementwise.cast(_partition(lengths), sizes.dtype), 0)
                lengths = elementwise.minimum(lengths, sizes[1])
                flat = masking.boolean_mask(x, masking.sequence_mask(lengths, sizes[1]))
            rest = ragged_rank - 1
            values = cls.from_tensor(flat, None, None, rest, None, sizes.dtype) if rest else flat
            return cls.from_row_lengths(values, lengths, validate=False)

    @classmethod
    def from_sparse(
        cls, st_input: Any, name: Any = None, row_splits_dtype: Any = dtypes.int64
    ) -> RaggedTensor:
        x = SparseTensor.from_value(st_input)
        x.shape.assert_has_rank(2)
        rows, count = (
            elementwise.cast(t, row_splits_dtype) for t in (x.indices[:, 0], x.dense_shape[0])
        )
        result = cls.from_value_rowids(x.values, rows, count, name, validate=False)
        is_flush = reductions.reduce_all(elementwise.equal(_places(result)[0], x.indices))
        with control_dependencies(
            [debugging.Assert(is_flush, ["SparseTensor is not right-ragged"])]
        ):
            return cls(x.values, ordering.identity(result.row_splits))

    @property
    def shape(self) -> TensorShape:
        return TensorShape([self.row_splits.shape[0] - 1, None]).concatenate(self.values.shape[1:])

    def nrows(self, out_type: Any = None, name: Any = None) -> Tensor:
        return shaping.size(self.row_splits, name, out_type or self.row_splits.dtype) - 1

    def row_starts(self, name: Any = None) -> Tensor:
        return ordering.identity(self.row_splits[:-1], name)

    def row_limits(self, name: Any = None) -> Tensor:
        return ordering.identity(self.row_splits[1:], name)

    @declare(refuses="axis")
    def row_lengths(self, axis: int = 1, name: Any = None) -> Tensor:
        return elementwise.subtract(self.row_splits[1:], self.row_splits[:-1], name)

    def value_rowids(self, name: Any = None) -> Tensor:
        return row_splits_to_segment_ids(self.row_splits, name)

    def bounding_shape(self, axis: Any = None, name: Any = None, out_type: Any = None) -> Tensor:
        inner = shaping.shape(self.flat_values, out_type=dtypes.int64)[1:]
        sizes = joining.concat([_places(self)[2], inner], 0)
        sizes = sizes if axis is None else gathering.gather(sizes, axis)
        return elementwise.cast(sizes, out_type or self.row_splits.dtype, name)

    def with_values(self, new_values: Any) -> RaggedTensor:
        return RaggedTensor(as_ragged_or_dense(new_values), self.row_splits)

    def with_flat_values(self, new_values: Any) -> RaggedTensor:
        return _nested(RaggedTensor, as_ragged_or_dense(new_values), self.nested_row_splits)

    def to_sparse(self, name: Any = None) -> SparseTensor:
        inputs = [*self.nested_row_splits], self.flat_values
        return SparseTensor(*apply("RaggedTensorToSparse", *inputs, name=name))

    def to_tensor(self, default_value: TensorLike = None, name: Any = None) -> Tensor:
        with name_scope(name, "RaggedToTensor", self.components):
            flat, (indices, rows, sizes) = self.flat_values, _places(self)
            blank = "" if flat.dtype.on_host else flat.dtype.numpy.type(0)
            filler = convert_to_tensor(
                blank if default_value is None else default_value, flat.dtype
            )
            filler = shaping.broadcast_to(filler, shaping.shape(flat)[1:])
            chosen = sparse_to_dense(indices, sizes, rows, shaping.shape(flat)[0])
            result = gathering.gather(joining.concat([flat, filler[None]], 0), chosen)
            result.set_shape(self.shape)
            return result

    def __getitem__(self, row: Any) -> Tensor:
        if not isinstance(row, int) or self.ragged_rank > 1:
            raise unsupported("slicing a RaggedTensor", "Slice its `to_tensor()`.")
        return self.values[self.row_starts()[row] : self.row_limits()[row]]

    def __iter__(self) -> Any:
        raise TypeError("'RaggedTensor' object is not iterable.")

    def __repr__(self) -> str:
        return f"tf.RaggedTensor(values={self.values}, row_splits={self.row_splits})"

    @property
    def components(self) -> list[Tensor]:
        return [self.flat_values, *self.nested_row_splits]

    def from_components(self, tensors: Sequence[Tensor]) -> RaggedTensor:
        return _nested(RaggedTensor, tensors[0], tensors[1:])

    def to_value(self, arrays: Sequence[Array]) -> RaggedTensorValue:
        return _nested(RaggedTensorValue, arrays[0], arrays[1:])


def _refuse(*_: Any, **__: Any) -> Tensor:
    raise unsupported("this op on a RaggedTensor", "Pass its `to_tensor()` or `flat_values`.")


register_tensor_conversion_function((RaggedTensor, RaggedTensorValue), _refuse)


def as_ragged_or_dense(x: Any, dtype: Any = None) -> Any:
    if isinstance(x, RaggedTensorValue):
        return RaggedTensor(as_ragged_or_dense(x.values, dtype), _partition(x.row_splits))
    return x if isinstance(x, RaggedTensor) else convert_to_tensor(x, dtype)


def _to_sparse(nested_splits: list[Array], flat: Array) -> list[Array]:
    places = np.arange(len(nested_splits[0]) - 1)[:, None]
    sizes = [len(places)]
    for splits in nested_splits:
        lengths = np.diff(splits)
        offsets = np.arange(splits[-1]) - np.repeat(splits[:-1], lengths)
        places = np.column_stack([np.repeat(places, lengths, 0), offsets])
        sizes.append(lengths.max(initial=0))
    row, *inner = np.indices(flat.shape).reshape(flat.ndim, -1)
    return [
        np.column_stack([places[row], *inner]),
        flat.ravel(),
        np.array([*sizes, *flat.shape[1:]]),
    ]


def _sparse_shape(nested_splits: list[Tensor], flat: Tensor) -> list[Any]:
    rank = flat.rank and len(nested_splits) + flat.rank
    count = flat.shape.num_elements()
    return [(count, rank), (count,), (rank,)]


define("RaggedTensorToSparse", _to_sparse, _sparse_shape, host=True, gradient=None)


def _places(x: RaggedTensor) -> list[Tensor]:
    """A sparse tensor with the number of each flat value, as its three parts."""
    numbers = sources.range_(shaping.shape(x.flat_values)[0])
    return apply("RaggedTensorToSparse", [*x.nested_row_splits], numbers)


def row_splits_to_segment_ids(splits: TensorLike, name: Any = None, out_type: Any = None) -> Tensor:
    """For each value, the number of its row."""
    splits = _partition(splits)
    rows = _places(RaggedTensor(sources.zeros([splits[-1]]), splits))[0][:, 0]
    return elementwise.cast(rows, out_type or splits.dtype, name)


def segment_ids_to_row_splits(
    segment_ids: TensorLike, num_segments: Any = None, out_type: Any = None, name: Any = None
) -> Tensor:
    """Where each row starts, and where the last ends, given the row of each value."""
    with name_scope(name, "SegmentIdsToRaggedSplits", [segment_ids]):
        ids = _partition(segment_ids)
        count = (
            reductions.reduce_max(joining.concat([[-1], ids], 0)) + 1
            if num_segments is None
            else num_segments
        )
        ones = sources.ones_like(ids, out_type or ids.dtype)
        lengths = segments.unsorted_segment_sum(ones, ids, count)
        return joining.concat([[0], reductions.cumsum(lengths)], 0)


def map_flat_values(op: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Calls a function on the flat values of ragged tensors that have the same rows."""
    ragged = [x for x in nest.flatten([args, kwargs]) if isinstance(x, RaggedTensor)]
    if len({x.ragged_rank for x in ragged}) > 1:
        raise ValueError("Inputs must have identical ragged splits.")
    pairs = (
        pair for x in ragged[1:] for pair in zip(x.nested_row_splits, ragged[0].nested_row_splits)
    )
    same = (reductions.reduce_all(elementwise.equal(*pair)) for pair in pairs)
    checks = [debugging.Assert(x, ["Inputs must have identical ragged splits."]) for x in same]
    args, kwargs = nest.map_structure(lambda x: getattr(x, "flat_values", x), [args, kwargs])
    with control_dependencies(checks):
        result = op(*args, **kwargs)
    return ragged[0].with_flat_values(result) if ragged else result


def _is_list(x: Any) -> bool:
    return isinstance(x, list | tuple) or (isinstance(x, np.ndarray) and x.ndim > 0)


def _depth(x: Any) -> int:
    return 1 + max(map(_depth, x), default=0) if _is_list(x) else 0


def _cut(pylist: Any, ragged_rank: int | None, inner_shape: Any) -> tuple[Any, list[list[int]]]:
    """The flat values, and the row splits from the outermost axis inwards."""
    if ragged_rank is None:
        ragged_rank = max(_depth(pylist) - 1 - len(inner_shape or ()), 0)
    nested = []
    for _ in range(ragged_rank):
        if not _is_list(pylist) or not all(map(_is_list, pylist)):
            raise ValueError("all scalar values must have the same nesting depth")
        nested.append([0, *itertools.accumulate(map(len, pylist))])
        pylist = [item for row in pylist for item in row]
    return pylist, nested


def constant_value(
    pylist: Any,
    dtype: Any = None,
    ragged_rank: int | None = None,
    inner_shape: Any = None,
    row_splits_dtype: Any = "int64",
) -> Any:
    """Nested lists of any lengths, as a value to feed."""
    flat, nested = _cut(pylist, ragged_rank, inner_shape)
    flat = np.array(flat, getattr(dtype, "as_numpy_dtype", dtype))
    flat = flat.reshape(len(flat), *inner_shape) if inner_shape and nested else flat
    kind = dtypes.as_dtype(row_splits_dtype).numpy
    return _nested(RaggedTensorValue, flat, [np.array(splits, kind) for splits in nested])


def constant(
    pylist: Any,
    dtype: Any = None,
    ragged_rank: int | None = None,
    inner_shape: Any = None,
    name: Any = None,
    row_splits_dtype: Any = dtypes.int64,
) -> Any:
    """Nested lists of any lengths, as a ragged tensor."""
    flat, nested = _cut(pylist, ragged_rank, inner_shape)
    flat = literals.to_array(flat, None if dtype is None else dtypes.as_dtype(dtype))
    flat = flat.reshape(len(flat), *inner_shape) if inner_shape and nested else flat
    with name_scope(name, "RaggedConstant"):
        splits = [convert_to_tensor(x, row_splits_dtype) for x in nested]
        return _nested(RaggedTensor, convert_to_tensor(flat, name="values"), splits)


def placeholder(dtype: Any, ragged_rank: int, value_shape: Any = None, name: Any = None) -> Any:
    """A ragged tensor that each run feeds."""
    with name_scope(name, "RaggedPlaceholder"):
        flat = sources.placeholder(
            dtype, TensorShape([None]).concatenate(value_shape), "flat_values"
        )
        splits = [
            sources.placeholder(dtypes.int64, [None], f"row_splits_{i}") for i in range(ragged_rank)
        ]
        return _nested(RaggedTensor, flat, splits)


def rows_for_each(x: Any, rows_of: Callable[[Tensor], list[RaggedTensor]]) -> list[Any]:
    """Extends a function from a vector to a row for each element, to inputs of any shape."""
    if isinstance(x, RaggedTensor):
        return [x.with_values(rows) for rows in rows_for_each(x.values, rows_of)]
    if x.rank is None:
        raise ValueError("Rank of `input` must be statically known.")
    if x.rank > 1:
        return rows_for_each(RaggedTensor.from_tensor(x), rows_of)
    return rows_of(x) if x.rank else [rows.values for rows in rows_of(x[None])]
