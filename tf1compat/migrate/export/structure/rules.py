"""An update that a program spells out for each variable, as one function for all of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from tf1compat.migrate.export import values
from tf1compat.migrate.export.dicts import Path
from tf1compat.migrate.export.values import Value, bundle, code, given, listed, place, walk

_FEWEST_EACH = 2  # Variables for each rule, on average.


class Updated(NamedTuple):
    params: Value
    state: Value
    slots: list[Path]  # The parts of the state that are taken care of.


def gathered(
    new: Mapping[Path, Value], new_state: Mapping[Path, Value], params: Value, state: Value
) -> Updated | None:
    """`new` has every parameter. A parameter's slots are in the state, under its name."""
    slots = {path: [key for key in new_state if key[:-1] == path] for path in new}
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
            root, at = place(part)
            if part in shared:
                changes[part] = part
            elif root.role == "state" and at in slots[path]:
                changes[part] = locals_[2 + slots[path].index(at)]
            elif at == path and root.role != "state":
                changes[part] = locals_[root is not params]
                gradients |= {root} - {params}
        (body,) = values.rewrite([whole], changes)
        rules[next((rule for rule in rules if values.same(rule, body)), body)].append(path)
    ends = [dict.fromkeys(path[-1] for path in paths) for paths in rules.values()]
    is_told_by_name = sum(map(len, ends)) == len({path[-1] for path in new})
    if len(gradients) != 1 or len(rules) * _FEWEST_EACH > len(new) or not is_told_by_name:
        return None
    (grads,) = gradients
    for body, chosen in zip(rules, ends):
        rule = values.function("update", locals_, body)
        only = f"[{listed(chosen)}]" * (len(rules) > 1)
        call = code(f"update_each({listed([rule, params, grads, state, slot_names])} {only})")
        params, state = values.unbundle(call, 2)
        params.name, state.name = "params", "state"
    return Updated(params, state, [key for keys in slots.values() for key in keys])
