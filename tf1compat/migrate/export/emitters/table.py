"""An emitter is called like a kernel, on Values. It returns code, or a list for several outputs.

Inputs that decide a shape arrive as Python numbers and tuples.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from tf1compat.graph.nodes import Operation
from tf1compat.migrate.export.values import Value, lift, listed

EMITTERS: dict[str, Callable[..., Any]] = {}


class Unwritable(Exception):
    """Says what it is about an op that has no spelling."""


def emit(op_types: str, emitter: Callable[..., Any] | str) -> None:
    """Text is a format string, which takes the inputs by position and attributes by name."""

    def formatted(op: Operation, *inputs: Value) -> str:
        plain = {k: lift(v) for k, v in op.attrs.items() if isinstance(v, int | float | str)}
        return str(emitter).format(*inputs, **plain)

    for op_type in op_types.split():
        assert op_type not in EMITTERS, op_type
        EMITTERS[op_type] = formatted if isinstance(emitter, str) else emitter


def emits(op_types: str) -> Callable[[Any], Any]:
    def register(emitter: Any) -> Any:
        emit(op_types, emitter)
        return emitter

    return register


def _call(name: str, *inputs: Value) -> str:
    return f"{name}({listed(inputs)})"


def emit_calls(module: str, names: str) -> None:
    """Ops that are one call with the same arguments. `Asin=arcsin` gives another name."""
    for word in names.split():
        op_type, _, name = word.partition("=")
        call = f"{module}.{name or op_type.lower()}"
        emit(op_type, functools.partial(_call, call))


def options(**given: Any) -> str:
    """Keyword arguments, each as (value, default). One that has its default is left out."""

    def is_default(value: Any, default: Any) -> bool:
        if isinstance(value, Value):
            return value.constant is not None and value.known == default and not value.is_setting
        return bool(value == default)

    return "".join(
        f", {key}={lift(pair[0])}" for key, pair in given.items() if not is_default(*pair)
    )


def ranked(value: Value) -> int:
    if value.rank is None:
        raise Unwritable("the rank of its input is unknown. Give it one with set_shape")
    return value.rank
