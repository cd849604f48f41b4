"""Looking into a checkpoint, and starting variables from one."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from tf1compat.formats import protos
from tf1compat.formats.checkpoints import Checkpoint
from tf1compat.formats.files import local_path
from tf1compat.graph.build import apply
from tf1compat.graph.dtypes import DType, as_dtype
from tf1compat.graph.scopes import init_scope, under_scope
from tf1compat.library.saving import history
from tf1compat.library.saving.saveables import SaveableVariable, op_list_to_dict, parts_of
from tf1compat.library.variables.scope import shared_variables
from tf1compat.ops.io import checkpoints as _kernels  # noqa: F401


class CheckpointReader:
    """Reads a checkpoint's tensors by name, without a graph."""

    def __init__(self, filepattern: Any) -> None:
        self._checkpoint = Checkpoint(filepattern)
        self._tensors = self._checkpoint.tensors

    def has_tensor(self, tensor_str: str | bytes) -> bool:
        return os.fsdecode(tensor_str) in self._tensors

    def get_tensor(self, tensor_str: str | bytes) -> Any:
        return self._checkpoint.read(os.fsdecode(tensor_str))[()]

    def get_variable_to_shape_map(self) -> dict[str, list[int]]:
        return {name: list(stored.shape) for name, stored in self._tensors.items()}

    def get_variable_to_dtype_map(self) -> dict[str, DType]:
        return {name: as_dtype(stored.dtype) for name, stored in self._tensors.items()}

    def debug_string(self) -> bytes:
        return "".join(
            f"{name} ({protos.DataType.Name(stored.dtype)}) [{','.join(map(str, stored.shape))}]\n"
            for name, stored in self._tensors.items()
        ).encode()


def _prefix_of(place: Any) -> str:
    path = local_path(place)
    prefix = history.latest_checkpoint(path) if os.path.isdir(path) else path
    if prefix is None:
        raise ValueError(
            f"Couldn't find 'checkpoint' file or checkpoints in given directory {path}"
        )
    return prefix


def load_checkpoint(ckpt_dir_or_file: Any) -> CheckpointReader:
    """A reader for a checkpoint, or for a folder's latest."""
    return CheckpointReader(_prefix_of(ckpt_dir_or_file))


def load_variable(ckpt_dir_or_file: Any, name: str) -> np.ndarray:
    """One tensor of a checkpoint, as an array."""
    return load_checkpoint(ckpt_dir_or_file).get_tensor(name.removesuffix(":0"))


def list_variables(ckpt_dir_or_file: Any) -> list[tuple[str, list[int]]]:
    """The names and shapes in a checkpoint, sorted by name."""
    return sorted(load_checkpoint(ckpt_dir_or_file).get_variable_to_shape_map().items())


def _assignments(source: str, target: Any) -> dict[str, Any]:
    """The variables that one entry of an assignment map means, by their names in the checkpoint."""
    if not isinstance(target, str):
        return {source: target}
    known = op_list_to_dict(
        list({p: None for v in shared_variables().values() for p in parts_of(v)})
    )
    if target in known:
        return {source: known[target]}
    scope = target.rpartition("/")[0]
    if not source.endswith("/"):
        raise ValueError(
            f"Assignment map with scope only name {scope} should map to scope only {source}. "
            "Should be 'scope/': 'other_scope/'."
        )
    start = scope and f"{scope}/"
    return {
        under_scope(name.removeprefix(start), source.strip("/")): variable
        for name, variable in known.items()
        if name.startswith(start)
    }


def _start_from(prefix: str, name: str, variable: Any) -> None:
    saveable = SaveableVariable(variable, name)
    with variable.graph.as_default(), init_scope():
        keys = [name], [saveable.specs[0].slice_spec]
        (value,) = apply(
            "RestoreV2", prefix, *keys, dtypes=[variable.dtype], name="checkpoint_initializer"
        )
        value.set_shape(variable.shape)
        change = variable.graph.as_operation(saveable.restore([value], None))
    variable.initializer = variable.op.initializer = change
    variable.initial_value = value


def init_from_checkpoint(ckpt_dir_or_file: Any, assignment_map: Mapping[str, Any]) -> None:
    """Makes variables take their first values from a checkpoint."""
    prefix = _prefix_of(ckpt_dir_or_file)
    shapes = CheckpointReader(prefix).get_variable_to_shape_map()
    for entry in sorted(assignment_map.items()):
        for name, target in _assignments(*entry).items():
            if name not in shapes:
                raise ValueError(f"Tensor {name} is not found in {prefix} checkpoint {shapes}")
            for variable in parts_of(target):
                part = variable._save_slice_info
                if not part and not variable.shape.is_compatible_with(shapes[name]):
                    raise ValueError(
                        f"Shape of variable {variable.name} ({variable.shape}) doesn't match with "
                        f"shape of tensor {name} ({shapes[name]}) from checkpoint reader."
                    )
                _start_from(prefix, name, variable)


def print_tensors_in_checkpoint_file(
    file_name: Any, tensor_name: str, all_tensors: bool, all_tensor_names: bool = False
) -> None:
    """Prints a checkpoint's names, or the values of one tensor or of all."""
    reader = CheckpointReader(file_name)
    shapes = reader.get_variable_to_shape_map()
    names = sorted(shapes) if all_tensors or all_tensor_names else [tensor_name] * bool(tensor_name)
    for name in names:
        print("tensor_name: ", name)
        if all_tensors or not all_tensor_names:
            print(reader.get_tensor(name))
    if not names:
        print(reader.debug_string().decode())
    print("# Total number of params:", sum(map(math.prod, shapes.values())))
