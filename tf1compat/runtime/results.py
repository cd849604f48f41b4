"""Fetched values, as programs of TensorFlow 1's time expect them."""

from __future__ import annotations

from typing import Any

import numpy as np


class Column(np.ndarray):
    """An array whose last axis has length 1. With one element, it converts to a Python number.

    NumPy used to allow that of any array, and old scripts print weights with `'%.4f' % W`.
    """

    def __float__(self) -> float:
        return float(self._only())

    def __int__(self) -> int:
        return int(self._only())

    def __complex__(self) -> complex:
        return complex(self._only())

    def _only(self) -> Any:
        if self.size != 1:
            raise TypeError("only size-1 arrays can be converted to Python scalars")
        return self.item()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return _presented(np.asarray(array))

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)


def _presented(array: np.ndarray) -> Any:
    if not array.ndim:
        return array[()]
    return array.view(Column) if array.shape[-1] == 1 else array


def as_result(value: Any) -> Any:
    """A copy, because users write to results, and a view would pin a variable's buffer."""
    array = np.asarray(value)
    return _presented(array.copy()) if array.ndim else array[()]
