"""The optimizers of tf.train. Each names a rule in the Apply ops, its slots and its settings.

Settings live in the attributes that TensorFlow uses, because scripts read and change them.
"""

from __future__ import annotations

import abc
from typing import Any, ClassVar

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import control_dependencies, get_default_graph
from tf1compat.library.train.optimizer import Optimizer
from tf1compat.library.variables import initializers
from tf1compat.library.variables.variable import Variable
from tf1compat.ops.arrays import gathering, shaping, sources
from tf1compat.ops.arrays.gathering import IndexedSlices
from tf1compat.ops.control import ordering
from tf1compat.ops.math.elementwise import cast
from tf1compat.ops.variables import state, updates

# The ops that TensorFlow spends on summing repeated rows. Our kernels do that themselves.
_SUMMING_OPS = 7
_RATE = {"lr": "learning_rate"}
_PENALTIES = {"l1": "l1_regularization_strength", "l2": "l2_regularization_strength"}


class _Flat(abc.ABCMeta):
    @property  # type: ignore[misc]
    def __base__(cls) -> type | None:
        """Libraries that wrap tf.train's optimizers check that each derives directly from this."""
        return Optimizer if cls.__module__ == __name__ else cls.__bases__[0]


class FusedOptimizer(Optimizer, metaclass=_Flat):
    """An optimizer whose step for a variable is one op."""

    _rule: str
    _slot_names: tuple[str, ...] = ()
    # For each of the op's scalar inputs, its attribute here, less the leading underscore.
    _settings: ClassVar[dict[str, str]] = _RATE
    _tensor_suffix = "_tensor"

    def _create_slots(self, var_list: list[Variable]) -> None:
        for var in var_list:
            for slot_name in self._slot_names:
                self._zeros_slot(var, slot_name, self._name)

    def _filled_slot(self, var: Variable, value: float, slot_name: str, op_name: str) -> None:
        dtype = var.dtype.base_dtype
        first: Any = initializers.Constant(value)
        if not var.shape.is_fully_defined():
            first = sources.fill(shaping.shape(var.initialized_value()), cast(value, dtype))
        self._get_or_make_slot_with_initializer(var, first, var.shape, dtype, slot_name, op_name)

    def _prepare(self) -> None:
        for name in self._settings.values():
            value = self._call_if_callable(getattr(self, f"_{name}"))
            label = "learning_rate" if name == "lr" else name
            setattr(self, f"_{name}{self._tensor_suffix}", convert_to_tensor(value, name=label))

    def _scalars(self, dtype: Any) -> dict[str, Any]:
        """The op's inputs and attributes, apart from variables and the gradient."""
        return {
            key: cast(getattr(self, f"_{name}{self._tensor_suffix}"), dtype)
            for key, name in self._settings.items()
        }

    def _step(self, grad: Tensor, var: Variable, indices: Tensor | None = None) -> Any:
        variables = [var, *(self.get_slot(var, name) for name in self._slot_names)]
        scalars = self._scalars(var.dtype.base_dtype)
        step = updates.apply_step(self._rule, variables, indices, grad=grad, **scalars)
        return var.graph.as_operation(step)

    def _apply_dense(self, grad: Tensor, var: Variable) -> Any:
        return self._step(grad, var)

    def _resource_apply_dense(self, grad: Tensor, handle: Variable) -> Any:
        return self._step(grad, handle)

    def _apply_sparse(self, grad: IndexedSlices, var: Variable) -> Any:
        return self._step(grad.values, var, grad.indices)

    def _resource_apply_sparse(self, grad: Tensor, handle: Variable, indices: Tensor) -> Any:
        return self._step(grad, handle, indices)

    # A subclass with a sparse step of its own expects distinct indices.

    def _apply_sparse_duplicate_indices(self, grad: IndexedSlices, var: Variable) -> Any:
        if type(self)._apply_sparse is not FusedOptimizer._apply_sparse:
            return super()._apply_sparse_duplicate_indices(grad, var)
        var.graph.op_count += _SUMMING_OPS
        return self._apply_sparse(grad, var)

    def _resource_apply_sparse_duplicate_indices(
        self, grad: Tensor, handle: Variable, indices: Tensor
    ) -> Any:
        if type(self)._resource_apply_sparse is not FusedOptimizer._resource_apply_sparse:
            return super()._resource_apply_sparse_duplicate_indices(grad, handle, indices)
        handle.graph.op_count += _SUMMING_OPS
        return self._resource_apply_sparse(grad, handle, indices)


class GradientDescentOptimizer(FusedOptimizer):
    """Subtracts the gradient times the learning rate."""

    _rule = "GradientDescent"

    def __init__(
        self, learning_rate: Any, use_locking: bool = False, name: str = "GradientDescent"
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate = learning_rate

    def _apply_sparse_duplicate_indices(self, grad: IndexedSlices, var: Variable) -> Any:
        rate = self._scalars(var.dtype.base_dtype)["lr"]
        return state.scatter_sub(var, grad.indices, grad.values * rate)

    def _resource_apply_sparse_duplicate_indices(
        self, grad: Tensor, handle: Variable, indices: Tensor
    ) -> Any:
        with handle.graph.counted_as(4):
            return self._apply_sparse_duplicate_indices(IndexedSlices(grad, indices), handle)


class MomentumOptimizer(FusedOptimizer):
    """Steps along a decaying sum of gradients."""

    _rule, _slot_names = "Momentum", ("momentum",)
    _settings = _RATE | {"momentum": "momentum"}

    def __init__(
        self,
        learning_rate: Any,
        momentum: Any,
        use_locking: bool = False,
        name: str = "Momentum",
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate, self._momentum = learning_rate, momentum
        self._use_nesterov = use_nesterov

    def _scalars(self, dtype: Any) -> dict[str, Any]:
        return super()._scalars(dtype) | {"use_nesterov": self._use_nesterov}


class AdamOptimizer(FusedOptimizer):
    """Steps by the gradient's running mean over the root of its running square."""

    _rule, _slot_names, _tensor_suffix = "Adam", ("m", "v"), "_t"
    _settings: ClassVar = {name: name for name in ("lr", "beta1", "beta2", "epsilon")}
    _betas: tuple[str, ...] = ("beta1", "beta2")

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adam",
    ) -> None:
        super().__init__(use_locking, name)
        self._lr, self._beta1, self._beta2, self._epsilon = learning_rate, beta1, beta2, epsilon

    def _get_beta_accumulators(self) -> tuple[Variable, ...]:
        graph = get_default_graph()
        return tuple(self._get_non_slot_variable(f"{beta}_power", graph) for beta in self._betas)

    def _create_slots(self, var_list: list[Variable]) -> None:
        first = min(var_list, key=lambda var: var.name)
        for beta in self._betas:
            self._create_non_slot_variable(getattr(self, f"_{beta}"), f"{beta}_power", first)
        super()._create_slots(var_list)

    def _scalars(self, dtype: Any) -> dict[str, Any]:
        powers = zip(self._betas, self._get_beta_accumulators())
        return {f"{beta}_power": cast(p, dtype) for beta, p in powers} | super()._scalars(dtype)

    def _step(self, grad: Tensor, var: Variable, indices: Tensor | None = None) -> Any:
        if indices is None:
            return super()._step(grad, var)
        # Adam moves every row at every step, so its sparse step is its dense one.
        with var.graph.counted_as(26 if var.dtype.is_ref else 35):
            whole = gathering.unsorted_segment_sum(grad, indices, shaping.shape(var)[0])
            return super()._step(whole, var)

    def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
        with control_dependencies(update_ops):
            powers = zip(self._betas, self._get_beta_accumulators())
            decays = [power.assign(power * getattr(self, f"_{beta}_t")) for beta, power in powers]
        return ordering.group(*update_ops, *decays, name=name_scope)


class AdagradOptimizer(FusedOptimizer):
    """Divides each step by the root of all squared gradients so far."""

    _rule, _slot_names = "Adagrad", ("accumulator",)

    def __init__(
        self,
        learning_rate: Any,
        initial_accumulator_value: float = 0.1,
        use_locking: bool = False,
        name: str = "Adagrad",
    ) -> None:
        if initial_accumulator_value <= 0:
            raise ValueError(
                f"initial_accumulator_value must be positive: {initial_accumulator_value}"
            )
        super().__init__(use_locking, name)
        self._learning_rate = learning_rate
        self._initial_accumulator_value = initial_accumulator_value

    def _create_slots(self, var_list: list[Variable]) -> None:
        for var in var_list:
            self._filled_slot(var, self._initial_accumulator_value, "accumulator", self._name)


class ProximalAdagradOptimizer(AdagradOptimizer):
    """Adagrad, followed by shrinking for L1 and L2 penalties."""

    _rule, _settings = "ProximalAdagrad", _RATE | _PENALTIES

    def __init__(
        self,
        learning_rate: Any,
        initial_accumulator_value: float = 0.1,
        l1_regularization_strength: Any = 0.0,
        l2_regularization_strength: Any = 0.0,
        use_locking: bool = False,
        name: str = "ProximalAdagrad",
    ) -> None:
        super().__init__(learning_rate, initial_accumulator_value, use_locking, name)
        self._l1_regularization_strength = l1_regularization_strength
        self._l2_regularization_strength = l2_regularization_strength


class ProximalGradientDescentOptimizer(FusedOptimizer):
    """Gradient descent, followed by shrinking for L1 and L2 penalties."""

    _rule, _settings = "ProximalGradientDescent", _RATE | _PENALTIES

    def __init__(
        self,
        learning_rate: Any,
        l1_regularization_strength: Any = 0.0,
        l2_regularization_strength: Any = 0.0,
        use_locking: bool = False,
        name: str = "ProximalGradientDescent",
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate = learning_rate
        self._l1_regularization_strength = l1_regularization_strength
        self._l2_regularization_strength = l2_regularization_strength


class AdagradDAOptimizer(FusedOptimizer):
    """Adagrad by dual averaging, for sparse linear models."""

    _rule, _settings = "AdagradDA", _RATE | _PENALTIES
    _slot_names = "gradient_accumulator", "gradient_squared_accumulator"

    def __init__(
        self,
        learning_rate: Any,
        global_step: Any,
        initial_gradient_squared_accumulator_value: float = 0.1,
        l1_regularization_strength: Any = 0.0,
        l2_regularization_strength: Any = 0.0,
        use_locking: bool = False,
        name: str = "AdagradDA",
    ) -> None:
        if initial_gradient_squared_accumulator_value <= 0:
            raise ValueError("initial_gradient_squared_accumulator_value must be positive")
        super().__init__(use_locking, name)
        self._learning_rate, self._global_step = learning_rate, global_step
        self._first_squares = initial_gradient_squared_accumulator_value
        self._l1_regularization_strength = l1_regularization_strength
        self._l2_regularization_strength = l2_regularization_strength

    def _create_slots(self, var_list: list[Variable]) -> None:
        for var in var_list:
            for slot_name, value in zip(self._slot_names, (0.0, self._first_squares)):
                self._filled_slot(var, value, slot_name, self._name)

    def _prepare(self) -> None:
        super()._prepare()
        self._next_step = ordering.identity(self._global_step) + 1

    def _scalars(self, dtype: Any) -> dict[str, Any]:
        return super()._scalars(dtype) | {"global_step": self._next_step}


class AdadeltaOptimizer(FusedOptimizer):
    """Scales each step by the ratio of recent steps to recent gradients."""

    _rule, _slot_names, _tensor_suffix = "Adadelta", ("accum", "accum_update"), "_t"
    _settings: ClassVar = {name: name for name in ("lr", "rho", "epsilon")}

    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: Any = 0.95,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adadelta",
    ) -> None:
        super().__init__(use_locking, name)
        self._lr, self._rho, self._epsilon = learning_rate, rho, epsilon


class RMSPropOptimizer(FusedOptimizer):
    """Divides each step by the root of the gradient's running square."""

    _settings = _RATE | {"rho": "decay", "momentum": "momentum", "epsilon": "epsilon"}

    def __init__(
        self,
        learning_rate: Any,
        decay: Any = 0.9,
        momentum: Any = 0.0,
        epsilon: Any = 1e-10,
        use_locking: bool = False,
        centered: bool = False,
        name: str = "RMSProp",
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate, self._decay, self._momentum = learning_rate, decay, momentum
        self._epsilon, self._centered = epsilon, centered
        self._rule = "CenteredRMSProp" if centered else "RMSProp"
        self._slot_names = ("mg", "rms", "momentum") if centered else ("rms", "momentum")

    def _create_slots(self, var_list: list[Variable]) -> None:
        for var in var_list:
            if var.shape.is_fully_defined():  # TensorFlow counts the ops of `ones` here.
                self._get_or_make_slot_with_initializer(
                    var, initializers.Ones(), var.shape, var.dtype, "rms", self._name
                )
            else:
                self._filled_slot(var, 1.0, "rms", self._name)
            super()._create_slots([var])


class FtrlOptimizer(FusedOptimizer):
    """Follow-the-regularized-leader, with L1 and L2 penalties."""

    _slot_names = "accum", "linear"
    _settings = _RATE | _PENALTIES | {"lr_power": "learning_rate_power"}
    _settings["l2_shrinkage"] = "l2_shrinkage_regularization_strength"

    def __init__(
        self,
        learning_rate: Any,
        learning_rate_power: float = -0.5,
        initial_accumulator_value: float = 0.1,
        l1_regularization_strength: float = 0.0,
        l2_regularization_strength: float = 0.0,
        use_locking: bool = False,
        name: str = "Ftrl",
        accum_name: str | None = None,
        linear_name: str | None = None,
        l2_shrinkage_regularization_strength: float = 0.0,
    ) -> None:
        super().__init__(use_locking, name)
        if learning_rate_power > 0:
            raise ValueError(f"learning_rate_power {learning_rate_power} needs to be negative")
        amounts = {
            "initial_accumulator_value": initial_accumulator_value,
            "l1_regularization_strength": l1_regularization_strength,
            "l2_regularization_strength": l2_regularization_strength,
            "l2_shrinkage_regularization_strength": l2_shrinkage_regularization_strength,
        }
        for key, amount in amounts.items():
            if amount < 0:
                raise ValueError(f"{key} {amount} needs to be positive or zero")
            setattr(self, f"_{key}", amount)
        self._learning_rate, self._learning_rate_power = learning_rate, learning_rate_power
        self._first_squares = initial_accumulator_value
        self._accum_name, self._linear_name = accum_name, linear_name
        self._rule = "FtrlV2" if l2_shrinkage_regularization_strength else "Ftrl"

    def _create_slots(self, var_list: list[Variable]) -> None:
        for var in var_list:
            self._filled_slot(var, self._first_squares, "accum", self._accum_name or self._name)
            self._zeros_slot(var, "linear", self._linear_name or self._name)

    def _scalars(self, dtype: Any) -> dict[str, Any]:
        scalars = super()._scalars(dtype)
        if self._rule == "Ftrl":
            del scalars["l2_shrinkage"]
        return scalars
