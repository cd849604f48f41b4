"""cuDNN's one flat vector of parameters, and the cells' variables that checkpoints hold instead.

The vector has every matrix and then every bias. For each layer and direction, those for the input
come before those for the state, each with one [units, width] block for a gate.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tf1compat.graph.nodes import Tensor
from tf1compat.library.saving.saveables import SaveableObject, SaveSpec
from tf1compat.ops.arrays.grids import ensure_shape
from tf1compat.ops.arrays.joining import concat, split
from tf1compat.ops.arrays.shaping import reshape, transpose

GATES = {"lstm": 4, "gru": 3, "rnn_tanh": 1, "rnn_relu": 1}
_CELLS = {"lstm": "cudnn_compatible_lstm_cell", "gru": "cudnn_compatible_gru_cell"}
_INPUT, _HIDDEN = "candidate/input_projection/", "candidate/hidden_projection/"


class Weights(NamedTuple):
    """Those of one layer in one direction, with the gates along the first axis."""

    for_input: Tensor
    for_state: Tensor
    input_bias: Tensor
    state_bias: Tensor


class Layout(NamedTuple):
    mode: str
    layers: int
    units: int
    input_size: int
    directions: int

    @property
    def widths(self) -> list[int]:
        """Of the input of each layer in each direction."""
        later = [self.units * self.directions] * (self.layers - 1)
        return [width for width in [self.input_size, *later] for _ in range(self.directions)]

    @property
    def shapes(self) -> list[list[int]]:
        rows = GATES[self.mode] * self.units
        matrices = [[rows, size] for width in self.widths for size in (width, self.units)]
        return matrices + [[rows]] * len(matrices)

    @property
    def size(self) -> int:
        return sum(map(math.prod, self.shapes))

    def unpack(self, flat: Any) -> list[Weights]:
        pieces = split(flat, [*map(math.prod, self.shapes)])
        parts, half = [*map(reshape, pieces, self.shapes)], len(pieces) // 2
        return [
            Weights(*parts[i : i + 2], *parts[half + i : half + i + 2]) for i in range(0, half, 2)
        ]

    def pack(self, cells: Sequence[Weights]) -> Tensor:
        parts = [x for cell in cells for x in cell[:2]] + [x for cell in cells for x in cell[2:]]
        return concat([reshape(part, [-1]) for part in parts], 0)

    def cell_scopes(self) -> Iterator[str]:
        cell = _CELLS.get(self.mode, "basic_rnn_cell")
        for layer in range(self.layers):
            if self.directions == 1:
                yield f"rnn/multi_rnn_cell/cell_{layer}/{cell}/"
            else:
                outer = f"stack_bidirectional_rnn/cell_{layer}/bidirectional_rnn"
                yield from (f"{outer}/fw/{cell}/", f"{outer}/bw/{cell}/")

    def _reordered(self, x: Tensor) -> Tensor:
        """An LSTM's forget gate and candidate change places, on the way in as on the way out."""
        if self.mode != "lstm":
            return x
        first, second, third, fourth = split(x, 4)
        return concat([first, third, second, fourth], 0)

    def as_cell(self, weights: Weights) -> dict[str, Tensor]:
        named, prefix = {}, ""
        if self.mode == "gru":  # The reset gate comes between the candidate's two products.
            gates, candidate = zip(*(split(x, [2 * self.units, self.units]) for x in weights))
            named[_INPUT + "kernel"], named[_HIDDEN + "kernel"] = map(transpose, candidate[:2])
            named[_INPUT + "bias"], named[_HIDDEN + "bias"] = candidate[2:]
            weights, prefix = Weights(*gates), "gates/"
        named[prefix + "kernel"] = transpose(self._reordered(concat(list(weights[:2]), 1)))
        named[prefix + "bias"] = self._reordered(weights.input_bias + weights.state_bias)
        return named

    def from_cell(self, named: Mapping[str, Tensor], width: int) -> Weights:
        prefix = "gates/" * (self.mode == "gru")
        matrices = split(
            self._reordered(transpose(named[prefix + "kernel"])), [width, self.units], 1
        )
        bias = self._reordered(named[prefix + "bias"]) / 2
        parts = [*matrices, bias, bias]
        if self.mode == "gru":
            candidate = [transpose(named[side + "kernel"]) for side in (_INPUT, _HIDDEN)]
            candidate += [named[side + "bias"] for side in (_INPUT, _HIDDEN)]
            parts = [concat(list(pair), 0) for pair in zip(parts, candidate)]
        return Weights(*parts)


class CanonicalWeights(SaveableObject):
    """Saves and restores the flat vector as the variables of CudnnCompatible cells."""

    def __init__(self, variable: Any, layout: Layout, scope: str) -> None:
        self._layout, self._cells = layout, [*map(layout.as_cell, layout.unpack(variable))]
        specs = [
            SaveSpec(tensor, "", scope + inner + name)
            for inner, cell in zip(layout.cell_scopes(), self._cells)
            for name, tensor in cell.items()
        ]
        super().__init__(variable, specs, f"{variable.op.name}_saveable")

    def restore(self, restored_tensors: Sequence[Tensor], restored_shapes: Any) -> Any:
        values = iter(restored_tensors)
        named = [
            {key: ensure_shape(next(values), x.shape) for key, x in c.items()} for c in self._cells
        ]
        cells = [*map(self._layout.from_cell, named, self._layout.widths)]
        return self.op.assign(self._layout.pack(cells))
