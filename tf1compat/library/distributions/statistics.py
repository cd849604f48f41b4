"""Functions of samples and of parameters."""

from __future__ import annotations

from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import name_scope
from tf1compat.ops.arrays import shaping
from tf1compat.ops.arrays.gathering import gather
from tf1compat.ops.control.debugging import Assert
from tf1compat.ops.control.ordering import with_dependencies
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.sorting import sort

# Places count from the largest value down.
_ROUNDINGS = {"lower": el.ceil, "higher": el.floor, "nearest": el.round_}


def percentile(
    x: Any,
    q: Any,
    axis: Any = None,
    interpolation: str | None = None,
    keep_dims: bool = False,
    validate_args: bool = False,
    name: str | None = None,
) -> Tensor:
    """The value below which `q` percent of the elements lie."""
    rounding = _ROUNDINGS.get(interpolation or "nearest")
    if rounding is None:
        raise ValueError(f"Argument 'interpolation' must be in {set(_ROUNDINGS)}.")
    with name_scope(name, "percentile", [x, q]):
        x, q = convert_to_tensor(x), el.cast(q, dtypes.float64)
        if q.dims:
            raise ValueError(f"Expected q to be a scalar, but it has shape {q.shape}.")
        if validate_args:
            q = with_dependencies([Assert((q >= 0) & (q <= 100), ["q is out of range:", q])], q)
        if axis is None and not keep_dims:
            x, axis = shaping.reshape(x, [-1]), 0
        every = range(len(x.shape))
        chosen = every if axis is None else axis if isinstance(axis, list | tuple) else [axis]
        axes = sorted(every[each] for each in chosen)
        kept = [each for each in every if each not in axes]
        sizes = [shaping.size_along(x, each) for each in kept]
        rows = shaping.reshape(shaping.transpose(x, kept + axes), [*sizes, -1])
        last = shaping.shape(rows)[-1] - 1
        place = el.to_int32(rounding(el.to_double(last) * (1 - q / 100)))
        place = el.minimum(el.maximum(place, 0), last)
        result = gather(sort(rows, direction="DESCENDING"), place, axis=-1)
        for each in axes if keep_dims else ():
            result = shaping.expand_dims(result, each)
        return result


def softplus_inverse(x: Any, name: str | None = None) -> Tensor:
    """The value whose softplus is `x`."""
    with name_scope(name, "softplus_inverse", [x]):
        x = convert_to_tensor(x)
        return x + el.log(-el.expm1(-x))
