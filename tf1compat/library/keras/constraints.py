"""keras.constraints: what an optimizer does to a weight after each step."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tf1compat.library.keras.by_name import arguments_of
from tf1compat.library.keras.engine import snake_case
from tf1compat.library.keras.settings import epsilon
from tf1compat.library.tensors.clipping import clip_by_value
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_sum


class Constraint:
    """A function that an optimizer applies to a weight after each step."""

    def __call__(self, w: Any) -> Any:
        return w

    def get_config(self) -> dict[str, Any]:
        return arguments_of(self)


class NonNeg(Constraint):
    """Zeroes negative weights."""

    def __call__(self, w: Any) -> Any:
        return w * el.cast(w >= 0, w.dtype)


@dataclass(eq=False)
class MinMaxNorm(Constraint):
    """Moves the norms along an axis towards a range."""

    min_value: float = 0.0
    max_value: float = 1.0
    rate: float = 1.0
    axis: Any = 0

    def __call__(self, w: Any) -> Any:
        norms = el.sqrt(reduce_sum(el.square(w), self.axis, True))
        allowed = clip_by_value(norms, self.min_value, self.max_value)
        return w * ((self.rate * allowed + (1 - self.rate) * norms) / (epsilon() + norms))


class MaxNorm(MinMaxNorm):
    """Limits the norms along an axis."""

    def __init__(self, max_value: float = 2, axis: Any = 0) -> None:
        super().__init__(0, max_value, 1, axis)


class UnitNorm(MinMaxNorm):
    """Scales the norms along an axis to 1."""

    def __init__(self, axis: Any = 0) -> None:
        super().__init__(1, 1, 1, axis)


BY_NAME = {
    name: kind
    for kind in (NonNeg, MinMaxNorm, MaxNorm, UnitNorm)
    for name in (kind.__name__, snake_case(kind.__name__))
}
