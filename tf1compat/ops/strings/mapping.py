"""Ops that apply a Python function to each string."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules


def each(function: Callable[..., Any], *arrays: Array) -> Array:
    """An object array of the function's results. The arrays broadcast."""
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), object)


def define_each(op_types: str, function: Callable[..., Any], shape: Any = rules.same) -> None:
    """`function` takes one element of each input, and attributes as a kernel does."""

    @functools.wraps(function)
    def kernel(*arrays: Array, **attrs: Any) -> Array:
        return each(functools.partial(function, **attrs), *arrays)

    define(op_types, kernel, shape, host=True)


def as_text(data: bytes) -> str:
    """Bytes that are not UTF-8 survive the way back through `as_bytes`."""
    return data.decode(errors="surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
