"""Asking for a tensor's shape, and rearranging its elements."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, constant, convert_to_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.folding import static_entries
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules

_MEASURES: dict[str, Any] = {"shape_only": True, "gradient": None}
define(
    "Shape", lambda xp, x: np.array(x.shape or np.zeros(0, int)), lambda x: (x.rank,), **_MEASURES
)
define("Size", lambda xp, x: math.prod(x.shape), rules.scalar, **_MEASURES)
define("Rank", lambda xp, x: len(x.shape), rules.scalar, **_MEASURES)


def shape(input: TensorLike, name: str | None = None, out_type: Any = dtypes.int32) -> Tensor:
    """The sizes of the axes, as a vector."""
    with name_scope(name, "Shape", [input]) as scope:
        if getattr(input, "dense_shape", None) is not None:
            return apply("Cast", input.dense_shape, DstT=out_type, name=scope)
        input = convert_to_tensor(input)
        if shapes.is_full(input.dims):
            return constant(list(input.dims), out_type, name=scope)
        return apply("Shape", input, out_type=out_type, name=scope)


def shape_n(input: Any, out_type: Any = dtypes.int32, name: str | None = None) -> list[Tensor]:
    """The `shape` of each tensor in a list."""
    return [shape(tensor, name or "ShapeN", out_type) for tensor in input]


def size_along(x: Tensor, axis: int) -> Any:
    """One size: a number if it is known, and a tensor if not."""
    known = None if x.dims is None else x.dims[axis]
    return shape(x)[axis] if known is None else known


def size(input: TensorLike, name: str | None = None, out_type: Any = dtypes.int32) -> Tensor:
    """The number of elements, as a tensor."""
    with name_scope(name, "Size", [input]) as scope:
        if getattr(input, "dense_shape", None) is not None:
            return apply("Prod", shape(input, out_type=out_type), 0, name=scope)
        input = convert_to_tensor(input)
        if shapes.is_full(input.dims):
            return constant(shapes.count(input.dims), out_type, name=scope)
        return apply("Size", input, out_type=out_type, name=scope)


def rank(input: TensorLike, name: str | None = None) -> Tensor:
    """The number of axes, as a tensor."""
    with name_scope(name, "Rank", [input]) as scope:
        if getattr(input, "dense_shape", None) is not None:
            return size(input.dense_shape, scope)
        input = convert_to_tensor(input)
        if input.rank is not None:
            return constant(input.rank, name=scope)
        return apply("Rank", input, name=scope)


def _reshape(xp: Any, x: Array, target: Array) -> Array:
    sizes, count = target.reshape(-1).tolist(), math.prod(x.shape)
    require(sizes.count(-1) < 2 and all(size >= -1 for size in sizes), f"Invalid sizes {sizes}")
    given = math.prod(size for size in sizes if size != -1)
    problem = f"Input to reshape is a tensor with {count} values, but the requested shape "
    if -1 not in sizes:
        require(given == count, problem + f"has {given}")
        return x.reshape(sizes)
    if not given:  # With zeros on both sides, the other sizes settle it.
        require(not count, problem + "has 0")
        count, given = (math.prod(s for s in dims if s > 0) for dims in (x.shape, sizes))
    require(count % given == 0, problem + f"requires a multiple of {given}")
    return x.reshape([count // given if size == -1 else size for size in sizes])


def _reshape_shape(x: Tensor, target: Tensor) -> Dims:
    rules.ranked(target, 1)
    entries = static_entries(target)
    if entries is None:
        return None
    if any(size is not None and size < -1 for size in entries):
        raise ValueError(f"Invalid value in tensor used for shape: {shapes.show(entries)}")
    dims = tuple(None if size == -1 else size for size in entries)
    count = 0 if 0 in (x.dims or ()) else shapes.count(x.dims)
    given = math.prod(size for size in dims if size is not None)
    if count is None or dims.count(None) > 1 or (None in dims and not given):
        return dims
    if None not in dims and count != given:
        raise ValueError(
            f"Cannot reshape a tensor with {count} elements to shape {shapes.show(dims)} "
            f"({given} elements)"
        )
    if None in dims and count % given:
        raise ValueError(f"Dimension size must be evenly divisible by {given} but is {count}")
    return tuple(count // given if size is None else size for size in dims)


define("Reshape", _reshape, _reshape_shape, static=[1], on_sizes=True)


def reshape(tensor: TensorLike, shape: TensorLike, name: str | None = None) -> Tensor:
    """The same elements in another shape. One size may be -1, for whatever fits."""
    return apply("Reshape", tensor, shape, name=name)


def _expanded(dims: tuple[Any, ...], axis: Any) -> tuple[Any, ...]:
    if np.size(axis) != 1:
        raise ValueError("'dim' must be a tensor with a single value")
    axis = rules.axis_in(np.reshape(axis, ()), len(dims) + 1)
    return (*dims[:axis], 1, *dims[axis:])


def _expand_dims_shape(x: Tensor, axis: Tensor) -> Dims:
    return None if rules.known(axis) is None else _expanded(rules.ranked(x), rules.known(axis))


define(
    "ExpandDims",
    lambda xp, x, axis: x.reshape(_expanded(x.shape, axis)),
    _expand_dims_shape,
    static=[1],
    on_sizes=True,
)


def expand_dims(input: TensorLike, axis: Any = None, name: Any = None, dim: Any = None) -> Tensor:
    """Insert an axis of size one."""
    return apply("ExpandDims", input, rules.either("axis", axis, "dim", dim), name=name)


def _squeezed(dims: tuple[Any, ...], axes: tuple[int, ...]) -> Dims:
    if not axes:
        return None if None in dims else tuple(size for size in dims if size != 1)
    dropped = {rules.axis_in(axis, len(dims)) for axis in axes}
    for axis in dropped:
        if dims[axis] not in (1, None):
            raise ValueError(
                f"Can not squeeze dim[{axis}], expected a dimension of 1, got {dims[axis]}"
            )
    return tuple(size for axis, size in enumerate(dims) if axis not in dropped)


define(
    "Squeeze",
    lambda xp, x, *, squeeze_dims: x.reshape(_squeezed(x.shape, squeeze_dims)),
    lambda x, *, squeeze_dims: _squeezed(rules.ranked(x), squeeze_dims),
)


def squeeze(
    input: TensorLike, axis: Any = None, name: str | None = None, squeeze_dims: Any = None
) -> Tensor:
    """Drop the given axes of size one, or all of them."""
    axis = rules.either("axis", axis, "squeeze_dims", squeeze_dims)
    return apply("Squeeze", input, squeeze_dims=[axis] if np.isscalar(axis) else axis, name=name)


def _transpose_shape(x: Tensor, perm: Tensor) -> Dims:
    length = shapes.merge_sizes(x.rank, rules.ranked(perm, 1)[0])
    if x.rank is None and length == 1:  # TensorFlow allows that this may be a scalar.
        return None
    order = rules.known(perm)
    if order is None:
        return None if length is None else (None,) * length
    return tuple(rules.ranked(x, length)[rules.axis_in(axis, len(order))] for axis in order)


def _transpose(xp: Any, x: Array, perm: Array) -> Array:
    order = perm.tolist()
    lacking = "".join(f": {axis} is missing" for axis in sorted({*range(x.ndim)} - {*order})[:1])
    require(
        sorted(order) == [*range(x.ndim)], f"{order} does not permute {x.ndim} dimensions{lacking}"
    )
    return x.transpose(order)


define("Transpose", _transpose, _transpose_shape, static=[1])


def transpose(
    a: TensorLike, perm: Any = None, name: str | None = "transpose", conjugate: bool = False
) -> Tensor:
    """Put the axes in the order `perm`, or in reverse."""
    with name_scope(name, "transpose", [a]) as scope:
        a = convert_to_tensor(a, name="a")
        if perm is None and a.rank is not None:
            perm = np.arange(a.rank, dtype=np.int32)[::-1]
        elif perm is None:
            count = rank(a)
            perm = (count - 1) - apply("Range", 0, count, 1)
        a = apply("Conj", a) if conjugate and a.dtype.is_complex else a
        return apply("Transpose", a, perm, name=scope)


def _tile_shape(x: Tensor, multiples: Tensor) -> Dims:
    counts = rules.from_vector(multiples)
    counts = (None,) * len(rules.ranked(x)) if counts is None else counts
    pairs = zip(rules.ranked(x, len(counts)), counts)
    return tuple(0 if 0 in pair else shapes.count(pair) for pair in pairs)


define("Tile", lambda xp, x, counts: xp.tile(x, tuple(counts.tolist())), _tile_shape, static=[1])


def tile(input: TensorLike, multiples: TensorLike, name: str | None = None) -> Tensor:
    """Whole copies of `input`, side by side along each axis."""
    return apply("Tile", input, multiples, name=name)


def _broadcast_to_shape(x: Tensor, target: Tensor) -> Dims:
    dims = rules.from_vector(target)
    if dims is None or x.dims is None:
        return dims
    return shapes.merge(dims, rules.broadcast_dims(x.dims, dims))


define(
    "BroadcastTo",
    lambda xp, x, target: xp.broadcast_to(x, tuple(target.tolist())),
    _broadcast_to_shape,
    static=[1],
)


def broadcast_to(input: TensorLike, shape: TensorLike, name: str | None = None) -> Tensor:
    """Repeat `input` along new axes and those of size one, to fill `shape`."""
    return apply("BroadcastTo", input, shape, name=name)


def _pad_shape(x: Tensor, paddings: Tensor, *_: Tensor) -> Dims:
    rows, columns = rules.ranked(paddings, 2)
    shapes.merge_sizes(columns, 2)
    dims, amounts = rules.ranked(x, rows), rules.known(paddings)
    if amounts is None:
        is_stack = isinstance(paddings, Tensor) and paddings.op.type == "Pack"
        by_rows = is_stack and not paddings.op.attrs["axis"]
        amounts = [*map(rules.known, paddings.op.inputs)] if by_rows else [None] * len(dims)
    if any(pair and min(pair) < 0 for pair in amounts):
        raise ValueError("Paddings must be non-negative")
    return tuple(None if None in (n, pair) else n + sum(pair) for n, pair in zip(dims, amounts))


def _pad(xp: Any, x: Array, paddings: Array, value: Array = None) -> Array:
    value = (b"" if x.dtype == object else 0) if value is None else value[()]
    return xp.pad(x, paddings.tolist(), constant_values=value) if x.ndim else x


def _mirror_pad(xp: Any, x: Array, paddings: Array, *, mode: str) -> Array:
    room = np.array(x.shape).reshape(-1, 1) - (mode == "REFLECT")
    require((paddings <= room).all(), f"paddings must fit within the dimension sizes {x.shape}")
    return xp.pad(x, paddings.tolist(), mode.lower()) if x.ndim else x


define("Pad PadV2", _pad, _pad_shape, static=[1])
define("MirrorPad", _mirror_pad, _pad_shape, static=[1])


def pad(
    tensor: TensorLike,
    paddings: TensorLike,
    mode: str = "CONSTANT",
    name: str | None = None,
    constant_values: TensorLike = 0,
) -> Tensor:
    """Add borders that are constant or that mirror the tensor."""
    if mode.upper() not in ("CONSTANT", "REFLECT", "SYMMETRIC"):
        raise ValueError(f"Unknown padding mode: {mode}")
    if mode.upper() != "CONSTANT":
        return apply("MirrorPad", tensor, paddings, mode=mode.upper(), name=name)
    if np.isscalar(constant_values) and constant_values == 0:
        return apply("Pad", tensor, paddings, name=name)
    return apply("PadV2", tensor, paddings, constant_values, name=name)


def _reverse_shape(x: Tensor, axes: Tensor) -> Dims:
    rules.ranked(axes, 1)
    chosen = [rules.axis_in(axis, len(rules.ranked(x))) for axis in rules.known(axes) or ()]
    if len(set(chosen)) < len(chosen):
        raise ValueError("An axis is specified more than once")
    return x.dims


define(
    "ReverseV2", lambda xp, x, axes: xp.flip(x, tuple(axes.tolist())), _reverse_shape, static=[1]
)


def reverse(tensor: TensorLike, axis: TensorLike, name: str | None = None) -> Tensor:
    """Flip the order along the listed axes."""
    return apply("ReverseV2", tensor, axis, name=name)


def _reverse_sequence(xp: Any, x: Array, lengths: Array, *, seq_dim: int, batch_dim: int) -> Array:
    steps = x.shape[seq_dim]
    require(batch_dim != seq_dim, f"batch_dim == seq_dim == {seq_dim}")
    require(lengths.shape[0] == x.shape[batch_dim], f"len(seq_lens) != input.dims({batch_dim})")
    require((lengths >= 0).all(), "seq_lens < 0")
    require((lengths <= steps).all(), f"seq_lens > input.dims({seq_dim})")
    position, ends = xp.arange(steps), lengths[:, None]
    source = xp.where(position < ends, ends - 1 - position, position)
    rows = xp.moveaxis(x, (batch_dim, seq_dim), (0, 1))
    return xp.moveaxis(rows[xp.arange(len(rows))[:, None], source], (0, 1), (batch_dim, seq_dim))


def _reverse_sequence_shape(x: Tensor, lengths: Tensor, *, seq_dim: int, batch_dim: int) -> Dims:
    (count,), dims = rules.ranked(lengths, 1), rules.ranked(x)
    for label, axis in ("batch_dim", batch_dim), ("seq_dim", seq_dim):
        if axis >= len(dims):
            raise ValueError(f"{label} must be < input rank: {axis} vs. {len(dims)}")
    return rules.replaced(dims, batch_dim, shapes.merge_sizes(dims[batch_dim], count))


define("ReverseSequence", _reverse_sequence, _reverse_sequence_shape)


def reverse_sequence(
    input: TensorLike,
    seq_lengths: TensorLike,
    seq_axis: int | None = None,
    batch_axis: int | None = None,
    name: str | None = None,
    seq_dim: int | None = None,
    batch_dim: int | None = None,
) -> Tensor:
    """Flip the first `seq_lengths` steps of each sequence in a batch."""
    seq_dim = rules.either("seq_axis", seq_axis, "seq_dim", seq_dim)
    batch_dim = rules.either("batch_axis", batch_axis, "batch_dim", batch_dim)
    return apply(
        "ReverseSequence", input, seq_lengths, seq_dim=seq_dim, batch_dim=batch_dim, name=name
    )
