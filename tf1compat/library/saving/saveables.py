"""What a Saver saves: objects that name some tensors, and can be set from them again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from tf1compat.graph.build import apply
from tf1compat.graph.nodes import Tensor
from tf1compat.library.variables.variable import Variable
from tf1compat.ops.arrays import grids, shaping


class SaveSpec:
    def __init__(self, tensor: Any, slice_spec: str, name: str, dtype: Any = None) -> None:
        self.tensor: Any = tensor() if callable(tensor) else tensor
        self.slice_spec, self.name, self.dtype = slice_spec, name, dtype or self.tensor.dtype


class SaveableObject:
    def __init__(self, op: Any, specs: Sequence[SaveSpec], name: str) -> None:
        self.op, self.specs, self.name = op, specs, name

    def restore(self, restored_tensors: Sequence[Tensor], restored_shapes: Any) -> Any:
        raise NotImplementedError


class SaveableVariable(SaveableObject):
    def __init__(self, variable: Any, name: str) -> None:
        if isinstance(variable, Variable):
            handle, value = variable.handle, variable._as_graph_element()
        elif isinstance(variable, Tensor) and variable.variable is variable.op:
            handle = value = variable
            if not handle.dtype.is_ref:
                value = apply("ReadVariableOp", handle, dtype=handle.value_dtype)
        else:
            raise TypeError(f"Variable to save is not a Variable: {variable}")
        part = getattr(variable, "_save_slice_info", None)
        super().__init__(handle, [SaveSpec(value, part.spec if part else "", name)], name)

    def restore(self, restored_tensors: Sequence[Tensor], restored_shapes: Any) -> Any:
        (value,) = restored_tensors
        if restored_shapes is not None:
            value = shaping.reshape(value, restored_shapes[0])
        if not self.op.dtype.is_ref:
            shape = self.op.shape if restored_shapes is None else None
            return apply("AssignVariableOp", self.op, grids.ensure_shape(value, shape))
        checked = restored_shapes is None and self.op.shape.is_fully_defined()
        return apply("Assign", self.op, value, validate_shape=checked)


def op_list_to_dict(op_list: Any, convert_variable_to_tensor: bool = True) -> dict[str, Any]:
    """By the names that they have in a checkpoint. The partitions of a variable share one."""
    if not isinstance(op_list, list | tuple | set):
        raise TypeError(f"Variables to save should be passed in a dict or a list: {op_list}")
    named: dict[str, Any] = {}
    for item in (part for entry in op_list for part in parts_of(entry)):
        if part := getattr(item, "_save_slice_info", None):
            if not isinstance(named.setdefault(part.full_name, []), list):
                raise ValueError(f"Mixing slices and non-slices with the same name: {item.name}")
            named[part.full_name].append(item)
            continue
        if not isinstance(item, Variable | Tensor | SaveableObject):
            raise TypeError(f"Variable to save is not a Variable: {item}")
        name = item.name if isinstance(item, SaveableObject) else item.op.name
        if name in named:
            raise ValueError(f"At least two variables have the same name: {name}")
        named[name] = item
    return named


def parts_of(item: Any) -> list[Any]:
    is_several = isinstance(item, list | tuple) or hasattr(item, "_get_variable_list")
    return list(item) if is_several else [getattr(item, "saveable", item)]


def saveables_of(var_list: Any) -> list[SaveableObject]:
    named = var_list if isinstance(var_list, Mapping) else op_list_to_dict(var_list)
    if not all(isinstance(name, str) for name in named):
        raise TypeError("names_to_saveables must be a dict mapping string names to variables.")
    found: dict[Any, SaveableObject] = {}
    for name in sorted(named):
        for item in parts_of(named[name]):
            saveable = item if isinstance(item, SaveableObject) else SaveableVariable(item, name)
            if found.setdefault(saveable.op, saveable) is not saveable:
                raise ValueError(f"The same saveable will be restored with two names: {name}")
    return list(found.values())


class BaseSaverBuilder:
    """Programs reach these through it."""

    SaveSpec, SaveableObject, OpListToDict = SaveSpec, SaveableObject, staticmethod(op_list_to_dict)
