"""The kernels of lookup tables."""

from __future__ import annotations

import functools
import itertools
import math
import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from tf1compat.errors import FailedPreconditionError, InvalidArgumentError, OutOfRangeError
from tf1compat.formats.text import read_lines
from tf1compat.graph import shapes
from tf1compat.graph.dtypes import DType
from tf1compat.graph.evaluation import require
from tf1compat.graph.folding import constant_value
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.registry import Array
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.io import batches, csv
from tf1compat.ops.io.host_objects import define_object, define_twins
from tf1compat.ops.strings.fingerprints import murmur64

WHOLE_LINE, LINE_NUMBER = -2, -1
_MIX = 0x9E3779B97F4A7800


def _value_dims(table: Operation) -> tuple[int, ...]:
    return table.attrs.get("value_shape", ())


def _key_dims(table: Operation) -> tuple[Any, ...]:
    return (table.inputs[0].dims or ()) if "Dense" in table.type else ()


class _Table:
    key_dims: tuple[int, ...] = ()

    def __init__(self, op: Operation) -> None:
        self.key_dtype, self.value_dtype = op.attrs["key_dtype"], op.attrs["value_dtype"]
        self.value_dims, self.mutable = _value_dims(op), op.type.startswith("Mutable")
        self.entries: dict[Any, Any] = {}
        self.initialized = self.mutable

    def pairs(self, keys: Array, values: Array) -> Iterator[tuple[Any, Any]]:
        wanted = keys.shape + self.value_dims
        message = f"Expected shape {shapes.show(wanted)} for value, got {shapes.show(values.shape)}"
        require(values.shape == wanted, message)
        return zip(keys.ravel().tolist(), values.reshape(-1, *self.value_dims).tolist())

    def fill(self, pairs: Iterable[tuple[Any, Any]], source: str = "") -> None:
        entries: dict[Any, Any] = {}
        for key, value in pairs:
            if entries.setdefault(key, value) is not value and entries[key] != value:
                raise FailedPreconditionError.of(
                    f"HashTable has different value for same key. Key {key!r} has "
                    f"{entries[key]!r} and trying to add value {value!r}{source}"
                )
        if self.initialized and not self.mutable and entries != self.entries:
            raise FailedPreconditionError.of("Table was already initialized with different data.")
        self.entries, self.initialized = entries, True

    def listed(self, keys: Array) -> list[Any]:
        return keys.ravel().tolist()

    def insert(self, pairs: Iterable[tuple[Any, Any]]) -> None:
        self.entries.update(pairs)

    def remove(self, key: Any) -> None:
        self.entries.pop(key, None)

    def export(self) -> list[Array]:
        entries = self.entries.copy()
        keys = np.array(list(entries), self.key_dtype.numpy)
        return [keys, self.as_values(list(entries.values()), keys.shape)]

    def as_values(self, found: list[Any], outer: tuple[int, ...]) -> Array:
        return np.array(found, self.value_dtype.numpy).reshape(outer + self.value_dims)


class _OpenTable(_Table):
    """Also keeps the bucket of each entry, as checkpoints hold the buckets."""

    def __init__(self, op: Operation) -> None:
        super().__init__(op)
        self.key_dims, self._load = _key_dims(op), op.attrs["max_load_factor"]
        self._empty, self._deleted = (self.listed(constant_value(x))[0] for x in op.inputs)
        require(self._empty != self._deleted, "Empty and deleted keys cannot be equal")
        self._clear(op.attrs["initial_num_buckets"])

    def _clear(self, count: int) -> None:
        require(count >= 4 and not count & count - 1, "Number of buckets must be a power of 2")
        self._count, self._buckets, self._places, self.entries = (
            count,
            dict[int, Any](),
            dict[Any, int](),
            {},
        )

    def listed(self, keys: Array) -> list[Any]:
        keys = np.asarray(keys, self.key_dtype.numpy)
        return [*map(tuple, keys.reshape(-1, math.prod(self.key_dims)).tolist())]

    def pairs(self, keys: Array, values: Array) -> Iterator[tuple[Any, Any]]:
        listed = self.listed(keys)
        require(
            values.size == len(listed) * math.prod(self.value_dims), "Expected a value for each key"
        )
        return zip(listed, values.reshape(-1, *self.value_dims).tolist())

    def fill(self, pairs: Iterable[tuple[Any, Any]], source: str = "") -> None:
        pairs = [*pairs]
        kept = [pair for pair in pairs if pair[0] not in (self._empty, self._deleted)]
        self._clear(len(pairs) if len(kept) < len(pairs) else self._count)
        self.insert(kept)

    def insert(self, pairs: Iterable[tuple[Any, Any]]) -> None:
        pairs, count = [*pairs], self._count
        is_free = all(key not in (self._empty, self._deleted) for key, _ in pairs)
        require(is_free, "Using the empty_key or the deleted_key as a table key is not allowed")
        while len(self.entries) + len(pairs) > count * self._load:
            count *= 2
        if count > self._count:
            pairs[:0] = [x for _, x in sorted(self._buckets.items()) if x[0] != self._deleted]
            self._clear(count)
        for key, value in pairs:
            place = self._places[key] if key in self._places else self._free_place(key)
            self._places[key], self._buckets[place], self.entries[key] = place, (key, value), value

    def _free_place(self, key: tuple[Any, ...]) -> int:
        hashes = [murmur64(x) if isinstance(x, bytes) else x % 2**64 for x in key]
        mixed = functools.reduce(
            lambda a, b: (a ^ b + _MIX + (a << 10) + (a >> 4)) % 2**64, hashes, 0
        )
        first = mixed if len(key) > 1 else hashes[0]
        places = (
            place % self._count for place in itertools.accumulate(itertools.count(1), initial=first)
        )
        return next(x for x in places if self._buckets.get(x, [self._deleted])[0] == self._deleted)

    def remove(self, key: Any) -> None:
        if key in self.entries:
            self._buckets[self._places.pop(key)] = self._deleted, self.entries.pop(key)

    def export(self) -> list[Array]:
        keys = np.array([self._empty] * self._count, self.key_dtype.numpy)
        values = np.full(
            (self._count, math.prod(self.value_dims)),
            batches.zero(self.value_dtype.numpy),
            self.value_dtype.numpy,
        )
        for place, (key, value) in self._buckets.items():
            keys[place], values[place] = key, np.ravel(value)
        return [keys, values]


def _find(table: _Table, keys: Array, default: Array) -> Array:
    require(table.initialized, "Table not initialized.", error=FailedPreconditionError)
    require(default.size == math.prod(table.value_dims), "The default value has the wrong shape.")
    missing = itertools.repeat(default.reshape(table.value_dims).tolist())
    found = list(map(table.entries.get, table.listed(keys), missing))
    return table.as_values(found, keys.shape[: keys.ndim - len(table.key_dims)])


def _found_shape(table: Tensor, keys: Tensor, default: Tensor) -> Dims:
    dims = rules.ranked(keys)
    return dims[: len(dims) - len(_key_dims(table.op))] + _value_dims(table.op)


def _exported_shape(table: Tensor) -> list[Dims]:
    return (
        [(None, None)] * 2
        if "Dense" in table.op.type
        else [(None,), (None, *_value_dims(table.op))]
    )


def _remove(table: _Table, keys: Array) -> None:
    for key in table.listed(keys):
        table.remove(key)


def _load(
    table: _Table, file: Array, *, key_index: int, value_index: int, vocab_size: int, delimiter: str
) -> None:
    name = os.fsdecode(file.item())

    def field(number: int, line: bytes, index: int, dtype: DType) -> Any:
        if index == LINE_NUMBER:
            return number
        fields = [line] if index == WHOLE_LINE else line.split(delimiter.encode())
        if index >= len(fields):
            raise InvalidArgumentError.of(
                f"Invalid number of columns in {name} line {number} ({line!r:.80}) : "
                f"expected at least {index + 1} got {len(fields)}"
            )
        try:
            return csv.parse_scalar(fields[max(index, 0)], dtype.numpy)
        except ValueError:
            message = f"Field {line!r:.80} in line {number} of {name} is not a valid {dtype.name}."
            raise InvalidArgumentError.of(message) from None

    def pairs() -> Iterator[tuple[Any, Any]]:
        number = -1
        lines = itertools.islice(read_lines(name), None if vocab_size < 0 else vocab_size)
        for number, line in enumerate(lines):
            if not line:
                message = f"Invalid content in {name} at line {number + 1}, which is empty"
                raise InvalidArgumentError.of(message)
            yield (
                field(number, line, key_index, table.key_dtype),
                field(number, line, value_index, table.value_dtype),
            )
        require(number >= 0, f"The vocabulary {name} is empty.", error=OutOfRangeError)
        message = f"Invalid vocab_size in {name}: expected {vocab_size} but got {number + 1}"
        require(number + 1 >= vocab_size, message)

    if not table.initialized:
        table.fill(pairs(), f" in {name}")


define_object("HashTable MutableHashTable MutableHashTableOfTensors", _Table)
define_object("MutableDenseHashTable", _OpenTable)
define_twins("LookupTableFind", _find, _found_shape, stateful=False)
define_twins("LookupTableSize", lambda table: len(table.entries), rules.scalar, stateful=False)
define_twins("LookupTableExport", lambda table: table.export(), _exported_shape)
define_twins(
    "LookupTableImport InitializeTable", lambda table, *data: table.fill(table.pairs(*data))
)
define_twins("LookupTableInsert", lambda table, *data: table.insert(table.pairs(*data)))
define_twins("LookupTableRemove", _remove)
define_twins("InitializeTableFromTextFile", _load)
