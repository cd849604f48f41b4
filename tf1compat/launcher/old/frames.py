"""pandas as it was before version 2."""

from __future__ import annotations

import functools
import numbers
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from tf1compat.launcher.old.methods import restore
from tf1compat.launcher.old.sharing import restore_sharing

_Method = Callable[..., Any]


def _base(self: Any) -> Any:
    """The class of pandas' own, since a user's subclass may have come here through `super`."""
    return pd.DataFrame if self.ndim == 2 else pd.Series


def read_csv(filepath_or_buffer: Any, *args: Any, **options: Any) -> Any:
    if args:
        (options["sep"],) = args
    if options.pop("delim_whitespace", False):
        options["sep"] = r"\s+"
    if not options.pop("error_bad_lines", True):
        options["on_bad_lines"] = "warn"
    if not options.pop("warn_bad_lines", True) and "on_bad_lines" in options:
        options["on_bad_lines"] = "skip"
    squeeze = options.pop("squeeze", False)
    table = _in_nanoseconds(pd.read_csv(filepath_or_buffer, **options))
    return table.squeeze("columns") if squeeze else table


def concat(objs: Any, axis: Any = 0, **options: Any) -> Any:
    return pd.concat(objs, axis=axis, **options).copy()


def _in_nanoseconds(value: Any) -> Any:
    """Times had no other unit, which shows when they are cast to numbers."""
    if isinstance(value, pd.DataFrame | pd.Series):
        value.index = _in_nanoseconds(value.index)
        if value.ndim == 1:
            return value.dt.as_unit("ns") if value.dtype.kind in "mM" else value
        for place, dtype in enumerate(value.dtypes):
            if dtype.kind in "mM":
                value.isetitem(place, value.iloc[:, place].dt.as_unit("ns"))
    return value.as_unit("ns") if hasattr(type(value), "as_unit") else value


def _making_times(function: Any) -> Any:
    return functools.update_wrapper(functools.partial(_times, function), function)


def _times(function: Any, /, *args: Any, **options: Any) -> Any:
    return _in_nanoseconds(function(*args, **options))


date_range, to_datetime, to_timedelta = map(
    _making_times, (pd.date_range, pd.to_datetime, pd.to_timedelta)
)


def _astype(self: Any, *args: Any, **options: Any) -> Any:
    return _base(self).astype(_in_nanoseconds(self.copy(deep=False)), *args, **options)


def _replace_text(self: Any, pat: Any, repl: Any, *args: Any, **options: Any) -> Any:
    """A pattern of more than one character was a regular expression."""
    if len(args) < 4:
        options.setdefault("regex", not isinstance(pat, str) or len(pat) > 1 or callable(repl))
    return self.replace(pat, repl, *args, **options)


def _value_counts(self: Any, *args: Any, **options: Any) -> Any:
    """The counts, and not their index, had the column's name."""
    return pd.Series.value_counts(self, *args, **options).rename(self.name).rename_axis(None)


def _groupby(self: Any, *args: Any, **options: Any) -> Any:
    return _base(self).groupby(self, *args, **{"observed": False, **options})


def _pct_change(
    self: Any, periods: int = 1, fill_method: str | None = "pad", **options: Any
) -> Any:
    filled = _fillna(self, method=fill_method) if fill_method else self
    return _base(self).pct_change(filled, periods, fill_method=None, **options)


def _stack(self: Any, level: Any = -1, dropna: bool = True) -> Any:
    stacked = pd.DataFrame.stack(self, level, future_stack=True)
    return stacked.dropna(how="all") if dropna else stacked


def _set_item(self: Any, key: Any, value: Any) -> None:
    """A fraction stored in one place of a column of integers was cut off."""
    if self.dtype.kind == "i" and isinstance(value, float) and np.isfinite(value):
        value = int(value) if np.isscalar(key) and key in self.index else value
    if isinstance(key, numbers.Integral) and self.index.inferred_type == "string":
        self.iloc[key] = value
    else:
        pd.Series.__setitem__(self, key, value)


get_dummies = functools.partial(pd.get_dummies, dtype=np.uint8)


def value_counts(values: Any, **options: Any) -> Any:
    return pd.Series(values).value_counts(**options)


def _values(self: Any) -> Any:
    """A view that can be written to."""
    return _writable(self.values)


def _to_numpy(self: Any, *args: Any, **options: Any) -> Any:
    return _writable(_base(self).to_numpy(self, *args, **options))


def _writable(array: Any) -> Any:
    if isinstance(array, np.ndarray) and array.dtype.kind in "mM":
        return array.astype(f"{array.dtype.kind}8[ns]")
    if isinstance(array, np.ndarray) and not array.flags.writeable:
        try:
            array.flags.writeable = True
        except ValueError:  # The memory itself is read-only.
            return array.copy()
    return array


def _item(self: Any, key: Any) -> Any:
    """A number was a position among labels that are text, and `[:, None]` gave an array."""
    if isinstance(key, numbers.Integral) and self.index.inferred_type == "string":
        return self.iloc[key]
    if isinstance(key, tuple) and any(part is None for part in key) and self.index.nlevels == 1:
        return self.to_numpy()[key]
    return pd.Series.__getitem__(self, key)


def _as_matrix(self: Any, columns: Any = None) -> np.ndarray:
    return (self if columns is None else self[columns]).to_numpy(copy=True)


def _append(self: Any, other: Any, ignore_index: bool = False, **options: Any) -> Any:
    others = other if isinstance(other, list | tuple) else [other]
    if self.ndim == 2:
        others = [x if isinstance(x, pd.DataFrame) else pd.DataFrame([x]) for x in others]
    return pd.concat([self, *others], ignore_index=ignore_index, **options)


def _fillna(self: Any, value: Any = None, method: str | None = None, **options: Any) -> Any:
    if method is None:
        filled = _base(self).fillna(self, value, **options)
        return None if options.get("inplace") else filled.infer_objects()
    return (self.ffill if method in ("ffill", "pad") else self.bfill)(**options)


def _replace(self: Any, *args: Any, **options: Any) -> Any:
    """Text that was all replaced by numbers made a numeric column."""
    result = _base(self).replace(self, *args, **options)
    if not options.get("inplace"):
        return result.infer_objects()
    self._update_inplace(self.infer_objects())


def _by_position(name: str, *keywords: str) -> _Method:
    def method(self: Any, *args: Any, **options: Any) -> Any:
        named = dict(zip(keywords[: len(args)], args, strict=True))
        return getattr(_base(self), name)(self, **named, **options)

    return method


def _skipping_text(today: _Method) -> _Method:
    def method(self: Any, *args: Any, **options: Any) -> Any:
        try:
            return today(self, *args, **options)
        except (TypeError, ValueError):
            if "numeric_only" in options:
                raise
        return today(self, *args, numeric_only=True, **options)

    return method


def restore_methods() -> None:
    with warnings.catch_warnings(action="ignore"):  # pandas deprecates the option.
        pd.set_option("future.infer_string", False)  # Columns of text held objects of any type.
    for owner in (pd.DataFrame, pd.api.typing.DataFrameGroupBy):
        for name in ("corr", "mean", "median", "std", "var"):
            restore(owner, **{name: _skipping_text(getattr(owner, name))})
    restore(pd.DataFrame, applymap=pd.DataFrame.map)
    restore(pd.DataFrame, pivot=_by_position("pivot", "index", "columns", "values"))
    restore(pd.DataFrame, stack=_stack)
    restore(pd.Series, __getitem__=_item, __setitem__=_set_item, value_counts=_value_counts)
    restore(pd.Series.str, replace=_replace_text)
    positional = {name: _by_position(name, "axis") for name in ("all", "any", "sort_index")}
    positional["drop"] = _by_position("drop", "labels", "axis")
    positional["dropna"] = _by_position("dropna", "axis", "how")
    for owner in (pd.DataFrame, pd.Series):
        restore(owner, values=property(_values), fillna=_fillna, replace=_replace, **positional)
        restore(owner, append=_append, as_matrix=_as_matrix, iteritems=owner.items)
        restore(owner, astype=_astype, to_numpy=_to_numpy, groupby=_groupby, pct_change=_pct_change)
    if int(pd.__version__.partition(".")[0]) >= 3:
        restore_sharing()
