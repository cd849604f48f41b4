"""Queues that a runner fills with the same rows, epoch after epoch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import GraphKeys, control_dependencies, get_default_graph, name_scope
from tf1compat.library.queues.queues import FIFOQueue, QueueBase
from tf1compat.library.queues.runners import QueueRunner, add_queue_runner
from tf1compat.library.summary import summaries
from tf1compat.library.variables.variable import Variable
from tf1compat.ops.arrays import gathering, shaping, sources
from tf1compat.ops.control import debugging, ordering
from tf1compat.ops.math import elementwise
from tf1compat.ops.randomness import random
from tf1compat.ops.variables import state


def summarize_fullness(queue: QueueBase, capacity: int, name: str = "", reserve: int = 0) -> None:
    size, label = queue.size(), f"fraction_of_{capacity}_full"
    if reserve:
        size, capacity = elementwise.maximum(0, size - reserve), capacity - reserve
        label = f"fraction_over_{reserve}_of_{capacity}_full"
    summaries.scalar(name or label, elementwise.cast(size, dtypes.float32) * (1 / capacity))


def limit_epochs(tensor: TensorLike, num_epochs: int | None = None, name: Any = None) -> Any:
    """Gives the tensor `num_epochs` times, and then raises OutOfRangeError."""
    if num_epochs is None:
        return tensor
    if num_epochs <= 0:
        raise ValueError(f"num_epochs must be > 0 not {num_epochs}.")
    with name_scope(name, "limit_epochs", [tensor]) as scope:
        zero = constant(0, dtypes.int64)
        epochs = Variable(zero, False, [GraphKeys.LOCAL_VARIABLES], name="epochs")
        with control_dependencies([state.count_up_to(epochs, num_epochs)]):
            return ordering.identity(tensor, name=scope)


def input_producer(
    input_tensor: TensorLike,
    element_shape: Any = None,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    summary_name: str | None = None,
    name: str | None = None,
    cancel_op: Any = None,
) -> FIFOQueue:
    """A queue that yields the rows of a tensor, epoch after epoch."""
    with name_scope(name, "input_producer", [input_tensor]) as scope:
        rows = convert_to_tensor(input_tensor, name="input_tensor")
        shape = rows.shape[1:].merge_with(element_shape)
        if not shape.is_fully_defined():
            raise ValueError(
                "Either `input_tensor` must have a fully defined shape or `element_shape` must be "
                "specified"
            )
        rows = limit_epochs(random.random_shuffle(rows, seed) if shuffle else rows, num_epochs)
        queue = FIFOQueue(capacity, [rows.dtype], [shape], shared_name=shared_name, name=scope)
        add_queue_runner(QueueRunner(queue, [queue.enqueue_many([rows])], cancel_op=cancel_op))
        if summary_name is not None:
            summarize_fullness(queue, capacity, summary_name)
        return queue


def string_input_producer(
    string_tensor: TensorLike,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    name: str | None = None,
    cancel_op: Any = None,
) -> FIFOQueue:
    """A queue that yields strings such as file names, epoch after epoch."""
    problem = "string_input_producer requires a non-null input tensor"
    if isinstance(string_tensor, list | tuple) and not string_tensor:
        raise ValueError(problem)
    with name_scope(name, "input_producer", [string_tensor]) as scope:
        names = convert_to_tensor(string_tensor, dtypes.string)
        with get_default_graph().counted_as(7):
            with control_dependencies([debugging.Assert(shaping.size(names) > 0, [problem])]):
                names = ordering.identity(names)
        how = num_epochs, shuffle, seed, capacity, shared_name
        return input_producer(names, [], *how, f"fraction_of_{capacity}_full", scope, cancel_op)


def range_input_producer(
    limit: TensorLike,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    name: str | None = None,
) -> FIFOQueue:
    """A queue that yields the integers below `limit`, epoch after epoch."""
    with name_scope(name, "input_producer", [limit]) as scope:
        how = num_epochs, shuffle, seed, capacity, shared_name
        label = f"fraction_of_{capacity}_full"
        return input_producer(sources.range_(limit), [], *how, label, scope)


def slice_input_producer(
    tensor_list: Sequence[TensorLike],
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    name: str | None = None,
) -> list[Tensor]:
    """One row of each tensor for each run, at the same position in all."""
    with name_scope(name, "input_producer", tensor_list):
        tensors = [convert_to_tensor(tensor) for tensor in tensor_list]
        if not tensors:
            raise ValueError("Expected at least one tensor in slice_input_producer().")
        count = shaping.shape(tensors[0])[0]
        queue = range_input_producer(count, num_epochs, shuffle, seed, capacity, shared_name)
        index = queue.dequeue()
        return [gathering.gather(tensor, index) for tensor in tensors]
