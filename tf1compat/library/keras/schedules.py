"""keras.optimizers.schedules: the decays of tf.train, as objects that are called with a step."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras.by_name import classes_in
from tf1compat.library.train import schedules


class LearningRateSchedule:
    """A learning rate as a function of the step."""

    def __call__(self, step: Any) -> Tensor:
        raise NotImplementedError("Learning rate schedule must override __call__")

    def get_config(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config)


@dataclass(eq=False)
class _Decay(LearningRateSchedule):
    initial_learning_rate: Any
    decay_steps: Any

    def _apply(self, decay: Any, step: Any) -> Tensor:
        settings = self.get_config()
        return decay(settings.pop("initial_learning_rate"), step, *settings.values())


@dataclass(eq=False)
class ExponentialDecay(_Decay):
    """Multiplies the rate by `decay_rate` over each `decay_steps` steps."""

    decay_rate: Any
    staircase: bool = False
    name: Any = None

    def __call__(self, step: Any) -> Tensor:
        return self._apply(schedules.exponential_decay, step)


class InverseTimeDecay(ExponentialDecay):
    """Divides the rate by a number that grows by `decay_rate` over each `decay_steps` steps."""

    def __call__(self, step: Any) -> Tensor:
        return self._apply(schedules.inverse_time_decay, step)


@dataclass(eq=False)
class PolynomialDecay(_Decay):
    """Falls to `end_learning_rate` along a power curve."""

    end_learning_rate: Any = 0.0001
    power: Any = 1.0
    cycle: bool = False
    name: Any = None

    def __call__(self, step: Any) -> Tensor:
        return self._apply(schedules.polynomial_decay, step)


@dataclass(eq=False)
class CosineDecay(_Decay):
    """Falls to the fraction `alpha` of the rate along half a cosine wave."""

    alpha: Any = 0.0
    name: Any = None

    def __call__(self, step: Any) -> Tensor:
        return self._apply(schedules.cosine_decay, step)


@dataclass(eq=False)
class CosineDecayRestarts(LearningRateSchedule):
    """Half a cosine wave again and again, each `t_mul` times as long and `m_mul` times as high."""

    initial_learning_rate: Any
    first_decay_steps: Any
    t_mul: Any = 2.0
    m_mul: Any = 1.0
    alpha: Any = 0.0
    name: Any = None

    def __call__(self, step: Any) -> Tensor:
        rate, *others = self.get_config().values()
        return schedules.cosine_decay_restarts(rate, step, *others)


@dataclass(eq=False)
class LinearCosineDecay(_Decay):
    """A falling line times a cosine wave."""

    num_periods: Any = 0.5
    alpha: Any = 0.0
    beta: Any = 0.001
    name: Any = None

    def __call__(self, step: Any) -> Tensor:
        return self._apply(schedules.linear_cosine_decay, step)


@dataclass(eq=False)
class PiecewiseConstantDecay(LearningRateSchedule):
    """One rate for each stretch of steps between boundaries."""

    boundaries: Any
    values: Any
    name: Any = None

    def __call__(self, step: Any) -> Tensor:
        return schedules.piecewise_constant(step, self.boundaries, self.values, self.name)


BY_NAME = classes_in(globals(), LearningRateSchedule)
