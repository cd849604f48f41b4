"""Limiting values and norms, mostly of gradients."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.ops.arrays import joining, masking, shaping, sources
from tf1compat.ops.arrays.gathering import IndexedSlices
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math import reductions


def _values(t: Any, name: str) -> Tensor:
    return convert_to_tensor(t.values if isinstance(t, IndexedSlices) else t, name=name)


def _like(original: Any, values: Tensor) -> Any:
    if isinstance(original, IndexedSlices):
        return IndexedSlices(values, original.indices, original.dense_shape)
    return values


def _clipped(t: Any, name: Any, default: str, clip: Callable[[Tensor, str], Tensor]) -> Any:
    with name_scope(name, default, [t]) as scope:
        values = _values(t, "t")
        result = clip(values, scope)
        values.shape.merge_with(result.shape)  # The limits may not broadcast it any larger.
        return _like(t, result)


def clip_by_value(
    t: Any, clip_value_min: TensorLike, clip_value_max: TensorLike, name: str | None = None
) -> Any:
    """Moves each element into the range between the two limits."""

    def clip(values: Tensor, scope: str) -> Tensor:
        return el.maximum(el.minimum(values, clip_value_max), clip_value_min, scope)

    return _clipped(t, name, "clip_by_value", clip)


def clip_by_norm(t: Any, clip_norm: TensorLike, axes: Any = None, name: str | None = None) -> Any:
    """Scales a tensor down until its L2 norm is at most `clip_norm`."""

    def clip(values: Tensor, scope: str) -> Tensor:
        squares = reductions.reduce_sum(values * values, axes, keepdims=True)
        positive = squares > 0  # A root taken at zero would make the gradient NaN.
        safe = masking.where(positive, squares, sources.ones_like(squares))
        norm = masking.where(positive, el.sqrt(safe), squares)
        return ordering.identity(values * clip_norm / el.maximum(norm, clip_norm), scope)

    return _clipped(t, name, "clip_by_norm", clip)


def clip_by_average_norm(t: TensorLike, clip_norm: TensorLike, name: str | None = None) -> Tensor:
    """Scales a tensor down until its L2 norm over its size is at most `clip_norm`."""

    def clip(values: Tensor, scope: str) -> Tensor:
        count = el.cast(shaping.size(values), dtypes.float32)
        inverse = el.rsqrt(reductions.reduce_sum(values * values)) * count
        return ordering.identity(values * clip_norm * el.minimum(inverse, 1.0 / clip_norm), scope)

    return _clipped(convert_to_tensor(t), name, "clip_by_average_norm", clip)


def _check_sequence(t_list: Any) -> None:
    if not isinstance(t_list, Sequence) or isinstance(t_list, str):
        raise TypeError("t_list should be a sequence")


def global_norm(t_list: Sequence[Any], name: str | None = None) -> Tensor:
    """The L2 norm of all the tensors' elements together."""
    _check_sequence(t_list)
    with name_scope(name, "global_norm", t_list) as scope:
        squares = []
        for values in [_values(t, f"t_{i}") for i, t in enumerate(t_list) if t is not None]:
            with values.graph.counted_as(1):
                squares.append(reductions.reduce_sum(el.square(values)))
        total = reductions.reduce_sum(joining.stack(squares))
        total.graph.op_count += 2  # TensorFlow sums halves, and doubles the result.
        return el.sqrt(total, f"{scope}global_norm/")


def clip_by_global_norm(
    t_list: Sequence[Any], clip_norm: TensorLike, use_norm: Any = None, name: str | None = None
) -> tuple[list[Any], Tensor]:
    """Scales tensors down together to a joint norm. Also returns the norm they had."""
    _check_sequence(t_list)
    norm = global_norm(t_list, name) if use_norm is None else use_norm
    with name_scope(name, "clip_by_global_norm", t_list) as scope:
        size = convert_to_tensor(norm)
        scale = clip_norm * el.minimum(1.0 / size, constant(1.0, size.dtype) / clip_norm)
        scale = masking.where(el.is_finite(size), scale, constant(float("nan"), size.dtype))

        def clipped(i: int, t: Any) -> Any:
            label = f"{scope}{scope[:-1]}/_{i}/"
            return _like(t, ordering.identity(_values(t, f"t_{i}") * scale, label))

        return [None if t is None else clipped(i, t) for i, t in enumerate(t_list)], norm
