"""Choices among XLA's CPU libraries, where its defaults measure slower."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import jax
from jax.extend.core import jaxprs_in_params

from tf1compat.runtime import placement

_SMALL_PRODUCT = 2_000_000  # Multiplications. Up to here Eigen is quicker than YNNPACK.
_MOST_ANALYSED = 5000  # Equations. The analysis of buffers grows faster than the program.


def choose(jaxpr: Any) -> dict[str, Any]:
    if not placement.on_cpu():
        return {}
    equations = list(_equations(jaxpr))
    if jax.__version_info__ < (0, 11):
        # There YNNPACK's convolutions take twice as long as Eigen's, and some are wrong.
        # Without the analysis, an optimizer's slots are copied before they are updated.
        analyse = len(equations) <= _MOST_ANALYSED
        options = {"xla_cpu_copy_insertion_use_region_analysis": analyse}
        return options | _ynnpack_for("INDIVIDUAL_DOT", "REDUCE")
    return _ynnpack_for("REDUCE") if all(map(_is_small, equations)) else {}


def _ynnpack_for(*kinds: str) -> dict[str, Any]:
    names = ",".join(f"LIBRARY_FUSION_TYPE_{kind}" for kind in kinds)
    return {"xla_cpu_experimental_ynn_fusion_type": names}


def _equations(jaxpr: Any) -> Iterator[Any]:
    for equation in jaxpr.eqns:
        yield equation
        for inner in jaxprs_in_params(equation.params):
            yield from _equations(inner)


def _is_small(equation: Any) -> bool:
    if equation.primitive.name != "dot_general":
        return equation.primitive.name != "conv_general_dilated"
    (summed, _), _ = equation.params["dimension_numbers"]
    depth = math.prod(equation.invars[0].aval.shape[axis] for axis in summed)
    return depth * equation.outvars[0].aval.size <= _SMALL_PRODUCT
