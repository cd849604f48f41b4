"""Turns Python 2 source into a Python 3 tree that keeps the source's line numbers."""

from __future__ import annotations

import ast
import functools
import logging
import re
import tempfile
from pathlib import Path
from typing import Any

import fissix

try:
    from fissix import pygram
except OSError:  # It insists on saving its grammar in the user's cache.
    with tempfile.TemporaryDirectory() as scratch:
        fissix.CACHE_DIR = Path(scratch)
        from fissix import pygram
from fissix import refactor
from fissix.fixes import fix_imports
from fissix.pgen2 import parse, token, tokenize

_FIXERS = """
apply basestring dict except exec execfile funcattrs getcwdu has_key input
intern long metaclass methodattrs ne next nonzero numliterals paren
print raise raw_input reduce renames repr standarderror throw tuple_params types unicode
xrange xreadlines zip"""
_SLOW_FIXERS = "imports urllib"  # They take longer than the rest together, and few files need them.
_NEEDS_SLOW_FIXERS = re.compile(rf"\b({'|'.join(fix_imports.MAPPING)}|urllib2?)\b")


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
    return tree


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
    elif leaf.value in ("str", "basestring") and _is_tested_type(leaf):
        leaf.value = "(str, bytes)"


def _is_tested_type(leaf: Any) -> bool:
    """Whether it is the second argument of `isinstance`, or in a tuple that is."""
    node = leaf.parent.parent if leaf.parent.type == pygram.python_symbols.testlist_gexp else leaf
    arguments = node.parent
    if arguments.type != pygram.python_symbols.arglist or node.prev_sibling is None:
        return False
    return str(arguments.parent.prev_sibling).split()[-1:] == ["isinstance"]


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
