"""tf.train.batch and its kin: threads enqueue single examples, and a run dequeues many."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from tf1compat.graph import dtypes, nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.folding import static_value
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.queues.producers import summarize_fullness
from tf1compat.library.queues.queues import (
    FIFOQueue,
    PaddingFIFOQueue,
    QueueBase,
    RandomShuffleQueue,
)
from tf1compat.library.queues.runners import QueueRunner, add_queue_runner
from tf1compat.ops.arrays import masking, shaping
from tf1compat.ops.control import ordering
from tf1compat.ops.io import batches
from tf1compat.ops.math import elementwise, reductions
from tf1compat.ops.sparsity.sparse import SparseTensor, convert_to_tensor_or_sparse_tensor


class _Examples:
    """Lists or dicts of tensors from several sources, in the form that a queue carries."""

    def __init__(self, sources: Sequence[Any], many: bool = False, shapes: Any = None) -> None:
        if not sources or not all(len(source) for source in sources):
            raise ValueError("Expected at least one tensor in batch().")
        self._like, self._many = sources[0], many
        keyed = isinstance(self._like, Mapping)
        if keyed and any(sorted(source) != sorted(self._like) for source in sources):
            raise ValueError("All dictionaries in tensors_list must have the same keys")
        values = [[*map(convert_to_tensor_or_sparse_tensor, nest.children(x))] for x in sources]
        self._first = values[0]
        self.rows = [[self._boxed(value) for value in row] for row in values]
        self.dtypes = [tensor.dtype.base_dtype for tensor in self.rows[0]]
        if any([tensor.dtype.base_dtype for tensor in row] != self.dtypes for row in self.rows):
            raise TypeError(f"Expected types to be consistent: {self.rows}")
        if not shapes and any(x.rank is None for row in self.rows for x in row):
            raise ValueError("Cannot infer Tensor's rank. Give it one with set_shape.")
        self.shapes = shapes or [
            functools.reduce(TensorShape.merge_with, (t.shape[int(many) :] for t in column))
            for column in zip(*self.rows)
        ]

    def _boxed(self, value: Any) -> Tensor:
        if not isinstance(value, SparseTensor):
            return value
        box = batches.serialize_many_sparse if self._many else batches.serialize_sparse
        return box(value, out_type=dtypes.variant)

    def enqueues(self, queue: QueueBase, keep: Tensor) -> list[Operation]:
        if keep.rank is None:
            raise ValueError("The rank of `keep_input` must be known at graph construction.")
        if keep.rank > 1:
            raise ValueError("`keep_input` must be 0 or 1 dimensions.")
        if keep.rank > self._many:
            raise ValueError("`keep_input` cannot be a vector without `enqueue_many=True`.")
        if not keep.rank and static_value(keep):
            return list(map(queue.enqueue_many if self._many else queue.enqueue, self.rows))

        def kept(tensor: Tensor) -> Tensor:
            tensor = tensor if self._many else shaping.expand_dims(tensor, 0)
            mask = shaping.broadcast_to(keep, shaping.shape(tensor)[:1])
            mask.set_shape([None])
            return masking.boolean_mask(tensor, mask)

        return [queue.enqueue_many(list(map(kept, row))) for row in self.rows]

    def restored(self, dequeued: Any) -> Any:
        def unboxed(tensor: Tensor, like: Any) -> Any:
            if not isinstance(like, SparseTensor):
                return tensor
            rank = like.shape.ndims
            return batches.deserialize_many_sparse(
                tensor, like.dtype, rank and rank + 1 - self._many
            )

        values = list(map(unboxed, nest.flatten(dequeued), self._first))
        if isinstance(self._like, Mapping):
            return dict(zip(sorted(self._like), values))
        return values[0] if len(values) == 1 else values


def _fifo(dynamic_pad: bool) -> Any:
    return PaddingFIFOQueue if dynamic_pad else FIFOQueue


def _batch(
    default_name: str,
    *,
    batch_size: TensorLike,
    capacity: int,
    enqueue_many: bool,
    shapes: Any,
    allow_smaller_final_batch: bool,
    shared_name: str | None,
    name: str | None,
    tensors: Any = None,
    tensors_list: Any = None,
    num_threads: int = 1,
    keep_input: TensorLike = True,
    dynamic_pad: bool = False,
    min_after_dequeue: int | None = None,
    seed: int | None = None,
) -> Any:
    sources = [tensors] if tensors_list is None else tensors_list
    with name_scope(name, default_name, nest.flatten(sources)[:1]) as scope:
        if min_after_dequeue is not None and capacity <= min_after_dequeue:
            raise ValueError(
                f"capacity {capacity} must be bigger than min_after_dequeue {min_after_dequeue}."
            )
        examples = _Examples(sources, enqueue_many, shapes)
        keep = convert_to_tensor(keep_input, dtypes.bool)
        layout = examples.dtypes, examples.shapes
        if min_after_dequeue is None:
            queue = _fifo(dynamic_pad)(capacity, *layout, shared_name=shared_name)
        else:
            queue = RandomShuffleQueue(
                capacity, min_after_dequeue, *layout, None, seed, shared_name
            )
        add_queue_runner(QueueRunner(queue, examples.enqueues(queue, keep) * num_threads))
        summarize_fullness(queue, capacity, reserve=min_after_dequeue or 0)
        dequeue = queue.dequeue_up_to if allow_smaller_final_batch else queue.dequeue_many
        return examples.restored(dequeue(batch_size, name=scope))


def batch(
    tensors: Any,
    batch_size: TensorLike,
    num_threads: int = 1,
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """Batches of examples, in the order in which threads evaluate `tensors`."""
    return _batch("batch", **locals())


def maybe_batch(
    tensors: Any,
    keep_input: TensorLike,
    batch_size: TensorLike,
    num_threads: int = 1,
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`batch`, of only the examples for which `keep_input` holds."""
    return _batch("batch", **locals())


def batch_join(
    tensors_list: Any,
    batch_size: TensorLike,
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`batch`, with a thread for each of several sources."""
    return _batch("batch_join", **locals())


def maybe_batch_join(
    tensors_list: Any,
    keep_input: TensorLike,
    batch_size: TensorLike,
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`batch_join`, of only the examples for which `keep_input` holds."""
    return _batch("batch_join", **locals())


def shuffle_batch(
    tensors: Any,
    batch_size: TensorLike,
    capacity: int,
    min_after_dequeue: int,
    num_threads: int = 1,
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """Batches drawn at random from a pool of at least `min_after_dequeue` examples."""
    return _batch("shuffle_batch", **locals())


def maybe_shuffle_batch(
    tensors: Any,
    batch_size: TensorLike,
    capacity: int,
    min_after_dequeue: int,
    keep_input: TensorLike,
    num_threads: int = 1,
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`shuffle_batch`, of only the examples for which `keep_input` holds."""
    return _batch("shuffle_batch", **locals())


def shuffle_batch_join(
    tensors_list: Any,
    batch_size: TensorLike,
    capacity: int,
    min_after_dequeue: int,
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`shuffle_batch`, with a thread for each of several sources."""
    return _batch("shuffle_batch_join", **locals())


def maybe_shuffle_batch_join(
    tensors_list: Any,
    batch_size: TensorLike,
    capacity: int,
    min_after_dequeue: int,
    keep_input: TensorLike,
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    """`shuffle_batch_join`, of only the examples for which `keep_input` holds."""
    return _batch("shuffle_batch_join", **locals())


def prefetch_queue(
    tensors: Any,
    capacity: int = 8,
    num_threads: int = 1,
    dynamic_pad: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> QueueBase:
    """A queue that threads keep filled with values of `tensors`."""
    names = list(tensors) if isinstance(tensors, Mapping) else None
    values = list(tensors.values() if names else tensors)
    with name_scope(name, "prefetch_queue", values):
        layout = [t.dtype for t in values], [t.shape for t in values]
        queue = _fifo(dynamic_pad)(capacity, *layout, names, shared_name)
        add_queue_runner(QueueRunner(queue, [queue.enqueue(tensors)] * num_threads))
        summarize_fullness(queue, capacity)
        return queue


def bucket_by_sequence_length(
    input_length: TensorLike,
    tensors: Any,
    batch_size: Any,
    bucket_boundaries: Sequence[int],
    num_threads: int = 1,
    capacity: int = 32,
    bucket_capacities: Any = None,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    keep_input: TensorLike = True,
    shared_name: str | None = None,
    name: str | None = None,
) -> tuple[Tensor, Any]:
    """Each bucket has a queue, and a thread that moves its full batches to one last queue."""

    def for_each_bucket(value: Any) -> list[Any]:
        count = len(bucket_boundaries) + 1
        values = list(value) if isinstance(value, list | tuple) else [value] * count
        if len(values) != count:
            raise ValueError(f"Expected one value for each of the {count} buckets, got {value}")
        return values

    with name_scope(name, "bucket_by_sequence_length", [input_length]):
        length, given = convert_to_tensor(input_length, dtypes.int32), nest.children(tensors)
        examples = _Examples([[length, *given]], shapes=shapes and [(), *shapes])
        buckets = [
            _fifo(dynamic_pad)(size, examples.dtypes, examples.shapes)
            for size in for_each_bucket(bucket_capacities or capacity)
        ]
        reached = elementwise.less_equal(list(bucket_boundaries), length)
        index = reductions.reduce_sum(elementwise.cast(reached, dtypes.int32))
        chosen = QueueBase.from_list(index, buckets)
        fill = examples.enqueues(chosen, convert_to_tensor(keep_input)) * num_threads
        close, cancel = (ordering.group([q.close(x) for q in buckets]) for x in (False, True))
        add_queue_runner(QueueRunner(buckets[0], fill, close, cancel))

        take = QueueBase.dequeue_up_to if allow_smaller_final_batch else QueueBase.dequeue_many
        full = [nest.flatten(take(*pair)) for pair in zip(buckets, for_each_bucket(batch_size))]
        common = TensorShape.most_specific_compatible_shape
        dims = [functools.reduce(common, (t.shape for t in column)) for column in zip(*full)]
        last = PaddingFIFOQueue(capacity, examples.dtypes, dims, shared_name=shared_name)
        add_queue_runner(QueueRunner(last, list(map(last.enqueue, full))))
        lengths, *outputs = examples.restored(last.dequeue())
        keyed = isinstance(tensors, Mapping)
        return lengths, dict(zip(sorted(tensors), outputs)) if keyed else outputs
