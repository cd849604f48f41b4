"""A run as the functions of a module."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.migrate.bridge import MigrationError
from tf1compat.migrate.export import finishing, initial, layout, naming, optimizers, rolling, values
from tf1compat.migrate.export.layout import Definition
from tf1compat.migrate.export.run import Loss, LoweredRun, Run
from tf1compat.migrate.export.values import Value, bundle, code, given, literal, walk


class Program:
    """`roots` has all that the run computes, under keys that say what each value is for."""

    def __init__(self, run: Run) -> None:
        self.lowered = lowered = LoweredRun(run)
        self.definitions: list[Definition] = []
        self.losses: dict[str, Loss | Tensor] = {}  # By the name of their functions.
        self.predicted: list[Tensor | None] = []  # For each result of `forward`.
        self.left_out: list[Exception] = []
        self._opt_state = given("opt_state", "opt_state")
        self.optimizers, params = optimizers.resolve(lowered, self._opt_state)
        changed = [v for v in lowered.state.paths if lowered.current[v] is not lowered.first[v]]
        self.trains = bool(changed) or params is not lowered.params.root
        self.roots: dict[Any, Value] = {"params": params}
        self.roots |= {loss: loss.value for loss in lowered.losses}
        self.roots |= {variable: lowered.current[variable] for variable in changed}
        self.roots |= {optimizer.name: optimizer.state for optimizer in self.optimizers}
        self.outputs = self._outputs()
        self._finish()
        self._define_initializers()
        if self.trains:
            self._define_training()
        else:
            self._define_forward([self.roots[tensor] for tensor in self.outputs.values()])
        results = [definition.result for definition in self.definitions]
        self.constants = finishing.file_constants(results)
        self.inputs = {v.name: v for d in self.definitions for v in d.params if v.role == "input"}
        self.untraceable = next((value for value in walk(results) if value.needs_data), None)

    def _change(self, change: Callable[[list[Value]], list[Value]]) -> None:
        self.roots = dict(zip(self.roots, change([*self.roots.values()])))

    def _replace(self, changes: Mapping[Value, Value]) -> None:
        self._change(lambda roots: values.rewrite(roots, changes))

    def _outputs(self) -> dict[str, Tensor]:
        """The fetches by name. A training step has no use for those that merely read variables."""
        lowered = self.lowered
        named: dict[str, Tensor] = {}
        for tensor in dict.fromkeys(lowered.run.fetches):
            value = lowered.value(tensor)
            behind = walk([value])
            is_news = any(v.role in ("params", "input", "grads") for v in behind)
            if problems := [v.problem for v in behind if v.problem]:
                self.left_out += problems
            elif not self.trains or (is_news and not lowered.variable_of(tensor)):
                wish = value.name or naming.assigned_name(tensor.op) or value.hint
                named[next(naming.variants(naming.identifier(wish), named))] = tensor
                self.roots[tensor] = value
        if not named and not self.trains:
            raise self.left_out[0] if self.left_out else MigrationError("The run computes nothing.")
        return named

    def _finish(self) -> None:
        lowered = self.lowered
        finishing.raise_problems([*self.roots.values()])
        live = set(walk(self.roots.values()))
        self._wanted = {loss: {loss.grads: (lowered.params.root,) * 2} for loss in lowered.losses}
        probes = {}
        for loss in lowered.losses:
            for tensor, gradient in loss.rows.items():
                if gradient in live:
                    rows, nudge = lowered.value(tensor), given("nudge", "nudge")
                    self.roots[gradient], probes[rows] = finishing.zeros_for(rows), nudge
                    self._wanted[loss][gradient] = nudge, nudge
        self._change(lambda roots: finishing.add_probes(roots, probes))
        self._change(finishing.simplify)
        self._change(rolling.roll)
        weights = {variable.outputs[0].dims for variable in lowered.names}
        self._change(lambda roots: finishing.open_batch_size(roots, weights))
        finishing.number_keys([*self.roots.values()])
        self._change(finishing.simplify)
        finishing.give_layers_lines([*self.roots.values()])

    def _define_initializers(self) -> None:
        lowered = self.lowered
        for name, dicts in (("init_params", lowered.params), ("init_state", lowered.state)):
            if dicts.paths or dicts is lowered.params:
                first, key = initial.first_values(lowered, dicts)
                finishing.number_keys([first])
                always = [key] * (dicts is lowered.params)
                self.definitions.append(layout.define(name, *finishing.simplify([first]), *always))

    def _define_forward(self, results: list[Value]) -> None:
        everything, params = [*self.roots.values()], self.lowered.params.root
        if self.trains:
            results = layout.with_extras(results, everything)
        forward = layout.define("forward", bundle(results), params)
        call = code(f"forward({values.listed(forward.params)})", serial=results[0].serial)
        self._replace(layout.received(call, results))
        self.definitions.append(forward)
        tensors = [v.tensor if v.tensor is None or not v.tensor.op.block else None for v in results]
        self.predicted = tensors if self.trains else [*self.outputs.values()]

    def _state_from(self, prediction: Value) -> list[Value]:
        """The state with the changes that belong to the forward pass, if there are any."""
        dicts, everything = self.lowered.state, [*self.roots.values()]
        inside = layout.computed_by([prediction], everything)
        sources = values.depends(everything, lambda value: value.role not in ("", "constant"))
        changes = {}
        for variable in [key for key in self.roots if isinstance(key, Operation)]:
            value = self.roots[variable]
            is_at_hand = sources[value] <= {*sources[prediction], dicts.root}
            if is_at_hand and not inside.isdisjoint(walk([value])):
                changes[dicts.paths[variable]] = self.roots.pop(variable)
        if not changes:
            return []
        self.roots["state"] = dicts.changed(changes, dicts.root)
        self.roots["state"].name = "new_state"
        return [self.roots["state"]]

    def _define_training(self) -> None:
        lowered, roots = self.lowered, self.roots
        scalars = [t for t in self.outputs.values() if roots[t].dims == () and t.dtype.is_floating]
        losses: list[Any] = lowered.losses or scalars[:1]
        found = layout.prediction([roots[losses[0]]] if lowered.losses else [*roots.values()])
        if found is not None:
            self._define_forward([found, *self._state_from(found)])
        changes: dict[Value, Value] = {}
        totals = [self.roots[loss] for loss in losses]
        for loss in losses:
            value, others = self.roots[loss], [v for k, v in self.roots.items() if k not in losses]
            label = naming.identifier(value.name or "loss") if len(losses) > 1 else "loss"
            name = next(naming.variants(f"{label}_fn", self.losses))
            value.name = value.name or "loss"
            results = [value] if changes else layout.with_extras([value], others, totals)
            wanted = {
                gradient: (param, self.roots.get(gradient, argument))
                for gradient, (param, argument) in self._wanted.get(loss, {}).items()
            }
            definition, new = layout.outline_loss(name, results, lowered.params.root, wanted)
            self.definitions.append(definition)
            self.losses[name], changes = loss, new | changes
            if len(losses) > 1 and wanted:
                new[loss.grads].name = f"{label.replace('loss', '')}_grads"
        self._replace(changes)
        self._define_step()

    def _define_step(self) -> None:
        lowered, roots, state = self.lowered, self.roots, self.lowered.state
        carried = {lowered.params.root: roots["params"]}
        if state.paths:
            rest = {state.paths[key]: x for key, x in roots.items() if isinstance(key, Operation)}
            carried[state.root] = state.changed(rest, roots.get("state", state.root))
            carried[state.root].name = carried[state.root].name or "state"
        if self.optimizers:
            carried[self._opt_state] = bundle([roots[each.name] for each in self.optimizers])
        reported = {name: roots[tensor] for name, tensor in self.outputs.items()}
        for loss in lowered.losses:
            if roots[loss] not in reported.values():
                name = next(naming.variants(naming.identifier(roots[loss].name), reported))
                reported[name] = roots[loss]
        entries = ", ".join(f"{literal(name)}: {value}" for name, value in reported.items())
        outputs = (
            [code(f"{{{entries}}}", hint="outputs")] if len(reported) > 1 else reported.values()
        )
        step = layout.define("train_step", bundle([*carried.values(), *outputs]), *carried)
        step.is_jitted = True
        self.definitions.append(step)
