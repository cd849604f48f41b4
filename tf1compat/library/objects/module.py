"""tf.Module."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any

from tf1compat.graph import nest
from tf1compat.graph.scopes import name_scope
from tf1compat.library.keras.engine import KerasLayer, snake_case
from tf1compat.library.variables.variable import Variable


class Trackable:
    """An object whose attributes a tf.train.Checkpoint follows."""

    def _no_dependency(self, value: Any) -> Any:
        """TensorFlow wraps the lists and dicts that it follows, unless told so. We wrap none."""
        return value


class Module(Trackable):
    """A named object that finds the variables and modules among its attributes."""

    _TF_MODULE_IGNORED_PROPERTIES: frozenset[str] = frozenset()

    def __init__(self, name: str | None = None) -> None:
        if name is not None and not (name.isidentifier() and name.isascii()):
            raise ValueError(f"{name!r} is not a valid module name: use a Python identifier.")
        self._name = name or snake_case(type(self).__name__)
        with name_scope(self._name) as self._scope_name:
            pass

    @property
    def name(self) -> str:
        return self._name

    @property
    def name_scope(self) -> Any:
        return name_scope(self._scope_name)

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(x for x in _contents(self, {id(self)}) if isinstance(x, Variable))

    @property
    def trainable_variables(self) -> tuple[Variable, ...]:
        return tuple(variable for variable in self.variables if variable.trainable)

    @property
    def submodules(self) -> tuple[Any, ...]:
        return tuple(x for x in _contents(self, {id(self)}) if not isinstance(x, Variable))

    @classmethod
    def with_name_scope(cls, method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def scoped(self: Module, *arguments: Any, **options: Any) -> Any:
            with self.name_scope:
                return method(self, *arguments, **options)

        return scoped


def _contents(owner: Any, seen: set[int]) -> Iterator[Any]:
    """Its own variables and modules by the names of their attributes, and then theirs."""
    ignored = getattr(owner, "_TF_MODULE_IGNORED_PROPERTIES", ())
    own = []
    for item in nest.flatten({k: v for k, v in vars(owner).items() if k not in ignored}):
        if isinstance(item, Variable | Module | KerasLayer) and id(item) not in seen:
            seen.add(id(item))
            own.append(item)
    yield from own
    for item in own:
        if not isinstance(item, Variable):
            yield from _contents(item, seen)
