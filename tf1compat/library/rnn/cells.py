"""The plain RNN, GRU and LSTM cells. Subclasses in the wild read their private attributes."""

from __future__ import annotations

from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras import by_name
from tf1compat.library.rnn.base import BIAS, KERNEL, LayerRNNCell, LSTMStateTuple, affine, depth_of
from tf1compat.library.tensors.clipping import clip_by_value
from tf1compat.library.variables.initializers import Constant, Zeros
from tf1compat.ops.arrays.joining import concat, split
from tf1compat.ops.math.elementwise import sigmoid, tanh
from tf1compat.ops.math.products import matmul


class UnitsCell(LayerRNNCell):
    """A cell whose state and output have `num_units` features, unless it says otherwise."""

    def __init__(
        self,
        num_units: int,
        activation: Any = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(_reuse=reuse, name=name, dtype=dtype, **options)
        self._num_units = num_units
        self._activation = by_name.activation(activation) if activation else tanh

    @property
    def state_size(self) -> Any:
        return self._num_units

    @property
    def output_size(self) -> Any:
        return self._num_units

    def _add_affine(
        self, inputs_shape: Any, gates: int, prefix: str = "", kernel: Any = None, bias: Any = None
    ) -> tuple[Any, Any]:
        """The weights that map the input and the last output to so many gates."""
        rows, columns = depth_of(inputs_shape) + self.output_size, gates * self._num_units
        return (
            self.add_weight(prefix + KERNEL, [rows, columns], initializer=kernel),
            self.add_weight(prefix + BIAS, [columns], initializer=bias or Zeros()),
        )


class BasicRNNCell(UnitsCell):
    """One dense layer on the input and the last output."""

    def build(self, inputs_shape: Any) -> None:
        self._kernel, self._bias = self._add_affine(inputs_shape, 1)
        self.built = True

    def call(self, inputs: Tensor, state: Tensor) -> Any:
        output = self._activation(affine([inputs, state], self._kernel, self._bias))
        return output, output


class GRUCell(UnitsCell):
    """A gated recurrent unit."""

    def __init__(
        self,
        num_units: int,
        activation: Any = None,
        reuse: Any = None,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(num_units, activation, reuse, name, dtype, **options)
        self._kernel_initializer, self._bias_initializer = kernel_initializer, bias_initializer

    def build(self, inputs_shape: Any) -> None:
        kernel, bias = self._kernel_initializer, self._bias_initializer
        self._gate_kernel, self._gate_bias = self._add_affine(
            inputs_shape, 2, "gates/", kernel, bias or Constant(1.0)
        )
        self._candidate_kernel, self._candidate_bias = self._add_affine(
            inputs_shape, 1, "candidate/", kernel, bias
        )
        self.built = True

    def call(self, inputs: Tensor, state: Tensor) -> Any:
        gates = sigmoid(affine([inputs, state], self._gate_kernel, self._gate_bias))
        reset, keep = split(gates, 2, axis=1)
        candidate = self._activation(self._candidate(inputs, state, reset))
        output = keep * state + (1 - keep) * candidate
        return output, output

    def _candidate(self, inputs: Tensor, state: Tensor, reset: Tensor) -> Tensor:
        return affine([inputs, reset * state], self._candidate_kernel, self._candidate_bias)


def clipped(x: Tensor, limit: Any) -> Tensor:
    return x if limit is None else clip_by_value(x, -limit, limit)


class LSTMCell(UnitsCell):
    """The columns of the kernel are, in order: input gate, candidate, forget gate, output gate."""

    _peepholes = "fio"  # In order of creation.

    @declare(refuses="num_unit_shards num_proj_shards")
    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: float | None = None,
        initializer: Any = None,
        num_proj: int | None = None,
        proj_clip: float | None = None,
        num_unit_shards: int | None = None,
        num_proj_shards: int | None = None,
        forget_bias: float = 1.0,
        state_is_tuple: bool = True,
        activation: Any = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(num_units, activation, reuse, name, dtype, **options)
        self._use_peepholes, self._initializer = use_peepholes, initializer
        self._cell_clip, self._num_proj, self._proj_clip = cell_clip, num_proj, proj_clip
        self._forget_bias, self._state_is_tuple = forget_bias, state_is_tuple

    @property
    def state_size(self) -> Any:
        sizes = LSTMStateTuple(self._num_units, self.output_size)
        return sizes if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> Any:
        return self._num_proj or self._num_units

    def build(self, inputs_shape: Any) -> None:
        units, initializer = self._num_units, self._initializer
        self._kernel, self._bias = self._add_affine(inputs_shape, 4, kernel=initializer)
        for gate in self._peepholes if self._use_peepholes else "":
            weight = self.add_weight(f"w_{gate}_diag", [units], initializer=initializer)
            setattr(self, f"_w_{gate}_diag", weight)
        if self._num_proj:
            self._proj_kernel = self.add_weight(
                f"projection/{KERNEL}", [units, self._num_proj], initializer=initializer
            )
        self.built = True

    def _unpacked(self, state: Any) -> Any:
        if self._state_is_tuple:
            return state
        return split(state, [self._num_units, self._num_proj] if self._num_proj else 2, axis=1)

    def _packed(self, c: Tensor, h: Tensor) -> Any:
        return LSTMStateTuple(c, h) if self._state_is_tuple else concat([c, h], 1)

    def _gate(self, gate: str, x: Tensor, c: Tensor) -> Tensor:
        return sigmoid(x + getattr(self, f"_w_{gate}_diag") * c if self._use_peepholes else x)

    def _bounded(self, c: Tensor) -> Tensor:
        return clipped(c, self._cell_clip)

    def call(self, inputs: Tensor, state: Any) -> Any:
        c, h = self._unpacked(state)
        i, j, f, o = split(affine([inputs, h], self._kernel, self._bias), 4, axis=1)
        kept = self._gate("f", f + self._forget_bias, c) * c
        c = self._bounded(kept + self._gate("i", i, c) * self._activation(j))
        h = self._gate("o", o, c) * self._activation(c)
        if self._num_proj:
            h = clipped(matmul(h, self._proj_kernel), self._proj_clip)
        return h, self._packed(c, h)


class BasicLSTMCell(LSTMCell):
    """An LSTM without peepholes, clipping or projection."""

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        state_is_tuple: bool = True,
        activation: Any = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        **options: Any,
    ) -> None:
        options.update(activation=activation, reuse=reuse, name=name, dtype=dtype)
        super().__init__(
            num_units, forget_bias=forget_bias, state_is_tuple=state_is_tuple, **options
        )
