"""Whole Jacobians, a row for each element of the output."""

from __future__ import annotations

from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.ops.arrays import joining, shaping, sources
from tf1compat.ops.arrays.gathering import gather
from tf1compat.ops.control.functional import map_fn
from tf1compat.ops.derivatives.gradients import gradients


def _rows(columns: Tensor, x: Any) -> Tensor:
    """The gradient of each slice of `columns` along its last axis."""

    def row(index: Tensor) -> Tensor:
        return convert_to_tensor(gradients(gather(columns, index, axis=-1), x)[0])

    return map_fn(row, sources.range_(shaping.shape(columns)[-1]), x.dtype.base_dtype)


@declare(ignores="use_pfor parallel_iterations")
def jacobian(
    output: Tensor, inputs: Any, use_pfor: bool = True, parallel_iterations: Any = None
) -> Any:
    """The derivative of each element of `output` by each element of the inputs."""

    def of(x: Any) -> Tensor | None:
        if gradients(output, x)[0] is None:
            return None
        sizes = joining.concat([shaping.shape(output), shaping.shape(x)], 0)
        return shaping.reshape(_rows(shaping.reshape(output, [-1]), x), sizes)

    return nest.map_structure(of, inputs)


@declare(ignores="use_pfor parallel_iterations")
def batch_jacobian(
    output: Tensor, inp: Tensor, use_pfor: bool = True, parallel_iterations: Any = None
) -> Tensor:
    """For an output whose rows each depend on the same row of the input alone."""
    batch = shaping.shape(output)[0]
    rows = _rows(shaping.reshape(output, [batch, -1]), inp)
    rows = shaping.reshape(rows, [shaping.shape(rows)[0], batch, -1])
    sizes = joining.concat([shaping.shape(output), shaping.shape(inp)[1:]], 0)
    result = shaping.reshape(shaping.transpose(rows, [1, 0, 2]), sizes)
    result.set_shape(output.shape.concatenate(inp.shape[1:]))
    return result
