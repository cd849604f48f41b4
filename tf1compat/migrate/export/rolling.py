"""An unrolled RNN as one lax.scan.

A Python loop leaves a stretch of values that repeats with some period. If each round uses only the
same outer values, its own values, those of the round before, and one new value, it is a scan.
"""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tf1compat.migrate.export import values
from tf1compat.migrate.export.emitters import control
from tf1compat.migrate.export.values import DEF, Value, bundle, code, function, listed

_FEWEST_ROUNDS = 4
Rounds = list[list[Value]]


def _is_constant(value: Value) -> bool:
    return value.constant is not None or (value.is_python and value.op is None)


def _candidates(roots: Sequence[Value]) -> Iterator[Rounds]:
    """Stretches in which the same weights come round again and again."""
    inner = values.depends(roots, lambda value: value.role == "local")
    order = [v for v in sorted(values.walk(roots), key=lambda v: v.serial) if not inner[v]]
    order = [v for v in order if not _is_constant(v) and not values.place(v)[0].role]
    order = [v for v in order if v.form not in (DEF, "SUBKEY")]
    places = defaultdict(list)
    for position, value in enumerate(order):
        for arg in value.args:
            if values.place(arg)[0].role == "params":
                places[arg, value.form].append(position)
    for found in (found for found in places.values() if len(found) >= _FEWEST_ROUNDS):
        count, period = len(found), found[1] - found[0]
        for start in range(max(found[0] - period + 1, 0), found[0] + 1):
            stretch = order[start : start + count * period]
            pairs = zip(stretch, stretch[period:])
            if len(stretch) == count * period and all(a.form == b.form for a, b in pairs):
                yield [stretch[i : i + period] for i in range(0, len(stretch), period)]


def _stacked(column: list[Value]) -> Value | None:
    """One array with a row for each round."""
    first, count = column[0], len(column)
    if all(value.form == "SUBKEY" for value in column):
        return code(f"jax.random.split({first}, {count})")
    if [value.known for value in column] == list(range(count)):
        return code(f"jnp.arange({count})")
    if any(value.is_python or value.dims != first.dims or value.dims is None for value in column):
        return None
    dims, whole = (count, *(first.dims or ())), first.args[0] if first.index is not None else first
    indices = [value.index if value.args[:1] == (whole,) else None for value in column]
    if whole.size == count and indices in ([*range(count)], [*range(count)][::-1]):
        flip = "[::-1]" * bool(first.index)
        if whole.form == "jnp.unstack(_0)":
            return code(f"{whole.args[0]}{flip}", dims=dims) if flip else whole.args[0]
        if whole.form == "jnp.unstack(_0, axis=_1)" and whole.args[1].form == "1":
            return code(f"{whole.args[0]}.swapaxes(0, 1){flip}", dims=dims)
        return code(f"jnp.stack({whole}){flip}", dims=dims)
    if first.index is not None and first.form == "_0[0]" and whole.form.startswith("lax.scan"):
        return None
    return code(f"jnp.stack([{listed(column)}])", dims=dims)


def _needs_a_number(value: Value) -> bool:
    """Whether a round's number must stay a Python int here, as a bound of a slice must."""
    return "(" in value.form or any(
        f"{a}:" in value.form or f":{a}" in value.form
        for a in (f"_{i}" for i in range(len(value.args)))
    )


def _as_scan(rounds: Rounds, outside: set[Value]) -> dict[Value, Value] | None:
    """What replaces each value of the rounds that is used `outside` them."""
    where = {value: (t, j) for t, members in enumerate(rounds) for j, value in enumerate(members)}
    carried: dict[int, Value] = {}
    sliced: dict[tuple[Value, ...], Value] = {}
    sources: dict[tuple[int, int], object] = {}
    for j, value in enumerate(rounds[0]):
        for k in range(len(value.args)):
            column = [members[j].args[k] for members in rounds]
            at = [where.get(arg) for arg in column]
            if at[0] and at == [(t, at[0][1]) for t in range(len(rounds))]:
                sources[j, k] = rounds[0][at[0][1]]
            elif at[1] and at == [None, *((t, at[1][1]) for t in range(len(rounds) - 1))]:
                first = carried.setdefault(at[1][1], column[0])
                if not values.same(first, column[0]) or first.dims != column[1].dims:
                    return None
                sources[j, k] = at[1][1]
            elif any(at) or any(v in where for v in values.walk(column[1:], _older(rounds))):
                return None
            elif column[0].form != "SUBKEY" and all(values.same(column[0], a) for a in column):
                sources[j, k] = column[0]
            elif (whole := _stacked(column)) and not (
                column[0].is_python and _needs_a_number(value)
            ):
                sources[j, k] = key = tuple(column)
                sliced.setdefault(key, whole)
            else:
                return None
    leaving = [(value, *where[value]) for value in where if value in outside]
    kept = sorted({j for _, t, j in leaving if t < len(rounds) - 1 or j not in carried})
    if not carried or any(rounds[0][j].size or rounds[0][j].is_python for j in kept):
        return None
    carried = dict(sorted(carried.items()))
    (carry, state), (xs, items) = (
        control.parameters("carry", [*carried.values()]),
        control.slices([*sliced.values()]),
    )
    inner: dict[object, Value] = {**dict(zip(carried, state)), **dict(zip(sliced, items))}
    for j, value in enumerate(rounds[0]):
        found = [sources[j, k] for k in range(len(value.args))]
        args = tuple(inner.get(source, source) for source in found)
        inner[value] = dataclasses.replace(value, args=args, name=rounds[1][j].name)  # type: ignore[arg-type]
    later, outputs = ([inner[rounds[0][j]] for j in chosen] for chosen in (carried, kept))
    step = function("step", [carry, xs], bundle([bundle(later), bundle(outputs)]))
    how = "" if sliced else f", length={len(rounds)}"
    last, stacked = control.scan(step, [*carried.values()], [*sliced.values()], len(kept), how)
    control.name_alike(state, later, last)
    rows = {j: _rows(whole, len(rounds)) for j, whole in zip(kept, stacked)}
    changes = {v: rows[j][t] if j in rows else last[[*carried].index(j)] for v, t, j in leaving}
    for old, new in changes.items():
        new.dims, new.dtype, new.tensor, new.op = old.dims, old.dtype, old.tensor, old.op
    return changes


def _older(rounds: Rounds):  # type: ignore[no-untyped-def]
    return lambda value: value.serial < rounds[0][0].serial


def _rows(whole: Value, count: int) -> list[Value]:
    return values.unbundle(code(f"jnp.unstack({whole})", hint="rows"), count)


def _restacked(value: Value) -> Value:
    """Rows that are put together again in order never need to be taken apart."""
    kind, rows = value.form.partition("(")[0], [arg for arg in value.args if not arg.is_python]
    whole = rows[0].args[0] if rows and rows[0].index == 0 else value
    if kind not in ("jnp.stack", "jnp.concatenate") or whole.form != "jnp.unstack(_0)":
        return value
    axis = next((arg.form for arg in value.args if arg.is_python), "0")
    is_whole = [(row.args[:1], row.index) for row in rows] == [
        ((whole,), i) for i in range(whole.size)
    ]
    x, is_matrix = whole.args[0], rows[0].rank == 2
    if not is_whole or (kind, axis) == ("jnp.stack", "0"):
        return x if is_whole else value
    text = (
        f"jnp.moveaxis({x}, 0, {axis})"
        if kind == "jnp.stack"
        else f"jnp.concatenate({x}, axis={axis})"
    )
    if kind != "jnp.stack" and is_matrix and axis in ("0", "1"):
        text = (
            f"{x}.reshape(-1, {x}.shape[2])"
            if axis == "0"
            else f"{x}.swapaxes(0, 1).reshape({x}.shape[1], -1)"
        )
    new = code(text)
    return dataclasses.replace(value, form=new.form, args=new.args)


def _indexed(value: Value) -> Value:
    if value.index is None or value.args[0].hint != "rows" or isinstance(value.index, str):
        return value
    whole = value.args[0]
    position = -1 if value.index == whole.size - 1 else value.index
    return dataclasses.replace(value, form=f"_0[{position}]", args=whole.args, index=None)


def roll(roots: Sequence[Value]) -> list[Value]:
    while True:
        used = values.consumers(roots)
        for rounds in _candidates(roots):
            members = {value for each in rounds for value in each}
            outside = {v for v in members if v in roots or not members.issuperset(used[v])}
            if changes := _as_scan(rounds, outside):
                roots = values.rewrite(roots, changes, _restacked)
                break
        else:
            return values.rewrite(roots, {}, _indexed)
