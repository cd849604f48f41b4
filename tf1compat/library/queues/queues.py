"""tf.FIFOQueue and its kin."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes as types
from tf1compat.graph import shapes as static
from tf1compat.graph.build import apply, convert_to_tensor, record
from tf1compat.graph.folding import constant_value
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.ops.io import queues as _kernels  # noqa: F401
from tf1compat.ops.randomness import random


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _shape_list(shapes: Any, partial: bool = False) -> list[TensorShape] | None:
    if shapes is None:
        return None
    if isinstance(shapes, TensorShape) or all(x is None or isinstance(x, int) for x in shapes):
        shapes = [shapes]
    found = list(map(TensorShape, shapes))
    if any(shape.ndims is None or not (partial or shape.is_fully_defined()) for shape in found):
        raise ValueError(
            f"All shapes must {'have a rank' if partial else 'be fully defined'}: {found}"
        )
    return found


def _handle(op_type: str, dtypes: Any, shapes: Any, **attrs: Any) -> Tensor:
    attrs["capacity"] = -1 if attrs["capacity"] is None else attrs["capacity"]
    return apply(op_type, component_types=_as_list(dtypes), shapes=shapes or (), **attrs)


class QueueBase:
    """A bounded queue of tuples of tensors, which lasts as long as the session."""

    def __init__(self, dtypes: Any, shapes: Any, names: Any, queue_ref: Tensor) -> None:
        self.dtypes = [types.as_dtype(dtype).base_dtype for dtype in _as_list(dtypes)]
        self.shapes = list(map(TensorShape, shapes or [None] * len(self.dtypes)))
        self.names = None if names is None else _as_list(names)
        self.queue_ref = queue_ref
        for label, given in ("shapes", self.shapes), ("names", self.names or self.dtypes):
            if len(given) != len(self.dtypes):
                raise ValueError(f"Queue {label} must have the same length as dtypes")

    @staticmethod
    def from_list(index: TensorLike, queues: Sequence[QueueBase]) -> QueueBase:
        if not queues or not all(isinstance(queue, QueueBase) for queue in queues):
            raise TypeError("A list of queues expected")
        first = queues[0]
        if any((queue.dtypes, queue.names) != (first.dtypes, first.names) for queue in queues):
            raise TypeError("Queues do not have matching component dtypes and names.")
        columns = zip(*([shape.sizes for shape in queue.shapes] for queue in queues))
        shapes = [functools.reduce(static.common, column) for column in columns]
        inputs = [convert_to_tensor(index), *(queue.queue_ref for queue in queues)]
        (handle,) = record("SelectQueue", inputs, [types.resource]).outputs
        return QueueBase(first.dtypes, shapes, first.names, handle)

    @property
    def name(self) -> str:
        return self.queue_ref.op.name

    def _name(self, name: str | None, action: str) -> str:
        return name or f"{self.name.rpartition('/')[2]}_{action}"

    def _enqueue(self, op_type: str, vals: Any, name: str, skipped: int) -> Operation:
        if isinstance(vals, Mapping) != bool(self.names):
            raise ValueError(
                "You must enqueue a dictionary" if self.names else "The queue must have names"
            )
        if self.names and sorted(self.names) != sorted(vals):
            raise ValueError(
                f"Keys {sorted(vals)} do not match names of Queue {sorted(self.names)}"
            )
        values = [vals[key] for key in self.names] if self.names else _as_list(vals)
        if len(values) != len(self.dtypes):
            raise ValueError(f"Expected {len(self.dtypes)} components, but got {len(values)}.")
        with name_scope(name, values=[self.queue_ref]) as scope:
            labels = (f"component_{index}" for index in range(len(values)))
            tensors = list(map(convert_to_tensor, values, self.dtypes, labels))
            batch = TensorShape(None)
            for tensor, shape in zip(tensors, self.shapes):
                found = tensor.shape.with_rank_at_least(skipped)
                batch = batch.merge_with(found[:skipped])
                found[skipped:].assert_is_compatible_with(shape)
            return apply(op_type, self.queue_ref, tensors, name=scope)

    def enqueue(self, vals: Any, name: str | None = None) -> Operation:
        return self._enqueue("QueueEnqueueV2", vals, self._name(name, "enqueue"), 0)

    def enqueue_many(self, vals: Any, name: str | None = None) -> Operation:
        return self._enqueue("QueueEnqueueManyV2", vals, self._name(name, "EnqueueMany"), 1)

    def _dequeue(self, action: str, name: str | None, *count: TensorLike) -> Any:
        tensors = apply(
            f"Queue{action}V2",
            self.queue_ref,
            *count,
            component_types=self.dtypes,
            name=self._name(name, action),
        )
        size = constant_value(tensors[0].op.inputs[1]) if action == "DequeueMany" else None
        for tensor, shape in zip(tensors, self.shapes):
            tensor.set_shape(TensorShape([size] * len(count)).concatenate(shape))
        if self.names:
            return dict(zip(self.names, tensors))
        return tensors[0] if len(tensors) == 1 else tensors

    def dequeue(self, name: str | None = None) -> Any:
        return self._dequeue("Dequeue", name)

    def dequeue_many(self, n: TensorLike, name: str | None = None) -> Any:
        return self._dequeue("DequeueMany", name, n)

    def dequeue_up_to(self, n: TensorLike, name: str | None = None) -> Any:
        return self._dequeue("DequeueUpTo", name, n)

    def close(self, cancel_pending_enqueues: bool = False, name: str | None = None) -> Operation:
        cancel, name = cancel_pending_enqueues, self._name(name, "Close")
        return apply("QueueCloseV2", self.queue_ref, cancel_pending_enqueues=cancel, name=name)

    def is_closed(self, name: str | None = None) -> Tensor:
        return apply("QueueIsClosedV2", self.queue_ref, name=self._name(name, "Is_Closed"))

    def size(self, name: str | None = None) -> Tensor:
        return apply("QueueSizeV2", self.queue_ref, name=self._name(name, "Size"))


class FIFOQueue(QueueBase):
    """A queue that gives elements in the order in which they came."""

    def __init__(
        self,
        capacity: int,
        dtypes: Any,
        shapes: Any = None,
        names: Any = None,
        shared_name: str | None = None,
        name: str = "fifo_queue",
    ) -> None:
        shapes, attrs = _shape_list(shapes), {"capacity": capacity, "shared_name": shared_name}
        handle = _handle("FIFOQueueV2", dtypes, shapes, name=name, **attrs)
        super().__init__(dtypes, shapes, names, handle)


class PaddingFIFOQueue(QueueBase):
    """A FIFOQueue that pads a batch's elements to the same shape."""

    def __init__(
        self,
        capacity: int,
        dtypes: Any,
        shapes: Any,
        names: Any = None,
        shared_name: str | None = None,
        name: str = "padding_fifo_queue",
    ) -> None:
        shapes = _shape_list(shapes, partial=True)
        if not shapes:
            raise ValueError("When providing partial shapes, a list of shapes must be provided.")
        attrs = {"capacity": capacity, "shared_name": shared_name, "name": name}
        super().__init__(
            dtypes, shapes, names, _handle("PaddingFIFOQueueV2", dtypes, shapes, **attrs)
        )


class RandomShuffleQueue(QueueBase):
    """A queue that gives its elements in random order."""

    def __init__(
        self,
        capacity: int,
        min_after_dequeue: int,
        dtypes: Any,
        shapes: Any = None,
        names: Any = None,
        seed: int | None = None,
        shared_name: str | None = None,
        name: str = "random_shuffle_queue",
    ) -> None:
        shapes, attrs = _shape_list(shapes), random.seeds(seed)
        attrs |= {"capacity": capacity, "min_after_dequeue": min_after_dequeue, "name": name}
        handle = _handle("RandomShuffleQueueV2", dtypes, shapes, shared_name=shared_name, **attrs)
        super().__init__(dtypes, shapes, names, handle)


class PriorityQueue(QueueBase):
    """Each element starts with its priority, an int64. The smallest comes out first."""

    def __init__(
        self,
        capacity: int,
        types: Any,
        shapes: Any = None,
        names: Any = None,
        shared_name: str | None = None,
        name: str = "priority_queue",
    ) -> None:
        shapes, attrs = _shape_list(shapes), {"capacity": capacity, "shared_name": shared_name}
        handle = _handle("PriorityQueueV2", types, shapes, name=name, **attrs)
        super().__init__(["int64", *_as_list(types)], shapes and [(), *shapes], names, handle)


class StagingArea:
    """Holds tensors from one run for a later one."""

    @declare(refuses="memory_limit")
    def __init__(
        self,
        dtypes: Any,
        shapes: Any = None,
        names: Any = None,
        shared_name: str | None = None,
        capacity: int = 0,
        memory_limit: int = 0,
    ) -> None:
        queue = FIFOQueue(capacity or -1, dtypes, None, names, shared_name, "StagingArea")
        self._queue = QueueBase(dtypes, shapes, names, queue.queue_ref)
        self.name, self.dtypes, self.shapes = queue.name, queue.dtypes, self._queue.shapes
        self.names, self.capacity, self.size = queue.names, capacity, queue.size

    def put(self, values: Any, name: str | None = None) -> Operation:
        return self._queue.enqueue(values, name)

    def get(self, name: str | None = None) -> Any:
        found = self._queue.dequeue(name)
        return found if self.names else _as_list(found)
