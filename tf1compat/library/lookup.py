"""Lookup tables: tf.lookup and tf.contrib.lookup."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.scopes import (
    GraphKeys,
    add_to_collection,
    get_collection,
    get_default_graph,
    init_scope,
    name_scope,
)
from tf1compat.library.saving.saveables import SaveableObject, SaveSpec
from tf1compat.ops.arrays import masking, shaping, sources
from tf1compat.ops.control import ordering
from tf1compat.ops.io import tables
from tf1compat.ops.math import elementwise
from tf1compat.ops.sparsity.sparse import SparseTensor
from tf1compat.ops.strings import conversion


def tables_initializer(name: str = "init_all_tables") -> Operation:
    """An op that fills every table of the graph."""
    return ordering.group(*get_collection(GraphKeys.TABLE_INITIALIZERS), name=name)


class TextFileIndex:
    """The columns that stand for a whole line and for its number."""

    WHOLE_LINE, LINE_NUMBER = tables.WHOLE_LINE, tables.LINE_NUMBER


class TableInitializerBase:
    """The base of what fills a table."""

    _shared_name: str | None = None  # Tables with the same one are a single resource.

    def __init__(self, key_dtype: Any, value_dtype: Any) -> None:
        self.key_dtype, self.value_dtype = dtypes.as_dtype(key_dtype), dtypes.as_dtype(value_dtype)

    def initialize(self, table: LookupInterface) -> Operation:
        raise NotImplementedError


def _registered(initializer: Operation) -> Operation:
    add_to_collection(GraphKeys.TABLE_INITIALIZERS, initializer)
    return initializer


class KeyValueTensorInitializer(TableInitializerBase):
    """Fills a table from a tensor of keys and one of values."""

    def __init__(
        self,
        keys: Any,
        values: Any,
        key_dtype: Any = None,
        value_dtype: Any = None,
        name: Any = None,
    ) -> None:
        with init_scope():
            self._keys = convert_to_tensor(keys, key_dtype, "keys")
            self._values = convert_to_tensor(values, value_dtype, "values")
        self._keys.shape.assert_is_compatible_with(self._values.shape)
        self._name = name or "key_value_init"
        super().__init__(self._keys.dtype.base_dtype, self._values.dtype.base_dtype)

    def initialize(self, table: LookupInterface) -> Operation:
        with name_scope(self._name):
            inputs = table.resource_handle, self._keys, self._values
            return _registered(apply("LookupTableImportV2", *inputs))


class TextFileInitializer(TableInitializerBase):
    """Fills a table with an entry for each line of a file."""

    def __init__(
        self,
        filename: Any,
        key_dtype: Any,
        key_index: int,
        value_dtype: Any,
        value_index: int,
        vocab_size: int | None = None,
        delimiter: str = "\t",
        name: str | None = None,
    ) -> None:
        super().__init__(key_dtype, value_dtype)
        if not isinstance(filename, Tensor) and not filename:
            raise ValueError(f"Filename required for {name}.")
        for index, dtype in (key_index, self.key_dtype), (value_index, self.value_dtype):
            if index < tables.WHOLE_LINE:
                raise ValueError(f"Invalid key or value index {index}.")
            if index == tables.LINE_NUMBER and dtype is not dtypes.int64:
                raise ValueError(f"Signature mismatch. Line numbers are int64, got {dtype}.")
        if vocab_size is not None and vocab_size <= 0:
            raise ValueError(f"Invalid vocab_size {vocab_size}.")
        path = os.fspath(filename) if isinstance(filename, os.PathLike) else filename
        with init_scope():
            self._filename = convert_to_tensor(path, dtypes.string, "asset_path")
        self._filename.shape.assert_has_rank(0)
        self._name = name or "text_file_init"
        self._attrs: dict[str, Any] = {"key_index": key_index, "value_index": value_index}
        self._attrs |= {"vocab_size": vocab_size, "delimiter": delimiter}
        if isinstance(path, str | bytes):
            parts = os.fsdecode(path), *filter(None, [vocab_size]), key_index, value_index
            self._shared_name = "_".join(map(str, ["hash_table", *parts]))

    def initialize(self, table: LookupInterface) -> Operation:
        if self._filename.op.type == "Const":
            add_to_collection(GraphKeys.ASSET_FILEPATHS, self._filename)
        with name_scope(self._name):
            inputs = table.resource_handle, self._filename
            return _registered(apply("InitializeTableFromTextFileV2", *inputs, **self._attrs))


def TextFileIdTableInitializer(
    filename: Any,
    key_column_index: int = tables.WHOLE_LINE,
    value_column_index: int = tables.LINE_NUMBER,
    vocab_size: int | None = None,
    delimiter: str = "\t",
    name: str = "text_file_id_table_init",
    key_dtype: Any = dtypes.string,
) -> TextFileInitializer:
    """Fills a table from each line of a file to its number."""
    columns = key_dtype, key_column_index, dtypes.int64, value_column_index
    return TextFileInitializer(filename, *columns, vocab_size, delimiter, name)


def TextFileStringTableInitializer(
    filename: Any,
    key_column_index: int = tables.LINE_NUMBER,
    value_column_index: int = tables.WHOLE_LINE,
    vocab_size: int | None = None,
    delimiter: str = "\t",
    name: str = "text_file_string_table_init",
) -> TextFileInitializer:
    """Fills a table from each line's number to its text."""
    columns = dtypes.int64, key_column_index, dtypes.string, value_column_index
    return TextFileInitializer(filename, *columns, vocab_size, delimiter, name)


class LookupInterface:
    """What all tables have: typed keys and values, `lookup` and `size`."""

    resource_handle: Any
    default_value: Tensor

    def __init__(self, key_dtype: Any, value_dtype: Any) -> None:
        self.key_dtype, self.value_dtype = dtypes.as_dtype(key_dtype), dtypes.as_dtype(value_dtype)

    def _create(self, op_type: str, name: str, *inputs: Tensor, **attrs: Any) -> None:
        attrs |= {"key_dtype": self.key_dtype, "value_dtype": self.value_dtype}
        self.resource_handle = self.table_ref = apply(op_type, *inputs, name=name, **attrs)

    @property
    def name(self) -> str:
        return self.resource_handle.op.name.rpartition("/")[2]

    def _apply(self, op_type: str, name: Any, action: str, *inputs: Any, **attrs: Any) -> Any:
        with name_scope(name, f"{self.name}_{action}"):
            return apply(op_type, self.resource_handle, *inputs, **attrs)

    def _keys(self, keys: TensorLike) -> Tensor:
        keys = convert_to_tensor(keys, name="keys", preferred_dtype=self.key_dtype)
        if keys.dtype.base_dtype is not self.key_dtype:
            raise TypeError(
                f"Signature mismatch. Keys must be dtype {self.key_dtype}, got {keys.dtype}."
            )
        return keys

    def size(self, name: str | None = None) -> Tensor:
        return self._apply("LookupTableSizeV2", name, "Size")

    def lookup(self, keys: Any, name: str | None = None) -> Any:
        if isinstance(keys, SparseTensor):
            return keys.with_values(self.lookup(keys.values, name))
        return self._find(self._keys(keys), name)

    def _find(self, keys: Tensor, name: str | None) -> Tensor:
        return self._apply("LookupTableFindV2", name, "Lookup", keys, self.default_value)

    def export(self, name: str | None = None) -> tuple[Tensor, ...]:
        types = {"Tkeys": self.key_dtype, "Tvalues": self.value_dtype}
        return tuple(self._apply("LookupTableExportV2", name, "Export", **types))


class HashTable(LookupInterface):
    """A table that is filled once, and may be shared by name."""

    def __init__(
        self, initializer: Any, default_value: Any, shared_name: Any = None, name: Any = None
    ) -> None:
        super().__init__(initializer.key_dtype, initializer.value_dtype)
        shared_name = shared_name or getattr(initializer, "_shared_name", None)
        with init_scope():
            self.default_value = convert_to_tensor(default_value, self.value_dtype)
            self.default_value.set_shape([])
            self._create("HashTableV2", name or "hash_table", shared_name=shared_name)
            self.initializer = self.init = initializer.initialize(self)


class StaticHashTable(HashTable):
    """A table that is filled once, and gives a default for other keys."""

    def __init__(self, initializer: Any, default_value: Any, name: str | None = None) -> None:
        super().__init__(initializer, default_value, name=name)


class MutableHashTable(LookupInterface):
    """A table whose entries runs can insert and remove."""

    def __init__(
        self,
        key_dtype: Any,
        value_dtype: Any,
        default_value: Any,
        name: str = "MutableHashTable",
        checkpoint: bool = True,
    ) -> None:
        super().__init__(key_dtype, value_dtype)
        with init_scope():
            self.default_value = convert_to_tensor(default_value, self.value_dtype)
            self._create_mutable(name)
            if checkpoint:
                self.saveable = _SavedTable(self)
                add_to_collection(GraphKeys.SAVEABLE_OBJECTS, self.saveable)

    def _create_mutable(self, name: str) -> None:
        if self.default_value.rank:
            self._create("MutableHashTableOfTensorsV2", name, value_shape=self.default_value.dims)
        else:
            self._create("MutableHashTableV2", name)

    def insert(self, keys: TensorLike, values: TensorLike, name: str | None = None) -> Operation:
        values = convert_to_tensor(values, self.value_dtype, "values")
        return self._apply("LookupTableInsertV2", name, "insert", self._keys(keys), values)

    def remove(self, keys: TensorLike, name: str | None = None) -> Operation:
        return self._apply("LookupTableRemoveV2", name, "remove", self._keys(keys))

    insert_or_assign, erase = insert, remove


class _SavedTable(SaveableObject):
    def __init__(self, table: MutableHashTable) -> None:
        name, parts = table.resource_handle.op.name, zip(table.export(), ("keys", "values"))
        super().__init__(table, [SaveSpec(x, "", f"{name}-{part}") for x, part in parts], name)

    def restore(self, restored_tensors: Any, restored_shapes: Any) -> Operation:
        return apply("LookupTableImportV2", self.op.resource_handle, *restored_tensors)


class DenseHashTable(MutableHashTable):
    """A mutable table whose keys may be vectors. Two keys are set aside, to mark unused buckets."""

    def __init__(
        self,
        key_dtype: Any,
        value_dtype: Any,
        default_value: Any,
        empty_key: Any,
        deleted_key: Any,
        initial_num_buckets: int | None = None,
        name: str = "MutableDenseHashTable",
        checkpoint: bool = True,
    ) -> None:
        self._marks, self._bucket_count = (empty_key, deleted_key), initial_num_buckets
        super().__init__(key_dtype, value_dtype, default_value, name, checkpoint)

    def _create_mutable(self, name: str) -> None:
        marks = [convert_to_tensor(key, self.key_dtype) for key in self._marks]
        how = {"value_shape": self.default_value.shape, "initial_num_buckets": self._bucket_count}
        self._create("MutableDenseHashTableV2", name, *marks, **how)


class HasherSpec(NamedTuple):
    hasher: str
    key: Any


FastHashSpec = HasherSpec("fasthash", None)


def StrongHashSpec(key: Any) -> HasherSpec:
    """Asks for the keyed hash, with a key of two integers."""
    if len(key) != 2:
        raise ValueError(f"key must have size 2, got {len(key)}.")
    if not all(isinstance(part, int | np.integer) for part in key):
        raise TypeError(f"Invalid key {key}. Must be unsigned integer values.")
    return HasherSpec("stronghash", key)


_HASHERS: dict[str, Any] = {
    "fasthash": conversion.string_to_hash_bucket_fast,
    "legacy": conversion.string_to_hash_bucket,
    "stronghash": conversion.string_to_hash_bucket_strong,
}


class IdTableWithHashBuckets(LookupInterface):
    """Keys that `table` lacks are hashed into further ids."""

    def __init__(
        self,
        table: HashTable | None,
        num_oov_buckets: int,
        hasher_spec: HasherSpec = FastHashSpec,
        name: str | None = None,
        key_dtype: Any = None,
    ) -> None:
        if table is None and num_oov_buckets <= 0:
            raise ValueError("oov_buckets must be > 0 if no table is supplied.")
        if table and table.value_dtype is not dtypes.int64:
            raise TypeError(f"Invalid value dtype, expected int64 but got {table.value_dtype}.")
        if not isinstance(hasher_spec, HasherSpec):
            raise TypeError(f"hasher_spec must be of type HasherSpec, got {hasher_spec}")
        super().__init__(key_dtype or (table.key_dtype if table else dtypes.string), dtypes.int64)
        if not (self.key_dtype.is_integer or self.key_dtype is dtypes.string):
            raise TypeError(f"Invalid key_dtype, expected integer or string, got {key_dtype}.")
        self.resource_handle = None
        self._table, self._buckets, self._hasher = table, num_oov_buckets, hasher_spec
        self._name = name or (table.name if table else "hash_bucket")
        if table:
            self.resource_handle, self.default_value = table.resource_handle, table.default_value

    @property
    def name(self) -> str:
        return self._name

    @property
    def initializer(self) -> Operation:
        return self._table.initializer if self._table else ordering.no_op("init")

    init = initializer

    def size(self, name: str | None = None) -> Tensor:
        known = self._table.size(name) if self._table else convert_to_tensor(0, dtypes.int64)
        return known + self._buckets

    def _find(self, keys: Tensor, name: str | None) -> Tensor:
        table, (hasher, secret) = self._table, self._hasher
        if hasher not in _HASHERS:
            raise ValueError(f"Unknown hasher {hasher}")
        keys = elementwise.cast(keys, table.key_dtype) if table else keys
        if table and not self._buckets:
            return table.lookup(keys, name)
        with name_scope(name, f"{self.name}_Lookup"):
            text = keys if keys.dtype.on_host else conversion.as_string(keys)
            buckets = _HASHERS[hasher](text, self._buckets, *([secret] if secret else []))
            if table is None:
                return buckets
            ids, buckets = table.lookup(keys), buckets + table.size()
            return masking.where_v2(elementwise.not_equal(ids, table.default_value), ids, buckets)


class StaticVocabularyTable(IdTableWithHashBuckets):
    """A table of ids that hashes unknown keys into further ones."""

    def __init__(
        self, initializer: Any, num_oov_buckets: int, lookup_key_dtype: Any = None, name: Any = None
    ) -> None:
        if num_oov_buckets <= 0:
            raise ValueError("oov_buckets must be > 0.")
        table = initializer and HashTable(initializer, -1)
        super().__init__(table, num_oov_buckets, name=name, key_dtype=lookup_key_dtype)


def _stored_as(key_dtype: Any) -> Any:
    key_dtype = dtypes.as_dtype(key_dtype)
    if not (key_dtype.is_integer or key_dtype is dtypes.string):
        raise TypeError("Only integer and string keys are supported.")
    return dtypes.int64 if key_dtype.is_integer else key_dtype


def _id_table(initializer: Any, default: Any, buckets: int, hasher: Any, key_dtype: Any) -> Any:
    if buckets < 0:
        raise ValueError(f"num_oov_buckets must be greater or equal than 0, got {buckets}.")
    table = HashTable(initializer, default)
    return IdTableWithHashBuckets(table, buckets, hasher, key_dtype=key_dtype) if buckets else table


def index_table_from_file(
    vocabulary_file: Any = None,
    num_oov_buckets: int = 0,
    vocab_size: int | None = None,
    default_value: int = -1,
    hasher_spec: HasherSpec = FastHashSpec,
    key_dtype: Any = dtypes.string,
    name: str | None = None,
    key_column_index: int = tables.WHOLE_LINE,
    value_column_index: int = tables.LINE_NUMBER,
    delimiter: str = "\t",
) -> Any:
    """A table from the words in a file to their ids."""
    with name_scope(name, "string_to_index"), name_scope("hash_table"):
        how = key_column_index, value_column_index, vocab_size, delimiter, "table_init"
        initializer = TextFileIdTableInitializer(vocabulary_file, *how, _stored_as(key_dtype))
        return _id_table(initializer, default_value, num_oov_buckets, hasher_spec, key_dtype)


def _positions(items: Tensor) -> Tensor:
    return elementwise.cast(sources.range_(shaping.size(items)), dtypes.int64)


def index_table_from_tensor(
    vocabulary_list: Any = None,
    num_oov_buckets: int = 0,
    default_value: int = -1,
    hasher_spec: HasherSpec = FastHashSpec,
    dtype: Any = dtypes.string,
    name: str | None = None,
    mapping: Any = None,
) -> Any:
    """A table from the given words to their positions."""
    if vocabulary_list is None and mapping is None:
        raise ValueError("vocabulary_list must be specified.")
    with init_scope(), name_scope(name, "string_to_index"):
        keys = convert_to_tensor(mapping if vocabulary_list is None else vocabulary_list)
        if _stored_as(dtype) is not _stored_as(keys.dtype.base_dtype):
            raise ValueError(f"Expected {dtype}, got {keys.dtype}.")
        keys = elementwise.cast(keys, _stored_as(dtype))
        with get_default_graph().counted_as(8), name_scope("hash_table"):
            initializer = KeyValueTensorInitializer(keys, _positions(keys), name="table_init")
            return _id_table(initializer, default_value, num_oov_buckets, hasher_spec, dtype)


def index_to_string_table_from_file(
    vocabulary_file: Any,
    vocab_size: int | None = None,
    default_value: Any = "UNK",
    name: str | None = None,
    key_column_index: int = tables.LINE_NUMBER,
    value_column_index: int = tables.WHOLE_LINE,
    delimiter: str = "\t",
) -> HashTable:
    """A table from ids to the words in a file."""
    with name_scope(name, "index_to_string"):
        how = key_column_index, value_column_index, vocab_size, delimiter, "table_init"
        initializer = TextFileStringTableInitializer(vocabulary_file, *how)
        return HashTable(initializer, default_value, name="index_to_string")


def index_to_string_table_from_tensor(
    vocabulary_list: Any = None, default_value: Any = "UNK", name: Any = None, mapping: Any = None
) -> HashTable:
    """A table from positions to the given words."""
    with init_scope(), name_scope(name, "index_to_string"):
        words = mapping if vocabulary_list is None else vocabulary_list
        words = convert_to_tensor(words, dtypes.string)
        initializer = KeyValueTensorInitializer(_positions(words), words, name="table_init")
        return HashTable(initializer, default_value, name="index_to_string")


def string_to_index(tensor: Any, mapping: Any, default_value: int = -1, name: Any = None) -> Any:
    """The position of each of these words in `mapping`."""
    return index_table_from_tensor(mapping, default_value=default_value, name=name).lookup(tensor)


def index_to_string(tensor: Any, mapping: Any, default_value: Any = "UNK", name: Any = None) -> Any:
    """The word at each of these positions in `mapping`."""
    return index_to_string_table_from_tensor(mapping, default_value, name).lookup(tensor)
