"""Removed methods. They are put on the real classes, but only old code can get at them."""

from __future__ import annotations

import functools
import inspect
import sys
from typing import Any

import numpy as np

from tf1compat.launcher.old import operations
from tf1compat.launcher.ownership import is_old


class _ForOldCode:
    def __init__(self, name: str, function: Any, current: Any) -> None:
        self._name, self._function, self._current = name, function, current

    def __get__(self, instance: Any, owner: type) -> Any:
        caller = sys._getframe(1).f_globals
        if instance is not None and (is_old(caller) or caller is vars(operations)):
            return self._function.__get__(instance, owner)
        if self._current is None:
            raise AttributeError(f"{owner.__name__!r} object has no attribute {self._name!r}")
        return self._current.__get__(instance, owner)


def restore(owner: type, **methods: Any) -> None:
    """Each of `methods` is a function or a property."""
    for name, function in methods.items():
        setattr(owner, name, _ForOldCode(name, function, inspect.getattr_static(owner, name, None)))


def for_old_code(owner: type, name: str) -> Any:
    """The function that old code gets under this name."""
    found = inspect.getattr_static(owner, name)
    return found._function if isinstance(found, _ForOldCode) else found


@functools.cache
def restore_numpy() -> None:
    np.set_printoptions(legacy="1.21")  # [0.5] rather than [np.float32(0.5)]


def restore_matplotlib() -> None:
    """LaTeX preambles were lists of lines."""
    import matplotlib

    for key in ("pgf.preamble", "text.latex.preamble"):
        matplotlib.rcParams.validate[key] = lambda x: x if isinstance(x, str) else "\n".join(x)


def restore_sparse() -> None:
    from scipy.sparse import spmatrix

    restore(spmatrix, A=property(lambda matrix: matrix.toarray()))


def restore_vectorizers() -> None:
    from sklearn.feature_extraction.text import CountVectorizer

    restore(CountVectorizer, get_feature_names=lambda self: self.get_feature_names_out().tolist())
