"""Builds and searches syntax trees."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
LARGEST_REPEATED = 120  # Nodes in an expression that both sides of a test may hold.


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def store(name: str) -> ast.Name:
    return ast.Name(name, ast.Store())


def call(module: str, function: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(load(module), function, ast.Load()), list(args), [])


def has_type(value: ast.expr, types: str) -> ast.Compare:
    """A test against one of the sets in `operations`. Programs often rebind the name `type`."""
    return ast.Compare(ast.Attribute(value, "__class__", ast.Load()), [ast.In()], [load(types)])


def contains(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(each, kinds) for each in ast.walk(node))


def size(node: ast.AST) -> int:
    return sum(1 for _ in ast.walk(node))


def in_scope(node: ast.AST) -> Iterator[Any]:
    """The nodes under this one, without the insides of nested scopes."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, SCOPES):
            yield from in_scope(child)


def after_preamble(body: list[ast.stmt]) -> int:
    """The first place for a statement: after the docstring and imports from `__future__`."""
    for index, node in enumerate(body):
        match node:
            case ast.ImportFrom("__future__") | ast.Expr(ast.Constant(str())):
                continue
        return index
    return len(body)
