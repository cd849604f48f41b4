"""Model variables: making them, finding them and giving them values."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tf1compat.graph import scopes
from tf1compat.graph.nodes import Operation
from tf1compat.graph.scopes import GraphKeys, add_to_collection, get_collection
from tf1compat.library.contrib.slim.arg_scope import add_arg_scope
from tf1compat.library.variables.scope import VariableScope, get_variable
from tf1compat.library.variables.variable import Variable
from tf1compat.ops.arrays import sources
from tf1compat.ops.control import ordering
from tf1compat.ops.naming import named


@add_arg_scope
def variable(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    collections: Any = None,
    caching_device: Any = None,
    device: Any = None,
    partitioner: Any = None,
    **options: Any,
) -> Any:
    """Gets or makes a variable, with defaults from `arg_scope`."""
    options.update(collections=collections, caching_device=caching_device, partitioner=partitioner)
    with scopes.device(device or ""):
        return get_variable(name, shape, dtype, initializer, regularizer, trainable, **options)


@add_arg_scope
def model_variable(
    name: str,
    shape: Any = None,
    dtype: Any = "float32",
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    collections: Any = None,
    **options: Any,
) -> Any:
    """Gets or makes a variable, and marks it as part of the model."""
    keys = [*(collections or ()), GraphKeys.GLOBAL_VARIABLES, GraphKeys.MODEL_VARIABLES]
    options.update(shape=shape, dtype=dtype, initializer=initializer, regularizer=regularizer)
    return variable(name, trainable=trainable, collections=keys, **options)


def _untrained(kind: str, key: str) -> Callable[..., Variable]:
    def make(
        initial_value: Any, validate_shape: bool = True, name: Any = None, use_resource: Any = None
    ) -> Variable:
        options = {"name": name, "use_resource": use_resource}
        return Variable(initial_value, False, [key], validate_shape, **options)

    return named(make, f"{kind}_variable", f"Makes a {kind} variable that is not trained.")


local_variable = _untrained("local", GraphKeys.LOCAL_VARIABLES)
global_variable = _untrained("global", GraphKeys.GLOBAL_VARIABLES)


def add_model_variable(var: Any) -> None:
    """Marks a variable as part of the model."""
    if var not in get_collection(GraphKeys.MODEL_VARIABLES):
        add_to_collection(GraphKeys.MODEL_VARIABLES, var)


def get_variables(
    scope: Any = None, suffix: str | None = None, collection: str = GraphKeys.GLOBAL_VARIABLES
) -> list[Any]:
    """The variables of a collection, by scope and suffix."""
    scope = scope.name if isinstance(scope, VariableScope) else scope
    if suffix is not None:
        scope = f"{scope or ''}.*{suffix}" + ":" * (":" not in suffix)
    return get_collection(collection, scope)


def _finder(key: str) -> Callable[..., list[Any]]:
    def find(scope: Any = None, suffix: str | None = None) -> list[Any]:
        return get_variables(scope, suffix, key)

    return named(find, f"get_{key}", f"The {key.replace('_', ' ')}, by scope and suffix.")


get_model_variables = _finder(GraphKeys.MODEL_VARIABLES)
get_local_variables = _finder(GraphKeys.LOCAL_VARIABLES)
get_trainable_variables = _finder(GraphKeys.TRAINABLE_VARIABLES)


def get_variables_by_suffix(suffix: str, scope: Any = None) -> list[Any]:
    """The variables whose names end in a suffix."""
    return get_variables(scope, suffix)


def get_variables_by_name(given_name: str, scope: Any = None) -> list[Any]:
    """The variables that have this name within their scopes."""
    return get_variables(scope, f"/{given_name}:|^{given_name}:")


def get_unique_variable(var_op_name: str) -> Any:
    """The one variable whose op has this name."""
    for candidate in get_variables(var_op_name):
        if candidate.op.name == var_op_name:
            return candidate
    raise ValueError(f"Couldn't find variable {var_op_name}")


def get_variables_to_restore(include: Any = None, exclude: Any = None) -> list[Any]:
    """The variables that are in some scopes and not in others."""
    if not all(isinstance(given, list | tuple | None) for given in (include, exclude)):
        raise TypeError("include and exclude must each be a list or a tuple.")
    unwanted = {v for scope in exclude or () for v in get_variables(scope)}
    wanted = [None] if include is None else include
    return [v for scope in wanted for v in get_variables(scope) if v not in unwanted]


def filter_variables(
    var_list: Any,
    include_patterns: Any = None,
    exclude_patterns: Any = None,
    reg_search: bool = True,
) -> list[Any]:
    """The variables whose names match some patterns and not others."""

    def fits(patterns: Any, name: str) -> bool:
        return any((re.search if reg_search else re.match)(each, name) for each in patterns)

    kept = [v for v in var_list if include_patterns is None or fits(include_patterns, v.name)]
    return [v for v in kept if not fits(exclude_patterns or (), v.name)]


def get_variable_full_name(var: Any) -> str:
    """The name that a variable has in a checkpoint."""
    return var._save_slice_info.full_name if var._save_slice_info else var.op.name


def assign_from_values(var_names_to_values: Mapping[str, Any]) -> tuple[Operation, dict[Any, Any]]:
    """An op and its feeds that set variables, given by name."""
    return assignment([(_only(name), value) for name, value in var_names_to_values.items()])


def _only(name: str) -> Any:
    found = get_variables(name)
    found = [v for v in found if name in (v.name, v.op.name)] or found
    if len(found) != 1:
        raise ValueError(f"Variable {name} does not uniquely identify a variable: found {found}")
    return found[0]


def assignment(pairs: list[tuple[Any, Any]]) -> tuple[Operation, dict[Any, Any]]:
    """An op that assigns to variables, and the feeds that give them these values."""
    holders = [sources.placeholder(v.dtype.base_dtype, v.shape) for v, _ in pairs]
    assigned = [v.assign(holder) for (v, _), holder in zip(pairs, holders)]
    values = [np.reshape(value, v.shape.as_list()) for v, value in pairs]
    return ordering.group(*assigned), dict(zip(holders, values))


def assign_from_values_fn(var_names_to_values: Mapping[str, Any]) -> Callable[[Any], Any]:
    """A function of a session that sets variables, given by name."""
    op, feeds = assign_from_values(var_names_to_values)
    return lambda session: session.run(op, feeds)
