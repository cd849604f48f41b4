"""Finds expressions that can only be Python's own numbers or text, and so need no rewriting."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Set
from typing import Any

from tf1compat.launcher.rewriting.trees import SCOPES, in_scope

_ALWAYS_PLAIN = {"float", "int", "len", "ord"}
_PLAIN_FROM_PLAIN = {"abs", "max", "min", "round"}


class Inference:
    def __init__(self, module: ast.Module) -> None:
        nodes = list(ast.walk(module))
        self.shared = {
            n for x in nodes if isinstance(x, ast.Global | ast.Nonlocal) for n in x.names
        }
        self.shared |= {x.target.id for x in nodes if isinstance(x, ast.NamedExpr)}
        self._rebound = {name for node in nodes if (name := _bound_by(node))}
        self._rebound -= {x.names[0].name for x in nodes if isinstance(x, ast.Import)}

    def is_plain(self, node: ast.AST | None, names: Set[str]) -> bool:
        match node:
            case ast.Constant(value):
                return isinstance(value, int | float | str)
            case ast.Name(name):
                return name in names
            case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
                return self.is_plain(left, names) and self.is_plain(right, names)
            case ast.UnaryOp(_, operand):
                return self.is_plain(operand, names)
            case ast.Call(ast.Name(name), args, []) if name not in self._rebound:
                are_plain = all(self.is_plain(arg, names) for arg in args)
                return name in _ALWAYS_PLAIN or (name in _PLAIN_FROM_PLAIN and are_plain)
            case ast.Call(ast.Attribute(ast.Name("math"), name)):
                return "math" not in self._rebound and name != "prod"
        return False

    def locals_of(self, function: ast.AST) -> frozenset[str]:
        """The variables that are only ever given plain values."""
        return self._lasting(function, set())

    def operands(self, loop: ast.AST, names: frozenset[str]) -> frozenset[str]:
        """The variables that a loop computes with and, if they start out plain, keeps so."""
        computing = (
            x for x in in_scope(loop) if isinstance(x, ast.BinOp | ast.AugAssign) or _is_ordering(x)
        )
        children = (child for node in computing for child in ast.iter_child_nodes(node))
        return self._lasting(loop, names | {x.id for x in children if isinstance(x, ast.Name)})

    def _lasting(self, code: ast.AST, assumed: Set[str]) -> frozenset[str]:
        values = dict(pair for node in (code, *in_scope(code)) for pair in self._assigned(node))
        sources: dict[str, list[Any]] = {name: [] for name in assumed}
        for node in in_scope(code):
            if name := _bound_by(node):
                sources.setdefault(name, []).append(values.get(node))
        names = sources.keys() - self.shared
        while lost := {n for n in names if not all(self.is_plain(x, names) for x in sources[n])}:
            names -= lost
        return frozenset(names)

    def within(self, comprehension: Any, names: frozenset[str]) -> frozenset[str]:
        for loop in comprehension.generators:
            names -= {x.id for x in ast.walk(loop.target) if isinstance(x, ast.Name)}
            names |= {x.id for x in self._counters(loop) if isinstance(x, ast.Name)}
        return names

    def _assigned(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(items)) if len(targets) == len(items):
                yield from zip(targets, items)
            case ast.Assign(targets, value):
                yield from ((target, value) for target in targets)
            case ast.AugAssign(target, _, value):
                yield target, value
            case ast.For():
                yield from ((target, ast.Constant(0)) for target in self._counters(node))

    def _counters(self, loop: ast.For | ast.comprehension) -> list[ast.expr]:
        match loop.target, loop.iter:
            case target, ast.Call(ast.Name("range")) if "range" not in self._rebound:
                return [target]
            case ast.Tuple([target, _]), ast.Call(ast.Name("enumerate")):
                return [target]
        return []


def _is_ordering(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) and not isinstance(
        node.ops[0], ast.In | ast.NotIn | ast.Is | ast.IsNot
    )


def _bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store()) | ast.arg(name):
            return name
        case ast.alias(name, alias):
            return alias or name
    named = (*SCOPES, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)
    return getattr(node, "name", None) if isinstance(node, named) else None
