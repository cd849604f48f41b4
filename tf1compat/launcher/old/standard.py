"""The standard library as it was in Python 3.7, and PyYAML."""

from __future__ import annotations

import html
import importlib.machinery
import importlib.util
import random
import sys
import types
from collections.abc import Set
from typing import Any

from tf1compat.launcher.ownership import is_old_module
from tf1compat.launcher.sources import Loader


def whole(number: Any) -> Any:
    return int(number) if number is not None and number == int(number) else number


def randint(a: Any, b: Any) -> int:
    return random.randint(whole(a), whole(b))


def randrange(start: Any, stop: Any = None, step: Any = 1) -> int:
    return random.randrange(whole(start), whole(stop), whole(step))


def sample(population: Any, k: int, **options: Any) -> list[Any]:
    items = tuple(population) if isinstance(population, Set) else population
    return random.sample(items, k, **options)


def seed(a: Any = None, version: int = 2) -> None:
    is_accepted = a is None or isinstance(a, int | float | str | bytes | bytearray)
    random.seed(a if is_accepted else hash(a) % 2**64, version)


def load_source(name: str, pathname: str) -> types.ModuleType:
    loader = Loader(name, pathname)
    spec = importlib.machinery.ModuleSpec(name, loader, origin=pathname)
    spec.has_location = True
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def spec_from_file_location(name: str, location: Any = None, **options: Any) -> Any:
    """Old code that is loaded by its path is rewritten too."""
    spec = importlib.util.spec_from_file_location(name, location, **options)
    if spec and type(spec.loader) is importlib.machinery.SourceFileLoader:
        if is_old_module(name, spec.origin):
            spec.loader = Loader(name, spec.loader.path)
    return spec


def escape(s: str, quote: bool = False) -> str:
    escaped = html.escape(s, quote=False)
    return escaped.replace('"', "&quot;") if quote else escaped


def load_yaml(stream: Any, Loader: Any = None) -> Any:
    """A loader used to be optional. The default here builds no arbitrary objects."""
    yaml = sys.modules["yaml"]
    return yaml.load(stream, Loader or yaml.FullLoader)
