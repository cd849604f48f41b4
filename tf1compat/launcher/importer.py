"""Makes `import tensorflow` give the shim, in this process only."""

from __future__ import annotations

import importlib.machinery
import sys
import types
from typing import Any

from tf1compat.api import tree


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        top, *rest = name.split(".")
        if top != "tensorflow":
            return None
        place: Any = tree.ROOT
        for part in rest:
            place = tree.tables().locate(place, part)
            if not isinstance(place, str):
                reason = tree.tables().lacking(".".join([tree.ROOT, *rest]))
                raise ModuleNotFoundError(f"No module named '{name}': {reason}", name=name)
        return importlib.machinery.ModuleSpec(name, self, loader_state=place, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> types.ModuleType:
        return tree.module(spec.loader_state)

    def exec_module(self, module: types.ModuleType) -> None:
        """Names load on first use."""


def install() -> None:
    if any(isinstance(finder, _Finder) for finder in sys.meta_path):
        return
    if "tensorflow" in sys.modules:
        raise RuntimeError("Call tf1compat.install() before TensorFlow itself is imported.")
    sys.meta_path.insert(0, _Finder())
