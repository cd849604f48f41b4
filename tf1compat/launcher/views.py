"""Gives old code views of NumPy, SciPy and others that have their old names.

The real modules are not changed. A view is handed out by `import`, and only to old code.
"""

from __future__ import annotations

import builtins
import functools
import importlib
import importlib.util
import os
import pkgutil
import sys
import tomllib
import types
from collections.abc import Callable
from typing import Any

from tf1compat.launcher.old.keywords import Renaming
from tf1compat.launcher.ownership import is_old

_import = builtins.__import__
_OURS = "tf1compat.launcher"


@functools.cache
def _table() -> dict[str, Any]:
    with open(os.path.join(os.path.dirname(__file__), "old_names.toml"), "rb") as file:
        return tomllib.load(file)


@functools.cache
def restored(python2: bool) -> dict[str, dict[str, Callable[[], Any]]]:
    """Module -> old name -> a function that gets it. A module's parents are listed too."""
    modules: dict[str, dict[str, Callable[[], Any]]] = {}
    for section in ["names", "gone", "python2"] if python2 else ["names", "gone"]:
        for module, entries in _table()[section].items():
            for names, source in entries.items():
                for name in names.split():
                    get = functools.partial(_resolve, module, name, source)
                    modules.setdefault(module, {})[name] = functools.cache(get)
            while module := module.rpartition(".")[0]:
                modules.setdefault(module, {})
    return modules


def _resolve(module: str, name: str, source: str | dict[str, str]) -> Any:
    if isinstance(source, dict):
        return Renaming(f"{module}:{name}", source)
    place = source + name if source.endswith((":", ".")) else source
    return pkgutil.resolve_name(_OURS + place if place.startswith(".") else place)


@functools.cache
def view(name: str, python2: bool) -> types.ModuleType:
    real = types.ModuleType(name) if name in _table()["gone"] else importlib.import_module(name)
    old = dict(restored(python2)[name])
    for parent, _, child in (module.rpartition(".") for module in restored(python2)):
        if parent == name:
            old[child] = functools.partial(view, f"{name}.{child}", python2)
    old["__reduce_ex__"] = lambda: lambda protocol: (view, (name, python2))

    defaults = dict(old)
    displaced: dict[str, Any] = {}

    class View(types.ModuleType):
        def __getattribute__(self, attribute: str) -> Any:
            if attribute not in old:
                return getattr(real, attribute)
            # Numba looks up the functions that it is to compile, and knows only the real ones.
            is_numba = str(sys._getframe(1).f_globals.get("__name__")).startswith("numba.")
            return (
                vars(real)[attribute] if is_numba and attribute in vars(real) else old[attribute]()
            )

        def __setattr__(self, attribute: str, value: Any) -> None:
            """What a program sets reaches every library, unless it is what we gave it."""
            if attribute in defaults:
                current = displaced.setdefault(attribute, vars(real).get(attribute))
                old[attribute] = functools.partial(lambda given: given, value)
                if current is not None and value is defaults[attribute]():
                    value = current
            setattr(real, attribute, value)

        def __delattr__(self, attribute: str) -> None:
            if not old.pop(attribute, None) or attribute in displaced:
                delattr(real, attribute)

    return View(name)


@functools.cache
def _prepare(package: str) -> None:
    """Restore what no view can, when the user's code first imports a package."""
    pkgutil.resolve_name(_OURS + _table()["on_import"][package])()


def _is_sibling(name: str, namespace: dict[str, Any]) -> bool:
    """Whether Python 2 would have found the module in the importing package."""
    package = namespace.get("__package__")
    if not package or "absolute_import" in namespace:
        return False
    spec = importlib.util.find_spec(f"{package}.{name.partition('.')[0]}")
    return bool(spec and spec.origin)  # A folder without __init__.py was no package.


def _is_gone(name: str) -> bool:
    """A package that is gone from most installations is left alone where it is present."""
    top, gone = name.partition(".")[0], _table()["gone"]
    return name in gone and (
        top not in gone or not (top in sys.modules or importlib.util.find_spec(top))
    )


def _import_with_views(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    if level or not isinstance(globals, dict) or not is_old(globals):
        return _import(name, globals, locals, fromlist, level)
    python2, top = "__python2__" in globals, name.partition(".")[0]
    if python2 and _is_sibling(name, globals):
        return _import(name, globals, locals, fromlist, 1)
    modules = restored(python2)
    if _is_gone(name):
        return view(name if fromlist else top, python2)
    # Importing a submodule that is gone would fail or warn.
    wanted = [item for item in fromlist or () if not _is_gone(f"{name}.{item}")]
    module = _import(name, globals, locals, wanted or (["__name__"] if fromlist else ()))
    for imported in (top, name, *(f"{name}.{item}" for item in wanted)):
        if imported in _table()["on_import"] and not is_old(vars(sys.modules[imported])):
            _prepare(imported)
    given = name if fromlist else top
    # A file of the user's may have the name of a library.
    is_library = given in modules and given not in _table()["gone"] and not is_old(vars(module))
    return view(given, python2) if is_library else module


def hook_imports() -> None:
    builtins.__import__ = _import_with_views
    if "numpy" in sys.modules:
        _prepare("numpy")
