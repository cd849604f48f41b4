"""The updates of an optimizer, variable by variable, as one Optax transformation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tf1compat.graph.folding import static_value
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.migrate.export import values
from tf1compat.migrate.export.dicts import Dicts, Path
from tf1compat.migrate.export.emitters.state import APPLY, Step
from tf1compat.migrate.export.emitters.table import options
from tf1compat.migrate.export.values import Value, code, listed, literal, unbundle

# For each rule: the function, and its keyword for each of the op's settings, with the default.
_RMSPROP = {"rho": ("decay", None), "epsilon": ("eps", None), "momentum": ("momentum", 0)}
_RULES: dict[str, tuple[str, dict[str, tuple[str, Any]]]] = {
    "GradientDescent": ("optax.sgd", {}),
    "Momentum": (
        "optax.sgd",
        {"momentum": ("momentum", None), "use_nesterov": ("nesterov", False)},
    ),
    "Adam": ("adam", {"beta1": ("b1", 0.9), "beta2": ("b2", 0.999), "epsilon": ("eps", 1e-8)}),
    "Adagrad": ("optax.adagrad", {}),
    "Adadelta": ("optax.adadelta", {"rho": ("rho", None), "epsilon": ("eps", None)}),
    "RMSProp": ("optax.rmsprop", _RMSPROP),
    "CenteredRMSProp": ("optax.rmsprop", _RMSPROP),
}
# The fields of Optax's state, in the order of the op's slots.
_FIELDS = {
    "Momentum": ["trace"],
    "Adam": ["mu", "nu"],
    "Adagrad": ["sum_of_squares"],
    "Adadelta": ["e_g", "e_x"],
    "RMSProp": ["nu", "trace"],
    "CenteredRMSProp": ["mu", "nu", "trace"],
}


def _slots(op: Operation) -> list[Operation]:
    """With Adam's powers of beta, which it reads and does not write."""
    powers = op.inputs[3:5] if op.type.endswith("Adam") else []
    origins = (t.op.inputs[0] if t.op.type in ("Cast", "ReadVariableOp") else t for t in powers)
    return [*op.written_variables()[1:], *(t.variable for t in origins if t.variable)]


def _source(tensor: Tensor) -> Tensor:
    is_passed_on = tensor.op.type in ("Cast", "Identity", "ReadVariableOp")
    return _source(tensor.op.inputs[0]) if is_passed_on else tensor


def _counter(op: Operation) -> Operation | None:
    """For Keras's Adam, whose powers are `beta ** (counter + 1)`: that variable."""
    found = set()
    for power, beta in zip(op.inputs[3:5], op.inputs[6:8]):
        if power.op.type != "Pow" or _source(power.op.inputs[0]) is not _source(beta):
            return None
        total = _source(power.op.inputs[1]).op
        is_next = total.type in ("Add", "AddV2") and static_value(total.inputs[1]) == 1
        found.add(_source(total.inputs[0]).variable if is_next else None)
    return found.pop() if len(found) == 1 else None


def _has_a_twin(op: Operation) -> bool:
    """Of the sparse rules, only Adagrad's equals its dense one."""
    if op.type.endswith("ScatterSub"):
        return "update_" in op.name
    found = APPLY.fullmatch(op.type)
    if not found or found[2] not in _RULES or (found[1] and found[2] != "Adagrad"):
        return False
    is_adam = found[2] == "Adam"
    is_usual = op.attrs.get("update_slots", True) and not (is_adam and op.attrs["use_nesterov"])
    powers = 2 * (is_adam and not _counter(op))
    return is_usual and len(_slots(op)) == len(op.written_variables()) - 1 + powers


def survey(ops: Sequence[Operation]) -> tuple[set[Operation], set[Operation]]:
    """The slots that Optax will keep for itself, and the ops that it will stand in for."""
    writers = defaultdict(list)
    for op in ops:
        for variable in op.written_variables():
            writers[variable].append(op)
    chosen = {op for op in ops if _has_a_twin(op)}
    chosen = {op for op in chosen if all(len(writers[slot]) == 1 for slot in _slots(op))}
    others = {
        slot for op in ops if op not in chosen and APPLY.fullmatch(op.type) for slot in _slots(op)
    }
    chosen = {op for op in chosen if others.isdisjoint(_slots(op))}
    return {slot for op in chosen for slot in _slots(op)}, chosen


@dataclass
class Optimizer:
    definition: Value
    name: str
    state: Value  # After the update.
    slots: dict[str, Any]  # Where a checkpoint has each part of the state.


def _slots_in_checkpoints(group: list[Step]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for step in group:
        for field, slot in zip(_FIELDS.get(step.rule, ()), _slots(step.op)):
            # Optax's RMSProp keeps the step to add, and TF1's the step to subtract.
            sign = {"factor": -1} if field == "trace" and step.rule != "Momentum" else {}
            found[f"{field}/{step.variable.name}"] = {"name": slot.name, **sign}
    if group[0].rule == "Adam" and (counter := _counter(group[0].op)):
        found["count"] = {"name": counter.name}
    elif group[0].rule == "Adam" and (beta := group[0].settings["beta2"].known):
        found["count"] = {"name": _slots(group[0].op)[-1].name, "power_of": beta}
    return found


def _settings(step: Step) -> dict[str, Value]:
    keywords = {"lr": ("learning_rate", None), **_RULES[step.rule][1]}
    found = {}
    for key, (keyword, default) in keywords.items():
        value = step.settings[key]
        if not isinstance(value, Value):
            found.update({keyword: literal(value)} if value != default else {})
        elif (
            value.constant is None
            or value.is_setting
            or default is None
            or value.constant != value.dtype.type(default)
        ):
            found[keyword] = value
    if step.rule.endswith("RMSProp"):
        found["initial_scale"] = literal(1.0)
        found.update({"centered": literal(True)} if step.rule != "RMSProp" else {})
    if step.rule == "Adagrad":
        found |= {"initial_accumulator_value": _first_number(step), "eps": literal(0.0)}
    return found


def _first_number(step: Step) -> Value:
    """What every element of the accumulator starts at."""
    first: Any = _slots(step.op)[0].initializer
    first = first.inputs[1]
    return literal(
        np.ravel(static_value(first.op.inputs[1] if first.op.type == "Fill" else first))[0]
    )


def _grouped(steps: Sequence[Step]) -> list[list[Step]]:
    groups: list[list[Step]] = []
    for step in steps:
        for group in groups:
            mine, theirs = _settings(step), _settings(group[0])
            is_alike = step.rule == group[0].rule and mine.keys() == theirs.keys()
            is_free = all(other.variable is not step.variable for other in group)
            if is_alike and is_free and _scope(step) == _scope(group[0]):
                if all(values.same(mine[key], theirs[key]) for key in mine):
                    group.append(step)
                    break
        else:
            groups.append([step])
    return groups


def _scope(step: Step) -> str:
    return step.op.name.partition("update_")[0]


def _shortest(chosen: set[Path], everything: Sequence[Path]) -> list[str]:
    """The fewest scopes and names that select just the chosen parameters."""
    names = []
    for path in (path for path in everything if path in chosen):
        prefixes = (path[:end] for end in range(1, len(path) + 1))
        pure = (p for p in prefixes if chosen.issuperset(q for q in everything if q[: len(p)] == p))
        names.append("/".join(next(pure)))
    return list(dict.fromkeys(names))


def _clipping(gradients: dict[Path, Value], count: int) -> tuple[Value, Value] | None:
    """If all gradients were clipped by their global norm: the dict before that, and the limit."""
    scale = next(iter(gradients.values())).args[-1:]
    if len(gradients) != count or not scale or scale[0].form != "jnp.minimum(1, _0 / _1)":
        return None
    limit, norm = scale[0].args
    for path, gradient in gradients.items():
        is_scaled = gradient.form == "_0 * _1" and gradient.args[1] is scale[0]
        if not is_scaled or not norm.args or values.place(gradient.args[0]) != (norm.args[0], path):
            return None
    return (norm.args[0], limit) if limit.constant is not None else None


def _transformation(group: list[Step], params: Dicts) -> tuple[Value, Value, dict[str, Value]]:
    """The optimizer, the gradients that it takes, and the settings that change."""
    settings, name = _settings(group[0]), _RULES[group[0].rule][0]
    changing = {key: x for key, x in settings.items() if x.args or x.role}
    keywords = options(
        **{key: (0.0 if key in changing else x, None) for key, x in settings.items()}
    )
    text = f"{f'optax.inject_hyperparams({name})' if changing else name}({keywords[2:]})"
    gradients = {params.paths[step.variable]: step.gradient for step in group}
    if clipped := _clipping(gradients, len(params.paths)):
        grads, text = clipped[0], f"optax.chain(optax.clip_by_global_norm({clipped[1]}), {text})"
    else:
        zeros = code(f"optax.tree.zeros_like({params.root})")
        grads = params.mapped(gradients) or params.display(gradients, zeros)
        grads.name = grads.name or "grads"
    if len(gradients) < len(params.paths):
        text = f"only({text}, [{listed(_shortest(set(gradients), [*params.paths.values()]))}])"
    definition = code(text)
    if "RMSProp" in group[0].rule:
        definition.comment = "TF1's mean square starts at 1, and Optax's by default at 0."
    return definition, grads, changing


def resolve(run: Any, opt_state: Value, prefix: str) -> tuple[list[Optimizer], Value]:
    """Fill in the steps that lowering left open. Also returns `params` after the whole run."""
    params, groups, optimizers = run.params, _grouped(run.steps), []
    tree, placed = params.root, dict(run.first)

    def brought_up_to(latest: dict[Operation, Value]) -> Value:
        changes = {params.paths[v]: x for v, x in latest.items() if x is not placed[v]}
        placed.update(latest)
        result = params.changed(changes, tree)
        result.name = "params"
        return result

    for number, group in enumerate(groups):
        definition, grads, changing = _transformation(group, params)
        name = "optimizer" + f"_{number + 1}" * (len(groups) > 1)
        state = Value(f"_0[{number}]", (opt_state,)) if len(groups) > 1 else opt_state
        if changing:
            keywords = options(**{key: (x, ...) for key, x in changing.items()})
            state = code(f"optax.tree.set({state}{keywords})", name="opt_state")
        tree = brought_up_to({step.variable: step.before for step in group})
        updates, state = unbundle(code(f"{prefix}{name}.update({grads}, {state}, {tree})"), 2)
        updates.name, state.name = "updates", name.replace("optimizer", "opt_state")
        tree = code(f"optax.apply_updates({tree}, {updates})", name="params")
        for step in group:
            step.after.args, placed[step.variable] = (params.leaf(step.variable, tree),), step.after
        optimizers.append(Optimizer(definition, prefix + name, state, _slots_in_checkpoints(group)))
    return optimizers, brought_up_to({variable: run.current[variable] for variable in params.paths})
