"""Rewrites old code for what NumPy and Python 3 have changed since."""

from __future__ import annotations

import ast
import copy
import re
from typing import Any

from tf1compat.launcher.rewriting.arithmetic import Arithmetic, Scope
from tf1compat.launcher.rewriting.trees import (
    LARGEST_REPEATED,
    SCOPES,
    after_preamble,
    call,
    has_type,
    in_scope,
    load,
    size,
)

_ARRAY_METHODS = {"argsort", "clip", "itemset", "newbyteorder", "ptp", "tostring"}
_COMPILERS = re.compile(r"\b(n?jit|(gu)?vectorize|numba|script)\b")  # They cannot call our helpers.
_NOT_COPIED = (*SCOPES, ast.For, ast.While, ast.comprehension, ast.Global, ast.Nonlocal, ast.Delete)
_LARGEST_COPIED = 1000  # Nodes.


class Rewriter(Arithmetic):
    # In the module's globals, the helpers travel with a function that cloudpickle sends away.
    prelude = "from tf1compat.launcher.old.operations import *"

    def visit_Module(self, node: ast.Module) -> ast.Module:
        self._visit_in(Scope(takes_temporaries=True), node, "body")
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
        self._visit_in(Scope(self.inference.locals_of(node), not is_watched), node, "body")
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
        """An innermost loop gets a copy without tests, for when its variables start out plain."""
        scope = self.scope._replace(in_loop=True)
        plain = self.inference.operands(node, scope.plain)
        is_simple = not node.orelse and not any(isinstance(x, _NOT_COPIED) for x in in_scope(node))
        if plain <= scope.plain or not is_simple or size(node) > _LARGEST_COPIED:
            return self._visit_in(scope, node, *node._fields)
        unset = _set_first(node) | scope.plain
        quick = copy.deepcopy(node)
        if isinstance(node, ast.For):  # This is evaluated before any trip has set a variable.
            self._visit_in(scope, quick, "iter")
        fields = [field for field in node._fields if field != "iter"]
        self._visit_in(scope._replace(plain=plain), quick, *fields)
        tests = [f"{name}.__class__ in __plain__" for name in sorted(plain - unset)]
        if not tests or not scope.takes_temporaries:
            return self._visit_in(scope, node, *node._fields) if tests else quick
        chosen = self.temporary()
        code = f"try: {chosen} = {' and '.join(tests)}\nexcept NameError: {chosen} = False"
        (test,) = ast.parse(code).body
        for each in ast.walk(test):
            ast.copy_location(each, node)
        general = self._visit_in(scope, node, *node._fields)
        return [test, ast.copy_location(ast.If(load(chosen), [quick], [general]), node)]

    visit_While = visit_For

    def visit_If(self, node: Any) -> Any:
        self.generic_visit(node)
        node.test = self._condition(node.test)
        return node

    visit_IfExp = visit_If

    def _condition(self, test: ast.expr) -> ast.expr:
        match test:
            case ast.BoolOp():
                test.values = list(map(self._condition, test.values))
            case ast.UnaryOp(ast.Not()):
                test.operand = self._condition(test.operand)
            case ast.Name() | ast.Attribute() | ast.Subscript() if not self.is_plain(test):
                return _unless_plain("truth", test)
        return test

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
        is_store = isinstance(node.ctx, ast.Store)
        if is_store or is_odd:
            test = (
                self.is_unchanged(value, key, is_store) if size(value) < LARGEST_REPEATED else None
            )
            old = self.stand_in(value)
            node.value = ast.IfExp(test, value, old) if test else old
        return node

    def is_unchanged(self, value: ast.expr, key: ast.expr, is_store: bool) -> ast.expr | None:
        """A test that needs no call, and holds where indexing is as it was."""
        if isinstance(key, ast.Name) and not is_store:
            return ast.UnaryOp(ast.Not(), has_type(key, "__lists__"))
        return has_type(value, "__containers__") if isinstance(value, ast.Name) else None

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
                node.args = [
                    x if plain else _unless_plain("number", x)
                    for x, plain in zip(node.args, are_plain)
                ]
        return node


def _set_first(loop: Any) -> set[str]:
    """The variables to which each trip assigns before it can read them."""
    seen: set[str] = set()
    first = (
        {x.id for x in ast.walk(loop.target) if isinstance(x, ast.Name)}
        if isinstance(loop, ast.For)
        else set()
    )
    for node in [getattr(loop, "test", ast.Pass()), *loop.body]:
        read = node.value if isinstance(node, ast.Assign) else node
        seen |= {x.id for x in ast.walk(read) if isinstance(x, ast.Name)}
        first |= {x.id for x in getattr(node, "targets", ()) if isinstance(x, ast.Name)} - seen
    return first


def _unless_plain(helper: str, value: ast.expr) -> ast.expr:
    converted = call("__old__", helper, value)
    is_name = isinstance(value, ast.Name)
    return ast.IfExp(has_type(value, "__plain__"), value, converted) if is_name else converted
