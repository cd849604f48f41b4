"""The models inside the ready-made estimators. Each makes logits, and has its own optimizer."""

from __future__ import annotations

import contextlib
import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import Any

from tf1compat.graph import nest
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import control_dependencies, get_default_graph
from tf1compat.library.columns.categorical import Features
from tf1compat.library.columns.models import input_layer, linear_model
from tf1compat.library.estimator.heads import Head
from tf1compat.library.estimator.specs import EstimatorSpec, ModeKeys
from tf1compat.library.layers.core import batch_normalization, dropout
from tf1compat.library.summary import summaries
from tf1compat.library.train import optimizers
from tf1compat.library.train.global_step import get_global_step
from tf1compat.library.train.optimizer import Optimizer
from tf1compat.library.variables.initializers import GlorotUniform, Zeros
from tf1compat.library.variables.partitioned import fixed_size_partitioner
from tf1compat.library.variables.scope import get_variable, variable_scope
from tf1compat.library.variables.variable import trainable_variables
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.control import ordering
from tf1compat.ops.math import products
from tf1compat.ops.nn.normalization import zero_fraction

_OPTIMIZERS: dict[str, Callable[[float], Optimizer]] = {
    "Adagrad": optimizers.AdagradOptimizer,
    "Adam": optimizers.AdamOptimizer,
    "Ftrl": optimizers.FtrlOptimizer,
    "RMSProp": optimizers.RMSPropOptimizer,
    "SGD": optimizers.GradientDescentOptimizer,
}


@dataclasses.dataclass
class Tower:
    """A bias and nothing else. Subclasses look at the features."""

    scope = "baseline"
    columns: Any
    optimizer: Any
    partitioner: Any

    def rate(self, alone: bool) -> float:
        """The learning rate for an optimizer that is given by name."""
        return 0.3

    def logits(self, features: Features, size: int, training: bool) -> Tensor:
        bias = get_variable("bias", [size], initializer=Zeros())
        return bias * sources.ones([shaping.shape(nest.flatten(features)[0])[0], size])

    def minimize(self, loss: Tensor, alone: bool) -> Any:
        chosen = self.optimizer
        if isinstance(chosen, str):
            if chosen not in _OPTIMIZERS:
                raise ValueError(f"Unsupported optimizer name: {chosen}. Use {[*_OPTIMIZERS]}.")
            chosen = _OPTIMIZERS[chosen](self.rate(alone))
        if not isinstance(chosen := chosen() if callable(chosen) else chosen, Optimizer):
            raise ValueError(f"The given object is not an Optimizer instance. Given: {chosen}")
        return chosen.minimize(loss, var_list=trainable_variables(f"{self.scope}/"))


@dataclasses.dataclass
class Linear(Tower):
    scope = "linear"
    combiner: str

    def rate(self, alone: bool) -> float:
        return min(0.2 if alone else 0.005, 1 / math.sqrt(len(self.columns)))

    def logits(self, features: Features, size: int, training: bool) -> Tensor:
        return linear_model(features, self.columns, size, self.combiner)


@dataclasses.dataclass
class Deep(Tower):
    scope = "dnn"
    hidden_units: Sequence[int]
    activation: Any
    dropout: float | None
    batch_norm: bool

    def rate(self, alone: bool) -> float:
        return 0.05 if alone else 0.001

    def logits(self, features: Features, size: int, training: bool) -> Tensor:
        with variable_scope("input_from_feature_columns", partitioner=self.partitioner):
            x = input_layer(features, self.columns)
        for index, units in enumerate(self.hidden_units):
            with variable_scope(f"hiddenlayer_{index}"):
                x = _dense(x, units, self.activation)
                if self.dropout is not None and training:
                    x = dropout(x, self.dropout, training=True)
                if self.batch_norm:
                    name = f"batchnorm_{index}"
                    x = batch_normalization(x, momentum=0.999, training=training, name=name)
                _summarize(x)
        with variable_scope("logits"):
            return _summarize(_dense(x, size, None))


def _dense(x: Tensor, units: int, activation: Any) -> Tensor:
    with get_default_graph().counted_as(22):
        kernel = get_variable("kernel", [x.shape[1], units], initializer=GlorotUniform())
        x = products.matmul(x, kernel) + get_variable("bias", [units], initializer=Zeros())
    return activation(x) if activation else x


def _summarize(x: Tensor) -> Tensor:
    summaries.scalar("fraction_of_zero_values", zero_fraction(x))
    summaries.histogram("activation", x)
    return x


def model_fn(head: Head, towers: Sequence[Tower], alone: bool = True) -> Callable[..., Any]:
    """The towers' logits are summed.

    TensorFlow keeps a lone tower's variables as one partition each, and trains them inside its
    scope. Both show in the names of the optimizer's slots, and so in checkpoints.
    """
    is_wrapped = alone and bool(towers[0].columns)

    def model(features: Features, labels: Any, mode: str) -> EstimatorSpec:
        if not isinstance(features, dict):
            raise ValueError(f"features should be a dictionary of `Tensor`s: {type(features)}")
        parts = []
        for tower in towers:
            splitting = tower.partitioner if isinstance(tower, Linear) else None
            splitting = splitting or (fixed_size_partitioner(1) if is_wrapped else None)
            with variable_scope(tower.scope, partitioner=splitting) as scope:
                parts.append(tower.logits(features, head.size, mode == ModeKeys.TRAIN))

        def train(loss: Tensor) -> Any:
            with variable_scope(scope) if is_wrapped else contextlib.nullcontext():
                steps = [tower.minimize(loss, alone) for tower in towers]
            with control_dependencies([ordering.group(*steps)]):
                return get_global_step().assign_add(1)

        return head.spec(features, labels, mode, sum(parts[1:], parts[0]), train)

    return model
