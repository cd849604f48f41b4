"""Matrix products."""

from __future__ import annotations

import re
from typing import Any

import jax
import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import unsupported
from tf1compat.graph import shapes
from tf1compat.graph.build import apply, convert_to_tensor, record
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.platforms import on_cpu
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping
from tf1compat.ops.math import elementwise

_TINY_PRODUCT = 128  # Multiplications. For a batch of these, calling a library for each is slow.


def precision() -> str:
    """For products and convolutions. Accelerators round float32 unless told not to."""
    return jax.config.jax_default_matmul_precision or "highest"  # type: ignore[attr-defined]


def product(xp: Any, a: Array, b: Array, flip_a: bool, flip_b: bool) -> Array:
    given = f"In[0]: {shapes.show(a.shape)}, In[1]: {shapes.show(b.shape)}"
    if min(a.ndim, b.ndim) < 2:
        raise ValueError(f"In[{int(a.ndim > 1)}] is not a matrix. {given}")
    a, b = a.mT if flip_a else a, b.mT if flip_b else b
    if a.shape[-1] != b.shape[-2]:
        raise ValueError(f"Matrix size-incompatible: {given}")
    if xp is np:
        return a @ b
    work = a.shape[-2] * a.shape[-1] * b.shape[-1]
    if max(a.ndim, b.ndim) > 2 and type(work) is int and work <= _TINY_PRODUCT and on_cpu():
        return (a[..., None] * b[..., None, :, :]).sum(-2, dtype=a.dtype)
    return xp.matmul(a, b, precision=precision())


def _product_dims(a: tuple[Any, ...], b: tuple[Any, ...], flip_a: bool, flip_b: bool) -> Dims:
    (rows, inner), (other, columns) = a[-2:][:: 1 - 2 * flip_a], b[-2:][:: 1 - 2 * flip_b]
    shapes.merge_sizes(inner, other)
    return (*(rules.broadcast_dims(a[:-2], b[:-2]) or ()), rows, columns)


def _batch_product_shape(a: Tensor, b: Tensor, *, adj_x: bool, adj_y: bool) -> Dims:
    rules.check_rank(2, a, b)
    return _product_dims(rules.ranked(a), rules.ranked(b), adj_x, adj_y)


define(
    "MatMul",
    lambda xp, a, b, *, transpose_a, transpose_b: product(xp, a, b, transpose_a, transpose_b),
    lambda a, b, *, transpose_a, transpose_b: _product_dims(
        rules.ranked(a, 2), rules.ranked(b, 2), transpose_a, transpose_b
    ),
    heavy=True,
)
define(
    "BatchMatMulV2 BatchMatMul",
    lambda xp, a, b, *, adj_x, adj_y: product(
        xp, a.conj() if adj_x else a, b.conj() if adj_y else b, adj_x, adj_y
    ),
    _batch_product_shape,
    heavy=True,
)


def matmul(
    a: TensorLike,
    b: TensorLike,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    name: str | None = None,
) -> Tensor:
    """The matrix product over the last two axes. The others broadcast."""
    if (transpose_a and adjoint_a) or (transpose_b and adjoint_b):
        raise ValueError("Only one of transpose and adjoint can be True for each matrix.")
    with name_scope(name, "MatMul", [a, b]) as scope:
        a, b = convert_to_tensor(a, name="a"), convert_to_tensor(b, name="b")
        flip_a, flip_b = transpose_a or adjoint_a, transpose_b or adjoint_b
        if a.rank is None or b.rank is None or max(a.rank, b.rank) > 2:
            a = elementwise.conj(a) if transpose_a else a
            b = elementwise.conj(b) if transpose_b else b
            return apply("BatchMatMulV2", a, b, adj_x=flip_a, adj_y=flip_b, name=scope)
        kinds, is_hinted = {x.dtype.base_dtype.name for x in (a, b)}, a_is_sparse or b_is_sparse
        if kinds == {"bfloat16", "float32"} or (is_hinted and kinds == {"bfloat16"}):
            with a.graph.counted_as(0):
                a, b = elementwise.to_float(a), elementwise.to_float(b)
        a = elementwise.conj(a) if adjoint_a else a
        b = elementwise.conj(b) if adjoint_b else b
        return apply("MatMul", a, b, transpose_a=flip_a, transpose_b=flip_b, name=scope)


@declare(ignores="a_is_sparse b_is_sparse")
def matvec(
    a: TensorLike,
    b: TensorLike,
    transpose_a: bool = False,
    adjoint_a: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    name: str | None = None,
) -> Tensor:
    """Matrices times vectors."""
    with name_scope(name, "MatVec", [a, b]):
        column = shaping.expand_dims(b, -1)
        return shaping.squeeze(matmul(a, column, transpose_a, adjoint_a=adjoint_a), -1)


def _contracted_axes(a: Tensor, axes: Any) -> tuple[Any, Any]:
    if isinstance(axes, Tensor):
        axes = rules.known(axes)
        if axes is None:
            raise unsupported("tensordot over axes that are not known when the graph is built")
    if isinstance(axes, int | np.integer):
        if not 0 <= axes <= (axes if a.rank is None else a.rank):
            raise ValueError(f"'axes' must be between 0 and the rank of {a}.")
        return range(-axes, 0), range(axes)
    if len(axes) != 2 or np.size(axes[0]) != np.size(axes[1]):
        raise ValueError(f"'axes' must be an integer, or two lists of the same length: {axes}")
    return np.ravel(axes[0]).tolist(), np.ravel(axes[1]).tolist()


def _free_dims(dims: tuple[Any, ...], axes: Any) -> list[Any]:
    gone = {rules.axis_in(axis, len(dims)) for axis in axes}
    return [size for axis, size in enumerate(dims) if axis not in gone]


def _tensordot_shape(a: Tensor, b: Tensor, *, axes: Any) -> Dims:
    left, right = rules.ranked(a), rules.ranked(b)
    dims = (*_free_dims(left, axes[0]), *_free_dims(right, axes[1]))
    if None not in left + right:
        shapes.merge_sizes(
            *(shapes.count([d[i] for i in at]) for d, at in zip((left, right), axes))
        )
    return dims


def _tensordot(xp: Any, a: Array, b: Array, *, axes: Any) -> Array:
    return xp.tensordot(a, b, axes, **({} if xp is np else {"precision": precision()}))


define("Tensordot", _tensordot, _tensordot_shape, heavy=True)


def tensordot(a: TensorLike, b: TensorLike, axes: Any, name: str | None = None) -> Tensor:
    """Products, summed over pairs of axes."""
    with name_scope(name, "Tensordot", [a, b]) as scope:
        a, b = convert_to_tensor(a, name="a"), convert_to_tensor(b, name="b")
        if a.dtype.base_dtype is not b.dtype.base_dtype:
            raise TypeError(f"'b' has type {b.dtype.name} that does not match type {a.dtype.name}")
        pairs = tuple(map(tuple, _contracted_axes(a, axes)))
        # TensorFlow makes matrices of both sides, with more ops where a size is unknown.
        unknown = sum(not shapes.is_full(x.dims) for x in (a, b))
        with a.graph.counted_as((11, 25, 37)[unknown]):
            return record("Tensordot", [a, b], [a.dtype.base_dtype], scope, axes=pairs).outputs[0]


def _einsum_shape(inputs: list[Tensor], *, equation: str) -> Dims:
    terms, output = equation.split("->")
    sizes: dict[str, Any] = {}
    batch: Dims = ()
    for term, tensor in zip(terms.split(","), inputs, strict=True):
        before, dots, after = term.partition("...")
        count = len(before + after)
        dims = rules.ranked(tensor, None if dots else count, count)
        end = len(dims) - len(after)
        batch = rules.broadcast_dims(batch, dims[len(before) : end])
        for label, size in zip(before + after, dims[: len(before)] + dims[end:]):
            sizes[label] = shapes.merge_sizes(sizes.get(label), size)
    if unknown := set(output) - {".", *sizes}:
        raise ValueError(f"Unknown output axes: {sorted(unknown)}")
    before, dots, after = output.partition("...")
    return (*map(sizes.get, before), *(batch or ()), *map(sizes.get, after))


def _einsum(xp: Any, inputs: list[Array], *, equation: str) -> Array:
    options = {"optimize": True} if xp is np else {"precision": precision()}
    return xp.einsum(equation, *inputs, **options)


define("Einsum", _einsum, _einsum_shape, heavy=True)


def einsum(equation: str, *inputs: TensorLike, name: str | None = None) -> Tensor:
    """Products, summed over the indices that the equation's output lacks."""
    equation = equation.replace(" ", "")
    if not re.fullmatch(r"[a-zA-Z,.]+(->[a-zA-Z.]*)?", equation):
        raise ValueError(f"Indices have incorrect format: {equation}")
    if equation.count(",") + 1 != len(inputs):
        raise ValueError(f'Got {len(inputs)} arguments for equation "{equation}"')
    if "->" not in equation:
        once = sorted(c for c in equation if c.isalpha() and equation.count(c) == 1)
        equation += "->" + "..." * ("..." in equation) + "".join(once)
    with name_scope(name, "einsum", inputs):
        given, output = equation.split("->")
        (term, *terms), (result, *rest) = given.split(","), inputs
        while len(rest) > 1:  # The op takes at most two inputs.
            pair, later = [term, terms.pop(0)], "".join(terms) + output
            kept = dict.fromkeys(c for c in "".join(pair) if c.isalpha() and c in later)
            term = "..." * ("..." in "".join(pair)) + "".join(kept)
            result = apply("Einsum", [result, rest.pop(0)], equation=f"{','.join(pair)}->{term}")
        return apply("Einsum", [result, *rest], equation=f"{','.join([term, *terms])}->{output}")


@declare(ignores="a_is_sparse b_is_sparse")
def sparse_matmul(
    a: TensorLike,
    b: TensorLike,
    transpose_a: bool = False,
    transpose_b: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    name: str | None = None,
) -> Tensor:
    """`matmul` of two dense matrices that may hold many zeros."""
    return matmul(a, b, transpose_a, transpose_b, a_is_sparse=True, name=name or "SparseMatMul")
