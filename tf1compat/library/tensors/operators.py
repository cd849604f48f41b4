"""Linear operators: batches of matrices whose structure makes products and solves cheap."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.objects.module import Module
from tf1compat.ops.arrays import joining, shaping, sources
from tf1compat.ops.control.debugging import Assert
from tf1compat.ops.math import diagonals, linalg, products
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_all, reduce_prod, reduce_sum


def _with_one_batch(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """Both, with their leading axes broadcast."""
    if a.shape[:-2].is_fully_defined() and a.shape[:-2] == b.shape[:-2]:
        return a, b
    return a + sources.zeros_like(b[..., :1, :1]), b + sources.zeros_like(a[..., :1, :1])


def triangular_solve_with_broadcast(
    matrix: TensorLike, rhs: TensorLike, lower: bool = True, adjoint: bool = False, name: Any = None
) -> Tensor:
    """tf.linalg.triangular_solve, for batches of different shapes."""
    matrix = convert_to_tensor(matrix)
    pair = _with_one_batch(matrix, convert_to_tensor(rhs, matrix.dtype))
    return linalg.matrix_triangular_solve(*pair, lower, adjoint, name)


class LinearOperator(Module):
    """A batch of matrices. A subclass gives `_to_dense`, or else `_matmul` and its shapes."""

    def __init__(
        self,
        dtype: Any,
        graph_parents: Any = None,
        is_non_singular: bool | None = None,
        is_self_adjoint: bool | None = None,
        is_positive_definite: bool | None = None,
        is_square: bool | None = None,
        name: str | None = None,
    ) -> None:
        self.dtype, self.graph_parents = dtypes.as_dtype(dtype).base_dtype, graph_parents or []
        self._name, self.is_positive_definite = name or type(self).__name__, is_positive_definite
        self.is_non_singular = is_positive_definite or is_non_singular
        self.is_self_adjoint = is_self_adjoint
        self._is_square = self.is_non_singular or is_self_adjoint or is_square

    # What a subclass may replace

    def _shape(self) -> TensorShape:
        return self._to_dense().shape

    def _shape_tensor(self) -> Tensor:
        return shaping.shape(self._to_dense())

    def _to_dense(self) -> Tensor:
        size, batch = self.domain_dimension_tensor(), self.batch_shape_tensor()
        dense = self._matmul(diagonals.eye(size, batch_shape=batch, dtype=self.dtype))
        dense.set_shape(self.shape)
        return dense

    def _diag_part(self) -> Tensor:
        return diagonals.matrix_diag_part(self._to_dense())

    def _determinant(self) -> Tensor:
        return linalg.matrix_determinant(self._to_dense())

    def _log_abs_determinant(self) -> Tensor:
        return el.log(abs(self._determinant()))

    def _matmul(self, x: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
        return products.matmul(self._to_dense(), x, adjoint_a=adjoint, adjoint_b=adjoint_arg)

    def _solve(self, rhs: Tensor, adjoint: bool = False) -> Tensor:
        return linalg.matrix_solve(*_with_one_batch(self._to_dense(), rhs), adjoint)

    # Shapes

    shape = property(lambda self: self._shape())
    batch_shape = property(lambda self: self.shape[:-2])
    tensor_rank = property(lambda self: self.shape.ndims)
    range_dimension = property(lambda self: self.shape[-2])
    domain_dimension = property(lambda self: self.shape[-1])

    @property
    def is_square(self) -> bool | None:
        return self._is_square or self.range_dimension == self.domain_dimension

    def shape_tensor(self, name: str = "shape_tensor") -> Tensor:
        is_known = self.shape.is_fully_defined()
        return convert_to_tensor(self.shape if is_known else self._shape_tensor(), name=name)

    def batch_shape_tensor(self, name: str = "batch_shape_tensor") -> Tensor:
        is_known = self.batch_shape.is_fully_defined()
        return convert_to_tensor(
            self.batch_shape if is_known else self.shape_tensor()[:-2], name=name
        )

    def tensor_rank_tensor(self, name: str = "tensor_rank_tensor") -> Tensor:
        return shaping.size(self.shape_tensor(), name)

    def _size_along(self, axis: int, name: str) -> Tensor:
        return convert_to_tensor(self.shape[axis].value or self.shape_tensor()[axis], name=name)

    def range_dimension_tensor(self, name: str = "range_dimension_tensor") -> Tensor:
        return self._size_along(-2, name)

    def domain_dimension_tensor(self, name: str = "domain_dimension_tensor") -> Tensor:
        return self._size_along(-1, name)

    # Values

    def to_dense(self, name: str = "to_dense") -> Tensor:
        return self._to_dense()

    def diag_part(self, name: str = "diag_part") -> Tensor:
        return self._diag_part()

    def trace(self, name: str = "trace") -> Tensor:
        return reduce_sum(self._diag_part(), -1, name=name)

    def determinant(self, name: str = "det") -> Tensor:
        return self._determinant()

    def log_abs_determinant(self, name: str = "log_abs_det") -> Tensor:
        return self._log_abs_determinant()

    def add_to_tensor(self, x: TensorLike, name: str = "add_to_tensor") -> Tensor:
        return el.add(self._to_dense(), x, name)

    def assert_non_singular(self, name: str = "assert_non_singular") -> Any:
        is_regular = reduce_all(self._log_abs_determinant() > float("-inf"))
        return Assert(is_regular, ["Singular operator."], name=name)

    def adjoint(self, name: str = "adjoint") -> LinearOperator:
        return self if self.is_self_adjoint else LinearOperatorAdjoint(self, name=name)

    H = property(adjoint)

    def inverse(self, name: str = "inverse") -> LinearOperator:
        return LinearOperatorInversion(self, name=name)

    def cholesky(self, name: str = "cholesky") -> LinearOperator:
        return LinearOperatorLowerTriangular(linalg.cholesky(self._to_dense()), True, name=name)

    def matmul(
        self, x: Any, adjoint: bool = False, adjoint_arg: bool = False, name: str = "matmul"
    ) -> Any:
        if isinstance(x, LinearOperator):
            pair = [self.H if adjoint else self, x.H if adjoint_arg else x]
            return LinearOperatorComposition(pair, name=name)
        x = convert_to_tensor(x, self.dtype)
        self.shape[-2 if adjoint else -1].assert_is_compatible_with(x.shape[-2 + adjoint_arg])
        return self._matmul(diagonals.adjoint(x) if adjoint_arg else x, adjoint)

    def matvec(self, x: TensorLike, adjoint: bool = False, name: str = "matvec") -> Tensor:
        return self.matmul(convert_to_tensor(x, self.dtype)[..., None], adjoint)[..., 0]

    def solve(
        self, rhs: Any, adjoint: bool = False, adjoint_arg: bool = False, name: str = "solve"
    ) -> Any:
        if isinstance(rhs, LinearOperator):
            return self.inverse().matmul(rhs, adjoint, adjoint_arg, name)
        rhs = convert_to_tensor(rhs, self.dtype)
        self.shape[-1].assert_is_compatible_with(rhs.shape[-2 + adjoint_arg])
        return self._solve(diagonals.adjoint(rhs) if adjoint_arg else rhs, adjoint)

    def solvevec(self, rhs: TensorLike, adjoint: bool = False, name: str = "solve") -> Tensor:
        return self.solve(convert_to_tensor(rhs, self.dtype)[..., None], adjoint)[..., 0]


class LinearOperatorFullMatrix(LinearOperator):
    """A batch of matrices that is given entry by entry."""

    def __init__(self, matrix: TensorLike, *promises: Any, **named: Any) -> None:
        self._matrix = convert_to_tensor(matrix)
        self._matrix.shape.with_rank_at_least(2)
        super().__init__(self._matrix.dtype, [self._matrix], *promises, **named)

    def _to_dense(self) -> Tensor:
        return self._matrix

    def _log_abs_determinant(self) -> Tensor:
        return linalg.slogdet(self._matrix)[1]


class _Triangular(LinearOperator):
    def _determinant(self) -> Tensor:
        return reduce_prod(self._diag_part(), -1)

    def _log_abs_determinant(self) -> Tensor:
        return reduce_sum(el.log(abs(self._diag_part())), -1)


class LinearOperatorLowerTriangular(_Triangular, LinearOperatorFullMatrix):
    """The lower triangles of a batch of matrices."""

    def __init__(self, tril: TensorLike, *promises: Any, **named: Any) -> None:
        super().__init__(diagonals.matrix_band_part(tril, -1, 0), *promises, **named)

    def _solve(self, rhs: Tensor, adjoint: bool = False) -> Tensor:
        return triangular_solve_with_broadcast(self._matrix, rhs, adjoint=adjoint)


class LinearOperatorDiag(_Triangular):
    """A batch of diagonal matrices."""

    def __init__(self, diag: TensorLike, *promises: Any, **named: Any) -> None:
        self.diag = convert_to_tensor(diag)
        self.diag.shape.with_rank_at_least(1)
        super().__init__(self.diag.dtype, [self.diag], *promises, **named)
        self.is_self_adjoint = not self.dtype.is_complex or self.is_self_adjoint

    def _shape(self) -> TensorShape:
        return self.diag.shape.concatenate(self.diag.shape[-1:])

    def _shape_tensor(self) -> Tensor:
        sizes = shaping.shape(self.diag)
        return joining.concat([sizes, sizes[-1:]], 0)

    def _to_dense(self) -> Tensor:
        return diagonals.matrix_diag(self.diag)

    def _diag_part(self) -> Tensor:
        return self.diag

    def _column(self, adjoint: bool) -> Tensor:
        return (el.conj(self.diag) if adjoint else self.diag)[..., None]

    def _matmul(self, x: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
        return self._column(adjoint) * x

    def _solve(self, rhs: Tensor, adjoint: bool = False) -> Tensor:
        return rhs / self._column(adjoint)


class LinearOperatorScaledIdentity(LinearOperatorDiag):
    """The identity matrix, times each of a batch of numbers."""

    @declare(ignores="is_square assert_proper_shapes")
    def __init__(
        self,
        num_rows: TensorLike,
        multiplier: TensorLike,
        is_non_singular: bool | None = None,
        is_self_adjoint: bool | None = None,
        is_positive_definite: bool | None = None,
        is_square: bool = True,
        assert_proper_shapes: bool = False,
        name: str | None = None,
    ) -> None:
        self.multiplier = convert_to_tensor(multiplier)
        diag = self.multiplier[..., None] * sources.ones([num_rows], self.multiplier.dtype)
        super().__init__(diag, is_non_singular, is_self_adjoint, is_positive_definite, True, name)


class LinearOperatorIdentity(LinearOperatorDiag):
    """A batch of identity matrices."""

    @declare(
        ignores="is_non_singular is_self_adjoint is_positive_definite "
        "is_square assert_proper_shapes"
    )
    def __init__(
        self,
        num_rows: TensorLike,
        batch_shape: Any = None,
        dtype: Any = None,
        is_non_singular: bool = True,
        is_self_adjoint: bool = True,
        is_positive_definite: bool = True,
        is_square: bool = True,
        assert_proper_shapes: bool = False,
        name: str | None = None,
    ) -> None:
        batch = convert_to_tensor([] if batch_shape is None else batch_shape, dtypes.int32)
        sizes = joining.concat([batch, [el.to_int32(num_rows)]], 0)
        super().__init__(sources.ones(sizes, dtype or dtypes.float32), True, True, True, True, name)


class LinearOperatorAdjoint(LinearOperatorFullMatrix):
    """The conjugate transpose of an operator."""

    def __init__(self, operator: LinearOperator, *promises: Any, **named: Any) -> None:
        self.operator = operator
        super().__init__(diagonals.adjoint(operator.to_dense()), *promises, **named)


class LinearOperatorInversion(LinearOperatorFullMatrix):
    """The inverse of an operator."""

    def __init__(self, operator: LinearOperator, *promises: Any, **named: Any) -> None:
        self.operator = operator
        super().__init__(linalg.matrix_inverse(operator.to_dense()), *promises, **named)

    def _matmul(self, x: Tensor, adjoint: bool = False, adjoint_arg: bool = False) -> Tensor:
        return self.operator.solve(x, adjoint)


class LinearOperatorComposition(LinearOperatorFullMatrix):
    """The product of several operators."""

    def __init__(self, operators: Sequence[LinearOperator], *promises: Any, **named: Any) -> None:
        *others, last = self.operators = list(operators)
        dense = functools.reduce(lambda x, each: each.matmul(x), others[::-1], last.to_dense())
        super().__init__(dense, *promises, **named)


class LinearOperatorBlockDiag(LinearOperatorFullMatrix):
    """Square operators, one after another along the diagonal."""

    def __init__(self, operators: Sequence[LinearOperator], *promises: Any, **named: Any) -> None:
        self.operators = list(operators)
        sizes = [operator.domain_dimension.value for operator in self.operators]
        sizes = [n or each.domain_dimension_tensor() for n, each in zip(sizes, self.operators)]
        padded = []
        for index, operator in enumerate(self.operators):
            margins = [sum(sizes[:index]), sum(sizes[index + 1 :])]
            padded.append(
                shaping.pad(
                    operator.to_dense(), [[0, 0]] * len(operator.batch_shape) + [margins] * 2
                )
            )
        super().__init__(sum(padded[1:], padded[0]), *promises, **named)


class LinearOperatorLowRankUpdate(LinearOperatorFullMatrix):
    """An operator plus `u @ diag(diag_update) @ adjoint(v)`."""

    def __init__(
        self,
        base_operator: LinearOperator,
        u: TensorLike,
        diag_update: TensorLike = None,
        v: TensorLike = None,
        is_diag_update_positive: bool | None = None,
        *promises: Any,
        **named: Any,
    ) -> None:
        self.base_operator, self.u = base_operator, convert_to_tensor(u, base_operator.dtype)
        self.v = self.u if v is None else convert_to_tensor(v, self.u.dtype)
        self.diag_update, self.is_diag_update_positive = diag_update, is_diag_update_positive
        left = self.u
        if diag_update is not None:
            left *= convert_to_tensor(diag_update, left.dtype)[..., None, :]
        update = products.matmul(left, self.v, adjoint_b=True)
        super().__init__(base_operator.add_to_tensor(update), *promises, **named)


def add_operators(operators: Sequence[LinearOperator], operator_name: Any = None) -> list[Any]:
    """The sum of some operators, in a list of one."""
    if all(isinstance(operator, LinearOperatorDiag) for operator in operators):
        return [LinearOperatorDiag(sum(x.diag_part() for x in operators), name=operator_name)]
    is_lower = all(isinstance(operator, _Triangular) for operator in operators)
    kind = LinearOperatorLowerTriangular if is_lower else LinearOperatorFullMatrix
    return [kind(sum(operator.to_dense() for operator in operators), name=operator_name)]
