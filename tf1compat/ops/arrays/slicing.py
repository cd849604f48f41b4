"""Taking a box out of a tensor: `x[1:, i]`, strided_slice and slice."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np
from jax import lax

from tf1compat.graph import shapes
from tf1compat.graph.build import apply, is_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.folding import is_concrete, static_entries, static_value
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining
from tf1compat.ops.naming import unshadowed

_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")
_UNKNOWN: Any = "unknown"


def subscript(op: Operation, rank: int, *bounds: Sequence[Any]) -> list[Any]:
    """The op's bounds and masks as a Python subscript, with the ellipsis written out."""
    items: list[Any] = []
    for i, (begin, end, stride) in enumerate(zip(*bounds, strict=True)):
        no_begin, no_end, ellipsis, new_axis, shrink = (op.attrs[m] >> i & 1 for m in _MASKS)
        if stride == 0:
            raise ValueError(f"strides[{i}] must be non-zero")
        span = slice(None if no_begin else begin, None if no_end else end, stride)
        items.append(... if ellipsis else None if new_axis else begin if shrink else span)
    ellipses = [i for i, item in enumerate(items) if item is ...]
    spare = rank - sum(item is not None and item is not ... for item in items)
    if len(ellipses) > 1:
        raise ValueError("Multiple ellipses in slice spec not allowed")
    if spare < 0:
        raise ValueError(f"Index out of range using input dim {rank}; input has only {rank} dims")
    gap = ellipses[0] if ellipses else len(items)
    return [*items[:gap], *[slice(None)] * spare, *items[gap + 1 :]]


def _is_fixed(span: slice) -> bool:
    return _UNKNOWN not in (span.start, span.stop, span.step)


def _entries(vector: Tensor) -> list[Any]:
    entries = static_entries(vector) or (None,) * len(range(rules.ranked(vector, 1)[0] or 0))
    return [_UNKNOWN if entry is None else entry for entry in entries]


def _strided_slice_shape(op: Operation, x: Tensor, *bounds: Tensor) -> Dims:
    if any(rules.ranked(bound, 1)[0] is None for bound in bounds):
        return None
    sizes, result = iter(enumerate(rules.ranked(x))), []
    # As in TensorFlow, one unknown entry hides a whole vector of bounds.
    values = [
        [_UNKNOWN] * len(_entries(t)) if static_value(t) is None else _entries(t) for t in bounds
    ]
    for item in subscript(op, len(rules.ranked(x)), *values):
        axis, size = (0, 1) if item is None else next(sizes)
        if item is None or isinstance(item, slice):
            fixed = item is None or (type(size) is int and _is_fixed(item))
            result.append(len(range(size)[item or slice(None)]) if fixed else None)
        elif type(size) is int and item is not _UNKNOWN and not -size <= item < size:
            raise ValueError(f"slice index {item} of dimension {axis} out of bounds.")
    return tuple(result)


def _keep_fixed(*vectors: Tensor) -> None:
    """Refuse feeds for the constants that a kernel will take from its attributes."""
    for vector in vectors:
        for tensor in [vector, *(vector.op.inputs if vector.op.type == "Pack" else ())]:
            if tensor is vector or static_value(tensor) is not None:
                tensor.graph.prevent_feeding(tensor)


def _strided_slice_static(op: Operation) -> list[int]:
    """Bounds decide the shape, but a lone index does not: `x[:, t]` compiles once for every t."""
    bounds = op.inputs[1:]
    if "_fixed" not in op.attrs:
        op.attrs["_fixed"] = None
        if static_value(bounds[0]) is None and all(shapes.is_full(t.dims) for t in bounds):
            entries = tuple(tuple(_entries(t)) for t in bounds)
            items = subscript(op, len(entries[0]), *entries)
            if all(_is_fixed(item) for item in items if isinstance(item, slice)):
                op.attrs["_fixed"] = entries
                _keep_fixed(*bounds)
    return [] if op.attrs["_fixed"] else [1, 2, 3]


def _strided_slice(xp: Any, op: Operation, x: Array, *bounds: Array) -> Array:
    if all(map(is_concrete, bounds)):
        entries = [bound.tolist() for bound in bounds]
    else:
        begin, *rest = op.attrs["_fixed"]
        entries = [[bounds[0][i] if b is _UNKNOWN else b for i, b in enumerate(begin)], *rest]
    items = subscript(op, x.ndim, *entries)
    for axis, item in enumerate(item for item in items if item is not None):
        if not isinstance(item, slice):
            inside = (item >= -x.shape[axis]) & (item < x.shape[axis])
            require(inside, f"slice index {{}} of dimension {axis} out of bounds.", item)
    # One index at a time, from the right: NumPy would move the axes of several computed ones.
    moving = [i for i, item in enumerate(items) if hasattr(item, "dtype")]
    x = x[(*(slice(None) if i in moving else item for i, item in enumerate(items)), ...)]
    for i in reversed(moving):
        axis = i - sum(isinstance(item, int) for item in items[:i])
        x = lax.dynamic_index_in_dim(x, items[i], axis, keepdims=False)
    return x


define(
    "StridedSlice",
    _strided_slice,
    _strided_slice_shape,
    static=_strided_slice_static,
    on_sizes=True,
)


def strided_slice(
    input_: TensorLike,
    begin: TensorLike,
    end: TensorLike,
    strides: TensorLike = None,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
    var: Any = None,
    name: str | None = None,
) -> Tensor:
    """What a Python subscript does, given as vectors of bounds and masks of bits."""
    if strides is None:
        strides = apply("OnesLike", begin, name="ones_like")
        strides.graph.op_count += 2  # TensorFlow fills a shape with a constant.
    masks = dict(
        zip(_MASKS, (begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask))
    )
    result = apply("StridedSlice", input_, begin, end, strides, name=name, **masks)
    if var is not None:
        result.assign = lambda value, name=None: var.assign_slice(result.op, value, name)
    return result


def _checked_index(index: Any) -> Any:
    is_array = is_tensor(index) or isinstance(index, np.ndarray)
    is_scalar = is_array and "int" in str(index.dtype) and not (index.shape and len(index.shape))
    if not (is_scalar or isinstance(index, numbers.Integral | shapes.Dimension)):
        raise TypeError(
            "Only integers, slices (`:`), ellipsis (`...`), tf.newaxis (`None`) and scalar "
            f"tf.int32/tf.int64 tensors are valid indices, got {index!r}"
        )
    return index


def getitem(tensor: TensorLike, key: Any, var: Any = None) -> Tensor:
    if isinstance(key, bool) or getattr(key, "dtype", None) == np.bool_:
        from tf1compat.ops.arrays.masking import boolean_mask

        return boolean_mask(tensor, key)
    rows, masks = [], dict.fromkeys(_MASKS, 0)
    for i, item in enumerate(key if isinstance(key, list | tuple) else [key]):
        if isinstance(item, slice):
            parts = zip((item.start, item.stop, item.step), (0, 0, 1))
            rows.append([blank if part is None else _checked_index(part) for part, blank in parts])
            masks["begin_mask"] |= (item.start is None) << i
            masks["end_mask"] |= (item.stop is None) << i
        elif item is None or item is ...:
            rows.append([0, 0, 1])
            masks["new_axis_mask" if item is None else "ellipsis_mask"] |= 1 << i
        else:
            rows.append([_checked_index(item), item + 1, 1])
            masks["shrink_axis_mask"] |= 1 << i
    with name_scope(None, "strided_slice", [tensor]) as scope:
        vectors = [joining.stack([row[k] for row in rows] or np.zeros(0, "i")) for k in range(3)]
        widest = max((vector.dtype for vector in vectors), key=lambda dtype: dtype.size)
        begin, end, strides = (
            v if v.dtype is widest else apply("Cast", v, DstT=widest) for v in vectors
        )
        return strided_slice(tensor, begin, end, strides, **masks, var=var, name=scope)  # type: ignore[misc]


def _slice_shape(x: Tensor, begin: Tensor, size: Tensor) -> Dims:
    length = shapes.merge_sizes(rules.ranked(begin, 1)[0], rules.ranked(size, 1)[0])
    dims = rules.ranked(x, length)
    starts, sizes = (static_entries(t) or (None,) * len(dims) for t in (begin, size))
    result = []
    for total, start, extent in zip(dims, starts, sizes):
        if extent is not None and extent < -1:
            raise ValueError(f"Out of bounds slicing: size {extent} cannot be < -1")
        rest = None if total is None or start is None else total - start
        if extent == -1 and rest is not None and rest < 0:
            raise ValueError(f"Negative dimension size caused by subtracting {start} from {total}")
        result.append(rest if extent == -1 else extent)
    return tuple(result)


def _slice_static(op: Operation) -> list[int]:
    """A start decides the shape only where the size is -1."""
    begin, size = op.inputs[1:]
    starts, sizes = static_entries(begin), static_entries(size)
    if starts is None or sizes is None or None not in starts:
        return [1, 2]
    if any(start is None and extent in (None, -1) for start, extent in zip(starts, sizes)):
        return [1, 2]
    op.attrs["_starts"] = starts
    _keep_fixed(begin)
    return [2]


def _slice(xp: Any, x: Array, begin: Array, size: Array, *, _starts: Any = None) -> Array:
    fixed = begin.tolist() if is_concrete(begin) else _starts
    starts = [begin[axis] if start is None else start for axis, start in enumerate(fixed)]
    rows = zip(x.shape, starts, size.tolist(), strict=True)
    sizes = [total - start if extent == -1 else extent for total, start, extent in rows]
    for axis, (total, start, extent) in enumerate(zip(x.shape, starts, sizes)):
        message = f"Expected begin[{axis}] in [0, {total - extent}], but got {{}}"
        require((start >= 0) & (start + extent <= total) & (extent >= 0), message, start)
    if is_concrete(begin):
        return x[(*(slice(start, start + extent) for start, extent in zip(starts, sizes)), ...)]
    return lax.dynamic_slice(x, [xp.asarray(start, begin.dtype) for start in starts], sizes)


define("Slice", _slice, _slice_shape, static=_slice_static, on_sizes=True)


@unshadowed
def slice_(input_: TensorLike, begin: TensorLike, size: TensorLike, name: Any = None) -> Tensor:
    """The box of this `size` that starts at `begin`. A size of -1 runs to the end."""
    return apply("Slice", input_, begin, size, name=name)
