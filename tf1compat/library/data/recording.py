"""Recording the ops of datasets, and the functions that users give them."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from tf1compat.graph import dtypes, nest, shapes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Block, Operation, Tensor, ancestors
from tf1compat.graph.scopes import GraphKeys, get_default_graph, name_scope
from tf1compat.library.data import mapping, reordering, sources, specs  # noqa: F401 (the kernels)
from tf1compat.ops.control import blocks, ordering
from tf1compat.ops.math import elementwise
from tf1compat.ops.randomness import random


@dataclasses.dataclass
class Traced:
    block: Block
    spec: Any  # Of what the function returns.


def _has_effect(op: Operation) -> bool:
    inner = (inner for block in op.blocks for inner in block.ops)
    return op.definition.stateful or bool(op.written_variables()) or any(map(_has_effect, inner))


def _close(block: Block, results: list[Tensor], made: list[Operation]) -> None:
    """As in TensorFlow, an op with an effect runs even if no result needs it."""
    needed = set(ancestors([t.op for t in results], lambda op: op.block is block))
    loose = [op for op in made if op.block is block and op not in needed and _has_effect(op)]
    block.close([ordering.with_dependencies(loose, t) for t in results] if loose else results)


def traced(function: Callable[..., Any], spec: Any, by_rows: bool = False) -> Traced:
    """Record `function` of one element. A plain tuple is spread over its parameters."""
    graph = get_default_graph()
    summaries, start = graph.get_collection(GraphKeys.SUMMARIES), graph.version
    with graph.counted_as(0), name_scope("Dataset_function"), blocks.recording() as block:
        graph.op_count = 0  # To TensorFlow, each function is a graph of its own.
        block.is_in_function = True
        carriers = (leaf.carrier for leaf in specs.flatten(spec))
        params = [blocks.parameter(block, dtype, dims, "args") for dtype, dims in carriers]
        element = specs.decode(spec, params)
        result = function(*element) if type(element) is tuple else function(element)
        try:
            result = specs.normalized(tuple(result) if isinstance(result, list) else result)
        except (TypeError, ValueError) as error:
            message = f"Unsupported return value from a dataset's function: {result}. ({error})"
            raise TypeError(message) from None
        _close(block, specs.encode(result, by_rows), graph.get_operations()[start:])
    if graph.get_collection(GraphKeys.SUMMARIES) != summaries:  # Nobody could fetch the new ones.
        graph.get_collection_ref(GraphKeys.SUMMARIES)[:] = summaries
    return Traced(block, specs.of(result))


def traced_scalar(function: Callable[..., Any], spec: Any, dtype: Any, name: str) -> Block:
    found = traced(function, spec)
    if type(found.spec) is not specs.TensorSpec or not found.spec.is_compatible_with(
        specs.TensorSpec([], dtype)
    ):
        kind = "boolean" if dtype is dtypes.bool else f"tf.{dtype.name}"
        raise ValueError(f"`{name}` must return a scalar {kind} tensor.")
    return found.block


def traced_with_state(
    function: Callable[..., Any], state: Any, spec: Any, new_state: Callable[[Any], Any]
) -> tuple[Traced, Any]:
    """Record function(state, element), with a spec of the state that covers what it returns."""
    while True:
        found = traced(function, (state, spec))
        wider = specs.common(state, new_state(found.spec))
        if nest.flatten(wider) == nest.flatten(state):
            return found, state
        state = wider


def record(kind: str, inputs: Sequence[Tensor], types: Any = None, **attrs: Any) -> list[Tensor]:
    types = [dtypes.variant] if types is None else types
    return blocks.holder(f"{kind}Stream", inputs, types, f"{kind}Dataset", **attrs).outputs


def integer(value: Any, name: str, default: int | None = None) -> Tensor:
    value = shapes.dimension_value(default if value is None else value)
    return convert_to_tensor(value, dtypes.int64, name)


def flag(value: Any, name: str = "drop_remainder") -> Tensor:
    return convert_to_tensor(value, dtypes.bool, name)


def seeds(seed: Any) -> list[Tensor]:
    graph = get_default_graph()
    if isinstance(seed, Tensor):
        first, second = random.get_seed(1)[0], elementwise.cast(seed, dtypes.int64) % (2**31 - 1)
    else:
        first, second = random.get_seed(seed)
    with graph.counted_as(2 if first is None else 9):
        return [integer(first, "seed", 0), integer(second, "seed2", 0)]
