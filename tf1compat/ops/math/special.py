"""Special functions, and arithmetic that treats zeros or bits specially."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor, record
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays.gathering import IndexedSlices
from tf1compat.ops.math import elementwise, reductions
from tf1compat.ops.math.elementwise import Kernel, binary, unary


def _scipy(name: str) -> Kernel:
    def kernel(xp: Any, *inputs: Array) -> Array:
        library = importlib.import_module("scipy.special" if xp is np else "jax.scipy.special")
        return getattr(library, name)(*inputs)

    return kernel


def _pair(op_type: str, kernel: Kernel | str) -> Callable[..., Tensor]:
    """Like `binary`, for functions whose arguments are not called x and y."""
    binary(op_type, kernel)
    return lambda a, x, name=None: apply(op_type, a, x, name=name)


def _polygamma(xp: Any, n: Array, x: Array) -> Array:
    return _scipy("polygamma")(np, n, x) if xp is np else lax.polygamma(*xp.broadcast_arrays(n, x))


erf, erfc = unary("Erf", _scipy("erf")), unary("Erfc", _scipy("erfc"))
lgamma, digamma = unary("Lgamma", _scipy("gammaln")), unary("Digamma", _scipy("digamma"))
bessel_i0e, bessel_i1e = unary("BesselI0e", _scipy("i0e")), unary("BesselI1e", _scipy("i1e"))
igamma, igammac = _pair("Igamma", _scipy("gammainc")), _pair("Igammac", _scipy("gammaincc"))
polygamma = _pair("Polygamma", _polygamma)
binary("Zeta", _scipy("zeta"))
binary("Atan2", "arctan2")
binary("NextAfter", "nextafter", gradient=None)
define("Betainc", _scipy("betainc"), rules.broadcast)
define("Ndtri", _scipy("ndtri"), rules.same)
define("LogNdtr", _scipy("log_ndtr"), rules.same)


def ndtri(p: Tensor) -> Tensor:
    return record("Ndtri", [p], [p.dtype.base_dtype]).outputs[0]


def log_ndtr(x: Tensor) -> Tensor:
    return record("LogNdtr", [x], [x.dtype.base_dtype]).outputs[0]


def reciprocal_no_nan(x: TensorLike, name: str | None = None) -> Tensor:
    return elementwise.div_no_nan(1, convert_to_tensor(x), name or "reciprocal_no_nan")


def zeta(x: TensorLike, q: TensorLike, name: str | None = None) -> Tensor:
    return apply("Zeta", x, q, name=name)


def atan2(y: TensorLike, x: TensorLike, name: str | None = None) -> Tensor:
    return apply("Atan2", y, x, name=name)


def nextafter(x1: TensorLike, x2: TensorLike, name: str | None = None) -> Tensor:
    return apply("NextAfter", x1, x2, name=name)


def betainc(a: TensorLike, b: TensorLike, x: TensorLike, name: str | None = None) -> Tensor:
    return apply("Betainc", a, b, x, name=name)


def bessel_i0(x: TensorLike, name: str | None = None) -> Tensor:
    with name_scope(name, "bessel_i0", [x]):
        return elementwise.exp(elementwise.abs_(x)) * bessel_i0e(x)


def bessel_i1(x: TensorLike, name: str | None = None) -> Tensor:
    with name_scope(name, "bessel_i1", [x]):
        return elementwise.exp(elementwise.abs_(x)) * bessel_i1e(x)


def lbeta(x: TensorLike, name: str | None = None) -> Tensor:
    with name_scope(name, "lbeta", [x]):
        x = convert_to_tensor(x, name="x")
        return reductions.reduce_sum(lgamma(x), -1) - lgamma(reductions.reduce_sum(x, -1))


def _zero_at_zero(function: Kernel) -> Kernel:
    return lambda xp, x, y: xp.where(x == 0, 0, function(xp, x, xp.where(x == 0, 1, y)))


xlogy = binary("Xlogy", _zero_at_zero(lambda xp, x, y: x * xp.log(y)))
xdivy = binary("Xdivy", _zero_at_zero(lambda xp, x, y: x / y))
multiply_no_nan = binary(
    "MulNoNan",
    elementwise.kinked(
        lambda xp, x, y: xp.where(y == 0, 0, x * y),
        lambda x, y, dx, dy: dx * y + jnp.where(jnp.isfinite(x) | (y != 0), x, 0) * dy,
    ),
)


def polyval(coeffs: Any, x: TensorLike, name: str | None = None) -> Tensor:
    with name_scope(name, "polyval", [*coeffs, x]):
        x = convert_to_tensor(x, name="x")
        total = convert_to_tensor(coeffs[0], name="coeff_0") if coeffs else apply("ZerosLike", x)
        for coefficient in coeffs[1:]:
            total = coefficient + total * x
        return total


def scalar_mul(scalar: TensorLike, x: Any, name: str | None = None) -> Any:
    x = x if isinstance(x, IndexedSlices) else convert_to_tensor(x)
    scalar = convert_to_tensor(scalar, x.dtype, "scalar")
    if scalar.dims != ():
        raise ValueError(f"Only scalar multiply works, got shape {scalar.shape}")
    if isinstance(x, IndexedSlices):
        return IndexedSlices(elementwise.multiply(scalar, x.values, name), x.indices, x.dense_shape)
    return elementwise.multiply(scalar, x, name)


def accumulate_n(inputs: Any, shape: Any = None, tensor_dtype: Any = None, name: Any = None) -> Any:
    total = elementwise.add_n(inputs, name or "AccumulateNV2")
    if tensor_dtype is not None and tensor_dtype != total.dtype:
        raise TypeError(f"tensor_dtype is {tensor_dtype}, but input is of type {total.dtype}")
    total.set_shape(shape)
    return total


def _shift(name: str) -> Kernel:
    return lambda xp, x, y: getattr(xp, name)(x, xp.clip(y, 0, 8 * x.dtype.itemsize - 1))


bitwise_and, bitwise_or = binary("BitwiseAnd", "bitwise_and"), binary("BitwiseOr", "bitwise_or")
bitwise_xor, invert = binary("BitwiseXor", "bitwise_xor"), unary("Invert", "invert")
left_shift = binary("LeftShift", _shift("left_shift"))
right_shift = binary("RightShift", _shift("right_shift"))


def _bitcast_dims(dims: tuple[Any, ...], old: int, new: int) -> Dims:
    if old >= new:
        return (*dims, old // new) if old > new else dims
    shapes.merge(dims[-1:], (new // old,))
    return dims[:-1]


def _bitcast(xp: Any, x: Array, *, type: dtypes.DType) -> Array:
    dims = _bitcast_dims(x.shape, x.dtype.itemsize, type.size)
    return xp.ravel(x).view(type.numpy).reshape(dims)


define(
    "Bitcast",
    _bitcast,
    lambda x, *, type: _bitcast_dims(rules.ranked(x), x.dtype.size, type.size),
    gradient=None,
)


def bitcast(input: TensorLike, type: Any, name: str | None = None) -> Tensor:
    return apply("Bitcast", input, type=type, name=name)
