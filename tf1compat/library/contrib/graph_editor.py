"""The part of contrib.graph_editor that walks a graph and selects from it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Operation, Tensor


def listed(items: Any) -> list[Any]:
    if isinstance(items, Graph):
        return items.get_operations()
    return [items] if isinstance(items, Tensor | Operation) else list(getattr(items, "ops", items))


def get_generating_ops(ts: Any) -> list[Operation]:
    """The op that makes each tensor."""
    return [tensor.op for tensor in listed(ts)]


def get_consuming_ops(ts: Any) -> list[Operation]:
    """The ops that take any of the tensors."""
    return list(dict.fromkeys(op for tensor in listed(ts) for op in tensor.consumers()))


def get_tensors(graph: Graph) -> list[Tensor]:
    """Every tensor of a graph."""
    return [tensor for op in graph.get_operations() for tensor in op.outputs]


class ControlOutputs:
    """For each op of a graph, those that wait for it."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.update()

    def update(self) -> ControlOutputs:
        self._waiting: dict[Operation, list[Operation]] = {}
        for op in self.graph.get_operations():
            for awaited in op.control_inputs:
                self._waiting.setdefault(awaited, []).append(op)
        return self

    def get(self, op: Operation) -> list[Operation]:
        return self._waiting.get(op, [])


def _walk(
    seeds: list[Operation],
    neighbours: Callable[[Operation], Iterable[Operation]],
    inclusive: bool,
    within_ops: Any,
    within_ops_fn: Any,
) -> list[Operation]:
    allowed = set(listed(within_ops)) if within_ops else None
    found = [op for op in dict.fromkeys(seeds) if allowed is None or op in allowed]
    seen, count = set(found), len(found)
    for op in found:  # It grows.
        for other in neighbours(op):
            is_allowed = allowed is None or other in allowed
            if other not in seen and is_allowed and (not within_ops_fn or within_ops_fn(other)):
                seen.add(other)
                found.append(other)
    return found if inclusive else found[count:]


def get_backward_walk_ops(
    seed_ops: Any,
    inclusive: bool = True,
    within_ops: Any = None,
    within_ops_fn: Any = None,
    stop_at_ts: Any = (),
    control_inputs: bool = False,
) -> list[Operation]:
    """The ops that some ops or tensors are computed from."""
    stops = set(listed(stop_at_ts))

    def before(op: Operation) -> list[Operation]:
        return [t.op for t in op.inputs if t not in stops] + op.control_inputs * control_inputs

    seeds = [x.op if isinstance(x, Tensor) else x for x in listed(seed_ops)]
    return _walk(seeds, before, inclusive, within_ops, within_ops_fn)


def get_forward_walk_ops(
    seed_ops: Any,
    inclusive: bool = True,
    within_ops: Any = None,
    within_ops_fn: Any = None,
    stop_at_ts: Any = (),
    control_outputs: ControlOutputs | None = None,
) -> list[Operation]:
    """The ops that are computed from some ops or tensors."""
    stops, given = set(listed(stop_at_ts)), listed(seed_ops)

    def after(op: Operation) -> list[Operation]:
        waiting = control_outputs.get(op) if control_outputs else []
        return get_consuming_ops(t for t in op.outputs if t not in stops) + waiting

    if control_outputs:
        control_outputs.update()
    seeds = [op for x in given for op in (x.consumers() if isinstance(x, Tensor) else [x])]
    return _walk(seeds, after, inclusive, within_ops, within_ops_fn)


def filter_ops(ops: Any, positive_filter: Any) -> list[Operation]:
    """The ops that pass a test. True passes all."""
    return [op for op in listed(ops) if positive_filter is True or positive_filter(op)]


def filter_ts(ops: Any, positive_filter: Any) -> list[Tensor]:
    """The inputs and outputs of some ops that pass a test. True passes all."""
    ops = listed(ops)
    tensors = [*(t for op in ops for t in op.inputs), *(t for op in ops for t in op.outputs)]
    return [t for t in dict.fromkeys(tensors) if positive_filter is True or positive_filter(t)]


def filter_ops_from_regex(ops: Any, regex: Any) -> list[Operation]:
    """The ops in whose names a pattern occurs."""
    return filter_ops(ops, lambda op: re.search(regex, op.name))


def select_ops(regex: Any, *, graph: Graph) -> list[Operation]:
    """The ops of a graph in whose names a pattern occurs."""
    return filter_ops_from_regex(graph, regex)


def filter_ts_from_regex(ops: Any, regex: Any) -> list[Tensor]:
    """The inputs and outputs of some ops in whose names a pattern occurs."""
    return filter_ts(ops, lambda tensor: re.search(regex, tensor.name))
