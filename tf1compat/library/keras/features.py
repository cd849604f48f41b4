"""Feature columns as the first layer of a model."""

from __future__ import annotations

import functools
from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import name_scope
from tf1compat.library.columns.dense import DenseColumn
from tf1compat.library.columns.models import checked_columns
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.ops.arrays import joining


class DenseFeatures(KerasLayer):
    """The dense values of feature columns side by side, in the order of their names."""

    def __init__(
        self, feature_columns: Any, trainable: bool = True, name: Any = None, **options: Any
    ) -> None:
        super().__init__(trainable, name, **{"dtype": "float32", **options})
        self._columns, self._made = checked_columns(feature_columns), dict[Any, Any]()
        for column in self._columns:
            if not isinstance(column, DenseColumn):
                raise ValueError(f"Items of feature_columns must be a DenseColumn. Given: {column}")

    def _weight(
        self, column: Any, name: str, shape: Any, initializer: Any, trainable: bool = True
    ) -> Any:
        if (key := (column.name, name)) not in self._made:
            self._made[key] = self.add_weight(name, shape, "float32", initializer, None, trainable)
        return self._made[key]

    def call(self, features: Any, cols_to_output_tensors: Any = None) -> Tensor:
        if not isinstance(features, dict):
            raise ValueError(f"{self.name} takes a dictionary of features, but got {features}")
        parts = {}
        for column in self._columns:
            with name_scope(column.name):
                parts[column] = column.dense(features, functools.partial(self._weight, column))
        if cols_to_output_tensors is not None:
            cols_to_output_tensors.update(parts)
        return joining.concat(list(parts.values()), 1)
