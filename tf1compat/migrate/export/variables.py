"""The variables that the entry points of a port share. Runs of several graphs meet by name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from tf1compat.graph.nodes import Operation
from tf1compat.migrate import trees
from tf1compat.migrate.bridge import MigrationError, current_value
from tf1compat.migrate.export import optimizers

if TYPE_CHECKING:
    from tf1compat.migrate.export.run import Run


class Variables:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.absorbed, self.for_optax = optimizers.survey([op for r in runs for op in r.plan.ops])
        self.ops: dict[str, Operation] = {}
        self.kinds: dict[str, str] = {}  # `slots` are those that Optax keeps. Others are `state`.
        self.differentiated_lines: set[Any] = set()
        self.values: dict[str, np.ndarray] = {}
        for run in runs:
            for variable, kind in trees.collections_of(set(run.plan.aliases.values())).items():
                name, value = variable.name, current_value(run.session, variable)
                kind = "slots" if variable in self.absorbed else kind.replace("slots", "state")
                self.ops.setdefault(name, variable)
                self.kinds.setdefault(name, kind)
                if self.values.setdefault(name, value).shape != value.shape:
                    problem = "has another shape in an earlier run. Choose runs with --run N."
                    raise MigrationError.at(variable, problem)

    def of_kind(self, kind: str, run: Run) -> dict[Operation, str]:
        """With their names. The run's own op stands for a name, if it has one."""
        own = {variable.name: variable for variable in run.plan.aliases.values()}
        return {own.get(n, op): n for n, op in self.ops.items() if self.kinds[n] == kind}

    def unsaved(self) -> list[str]:
        """Those that no checkpoint has, such as the counts of a metric."""
        graphs = {op.graph for op in self.ops.values()}
        local = {v.op.name for graph in graphs for v in graph.get_collection("local_variables")}
        return sorted(local & self.ops.keys())
