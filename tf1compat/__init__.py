"""Runs TensorFlow 1.x programs, unmodified, on JAX. `import tf1compat as tf` gives the same API."""

from typing import Any

from tf1compat.api import tree as _tree
from tf1compat.launcher.importer import install

__all__ = ["install"]


def __getattr__(name: str) -> Any:
    return getattr(_tree.module(_tree.ROOT), name)


def __dir__() -> list[str]:
    return [*__all__, *dir(_tree.module(_tree.ROOT))]
