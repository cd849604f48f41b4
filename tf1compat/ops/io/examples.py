"""The kernels that take Example and SequenceExample messages apart."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tf1compat.errors import DataLossError, InvalidArgumentError
from tf1compat.formats import protos
from tf1compat.graph import shapes
from tf1compat.graph.dtypes import DType
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.io import batches
from tf1compat.ops.sparsity.sparse import rows_to_sparse

_LISTS = {"float32": "float_list", "int64": "int64_list", "string": "bytes_list"}
_LONG = 64
Row = Any  # The values of one feature, if it is there.


def _parsed(message_type: Any, data: bytes) -> Any:
    try:
        return protos.parse(message_type, data, "")
    except DataLossError:
        message = f"Could not parse example input, value: {data[:80]!r}"
        raise InvalidArgumentError.of(message) from None


def _values(feature: Any, key: str, dtype: DType) -> Row:
    kind = None if feature is None else feature.WhichOneof("kind")
    if kind is None:
        return None
    if kind != _LISTS[dtype.name]:
        raise InvalidArgumentError.of(
            f"Key: {key}.  Data types don't match. Data type: {kind.removesuffix('_list')} "
            f"but expected type: {dtype.runtime_name}"
        )
    values = getattr(feature, kind)
    if kind == "float_list" and (count := len(values.value)) >= _LONG:
        # They are packed behind a tag and a length, and need not become Python's floats.
        start = 1 + -(-(4 * count).bit_length() // 7)
        return np.frombuffer(values.SerializeToString(), "<f4", count, start)
    return values.value[:]


def _sparse(rows: Sequence[Row], dtype: DType) -> list[Array]:
    return rows_to_sparse([() if row is None else row for row in rows], dtype.numpy)


def _wrong_count(key: str, index: int, row: list[Any], dims: Dims) -> Exception:
    return InvalidArgumentError.of(
        f"Key: {key}, Index: {index}.  Can't parse serialized Example. Number of values != "
        f"expected.  Values size: {len(row)} but output shape: {shapes.show(dims)}"
    )


def _dense(rows: Sequence[Row], key: str, dtype: DType, dims: Any, default: Array) -> Array:
    if dims and dims[0] is None:
        return _variable_length(rows, key, dtype, dims, default)
    size, filled = math.prod(dims), []
    for index, row in enumerate(rows):
        if row is None and not default.size:
            raise InvalidArgumentError.of(
                f"Feature: {key} (data type: {dtype.runtime_name}) is required but could not be "
                "found."
            )
        filled.append(default.ravel().tolist() if row is None else row)
        if len(filled[-1]) != size:
            raise _wrong_count(key, index, filled[-1], dims)
    return np.array(filled, dtype.numpy).reshape(len(rows), *dims)


def _variable_length(rows: Sequence[Row], key: str, dtype: DType, dims: Any, pad: Array) -> Array:
    size, lists = math.prod(dims[1:]), [[] if row is None else list(row) for row in rows]
    longest = max(map(len, lists), default=0)
    for index, row in enumerate(lists):
        if len(row) % size:
            raise _wrong_count(key, index, row, dims)
        row += [pad.item()] * (longest - len(row))
    return np.array(lists, dtype.numpy).reshape(len(rows), longest // size, *dims[1:])


def _ordered(sparse: Sequence[Sequence[Any]], dense: Sequence[Any]) -> list[Any]:
    """All indices, all values, all shapes and then the dense tensors, as the ops return them."""
    return [*(part[i] for i in range(3) for part in sparse), *dense]


def _features(maps: Sequence[Any], sparse: Any, dense: Any, single: bool = False) -> list[Array]:
    """`sparse` has pairs of key and type. `dense` adds a shape and a default to each."""

    def rows(key: str, dtype: DType) -> list[Row]:
        return [_values(features.get(key), key, dtype) for features in maps]

    lists = [_sparse(rows(key, dtype), dtype) for key, dtype in sparse]
    arrays = [_dense(rows(key, dtype), key, dtype, *more) for key, dtype, *more in dense]
    if single:
        lists = [[indices[:, 1:], values, shape[1:]] for indices, values, shape in lists]
        arrays = [array[0, ...] for array in arrays]
    return _ordered(lists, arrays)


def _texts(keys: Any) -> list[str]:
    return [np.asarray(key).item().decode() for key in keys]


def _parse_batch(
    op: Operation, serialized: Array, names: Array, sparse: Any, dense: Any, defaults: Any
) -> list[Array]:
    message = f"Expected serialized to be a vector, got shape: {shapes.show(serialized.shape)}"
    require(serialized.ndim == 1, message)
    maps = [_parsed(protos.Example, data).features.feature for data in serialized]
    fixed = zip(_texts(dense), op.attrs["Tdense"], op.attrs["dense_shapes"], defaults)
    return _features(maps, zip(_texts(sparse), op.attrs["sparse_types"]), fixed)


def _parse_single(op: Operation, serialized: Array, defaults: list[Array]) -> list[Array]:
    attrs, maps = op.attrs, [_parsed(protos.Example, serialized.item()).features.feature]
    fixed = zip(attrs["dense_keys"], attrs["Tdense"], attrs["dense_shapes"], defaults)
    return _features(maps, zip(attrs["sparse_keys"], attrs["sparse_types"]), fixed, single=True)


def _parse_singles(op: Operation, serialized: Array, defaults: list[Array]) -> list[Array]:
    attrs = op.attrs
    maps = [_parsed(protos.Example, data).features.feature for data in serialized]
    fixed = zip(attrs["dense_keys"], attrs["Tdense"], attrs["dense_shapes"], defaults)
    return _features(maps, (), fixed)


def _steps(example: Any, key: str, dtype: DType, may_lack: bool = True) -> list[Row]:
    found = example.feature_lists.feature_list.get(key)
    if found is None and not may_lack:
        raise InvalidArgumentError.of(
            f"Feature list '{key}' is required but could not be found.  Did you mean to include "
            "it in feature_list_dense_missing_assumed_empty or feature_list_dense_defaults?"
        )
    rows = (_values(step, key, dtype) for step in (() if found is None else found.feature))
    return [[] if row is None else row for row in rows]


def _sequences(op: Operation, example: Any, sparse: Any, dense: Any, optional: Any) -> Any:
    """One example's feature lists: the sparse ones, and the dense ones."""
    attrs = op.attrs
    pairs = zip(sparse, attrs["feature_list_sparse_types"])
    triples = zip(dense, attrs["feature_list_dense_types"], attrs["feature_list_dense_shapes"])
    return [_sparse(_steps(example, key, dtype), dtype) for key, dtype in pairs], [
        _dense(_steps(example, key, dtype, key in optional), key, dtype, dims, None)
        for key, dtype, dims in triples
    ]


def _contexts(op: Operation, examples: Any, keys: Any, defaults: Any, single: bool) -> list[Array]:
    attrs, maps = op.attrs, [example.context.feature for example in examples]
    fixed = zip(keys[1], attrs["Tcontext_dense"], attrs["context_dense_shapes"], defaults)
    return _features(maps, zip(keys[0], attrs["context_sparse_types"]), fixed, single)


def _parse_sequence(op: Operation, serialized: Array, *inputs: Any) -> list[Array]:
    optional, *keys = map(_texts, inputs[:5])
    example = _parsed(protos.SequenceExample, serialized.item())
    context = _contexts(op, [example], keys[:2], inputs[5], single=True)
    return context + _ordered(*_sequences(op, example, keys[2], keys[3], optional))


def _parse_sequences(op: Operation, serialized: Array, names: Array, defaults: Any) -> list[Array]:
    attrs, examples = op.attrs, [_parsed(protos.SequenceExample, data) for data in serialized]
    keys = attrs["context_sparse_keys"], attrs["context_dense_keys"]
    lists = ("sparse_keys", "dense_keys", "dense_missing_assumed_empty")
    sparse, dense = zip(
        *(_sequences(op, x, *(attrs[f"feature_list_{name}"] for name in lists)) for x in examples)
    )
    merged = [batches.merged_sparse(column, (len(column),)) for column in zip(*sparse)]
    columns = list(zip(*dense))
    arrays = [batches.padded(c, [None] * c[0].ndim, batches.zero(c[0].dtype)) for c in columns]
    lengths = [np.array(list(map(len, column))) for column in columns]
    return (
        _contexts(op, examples, keys, defaults, single=False) + _ordered(merged, arrays) + lengths
    )


def _output_dims(outer: tuple[Any, ...], sparse: Sequence[Any], dense: Sequence[Any]) -> list[Dims]:
    rank = len(outer) + 1
    triple = (None, rank), (None,), (rank,)
    return _ordered([triple] * len(sparse), [(*outer, *dims) for dims in dense])


def _example_shape(rank: int) -> Any:
    def shape(serialized: Tensor, *_: Any, sparse_types: Any, dense_shapes: Any) -> list[Dims]:
        return _output_dims(rules.ranked(serialized, rank), sparse_types, dense_shapes)

    return shape


def _sequence_shape(rank: int) -> Any:
    def shape(op: Operation, serialized: Tensor, *_: Any) -> list[Dims]:
        outer, attrs = rules.ranked(serialized, rank), op.attrs
        dense = attrs["feature_list_dense_shapes"]
        return [
            *_output_dims(outer, attrs["context_sparse_types"], attrs["context_dense_shapes"]),
            *_output_dims((*outer, None), attrs["feature_list_sparse_types"], dense),
            *[outer] * (len(dense) * rank),
        ]

    return shape


_PARSER: dict[str, Any] = {"host": True, "gradient": None}
define("ParseExample", _parse_batch, _example_shape(1), **_PARSER)
define("ParseSingleExample", _parse_single, _example_shape(0), on_batch=_parse_singles, **_PARSER)
define("ParseSequenceExample", _parse_sequences, _sequence_shape(1), **_PARSER)
define("ParseSingleSequenceExample", _parse_sequence, _sequence_shape(0), **_PARSER)
