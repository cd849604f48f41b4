"""h5py as it was before version 3: a string comes back as the type that it was stored from."""

from __future__ import annotations

import os
from typing import Any

import h5py
import numpy as np

from tf1compat.launcher.old.keywords import Renaming
from tf1compat.launcher.old.methods import restore


def _encoding(dtype: np.dtype) -> str | None:
    """That of strings of varying length, which is "ascii" for those stored from bytes."""
    strings = h5py.check_string_dtype(dtype)
    return strings.encoding if strings and strings.length is None else None


def _attribute(attributes: Any, name: str) -> Any:
    value = attributes[name]
    if _encoding(attributes.get_id(name).dtype) != "ascii":
        return value
    return np.frompyfunc(lambda text: text.encode("utf-8", "surrogateescape"), 1, 1)(value)


def _set(attributes: Any, name: str, value: Any) -> None:
    """A list of bytes was stored as strings of one length."""
    is_names = isinstance(value, list | tuple) and all(isinstance(x, bytes) for x in value)
    attributes[name] = np.asarray(value) if is_names else value


def _get(attributes: Any, name: str, default: Any = None) -> Any:
    return _attribute(attributes, name) if name in attributes else default


def _items(attributes: Any) -> list[tuple[str, Any]]:
    return [(name, _attribute(attributes, name)) for name in attributes]


def _read(dataset: Any, key: Any = ()) -> Any:
    return (dataset.asstr() if _encoding(dataset.dtype) == "utf-8" else dataset)[key]


def _open(name: Any, mode: str | None = None, *args: Any, **options: Any) -> Any:
    """Without a mode, a file was opened for writing if it could be."""
    if mode is None and isinstance(name, str | os.PathLike):
        if os.access(name, os.W_OK) or not os.path.exists(name):
            try:
                return h5py.File(name, "a", *args, **options)
            except OSError:  # It is open for reading elsewhere.
                pass
    return h5py.File(name, mode or "r", *args, **options)


class _File(Renaming):
    __call__ = staticmethod(_open)


File = _File("h5py:File", {})


def restore_methods() -> None:
    restore(h5py.AttributeManager, __getitem__=_attribute, __setitem__=_set, get=_get, items=_items)
    restore(h5py.Dataset, __getitem__=_read, value=property(_read))
