"""Tracing a graph's constants back to the script's flags, hyperparameters and named numbers.

Equal numbers prove nothing. A constant is a setting only if the statement that built it, or one
that passed it down, names that very float, or computes it from floats with names.
"""

from __future__ import annotations

import ast
import inspect
import operator
import types
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tf1compat.graph.nodes import Operation
from tf1compat.migrate.export import syntax
from tf1compat.migrate.export.identifiers import identifier, variants

_FLAGS = ("absl.", "tf1compat.library.platform")
_DERIVING = ("sqrt", "log", "exp", "prod", "len", "shape")
_ONE = ("1", "1.0")
_OPERATORS: dict[type, tuple[str, Callable[..., Any]]] = {
    ast.Add: ("{} + {}", operator.add),
    ast.Sub: ("{} - {}", operator.sub),
    ast.Mult: ("{} * {}", operator.mul),
    ast.Div: ("{} / {}", operator.truediv),
    ast.Pow: ("{} ** {}", operator.pow),
    ast.USub: ("-{}", operator.neg),
}


class Settings(dict[Operation, str]):
    """How a port spells each constant that comes from settings, such as `1.0 - config.beta`."""

    numbers: Mapping[str, float] = types.MappingProxyType({})


class _Number(NamedTuple):
    value: Any
    text: str


def _value_of(node: ast.AST, frame: types.FrameType) -> Any:
    """What a chain of names stands for. It runs no property, which might build ops."""
    if isinstance(node, ast.Name):
        return frame.f_locals.get(node.id, frame.f_globals.get(node.id))
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
        owner = _value_of(node.value, frame)
        return dict.get(owner, node.slice.value) if issubclass(type(owner), dict) else None
    if not isinstance(node, ast.Attribute):
        return None
    owner = _value_of(node.value, frame)
    is_plain = issubclass(type(owner), tuple) or type(owner).__module__.startswith(_FLAGS)
    return (getattr if is_plain else inspect.getattr_static)(owner, node.attr, None)


class Tracer:
    """One for a whole program, so that the graphs of an Estimator agree on the names."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, float], str] = {}
        self._numbers: dict[str, float] = {}

    def note(
        self, op: Operation, ours: Sequence[types.FrameType], theirs: Sequence[types.FrameType]
    ) -> None:
        """The frames of libraries and of the script, each from the innermost outwards."""
        constant = op.attrs["value"] if op.type == "Const" else None
        if constant is None or constant.ndim or constant.dtype.kind != "f" or not theirs:
            return
        floats = (x for frame in ours for x in frame.f_locals.values() if type(x) is float)
        given = next((x for x in floats if constant.dtype.type(x) == constant), None)
        kept = (frame.f_locals.get("keep_prob") for frame in ours if op.name.endswith("/rate"))
        keep = next((x for x in kept if type(x) is float), None)
        if text := self._spelled(given if keep is None else keep, theirs):
            settings = op.graph.attachment(Settings)
            settings.numbers, settings[op] = self._numbers, text if keep is None else _rest(text)

    def _spelled(self, number: Any, frames: Sequence[types.FrameType]) -> str:
        """Nothing, unless the innermost statement has the number in just one way."""
        if number is None or not frames:
            return ""
        statement = syntax.statement_at(frames[0].f_code.co_filename, frames[0].f_lineno)
        found = set()
        for node in self._operands(statement, frames[0]):
            each = self._read(node, frames)
            is_computed = isinstance(node, ast.BinOp | ast.UnaryOp | ast.Constant)
            if each and (each.value is number or (is_computed and each.value == number)):
                found.add(each.text)
        return found.pop() if len(found) == 1 and "config." in min(found) else ""

    def _operands(self, node: Any, frame: types.FrameType, depth: int = 1) -> Iterator[ast.expr]:
        """The largest arithmetic on numbers, also where an optimizer or the like was made."""
        if isinstance(node, ast.expr) and self._is_arithmetic(node, frame):
            yield node
            return
        if depth and isinstance(node, ast.Name | ast.Attribute):
            thing = _value_of(node, frame)
            if type(thing).__module__.startswith("tf1compat.library") and "graph" not in dir(thing):
                yield from self._operands(syntax.assignment_of(node, frame), frame, 0)
        for child in ast.iter_child_nodes(node) if node else ():
            if not isinstance(child, ast.stmt):
                yield from self._operands(child, frame, depth)

    def _is_arithmetic(self, node: ast.expr, frame: types.FrameType) -> bool:
        if isinstance(node, ast.BinOp | ast.UnaryOp):
            parts = (x for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr))
            return type(node.op) in _OPERATORS and all(self._is_arithmetic(x, frame) for x in parts)
        value = node.value if isinstance(node, ast.Constant) else _value_of(node, frame)
        return type(value) in (int, float)

    def _read(self, node: ast.expr, frames: Sequence[types.FrameType]) -> _Number | None:
        frame = frames[0]
        if isinstance(node, ast.BinOp | ast.UnaryOp):
            inner = (x for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr))
            parts = [part for x in inner if (part := self._read(x, frames))]
            form, function = _OPERATORS[type(node.op)]
            try:
                value = function(*(part.value for part in parts))
            except (ArithmeticError, TypeError):  # In a branch that the statement did not take.
                return None
            return _Number(value, _tidy(form.format(*(f"({part.text})" for part in parts))))
        if isinstance(node, ast.Constant):
            return _Number(node.value, repr(node.value))
        value = _value_of(node, frame)
        # An integer decides shapes, and 0 or 1 often decides which ops are built at all.
        if type(value) is int or value in (0, 1) or value - value != 0:
            return _Number(value, repr(value).replace("inf", "jnp.inf").replace("nan", "jnp.nan"))
        name = syntax.last_name(node)
        code = frame.f_code
        if isinstance(node, ast.Name) and name in code.co_varnames + code.co_cellvars:
            if name in inspect.getargs(code).args or not syntax.assignment_of(node, frame):
                return _Number(value, self._spelled(value, frames[1:]) or repr(value))
            source = syntax.assignment_of(node, frame)
            if any(getattr(x, "attr", getattr(x, "id", "")) in _DERIVING for x in ast.walk(source)):
                return _Number(value, repr(value))  # Such as an initializer's, from its fan-in.
            is_formula = not isinstance(source, ast.Constant) and self._is_arithmetic(source, frame)
            if is_formula and name not in syntax.names_in(source):
                if (found := self._read(source, frames)) and found.value == value:
                    return _Number(value, found.text)
        if name in ("pi", "e"):
            return _Number(value, repr(value))
        key = identifier(name), value
        if key not in self._names:
            self._names[key] = next(variants(key[0], self._numbers))
            self._numbers[self._names[key]] = value
        return _Number(value, f"config.{self._names[key]}")


def _tidy(text: str) -> str:
    return ast.unparse(ast.parse(text))


def _rest(text: str) -> str:
    """One minus it."""
    node: Any = ast.parse(text, mode="eval").body
    is_rest = isinstance(getattr(node, "op", None), ast.Sub) and ast.unparse(node.left) in _ONE
    return ast.unparse(node.right) if is_rest else _tidy(f"1 - ({text})")
