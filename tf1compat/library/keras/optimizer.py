"""keras.optimizers.Optimizer, with the protected methods that users' subclasses rely on."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import nest
from tf1compat.graph.build import convert_to_tensor, is_tensor
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.scopes import control_dependencies, init_scope, name_scope
from tf1compat.library.keras import backend, by_name, phase
from tf1compat.library.keras.schedules import LearningRateSchedule
from tf1compat.library.tensors.clipping import clip_by_norm, clip_by_value
from tf1compat.library.train.optimizer import _deduplicate_indexed_slices
from tf1compat.library.variables.variable import ResourceVariable, Variable
from tf1compat.ops.arrays.gathering import IndexedSlices
from tf1compat.ops.control import ordering
from tf1compat.ops.derivatives.gradients import gradients
from tf1compat.ops.math.elementwise import cast
from tf1compat.ops.variables import state


class Optimizer:
    """An optimizer whose settings are variables, which a program may change between steps."""

    @declare(ignores="lr")
    def __init__(
        self,
        name: str,
        *,
        clipnorm: Any = None,
        clipvalue: Any = None,
        lr: Any = None,  # The older spelling, which a subclass reads for itself.
        decay: float = 0.0,
    ) -> None:
        for key, value in {"clipnorm": clipnorm, "clipvalue": clipvalue, "decay": decay}.items():
            if value is not None and value < 0:
                raise ValueError(f"Expected {key} >= 0, received: {value}")
        self._hyper: dict[str, Any] = {}
        self._name, self._initial_decay, self._use_locking = name, decay, True
        self.clipnorm, self.clipvalue = clipnorm, clipvalue
        self._slots: dict[str, dict[Any, Variable]] = {}
        self._weights: list[Variable] = []
        self._iterations: Any = None

    def __getattr__(self, name: str) -> Any:
        key = "learning_rate" if name == "lr" else name
        if key not in vars(self).get("_hyper", ()):
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return self._get_hyper(key)

    def __setattr__(self, name: str, value: Any) -> None:
        key = "learning_rate" if name == "lr" else name
        if key in vars(self).get("_hyper", ()):
            self._set_hyper(key, value)
        else:
            super().__setattr__(name, value)

    def _set_hyper(self, name: str, value: Any) -> None:
        if isinstance(self._hyper.get(name), Variable) and _is_number(value):
            backend.set_value(self._hyper[name], value)
        else:
            self._hyper[name] = value

    def _create_hypers(self) -> None:
        for name, value in sorted(self._hyper.items()):
            if _is_number(value):
                self._hyper[name] = _variable(name, np.float32(value))

    def _get_hyper(self, name: str, dtype: Any = None) -> Any:
        self._create_hypers()
        if isinstance(value := self._hyper[name], LearningRateSchedule):
            return value
        value = value() if callable(value) else value
        return cast(value, dtype) if dtype else value

    def _serialize_hyperparameter(self, name: str) -> Any:
        if isinstance(value := self._hyper[name], LearningRateSchedule):
            return by_name.serialize(value)
        return backend.get_value(value() if callable(value) else value)

    def _decayed_lr(self, var_dtype: Any) -> Tensor:
        rate = self._get_hyper("learning_rate", var_dtype)
        if isinstance(rate, LearningRateSchedule):
            rate = cast(rate(self.iterations), var_dtype)
        if not self._initial_decay:
            return rate
        return rate / (1 + self._get_hyper("decay", var_dtype) * cast(self.iterations, var_dtype))

    @property
    def iterations(self) -> Any:
        if self._iterations is None:
            self.iterations = _variable("iter", np.int64(0))
        return self._iterations

    @iterations.setter
    def iterations(self, variable: Variable) -> None:
        if self._iterations is not None:
            raise RuntimeError("Cannot set `iterations` after the optimizer has been used.")
        self._iterations = variable
        self._weights.append(variable)

    def add_weight(
        self,
        name: str,
        shape: Any,
        dtype: Any = None,
        initializer: Any = "zeros",
        trainable: bool | None = None,
    ) -> Variable:
        make = by_name.initializer(initializer)
        first = (lambda: make(shape, dtype=dtype or "float32")) if callable(make) else make
        return _variable(name, first, bool(trainable))

    def add_slot(self, var: Variable, slot_name: str, initializer: Any = "zeros") -> Variable:
        slots = self._slots.setdefault(slot_name, {})
        if var.op not in slots:
            name, dtype = f"{var.op.name}/{slot_name}", var.dtype.base_dtype
            slots[var.op] = self.add_weight(name, var.shape.as_list(), dtype, initializer)
            self._weights.append(slots[var.op])
        return slots[var.op]

    def get_slot(self, var: Variable, slot_name: str) -> Variable:
        return self._slots[slot_name][var.op]

    def get_slot_names(self) -> list[str]:
        return list(self._slots)

    weights = property(lambda self: self._weights)

    def variables(self) -> list[Variable]:
        return self._weights

    def get_weights(self) -> list[np.ndarray]:
        return backend.batch_get_value(self.weights)

    def set_weights(self, weights: Any) -> None:
        wanted, given = [tuple(v.shape.as_list()) for v in self.weights], [*map(np.shape, weights)]
        if wanted != given:
            raise ValueError(f"{self._name} has weights of shapes {wanted}, but got {given}.")
        backend.batch_set_value(zip(self.weights, weights))

    def get_config(self) -> dict[str, Any]:
        clipping = {key: getattr(self, key) for key in ("clipnorm", "clipvalue")}
        return {"name": self._name} | {k: v for k, v in clipping.items() if v is not None}

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Self:
        if isinstance(rate := config.get("learning_rate"), dict):
            config = {**config, "learning_rate": by_name.schedule(rate, custom_objects)}
        return cls(**config)

    def _clipped(self, grad: Any) -> Any:
        if grad is not None and self.clipnorm is not None:
            grad = clip_by_norm(grad, self.clipnorm)
        if grad is not None and self.clipvalue is not None:
            grad = clip_by_value(grad, -self.clipvalue, self.clipvalue)
        return grad

    def get_gradients(self, loss: Tensor, params: Any) -> list[Any]:
        params = nest.flatten(params)
        found = gradients(loss, params)
        for grad, param in zip(found, params):
            if grad is None:
                raise ValueError(f"Variable {param} has `None` for gradient.")
        return [*map(self._clipped, found)]

    def get_updates(self, loss: Tensor, params: Any) -> list[Any]:
        return [self.apply_gradients(zip(self.get_gradients(loss, params), params))]

    def minimize(
        self, loss: Any, var_list: Any, grad_loss: Any = None, name: str | None = None
    ) -> Operation:
        value = loss()
        variables = nest.flatten(var_list() if callable(var_list) else var_list)
        found = map(self._clipped, gradients(value, variables, grad_loss))
        return self.apply_gradients(zip(found, variables), name)

    def apply_gradients(self, grads_and_vars: Iterable[Any], name: str | None = None) -> Operation:
        given = list(grads_and_vars)
        pairs = [(grad, var) for grad, var in given if grad is not None]
        if given and not pairs:
            names = [var.name for _, var in given]
            raise ValueError(f"No gradients provided for any variable: {names}.")
        with name_scope(self._name):
            count, variables = self.iterations, [var for _, var in pairs]
            self._create_hypers()
            self._create_slots(variables)
            shared = self._prepare(variables)
            with name_scope(name or self._name):
                changes = [self._update(grad, var, shared) for grad, var in pairs]
                with control_dependencies(changes):
                    return count.assign_add(1, read_value=False)

    def _update(self, grad: Any, var: Any, shared: Any) -> Operation:
        step: Any
        with name_scope(f"update_{var.op.name}"):
            if not isinstance(grad, IndexedSlices):
                step, given = self._resource_apply_dense, [convert_to_tensor(grad), var]
            elif var.constraint is not None:
                raise RuntimeError("Cannot use a constraint function on a sparse variable.")
            else:
                step = self._resource_apply_sparse_duplicate_indices
                given = [grad.values, var, grad.indices]
            change = ordering.group(_with_state(step, given, shared))
            if var.constraint is None:
                return change
            with control_dependencies([change]):
                return var.assign(var.constraint(var), read_value=False)

    def _resource_scatter_add(self, x: Variable, i: Tensor, v: Tensor) -> Tensor:
        return state.scatter_add(x, i, v)

    def _resource_scatter_update(self, x: Variable, i: Tensor, v: Tensor) -> Tensor:
        return state.scatter_update(x, i, v)

    # For subclasses to override

    def _create_slots(self, var_list: list[Variable]) -> None:
        pass

    def _prepare(self, var_list: list[Variable]) -> Any:
        """What the steps of all variables on one device and of one type have in common."""
        shared: Any = {(var.device, var.dtype.base_dtype): {} for var in var_list}
        for device, dtype in shared:
            self._prepare_local(device, dtype, shared)
        return shared

    def _prepare_local(self, var_device: str, var_dtype: Any, apply_state: Any) -> None:
        if "learning_rate" in self._hyper:
            apply_state[var_device, var_dtype]["lr_t"] = self._decayed_lr(var_dtype)

    def _resource_apply_dense(self, grad: Tensor, var: Variable, apply_state: Any) -> Any:
        raise NotImplementedError

    def _resource_apply_sparse_duplicate_indices(
        self, grad: Tensor, var: Variable, indices: Tensor, apply_state: Any = None
    ) -> Any:
        totals, rows = _deduplicate_indexed_slices(grad, indices)
        return _with_state(self._resource_apply_sparse, [totals, var, rows], apply_state)

    def _resource_apply_sparse(
        self, grad: Tensor, var: Variable, indices: Tensor, apply_state: Any
    ) -> Any:
        raise NotImplementedError


def _with_state(step: Any, given: list[Any], shared: Any) -> Any:
    is_wanted = "apply_state" in inspect.signature(step).parameters
    return step(*given, apply_state=shared) if is_wanted else step(*given)


def _is_number(value: Any) -> bool:
    return not (is_tensor(value) or callable(value))


def _variable(name: str, first: Any, trainable: bool = False) -> Variable:
    with init_scope():
        return phase.track(ResourceVariable(first, trainable, name=name))


class TFOptimizer:
    """An optimizer of tf.train, as `compile` needs it."""

    def __init__(self, optimizer: Any, iterations: Any = None) -> None:
        self.optimizer = optimizer
        self.iterations = _variable("iterations", np.int64(0)) if iterations is None else iterations

    def get_updates(self, loss: Tensor, params: Any) -> list[Any]:
        if not params:
            return [self.iterations.assign_add(1)]
        pairs = self.optimizer.compute_gradients(loss, params)
        step = self.optimizer.apply_gradients(pairs, self.iterations)
        for variable in self.optimizer.variables():
            phase.track(variable)
        return [step]
