"""Slots: variables that accompany another one, and are named after it."""

from __future__ import annotations

from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph.nodes import Tensor
from tf1compat.library.variables import initializers
from tf1compat.library.variables.scope import get_variable, variable_scope
from tf1compat.library.variables.variable import ResourceVariable, Variable
from tf1compat.ops.arrays import shaping, sources


def _slot(primary: Any, name: str, **options: Any) -> Variable:
    resource = isinstance(primary, ResourceVariable) if isinstance(primary, Variable) else None
    with variable_scope(None, f"{primary.op.name}/{name}") as scope:
        scope.set_partitioner(None)
        slot = get_variable("", trainable=False, use_resource=resource, **options)
    if part := getattr(primary, "_save_slice_info", None):
        # It is saved as the same slice of a whole slot. An enclosing variable scope shifts this
        # cut into the primary's name, as it does in TensorFlow's checkpoints.
        suffix = slot.op.name[len(primary.op.name) + 1 :]
        slot._save_slice_info = part._replace(full_name=f"{part.full_name}/{suffix}")
    return slot


@declare(ignores="colocate_with_primary")
def create_slot(primary: Any, val: Tensor, name: str, colocate_with_primary: Any = True) -> Any:
    """A variable that accompanies another, and starts from a value."""
    return _slot(primary, name, initializer=val, validate_shape=val.shape.is_fully_defined())


@declare(ignores="colocate_with_primary")
def create_slot_with_initializer(
    primary: Any,
    initializer: Any,
    shape: Any,
    dtype: Any,
    name: str,
    colocate_with_primary: Any = True,
) -> Variable:
    """A variable that accompanies another, and starts from an initializer."""
    if not callable(initializer):
        return create_slot(primary, initializer, name)
    return _slot(primary, name, initializer=initializer, shape=shape, dtype=dtype)


@declare(ignores="colocate_with_primary")
def create_zeros_slot(
    primary: Any, name: str, dtype: Any = None, colocate_with_primary: Any = True
) -> Variable:
    """A variable that accompanies another, and starts at zero."""
    dtype = dtype or primary.dtype
    if primary.shape.is_fully_defined():
        return _slot(
            primary, name, initializer=initializers.Zeros(), shape=primary.shape, dtype=dtype
        )
    first = primary.initialized_value() if isinstance(primary, Variable) else primary
    return create_slot(primary, sources.zeros(shaping.shape(first), dtype), name)
