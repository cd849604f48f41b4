"""Choices among XLA's CPU libraries, where its defaults measure slower."""

from __future__ import annotations

import functools
import math
from typing import Any

import jax
from jax.extend.core import Literal

from tf1compat.graph.platforms import on_cpu
from tf1compat.runtime.jaxprs import equations

_SMALL_PRODUCT = 2_000_000  # Multiplications. Up to here Eigen is quicker than YNNPACK.
_MANY_BARRIERS = 16


def choose(jaxpr: Any) -> dict[str, Any]:
    if not on_cpu():
        return {}
    if jax.__version_info__ < (0, 11):
        # There YNNPACK's convolutions take twice as long as Eigen's, and some are wrong.
        options = _ynnpack_for("INDIVIDUAL_DOT", "REDUCE")
        if sum(map(_bounds_fusion, equations(jaxpr))) >= _MANY_BARRIERS:
            # It drops barriers before it fuses, and cannot make one kernel of a loop that has any.
            options["xla_disable_hlo_passes"] = "cse_barrier_expander,small-while-loop-hoisting"
    else:
        options = _ynnpack_for("REDUCE") if all(map(_is_small, equations(jaxpr))) else {}
    return {name: value for name, value in options.items() if _is_accepted(name, value)}


@functools.cache
def _is_accepted(name: str, value: Any) -> bool:
    """These options are experimental, and a later XLA may drop one."""
    try:
        jax.jit(lambda: ()).lower().compile({name: value})
    except jax.errors.JaxRuntimeError:
        return False
    return True


def _ynnpack_for(*kinds: str) -> dict[str, Any]:
    names = ",".join(f"LIBRARY_FUSION_TYPE_{kind}" for kind in kinds)
    return {"xla_cpu_experimental_ynn_fusion_type": names}


def _bounds_fusion(equation: Any) -> bool:
    is_barrier = equation.primitive.name == "optimization_barrier"
    return is_barrier and not isinstance(equation.invars[0], Literal)


def _is_small(equation: Any) -> bool:
    if equation.primitive.name != "dot_general":
        return equation.primitive.name != "conv_general_dilated"
    (summed, _), _ = equation.params["dimension_numbers"]
    depth = math.prod(equation.invars[0].aval.shape[axis] for axis in summed)
    return depth * equation.outvars[0].aval.size <= _SMALL_PRODUCT
