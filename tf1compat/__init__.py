"""Runs TensorFlow 1.x programs, unmodified, on JAX. `import tf1compat as tf` gives the same API."""

from typing import Any

from tf1compat.api import tree as _tree
from tf1compat.launcher.installation import install

__all__ = ["install"]


def load_ipython_extension(ipython: Any) -> None:
    """For `%load_ext tf1compat`."""
    from tf1compat.launcher.notebooks import CellRewriter, tensorflow_version

    install()
    ipython.ast_transformers.append(CellRewriter())
    ipython.register_magic_function(tensorflow_version)


def __getattr__(name: str) -> Any:
    return getattr(_tree.module(_tree.ROOT), name)


def __dir__() -> list[str]:
    return [*__all__, *dir(_tree.module(_tree.ROOT))]
