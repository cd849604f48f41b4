"""Complex numbers and their parts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from jax import lax

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.ops import rules
from tf1compat.ops.arrays import sources
from tf1compat.ops.naming import named, unshadowed


def _complex(xp: Any, real: Array, imag: Array) -> Array:
    parts = xp.broadcast_arrays(real, imag)
    if xp is np:  # Multiplying by 1j would turn an infinite part into NaN.
        return np.stack(parts, -1).view(f"c{2 * real.itemsize}")[..., 0]
    return lax.complex(*parts)


define("Complex", _complex, rules.broadcast)


@unshadowed
def complex_(real: TensorLike, imag: TensorLike, name: str | None = None) -> Tensor:
    """Complex numbers from their two parts."""
    real, imag = convert_to_tensor(real, name="real"), convert_to_tensor(imag, name="imag")
    wide = real.dtype.base_dtype is dtypes.float64
    return apply("Complex", real, imag, Tout="complex128" if wide else "complex64", name=name)


def _part(op_type: str, of_real: Callable[[Tensor], Tensor], doc: str) -> Callable[..., Tensor]:
    define(op_type, lambda xp, x: getattr(xp, op_type.lower())(x), rules.same)

    def build(input: TensorLike, name: str | None = None) -> Tensor:
        with name_scope(name, op_type, [input]) as scope:
            x = convert_to_tensor(input, name="input")
            if x.dtype.is_complex:
                return apply(op_type, x, Tout=x.dtype.real_dtype, name=scope)
            return of_real(x)

    return named(build, op_type, doc)


real = _part("Real", lambda x: x, "The real part of each element.")
imag = _part("Imag", sources.zeros_like, "The imaginary part of each element.")
angle = _part("Angle", sources.zeros_like, "The phase of each element, in radians.")
