"""Python's operators on tensors and variables."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply, convert_to_tensor, is_tensor
from tf1compat.graph.nodes import Operand, Tensor
from tf1compat.graph.scopes import name_scope
from tf1compat.ops.arrays import (
    slicing,
    sources,  # noqa: F401 (defines Const)
)
from tf1compat.ops.math import (
    elementwise,
    products,
)


def _add(x: Tensor, y: Tensor, name: str) -> Tensor:
    return apply("Add" if x.dtype.base_dtype is dtypes.string else "AddV2", x, y, name=name)


_ARITHMETIC: dict[str, Callable[..., Tensor]] = {
    "add": _add,
    "sub": elementwise.subtract,
    "mul": elementwise.multiply,
    "div": elementwise.div,
    "truediv": elementwise.truediv,
    "floordiv": elementwise.floordiv,
    "mod": elementwise.floormod,
    "pow": elementwise.pow_,
    "matmul": products.matmul,
    "and": elementwise.logical_and,
    "or": elementwise.logical_or,
    "xor": elementwise.logical_xor,
}
_PLAIN: dict[str, Callable[..., Tensor]] = {
    "lt": elementwise.less,
    "le": elementwise.less_equal,
    "gt": elementwise.greater,
    "ge": elementwise.greater_equal,
    "neg": elementwise.negative,
    "abs": elementwise.abs_,
    "invert": elementwise.logical_not,
    "getitem": slicing.getitem,
}


def _takes_over(other: Any, label: str) -> bool:
    """Whether an object of the user's own class has the operator for the right-hand side."""
    is_plain = np.isscalar(other) or isinstance(other, list | tuple | np.ndarray)
    return not is_plain and hasattr(other, f"__r{label}__")


def _method(label: str, function: Callable[..., Tensor], reflected: bool) -> Callable[..., Tensor]:
    def method(self: Any, other: Any) -> Tensor:
        if hasattr(other, "with_values") and not reflected:  # A SparseTensor has its own.
            return NotImplemented
        self = convert_to_tensor(self)
        with name_scope(None, label, [self]) as scope:
            dtype = None if is_tensor(other) else self.dtype.base_dtype
            try:
                other = convert_to_tensor(other, dtype, "x" if reflected else "y")
            except TypeError as error:
                if not reflected and _takes_over(other, label):
                    return NotImplemented
                raise TypeError(f"{error} It does not match type {self.dtype.name}.") from None
            return function(*((other, self) if reflected else (self, other)), name=scope)

    return method


def install() -> None:
    for label, function in _ARITHMETIC.items():
        setattr(Operand, f"__{label}__", _method(label, function, reflected=False))
        setattr(Operand, f"__r{label}__", _method(label, function, reflected=True))
    for label, function in _PLAIN.items():
        setattr(Operand, f"__{label}__", function)
