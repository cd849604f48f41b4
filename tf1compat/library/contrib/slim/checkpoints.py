"""Giving a model's variables their values from a checkpoint."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tf1compat.graph import nest
from tf1compat.library.contrib.slim.variables import assignment, get_variable_full_name
from tf1compat.library.platform import logging
from tf1compat.library.saving.reading import CheckpointReader
from tf1compat.library.saving.saver import Saver


def _by_name(var_list: Any) -> dict[str, Any]:
    if isinstance(var_list, dict):
        return var_list
    names: dict[str, list[Any]] = {}
    for variable in var_list:
        names.setdefault(get_variable_full_name(variable), []).append(variable)
    return {name: parts if len(parts) > 1 else parts[0] for name, parts in names.items()}


def _present(reader: CheckpointReader, names: dict[str, Any]) -> dict[str, Any]:
    for name in names:
        if not reader.has_tensor(name):
            logging.warning("Variable %s is missing in the checkpoint", name)
    return {name: variable for name, variable in names.items() if reader.has_tensor(name)}


def assign_from_checkpoint(
    model_path: str, var_list: Any, ignore_missing_vars: bool = False
) -> Any:
    """An op and its feeds that set variables from a checkpoint."""
    reader, names, pairs = CheckpointReader(model_path), _by_name(var_list), []
    for name, variables in (_present(reader, names) if ignore_missing_vars else names).items():
        if not reader.has_tensor(name):
            raise ValueError(f"Checkpoint is missing variable [{name}]")
        whole = reader.get_tensor(name)
        for variable in nest.flatten(variables):
            part = variable._save_slice_info
            ranges = zip(part.var_offset, part.var_shape) if part else ()
            value = whole[tuple(slice(start, start + size) for start, size in ranges)]
            if variable.shape != value.shape:
                raise ValueError(f"{name} has shape {value.shape} there, and {variable.shape} here")
            pairs.append((variable, value))
    return assignment(pairs)


def assign_from_checkpoint_fn(
    model_path: str,
    var_list: Any,
    ignore_missing_vars: bool = False,
    reshape_variables: bool = False,
) -> Callable[[Any], None] | None:
    """A function of a session that sets variables from a checkpoint."""
    if not var_list:
        raise ValueError("var_list cannot be empty")
    if ignore_missing_vars:
        var_list = _present(CheckpointReader(model_path), _by_name(var_list))
    if not var_list:
        return None
    saver = Saver(var_list, reshape=reshape_variables)
    return lambda session: saver.restore(session, model_path)
