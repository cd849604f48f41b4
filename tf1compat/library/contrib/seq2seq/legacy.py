"""contrib.legacy_seq2seq: unrolled models, whose inputs and outputs are lists of steps."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Sequence
from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.library.contrib.seq2seq.losses import legacy_sequence_loss, sequence_loss_by_example
from tf1compat.library.nn.embedding import embedding_lookup
from tf1compat.library.rnn.base import depth_of, linear
from tf1compat.library.rnn.drivers import static_rnn, unroll
from tf1compat.library.rnn.projections import (
    EmbeddingWrapper,
    OutputProjectionWrapper,
    attended,
    keys_of,
)
from tf1compat.library.variables.scope import get_variable, get_variable_scope, variable_scope
from tf1compat.ops.arrays.joining import stack
from tf1compat.ops.arrays.shaping import shape
from tf1compat.ops.arrays.sources import zeros
from tf1compat.ops.control.branches import cond
from tf1compat.ops.control.ordering import stop_gradient
from tf1compat.ops.math.reductions import argmax
from tf1compat.ops.nn.activations import xw_plus_b

Steps = Sequence[Any]
Decoded = tuple[list[Tensor], Any]  # The outputs, and the final state.


def extract_argmax_and_embed(
    embedding: Any, output_projection: Any = None, update_embedding: bool = True
) -> Callable[[Tensor, int], Tensor]:
    """Makes the function that turns an output into the next input."""

    def loop_function(previous: Tensor, _: int) -> Tensor:
        logits = previous if output_projection is None else xw_plus_b(previous, *output_projection)
        embedded = embedding_lookup(embedding, argmax(logits, 1))
        return embedded if update_embedding else stop_gradient(embedded)

    return loop_function


def _unrolled(cell: Any, inputs: Steps, state: Any, loop_function: Any) -> Decoded:
    outputs: list[Tensor] = []

    def fed_back(item: Any, state: Any) -> Any:
        if outputs:
            with variable_scope("loop_function", reuse=True):
                item = loop_function(outputs[-1], len(outputs))
        output, state = cell(item, state)
        outputs.append(output)
        return output, state

    return unroll(fed_back if loop_function else cell, list(inputs), state)


def rnn_decoder(
    decoder_inputs: Steps,
    initial_state: Any,
    cell: Any,
    loop_function: Any = None,
    scope: Any = None,
) -> Decoded:
    """Unrolls a cell over inputs, or over its own outputs."""
    with variable_scope(scope or "rnn_decoder"):
        return _unrolled(cell, decoder_inputs, initial_state, loop_function)


def attention_decoder(
    decoder_inputs: Steps,
    initial_state: Any,
    attention_states: TensorLike,
    cell: Any,
    output_size: int | None = None,
    num_heads: int = 1,
    loop_function: Any = None,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Decoded:
    """Unrolls a decoder that attends to the encoder's states."""
    memory = convert_to_tensor(attention_states)
    if not decoder_inputs or num_heads < 1:
        raise ValueError("An attention decoder needs at least 1 input and 1 head.")
    depth = depth_of(memory.shape[1:])

    def read(state: Any) -> list[Tensor]:
        contexts = []
        for number, head in enumerate(heads):
            with variable_scope(f"Attention_{number}"):
                contexts.append(attended(memory, *head, state))
        return contexts

    def step(item: Tensor, state: Any) -> Any:
        output, state = cell(linear([item, *contexts], depth_of(item.shape), True), state)
        with variable_scope(get_variable_scope(), reuse=initial_state_attention):
            contexts[:] = read(state)
        with variable_scope("AttnOutputProjection"):
            return linear([output, *contexts], output_size or cell.output_size, True), state

    with variable_scope(scope or "attention_decoder", dtype=dtype):
        heads = [keys_of(memory, f"AttnW_{i}", f"AttnV_{i}", depth) for i in range(num_heads)]
        blank = zeros([shape(decoder_inputs[0])[0], depth], memory.dtype)
        contexts = read(initial_state) if initial_state_attention else [blank] * num_heads
        return _unrolled(step, decoder_inputs, initial_state, loop_function)


def basic_rnn_seq2seq(
    encoder_inputs: Steps,
    decoder_inputs: Steps,
    cell: Any,
    dtype: Any = dtypes.float32,
    scope: Any = None,
) -> Decoded:
    """An unrolled encoder and decoder with separate weights."""
    with variable_scope(scope or "basic_rnn_seq2seq"):
        _, state = static_rnn(copy.deepcopy(cell), encoder_inputs, dtype=dtype)
        return rnn_decoder(decoder_inputs, state, cell)


def tied_rnn_seq2seq(
    encoder_inputs: Steps,
    decoder_inputs: Steps,
    cell: Any,
    loop_function: Any = None,
    dtype: Any = dtypes.float32,
    scope: Any = None,
) -> Decoded:
    """An unrolled encoder and decoder that share their weights."""
    with variable_scope("combined_tied_rnn_seq2seq") as combined:
        scope = scope or "tied_rnn_seq2seq"
        _, state = static_rnn(cell, encoder_inputs, dtype=dtype, scope=scope)
        combined.reuse_variables()
        return rnn_decoder(decoder_inputs, state, cell, loop_function, scope)


def _embedded(
    ids: Steps, table_shape: list[int], projection: Any, feed_previous: bool, update: bool
) -> tuple[list[Tensor], Any]:
    """A decoder's inputs and its loop function."""
    if projection is not None:
        convert_to_tensor(projection[1]).shape.assert_is_compatible_with(table_shape[:1])
    table = get_variable("embedding", table_shape)
    loop_function = extract_argmax_and_embed(table, projection, update) if feed_previous else None
    return [embedding_lookup(table, step) for step in ids], loop_function


def embedding_rnn_decoder(
    decoder_inputs: Steps,
    initial_state: Any,
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    output_projection: Any = None,
    feed_previous: bool = False,
    update_embedding_for_previous: bool = True,
    scope: Any = None,
) -> Decoded:
    """`rnn_decoder`, for token ids."""
    options = output_projection, feed_previous, update_embedding_for_previous
    with variable_scope(scope or "embedding_rnn_decoder"):
        inputs, loop_function = _embedded(decoder_inputs, [num_symbols, embedding_size], *options)
        return rnn_decoder(inputs, initial_state, cell, loop_function)


def embedding_attention_decoder(
    decoder_inputs: Steps,
    initial_state: Any,
    attention_states: TensorLike,
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    num_heads: int = 1,
    output_size: int | None = None,
    output_projection: Any = None,
    feed_previous: bool = False,
    update_embedding_for_previous: bool = True,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Decoded:
    """`attention_decoder`, for token ids."""
    options = output_projection, feed_previous, update_embedding_for_previous
    with variable_scope(scope or "embedding_attention_decoder", dtype=dtype):
        inputs, loop_function = _embedded(decoder_inputs, [num_symbols, embedding_size], *options)
        given = inputs, initial_state, attention_states, cell, output_size, num_heads, loop_function
        return attention_decoder(*given, initial_state_attention=initial_state_attention)


def _either_way(decode: Callable[..., Decoded], feed_previous: Any) -> Decoded:
    """A `feed_previous` that is a tensor chooses between two decoders with the same variables."""
    if isinstance(feed_previous, bool):
        return decode(feed_previous=feed_previous)

    def branch(feeds: bool) -> Decoded:
        with variable_scope(get_variable_scope(), reuse=not feeds):
            return decode(feed_previous=feeds, update_embedding_for_previous=False)

    return cond(feed_previous, lambda: branch(True), lambda: branch(False))


def _encoded(inputs: Steps, cell: Any, num_symbols: int, embedding_size: int) -> Decoded:
    encoder = EmbeddingWrapper(copy.deepcopy(cell), num_symbols, embedding_size)
    return static_rnn(encoder, inputs, dtype=get_variable_scope().dtype)


def _to_symbols(cell: Any, num_symbols: int, output_projection: Any) -> Any:
    return OutputProjectionWrapper(cell, num_symbols) if output_projection is None else cell


def embedding_rnn_seq2seq(
    encoder_inputs: Steps,
    decoder_inputs: Steps,
    cell: Any,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> Decoded:
    """An unrolled encoder and decoder, for token ids."""
    with variable_scope(scope or "embedding_rnn_seq2seq", dtype=dtype):
        _, state = _encoded(encoder_inputs, cell, num_encoder_symbols, embedding_size)
        cell = _to_symbols(cell, num_decoder_symbols, output_projection)
        given = decoder_inputs, state, cell, num_decoder_symbols, embedding_size, output_projection
        return _either_way(functools.partial(embedding_rnn_decoder, *given), feed_previous)


def embedding_tied_rnn_seq2seq(
    encoder_inputs: Steps,
    decoder_inputs: Steps,
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    num_decoder_symbols: int | None = None,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> Decoded:
    """An unrolled encoder and decoder that share weights and embeddings."""
    with variable_scope(scope or "embedding_tied_rnn_seq2seq", dtype=dtype) as entered:
        ids, sizes = [*encoder_inputs, *decoder_inputs], [num_symbols, embedding_size]
        inputs, feed_back = _embedded(ids, sizes, output_projection, True, True)
        sources, targets = inputs[: len(encoder_inputs)], inputs[len(encoder_inputs) :]
        cell = _to_symbols(cell, num_decoder_symbols or num_symbols, output_projection)

        def decode(feed_previous: bool, **_: Any) -> Decoded:
            loop_function = feed_back if feed_previous else None
            return tied_rnn_seq2seq(sources, targets, cell, loop_function, entered.dtype)

        return _either_way(decode, feed_previous)


def embedding_attention_seq2seq(
    encoder_inputs: Steps,
    decoder_inputs: Steps,
    cell: Any,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    num_heads: int = 1,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Decoded:
    """An unrolled encoder and attending decoder, for token ids."""
    with variable_scope(scope or "embedding_attention_seq2seq", dtype=dtype):
        outputs, state = _encoded(encoder_inputs, cell, num_encoder_symbols, embedding_size)
        cell = _to_symbols(cell, num_decoder_symbols, output_projection)
        given = decoder_inputs, state, stack(outputs, 1), cell, num_decoder_symbols, embedding_size
        decode = functools.partial(
            embedding_attention_decoder,
            *given,
            num_heads=num_heads,
            output_projection=output_projection,
            initial_state_attention=initial_state_attention,
        )
        return _either_way(decode, feed_previous)


def one2many_rnn_seq2seq(
    encoder_inputs: Steps,
    decoder_inputs_dict: dict[Any, Steps],
    enc_cell: Any,
    dec_cells_dict: dict[Any, Any],
    num_encoder_symbols: int,
    num_decoder_symbols_dict: dict[Any, int],
    embedding_size: int,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """One unrolled encoder with several decoders."""
    if set(dec_cells_dict) != set(decoder_inputs_dict):
        raise ValueError("dec_cells_dict and decoder_inputs_dict must have the same keys")
    outputs, states = {}, {}
    with variable_scope(scope or "one2many_rnn_seq2seq", dtype=dtype) as entered:
        encoder = EmbeddingWrapper(enc_cell, num_encoder_symbols, embedding_size)
        _, state = static_rnn(encoder, encoder_inputs, dtype=entered.dtype)
        for key, inputs in decoder_inputs_dict.items():
            symbols = num_decoder_symbols_dict[key]
            with variable_scope(f"one2many_decoder_{key}"):
                cell = OutputProjectionWrapper(dec_cells_dict[key], symbols)
                given = inputs, state, cell, symbols, embedding_size
                decode = functools.partial(embedding_rnn_decoder, *given)
                outputs[key], states[key] = _either_way(decode, feed_previous)
    return outputs, states


def model_with_buckets(
    encoder_inputs: Steps,
    decoder_inputs: Steps,
    targets: Steps,
    weights: Steps,
    buckets: Sequence[tuple[int, int]],
    seq2seq: Callable[[Steps, Steps], Decoded],
    softmax_loss_function: Any = None,
    per_example_loss: bool = False,
    name: str | None = None,
) -> tuple[list[Any], list[Tensor]]:
    """Builds one model and loss for each pair of lengths, with shared weights."""
    if len(encoder_inputs) < buckets[-1][0] or min(len(targets), len(weights)) < buckets[-1][1]:
        raise ValueError(
            f"Inputs, targets and weights must be as long as the last bucket, {buckets[-1]}."
        )
    loss: Any = sequence_loss_by_example if per_example_loss else legacy_sequence_loss
    outputs: list[Any] = []
    losses = []
    with name_scope(name, "model_with_buckets", encoder_inputs):
        for read, written in buckets:
            with variable_scope(get_variable_scope(), reuse=bool(outputs)):
                outputs.append(seq2seq(encoder_inputs[:read], decoder_inputs[:written])[0])
                given = outputs[-1], targets[:written], weights[:written]
                losses.append(loss(*given, softmax_loss_function=softmax_loss_function))
    return outputs, losses
