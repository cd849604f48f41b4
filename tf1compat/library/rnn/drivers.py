"""Running a cell over a sequence: unrolled, as one Scan, or under a user's loop function."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, nest
from tf1compat.graph.build import constant, convert_to_tensor, is_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import control_dependencies, get_default_graph
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.rnn import counts
from tf1compat.library.rnn.base import assert_like_rnncell, batch_size_of, batched, zero_states
from tf1compat.library.rnn.rolling import rolled
from tf1compat.library.variables.scope import get_variable_scope, variable_scope
from tf1compat.ops.arrays.joining import concat
from tf1compat.ops.arrays.masking import where
from tf1compat.ops.arrays.shaping import rank, shape, transpose
from tf1compat.ops.arrays.sources import range_, zeros, zeros_like
from tf1compat.ops.control import blocks
from tf1compat.ops.control.loops import counted_as_loop, scan_over, while_loop
from tf1compat.ops.control.ordering import identity
from tf1compat.ops.control.tensor_array import TensorArray
from tf1compat.ops.derivatives.gradient_counts import count_in_gradient
from tf1compat.ops.math.elementwise import cast, maximum
from tf1compat.ops.math.reductions import reduce_all, reduce_max


def transpose_batch_time(x: Tensor) -> Tensor:
    """Swaps the first two axes."""
    if x.rank in (0, 1):
        return x
    return transpose(x, concat([[1, 0], range_(2, x.rank or rank(x))], 0))


def held(finished: Tensor, old: Any, new: Any) -> Any:
    """The new state, but the old one in finished rows. What has no rows moves on regardless."""

    def choose(before: Any, after: Any) -> Any:
        return (
            after
            if isinstance(after, TensorArray) or after.rank == 0
            else where(finished, before, after)
        )

    nest.assert_same_structure(old, new, check_types=False)
    return nest.pack_sequence_as(new, list(map(choose, nest.flatten(old), nest.flatten(new))))


def blanked(finished: Tensor, outputs: Any) -> Any:
    return held(finished, nest.map_structure(zeros_like, outputs), outputs)


def _called(cell: Any, inputs: Any, state: Any) -> Any:
    """A Keras cell, which has no `zero_state`, wants even a single state in a list."""
    if nest.is_sequence(state) or not hasattr(cell, "state_size") or hasattr(cell, "zero_state"):
        return cell(inputs, state)
    output, (later,) = cell(inputs, [state])
    return output, later


def _step(cell: Any, inputs: Any, state: Any, time: TensorLike, lengths: Tensor | None) -> Any:
    output, later = _called(cell, inputs, state)
    if lengths is None:
        return output, later
    with lengths.graph.counted_as(2 * len(nest.flatten(output)) + len(nest.flatten(later))):
        finished = time >= lengths
        output = blanked(finished, output)
        for x in nest.flatten(output):
            if x.op.block and not x.op.inputs[1].shape.is_fully_defined():
                count_in_gradient(x, -5)  # TensorFlow makes the zeros before the loop.
        return output, held(finished, state, later)


def _lengths(sequence_length: TensorLike) -> Tensor | None:
    if sequence_length is None:
        return None
    lengths = cast(sequence_length, dtypes.int32)
    if lengths.rank not in (None, 1):
        raise ValueError(
            f"sequence_length must be a vector of length batch_size, but saw shape: {lengths.shape}"
        )
    return lengths


def _first_state(cell: Any, given: Any, batch_size: TensorLike, dtype: Any) -> Any:
    if given is not None:
        return given
    if not dtype:
        raise ValueError("If there is no initial_state, you must give a dtype.")
    if hasattr(cell, "get_initial_state"):
        return cell.get_initial_state(inputs=None, batch_size=batch_size, dtype=dtype)
    if not hasattr(cell, "zero_state"):
        return zero_states(cell.state_size, batch_size, dtype)
    return cell.zero_state(batch_size, dtype)


def _check_sizes(tensors: list[Tensor], leading: int) -> None:
    for x in tensors:
        if not x.shape.with_rank_at_least(leading + 1)[leading:].is_fully_defined():
            raise ValueError(
                "Input size (depth of inputs) must be accessible via shape inference, "
                f"but saw shape {x.shape}."
            )
        x.shape[:leading].assert_is_compatible_with(tensors[0].shape[:leading])


def _static_step(cell: Any, inputs: Any, state: Any, time: int, lengths: Tensor | None) -> Any:
    if lengths is None:
        return _called(cell, inputs, state)
    graph, last_earlier = lengths.graph, lengths.graph.version
    graph.op_count += counts.before_branch(cell)
    output, later = _called(cell, inputs, state)
    with graph.counted_as(counts.after_branch(output, later, last_earlier)):
        return blanked(time >= lengths, output), held(time >= lengths, state, later)


def unroll(
    cell: Any, inputs: Sequence[Any], first: Any, lengths: Tensor | None = None
) -> tuple[list[Any], Any]:
    state, outputs = first, []
    for time, item in enumerate(inputs):
        if time:
            get_variable_scope().reuse_variables()
        output, state = _static_step(cell, item, state, time, lengths)
        outputs.append(output)
    step = functools.partial(_step, cell, lengths=lengths)
    return rolled(cell, step, inputs, first, (outputs, state))


def static_rnn(
    cell: Any,
    inputs: Sequence[Any],
    initial_state: Any = None,
    dtype: Any = None,
    sequence_length: TensorLike = None,
    scope: Any = None,
) -> tuple[list[Any], Any]:
    """Unrolls a cell over a list of inputs."""
    assert_like_rnncell("cell", cell)
    if not nest.is_sequence(inputs):
        raise TypeError("inputs must be a sequence, one item for each step. Or use dynamic_rnn.")
    if not inputs:
        raise ValueError("inputs must not be empty")
    with variable_scope(scope or "rnn"):
        first = [convert_to_tensor(x) for x in nest.flatten(inputs[0])]
        _check_sizes([x for x in first if x.rank != 1], 1)
        state = _first_state(cell, initial_state, batch_size_of(first, 0), dtype)
        if sequence_length is not None:
            first[0].graph.op_count += counts.before_steps(cell)
        return unroll(cell, inputs, state, _lengths(sequence_length))


@declare(ignores="parallel_iterations swap_memory")
def dynamic_rnn(
    cell: Any,
    inputs: Any,
    sequence_length: TensorLike = None,
    initial_state: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> tuple[Any, Any]:
    """Runs a cell along a batch of sequences, in a loop."""
    assert_like_rnncell("cell", cell)
    with variable_scope(scope or "rnn"):
        inputs = nest.map_structure(convert_to_tensor, inputs)
        inputs = inputs if time_major else nest.map_structure(transpose_batch_time, inputs)
        flat, lengths = nest.flatten(inputs), _lengths(sequence_length)
        _check_sizes(flat, 2)
        state = _first_state(cell, initial_state, batch_size_of(flat), dtype)

        def step(state: Any, slices: Any) -> Any:
            return _step(cell, slices[0], state, slices[1], lengths)[::-1]

        graph, sizes = get_default_graph(), nest.flatten(cell.output_size)
        with graph.counted_as(counts.before_loop(flat[0], len(sizes), lengths is not None)):
            times = () if lengths is None else range_(shape(flat[0])[0])
            # TensorFlow's loop ends at the longest length, and runs at least once.
            limit = None if lengths is None else maximum(reduce_max(lengths), 1)
        with counted_as_loop(inputs, state, sizes):
            state, outputs = scan_over(step, state, (inputs, times), limit=limit)
        graph.op_count += len(sizes) * (2 if flat[0].shape[:2].is_fully_defined() else 1)
        loop = nest.flatten(outputs)[0].op
        state = blocks.packed(
            state, blocks.numbered(loop.name, blocks.leaves(state), 2 + len(sizes))
        )
        for output, size in zip(nest.flatten(outputs), sizes):
            if not is_tensor(size):
                output.set_shape(flat[0].shape[:2].concatenate(TensorShape(size)))
        return outputs if time_major else nest.map_structure(transpose_batch_time, outputs), state


@declare(ignores="parallel_iterations swap_memory")
def raw_rnn(
    cell: Any,
    loop_fn: Callable[..., Any],
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    scope: Any = None,
) -> tuple[Any, Any, Any]:
    """Runs a cell in a loop, where a function chooses each input and the end."""
    assert_like_rnncell("cell", cell)
    if not callable(loop_fn):
        raise TypeError("loop_fn must be a callable")
    with variable_scope(scope or "rnn"):
        start = constant(0)
        finished, inputs, state, sample, extra = loop_fn(start, None, None, None)
        inputs, state = nest.map_structure(convert_to_tensor, (inputs, state))
        batch_size = batch_size_of(nest.flatten(inputs), 0)
        if sample is None:
            blank = zero_states(cell.output_size, batch_size, nest.flatten(state)[0].dtype)
        else:
            blank = nest.map_structure(
                lambda x: zeros(batched(batch_size, shape(x)), x.dtype), sample
            )
        emitted = nest.map_structure(
            lambda x: TensorArray(x.dtype, 0, dynamic_size=True, element_shape=x.shape), blank
        )

        def step(
            time: Any, finished: Any, inputs: Any, emitted: Any, state: Any, extra: Any
        ) -> Any:
            output, later = cell(inputs, state)
            given = extra[0] if extra else None
            ended, inputs, later, output, update = loop_fn(time + 1, output, later, given)
            output = held(finished, blank, output)
            emitted = nest.map_structure(lambda array, x: array.write(time, x), emitted, output)
            extra = [update] if extra and update is not None else extra
            return time + 1, finished | ended, inputs, emitted, held(finished, state, later), extra

        *_, emitted, state, extra = while_loop(
            lambda time, finished, *_: ~reduce_all(finished),
            step,
            [start, finished, inputs, emitted, state, [] if extra is None else [extra]],
        )
        return emitted, state, extra[0] if extra else None


def static_state_saving_rnn(
    cell: Any,
    inputs: Sequence[Any],
    state_saver: Any,
    state_name: Any,
    sequence_length: TensorLike = None,
    scope: Any = None,
) -> tuple[list[Any], Any]:
    """`static_rnn`, from and to the state that a saver keeps."""
    names = nest.flatten(state_name)
    first = nest.pack_sequence_as(cell.state_size, [state_saver.state(name) for name in names])
    outputs, state = static_rnn(cell, inputs, first, None, sequence_length, scope)
    with control_dependencies(list(map(state_saver.save_state, names, nest.flatten(state)))):
        outputs[-1], state = nest.map_structure(identity, (outputs[-1], state))
    return outputs, state
