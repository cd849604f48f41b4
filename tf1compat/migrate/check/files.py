"""Finds the programs and graphs under some paths, and checks each."""

from __future__ import annotations

import functools
import os
import warnings
from collections.abc import Collection, Iterator

from tf1compat.errors import OpError
from tf1compat.launcher import cells, sources
from tf1compat.migrate.check.findings import DIFFERENT, UNSUPPORTED, Finding
from tf1compat.migrate.check.scripts import Reader

_GRAPHS = (".meta", ".pb", ".pbtxt")
# Every checkpoint has a .meta file, which a script that builds its own graph never reads.
_IN_FOLDERS = (".py", ".ipynb", ".pb", ".pbtxt")
_NOT_THE_USERS = ("__pycache__", "node_modules", "site-packages", "dist-packages")
_AS_PYTHON2 = "The file is read as Python 2. Its strings are text rather than bytes."


def within(path: str) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(x for x in folders if x[0] != "." and x not in _NOT_THE_USERS)
        wanted = (name for name in sorted(names) if name.endswith(_IN_FOLDERS))
        yield from (os.path.normpath(os.path.join(folder, name)) for name in wanted)


@functools.cache
def _importable(folder: str) -> frozenset[str]:
    entries = os.listdir(folder) if os.access(folder, os.R_OK) else ()
    modules = (x for x in entries if x.endswith(".py") or os.path.isdir(os.path.join(folder, x)))
    return frozenset(name.removesuffix(".py") for name in modules)


def _own_modules(path: str) -> Collection[str]:
    """What a file may import from its own folder, or from those above it that programs add."""
    names: set[str] = set()
    folder = os.path.abspath(path)
    for _ in range(4):
        names |= _importable(folder := os.path.dirname(folder))
    return names


def check(path: str, python2: bool, was_named: bool) -> Iterator[Finding]:
    """Many files only look like graphs, so one that is none is an error only if it was named."""
    try:
        with warnings.catch_warnings(action="ignore"):
            if path.endswith(_GRAPHS):
                yield from _graph(path)
            else:
                yield from (_notebook if path.endswith(".ipynb") else _script)(path, python2)
    except SyntaxError as error:
        yield _invalid(path, None, error)
    except (OSError, OpError, RecursionError, ValueError) as error:
        if was_named or not path.endswith(_GRAPHS):
            yield Finding(path, None, None, UNSUPPORTED, "file", f"It cannot be read: {error}")


def _invalid(path: str, cell: int | None, error: SyntaxError) -> Finding:
    message = f"This is neither Python 3 nor Python 2: {error.msg}."
    return Finding(path, cell, error.lineno, UNSUPPORTED, "syntax", message)


def _script(path: str, python2: bool) -> Iterator[Finding]:
    with open(path, "rb") as file:
        module, is_python2 = sources.parse(file.read(), path)
    if is_python2:
        yield Finding(path, None, None, DIFFERENT, "Python 2", _AS_PYTHON2)
    for line, problem in Reader(_own_modules(path), python2 or is_python2).read(module):
        yield Finding(path, None, line, *problem)


def _notebook(path: str, python2: bool) -> Iterator[Finding]:
    notebook = cells.Notebook(path)
    reader = Reader(_own_modules(path), python2 or notebook.python2)
    for cell in notebook.cells:
        try:
            for line, problem in reader.read(notebook.parse(cell, path)):
                yield Finding(path, cell.number, line, *problem)
        except SyntaxError as error:
            yield _invalid(path, cell.number, error)


def _graph(path: str) -> Iterator[Finding]:
    from tf1compat.migrate.check import graphs

    for graph_def in graphs.read_graphs(path):
        yield from (Finding(path, None, None, *problem) for problem in graphs.problems(graph_def))
