"""Accumulators: sums of gradients, which a run takes once enough have come."""

from __future__ import annotations

import threading
from typing import Any

import numpy as np

from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.evaluation import HostEvaluator, require
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array
from tf1compat.ops import rules
from tf1compat.ops.arrays.gathering import IndexedSlices
from tf1compat.ops.io import waiting
from tf1compat.ops.io.host_objects import define_object, define_twins
from tf1compat.ops.math.elementwise import to_int64


class _Totals:
    """A sum and a count for each row of sparse gradients. A dense gradient is one row."""

    def __init__(self, op: Operation) -> None:
        self.dims, self.is_mean = op.attrs["shape"], op.attrs["reduction_type"] == "MEAN"
        self.rows: dict[int, tuple[Array, int]] = {}
        self.count = self.step = 0
        self.changed = threading.Condition()

    def add(self, step: Array, indices: Array, values: Array) -> None:
        with self.changed:
            if step < self.step:  # It was computed from older weights.
                return
            for total, _ in [*self.rows.values()][:1]:
                _check(total.shape, values.shape[1:])
            for index, row in zip(indices.tolist(), values):
                total, count = self.rows.get(index, (0, 0))
                self.rows[index] = np.asarray(total + row, values.dtype), count + 1
            self.count, self.like = self.count + 1, values[:0]
            self.changed.notify_all()

    def take(self, run: HostEvaluator, wanted: Array) -> list[Array]:
        require(wanted > 0, f"Argument num_required must be positive, but was {wanted}")
        with self.changed:
            waiting.wait(self.changed, lambda: self.count >= wanted, run.session, run.deadline)
            rows, self.rows, self.count, self.step = sorted(self.rows.items()), {}, 0, self.step + 1
        totals = (
            np.array([x / n if self.is_mean else x for _, (x, n) in rows]) if rows else self.like
        )
        first = (self.dims or [None])[0]
        return [np.array([i for i, _ in rows]), totals, np.array([first or -1, *totals.shape[1:]])]

    def move_to(self, step: Array) -> None:
        self.step = int(step)


def _check(wanted: Any, found: Any) -> None:
    problem = f"Shape mismatch: expected {shapes.show(wanted)}, got {shapes.show(found)}"
    require(shapes.compatible(wanted, found), problem)


def _add_dense(totals: _Totals, step: Array, gradient: Array) -> None:
    _check(totals.dims, gradient.shape)
    totals.add(step, np.zeros(1, int), gradient[None])


def _add_sparse(
    totals: _Totals,
    step: Array,
    indices: Array,
    values: Array,
    shape: Array,
    *,
    has_known_shape: bool,
) -> None:
    require(
        indices.ndim == 1,
        f"Input indices should be vector but received shape: {shapes.show(indices.shape)}",
    )
    require(values.ndim > 0, "Values cannot be 0-dimensional.")
    require(
        len(values) == len(indices),
        f"Expected {len(indices)} non-empty input values, got {len(values)}",
    )
    dims = totals.dims or (None,)
    if has_known_shape:
        _check(totals.dims or (), tuple(shape.tolist())[: len(totals.dims or ())])
    _check(dims[1:], values.shape[1 : len(dims)])
    rules.check_indices(np, indices, dims[0] or 2**62)
    totals.add(step, indices, values)


define_object(
    "ConditionalAccumulator ResourceConditionalAccumulator SparseConditionalAccumulator", _Totals
)
define_twins("AccumulatorApplyGradient ResourceAccumulatorApplyGradient", _add_dense)
define_twins(
    "AccumulatorTakeGradient ResourceAccumulatorTakeGradient",
    lambda run, totals, wanted: totals.take(run, wanted)[1][0, ...],
)
define_twins(
    "AccumulatorSetGlobalStep ResourceAccumulatorSetGlobalStep",
    lambda totals, step: totals.move_to(step),
)
define_twins(
    "AccumulatorNumAccumulated ResourceAccumulatorNumAccumulated",
    lambda totals: totals.count,
    rules.scalar,
)
define_twins("SparseAccumulatorApplyGradient", _add_sparse)
define_twins("SparseAccumulatorTakeGradient", lambda run, totals, wanted: totals.take(run, wanted))


class ConditionalAccumulatorBase:
    """What both accumulators have. Each drops gradients from before its global step."""

    def __init__(self, dtype: Any, shape: Any, accumulator_ref: Tensor) -> None:
        self.dtype, self._shape = dtypes.as_dtype(dtype), shapes.TensorShape(shape)
        self.accumulator_ref, self.name = accumulator_ref, accumulator_ref.op.name

    def num_accumulated(self, name: str | None = None) -> Tensor:
        return apply("AccumulatorNumAccumulated", self.accumulator_ref, name=name)

    def set_global_step(self, new_global_step: TensorLike, name: str | None = None) -> Operation:
        return apply(
            "AccumulatorSetGlobalStep", self.accumulator_ref, to_int64(new_global_step), name=name
        )


class ConditionalAccumulator(ConditionalAccumulatorBase):
    """Adds up or averages dense gradients."""

    def __init__(
        self,
        dtype: Any,
        shape: Any = None,
        shared_name: str | None = None,
        name: str = "conditional_accumulator",
        reduction_type: str = "MEAN",
    ) -> None:
        how = {"shared_name": shared_name, "name": name, "reduction_type": reduction_type}
        super().__init__(
            dtype,
            shape,
            apply("ConditionalAccumulator", dtype=dtype, shape=shapes.TensorShape(shape), **how),
        )

    def apply_grad(self, grad: TensorLike, local_step: Any = 0, name: Any = None) -> Operation:
        grad = convert_to_tensor(grad, self.dtype)
        grad.shape.assert_is_compatible_with(self._shape)
        return apply(
            "AccumulatorApplyGradient", self.accumulator_ref, to_int64(local_step), grad, name=name
        )

    def take_grad(self, num_required: TensorLike, name: str | None = None) -> Tensor:
        total = apply(
            "AccumulatorTakeGradient",
            self.accumulator_ref,
            num_required,
            dtype=self.dtype,
            name=name,
        )
        total.set_shape(self._shape)
        return total


class SparseConditionalAccumulator(ConditionalAccumulatorBase):
    """Adds up or averages sparse gradients, row by row."""

    def __init__(
        self,
        dtype: Any,
        shape: Any = None,
        shared_name: str | None = None,
        name: str = "sparse_conditional_accumulator",
        reduction_type: str = "MEAN",
    ) -> None:
        how = {"shared_name": shared_name, "name": name, "reduction_type": reduction_type}
        super().__init__(
            dtype,
            shape,
            apply(
                "SparseConditionalAccumulator", dtype=dtype, shape=shapes.TensorShape(shape), **how
            ),
        )

    def apply_grad(
        self,
        grad_indices: Any,
        grad_values: Any,
        grad_shape: Any = None,
        local_step: Any = 0,
        name: Any = None,
    ) -> Operation:
        values, is_known = convert_to_tensor(grad_values, self.dtype), grad_shape is not None
        inputs = (
            to_int64(local_step),
            to_int64(grad_indices),
            values,
            to_int64(grad_shape if is_known else []),
        )
        return apply(
            "SparseAccumulatorApplyGradient",
            self.accumulator_ref,
            *inputs,
            has_known_shape=is_known,
            name=name,
        )

    def apply_indexed_slices_grad(
        self, grad: Any, local_step: Any = 0, name: Any = None
    ) -> Operation:
        return self.apply_grad(grad.indices, grad.values, grad.dense_shape, local_step, name)

    def take_grad(self, num_required: TensorLike, name: str | None = None) -> list[Tensor]:
        return apply(
            "SparseAccumulatorTakeGradient",
            self.accumulator_ref,
            num_required,
            dtype=self.dtype,
            name=name,
        )

    def take_indexed_slices_grad(self, num_required: TensorLike, name: Any = None) -> IndexedSlices:
        indices, values, shape = self.take_grad(num_required, name)
        return IndexedSlices(values, indices, shape)
