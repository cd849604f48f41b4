"""Matrices with three diagonals, held as rows: above, on and below the main one."""

from __future__ import annotations

from typing import Any

import jax.numpy as jnp
from jax import lax

from tf1compat.declarations import declare
from tf1compat.graph import shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining, shaping, sources
from tf1compat.ops.math import diagonals as bands
from tf1compat.ops.math import elementwise


def _times(above: Array, main: Array, below: Array, x: Array) -> Array:
    """Each diagonal is a matrix of one row."""
    blank = jnp.zeros_like(x[..., :1, :])
    later = jnp.concatenate([above.mT[..., :-1, :] * x[..., 1:, :], blank], -2)
    earlier = jnp.concatenate([blank, below.mT[..., 1:, :] * x[..., :-1, :]], -2)
    return main.mT * x + later + earlier


def _solve(rows: Array, rhs: Array) -> Array:
    if not rhs.size:
        return rhs
    above, main, below = jnp.unstack(rows, axis=-2)
    x = lax.linalg.tridiagonal_solve(below.at[..., 0].set(0), main, above.at[..., -1].set(0), rhs)
    is_sound = jnp.isfinite(rows).all() & jnp.isfinite(rhs).all()
    require(jnp.isfinite(x).all() | ~is_sound, "The matrix is not invertible.")
    return x


def _solution_shape(rows: Tensor, rhs: Tensor) -> Dims:
    *batch, count, size = rules.ranked(rows, at_least=2)
    shapes.merge_sizes(count, 3)
    return shapes.merge((*batch, size, None), rhs.dims)


define("TridiagonalSolve", _solve, _solution_shape, ignores=["partial_pivoting"])
define("TridiagonalMatMul", _times, lambda *inputs: inputs[-1].dims)


def _compact(diagonals: Any, layout: str) -> Tensor:
    if layout == "compact":
        return convert_to_tensor(diagonals)
    if layout == "matrix":
        x = convert_to_tensor(diagonals)
        x.shape[-1].assert_is_compatible_with(x.shape[-2])
        diagonals = map(bands.matrix_diag_part, (x[..., :-1, 1:], x, x[..., 1:, :-1]))
    elif layout != "sequence":
        raise ValueError(f"Unrecognized diagonals_format: {layout}")
    above, main, below = map(convert_to_tensor, diagonals)
    blank, size = sources.zeros_like(main[..., :1]), main.shape[-1].value
    for x in (above, below):
        if None not in (size, x.shape[-1].value) and size - x.shape[-1].value not in (0, 1):
            raise ValueError(f"Expected a diagonal of length {size} or {size - 1}, got {x.shape}.")
    is_short = [layout == "matrix" or (size and x.shape[-1] == size - 1) for x in (above, below)]
    above = joining.concat([above, blank], -1) if is_short[0] else above
    return joining.stack(
        [above, main, joining.concat([blank, below], -1) if is_short[1] else below], -2
    )


@declare(ignores="partial_pivoting")
def tridiagonal_solve(
    diagonals: Any,
    rhs: TensorLike,
    diagonals_format: str = "compact",
    transpose_rhs: bool = False,
    conjugate_rhs: bool = False,
    name: str | None = None,
    partial_pivoting: bool = True,
) -> Tensor:
    """The x for which a tridiagonal matrix @ x is `rhs`, which may be vectors or matrices."""
    with name_scope(name, "tridiagonal_solve"):
        rows, rhs = _compact(diagonals, diagonals_format), convert_to_tensor(rhs)
        rhs = elementwise.conj(rhs) if conjugate_rhs else rhs
        if rows.rank and rhs.rank == rows.rank - 1:
            return shaping.squeeze(apply("TridiagonalSolve", rows, rhs[..., None]), [-1])
        if transpose_rhs:
            return bands.matrix_transpose(
                apply("TridiagonalSolve", rows, bands.matrix_transpose(rhs))
            )
        return apply("TridiagonalSolve", rows, rhs)


def tridiagonal_matmul(
    diagonals: Any, rhs: TensorLike, diagonals_format: str = "compact", name: str | None = None
) -> Tensor:
    """A tridiagonal matrix @ `rhs`."""
    with name_scope(name, "tridiagonal_matmul"):
        return apply(
            "TridiagonalMatMul", *joining.split(_compact(diagonals, diagonals_format), 3, -2), rhs
        )
