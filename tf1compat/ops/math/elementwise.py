"""Arithmetic, comparisons and casts, element by element."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from tf1compat.errors import UnimplementedError
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.evaluation import require
from tf1compat.graph.folding import is_concrete
from tf1compat.graph.nodes import Operand, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.ops import rules
from tf1compat.ops.math import rounding
from tf1compat.ops.naming import named, unshadowed

Kernel = Callable[..., Array]
Builder = Callable[..., Tensor]


def kinked(forward: Kernel, tangent: Kernel) -> Kernel:
    """A portable kernel with its own derivative, for kinks where JAX takes the other side.

    `tangent` receives the inputs, and then their tangents.
    """
    function = jax.custom_jvp(lambda *inputs: forward(jnp, *inputs))
    function.defjvp(lambda inputs, tangents: (function(*inputs), tangent(*inputs, *tangents)))
    return lambda xp, *inputs: forward(np, *inputs) if xp is np else function(*inputs)


def _with_pole(forward: Kernel, slope: Kernel) -> Kernel:
    """A kernel whose gradient is zero wherever the incoming one is, even at an infinite slope."""
    function = jax.custom_vjp(lambda x: forward(jnp, x))

    def backward(y: Array, cotangent: Array) -> tuple[Array]:
        steep = (cotangent == 0) & ~jnp.isfinite(slope(y))
        return (cotangent * slope(jnp.where(steep, 1, y)),)

    function.defvjp(lambda x: (function(x),) * 2, backward)
    return lambda xp, x: forward(np, x) if xp is np else function(x)


def _named(name: str) -> Kernel:
    return lambda xp, *inputs: getattr(xp, name)(*inputs)


def define_unary(op_type: str, kernel: Kernel | str, **properties: Any) -> None:
    """A kernel given as text is NumPy's of that name."""
    define(op_type, _named(kernel) if isinstance(kernel, str) else kernel, rules.same, **properties)


def define_binary(op_types: str, kernel: Kernel | str, **properties: Any) -> None:
    """Like `define_unary`, with broadcasting. The kernel must take `xp`."""
    function = _named(kernel) if isinstance(kernel, str) else kernel

    def checked(xp: Any, x: Array, y: Array) -> Array:
        if not all(a == b or 1 in (a, b) for a, b in zip(x.shape[::-1], y.shape[::-1])):
            raise ValueError(
                f"Incompatible shapes: {shapes.show(x.shape)} vs. {shapes.show(y.shape)}"
            )
        return function(xp, x, y)

    define(op_types, checked, rules.broadcast, **properties)


def _to_values(op_type: str, x: TensorLike, name: str | None) -> Tensor:
    if hasattr(x, "with_values"):  # A SparseTensor.
        return x.with_values(apply(op_type, x.values, name=name))
    return apply(op_type, x, name=name)


def unary(op_type: str, kernel: Kernel | str, doc: str, title: str = "", **more: Any) -> Builder:
    """Define an op and return its builder, which is named after it unless it has a `title`."""
    define_unary(op_type, kernel, **more)

    def build(x: TensorLike, name: str | None = None) -> Tensor:
        return _to_values(op_type, x, name)

    return named(build, title or op_type, doc)


def binary(op_types: str, kernel: Kernel | str, doc: str, title: str = "", **more: Any) -> Builder:
    define_binary(op_types, kernel, **more)
    op_type = op_types.split()[0]

    def build(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
        return apply(op_type, x, y, name=name)

    return named(build, title or op_type, doc)


def _sigmoid(xp: Any, x: Array) -> Array:
    return 1 / (1 + np.exp(-x)) if xp is np else lax.logistic(x)


_sqrt = _with_pole(_named("sqrt"), lambda y: 0.5 / y)
_rsqrt = _with_pole(
    lambda xp, x: 1 / np.sqrt(x) if xp is np else lax.rsqrt(x), lambda y: -0.5 * y**3
)
_reciprocal = _with_pole(lambda xp, x: 1 / x, lambda y: -y * y)
define_unary("Abs", kinked(_named("abs"), lambda x, dx: jnp.sign(x) * dx))
define_unary("ComplexAbs", "abs")
define_unary("Conj", "conj")
define_unary("Inv", _reciprocal)
define_unary("Round", "round", gradient=None)

negative = unary("Neg", "negative", "Each element with its sign reversed.", "negative")
square = unary("Square", lambda xp, x: rounding.product(xp, x, x), "Each element times itself.")
sqrt = unary("Sqrt", _sqrt, "The square root of each element.")
rsqrt = unary("Rsqrt", _rsqrt, "One over the square root of each element.")
reciprocal = unary("Reciprocal", _reciprocal, "One over each element.")
exp = unary("Exp", "exp", "e to the power of each element.")
expm1 = unary("Expm1", "expm1", "exp(x) - 1, accurate near zero.")
log = unary("Log", "log", "The natural logarithm of each element.")
log1p = unary("Log1p", "log1p", "log(1 + x), accurate near zero.")
sin = unary("Sin", "sin", "The sine of angles in radians.")
cos = unary("Cos", "cos", "The cosine of angles in radians.")
tan = unary("Tan", "tan", "The tangent of angles in radians.")
asin = unary("Asin", "arcsin", "The angles that have these sines.")
acos = unary("Acos", "arccos", "The angles that have these cosines.")
atan = unary("Atan", "arctan", "The angles that have these tangents.")
sinh = unary("Sinh", "sinh", "(exp(x) - exp(-x)) / 2.")
cosh = unary("Cosh", "cosh", "(exp(x) + exp(-x)) / 2.")
tanh = unary("Tanh", "tanh", "sinh(x) / cosh(x), which lies between -1 and 1.")
asinh = unary("Asinh", "arcsinh", "The inverse of `sinh`.")
acosh = unary("Acosh", "arccosh", "The inverse of `cosh`.")
atanh = unary("Atanh", "arctanh", "The inverse of `tanh`.")
sigmoid = unary("Sigmoid", _sigmoid, "1 / (1 + exp(-x)), which lies between 0 and 1.")
sign = unary("Sign", "sign", "Each element over its magnitude, and zero at zero.")
floor = unary("Floor", "floor", "Each element rounded down.", gradient=None)
ceil = unary("Ceil", "ceil", "Each element rounded up.", gradient=None)
rint = unary("Rint", "rint", "The nearest whole numbers. Halves go to even ones.", gradient=None)
is_nan = unary("IsNan", "isnan", "True where an element is NaN.")
is_inf = unary("IsInf", "isinf", "True where an element is infinite.")
is_finite = unary("IsFinite", "isfinite", "True where an element is neither infinite nor NaN.")
logical_not = unary("LogicalNot", "logical_not", "True where `x` is false.")


@unshadowed
def abs_(x: TensorLike, name: str | None = None) -> Tensor:
    """The magnitude of each element."""
    with name_scope(name, "Abs", [x]) as scope:
        x = x if hasattr(x, "with_values") else convert_to_tensor(x, name="x")
        if x.dtype.is_complex:
            return apply("ComplexAbs", x, Tout=x.dtype.real_dtype, name=scope)
        return _to_values("Abs", x, scope)


@unshadowed
def round_(x: TensorLike, name: str | None = None) -> Tensor:
    """The nearest whole numbers. Halves go to even ones."""
    x = convert_to_tensor(x, name="x")
    return x if x.dtype.is_integer else apply("Round", x, name=name)


def conj(x: TensorLike, name: str | None = None) -> Tensor:
    """Each element with the sign of its imaginary part reversed."""
    x = convert_to_tensor(x, name="x")
    if x.dtype.is_bool or x.dtype.base_dtype is dtypes.string:
        raise TypeError(f"Expected numeric or variant tensor, got dtype {x.dtype!r}")
    return apply("Conj", x, name=name) if x.dtype.is_complex else x


def _as_written(function: Kernel) -> Kernel:
    """Hide constants from XLA, which would regroup `1 - p + 1e-10` and lose the small term."""

    def kernel(xp: Any, *inputs: Array) -> Array:
        if xp is not np and inputs[0].dtype.kind == "f":
            inputs = tuple(lax.optimization_barrier(x) if is_concrete(x) else x for x in inputs)
        return function(*inputs)

    return kernel


def _dividing(function: Kernel) -> Kernel:
    def kernel(xp: Any, x: Array, y: Array) -> Array:
        if y.dtype.kind in "iu" and x.size:
            require(xp.all(y != 0), "Integer division by zero")
        return function(xp, x, y)

    return kernel


@_dividing
def _truncated_quotient(xp: Any, x: Array, y: Array) -> Array:
    return (x - xp.fmod(x, y)) // y if x.dtype.kind in "iu" else rounding.quotient(xp, x, y)


@_dividing
def _floored_quotient(xp: Any, x: Array, y: Array) -> Array:
    return x // y if x.dtype.kind in "iuO" else xp.floor(rounding.quotient(xp, x, y))


def _quotient_or_zero(xp: Any, x: Array, y: Array) -> Array:
    return xp.where(y == 0, 0, rounding.quotient(xp, x, xp.where(y == 0, 1, y)))


def _first_unless(beaten: Kernel, kept: Kernel) -> Kernel:
    """A maximum or minimum. Where either input is NaN, it gives the first."""
    return kinked(
        lambda xp, x, y: xp.where(beaten(x, y), y, x),
        lambda x, y, dx, dy: jnp.where(kept(x, y), dx, dy),
    )


def _power(xp: Any, x: Array, y: Array) -> Array:
    if y.dtype.kind == "i":
        require(xp.all(y >= 0), "Integers to negative integer powers are not allowed")
    if is_concrete(y) and not y.ndim and float(y.real) in (2, 3, 4) and y.dtype.kind != "c":
        return rounding.product(xp, x ** (int(y) - 1), x)
    return _raised(np, x, y) if xp is np else _general_power(jnp.asarray(x), jnp.asarray(y))


def _raised(xp: Any, x: Array, y: Array) -> Array:
    result = xp.power(x, y)  # For a complex zero, this may be NaN.
    return xp.where((x == 0) & (y.real > 0), 0, result) if x.dtype.kind == "c" else result


@jax.custom_jvp
def _general_power(x: Array, y: Array) -> Array:
    return _raised(jnp, x, y)


_general_power.defjvps(
    lambda dx, z, x, y: dx * y * _general_power(x, y - 1),
    lambda dy, z, x, y: dy * z * jnp.log(jnp.where(x != 0 if x.dtype.kind == "c" else x > 0, x, 1)),
)


def _squared_difference(xp: Any, x: Array, y: Array) -> Array:
    return rounding.product(xp, x - y, xp.conj(x - y))


define_binary("DivNoNan", _quotient_or_zero)
add = binary("Add AddV2", _as_written(operator.add), "x + y.", sees_constants=True, on_sizes=True)
subtract = binary(
    "Sub", _as_written(operator.sub), "x - y.", "subtract", sees_constants=True, on_sizes=True
)
multiply = binary("Mul", rounding.product, "x * y, element by element.", "multiply", on_sizes=True)
realdiv = binary("RealDiv Div", _truncated_quotient, "x / y, in the type of the inputs.", "realdiv")
truncatediv = binary(
    "TruncateDiv",
    _truncated_quotient,
    "x / y. Integers round toward zero.",
    "truncatediv",
    gradient=None,
)
floor_div = binary(
    "FloorDiv", _floored_quotient, "x / y, rounded down.", gradient=None, on_sizes=True
)
floormod = binary("FloorMod", _dividing(_named("mod")), "The remainder with y's sign.", "floormod")
truncatemod = binary(
    "TruncateMod Mod",
    _dividing(_named("fmod")),
    "The remainder with x's sign.",
    "truncatemod",
    gradient=None,
)
pow_ = binary("Pow", _power, "x to the power of y.", "pow_", sees_constants=True)
squared_difference = binary("SquaredDifference", _squared_difference, "(x - y) squared.")
maximum = binary(
    "Maximum", _first_unless(operator.lt, operator.ge), "The larger of each pair.", on_sizes=True
)
minimum = binary(
    "Minimum", _first_unless(operator.gt, operator.le), "The smaller of each pair.", on_sizes=True
)
equal = binary("Equal", "equal", "True where x == y.")
not_equal = binary("NotEqual", "not_equal", "True where x != y.")
less = binary("Less", "less", "True where x < y.")
less_equal = binary("LessEqual", "less_equal", "True where x <= y.")
greater = binary("Greater", "greater", "True where x > y.")
greater_equal = binary("GreaterEqual", "greater_equal", "True where x >= y.")
logical_and = binary("LogicalAnd", "logical_and", "True where both are true.")
logical_or = binary("LogicalOr", "logical_or", "True where either is true.")


def logical_xor(x: TensorLike, y: TensorLike, name: str | None = "LogicalXor") -> Tensor:
    """True where just one is true."""
    with name_scope(name, "LogicalXor", [x, y]) as scope:
        return logical_and(logical_or(x, y), logical_not(logical_and(x, y)), scope)


def _same_typed(x: TensorLike, y: TensorLike) -> tuple[Tensor, Tensor]:
    x = convert_to_tensor(x, name="x", preferred_dtype=y.dtype if isinstance(y, Operand) else None)  # type: ignore[attr-defined]
    y = convert_to_tensor(y, name="y", preferred_dtype=x.dtype)
    if x.dtype.base_dtype is not y.dtype.base_dtype:
        raise TypeError(f"x and y must have the same dtype, got {x.dtype!r} != {y.dtype!r}")
    return x, y


def truediv(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """x / y as in Python 3: integers become floats."""
    with name_scope(name, "truediv", [x, y]) as scope:
        x, y = _same_typed(x, y)
        if x.dtype.is_integer:
            wide = dtypes.float32 if x.dtype.size <= 2 else dtypes.float64
            x, y = cast(x, wide), cast(y, wide)
        return realdiv(x, y, scope)


def divide(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """x / y, with the meaning that the operator has."""
    return x / y if name is None else truediv(x, y, name)


def div(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """x / y as in Python 2: integers are rounded down."""
    with name_scope(name, "div", [x, y]) as scope:
        x, y = _same_typed(x, y)
        return (floor_div if x.dtype.is_integer else realdiv)(x, y, scope)


def floordiv(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """x // y."""
    return floor_div(x, y, name or "floordiv")


def div_no_nan(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """x / y, or 0 if y is 0."""
    with name_scope(name, "div_no_nan", [x, y]) as scope:
        return apply("DivNoNan", *_same_typed(x, y), name=scope)


def _add_n(xp: Any, terms: list[Array]) -> Array:
    # The gradient of a TensorArray is a tree of arrays.
    return jax.tree.map(lambda *leaves: functools.reduce(operator.add, leaves), *terms)


define("AddN", _add_n, lambda terms: rules.merged(*terms))


def add_n(inputs: Sequence[TensorLike], name: str | None = None) -> Tensor:
    """The sum of a list of tensors of one shape."""
    if not isinstance(inputs, list | tuple) or not inputs:
        raise ValueError("inputs must be a list of at least one Tensor/IndexedSlices")
    terms = [convert_to_tensor(term) for term in inputs]
    if len(terms) == 1:
        return apply("Identity", terms[0], name=name) if name else terms[0]
    return apply("AddN", terms, name=name)


def _cast(xp: Any, x: Array, *, SrcT: dtypes.DType, DstT: dtypes.DType) -> Array:
    if x.dtype == object and SrcT.is_integer and DstT.size >= 4:  # Symbolic sizes.
        return x
    if x.dtype == object or DstT.on_host:
        source = dtypes.as_dtype(x.dtype).runtime_name
        raise UnimplementedError.of(f"Cast {source} to {DstT.runtime_name} is not supported")
    if x.dtype.kind == "c" and not DstT.is_complex:
        x = x.real
    if x.dtype.kind == "f" and DstT.is_integer and (DstT.size < 4 or not DstT.is_unsigned):
        # As x86 does it: what does not fit becomes the lowest number, and small types wrap around.
        limits = np.iinfo(np.int64 if DstT.size == 8 else np.int32)
        fits = abs(x.astype(np.float32) if x.dtype.itemsize < 4 else x) < -float(limits.min)
        x = xp.where(fits, x.astype(limits.dtype), limits.min)
    return x.astype(DstT.numpy)


define("Cast", _cast, rules.same, on_sizes=True)


def cast(x: TensorLike, dtype: Any, name: str | None = None) -> Any:
    """`x` in another type. Floats become integers by dropping their fractions."""
    dtype = dtypes.as_dtype(dtype).base_dtype
    if isinstance(x, Operand) and x.dtype is dtype:  # type: ignore[attr-defined]
        return x
    with name_scope(name, "Cast", [x]) as scope:
        if hasattr(x, "components"):
            values = cast(x.values, dtype, scope)
            return x.from_components([values if t is x.values else t for t in x.components])
        x = convert_to_tensor(x, name="x")
        return x if x.dtype.base_dtype is dtype else apply("Cast", x, DstT=dtype, name=scope)


def _caster(dtype: dtypes.DType, default_name: str) -> Builder:
    def build(x: TensorLike, name: str | None = default_name) -> Tensor:
        return cast(x, dtype, name)

    return named(build, f"to_{default_name[2:].lower()}", f"`x` as {dtype.name}.")


to_float, to_double = _caster(dtypes.float32, "ToFloat"), _caster(dtypes.float64, "ToDouble")
to_int32, to_int64 = _caster(dtypes.int32, "ToInt32"), _caster(dtypes.int64, "ToInt64")
to_complex64 = _caster(dtypes.complex64, "ToComplex64")
to_complex128 = _caster(dtypes.complex128, "ToComplex128")
to_bfloat16 = _caster(dtypes.bfloat16, "ToBFloat16")


def saturate_cast(value: TensorLike, dtype: Any, name: str | None = None) -> Tensor:
    """Like `cast`, but values are first clipped to what the type can hold."""
    with name_scope(name, "saturate_cast", [value]) as scope:
        value, dtype = convert_to_tensor(value, name="value"), dtypes.as_dtype(dtype)
        if float(value.dtype.min) < float(dtype.min):
            value = maximum(value, np.array(dtype.min).astype(value.dtype.numpy))
        if float(value.dtype.max) > float(dtype.max):
            value = minimum(value, np.array(dtype.max).astype(value.dtype.numpy))
        return cast(value, dtype, scope)
