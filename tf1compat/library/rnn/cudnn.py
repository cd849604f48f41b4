"""contrib.cudnn_rnn's networks, as ordinary loops that run on any device."""

from __future__ import annotations

from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import GraphKeys, add_to_collection, get_collection_ref, init_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.layers.base import Layer
from tf1compat.library.nn.dropout import dropout as drop
from tf1compat.library.rnn.base import RNNCell, batch_size_of
from tf1compat.library.rnn.bidirectional import reversed_in_time
from tf1compat.library.rnn.cudnn_layout import GATES, CanonicalWeights, Layout, Weights
from tf1compat.library.rnn.drivers import dynamic_rnn, transpose_batch_time
from tf1compat.library.variables.initializers import GlorotUniform, Zeros
from tf1compat.ops.arrays.joining import concat, split, stack
from tf1compat.ops.arrays.shaping import reshape
from tf1compat.ops.arrays.sources import zeros
from tf1compat.ops.math.elementwise import sigmoid, tanh
from tf1compat.ops.math.products import matmul, tensordot
from tf1compat.ops.nn.activations import relu

CUDNN_RNN_UNIDIRECTION, CUDNN_RNN_BIDIRECTION = "unidirectional", "bidirectional"
CUDNN_INPUT_LINEAR_MODE = "linear_input"


class _Step(RNNCell):
    """Its inputs have been multiplied by their matrix already, for all steps at once."""

    def __init__(self, layout: Layout, weights: Weights) -> None:
        super().__init__()
        self._layout, self._cell_weights = layout, weights

    output_size = property(lambda self: self._layout.units)
    state_size = property(lambda self: (self.output_size,) * (1 + (self._layout.mode == "lstm")))

    def call(self, inputs: Tensor, state: Any) -> Any:
        weights, mode, h = self._cell_weights, self._layout.mode, state[0]
        recurrent = matmul(h, weights.for_state, transpose_b=True) + weights.state_bias
        if mode == "lstm":
            enter, keep, candidate, show = split(inputs + recurrent, 4, 1)
            c = sigmoid(keep) * state[1] + sigmoid(enter) * tanh(candidate)
            h = sigmoid(show) * tanh(c)
            return h, (h, c)
        if mode == "gru":
            fresh, old = split(inputs, 3, 1), split(recurrent, 3, 1)
            reset, keep = sigmoid(fresh[0] + old[0]), sigmoid(fresh[1] + old[1])
            h = keep * h + (1 - keep) * tanh(fresh[2] + reset * old[2])
        else:
            h = (tanh if mode == "rnn_tanh" else relu)(inputs + recurrent)
        return h, (h,)


def _run(
    layout: Layout, params: Any, x: Tensor, state: Any, lengths: Any, rate: float, seed: Any
) -> tuple[Tensor, tuple[Tensor, ...]]:
    """Time is the first axis. Each part of the state has a row for each layer and direction."""
    cells, finals = layout.unpack(params), []
    for layer in range(layout.layers):
        if layer and rate:
            x = drop(x, rate=rate, seed=seed and seed + layer)
        outputs = []
        for backward in range(layout.directions):
            weights = cells[index := layer * layout.directions + backward]
            steps = tensordot(x, weights.for_input, [[2], [1]]) + weights.input_bias
            steps = reversed_in_time(steps, lengths) if backward else steps
            first = tuple(part[index] for part in state)
            y, last = dynamic_rnn(_Step(layout, weights), steps, lengths, first, time_major=True)
            outputs.append(reversed_in_time(y, lengths) if backward else y)
            finals.append(last)
        x = concat(outputs, 2)
    return x, tuple(stack(list(parts)) for parts in zip(*finals))


def _directions(direction: str) -> int:
    if direction not in (CUDNN_RNN_UNIDIRECTION, CUDNN_RNN_BIDIRECTION):
        raise ValueError(f"Invalid direction: {direction}")
    return 1 + (direction == CUDNN_RNN_BIDIRECTION)


class _Network(Layer):
    rnn_mode: str

    @declare(refuses="input_mode")
    def __init__(
        self,
        num_layers: int,
        num_units: int,
        input_mode: str = CUDNN_INPUT_LINEAR_MODE,
        direction: str = CUDNN_RNN_UNIDIRECTION,
        dropout: float = 0.0,
        seed: int | None = None,
        dtype: Any = dtypes.float32,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        name: str | None = None,
    ) -> None:
        super().__init__(name=name, dtype=dtype)
        self.num_layers, self.num_units, self.input_mode = num_layers, num_units, input_mode
        self.direction, self.num_dirs = direction, _directions(direction)
        self._dropout, self._seed = dropout, seed
        self._initializers = bias_initializer or Zeros(), kernel_initializer or GlorotUniform(seed)

    def state_shape(self, batch_size: Any) -> tuple[list[Any], ...]:
        shape = [self.num_layers * self.num_dirs, batch_size, self.num_units]
        return (shape,) * (1 + (self.rnn_mode == "lstm"))

    def _first_value(self, *_: Any, **__: Any) -> Tensor:
        """Each gate's block is drawn on its own."""
        blocks = [
            self._initializers[len(rest)](
                [self.num_units, *rest], dtype=dtypes.as_dtype(self.dtype)
            )
            for _, *rest in self._layout.shapes
            for _ in range(GATES[self.rnn_mode])
        ]
        return concat([reshape(block, [-1]) for block in blocks], 0)

    def build(self, input_shape: Any) -> None:
        if self.built:
            return
        if (width := TensorShape(input_shape).with_rank(3).as_list()[2]) is None:
            raise ValueError("The last dimension of the inputs to a Cudnn layer must be known.")
        self.input_size = width
        self._layout = Layout(self.rnn_mode, self.num_layers, self.num_units, width, self.num_dirs)
        known = get_collection_ref(GraphKeys.GLOBAL_VARIABLES)
        before = len(known)
        self.kernel = self.add_weight("opaque_kernel", [self._layout.size], None, self._first_value)
        if len(known) > before:  # One that is reused has been listed.
            with init_scope():
                self.saveable = CanonicalWeights(self.kernel, self._layout, f"{self.scope_name}/")
            add_to_collection(GraphKeys.SAVEABLE_OBJECTS, self.saveable)
        self.built = True

    def call(
        self,
        inputs: Tensor,
        initial_state: Any = None,
        sequence_lengths: TensorLike = None,
        time_major: bool = True,
        training: bool = True,
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        if not isinstance(initial_state, tuple | None):
            raise TypeError(f"initial_state must be a tuple, and not {type(initial_state)}")
        turn = convert_to_tensor if time_major else transpose_batch_time  # The state turns too.
        x = turn(inputs)
        if initial_state is None:
            state = [zeros(shape, self.dtype) for shape in self.state_shape(batch_size_of([x]))]
        else:
            state = [*map(turn, initial_state)]
        rate = self._dropout if training else 0
        y, last = _run(self._layout, self.kernel, x, state, sequence_lengths, rate, self._seed)
        return turn(y), tuple(map(turn, last))


class CudnnLSTM(_Network):
    """Layers of LSTM cells over a whole sequence. The state is (h, c)."""

    rnn_mode = "lstm"


class CudnnGRU(_Network):
    """Layers of GRU cells over a whole sequence."""

    rnn_mode = "gru"


class CudnnRNNTanh(_Network):
    """Layers of plain cells with tanh over a whole sequence."""

    rnn_mode = "rnn_tanh"


class CudnnRNNRelu(_Network):
    """Layers of plain cells with ReLU over a whole sequence."""

    rnn_mode = "rnn_relu"


class _Stateless:
    rnn_mode: str

    @declare(refuses="input_mode")
    def __init__(
        self,
        num_layers: int,
        num_units: int,
        input_size: int,
        input_mode: str = CUDNN_INPUT_LINEAR_MODE,
        direction: str = CUDNN_RNN_UNIDIRECTION,
        dtype: Any = dtypes.float32,
        dropout: float = 0.0,
        seed: int = 0,
    ) -> None:
        sizes = map(int, (num_layers, num_units, input_size))
        self._layout = Layout(self.rnn_mode, *sizes, _directions(direction))  # type: ignore[call-arg]
        self._dtype, self._dropout, self._seed = dtype, dropout, seed or None

    def params_size(self) -> Tensor:
        return constant(self._layout.size)

    def _apply(self, x: Any, state: Any, params: Any, lengths: Any, is_training: bool) -> Any:
        x, rate = convert_to_tensor(x, self._dtype), self._dropout if is_training else 0
        y, last = _run(self._layout, params, x, state, lengths, rate, self._seed)
        return y, *last


class StatelessLSTM(_Stateless):
    """CudnnLSTM, with parameters that the caller keeps."""

    rnn_mode = "lstm"

    def __call__(
        self,
        input_data: TensorLike,
        input_h: Tensor,
        input_c: Tensor,
        params: TensorLike,
        sequence_lengths: TensorLike = None,
        is_training: bool = True,
    ) -> Any:
        return self._apply(input_data, (input_h, input_c), params, sequence_lengths, is_training)


class StatelessGRU(_Stateless):
    """CudnnGRU, with parameters that the caller keeps."""

    rnn_mode = "gru"

    def __call__(
        self,
        input_data: TensorLike,
        input_h: Tensor,
        params: TensorLike,
        sequence_lengths: TensorLike = None,
        is_training: bool = True,
    ) -> Any:
        return self._apply(input_data, (input_h,), params, sequence_lengths, is_training)
