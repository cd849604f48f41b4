"""What programs for several GPUs call. JAX places the work, so the graph has one replica."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import jax
import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import NotFoundError, unsupported
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import device, get_default_graph
from tf1compat.ops.control import ordering
from tf1compat.ops.control.py_func import py_func
from tf1compat.ops.math import elementwise, reductions


def _to_each(total: Tensor, tensors: Sequence[Tensor]) -> list[Tensor]:
    copies = []
    for tensor in tensors:
        with device(tensor.device):
            copies.append(ordering.identity(total, "NcclAllReduce"))
    return copies


def reduce_sum(tensors: Sequence[Tensor]) -> Tensor:
    """The sum of one tensor from each device."""
    return elementwise.add_n(list(tensors))


def all_sum(tensors: Sequence[Tensor]) -> list[Tensor]:
    """The sum of the tensors, once for each."""
    return _to_each(reduce_sum(tensors), tensors)


def all_prod(tensors: Sequence[Tensor]) -> list[Tensor]:
    """The product of the tensors, once for each."""
    return _to_each(reductions.reduce_prod(list(tensors), 0), tensors)


def all_min(tensors: Sequence[Tensor]) -> list[Tensor]:
    """The elementwise minimum of the tensors, once for each."""
    return _to_each(reductions.reduce_min(list(tensors), 0), tensors)


def all_max(tensors: Sequence[Tensor]) -> list[Tensor]:
    """The elementwise maximum of the tensors, once for each."""
    return _to_each(reductions.reduce_max(list(tensors), 0), tensors)


def broadcast(tensor: Tensor) -> Tensor:
    """The tensor, for any device to use."""
    return ordering.identity(tensor, "NcclBroadcast")


def _memory(statistic: str, name: str) -> Tensor:
    first = jax.local_devices()[0]
    if statistic not in (first.memory_stats() or {}):
        raise NotFoundError.of(f"{name} needs a GPU: {first} keeps no count of its memory.")
    count = py_func(lambda: np.int64(first.memory_stats()[statistic]), [], "int64", name=name)
    count.set_shape([])
    return count


def BytesInUse() -> Tensor:
    """How much of the first GPU's memory holds arrays."""
    return _memory("bytes_in_use", "BytesInUse")


def BytesLimit() -> Tensor:
    """How much of the first GPU's memory JAX may use."""
    return _memory("bytes_limit", "BytesLimit")


def MaxBytesInUse() -> Tensor:
    """The most memory that the first GPU's arrays have needed."""
    return _memory("peak_bytes_in_use", "MaxBytesInUse")


class _Scopes(list["MirroredStrategy"]):
    pass


@declare(
    differs="There is one replica, as on a machine with one device. An estimator refuses one "
    "that names several."
)
class MirroredStrategy:
    """One replica, whose batches `tf1compat run --devices N` splits."""

    num_replicas_in_sync = 1

    @declare(ignores="cross_device_ops")
    def __init__(self, devices: Sequence[str] | None = None, cross_device_ops: Any = None) -> None:
        self.is_single = len(devices or ()) <= 1

    @contextlib.contextmanager
    def scope(self) -> Iterator[MirroredStrategy]:
        (scopes := get_default_graph().attachment(_Scopes)).append(self)
        try:
            yield self
        finally:
            scopes.pop()

    def experimental_run_v2(self, fn: Any, args: Any = (), kwargs: Any = None) -> Any:
        return fn(*args, **kwargs or {})

    def experimental_local_results(self, value: Any) -> tuple[Any]:
        return (value,)


class ContribMirroredStrategy(MirroredStrategy):
    """The same, with the devices also given by their number."""

    @declare(ignores="cross_device_ops auto_shard_dataset cross_tower_ops")
    def __init__(
        self,
        devices: Sequence[str] | None = None,
        num_gpus: int | None = None,
        num_gpus_per_worker: int | None = None,
        cross_device_ops: Any = None,
        auto_shard_dataset: bool = False,
        cross_tower_ops: Any = None,
    ) -> None:
        self.is_single = (num_gpus or num_gpus_per_worker or len(devices or ())) <= 1


class OneDeviceStrategy(MirroredStrategy):
    """One replica."""

    def __init__(self, device: str) -> None:
        super().__init__([device])


def has_strategy() -> bool:
    """Whether the scope of a strategy is open."""
    return bool(get_default_graph().attachment(_Scopes))


def get_strategy() -> MirroredStrategy:
    """The strategy whose scope is open, or a default one."""
    return (get_default_graph().attachment(_Scopes) or [MirroredStrategy()])[-1]


class ReplicaContext:
    """The place of the only replica."""

    num_replicas_in_sync, replica_id_in_sync_group = 1, 0

    def merge_call(self, merge_fn: Any, args: Any = (), kwargs: Any = None) -> Any:
        return merge_fn(get_strategy(), *args, **kwargs or {})


def get_replica_context() -> ReplicaContext:
    """The place of the only replica."""
    return ReplicaContext()


@declare(
    differs="There is one tower, as on a machine with one device, so batch normalization sees "
    "the whole batch."
)
def replicate_model_fn(
    model_fn: Callable[..., Any], loss_reduction: Any = None, devices: Any = None
) -> Callable[..., Any]:
    """The model function itself: one tower takes the whole batch, which `--devices N` splits."""
    if len(devices or ()) > 1 and loss_reduction == "weighted_sum":
        raise unsupported("a sum of the losses of several towers", "Name no devices.")
    return model_fn


def TowerOptimizer(optimizer_or_optimizer_fn: Any) -> Any:
    """The optimizer itself, since one tower has no gradients to gather."""
    given = optimizer_or_optimizer_fn
    return given() if callable(given) else given
