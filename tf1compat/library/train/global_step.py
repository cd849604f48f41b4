"""The variable that counts training steps."""

from __future__ import annotations

from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import GraphKeys, get_default_graph
from tf1compat.library.variables import initializers
from tf1compat.library.variables.scope import get_variable
from tf1compat.library.variables.variable import Variable


def global_step(sess: Any, global_step_tensor: Any) -> int:
    """The number of training steps so far."""
    return int(sess.run(global_step_tensor))


def assert_global_step(global_step_tensor: Any) -> None:
    """Raises an error unless it is an integer scalar."""
    step = global_step_tensor
    if not isinstance(step, Variable | Tensor):
        raise TypeError(f"Existing 'global_step' must be a Variable or Tensor: {step}.")
    if not step.dtype.base_dtype.is_integer:
        raise TypeError(f"Existing 'global_step' does not have integer type: {step.dtype}")
    if step.shape.is_fully_defined() and step.shape.ndims:
        raise TypeError(f"Existing 'global_step' is not scalar: {step.shape}")


def get_global_step(graph: Graph | None = None) -> Any:
    """The variable that counts training steps, or None."""
    graph = graph or get_default_graph()
    try:
        found = graph.get_collection(GraphKeys.GLOBAL_STEP) or [
            graph.get_tensor_by_name("global_step:0")
        ]
    except KeyError:
        return None
    if len(found) > 1:
        return None
    assert_global_step(found[0])
    return found[0]


def create_global_step(graph: Graph | None = None) -> Variable:
    """Makes the variable that counts training steps."""
    graph = graph or get_default_graph()
    if get_global_step(graph) is not None:
        raise ValueError('"global_step" already exists.')
    with graph.as_default():
        return get_variable(
            GraphKeys.GLOBAL_STEP,
            [],
            dtypes.int64,
            initializers.Zeros(),
            trainable=False,
            collections=[GraphKeys.GLOBAL_VARIABLES, GraphKeys.GLOBAL_STEP],
        )


def get_or_create_global_step(graph: Graph | None = None) -> Any:
    """The variable that counts training steps, made if need be."""
    step = get_global_step(graph)
    return create_global_step(graph) if step is None else step
