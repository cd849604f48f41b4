"""Defining the ops of objects that live as long as a session: queues, readers and tables."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.evaluation import Evaluator
from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules


def define_twins(op_types: str, kernel: Any, shape: Any = None, stateful: bool = True) -> None:
    """Ops on a host object, each with its older twin, whose handle is a string."""
    both = " ".join(f"{name} {name}V2" for name in op_types.split())
    define(both, kernel, shape, host=True, stateful=stateful, gradient=None)


def define_object(op_type: str, make: Any) -> None:
    """An op whose value is one object for the whole session."""

    def kernel(op: Operation, run: Evaluator, *_: Array) -> Any:
        return run.resource((make, op.attrs["shared_name"] or op), lambda: make(op))

    define_twins(op_type, kernel, rules.scalar)
