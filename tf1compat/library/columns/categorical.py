"""Columns that give each example some ids.

TensorFlow passes ids on as a sparse tensor. Here they are padded rows, whose shape does not depend
on how many are missing, so that a training step is compiled once.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tf1compat.formats.text import read_lines
from tf1compat.graph import dtypes
from tf1compat.graph.dtypes import DType
from tf1compat.graph.nodes import Tensor
from tf1compat.library import lookup
from tf1compat.ops.arrays import gathering, masking, shaping, sources
from tf1compat.ops.control import debugging, ordering
from tf1compat.ops.io.parsing import VarLenFeature
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math import reductions
from tf1compat.ops.sparsity.sparse import (
    SparseTensor,
    convert_to_tensor_or_sparse_tensor,
    is_sparse,
    sparse_tensor_to_dense,
)
from tf1compat.ops.sparsity.sparse_layout import sparse_reshape
from tf1compat.ops.sparsity.sparse_math import sparse_cross_hashed
from tf1compat.ops.strings.conversion import as_string, string_to_hash_bucket_fast

Features = Mapping[str, Any]


class FeatureColumn:
    """Says how a model reads one of its input features."""

    @property
    def name(self) -> str:
        return self.key  # type: ignore[attr-defined]

    @property
    def scope_name(self) -> str:
        return re.sub(r"[^\w.\-]", "_", self.name, flags=re.ASCII) or "unnamed"

    @property
    def parse_example_spec(self) -> dict[str, Any]:
        raise NotImplementedError


def feature(features: Features, key: str) -> Any:
    if key not in features:
        raise ValueError(f"Feature {key} is not in features dictionary.")
    value = convert_to_tensor_or_sparse_tensor(features[key])
    if value.shape.ndims == 0:
        raise ValueError(f"Feature (key: {key}) cannot have rank 0. Give: {value}")
    return value


def as_rows(tensor: Tensor, width: int = -1) -> Tensor:
    known = tensor.shape[1:].num_elements() if width < 0 and tensor.dims else None
    return shaping.reshape(tensor, [shaping.shape(tensor)[0], known or width])


class Entries(NamedTuple):
    """Three matrices with a row for each example."""

    values: Tensor
    present: Tensor
    weights: Tensor | None = None

    @classmethod
    def of(cls, raw: Any) -> Entries:
        """In a dense tensor, '' and -1 stand for a missing value."""
        is_text = raw.dtype is dtypes.string
        if not is_sparse(raw):
            rows = as_rows(raw)
            return cls(rows, el.not_equal(rows, "" if is_text else -1 * raw.dtype.is_integer))
        if raw.shape.ndims != 2:
            raw = sparse_reshape(raw, [raw.dense_shape[0], -1])
        marks = raw.with_values(sources.ones_like(raw.indices[:, 0], dtypes.bool))
        values = sparse_tensor_to_dense(raw, "" if is_text else 0, validate_indices=False)
        return cls(values, sparse_tensor_to_dense(marks, False, validate_indices=False))

    def as_sparse(self) -> SparseTensor:
        places, size = masking.where(self.present), shaping.shape(self.values, out_type="int64")
        return SparseTensor(places, gathering.gather_nd(self.values, places), size)


class CategoricalColumn(FeatureColumn):
    """A column whose values are ids below a limit."""

    num_buckets: int

    def entries(self, features: Features) -> Entries:
        """The ids. That of a word outside the vocabulary may be negative."""
        raise NotImplementedError


class _KeyedColumn(CategoricalColumn):
    """Makes an id of each value of one feature."""

    key: str
    dtype: DType

    @property
    def parse_example_spec(self) -> dict[str, Any]:
        return {self.key: VarLenFeature(self.dtype)}

    def entries(self, features: Features) -> Entries:
        raw = feature(features, self.key)
        if not (raw.dtype.is_integer if self.dtype.is_integer else raw.dtype is dtypes.string):
            raise ValueError(
                "Column dtype and SparseTensors dtype must be compatible. "
                f"key: {self.key}, column dtype: {self.dtype}, tensor dtype: {raw.dtype}"
            )
        values, present, _ = Entries.of(raw)
        values = el.to_int64(values) if self.dtype.is_integer else values
        return Entries(self._ids(values, present), present)

    def _ids(self, values: Tensor, present: Tensor) -> Tensor:
        raise NotImplementedError

    def _check(self, **sizes: int) -> None:
        if not (self.dtype.is_integer or self.dtype is dtypes.string):
            raise ValueError(f"column_name: {self.key} dtype must be string or integer.")
        for name, size in sizes.items():
            if size is None or size < 1:
                raise ValueError(f"{name} must be at least 1. {name}: {size}, key: {self.key}")


@dataclass(frozen=True)
class HashedCategoricalColumn(_KeyedColumn):
    key: str
    hash_bucket_size: int
    dtype: DType = dtypes.string

    def __post_init__(self) -> None:
        self._check(hash_bucket_size=self.hash_bucket_size)
        vars(self)["num_buckets"] = self.hash_bucket_size

    def _ids(self, values: Tensor, present: Tensor) -> Tensor:
        text = as_string(values) if self.dtype.is_integer else values
        return string_to_hash_bucket_fast(text, self.hash_bucket_size)


@dataclass(frozen=True)
class IdentityCategoricalColumn(_KeyedColumn):
    key: str
    num_buckets: int
    default_value: int | None = None

    def __post_init__(self) -> None:
        vars(self)["dtype"] = dtypes.int64
        self._check(num_buckets=self.num_buckets)
        if not 0 <= (self.default_value or 0) < self.num_buckets:
            raise ValueError(f"default_value not in range [0, {self.num_buckets}), key {self.key}")

    def _ids(self, values: Tensor, present: Tensor) -> Tensor:
        stray = present & ((values < 0) | (values >= self.num_buckets))
        if self.default_value is not None:
            return masking.where_v2(stray, np.int64(self.default_value), values)
        problem = f"A value of the feature {self.key} is not in [0, {self.num_buckets})."
        check = debugging.Assert(~reductions.reduce_any(stray), [problem])
        return ordering.with_dependencies([check], values)


class _VocabularyColumn(_KeyedColumn):
    num_oov_buckets: int
    default_value: int

    def _settle(self, size: int) -> None:
        self._check(vocabulary_size=size)
        if self.num_oov_buckets < 0:
            raise ValueError(f"Invalid num_oov_buckets {self.num_oov_buckets} in {self.key}.")
        if self.num_oov_buckets and self.default_value != -1:
            raise ValueError(f"Can't specify both num_oov_buckets and default_value in {self.key}.")
        vars(self)["num_buckets"] = size + self.num_oov_buckets

    def _ids(self, values: Tensor, present: Tensor) -> Tensor:
        options = {"num_oov_buckets": self.num_oov_buckets, "default_value": self.default_value}
        return self._table(values.dtype, name=f"{self.scope_name}_lookup", **options).lookup(values)

    def _table(self, dtype: DType, **options: Any) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class VocabularyListCategoricalColumn(_VocabularyColumn):
    key: str
    vocabulary_list: Sequence[Any]
    dtype: Any = None
    default_value: int = -1
    num_oov_buckets: int = 0

    def __post_init__(self) -> None:
        words = tuple(() if self.vocabulary_list is None else self.vocabulary_list)
        if len(set(words)) != len(words):
            raise ValueError(f"Duplicate keys in vocabulary_list: {words}, column_name: {self.key}")
        kind = np.array(words).dtype
        found = dtypes.string if kind.kind in "OSU" or not words else dtypes.as_dtype(kind)
        if self.dtype is not None and self.dtype.is_integer != found.is_integer:
            raise ValueError(f"dtype {self.dtype} and vocabulary dtype {found} do not match.")
        vars(self).update(vocabulary_list=words, dtype=self.dtype or found)
        self._settle(len(words))

    def _table(self, dtype: DType, **options: Any) -> Any:
        words = np.array(self.vocabulary_list, dtype.as_numpy_dtype)
        return lookup.index_table_from_tensor(words, dtype=dtype, **options)


@dataclass(frozen=True)
class VocabularyFileCategoricalColumn(_VocabularyColumn):
    key: str
    vocabulary_file: Any
    vocabulary_size: Any = None
    num_oov_buckets: int = 0
    default_value: Any = None
    dtype: DType = dtypes.string

    def __post_init__(self) -> None:
        if self.vocabulary_size is None:
            vars(self)["vocabulary_size"] = sum(1 for _ in read_lines(self.vocabulary_file))
        if self.default_value is None:
            vars(self)["default_value"] = -1
        self._settle(self.vocabulary_size)

    def _table(self, dtype: DType, **options: Any) -> Any:
        options.update(vocab_size=self.vocabulary_size, key_dtype=dtype)
        return lookup.index_table_from_file(self.vocabulary_file, **options)


@dataclass(frozen=True)
class WeightedCategoricalColumn(CategoricalColumn):
    categorical_column: CategoricalColumn
    weight_feature_key: str
    dtype: DType = dtypes.float32

    def __post_init__(self) -> None:
        vars(self)["num_buckets"] = self.categorical_column.num_buckets

    @property
    def name(self) -> str:
        return f"{self.categorical_column.name}_weighted_by_{self.weight_feature_key}"

    @property
    def parse_example_spec(self) -> dict[str, Any]:
        weights = {self.weight_feature_key: VarLenFeature(self.dtype)}
        return self.categorical_column.parse_example_spec | weights

    def entries(self, features: Features) -> Entries:
        weights = Entries.of(feature(features, self.weight_feature_key)).values
        return self.categorical_column.entries(features)._replace(weights=el.to_float(weights))


@dataclass(frozen=True)
class CrossedColumn(CategoricalColumn):
    keys: Sequence[Any]
    hash_bucket_size: int
    hash_key: int | None = None

    def __post_init__(self) -> None:
        if not self.hash_bucket_size or self.hash_bucket_size < 1:
            raise ValueError(f"hash_bucket_size must be > 1. Given: {self.hash_bucket_size}")
        if len(self.keys) < 2:
            raise ValueError(f"keys must be a list with length > 1. Given: {self.keys}")
        for key in self.keys:
            if isinstance(key, HashedCategoricalColumn):
                raise ValueError(f"A hashed column cannot be crossed: pass its key. Given: {key}")
            if not isinstance(key, str | CategoricalColumn):
                raise ValueError(f"Unsupported key type: expected a string or ids. Given: {key}")
        vars(self).update(keys=tuple(self.keys), num_buckets=self.hash_bucket_size)

    @property
    def leaves(self) -> list[Any]:
        return [leaf for key in self.keys for leaf in getattr(key, "leaves", [key])]

    @property
    def name(self) -> str:
        return "_X_".join(sorted(getattr(leaf, "name", leaf) for leaf in self.leaves))

    @property
    def parse_example_spec(self) -> dict[str, Any]:
        spec: dict[str, Any] = {}
        for key in self.keys:
            is_raw = isinstance(key, str)
            spec |= {key: VarLenFeature(dtypes.string)} if is_raw else key.parse_example_spec
        return spec

    def entries(self, features: Features) -> Entries:
        def crossable(leaf: Any) -> Any:
            if isinstance(leaf, str):
                raw = feature(features, leaf)
                return Entries.of(raw).as_sparse() if is_sparse(raw) else as_rows(raw)
            if (found := leaf.entries(features)).weights is not None:
                raise ValueError(f"crossed_column does not support weight_tensor: {leaf.name}")
            return found.as_sparse()

        parts = [crossable(leaf) for leaf in self.leaves]
        crossed = sparse_cross_hashed(parts, self.hash_bucket_size, self.hash_key)
        ids = sparse_tensor_to_dense(crossed, -1)
        return Entries(ids, ids >= 0)
