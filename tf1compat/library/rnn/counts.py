"""The ops that TensorFlow's drivers make around a cell, which decide the seeds of its weights."""

from __future__ import annotations

from typing import Any

from tf1compat.graph import nest
from tf1compat.graph.nodes import Operation, Tensor, ancestors


def before_loop(x: Tensor, outputs: int, has_lengths: bool) -> int:
    """To size a time-major loop, blank its outputs and check lengths."""
    steps, batch = x.shape.as_list()[:2]
    sizing = (4 if steps is None else 5) + (5 + 7 * outputs if batch is None else 6 * outputs)
    return sizing + 18 * has_lengths


def before_steps(cell: Any) -> int:
    """To blank the outputs of an unrolled RNN, and find the shortest and longest length."""
    return 4 + len(nest.flatten(cell.output_size)) * 8


def before_branch(cell: Any) -> int:
    """With lengths, each unrolled step is in a branch of a cond."""
    return 8 + len(nest.flatten([cell.output_size, cell.state_size]))


def after_branch(output: Any, state: Any, last_earlier: int) -> int:
    """To bring outer tensors into that branch, and choose between old and new rows in another."""
    results = nest.flatten([output, state])

    def is_inside(op: Operation) -> bool:
        return op.id > last_earlier and not any(t.variable for t in op.outputs)

    inside = filter(is_inside, ancestors([t.op for t in results], is_inside))
    outer = {t for op in inside for t in op.inputs if not is_inside(t.op)}
    return len(outer) + 9 + 2 * len(set(results)) + 4 * len(results) + len(nest.flatten(output))
