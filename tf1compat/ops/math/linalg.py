"""Solving with matrices, and factoring them. All ops work on batches."""

from __future__ import annotations

import collections
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import shaping
from tf1compat.ops.math import diagonals, elementwise, products, reductions
from tf1compat.ops.math.complex import real

Qr = collections.namedtuple("Qr", "q r")
Lu = collections.namedtuple("Lu", "lu p")
LogMatrixDeterminant = collections.namedtuple("LogMatrixDeterminant", "sign log_abs_determinant")


def _square(x: Tensor) -> tuple[Any, ...]:
    *batch, rows, columns = rules.ranked(x, at_least=2)
    return (*batch, *[shapes.merge_sizes(rows, columns)] * 2)


def _solution_shape(matrix: Tensor, rhs: Tensor, *_: Tensor) -> Dims:
    left, right = rules.ranked(matrix, at_least=2), rules.ranked(rhs, at_least=2)
    both: Any = shapes.merge(left[:-1], right[:-1])
    return (*both[:-1], left[-1], right[-1])


def _square_solution_shape(matrix: Tensor, rhs: Tensor) -> Dims:
    return shapes.merge(_solution_shape(matrix, rhs), (*_square(matrix)[:-1], None))


def _adjoint(x: Array, wanted: bool = True) -> Array:
    return x.mT.conj() if wanted else x


def _solve(xp: Any, matrix: Array, rhs: Array, problem: str) -> Array:
    if xp is np:
        try:
            return np.linalg.solve(matrix, rhs)
        except np.linalg.LinAlgError:
            raise ValueError(problem) from None
    factors = lax.linalg.lu(lax.stop_gradient(matrix))[0]
    require((xp.diagonal(factors, 0, -2, -1) != 0).all(), problem)
    return xp.linalg.solve(matrix, rhs)


def _inverse(xp: Any, x: Array, *, adjoint: bool) -> Array:
    identity = xp.broadcast_to(xp.eye(x.shape[-1], dtype=x.dtype), x.shape)
    return _solve(xp, _adjoint(x, adjoint), identity, "Input is not invertible.")


def _matrix_solve(xp: Any, matrix: Array, rhs: Array, *, adjoint: bool) -> Array:
    return _solve(xp, _adjoint(matrix, adjoint), rhs, "Input matrix is not invertible.")


def _triangular_solve(xp: Any, matrix: Array, rhs: Array, *, lower: bool, adjoint: bool) -> Array:
    require((xp.diagonal(matrix, 0, -2, -1) != 0).all(), "Input matrix is not invertible.")
    if xp is np:
        return np.linalg.solve(_adjoint((np.tril if lower else np.triu)(matrix), adjoint), rhs)
    flips = {"transpose_a": adjoint, "conjugate_a": adjoint}
    return lax.linalg.triangular_solve(matrix, rhs, left_side=True, lower=lower, **flips)


def _cholesky(xp: Any, x: Array) -> Array:
    problem = "Cholesky decomposition was not successful. The input might not be valid."
    if xp is np:
        try:
            return np.linalg.cholesky(x)
        except np.linalg.LinAlgError:
            raise ValueError(problem) from None
    factor = lax.linalg.cholesky(_from_lower(x), symmetrize_input=True)
    require(~xp.isnan(factor).any() | xp.isnan(x).any(), problem)
    return factor


def _from_lower(x: Array) -> Array:
    """The Hermitian matrix with this lower triangle. The gradient reaches both triangles."""
    fixed = lax.stop_gradient(x)
    return jnp.tril(fixed) + _adjoint(jnp.tril(fixed, -1)) + (x - fixed)


def _eigh(xp: Any, x: Array, *, compute_v: bool) -> list[Array]:
    values, vectors = xp.linalg.eigh(xp.tril(x) + _adjoint(xp.tril(x, -1)))
    require(xp.isfinite(values).all(), "Self-adjoint eigen decomposition was not successful.")
    return [values, vectors if compute_v else xp.zeros(0, x.dtype)]


def _factor_dims(x: Tensor, full: bool) -> tuple[Any, ...]:
    """The batch, both sizes, and the widths of the factors on the left and on the right."""
    *batch, rows, columns = rules.ranked(x, at_least=2)
    short = None if None in (rows, columns) else min(rows, columns)
    return batch, rows, columns, *((rows, columns) if full else (short, short))


def _qr_shape(x: Tensor, *, full_matrices: bool) -> list[Dims]:
    batch, rows, columns, left, _ = _factor_dims(x, full_matrices)
    return [(*batch, rows, left), (*batch, left, columns)]


def _svd(xp: Any, x: Array, *, compute_uv: bool, full_matrices: bool) -> list[Array]:
    if not compute_uv:
        return [xp.linalg.svd(x, compute_uv=False), *[xp.zeros(0, x.dtype)] * 2]
    u, s, vh = xp.linalg.svd(x, full_matrices=full_matrices and x.shape[-1] != x.shape[-2])
    return [s, u, _adjoint(vh)]


def _svd_shape(x: Tensor, *, compute_uv: bool, full_matrices: bool) -> list[Dims]:
    batch, rows, columns, left, right = _factor_dims(x, full_matrices)
    vectors = [(*batch, rows, left), (*batch, columns, right)] if compute_uv else [(0,), (0,)]
    return [(*batch, _factor_dims(x, False)[3]), *vectors]


def _least_squares(xp: Any, matrix: Array, rhs: Array, penalty: Array, *, fast: bool) -> Array:
    def times(a: Array, b: Array) -> Array:
        return products.product(xp, a, b, False, False)

    if not fast:
        return times(xp.linalg.pinv(matrix), rhs)
    tall, flipped = matrix.shape[-2] >= matrix.shape[-1], _adjoint(matrix)
    gram = times(flipped, matrix) if tall else times(matrix, flipped)
    factor = _cholesky(xp, gram + (penalty * xp.eye(gram.shape[-1])).astype(gram.dtype))
    result = times(flipped, rhs) if tall else rhs
    for adjoint in (False, True):
        result = _triangular_solve(xp, factor, result, lower=True, adjoint=adjoint)
    return result if tall else times(flipped, result)


def _lu(x: Array) -> list[Array]:
    factors, _, order = lax.linalg.lu(x)
    require((jnp.diagonal(factors, 0, -2, -1) != 0).all(), "Input is not invertible.")
    return [factors, order]


def _exponential(x: Array) -> Array:
    from jax.scipy.linalg import expm

    return expm(x)


def _square_root(x: Array) -> Array:
    from scipy.linalg import sqrtm

    roots = np.reshape([*map(sqrtm, x.reshape(-1, *x.shape[-2:]))] if x.size else x, x.shape)
    return (
        roots
        if x.dtype.kind == "c"
        else np.where(np.isreal(roots).all((-2, -1), keepdims=True), roots.real, np.nan)
    )


def _square_root_gradient(op: Operation, gradient: Tensor) -> list[Tensor]:
    """With r for the root's transpose, it is the g for which r @ g + g @ r is `gradient`."""
    root = diagonals.matrix_transpose(op.outputs[0])
    sizes = shaping.shape(root)
    unit = diagonals.eye(sizes[-1], dtype=root.dtype)
    left = root[..., :, None, :, None] * unit[None, :, None, :]
    right = unit[:, None, :, None] * op.outputs[0][..., None, :, None, :]
    square = sizes[-1] * sizes[-1]
    system = shaping.reshape(left + right, [-1, square, square])
    return [
        shaping.reshape(matrix_solve(system, shaping.reshape(gradient, [-1, square, 1])), sizes)
    ]


def _logarithm(x: Array) -> Array:
    from scipy.linalg import logm

    return np.reshape([*map(logm, x.reshape(-1, *x.shape[-2:]))] if x.size else x, x.shape)


def _cross_shape(a: Tensor, b: Tensor) -> Dims:
    shapes.merge_sizes(rules.ranked(a, at_least=1)[-1], 3)
    return rules.merged(a, b)


define("MatrixInverse", _inverse, _square)
define("MatrixSolve", _matrix_solve, _square_solution_shape)
define("MatrixTriangularSolve", _triangular_solve, _square_solution_shape)
define("MatrixSolveLs", _least_squares, _solution_shape)
define("Cholesky", _cholesky, _square)
define("MatrixDeterminant", lambda xp, x: xp.linalg.det(x), lambda x: _square(x)[:-2])
define("LogMatrixDeterminant", lambda xp, x: [*xp.linalg.slogdet(x)], lambda x: _square(x)[:-2])
define(
    "SelfAdjointEigV2",
    _eigh,
    lambda x, *, compute_v: [_square(x)[:-1], _square(x) if compute_v else (0,)],
)
define(
    "Qr",
    lambda xp, x, *, full_matrices: [*xp.linalg.qr(x, "complete" if full_matrices else "reduced")],
    _qr_shape,
)
define("Svd", _svd, _svd_shape)
define("Lu", _lu, lambda x: [_square(x), _square(x)[:-1]])
define("MatrixExponential", _exponential, _square)
define("MatrixSquareRoot", _square_root, _square, host=True, gradient=_square_root_gradient)
define("MatrixLogarithm", _logarithm, _square, host=True, gradient=None)
define("Cross", lambda xp, a, b: xp.cross(a, b), _cross_shape)


@declare(differs="With `adjoint=True` the gradient is right. TensorFlow's is transposed.")
def matrix_inverse(input: TensorLike, adjoint: bool = False, name: str | None = None) -> Tensor:
    """The inverse of each matrix."""
    return apply("MatrixInverse", input, adjoint=adjoint, name=name)


def matrix_solve(matrix: Any, rhs: Any, adjoint: bool = False, name: str | None = None) -> Tensor:
    """The x for which matrix @ x is `rhs`."""
    return apply("MatrixSolve", matrix, rhs, adjoint=adjoint, name=name)


def matrix_triangular_solve(
    matrix: TensorLike, rhs: TensorLike, lower: bool = True, adjoint: bool = False, name: Any = None
) -> Tensor:
    """`matrix_solve`, reading only one triangle of the matrix."""
    return apply("MatrixTriangularSolve", matrix, rhs, lower=lower, adjoint=adjoint, name=name)


def matrix_solve_ls(
    matrix: TensorLike,
    rhs: TensorLike,
    l2_regularizer: Any = 0.0,
    fast: bool = True,
    name: Any = None,
) -> Tensor:
    """The x that brings matrix @ x nearest to `rhs`, by least squares."""
    penalty = elementwise.cast(l2_regularizer, dtypes.float64)
    return apply("MatrixSolveLs", matrix, rhs, penalty, fast=fast, name=name)


def cholesky(input: TensorLike, name: str | None = None) -> Tensor:
    """The lower triangular L for which L @ adjoint(L) is the matrix."""
    return apply("Cholesky", input, name=name)


def cholesky_solve(chol: TensorLike, rhs: TensorLike, name: str | None = None) -> Tensor:
    """`matrix_solve`, given the matrix's Cholesky factor."""
    with name_scope(name, "cholesky_solve", [chol, rhs]):
        return matrix_triangular_solve(chol, matrix_triangular_solve(chol, rhs), adjoint=True)


def matrix_determinant(input: TensorLike, name: str | None = None) -> Tensor:
    """The determinant of each matrix."""
    return apply("MatrixDeterminant", input, name=name)


def slogdet(input: TensorLike, name: str | None = None) -> LogMatrixDeterminant:
    """The sign of each determinant, and the logarithm of its magnitude."""
    return LogMatrixDeterminant(*apply("LogMatrixDeterminant", input, name=name))


def logdet(matrix: TensorLike, name: str | None = None) -> Tensor:
    """The logarithm of the determinant of positive definite matrices."""
    with name_scope(name, "logdet", [matrix]):
        diagonal = real(diagonals.matrix_diag_part(cholesky(matrix)))
        return 2.0 * reductions.reduce_sum(elementwise.log(diagonal), [-1])


def self_adjoint_eig(tensor: TensorLike, name: str | None = None) -> tuple[Tensor, ...]:
    """The rising eigenvalues, and the eigenvectors, of Hermitian matrices."""
    return tuple(apply("SelfAdjointEigV2", tensor, name=name))


def self_adjoint_eigvals(tensor: TensorLike, name: str | None = None) -> Tensor:
    """The rising eigenvalues of Hermitian matrices."""
    return apply("SelfAdjointEigV2", tensor, compute_v=False, name=name)[0]


def qr(input: TensorLike, full_matrices: bool = False, name: str | None = None) -> Qr:
    """Each matrix as an orthonormal one times an upper triangular one."""
    return Qr(*apply("Qr", input, full_matrices=full_matrices, name=name))


def svd(
    tensor: TensorLike, full_matrices: bool = False, compute_uv: bool = True, name: Any = None
) -> Any:
    """The singular values of each matrix, with the left and right vectors."""
    s, u, v = apply("Svd", tensor, compute_uv=compute_uv, full_matrices=full_matrices, name=name)
    return (real(s), u, v) if compute_uv else real(s)


def lu(input: TensorLike, output_idx_type: Any = dtypes.int32, name: str | None = None) -> Lu:
    """Both triangular factors of each matrix in one, and the order of its rows."""
    return Lu(*apply("Lu", input, output_idx_type=output_idx_type, name=name))


def expm(input: TensorLike, name: str | None = None) -> Tensor:
    """The exponential of each matrix, as its power series defines it."""
    return apply("MatrixExponential", input, name=name)


def sqrtm(input: TensorLike, name: str | None = None) -> Tensor:
    """The principal square root of each matrix."""
    return apply("MatrixSquareRoot", input, name=name)


def logm(input: TensorLike, name: str | None = None) -> Tensor:
    """The principal logarithm of each complex matrix."""
    return apply("MatrixLogarithm", input, name=name)


def cross(a: TensorLike, b: TensorLike, name: str | None = None) -> Tensor:
    """The cross products of vectors of three elements."""
    return apply("Cross", a, b, name=name)


def _kept_norm(x: Tensor, order: Any, axes: Any) -> Tensor:
    """The norm, with a size of one for each of the axes."""
    of_matrix = axes is not None and len(axes) == 2
    if of_matrix and order == 2:
        pair = [rules.axis_in(axis, len(x.shape)) for axis in axes]
        others = [axis for axis in range(len(x.shape)) if axis not in pair]
        top = svd(shaping.transpose(x, others + pair), compute_uv=False)[..., :1, None]
        return shaping.transpose(top, np.argsort(others + pair))
    if order in ("fro", "euclidean", 2):
        return elementwise.sqrt(reductions.reduce_sum(x * elementwise.conj(x), axes, True))
    sizes = elementwise.abs_(x)
    if of_matrix:
        summed, other = axes if order == 1 else axes[::-1]
        return reductions.reduce_max(reductions.reduce_sum(sizes, summed, True), other, True)
    if order in (1, np.inf):
        return (reductions.reduce_sum if order == 1 else reductions.reduce_max)(sizes, axes, True)
    total = reductions.reduce_sum(elementwise.pow_(sizes, order), axes, True)
    return elementwise.pow_(total, 1.0 / order)


def norm(
    tensor: TensorLike,
    ord: Any = "euclidean",
    axis: Any = None,
    keepdims: bool | None = None,
    name: str | None = None,
    keep_dims: bool | None = None,
) -> Tensor:
    """The norm of vectors along one axis, of matrices along two, or of all elements."""
    if isinstance(axis, tuple | list) and len(axis) == 2 and axis[0] != axis[1]:
        if ord not in ("euclidean", "fro", 1, 2, np.inf):
            raise ValueError(f"'ord' must be a supported matrix norm, got {ord}")
    elif not (axis is None or isinstance(axis, int)):
        raise ValueError("'axis' must be None, an integer, or a tuple of 2 unique integers")
    elif ord != "euclidean" and (isinstance(ord, str) or ord <= 0):
        raise ValueError(f"'ord' must be a supported vector norm, got {ord}")
    axes = [axis] if isinstance(axis, int) else axis
    with name_scope(name, "norm", [tensor]):
        result = _kept_norm(convert_to_tensor(tensor), ord, axes)
        keep = rules.either("keepdims", keepdims, "keep_dims", keep_dims)
        return result if keep else shaping.squeeze(result, axes)
