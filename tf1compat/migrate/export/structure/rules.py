"""An update that a program spells out for each variable, as one function for all of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from tf1compat.migrate.export import values
from tf1compat.migrate.export.dicts import Path
from tf1compat.migrate.export.values import Value, bundle, code, given, listed, place, walk

_FEWEST_EACH = 2  # Variables for each rule, on average.


class Updated(NamedTuple):
    params: Value
    state: Value  # The scope of the state that has the slots.
    scope: Path
    slots: list[Path]  # The parts of the state that are taken care of.


def scope_of_slots(params: Collection[Path], state: Collection[Path]) -> Path:
    """Where the state has a scope for each parameter. Keras has them below the optimizer's name."""
    first = next(iter(params), ())
    return next((key[: -len(first) - 1] for key in state if key[-len(first) - 1 : -1] == first), ())


def gathered(
    new: Mapping[Path, Value],
    new_state: Mapping[Path, Value],
    params: Value,
    at: Callable[[Path], Value],
) -> Updated | None:
    """`new` has every parameter. `at` gives a scope of the state as it was."""
    scope = scope_of_slots(new, new_state)
    slots = {path: [key for key in new_state if key[:-1] == scope + path] for path in new}
    names = {tuple(key[-1] for key in keys) for keys in slots.values()}
    if len(new) < _FEWEST_EACH or len(names) != 1 or not (slot_names := names.pop()):
        return None
    first, *_, last = new.values()
    shared = {v for v in set(walk([first])) & set(walk([last])) if not isinstance(v.index, str)}
    locals_ = [given("local", name) for name in ("param", "grad", *slot_names)]
    rules: dict[Value, list[Path]] = defaultdict(list)
    gradients = set()
    for path, value in new.items():
        whole = bundle([value, *(new_state[key] for key in slots[path])])
        changes = {}
        for part in walk([whole], shared.__contains__):
            root, where = place(part)
            if part in shared:
                changes[part] = part
            elif root.role == "state" and where in slots[path]:
                changes[part] = locals_[2 + slots[path].index(where)]
            elif where == path and root.role != "state":
                changes[part] = locals_[root is not params]
                gradients |= {root} - {params}
        (body,) = values.rewrite([whole], changes)
        rules[next((rule for rule in rules if values.same(rule, body)), body)].append(path)
    ends = [dict.fromkeys(path[-1] for path in paths) for paths in rules.values()]
    is_told_by_name = sum(map(len, ends)) == len({path[-1] for path in new})
    if len(gradients) != 1 or len(rules) * _FEWEST_EACH > len(new) or not is_told_by_name:
        return None
    (grads,), state = gradients, at(scope)
    for body, chosen in zip(rules, ends):
        rule = values.function("update", locals_, body)
        only = f"[{listed(chosen)}]" * (len(rules) > 1)
        call = code(f"update_each({listed([rule, params, grads, state, slot_names])} {only})")
        params, state = values.unbundle(call, 2)
        params.name, state.name = "params", "slots" if scope else "state"
    return Updated(params, state, scope, [key for keys in slots.values() for key in keys])
