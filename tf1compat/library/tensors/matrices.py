"""Linear algebra that is built from other ops, and the simple linear operators."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.ops.arrays import shaping
from tf1compat.ops.arrays.masking import where_v2
from tf1compat.ops.math import diagonals, linalg, products
from tf1compat.ops.math.elementwise import cast, log, maximum, to_int32
from tf1compat.ops.math.reductions import reduce_max, reduce_sum


def normalize(
    tensor: TensorLike, ord: Any = "euclidean", axis: Any = None, name: str | None = None
) -> tuple[Tensor, Tensor]:
    """A tensor divided by its norm, and that norm."""
    with name_scope(name, "normalize", [tensor]):
        norm = linalg.norm(tensor, ord, axis, True)
        return convert_to_tensor(tensor) / norm, norm


def _rounding(a: Tensor) -> Tensor:
    """The share of the largest singular value that rounding alone can cause."""
    longest = maximum(shaping.size_along(a, -2), shaping.size_along(a, -1))
    return cast(longest, a.dtype) * np.finfo(a.dtype.numpy).eps


@declare(ignores="validate_args")
def matrix_rank(
    a: TensorLike, tol: Any = None, validate_args: bool = False, name: Any = None
) -> Tensor:
    """How many singular values exceed the tolerance."""
    with name_scope(name, "matrix_rank", [a]):
        a = convert_to_tensor(a, name="a")
        values = linalg.svd(a, compute_uv=False)
        tol = _rounding(a) * reduce_max(values, -1, True) if tol is None else tol
        return reduce_sum(to_int32(values > tol), -1)


@declare(ignores="validate_args")
def pinv(a: TensorLike, rcond: Any = None, validate_args: bool = False, name: Any = None) -> Tensor:
    """The Moore-Penrose pseudo-inverse."""
    with name_scope(name, "pinv", [a]):
        a = convert_to_tensor(a, name="a")
        values, u, v = linalg.svd(a)
        share = 10 * _rounding(a) if rcond is None else convert_to_tensor(rcond, a.dtype)[..., None]
        kept = where_v2(values > share * reduce_max(values, -1, True), values, np.inf)
        return products.matmul(v / kept[..., None, :], u, adjoint_b=True)


class LinearOperatorFullMatrix:
    """A batch of matrices. The `is_` arguments are promises, which are kept but not used."""

    def __init__(
        self,
        matrix: TensorLike,
        is_non_singular: bool | None = None,
        is_self_adjoint: bool | None = None,
        is_positive_definite: bool | None = None,
        is_square: bool | None = None,
        name: str | None = None,
    ) -> None:
        self._matrix, self.name = convert_to_tensor(matrix), name or type(self).__name__
        self.is_non_singular, self.is_self_adjoint = is_non_singular, is_self_adjoint
        self.is_positive_definite, self.is_square = is_positive_definite, is_square
        self.dtype, self.shape = self._matrix.dtype.base_dtype, self._matrix.shape
        self.batch_shape, (self.range_dimension, self.domain_dimension) = (
            self.shape[:-2],
            (self.shape[-2], self.shape[-1]),
        )

    def to_dense(self, name: str = "to_dense") -> Tensor:
        return self._matrix

    def shape_tensor(self, name: str = "shape_tensor") -> Tensor:
        return shaping.shape(self._matrix, name)

    def diag_part(self, name: str = "diag_part") -> Tensor:
        return diagonals.matrix_diag_part(self._matrix, name)

    def trace(self, name: str = "trace") -> Tensor:
        return diagonals.trace(self._matrix, name)

    def determinant(self, name: str = "det") -> Tensor:
        return linalg.matrix_determinant(self._matrix, name)

    def log_abs_determinant(self, name: str = "log_abs_det") -> Tensor:
        return linalg.slogdet(self._matrix, name)[1]

    def matmul(
        self, x: TensorLike, adjoint: bool = False, adjoint_arg: bool = False, name: str = "matmul"
    ) -> Tensor:
        return products.matmul(self._matrix, x, adjoint_a=adjoint, adjoint_b=adjoint_arg, name=name)

    def matvec(self, x: TensorLike, adjoint: bool = False, name: str = "matvec") -> Tensor:
        return products.matvec(self._matrix, x, adjoint_a=adjoint, name=name)

    def solve(
        self, rhs: TensorLike, adjoint: bool = False, adjoint_arg: bool = False, name: str = "solve"
    ) -> Tensor:
        return linalg.matrix_solve(
            self._matrix, diagonals.adjoint(rhs) if adjoint_arg else rhs, adjoint, name
        )

    def solvevec(self, rhs: TensorLike, adjoint: bool = False, name: str = "solve") -> Tensor:
        return self.solve(shaping.expand_dims(rhs, -1), adjoint, name=name)[..., 0]


class LinearOperatorLowerTriangular(LinearOperatorFullMatrix):
    """The lower triangle of a matrix."""

    def __init__(self, tril: TensorLike, *promises: Any, **named: Any) -> None:
        super().__init__(diagonals.matrix_band_part(tril, -1, 0), *promises, **named)

    def log_abs_determinant(self, name: str = "log_abs_det") -> Tensor:
        return reduce_sum(log(abs(self.diag_part())), -1, name=name)


class LinearOperatorDiag(LinearOperatorLowerTriangular):
    """A diagonal matrix, given by its diagonal."""

    def __init__(self, diag: TensorLike, *promises: Any, **named: Any) -> None:
        self.diag = convert_to_tensor(diag)
        super().__init__(diagonals.matrix_diag(self.diag), *promises, **named)
