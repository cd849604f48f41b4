"""Decides once whether a program is Python 2, from its script and the files that it imports."""

from __future__ import annotations

import ast
import os
import warnings
from collections.abc import Iterator
from pathlib import Path

from tf1compat.launcher import sources
from tf1compat.launcher.cache import cached
from tf1compat.launcher.tracebacks import PYTHON2_MODULES

_ONLY_PYTHON3 = (ast.JoinedStr, ast.AnnAssign, ast.Nonlocal, ast.YieldFrom, ast.MatMult, ast.Await)
_Facts = tuple[int | None, list[tuple[int, str]]]


def python2_file(scripts: list[Path], folder: Path) -> Path | None:
    """A file that only Python 2 could run, unless the program has one that only Python 3 could."""
    found, files = None, [script for script in scripts if script.is_file()]
    for path in files:  # The list grows.
        source = path.read_bytes()
        version, imports = cached(f"dialect {path.absolute()}", source, lambda: _facts(source))  # noqa: B023
        if version == 3:
            return None
        for level, name in imports:
            bases = path.absolute().parents[level - 1 : level] if level else (folder, path.parent)
            own = [file for base in bases for file in files_of(name, base) if file.is_file()]
            files += [file for file in dict.fromkeys(own) if file not in files]
            version = 2 if name in PYTHON2_MODULES and not own and not level else version
        found = found or (path if version == 2 else None)
    return found


def files_of(module: str, folder: Path) -> Iterator[Path]:
    """The files that importing a module could run."""
    for part in filter(None, module.split(".")):
        folder = Path(os.path.abspath(folder / part))
        yield from (folder / "__init__.py", folder.with_name(f"{part}.py"))


def _facts(source: bytes) -> _Facts:
    """The only Python that reads the file, if there is one, and what the file always imports."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree, is_python2 = sources.parse(source, "")
    except (SyntaxError, ValueError):
        return None, []
    imports = []
    for node in tree.body:
        if isinstance(node, ast.Import):
            imports += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [node.module or "", *(f"{node.module or ''}.{x.name}" for x in node.names)]
            imports += [(node.level, name) for name in names]
    return 2 if is_python2 else 3 if is_only_python3(tree) else None, imports


def is_only_python3(tree: ast.Module) -> bool:
    nodes = list(ast.walk(tree))
    prints = any(isinstance(x, ast.alias) and x.name == "print_function" for x in nodes)
    for node in nodes:
        match node:
            case ast.Call(ast.Name("print"), _, [_, *_]) if not prints:
                return True
            case ast.Call(ast.Name("super"), []) | ast.arg(annotation=ast.expr()):
                return True
    return any(isinstance(node, _ONLY_PYTHON3) for node in nodes)
