"""Makes `import tensorflow` give the shim, in this process only."""

from __future__ import annotations

import importlib.machinery
import types
from typing import Any

from tf1compat.api import tree


class Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        top, *rest = name.split(".")
        if top == "tensorflow_estimator" and not rest:  # Its `python` mirrors tensorflow's.
            rest = ["_estimator_package"]
        elif top not in ("tensorflow", "tensorflow_estimator"):
            return None
        public = ".".join([tree.ROOT, *rest])
        place = tree.tables().find(public)
        if not isinstance(place, str):
            reason = tree.tables().lacking(public)
            raise ModuleNotFoundError(f"No module named '{name}': {reason}", name=name)
        return importlib.machinery.ModuleSpec(name, self, loader_state=place, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> types.ModuleType:
        return tree.module(spec.loader_state)

    def exec_module(self, module: types.ModuleType) -> None:
        """Names load on first use."""
