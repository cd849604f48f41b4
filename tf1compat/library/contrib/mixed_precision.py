"""Loss scaling, which keeps small gradients from vanishing in float16."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.library.train.optimizer import Optimizer
from tf1compat.library.variables.variable import Variable
from tf1compat.ops.arrays.gathering import IndexedSlices
from tf1compat.ops.arrays.masking import where_v2
from tf1compat.ops.control import branches, ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_all


class LossScaleManager:
    """Chooses the factor for the loss, from whether each step's gradients were finite."""

    def get_loss_scale(self) -> Any:
        raise NotImplementedError

    def update_loss_scale(self, finite_grads: Tensor) -> Any:
        raise NotImplementedError


class FixedLossScaleManager(LossScaleManager):
    """A factor that never changes."""

    def __init__(self, loss_scale: float) -> None:
        if loss_scale < 1:
            raise ValueError("loss scale must be at least 1.")
        self._loss_scale = convert_to_tensor(loss_scale, "float32")

    def get_loss_scale(self) -> Tensor:
        return self._loss_scale

    def update_loss_scale(self, finite_grads: Tensor) -> Operation:
        return ordering.no_op()


class ExponentialUpdateLossScaleManager(LossScaleManager):
    """A factor that rises after a run of finite steps, and falls after steps that overflow."""

    def __init__(
        self,
        init_loss_scale: float,
        incr_every_n_steps: int,
        decr_every_n_nan_or_inf: int = 2,
        incr_ratio: float = 2,
        decr_ratio: float = 0.8,
    ) -> None:
        self._periods = incr_every_n_steps, decr_every_n_nan_or_inf
        self._ratios = incr_ratio, decr_ratio
        self._loss_scale = Variable(init_loss_scale, False, name="loss_scale", dtype="float32")
        self._num_good_steps = Variable(0, False, name="good_steps")
        self._num_bad_steps = Variable(0, False, name="bad_steps")

    def get_loss_scale(self) -> Variable:
        return self._loss_scale

    def update_loss_scale(self, finite_grads: Tensor) -> Operation:
        finite, scale = convert_to_tensor(finite_grads), self._loss_scale
        good = where_v2(finite, self._num_good_steps + 1, 0)
        bad = self._num_bad_steps + el.to_int32(~finite)
        rises, falls = finite & (good >= self._periods[0]), ~finite & (bad >= self._periods[1])
        higher, lower = scale * self._ratios[0], el.maximum(scale * self._ratios[1], 1.0)
        chosen = where_v2(rises & el.is_finite(higher), higher, where_v2(falls, lower, scale))
        goes_on = el.to_int32(~(rises | falls))
        return ordering.group(
            scale.assign(chosen),
            self._num_good_steps.assign(good * goes_on),
            self._num_bad_steps.assign(bad * goes_on),
        )


def _times(gradient: Any, factor: Tensor) -> Any:
    if isinstance(gradient, IndexedSlices):
        return IndexedSlices(
            _times(gradient.values, factor), gradient.indices, gradient.dense_shape
        )
    return None if gradient is None else gradient * el.cast(factor, gradient.dtype)


class LossScaleOptimizer(Optimizer):
    """Scales the loss up and its gradients down, and skips a step whose gradients overflow."""

    def __init__(self, opt: Optimizer, loss_scale_manager: LossScaleManager) -> None:
        super().__init__(False, "LossScaleOptimizer")
        self._opt, self._loss_scale_manager = opt, loss_scale_manager

    def compute_gradients(self, loss: Any, *arguments: Any, **options: Any) -> Any:
        scale = self._loss_scale_manager.get_loss_scale()
        scaled = _times(loss() if callable(loss) else loss, scale)
        pairs, inverse = self._opt.compute_gradients(scaled, *arguments, **options), 1.0 / scale
        return [(_times(gradient, inverse), variable) for gradient, variable in pairs]

    def apply_gradients(
        self, grads_and_vars: Iterable[Any], global_step: Any = None, name: str | None = None
    ) -> Operation:
        pairs = list(grads_and_vars)
        values = [
            g.values if isinstance(g, IndexedSlices) else g for g, _ in pairs if g is not None
        ]
        finite = reduce_all([reduce_all(el.is_finite(x)) for x in values])
        step = branches.cond(
            finite, lambda: self._opt.apply_gradients(pairs, global_step, name), ordering.no_op
        )
        with finite.graph.control_dependencies([step]):
            return ordering.group(step, self._loss_scale_manager.update_loss_scale(finite))
