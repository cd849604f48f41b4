"""The kernels of lookup tables."""

from __future__ import annotations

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
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.registry import Array
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.io import csv
from tf1compat.ops.io.host_objects import define_object, define_twins

WHOLE_LINE, LINE_NUMBER = -2, -1


def _value_dims(table: Operation) -> tuple[int, ...]:
    return table.attrs.get("value_shape", ())


class _Table:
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

    def as_values(self, found: list[Any], outer: tuple[int, ...]) -> Array:
        return np.array(found, self.value_dtype.numpy).reshape(outer + self.value_dims)


def _find(table: _Table, keys: Array, default: Array) -> Array:
    require(table.initialized, "Table not initialized.", error=FailedPreconditionError)
    require(default.size == math.prod(table.value_dims), "The default value has the wrong shape.")
    missing = itertools.repeat(default.reshape(table.value_dims).tolist())
    return table.as_values(list(map(table.entries.get, keys.ravel().tolist(), missing)), keys.shape)


def _found_shape(table: Tensor, keys: Tensor, default: Tensor) -> Dims:
    return rules.ranked(keys) + _value_dims(table.op)


def _export(table: _Table) -> list[Array]:
    entries = table.entries.copy()
    keys = np.array(list(entries), table.key_dtype.numpy)
    return [keys, table.as_values(list(entries.values()), keys.shape)]


def _remove(table: _Table, keys: Array) -> None:
    for key in keys.ravel().tolist():
        table.entries.pop(key, None)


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


define_object("HashTable MutableHashTable MutableHashTableOfTensors MutableDenseHashTable", _Table)
define_twins("LookupTableFind", _find, _found_shape, stateful=False)
define_twins("LookupTableSize", lambda table: len(table.entries), rules.scalar, stateful=False)
define_twins("LookupTableExport", _export, lambda table: [(None,), (None, *_value_dims(table.op))])
define_twins(
    "LookupTableImport InitializeTable", lambda table, *data: table.fill(table.pairs(*data))
)
define_twins("LookupTableInsert", lambda table, *data: table.entries.update(table.pairs(*data)))
define_twins("LookupTableRemove", _remove)
define_twins("InitializeTableFromTextFile", _load)
