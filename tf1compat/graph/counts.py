"""Warns when a random op takes its seed from a count of ops that may not be TensorFlow's.

tools/record_op_counts.py writes counts.json, which lists what is known to be counted exactly.
"""

from __future__ import annotations

import contextlib
import functools
import json
import warnings
from collections.abc import Iterator
from importlib import resources
from typing import Any

from tf1compat.errors import SourceLine, user_line
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Operation

_shown: set[SourceLine] = set()  # An Estimator builds a graph for every call.


class SeedWarning(UserWarning):
    """Random ops repeat from run to run, but may draw other numbers than in TensorFlow."""


class _Doubt:
    line: SourceLine | None = None
    is_said = False


@functools.cache
def recorded() -> dict[str, Any]:
    return json.loads((resources.files(__package__) / "counts.json").read_text("utf-8"))


def doubt(graph: Graph) -> None:
    """From the user's current line on, the count may be off."""
    found = graph.attachment(_Doubt)
    found.line = found.line or user_line()


@contextlib.contextmanager
def measured(graph: Graph) -> Iterator[None]:
    """For ops whose count is known to be TensorFlow's, whichever call they are a part of."""
    found = graph.attachment(_Doubt)
    line = found.line
    yield
    found.line = line


def watch(op: Operation, count: int, function: str) -> None:
    """Looks at a new op of a seeded graph, which `function` began to make at this `count`."""
    found = op.graph.attachment(_Doubt)
    if found.line is None and not _is_exact(op, function):
        doubt(op.graph)
    if found.line and not found.is_said and op.attrs.get("seed2") == count > 0:
        found.is_said = True
        message = (
            "tf1compat may count the ops of this call otherwise than TensorFlow, and the graph "
            "seed depends on that count. Later random ops repeat from run to run, but may not draw "
            "TensorFlow's numbers. Give them a `seed` of their own to be sure."
        )
        if found.line not in _shown:
            _shown.add(found.line)
            warnings.warn_explicit(message, SeedWarning, found.line.file, found.line.number)


def _is_exact(op: Operation, function: str) -> bool:
    if op.definition.is_gradient and op.primal.type not in recorded()["gradients"]:
        return False
    return function in recorded()["functions"]
