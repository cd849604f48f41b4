"""Running an unrolled RNN as one Scan, which compiles many times sooner.

The unrolled steps stay in the graph, where they give variables their names and later ops their
seeds. Callers get stand-ins for their results, which the Scan computes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tf1compat.graph import nest
from tf1compat.graph.nodes import Operation, Tensor, ancestors
from tf1compat.ops.arrays.joining import stack, unstack
from tf1compat.ops.arrays.sources import range_
from tf1compat.ops.control.loops import scan_over
from tf1compat.ops.derivatives.gradients import stand_in

_FEWEST_STEPS = 4


def _is_ours(cell: Any) -> bool:
    """A user's cell or activation may keep Python state, and build something else each step."""
    inner = [*getattr(cell, "_cells", ()), *([cell._cell] if hasattr(cell, "_cell") else [])]
    functions = [x for x in vars(cell).values() if callable(x) and not any(x is c for c in inner)]
    modules = [getattr(x, "__module__", None) or "" for x in (type(cell), *functions)]
    return all(name.startswith("tf1compat.") for name in modules) and all(map(_is_ours, inner))


def _placeholders(tensors: Sequence[Tensor]) -> set[Operation]:
    return {op for op in ancestors([t.op for t in tensors]) if op.type == "Placeholder"}


def _are_alike(inputs: Sequence[Any]) -> bool:
    """Steps with placeholders of their own are not: a run may feed only the first few."""
    return all(
        isinstance(x, Tensor) and x.dims == inputs[0].dims for x in inputs
    ) and _placeholders(inputs[:1]) == _placeholders(inputs)


def _has_seeded_steps(outputs: list[Any]) -> bool:
    """Each step's random op has a seed of its own, which one op in a loop cannot follow."""
    earlier, later = ([t.op for t in nest.flatten(output)] for output in outputs[-2:])
    last_step = set(ancestors(later)) - set(ancestors(earlier))
    return any(op.attrs.get("seed") or op.attrs.get("seed2") for op in last_step)


def rolled(
    cell: Any,
    step: Callable[..., Any],
    inputs: Sequence[Any],
    state: Any,
    unrolled: tuple[list[Any], Any],
) -> tuple[list[Any], Any]:
    """`unrolled` is what `step(input, state, time)` gave, from `state`: (outputs, last state)."""
    if (
        len(inputs) < _FEWEST_STEPS
        or not _is_ours(cell)
        or not _are_alike(inputs)
        or _has_seeded_steps(unrolled[0])
    ):
        return unrolled
    with inputs[0].graph.counted_as(0):
        sequences = stack(list(inputs)), range_(len(inputs))
        state, outputs = scan_over(lambda state, x: step(x[0], state, x[1])[::-1], state, sequences)
        rows = list(zip(*map(unstack, nest.flatten(outputs))))
        twins = list(map(stand_in, nest.flatten([rows, state]), nest.flatten(unrolled)))
        for twin in twins[: len(nest.flatten(rows[:-1]))]:  # Later steps would not see a feed.
            twin.op.attrs["_inside"] = nest.flatten(outputs)[0].op
        return nest.pack_sequence_as(unrolled, twins)
