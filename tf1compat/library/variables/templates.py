"""make_template: a function whose variables are made on its first call and shared after that."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from tf1compat.graph.scopes import GraphKeys, get_collection
from tf1compat.library.variables.scope import variable_scope
from tf1compat.library.variables.variable import variable_creator_scope


class Template:
    """A function that makes its variables on the first call, and shares them after."""

    def __init__(
        self,
        name_: str,
        func_: Callable[..., Any],
        create_scope_now_: bool = False,
        unique_name_: str | None = None,
        custom_getter_: Any = None,
        **kwargs: Any,
    ) -> None:
        if name_ is None:
            raise ValueError("name cannot be None.")
        self.name, self.func = name_, functools.partial(func_, **kwargs) if kwargs else func_
        self._opening = functools.partial(
            variable_scope, unique_name_, name_, custom_getter=custom_getter_
        )
        self._was_called = False
        self.made: list[Any] = []
        self.variable_scope: Any = None
        if create_scope_now_:
            with self._opening(auxiliary_name_scope=False) as self.variable_scope:
                pass

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        is_repeat, scope = self._was_called, self.variable_scope
        with variable_scope(scope, reuse=is_repeat) if scope else self._opening() as entered:
            self.variable_scope = scope or entered
            before = len(get_collection(GraphKeys.TRAINABLE_VARIABLES))
            with variable_creator_scope(self._note):
                result = self.func(*arguments, **options)
            fresh = get_collection(GraphKeys.TRAINABLE_VARIABLES)[before:]
        if is_repeat and fresh:
            raise ValueError(
                f"Trainable variable created in a later call of the template {self.name}: {fresh}. "
                "Only those from tf.get_variable are shared between calls."
            )
        self._was_called = True
        return result

    def _note(self, create: Callable[..., Any], **options: Any) -> Any:
        variable = create(**options)
        self.made.append(variable)
        return variable

    def _collected(self, key: str) -> list[Any]:
        return self.variable_scope.get_collection(key) if self._was_called else []

    _variables_created = property(lambda self: self._was_called)
    var_scope = property(lambda self: self.variable_scope)
    variable_scope_name = property(
        lambda self: self.variable_scope and self.variable_scope.name + "/"
    )
    global_variables = property(lambda self: self._collected(GraphKeys.GLOBAL_VARIABLES))
    local_variables = property(lambda self: self._collected(GraphKeys.LOCAL_VARIABLES))
    variables = weights = property(lambda self: self.global_variables + self.local_variables)
    trainable_variables = trainable_weights = property(
        lambda self: self._collected(GraphKeys.TRAINABLE_VARIABLES)
    )
    non_trainable_variables = non_trainable_weights = property(
        lambda self: [variable for variable in self.global_variables if not variable.trainable]
    )
