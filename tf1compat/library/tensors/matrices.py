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
from tf1compat.ops.math import linalg, products
from tf1compat.ops.math.elementwise import cast, maximum, to_int32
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
