"""Layers with numbered scopes as a loop over those scopes, so that depth follows the parameters."""

from __future__ import annotations

import dataclasses
import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from tf1compat.migrate.export import values
from tf1compat.migrate.export.identifiers import identifier, variants
from tf1compat.migrate.export.layout import Definition
from tf1compat.migrate.export.structure.pieces import Piece
from tf1compat.migrate.export.values import Value, code, given, listed, literal, place, walk

Rows = Mapping[Piece, Sequence[Value]]  # The arguments of each call.


def _split(key: str) -> tuple[str, str]:
    stem = key.rstrip("0123456789")
    return stem, key[len(stem) :]


def _scope_in(row: Sequence[Value]) -> tuple[str, ...]:
    root, path = place(row[0]) if row else (None, ())
    return path if root and root.role == "params" and path and _split(path[-1])[1] else ()


def _follows(before: Piece, after: Piece, rows: Rows) -> bool:
    """Whether it takes the next scope and the last result, and otherwise the same."""
    old, new = _scope_in(rows.get(before, ())), _scope_in(rows.get(after, ()))
    if not (old and new) or not before.is_only_for(after):
        return False
    stem, number = _split(old[-1])
    pairs = [*zip(rows[before], rows[after])][1:]
    others = [(a, b) for a, b in pairs if b is not before.outputs[0]]
    return (
        new == (*old[:-1], f"{stem}{int(number) + 1}")
        and len(others) == len(pairs) - 1
        and all(_is_next(a, b, len(before.outputs) > 1) for a, b in others)
    )


def _is_next(a: Value, b: Value, is_collecting: bool) -> bool:
    """Whether a loop can give one layer the first, and the next layer the second."""
    if is_collecting:
        is_part = isinstance(a.index, int) and a.args == b.args and b.index == a.index + 1
        return is_part or values.same(a, b)
    return values.same(a, b) or (_is_key(a) and a.args == b.args)


def _is_collected(stack: Sequence[Piece], rows: Rows) -> bool:
    """Whether each layer's other result, such as attention's cache, just goes into one stack."""
    if len(stack[0].outputs) == 1:
        return True
    users = {piece.only_user(piece.outputs[1]) for piece in stack}
    user, seconds = users.pop(), tuple(piece.outputs[1] for piece in stack)
    if users or len(stack[0].outputs) > 2 or not user or not user.form.startswith("jnp.stack(["):
        return False
    return tuple(arg for arg in user.args if not arg.is_python) == seconds and all(
        first.args[0].size == len(stack) for first in _per_layer(stack, rows).values()
    )


def _per_layer(stack: Sequence[Piece], rows: Rows) -> dict[int, Value]:
    """By position, the first layer's arguments that are its part of a tuple."""
    pairs = [*enumerate(zip(rows[stack[0]], rows[stack[1]]))][1:]
    return {i: a for i, (a, b) in pairs if b is not stack[0].outputs[0] and not values.same(a, b)}


def _is_key(value: Value) -> bool:
    """One that was made for this call, and is thus drawn from nowhere else."""
    return value.form == "SUBKEY" and value.path is None


def _carried(stack: Sequence[Piece], rows: Rows) -> set[int]:
    return {rows[b].index(a.outputs[0]) for a, b in itertools.pairwise(stack)}


def stacks(
    pieces: Sequence[Piece], rows: Rows, scopes: Collection[tuple[str, ...]]
) -> Iterator[list[Piece]]:
    """Pieces that one loop can stand for, and single ones."""
    chains: list[list[Piece]] = []
    for piece in pieces:
        if chains and _follows(chains[-1][-1], piece, rows):
            chains[-1].append(piece)
        else:
            chains.append([piece])
    for chain in chains:
        *above, key = _scope_in(rows.get(chain[0], ())) or [""]
        numbered = re.compile(re.escape(_split(key)[0]) + r"\d+")
        count = sum([*path[:-1]] == above and bool(numbered.fullmatch(path[-1])) for path in scopes)
        is_whole = count == len(chain) and len(_carried(chain, rows)) == 1
        is_whole = is_whole and _is_collected(chain, rows)
        yield from [chain] if is_whole else ([piece] for piece in chain)


def loop(name: str, stack: Sequence[Piece], rows: Rows) -> Value:
    """`printing` makes a `for` statement of this."""
    (carried,), (scope, *rest) = _carried(stack, rows), rows[stack[0]]
    arguments = [f"jax.random.fold_in({x}, i)" if _is_key(x) else f"{x}" for x in rest]
    start, arguments[carried - 1] = rest[carried - 1], "CARRIED"
    layers = f"numbered({scope.args[0]}, {literal(_split(str(scope.index))[0])})"
    head = f"(i, layer), enumerate({layers})" if any(map(_is_key, rest)) else f"layer, {layers}"
    return code(f"{values.LOOP}({start}, {head}, {name}(layer, {', '.join(arguments)}))")


def collecting(name: str, stack: Sequence[Piece], rows: Rows) -> Value:
    """The last layer's first result, and a list of every layer's second."""
    (carried,), row, own = _carried(stack, rows), rows[stack[0]], _per_layer(stack, rows)
    params = {i: given("local", "x" if i == carried else "part") for i in (carried, *own)}
    params = {0: given("local", "layer")} | params
    call = code(
        f"{name}({listed(params.get(i, x) for i, x in enumerate(row))})",
    )
    call.path = ()
    step = (
        name
        if [*params] == [*range(len(row))]
        else values.function("step", [*params.values()], call)
    )
    layers = f"numbered({row[0].args[0]}, {literal(_split(str(row[0].index))[0])})"
    return code(
        f"through({step}, {layers}, {row[carried]}, {listed(x.args[0] for x in own.values())})"
    )


def collected(results: Value, stack: Sequence[Piece]) -> dict[Value, Value]:
    """What replaces the stacking of the layers' second results."""
    old = stack[0].only_user(stack[0].outputs[1])
    assert old is not None
    results.hint, results.path = f"{stack[0].outputs[1].name or 'result'}s", results.args[0].path
    rest = re.sub(
        r"_(\d+)", lambda slot: format(old.args[int(slot[1])]), old.form.partition("]")[2]
    )
    new = code(f"jnp.stack({results}{rest}")
    return {old: dataclasses.replace(old, form=new.form, args=new.args)}


def _entries(display: Value) -> dict[str, Value]:
    tree = values.parsed(display.form)
    parts = [display.args[values.slot(x) or 0] for x in (*tree.keys, *tree.values)]  # type: ignore[attr-defined]
    keys, items = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    return {values.parsed(key.form).value: item for key, item in zip(keys, items)}  # type: ignore[attr-defined]


def repeated(tree: Value, key: Value, found: list[Definition]) -> Value:
    """A dict of initializers. Layers that start alike come from a function, added to `found`."""
    used = values.consumers([tree])

    def is_apart(layer: Value) -> bool:
        inside = {value for value in walk([layer]) if value is not key and not value.is_python}
        return all(inside.issuperset(used[value]) for value in inside - {layer})

    def from_one_function(stem: str, names: list[str], layer: Value) -> dict[str, str]:
        own, is_random = given("local", "key"), key in walk([layer])
        taken = {"init_params", "init_state", *(each.name for each in found)}
        init = next(variants(identifier(f"init_{stem}"), taken))
        (body,) = values.rewrite([layer], {key: own})
        found.append(Definition(init, [own] * is_random, body))
        if not is_random:
            return {name: f"{literal(name)}: {init}()" for name in names}
        arguments = f"{listed([stem, len(names)])} {init}, {Value('SUBKEY', (key,))}"
        return dict.fromkeys(names, "") | {names[0]: f"**repeat({arguments})"}

    def rolled(display: Value) -> Value:
        if not display.form.startswith("{_") or "**" in display.form:
            return display
        entries, stems = _entries(display), defaultdict(list)
        for name in entries:
            stems[_split(name)[0]].append(name)
        parts: dict[str, str] = {}
        for stem, names in stems.items():
            layers = [entries[name] for name in names]
            is_stack = len(names) > 1 and names == [f"{stem}{i}" for i in range(len(names))]
            if is_stack and layers[0].form[0] == "{" and all(map(is_apart, layers)):
                if all(values.same(layers[0], other, up_to_keys=True) for other in layers[1:]):
                    parts |= from_one_function(stem, names, rolled(layers[0]))
        each = (
            parts[n] if n in parts else f"{literal(n)}: {rolled(x)}" for n, x in entries.items()
        )
        listing = [*filter(None, each)]
        is_alone = len(listing) == 1 and listing[0].startswith("**")
        return code(listing[0][2:] if is_alone else f"{{{', '.join(listing)}}}")

    return rolled(tree)
