"""Recognizes a line that asks for an old name only to learn whether TensorFlow still has it."""

from __future__ import annotations

import ast
import functools
import linecache
import re

from tf1compat.errors import SourceLine

_MAY_BE_ABSENCE = re.compile(r"\b(AttributeError|ImportError|Exception)\b|^$")


@functools.cache
def is_probe(line: SourceLine) -> bool:
    """Whether it uses `hasattr`, or is in a `try` whose handler turns to TensorFlow instead."""
    if "hasattr(" in linecache.getline(*line):
        return True
    return any(line.number in span for span in _tried(line.file))


@functools.cache
def _tried(file: str) -> list[range]:
    try:
        nodes = ast.walk(ast.parse("".join(linecache.getlines(file))))
    except SyntaxError:
        return []
    return [
        range(node.lineno, node.handlers[0].lineno)
        for node in nodes
        if isinstance(node, ast.Try) and any(map(_is_fallback, node.handlers))
    ]


def _is_fallback(handler: ast.ExceptHandler) -> bool:
    caught = ast.unparse(handler.type) if handler.type else ""
    instead = re.search(r"\b(tf|tensorflow)\.(?!logging|errors)", ast.unparse(handler.body))  # type: ignore[arg-type]
    return bool(instead and _MAY_BE_ABSENCE.search(caught))
