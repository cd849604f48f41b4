"""The diagonals and bands of matrices."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor, is_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining, shaping, sources
from tf1compat.ops.math import elementwise, reductions


def _offsets(xp: Any, rows: int, columns: int) -> Array:
    """How far each element lies above the main diagonal."""
    return xp.arange(columns) - xp.arange(rows)[:, None]


def _matrix_diag(xp: Any, x: Array) -> Array:
    require(x.ndim > 0, "diagonal must be at least 1-dim")
    return xp.where(_offsets(xp, x.shape[-1], x.shape[-1]) == 0, x[..., None], 0)


def _halved(dims: tuple[Any, ...]) -> Any:
    if not dims or len(dims) % 2:
        raise ValueError(f"Input must have even and non-zero rank, input rank is {len(dims)}")
    return shapes.merge(dims[: len(dims) // 2], dims[len(dims) // 2 :])


def _diag_part(xp: Any, x: Array) -> Array:
    dims = _halved(x.shape)
    return xp.diagonal(x.reshape(math.prod(dims), math.prod(dims))).reshape(dims)


def _diagonal_shape(x: Tensor) -> Dims:
    *batch, rows, columns = rules.ranked(x, at_least=2)
    return (*batch, None if None in (rows, columns) else min(rows, columns))


def _sides(x: Array) -> tuple[int, int]:
    require(x.ndim > 1, f"input must be at least 2-dim, received shape: {shapes.show(x.shape)}")
    return x.shape[-2:]


def _matrix_diag_part(xp: Any, x: Array) -> Array:
    _sides(x)
    return xp.diagonal(x, 0, -2, -1)


def _set_diag(xp: Any, x: Array, diagonal: Array) -> Array:
    rows, columns = _sides(x)
    require(diagonal.ndim > 0, "diagonal must be at least 1-dim")
    padding = [(0, 0)] * (diagonal.ndim - 1) + [(0, rows - diagonal.shape[-1])]
    return xp.where(_offsets(xp, rows, columns) == 0, xp.pad(diagonal, padding)[..., None], x)


def _set_diag_shape(x: Tensor, diagonal: Tensor) -> Dims:
    rules.check_rank(1, diagonal)
    both: Any = shapes.merge(_diagonal_shape(x), diagonal.dims)
    return (*both[:-1], *rules.ranked(x)[-2:])


def _band_part(xp: Any, x: Array, lower: Array, upper: Array) -> Array:
    rows, columns = _sides(x)
    require(lower <= rows, "num_lower must be negative or less or equal to number of rows")
    require(upper <= columns, "num_upper must be negative or less or equal to number of columns")
    above = _offsets(xp, rows, columns)
    return xp.where(((lower < 0) | (-above <= lower)) & ((upper < 0) | (above <= upper)), x, 0)


define(
    "Diag",
    lambda xp, x: _matrix_diag(xp, x.reshape(-1)).reshape(x.shape * 2),
    lambda x: rules.ranked(x, at_least=1) * 2,
)
define("DiagPart", _diag_part, lambda x: _halved(rules.ranked(x)))
define("MatrixDiag", _matrix_diag, lambda x: (*rules.ranked(x, at_least=1), x.dims[-1]))
define("MatrixDiagPart", _matrix_diag_part, _diagonal_shape)
define("MatrixSetDiag", _set_diag, _set_diag_shape)
define("MatrixBandPart", _band_part, rules.same)


def diag(diagonal: TensorLike, name: str | None = None) -> Tensor:
    """A tensor of twice the rank, with these values on its diagonal."""
    return apply("Diag", diagonal, name=name)


def diag_part(input: TensorLike, name: str | None = None) -> Tensor:
    """The diagonal of a tensor whose two halves of axes are alike."""
    return apply("DiagPart", input, name=name)


@declare(refuses="k num_rows num_cols padding_value")
def matrix_diag(
    diagonal: TensorLike,
    name: str | None = "diag",
    k: int = 0,
    num_rows: int = -1,
    num_cols: int = -1,
    padding_value: Any = 0,
) -> Tensor:
    """Matrices that have these diagonals and are zero elsewhere."""
    return apply("MatrixDiag", diagonal, name=name)


@declare(refuses="k", ignores="padding_value")
def matrix_diag_part(
    input: TensorLike, name: str | None = "diag_part", k: int = 0, padding_value: Any = 0
) -> Tensor:
    """The diagonal of each matrix."""
    return apply("MatrixDiagPart", input, name=name)


@declare(refuses="k")
def matrix_set_diag(
    input: TensorLike, diagonal: TensorLike, name: str | None = "set_diag", k: int = 0
) -> Tensor:
    """The matrices with another diagonal."""
    return apply("MatrixSetDiag", input, diagonal, name=name)


def matrix_band_part(
    input: TensorLike, num_lower: TensorLike, num_upper: TensorLike, name: str | None = None
) -> Tensor:
    """Keep so many diagonals below and above the main one, and zero the others."""
    return apply("MatrixBandPart", input, num_lower, num_upper, name=name)


def trace(x: TensorLike, name: str | None = None) -> Tensor:
    """The sum of each matrix's diagonal."""
    with name_scope(name, "Trace", [x]) as scope:
        diagonal = matrix_diag_part(convert_to_tensor(x, name="x"))
        return reductions.reduce_sum(diagonal, [-1], name=scope)


def eye(
    num_rows: TensorLike,
    num_columns: TensorLike = None,
    batch_shape: TensorLike = None,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """Identity matrices."""
    sizes = [num_rows, num_rows if num_columns is None else num_columns]
    batch: Any = [] if batch_shape is None else batch_shape
    if not all(is_tensor(n) or isinstance(n, int | np.integer | shapes.Dimension) for n in sizes):
        raise TypeError("num_rows and num_columns must be positive integer values.")

    def filled(fill: Any, *last: Any) -> Tensor:
        return fill(
            joining.concat([batch, last], 0) if is_tensor(batch) else [*batch, *last], dtype
        )

    with name_scope(name, "eye", [*sizes, batch]):
        if num_columns is None:
            return matrix_diag(filled(sources.ones, num_rows))
        length = elementwise.minimum(*sizes) if any(map(is_tensor, sizes)) else min(sizes)
        ones = filled(sources.ones, length)
        return matrix_set_diag(filled(sources.zeros, *sizes), ones)


def matrix_transpose(
    a: TensorLike, name: str | None = "matrix_transpose", conjugate: bool = False
) -> Tensor:
    """Swap the last two axes."""
    with name_scope(name, "matrix_transpose", [a]):
        a = convert_to_tensor(a, name="a")
        if a.rank is None:
            rank = shaping.rank(a)
            order: Any = joining.concat([sources.range_(rank - 2), [rank - 1, rank - 2]], 0)
        elif a.rank < 2:
            raise ValueError(f"Argument 'a' should be a (batch) matrix, with rank >= 2: {a.shape}")
        else:
            order = [*range(a.rank - 2), a.rank - 1, a.rank - 2]
        return shaping.transpose(a, order, conjugate=conjugate)


def adjoint(matrix: TensorLike, name: str | None = None) -> Tensor:
    """The conjugate transpose of each matrix."""
    with name_scope(name, "adjoint", [matrix]):
        return matrix_transpose(matrix, conjugate=True)
