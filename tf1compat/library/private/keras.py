"""The jobs that standalone Keras 2.3 hands to tf.keras's backend."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras.engine import history
from tf1compat.library.rnn.bidirectional import reversed_in_time
from tf1compat.library.rnn.drivers import transpose_batch_time
from tf1compat.ops.arrays.joining import stack, unstack
from tf1compat.ops.arrays.masking import where_v2
from tf1compat.ops.arrays.sources import zeros_like
from tf1compat.ops.control.functional import scan
from tf1compat.ops.math.elementwise import cast


def reset_uids() -> None:
    """Makes the numbers in default names start again."""
    history().names.clear()


@declare(refuses="value", when=bool)
def manual_variable_initialization(value: bool) -> None:
    """Accepts that Keras initializes its variables when they are first needed."""


def _chosen(mask: Tensor, new: Tensor, old: Tensor) -> Tensor:
    return where_v2(mask[(..., *[None] * (len(new.shape) - len(mask.shape)))], new, old)


@declare(ignores="input_length")
def rnn(
    step_function: Callable[..., Any],
    inputs: Any,
    initial_states: Any,
    go_backwards: bool = False,
    mask: Any = None,
    constants: Any = None,
    unroll: bool = False,
    input_length: Any = None,
    time_major: bool = False,
    zero_output_for_mask: bool = False,
) -> tuple[Any, Any, Any]:
    """Runs a step along time. Gives the last output, all outputs and the last states."""
    turn = convert_to_tensor if time_major else transpose_batch_time
    series = [turn(convert_to_tensor(x)) for x in nest.flatten(inputs)]
    series += [] if mask is None else [turn(cast(mask, "bool"))]
    series = reversed_in_time(series, None) if go_backwards else series
    count = len(nest.flatten(inputs))

    def call(items: Any, states: Any) -> tuple[Any, list[Tensor]]:
        given = (*nest.pack_sequence_as(initial_states, states), *(constants or ()))
        output, states = step_function(nest.pack_sequence_as(inputs, items[:count]), given)
        return output, nest.flatten(states)

    def step(before: Any, items: Any) -> tuple[Any, list[Tensor]]:
        output, states = call(items, before[1])
        if mask is None:
            return output, states
        is_blank = zero_output_for_mask or before[0] is None
        kept = nest.map_structure(zeros_like, output) if is_blank else before[0]
        output = nest.map_structure(lambda new, old: _chosen(items[-1], new, old), output, kept)
        return output, [_chosen(items[-1], new, old) for new, old in zip(states, before[1])]

    states = [convert_to_tensor(state) for state in nest.flatten(initial_states)]
    if unroll:
        if series[0].shape[0].value is None:
            raise ValueError("Unrolling requires a fixed number of timesteps.")
        last, steps = None, []
        for items in zip(*map(unstack, series)):
            last, states = step((last, states), items)
            steps.append(last)
        outputs = nest.map_structure(lambda *column: stack(list(column)), *steps)
    else:
        sample, _ = call([x[0] for x in series], states)  # It shows the shape of an output.
        outputs, each = scan(step, series, (nest.map_structure(zeros_like, sample), states))
        last, states = nest.map_structure(lambda x: x[-1], (outputs, each))
    return last, nest.map_structure(turn, outputs), nest.pack_sequence_as(initial_states, states)
