"""What TensorFlow's loops keep on the host: stacks, the gradients of TensorArrays, and lists."""

from __future__ import annotations

from collections import defaultdict, deque
from typing import Any

import numpy as np

from tf1compat.graph import shapes
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.control.tensor_array import Items

_FLOW = np.float32(0)


def _define(op_types: str, kernel: Any, shape: Any = None, **more: Any) -> None:
    define(op_types, kernel, shape, host=True, stateful=True, gradient=None, **more)


def _push(stack: deque[Array], value: Array) -> Array:
    stack.append(value.copy() if isinstance(value, np.ndarray) else value)
    return value


def _pop(stack: deque[Array]) -> Array:
    require(bool(stack), "Stack is empty when calling Pop().")
    return stack.pop()


_define("Stack StackV2", lambda op, *most: deque())
_define("StackPush StackPushV2", _push, lambda stack, value: value.dims, ignores=["swap_memory"])
_define("StackPop StackPopV2", _pop)
define("StackClose StackCloseV2", None)


class _Slopes(dict[int, Array]):
    """The gradient of a TensorArray. Writes to one index add up, and the others hold zeros."""

    def __init__(self, size: int, element: Dims) -> None:
        self.size, self.element = size, element
        self.gradients: dict[str, _Slopes] = defaultdict(lambda: _Slopes(size, element))

    def add(self, indices: Any, rows: Any) -> Array:
        for index, row in zip(map(int, indices), rows, strict=True):
            self[index] = self[index] + row if index in self else np.array(row)
        return _FLOW

    def row(self, index: int, dtype: Any) -> Array:
        if index in self:
            return self[index]
        dims = next((row.shape for row in self.values()), self.element)
        require(shapes.is_full(dims), "The gradient of a TensorArray has no shape yet.")
        return np.zeros(dims, dtype.numpy)  # type: ignore[arg-type]


def _gather(op: Operation, slopes: _Slopes, indices: Array, flow: Array) -> Array:
    rows = [slopes.row(index, op.attrs["dtype"]) for index in indices.tolist()]
    return np.stack(rows) if rows else np.zeros((0, *(size or 0 for size in slopes.element or ())))


def _concat(op: Operation, slopes: _Slopes, flow: Array) -> list[Array]:
    rows = [slopes.row(index, op.attrs["dtype"]) for index in range(slopes.size)]
    return [np.concatenate(rows), np.array([len(row) for row in rows])]


def _split(slopes: _Slopes, value: Array, lengths: Array, flow: Array) -> Array:
    return slopes.add(range(len(lengths)), np.split(value, np.cumsum(lengths)[:-1]))


def _lengths(xp: Any, array: Any) -> Array:
    return np.array([len(row) for row in (array.values if isinstance(array, Items) else array)])


# An imported array's elements are in its flow, so its handle only leads to its gradients.
_define("ArrayHandle", lambda size, *, element: _Slopes(int(size), element), rules.scalar)
_define("TensorArrayGradV3", lambda array, flow, *, source: [array.gradients[source], _FLOW])
_define("TensorArrayWriteV3", lambda slopes, i, row, flow: slopes.add([i], [row]), rules.scalar)
_define("TensorArrayScatterV3", lambda slopes, i, rows, flow: slopes.add(i, rows), rules.scalar)
_define("TensorArraySplitV3", _split, rules.scalar)
_define("TensorArrayReadV3", lambda slopes, i, flow, *, dtype: slopes.row(int(i), dtype))
_define("TensorArrayGatherV3", _gather)
_define("TensorArrayConcatV3", _concat)
define("ArrayLengths", _lengths, lambda array: (None,), gradient=None)


def _resized(xp: Any, array: Items, size: Array) -> Items:
    return Items([*array.values, *[None] * int(size)][: int(size)], array.grows)


def _pop_back(xp: Any, array: Items, element: Array) -> list[Any]:
    require(bool(array.values), "Trying to pop from an empty list.")
    return [Items(array.values[:-1], array.grows), array.values[-1]]


define("TensorListResize", _resized, static=[1])
define("TensorListPushBack", lambda xp, array, item: Items([*array.values, item], array.grows))
define("TensorListPopBack", _pop_back)
_define("OptionalFromValue", lambda values: np.fromiter([values], object), rules.scalar)
_define("OptionalNone", lambda: np.fromiter([None], object), rules.scalar)
