"""Optimizer: the base class, with the protected methods that users' subclasses rely on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from tf1compat.graph import dtypes, nest
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.scopes import (
    GraphKeys,
    control_dependencies,
    get_collection,
    get_default_graph,
    init_scope,
    name_scope,
)
from tf1compat.library.train import slots
from tf1compat.library.variables.variable import ResourceVariable, Variable
from tf1compat.ops.arrays import gathering, masking, shaping
from tf1compat.ops.arrays.gathering import IndexedSlices, convert_to_tensor_or_indexed_slices
from tf1compat.ops.control import ordering
from tf1compat.ops.derivatives import gradients
from tf1compat.ops.variables import state


def _deduplicate_indexed_slices(values: Tensor, indices: Tensor) -> tuple[Tensor, Tensor]:
    """Sums the rows that have the same index."""
    distinct, places = masking.unique(indices)
    return gathering.unsorted_segment_sum(values, places, shaping.shape(distinct)[0]), distinct


class Optimizer:
    """A base for turning gradients into changes of variables."""

    GATE_NONE, GATE_OP, GATE_GRAPH = range(3)

    def __init__(self, use_locking: bool, name: str) -> None:
        if not name:
            raise ValueError("Must specify the optimizer name")
        self._use_locking, self._name = use_locking, name
        self._slots: dict[str, dict[Operation, Variable]] = defaultdict(dict)
        self._non_slot_dict: dict[tuple[str, Graph | None], Variable] = {}

    def get_name(self) -> str:
        return self._name

    def minimize(
        self,
        loss: Tensor,
        global_step: Any = None,
        var_list: Any = None,
        gate_gradients: int = GATE_OP,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        name: str | None = None,
        grad_loss: Any = None,
    ) -> Operation:
        pairs = self.compute_gradients(
            loss,
            var_list=var_list,
            gate_gradients=gate_gradients,
            aggregation_method=aggregation_method,
            colocate_gradients_with_ops=colocate_gradients_with_ops,
            grad_loss=grad_loss,
        )
        _check_some_gradient(pairs, f" Check the ops between them and the loss {loss}.")
        return self.apply_gradients(pairs, global_step=global_step, name=name)

    def compute_gradients(
        self,
        loss: Any,
        var_list: Any = None,
        gate_gradients: int = GATE_OP,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        grad_loss: Any = None,
    ) -> list[tuple[Any, Variable]]:
        if gate_gradients not in (self.GATE_NONE, self.GATE_OP, self.GATE_GRAPH):
            raise ValueError(f"gate_gradients must be one of Optimizer.GATE_*: {gate_gradients}")
        loss = loss() if callable(loss) else loss
        self._assert_valid_dtypes([loss] if grad_loss is None else [loss, grad_loss])
        if var_list is None:
            var_list = get_collection(GraphKeys.TRAINABLE_VARIABLES)
            var_list += get_collection(GraphKeys.TRAINABLE_RESOURCE_VARIABLES)
        if not (var_list := nest.flatten(var_list)):
            raise ValueError("No variables to optimize.")
        found = gradients.gradients(
            loss, var_list, grad_loss, gate_gradients=gate_gradients == self.GATE_OP
        )
        if gate_gradients == self.GATE_GRAPH:
            found = ordering.tuple_(found)
        self._assert_valid_dtypes([v for g, v in zip(found, var_list) if g is not None])
        return list(zip(found, var_list))

    def apply_gradients(
        self, grads_and_vars: Iterable[Any], global_step: Any = None, name: str | None = None
    ) -> Operation:
        if not (given := tuple(grads_and_vars)):
            raise ValueError("No variables provided.")
        _check_some_gradient(given)
        pairs = [(convert_to_tensor_or_indexed_slices(g), v) for g, v in given if g is not None]
        for _, variable in pairs:
            if not isinstance(variable, Variable):
                raise NotImplementedError(f"Trying to update {variable!r}, which is no variable.")
        with pairs[0][1].graph.as_default() as graph:
            with init_scope():
                self._create_slots([variable for _, variable in pairs])
            with name_scope(name, self._name) as scope:
                self._prepare()
                updates = [self._update(gradient, variable) for gradient, variable in pairs]
                if global_step is None:
                    step = self._finish(updates, scope)
                else:
                    with control_dependencies([self._finish(updates, "update")]):
                        step = _increment(global_step, scope)
        step = graph.as_operation(step)
        if step not in graph.get_collection(GraphKeys.TRAIN_OP):
            graph.add_to_collection(GraphKeys.TRAIN_OP, step)
        return step

    def _update(self, grad: Any, var: Any) -> Any:
        is_resource = isinstance(var, ResourceVariable)
        with name_scope(f"update_{var.op.name}"):
            if isinstance(grad, IndexedSlices):
                if var.constraint is not None:
                    raise RuntimeError("Cannot use a constraint function on a sparse variable.")
                if not is_resource:
                    return self._apply_sparse_duplicate_indices(grad, var)
                return self._resource_apply_sparse_duplicate_indices(grad.values, var, grad.indices)
            change = (self._resource_apply_dense if is_resource else self._apply_dense)(grad, var)
            if var.constraint is None:
                return change
            with control_dependencies([change]):
                return var.assign(var.constraint(var))

    def get_slot(self, var: Variable, name: str) -> Any:
        return self._slots.get(name, {}).get(var.op)

    def get_slot_names(self) -> list[str]:
        return sorted(self._slots)

    def variables(self) -> list[Variable]:
        made = [slot for named in self._slots.values() for slot in named.values()]
        made += self._non_slot_variables()
        return sorted((v for v in made if v.graph is get_default_graph()), key=lambda v: v.name)

    # For subclasses to override

    def _valid_dtypes(self) -> set[Any]:
        return {dtypes.float16, dtypes.bfloat16, dtypes.float32, dtypes.float64}

    def _create_slots(self, var_list: list[Variable]) -> None:
        pass

    def _prepare(self) -> None:
        pass

    def _apply_dense(self, grad: Tensor, var: Variable) -> Any:
        raise NotImplementedError(f"{type(self).__name__} lacks _apply_dense")

    def _resource_apply_dense(self, grad: Tensor, handle: Variable) -> Any:
        raise NotImplementedError(f"{type(self).__name__} lacks _resource_apply_dense")

    def _apply_sparse(self, grad: IndexedSlices, var: Variable) -> Any:
        raise NotImplementedError(f"{type(self).__name__} lacks _apply_sparse")

    def _resource_apply_sparse(self, grad: Tensor, handle: Variable, indices: Tensor) -> Any:
        raise NotImplementedError(f"{type(self).__name__} lacks _resource_apply_sparse")

    def _apply_sparse_duplicate_indices(self, grad: IndexedSlices, var: Variable) -> Any:
        values, indices = _deduplicate_indexed_slices(grad.values, grad.indices)
        return self._apply_sparse(IndexedSlices(values, indices, grad.dense_shape), var)

    def _resource_apply_sparse_duplicate_indices(
        self, grad: Tensor, handle: Variable, indices: Tensor
    ) -> Any:
        values, indices = _deduplicate_indexed_slices(grad, indices)
        return self._resource_apply_sparse(values, handle, indices)

    def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
        return ordering.group(*update_ops, name=name_scope)

    # For subclasses to call

    def _assert_valid_dtypes(self, tensors: Iterable[Any]) -> None:
        for tensor in tensors:
            if (dtype := tensor.dtype.base_dtype) not in (valid := self._valid_dtypes()):
                raise ValueError(f"Invalid type {dtype!r} for {tensor.name}, expected: {valid}.")

    def _call_if_callable(self, param: Any) -> Any:
        return param() if callable(param) else param

    def _slot_dict(self, slot_name: str) -> dict[Operation, Variable]:
        return self._slots[slot_name]

    def _kept_slot(self, var: Variable, slot_name: str, make: Callable[..., Any], *how: Any) -> Any:
        if var.op not in self._slots[slot_name]:
            self._slots[slot_name][var.op] = make(var, *how)
        return self._slots[slot_name][var.op]

    def _zeros_slot(self, var: Variable, slot_name: str, op_name: str) -> Variable:
        return self._kept_slot(var, slot_name, slots.create_zeros_slot, op_name)

    def _get_or_make_slot(self, var: Variable, val: Tensor, slot_name: str, op_name: str) -> Any:
        return self._kept_slot(var, slot_name, slots.create_slot, val, op_name)

    def _get_or_make_slot_with_initializer(
        self, var: Variable, initializer: Any, shape: Any, dtype: Any, slot_name: str, op_name: str
    ) -> Variable:
        make = slots.create_slot_with_initializer
        return self._kept_slot(var, slot_name, make, initializer, shape, dtype, op_name)

    def _create_non_slot_variable(self, initial_value: Any, name: str, colocate_with: Any) -> Any:
        key = name, colocate_with.graph
        if key not in self._non_slot_dict:
            resource = isinstance(colocate_with, ResourceVariable)
            self._non_slot_dict[key] = Variable(
                initial_value, trainable=False, name=name, use_resource=resource
            )
        return self._non_slot_dict[key]

    def _get_non_slot_variable(self, name: str, graph: Graph | None = None) -> Any:
        return self._non_slot_dict.get((name, graph))

    def _non_slot_variables(self) -> list[Variable]:
        return list(self._non_slot_dict.values())


def _check_some_gradient(pairs: Iterable[Any], advice: str = "") -> None:
    if all(gradient is None for gradient, _ in pairs):
        names = [str(variable) for _, variable in pairs]
        raise ValueError(f"No gradients provided for any variable: {names}.{advice}")


def _increment(step: Any, name: str) -> Any:
    if isinstance(step, ResourceVariable):
        return apply(
            "AssignAddVariableOp", step.handle, convert_to_tensor(1, step.dtype), name=name
        )
    return state.assign_add(step, 1, name=name)
