"""Some runs of a model as one module."""

from __future__ import annotations

from collections.abc import Sequence

from tf1compat.migrate.bridge import MigrationError
from tf1compat.migrate.export import finishing, initial, shipping
from tf1compat.migrate.export.identifiers import variants
from tf1compat.migrate.export.program import Program
from tf1compat.migrate.export.run import Run
from tf1compat.migrate.export.structure import functions
from tf1compat.migrate.export.variables import Variables

_USUAL = ("params", "state", "key", "keys", "layer", "i", "optimizer", "training", "config")


class Port:
    """The first training step has the plain names, such as `train_step`. Others have a prefix."""

    def __init__(self, runs: Sequence[Run]) -> None:
        runs = sorted(runs, key=lambda run: run.purpose != "trains")
        self.variables = Variables(runs)
        self.programs: list[Program] = []
        taken = {"train", "forward"}
        for run in runs:
            label = next(variants(run.name or run.label, taken)) if self.programs else ""
            taken.add(label)
            run.names.follow(runs[0].names)
            self.programs.append(Program(run, self.variables, label))
        for program in self.programs:
            program.define(self.programs[0], self.programs[1:])
        self.is_wide = any(program.lowered.is_wide for program in self.programs)
        self.initializers, self.copied = initial.define(self.programs[0].lowered, self.variables)
        own = [each for program in self.programs for each in program.definitions]
        names = [each.name for each in [*self.initializers, *own]]
        taken = {*_USUAL, *shipping.helpers(), *(n for group in shipping.IMPORTS for n in group)}
        if clashes := [name for name in names if name in taken or names.count(name) > 1]:
            raise MigrationError(f"The port needs the name {clashes[0]}. Give --run another.")
        taken |= {*names, *(value.name for program in self.programs for value in program.inputs)}
        paths = self.programs[0].lowered.params.paths.values()
        scopes = {path[:end] for path in paths for end in range(1, len(path) + 1)}
        self.definitions = [*self.initializers, *functions.outline(own, taken, scopes), *own]
        finishing.number_keys([each.result for each in self.definitions])
        results = finishing.simplify([each.result for each in self.definitions])
        for definition, result in zip(self.definitions, results):
            definition.result = result
        self.constants = finishing.file_constants(results)
