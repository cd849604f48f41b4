"""An unrolled RNN as one lax.scan.

A Python loop leaves a stretch of values that repeats with some period. If each round uses only the
same outer values, its own values, those of the round before, and new inputs, it is a scan.
"""

from __future__ import annotations

import contextlib
import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from tf1compat.migrate.export import values
from tf1compat.migrate.export.emitters import control
from tf1compat.migrate.export.values import DEF, Value, bundle, code, function, listed

_FEWEST_ROUNDS = 4
# A list of values for each round. The last has None for what nothing uses.
Rounds = list[list[Any]]


class _NoScan(Exception):
    pass


def _is_a_step(value: Value) -> bool:
    is_fixed = value.constant is not None or value.is_python or values.place(value)[0].role
    return not is_fixed and value.form not in (DEF, "SUBKEY")


def _last_round(before: list[Value], rest: list[Value]) -> list[Value | None]:
    found: dict[Value, Value | None] = {}
    for old in before:
        alike = (new for new in rest if new.form == old.form and new not in found.values())
        fitting = (v for v in alike if all(found.get(a, b) is b for a, b in zip(old.args, v.args)))
        literals = [arg.is_python for arg in old.args]
        found[old] = next((v for v in fitting if literals == [a.is_python for a in v.args]), None)
    return [*found.values()]


def _evenly_spaced(positions: list[int]) -> Iterator[list[int]]:
    """One cell may run over several sequences."""
    run = positions[:1]
    for position in [*positions[1:], -1]:
        if len(run) > 1 and position - run[-1] != run[1] - run[0]:
            yield from [run] * (len(run) >= _FEWEST_ROUNDS)
            run = []
        run.append(position)


def _candidates(roots: Sequence[Value]) -> Iterator[Rounds]:
    """Stretches in which the same weights come round again and again."""
    inner = values.depends(roots, lambda value: value.role == "local")
    order = sorted((v for v in inner if not inner[v] and _is_a_step(v)), key=lambda v: v.serial)
    places = defaultdict(list)
    for position, value in enumerate(order):
        for arg in value.args:
            if values.place(arg)[0].role == "params":
                places[arg, value.form].append(position)
    for found in (run for uses in places.values() for run in _evenly_spaced(uses)):
        period = found[1] - found[0]
        for start in range(max(found[0] - period + 1, 0), found[0] + 1):
            end = start + (len(found) - 1) * period
            pairs = zip(order[start:end], order[start + period : end])
            if end < len(order) and all(a.form == b.form for a, b in pairs):
                rounds: Rounds = [order[i : i + period] for i in range(start, end, period)]
                yield [*rounds, _last_round(rounds[-1], order[end : end + 2 * period])]


def batch_major(step: Value) -> Value | None:
    """The array of shape [batch, time, ...] of which this is one time step."""
    is_squeezed = step.form == "jnp.squeeze(_0, axis=_1)" and step.args[1].form == "1"
    part = step.args[0] if is_squeezed else step
    if not isinstance(part.index, int):
        return None
    whole = part.args[0]
    is_cut = whole.form.startswith("jnp.split(" if is_squeezed else "jnp.unstack(_0, axis")
    return whole.args[0] if is_cut and whole.args[-1].form == "1" else None


def _stacked(column: Sequence[Value], user: Value) -> Value:
    """One array with a row for each round."""
    first, count = column[0], len(column)
    if all(value.form == "SUBKEY" for value in column):
        return code(f"jax.random.split({first}, {count})")
    # A traced number can be an operand or an index, but no size and no bound of a slice.
    if [value.form for value in column] == [*map(str, range(count))]:
        if not re.search(r"\(|_\d+:|:_\d+", user.form):
            return code(f"jnp.arange({count})")
    if first.dims is None or any(x.is_python or x.dims != first.dims for x in column):
        raise _NoScan
    parts = [x.args[0] if batch_major(x) and x.index is None else x for x in column]
    dims, whole = (count, *first.dims), first if parts[0].index is None else parts[0].args[0]
    indices = [part.index if part.args[:1] == (whole,) else None for part in parts]
    if whole.size != count or indices not in ([*range(count)], [*range(count)][::-1]):
        return code(f"jnp.stack([{listed(column)}])", dims=dims, hint="inputs")
    text = f"jnp.stack({whole})"
    if whole.form == "jnp.unstack(_0)":
        text = f"{whole.args[0]}"
    elif sequences := batch_major(first):
        text = f"{sequences}.swapaxes(0, 1)"
    return code(text + "[::-1]" * bool(indices[0]), dims=dims, hint="inputs")


class _Scan:
    def __init__(self, rounds: Rounds) -> None:
        self.rounds, self.count = rounds, len(rounds)
        self.where = {v: (t, j) for t, each in enumerate(rounds) for j, v in enumerate(each) if v}
        self.carried: dict[int, Value] = {}  # The first value for a place in the round.
        self.sliced: dict[tuple[Value, ...], Value] = {}
        self.sources = [
            [self._source(j, k) for k in range(len(value.args))]
            for j, value in enumerate(rounds[0])
        ]
        self.carried = dict(sorted(self.carried.items()))

    def _source(self, j: int, k: int) -> Any:
        """Where argument k of a round's value j comes from: a value, or a key of either dict."""
        column = tuple(each[j].args[k] for each in self.rounds if each[j])
        at, first = [self.where.get(arg) for arg in column], column[0]
        if at[0] and at == [(t, at[0][1]) for t in range(len(at))]:
            return first
        if at[1] and at == [None, *((t, at[1][1]) for t in range(len(at) - 1))]:
            is_one = values.same(self.carried.setdefault(at[1][1], first), first)
            if is_one and first.dims and first.dims[1:] == (column[1].dims or [0])[1:]:
                return at[1][1]
        behind = values.walk(column, lambda value: value.serial < self.rounds[0][0].serial)
        if any(value in self.where for value in behind):
            raise _NoScan
        if first.form != "SUBKEY" and all(values.same(first, arg) for arg in column):
            return first
        if len(column) < self.count:
            raise _NoScan
        self.sliced.setdefault(column, _stacked(column, self.rounds[0][j]))
        return column

    def changes(self, outside: set[Value]) -> dict[Value, Value]:
        """What replaces each value of the rounds that is used `outside` them."""
        template, carried, sequences = self.rounds[0], self.carried, [*self.sliced.values()]
        leaving = [(value, t, j) for value, (t, j) in self.where.items() if value in outside]
        kept = sorted({j for _, t, j in leaving if t < self.count - 1 or j not in carried})
        if not carried or any(template[j].size for j in kept):
            raise _NoScan
        carry, state = control.parameters("carry", [*carried.values()])
        xs, items = control.slices(sequences)
        inner: dict[Any, Value] = {**dict(zip(carried, state)), **dict(zip(self.sliced, items))}
        for value, second, sources in zip(template, self.rounds[1], self.sources):
            args = tuple(inner.get(source, source) for source in sources)
            inner[value] = dataclasses.replace(value, args=args, name=second.name)
        later, outputs = ([inner[template[j]] for j in chosen] for chosen in (carried, kept))
        step = function("step", [carry, xs], bundle([bundle(later), bundle(outputs)]))
        how = "" if sequences else f", length={self.count}"
        last, stacked = control.scan(step, [*carried.values()], sequences, len(kept), how)
        control.name_alike(state, later, last)
        finals = dict(zip(carried, last))
        wholes = (code(f"jnp.unstack({whole})", hint="rows") for whole in stacked)
        rows = {j: values.unbundle(whole, self.count) for j, whole in zip(kept, wholes)}
        changes = {value: rows[j][t] if j in rows else finals[j] for value, t, j in leaving}
        for old, new in changes.items():
            new.dims, new.dtype, new.tensor, new.op = old.dims, old.dtype, old.tensor, old.op
        return changes


def _restacked(value: Value) -> Value:
    """Rows that are put together again in order never need to be taken apart."""
    kind, rows = value.form.partition("(")[0], [arg for arg in value.args if not arg.is_python]
    whole = rows[0].args[0] if rows and rows[0].index == 0 else value
    if kind not in ("jnp.stack", "jnp.concatenate") or whole.form != "jnp.unstack(_0)":
        return value
    if [(row.args[:1], row.index) for row in rows] != [((whole,), i) for i in range(whole.size)]:
        return value
    if len(re.findall(r"_\d", value.form)) != len(value.args) or len(value.args) > len(rows) + 1:
        return value  # A row comes twice, or there are numbers among them.
    x, axis = whole.args[0], next((arg.form for arg in value.args if arg.is_python), "0")
    if kind == "jnp.stack":
        text = f"{x}" if axis == "0" else f"jnp.moveaxis({x}, 0, {axis})"
    elif rows[0].rank == 2 and axis == "1":
        text = f"{x}.swapaxes(0, 1).reshape({x}.shape[1], -1)"
    else:
        text = f"jnp.concatenate({x}, axis={axis})"
    new = code(text)
    return dataclasses.replace(value, form=new.form, args=new.args)


def _time_major(value: Value) -> Value:
    """All the time steps of an array, stacked in order."""
    is_stack = re.fullmatch(r"jnp\.stack\(\[[_\d, ]+\]\)", value.form)
    if not is_stack or value.form.count("_") != len(value.args):
        return value
    if not all(batch_major(step) and step.dims is not None for step in value.args):
        return value
    with contextlib.suppress(_NoScan):
        new = _stacked(value.args, value)
        return dataclasses.replace(value, form=new.form, args=new.args)
    return value


def _indexed(value: Value) -> Value:
    if not isinstance(value.index, int) or value.args[0].hint != "rows":
        return value
    whole = value.args[0]
    position = -1 if value.index == whole.size - 1 else value.index
    return dataclasses.replace(value, form=f"_0[{position}]", args=whole.args, index=None)


def _rolled_once(roots: Sequence[Value]) -> list[Value] | None:
    used = values.consumers(roots)
    for rounds in _candidates(roots):
        try:
            scan = _Scan(rounds)
            outside = {v for v in scan.where if v in roots or not scan.where.keys() >= {*used[v]}}
            return values.rewrite(roots, scan.changes(outside), _restacked)
        except _NoScan:
            continue
    return None


def roll(roots: Sequence[Value]) -> list[Value]:
    while rolled := _rolled_once(roots):
        roots = rolled
    # Some RNNs are scans in the graph already, between a stack and an unstack.
    roots = values.rewrite(roots, {}, lambda value: _restacked(_time_major(value)))
    return values.rewrite(roots, {}, _indexed)
