"""Scopes whose variables start alike, apart from their size, as calls of one function."""

from __future__ import annotations

import ast
import dataclasses
from collections import defaultdict
from collections.abc import Hashable, Sequence

from tf1compat.migrate.export import values
from tf1compat.migrate.export.identifiers import variants
from tf1compat.migrate.export.layout import Definition
from tf1compat.migrate.export.values import Value, code, given, listed

_FEWEST_USES = 3
_KINDS = "scalars", "norm", "dense", "conv"  # By the highest rank.


def _is_dict(value: Value) -> bool:
    return value.form.startswith("{")


def _is_number(value: Value) -> bool:
    return value.is_python and not (value.args or value.role) and value.form[0] not in "'\""


def _shape_in(value: Value) -> tuple[int, ...] | None:
    return ast.literal_eval(value.form) if _is_number(value) and _is_shape(value.form) else None


def _is_shape(form: str) -> bool:
    return form.startswith("(") and form.endswith(", )")


def _parts(value: Value) -> list[Value]:
    """In the order in which they are written, and as often."""
    inner = () if value.form == "SUBKEY" else value.args
    return [value, *(part for arg in inner for part in _parts(arg))]


def _gist(scope: Value) -> Hashable:
    return tuple(len(_shape_in(x) or ()) if _is_number(x) else x.form for x in _parts(scope))


def _is_plain(scope: Value, used: dict[Value, list[Value]]) -> bool:
    """Whether it has several variables, which need no more than one key and nothing else."""
    if not _is_dict(scope) or len(scope.args) < 4 or any(map(_is_dict, scope.args)):
        return False
    inside = values.walk(scope.args, lambda value: value.form == "SUBKEY")
    is_apart = all(x.is_python or (len(used[x]) == 1 and not x.name) for x in inside)
    is_closed = not any(x.role or x.form == values.DEF for x in inside)
    return is_apart and is_closed and sum(x.form == "SUBKEY" for x in inside) < 2


def _arguments(columns: Sequence[Sequence[Value]]) -> tuple[dict[Value, int], dict[int, Value]]:
    """The parameters, each with its column, and what stands for each column that varies."""
    shapes = {i: [*map(_shape_in, column)] for i, column in enumerate(columns)}
    params: dict[Value, int] = {}
    inner: dict[int, Value] = {}
    for i in sorted(
        shapes, key=lambda i: (columns[i][0].form != "SUBKEY", -len(shapes[i][0] or ()))
    ):
        is_key = columns[i][0].form == "SUBKEY"
        if not is_key and len({value.form for value in columns[i]}) == 1:
            continue
        for param, other in params.items() if shapes[i][0] else ():
            if shapes[other] == shapes[i]:
                inner[i] = param
            elif [shape and shape[-1:] for shape in shapes[other]] == shapes[i]:
                inner[i] = code(f"{param}[-1:]")
        if i not in inner:
            name = "key" if is_key else "shape" if shapes[i][0] else "scale"
            inner[i] = given("local", name, is_python=not is_key)
            params[inner[i]] = i
    return params, inner


def _calls(scopes: Sequence[Value], name: str, found: list[Definition]) -> dict[Value, Value]:
    rows = [_parts(scope) for scope in scopes]
    params, inner = _arguments([*zip(*rows)])
    if len({param.name for param in params}) < len(params):
        return {}
    places = iter(range(len(rows[0])))

    def body(value: Value) -> Value:
        if (place := next(places)) in inner:
            return inner[place]
        return dataclasses.replace(value, args=(*map(body, value.args),))

    found.append(Definition(name, [*params], body(scopes[0])))
    return {row[0]: code(f"{name}({listed(row[i] for i in params.values())})") for row in rows}


def _name_for(scope: Value, role: str) -> str:
    """After what it makes itself, and then after the functions that it calls."""
    calls = [x for x in scope.args if x.form.startswith("init_")]
    rank = max(
        len(_shape_in(part) or ()) for x in scope.args if x not in calls for part in _parts(x)
    )
    own = "statistics" if role == "state" else _KINDS[min(rank, 3)]
    kinds = [own] * bool(rank or not calls) + [x.form.partition("(")[0][5:] for x in calls]
    return "_".join(["init", *dict.fromkeys(kinds)])


def shared(tree: Value, role: str, found: list[Definition]) -> Value:
    """The dict of initializers, with calls of functions that are added to `found`."""
    used, alike = values.consumers([tree]), defaultdict(list)
    for scope in (value for value in used if value is not tree and _is_plain(value, used)):
        alike[_gist(scope)].append(scope)
    changes: dict[Value, Value] = {}
    for scopes in (scopes for scopes in alike.values() if len(scopes) >= _FEWEST_USES):
        name = next(variants(_name_for(scopes[0], role), {each.name for each in found}))
        changes |= _calls(scopes, name, found)
    return shared(values.rewrite([tree], changes)[0], role, found) if changes else tree
