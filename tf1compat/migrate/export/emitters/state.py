"""Writes to variables. An optimizer's update is left to Optax if it can be, or else spelled out."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import definitions
from tf1compat.migrate.export.emitters.arrays import subscript
from tf1compat.migrate.export.emitters.table import emit, emits, ranked
from tf1compat.migrate.export.values import ALIAS, Value, array, code, listed
from tf1compat.ops.variables import updates

APPLY = re.compile(r"(?:Resource)?(Sparse)?Apply(\w+)")


@dataclass
class Step:
    """One variable's share of an optimizer's update."""

    op: Operation
    rule: str
    variable: Operation
    before: Value
    gradient: Value
    settings: dict[str, Value]
    after: Value  # An alias, whose arg is known once the steps have been grouped.


def _leave_to_optax(run: Any, op: Operation, rule: str, gradient: Value, **settings: Any) -> None:
    variable = run.variable_of(op.inputs[0])
    before = run.current[variable]
    after = run.current[variable] = Value(ALIAS, (before,), dims=before.dims, dtype=before.dtype)
    run.steps.append(Step(op, rule, variable, before, gradient, settings, after))


def write(run: Any, op: Operation, new: Any, position: int = 0) -> list[Value]:
    variable = run.variable_of(op.inputs[position])
    value, dims = array(code(new)), variable.outputs[0].dims
    if value.dtype is None:
        value.dims, value.dtype, value.op = dims, variable.attrs["dtype"].numpy, op
        value.hint = "new_" + variable.name.rpartition("/")[2]
    run.current[variable] = run.presets.pop((op, variable), value)
    return []


def _writes(op_types: str, new: Callable[..., Any]) -> None:
    emit(op_types, lambda op, run, *inputs: write(run, op, new(*inputs)))


def _scattering(index: str, how: str) -> Callable[..., str]:
    return lambda table, ids, rows: f"{table}.at[{index.format(ids)}].{how}({rows})"


_writes("Assign AssignVariableOp", lambda _, value: value)
_writes("AssignAdd AssignAddVariableOp", Value.__add__)
_writes("AssignSub AssignSubVariableOp", Value.__sub__)
for _kind, _how in {"Update": "set", "Add": "add", "Sub": "subtract"}.items():
    _writes(f"ScatterNd{_kind} ResourceScatterNd{_kind}", _scattering("columns({})", _how))
for _kind, _how in {"Update": "set", "Add": "add", "Mul": "multiply", "Div": "divide"}.items():
    _writes(f"Scatter{_kind} ResourceScatter{_kind}", _scattering("{}", _how))
emit(
    "StridedSliceAssign ResourceStridedSliceAssign",
    lambda op, run, x, *rest: write(
        run, op, f"{x}.at[{subscript(op, ranked(x), *rest[:3])}].set({rest[3]})"
    ),
)
emit("InitializedValue", lambda value, _: value)


@emits("ScatterSub ResourceScatterSub")
def _subtract_rows(op: Operation, run: Any, table: Value, ids: Value, rows: Value) -> Any:
    """This is how gradient descent updates an embedding."""
    if not rows.dense:
        return write(run, op, _scattering("{}", "subtract")(table, ids, rows))
    if op in run.for_optax and rows.dense.form == "_0 * _1":
        _leave_to_optax(run, op, "GradientDescent", rows.dense.args[0], lr=rows.dense.args[1])
        return []
    return write(run, op, table - rows.dense)


class _Symbols:
    """Stands in for `xp`, so that a kernel's formula writes itself down."""

    def __getattr__(self, name: str) -> Callable[..., Value]:
        return lambda *arguments: code(f"jnp.{name}({listed(arguments)})")


def _apply(rule: str, op: Operation, run: Any, *inputs: Value) -> list[Value]:
    tables, given = updates.parts(op, inputs)
    ids, gradient = given.pop("indices", None), given.pop("grad")
    given |= {key: op.attrs[key] for key in ("use_nesterov", "update_slots") if key in op.attrs}
    if ids is not None:
        summed = f"jax.ops.segment_sum({gradient}, {ids}, len({tables[0]}))"
        gradient = gradient.dense or code(summed)
    if op in run.for_optax:
        _leave_to_optax(run, op, rule, gradient, **given)
        return []
    held = tables
    if ids is not None:
        gradient, *held = (code(f"{x}[{ids}]", dtype=x.dtype) for x in [gradient, *tables])
        gradient.comment = "TF1 updates only the rows that were looked up."
    results = updates.FORMULAS[rule](_Symbols(), *held, grad=gradient, **given)
    for position, (table, new) in enumerate(zip(tables, results, strict=True)):
        write(run, op, new if ids is None else f"{table}.at[{ids}].set({new})", position)
    return []


for _type in definitions:
    if found := APPLY.fullmatch(_type):
        emit(_type, functools.partial(_apply, found[2]))
