"""From a TensorFlow 1 program to plain JAX: check, to_jax, export and compare."""

import importlib
from typing import Any

_HOMES = {
    "compare": "comparison",
    "from_jax": "bridge",
    "load_checkpoint": "inspection",
    "to_jax": "bridge",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    """The command line imports this package, and must not wait for JAX."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
