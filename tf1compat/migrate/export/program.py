"""A run as the functions of a module."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from tf1compat.graph.nodes import Operation, Tensor, ancestors
from tf1compat.migrate.bridge import MigrationError
from tf1compat.migrate.export import finishing, layout, naming, optimizers, rolling, values
from tf1compat.migrate.export.identifiers import identifier, variants
from tf1compat.migrate.export.layout import Definition
from tf1compat.migrate.export.run import Loss, LoweredRun, Run
from tf1compat.migrate.export.structure import rules, sharing
from tf1compat.migrate.export.values import Value, bundle, code, given, literal, walk
from tf1compat.migrate.export.variables import Variables


class Program:
    """`roots` has all that the run computes, under keys that say what each value is for."""

    def __init__(self, run: Run, variables: Variables, label: str = "") -> None:
        self.lowered = lowered = LoweredRun(run, variables)
        self.prefix = label and f"{label}_"
        self.forward: Definition | None = None
        self.switch: Value | None = None  # The `training` argument of `forward`.
        self.definitions: list[Definition] = []
        self.losses: dict[str, Loss | Tensor] = {}  # By the name of their functions.
        self.predicted: list[Tensor | None] = []  # For each result of `forward`.
        self.left_out: list[Exception] = []
        self._network: list[Value] = []  # The results of `forward`, as the run computes them.
        self._opt_state = given("opt_state", "opt_state")
        self.optimizers, params = optimizers.resolve(lowered, self._opt_state, self.prefix)
        changed = [v for v in lowered.state.paths if lowered.current[v] is not lowered.first[v]]
        self.trains = bool(changed) or params is not lowered.params.root
        self.roots: dict[Any, Value] = {"params": params}
        self.roots |= {loss: loss.value for loss in lowered.losses}
        self.roots |= {variable: lowered.current[variable] for variable in changed}
        self.roots |= {optimizer.name: optimizer.state for optimizer in self.optimizers}
        if not self.optimizers and params is not lowered.params.root:
            self.roots |= {path: lowered.current[v] for v, path in lowered.params.paths.items()}
        self.outputs = self._outputs()
        self._finish()

    def define(self, first: Program, others: Sequence[Program]) -> None:
        """Divide it into functions. Begin with `first`, since others call its `forward`."""
        lowered, run, label = self.lowered, self.lowered.run, self.prefix[:-1]
        if first is not self and not lowered.losses:
            self._call_forward_of(first)
        is_update = self.roots["params"] is not lowered.params.root
        if lowered.losses or is_update or (self.trains and first is self):
            self._define_losses(others if first is self else ())
        if self.trains:
            self._define_step(run.name or f"{label or 'train'}_step")
        elif not lowered.losses:
            name = run.name or (label if label == "predict" else label and f"compute_{label}")
            self._define_forward(name or "forward", [self.roots[t] for t in self.outputs.values()])
        self.entry = self.definitions[-1]
        taken = dict.fromkeys(param for each in self.definitions for param in each.params)
        self.inputs = [param for param in taken if param.role == "input"]
        results = walk(definition.result for definition in self.definitions)
        self.untraceable = next((value for value in results if value.needs_data), None)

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
                named[next(variants(identifier(wish), named))] = tensor
                self.roots[tensor] = value
        if not named and not self.trains and not lowered.losses:
            raise self.left_out[0] if self.left_out else MigrationError("The run computes nothing.")
        return named

    def _finish(self) -> None:
        lowered = self.lowered
        finishing.raise_problems([*self.roots.values()])
        live = set(walk(self.roots.values()))
        drawn = {op for op, key in lowered.subkeys.items() if key in live}
        for tensor, reason in lowered.reasons.items():
            # As an input, it would not follow a draw that the port makes for itself.
            if lowered.inputs[tensor] in live and not drawn.isdisjoint(ancestors([tensor.op])):
                raise reason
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
        plain = [key for op, key in lowered.subkeys.items() if not (op.block or op.blocks)]
        self.draws = finishing.count_draws([*self.roots.values()], plain)
        self._change(rolling.roll)
        paths = lowered.params.paths.values()
        self._change(lambda roots: finishing.gather_penalties(roots, lowered.params.root, paths))
        weights = {variable.outputs[0].dims for variable in lowered.names}
        self._change(lambda roots: finishing.open_batch_size(roots, weights))
        self._change(finishing.simplify)
        finishing.give_layers_lines([*self.roots.values()])

    def _define_forward(self, name: str, results: list[Value]) -> None:
        everything, params = [*self.roots.values()], self.lowered.params.root
        is_inner = self.trains or bool(self.lowered.losses)
        if is_inner:
            self._network = results = layout.with_extras(results, everything)
        whole = bundle(results)
        has_a_flag = any(
            v.role == "input" and v.is_python and v.dtype == bool for v in walk([whole])
        )
        if is_inner and not has_a_flag:
            taken = {value.name for value in self.lowered.inputs.values()}
            switch = given("switch", next(variants("training", taken)), is_python=True)
            whole = finishing.with_switch(whole, switch, "state" in self.roots)
            self.switch = switch if switch in walk([whole]) else None
        self.forward = forward = layout.define(name, whole, params)
        arguments = values.listed(param for param in forward.params if param is not self.switch)
        arguments += f"{self.switch.name}=True" if self.switch else ""
        self._replace(
            layout.received(code(f"{name}({arguments})", serial=results[0].serial), results)
        )
        self.definitions.append(forward)
        tensors = [v.tensor if v.tensor is None or not v.tensor.op.block else None for v in results]
        self.predicted = tensors if is_inner else [*self.outputs.values()]

    def _is_trained(self, value: Value) -> bool:
        """Whether the first loss has a gradient for these weights, or through this result."""
        lowered = self.lowered
        derivations = [each for loss in lowered.losses[:1] for each in loss.derivations]
        root, path = values.place(value)
        if not derivations or root.role != "params":
            return not derivations or value.op in lowered.differentiated or value.op is None
        trained = (x.op for each in derivations for x in each.xs if each.terms[x])
        return any(lowered.params.paths.get(op, ())[: len(path)] == path for op in trained)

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
        self.roots["state"] = dicts.changed(changes, self.roots.get("state", dicts.root))
        self.roots["state"].name = "new_state"
        return [self.roots["state"]]

    def _shared_with(self, others: Sequence[Program]) -> set[Value]:
        meanings, roots = sharing.Meanings(), [*self.roots.values()]
        mine = [meanings.of(roots, is_off) for is_off in (False, True)]
        theirs = [meanings.of([*each.roots.values()]) for each in others if not each.lowered.losses]
        return {value for a in mine for b in theirs for value in sharing.last_in_common(a, b)}

    def _call_forward_of(self, first: Program) -> None:
        """In the place of this run's own copy of the network, if it needs only the result."""
        if not (first.forward and first._network):
            return
        meanings, roots, lowered = sharing.Meanings(), [*self.roots.values()], self.lowered
        mine, network = meanings.of(roots), first._network[0]
        for is_off in (False, True)[: 1 + bool(first.switch)]:
            meaning = meanings.of([network], is_off)[network]
            copies = [value for value in mine if mine[value] == meaning]
            if len(copies) != 1 or len(layout.with_extras(copies, roots)) > 1:
                continue
            (copy,), behind = copies, walk(copies)
            draws = {value for value in behind if value.form == "SUBKEY"}
            if not draws.isdisjoint(walk(roots, copies.__contains__)):
                continue
            at_hand = {value.name: value for value in behind if value.role}
            unused = Value("jax.random.key(0)", hint="unused_key")
            at_hand["key"] = Value("SUBKEY", (lowered.key,)) if draws else unused
            wanted = [p.name for p in first.forward.params if p.role not in ("nudge", "switch")]
            if at_hand.keys() >= {*wanted}:
                arguments = values.listed(at_hand[name] for name in wanted)
                arguments += f"{first.switch.name}=True" if first.switch and not is_off else ""
                call = code(f"{first.forward.name}({arguments})", serial=copy.serial)
                self._replace(layout.received(call, [copy, *first._network[1:]]))
                return

    def _define_losses(self, others: Sequence[Program]) -> None:
        lowered, roots = self.lowered, self.roots
        scalars = [t for t in self.outputs.values() if roots[t].dims == () and t.dtype.is_floating]
        losses: list[Any] = lowered.losses or scalars[:1]
        behind = [roots[losses[0]]] if lowered.losses else [*roots.values()]
        if not self.prefix:
            found = layout.prediction(behind, self._is_trained, self._shared_with(others))
            if found is not None:
                self._define_forward("forward", [found, *self._state_from(found)])
        changes: dict[Value, Value] = {}
        totals = [self.roots[loss] for loss in losses]
        for loss in losses:
            value = self.roots[loss]
            own = [value, *self._state_from(value)] if len(losses) == 1 else [value]
            rest = [v for k, v in self.roots.items() if k not in losses]
            label = identifier(value.name or "loss") if len(losses) > 1 else "loss"
            name = next(variants(f"{self.prefix}{label}_fn", self.losses))
            value.name = value.name or "loss"
            results = [value] if changes else layout.with_extras(own, rest, totals)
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

    def _define_step(self, title: str) -> None:
        lowered, roots, state = self.lowered, self.roots, self.lowered.state
        carried = {lowered.params.root: roots["params"]}
        if state.paths:
            rest = {state.paths[key]: x for key, x in roots.items() if isinstance(key, Operation)}
            base = roots.get("state", state.root)
            new = {key: value for key, value in roots.items() if isinstance(key, tuple)}
            if updated := rules.gathered(new, rest, lowered.params.root, partial(state.at, base)):
                carried[lowered.params.root] = updated.params
                base = state.display({updated.scope: updated.state}, base)
                base.name = "state"
                rest = {path: x for path, x in rest.items() if path not in updated.slots}
            carried[state.root] = state.changed(rest, base)
            carried[state.root].name = carried[state.root].name or "state"
        if self.optimizers:
            carried[self._opt_state] = bundle([roots[each.name] for each in self.optimizers])
        reported = {name: roots[tensor] for name, tensor in self.outputs.items()}
        for loss in lowered.losses:
            if roots[loss] not in reported.values():
                name = next(variants(identifier(roots[loss].name), reported))
                reported[name] = roots[loss]
        entries = ", ".join(f"{literal(name)}: {value}" for name, value in reported.items())
        outputs = (
            [code(f"{{{entries}}}", hint="outputs")] if len(reported) > 1 else reported.values()
        )
        step = layout.define(title, bundle([*carried.values(), *outputs]), *carried)
        step.is_jitted, step.is_update = True, roots["params"] is not lowered.params.root
        self.definitions.append(step)
