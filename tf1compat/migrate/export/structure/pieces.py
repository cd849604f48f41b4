"""What one invocation computed, cut out of the graph of Values."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.migrate.export import values
from tf1compat.migrate.export.calls import Invocation
from tf1compat.migrate.export.values import Value, place, walk


def is_literal(value: Value) -> bool:
    return (value.is_python or value.constant is not None) and not value.args and not value.role


def is_variable(value: Value) -> bool:
    """A variable, or a scope of them."""
    return place(value)[0].role in ("params", "state")


def is_computed(value: Value) -> bool:
    return not (value.role or value.is_python or is_variable(value) or is_literal(value))


def known_as(value: Value, names: Mapping[str, Any]) -> str:
    """The Python variable that holds this tensor or this number."""
    for name, thing in names.items():
        while isinstance(thing, Tensor) and thing.op.type == "Identity":
            if thing is value.tensor:
                break
            thing = thing.op.inputs[0]
        if thing is value.tensor is not None:
            return name
        if is_literal(value) and isinstance(thing, int | float) and repr(thing) == value.form:
            return name
    return ""


class Piece:
    """Pieces with equal `shape` differ only in their `inputs` and their `literals`."""

    def __init__(
        self,
        invocation: Invocation,
        members: Collection[Value],
        used: Mapping[Value, list[Value]],
        roots: Collection[Value],
    ) -> None:
        self.invocation, self.members = invocation, set(members)
        self.path = next(iter(members)).path[:-1]

        def leaves(value: Value) -> bool:
            users = (user for user in used[value] if user not in self.members)
            return value in roots or any(not user.is_python or leaves(user) for user in users)

        self.outputs = sorted(filter(leaves, members), key=lambda v: (v.dtype is None, -v.serial))
        self._used, self._roots = used, roots
        self.bound = {param for value in members for param in value.params}
        self._at_hand = {*members, *(arg for value in members for arg in value.args)}
        self.body = [v for v in walk(self.outputs, self._is_outside) if not self._is_outside(v)]
        self.inputs: list[Value] = []
        self.literals: list[Value] = []
        self.shape: Hashable = invocation.kind, *self._described()
        # Calls, loops and sums count. The parts of their results, and keys, do not.
        self.size = sum(v.index is None and v.form != "SUBKEY" for v in members)

    def _is_outside(self, value: Value) -> bool:
        """A size is worked out again inside, if the array that it measures is there."""
        if not value.is_python or value.role or not value.args:
            return value not in self.members
        return not all(a.is_python or a in self._at_hand or is_variable(a) for a in value.args)

    def input_for(self, value: Value) -> int:
        for position, other in enumerate(self.inputs):
            if other is value or (value.is_python and values.same(value, other)):
                return position
        self.inputs.append(value)
        return len(self.inputs) - 1

    def _described(self) -> Iterator[Hashable]:
        numbers = {value: number for number, value in enumerate(self.body)}
        for value in self.body:
            numbers |= {param: -len(numbers) - i for i, param in enumerate(value.params)}
        for value in self.body:
            yield value.form, value.size, *map(numbers.get, value.params)
            for arg in value.args:
                if arg in numbers:
                    yield numbers[arg]
                elif is_literal(arg):
                    self.literals.append(arg)
                    yield "literal"
                else:
                    yield (
                        self.input_for(arg),
                        arg.is_python,
                        is_variable(arg) and place(arg)[0].role,
                    )
        yield from map(numbers.get, self.outputs)

    def can_be_a_call(self, free: Mapping[Value, frozenset[Value]]) -> bool:
        """All inputs must be there before any output is needed. `free` has loops' variables."""
        if not self.members.isdisjoint(walk(self.inputs)):
            return False
        needed = frozenset().union(*(free[value] for value in self.inputs))
        for output in self.outputs:
            users = (user for user in self._used[output] if user not in self.members)
            is_inside = free[output] == needed or all(needed <= free[user] for user in users)
            if not is_inside or output.form == values.DEF or free[output] & self.bound:
                return False
        return needed.isdisjoint(self.bound)

    def is_only_for(self, other: Piece) -> bool:
        """Whether nothing but the other piece needs its first output."""

        def goes_there(value: Value) -> bool:
            users = (user for user in self._used[value] if user not in other.members)
            return value not in self._roots and all(u.is_python and goes_there(u) for u in users)

        return goes_there(self.outputs[0])

    def only_user(self, output: Value) -> Value | None:
        users = {user for user in self._used[output] if user not in self.members}
        return users.pop() if len(users) == 1 and output not in self._roots else None

    def scope_of(self, positions: Sequence[int]) -> tuple[Value, list[tuple[str, ...]]]:
        """The innermost dict that has these inputs, and their keys below it."""
        paths, scope = [place(self.inputs[i])[1] for i in positions], self.inputs[positions[0]]
        while any(path[: len(place(scope)[1])] != place(scope)[1] for path in paths):
            scope = scope.args[0]
        return scope, [path[len(place(scope)[1]) :] for path in paths]
