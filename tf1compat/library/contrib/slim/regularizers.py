"""Regularizers: functions from weights to a penalty, or to None."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from typing import Any

from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import GraphKeys, add_to_collection, get_collection, name_scope
from tf1compat.library.variables.scope import no_regularizer
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_sum
from tf1compat.ops.naming import named
from tf1compat.ops.nn.cross_entropy import l2_loss

Regularizer = Callable[[Any], Any]


def _scaled(default_scope: str, size: Regularizer) -> Callable[..., Regularizer]:
    def make(scale: Any, scope: str | None = None) -> Regularizer:
        if isinstance(scale, numbers.Integral):
            raise ValueError(f"scale cannot be an integer: {scale}")
        if isinstance(scale, numbers.Real) and scale < 0:
            raise ValueError(f"Setting a scale less than 0 on a regularizer: {scale}")

        def penalty(weights: Any, name: Any = None) -> Tensor:
            with name_scope(scope, default_scope, [weights]) as name:
                factor = convert_to_tensor(scale, weights.dtype, "scale")
                return el.multiply(factor, size(weights), name)

        return no_regularizer if isinstance(scale, numbers.Real) and scale == 0 else penalty

    return named(make, default_scope, f"Makes an {default_scope[:2].upper()} penalty on weights.")


l1_regularizer = _scaled("l1_regularizer", lambda weights: reduce_sum(el.abs_(weights)))
l2_regularizer = _scaled("l2_regularizer", l2_loss)


def l1_l2_regularizer(scale_l1: Any = 1.0, scale_l2: Any = 1.0, scope: Any = None) -> Regularizer:
    """A penalty on both the sizes and the squares of weights."""
    parts = [l1_regularizer(scale_l1), l2_regularizer(scale_l2)]
    return sum_regularizer(parts, scope or "l1_l2_regularizer")


def sum_regularizer(regularizer_list: Any, scope: str | None = None) -> Any:
    """A penalty that is the sum of others."""
    parts = [part for part in regularizer_list if part is not None]

    def penalty(weights: Any) -> Tensor | None:
        with name_scope(scope, "sum_regularizer", [weights]) as name:
            terms = [term for part in parts if (term := part(weights)) is not None]
            return el.add_n(terms, name) if terms else None

    return penalty if parts else None


def apply_regularization(regularizer: Regularizer, weights_list: Any = None) -> Tensor:
    """Adds the penalties of some weights to the regularization losses."""
    weights_list = weights_list or get_collection(GraphKeys.WEIGHTS)
    if not weights_list:
        raise ValueError("No weights to regularize.")
    with name_scope("get_regularization_penalty", values=weights_list) as scope:
        terms = [regularizer(weights) for weights in weights_list]
        terms = [constant(0.0) if term is None else term for term in terms]
        if any(term.shape.ndims != 0 for term in terms):
            raise ValueError("regularizer must return a scalar Tensor.")
        total = el.add_n(terms, scope)
    add_to_collection(GraphKeys.REGULARIZATION_LOSSES, total)
    return total
