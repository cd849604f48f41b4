"""Passes over the whole program, between lowering and layout."""

from __future__ import annotations

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from tf1compat.migrate.export import rolling, sizes, values
from tf1compat.migrate.export.dicts import Path
from tf1compat.migrate.export.identifiers import identifier, variants
from tf1compat.migrate.export.values import ALIAS, Value, code, literal, walk

_MAKERS = ("jnp.zeros(", "jnp.ones(", "jnp.full(", "jax.random.", "truncated_normal(")
_PRODUCTS = (
    "_0 @ _1",
    "dense(",
    "conv(",
    "conv2d(",
    "conv2d_transpose(",
    "lstm_cell(",
    "gru_cell(",
)


_IDLE = {("_0 ** _1", "1.0"), ("_0 - _1", "0.0")}  # With such a second operand.


def _simplified(value: Value) -> Value:
    if value.form == ALIAS or (value.args[1:] and (value.form, value.args[1].form) in _IDLE):
        inner = value.args[0]
        is_fixed = inner.role or isinstance(inner.index, str)
        inner.name = inner.name if is_fixed else inner.name or value.name
        return inner
    if value.form == "_0.swapaxes(0, 1)" and value.args[0].form == value.form:
        return value.args[0].args[0]
    if value.form == "_0.shape[0]" and (sequences := rolling.batch_major(value.args[0])):
        return dataclasses.replace(value, args=(sequences,))
    return value


def simplify(roots: Sequence[Value]) -> list[Value]:
    return values.rewrite(roots, {}, _simplified)


def raise_problems(roots: Sequence[Value]) -> None:
    problems = {str(value.problem): value.problem for value in walk(roots) if value.problem}
    if problems:
        raise type(next(iter(problems.values())))("\n".join(problems))


def open_batch_size(roots: Sequence[Value], weights: Collection[object]) -> list[Value]:
    """Where a graph fixed the size of its batch, arrays that start with it follow the input."""
    inputs = sorted(
        (v for v in walk(roots) if v.role == "input" and v.dims and not v.is_python),
        key=lambda v: v.serial,
    )
    size = inputs[0].dims[0] if inputs and inputs[0].dims else None
    if not size or size == 1:
        return list(roots)

    used, data = values.consumers(roots), values.depends(roots, lambda v: v.role == "input")

    def meets_its_like(value: Value) -> bool:
        """As weights for the steps of all sequences do, which have a multiple of the batch."""
        operands = (arg for user in used.get(value, ()) for arg in user.args)
        return any(data[arg] and arg.dims == value.dims for arg in operands)

    def opened(value: Value) -> Value:
        dims = value.dims
        if not dims or not dims[0] or None in dims or not value.form.startswith(_MAKERS):
            return value
        if dims[0] % size or not (dims[0] == size or meets_its_like(value)):
            return value
        if dims in weights and dims != inputs[0].dims and len(dims) < 2:
            if not meets_its_like(value):
                return value
        rows = f"{inputs[0]}.shape[0]" + f" * {dims[0] // size}" * (dims[0] != size)
        shape = code(f"({values.listed([code(rows), *dims[1:]])})")
        args = tuple(shape if arg.form == literal(dims).form else arg for arg in value.args)
        return dataclasses.replace(value, args=args)

    return values.rewrite(roots, {}, opened)


def count_draws(roots: Sequence[Value], subkeys: Collection[Value]) -> int:
    """How many of these keys are sure to be drawn from, by a function of jax.random."""

    def is_unsure(value: Value) -> bool:
        return value.form == values.DEF or " if " in value.form or "glorot" in value.form

    return len(set(subkeys).intersection(walk(roots, is_unsure)))


def is_fixed_dropout(value: Value) -> bool:
    return value.form.startswith("dropout(") and value.args[2].constant is not None


def is_training_batch_norm(value: Value) -> bool:
    return value.form.startswith("batch_norm(") and value.args[3].form == "True"


def with_switch(result: Value, training: Value, is_averaged: bool) -> Value:
    """Dropout, and batch norm if its averages are kept, as layers that act only in training."""

    def switched(value: Value) -> Value:
        if is_fixed_dropout(value):
            form, args = f"{value.form[:-1]}, training=_{len(value.args)})", (*value.args, training)
        elif is_averaged and is_training_batch_norm(value):
            form, args = value.form, (*value.args[:3], training, *value.args[4:])
        else:
            return value
        return dataclasses.replace(value, form=form, args=args)

    return values.rewrite([result], {}, switched)[0]


def number_keys(roots: Sequence[Value]) -> None:
    """Each key is split once, into as many keys as are drawn from it."""
    drawn = defaultdict(list)
    for value in values.in_order(roots):
        if value.form == "SUBKEY":
            drawn[value.args[0]].append(value)
    for key, subkeys in drawn.items():
        keys = code(f"jax.random.split({key}, {len(subkeys)})", name="keys")
        for number, subkey in enumerate(subkeys):
            subkey.form, subkey.index = f"_0[{number}]", number
            subkey.args = (keys,)
        if len(subkeys) == 1:
            subkeys[0].form, subkeys[0].args, subkeys[0].index = ALIAS, (key,), None


def gather_penalties(roots: Sequence[Value], params: Value, paths: Collection[Path]) -> list[Value]:
    """A sum with the same term for every weight of some name, as a sum over those weights."""
    weight = values.given("local", "w")

    def gathered(total: Value) -> Value:
        alike: dict[Value, dict[Value, Path]] = defaultdict(dict)
        is_plain = total.form.startswith("sum([") and total.form.count(",") == len(total.args)
        for term in total.args if is_plain else ():
            used = walk([term], lambda value: isinstance(value.index, str))
            sources = [v for v in used if v.role or isinstance(v.index, str)]
            if len(sources) == 1 and values.place(sources[0])[0] is params:
                (body,) = values.rewrite([term], {sources[0]: weight})
                rule = next((rule for rule in alike if values.same(rule, body)), body)
                alike[rule][term] = values.place(sources[0])[1]
        for rule, terms in alike.items():
            names = dict.fromkeys(path[-1] for path in terms.values())
            if len(terms) > 2 and sorted(terms.values()) == sorted(
                p for p in paths if p[-1] in names
            ):
                for value in walk([rule], lambda value: value is weight):
                    value.name, value.path = value.name * bool(value.role), total.path
                each = values.function("penalty", [weight], rule)
                leaves = f"leaves_named({params}, [{values.listed(names)}])"
                rest = [term for term in total.args if term not in terms]
                penalty = code(f"sum(map({each}, {leaves}))", name="regularization", dims=())
                new = code(" + ".join(map(format, [*rest, penalty])))
                return dataclasses.replace(total, form=new.form, args=new.args)
        return total

    return values.rewrite(roots, {}, gathered)


def give_layers_lines(roots: Sequence[Value]) -> None:
    learned = values.depends(roots, lambda value: value.role == "params")
    for value in walk(roots):
        for arg in value.args if value.form.startswith(_PRODUCTS) else ():
            is_weight = values.place(arg)[0].role == "params" or not learned[arg]
            if (
                not is_weight
                and arg.op
                and any(values.place(a)[0].role == "params" for a in value.args)
            ):
                arg.name = arg.name or arg.hint


def file_constants(roots: Sequence[Value]) -> dict[str, np.ndarray]:
    """Arrays that are too long for the source are read from a file."""
    filed: dict[str, np.ndarray] = {}
    for value in walk(roots):
        if value.role == "constant":
            name = next(variants(identifier(value.name or value.hint), filed))
            filed[name], value.form, value.name = value.constant, f"CONSTANTS[{name!r}]", ""
    return filed


def add_probes(roots: Sequence[Value], nudges: Mapping[Value, Value]) -> list[Value]:
    """Add a zero to the results of these look-ups, for a gradient to be taken at."""
    by_serial = {rows.serial: nudge for rows, nudge in nudges.items()}

    def probed(rows: Value) -> Value:
        if rows.serial not in by_serial:
            return rows
        total = dataclasses.replace(rows, name="") + by_serial[rows.serial]
        comment = "The nudge is zero. Its gradient has the embedding's, a row for each look-up."
        return dataclasses.replace(rows, form=total.form, args=total.args, comment=comment)

    return values.rewrite(roots, {}, probed)


def zeros_for(rows: Value) -> Value:
    table, ids = rows.args[:2]
    if rows.form != "_0[_1]" or not table.dims or None in table.dims[1:]:
        return code(
            f"jnp.zeros({sizes.static(sizes.shape_of(rows))}, dtype={values.type_name(rows.dtype)})"
        )
    shape = code(f"(*{ids}.shape, {values.listed(table.dims[1:])})")
    return code(f"jnp.zeros({shape}, dtype={values.type_name(rows.dtype)})", hint="nudge")
