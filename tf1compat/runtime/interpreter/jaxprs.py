"""Evaluating a jaxpr in NumPy, once its symbolic sizes are given."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from jax.extend import core

from tf1compat.graph.registry import Array
from tf1compat.runtime import interrupts
from tf1compat.runtime.interpreter import primitives
from tf1compat.runtime.jaxprs import called, scan_layout
from tf1compat.runtime.symbolic import Sizes, size_from

Function = Callable[..., Any]


class Routine:
    """A jaxpr as straight-line Python, which matters in the body of a loop."""

    def __init__(self, closed: Any) -> None:
        self._constants: dict[str, Any] = {}
        self._names = (f"v{number}" for number in itertools.count())
        parameters, steps = [next(self._names) for _ in closed.in_avals], list[Any]()
        results = self._inline(closed.jaxpr, closed.consts, parameters, steps)
        needed, lines = set(results), [f"return [{', '.join(results)}]"]
        self._steps: dict[str, _Step] = {}
        for equation, inputs, outputs in reversed(steps):
            if not needed.isdisjoint(outputs):
                needed.update(inputs)
                self._steps[function := next(self._names)] = _Step(equation)
                targets = ", ".join(outputs) + "," * equation.primitive.multiple_results
                lines.append(f"{targets} = {function}({', '.join(inputs)})")
        lines.append(f"def run({', '.join(parameters)}):")
        self._code = compile("\n ".join(reversed(lines)), "<jaxpr>", "exec")

    def _constant(self, value: Array) -> str:
        self._constants[name := next(self._names)] = value
        return name

    def _inline(self, jaxpr: Any, consts: Any, inputs: Any, steps: list[Any]) -> list[str]:
        names = {var: self._constant(np.asarray(x)) for var, x in zip(jaxpr.constvars, consts)}
        names.update(zip([var for var in jaxpr.invars if var not in names], inputs))

        def name(atom: Any) -> str:
            if isinstance(atom, core.Literal):
                return self._constant(np.array(atom.val, atom.aval.dtype))  # type: ignore[attr-defined]
            return names[atom]

        for equation in jaxpr.eqns:
            inputs = [name(atom) for atom in equation.invars]
            if inner := called(equation):
                consts = getattr(inner, "consts", ())
                outputs = self._inline(getattr(inner, "jaxpr", inner), consts, inputs, steps)
            else:
                outputs = [next(self._names) for _ in equation.outvars]
                steps.append((equation, inputs, outputs))
            names.update(zip(equation.outvars, outputs))
        return [name(atom) for atom in jaxpr.outvars]

    def bound(self, sizes: Sizes) -> Function:
        scope = self._constants | {name: step.bound(sizes) for name, step in self._steps.items()}
        exec(self._code, scope)
        return scope.pop("run")


class _Step:
    def __init__(self, equation: Any) -> None:
        name, self._params = equation.primitive.name, dict(equation.params)
        self._rule = _CONTROL_FLOW.get(name) or primitives.rule(equation)
        if name == "scan":
            self._params |= scan_layout(equation)
        if name in _CONTROL_FLOW:
            for key in self._params.keys() & {"jaxpr", "cond_jaxpr", "body_jaxpr", "branches"}:
                self._params[key] = jax.tree.map(Routine, self._params[key])
        self._open = [key for key, value in self._params.items() if _is_open(value)]
        self._function = None if self._open else self._rule(**self._params)

    def bound(self, sizes: Sizes) -> Function:
        if self._function is not None:
            return self._function
        return self._rule(**self._params | {k: _closed(self._params[k], sizes) for k in self._open})


def _is_open(value: Any) -> bool:
    if type(value) in (tuple, list):
        return any(map(_is_open, value))
    return isinstance(value, Routine) or jax.export.is_symbolic_dim(value)


def _closed(value: Any, sizes: Sizes) -> Any:
    if type(value) in (tuple, list):
        return tuple([item if type(item) is int else _closed(item, sizes) for item in value])
    if isinstance(value, Routine):
        return value.bound(sizes)
    return size_from(str(value), sizes) if _is_open(value) else value


def _scan(
    *, jaxpr: Function, length: int, reverse: bool, fixed: int, carried: int, tables: Any, **_: Any
) -> Function:
    def scan(*inputs: Array) -> list[Array]:
        consts, carry, rows = inputs[:fixed], inputs[fixed:][:carried], inputs[fixed + carried :]
        stacked = [np.empty(shape, dtype) for shape, dtype in tables]
        for index in range(length)[:: -1 if reverse else 1]:
            found = jaxpr(*consts, *carry, *[x[index] for x in rows])
            carry = found[:carried]
            for table, row in zip(stacked, found[carried:]):
                table[index] = row
        return [*carry, *stacked]

    return scan


def _while(*, cond_jaxpr: Function, body_jaxpr: Function, **params: Any) -> Function:
    first, second = params["cond_nconsts"], params["cond_nconsts"] + params["body_nconsts"]

    def loop(*inputs: Array) -> Any:
        carry = inputs[second:]
        while cond_jaxpr(*inputs[:first], *carry)[0]:
            interrupts.check()
            carry = body_jaxpr(*inputs[first:second], *carry)
        return carry

    return loop


def _cond(*, branches: Any, **_: Any) -> Function:
    return lambda index, *inputs: branches[min(max(int(index), 0), len(branches) - 1)](*inputs)


_CONTROL_FLOW: dict[str, Any] = {"scan": _scan, "while": _while, "cond": _cond}
