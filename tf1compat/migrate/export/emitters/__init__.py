"""How each op is spelled in JAX. test_export_ops.py holds each emitter to its kernel."""

from tf1compat.migrate.export.emitters import (
    arithmetic,
    arrays,
    control,
    idioms,
    layers,
    nn,
    patterns,
    random,
    state,
)
from tf1compat.migrate.export.emitters.table import EMITTERS, Unwritable

__all__ = [
    "EMITTERS",
    "Unwritable",
    "arithmetic",
    "arrays",
    "control",
    "idioms",
    "layers",
    "nn",
    "patterns",
    "random",
    "state",
]
