"""A cell for each direction of a sequence, and stacks of such pairs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import nest
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.library.rnn.drivers import dynamic_rnn, static_rnn
from tf1compat.library.variables.scope import get_variable_scope, variable_scope
from tf1compat.ops.arrays.joining import concat, stack, unstack
from tf1compat.ops.arrays.shaping import reverse, reverse_sequence


def reversed_in_time(values: Any, lengths: TensorLike, time_axis: int = 0) -> Any:
    def flip(x: Tensor) -> Tensor:
        if lengths is None:
            return reverse(x, [time_axis])
        return reverse_sequence(x, lengths, time_axis, 1 - time_axis)

    return nest.map_structure(flip, values)


def _reversed_list(steps: Sequence[Any], lengths: TensorLike) -> list[Any]:
    if lengths is None:
        return list(steps)[::-1]
    whole = reversed_in_time(nest.map_structure(lambda *column: stack(column), *steps), lengths)
    rows = zip(*map(unstack, nest.flatten(whole)))
    return [nest.pack_sequence_as(whole, row) for row in rows]


@declare(ignores="parallel_iterations swap_memory")
def bidirectional_dynamic_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    sequence_length: TensorLike = None,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> tuple[Any, Any]:
    """Runs one cell forwards in time and another backwards."""
    lengths, axis = sequence_length, 0 if time_major else 1
    options = {"dtype": dtype, "time_major": time_major}
    with variable_scope(scope or "bidirectional_rnn"):
        with variable_scope("fw") as inner:
            forward, state_fw = dynamic_rnn(
                cell_fw, inputs, lengths, initial_state_fw, scope=inner, **options
            )
        with variable_scope("bw") as inner:
            inputs = reversed_in_time(inputs, lengths, axis)
            backward, state_bw = dynamic_rnn(
                cell_bw, inputs, lengths, initial_state_bw, scope=inner, **options
            )
    return (forward, reversed_in_time(backward, lengths, axis)), (state_fw, state_bw)


def static_bidirectional_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Sequence[Any],
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    sequence_length: TensorLike = None,
    scope: Any = None,
) -> tuple[Any, Any, Any]:
    """Unrolls one cell forwards in time and another backwards."""
    lengths = sequence_length
    with variable_scope(scope or "bidirectional_rnn"):
        with variable_scope("fw") as inner:
            forward, state_fw = static_rnn(cell_fw, inputs, initial_state_fw, dtype, lengths, inner)
        with variable_scope("bw") as inner:
            inputs = _reversed_list(inputs, lengths)
            backward, state_bw = static_rnn(
                cell_bw, inputs, initial_state_bw, dtype, lengths, inner
            )
    backward = _reversed_list(backward, lengths)
    return nest.map_structure(lambda *pair: concat(pair, 1), forward, backward), state_fw, state_bw


def _stacked(
    layer: Callable[..., Any], inputs: Any, cells: list[Any], states: list[Any], scope: Any
) -> tuple[Any, Any, Any]:
    """`cells` and `states` each hold a list for the forward direction and one for the backward."""
    if not all(isinstance(each, list) and each for each in cells):
        raise ValueError("cells_fw and cells_bw must be lists of at least one cell.")
    states = [[None] * len(cells[0]) if each is None else each for each in states]
    if len({len(each) for each in (*cells, *states)}) > 1:
        raise ValueError("Cells and initial states must have the same depth in both directions.")
    finals = []
    with variable_scope(scope or "stack_bidirectional_rnn"):
        for index, arguments in enumerate(zip(*cells, *states)):
            with variable_scope(f"cell_{index}"):
                inputs, *final = layer(inputs, *arguments)
            finals.append(final)
    forward, backward = zip(*finals)
    return inputs, forward, backward


def stack_bidirectional_rnn(
    cells_fw: list[Any],
    cells_bw: list[Any],
    inputs: Sequence[Any],
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: TensorLike = None,
    scope: Any = None,
) -> tuple[Any, Any, Any]:
    """Unrolled layers of two-way cells, each on both outputs of the last."""

    def layer(inputs: Any, fw: Any, bw: Any, *states: Any) -> Any:
        options = {
            "dtype": dtype,
            "sequence_length": sequence_length,
            "scope": get_variable_scope(),
        }
        return static_bidirectional_rnn(fw, bw, inputs, *states, **options)

    return _stacked(
        layer, inputs, [cells_fw, cells_bw], [initial_states_fw, initial_states_bw], scope
    )


@declare(ignores="parallel_iterations swap_memory")
def stack_bidirectional_dynamic_rnn(
    cells_fw: list[Any],
    cells_bw: list[Any],
    inputs: Any,
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: TensorLike = None,
    parallel_iterations: int | None = None,
    time_major: bool = False,
    scope: Any = None,
    swap_memory: bool = False,
) -> tuple[Any, Any, Any]:
    """Layers of two-way cells, each on both outputs of the last."""

    def layer(inputs: Any, fw: Any, bw: Any, *states: Any) -> Any:
        options = {"dtype": dtype, "time_major": time_major}
        both, finals = bidirectional_dynamic_rnn(
            fw, bw, inputs, sequence_length, *states, **options
        )
        return concat(both, 2), *finals

    return _stacked(
        layer, inputs, [cells_fw, cells_bw], [initial_states_fw, initial_states_bw], scope
    )
