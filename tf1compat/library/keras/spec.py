"""InputSpec: what a layer demands of its inputs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tf1compat.graph import dtypes, nest, shapes


@dataclass
class InputSpec:
    """The type, rank and sizes that a layer demands of an input."""

    dtype: Any = None
    shape: Any = None
    ndim: int | None = None
    max_ndim: int | None = None
    min_ndim: int | None = None
    axes: dict[int, Any] | None = None

    def __post_init__(self) -> None:
        if self.shape is not None:
            self.ndim = len(self.shape)

    def fault(self, tensor: Any) -> str | None:
        rank, least, most = tensor.shape.ndims, self.min_ndim, self.max_ndim
        if self.dtype is not None and tensor.dtype.base_dtype != dtypes.as_dtype(self.dtype):
            return f"expected dtype={self.dtype}, found dtype={tensor.dtype}"
        if rank is None:
            needs_rank = (self.ndim, least, most) != (None, None, None)
            return "its rank is undefined" if needs_rank else None
        if self.ndim not in (None, rank):
            return f"expected ndim={self.ndim}, found ndim={rank}"
        if least is not None and rank < least:
            return f"expected min_ndim={least}, found ndim={rank}"
        if most is not None and rank > most:
            return f"expected max_ndim={most}, found ndim={rank}"
        sizes = tensor.shape.as_list()
        wanted = [*(self.axes or {}).items(), *enumerate(shapes.as_dims(self.shape) or ())]
        for axis, size in wanted:
            size = shapes.dimension_value(size)
            if size is not None and sizes[axis] not in (None, size):
                return f"expected axis {axis} of input shape to have value {size}, found {sizes}"
        return None


def check_inputs(specs: Any, inputs: Any, layer: str) -> None:
    if not specs:
        return
    specs, inputs = nest.flatten(specs), nest.flatten(inputs)
    if len(specs) != len(inputs):
        raise ValueError(f"Layer {layer} expects {len(specs)} inputs, but received {len(inputs)}.")
    for index, (spec, tensor) in enumerate(zip(specs, inputs)):
        if spec and (fault := spec.fault(tensor)):
            raise ValueError(
                f"Input {index} of layer {layer} is incompatible with the layer: {fault}."
            )
