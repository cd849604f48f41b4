"""The variables' initializers, as `init_params` and `init_state`."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.nodes import Operation
from tf1compat.migrate.bridge import current_value
from tf1compat.migrate.export import values
from tf1compat.migrate.export.dicts import Dicts
from tf1compat.migrate.export.lowering import Lowering
from tf1compat.migrate.export.values import Value


class _Initializers(Lowering):
    def __init__(self, run: Any, known: dict[Operation, Value]) -> None:
        super().__init__(known, run.is_wide)
        self._session = run.run.session

    def _read(self, variable: Operation, reader: Operation | None) -> Value:
        """An initializer that cannot be written gives way to the value that the run began with."""
        if variable not in self.current:
            first = variable.initializer and self.value(variable.initializer.inputs[1])
            if not first or any(value.problem for value in values.walk([first])):
                first = values.constant(current_value(self._session, variable))
            first.hint = variable.name
            self.current[variable] = values.array(first)
        return self.current[variable]

    def first_values(self, layout: Dicts) -> Value:
        leaves = {path: self._read(variable, None) for variable, path in layout.paths.items()}
        return layout.display(leaves, None)


def first_values(run: Any, layout: Dicts) -> tuple[Value, Value]:
    """The dict, and the key that it draws from. State may start from the parameters."""
    known = {} if layout is run.params else {v: run.params.leaf(v) for v in run.params.paths}
    lowering = _Initializers(run, known)
    return lowering.first_values(layout), lowering.key
