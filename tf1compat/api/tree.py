"""Builds the `tensorflow` modules from the tables in names/, importing code on first use.

A table's header lists public modules, with `tf` for the root. Each of its keys is one of our
modules, and each word of the value is a name to export, or `public=ours` to rename one:

    ["tf tf.math"]
    "ops.elementwise" = "exp abs=abs_"

A key that starts with a slash is a module of another package, such as "/absl.flags".
A header that starts with a limit, as in ["<1.0 tf.nn"], counts under an earlier `--tf-version`.
Five headers are special. Their keys list public names:

    [aliases]      names that stand for another public name
    [removed]      names that the version in the value lacks, and that a probe must not find
    [mirrors]      modules that offer all that some other modules do, beside their own names;
                   with no others, a module that can be imported and has only errors to give
    [differences]  how a name behaves otherwise than in TensorFlow 1.15
    [unsupported]  what to use instead of a name, or of a whole module, that we leave out
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import sys
import tomllib
import types
from collections import defaultdict
from collections.abc import Iterator
from importlib import resources
from typing import Any

from tf1compat.api import version
from tf1compat.api.probes import is_probe
from tf1compat.errors import user_line

ROOT = "tf"
_ABSENT = "library.private.absent"


class Tables:
    def __init__(self) -> None:
        # Public module -> public name -> (our module, our name).
        self.names: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
        self.mirrors: dict[str, list[str]] = defaultdict(list)
        self.aliases: dict[str, dict[str, str]] = defaultdict(dict)
        self.dated: list[tuple[str, str, dict[str, str]]] = []  # Limit, header, entries.
        self.removed: dict[str, str] = {}
        self.differences: dict[str, str] = {}
        self.unsupported: dict[str, str] = {}
        for file in sorted((resources.files(__package__) / "names").iterdir(), key=str):
            for header, entries in tomllib.loads(file.read_text("utf-8")).items():
                self.add(header, entries)
        paths = [path.split(".") for path in [*self.names, *self.mirrors, *self.aliases]]
        self.modules = {".".join(path[: end + 1]) for path in paths for end in range(len(path))}

    def add(self, header: str, entries: dict[str, str]) -> None:
        if header.startswith("<"):
            limit, _, header = header[1:].partition(" ")
            self.dated.append((limit, header, entries))
            return
        if header == "aliases":
            for names, original in entries.items():
                for path, _, name in (name.rpartition(".") for name in names.split()):
                    self.aliases[path][name] = original
            return
        if header == "mirrors":
            for paths, originals in entries.items():
                for path in paths.split():
                    self.mirrors[path] += originals.split()
            return
        if header in ("differences", "removed", "unsupported"):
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
        if name in self.aliases.get(path, ()):
            return self.find(self.aliases[path][name])
        if f"{path}.{name}" in self.modules:
            return f"{path}.{name}"
        found = (self.locate(original, name) for original in self.mirrors.get(path, ()))
        return next(filter(None, found), None)

    def find(self, dotted: str) -> tuple[str, str] | str | None:
        """`locate`, for a whole name such as tf.nn.relu."""
        place: tuple[str, str] | str | None = ROOT
        for name in dotted.split(".")[1:]:
            place = self.locate(place, name) if isinstance(place, str) else None
        return place

    def is_hollow(self, dotted: str) -> bool:
        """Whether the name is there only for libraries to import, or to test types against."""
        place = self.find(dotted)
        return isinstance(place, tuple) and (dotted in self.unsupported or place[0] == _ABSENT)

    def advice(self, path: str) -> str:
        """What to use instead of a name that we leave out, or of the nearest module around it."""
        path = path.replace(f"{ROOT}.compat.v1.", f"{ROOT}.")
        while path and path not in self.unsupported:
            path = path.rpartition(".")[0]
        return self.unsupported.get(path, "")

    def lacking(self, path: str) -> str:
        """The error for a public name that we do not have."""
        return f"tf1compat does not support {path}. {self.advice(path)}".strip()

    def listed(self, path: str) -> set[str]:
        inner = {m.rpartition(".")[2] for m in self.modules if m.rpartition(".")[0] == path}
        aliases = [name for name in self.aliases.get(path, ()) if self.locate(path, name)]
        mirrored = map(self.listed, self.mirrors.get(path, ()))
        return inner.union(self.names.get(path, ()), aliases, *mirrored)


tables = functools.cache(Tables)


def pose_as(release: str) -> None:
    """Report an earlier version, with the names and argument orders that only it had."""
    version.VERSION = version.spelled_out(release)
    if version.numbers(release) < [1, 15]:
        from tf1compat.graph.nodes import Tensor

        with contextlib.suppress(AttributeError):
            del Tensor.__len__  # Older code, such as keras-rl, takes what has a length for a list.
    for limit, header, entries in tables().dated:
        if version.numbers(release) < version.numbers(limit):
            tables().add(header, entries)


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
        is_removed = self._is_removed(name)
        if place is None or (is_removed and is_probe(user_line())):
            reason = tables().lacking(f"{self._path}.{name}")
            message = f"module '{self.__name__}' has no attribute '{name}': {reason}"
            raise AttributeError(f"{message}\n  {user_line()}")
        value = module(place) if isinstance(place, str) else load(*place)
        if not is_removed:
            setattr(self, name, value)
        return value

    def __dir__(self) -> list[str]:
        return sorted(name for name in tables().listed(self._path) if not self._is_removed(name))

    def _is_removed(self, name: str) -> bool:
        since = tables().removed.get(f"{self._path}.{name}")
        return since is not None and version.numbers(version.VERSION) >= version.numbers(since)


@contextlib.contextmanager
def _keeping_numpy_seed() -> Iterator[None]:
    """Importing JAX draws from NumPy's global generator, which the script may have seeded."""
    random = None if "jax" in sys.modules else sys.modules.get("numpy.random")
    state = random and random.get_state()
    yield
    if random:
        random.set_state(state)


@functools.cache
@_keeping_numpy_seed()
def load(source: str, name: str) -> Any:
    found: Any = importlib.import_module(source[1:] if source[0] == "/" else f"tf1compat.{source}")
    found = functools.reduce(getattr, name.split("."), found)
    if isinstance(found, types.FunctionType) and source[0] != "/" and "." not in name:
        _give_address(found, f"tf1compat.{source}", name)
    if "tf1compat.graph" in sys.modules:
        importlib.import_module("tf1compat.ops")  # Tensors get their operators there.
        if public_name := _miscounted().get((source, name)):
            from tf1compat.api.corrections import corrected

            return corrected(found, public_name)
    return found


def _give_address(function: types.FunctionType, source: str, name: str) -> None:
    """Pickle finds a function by its module and name, which one made by a factory lacks."""
    home = sys.modules[function.__module__]
    is_ours = home.__name__.startswith("tf1compat.")
    if is_ours and getattr(home, function.__qualname__, None) is not function:
        if "<" in function.__qualname__:
            function.__name__ = name.strip("_")
        function.__module__, function.__qualname__ = source, name


@functools.cache
def _miscounted() -> dict[Any, str]:
    from tf1compat.graph.counts import recorded

    return {tables().find(name): name for name in recorded()["corrections"]}


@functools.cache
def module(path: str) -> Module:
    if path.endswith("_pb2"):  # Generated code imports it to have its messages registered.
        load("formats.protos", "GraphDef")
    return Module(path)
