"""Reads from our own source which calls a function refuses, so that no list of them can go stale.

It knows three statements: `refuse("f", argument=condition)`, `raise unsupported(...)`, and the
same under an `if`.
"""

from __future__ import annotations

import ast
import functools
import inspect
import linecache
import types
from collections.abc import Iterator
from typing import Any, NamedTuple

from tf1compat.launcher.ownership import OUR_FOLDER


class Refusal(NamedTuple):
    arguments: tuple[str, ...]  # Empty if every call is refused.
    condition: ast.expr | None
    what: str
    advice: str

    def applies(self, function: types.FunctionType, values: dict[str, Any]) -> bool:
        if self.condition is None:
            return True
        code = compile(ast.fix_missing_locations(ast.Expression(self.condition)), "", "eval")
        return bool(eval(code, {**function.__globals__, **values}))


def body_of(value: Any) -> types.FunctionType | None:
    """The function of ours that runs when the value is called."""
    value = value.__init__ if isinstance(value, type) else value  # type: ignore[misc]
    value = inspect.unwrap(value.__func__ if isinstance(value, types.MethodType) else value)
    is_ours = inspect.isfunction(value) and value.__code__.co_filename.startswith(OUR_FOLDER)
    return value if is_ours else None


@functools.cache
def _definitions(path: str) -> dict[int, ast.FunctionDef]:
    nodes = ast.walk(ast.parse("".join(linecache.getlines(path))))
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
    return {
        min([node.lineno, *(x.lineno for x in node.decorator_list)]): node for node in functions
    }


@functools.cache
def refusals(function: types.FunctionType) -> list[Refusal]:
    code = function.__code__
    definition = _definitions(code.co_filename).get(code.co_firstlineno)
    return list(_scan(definition, function)) if definition else []


def _scan(definition: ast.FunctionDef, function: types.FunctionType) -> Iterator[Refusal]:
    code = function.__code__
    parameters = {*code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]} - {"self", "cls"}

    def inputs(condition: ast.expr) -> tuple[str, ...]:
        """The parameters that decide a condition, or none if other local names do too."""
        names = {node.id for node in ast.walk(condition) if isinstance(node, ast.Name)}
        local = names & {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        return tuple(sorted(local)) if local <= parameters else ()

    may_have_returned = False
    for statement in definition.body:
        if call := _call_of("refuse", statement):
            for keyword in call.keywords:
                if arguments := inputs(keyword.value):
                    text = f"(x := ({ast.unparse(keyword.value)})) is not None and x is not False"
                    condition = ast.parse(text, mode="eval").body
                    yield Refusal(arguments, condition, f"the argument `{keyword.arg}`", "")
        elif (call := _call_of("unsupported", statement)) and not may_have_returned:
            yield Refusal((), None, *_texts(call, function))
        elif isinstance(statement, ast.If) and (arguments := inputs(statement.test)):
            if call := _call_of("unsupported", statement.body[0]):
                yield Refusal(arguments, statement.test, *_texts(call, function))
        may_have_returned |= any(isinstance(node, ast.Return) for node in ast.walk(statement))


def _call_of(name: str, statement: ast.stmt) -> ast.Call | None:
    match statement:
        case ast.Expr(ast.Call() as call) | ast.Raise(ast.Call() as call):
            return call if ast.unparse(call.func).rpartition(".")[2] == name else None
    return None


def _texts(call: ast.Call, function: types.FunctionType) -> tuple[str, str]:
    """What `unsupported` is told, with an ellipsis for each part that only a call decides."""
    around = inspect.getclosurevars(function)
    known = {**around.globals, **around.nonlocals}

    def text(node: ast.expr) -> str:
        match node:
            case ast.JoinedStr(parts):
                return "".join(map(text, parts))
            case ast.FormattedValue(inner):
                return text(inner)
            case ast.Constant(value):
                return str(value)
            case ast.Name(name) if isinstance(known.get(name), str):
                return known[name]
        return "..."

    what, advice, *_ = *map(text, call.args), ""
    return what.removesuffix(" ..."), "" if advice == "..." else advice
