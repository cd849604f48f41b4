"""Where arrays live: on JAX's default device, or with `--devices N` on a mesh."""

from __future__ import annotations

import functools
from typing import Any

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from tf1compat.graph.registry import Array
from tf1compat.runtime import settings

settings.inform_jax()


def is_spread() -> bool:
    return settings.current.devices > 1


def spans_processes() -> bool:
    return is_spread() and jax.process_count() > 1


@functools.cache
def _mesh(count: int) -> Mesh:
    if count > jax.device_count():
        raise ValueError(f"{count} devices were asked for, but JAX has only {jax.devices()}.")
    return Mesh(jax.devices()[:count], "batch")


def sharding(split: bool = False) -> NamedSharding:
    """A copy on every device, or a part of the first axis on each."""
    return NamedSharding(_mesh(settings.current.devices), PartitionSpec(*["batch"] * split))


def to_device(value: Array) -> Array:
    """A copy that the device owns. All processes take the value that the first one has."""
    if not is_spread():
        return jax.device_put(value, may_alias=False)
    if spans_processes():
        from jax.experimental import multihost_utils

        value = multihost_utils.broadcast_one_to_all(value).astype(value.dtype)
    return scattered(np.array(value), sharding())


def scattered(value: Any, how: NamedSharding) -> Array:
    if not isinstance(value, np.ndarray):
        return value
    return jax.make_array_from_callback(value.shape, how, value.__getitem__, value.dtype)
