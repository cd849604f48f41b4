"""Which calls of the user's functions, and which rounds of their loops, built each op."""

from __future__ import annotations

import ast
import contextlib
import functools
import inspect
import os
import sys
import sysconfig
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any
from unittest import mock

from tf1compat import errors
from tf1compat.graph.nodes import Operation
from tf1compat.migrate.export import settings, syntax

_LIBRARIES = (
    "<frozen",
    os.path.dirname(errors.__file__) + os.sep,
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")),
)


@dataclass(eq=False)
class Invocation:
    """One call of a function, one round of a loop, or one name scope of a graph file."""

    kind: Hashable  # Equal for those that ran the same code.
    name: str
    is_function: bool = False
    arguments: dict[str, Any] = field(default_factory=dict)  # As it built its first op.
    frame: FrameType | None = None


class Paths(dict[Operation, tuple[Invocation, ...]]):
    """For each op of a graph, from the outermost invocation to the innermost."""


def path_of(op: Operation) -> tuple[Invocation, ...]:
    return op.graph.attachment(Paths).get(op, ())


@functools.cache
def _loops_around(file: str, first: int, line: int) -> list[tuple[int, list[str]]]:
    """The line and the variables of each `for` of the function that starts at `first`."""
    loops = (node for node in syntax.nodes_of(file) if isinstance(node, ast.For))
    return [
        (loop.lineno, [x.id for x in ast.walk(loop.target) if isinstance(x, ast.Name)])
        for loop in loops
        if first <= loop.lineno < loop.body[0].lineno <= line <= (loop.body[-1].end_lineno or 0)
    ]


def _invocations(frame: FrameType, known: dict[Any, Invocation]) -> Iterator[Invocation]:
    code = frame.f_code
    *owners, name = code.co_qualname.split(".")
    name = owners[-1] if owners and name in ("__init__", "__call__", "call") else name
    if name.isidentifier():
        if frame not in known:
            names, _, _, local = inspect.getargvalues(frame)
            known[frame] = Invocation(code, name, True, {n: local.get(n) for n in names}, frame)
        yield known[frame]
    key: Any = frame
    for line, targets in _loops_around(code.co_filename, code.co_firstlineno, frame.f_lineno):
        local = frame.f_locals
        key = key, line, *(id(local.get(target)) for target in targets)
        if key not in known:  # Its copy of the locals keeps those ids from being used again.
            label = f"{name}_layer" if name.isidentifier() else "block"
            known[key] = Invocation((code, line), label, False, dict(local), frame)
        yield known[key]


@contextlib.contextmanager
def noted() -> Iterator[None]:
    """While this lasts, new ops get their paths, and constants their settings."""
    build, known, tracer = Operation.__init__, dict[Any, Invocation](), settings.Tracer()

    def build_and_note(op: Operation, *arguments: Any) -> None:
        build(op, *arguments)
        frames: list[FrameType] = []
        ours, frame = [], sys._getframe()
        while frame.f_back and (frame := frame.f_back):
            frames += [frame] * (not frame.f_code.co_filename.startswith(_LIBRARIES))
            ours += [frame] * (not frames)
        tracer.note(op, ours, frames)
        path = (each for frame in frames[::-1] for each in _invocations(frame, known))
        op.graph.attachment(Paths)[op] = tuple(path)

    with mock.patch.object(Operation, "__init__", build_and_note):
        yield
