"""arg_scope: default keyword arguments for chosen functions, for a while."""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any

from tf1compat.graph.graph import pushed

Defaults = dict[str, dict[str, Any]]
_open: list[Defaults] = [{}]


def current_arg_scope() -> Defaults:
    """The defaults that now apply, by function."""
    return _open[-1]


def arg_scope_func_key(op: Any) -> str:
    """The key under which a scope keeps a function's defaults."""
    return getattr(op, "_key_op", str(op))


def has_arg_scope(func: Any) -> bool:
    """Whether `arg_scope` accepts a function."""
    return hasattr(func, "_key_op")


def add_arg_scope(func: Callable[..., Any]) -> Callable[..., Any]:
    """Lets `arg_scope` give a function default arguments."""
    key = arg_scope_func_key(func)

    @functools.wraps(func)
    def with_defaults(*arguments: Any, **options: Any) -> Any:
        return func(*arguments, **{**current_arg_scope().get(key, {}), **options})

    vars(with_defaults)["_key_op"] = key
    return with_defaults


def arg_scoped_arguments(func: Any) -> tuple[str, ...]:
    """The parameters of a function that have defaults."""
    parameters = inspect.signature(func).parameters.values()
    return tuple(p.name for p in parameters if p.default is not p.empty)


@contextlib.contextmanager
def arg_scope(list_ops_or_scope: Any, **kwargs: Any) -> Iterator[Defaults]:
    """Gives some functions other defaults for a while."""
    if isinstance(list_ops_or_scope, dict):
        if kwargs:
            raise ValueError("When re-using a scope by giving a dictionary, kwargs must be empty.")
        scope = dict(list_ops_or_scope)
    elif isinstance(list_ops_or_scope, list | tuple):
        scope = dict(current_arg_scope())
        for op in list_ops_or_scope:
            if not has_arg_scope(op):
                raise ValueError(f"{op} is not decorated with @add_arg_scope")
            scope[op._key_op] = {**scope.get(op._key_op, {}), **kwargs}
    else:
        raise TypeError("list_ops_or_scope must either be a list/tuple or reused scope (i.e. dict)")
    with pushed(_open, scope):
        yield scope
