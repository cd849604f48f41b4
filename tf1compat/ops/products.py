"""Matrix products."""

from __future__ import annotations

from typing import Any

import jax
import numpy as np

from tf1compat.graph import shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import elementwise, rules


def precision() -> str:
    """For products and convolutions. Accelerators round float32 unless told not to."""
    return jax.config.jax_default_matmul_precision or "highest"  # type: ignore[attr-defined]


def _product(xp: Any, a: Array, b: Array, flip_a: bool, flip_b: bool) -> Array:
    given = f"In[0]: {shapes.show(a.shape)}, In[1]: {shapes.show(b.shape)}"
    if min(a.ndim, b.ndim) < 2:
        raise ValueError(f"In[{int(a.ndim > 1)}] is not a matrix. {given}")
    a, b = a.mT if flip_a else a, b.mT if flip_b else b
    if a.shape[-1] != b.shape[-2]:
        raise ValueError(f"Matrix size-incompatible: {given}")
    return a @ b if xp is np else xp.matmul(a, b, precision=precision())


def _product_dims(a: tuple[Any, ...], b: tuple[Any, ...], flip_a: bool, flip_b: bool) -> Dims:
    (rows, inner), (other, columns) = a[-2:][:: 1 - 2 * flip_a], b[-2:][:: 1 - 2 * flip_b]
    shapes.merge_sizes(inner, other)
    return (*(rules.broadcast_dims(a[:-2], b[:-2]) or ()), rows, columns)


define(
    "MatMul",
    lambda xp, a, b, *, transpose_a, transpose_b: _product(xp, a, b, transpose_a, transpose_b),
    lambda a, b, *, transpose_a, transpose_b: _product_dims(
        rules.ranked(a, 2), rules.ranked(b, 2), transpose_a, transpose_b
    ),
    heavy=True,
)
define(
    "BatchMatMulV2 BatchMatMul",
    lambda xp, a, b, *, adj_x, adj_y: _product(
        xp, a.conj() if adj_x else a, b.conj() if adj_y else b, adj_x, adj_y
    ),
    lambda a, b, *, adj_x, adj_y: _product_dims(
        rules.ranked(a, at_least=2), rules.ranked(b, at_least=2), adj_x, adj_y
    ),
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
    if (transpose_a and adjoint_a) or (transpose_b and adjoint_b):
        raise ValueError("Only one of transpose and adjoint can be True for each matrix.")
    with name_scope(name, "MatMul", [a, b]) as scope:
        a, b = convert_to_tensor(a, name="a"), convert_to_tensor(b, name="b")
        flip_a, flip_b = transpose_a or adjoint_a, transpose_b or adjoint_b
        if a.rank is None or b.rank is None or max(a.rank, b.rank) > 2:
            a = elementwise.conj(a) if transpose_a else a
            b = elementwise.conj(b) if transpose_b else b
            return apply("BatchMatMulV2", a, b, adj_x=flip_a, adj_y=flip_b, name=scope)
        a = elementwise.conj(a) if adjoint_a else a
        b = elementwise.conj(b) if adjoint_b else b
        return apply("MatMul", a, b, transpose_a=flip_a, transpose_b=flip_b, name=scope)
