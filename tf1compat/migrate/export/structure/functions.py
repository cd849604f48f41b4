"""Invocations as functions, from the innermost outwards. Those that are alike share one."""

from __future__ import annotations

import dataclasses
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import Any

from tf1compat.migrate.export import values
from tf1compat.migrate.export.identifiers import identifier, variants
from tf1compat.migrate.export.layout import Definition
from tf1compat.migrate.export.structure import layers
from tf1compat.migrate.export.structure.pieces import Piece, is_computed, is_variable, known_as
from tf1compat.migrate.export.values import Value, bundle, code, given, listed, place, walk

_SMALLEST_SHARED, _SMALLEST_ALONE = 2, 4  # Operations.
_MOST_ARGUMENTS, _MOST_RESULTS = 10, 4
_NEARLY_ALL = 0.7  # A function with this much of its caller would leave only a wrapper.


class _Function:
    """One definition for some pieces, and the arguments of each."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces, self.first = pieces, pieces[0]
        self.arguments: dict[Value, list[Value]] = {}  # By parameter.
        self._inner: dict[Value, Value] = {}  # What stands for the first piece's inputs.
        for role in ("params", "state"):
            self._take_scope(role)
        others = [i for i, value in enumerate(self.first.inputs) if value not in self._inner]
        for position in sorted(others, key=self._rank):
            self._take_input(position)
        self._literals = [*map(self._take_literal, zip(*(piece.literals for piece in pieces)))]

    def _rank(self, position: int) -> tuple[bool, ...]:
        value = self.first.inputs[position]
        is_scope = is_variable(value) and value.dtype is None
        return not is_scope, value.is_python, self._is_drawn_from(value)

    def _is_drawn_from(self, value: Value) -> bool:
        return any(v.form == "SUBKEY" and v.args[0] is value for v in self.first.body)

    def _take_scope(self, role: str) -> None:
        inputs = enumerate(self.first.inputs)
        positions = [i for i, value in inputs if place(value)[0].role == role]
        if len(positions) < 2:
            return
        scopes, keys = zip(*(piece.scope_of(positions) for piece in self.pieces))
        if any(each != keys[0] for each in keys):
            return
        found = {(): given(role, role)}
        self.arguments[found[()]] = [*scopes]
        for position, path in zip(positions, keys[0]):
            old = self.first.inputs[position]
            for end in range(1, len(path) + 1):
                found.setdefault(path[:end], values.member(found[path[: end - 1]], path[end - 1]))
                found[path[:end]].hint = f"{path[end - 1]}_{role}"
            self._inner[old] = new = found[path]
            if path:
                new.dtype, new.name, new.hint = old.dtype, old.name, old.hint

    def _take_input(self, position: int) -> None:
        column = [piece.inputs[position] for piece in self.pieces]
        old, name = column[0], self._name_in_the_source(column)
        if self._is_drawn_from(old):
            column, name = [Value("SUBKEY", (key,)) for key in column], "key"
        elif is_variable(old) and old.dtype is None:
            name = place(old)[0].role
        fallback = "size" if old.is_python else "x"
        name = name or old.name or (old.hint if old.op or is_variable(old) else "") or fallback
        self._inner[old] = given("local", name, is_python=old.is_python)
        self.arguments[self._inner[old]] = column

    def _take_literal(self, column: Sequence[Value]) -> Value:
        forms = [value.form for value in column]
        if len(set(forms)) == 1:
            return column[0]
        for param, other in self.arguments.items():
            if param.is_python and [value.form for value in other] == forms:
                return param
        fallback = "shape" if forms[0][0] == "(" else "size" if forms[0].isdigit() else "setting"
        name = self._name_in_the_source(column) or self._keyword_for(column[0]) or fallback
        param = given("local", name, is_python=column[0].is_python)
        self.arguments[param] = [*column]
        return param

    def _keyword_for(self, literal: Value) -> str:
        user = next(value for value in self.first.body if literal in value.args)
        found = re.search(rf"(\w+)=_{user.args.index(literal)}\b", user.form)
        return found[1] if found else ""

    def _name_in_the_source(self, column: Sequence[Value]) -> str:
        """That of a parameter, or else of a local variable, that holds the value in every call."""
        calls = [piece.invocation for piece in self.pieces]
        spaces = [{**(c.frame.f_locals if c.frame else {}), **c.arguments} for c in calls]
        for name in [*calls[0].arguments, *spaces[0]]:
            if all(known_as(x, {name: space.get(name)}) for x, space in zip(column, spaces)):
                return name
        return ""

    def definition(self, name: str) -> Definition:
        first, literals = self.first, iter(self._literals)
        frame = first.invocation.frame
        local = {} if frame is None else frame.f_locals
        new = {param: param for param in first.bound}

        def inner(arg: Value) -> Value:
            if arg in new:
                return new[arg]
            is_literal = any(arg is each for each in first.literals)
            return next(literals) if is_literal else self._inner[first.inputs[first.input_for(arg)]]

        for value in first.body:
            label = "" if value.is_python else known_as(value, local) or value.name
            new[value] = dataclasses.replace(value, args=(*map(inner, value.args),), name=label)
        return Definition(name, [*self.arguments], bundle([new[x] for x in first.outputs]))

    def calls(self, name: str, scopes: Collection[tuple[str, ...]]) -> dict[Value, Value]:
        """What replaces the outputs of the pieces."""
        changes: dict[Value, Value] = {}
        rows = dict(zip(self.pieces, zip(*self.arguments.values())))
        for stack in layers.stacks(self.pieces, rows, scopes):
            last = stack[-1]
            call = f"{name}({listed(rows.get(last, ()))})"
            outputs = last.outputs
            if len(stack) > 1 and len(outputs) > 1:
                whole, outputs = layers.collecting(name, stack, rows), outputs[:1]
            else:
                whole = layers.loop(name, stack, rows) if len(stack) > 1 else code(call)
            parts = values.unbundle(whole, len(last.outputs))
            whole.serial = max(value.serial for value in last.members)
            whole.path = _shared_start([piece.path for piece in stack])
            if outputs is not last.outputs:
                changes |= layers.collected(parts[1], stack)
            for key in (arg for arg in whole.args if arg.form == "SUBKEY" and arg.path is None):
                key.path = whole.path
            around = next((each.frame for each in whole.path[::-1] if each.frame), None)
            for old, new in zip(outputs, parts):
                new.dims, new.dtype, new.tensor, new.op = old.dims, old.dtype, old.tensor, old.op
                new.name = known_as(old, around.f_locals) if around else ""
                new.hint, new.path, new.serial = old.name or old.hint, whole.path, whole.serial
                changes[old] = new
            if whole.form.startswith(values.LOOP):
                whole.name = whole.args[0].name or whole.args[0].hint or whole.name
        return changes


def _shared_start(paths: Sequence[tuple]) -> tuple:
    columns = itertools.takewhile(lambda column: len(set(column)) == 1, zip(*paths))
    return tuple(column[0] for column in columns)


def _keep_state_together(order: Collection[Value]) -> None:
    """A function that changes several parts of a scope's state returns that scope's."""
    homes: dict[Value, tuple] = {}
    for value in order:
        if value.form.startswith("{_") and value.hint.endswith("_state"):
            parts = [arg for arg in value.args if is_computed(arg)]
            wholes = (part if part.index is None else part.args[0] for part in parts)
            homes[value] = _shared_start([homes.get(each, each.path or ()) for each in wholes])
            if len(parts) > 1 and homes[value]:
                value.path, value.name = homes[value], value.name or value.hint


def _settle_paths(roots: Sequence[Value], entries: Collection[str]) -> None:
    """What no op made belongs with its users, and a part belongs with its whole."""
    used = values.consumers(roots)
    _keep_state_together(used)
    for value in reversed(used):
        if value.form.partition("(")[0] in entries or (value in roots and value.op is None):
            value.path = ()
        elif value.path is None:
            value.path = _shared_start([user.path for user in used[value]])
    for value in used:
        if value.index is not None and is_computed(value):
            value.path = value.args[0].path


def _innermost(roots: Sequence[Value], callers: Sequence[Definition]) -> Iterator[list[Piece]]:
    """Pieces that are alike, and are worth a function. The others join their callers."""
    reached = [set(filter(is_computed, walk([root]))) for root in roots]
    used, free = values.consumers(roots), values.depends(roots, lambda v: v.role == "local")
    inner = [value for value in used if is_computed(value) and value.path]
    outer = {each for value in inner for each in value.path[:-1]}
    # What jax.grad computes again is another call, with a point of its own.
    points = {param for value in used if value.hint == "total" for param in value.params}
    groups: dict[Any, list[Value]] = defaultdict(list)
    for value in (value for value in inner if value.path[-1] not in outer):
        owners = (i for i, own in enumerate(reached) if value in own)
        groups[value.path[-1], free[value] & points, *owners].append(value)
    alike: dict[Hashable, list[Piece]] = defaultdict(list)
    originals: set[Hashable] = set()
    shares, parts = {}, Counter(invocation for invocation, *_ in groups)
    for (invocation, moved, *users), members in groups.items():
        if not any(callers[i].is_update for i in users):
            piece = Piece(invocation, members, used, roots)
            if len(piece.outputs) <= _MOST_RESULTS and piece.can_be_a_call(free):
                alike[piece.shape].append(piece)
                originals.update([piece.shape] * (not moved))
                shares[piece] = len(members) / min(len(reached[i]) for i in users)
        for value in members:
            value.path = value.path[:-1]
    for first, *others in (alike[shape] for shape in alike if shape in originals):
        is_named = first.invocation.is_function or first.invocation.frame is None
        if others and first.size >= _SMALLEST_SHARED + (not first.invocation.is_function):
            yield sorted([first, *others], key=lambda piece: piece.outputs[0].serial)
        elif is_named and not others and first.size >= _SMALLEST_ALONE:
            # A part of a function would not deserve its name.
            yield from [[first]] * (shares[first] < _NEARLY_ALL and parts[first.invocation] == 1)


def _replaced(roots: Sequence[Value], changes: dict[Value, Value]) -> list[Value]:
    """Like `rewrite`, for new values that have old ones among their args."""
    new: dict[Value, Value] = {}
    pending = [*roots]
    while pending:
        value = pending[-1]
        needed = [changes[value]] if value in changes else value.args
        if missing := [arg for arg in needed if arg not in new]:
            pending += missing
        elif pending.pop() not in new:
            args = tuple(new[arg] for arg in needed)
            if value in changes:
                new[value] = args[0]
            else:
                new[value] = value if args == value.args else dataclasses.replace(value, args=args)
    return [new[root] for root in roots]


def outline(
    callers: Sequence[Definition], taken: Collection[str], scopes: Collection[tuple[str, ...]]
) -> list[Definition]:
    """Changes the callers, and returns the functions that they call now, innermost first."""
    roots, found, taken = [each.result for each in callers], [], set(taken)
    locals_ = {value.name for value in walk(roots) if value.dims == ()}
    _settle_paths(roots, {each.name for each in callers})
    while any(value.path for value in walk(roots) if is_computed(value)):
        changes: dict[Value, Value] = {}
        for function in map(_Function, [*_innermost(roots, callers)]):
            if len(function.arguments) <= _MOST_ARGUMENTS:
                wish = identifier(function.first.invocation.name)
                name = next(variants(wish + "_of" * (wish in locals_), taken))
                taken.add(name)
                found.append(function.definition(name))
                changes |= function.calls(name, scopes)
        roots = _replaced(roots, changes)
    for caller, root in zip(callers, roots):
        caller.result = root
    return found
