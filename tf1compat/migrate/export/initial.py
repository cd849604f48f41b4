"""The variables' initializers, as `init_params` and `init_state`."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.nodes import Operation
from tf1compat.migrate.export import layout, values
from tf1compat.migrate.export.dicts import Path
from tf1compat.migrate.export.layout import Definition
from tf1compat.migrate.export.lowering import Lowering
from tf1compat.migrate.export.structure import initializers, layers, rules
from tf1compat.migrate.export.values import Value
from tf1compat.migrate.export.variables import Variables


class _Initializers(Lowering):
    def __init__(self, run: Any, known: dict[Operation, Value], variables: Variables) -> None:
        super().__init__(known, run.is_wide)
        self._values, self._labels = variables.values, run.labels
        self.copied: set[str] = set()

    def _read(self, variable: Operation, reader: Operation | None) -> Value:
        """An initializer that cannot be written gives way to the value that the run began with."""
        if variable not in self.current:
            first = variable.initializer and self.value(variable.initializer.inputs[1])
            is_lost = not first or any(value.problem for value in values.walk([first]))
            if is_lost and variable.name in self._values:
                first = values.constant(self._values[variable.name])
                self.copied.add(variable.name)
            first = values.array(first or Value("PROBLEM", problem=LookupError(variable.name)))
            first.name, first.hint = self._labels.get(variable, ""), variable.name
            self.current[variable] = first
        return self.current[variable]


def _with_slots(leaves: dict[Path, Value], run: Any) -> Value | None:
    """The state, if every parameter has the same slots in it and they start at zero."""
    shapes = {path: variable.outputs[0].dims for variable, path in run.params.paths.items()}
    scope = rules.scope_of_slots(shapes, leaves)
    shapes = {scope + path: dims for path, dims in shapes.items()}
    slots = {path: x for path, x in leaves.items() if path[:-1] in shapes}
    names = tuple(dict.fromkeys(path[-1] for path in slots))
    rest = {path: x for path, x in leaves.items() if path not in slots}
    depth = len(scope) + 1
    is_apart = {path[:depth] for path in rest}.isdisjoint(path[:depth] for path in shapes)
    are_zeros = (
        x.form.startswith("jnp.zeros") and x.dims == shapes[p[:-1]] for p, x in slots.items()
    )
    if not (slots and is_apart and len(slots) == len(names) * len(shapes) and all(are_zeros)):
        return None
    each = f"lambda p: dict.fromkeys({values.literal(names)}, jnp.zeros_like(p))"
    zeros = values.code(f"jax.tree.map({each}, {run.params.root})", name="slots")
    if beside := {path: x for path, x in rest.items() if path[: len(scope)] == scope}:
        others = run.state.display(beside, None, scope)
        others.name = "state"
        zeros = values.code(f"{others} | {zeros}")
    return run.state.display(
        {p: x for p, x in rest.items() if p not in beside} | {scope: zeros}, None
    )


def define(run: Any, variables: Variables) -> tuple[list[Definition], set[str]]:
    """The functions, and the variables that they only copy. State may start from the parameters."""
    definitions: list[Definition] = []
    copied: set[str] = set()
    for dicts in (run.params, run.state) if run.state.paths else (run.params,):
        known = {} if dicts is run.params else {v: run.params.leaf(v) for v in run.params.paths}
        lowering = _Initializers(run, known, variables)
        leaves = {path: lowering._read(variable, None) for variable, path in dicts.paths.items()}
        always = [lowering.key] * (dicts is run.params)
        tree = _with_slots(leaves, run) if dicts is run.state else None
        if tree is None:
            tree = initializers.shared(dicts.display(leaves, None), dicts.root.name, definitions)
            tree = layers.repeated(tree, lowering.key, definitions)
        definitions.append(layout.define(f"init_{dicts.root.name}", tree, *always))
        copied |= lowering.copied
    return definitions, copied
