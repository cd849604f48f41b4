"""Element-wise ops, reductions, products and linear algebra."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph.dtypes import DType
from tf1compat.graph.nodes import Operation
from tf1compat.migrate.export.emitters.table import Unwritable, emit, emit_calls, emits, options
from tf1compat.migrate.export.values import Value, code, listed, literal, type_name, unbundle

_TINY = 1e-6  # Beside a number near 1, float32 all but loses an epsilon this small.

emit_calls(
    "jnp",
    """Sqrt Exp Expm1 Log Log1p Sin Cos Tan Sinh Cosh Tanh Sign Floor Ceil Rint Round IsNan IsInf
    IsFinite Conj Real Imag Angle Square Asin=arcsin Acos=arccos Atan=arctan Asinh=arcsinh
    Acosh=arccosh Atanh=arctanh Atan2=arctan2 ComplexAbs=abs LogicalNot=logical_not Cross""",
)
emit_calls("lax", "Rsqrt Complex Erf Erfc Lgamma Digamma")
emit_calls("jax.scipy.special", "Xlogy Ndtri LogNdtr=log_ndtr")
for _types, _symbol in {
    "Sub": "-",
    "FloorDiv": "//",
    "FloorMod": "%",
    "Equal": "==",
    "NotEqual": "!=",
    "Less": "<",
    "LessEqual": "<=",
    "Greater": ">",
    "GreaterEqual": ">=",
    "BitwiseAnd": "&",
    "LogicalOr BitwiseOr": "|",
    "BitwiseXor": "^",
}.items():
    emit(_types, f"{{}} {_symbol} {{}}")
emit("TruncateMod Mod", "lax.stop_gradient(jnp.fmod({}, {}))")
emit("Neg", "-{}")
emit("Reciprocal Inv", "1 / {}")
emit("SquaredDifference", "jnp.square({} - {})")
emit("DivNoNan", lambda x, y: x / y if y.dims == () and y.known else f"divide_no_nan({x}, {y})")
emit("Xdivy", "jnp.where({0} == 0, 0, {0} / {1})")
emit("MulNoNan", "jnp.where({1} == 0, 0, {0} * {1})")
emit(
    "AddN",
    lambda terms: " + ".join(map(format, terms)) if len(terms) < 5 else f"sum([{listed(terms)}])",
)


def _is(value: Value, number: int) -> bool:
    return value.dims == () and value.known == number


@emits("LogicalAnd")
def _both(x: Value, y: Value) -> Any:
    return x if _is(y, True) else y if _is(x, True) else f"{x} & {y}"


@emits("Add AddV2")
def _add(x: Value, y: Value) -> Any:
    if y.dims == () and 0 < abs(y.known or 0) < _TINY and x.op and x.op.type == "Sub":
        if any(arg.constant is not None for arg in x.args):
            return f"plus_epsilon({x}, {y})"
    return x if _is(y, 0) else y if _is(x, 0) else x + y


def _keeping_rows(operate: Any, x: Value, y: Value) -> Value:
    """Scaling the rows of a sparse gradient scales the whole of it."""
    result = operate(x, y)
    if x.dense and y.dims == ():
        result.dense = operate(x.dense, y)
    return result


@emits("Mul")
def _multiply(x: Value, y: Value) -> Value:
    x, y = (y, x) if y.dense else (x, y)
    return x if _is(y, 1) else y if _is(x, 1) else _keeping_rows(Value.__mul__, x, y)


@emits("RealDiv Div TruncateDiv")
def _divide(op: Operation, x: Value, y: Value) -> Any:
    if op.outputs[0].dtype.is_integer:
        return f"({x} - jnp.fmod({x}, {y})) // {y}"
    return x if _is(y, 1) else _keeping_rows(Value.__truediv__, x, y)


@emits("Pow")
def _power(x: Value, y: Value) -> str:
    return f"{x} ** {int(y.known) if y.dims == () and y.known in (2, 3, 4) else y}"


@emits("Abs")
def _abs(op: Operation, run: Any, x: Value) -> str:
    return f"absolute({x})" if op in run.differentiated else f"jnp.abs({x})"


@emits("Maximum Minimum")
def _extreme(op: Operation, run: Any, x: Value, y: Value) -> str:
    name = op.type.lower()
    if x.is_python and y.is_python:
        return f"{name[:3]}({x}, {y})"
    if name == "maximum" and _is(x, 0):
        return f"jax.nn.relu({y})"
    return f"{name}({x}, {y})" if op.source in run.differentiated_lines else f"jnp.{name}({x}, {y})"


@emits("Cast")
def _cast(run: Any, x: Value, *, SrcT: DType, DstT: DType) -> Any:
    if SrcT.is_complex and not DstT.is_complex:
        x = code(f"{x}.real")
    widths = {SrcT.name, DstT.name}
    if not run.is_wide and widths in ({"int32", "int64"}, {"float32", "float64"}):
        return x
    if x.is_python and (DstT.is_floating or DstT.is_integer):
        return f"{'float' if DstT.is_floating else 'int'}({x})"
    return f"{x}.astype({type_name(DstT)})"


def _axes(x: Value, axes: Value) -> Any:
    """As the `axis` argument. None is all of them."""
    if axes.constant is None:
        return axes
    chosen = tuple(dict.fromkeys(np.ravel(axes.constant).tolist()))
    return None if len(chosen) == x.rank else chosen[0] if len(chosen) == 1 else chosen


@emits("Sum Mean Max Min Prod All Any EuclideanNorm")
def _reduce(op: Operation, x: Value, axes: Value, *, keep_dims: bool) -> Any:
    if x.dims == ():
        return x
    name = "linalg.vector_norm" if op.type == "EuclideanNorm" else op.type.lower()
    call = f"jnp.{name}({x}{options(axis=(_axes(x, axes), None), keepdims=(keep_dims, False))})"
    is_rounded = op.type == "Mean" and op.outputs[0].dtype.is_integer
    return f"{call}.astype({type_name(op.outputs[0].dtype)})" if is_rounded else call


emit("ArgMax", "jnp.argmax({}, axis={})")
emit("ArgMin", "jnp.argmin({}, axis={})")
emit("L2Loss", "jnp.sum(jnp.square({})) / 2")


@emits("Cumsum Cumprod")
def _running(op: Operation, x: Value, axis: Value, *, exclusive: bool, reverse: bool) -> str:
    name = f"jnp.cumulative_{op.type.removeprefix('Cum')}"
    x = code(f"jnp.flip({x}, {axis})") if reverse else x
    totals = f"{name}({x}, axis={axis}{options(include_initial=(exclusive, False))})"
    totals = f"jnp.delete({totals}, -1, {axis})" if exclusive else totals
    return f"jnp.flip({totals}, {axis})" if reverse else totals


def _adjoint(x: Value, wanted: bool) -> str:
    conjugate = ".conj()" * (x.dtype is not None and x.dtype.kind == "c")
    return f"{x}.mT{conjugate}" if wanted else f"{x}"


emit(
    "MatMul",
    lambda a, b, *, transpose_a, transpose_b: f"{a}{'.T' * transpose_a} @ {b}{'.T' * transpose_b}",
)
emit(
    "BatchMatMul BatchMatMulV2",
    lambda a, b, *, adj_x, adj_y: f"{_adjoint(a, adj_x)} @ {_adjoint(b, adj_y)}",
)
emit("Einsum", lambda inputs, *, equation: f"jnp.einsum({literal(equation)}, {listed(inputs)})")


@emits("Tensordot")
def _tensordot(a: Value, b: Value, *, axes: Any) -> str:
    if b.rank == 2 and axes[1] == (0,) and axes[0] in ((-1,), ((a.rank or 0) - 1,)):
        return f"{a} @ {b}"
    return f"jnp.tensordot({a}, {b}, {literal(axes)})"


emit("MatrixInverse", lambda x, *, adjoint: f"jnp.linalg.inv({_adjoint(x, adjoint)})")
emit("MatrixSolve", lambda x, y, *, adjoint: f"jnp.linalg.solve({_adjoint(x, adjoint)}, {y})")
emit("MatrixDeterminant", "jnp.linalg.det({})")
emit("LogMatrixDeterminant", lambda x: unbundle(code(f"jnp.linalg.slogdet({x})"), 2))
emit("Cholesky", "jnp.linalg.cholesky({})")
emit(
    "MatrixTriangularSolve",
    lambda x, y, *, lower, adjoint: (
        f"jax.scipy.linalg.solve_triangular({_adjoint(x, adjoint)}, {y}, lower={lower != adjoint})"
    ),
)


@emits("Svd")
def _svd(x: Value, *, compute_uv: bool, full_matrices: bool) -> list[Any]:
    if not compute_uv:
        return [f"jnp.linalg.svdvals({x})", "jnp.zeros(0)", "jnp.zeros(0)"]
    u, s, vh = unbundle(code(f"jnp.linalg.svd({x}, full_matrices={full_matrices})"), 3)
    return [s, u, f"{vh}.mT.conj()"]


@emits("Qr")
def _qr(x: Value, *, full_matrices: bool) -> list[Value]:
    if full_matrices:
        raise Unwritable("full_matrices has no gradient in JAX")
    return unbundle(code(f"jnp.linalg.qr({x})"), 2)
