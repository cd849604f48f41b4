"""Compiles the user's files: as Python 3 where they are valid, and otherwise as Python 2."""

from __future__ import annotations

import ast
import importlib.machinery
import importlib.util
import types
from typing import Any

from tf1compat.launcher.ownership import is_users_module


def parse(source: str | bytes, path: str, python2: bool = False) -> tuple[ast.Module, bool]:
    """The tree of the source, with its own line numbers, and whether it was read as Python 2."""
    complaint = None
    try:
        tree: Any = compile(source, path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        if not python2:
            return tree, False
    except SyntaxError as error:
        complaint = error
    from tf1compat.launcher.python2.translation import translate

    try:
        text = source if isinstance(source, str) else importlib.util.decode_source(source)
        return translate(text, path), True
    except (SyntaxError, UnicodeError) as error:
        if complaint is None:
            return tree, False
        # It is valid as neither. The reading that got further has found the real mistake.
        if isinstance(error, SyntaxError) and "never closed" not in complaint.msg:
            complaint = max(complaint, error, key=lambda each: each.lineno or 0)
    raise complaint


class Loader(importlib.machinery.SourceFileLoader):
    python2 = False  # Whether files that are valid in both languages are Python 2.

    def get_code(self, fullname: str) -> types.CodeType | None:
        if not self.python2:
            try:
                return super().get_code(fullname)
            except SyntaxError:
                pass
        return self.compile()  # Never cached in __pycache__, where plain Python would find it.

    def compile(self) -> types.CodeType:
        tree, _ = parse(self.get_data(self.path), self.path, self.python2)
        return compile(tree, self.path, "exec", dont_inherit=True)


class Finder:
    """Finds modules as Python does, and gives those of the user our loader."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec = importlib.machinery.PathFinder.find_spec(name, path, target)
        if not spec or type(spec.loader) is not importlib.machinery.SourceFileLoader:
            return None
        if is_users_module(name, spec.origin):
            spec.loader = Loader(name, spec.loader.path)
        return spec
