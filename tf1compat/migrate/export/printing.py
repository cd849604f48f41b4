"""Values as the lines of a function, in the layout that ruff gives them."""

from __future__ import annotations

import ast
import copy
import json
import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from tf1compat.migrate.export.identifiers import identifier, variants
from tf1compat.migrate.export.values import (
    DEF,
    LOOP,
    Value,
    depends,
    in_order,
    parsed,
    place,
    slot,
    walk,
)

WIDTH = 88
_MOST_UNPACKED = 8
_LONGEST_ENTRY = 56
_INFERS_TYPE = ("array", "arange", "full")
_DEFAULTS = {"nudge": "=0.0", "switch": "=False"}
_MOVING = re.compile(r"_0\.(reshape|swapaxes|transpose|astype)\(")
_SIMPLE_POWER = re.compile(r"(?<![\w.\])])(-?[\w.]+) \*\* (-?[\w.]+)(?![\w.\[(])")


class _Spelling(ast.NodeTransformer):
    """Fills the slots of a form. Without 64 bits, it leaves out types that go without saying."""

    def __init__(self, args: Sequence[ast.expr], is_wide: bool) -> None:
        self.args, self.is_wide = args, is_wide

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return node if (position := slot(node)) is None else self.args[position]

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, str):
            text = json.dumps(node.value, ensure_ascii=not node.value.isprintable())
            return ast.Name(text.replace("*", r"\x2a"))
        return ast.Name(repr(node.value).replace("e+", "e")) if type(node.value) is float else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if not self.is_wide:
            node.attr = re.sub(r"^(float|u?int)64$", r"\g<1>32", node.attr)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        usual = ["float32"] + ["int32"] * (getattr(node.func, "attr", "") in _INFERS_TYPE)
        if not self.is_wide:
            kinds = {k: getattr(k.value, "attr", "") for k in node.keywords if k.arg == "dtype"}
            node.keywords = [k for k in node.keywords if kinds.get(k) not in usual]
        return node


def _text(node: ast.AST) -> str:
    return _SIMPLE_POWER.sub(r"\1**\2", ast.unparse(node))


def _entries(node: ast.AST) -> tuple[str, list[tuple[str, Any]], str] | None:
    """For what can be spread over lines: its opening, its entries with their labels, its end."""
    if isinstance(node, ast.Dict):
        labels = ["**" if key is None else f"{_text(key)}: " for key in node.keys]
        return "{", list(zip(labels, node.values)), "}"
    if isinstance(node, ast.Call) and (node.args or node.keywords):
        named = [(f"{k.arg}=" if k.arg else "**", k.value) for k in node.keywords]
        return _text(ast.Call(node.func, [], []))[:-1], [*(("", x) for x in node.args), *named], ")"
    if isinstance(node, ast.Tuple | ast.List):
        opening, closing = "()" if isinstance(node, ast.Tuple) else "[]"
        return opening, [("", item) for item in node.elts], closing
    return None


def wrapped(before: str, node: ast.AST, after: str, indent: str) -> list[str]:
    text = _text(node)
    if before == "return " and isinstance(node, ast.Tuple) and len(node.elts) > 1:
        text = text[1:-1]
    line, parts = indent + before + text + after, _entries(node)
    if len(line) <= WIDTH or (parts is None and (after or len(indent + text) + 4 > WIDTH)):
        return [line]
    if parts is None:
        return [f"{indent}{before}(", f"{indent}    {text}", f"{indent})"]
    together = f"{indent}    {', '.join(label + _text(x) for label, x in parts[1])}"
    if isinstance(node, ast.Call) and len(together) <= WIDTH:
        return [indent + before + parts[0], together, indent + parts[2] + after]
    inner = (line for label, x in parts[1] for line in wrapped(label, x, ",", indent + "    "))
    return [indent + before + parts[0], *inner, indent + parts[2] + after]


def commented(comment: str, indent: str) -> list[str]:
    return [f"{indent}# {line}" for line in textwrap.wrap(comment, WIDTH - len(indent) - 2)]


def _is_cheap(value: Value) -> bool:
    """Whether it is better repeated than named."""
    is_short = value.is_python and all(
        arg.is_python or ".shape" in value.form for arg in value.args
    )
    is_short = is_short and (
        len(value.form) < 24 or value.form.removeprefix("config.").isidentifier()
    )
    return value.index is not None or value.role == "constant" or is_short


def _is_deep_scope(value: Value) -> bool:
    return value.dtype is None and len(place(value)[1]) > 1


class Body:
    """The statements of one function. `outer` has the names of the functions around it."""

    def __init__(
        self,
        params: Sequence[Value],
        result: Value,
        outer: Mapping[Value, str],
        reserved: Collection[str],
        is_wide: bool,
    ) -> None:
        self.params, self.result, self.reserved, self.is_wide = params, result, reserved, is_wide
        seen = walk([result], outer.__contains__)
        self.names = {value: outer[value] for value in seen if value in outer}
        self.holders: dict[str, Value | None] = dict.fromkeys(self.names.values())
        self.members = self._members()
        self.parts: dict[Value, dict[Any, Value]] = {}
        self.uses: Counter[Value] = Counter([result])
        self._count_uses()
        self.last_use: dict[Value, int] = {}

    def _members(self) -> list[Value]:
        """What this function computes: not what needs a nested one's parameters, or a branch."""
        reached = walk([self.result], lambda v: v in self.names or (v.form == DEF and not v.params))
        inner = {param for value in reached for param in value.params}
        nested = depends([self.result], inner.__contains__)
        mine = {v for v in reached if not (nested[v] or v in self.names or v.form == "GIVEN")}
        return [value for value in in_order([self.result]) if value in mine]

    def _needs(self, value: Value) -> Sequence[Value]:
        if value.form != DEF:
            return value.args
        here = {*self.members, *self.params, *self.names}
        return [v for v in walk(value.args, here.__contains__) if v in here] * 2

    def _count_uses(self) -> None:
        for value in reversed(self.members):
            if isinstance(value.index, int) and 0 < value.args[0].size <= _MOST_UNPACKED:
                self.parts.setdefault(value.args[0], {})[value.index] = value
            for arg in self._needs(value):
                self.uses[arg] += self.uses[value] if _is_cheap(value) else 1

    def expression(self, value: Value) -> ast.expr:
        if value in self.names:
            return ast.Name(self.names[value])
        return self._spelled_out(value)

    def _spelled_out(self, value: Value) -> ast.expr:
        if value.form == DEF:
            inner = self._nested(value)
            inner.statements("")
            params = [ast.arg(inner.names[param]) for param in value.params]
            arguments = ast.arguments([], params, None, [], [], None, [])
            return ast.Lambda(arguments, inner.expression(inner.result))
        args = [self.expression(arg) for arg in value.args]
        return _Spelling(args, self.is_wide).visit(copy.deepcopy(parsed(value.form)))

    def _nested(self, value: Value) -> Body:
        """Cheap values of this function are repeated inside that one."""
        return Body(value.params, value.args[0], self.names, self.reserved, self.is_wide)

    # Choosing what gets a line

    def _inlined(self, value: Value) -> Iterator[Value]:
        for arg in dict.fromkeys(self._needs(value)):
            yield arg
            if arg not in self.names:
                yield from self._inlined(arg)

    def _is_part(self, value: Value) -> bool:
        return bool(value.args) and value is self.parts.get(value.args[0], {}).get(value.index)

    def _choose_lines(self, indent: int) -> None:
        for value in self.members:
            is_shared = self.uses[value] > 1 and not _is_cheap(value)
            is_named = value.name and value is not self.result
            if (
                is_shared
                or is_named
                or value.comment
                or value.form.startswith(LOOP)
                or value in self.parts
                or self._is_part(value)
            ):
                self._name_for_now(value)
            elif value.form == DEF and not self._fits_a_lambda(value):
                self._name_for_now(value)
            if isinstance(parsed(value.form), ast.Dict):
                self._shorten_entries(value)
            elif not value.form.startswith((DEF, LOOP)):
                self._shorten(value, WIDTH - indent)

    def _name_for_now(self, value: Value) -> None:
        moved = value
        while _MOVING.match(moved.form) and (moved is value or moved not in self.names):
            moved = moved.args[0]
        if moved is not value and moved in self.names and not value.name:
            self.names[value] = self.names[moved]
            return
        inherited = (arg.hint for arg in self._inlined(value) if arg not in self.names and arg.op)
        wish = value.name or value.hint or next(filter(None, inherited), "value")
        self.names[value] = identifier(wish)

    def _fits_a_lambda(self, value: Value) -> bool:
        lines = self._nested(value).statements("")
        return len(lines) == 1 and len(lines[0]) < 60

    def _shorten_entries(self, display: Value) -> None:
        """A dict or a call can spread over lines, but a long sum cannot."""
        for entry in (entry for entry in display.args if entry in self.uses):
            expression = self.expression(entry)
            if _entries(expression) is None and len(_text(expression)) > _LONGEST_ENTRY:
                self._name_for_now(entry)

    def _shorten(self, value: Value, width: int) -> None:
        """Give lines to the longest arguments, until the rest fits beside its name."""
        label = len(self.names.get(value, "return"))
        if value in self.parts:
            label = len(self._pattern(value, lambda part: self.names.get(part, part.hint or "x")))
        while len(_text(self._spelled_out(value))) + label + 3 > width:
            inside = [a for a in value.args if a not in self.names and a in self.uses and a.args]
            lengths = {arg: len(_text(self.expression(arg))) for arg in inside}
            is_call = isinstance(parsed(value.form), ast.Call)
            scopes = [
                x
                for a in inside
                for x in (a, *a.args)
                if _is_deep_scope(x) and x in self.uses and x not in self.names
            ]
            if scopes and not is_call:
                self._name_for_now(scopes[0])
                continue
            if value is self.result:  # Its tuples are no things to name, and their parts are.
                inside = [x for a in inside for x in (a.args if a.form[0] == "(" else [a])]
                inside = [x for x in inside if x not in self.names and x.form[0] != "{"]
                lengths = {arg: len(_text(self.expression(arg))) for arg in inside}
            worthy = [
                a
                for a in inside
                if a in self.uses and lengths[a] > 12 and not (is_call and _is_cheap(a))
            ]
            if not worthy:
                return
            self._name_for_now(max(worthy, key=lambda a: (not _is_cheap(a), lengths[a])))

    # Writing

    def _bind(self, value: Value, position: int) -> str:
        """A name is free again once its value has been used for the last time."""
        wish = self.names.get(value) or identifier(value.name or value.hint or "x")
        for name in variants(wish, self.reserved):
            holder = self.holders.get(name, value)
            if holder is value or (holder and self.last_use.get(holder, -1) <= position):
                self.names[value], self.holders[name] = name, value
                self.last_use[value] = max(self.last_use.get(value, 0), position + 1)
                return name
        raise AssertionError("The variants never end.")

    def _pattern(self, value: Value, name: Any, is_nested: bool = False) -> str:
        parts = self.parts.get(value, {})
        if not parts or self.uses[value] > sum(self.uses[part] for part in parts.values()):
            return name(value)
        each = [
            self._pattern(parts[i], name, True) if i in parts else "_" for i in range(value.size)
        ]
        return f"({', '.join(each)})" if is_nested else ", ".join(each)

    def _unpacking(self, value: Value, position: int, indent: str) -> list[str]:
        """The line that takes apart a tuple which has a name of its own."""
        parts = self.parts.get(value)
        if not parts or all(self.holders.get(self.names[p]) is p for p in parts.values()):
            return []
        whole = self.names[value]
        each = [self._bind(parts[i], position) if i in parts else "_" for i in range(value.size)]
        return [f"{indent}{', '.join(each)} = {whole}"]

    def _loop(self, value: Value, position: int, indent: str) -> list[str]:
        start, variables, items, step = self._spelled_out(value).args  # type: ignore[attr-defined]
        name = self._bind(value, position)
        step.args = [ast.Name(name) if _text(x) == "CARRIED" else x for x in step.args]
        return [
            *(wrapped(f"{name} = ", start, "", indent) if _text(start) != name else ()),
            *wrapped(f"for {_text(variables).strip('()')} in ", items, ":", indent),
            *wrapped(f"{name} = ", step, "", indent + "    "),
        ]

    def statements(self, indent: str) -> list[str]:
        for param in self.params:
            self._bind(param, -1)
        self._choose_lines(len(indent))
        assigned = [v for v in self.members if v in self.names and not self._is_part(v)]
        for position, value in reversed([*enumerate([*assigned, self.result])]):
            # A nested function reads what it captures when it is called.
            until = max(position, self.last_use.get(value, 0) + 1 if value.form == DEF else 0)
            is_returned = position == len(assigned) and value in self.names
            for used in [value] if is_returned else self._inlined(value):
                # Each round of a loop reads them again, apart from the value that it starts from.
                is_start = used is next(iter(value.args), None) and value.form.count("_0") == 1
                again = value.form.startswith(LOOP) and not is_start
                self.last_use[used] = max(self.last_use.get(used, 0), until + again)
        lines = [line for param in self.params for line in self._unpacking(param, -1, indent)]
        for position, value in enumerate(assigned):
            lines += commented(value.comment, indent)
            if value.form == DEF:
                inner = self._nested(value)
                lines += ["", *inner.definition(self._bind(value, position), indent), ""]
                continue
            if value.form.startswith(LOOP):
                lines += self._loop(value, position, indent)
                continue
            expression = self._spelled_out(value)
            target = self._pattern(value, lambda part, at=position: self._bind(part, at))
            lines += wrapped(f"{target} = ", expression, "", indent)
            if "," not in target:
                lines += self._unpacking(value, position, indent)
        lines += wrapped("return ", self.expression(self.result), "", indent)
        return [line for line, before in zip(lines, ["", *lines]) if line or before]

    def definition(self, name: str, indent: str = "", doc: Sequence[str] = ()) -> list[str]:
        body = self.statements(indent + "    ")
        labels = (self.names[param] + _DEFAULTS.get(param.role, "") for param in self.params)
        params: list[ast.expr] = [*map(ast.Name, labels)]
        heading = wrapped("def ", ast.Call(ast.Name(name), params, []), ":", indent)
        gap = [""] * (bool(doc) and body[0].lstrip().startswith("def "))
        return [*heading, *(line and f"{indent}    {line}" for line in doc), *gap, *body]
