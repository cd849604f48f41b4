"""contrib's cells from the literature."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.nn.convolution import convolution
from tf1compat.library.nn.dropout import dropout
from tf1compat.library.rnn.base import (
    BIAS,
    KERNEL,
    LSTMStateTuple,
    RNNCell,
    affine,
    depth_of,
    linear,
)
from tf1compat.library.rnn.cells import UnitsCell
from tf1compat.library.variables.initializers import Constant, RandomNormal, Zeros
from tf1compat.library.variables.scope import get_variable, get_variable_scope, variable_scope
from tf1compat.ops.arrays.joining import concat, split
from tf1compat.ops.math.elementwise import sigmoid, tanh
from tf1compat.ops.math.products import matmul
from tf1compat.ops.nn.activations import bias_add, relu
from tf1compat.ops.nn.normalization import batch_normalization, moments


class LayerNormBasicLSTMCell(UnitsCell):
    """An LSTM with layer normalization and recurrent dropout."""

    __call__ = RNNCell.__call__  # type: ignore[assignment]

    @declare(ignores="input_size")
    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        input_size: Any = None,
        activation: Any = tanh,
        layer_norm: bool = True,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
        dropout_keep_prob: TensorLike = 1.0,
        dropout_prob_seed: int | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, activation, reuse)
        self._forget_bias, self._layer_norm = forget_bias, layer_norm
        self._norm_gain, self._norm_shift = norm_gain, norm_shift
        self._keep_prob, self._seed = dropout_keep_prob, dropout_prob_seed

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(self._num_units, self._num_units)

    def _norm(self, x: Tensor, scope: str) -> Tensor:
        if not self._layer_norm:
            return x
        with variable_scope(scope):
            gain = get_variable("gamma", x.shape[1:], x.dtype, Constant(self._norm_gain))
            shift = get_variable("beta", x.shape[1:], x.dtype, Constant(self._norm_shift))
        return batch_normalization(x, *moments(x, [1], keep_dims=True), shift, gain, 1e-12)

    def call(self, inputs: Tensor, state: Any) -> Any:
        (c, h), columns = state, 4 * self._num_units
        kernel = get_variable(KERNEL, [depth_of(inputs.shape) + self._num_units, columns], h.dtype)
        bias = None if self._layer_norm else get_variable(BIAS, [columns], h.dtype)
        parts = split(affine([inputs, h], kernel, bias), 4, axis=1)
        i, j, f, o = map(self._norm, parts, ["input", "transform", "forget", "output"])
        candidate = dropout(self._activation(j), self._keep_prob, seed=self._seed)
        c = self._norm(c * sigmoid(f + self._forget_bias) + sigmoid(i) * candidate, "state")
        h = self._activation(c) * sigmoid(o)
        return h, LSTMStateTuple(c, h)


class NASCell(UnitsCell):
    """The cell of Zoph and Le, "Neural Architecture Search with Reinforcement Learning"."""

    def __init__(
        self,
        num_units: int,
        num_proj: Any = None,
        use_bias: bool = False,
        reuse: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(num_units, reuse=reuse, **options)
        self._num_proj, self._use_bias = num_proj, use_bias

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(self._num_units, self.output_size)

    @property
    def output_size(self) -> int:
        return self._num_proj or self._num_units

    def build(self, inputs_shape: Any) -> None:
        units, columns = self._num_units, 8 * self._num_units
        self.recurrent_kernel = self.add_weight("recurrent_kernel", [self.output_size, columns])
        self.kernel = self.add_weight(KERNEL, [depth_of(inputs_shape), columns])
        self.bias = self.add_weight(BIAS, [columns], None, Zeros()) if self._use_bias else None
        if self._num_proj:
            self.projection_weights = self.add_weight("projection_weights", [units, self._num_proj])

    def call(self, inputs: Tensor, state: Any) -> Any:
        c, h = state
        old = split(affine([h], self.recurrent_kernel, self.bias), 8, axis=1)
        new = split(matmul(inputs, self.kernel), 8, axis=1)
        squashes = sigmoid, relu, sigmoid, relu, tanh, sigmoid, tanh, sigmoid
        leaf = [f(new[i] * old[i] if i == 3 else new[i] + old[i]) for i, f in enumerate(squashes)]
        c = tanh(tanh(leaf[0] * leaf[1]) + c) * tanh(leaf[2] + leaf[3])
        h = tanh(c * tanh(tanh(leaf[4] * leaf[5]) + sigmoid(leaf[6] + leaf[7])))
        h = matmul(h, self.projection_weights) if self._num_proj else h
        return h, LSTMStateTuple(c, h)


class UGRNNCell(UnitsCell):
    """A cell with a single gate."""

    __call__ = RNNCell.__call__  # type: ignore[assignment]

    def __init__(
        self,
        num_units: int,
        initializer: Any = None,
        forget_bias: float = 1.0,
        activation: Any = tanh,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, activation, reuse)
        self._initializer, self._forget_bias = initializer, forget_bias

    def call(self, inputs: Tensor, state: Tensor) -> Any:
        with variable_scope(get_variable_scope(), initializer=self._initializer):
            gate, candidate = split(linear([inputs, state], 2 * self._num_units, True), 2, axis=1)
        keep = sigmoid(gate + self._forget_bias)
        output = keep * state + (1.0 - keep) * self._activation(candidate)
        return output, output


class SRUCell(UnitsCell):
    """A simple recurrent unit, whose gates see only the input."""

    def build(self, inputs_shape: Any) -> None:
        self._kernel = self.add_weight(KERNEL, [depth_of(inputs_shape), 4 * self._num_units])
        self._bias = self.add_weight(BIAS, [2 * self._num_units], initializer=Zeros())

    def call(self, inputs: Tensor, state: Tensor) -> Any:
        units = self._num_units
        candidate, gates, bypass = split(matmul(inputs, self._kernel), [units, 2 * units, units], 1)
        keep, show = split(sigmoid(bias_add(gates, self._bias)), 2, axis=1)
        c = keep * state + (1.0 - keep) * candidate
        return show * self._activation(c) + (1.0 - show) * bypass, c


class IndRNNCell(UnitsCell):
    """A cell in which each unit sees only its own last output."""

    def build(self, inputs_shape: Any) -> None:
        units, small = self._num_units, RandomNormal(0.0, 0.001)
        self._kernel_w = self.add_weight("kernel_w", [depth_of(inputs_shape), units], None, small)
        self._kernel_u = self.add_weight("kernel_u", [1, units], initializer=Constant(1.0))
        self._bias = self.add_weight(BIAS, [units], initializer=Zeros())

    def call(self, inputs: Tensor, state: Tensor) -> Any:
        total = affine([inputs], self._kernel_w, self._bias) + state * self._kernel_u
        output = self._activation(total)
        return output, output


class ConvLSTMCell(RNNCell):
    """An LSTM whose products are convolutions."""

    @declare(ignores="initializers")
    def __init__(
        self,
        conv_ndims: int,
        input_shape: Sequence[int],
        output_channels: int,
        kernel_shape: Sequence[int],
        use_bias: bool = True,
        skip_connection: bool = False,
        forget_bias: float = 1.0,
        initializers: Any = None,
        name: str = "conv_lstm_cell",
    ) -> None:
        super().__init__(name=name)
        if conv_ndims != len(input_shape) - 1:
            raise ValueError(f"Invalid input_shape {input_shape} for conv_ndims={conv_ndims}.")
        *self._space, self._input_channels = input_shape
        self._channels, self._kernel_shape, self._use_bias = output_channels, kernel_shape, use_bias
        self._skip_connection, self._forget_bias = skip_connection, forget_bias

    @property
    def state_size(self) -> Any:
        size = TensorShape([*self._space, self._channels])
        return LSTMStateTuple(size, size)

    @property
    def output_size(self) -> Any:
        skipped = self._input_channels if self._skip_connection else 0
        return TensorShape([*self._space, self._channels + skipped])

    def call(self, inputs: Tensor, state: Any) -> Any:
        (c, h), columns = state, 4 * self._channels
        both = concat([inputs, h], -1)
        kernel = get_variable(KERNEL, [*self._kernel_shape, both.shape[-1], columns], both.dtype)
        total = convolution(both, kernel, "SAME")
        if self._use_bias:
            total += get_variable("biases", [columns], both.dtype, Zeros())
        i, j, f, o = split(total, 4, axis=-1)
        c = sigmoid(f + self._forget_bias) * c + sigmoid(i) * tanh(j)
        h = tanh(c) * sigmoid(o)
        h = concat([h, inputs], -1) if self._skip_connection else h
        return h, LSTMStateTuple(c, h)


class Conv1DLSTMCell(ConvLSTMCell):
    """A convolutional LSTM over one axis."""

    def __init__(self, name: str = "conv_1d_lstm_cell", **options: Any) -> None:
        super().__init__(1, name=name, **options)


class Conv2DLSTMCell(ConvLSTMCell):
    """A convolutional LSTM over two axes."""

    def __init__(self, name: str = "conv_2d_lstm_cell", **options: Any) -> None:
        super().__init__(2, name=name, **options)


class Conv3DLSTMCell(ConvLSTMCell):
    """A convolutional LSTM over three axes."""

    def __init__(self, name: str = "conv_3d_lstm_cell", **options: Any) -> None:
        super().__init__(3, name=name, **options)
