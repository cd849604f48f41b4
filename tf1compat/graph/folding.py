"""Values that can be worked out in NumPy, without running the graph."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import OpError
from tf1compat.graph import shapes
from tf1compat.graph.nodes import Operation, Tensor

_LARGEST = 4096  # Elements. Shapes and axes are what matters; anything bigger can wait for a run.
_CONCRETE, _SCALARS = (np.ndarray, np.generic), (np.generic, int, float, complex, bytes)


class _Folded(dict[Tensor, Any]):
    """A graph's tensors that were asked for, each with its value or None."""


def is_concrete(value: Any) -> bool:
    return isinstance(value, _CONCRETE)


def compute(op: Operation, inputs: Sequence[Any], xp: Any, run: Any) -> list[Any]:
    return typed(op, op.kernel(inputs, xp, run), xp)


def typed(op: Operation, result: Any, xp: Any) -> list[Any]:
    """A kernel's result as one value for each output, of exactly the declared type."""
    if type(result) is np.ndarray and len(op.outputs) == 1:
        if result.dtype is op.outputs[0].dtype.numpy:
            return [result]
    several = isinstance(result, (list, tuple))
    values = list(result) if several else [result] * len(op.outputs)
    for index, (tensor, value) in enumerate(zip(op.outputs, values, strict=True)):
        dtype = tensor.dtype
        if isinstance(value, _SCALARS):
            values[index] = np.asarray(value, dtype.numpy)
        elif not dtype.on_host and getattr(value, "dtype", dtype.numpy) != dtype.numpy:
            values[index] = value.astype(dtype.numpy)
        elif getattr(value, "weak_type", False):
            values[index] = xp.asarray(value, dtype.numpy)
    return values


def fold(tensor: Tensor, known: dict[Tensor, Any]) -> np.ndarray | None:
    """The value of `tensor` if it follows from constants, shapes and `known`, which it extends."""
    pending = [tensor]
    while pending:
        op = pending[-1].op
        if pending[-1] in known:
            pending.pop()
        elif needed := _next_input(op, known):
            pending += needed
        else:
            for output, value in zip(op.products, [*_evaluate(op, known), None]):
                known.setdefault(output, value)
    return known[tensor] if is_concrete(known[tensor]) else None


def _can_fold(op: Operation) -> bool:
    if not op.definition.foldable or op.type == "PlaceholderWithDefault":
        return False
    return not op.inputs or all((shapes.count(t.dims) or 0) <= _LARGEST for t in op.outputs)


def _next_input(op: Operation, known: dict[Tensor, Any]) -> list[Tensor]:
    """The next input to work out, unless the op is already hopeless or ready."""
    if _can_fold(op) and not op.definition.shape_only:
        for tensor in op.inputs:
            if not is_concrete(known.get(tensor)):
                return [] if tensor in known else [tensor]
    return []


def _evaluate(op: Operation, known: dict[Tensor, Any]) -> Sequence[Any]:
    unknown = [None] * len(op.outputs)
    if not _can_fold(op):
        return unknown
    inputs = [known.get(tensor) for tensor in op.inputs]
    if op.definition.shape_only:
        inputs = [_blank(t) if value is None else value for t, value in zip(op.inputs, inputs)]
    usable: Callable[[Any], bool] = (
        (lambda value: value is not None) if op.definition.shape_only else is_concrete
    )
    if not all(map(usable, inputs)) or op.definition.kernel is None:
        return unknown
    try:
        with np.errstate(all="ignore"):
            return compute(op, inputs, np, None)
    except (OpError, ValueError, IndexError):  # It is for a run to report these.
        return unknown


def _blank(tensor: Tensor) -> np.ndarray | None:
    return np.broadcast_to(0, tensor.dims or ()) if shapes.is_full(tensor.dims) else None


class StandIn:
    """Stands in for a tensor, so that a shape rule can check the inputs of an actual run."""

    def __init__(self, tensor: Tensor, value: Any) -> None:
        self.dtype, self.dims, self.rank = tensor.dtype, value.shape, len(value.shape)
        self.value = value if is_concrete(value) else None


def static_value(tensor: Any) -> Any:
    """The NumPy value that a tensor is known to have unless something is fed, or None."""
    if isinstance(tensor, StandIn):
        return tensor.value
    return fold(tensor, tensor.graph.attachment(_Folded))


@declare(ignores="partial")
def constant_value(tensor: Any, partial: bool = False) -> Any:
    """Like `static_value`, for a caller that builds on the answer: feeding is then refused."""
    if not isinstance(tensor, Tensor):
        return None if hasattr(tensor, "graph") else tensor
    value = static_value(tensor)
    if value is None:
        return None
    tensor.graph.prevent_feeding(tensor)
    return value[()]


def static_entries(vector: Any) -> tuple[int | None, ...] | None:
    """The entries of an integer vector as far as they are known; None if its length is not."""
    value = static_value(vector)
    if value is not None:
        return tuple(value.ravel().tolist())
    unknown = None if vector.rank != 1 or vector.dims[0] is None else (None,) * vector.dims[0]
    if isinstance(vector, StandIn):
        return unknown
    kind, inputs = vector.op.type, vector.op.inputs
    if kind == "Shape":
        return inputs[0].dims
    if kind == "Cast" and inputs[0].dtype.is_integer:
        return static_entries(inputs[0])
    if kind == "Pack" and vector.rank == 1:
        return tuple(None if v is None else int(v) for v in map(static_value, inputs))
    if kind == "ConcatV2":
        parts: Any = [static_entries(part) for part in inputs[:-1]]
        return None if None in parts else sum(parts, ())
    if kind == "StridedSlice" and inputs[0].rank == 1 and vector.rank == 1:
        whole, bounds = static_entries(inputs[0]), [static_value(t) for t in inputs[1:]]
        if whole is not None and all(bound is not None for bound in bounds):
            arguments = [np.array(whole, object), *bounds]
            return tuple(vector.op.kernel(arguments, np))
    return unknown


def constant_value_as_shape(tensor: Any) -> shapes.TensorShape:
    """The TensorShape that an integer vector is known to hold."""
    entries = static_entries(tensor)
    return shapes.TensorShape(entries and [None if size == -1 else size for size in entries])
