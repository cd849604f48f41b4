"""Compiles old code: as Python 3 where they are valid, and otherwise as Python 2."""

from __future__ import annotations

import ast
import importlib.machinery
import importlib.util
import io
import sys
import tokenize
import types
import warnings
from typing import Any

from tf1compat.launcher.cache import cached
from tf1compat.launcher.ownership import is_old_module, is_users_module

_DOCSTRING = ('"""', "'''")
_EXTRA_FRAMES = 4000  # A long chain of `elif` or `+` is a deep tree.


def parse(source: str | bytes, path: str, python2: bool = False) -> tuple[ast.Module, bool]:
    """The tree of the source, with its own line numbers, and whether it was read as Python 2."""
    complaint = None
    source = source if isinstance(source, str) else _decoded(source, path)
    try:
        tree: Any = compile(source, path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        if not python2:
            return tree, False
    except SyntaxError as error:
        complaint = error
    from tf1compat.launcher.python2.translation import translate

    try:
        return translate(source, path), True
    except (SyntaxError, UnicodeError) as error:
        if complaint is None:
            return tree, False
        # It is valid as neither. The reading that got further has found the real mistake.
        if isinstance(error, SyntaxError) and "never closed" not in complaint.msg:
            complaint = max(complaint, error, key=lambda each: each.lineno or 0)
    raise complaint


def _decoded(source: bytes, path: str) -> str:
    """Python used to pass over a comment that was not in the file's encoding."""
    try:
        return importlib.util.decode_source(source)
    except (SyntaxError, UnicodeError):
        text = source.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        is_prose = token.type == tokenize.COMMENT or token.line.lstrip().startswith(_DOCSTRING)
        if "\ufffd" in token.string and not is_prose:
            advice = "this is not UTF-8. Name the encoding on line 1, as in `# coding: gbk`"
            raise SyntaxError(advice, (path, token.start[0], token.start[1] + 1, token.line))
    return text


def rewritten(tree: ast.Module, python2: bool) -> ast.Module:
    """The tree with old meanings."""
    from tf1compat.launcher.rewriting.python2 import Python2Rewriter
    from tf1compat.launcher.rewriting.python3 import Rewriter

    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _EXTRA_FRAMES)
    try:
        return (Python2Rewriter if python2 else Rewriter)(tree).visit(tree)
    finally:
        sys.setrecursionlimit(limit)


def compiled(source: str | bytes, path: str, python2: bool = False) -> types.CodeType:
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # Such as of "\d".
        return compile(rewritten(*parse(source, path, python2)), path, "exec", dont_inherit=True)


class Loader(importlib.machinery.SourceFileLoader):
    python2 = False  # Whether the user's files that are valid in both languages are Python 2.

    def get_code(self, fullname: str) -> types.CodeType:
        source, python2 = self.get_data(self.path), self.python2
        python2 = python2 and is_users_module(self.name, self.path)
        return cached(
            f"{python2} {self.path}", source, lambda: compiled(source, self.path, python2)
        )


class Finder:
    """Finds modules as Python does, and gives old code our loader."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec = importlib.machinery.PathFinder.find_spec(name, path, target)
        if not spec or type(spec.loader) is not importlib.machinery.SourceFileLoader:
            return None
        if is_old_module(name, spec.origin):
            spec.loader = Loader(name, spec.loader.path)
        return spec
