"""Giving TensorFlow's names to functions that cannot get them from a `def`."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def snake_case(op_type: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", op_type).lower()


def named(function: Function, name: str, doc: str) -> Function:
    """Make a factory's closure a function of the module that is loading, so that it pickles.

    That module must bind it to `name`, which may be given as an op type.
    """
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_name not in ("<module>", "__getattr__"):
        frame = frame.f_back
    function.__module__, function.__doc__ = frame.f_globals["__name__"], doc
    function.__qualname__ = snake_case(name)
    return unshadowed(function)


def unshadowed(function: Function) -> Function:
    """Call `abs_` "abs": the underscore only keeps Python's own function within reach."""
    function.__name__ = function.__qualname__.rpartition(".")[2].removesuffix("_")
    names = {"co_name": function.__name__, "co_qualname": function.__qualname__}
    function.__code__ = function.__code__.replace(**names)  # type: ignore[arg-type]
    return function
