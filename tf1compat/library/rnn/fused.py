"""contrib's block and fused cells. They were faster kernels, and here they differ only in names."""

from __future__ import annotations

from typing import Any

from tf1compat.graph import nest
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import get_default_graph
from tf1compat.library.layers.base import Layer
from tf1compat.library.rnn.base import BIAS, KERNEL, LSTMStateTuple, affine, depth_of
from tf1compat.library.rnn.bidirectional import reversed_in_time
from tf1compat.library.rnn.cells import GRUCell, LSTMCell, clipped
from tf1compat.library.rnn.drivers import dynamic_rnn, static_rnn
from tf1compat.library.variables.initializers import Constant, Zeros
from tf1compat.library.variables.scope import get_variable_scope
from tf1compat.ops.arrays.joining import stack, unstack
from tf1compat.ops.control.ordering import stop_gradient


class LSTMBlockCell(LSTMCell):
    """An LSTM cell with optional peepholes and clipping."""

    _peepholes = "ifo"

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        cell_clip: float | None = None,
        use_peephole: bool = False,
        dtype: Any = None,
        reuse: Any = None,
        name: str = "lstm_cell",
    ) -> None:
        limit = cell_clip if cell_clip and cell_clip > 0 else None
        options = {"forget_bias": forget_bias, "reuse": reuse, "name": name, "dtype": dtype}
        super().__init__(num_units, use_peephole, limit, **options)

    def _bounded(self, c: Tensor) -> Tensor:
        """The gradient takes no notice of the clip."""
        return c if self._cell_clip is None else c + stop_gradient(clipped(c, self._cell_clip) - c)

    def call(self, inputs: Tensor, state: Any) -> Any:
        entering = 2 * (inputs.op.block is not None)  # The kernel and the bias, into a loop.
        with get_default_graph().counted_as(entering + (1 if self._use_peepholes else 2)):
            return super().call(inputs, state)


class GRUBlockCellV2(GRUCell):
    """A GRU cell."""

    def __init__(
        self,
        num_units: Any = None,
        cell_size: Any = None,
        reuse: Any = None,
        name: str = "gru_cell",
    ) -> None:
        if (num_units is None) == (cell_size is None):
            raise ValueError("Exactly one of num_units or cell_size must be provided.")
        super().__init__(num_units or cell_size, reuse=reuse, name=name)


class GRUBlockCell(GRUBlockCellV2):
    """A GRU cell with the earlier names for its variables."""

    def build(self, inputs_shape: Any) -> None:
        units, rows = self._num_units, depth_of(inputs_shape) + self._num_units
        self._gate_kernel = self.add_weight("w_ru", [rows, 2 * units])
        self._gate_bias = self.add_weight("b_ru", [2 * units], initializer=Constant(1.0))
        self._candidate_kernel = self.add_weight("w_c", [rows, units])
        self._candidate_bias = self.add_weight("b_c", [units], initializer=Zeros())


class CudnnCompatibleLSTMCell(LSTMBlockCell):
    """An LSTM cell that restores from the checkpoints of CudnnLSTM."""

    def __init__(self, num_units: int, reuse: Any = None) -> None:
        super().__init__(num_units, 0.0, reuse=reuse, name="cudnn_compatible_lstm_cell")


class CudnnCompatibleGRUCell(GRUCell):
    """Applies the reset gate after the product with the state."""

    def __init__(self, num_units: int, reuse: Any = None, kernel_initializer: Any = None) -> None:
        super().__init__(num_units, reuse=reuse, kernel_initializer=kernel_initializer)

    def build(self, inputs_shape: Any) -> None:
        units, initializer = self._num_units, self._kernel_initializer
        self._gate_kernel, self._gate_bias = self._add_affine(
            inputs_shape, 2, "gates/", initializer, Constant(1.0)
        )
        rows = {
            "candidate/input_projection": depth_of(inputs_shape),
            "candidate/hidden_projection": units,
        }
        self._kernels = [
            self.add_weight(f"{part}/{KERNEL}", [size, units], initializer=initializer)
            for part, size in rows.items()
        ]
        self._biases = [self.add_weight(f"{part}/{BIAS}", [units], None, Zeros()) for part in rows]

    def _candidate(self, inputs: Tensor, state: Tensor, reset: Tensor) -> Tensor:
        fresh, old = map(affine, [[inputs], [state]], self._kernels, self._biases)
        return fresh + reset * old


class FusedRNNCell:
    """Takes a whole sequence, with time as its first axis, and returns (outputs, final state)."""


class FusedRNNCellAdaptor(FusedRNNCell):
    """Makes a cell take a whole sequence."""

    def __init__(self, cell: Any, use_dynamic_rnn: bool = False) -> None:
        self._cell, self._use_dynamic_rnn = cell, use_dynamic_rnn

    def __call__(
        self,
        inputs: Any,
        initial_state: Any = None,
        dtype: Any = None,
        sequence_length: TensorLike = None,
        scope: Any = None,
    ) -> tuple[Any, Any]:
        is_list = isinstance(inputs, list)
        options = {"initial_state": initial_state, "dtype": dtype, "scope": scope}
        options["sequence_length"] = sequence_length
        if self._use_dynamic_rnn:
            whole = stack(inputs) if is_list else inputs
            whole, state = dynamic_rnn(self._cell, whole, time_major=True, **options)
            return unstack(whole) if is_list else whole, state
        steps, state = static_rnn(self._cell, inputs if is_list else unstack(inputs), **options)
        return steps if is_list else stack(steps), state


class TimeReversedFusedRNN(FusedRNNCell):
    """Runs a fused cell backwards in time."""

    def __init__(self, cell: Any) -> None:
        self._cell = cell

    def __call__(
        self,
        inputs: Any,
        initial_state: Any = None,
        dtype: Any = None,
        sequence_length: TensorLike = None,
        scope: Any = None,
    ) -> tuple[Any, Any]:
        def flipped(x: Any) -> Any:
            return (
                unstack(flipped(stack(x)))
                if isinstance(x, list)
                else reversed_in_time(x, sequence_length)
            )

        outputs, state = self._cell(
            flipped(inputs), initial_state, dtype, sequence_length, scope=scope
        )
        return flipped(outputs), state


class LSTMBlockFusedCell(Layer, FusedRNNCell):
    """An LSTM that takes a whole sequence."""

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        cell_clip: float | None = None,
        use_peephole: bool = False,
        reuse: Any = None,
        dtype: Any = None,
        name: str = "lstm_fused_cell",
    ) -> None:
        super().__init__(_reuse=reuse, name=name, dtype=dtype)
        self.num_units = num_units
        self._cell = LSTMBlockCell(num_units, forget_bias, cell_clip, use_peephole, dtype)

    def call(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None
    ) -> tuple[Any, Any]:
        scope = get_variable_scope()
        self._cell._set_scope(scope)
        state = initial_state and LSTMStateTuple(*nest.flatten(initial_state))
        return FusedRNNCellAdaptor(self._cell, True)(inputs, state, dtype, sequence_length, scope)
