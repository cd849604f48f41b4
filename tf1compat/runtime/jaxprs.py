"""Reading jaxprs, whose layout differs a little between versions of JAX."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from jax.extend.core import jaxprs_in_params

_CALLS = {
    "jit",
    "pjit",
    "closed_call",
    "custom_jvp_call",
    "custom_vjp_call",
    "remat2",
    "checkpoint",
}


def equations(jaxpr: Any) -> Iterator[Any]:
    """All of them, also those inside loops and calls."""
    for equation in jaxpr.eqns:
        yield equation
        for inner in jaxprs_in_params(equation.params):
            yield from equations(inner)


def called(equation: Any) -> Any:
    """The jaxpr that the equation merely calls, or None."""
    if equation.primitive.name not in _CALLS:
        return None
    return equation.params.get("jaxpr") or equation.params["call_jaxpr"]


def scan_layout(equation: Any) -> dict[str, Any]:
    """Sequences have one axis more outside the body."""
    body = equation.params["jaxpr"]
    sliced = sum(v.aval.ndim > x.ndim for v, x in zip(equation.invars, body.in_avals))
    tables = [v.aval for v, x in zip(equation.outvars, body.out_avals) if v.aval.ndim > x.ndim]
    carried = len(equation.outvars) - len(tables)
    fixed = len(equation.invars) - sliced - carried
    return {"fixed": fixed, "carried": carried, "tables": [(x.shape, x.dtype) for x in tables]}
