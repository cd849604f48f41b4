"""Removed methods. They are put on the real classes, but only the user's code can get at them."""

from __future__ import annotations

import ctypes
import functools
import gc
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.launcher.ownership import is_old

_FIELDS_BEFORE_FLAGS, _IMMUTABLE_TYPE = 19, 1 << 8  # As in CPython's PyTypeObject.


class _ForUsers:
    def __init__(self, name: str, function: Any, current: Any) -> None:
        self._name, self._function, self._current = name, function, current

    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is not None and is_old(sys._getframe(1).f_globals):
            return self._function.__get__(instance, owner)
        if self._current is None:
            raise AttributeError(f"{owner.__name__!r} object has no attribute {self._name!r}")
        return self._current.__get__(instance, owner)


def restore(owner: type, **methods: Any) -> None:
    """Each of `methods` is a function or a property."""
    # A class written in C refuses setattr, so this goes to the dictionary behind its read-only one.
    members = gc.get_referents(vars(owner))[0]
    for name, function in methods.items():
        members[name] = _ForUsers(name, function, getattr(owner, name, None))
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


@functools.cache
def restore_numpy() -> None:
    np.set_printoptions(legacy="1.21")  # [0.5] rather than [np.float32(0.5)]
    restore(
        np.ndarray,
        tostring=np.ndarray.tobytes,
        ptp=lambda *a, **k: np.ptp(*a, **k),
        itemset=_itemset,
    )
    _convert_single_elements()


def _convert_single_elements() -> None:
    """`float(a)`, `int(a)` and `"%f" % a` took an array of one element, whatever its rank."""

    def lenient(strict: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def convert(array: np.ndarray) -> Any:
            is_number = array.ndim and array.size == 1 and is_old(sys._getframe(1).f_globals)
            return strict(np.asarray(array).reshape(()) if is_number else array)

        return convert

    # Python finds these in C slots, which only setattr updates, so the class is unlocked for that.
    offset = object.__basicsize__ + _FIELDS_BEFORE_FLAGS * ctypes.sizeof(ctypes.c_void_p)
    flags = ctypes.c_ulong.from_address(id(np.ndarray) + offset)
    assert flags.value == np.ndarray.__flags__
    flags.value &= ~_IMMUTABLE_TYPE
    for name in ("__float__", "__int__"):
        setattr(np.ndarray, name, lenient(getattr(np.ndarray, name)))
    flags.value |= _IMMUTABLE_TYPE


def _itemset(array: np.ndarray, *args: Any) -> None:
    *index, value = args
    where = index[0] if len(index) == 1 else tuple(index)
    (array if isinstance(where, tuple) and where else array.flat)[where or 0] = value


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
