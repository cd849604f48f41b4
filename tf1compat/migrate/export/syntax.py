"""Reading the script's source."""

from __future__ import annotations

import ast
import functools
import linecache
from types import FrameType
from typing import Any


@functools.cache
def nodes_of(file: str) -> list[ast.AST]:
    """Outer ones come first. A Python 2 file has none that we can read."""
    try:
        return [*ast.walk(ast.parse("".join(linecache.getlines(file))))]
    except SyntaxError:
        return []


@functools.cache
def _statements(file: str) -> dict[int, ast.stmt]:
    found: dict[int, ast.stmt] = {}
    for node in (node for node in nodes_of(file) if isinstance(node, ast.stmt)):
        for line in range(node.lineno, (node.end_lineno or 0) + 1):
            is_shared = line in found and not hasattr(found[line], "body")  # After a semicolon.
            found[line] = ast.Pass() if is_shared else node
    return found


def statement_at(file: str, line: int) -> ast.stmt | None:
    """The innermost one."""
    return _statements(file).get(line)


def names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def last_name(node: Any) -> str:
    """`c`, of `c`, `a.b.c` or `a["c"]`."""
    if isinstance(node, ast.Subscript):
        return str(getattr(node.slice, "value", ""))
    return getattr(node, "id", getattr(node, "attr", ""))


def assignment_of(target: ast.expr, frame: FrameType) -> Any:
    """What the frame's function last assigns to this name above its current line, or None."""
    code, text = frame.f_code, ast.unparse(target)
    for line in range(frame.f_lineno - 1, code.co_firstlineno - 1, -1):
        statement = statement_at(code.co_filename, line)
        if isinstance(statement, ast.Assign) and text in map(ast.unparse, statement.targets):
            return statement.value
    return None
