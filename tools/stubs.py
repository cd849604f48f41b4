"""Writes tf1compat/__init__.pyi, which shows editors the names that are only made on first use.

Each name points at its definition, so signatures and docstrings come from the source.
With --check, writes nothing, and fails if the file is out of date.
"""

import argparse
import keyword
import pkgutil
import sys
from pathlib import Path

import tf1compat
from tf1compat.api import tree

STUB = Path(tf1compat.__file__).with_suffix(".pyi")
HEAD = """\
# Written by tools/stubs.py. Each class stands for one of the `tensorflow` modules.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from typing import Any

import tf1compat as _tf
from tf1compat import errors as errors
from tf1compat.launcher.installation import install as install
"""
TAIL = """
def load_ipython_extension(ipython: Any) -> None: ...
def __getattr__(name: str) -> Any: ...
"""


class Stub:
    def __init__(self):
        self.tables, self.imports, self.classes = tree.tables(), set(), {}

    def members(self, path):
        for name in dir(tree.module(path)):
            if not (name.startswith("_") or keyword.iskeyword(name) or name in ("python", "core")):
                yield name, self.expression(self.tables.locate(path, name))

    def expression(self, place):
        if isinstance(place, str):
            return self.namespace(place)
        source, name = place
        module = source[1:] if source[0] == "/" else f"tf1compat.{source}"
        alias = "_" + source.lstrip("/").replace(".", "_")
        self.imports.add(f"import {module} as {alias}\n")
        return f"{alias}.{name}"

    def namespace(self, path):
        if path == tree.ROOT or tree.ROOT in self.tables.mirrors.get(path, ()):
            return "_tf"
        label = "_" + path.replace(".", "_")
        if label not in self.classes:
            self.classes[label] = ""  # A module may lead back to itself.
            lines = "".join(f"    {name} = {value}\n" for name, value in self.members(path))
            del self.classes[label]  # So that it comes after the classes that it mentions.
            self.classes[label] = f"\nclass {label}:\n" + (lines or "    ...\n")
        return label

    def text(self):
        own = {module.name for module in pkgutil.iter_modules(tf1compat.__path__)}
        top = [f"{name} = {value}\n" for name, value in self.members(tree.ROOT) if name not in own]
        return "".join([HEAD, *sorted(self.imports), *self.classes.values(), "\n", *top, TAIL])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        STUB.write_text(Stub().text(), "utf-8")
    elif STUB.read_text("utf-8") != Stub().text():
        sys.exit(f"{STUB.name} is out of date. Run: python tools/stubs.py")
