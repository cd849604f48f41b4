"""Variables as members of nested dicts, and the shortest way to spell a changed dict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from tf1compat.graph.nodes import Operation
from tf1compat.migrate.export import values
from tf1compat.migrate.export.shipped.arrays import nest
from tf1compat.migrate.export.values import Value, code, given, listed, literal, member, place

Path = tuple[str, ...]


def _paths(tree: dict[str, Any], above: Path = ()) -> Iterator[tuple[Operation, Path]]:
    for key, item in tree.items():
        yield from (
            _paths(item, (*above, key)) if isinstance(item, dict) else [(item, (*above, key))]
        )


class Dicts:
    """The layout of `params` or `state`, which gradients and updated values share."""

    def __init__(self, role: str, names: Mapping[Operation, str]) -> None:
        self.root, self.tree = given(role, role), nest({name: op for op, name in names.items()})
        self.paths = dict(_paths(self.tree))
        self._members: dict[tuple[Value, Path], Value] = {}

    def at(self, root: Value, path: Path) -> Value:
        if path and (root, path) not in self._members:
            self._members[root, path] = part = member(self.at(root, path[:-1]), path[-1])
            part.hint += "" if path in self.paths.values() else f"_{root.name}"
        return self._members[root, path] if path else root

    def leaf(self, variable: Operation, root: Value | None = None) -> Value:
        value = self.at(root or self.root, self.paths[variable])
        value.dims, value.dtype = variable.outputs[0].dims, variable.attrs["dtype"].numpy
        return value

    def name_of(self, scope: Value) -> str:
        return "/".join(place(scope)[1])

    def display(self, changes: Mapping[Path, Value], base: Value | None, above: Path = ()) -> Value:
        """The dict at `above`, with these leaves changed and the others as in `base`."""
        inside = {path: x for path, x in changes.items() if path[: len(above)] == above}
        if above in inside:
            return inside[above]
        if not inside and base:
            return self.at(base, above)
        node: Any = self.tree
        for key in above:
            node = node[key]
        everything = [path for path in self.paths.values() if path[: len(above)] == above]
        if inside and len(inside) == len(everything) and (whole := _common_dict(inside, above)):
            return whole
        keys = [key for key in node if any(path[len(above)] == key for path in inside)]
        entries = [f"{literal(k)}: {self.display(inside, base, (*above, k))}" for k in keys]
        rest = [f"**{self.at(base, above)}"] if base and len(keys) < len(node) else []
        hint = f"{above[-1] if above else 'new'}_state" if self.root.role == "state" else ""
        return code(f"{{{', '.join([*rest, *entries])}}}", hint=hint)

    def mapped(self, changes: Mapping[Path, Value]) -> Value | None:
        """As jax.tree.map, if each leaf is the same function of the leaves at its path."""
        first, *others = changes.values()
        shared = set(values.walk([first])) & set(values.walk(others[:1]))
        locals_: dict[Value, Value] = {}

        def body(path: Path, value: Value) -> Value:
            found = {v: place(v) for v in values.walk([value], shared.__contains__)}
            leaves = {v: root for v, (root, at) in found.items() if at == path and v not in shared}
            for root in leaves.values():
                locals_.setdefault(root, given("local", root.name[:1] or "x"))
            kept = {v: v for v in shared if v in found}
            return values.rewrite([value], kept | {v: locals_[r] for v, r in leaves.items()})[0]

        bodies = (body(*pair) for pair in changes.items())
        first = next(bodies)
        if not locals_ or not all(values.same(first, other) for other in bodies):
            return None
        if first.role == "local":
            return next(root for root, local in locals_.items() if local is first)
        for value in values.walk([first], shared.__contains__):
            value.name = value.name if value in shared or value.role else ""
        step = values.function("update", [*locals_.values()], first)
        return code(f"jax.tree.map({step}, {listed(locals_)})") if others else None

    def changed(self, changes: Mapping[Path, Value], base: Value) -> Value:
        is_whole = changes and len(changes) == len(self.paths)
        return (is_whole and self.mapped(changes)) or self.display(changes, base)


def _common_dict(leaves: Mapping[Path, Value], above: Path) -> Value | None:
    """The dict that all of these leaves were taken from, under the same keys."""
    found = set()
    for path, value in leaves.items():
        for key in reversed(path[len(above) :]):
            if value.index != key:
                return None
            value = value.args[0]
        found.add(value)
    return found.pop() if len(found) == 1 else None
