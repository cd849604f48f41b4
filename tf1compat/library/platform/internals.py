"""Small helpers from tensorflow.python that programs copied from TensorFlow's own code import."""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from tf1compat.declarations import declare
from tf1compat.errors import user_line


class ArgSpec(NamedTuple):
    args: list[str]
    varargs: str | None
    keywords: str | None
    defaults: tuple[Any, ...] | None


def getargspec(obj: Any) -> ArgSpec:
    """A function's parameters, in Python 2's form."""
    return ArgSpec(*inspect.getfullargspec(inspect.unwrap(obj))[:4])


def fn_args(fn: Callable[..., Any]) -> tuple[str, ...]:
    """The parameters that a call can still give by position."""
    bound = fn.keywords if isinstance(fn, functools.partial) else {}
    parameters = inspect.signature(functools.partial(fn.func, *fn.args) if bound else fn).parameters  # type: ignore[attr-defined]
    open_ = (name for name, p in parameters.items() if p.kind is p.POSITIONAL_OR_KEYWORD)
    return tuple(name for name in open_ if name not in bound)


@declare(ignores="_ __")
def make_decorator(target: Any, decorator_func: Any, *_: Any, **__: Any) -> Any:
    """Gives a wrapper the name and docstring of what it wraps."""
    return functools.update_wrapper(decorator_func, target)


@declare(ignores="_ __")
def annotation(*_: Any, **__: Any) -> Callable[[Any], Any]:
    """For decorators that only list a function in TensorFlow's API, or warn that it will go."""
    return lambda function: function


@declare(ignores="module_name _ __")
def remove_undocumented(module_name: str, *_: Any, **__: Any) -> None:
    """This hid a module's private names. They stay."""


def deprecated_argument_lookup(new_name: str, new_value: Any, old_name: str, old_value: Any) -> Any:
    """The value given under an argument's new or old name."""
    if old_value is not None and new_value is not None:
        raise ValueError(f"Cannot specify both '{old_name}' and '{new_name}'")
    return new_value if old_value is None else old_value


def tf2_enabled() -> bool:
    """Whether TensorFlow 2's behaviour is on, which it never is."""
    return False


def get_data_files_path() -> str:
    """The folder of the calling file."""
    return os.path.dirname(user_line().file)


def get_path_to_datafile(path: str) -> str:
    """A path beside the calling file."""
    return os.path.join(get_data_files_path(), path)
