"""Calls from before TensorFlow 1.0 that cannot be mistaken for later ones, and so always work."""

from __future__ import annotations

import functools
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import name_scope
from tf1compat.ops.arrays import joining, shaping
from tf1compat.ops.math import products


def _also(old: Callable[..., Any], *keywords: str) -> Callable[[Any], Any]:
    """Send a call to `old` if it has one of these keywords, or starts with an axis.

    TensorFlow 1.15 refuses both, so none of its programs changes.
    """

    def decorate(new: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(new)
        def either(*args: Any, **kwargs: Any) -> Any:
            is_old = kwargs.keys() & keywords or (args and isinstance(args[0], numbers.Integral))
            return (old if is_old else new)(*args, **kwargs)

        either.__module__ = __name__  # Where pickle finds it.
        either.takes_old_arguments = True  # type: ignore[attr-defined]
        return either

    return decorate


def _concat(concat_dim: Any, values: Any, name: str = "concat") -> Tensor:
    return joining.concat(values, concat_dim, name)


def _split(split_dim: Any, num_split: int, value: Any, name: str = "split") -> list[Tensor]:
    return joining.split(value, num_split, split_dim, name=name)


concat = _also(_concat, "concat_dim")(joining.concat)
split = _also(_split, "split_dim", "num_split")(joining.split)


def reverse(tensor: Any, axis: Any = None, name: str | None = None, dims: Any = None) -> Tensor:
    """Axes used to be given as a truth value for each."""
    axis = dims if axis is None else axis
    if isinstance(axis, list | tuple) and axis and all(isinstance(x, bool) for x in axis):
        axis = np.flatnonzero(axis).tolist()
    return shaping.reverse(tensor, axis, name)


def batch_matmul(
    x: Any, y: Any, adj_x: bool = False, adj_y: bool = False, name: str | None = None
) -> Tensor:
    """`matmul`, under its old name for stacks of matrices."""
    return products.matmul(x, y, adjoint_a=adj_x, adjoint_b=adj_y, name=name)


def op_scope(values: Any, name: str | None, default_name: str | None = None) -> Any:
    """`name_scope`, with its arguments in the old order."""
    return name_scope(name, default_name, values)
