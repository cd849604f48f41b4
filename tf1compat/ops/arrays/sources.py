"""Where values come from: literals, placeholders, filled tensors and ranges."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import InvalidArgumentError
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, constant, convert_to_tensor, is_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping
from tf1compat.ops.math import elementwise
from tf1compat.ops.naming import unshadowed

_LARGEST_LITERAL = 999  # TensorFlow fills anything larger, and that changes its count of ops.

define("Const", lambda xp, *, value: value, lambda *, value: value.shape, is_literal=True)


def _unfed(op: Operation) -> None:
    dims = op.attrs["shape"]
    raise InvalidArgumentError.of(
        f"You must feed a value for placeholder tensor '{op.name}' with dtype "
        + op.attrs["dtype"].runtime_name
        + (f" and shape {shapes.show(dims)}" if dims else "")
    )


define("Placeholder PlaceholderV2", _unfed, lambda *, shape: shape, host=True)


def placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> Tensor:
    """A tensor whose value each run must feed."""
    return apply("Placeholder", dtype=dtype, shape=shapes.TensorShape(shape), name=name)


def _default_shape(default: Tensor, *, shape: Dims) -> Dims:
    shapes.merge(default.dims, shape)
    return shape


define("PlaceholderWithDefault", lambda xp, default, *, shape: default, _default_shape)


def placeholder_with_default(input: TensorLike, shape: Any, name: str | None = None) -> Tensor:
    """A tensor that is `input` unless a run feeds it."""
    return apply("PlaceholderWithDefault", input, shape=shapes.TensorShape(shape), name=name)


def _fill_shape(dims: Tensor, value: Tensor) -> Dims:
    rules.ranked(value, 0)
    return rules.from_vector(dims)


define(
    "Fill",
    lambda xp, dims, value: xp.broadcast_to(value, tuple(dims.reshape(-1).tolist())),
    _fill_shape,
    static=[0],
)


def fill(dims: TensorLike, value: TensorLike, name: str | None = None) -> Tensor:
    """A tensor with these `dims` that holds `value` everywhere."""
    return apply("Fill", dims, value, name=name)


def _filled(number: int, shape: Any, dtype: Any, name: str) -> Tensor:
    dtype = dtypes.as_dtype(dtype).base_dtype
    value = b"" if dtype is dtypes.string else np.array(number, dtype.numpy)
    with name_scope(name, values=[shape]) as scope:
        if not any(map(is_tensor, shape if isinstance(shape, list | tuple) else [shape])):
            shape = shapes.TensorShape(shape)
            size = shape.num_elements()
            if size is not None and size <= _LARGEST_LITERAL:
                return constant(value, dtype, shape.as_list(), scope)
        elif not is_tensor(shape):
            shape = convert_to_tensor(shape, dtypes.int32)
            shape.graph.op_count += 2 * shape.dims[0]  # TensorFlow first tries to multiply it out.
        shape = convert_to_tensor(shape)
        shape = shaping.reshape(shape, [-1]) if shape.dims == () else shape
        return fill(shape, constant(value, dtype), scope)


def zeros(shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> Tensor:
    """A tensor of zeros."""
    return _filled(0, shape, dtype, name or "zeros")


def ones(shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> Tensor:
    """A tensor of ones."""
    return _filled(1, shape, dtype, name or "ones")


def _zeros_like(xp: Any, x: Array) -> Array:
    return np.full(x.shape, b"", object) if x.dtype == object else xp.zeros(x.shape, x.dtype)


define("ZerosLike", _zeros_like, rules.same, gradient=None)
define("OnesLike", lambda xp, x: xp.ones(x.shape, x.dtype), rules.same, gradient=None)


def zeros_like(
    tensor: TensorLike, dtype: Any = None, name: str | None = None, optimize: bool = True
) -> Tensor:
    """Zeros in the shape of another tensor."""
    with name_scope(name, "zeros_like", [tensor]) as scope:
        tensor = convert_to_tensor(tensor, name="tensor")
        dtype = dtypes.as_dtype(dtype or tensor.dtype).base_dtype
        if optimize and shapes.is_full(tensor.dims):
            return zeros(tensor.dims, dtype, scope)
        if dtype is tensor.dtype.base_dtype:
            return apply("ZerosLike", tensor, name=scope)
        return zeros(shaping.shape(tensor), dtype, scope)


@declare(ignores="optimize")
def ones_like(
    tensor: TensorLike, dtype: Any = None, name: str | None = None, optimize: bool = True
) -> Tensor:
    """Ones in the shape of another tensor."""
    with name_scope(name, "ones_like", [tensor]) as scope:
        tensor = convert_to_tensor(tensor, name="tensor")
        return ones(shaping.shape(tensor), dtype or tensor.dtype, scope)


def _range_length(start: Any, limit: Any, delta: Any) -> int:
    if delta == 0:
        raise ValueError("Requires delta != 0")
    if start != limit and (start < limit) != (delta > 0):
        relation = "<= limit when delta > 0" if delta > 0 else ">= limit when delta < 0"
        raise ValueError(f"Requires start {relation}: {start}/{limit}")
    span = abs(limit - start)
    return int(-(-span // abs(delta)) if span.dtype.kind == "i" else np.ceil(span / abs(delta)))


def _range(xp: Any, start: Array, limit: Array, delta: Array) -> Array:
    if object in (start.dtype, limit.dtype):  # Symbolic sizes.
        return xp.arange(start.item(), limit.item(), delta.item())
    length = _range_length(start, limit, delta)
    if start.dtype.kind == "i":
        return start + delta * xp.arange(length, dtype=start.dtype)
    # Adding up, rather than multiplying, rounds as TensorFlow does.
    return np.cumsum(np.array([start, *[delta] * length])[:length], dtype=start.dtype)


def _range_shape(*bounds: Tensor) -> Dims:
    values = [rules.ranked(t, 0) or rules.static_value(t) for t in bounds]
    return (None if any(value is None for value in values) else _range_length(*values),)


define("Range", _range, _range_shape, static=[0, 1, 2], gradient=None)


@unshadowed
def range_(
    start: TensorLike,
    limit: TensorLike = None,
    delta: TensorLike = 1,
    dtype: Any = None,
    name: str | None = "range",
) -> Tensor:
    """The numbers from `start` up to, and without, `limit`."""
    if limit is None:
        start, limit = 0, start
    given = {"start": start, "limit": limit, "delta": delta}
    with name_scope(name, "Range", given.values()) as scope:
        bounds = [
            convert_to_tensor(v, None if is_tensor(v) else dtype, k) for k, v in given.items()
        ]
        widening = [dtypes.int32, dtypes.int64, dtypes.float32, dtypes.float64]
        dtype = dtype or max((t.dtype.base_dtype for t in bounds), key=widening.index)
        return apply("Range", *[elementwise.cast(t, dtype) for t in bounds], name=scope)


def _linspace(xp: Any, start: Array, stop: Array, num: Array) -> Array:
    require(num > 0, "Requires num > 0: {}", num)
    index = xp.arange(num.item(), dtype=start.dtype)
    points = start + index * ((stop - start) / max(num.item() - 1, 1))
    return xp.where((index == num.item() - 1) & (index > 0), stop, points)


define("LinSpace", _linspace, lambda a, b, num: (rules.known_size(num),), static=[2], gradient=None)


def linspace(start: TensorLike, stop: TensorLike, num: TensorLike, name: Any = None) -> Tensor:
    """`num` evenly spaced numbers, with both ends among them."""
    return apply("LinSpace", start, stop, num, name=name)
