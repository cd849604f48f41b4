"""One step of Keras's recurrent layers."""

from __future__ import annotations

from typing import Any

from tf1compat.graph import nest
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras import backend, by_name, phase
from tf1compat.library.keras.core import Affine
from tf1compat.library.keras.engine import KerasLayer, call_parameters
from tf1compat.ops.arrays import joining, sources
from tf1compat.ops.math import products


class Cell(Affine):
    """Its kernels hold one block of columns for each gate."""

    gates = 1
    ops_counted = 94  # By TensorFlow, for a layer that runs this cell over a sequence.
    ops_saved_by_state = 11  # If that layer is stateful.

    def __init__(
        self,
        units: int,
        activation: Any = "tanh",
        *,
        recurrent_initializer: Any = "orthogonal",
        recurrent_regularizer: Any = None,
        recurrent_constraint: Any = None,
        dropout: float = 0.0,
        recurrent_dropout: float = 0.0,
        **options: Any,
    ) -> None:
        super().__init__(activation, **options)
        self.units = self.output_size = int(units)
        self.state_size: Any = self.units
        self.recurrent_initializer = recurrent_initializer
        self.recurrent_regularizer = recurrent_regularizer
        self.recurrent_constraint = recurrent_constraint
        self.dropout, self.recurrent_dropout = dropout, recurrent_dropout
        self.implementation = 1
        self._masks: Any = None

    def build(self, input_shape: Any) -> None:
        depth, width = TensorShape(input_shape).as_list()[-1], self.gates * self.units
        self.kernel = self._add_configured("kernel", [depth, width])
        shape = [self.units, width]
        self.recurrent_kernel = self._add_configured("recurrent_kernel", shape, "recurrent")
        self._add_bias(width)
        self.built = True

    def draw_masks(self, inputs: Any, states: Any, training: Any) -> None:
        """Choose what dropout drops, once for all steps of a sequence."""
        count = self.gates if self.implementation == 1 else 1

        def mask(like: Tensor, rate: float) -> Tensor:
            ones = sources.ones_like(like)
            return phase.switch(training, lambda: backend.dropout(ones, rate), lambda: ones)

        pairs = (inputs, self.dropout), (states[0], self.recurrent_dropout)
        self._masks = [[mask(*pair) for _ in range(count if pair[1] else 0)] for pair in pairs]

    def call(self, inputs: Any, states: Any, training: Any = None) -> tuple[Tensor, list[Tensor]]:
        states = nest.flatten(states)
        if self._masks is None:
            self.draw_masks(inputs, states, training)
        states = self._step(self._each_gate(inputs, self.kernel, self._masks[0]), *states)
        return states[0], states

    def _each_gate(self, x: Tensor, kernel: Any, masks: list[Tensor]) -> list[Tensor]:
        count = kernel.shape.as_list()[1] // self.units
        if len(masks) > 1:
            blocks = joining.split(kernel, count, 1)
            return [products.matmul(x * mask, block) for mask, block in zip(masks, blocks)]
        return joining.split(products.matmul(x * masks[0] if masks else x, kernel), count, 1)

    def _biased(self, parts: list[Tensor], row: int = 0) -> list[Tensor]:
        if not self.use_bias:
            return parts
        bias = self.bias[row] if len(self.bias.shape) == 2 else self.bias
        return [part + share for part, share in zip(parts, joining.split(bias, self.gates))]

    def _sums(self, fed: list[Tensor], h: Tensor) -> list[Tensor]:
        echoes = self._each_gate(h, self.recurrent_kernel, self._masks[1])
        return [new + old for new, old in zip(self._biased(fed), echoes)]

    def _step(self, fed: list[Tensor], *states: Tensor) -> list[Tensor]:
        return [self.activation(*self._sums(fed, states[0]))]


class SimpleRNNCell(Cell):
    """One step of a plain recurrent layer."""


class _Gated(Cell):
    def __init__(
        self,
        units: int,
        activation: Any = "tanh",
        recurrent_activation: Any = "hard_sigmoid",
        use_bias: bool = True,
        *,
        implementation: int = 1,
        **options: Any,
    ) -> None:
        super().__init__(units, activation, use_bias=use_bias, **options)
        self.recurrent_activation = by_name.activation(recurrent_activation)
        self.implementation = implementation


class LSTMCell(_Gated):
    """One step of an LSTM."""

    gates, ops_counted, ops_saved_by_state = 4, 240, 14

    def __init__(self, *arguments: Any, unit_forget_bias: bool = True, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.unit_forget_bias, self.state_size = unit_forget_bias, [self.units] * 2
        self.ops_counted -= 68 * (self.implementation == 2)

    def _add_bias(self, size: int) -> None:
        def remembering(shape: Any, dtype: Any) -> Tensor:
            usual, n = by_name.initializer(self.bias_initializer), self.units
            parts = [usual([n], dtype=dtype), sources.ones([n], dtype), usual([2 * n], dtype=dtype)]
            return joining.concat(parts, 0)

        if self.use_bias and self.unit_forget_bias:
            self.bias = self._add_configured("bias", [size], initializer=remembering)
        else:
            super()._add_bias(size)

    def _step(self, fed: list[Tensor], *states: Tensor) -> list[Tensor]:
        gate, (h, c) = self.recurrent_activation, states
        admit, keep, news, emit = self._sums(fed, h)
        c = gate(keep) * c + gate(admit) * self.activation(news)
        return [gate(emit) * self.activation(c), c]


class PeepholeLSTMCell(LSTMCell):
    """One step of an LSTM whose gates also see the memory."""

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        names = (f"{gate}_gate_peephole_weights" for gate in ("input", "forget", "output"))
        first = self.kernel_initializer
        self._peepholes = [self.add_weight(name, [self.units], None, first) for name in names]

    def _step(self, fed: list[Tensor], *states: Tensor) -> list[Tensor]:
        gate, (h, c), sights = self.recurrent_activation, states, self._peepholes
        admit, keep, news, emit = self._sums(fed, h)
        c = gate(keep + sights[1] * c) * c + gate(admit + sights[0] * c) * self.activation(news)
        return [gate(emit + sights[2] * c) * self.activation(c), c]


class GRUCell(_Gated):
    """One step of a GRU."""

    gates, ops_counted, ops_saved_by_state = 3, 238, 8

    def __init__(self, *arguments: Any, reset_after: bool = False, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.reset_after = reset_after
        self.ops_counted += -36 if self.implementation == 2 else 28 * reset_after

    def _add_bias(self, size: int) -> None:
        shape = [2, size] if self.reset_after else [size]
        self.bias = self._add_configured("bias", shape) if self.use_bias else None

    def _step(self, fed: list[Tensor], *states: Tensor) -> list[Tensor]:
        (h,), fed, masks = states, self._biased(fed), self._masks[1]
        gate, kernel, edge = self.recurrent_activation, self.recurrent_kernel, 2 * self.units
        if self.reset_after:
            echoes = self._biased(self._each_gate(h, kernel, masks), row=1)
            echo = gate(fed[1] + echoes[1]) * echoes[2]
        else:
            echoes = self._each_gate(h, kernel[:, :edge], masks[:2])
            (echo,) = self._each_gate(gate(fed[1] + echoes[1]) * h, kernel[:, edge:], masks[-1:])
        keep = gate(fed[0] + echoes[0])
        return [keep * h + (1 - keep) * self.activation(fed[2] + echo)]


class StackedRNNCells(KerasLayer):
    """Cells that feed each other within one step."""

    def __init__(self, cells: Any, **options: Any) -> None:
        super().__init__(**options)
        self.cells = [*map(by_name.layer, cells)]
        self.output_size = self.cells[-1].output_size
        self.state_size = tuple(cell.state_size for cell in self.cells)

    def build(self, input_shape: Any) -> None:
        for cell in self.cells:
            if not cell.built:
                cell.build(input_shape)
            input_shape, cell.built = TensorShape([None, cell.output_size]), True
        self.built = True

    def draw_masks(self, inputs: Any, states: Any, training: Any) -> None:
        for cell, own in zip(self.cells, nest.pack_sequence_as(self.state_size, states)):
            if isinstance(cell, Cell):
                cell.draw_masks(inputs, nest.flatten(own), training)
            inputs = nest.flatten(own)[0]

    def call(
        self, inputs: Any, states: Any, training: Any = None, constants: Any = None
    ) -> tuple[Tensor, Any]:
        after = []
        for cell, own in zip(
            self.cells, nest.pack_sequence_as(self.state_size, nest.flatten(states))
        ):
            inputs, own = step(cell, inputs, nest.flatten(own), training, constants)
            after += own
        return inputs, nest.pack_sequence_as(self.state_size, after)


def step(
    cell: Any, inputs: Any, states: list[Tensor], training: Any = None, constants: Any = None
) -> tuple[Tensor, list[Tensor]]:
    """Keras's cells take a list of states, and those of tf.nn take them as `state_size` nests."""
    if hasattr(cell, "zero_state"):
        output, after = cell(inputs, nest.pack_sequence_as(cell.state_size, states))
    else:
        given = {"training": training, "constants": constants}
        taken = call_parameters(type(cell).call)
        output, after = cell.call(inputs, states, **{k: v for k, v in given.items() if k in taken})
    return output, nest.flatten(after)
