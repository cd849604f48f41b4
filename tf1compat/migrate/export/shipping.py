"""The text of the files and the helper functions that a port gets a copy of."""

from __future__ import annotations

import ast
import functools
from importlib import resources

from tf1compat.migrate.export.syntax import names_in

_UNTYPED = "# mypy: ignore-errors\n\n"
# Each name that a model may import, in ruff's groups and order.
IMPORTS = [
    {
        "dataclass": "from dataclasses import dataclass",
        "partial": "from functools import partial",
        "Path": "from pathlib import Path",
    },
    {
        "jax": "import jax",
        "jnp": "import jax.numpy as jnp",
        "np": "import numpy as np",
        "optax": "import optax",
        "lax": "from jax import lax",
    },
]


def shipped(name: str) -> str:
    file = resources.files(f"{__package__}.shipped") / name
    return file.read_text("utf-8").replace(_UNTYPED, "")


@functools.cache
def helpers() -> dict[str, tuple[str, set[str]]]:
    """Each helper's source, and the names in it."""
    text, found = shipped("sampling.py") + shipped("helpers.py"), {}
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef | ast.Assign):
            name = getattr(node, "name", None) or ast.unparse(node.targets[0])  # type: ignore[union-attr]
            found[name] = str(ast.get_source_segment(text, node)), names_in(node)
    return found
