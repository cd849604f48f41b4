"""Results that stay in their session, for later runs to use."""

from __future__ import annotations

import uuid
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import dtypes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import HostEvaluator, require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules
from tf1compat.ops.arrays.sources import placeholder


class TensorHandle:
    """Feed it in the place of its value, or feed its `handle` for `get_session_tensor`."""

    def __init__(self, kept: dict[str, Array], value: Array) -> None:
        self.handle, self._kept, self._is_owner = uuid.uuid4().hex, kept, True
        kept[self.handle] = np.array(value)

    def __str__(self) -> str:
        return self.handle

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.array(_found(self._kept, self.handle), dtype)

    def eval(self) -> Any:
        return np.array(self)[()]

    def delete(self) -> None:
        self._kept.pop(self.handle, None)

    def get_raw_handle(self) -> str:
        """The value then outlives this object."""
        self._is_owner = False
        return self.handle

    def __del__(self) -> None:
        if self._is_owner:
            self.delete()


def _found(kept: dict[str, Array], key: str) -> Array:
    require(key in kept, "The tensor with handle '{}' is not in the session store.", key)
    return kept[key]


def _store(run: HostEvaluator) -> dict[str, Array]:
    return run.resource(TensorHandle, dict)


def _keep(run: HostEvaluator, value: Array) -> Array:
    return np.fromiter([TensorHandle(_store(run), value)], object).reshape(())


def _key(handle: Array) -> str:
    item = handle.item()
    return item.decode() if isinstance(item, bytes) else str(item)


def _read(run: HostEvaluator, handle: Array, *, dtype: dtypes.DType) -> Array:
    value = _found(_store(run), _key(handle))
    require(value.dtype == dtype.numpy, f"The handle is of {value.dtype}, not {dtype.name}.")
    return value


def _delete(run: HostEvaluator, handle: Array) -> None:
    _store(run).pop(_key(handle), None)


_HELD: Any = {"host": True, "stateful": True, "gradient": None}
define("GetSessionHandle", _keep, rules.scalar, **_HELD)
define("GetSessionTensor", _read, **_HELD)
define("DeleteSessionTensor", _delete, **_HELD)


def get_session_handle(data: TensorLike, name: str | None = None) -> Tensor:
    """A tensor whose run keeps `data` in the session, and gives a handle to it."""
    return apply("GetSessionHandle", data, name=name)


@declare(ignores="handle")
def get_session_tensor(handle: str, dtype: Any, name: str | None = None) -> tuple[Tensor, Tensor]:
    """A placeholder for handles, and the value that the fed handle stands for."""
    holder = placeholder(dtypes.string)
    return holder, apply("GetSessionTensor", holder, dtype=dtype, name=name)


@declare(ignores="handle")
def delete_session_tensor(handle: str, name: str | None = None) -> tuple[Tensor, Operation]:
    """A placeholder for handles, and an op that frees the value of the fed handle."""
    holder = placeholder(dtypes.string)
    return holder, apply("DeleteSessionTensor", holder, name=name)
