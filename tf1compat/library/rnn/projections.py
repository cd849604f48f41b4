"""contrib's wrappers that have weights of their own."""

from __future__ import annotations

import math
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import nest
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.library.nn.embedding import embedding_lookup
from tf1compat.library.rnn.base import RNNCell, depth_of, linear
from tf1compat.library.rnn.wrappers import Wrapper
from tf1compat.library.variables.initializers import Constant, RandomUniform
from tf1compat.library.variables.scope import get_variable, get_variable_scope, variable_scope
from tf1compat.ops.arrays.joining import concat, split
from tf1compat.ops.arrays.shaping import reshape
from tf1compat.ops.math.elementwise import sigmoid, tanh
from tf1compat.ops.math.products import tensordot
from tf1compat.ops.math.reductions import reduce_sum
from tf1compat.ops.nn.activations import softmax, xw_plus_b


class _Projection(Wrapper):
    def __init__(self, cell: Any, size: int, activation: Any, reuse: Any) -> None:
        super().__init__(cell, _reuse=reuse)
        if size < 1:
            raise ValueError(f"The size of a projection must be > 0: {size}.")
        self._size, self._activation = size, activation

    def _projected(self, x: Tensor) -> Tensor:
        result = linear(x, self._size, True)
        return self._activation(result) if self._activation else result


class OutputProjectionWrapper(_Projection):
    """A cell with a dense layer after it."""

    def __init__(
        self, cell: Any, output_size: int, activation: Any = None, reuse: Any = None
    ) -> None:
        super().__init__(cell, output_size, activation, reuse)

    @property
    def output_size(self) -> int:
        return self._size

    def call(self, inputs: Any, state: Any) -> Any:
        output, state = self._cell(inputs, state)
        return self._projected(output), state


class InputProjectionWrapper(_Projection):
    """A cell with a dense layer before it."""

    @declare(ignores="input_size")
    def __init__(
        self,
        cell: Any,
        num_proj: int,
        activation: Any = None,
        input_size: Any = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(cell, num_proj, activation, reuse)

    def call(self, inputs: Any, state: Any) -> Any:
        return self._cell(self._projected(inputs), state)


class EmbeddingWrapper(Wrapper):
    """A cell whose inputs are token ids."""

    def __init__(
        self,
        cell: Any,
        embedding_classes: int,
        embedding_size: int,
        initializer: Any = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(cell, _reuse=reuse)
        if embedding_classes <= 0 or embedding_size <= 0:
            raise ValueError("Both embedding_classes and embedding_size must be > 0.")
        self._table_shape, self._initializer = [embedding_classes, embedding_size], initializer

    def call(self, inputs: Any, state: Any) -> Any:
        unit_variance = RandomUniform(-math.sqrt(3), math.sqrt(3))
        initializer = self._initializer or get_variable_scope().initializer or unit_variance
        dtype = nest.flatten(state)[0].dtype
        table = get_variable("embedding", self._table_shape, dtype, initializer)
        return self._cell(embedding_lookup(table, reshape(inputs, [-1])), state)


class HighwayWrapper(Wrapper):
    """A cell whose output is mixed with its input by a learned gate."""

    def __init__(
        self, cell: Any, couple_carry_transform_gates: bool = True, carry_bias_init: float = 1.0
    ) -> None:
        super().__init__(cell)
        self._coupled, self._carry_bias_init = couple_carry_transform_gates, carry_bias_init

    def _mixed(self, x: Tensor, y: Tensor) -> Tensor:
        def gate(name: str, start: float) -> Tensor:
            size = depth_of(x.shape)
            weights = get_variable(f"{name}_w", [size, size])
            return sigmoid(
                xw_plus_b(x, weights, get_variable(f"{name}_b", [size], None, Constant(start)))
            )

        x.shape.assert_is_compatible_with(y.shape)
        carry = gate("carry", self._carry_bias_init)
        return x * carry + y * (
            1 - carry if self._coupled else gate("transform", -self._carry_bias_init)
        )

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        outputs, state = self._cell(inputs, state, scope=scope)
        return nest.map_structure(self._mixed, inputs, outputs), state


def keys_of(memory: Tensor, weights_name: str, vector_name: str, size: int) -> tuple[Tensor, Any]:
    """For additive attention: what queries are compared with, and the vector that scores them."""
    weights = get_variable(weights_name, [1, 1, memory.shape[2], size])
    return tensordot(memory, weights[0, 0], 1), get_variable(vector_name, [size])


def attended(memory: Tensor, keys: Tensor, vector: Any, state: Any) -> Tensor:
    """The mean of `memory` over time, weighted by how well each key suits a cell's state."""
    query = linear(state, int(vector.shape[0]), True)
    weights = softmax(reduce_sum(vector * tanh(keys + query[:, None]), 2))
    return reduce_sum(weights[:, :, None] * memory, 1)


class AttentionCellWrapper(Wrapper):
    """Attends to a window of its own last outputs."""

    def __init__(
        self,
        cell: Any,
        attn_length: int,
        attn_size: int | None = None,
        attn_vec_size: int | None = None,
        input_size: int | None = None,
        state_is_tuple: bool = True,
        reuse: Any = None,
    ) -> None:
        super().__init__(cell, _reuse=reuse)
        if nest.is_sequence(cell.state_size) and not state_is_tuple:
            raise ValueError(
                "Cell returns tuple of states, but the flag state_is_tuple is not set."
            )
        if attn_length <= 0:
            raise ValueError(f"attn_length should be greater than zero, got {attn_length}")
        self._length, self._size = attn_length, attn_size or cell.output_size
        self._key_size, self._input_size = attn_vec_size or self._size, input_size
        self._sizes = cell.state_size, self._size, self._size * attn_length
        self._state_is_tuple = state_is_tuple

    @property
    def state_size(self) -> Any:
        return self._sizes if self._state_is_tuple else sum(self._sizes)

    @property
    def output_size(self) -> int:
        return self._size

    def _zero_state(self, batch_size: TensorLike, dtype: Any) -> Any:
        return RNNCell._zero_state(self, batch_size, dtype)

    def call(self, inputs: Tensor, state: Any) -> Any:
        state, context, window = state if self._state_is_tuple else split(state, self._sizes, 1)
        window = reshape(window, [-1, self._length, self._size])
        inputs = linear([inputs, context], self._input_size or depth_of(inputs.shape), True)
        output, state = self._cell(inputs, state)
        with variable_scope("attention"):
            context = attended(window, *keys_of(window, "attn_w", "attn_v", self._key_size), state)
        with variable_scope("attn_output_projection"):
            output = linear([output, context], self._size, True)
        window = reshape(concat([window[:, 1:], output[:, None]], 1), [-1, self._sizes[2]])
        parts = state, context, window
        return output, parts if self._state_is_tuple else concat(list(parts), 1)
