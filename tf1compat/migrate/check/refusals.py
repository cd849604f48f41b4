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
from collections.abc import Callable, Iterator
from typing import Any

from tf1compat.declarations import Refusal


def _test(condition: ast.expr, name: str, function: types.FunctionType) -> Callable[[Any], bool]:
    code = compile(ast.fix_missing_locations(ast.Expression(condition)), "", "eval")
    return lambda value: bool(eval(code, {**function.__globals__, name: value}))


@functools.cache
def _definitions(path: str) -> dict[int, ast.FunctionDef]:
    nodes = ast.walk(ast.parse("".join(linecache.getlines(path))))
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
    return {
        min([node.lineno, *(x.lineno for x in node.decorator_list)]): node for node in functions
    }


@functools.cache
def undeclared(function: types.FunctionType) -> list[Refusal]:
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
        return tuple(sorted(local)) if local <= parameters and len(local) == 1 else ()

    may_have_returned = False
    for statement in definition.body:
        if call := _call_of("refuse", statement):
            for keyword in call.keywords:
                if arguments := inputs(keyword.value):
                    text = f"(x := ({ast.unparse(keyword.value)})) is not None and x is not False"
                    condition = ast.parse(text, mode="eval").body
                    test = _test(condition, arguments[0], function)
                    yield Refusal(arguments[0], test, f"the argument `{keyword.arg}`", "")
        elif (call := _call_of("unsupported", statement)) and not may_have_returned:
            yield Refusal("", bool, *_texts(call, function))
        elif isinstance(statement, ast.If) and (arguments := inputs(statement.test)):
            if call := _call_of("unsupported", statement.body[0]):
                test = _test(statement.test, arguments[0], function)
                yield Refusal(arguments[0], test, *_texts(call, function))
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
