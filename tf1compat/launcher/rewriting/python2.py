"""Rewrites translated Python 2, whose strings were bytes and whose `/` floored integers."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

from tf1compat.launcher.rewriting.python3 import Rewriter
from tf1compat.launcher.rewriting.trees import call, has_type, load, store

_METHODS = """
count decode encode endswith find format get index join lstrip partition pop remove replace rfind
rindex rpartition rsplit rstrip setdefault sort split startswith strip write writelines"""


class Python2Rewriter(Rewriter):
    helpers = "__python2__"
    prelude = f"{Rewriter.prelude}; from tf1compat.launcher.python2.meanings import *"

    def __init__(self, module: ast.Module) -> None:
        super().__init__(module)
        outside = list(_outside_comprehensions(module))
        self._read_outside = {
            x.id for x in outside if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Load)
        }
        # Python forbids assigning to a name that a comprehension around or inside iterates with.
        self._outermost = {x for x in outside if isinstance(x, ast.ListComp) and not _is_nested(x)}
        imports = [x for x in module.body if isinstance(x, ast.ImportFrom)]
        self._lazy = {alias.name for x in imports for alias in x.names} & {"filter", "map"}
        self._floors = not any(
            x.module == "__future__" and "division" in (alias.name for alias in x.names)
            for x in imports
        )

    def is_native(self, op: ast.AST, left: ast.expr, right: ast.expr) -> bool:
        if isinstance(op, ast.Mod) and _is_constant(left, str):
            return "%s" not in left.value  # type: ignore[attr-defined]
        is_float = _is_constant(left, float) or _is_constant(right, float)
        return is_float or not (self._floors and isinstance(op, ast.Div))

    def function_for(self, op: ast.AST) -> str:
        return "div" if self._floors and isinstance(op, ast.Div) else super().function_for(op)

    def may_compare_differently(self, operand: ast.expr) -> bool:
        return not _is_constant(operand, int)

    def may_be_odd(self, key: ast.expr) -> bool:
        return not isinstance(key, ast.Slice | ast.Tuple)

    def is_plain_key(self, key: ast.expr) -> bool:
        return super().is_plain_key(key) and not _is_constant(key, str)

    def is_unchanged(self, value: ast.expr, key: ast.expr, is_store: bool) -> ast.expr | None:
        tests: list[ast.expr] = []
        if isinstance(key, ast.Name) and not is_store:
            tests.append(ast.UnaryOp(ast.Not(), has_type(key, "__odd_keys__")))
        if isinstance(value, ast.Name):
            tests.append(has_type(value, "__lists__"))
            if isinstance(key, ast.Name | ast.Constant):
                found = ast.Compare(key, [ast.In()], [value])
                tests.append(ast.BoolOp(ast.And(), [has_type(value, "__containers__"), found]))
        return ast.BoolOp(ast.Or(), tests) if tests[1:] else next(iter(tests), None)

    def visit_Compare(self, node: ast.Compare) -> Any:
        match node:
            case ast.Compare(ast.Subscript() as item, _, [ast.Constant(str())]):
                item.value = self.stand_in(item.value)  # An item of bytes was a string.
        if isinstance(node.ops[0], ast.In | ast.NotIn) and len(node.ops) == 1:
            found: ast.expr = call(
                self.helpers, "has", *map(self.visit, [node.left, *node.comparators])
            )
            found = ast.UnaryOp(ast.Not(), found) if isinstance(node.ops[0], ast.NotIn) else found
            return ast.copy_location(found, node)
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            node.comparators[-1] = self.stand_in(node.comparators[-1])
        return super().visit_Compare(node)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> Any:
        self.generic_visit(node)
        if node.name:  # Python 3 deletes this name when the handler ends.
            node.body.insert(0, ast.Assign([store(node.name)], load("__caught__")))
            node.name = "__caught__"
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        if any(getattr(member, "name", "") in ("__cmp__", "__eq__") for member in node.body):
            node.decorator_list.append(call(self.helpers, "comparable").func)
        return super().visit_ClassDef(node)

    def visit_For(self, node: ast.For) -> Any:
        node.iter = self._ordered(node.iter)
        return super().visit_For(node)

    def visit_comprehension(self, node: ast.comprehension) -> Any:
        node.iter = self._ordered(node.iter)
        return self.generic_visit(node)

    def visit_ListComp(self, node: ast.ListComp) -> Any:
        """Its variables outlived it."""
        super().visit_ListComp(node)
        for loop in (
            node.generators if node in self._outermost and self.scope.takes_temporaries else ()
        ):
            if isinstance(loop.target, ast.Name) and loop.target.id in self._read_outside:
                target, loop.target = loop.target, store(name := self.temporary())
                loop.ifs.insert(0, ast.List([ast.NamedExpr(target, load(name))], ast.Load()))
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        if isinstance(node.func, ast.Name) and node.func.id in self._lazy:
            return self.generic_visit(node)
        is_plain = self.is_plain(node)
        super().visit_Call(node)
        match node.func:
            case ast.Attribute(value, "items" | "keys" | "values") if not node.args:
                node.func.value = self._ordered(value)
            case ast.Attribute(value, name) if name in _METHODS.split():
                node.func = ast.copy_location(
                    call(self.helpers, "method", value, ast.Constant(name)), node.func
                )
            case ast.Name("enumerate" | "iter" | "list" | "tuple" | "zip"):
                node.args = list(map(self._ordered, node.args))
            case ast.Name("max" | "min") if is_plain:
                pass
            case ast.Name("filter" | "max" | "min" | "ord" | "print" | "str"):
                node.func = call(self.helpers, "builtin", node.func)
        return node

    def _ordered(self, value: ast.expr) -> ast.expr:
        may_be_dict = isinstance(
            value, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.Dict
        )
        is_counting = isinstance(value, ast.Call) and ast.unparse(value.func) in (
            "range",
            "enumerate",
        )
        return call(self.helpers, "ordered", value) if may_be_dict and not is_counting else value


def _outside_comprehensions(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            yield from _outside_comprehensions(child)


def _is_nested(node: ast.ListComp) -> bool:
    loops = [each for each in ast.walk(node) if isinstance(each, ast.comprehension)]
    return len(loops) > len(node.generators) or not all(
        isinstance(x.target, ast.Name) for x in loops
    )


def _is_constant(node: ast.expr, kind: type) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, kind)
