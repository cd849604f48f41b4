"""tf.layers.Layer: a Keras layer whose variables come from `get_variable`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from tf1compat.graph import nest
from tf1compat.graph.scopes import GraphKeys, get_collection_ref, graph_of, name_scope
from tf1compat.library.keras import by_name
from tf1compat.library.keras.engine import KerasLayer, snake_case, unique_name
from tf1compat.library.keras.spec import InputSpec
from tf1compat.library.variables.scope import VariableScope, get_variable, variable_scope

__all__ = ["InputSpec", "Layer", "as_function", "named"]


def _collect(key: str, items: list[Any]) -> None:
    if items:
        collection = get_collection_ref(key)
        present = set(map(id, collection))
        collection += [item for item in items if id(item) not in present]


class Layer(KerasLayer):
    """A layer whose variables live in a variable scope, so that they can be reused."""

    _default_training = False

    def __init__(
        self,
        trainable: bool = True,
        name: Any = None,
        dtype: Any = None,
        *,
        _scope: Any = None,
        _reuse: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(trainable, name, dtype, **options)
        self._reuse = _reuse
        self._scope: Any = None
        if _scope:
            with variable_scope(_scope) as self._scope:
                pass

    def _choose_name(self, name: Any) -> str:
        kind = snake_case(type(self).__name__)
        self._base_name = (name.name if isinstance(name, VariableScope) else name) or kind
        return name if name and isinstance(name, str) else unique_name(kind, first=1)

    @property
    def scope_name(self) -> str:
        if self._scope is None:
            raise ValueError(f'No name available for layer scope: "{self.name}" is not yet used.')
        return self._scope.name

    def _set_scope(self, scope: Any = None) -> None:
        if self._scope is None:
            scope = self._base_name if scope is None and self._reuse else scope
            with variable_scope(scope, self._base_name) as self._scope:
                pass

    def _entered(self) -> variable_scope:
        self._set_scope()
        reuse = self.built or self._reuse
        return variable_scope(self._scope, reuse=reuse, auxiliary_name_scope=False)

    def _name_scope(self) -> str:
        return self._scope.original_name_scope

    def _make_variable(self, name: Any, **options: Any) -> tuple[Any, bool]:
        known = get_collection_ref(GraphKeys.GLOBAL_VARIABLES)
        before = len(known)
        if options["initializer"] is not None and not callable(options["initializer"]):
            options["shape"] = None
        with self._entered() as scope:
            if name.startswith(("moving_", "renorm_")):  # Running averages are kept whole.
                scope.set_partitioner(None)
            return self._get_variable(name, **options), len(known) > before

    def _get_variable(self, name: str, **options: Any) -> Any:
        return get_variable(name, **options)

    def _penalty(self, name: Any, regularizer: Any, variable: Any) -> Any:
        with name_scope(self._name_scope()), name_scope(f"{name}/Regularizer"):
            return by_name.regularizer(regularizer)(variable)

    def add_loss(self, losses: Any, inputs: Any = None) -> None:
        made = [loss() if callable(loss) else loss for loss in nest.flatten(losses)]
        made = [loss for loss in made if loss is not None]
        super().add_loss(made)
        _collect(GraphKeys.REGULARIZATION_LOSSES, made)

    def __call__(self, inputs: Any, *arguments: Any, scope: Any = None, **options: Any) -> Any:
        with graph_of(nest.flatten(inputs)).as_default():
            self._set_scope(scope)
            with self._entered() as entered:
                if "scope" in inspect.signature(self.call).parameters:
                    options["scope"] = entered
                outputs = super().__call__(inputs, *arguments, **options)
            _collect(GraphKeys.UPDATE_OPS, self.updates)
        return outputs


def as_function(kind: Any, label: str) -> Callable[..., Any]:
    """The function that makes a layer and calls it at once."""

    def function(
        inputs: Any, *arguments: Any, name: Any = None, reuse: Any = None, **options: Any
    ) -> Any:
        return kind(*arguments, name=name, _scope=name, _reuse=reuse, **options)(inputs)

    return named(function, label, kind)


def named(function: Any, label: str, kind: Any) -> Any:
    """As if it were defined as `label`, beside the layer that it calls."""
    function.__name__ = function.__qualname__ = label
    function.__module__, function.__doc__ = kind.__module__, f"Call a new `{kind.__name__}` layer."
    return function
