"""CuDNNLSTM and CuDNNGRU: ordinary recurrent layers whose weights are in cuDNN's layout.

There, each gate's matrix is stored transposed, though in its untransposed shape, and each gate
has two biases.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras import by_name, cells
from tf1compat.library.keras.recurrent import WithOwnCell
from tf1compat.ops.arrays import joining, shaping, sources


def _usual_kernel(kernel: Any, gates: int, xp: Any) -> Any:
    rows, units = int(kernel.shape[0]), int(kernel.shape[1]) // gates
    blocks = xp.transpose(xp.reshape(kernel, [rows, gates, units]), [1, 0, 2])
    blocks = xp.transpose(xp.reshape(blocks, [gates, units, rows]), [2, 0, 1])
    return xp.reshape(blocks, [rows, gates * units])


def _cudnn_kernel(kernel: np.ndarray, gates: int) -> np.ndarray:
    blocks = [block.T.reshape(block.shape) for block in np.hsplit(kernel, gates)]
    return np.hstack(blocks)


class _Cell(cells.Cell):
    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        self.stored = self.kernel, self.recurrent_kernel, self.bias

    def _add_bias(self, size: int) -> None:
        def first(shape: Any, dtype: Any) -> Tensor:
            usual, n = by_name.initializer(self.bias_initializer), self.units
            if not getattr(self, "unit_forget_bias", False):
                return usual(shape, dtype=dtype)
            parts = (
                usual([5 * n], dtype=dtype),
                sources.ones([n], dtype),
                usual([2 * n], dtype=dtype),
            )
            return joining.concat(list(parts), 0)

        self.bias = self._add_configured("bias", [2 * size], initializer=first)

    def draw_masks(self, inputs: Any, states: Any, training: Any) -> None:
        """Also rearrange the weights, once for all steps."""
        super().draw_masks(inputs, states, training)
        *kernels, bias = self.stored
        self.kernel, self.recurrent_kernel = (
            _usual_kernel(k, self.gates, shaping) for k in kernels
        )
        halves = shaping.reshape(bias, [2, -1])
        self.bias = halves if self.gates == 3 else halves[0] + halves[1]


class _LSTMCell(_Cell, cells.LSTMCell):
    ops_counted = 131


class _GRUCell(_Cell, cells.GRUCell):
    ops_counted = 98


class _CuDNN(WithOwnCell):
    _fixed: dict[str, Any]
    _not_in_config = """cell unroll activation recurrent_activation use_bias dropout
    recurrent_dropout implementation reset_after"""

    def __init__(self, units: int, kernel_initializer: Any = None, **options: Any) -> None:
        if fixed := options.keys() & set(self._not_in_config.split()):
            raise TypeError(f"Keyword argument not understood: {min(fixed)}")
        options.update(self._fixed, recurrent_activation="sigmoid", implementation=2)
        super().__init__(units, kernel_initializer=kernel_initializer, **options)

    kernel = property(lambda self: self.cell.stored[0])
    recurrent_kernel = property(lambda self: self.cell.stored[1])
    bias = property(lambda self: self.cell.stored[2])

    def _ops_counted(self, mask: Any, training: Any, initial_state: Any) -> int:
        return self._kind.ops_counted - 2 * self.return_sequences

    def call(
        self,
        inputs: Any,
        mask: Any = None,
        training: Any = None,
        initial_state: Any = None,
        constants: Any = None,
    ) -> Any:
        if mask is not None:
            raise ValueError("Masking is not supported for CuDNN RNNs.")
        return super().call(inputs, None, training, initial_state, constants)


class CuDNNLSTM(_CuDNN):
    """An LSTM with sigmoid gates, whose weights are in cuDNN's layout."""

    _kind, _fixed = _LSTMCell, {}


class CuDNNGRU(_CuDNN):
    """A GRU with sigmoid gates and `reset_after`, whose weights are in cuDNN's layout."""

    _kind, _fixed = _GRUCell, {"reset_after": True}


def converted(layer: Any, variables: list[Any], values: list[np.ndarray]) -> list[np.ndarray]:
    """The saved values, with those of a CuDNN layer made to fit a plain one, and the reverse."""
    if len(variables) != len(values):
        return values
    saved = dict(zip(variables, values))
    for cell in layer._family():
        if not isinstance(cell, cells.LSTMCell | cells.GRUCell) or len(cell.weights) != 3:
            continue
        *kernels, bias = cell.weights
        value, width = saved[bias], cell.gates * cell.units
        plain_shape = (width,) if cell.gates == 4 else (2, width)
        if isinstance(cell, _Cell) and value.shape == plain_shape:
            saved |= {k: _cudnn_kernel(saved[k], cell.gates) for k in kernels}
            saved[bias] = np.tile(value / 2, 2) if cell.gates == 4 else value.ravel()
        elif bias.shape == plain_shape and value.shape == (2 * width,):
            saved |= {k: _usual_kernel(saved[k], cell.gates, np) for k in kernels}
            saved[bias] = value.reshape(2, -1).sum(0) if cell.gates == 4 else value.reshape(2, -1)
    return list(saved.values())
