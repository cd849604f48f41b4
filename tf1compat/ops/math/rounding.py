"""Keeping XLA from rewrites that round otherwise than TensorFlow's separate ops do.

Each trick is a select that changes nothing, and that the compiler cannot see through.
"""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from tf1compat.graph.registry import Array

# A primitive is much quicker to trace than a function with a custom derivative.
_rounded = Primitive("rounded")
_rounded.def_impl(lambda x: x)
_rounded.def_abstract_eval(lambda x: x)
ad.defjvp(_rounded, lambda tangent, x: tangent)
batching.defvectorized(_rounded)
mlir.register_lowering(_rounded, mlir.lower_fun(lambda x: _unless_nan(x, x), False))


def _unless_nan(x: Array, y: Array) -> Array:
    return lax.select(x == x, y, lax.full_like(y, np.nan))


def product(xp: Any, x: Array, y: Array) -> Array:
    """Rounded before it is used. In a fused multiply-add, x*x - x*x would not be zero."""
    result = x * y
    return _rounded.bind(result) if xp is not np and result.dtype.kind == "f" else result


@jax.custom_jvp
def _divided(x: Array, y: Array) -> Array:
    return x / _unless_nan(x, y)


_divided.defjvps(lambda dx, z, x, y: dx / y, lambda dy, z, x, y: -dy * z / y)


def quotient(xp: Any, x: Array, y: Any) -> Array:
    """A true division. XLA would multiply by a reciprocal, and 41 / 41 would not be 1."""
    if xp is np or x.dtype.kind != "f":
        return x / y
    return _divided(*jnp.broadcast_arrays(x, jnp.asarray(y, x.dtype)))
