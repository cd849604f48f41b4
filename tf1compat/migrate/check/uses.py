"""Judges one use of a name: an attribute or a call. It asks the objects that a run would get."""

from __future__ import annotations

import ast
import contextlib
import functools
import inspect
import types
from collections.abc import Iterator
from typing import Any, NamedTuple

from tf1compat.api import tree
from tf1compat.declarations import Declaration, Refusal, declaration_of
from tf1compat.launcher.ownership import OUR_FOLDER
from tf1compat.migrate.check.findings import DIFFERENT, UNCERTAIN, UNSUPPORTED, Problem

_NO_ADVICE = "Write it with other ops, or in NumPy under tf.py_func."


class Known(NamedTuple):
    """What an expression in the program stands for."""

    name: str
    value: Any
    is_instance: bool = False  # If so, the value is its class, or a method of that class.


class Lacking(Exception):
    def __init__(self, name: str, message: str) -> None:
        self.problem = Problem(UNSUPPORTED, name, message)


def _called(value: Any) -> Any:
    value = value.__init__ if isinstance(value, type) else value  # type: ignore[misc]
    return value.__func__ if isinstance(value, types.MethodType) else value


def body_of(value: Any) -> types.FunctionType | None:
    """The function of ours that runs when the value is called."""
    value = inspect.unwrap(_called(value))
    is_ours = inspect.isfunction(value) and value.__code__.co_filename.startswith(OUR_FOLDER)
    return value if is_ours else None


def declared(value: Any) -> Declaration:
    """What is declared about a call. A class speaks together with its constructor."""
    found = declaration_of(_called(value))
    return found._replace(difference=declaration_of(value).difference or found.difference)


def attribute(owner: Known, name: str) -> Known | None:
    path = f"{owner.name}.{name}"
    if not isinstance(owner.value, type | types.ModuleType):
        return None
    if owner.is_instance:
        member = inspect.getattr_static(owner.value, name, None)
        if member is None and tree.tables().advice(path):
            raise Lacking(path, tree.tables().lacking(path))
        return Known(path, member, True) if inspect.isfunction(member) else None
    if path in tree.tables().unsupported and tree.tables().is_hollow(path):
        raise Lacking(path, tree.tables().lacking(path))
    try:
        return Known(path, getattr(owner.value, name))
    except AttributeError:
        if not path.startswith(f"{tree.ROOT}."):
            raise Lacking(path, f"{path} has been removed. Use its replacement.") from None
        advice = tree.tables().advice(path) or _NO_ADVICE
        raise Lacking(path, f"tf1compat does not support {path}. {advice}") from None


@functools.cache
def _differences_by_place() -> dict[Any, str]:
    """So that a difference is found under every name that a function has."""
    tables = tree.tables()
    places = ((tables.find(name), text) for name, text in tables.differences.items())
    return {place: text for place, text in places if place}


def differences(known: Known) -> Iterator[Problem]:
    tables = tree.tables()
    if known.name.startswith(f"{tree.ROOT}."):
        text = declaration_of(known.value).difference or tables.differences.get(known.name)
        if text := text or _differences_by_place().get(tables.find(known.name)):
            yield Problem(DIFFERENT, known.name, text)


def result(callee: Known) -> Known | None:
    """What a call returns, if that is an object of one of our classes."""
    if isinstance(callee.value, type) and not callee.is_instance:
        return Known(callee.name, callee.value, True)
    if function := body_of(callee.value):
        made = function.__globals__.get(function.__annotations__.get("return", ""))
        if isinstance(made, type) and made.__module__.startswith("tf1compat."):
            owner = callee.name.rpartition(".")[0]
            is_same = function.__qualname__.startswith(f"{made.__name__}.")
            return Known(owner if is_same else f"{tree.ROOT}.{made.__name__}", made, True)
    return None


def call(callee: Known, node: ast.Call) -> Iterator[Problem]:
    is_object = callee.is_instance and isinstance(callee.value, type)
    function = None if is_object else body_of(callee.value)
    if function is None or getattr(callee.value, "takes_old_arguments", False):
        return
    has_self = callee.is_instance or isinstance(callee.value, type | types.MethodType)
    is_starred = any(isinstance(argument, ast.Starred) for argument in node.args)
    positional = [None] * has_self + ([] if is_starred else node.args)  # type: ignore[operator]
    keywords = {keyword.arg: keyword.value for keyword in node.keywords if keyword.arg}
    signature = inspect.signature(function)
    try:
        given = signature.bind_partial(*positional, **keywords).arguments
    except TypeError as error:
        taken = ", ".join(list(signature.parameters)[has_self:])
        yield Problem(UNSUPPORTED, callee.name, f"{callee.name}: {error}. It takes {taken}.")
        return
    if "_sentinel" in given:
        advice = "Name them, or pass `--tf-version 0.12` if they have the order of that version."
        yield Problem(
            UNSUPPORTED, callee.name, f"{callee.name} takes no arguments by position. {advice}"
        )
    for refusal in declared(callee.value).refusals:
        if kind := _verdict(refusal, given):
            advice = refusal.instead or "Leave it out." * bool(refusal.parameter)
            message = f"{callee.name}: tf1compat does not support {refusal.what}. {advice}"
            yield Problem(kind, callee.name, message.strip())


def _verdict(refusal: Refusal, given: dict[str, Any]) -> str | None:
    if refusal.parameter not in given:
        return None if refusal.parameter else UNSUPPORTED
    with contextlib.suppress(ValueError, TypeError, AttributeError):
        return UNSUPPORTED if refusal.applies(ast.literal_eval(given[refusal.parameter])) else None
    # Only a run can tell. That is worth saying unless the test is one that nearly all values pass.
    with contextlib.suppress(Exception):
        if refusal.applies(object()):
            return UNCERTAIN
    return None
