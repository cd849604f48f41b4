"""Removed methods. They are put on the real classes, but only the user's code can get at them."""

from __future__ import annotations

import ctypes
import gc
import sys
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.launcher.ownership import is_users


class _ForUsers:
    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self._name, self._function = name, function

    def __get__(self, instance: Any, owner: type) -> Any:
        # On the class it is absent, as it is for everyone who lists the class's members.
        if instance is None or not is_users(sys._getframe(1).f_globals):
            raise AttributeError(f"{owner.__name__!r} object has no attribute {self._name!r}")
        return types.MethodType(self._function, instance)


def _restore(owner: type, **methods: Callable[..., Any]) -> None:
    # A class written in C refuses setattr, so this goes to the dictionary behind its read-only one.
    members = gc.get_referents(vars(owner))[0]
    for name, function in methods.items():
        members.setdefault(name, _ForUsers(name, function))
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


def restore_numpy() -> None:
    np.set_printoptions(legacy="1.21")  # [0.5] rather than [np.float32(0.5)]
    _restore(np.ndarray, tostring=np.ndarray.tobytes, ptp=np.ptp, itemset=_itemset)


def _itemset(array: np.ndarray, *args: Any) -> None:
    *index, value = args
    where = index[0] if len(index) == 1 else tuple(index)
    (array if isinstance(where, tuple) and where else array.flat)[where or 0] = value


def restore_pandas() -> None:
    import pandas as pd

    def as_matrix(self: Any, columns: Any = None) -> np.ndarray:
        return (self if columns is None else self[columns]).to_numpy(copy=True)

    def append(self: Any, other: Any, ignore_index: bool = False, **options: Any) -> Any:
        others = other if isinstance(other, list | tuple) else [other]
        if self.ndim == 2:
            others = [x if isinstance(x, pd.DataFrame) else pd.DataFrame([x]) for x in others]
        return pd.concat([self, *others], ignore_index=ignore_index, **options)

    for owner in (pd.DataFrame, pd.Series):
        _restore(owner, append=append, as_matrix=as_matrix, iteritems=owner.items)
