"""Builds the `tensorflow` modules from the tables in names/, importing code on first use.

A table's header lists public modules, with `tf` for the root. Each of its keys is one of our
modules, and each word of the value is a name to export, or `public=ours` to rename one:

    ["tf tf.math"]
    "ops.elementwise" = "exp abs=abs_"

Three headers are special. Their keys list public names:

    [mirrors]      modules that offer all that some other modules do, beside their own names
    [differences]  how a name behaves otherwise than in TensorFlow 1.15
    [unsupported]  what to use instead of a name, or of a whole module, that we leave out
"""

from __future__ import annotations

import functools
import importlib
import tomllib
import types
from collections import defaultdict
from importlib import resources
from typing import Any

from tf1compat.errors import user_line

ROOT = "tf"


class Tables:
    def __init__(self) -> None:
        # Public module -> public name -> (our module, our name).
        self.names: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
        self.mirrors: dict[str, list[str]] = defaultdict(list)
        self.differences: dict[str, str] = {}
        self.unsupported: dict[str, str] = {}
        for file in sorted((resources.files(__package__) / "names").iterdir(), key=str):
            for header, entries in tomllib.loads(file.read_text()).items():
                self._add(header, entries)
        paths = [path.split(".") for path in [*self.names, *self.mirrors]]
        self.modules = {".".join(path[: end + 1]) for path in paths for end in range(len(path))}

    def _add(self, header: str, entries: dict[str, str]) -> None:
        if header == "mirrors":
            for paths, originals in entries.items():
                for path in paths.split():
                    self.mirrors[path] += originals.split()
            return
        if header in ("differences", "unsupported"):
            for paths, text in entries.items():
                getattr(self, header).update(dict.fromkeys(paths.split(), " ".join(text.split())))
            return
        for source, words in entries.items():
            for word in words.split():
                public, _, ours = word.partition("=")
                for path in header.split():
                    self.names[path][public] = source, ours or public

    def locate(self, path: str, name: str) -> tuple[str, str] | str | None:
        """Where a name comes from: (our module, our name), the path of a submodule, or None."""
        if name in self.names.get(path, ()):
            return self.names[path][name]
        if f"{path}.{name}" in self.modules:
            return f"{path}.{name}"
        found = (self.locate(original, name) for original in self.mirrors.get(path, ()))
        return next(filter(None, found), None)

    def lacking(self, path: str) -> str:
        """The error for a public name that we do not have, with advice if there is any."""
        advice = (
            text for name, text in self.unsupported.items() if f"{path}.".startswith(f"{name}.")
        )
        return f"tf1compat does not support {path}. {next(advice, '')}".strip()

    def listed(self, path: str) -> set[str]:
        inner = {m.rpartition(".")[2] for m in self.modules if m.rpartition(".")[0] == path}
        return inner.union(self.names.get(path, ()), *map(self.listed, self.mirrors.get(path, ())))


tables = functools.cache(Tables)


class Module(types.ModuleType):
    def __init__(self, path: str) -> None:
        super().__init__("tensorflow" + path.removeprefix(ROOT))
        self._path = path
        self.__path__: list[str] = []
        self.__file__ = __file__

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [name for name in dir(self) if not name.startswith("_")]
        place = tables().locate(self._path, name)
        if place is None:
            reason = tables().lacking(f"{self._path}.{name}")
            message = f"module '{self.__name__}' has no attribute '{name}': {reason}"
            raise AttributeError(f"{message}\n  {user_line()}")
        value = module(place) if isinstance(place, str) else _load(*place)
        setattr(self, name, value)
        return value

    def __dir__(self) -> list[str]:
        return sorted(tables().listed(self._path))


def _load(source: str, name: str) -> Any:
    importlib.import_module("tf1compat.ops")  # Tensors get their operators there.
    found: Any = importlib.import_module(f"tf1compat.{source}")
    return functools.reduce(getattr, name.split("."), found)


@functools.cache
def module(path: str) -> Module:
    return Module(path)
