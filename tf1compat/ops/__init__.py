"""The primitives, a file for each family. An op's builder, shape rule and kernel stand together."""

import importlib
import pkgutil

from tf1compat.ops import operators

# Other families record the ops of these by type, so they are always defined.
from tf1compat.ops.arrays import (
    gathering,  # noqa: F401
    masking,  # noqa: F401
)
from tf1compat.ops.control import ordering  # noqa: F401
from tf1compat.ops.math import reductions  # noqa: F401

operators.install()


def define_all() -> None:
    """Families load when first used. A graph read from a file may need any of them."""
    for family in pkgutil.walk_packages(__path__, f"{__name__}."):
        importlib.import_module(family.name)
