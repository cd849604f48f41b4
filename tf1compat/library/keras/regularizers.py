"""keras.regularizers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tf1compat.graph.build import constant
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_sum


class Regularizer:
    """A function that gives the penalty for a weight or an output."""

    def __call__(self, x: Any) -> Any:
        return 0.0

    def get_config(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(eq=False)
class L1L2(Regularizer):
    """A penalty on the sums of absolute values and of squares."""

    l1: float = 0.0
    l2: float = 0.0

    def __call__(self, x: Any) -> Any:
        sizes = (self.l1, el.abs_), (self.l2, el.square)
        terms = [float(scale) * reduce_sum(size(x)) for scale, size in sizes if scale]
        return sum(terms) if terms else constant(0.0)


def l1(l: float = 0.01) -> L1L2:  # noqa: E741
    """A penalty on the sum of absolute values."""
    return L1L2(l1=l)


def l2(l: float = 0.01) -> L1L2:  # noqa: E741
    """A penalty on the sum of squares."""
    return L1L2(l2=l)


def l1_l2(l1: float = 0.01, l2: float = 0.01) -> L1L2:
    """A penalty on the sums of absolute values and of squares."""
    return L1L2(l1, l2)


BY_NAME = {"l1": l1, "l2": l2, "l1_l2": l1_l2, "L1L2": L1L2}
