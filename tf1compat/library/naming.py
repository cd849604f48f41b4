"""Makes a function that was built by another look as if it had been written out."""

from __future__ import annotations

from typing import Any


def named(function: Any, name: str, summary: str) -> Any:
    """`name` must be the one that its module keeps it under, or it will not pickle."""
    function.__name__ = function.__qualname__ = name
    function.__doc__ = summary
    return function
