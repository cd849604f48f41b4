"""Variables as ops: naming one, reading it, and the ways to change it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import OutOfRangeError
from tf1compat.graph import shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.evaluation import Ref, require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining, scattering, shaping, slicing, sources
from tf1compat.ops.control import ordering
from tf1compat.ops.naming import named


def _declare(op: Operation, *, shape: Dims) -> Dims:
    op.outputs[0].variable = op
    return shape


define("VariableV2 Variable VarHandleOp", None, _declare)
define("ReadVariableOp", lambda xp, value: value, rules.same, gradient=ordering.pass_gradients)


def define_update(
    op_types: str, kernel: Callable[..., Any], shape: Any = rules.same, **more: Any
) -> None:
    """An op that changes the variable named by its first input, and then stands for it."""
    defaults = {"refs": [0], "aliases": True, "gradient": None, "heavy": True}
    define(op_types, kernel, shape, **defaults | more)


def _assign(
    xp: Any, op: Operation, ref: Ref, value: Array, *, validate_shape: bool = False
) -> None:
    if validate_shape:
        held = op.inputs[0].dims
        if not shapes.is_full(held) and ref.initialized:
            held = ref.read().shape
        require(
            shapes.compatible(held, value.shape),
            "Assign requires shapes of both tensors to match. "
            f"lhs shape= {shapes.show(held)} rhs shape= {shapes.show(value.shape)}",
        )
    ref.write(value)


def _assign_shape(ref: Tensor, value: Tensor, *, validate_shape: bool = True) -> Dims:
    return rules.merged(ref, value) if validate_shape else value.dims


def _changing_by(sign: int) -> Callable[..., None]:
    def kernel(xp: Any, ref: Ref, value: Array) -> None:
        held = ref.read()
        require(held.shape == value.shape, "Parameters and update must be the same size")
        ref.write(held + value if sign > 0 else held - value)

    return kernel


define_update("Assign AssignVariableOp", _assign, _assign_shape, heavy=False, overwrites=True)
define_update("AssignAdd AssignAddVariableOp", _changing_by(1), rules.merged)
define_update("AssignSub AssignSubVariableOp", _changing_by(-1), rules.merged)


def _is_ref(target: Any) -> bool:
    return target.dtype.is_ref


@declare(ignores="use_locking")
def assign(
    ref: Any,
    value: TensorLike,
    validate_shape: Any = None,
    use_locking: Any = None,
    name: Any = None,
) -> Tensor:
    """Give a variable a value. The result is the variable after that."""
    if not _is_ref(ref):
        return ref.assign(value, name=name)
    return apply("Assign", ref, value, validate_shape=validate_shape, name=name)


@declare(ignores="use_locking")
def assign_add(ref: Any, value: TensorLike, use_locking: Any = None, name: Any = None) -> Tensor:
    """Add to a variable. The result is the variable after that."""
    return apply("AssignAdd", ref, value, name=name) if _is_ref(ref) else ref.assign_add(value)


@declare(ignores="use_locking")
def assign_sub(ref: Any, value: TensorLike, use_locking: Any = None, name: Any = None) -> Tensor:
    """Subtract from a variable. The result is the variable after that."""
    return apply("AssignSub", ref, value, name=name) if _is_ref(ref) else ref.assign_sub(value)


def update(
    op_type: str, ref: Any, *arguments: TensorLike, name: str | None, **attrs: Any
) -> Tensor:
    """Apply an op to a variable of either kind. The resource op's name follows from the other."""
    if _is_ref(ref):
        return apply(op_type, ref, *arguments, name=name, **attrs)
    *where, values = arguments
    values = convert_to_tensor(values, ref.dtype)
    return ref.read_after(
        apply(f"Resource{op_type}", ref.handle, *where, values, name=name, **attrs)
    )


def _scatter_builder(op_type: str, how: str, where: str) -> Callable[..., Tensor]:
    @declare(ignores="use_locking")
    def build(
        ref: Any, indices: Any, updates: Any, use_locking: bool = False, name: str | None = None
    ) -> Tensor:
        return update(op_type, ref, indices, updates, name=name)

    return named(build, op_type, f"Change a variable's {where} with `updates`, by `{how}`.")


def _scatter(op_type: str, how: str) -> Callable[..., Tensor]:
    def kernel(xp: Any, ref: Ref, indices: Array, updates: Array) -> None:
        rows, *rest = ref.read().shape
        require(
            updates.shape in ((), (*indices.shape, *rest)),
            "Must have updates.shape = indices.shape + params.shape[1:] or updates.shape = []",
        )
        rules.check_indices(xp, indices, rows)
        ref.scatter(indices, updates, how)

    def shape(ref: Tensor, indices: Tensor, updates: Tensor) -> Dims:
        if ref.dims and indices.dims is not None and updates.dims:
            shapes.merge(indices.dims + ref.dims[1:], updates.dims)
        return ref.dims

    define_update(f"{op_type} Resource{op_type}", kernel, shape, overwrites=how == "set")
    return _scatter_builder(op_type, how, "rows at `indices`")


scatter_update, scatter_add = _scatter("ScatterUpdate", "set"), _scatter("ScatterAdd", "add")
scatter_sub = _scatter("ScatterSub", "subtract")
scatter_mul, scatter_div = _scatter("ScatterMul", "multiply"), _scatter("ScatterDiv", "divide")
scatter_min, scatter_max = _scatter("ScatterMin", "min"), _scatter("ScatterMax", "max")


def _scatter_nd(op_type: str, how: str) -> Callable[..., Tensor]:
    def kernel(xp: Any, ref: Ref, indices: Array, updates: Array) -> None:
        dims, depth = ref.read().shape, indices.shape[-1]
        require(
            updates.shape == indices.shape[:-1] + dims[depth:],
            "Must have updates.shape = indices.shape[:-1] + params.shape[index depth:]",
        )
        ref.scatter(scattering.checked_index(xp, indices, dims), updates, how)

    both = f"{op_type} Resource{op_type}"
    define_update(both, kernel, scattering.updated_shape, overwrites=how == "set")
    return _scatter_builder(op_type, how, "slices at the positions in `indices`")


scatter_nd_update = _scatter_nd("ScatterNdUpdate", "set")
scatter_nd_add = _scatter_nd("ScatterNdAdd", "add")
scatter_nd_sub = _scatter_nd("ScatterNdSub", "subtract")


def _assign_slice(xp: Any, op: Operation, ref: Ref, *arguments: Array) -> None:
    *bounds, value = arguments
    dims = ref.read().shape
    index = tuple(slicing.subscript(op, len(dims), *(bound.tolist() for bound in bounds)))
    room = np.broadcast_to(0, dims)[index].shape
    require(
        room == value.shape,
        f"sliced l-value shape {room} does not match r-value shape {value.shape}",
    )
    if xp is np:
        ref.scatter(index, value)
    else:
        ref.write(jnp.asarray(ref.read()).at[index].set(value))


define_update(
    "StridedSliceAssign ResourceStridedSliceAssign",
    _assign_slice,
    static=[1, 2, 3],
    overwrites=True,
)


def _count_up_to(xp: Any, ref: Ref, *, limit: int) -> Array:
    before = ref.read()
    require(before < limit, f"Reached limit of {limit}", error=OutOfRangeError)
    ref.write(before + 1)
    return before


define_update("CountUpTo ResourceCountUpTo", _count_up_to, aliases=False)


def count_up_to(ref: Any, limit: int, name: str | None = None) -> Tensor:
    """Add one and give the old value, or raise OutOfRangeError at the limit."""
    if _is_ref(ref):
        return apply("CountUpTo", ref, limit=limit, name=name)
    return apply("ResourceCountUpTo", ref.handle, limit=limit, T=ref.dtype, name=name)


define_update(
    "IsVariableInitialized VarIsInitializedOp",
    lambda xp, ref: ref.initialized,
    rules.scalar,
    aliases=False,
    heavy=False,
)
define_update(
    "InitializedValue",
    lambda xp, ref, initial: ref.read() if ref.initialized else initial,
    aliases=False,
    heavy=False,
)


def is_variable_initialized(variable: Any) -> Tensor:
    """Whether the variable has a value yet, as a tensor."""
    if _is_ref(variable):
        return apply("IsVariableInitialized", variable)
    return apply("VarIsInitializedOp", variable.handle)


@declare(ignores="use_locking")
def batch_scatter_update(
    ref: Any, indices: TensorLike, updates: TensorLike, use_locking: bool = True, name: Any = None
) -> Tensor:
    """`scatter_update` for each of the leading axes that `indices` shares with the variable."""
    indices = convert_to_tensor(indices)
    rank, sizes = len(indices.shape), shaping.shape(indices, out_type=indices.dtype)
    spread = [[-1 if i == axis else 1 for i in range(rank)] for axis in range(rank - 1)]
    places = [
        shaping.reshape(sources.range_(sizes[i]), x) + 0 * indices for i, x in enumerate(spread)
    ]
    return scatter_nd_update(ref, joining.stack([*places, indices], -1), updates, name=name)
