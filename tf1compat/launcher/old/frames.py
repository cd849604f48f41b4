"""pandas as it was before version 2."""

from __future__ import annotations

import functools
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from tf1compat.launcher.old.methods import restore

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
    table = pd.read_csv(filepath_or_buffer, **options)
    return table.squeeze("columns") if squeeze else table


def concat(objs: Any, axis: Any = 0, **options: Any) -> Any:
    return pd.concat(objs, axis=axis, **options)


get_dummies = functools.partial(pd.get_dummies, dtype=np.uint8)


def value_counts(values: Any, **options: Any) -> Any:
    return pd.Series(values).value_counts(**options)


def _values(self: Any) -> Any:
    """A view that can be written to."""
    array = self.values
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
        return _base(self).fillna(self, value, **options)
    return (self.ffill if method in ("ffill", "pad") else self.bfill)(**options)


def _replace(self: Any, *args: Any, **options: Any) -> Any:
    """Text that was all replaced by numbers made a numeric column."""
    result = _base(self).replace(self, *args, **options)
    return result if options.get("inplace") else result.infer_objects()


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
    pd.set_option("future.infer_string", False)  # Columns of text held objects of any type.
    for owner in (pd.DataFrame, pd.api.typing.DataFrameGroupBy):
        for name in ("corr", "mean", "median", "std", "var"):
            restore(owner, **{name: _skipping_text(getattr(owner, name))})
    restore(pd.DataFrame, applymap=pd.DataFrame.map)
    restore(pd.DataFrame, pivot=_by_position("pivot", "index", "columns", "values"))
    restore(pd.Series, __getitem__=_item)
    positional = {name: _by_position(name, "axis") for name in ("all", "any", "sort_index")}
    positional["drop"] = _by_position("drop", "labels", "axis")
    positional["dropna"] = _by_position("dropna", "axis", "how")
    for owner in (pd.DataFrame, pd.Series):
        restore(owner, values=property(_values), fillna=_fillna, replace=_replace, **positional)
        restore(owner, append=_append, as_matrix=_as_matrix, iteritems=owner.items)
