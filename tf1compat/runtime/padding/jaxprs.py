"""Evaluating a jaxpr with symbolic sizes on padded arrays, inside a JAX trace."""

from __future__ import annotations

import functools
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax
from jax.extend import core

from tf1compat.graph.registry import Array
from tf1compat.runtime.jaxprs import called, scan_layout
from tf1compat.runtime.padding.rules import RULES, Extents, is_symbolic


def evaluate(extents: Extents, closed: Any, *inputs: Array) -> list[Array]:
    jaxpr = getattr(closed, "jaxpr", closed)
    env = dict(zip(jaxpr.constvars, getattr(closed, "consts", ())))
    env.update(zip([var for var in jaxpr.invars if var not in env], inputs, strict=True))

    def value(atom: Any) -> Array:
        return atom.val if isinstance(atom, core.Literal) else env[atom]

    for equation in jaxpr.eqns:
        results = _apply(extents, equation, [*map(value, equation.invars)])
        results = results if equation.primitive.multiple_results else [results]
        for var, result in zip(equation.outvars, results, strict=True):
            if jnp.shape(result) != extents.padded(var.aval.shape):
                raise NotImplementedError(f"{equation.primitive} does not keep its padding")
            env[var] = result
    return [*map(value, jaxpr.outvars)]


def _apply(extents: Extents, equation: Any, inputs: list[Array]) -> Any:
    name = equation.primitive.name
    if inner := called(equation):
        return evaluate(extents, inner, *inputs)
    if name in _CONTROL_FLOW:
        return _CONTROL_FLOW[name](extents, equation, *inputs, **equation.params)
    shapes = [var.aval.shape for var in (*equation.invars, *equation.outvars)]
    if not is_symbolic([*shapes, *equation.params.values()]):
        return equation.primitive.bind(*inputs, **equation.params)
    if name not in RULES:
        raise NotImplementedError(f"{name} on padded arrays")
    return RULES[name](extents, equation, *inputs, **equation.params)


def _scan(extents: Extents, equation: Any, *inputs: Array, **params: Any) -> list[Array]:
    """Gradients have been taken, so the loop can end after the real trips."""
    layout, length = scan_layout(equation), params["length"]
    fixed, carried = layout["fixed"], layout["carried"]
    trips = extents.real(length)

    def trip(count: Array, state: Any) -> Any:
        index = trips - 1 - count if params["reverse"] else count
        options = {"axis": 0, "allow_negative_indices": False}
        rows = [
            lax.dynamic_index_in_dim(x, index, keepdims=False, **options)
            for x in inputs[fixed + carried :]
        ]
        found = evaluate(extents, params["jaxpr"], *inputs[:fixed], *state[0], *rows)
        pairs = zip(state[1], found[carried:])
        tables = [lax.dynamic_update_index_in_dim(t, row, index, **options) for t, row in pairs]
        return found[:carried], tables

    tables = [lax.empty(extents.padded(shape), dtype) for shape, dtype in layout["tables"]]
    carry, tables = lax.fori_loop(0, trips, trip, ([*inputs[fixed:][:carried]], tables))
    return [*carry, *tables]


def _while(extents: Extents, equation: Any, *inputs: Array, **params: Any) -> list[Array]:
    first, second = params["cond_nconsts"], params["cond_nconsts"] + params["body_nconsts"]
    return lax.while_loop(
        lambda carry: evaluate(extents, params["cond_jaxpr"], *inputs[:first], *carry)[0],
        lambda carry: evaluate(extents, params["body_jaxpr"], *inputs[first:second], *carry),
        [*inputs[second:]],
    )


def _cond(extents: Extents, equation: Any, index: Array, *inputs: Array, **params: Any) -> Any:
    branches = [functools.partial(evaluate, extents, branch) for branch in params["branches"]]
    return jax.lax.switch(index, branches, *inputs)


_CONTROL_FLOW: dict[str, Any] = {"scan": _scan, "while": _while, "cond": _cond}
