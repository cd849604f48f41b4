"""What is built from columns: a network's input, a linear model, and a parser's specification."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import GraphKeys
from tf1compat.library.columns.categorical import CategoricalColumn, FeatureColumn, Features
from tf1compat.library.columns.dense import DenseColumn, MakeVariable, combined_rows
from tf1compat.library.saving.saveables import parts_of
from tf1compat.library.variables.initializers import Zeros
from tf1compat.library.variables.scope import get_variable, variable_scope
from tf1compat.ops.arrays import joining
from tf1compat.ops.math import elementwise, products


def checked_columns(feature_columns: Any) -> list[Any]:
    if isinstance(feature_columns, dict):
        raise ValueError("Expected feature_columns to be iterable, found dict.")
    is_one = isinstance(feature_columns, FeatureColumn)
    if not (columns := [feature_columns] if is_one else list(feature_columns)):
        raise ValueError("feature_columns must not be empty.")
    for column in columns:
        if not isinstance(column, FeatureColumn):
            raise ValueError(f"Items of feature_columns must be a FeatureColumn. Given: {column}")
    if len(names := [column.name for column in columns]) != len(set(names)):
        raise ValueError(f"Duplicate feature column name found among the columns {names}.")
    return sorted(columns, key=lambda column: column.name)


def _maker(made: list[Any], collections: Any, may_train: bool) -> MakeVariable:
    keys = [*(collections or ()), GraphKeys.GLOBAL_VARIABLES, GraphKeys.MODEL_VARIABLES]

    def make(name: str, shape: Any, initializer: Any, trainable: bool = True) -> Any:
        options: Any = {"trainable": trainable and may_train, "collections": keys}
        variable = get_variable(name, shape, "float32", initializer, **options)
        made.extend(parts_of(variable))
        return variable

    return make


def _for_each(
    build: Callable[..., Tensor], columns: Any, made: dict[Any, Any], *settings: Any
) -> dict[Any, Tensor]:
    """Build each column in a scope of its own, and note its variables in `made`."""
    built = {}
    for column in checked_columns(columns):
        made[column] = []
        with variable_scope(None, column.scope_name):
            built[column] = build(column, _maker(made[column], *settings))
    return built


def input_layer(
    features: Features,
    feature_columns: Any,
    weight_collections: Any = None,
    trainable: bool = True,
    cols_to_vars: dict[Any, Any] | None = None,
    cols_to_output_tensors: dict[Any, Tensor] | None = None,
) -> Tensor:
    """The columns' dense values side by side, in the order of their names."""

    def part(column: Any, make: MakeVariable) -> Tensor:
        if not isinstance(column, DenseColumn):
            raise ValueError(
                "Items of feature_columns must be a DenseColumn. You can wrap a categorical "
                f"column with an embedding_column or indicator_column. Given: {column}"
            )
        return column.dense(features, make)

    made = {} if cols_to_vars is None else cols_to_vars
    with variable_scope(None, "input_layer"):
        parts = _for_each(part, feature_columns, made, weight_collections, trainable)
        if cols_to_output_tensors is not None:
            cols_to_output_tensors.update(parts)
        return joining.concat(list(parts.values()), 1)


def linear_model(
    features: Features,
    feature_columns: Any,
    units: int = 1,
    sparse_combiner: str = "sum",
    weight_collections: Any = None,
    trainable: bool = True,
    cols_to_vars: dict[Any, Any] | None = None,
) -> Tensor:
    """The sum of a weighted term for each column, and a bias."""

    def term(column: Any, make: MakeVariable) -> Tensor:
        if isinstance(column, CategoricalColumn):
            table = make("weights", (column.num_buckets, units), Zeros())
            return combined_rows(table, column.entries(features), sparse_combiner)
        weights = make("weights", (column.width, units), Zeros())
        return products.matmul(column.dense(features, make), weights)

    made = {} if cols_to_vars is None else cols_to_vars
    with variable_scope(None, "linear_model"):
        terms = _for_each(term, feature_columns, made, weight_collections, trainable)
        total = elementwise.add_n(list(terms.values()))
        made["bias"] = []
        bias = _maker(made["bias"], weight_collections, trainable)("bias_weights", [units], Zeros())
        return elementwise.add(total, bias, "weighted_sum")


def make_parse_example_spec(feature_columns: Iterable[FeatureColumn]) -> dict[str, Any]:
    """The features that `parse_example` must read for these columns."""
    spec: dict[str, Any] = {}
    for column in feature_columns:
        for key, config in column.parse_example_spec.items():
            if spec.setdefault(key, config) != config:
                raise ValueError(f"feature_columns contain different parse_spec for key {key}.")
    return spec
