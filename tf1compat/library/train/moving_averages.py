"""Exponential moving averages of variables and tensors."""

from __future__ import annotations

from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.scopes import GraphKeys, add_to_collection, init_scope, name_scope
from tf1compat.library.train import slots
from tf1compat.library.variables import initializers
from tf1compat.library.variables import variable as variables
from tf1compat.library.variables.scope import get_variable, get_variable_scope, variable_scope
from tf1compat.library.variables.variable import Variable
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.variables import state


def assign_moving_average(
    variable: Any, value: TensorLike, decay: TensorLike, zero_debias: bool = True, name: Any = None
) -> Tensor:
    """Moves a variable a little towards a value."""
    with name_scope(name, "AssignMovingAvg", [variable, value, decay]) as scope:
        rate = el.cast(convert_to_tensor(1.0 - decay, name="decay"), variable.dtype.base_dtype)
        if zero_debias:
            return state.assign_sub(
                variable, variable - _unbiased(variable, value, rate), name=scope
            )
        return state.assign_sub(variable, (variable - value) * rate, name=scope)


def _unbiased(average: Any, value: TensorLike, rate: Tensor) -> Tensor:
    """The new average, corrected for having started at zero. This needs two more variables."""

    def hidden(name: str, shape: Any) -> Variable:
        scope, chosen, number = get_variable_scope(), name, 0
        taken = {variable.op.name for variable in scope.global_variables()}
        while scope.qualified(chosen) in taken and not scope.reuse:
            number += 1
            chosen = f"{name}_{number}"
        return get_variable(chosen, shape, average.dtype, initializers.Zeros(), trainable=False)

    with variable_scope(average.op.name):
        biased, steps = hidden("biased", average.shape), hidden("local_step", [])
        latest = state.assign_sub(biased, (biased - value) * rate)
        return latest / (1 - (1.0 - rate) ** steps.assign_add(1))


def weighted_moving_average(
    value: Tensor,
    decay: TensorLike,
    weight: Tensor,
    truediv: bool = True,
    collections: Any = None,
    name: str | None = None,
) -> Tensor:
    """The decaying average of values that each have a weight."""

    def averaged(name: str, tensor: Tensor) -> Tensor:
        options = {"trainable": False, "collections": collections}
        kept = get_variable(name, tensor.shape, tensor.dtype, initializers.Zeros(), **options)
        return assign_moving_average(kept, tensor, decay, zero_debias=False)

    with variable_scope(name, "WeightedMovingAvg", [value, weight]):
        divide = el.truediv if truediv else el.div
        return divide(averaged("value_x_weight", value * weight), averaged("weight", weight))


class ExponentialMovingAverage:
    """Keeps a decaying average of each of some variables or tensors."""

    def __init__(
        self,
        decay: TensorLike,
        num_updates: TensorLike = None,
        zero_debias: bool = False,
        name: str = "ExponentialMovingAverage",
    ) -> None:
        self._decay, self._num_updates, self._zero_debias = decay, num_updates, zero_debias
        self.name = name
        self._averages: dict[Any, Variable] = {}

    def apply(self, var_list: Any = None) -> Operation:
        var_list = variables.trainable_variables() if var_list is None else list(var_list)
        debiased = set()
        for var in var_list:
            if not var.dtype.base_dtype.is_floating:
                raise TypeError(f"The variables must be half, float, or double: {var.name}")
            if var in self._averages:
                continue
            with init_scope():
                if isinstance(var, Variable):
                    self._averages[var] = slots.create_slot(var, var.initialized_value(), self.name)
                    add_to_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, var)
                else:
                    self._averages[var] = slots.create_zeros_slot(var, self.name)
                    debiased.update([var] if self._zero_debias else [])
        with name_scope(self.name) as scope:
            decay = convert_to_tensor(self._decay, name="decay")
            if self._num_updates is not None:
                count = el.cast(self._num_updates, dtypes.float32, "num_updates")
                decay = el.minimum(decay, (1.0 + count) / (10.0 + count))
            changes = [
                assign_moving_average(self._averages[var], var, decay, var in debiased)
                for var in var_list
            ]
            return ordering.group(*changes, name=scope)

    def average(self, var: Any) -> Variable | None:
        return self._averages.get(var)

    def average_name(self, var: Any) -> str:
        if var in self._averages:
            return self._averages[var].op.name
        return var.graph.unique_name(f"{var.op.name}/{self.name}", mark_as_used=False)

    def variables_to_restore(self, moving_avg_variables: Any = None) -> dict[str, Variable]:
        averaged = moving_avg_variables
        if averaged is None:
            averaged = variables.trainable_variables() + variables.moving_average_variables()
        names, chosen = {self.average_name(var): var for var in averaged}, set(averaged)
        for var in variables.global_variables():
            if var not in chosen:
                names.setdefault(var.op.name, var)
        return names
