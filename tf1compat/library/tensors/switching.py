"""switch and merge, which image preprocessing uses to pick one of several results."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from tf1compat.errors import unsupported
from tf1compat.graph import dtypes
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.nodes import Operation, Tensor, ancestors
from tf1compat.graph.scopes import name_scope
from tf1compat.ops.arrays import joining
from tf1compat.ops.control import ordering
from tf1compat.ops.control.branches import switch_case
from tf1compat.ops.math import elementwise, reductions


class _Gates(dict[Operation, Tensor]):
    """For the outputs of a graph's switches and merges: whether each one has a value."""


def _gated(data: Any, is_open: Tensor) -> Tensor:
    output = ordering.identity(data)
    output.graph.attachment(_Gates)[output.op] = is_open
    return output


def _has_value(tensor: Tensor) -> Tensor:
    gates = tensor.graph.attachment(_Gates)
    met, behind = [], set[Operation]()
    for op in ancestors([tensor.op], lambda op: op not in gates):
        if op in gates:
            met.append(gates[op])
        elif behind.isdisjoint([*op.control_inputs, *(t.op for t in op.inputs)]):
            continue
        elif op.written_variables():
            raise unsupported("changing a variable between switch and merge", "Use tf.cond.")
        behind.add(op)
    return functools.reduce(elementwise.logical_and, met, constant(True))


def switch(
    data: Any, pred: Any, dtype: Any = None, name: str | None = None
) -> tuple[Tensor, Tensor]:
    with name_scope(name, "Switch", [data, pred]):
        data, pred = convert_to_tensor(data, dtype), convert_to_tensor(pred, dtypes.bool)
        arrives = _has_value(data)
        return _gated(data, arrives & ~pred), _gated(data, arrives & pred)


def merge(inputs: Sequence[Any], name: str | None = None) -> tuple[Tensor, Tensor]:
    with name_scope(name, "Merge", inputs):
        tensors = [convert_to_tensor(item) for item in inputs]
        present = joining.stack([_has_value(tensor) for tensor in tensors])
        index = reductions.argmax(elementwise.to_int32(present), output_type=dtypes.int32)
        chosen = switch_case(index, [functools.partial(ordering.identity, t) for t in tensors])
        return _gated(chosen, reductions.reduce_any(present)), index
