"""Rewrites old code for what NumPy and Python 3 have changed since."""

from __future__ import annotations

import ast
import re
from typing import Any

from tf1compat.launcher.rewriting.arithmetic import Arithmetic, Scope
from tf1compat.launcher.rewriting.trees import (
    LARGEST_REPEATED,
    after_preamble,
    call,
    has_type,
    in_scope,
    load,
    size,
)

_ARRAY_METHODS = {"argsort", "clip", "itemset", "newbyteorder", "ptp", "tostring"}
_COMPILERS = re.compile(r"\b(n?jit|(gu)?vectorize|numba|script)\b")  # They cannot call our helpers.


class Rewriter(Arithmetic):
    # In the module's globals, the helpers travel with a function that cloudpickle sends away.
    prelude = "from tf1compat.launcher.old.operations import *"
    odd_keys = "__lists__"

    def visit_Module(self, node: ast.Module) -> ast.Module:
        self._visit_in(Scope(self.inference.names(node), takes_temporaries=True), node, "body")
        start = after_preamble(node.body)
        node.body[start:start] = ast.parse(self.prelude).body
        return ast.fix_missing_locations(node)

    def _visit_in(self, scope: Scope, node: Any, *fields: str) -> Any:
        outer, self.scope = self.scope, scope
        holder = ast.Module([], [])
        for field in fields:
            holder.body = getattr(node, field)
            setattr(node, field, self.generic_visit(holder).body)  # type: ignore[attr-defined]
        self.scope = outer
        return node

    def visit_FunctionDef(self, node: Any) -> Any:
        decorators = " ".join(map(ast.unparse, node.decorator_list))
        if _COMPILERS.search(decorators):
            return node
        inside = list(in_scope(node))
        is_watched = any(isinstance(x, ast.Name) and x.id in ("locals", "vars") for x in inside)
        self._visit_in(Scope(self.inference.names(node), not is_watched), node, "body")
        self._visit_in(self.scope, node.args, "defaults")
        yields = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in inside)
        if yields and "contextmanager" not in decorators:
            # Until Python 3.7, this exception ended a generator.
            start = after_preamble(node.body)
            handler = ast.ExceptHandler(load("StopIteration"), None, [ast.Return(None)])
            node.body[start:] = [ast.Try(node.body[start:], [handler], [], [])]
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.Lambda) -> Any:
        self._visit_in(self.scope, node.args, "defaults")
        return self._visit_in(Scope(), node, "body")

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        return self._visit_in(Scope(), node, "body")

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return self._visit_in(self.scope, node, "value")

    def visit_For(self, node: Any) -> Any:
        return self._visit_in(self.scope._replace(in_loop=True), node, *node._fields)

    visit_While = visit_For

    def visit_ListComp(self, node: Any) -> Any:
        plain = self.inference.within(node, self.scope.plain)
        self._visit_in(Scope(plain & self.scope.plain), node, "generators")
        results = ("key", "value") if isinstance(node, ast.DictComp) else ("elt",)
        return self._visit_in(Scope(plain, self.scope.takes_temporaries, True), node, *results)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def stand_in(self, value: ast.expr) -> ast.expr:
        """The value, or an object that acts as its type used to."""
        return ast.copy_location(call(self.helpers, "of", value), value)

    def may_be_odd(self, key: ast.expr) -> bool:
        return isinstance(key, ast.List | ast.ListComp | ast.Name | ast.Attribute) or (
            isinstance(key, ast.Call) and ast.unparse(key.func).endswith("list")
        )

    def is_plain_key(self, key: ast.expr) -> bool:
        return self.is_plain(key)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        """A list of sequences indexed as a tuple, and an array of one element was a number."""
        is_odd = self.may_be_odd(node.slice) and not self.is_plain_key(node.slice)
        self.generic_visit(node)
        value, key = node.value, node.slice
        if isinstance(node.ctx, ast.Store) and not is_odd and isinstance(value, ast.Name):
            node.value = ast.IfExp(has_type(value, "__lists__"), value, self.stand_in(value))
        elif isinstance(node.ctx, ast.Store) or (is_odd and not isinstance(key, ast.Name)):
            node.value = self.stand_in(value)
        elif is_odd and size(value) < LARGEST_REPEATED:
            node.value = ast.IfExp(has_type(key, self.odd_keys), self.stand_in(value), value)
        elif is_odd:
            node.value = self.stand_in(value)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        self.generic_visit(node)
        if node.attr in _ARRAY_METHODS and isinstance(node.ctx, ast.Load):
            node.value = self.stand_in(node.value)
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        are_plain = [self.is_plain(arg) or isinstance(arg, ast.Starred) for arg in node.args]
        self.generic_visit(node)
        match node.func:
            case ast.Name("sum" | "map"):
                node.func = call(self.helpers, "builtin", node.func)
            case (
                ast.Name("float" | "int" | "complex")
                | ast.Attribute(ast.Name("np" | "numpy"), "float" | "int")
                | ast.Attribute(ast.Name("math"))
            ):
                node.args = [x if plain else _number(x) for x, plain in zip(node.args, are_plain)]
        return node


def _number(value: ast.expr) -> ast.expr:
    converted = call("__old__", "number", value)
    is_name = isinstance(value, ast.Name)
    return ast.IfExp(has_type(value, "__plain__"), value, converted) if is_name else converted
