"""The modules of its own that a script imports, and the parts of them that it cannot reach."""

from __future__ import annotations

import ast
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping

from tf1compat.launcher import sources


def _parsed(path: str) -> ast.Module:
    """A file that cannot be read is reported when it is checked."""
    try:
        with open(path, "rb") as file, warnings.catch_warnings(action="ignore"):
            return sources.parse(file.read(), path)[0]
    except (OSError, SyntaxError, RecursionError, ValueError):
        return ast.Module([], [])


def _files_of(dotted: str, folder: str) -> Iterator[str]:
    for part in filter(None, dotted.split(".")):
        folder = os.path.join(folder, part)
        yield from filter(os.path.isfile, (f"{folder}.py", os.path.join(folder, "__init__.py")))


def _imported(module: ast.Module, path: str, root: str) -> Iterator[str]:
    """Python 2 looks beside the importing file too, and scripts add the folder above theirs."""
    here = os.path.dirname(path)
    for node in ast.walk(module):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, above = getattr(node, "level", 0), getattr(node, "module", None) or ""
            folders = [root, here, ".", os.path.join(root, "..")]
            folders = [os.path.join(here, *[".."] * (level - 1))] if level else folders
            for alias in node.names:
                found = ([*_files_of(f"{above}.{alias.name}", folder)] for folder in folders)
                yield from map(os.path.normpath, next(filter(None, found), ()))


def followed(scripts: Iterable[str]) -> dict[str, ast.Module]:
    """These scripts, and all that they import."""
    found: dict[str, ast.Module] = {}
    seen = set()
    pending = [(script, os.path.dirname(script)) for script in scripts]
    for path, root in pending:
        if (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            found[path] = _parsed(path)
            pending += [(other, root) for other in _imported(found[path], path, root)]
    return found


def unreached(modules: Mapping[str, ast.Module], scripts: Iterable[str]) -> dict[str, set[int]]:
    """The lines of imported modules' main blocks, and of definitions that nothing names."""
    idle: dict[ast.stmt, str] = {}
    active: list[ast.stmt] = []
    for path, module in modules.items():
        for node in module.body:
            is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
            is_plain = is_definition and not getattr(node, "decorator_list", None)
            is_main = isinstance(node, ast.If) and "__name__ ==" in ast.unparse(node.test)
            if path not in scripts and (
                is_plain or (is_main and not getattr(node, "orelse", None))
            ):
                idle[node] = path
            else:
                active.append(node)
    for statement in active:
        fields = ("id", "attr", "name", "value")
        named = (getattr(node, field, None) for node in ast.walk(statement) for field in fields)
        names = {name for name in named if isinstance(name, str)}
        is_dynamic = not names.isdisjoint(("getattr", "globals", "eval"))
        for node in [n for n in idle if hasattr(n, "name") and (is_dynamic or n.name in names)]:
            active.append(node)
            del idle[node]
    lines: dict[str, set[int]] = {path: set() for path in modules}
    for node, path in idle.items():
        lines[path].update(range(node.lineno, (node.end_lineno or 0) + 1))
    return lines
