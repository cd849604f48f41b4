"""keras.optimizers. Each is a rule for one variable, its slots and its settings."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import control_dependencies
from tf1compat.library.keras import by_name, settings
from tf1compat.library.keras.optimizer import Optimizer
from tf1compat.library.variables.initializers import Constant
from tf1compat.library.variables.variable import Variable
from tf1compat.ops.arrays import gathering, shaping, sources
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.variables import state, updates

Scalars = dict[str, Any]


class _Builtin(Optimizer):
    _slot_names: tuple[str, ...] = ()
    _first_slot_value: Any = "zeros"
    _moves_all_rows = False  # Whether a sparse gradient also changes the slots of other rows.

    def _configure(self, name: str, options: Any, rate: Any, **hyper: Any) -> None:
        Optimizer.__init__(self, name, **options)
        rate = options.get("lr", rate)
        self._hyper.update(learning_rate=rate, decay=self._initial_decay, **hyper)

    def get_config(self) -> dict[str, Any]:
        hyper = {name: self._serialize_hyperparameter(name) for name in self._hyper}
        return super().get_config() | hyper | by_name.arguments_of(self)

    def _create_slots(self, var_list: list[Variable]) -> None:
        for slot_name in self._slot_names:
            for var in var_list:
                is_first = slot_name == self._slot_names[0]
                self.add_slot(var, slot_name, self._first_slot_value if is_first else "zeros")

    def _prepare_local(self, var_device: str, var_dtype: Any, apply_state: Any) -> None:
        super()._prepare_local(var_device, var_dtype, apply_state)
        h = apply_state[var_device, var_dtype]
        h |= {name: self._get_hyper(name, var_dtype) for name in self._hyper}
        h["step"] = el.cast(self.iterations + 1, var_dtype)
        if "beta_1" in h:
            h["power_1"], h["power_2"] = h["beta_1"] ** h["step"], h["beta_2"] ** h["step"]

    def _scalars(self, var: Variable, shared: Any) -> Scalars:
        return (shared or self._prepare([var]))[var.device, var.dtype.base_dtype]

    def _resource_apply_dense(self, grad: Tensor, var: Variable, apply_state: Any = None) -> Any:
        return self._step(grad, var, None, self._scalars(var, apply_state))

    def _resource_apply_sparse(
        self, grad: Tensor, var: Variable, indices: Tensor, apply_state: Any = None
    ) -> Any:
        h = self._scalars(var, apply_state)
        if not self._moves_all_rows:
            return self._step(grad, var, indices, h)
        whole = gathering.unsorted_segment_sum(grad, indices, shaping.shape(var)[0])
        return self._step(whole, var, None, h | {"rows": indices})

    def _resource_apply_sparse_duplicate_indices(
        self, grad: Tensor, var: Variable, indices: Tensor, apply_state: Any = None
    ) -> Any:
        if type(self)._resource_apply_sparse is _Builtin._resource_apply_sparse:
            return self._resource_apply_sparse(grad, var, indices, apply_state)
        return super()._resource_apply_sparse_duplicate_indices(grad, var, indices, apply_state)

    def _step(self, grad: Tensor, var: Variable, rows: Any, h: Scalars) -> Any:
        """Apply `_rule` to the whole variable, or to the rows, which may repeat."""
        held = [var, *(self.get_slot(var, name) for name in self._slot_names)]
        if rows is None:
            after = self._rule(h, grad, *(v.value() for v in held))
        else:
            totals = updates.totals_by_index(grad, rows)
            after = self._rule(h, totals, *(v.sparse_read(rows) for v in held))
        with control_dependencies(after):
            if rows is None:
                return [v.assign(new, read_value=False) for v, new in zip(held, after)]
            return [state.scatter_update(v, rows, new) for v, new in zip(held, after)]

    def _rule(self, h: Scalars, grad: Tensor, *held: Tensor) -> list[Tensor]:
        """The new values of the variable and its slots."""
        raise NotImplementedError

    def _fused(self, rule: str, var: Variable, rows: Any, slots: Any = None, **inputs: Any) -> Any:
        held = [var, *(self.get_slot(var, name) for name in slots or self._slot_names)]
        return updates.apply_step(rule, held, rows, **inputs)


def _mixed(average: Tensor, value: Tensor, keep: Tensor) -> Tensor:
    return keep * average + (1 - keep) * value


def _is_used(momentum: Any) -> bool:
    if isinstance(momentum, int | float) and not 0 <= momentum <= 1:
        raise ValueError("`momentum` must be between [0, 1].")
    return not isinstance(momentum, int | float) or momentum > 0


class SGD(_Builtin):
    """Gradient descent, with optional plain or Nesterov momentum."""

    def __init__(
        self,
        learning_rate: Any = 0.01,
        momentum: Any = 0.0,
        nesterov: bool = False,
        name: str = "SGD",
        **options: Any,
    ) -> None:
        self._configure(name, options, learning_rate, momentum=momentum)
        self.nesterov, self._slot_names = nesterov, ("momentum",) * _is_used(momentum)

    def _rule(self, h: Scalars, grad: Tensor, *held: Tensor) -> list[Tensor]:
        push = grad * h["lr_t"]
        if len(held) == 1:
            return [held[0] - push]
        speed = held[1] * h["momentum"] - push
        return [held[0] + (speed * h["momentum"] - push if self.nesterov else speed), speed]


class RMSprop(_Builtin):
    """Divides each gradient by the root of its running mean square."""

    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: Any = 0.9,
        momentum: Any = 0.0,
        epsilon: float | None = 1e-7,
        centered: bool = False,
        name: str = "RMSprop",
        **options: Any,
    ) -> None:
        self._configure(name, options, learning_rate, rho=rho, momentum=momentum)
        self.epsilon, self.centered = epsilon or settings.epsilon(), centered
        self._slot_names = ("rms", *["momentum"] * _is_used(momentum), *["mg"] * centered)
        self._moves_all_rows = not _is_used(momentum)

    def _step(self, grad: Tensor, var: Variable, rows: Any, h: Scalars) -> Any:
        if "momentum" not in self._slot_names:
            return super()._step(grad, var, rows, h)
        rule = "Centered" * self.centered + "RMSProp"
        slots = [*["mg"] * self.centered, "rms", "momentum"]
        inputs = {"lr": h["lr_t"], "rho": h["rho"], "momentum": h["momentum"]}
        return self._fused(rule, var, rows, slots, grad=grad, epsilon=self.epsilon, **inputs)

    def _rule(self, h: Scalars, grad: Tensor, *held: Tensor) -> list[Tensor]:
        square = _mixed(held[1], el.square(grad), h["rho"])
        means = [_mixed(mean, grad, h["rho"]) for mean in held[2:]]
        spread = square - el.square(means[0]) if means else square
        return [held[0] - h["lr_t"] * grad / (el.sqrt(spread) + self.epsilon), square, *means]


class Adagrad(_Builtin):
    """Divides each gradient by the root of the sum of its squares so far."""

    _slot_names = ("accumulator",)

    def __init__(
        self,
        learning_rate: Any = 0.001,
        initial_accumulator_value: float = 0.1,
        epsilon: float | None = 1e-7,
        name: str = "Adagrad",
        **options: Any,
    ) -> None:
        if initial_accumulator_value < 0:
            raise ValueError("initial_accumulator_value must be non-negative.")
        self._configure(name, options, learning_rate)
        self.initial_accumulator_value = initial_accumulator_value
        self._first_slot_value = Constant(initial_accumulator_value)
        self.epsilon = epsilon or settings.epsilon()

    def _rule(self, h: Scalars, grad: Tensor, *held: Tensor) -> list[Tensor]:
        total = held[1] + el.square(grad)
        return [held[0] - h["lr_t"] * grad / (el.sqrt(total) + self.epsilon), total]


class Adadelta(_Builtin):
    """Scales each gradient by the ratio of recent steps to recent gradients."""

    _slot_names = ("accum_grad", "accum_var")

    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: Any = 0.95,
        epsilon: float | None = 1e-7,
        name: str = "Adadelta",
        **options: Any,
    ) -> None:
        self._configure(name, options, learning_rate, rho=rho)
        self.epsilon = epsilon or settings.epsilon()

    def _step(self, grad: Tensor, var: Variable, rows: Any, h: Scalars) -> Any:
        inputs = {"lr": h["lr_t"], "rho": h["rho"], "epsilon": self.epsilon}
        return self._fused("Adadelta", var, rows, grad=grad, **inputs)


class Adam(_Builtin):
    """Steps by the running mean of the gradient over the root of its running mean square."""

    _moves_all_rows = True

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: Any = 0.9,
        beta_2: Any = 0.999,
        epsilon: float | None = 1e-7,
        amsgrad: bool = False,
        name: str = "Adam",
        **options: Any,
    ) -> None:
        self._configure(name, options, learning_rate, beta_1=beta_1, beta_2=beta_2)
        self.epsilon, self.amsgrad = epsilon or settings.epsilon(), amsgrad
        self._slot_names = ("m", "v", *["vhat"] * amsgrad)

    def set_weights(self, weights: Any) -> None:
        count = len(self.weights)  # Standalone Keras stores a third slot even without `amsgrad`.
        super().set_weights(weights[:count] if 2 * len(weights) == 3 * count - 1 else weights)

    def _step(self, grad: Tensor, var: Variable, rows: Any, h: Scalars) -> Any:
        if self.amsgrad:
            return super()._step(grad, var, rows, h)
        inputs = {"beta1_power": h["power_1"], "beta2_power": h["power_2"], "lr": h["lr_t"]}
        inputs |= {"beta1": h["beta_1"], "beta2": h["beta_2"], "epsilon": self.epsilon}
        return self._fused("Adam", var, rows, grad=grad, **inputs)

    def _rule(self, h: Scalars, grad: Tensor, *held: Tensor) -> list[Tensor]:
        m, v = _mixed(held[1], grad, h["beta_1"]), _mixed(held[2], el.square(grad), h["beta_2"])
        peak = el.maximum(held[3], v)
        rate = h["lr_t"] * el.sqrt(1 - h["power_2"]) / (1 - h["power_1"])
        return [held[0] - rate * m / (el.sqrt(peak) + self.epsilon), m, v, peak]


class Adamax(_Builtin):
    """Adam, with a fading maximum in place of the root mean square."""

    _slot_names = ("m", "v")

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: Any = 0.9,
        beta_2: Any = 0.999,
        epsilon: float | None = 1e-7,
        name: str = "Adamax",
        **options: Any,
    ) -> None:
        self._configure(name, options, learning_rate, beta_1=beta_1, beta_2=beta_2)
        self.epsilon = epsilon or settings.epsilon()

    def _rule(self, h: Scalars, grad: Tensor, *held: Tensor) -> list[Tensor]:
        m, peak = _mixed(held[1], grad, h["beta_1"]), el.maximum(held[2] * h["beta_2"], abs(grad))
        return [held[0] - h["lr_t"] / (1 - h["power_1"]) * (m / (peak + self.epsilon)), m, peak]


class Nadam(_Builtin):
    """Adam with Nesterov momentum, which rises over time."""

    _slot_names, _moves_all_rows = ("m", "v"), True
    _product: Any = None  # Of the momentum of each step so far.

    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: Any = 0.9,
        beta_2: Any = 0.999,
        epsilon: float | None = 1e-7,
        name: str = "Nadam",
        **options: Any,
    ) -> None:
        options["decay"] = options.pop("schedule_decay", 0.004)
        if callable(options.get("lr", learning_rate)):
            raise ValueError("The Nadam optimizer does not support a learning rate schedule.")
        self._configure(name, options, learning_rate, beta_1=beta_1, beta_2=beta_2)
        self.epsilon = epsilon or settings.epsilon()

    def _create_slots(self, var_list: list[Variable]) -> None:
        if self._product is None and var_list:
            self._product = self.add_weight("momentum_cache", [], var_list[0].dtype, "ones")
            self._weights.append(self._product)
        super()._create_slots(var_list)

    def _prepare_local(self, var_device: str, var_dtype: Any, apply_state: Any) -> None:
        super()._prepare_local(var_device, var_dtype, apply_state)
        h = apply_state[var_device, var_dtype]
        h["now"], h["next"] = (
            h["beta_1"] * (1 - 0.5 * 0.96 ** (h["decay"] * step))
            for step in (h["step"], h["step"] + 1)
        )

    def _prepare(self, var_list: list[Variable]) -> Any:
        shared = super()._prepare(var_list)
        if shared:
            now = el.cast(next(iter(shared.values()))["now"], self._product.dtype)
            product = self._product.assign(self._product * now)
            for (_, dtype), h in shared.items():
                h["product"] = el.cast(product, dtype)
        return shared

    def _rule(self, h: Scalars, grad: Tensor, *held: Tensor) -> list[Tensor]:
        m, v = _mixed(held[1], grad, h["beta_1"]), _mixed(held[2], el.square(grad), h["beta_2"])
        ahead = (1 - h["now"]) * (grad / (1 - h["product"]))
        ahead += h["next"] * (m / (1 - h["product"] * h["next"]))
        change = h["learning_rate"] * ahead / (el.sqrt(v / (1 - h["power_2"])) + self.epsilon)
        if "rows" in h:  # All rows of the slots fade, but only these rows of the variable move.
            ones = sources.ones_like(gathering.gather(grad, h["rows"]))
            uses = gathering.unsorted_segment_sum(ones, h["rows"], shaping.shape(grad)[0])
            change *= el.sign(uses)
        return [held[0] - change, m, v]


class Ftrl(_Builtin):
    """Follow-the-regularized-leader, which drives small weights to exactly zero."""

    _slot_names = ("accumulator", "linear")

    def __init__(
        self,
        learning_rate: Any = 0.001,
        learning_rate_power: float = -0.5,
        initial_accumulator_value: float = 0.1,
        l1_regularization_strength: float = 0.0,
        l2_regularization_strength: float = 0.0,
        name: str = "Ftrl",
        l2_shrinkage_regularization_strength: float = 0.0,
        **options: Any,
    ) -> None:
        hyper = {
            "l1_regularization_strength": l1_regularization_strength,
            "l2_regularization_strength": l2_regularization_strength,
        }
        shrinkage = l2_shrinkage_regularization_strength
        if min(initial_accumulator_value, -learning_rate_power, shrinkage, *hyper.values()) < 0:
            raise ValueError("Ftrl's power cannot be positive, nor its other settings negative.")
        hyper["learning_rate_power"] = learning_rate_power
        self._configure(name, options, learning_rate, **hyper)
        self.initial_accumulator_value = initial_accumulator_value
        self._first_slot_value = Constant(initial_accumulator_value)
        self.l2_shrinkage_regularization_strength = shrinkage

    def _step(self, grad: Tensor, var: Variable, rows: Any, h: Scalars) -> Any:
        inputs = {key: h[f"{key}_regularization_strength"] for key in ("l1", "l2")}
        inputs |= {"lr": h["lr_t"], "lr_power": h["learning_rate_power"]}
        shrinkage = self.l2_shrinkage_regularization_strength
        return self._fused("FtrlV2", var, rows, grad=grad, l2_shrinkage=shrinkage, **inputs)


BY_NAME = by_name.classes_in(globals(), _Builtin)
BY_NAME |= {
    spell(name): kind
    for name, kind in BY_NAME.items()
    for spell in (str.lower, str.upper, str.capitalize, lambda name: name.replace("prop", "Prop"))
}
