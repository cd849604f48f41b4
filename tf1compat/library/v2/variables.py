"""tf.compat.v2.Variable."""

from __future__ import annotations

from typing import Any

from tf1compat.library.variables import variable as v1


class _AnyVariable(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, v1.Variable)


class Variable(metaclass=_AnyVariable):
    """Makes a resource variable. A variable of either kind counts as an instance."""

    def __new__(
        cls,
        initial_value: Any = None,
        trainable: bool | None = None,
        validate_shape: bool = True,
        caching_device: Any = None,
        name: str | None = None,
        variable_def: Any = None,
        dtype: Any = None,
        import_scope: str | None = None,
        constraint: Any = None,
        synchronization: Any = v1.VariableSynchronization.AUTO,
        aggregation: Any = v1.VariableAggregation.NONE,
        shape: Any = None,
    ) -> Any:
        return v1.ResourceVariable(**{k: v for k, v in locals().items() if k != "cls"})
