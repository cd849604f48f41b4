"""Which of pandas' objects shared their data before version 3, in which none does.

A column belonged to its table, so changing it changed the table. Slices and rows were views too,
and the results of most methods were copies.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tf1compat.errors import unsupported
from tf1compat.launcher.old.methods import for_old_code, restore

_Method = Callable[..., Any]
_COPYING = """
add_prefix add_suffix assign astype bfill clip drop drop_duplicates dropna ffill fillna filter
infer_objects interpolate join mask merge reindex rename replace reset_index round select_dtypes
set_index shift sort_index sort_values take where"""
_WRITING = "__iadd__ __ifloordiv__ __imul__ __ipow__ __isub__ __itruediv__ __setitem__ update"
_WRITING_IN_PLACE = "bfill clip ffill fillna interpolate mask replace where".split()


class _Origin(NamedTuple):
    table: Callable[[], Any]  # A weak reference.
    column: Any  # None for a slice or a row.
    address: int


_origins: dict[int, _Origin] = {}


def _address(column: Any) -> int:
    """Of a column's data. It changes when the table's column is replaced."""
    is_numpy = isinstance(getattr(column, "dtype", None), np.dtype)
    return np.asarray(column).__array_interface__["data"][0] if is_numpy else 0


def _taken(part: Any, table: Any, column: Any = None) -> Any:
    _origins[id(part)] = _Origin(weakref.ref(table), column, _address(part))
    weakref.finalize(part, _origins.pop, id(part), None)
    return part


def _write(part: Any, change: Callable[[], Any]) -> Any:
    origin = _origins.get(id(part))
    if origin is None or (table := origin.table()) is None:
        return change()
    if origin.column is None:
        raise unsupported(
            "writing to a row or a slice of a table with pandas 3, which leaves the table as it is",
            "Run `tf1compat install pandas` for pandas 2, or write to `table.loc[rows, columns]`.",
        )
    if origin.column not in table or _address(table[origin.column]) != origin.address:
        return change()
    result = change()
    _write(table, lambda: table.__setitem__(origin.column, part.array))
    _origins[id(part)] = origin._replace(address=_address(table[origin.column]))
    return result


def _selected(part: Any, table: Any, key: Any, columns: bool = False) -> Any:
    """The result of indexing a table."""
    if not isinstance(part, pd.DataFrame | pd.Series):
        return part
    keys = key if isinstance(key, tuple) and not columns else (key,)
    if not all(isinstance(each, slice) or pd.api.types.is_scalar(each) for each in keys):
        return part.copy()
    if part.ndim < table.ndim and (columns or (keys[1:] and keys[0] == slice(None))):
        return _taken(part, table, part.name)
    is_mixed_row = part.ndim < table.ndim and not isinstance(keys[0], slice)
    return part if is_mixed_row and table.dtypes.nunique() > 1 else _taken(part, table)


def _reading(today: _Method) -> _Method:
    return lambda table, key: _selected(today(table, key), table, key, columns=True)


def _locating(today: _Method) -> _Method:
    return lambda indexer, key: _selected(today(indexer, key), indexer.obj, key)


def _writing(today: _Method, owner: Callable[[Any], Any] = lambda self: self) -> _Method:
    return lambda self, *args: _write(owner(self), lambda: today(self, *args))


def _copying(today: _Method, writes: bool = False) -> _Method:
    def method(self: Any, *args: Any, **options: Any) -> Any:
        if not options.get("inplace"):
            return today(self, *args, **options).copy()
        if writes:
            _write(self, lambda: today(self, *args, **options))
        else:
            today(self, *args, **options)
            _origins.pop(id(self), None)

    return method


def _rows(today: _Method) -> _Method:
    def method(table: Any) -> Any:
        is_view = table.dtypes.nunique() == 1
        return ((label, _taken(row, table) if is_view else row) for label, row in today(table))

    return method


def restore_sharing() -> None:
    table = pd.DataFrame()
    for name in ("__getitem__", "__getattr__"):
        restore(pd.DataFrame, **{name: _reading(for_old_code(pd.DataFrame, name))})
    restore(pd.DataFrame, iterrows=_rows(pd.DataFrame.iterrows))
    for indexer in map(type, (table.loc, table.iloc)):
        restore(indexer, __getitem__=_locating(for_old_code(indexer, "__getitem__")))
    for indexer in map(type, (table.loc, table.iloc, table.at, table.iat)):
        restore(
            indexer, __setitem__=_writing(for_old_code(indexer, "__setitem__"), lambda x: x.obj)
        )
    restore(
        pd.Series, **{name: _writing(for_old_code(pd.Series, name)) for name in _WRITING.split()}
    )
    for owner in (pd.DataFrame, pd.Series):
        for name in filter(lambda name: hasattr(owner, name), _COPYING.split()):
            restore(owner, **{name: _copying(for_old_code(owner, name), name in _WRITING_IN_PLACE)})
