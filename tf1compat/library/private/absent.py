"""Names that a library needs in order to be imported. Each raises an error when it is used."""

from __future__ import annotations

import functools
from typing import Any

from tf1compat.errors import unsupported


class _Absent(type):
    """Such a class can be a base, or the kind in `isinstance`, but nothing can be made of it."""

    def __call__(cls, *_: Any, **__: Any) -> Any:
        raise unsupported(next(base for base in cls.mro() if base.__module__ == __name__).__name__)


@functools.cache
def __getattr__(name: str) -> type:
    if name.startswith("__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _Absent(name, (), {"__doc__": "Raises an error when used.", "__module__": __name__})
