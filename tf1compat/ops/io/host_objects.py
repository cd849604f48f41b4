"""Defining the ops of objects that live as long as a session: queues, readers and tables."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.evaluation import HostEvaluator, require
from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules

# What all ops that name one object must agree on.
_SHARED = {
    "capacity": "capacity",
    "min_after_dequeue": "min_after_dequeue",
    "component_types": "component types",
    "shapes": "component shapes",
    "key_dtype": "key type",
    "value_dtype": "value type",
}


def define_twins(
    op_types: str, kernel: Any, shape: Any = None, stateful: bool = True, flow: int = 0
) -> None:
    """Ops on a host object, each with its older twin, whose handle is a string."""
    both = " ".join(f"{name} {name}V2" for name in op_types.split())
    define(both, kernel, shape, host=True, stateful=stateful, gradient=None, flow=flow)


def shared_key(op: Operation) -> Any:
    """Ops with the same key name the same object."""
    name = op.attrs.get("shared_name")
    return (op.attrs.get("container"), name) if name else op


def define_object(op_type: str, make: Any) -> None:
    """An op whose value is one object for the whole session."""

    def kernel(op: Operation, run: HostEvaluator, *_: Array) -> Any:
        first = run.resource((make, shared_key(op), "op"), lambda: op)
        for name, label in () if first == op else _SHARED.items():
            had, wanted = first.attrs.get(name), op.attrs.get(name)
            require(had == wanted, "{}", f"Shared '{first.name}' has {label} {had}, not {wanted}")
        return run.resource((make, shared_key(op)), lambda: make(op))

    define_twins(op_type, kernel, rules.scalar)
