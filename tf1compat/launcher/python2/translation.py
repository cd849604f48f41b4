"""Turns Python 2 source into a Python 3 tree that keeps the source's line numbers."""

from __future__ import annotations

import ast
import functools
import logging
import re
import textwrap
from typing import Any

from fissix import pygram, refactor
from fissix.fixes import fix_imports
from fissix.pgen2 import parse, token, tokenize

_FIXERS = """
apply basestring dict except exec execfile filter funcattrs getcwdu has_key input
intern itertools itertools_imports long map metaclass methodattrs ne next nonzero numliterals paren
print raise raw_input reduce renames repr standarderror throw tuple_params types unicode
xrange xreadlines zip"""
_SLOW_FIXERS = "imports urllib"  # They take longer than the rest together, and few files need them.
_NEEDS_SLOW_FIXERS = re.compile(rf"\b({'|'.join(fix_imports.MAPPING)}|urllib2?)\b")
_PRELUDE = "from tf1compat.launcher.python2.meanings import *"


def translate(text: str, path: str) -> ast.Module:
    concrete = _parse(text + "\n", path)
    for leaf in concrete.leaves():
        _respell(leaf)
    _fixers().refactor_tree(concrete, path)
    if _NEEDS_SLOW_FIXERS.search(text):
        _fixers(_SLOW_FIXERS).refactor_tree(concrete, path)
    lines = _original_lines(concrete)
    tree = ast.parse(str(concrete), path)
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt | ast.expr | ast.excepthandler | ast.keyword | ast.arg):
            node.lineno = node.end_lineno = lines[node.lineno]
            node.col_offset = node.end_col_offset = -1  # Carets would point at the wrong text.
    tree = _Meanings(concrete.future_features).visit(tree)
    start = max((i + 1 for i, node in enumerate(tree.body) if is_future(node)), default=0)
    start = start or int(ast.get_docstring(tree) is not None)
    tree.body[start:start] = ast.parse(_PRELUDE).body
    return ast.fix_missing_locations(tree)


def is_future(node: ast.AST) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


@functools.cache
def _fixers(names: str = _FIXERS) -> Any:
    tool = refactor.RefactoringTool([f"fissix.fixes.fix_{name}" for name in names.split()])
    tool.logger = tool.driver.logger = logging.Logger("fissix")  # Apart from the program's logging.
    return tool


def _parse(text: str, path: str) -> Any:
    driver = _fixers().driver
    try:
        futures = refactor._detect_future_features(text)
        prints = "print_function" in futures
        driver.grammar = pygram.python_grammar_no_print_statement if prints else _fixers().grammar
        tree = driver.parse_string(text)
    except parse.ParseError as error:
        line, column = error.context[1]
        shown = "".join(text.splitlines()[line - 1 : line])
        raise SyntaxError(
            "invalid syntax, also as Python 2", (path, line, column + 1, shown)
        ) from None
    except tokenize.TokenError as error:
        raise SyntaxError(error.args[0]) from None
    tree.future_features = futures
    return tree


def _respell(leaf: Any) -> None:
    """What the fixers leave: tabs that stand for eight columns, 0777L and `async` as a name."""
    leaf.prefix = leaf.prefix.expandtabs()
    if leaf.type == token.INDENT:
        leaf.value = leaf.value.expandtabs()
    elif leaf.type == token.NUMBER:
        leaf.value = re.sub(r"[lL]$", "", leaf.value)
    elif leaf.type == token.NAME and leaf.value in ("async", "await", "nonlocal"):
        leaf.value += "_"


def _original_lines(concrete: Any) -> list[int]:
    """For each line of the fixed text, counted from 1, the line that it came from."""
    known: dict[int, int] = {}
    line = 1
    for leaf in concrete.leaves():
        line += leaf.prefix.count("\n")
        if leaf.lineno and leaf.value:
            known.setdefault(line, leaf.lineno)
        line += leaf.value.count("\n")
    lines = [1]
    for number in range(1, line + 1):
        lines.append(known.get(number, lines[-1]))
    return lines


def _filled(template: str, at: ast.AST, **parts: ast.AST) -> list[Any]:
    """The template's statements, placed at a node, with some names replaced by trees."""

    class Filler(ast.NodeTransformer):
        def generic_visit(self, node: ast.AST) -> ast.AST:
            return ast.copy_location(super().generic_visit(node), at)

        def visit_Name(self, node: ast.Name) -> ast.AST:
            return parts.get(node.id) or ast.copy_location(node, at)

    return [Filler().visit(node) for node in ast.parse(textwrap.dedent(template)).body]


class _Meanings(ast.NodeTransformer):
    """Sends the operations whose meaning depends on types to `meanings`."""

    def __init__(self, futures: frozenset[str]) -> None:
        self._floors = "division" not in futures

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not (self._floors and isinstance(node.op, ast.Div)):
            return node
        return _filled("__python2__.divide(A, B)", node, A=node.left, B=node.right)[0].value

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        self.generic_visit(node)
        if not (self._floors and isinstance(node.op, ast.Div)):
            return node
        target, parts = node.target, {"B": node.value}
        if isinstance(target, ast.Name):
            before, place = "", target.id
        elif isinstance(target, ast.Attribute):
            before, place = "__held__ = A;", f"__held__.{target.attr}"
            parts["A"] = target.value
        else:
            before, place = "__held__ = A, __python2__.key[K];", "__held__[0][__held__[1]]"
            parts |= {"A": target.value, "K": target.slice}
        after = "; del __held__" if before else ""
        code = f"{before}{place} = __python2__.divide_in_place({place}, B){after}"
        return _filled(code, node, **parts)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        if node.name:  # Python 3 deletes this name when the handler ends.
            node.body[:0] = _filled(f"{node.name} = __caught__", node)
            node.name = "__caught__"
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        method = node.func
        if isinstance(method, ast.Attribute) and method.attr in ("decode", "sort"):
            code = f"__python2__.{method.attr}_method(A)"
            node.func = _filled(code, method, A=method.value)[0].value
        return node
