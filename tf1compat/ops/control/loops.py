"""Loops as single ops: tf.while_loop, and a scan over leading axes for RNNs and map_fn.

A loop compiles as a loop. One that cannot (its shapes grow, it holds host ops, or data decides its
length and it is differentiated twice) is driven from the host, a compiled trip at a time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, nest, shapes
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.evaluation import (
    Evaluator,
    Tracer,
    Untraceable,
    as_host,
    is_tracing,
    require,
)
from tf1compat.graph.nodes import Block, Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array
from tf1compat.graph.scopes import get_default_graph, name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.control import blocks, ordering, unwinding
from tf1compat.ops.control.tensor_array import Blank, TensorArray
from tf1compat.ops.control.trips import count_trips
from tf1compat.ops.derivatives import overrides

Captured = dict[Tensor, Any]


def _traced_body(op: Operation, run: Tracer, captured: Captured) -> Callable[..., Any]:
    """The body as lax.scan takes it. Results beyond the carried ones are stacked."""

    def step(carry: Any, slices: Sequence[Array] = ()) -> Any:
        values, inner = carry[0], run.fork(op, carry[1])
        results = inner.call(op.attrs["body"], [*values, *slices], captured)
        return (results[: len(values)], inner.effects(op)), results[len(values) :]

    return step


def _first_carry(op: Operation, run: Tracer, step: Any, values: list[Any], *slices: Any) -> Any:
    """A TensorArray that nothing was written to learns its shape from a trial of the body."""
    if any(isinstance(value, Blank) for value in values):
        (later, _), _ = jax.eval_shape(step, (values, run.effects(op)), slices)
        values = [
            jax.tree.map(jnp.zeros_like, like) if isinstance(value, Blank) else value
            for value, like in zip(values, later)
        ]
    return values, run.effects(op)


def _on_host(run: Evaluator, body: Block, params: list[Any], captured: Captured) -> list[Any]:
    as_host(run).check_time()
    for param, value in zip(body.params, params):
        if hasattr(value, "dtype") and not shapes.compatible(param.dims, value.shape):
            raise ValueError(
                f"A loop variable of shape {param.shape} has become {value.shape}. "
                "Allow that with the `shape_invariants` argument of tf.while_loop."
            )
    return run.call(body, params, captured)


def _while(op: Operation, run: Evaluator, *inputs: Array, test: Block, body: Block) -> Any:
    values, captured = blocks.split_inputs(op, inputs)
    if not is_tracing(run):
        while run.call(test, values, captured)[0]:
            values = _on_host(run, body, values, captured)
        return values
    if run.differentiating:  # lax.while_loop has no reverse mode.
        trips = count_trips(run, test, body, values, captured)
        if any(inner.written_state() for inner in test.ops):
            raise Untraceable(op)
        if trips is None:
            return _unwound(op, run, values, captured)
        step = _traced_body(op, run, captured)
        first = _first_carry(op, run, step, values)
        (values, effects), _ = lax.scan(lambda carry, _: step(carry), first, jnp.arange(trips))
    else:
        values, effects = _repeated(op, run, values, captured)
    run.adopt(op, effects)
    return values


def _repeated(
    op: Operation, run: Tracer, values: list[Any], captured: Captured, counts: bool = False
) -> Any:
    """The last values and effects. If it `counts`, the number of trips follows the values."""
    step, size = _traced_body(op, run, captured), len(values)

    def tested(values: list[Any], effects: Any) -> Any:
        inner = run.fork(op, effects)
        (going,) = inner.call(op.attrs["test"], values[:size], captured)
        return going & inner.healthy(), (values, inner.effects(op))

    def trip(carry: Any) -> Any:
        _, (values, effects) = carry
        (later, effects), _ = step((values[:size], effects))
        return tested([*later, *(trips + 1 for trips in values[size:])], effects)

    values, effects = _first_carry(op, run, step, values)
    return run.repeat(op, trip, tested(values + [np.int64(0)] * counts, effects))[1]


def _unwound(op: Operation, run: Tracer, values: list[Any], captured: Captured) -> Any:
    """A loop that data ends, for a first derivative."""
    again = run.fork(op, run.effects(op)).unwatched()
    step = _traced_body(op, again, captured)
    start = _first_carry(op, again, step, values)
    if run.order != 1 or unwinding.size_of(start) > unwinding.LARGEST_STATE:
        raise Untraceable(op)
    plain = run.fork(op, run.effects(op))
    plain.differentiating = False
    (*end, trips), effects = unwinding.without_gradient(
        lambda: _repeated(op, plain, start[0], captured, counts=True)
    )
    run.adopt(op, effects)
    trips = jnp.where(run.healthy(), trips, 0)  # After a timeout, there is no going back.
    return unwinding.with_gradient(end, lambda carry: step(carry)[0], start, trips)


def _grows(op: Operation) -> bool:
    """Whether the body extends a variable by concatenation, which no trace could follow."""
    body = op.attrs["body"]
    return any(
        result.op.type == "ConcatV2"
        and param in result.op.inputs
        and not shapes.is_full(param.dims)
        for param, result in zip(body.params, body.results)
    )


blocks.define_holder(
    "Loop",
    _while,
    lambda *_, body: [p.dims for p in body.params],
    host=_grows,
    carried=lambda op: op.attrs["leading"],
)


def _invariants(variables: Any, given: Any) -> list[Dims]:
    """One for each tensor in the loop's variables."""
    each = nest.flatten(variables)
    wished = [...] * len(each) if given is None else nest.flatten_up_to(variables, given)
    found = []
    for item, wish in zip(each, wished):
        wish = getattr(wish, "shape", wish) if hasattr(wish, "dtype") else wish  # A TensorSpec.
        if hasattr(item, "components"):  # The number of entries in a sparse value may change.
            is_array = isinstance(item, TensorArray)
            found += [None if is_array else t.dims and (None, *t.dims[1:]) for t in item.components]
        elif wish is not ... and not shapes.compatible(item.dims, shapes.as_dims(wish)):
            raise ValueError(f"The shape invariant {wish} is not compatible with {item}")
        else:
            found.append(item.dims if wish is ... else shapes.as_dims(wish))
    return found


def _parameters(block: Block, like: Any, each: Sequence[Dims]) -> Any:
    pairs = zip(blocks.leaves(like), each)
    return blocks.packed(like, [blocks.parameter(block, t.dtype, dims) for t, dims in pairs])


def _carried(result: Any, like: Any, block: Block) -> Any:
    """What a body returned for the next trip, checked against what it was given."""
    nest.assert_same_structure(like, result, check_types=False)
    params = nest.flatten(like)
    items = [
        item if hasattr(item, "graph") else convert_to_tensor(item, preferred_dtype=param.dtype)
        for item, param in zip(nest.flatten(result), params)
    ]
    result = blocks.as_tensors(nest.pack_sequence_as(like, items))
    for param, tensor in zip(block.params, blocks.leaves(result)):
        if tensor.dtype.base_dtype is not param.dtype:
            raise TypeError(f"A loop variable of type {param.dtype.name} comes back as {tensor}.")
        if not shapes.compatible(param.dims, tensor.dims):
            raise ValueError(
                f"Input tensor '{param.name}' enters the loop with shape {param.shape}, but has "
                f"shape {tensor.shape} after one iteration. Allow that with `shape_invariants`."
            )
    return result


def _tie_to_pivot(body: Block, pivot: Tensor) -> None:
    """In TensorFlow, what no loop variable leads to waits for the first, which thus always runs."""
    for op in body.ops:
        if op.type != "BlockParameter" and all(t.op.block is not body for t in op.inputs):
            op.control_inputs = op.control_inputs or [pivot.op]
    body.close(body.results)


@declare(ignores="parallel_iterations swap_memory")
def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
    maximum_iterations: TensorLike = None,
    return_same_structure: bool = False,
) -> Any:
    """Applies `body` to the loop's variables for as long as `cond` holds."""
    if not callable(cond) or not callable(body):
        raise TypeError("cond and body must be callable.")
    if not nest.is_sequence(loop_vars) or not loop_vars:
        raise ValueError("No loop variables provided")
    with name_scope(name, "while", loop_vars):
        variables = blocks.as_tensors(loop_vars)
        each, inputs = _invariants(variables, shape_invariants), blocks.leaves(variables)
        if limited := maximum_iterations is not None:
            limit = convert_to_tensor(maximum_iterations, name="maximum_iterations")
            inputs.append(constant(0, limit.dtype, name="iteration_counter"))
        graph = get_default_graph()
        graph.op_count += len(inputs)

        with blocks.recording(is_loop=True) as test:
            going = convert_to_tensor(cond(*_parameters(test, variables, each)), dtypes.bool)
            going.shape.assert_has_rank(0)
            if limited:
                going = (blocks.parameter(test, limit.dtype, ()) < limit) & going
        test.close([going])
        graph.op_count += 1 + len(inputs)

        with blocks.recording(is_loop=True) as trip:
            trip.admit(test.captured)
            params = _parameters(trip, variables, each)
            counter = [blocks.parameter(trip, limit.dtype, ()) + 1] if limited else []
            result = body(*params)
            if len(variables) == 1 and not (type(result) in (list, tuple) and len(result) == 1):
                result = [result]
            result = _carried(result, variables, trip)
        overrides.close(trip, [*blocks.leaves(result), *counter])
        _tie_to_pivot(trip, trip.params[-1 if limited else 0])

        with graph.counted_as(2 * len(inputs)):
            kinds = [tensor.dtype for tensor in inputs]
            op = blocks.holder("Loop", inputs, kinds, "Loop", test=test, body=trip)
            outputs = op.outputs[: len(each)]
            outputs = outputs if back_prop else [ordering.stop_gradient(t) for t in outputs]
            outputs = blocks.numbered(graph.unique_name("Exit"), outputs, limited)
        result = blocks.packed(result, outputs)
        return result[0] if len(result) == 1 and not return_same_structure else result


def _skipping(step: Callable[..., Any], limit: Array) -> Callable[..., Any]:
    """The step of a scan whose last sequence counts the trips. From `limit` on it does nothing."""

    def bounded(carry: Any, slices: Sequence[Array]) -> Any:
        def skip(carry: Any, slices: Sequence[Array]) -> Any:
            return carry, jax.tree.map(jnp.zeros_like, jax.eval_shape(step, carry, slices)[1])

        return lax.cond(slices[-1] < limit, step, skip, carry, slices[:-1])

    return bounded


def _scan(
    op: Operation,
    run: Evaluator,
    *inputs: Array,
    body: Block,
    carried: int,
    reverse: bool,
    bounded: bool = False,
) -> Any:
    leading, captured = blocks.split_inputs(op, inputs)
    limit = leading.pop() if bounded else None
    values, sequences = leading[:carried], leading[carried:]
    lengths = {sequence.shape[0] for sequence in sequences}
    require(len(lengths) == 1, f"Sequences must have the same length, but have {[*lengths]}")
    length = lengths.pop()
    if is_tracing(run):
        step = _traced_body(op, run, captured)
        slices = [jax.ShapeDtypeStruct(x.shape[1:], x.dtype) for x in sequences]
        first = _first_carry(op, run, step, values, *slices)
        if limit is not None:
            step, sequences = _skipping(step, limit), [*sequences, jnp.arange(length)]
        (values, effects), stacked = lax.scan(step, first, sequences, reverse=reverse)
        run.adopt(op, effects)
        return [*values, *stacked]
    xp, order, rows = jnp if run.differentiating else np, -1 if reverse else 1, []
    for index in range(length if limit is None else min(length, int(limit)))[::order]:
        results = _on_host(run, body, [*values, *(x[index, ...] for x in sequences)], captured)
        values = results[:carried]
        rows.append(results[carried:])
    if not rows:
        empty = ((length, *(size or 0 for size in t.dims or ())) for t in body.results[carried:])
        return [*values, *map(np.zeros, empty)]
    rows += [[np.zeros(x.shape, x.dtype) for x in rows[0]]] * (length - len(rows))
    columns = zip(*rows[::order])
    return [*values, *((np if c[0].dtype == object else xp).stack(c) for c in columns)]


def _scan_shape(*inputs: Tensor, body: Block, carried: int) -> list[Dims]:
    length = None
    for sequence in inputs[carried : len(body.params)]:
        if sequence.dims is not None:
            length = shapes.merge_sizes(length, rules.ranked(sequence, at_least=1)[0])
    stacked = [None if t.dims is None else (length, *t.dims) for t in body.results[carried:]]
    return [*(param.dims for param in body.params[:carried]), *stacked]


blocks.define_holder("Scan", _scan, _scan_shape, carried=lambda op: op.attrs["carried"])


def scan_over(
    step: Callable[[Any, Any], tuple[Any, Any]],
    initial: Any,
    sequences: Any,
    reverse: bool = False,
    name: str = "while",
    limit: Tensor | None = None,
) -> tuple[Any, Any]:
    """As lax.scan: `step(carry, slices)` gives (carry, outputs). Use `()` for none of either.

    Only the first `limit` trips run, and the outputs of the others are zero.
    """
    with name_scope(name, values=nest.flatten(sequences)):
        initial, sequences = blocks.as_tensors(initial), blocks.as_tensors(sequences)
        carried, sliced = blocks.leaves(initial), blocks.leaves(sequences)
        graph = get_default_graph()
        with blocks.recording(is_loop=True) as body:
            with graph.counted_as(0):
                carry = _parameters(body, initial, _invariants(initial, None))
                slices = _parameters(body, sequences, [t.dims and t.dims[1:] for t in sliced])
            carry, outputs = step(carry, slices)
            carry, outputs = _carried(carry, initial, body), blocks.as_tensors(outputs)
        overrides.close(body, blocks.leaves([carry, outputs]))
        kinds = [tensor.dtype for tensor in body.results]
        attrs = {"body": body, "carried": len(carried), "reverse": reverse}
        if limit is not None:
            sliced, attrs = [*sliced, limit], attrs | {"bounded": True}
        with graph.counted_as(0):
            op = blocks.holder("Scan", [*carried, *sliced], kinds, "Exit", **attrs)
        return blocks.packed((carry, outputs), op.outputs)


@contextmanager
def counted_as_loop(sequences: Any, carried: Any, outputs: Any) -> Iterator[None]:
    """Count a scan as the loop over TensorArrays that TensorFlow makes for these structures."""
    reads, kept, writes = (len(blocks.leaves(each)) for each in (sequences, carried, outputs))
    graph, variables = get_default_graph(), 2 + kept + writes
    is_known = (blocks.leaves(sequences)[0].dims or [None])[0] is not None
    graph.op_count += (12 + bool(writes) if is_known else 14) + 13 * reads + writes + 4 * variables
    yield
    graph.op_count += 2 + 2 * variables + 7 * writes
