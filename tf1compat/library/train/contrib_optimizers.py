"""The optimizers of tf.contrib.opt."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.scopes import control_dependencies
from tf1compat.library.saving.saver import Saver
from tf1compat.library.tensors.clipping import clip_by_global_norm
from tf1compat.library.train.moving_averages import ExponentialMovingAverage
from tf1compat.library.train.optimizer import Optimizer
from tf1compat.library.train.optimizers import AdamOptimizer, MomentumOptimizer
from tf1compat.library.variables.variable import Variable, global_variables
from tf1compat.ops.arrays import masking
from tf1compat.ops.arrays.gathering import IndexedSlices, gather
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math import reductions
from tf1compat.ops.variables import state
from tf1compat.ops.variables.updates import apply_step, totals_by_index


class _RowwiseAdam(AdamOptimizer):
    """Given a sparse gradient, moves only its rows. Repeated rows all get the same new value."""

    def _step(self, grad: Tensor, var: Variable, indices: Tensor | None = None) -> Any:
        if indices is None:
            return super()._step(grad, var)
        tables = var, self.get_slot(var, "m"), self.get_slot(var, "v")
        old, m, v = (gather(table, indices) for table in tables)
        h, grad = self._scalars(var.dtype.base_dtype), totals_by_index(grad, indices)
        m = h["beta1"] * m + (1 - h["beta1"]) * grad
        change, v = self._change(grad, m, v, h)
        with control_dependencies([change, *self._fade(var, h, after=change)]):
            rows = zip(tables, (old - change, m, v))
            return ordering.group(*(state.scatter_update(t, indices, new) for t, new in rows))

    def _change(self, grad: Tensor, m: Tensor, v: Tensor, h: Any) -> tuple[Tensor, Tensor]:
        """What to take from the rows, and their new second moment."""
        v = h["beta2"] * v + (1 - h["beta2"]) * grad * grad
        rate = h["lr"] * el.sqrt(1 - h["beta2_power"]) / (1 - h["beta1_power"])
        return rate * m / (el.sqrt(v) + h["epsilon"]), v

    def _fade(self, var: Variable, h: Any, after: Tensor) -> list[Any]:
        """What happens to the moments of the other rows."""
        return []


class LazyAdamOptimizer(_RowwiseAdam):
    """Adam that leaves alone the rows which a sparse gradient does not touch."""

    pass


class NadamOptimizer(_RowwiseAdam):
    """Adam with Nesterov's momentum."""

    def _scalars(self, dtype: Any) -> dict[str, Any]:
        return super()._scalars(dtype) | {"use_nesterov": True}

    def _change(self, grad: Tensor, m: Tensor, v: Tensor, h: Any) -> tuple[Tensor, Tensor]:
        return super()._change(grad, h["beta1"] * m + (1 - h["beta1"]) * grad, v, h)

    def _fade(self, var: Variable, h: Any, after: Tensor) -> list[Any]:
        m, v = self.get_slot(var, "m"), self.get_slot(var, "v")
        with control_dependencies([after]):
            return [m.assign(m * h["beta1"]), v.assign(v * h["beta2"])]


class AdaMaxOptimizer(_RowwiseAdam):
    """Adam, with a decaying maximum in place of the second moment."""

    _rule, _betas = "AdaMax", ("beta1",)

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "AdaMax",
    ) -> None:
        super().__init__(learning_rate, beta1, beta2, epsilon, use_locking, name)

    def _change(self, grad: Tensor, m: Tensor, v: Tensor, h: Any) -> tuple[Tensor, Tensor]:
        v = el.maximum(h["beta2"] * v, abs(grad))
        return h["lr"] / (1 - h["beta1_power"]) * m / (v + h["epsilon"]), v


class LARSOptimizer(MomentumOptimizer):
    """Momentum, with each dense gradient scaled to the variable's own norm."""

    def __init__(
        self,
        learning_rate: Any,
        momentum: Any = 0.9,
        weight_decay: Any = 0.0001,
        eeta: Any = 0.001,
        epsilon: Any = 0.0,
        name: str = "LARSOptimizer",
        skip_list: Iterable[str] | None = None,
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(learning_rate, momentum, False, name, use_nesterov)
        self._weight_decay, self._eeta, self._epsilon = weight_decay, eeta, epsilon
        self._skip_list = list(skip_list or ())

    def _step(self, grad: Tensor, var: Variable, indices: Tensor | None = None) -> Any:
        if indices is not None:
            return super()._step(grad, var, indices)
        h = self._scalars(var.dtype.base_dtype)
        rate, h["lr"] = h["lr"], el.cast(1.0, var.dtype.base_dtype)
        if not any(part in var.name for part in self._skip_list):
            size, slope = (el.sqrt(reductions.reduce_sum(x * x)) for x in (var, grad))
            trust = self._eeta * size / (slope + self._weight_decay * size + self._epsilon)
            rate *= masking.where((size > 0) & (slope > 0), trust, h["lr"])
            grad += self._weight_decay * var
        tables = [var, self.get_slot(var, "momentum")]
        return apply_step(self._rule, tables, None, grad=grad * rate, **h)


class DecoupledWeightDecayExtension(Optimizer):
    """Mixed in before an optimizer, shrinks each variable ahead of that optimizer's step."""

    def __init__(self, weight_decay: Any, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._weight_decay = weight_decay
        self._decayed: set[Variable] = set()

    def minimize(self, *arguments: Any, decay_var_list: Any = None, **options: Any) -> Operation:
        self._decayed = set(decay_var_list or ())
        return super().minimize(*arguments, **options)

    def apply_gradients(
        self,
        grads_and_vars: Any,
        global_step: Any = None,
        name: str | None = None,
        decay_var_list: Any = None,
    ) -> Operation:
        self._decayed = set(decay_var_list or self._decayed)
        step = super().apply_gradients(grads_and_vars, global_step, name)
        self._decayed = set()
        return step

    def _update(self, grad: Any, var: Variable) -> Any:
        if self._decayed and var not in self._decayed:
            return super()._update(grad, var)
        rate = convert_to_tensor(self._call_if_callable(self._weight_decay), name="weight_decay")
        rate = el.cast(rate, var.dtype.base_dtype)
        with control_dependencies([grad]):
            if isinstance(grad, IndexedSlices):
                rows = gather(var, grad.indices)
                shrink = state.scatter_update(var, grad.indices, rows - rate * rows)
            else:
                shrink = var.assign_sub(rate * var)
        with control_dependencies([shrink]):
            return super()._update(grad, var)


def extend_with_decoupled_weight_decay(base_optimizer: type[Optimizer]) -> type:
    """A subclass of an optimizer that takes `weight_decay` first."""
    bases = DecoupledWeightDecayExtension, base_optimizer
    return type("OptimizerWithDecoupledWeightDecay", bases, {})


class AdamWOptimizer(DecoupledWeightDecayExtension, AdamOptimizer):
    """Adam, with weight decay applied apart from the gradient."""

    def __init__(
        self,
        weight_decay: Any,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "AdamW",
    ) -> None:
        super().__init__(weight_decay, learning_rate, beta1, beta2, epsilon, use_locking, name)


class MomentumWOptimizer(DecoupledWeightDecayExtension, MomentumOptimizer):
    """Momentum, with weight decay applied apart from the gradient."""

    def __init__(
        self,
        weight_decay: Any,
        learning_rate: Any,
        momentum: Any,
        use_locking: bool = False,
        name: str = "MomentumW",
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(weight_decay, learning_rate, momentum, use_locking, name, use_nesterov)


class WrappedOptimizer(Optimizer):
    """Leaves all the work to another optimizer."""

    def __init__(self, opt: Optimizer, name: str | None = None) -> None:
        super().__init__(False, name or opt.get_name())
        self._opt = opt

    def compute_gradients(self, *arguments: Any, **options: Any) -> Any:
        return self._opt.compute_gradients(*arguments, **options)

    def apply_gradients(
        self, grads_and_vars: Any, global_step: Any = None, name: Any = None
    ) -> Any:
        return self._opt.apply_gradients(grads_and_vars, global_step, name)

    def get_slot(self, var: Variable, name: str) -> Any:
        return self._opt.get_slot(var, name)

    def get_slot_names(self) -> list[str]:
        return self._opt.get_slot_names()

    def variables(self) -> list[Variable]:
        return self._opt.variables()


class ClippingOptimizer(WrappedOptimizer):
    """Wraps an optimizer, and clips the gradients by their global norm."""

    def __init__(self, optimizer: Optimizer, clip_norm: Any) -> None:
        super().__init__(optimizer, f"ClipByNorm{optimizer.get_name()}")
        self._clip_norm = clip_norm

    def apply_gradients(
        self, grads_and_vars: Any, global_step: Any = None, name: Any = None
    ) -> Any:
        gradients, variables = zip(*grads_and_vars)
        clipped, _ = clip_by_global_norm(gradients, self._clip_norm)
        return super().apply_gradients(zip(clipped, variables), global_step, name)


class MovingAverageOptimizer(WrappedOptimizer):
    """Wraps an optimizer, and keeps moving averages of the variables."""

    def __init__(
        self,
        opt: Optimizer,
        average_decay: Any = 0.9999,
        num_updates: Any = None,
        sequential_update: bool = True,
    ) -> None:
        super().__init__(opt)
        self._averages = ExponentialMovingAverage(average_decay, num_updates)
        self._sequential = sequential_update
        self._partners: dict[Variable, Any] = {}

    def apply_gradients(
        self, grads_and_vars: Any, global_step: Any = None, name: Any = None
    ) -> Any:
        pairs = list(grads_and_vars)
        step = super().apply_gradients(pairs, global_step, name)
        trained = [variable for gradient, variable in pairs if gradient is not None]
        with control_dependencies([step] * self._sequential):
            averaging = self._averages.apply(trained)
        for variable in trained:
            average: Any = self._averages.average(variable)
            self._partners |= {variable: average, average: variable}
        return ordering.group(step, averaging, name="train_with_avg")

    def swapping_saver(
        self, var_list: Any = None, name: str = "swapping_saver", **more: Any
    ) -> Any:
        """Saves each average under its variable's name, and the reverse."""
        if not self._partners:
            raise RuntimeError("Must call apply_gradients or minimize before swapping_saver.")
        if not isinstance(var_list, dict):
            var_list = {v.op.name: v for v in var_list or global_variables()}
        swapped = {key: self._partners.get(v, v) for key, v in var_list.items()}
        return Saver(swapped, name=name, **more)
