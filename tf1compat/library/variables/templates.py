"""make_template: a function whose variables are made on its first call and shared after that."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from tf1compat.graph.scopes import GraphKeys, get_collection
from tf1compat.library.variables.scope import variable_scope


class Template:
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
        self.variable_scope: Any = None
        if create_scope_now_:
            with self._opening(auxiliary_name_scope=False) as self.variable_scope:
                pass

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        is_repeat, scope = self._was_called, self.variable_scope
        with variable_scope(scope, reuse=is_repeat) if scope else self._opening() as entered:
            self.variable_scope = scope or entered
            before = len(get_collection(GraphKeys.TRAINABLE_VARIABLES))
            result = self.func(*arguments, **options)
            fresh = get_collection(GraphKeys.TRAINABLE_VARIABLES)[before:]
        if is_repeat and fresh:
            raise ValueError(
                "Trainable variable created when calling a template after the first time, "
                f"perhaps you used tf.Variable when you meant tf.get_variable: {fresh}"
            )
        self._was_called = True
        return result

    def _collected(self, key: str) -> list[Any]:
        return self.variable_scope.get_collection(key) if self._was_called else []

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
