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
from tf1compat.ops.math.elementwise import Kernel, binary, define_binary, unary
from tf1compat.ops.naming import named


def from_scipy(name: str) -> Kernel:
    def kernel(xp: Any, *inputs: Array) -> Array:
        library = importlib.import_module("scipy.special" if xp is np else "jax.scipy.special")
        return getattr(library, name)(*inputs)

    return kernel


def _family(op_type: str, kernel: Kernel, doc: str) -> Callable[..., Tensor]:
    """Like `binary`, for a function of x that has a parameter."""
    define_binary(op_type, kernel)

    def build(a: TensorLike, x: TensorLike, name: str | None = None) -> Tensor:
        return apply(op_type, a, x, name=name)

    return named(build, op_type, doc)


def _polygamma(xp: Any, n: Array, x: Array) -> Array:
    return (
        from_scipy("polygamma")(np, n, x) if xp is np else lax.polygamma(*xp.broadcast_arrays(n, x))
    )


erf = unary("Erf", from_scipy("erf"), "Gauss's error function.")
erfc = unary("Erfc", from_scipy("erfc"), "1 - erf(x), accurate for large x.")
lgamma = unary("Lgamma", from_scipy("gammaln"), "The logarithm of the gamma function's magnitude.")
digamma = unary("Digamma", from_scipy("digamma"), "The derivative of `lgamma`.")
bessel_i0e = unary("BesselI0e", from_scipy("i0e"), "bessel_i0(x) / exp(abs(x)).")
bessel_i1e = unary("BesselI1e", from_scipy("i1e"), "bessel_i1(x) / exp(abs(x)).")
igamma = _family("Igamma", from_scipy("gammainc"), "The share of gamma(a)'s integral below x.")
igammac = _family("Igammac", from_scipy("gammaincc"), "The share of gamma(a)'s integral above x.")
polygamma = _family("Polygamma", _polygamma, "The derivative of `digamma` of order a.")
define_binary("Zeta", from_scipy("zeta"))
define_binary("Atan2", "arctan2")
define_binary("NextAfter", "nextafter", gradient=None)
define("Betainc", from_scipy("betainc"), lambda *xs: rules.alike_or_scalar([x.dims for x in xs]))
define("Ndtri", from_scipy("ndtri"), rules.same)
define("LogNdtr", from_scipy("log_ndtr"), rules.same)


def ndtri(p: Tensor) -> Tensor:
    return record("Ndtri", [p], [p.dtype.base_dtype]).outputs[0]


def log_ndtr(x: Tensor) -> Tensor:
    return record("LogNdtr", [x], [x.dtype.base_dtype]).outputs[0]


def reciprocal_no_nan(x: TensorLike, name: str | None = None) -> Tensor:
    """1 / x, or 0 if x is 0."""
    return elementwise.div_no_nan(1, convert_to_tensor(x), name or "reciprocal_no_nan")


def zeta(x: TensorLike, q: TensorLike, name: str | None = None) -> Tensor:
    """Hurwitz's zeta function: the sum of (q + n) ** -x over n from zero up."""
    return apply("Zeta", x, q, name=name)


def atan2(y: TensorLike, x: TensorLike, name: str | None = None) -> Tensor:
    """The angle of each point (x, y), between -pi and pi."""
    return apply("Atan2", y, x, name=name)


def nextafter(x1: TensorLike, x2: TensorLike, name: str | None = None) -> Tensor:
    """The float beside `x1`, on the side of `x2`."""
    return apply("NextAfter", x1, x2, name=name)


def betainc(a: TensorLike, b: TensorLike, x: TensorLike, name: str | None = None) -> Tensor:
    """The share of the integral of beta(a, b) that lies below x."""
    return apply("Betainc", a, b, x, name=name)


def bessel_i0(x: TensorLike, name: str | None = None) -> Tensor:
    """The modified Bessel function of the first kind and order 0."""
    with name_scope(name, "bessel_i0", [x]):
        return elementwise.exp(elementwise.abs_(x)) * bessel_i0e(x)


def bessel_i1(x: TensorLike, name: str | None = None) -> Tensor:
    """The modified Bessel function of the first kind and order 1."""
    with name_scope(name, "bessel_i1", [x]):
        return elementwise.exp(elementwise.abs_(x)) * bessel_i1e(x)


def lbeta(x: TensorLike, name: str | None = None) -> Tensor:
    """The logarithm of the beta function of the vectors along the last axis."""
    with name_scope(name, "lbeta", [x]):
        x = convert_to_tensor(x, name="x")
        return reductions.reduce_sum(lgamma(x), -1) - lgamma(reductions.reduce_sum(x, -1))


def _zero_at_zero(function: Kernel) -> Kernel:
    return lambda xp, x, y: xp.where(x == 0, 0, function(xp, x, xp.where(x == 0, 1, y)))


_product_or_zero = elementwise.kinked(
    lambda xp, x, y: xp.where(y == 0, 0, x * y),
    lambda x, y, dx, dy: dx * y + jnp.where(jnp.isfinite(x) | (y != 0), x, 0) * dy,
)
xlogy = binary("Xlogy", _zero_at_zero(lambda xp, x, y: x * xp.log(y)), "x log y, or 0 if x is 0.")
xdivy = binary("Xdivy", _zero_at_zero(lambda xp, x, y: x / y), "x / y, or 0 if x is 0.")
multiply_no_nan = binary("MulNoNan", _product_or_zero, "x * y, or 0 if y is 0.", "multiply_no_nan")


def polyval(coeffs: Any, x: TensorLike, name: str | None = None) -> Tensor:
    """A polynomial at `x`. The highest power's coefficient comes first."""
    with name_scope(name, "polyval", [*coeffs, x]):
        x = convert_to_tensor(x, name="x")
        total = convert_to_tensor(coeffs[0], name="coeff_0") if coeffs else apply("ZerosLike", x)
        for coefficient in coeffs[1:]:
            total = coefficient + total * x
        return total


def scalar_mul(scalar: TensorLike, x: Any, name: str | None = None) -> Any:
    """A scalar times a tensor or IndexedSlices."""
    x = x if isinstance(x, IndexedSlices) else convert_to_tensor(x)
    scalar = convert_to_tensor(scalar, x.dtype, "scalar")
    if scalar.dims != ():
        raise ValueError(f"Only scalar multiply works, got shape {scalar.shape}")
    if isinstance(x, IndexedSlices):
        return IndexedSlices(elementwise.multiply(scalar, x.values, name), x.indices, x.dense_shape)
    return elementwise.multiply(scalar, x, name)


def accumulate_n(inputs: Any, shape: Any = None, tensor_dtype: Any = None, name: Any = None) -> Any:
    """`add_n`, with a check of shape and type."""
    total = elementwise.add_n(inputs, name or "AccumulateNV2")
    if tensor_dtype is not None and tensor_dtype != total.dtype:
        raise TypeError(f"tensor_dtype is {tensor_dtype}, but input is of type {total.dtype}")
    total.set_shape(shape)
    return total


def _shift(name: str) -> Kernel:
    return lambda xp, x, y: getattr(xp, name)(x, xp.clip(y, 0, 8 * x.dtype.itemsize - 1))


invert = unary("Invert", "invert", "Each integer with all its bits flipped.")
bitwise_and = binary("BitwiseAnd", "bitwise_and", "The bits that are set in both.")
bitwise_or = binary("BitwiseOr", "bitwise_or", "The bits that are set in either.")
bitwise_xor = binary("BitwiseXor", "bitwise_xor", "The bits that are set in just one.")
left_shift = binary("LeftShift", _shift("left_shift"), "x << y.")
right_shift = binary("RightShift", _shift("right_shift"), "x >> y.")


def _bitcast_dims(dims: tuple[Any, ...], old: int, new: int) -> Dims:
    if old >= new:
        return (*dims, old // new) if old > new else dims
    if not shapes.compatible(dims[-1:], (new // old,)):
        raise ValueError(f"Cannot bitcast due to shape: the last size must be {new // old}")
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
    """The same bytes, read as another type."""
    return apply("Bitcast", input, type=type, name=name)
