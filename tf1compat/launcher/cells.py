"""Reads a notebook's code cells, with IPython's own syntax turned into calls."""

from __future__ import annotations

import ast
import contextlib
import io
import json
import re
import tokenize
import warnings
from typing import NamedTuple

from tf1compat.launcher import sources
from tf1compat.launcher.dialect import is_only_python3

_ESCAPE = re.compile(r"(\s*)((?:[\w.]+(?:\s*,\s*[\w.]+)*\s*=\s*)?)([!%])(?!=)(.*)")
_HELP = re.compile(r"(\s*)(\?+[\w.]+|[\w.]+\?+)\s*")
_BARE_COMMAND = re.compile(r"(\s*)()()((?:pip|conda|cd|ls) +[-\w/~.][^=]*(?:[=<>]=.*)?)")
_AROUND_PYTHON = ("capture", "prun", "time", "timeit")


class NotANotebook(ValueError):
    pass


class Cell(NamedTuple):
    number: int  # Among all the cells, from 1.
    text: str


class Notebook:
    def __init__(self, path: str) -> None:
        try:
            with open(path, "rb") as file:
                content = json.load(file)
            sheets = content["worksheets"] if "worksheets" in content else [content]
            cells = [cell for sheet in sheets for cell in sheet["cells"]]
            self.cells = [
                Cell(number, "".join(cell.get("source", cell.get("input", ""))))
                for number, cell in enumerate(cells, 1)
                if cell["cell_type"] == "code"
            ]
            metadata = content.get("metadata", {})
            version = metadata.get("language_info", {}).get("version")
            kernel = metadata.get("kernelspec", {}).get("name", "")
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise NotANotebook(f"{path} is not a Jupyter notebook ({error!r})") from None
        self._futures: set[str] = set()
        # Colab names only the kernel, and notebooks from before format 4 name nothing.
        is_python2 = kernel == "python2" or ("worksheets" in content and kernel != "python3")
        self.python2 = str(version).startswith("2") if version else is_python2
        if "worksheets" in content or not self.python2:
            self.python2 = self._is_python2(self.python2)

    def _is_python2(self, otherwise: bool) -> bool:
        """What the cells' syntax says, if it says anything."""
        for cell in self.cells:
            with contextlib.suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
                tree, is_python2 = sources.parse(as_python(cell.text), "")
                if not is_python2 and is_only_python3(tree):
                    return False
                otherwise |= is_python2
        return otherwise

    def parse(self, cell: Cell, name: str, python2: bool = False) -> ast.Module:
        """A cell's tree. What a cell imports from `__future__` holds in those parsed after it."""
        text = as_python(cell.text)
        # Jupyter allows these imports anywhere in a cell, so all of them move to a line 0.
        future = re.compile(r"^from __future__ import ([\w, ]+)", re.MULTILINE)
        self._futures.update(re.findall(r"\w+", " ".join(future.findall(text))))
        header = ", ".join(sorted(self._futures))
        text = (header and f"from __future__ import {header}") + "\n" + future.sub("", text)
        try:
            tree, _ = sources.parse(text, name, python2)
        except SyntaxError as error:
            error.lineno = error.end_lineno = (error.lineno or 2) - 1
            raise
        for node in ast.walk(tree):
            if isinstance(node, ast.stmt | ast.expr) and node.lineno == 1:
                node.col_offset = node.end_col_offset = -1
        return ast.increment_lineno(tree, -1)


def as_python(text: str) -> str:
    """Python source with the same line numbers."""
    if magic := re.match(r"\s*%%(\w+)(.*)\n?", text):
        name, line, body = magic[1], magic[2].strip(), text[magic.end() :]
        if name not in _AROUND_PYTHON:
            return f"get_ipython().run_cell_magic({name!r}, {line!r}, {body!r})"
        text = "\n" * magic[0].count("\n") + body
    lines = text.replace("\r\n", "\n").split("\n")
    for number, line in enumerate(lines):
        found = _ESCAPE.fullmatch(line) or _BARE_COMMAND.fullmatch(line) or _HELP.fullmatch(line)
        if found and _is_complete(lines[:number]):
            lines[number] = f"{found[1]}pass" if found.re is _HELP else _call(found, lines, number)
    return "\n".join(lines)


def _call(found: re.Match[str], lines: list[str], number: int) -> str:
    indent, target, escape, command = found.groups()
    while command.endswith("\\") and (number := number + 1) < len(lines):
        command, lines[number] = f"{command[:-1]} {lines[number]}", ""
    if escape == "!":
        return f"{indent}{target}get_ipython().{'getoutput' if target else 'system'}({command!r})"
    name, _, rest = command.strip().partition(" ")
    if name in _AROUND_PYTHON:
        return indent + target + re.sub(r"^(-[nr] ?\d+\s+)*", "", rest.strip())
    return f"{indent}{target}get_ipython().run_line_magic({name!r}, {rest.strip()!r})"


def _is_complete(lines: list[str]) -> bool:
    """Whether these lines end outside any bracket, string or continued line."""
    text = "".join(f"{line.lstrip()}\n" for line in lines)
    try:
        list(tokenize.generate_tokens(io.StringIO(text).readline))
    except tokenize.TokenError as error:
        return "EOF" not in error.args[0]
    return True
