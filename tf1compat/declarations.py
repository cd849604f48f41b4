"""How a public function falls short of TensorFlow's, declared where it is defined.

    @declare(refuses="k", ignores="validate_indices", differs="Ties go to the last row.")
    def example(x, k=0, validate_indices=True): ...

The errors, `tf1compat check` and docs/compatibility.md all come from the declaration.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from tf1compat.errors import unsupported

Declared = TypeVar("Declared", bound=Callable[..., Any])


class Refusal(NamedTuple):
    parameter: str  # Empty if every call is refused.
    applies: Callable[[Any], bool]
    what: str
    instead: str


class Declaration(NamedTuple):
    refusals: tuple[Refusal, ...] = ()
    ignored: tuple[str, ...] = ()
    difference: str = ""


def declare(
    *,
    refuses: str = "",
    when: Callable[[Any], bool] | None = None,
    lacks: str = "",
    instead: str = "",
    ignores: str = "",
    differs: str = "",
) -> Callable[[Declared], Declared]:
    """Decorates a function or a method. On a class, only `differs` has a meaning.

    refuses: parameters that must keep their defaults, or else fail the test `when`.
    lacks: what the error says that we do not support. Without `refuses`, every call raises it.
    instead: the error's advice.
    ignores: parameters that are not read, because they cannot change a result here.
    differs: how the behaviour departs from TensorFlow 1.15's.
    """

    def decorate(function: Any) -> Any:
        parameters = inspect.signature(function).parameters if refuses else {}
        refusals = [
            Refusal(name, when or _is_asked_for(parameters[name]), lacks, instead)
            for name in refuses.split()
        ]
        if lacks and not refuses:
            refusals.append(Refusal("", bool, lacks, instead))
        if refusals:
            function = _guarded(function, refusals)
        described = (x._replace(what=x.what or _named(parameters[x.parameter])) for x in refusals)
        difference = " ".join(differs.split())
        function.__declared__ = Declaration((*described,), (*ignores.split(),), difference)
        return function

    return decorate


def declaration_of(value: Any) -> Declaration:
    """A class does not inherit the declaration of its base."""
    return getattr(value, "__dict__", {}).get("__declared__", Declaration())


def extended_signature(function: Callable[..., Any], **defaults: Any) -> inspect.Signature:
    """The signature of a wrapper that takes these parameters after the function's own."""
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    more = [inspect.Parameter(name, kind, default=value) for name, value in defaults.items()]
    own = inspect.signature(function).parameters.values()
    return inspect.Signature(sorted([*own, *more], key=lambda parameter: parameter.kind))


def _named(parameter: inspect.Parameter) -> str:
    is_open = parameter.kind is parameter.VAR_KEYWORD
    return "further keyword arguments" if is_open else f"the argument `{parameter.name}`"


def _is_asked_for(parameter: inspect.Parameter) -> Callable[[Any], bool]:
    def test(value: Any) -> bool:
        if parameter.kind is parameter.VAR_KEYWORD and isinstance(value, dict):
            return any(x is not None and x is not False for x in value.values())
        if parameter.default is None and isinstance(value, bool | str | dict | list | tuple):
            return bool(value)
        is_plain = isinstance(value, str) or getattr(value, "real", None) is not None
        is_default = is_plain and not getattr(value, "ndim", 0) and value == parameter.default
        return value is not None and not is_default

    return test


def _guarded(function: Callable[..., Any], refusals: list[Refusal]) -> Callable[..., Any]:
    signature = inspect.signature(function)

    @functools.wraps(function)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        given = signature.bind(*arguments, **keywords).arguments
        for name, applies, what, instead in refusals:
            if not name or (name in given and applies(given[name])):
                is_open = name and signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD
                names = "`, `".join(given[name]) if is_open else name
                owner = function.__qualname__.removesuffix(".__init__")
                raise unsupported(what or f"the argument `{names}` of {owner}", instead)
        return function(*arguments, **keywords)

    guarded.__signature__ = signature  # type: ignore[attr-defined]  # For `getfullargspec`.
    return guarded
