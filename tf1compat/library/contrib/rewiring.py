"""The part of contrib.graph_editor that copies ops and changes their inputs.

A graph runs in the order in which it was built, so an op can only be given older inputs.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any

from tf1compat.errors import unsupported
from tf1compat.graph import nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Operation, ancestors
from tf1compat.library.contrib.graph_editor import listed


def sgv(*ops: Any) -> Any:
    """A part of a graph, made of these ops."""
    return SimpleNamespace(ops=[*dict.fromkeys(op for each in ops for op in listed(each))])


def _copy(op: Operation, new: dict[Any, Any], prefix: str) -> Operation:
    if op.blocks or op.block or op.initializer:
        raise unsupported(f"copying {op.name}, which is a variable or control flow")
    attrs = {key: new.get(x, x) if isinstance(x, Operation) else x for key, x in op.attrs.items()}
    inputs, kinds = [new.get(t, t) for t in op.inputs], [t.dtype for t in op.outputs]
    with op.graph.control_dependencies([new.get(other, other) for other in op.control_inputs]):
        twin = op.graph.add(op.type, inputs, kinds, prefix + op.name, attrs)
    twin.gradient = op.gradient
    for old, tensor in zip(op.outputs, twin.outputs):
        tensor.set_shape(old.shape)
        new.setdefault(old, tensor)
    return new.setdefault(op, twin)


class Copies:
    """What stands for each op and tensor that was copied."""

    def __init__(self, ops: Iterable[Operation], changes: Mapping[Any, Any], scope: str) -> None:
        self._new = {convert_to_tensor(a): convert_to_tensor(b) for a, b in changes.items()}
        prefix = scope and scope.rstrip("/") + "/"
        ops = sorted(ops, key=lambda op: op.id)
        self._transformed_ops = {op: _copy(op, self._new, prefix) for op in ops}

    def transformed(self, original: Any) -> Any:
        """The copies of ops or tensors, with None for what was not copied."""
        return nest.map_structure(self._new.get, original)


def copy_with_input_replacements(
    sgv: Any, replacement_ts: Mapping[Any, Any], *, dst_scope: str = ""
) -> tuple[Any, Copies]:
    """Copies of some ops, which take other tensors in the place of some inputs."""
    copies = Copies(listed(sgv), replacement_ts, dst_scope)
    return SimpleNamespace(ops=[*copies._transformed_ops.values()]), copies


def graph_replace(target_ts: Any, replacement_ts: Mapping[Any, Any], dst_scope: str = "") -> Any:
    """The targets, computed again from the replacements."""
    changed, ops = {*map(convert_to_tensor, replacement_ts)}, []
    behind = ancestors([tensor.op for tensor in nest.flatten(target_ts)])
    for op in ancestors([*behind, *(op.forward for op in behind if op.forward)]):
        if not changed.isdisjoint(op.inputs):
            changed.update(op.outputs)
            ops.append(op)
    if not ops:
        raise ValueError("Targets and replacements are not connected!")
    copies = Copies(ops, replacement_ts, dst_scope)
    return nest.map_structure(lambda t: copies.transformed(t) if t in changed else t, target_ts)


def _check_order(op: Operation, before: Operation) -> None:
    if before.id >= op.id or op.block or before.block or op.blocks or op.forward:
        raise unsupported(f"rewiring {op.name} to {before.name}. Use graph_replace")


def reroute_ts(ts0: Any, ts1: Any, can_modify: Any = None, cannot_modify: Any = None) -> int:
    """Gives each of `ts0` to the ops that took its like in `ts1`, and counts the changes."""
    allowed = None if can_modify is None else {*listed(can_modify)}
    kept = {*listed(cannot_modify or ())}
    changes = [
        (op, new, old)
        for new, old in zip(listed(ts0), listed(ts1), strict=True)
        for op in old.consumers()
        if op not in kept and (allowed is None or op in allowed)
    ]
    for op, new, old in changes:
        _check_order(op, new.op)
        if new.dtype.base_dtype is not old.dtype.base_dtype:
            raise ValueError(f"Dtypes {new.dtype} and {old.dtype} are not compatible.")
        new.shape.assert_is_compatible_with(old.shape)
    for op, new, old in changes:
        op.inputs[op.inputs.index(old)] = new
        old._consumers.remove(op)
        new._consumers.append(op)
    return len(changes)


def add_control_inputs(op: Operation, cops: Any) -> None:
    """Makes an op wait for others."""
    for other in listed(cops):
        if other.id >= op.id or other.block:
            raise unsupported(f"making {op.name} wait for the later op {other.name}")
        op.control_inputs.append(other)
