"""Gives the user's code views of NumPy, SciPy and others that have their old names.

The real modules are not changed. A view is handed out by `import`, and only to the user's files.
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
from typing import Any

from tf1compat.launcher.ownership import is_users

_import = builtins.__import__
_OURS = "tf1compat.launcher"


@functools.cache
def _table() -> dict[str, Any]:
    with open(os.path.join(os.path.dirname(__file__), "old_names.toml"), "rb") as file:
        return tomllib.load(file)


@functools.cache
def restored(python2: bool) -> dict[str, dict[str, str]]:
    """Module -> old name -> where it is now. A module's parents are listed too."""
    modules: dict[str, dict[str, str]] = {}
    for section in ["names", "gone", "python2"] if python2 else ["names", "gone"]:
        for module, entries in _table()[section].items():
            for names, source in entries.items():
                for name in names.split():
                    place = source + name if source.endswith((":", ".")) else source
                    place = _OURS + place if place.startswith(".") else place
                    modules.setdefault(module, {})[name] = place
            while module := module.rpartition(".")[0]:
                modules.setdefault(module, {})
    return modules


@functools.cache
def view(name: str, python2: bool) -> types.ModuleType:
    real = types.ModuleType(name) if name in _table()["gone"] else importlib.import_module(name)
    old = {
        attribute: functools.cache(functools.partial(pkgutil.resolve_name, place))
        for attribute, place in restored(python2)[name].items()
    }
    for parent, _, child in (module.rpartition(".") for module in restored(python2)):
        if parent == name:
            old[child] = functools.partial(view, f"{name}.{child}", python2)
    old["__reduce_ex__"] = lambda: lambda protocol: (view, (name, python2))

    class View(types.ModuleType):
        def __getattribute__(self, attribute: str) -> Any:
            return old[attribute]() if attribute in old else getattr(real, attribute)

        def __setattr__(self, attribute: str, value: Any) -> None:
            if attribute in old:
                old[attribute] = lambda: value
            else:
                setattr(real, attribute, value)

        def __delattr__(self, attribute: str) -> None:
            if not old.pop(attribute, None):
                delattr(real, attribute)

    return View(name)


@functools.cache
def _prepare(package: str) -> None:
    """Restore what no view can, when the user's code first imports a package."""
    if place := _table()["on_import"].get(package):
        pkgutil.resolve_name(_OURS + place)()


def _is_sibling(name: str, namespace: dict[str, Any]) -> bool:
    """Whether Python 2 would have found the module in the importing package."""
    package = namespace.get("__package__")
    if not package or "absolute_import" in namespace:
        return False
    return importlib.util.find_spec(f"{package}.{name.partition('.')[0]}") is not None


def _import_with_views(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    if level or not isinstance(globals, dict) or not is_users(globals):
        return _import(name, globals, locals, fromlist, level)
    python2, top = "__python2__" in globals, name.partition(".")[0]
    if python2 and _is_sibling(name, globals):
        return _import(name, globals, locals, fromlist, 1)
    modules = restored(python2)
    if name in _table()["gone"] and (top != name or not importlib.util.find_spec(name)):
        return view(name if fromlist else top, python2)
    # Importing a submodule that is gone would fail or warn.
    wanted = [item for item in fromlist or () if f"{name}.{item}" not in _table()["gone"]]
    module = _import(name, globals, locals, wanted or (["__name__"] if fromlist else ()))
    _prepare(top)
    given = name if fromlist else top
    # A file of the user's may have the name of a library.
    is_library = given in modules and given not in _table()["gone"] and not is_users(vars(module))
    return view(given, python2) if is_library else module


def hook_imports() -> None:
    builtins.__import__ = _import_with_views
    if "numpy" in sys.modules:
        _prepare("numpy")
