"""What every metric is made of."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from tf1compat.declarations import extended_signature
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import GraphKeys, add_to_collections, get_default_graph
from tf1compat.library.nn import weighting
from tf1compat.library.variables.scope import variable_scope
from tf1compat.library.variables.variable import Variable
from tf1compat.ops.arrays import sources
from tf1compat.ops.control import ordering

Metric = tuple[Tensor, Tensor]  # The value so far, and the value after taking in one more batch.
_SHARED = ("metrics_collections", "updates_collections", "name")


def metric_variable(shape: Any, dtype: Any, validate_shape: bool = True, name: Any = None) -> Any:
    """A local variable of zeros, in which a metric accumulates."""
    keys = [GraphKeys.LOCAL_VARIABLES, GraphKeys.METRIC_VARIABLES]
    return Variable(lambda: sources.zeros(shape, dtype), False, keys, validate_shape, name=name)


def running_total(name: str, amount: Tensor) -> Metric:
    total = metric_variable(amount.shape, amount.dtype, name=name)
    return convert_to_tensor(total), total.assign_add(amount)


def derived(formula: Callable[..., Tensor], *parts: Metric) -> Metric:
    """The metric that a formula makes of others."""
    value, update = (formula(*side) for side in zip(*parts))
    return ordering.identity(value, "value"), ordering.identity(update, "update_op")


def paired(labels: Any, predictions: Any) -> tuple[Tensor, Tensor]:
    labels, predictions = weighting.remove_squeezable_dimensions(labels, predictions)
    predictions.shape.assert_is_compatible_with(labels.shape)
    return labels, predictions


def metric(scope: str, ops: int | None = None) -> Callable[[Any], Callable[..., Metric]]:
    """Runs a function in its own scope, and gives it the arguments that all metrics end with.

    `scope` may mention arguments, in braces. `ops` is TensorFlow's count for the plain call.
    """

    def decorate(function: Any) -> Callable[..., Metric]:
        signature = extended_signature(function, **dict.fromkeys(_SHARED))

        @functools.wraps(function)
        def public(*arguments: Any, **options: Any) -> Metric:
            given = signature.bind(*arguments, **options)
            given.apply_defaults()
            shared = {name: given.arguments.pop(name) for name in _SHARED}
            default = scope.format(**given.arguments).replace("_classNone", "").replace("None", "k")
            with variable_scope(shared.get("name"), default, [*given.arguments.values()]):
                first = get_default_graph().op_count
                value, update = function(**given.arguments)
                if ops and given.arguments["weights"] is None:
                    value.graph.op_count = first + ops
            add_to_collections(shared.get("metrics_collections") or (), value)
            add_to_collections(shared.get("updates_collections") or (), update)
            return value, update

        public.__signature__ = signature  # type: ignore[attr-defined]
        return public

    return decorate
