"""Ops that pass values on unchanged, to name them, order them or stop their gradients."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from jax import lax

from tf1compat.graph import nest
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import define
from tf1compat.graph.scopes import control_dependencies, graph_of, name_scope
from tf1compat.ops import rules
from tf1compat.ops.naming import unshadowed


def pass_gradients(op: Operation, *gradients: Any) -> list[Any]:
    """The gradient rule of an op that returns its first inputs. IndexedSlices stay sparse."""
    return [*gradients, *[None] * (len(op.inputs) - len(gradients))]


define("NoOp", None)
define(
    "Identity RefIdentity",
    lambda xp, x: x,
    rules.same,
    gradient=pass_gradients,
    aliases=True,
    on_sizes=True,
)
define("Snapshot", lambda xp, x: x, rules.same, gradient=pass_gradients)
define("IdentityN", lambda xp, xs: xs, lambda xs: [x.dims for x in xs], gradient=pass_gradients)
define(
    "StopGradient PreventGradient",
    lambda xp, x: x if xp is np else lax.stop_gradient(x),
    rules.same,
    gradient=None,
    ignores=["message"],
)


def identity(input: TensorLike, name: str | None = None) -> Tensor:
    """The same value from a new op, which takes the current control dependencies."""
    if hasattr(input, "with_values"):  # A SparseTensor.
        return nest.map_structure(identity, input, expand_composites=True)
    return apply("Identity", input, name=name)


def identity_n(input: Sequence[TensorLike], name: str | None = None) -> list[Tensor]:
    """`identity` for a list of tensors, in one op."""
    return apply("IdentityN", input, name=name)


def stop_gradient(input: TensorLike, name: str | None = None) -> Tensor:
    """The same value, which gradients treat as a constant."""
    return apply("StopGradient", input, name=name)


def no_op(name: str | None = None) -> Operation:
    """An op that only waits for its control dependencies."""
    return apply("NoOp", name=name)


def group(*inputs: Any, name: str | None = None) -> Operation:
    """One op that runs all of these."""
    members = nest.flatten(inputs, expand_composites=True)
    with name_scope(name, "group_deps", members) as scope, control_dependencies(members):
        return no_op(scope)


def with_dependencies(dependencies: Sequence[Any], output_tensor: Any, name: Any = None) -> Any:
    """`output_tensor`, once the dependencies have run."""
    with name_scope(name, "control_dependency", [output_tensor]) as scope:
        with control_dependencies(dependencies):
            if hasattr(output_tensor, "components"):
                return output_tensor.from_components([*map(identity, output_tensor.components)])
            return identity(output_tensor, scope)


@unshadowed
def tuple_(
    tensors: Sequence[Any], name: str | None = None, control_inputs: Any = None
) -> list[Any]:
    """The same tensors, none of which is ready before all are."""
    with name_scope(name, "tuple", tensors):
        items = [t if t is None or hasattr(t, "graph") else convert_to_tensor(t) for t in tensors]
        members = [item for item in [*items, *(control_inputs or ())] if item is not None]
        if not members:
            raise ValueError(f"Must have at least one Tensor: {tensors}")
        gate = group(*map(graph_of(members).as_operation, members))

        def gated(item: Any) -> Any:
            return (
                group(gate, item)
                if isinstance(item, Operation)
                else with_dependencies([gate], item)
            )

        return [None if item is None else gated(item) for item in items]
