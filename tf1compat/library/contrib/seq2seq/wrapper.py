"""AttentionWrapper: a cell that reads a memory through one or several attention mechanisms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from tf1compat.graph import dtypes, nest
from tf1compat.graph.build import constant
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import control_dependencies
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.contrib.seq2seq.attention import AttentionMechanism
from tf1compat.library.layers.core import Dense
from tf1compat.library.rnn.base import batch_size_of, zero_states
from tf1compat.library.rnn.wrappers import Wrapper
from tf1compat.library.tensors.asserts import assert_equal
from tf1compat.ops.arrays.joining import concat
from tf1compat.ops.control.ordering import identity
from tf1compat.ops.control.tensor_array import TensorArray
from tf1compat.ops.math.products import matmul

_BATCH_MISMATCH = (
    "Non-matching batch sizes between the memory (encoder output) and the query (decoder output). "
    "With a BeamSearchDecoder, tile the memory with tf.contrib.seq2seq.tile_batch."
)


class AttentionWrapperState(NamedTuple):
    """A cell's state, with its last attention and alignments."""

    cell_state: Any
    attention: Any
    time: Any
    alignments: Any
    alignment_history: Any
    attention_state: Any

    def clone(self, **changes: Any) -> AttentionWrapperState:
        changed = self._replace(**changes)
        nest.assert_same_structure(self, changed, check_types=False)
        for old, new in zip(nest.flatten(self), nest.flatten(changed)):
            if isinstance(old, Tensor) and isinstance(new, Tensor):
                new.set_shape(old.shape)
        return changed


def compute_attention(
    attention_mechanism: Any, cell_output: Tensor, attention_state: Any, attention_layer: Any
) -> tuple[Tensor, Tensor, Any]:
    """One mechanism's context, alignments and next state for a cell's output."""
    alignments, attention_state = attention_mechanism(cell_output, state=attention_state)
    context = matmul(alignments[:, None], attention_mechanism.values)[:, 0]
    if attention_layer is not None:
        context = attention_layer(concat([cell_output, context], 1))
    return context, alignments, attention_state


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


class AttentionWrapper(Wrapper):
    """A cell that attends to a memory after each step."""

    def __init__(
        self,
        cell: Any,
        attention_mechanism: Any,
        attention_layer_size: Any = None,
        alignment_history: bool = False,
        cell_input_fn: Any = None,
        output_attention: bool = True,
        initial_cell_state: Any = None,
        name: str | None = None,
        attention_layer: Any = None,
        attention_fn: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(cell, name=name, dtype=dtype)
        self._is_multi = isinstance(attention_mechanism, list | tuple)
        self._attention_mechanisms = mechanisms = _listed(attention_mechanism)
        if not all(isinstance(each, AttentionMechanism) for each in mechanisms):
            raise TypeError("attention_mechanism must be an AttentionMechanism or a list of them")
        if attention_layer_size is not None and attention_layer is not None:
            raise ValueError("Only one of attention_layer_size and attention_layer should be set")
        layers = [None] * len(mechanisms) if attention_layer is None else _listed(attention_layer)
        if attention_layer_size is not None:
            layers = [
                Dense(size, name="attention_layer", use_bias=False, dtype=mechanisms[0].dtype)
                for size in _listed(attention_layer_size)
            ]
        if len(layers) != len(mechanisms):
            raise ValueError("There must be exactly one attention layer per attention_mechanism.")
        self._attention_layers = layers
        self._attention_layer_size = sum(map(self._attention_size, mechanisms, layers))
        self._cell_input_fn = cell_input_fn or (lambda *pair: concat(pair, -1))
        self._attention_fn = attention_fn or compute_attention
        self._output_attention, self._alignment_history = output_attention, alignment_history
        self._initial_cell_state = initial_cell_state

    def _attention_size(self, mechanism: Any, layer: Any) -> int:
        depth = int(mechanism.values.shape[-1])
        if layer is None:
            return depth
        return int(layer.compute_output_shape([None, self._cell.output_size + depth])[-1])

    def _item_or_tuple(self, items: Any) -> Any:
        return tuple(items) if self._is_multi else next(iter(items))

    def _batch_size_checks(self, batch_size: TensorLike, error_message: str) -> list[Any]:
        sizes = (mechanism.batch_size for mechanism in self._attention_mechanisms)
        return [assert_equal(batch_size, size, message=error_message) for size in sizes]

    @property
    def output_size(self) -> Any:
        return self._attention_layer_size if self._output_attention else self._cell.output_size

    @property
    def state_size(self) -> AttentionWrapperState:
        sizes = [mechanism.alignments_size for mechanism in self._attention_mechanisms]
        return AttentionWrapperState(
            self._cell.state_size,
            self._attention_layer_size,
            TensorShape([]),
            self._item_or_tuple(sizes),
            self._item_or_tuple(size if self._alignment_history else () for size in sizes),
            self._item_or_tuple(each.state_size for each in self._attention_mechanisms),
        )

    def _zero_state(self, batch_size: TensorLike, dtype: Any) -> AttentionWrapperState:
        def history(like: Tensor) -> Any:
            if not self._alignment_history:
                return ()
            return TensorArray(dtype, 0, dynamic_size=True, element_shape=like.shape)

        mechanisms, inner = self._attention_mechanisms, self._initial_cell_state
        inner = self._cell.zero_state(batch_size, dtype) if inner is None else inner
        with control_dependencies(self._batch_size_checks(batch_size, _BATCH_MISMATCH)):
            inner = nest.map_structure(lambda x: identity(x, "checked_cell_state"), inner)
        alignments = [each.initial_alignments(batch_size, dtype) for each in mechanisms]
        return AttentionWrapperState(
            inner,
            zero_states(self._attention_layer_size, batch_size, dtype),
            constant(0, dtypes.int32),
            self._item_or_tuple(alignments),
            self._item_or_tuple(map(history, alignments)),
            self._item_or_tuple(each.initial_state(batch_size, dtype) for each in mechanisms),
        )

    def call(self, inputs: Any, state: AttentionWrapperState) -> Any:
        if not isinstance(state, AttentionWrapperState):
            raise TypeError(
                f"Expected state to be instance of AttentionWrapperState. Received {type(state)}."
            )
        output, inner = self._cell(self._cell_input_fn(inputs, state.attention), state.cell_state)
        with control_dependencies(
            self._batch_size_checks(batch_size_of([output], 0), _BATCH_MISMATCH)
        ):
            output = identity(output, "checked_cell_output")
        previous, histories = (
            part if self._is_multi else [part]
            for part in (state.attention_state, state.alignment_history)
        )
        each = zip(self._attention_mechanisms, previous, self._attention_layers)
        contexts, alignments, states = zip(
            *(self._attention_fn(m, output, *rest) for m, *rest in each)
        )
        if self._alignment_history:
            histories = [array.write(state.time, x) for array, x in zip(histories, alignments)]
        attention = concat(contexts, 1)
        later = AttentionWrapperState(
            inner,
            attention,
            state.time + 1,
            *map(self._item_or_tuple, (alignments, histories, states)),
        )
        return attention if self._output_attention else output, later
