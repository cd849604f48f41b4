"""Columns that give each example a row of floats."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.dtypes import DType
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import get_default_graph
from tf1compat.library.columns.categorical import (
    CategoricalColumn,
    Entries,
    FeatureColumn,
    Features,
    as_rows,
    feature,
)
from tf1compat.library.nn.embedding import embedding_lookup
from tf1compat.library.saving.reading import init_from_checkpoint
from tf1compat.library.variables.initializers import TruncatedNormal
from tf1compat.ops.arrays import gathering, masking, shaping, sources
from tf1compat.ops.io.parsing import FixedLenFeature
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_max, reduce_sum
from tf1compat.ops.math.sorting import bucketize
from tf1compat.ops.sparsity.sparse import is_sparse

# Takes a variable's name, its shape and get_variable's options.
MakeVariable = Callable[..., Any]


class DenseColumn(FeatureColumn):
    """A column that gives a vector of numbers for each example."""

    @property
    def width(self) -> int:
        raise NotImplementedError

    def dense(self, features: Features, make: MakeVariable) -> Tensor:
        raise NotImplementedError


@dataclass(frozen=True)
class NumericColumn(DenseColumn):
    key: str
    shape: Any = (1,)
    default_value: Any = None
    dtype: DType = dtypes.float32
    normalizer_fn: Callable[[Tensor], Tensor] | None = None

    def __post_init__(self) -> None:
        shape = np.atleast_1d(self.shape)
        if shape.size and shape.dtype.kind not in "iu":
            raise TypeError(f"shape dimensions must be integer. shape: {self.shape}")
        if (shape < 1).any():
            raise ValueError(f"shape dimensions must be greater than 0. shape: {self.shape}")
        if not (self.dtype.is_integer or self.dtype.is_floating):
            raise ValueError(f"dtype must be convertible to float. dtype: {self.dtype}")
        vars(self)["shape"] = tuple(shape.tolist())
        if self.default_value is not None:
            default = np.broadcast_to(self.default_value, self.shape)
            vars(self)["default_value"] = _nested_tuples(default.tolist())

    @property
    def width(self) -> int:
        return math.prod(self.shape)

    @property
    def parse_example_spec(self) -> dict[str, Any]:
        return {self.key: FixedLenFeature(self.shape, self.dtype, self.default_value)}

    def dense(self, features: Features, make: Any = None) -> Tensor:
        if is_sparse(value := feature(features, self.key)):
            raise ValueError(f"A numerical column must be a Tensor, not sparse. key: {self.key}")
        value = shaping.expand_dims(value, -1) if value.rank == 1 else value
        value = self.normalizer_fn(value) if self.normalizer_fn else value
        return as_rows(el.to_float(value), self.width)


def _nested_tuples(value: Any) -> Any:
    return tuple(map(_nested_tuples, value)) if isinstance(value, list) else value


@dataclass(frozen=True)
class BucketizedColumn(DenseColumn, CategoricalColumn):
    source_column: NumericColumn
    boundaries: Sequence[float]

    def __post_init__(self) -> None:
        source, edges = self.source_column, tuple(self.boundaries)
        if not isinstance(source, NumericColumn) or len(source.shape) > 1:
            raise ValueError(f"source_column must be a one-dimensional numeric column: {source}")
        if not edges or (np.diff(edges) <= 0).any():
            raise ValueError("boundaries must be a sorted list.")
        vars(self).update(boundaries=edges, num_buckets=(len(edges) + 1) * source.width)

    name = property(lambda self: f"{self.source_column.name}_bucketized")
    width = property(lambda self: self.num_buckets)
    parse_example_spec = property(lambda self: self.source_column.parse_example_spec)

    def _buckets(self, features: Features) -> Tensor:
        return el.to_int64(bucketize(self.source_column.dense(features), self.boundaries))

    def dense(self, features: Features, make: MakeVariable) -> Tensor:
        marks = gathering.one_hot(self._buckets(features), len(self.boundaries) + 1)
        return as_rows(marks, self.width)

    def entries(self, features: Features) -> Entries:
        ids = self._buckets(features) + np.arange(0, self.width, len(self.boundaries) + 1)
        return Entries(ids, sources.ones_like(ids, dtypes.bool))


def _weights(entries: Entries) -> Tensor:
    """How much each entry counts. Padding and unknown words count for nothing."""
    counts = el.to_float(entries.present & (entries.values >= 0))
    return counts if entries.weights is None else counts * entries.weights


def combined_rows(table: Any, entries: Entries, combiner: str, max_norm: Any = None) -> Tensor:
    if combiner not in ("sum", "mean", "sqrtn"):
        raise ValueError("combiner must be one of 'mean', 'sqrtn' or 'sum'")
    weights = _weights(entries) if combiner == "sum" else el.maximum(_weights(entries), 0.0)
    # An optimizer may move any row that is looked up, so padding borrows one that is in use.
    ids = masking.where_v2(el.equal(weights, 0.0), np.int64(0), entries.values)
    ids = masking.where_v2(el.equal(weights, 0.0), reduce_max(ids), ids)
    rows = embedding_lookup(table, ids, "div", max_norm=max_norm)
    total = reduce_sum(rows * weights[..., None], 1)
    if combiner == "sum":
        return total
    sizes = reduce_sum(weights if combiner == "mean" else weights * weights, 1, keepdims=True)
    return el.div_no_nan(total, sizes if combiner == "mean" else el.sqrt(sizes))


class _WrappingColumn(DenseColumn):
    categorical_column: CategoricalColumn
    parse_example_spec = property(lambda self: self.categorical_column.parse_example_spec)

    def __post_init__(self) -> None:
        if not isinstance(self.categorical_column, CategoricalColumn):
            raise ValueError(f"Expected a categorical column. Given: {self.categorical_column}")


@dataclass(frozen=True)
class IndicatorColumn(_WrappingColumn):
    categorical_column: CategoricalColumn
    name = property(lambda self: f"{self.categorical_column.name}_indicator")
    width = property(lambda self: self.categorical_column.num_buckets)

    def dense(self, features: Features, make: MakeVariable) -> Tensor:
        entries = self.categorical_column.entries(features)
        marks = gathering.one_hot(entries.values, self.width)
        return as_rows(reduce_sum(marks * _weights(entries)[..., None], 1), self.width)


@dataclass(frozen=True)
class EmbeddingColumn(_WrappingColumn):
    categorical_column: CategoricalColumn
    dimension: int
    combiner: str = "mean"
    initializer: Any = None
    ckpt_to_load_from: Any = None
    tensor_name_in_ckpt: str | None = None
    max_norm: float | None = None
    trainable: bool = True
    name = property(lambda self: f"{self.categorical_column.name}_embedding")
    width = property(lambda self: self.dimension)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.dimension is None or self.dimension < 1:
            raise ValueError(f"Invalid dimension {self.dimension}.")
        if (self.ckpt_to_load_from is None) != (self.tensor_name_in_ckpt is None):
            raise ValueError("Must specify both `ckpt_to_load_from` and `tensor_name_in_ckpt`.")

    def _table(self, make: MakeVariable) -> Any:
        first = self.initializer or TruncatedNormal(stddev=1 / math.sqrt(self.dimension))
        shape = self.categorical_column.num_buckets, self.dimension
        table = make("embedding_weights", shape, initializer=first, trainable=self.trainable)
        if self.tensor_name_in_ckpt:
            init_from_checkpoint(self.ckpt_to_load_from, {self.tensor_name_in_ckpt: table})
        return table

    def dense(self, features: Features, make: MakeVariable) -> Tensor:
        table, entries = self._table(make), self.categorical_column.entries(features)
        return as_rows(combined_rows(table, entries, self.combiner, self.max_norm), self.width)


class _SharedTables(dict[str, Any]):
    pass


@dataclass(frozen=True)
class SharedEmbeddingColumn(EmbeddingColumn):
    shared_embedding_collection_name: str = ""
    name = property(lambda self: f"{self.categorical_column.name}_shared_embedding")
    scope_name = property(lambda self: self.shared_embedding_collection_name)

    def _table(self, make: MakeVariable) -> Any:
        tables = get_default_graph().attachment(_SharedTables)
        if self.scope_name not in tables:
            tables[self.scope_name] = super()._table(make)
        return tables[self.scope_name]


def shared_embedding_columns(
    categorical_columns: Sequence[CategoricalColumn],
    dimension: int,
    combiner: str = "mean",
    initializer: Any = None,
    shared_embedding_collection_name: str | None = None,
    *more: Any,
    **options: Any,
) -> list[SharedEmbeddingColumn]:
    """Embedding columns that all read one table."""
    if len({each.num_buckets for each in categorical_columns}) != 1:
        raise ValueError("To share an embedding, all columns must have the same number of buckets.")
    names = sorted(each.name for each in categorical_columns)
    key = shared_embedding_collection_name or "_".join([*names, "shared_embedding"])
    options["shared_embedding_collection_name"] = key
    return [
        SharedEmbeddingColumn(each, dimension, combiner, initializer, *more, **options)
        for each in categorical_columns
    ]
