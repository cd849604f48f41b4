"""Users' gradient functions inside branches and loops, which JAX differentiates whole.

When a block closes, each op with such a function becomes an `Overridden` op. It holds the op in
one block and what the function builds in another, and joins the two with `jax.custom_vjp`.
"""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Sequence
from typing import Any

import jax
from jax import lax

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.graph.registry import Array
from tf1compat.ops.control import blocks
from tf1compat.ops.derivatives import gradient_paths as paths
from tf1compat.ops.derivatives import gradients


def _overridden(
    op: Operation,
    run: Any,
    *inputs: Array,
    body: Block,
    backward: Block,
    reached: tuple[int, ...],
) -> Any:
    leading, captured = blocks.split_inputs(op, inputs)
    if not run.differentiating:
        return run.call(body, [], captured)
    traced = [t for t, value in captured.items() if isinstance(value, jax.core.Tracer)]
    values = lax.stop_gradient([captured[t] for t in traced])
    results = run.call(body, [], captured | dict(zip(traced, values)))
    smooth = [i for i, tensor in enumerate(op.outputs) if paths.is_smooth(tensor)]

    def ahead(_: Any, results: list[Array], values: list[Array]) -> Any:
        return [results[i] for i in smooth], (results, values)

    def back(saved: Any, cotangents: list[Array]) -> Any:
        known = captured | dict(zip(traced, saved[1]))
        return run.replaying().call(backward, [*saved[0], *cotangents], known), None, None

    joined = jax.custom_vjp(lambda *arguments: ahead(*arguments)[0])
    joined.defvjp(ahead, back)
    found = dict(zip(smooth, joined([leading[i] for i in reached], results, values)))
    return [found.get(i, result) for i, result in enumerate(results)]


blocks.define_holder("Overridden", _overridden)


def _record_backward(op: Operation) -> tuple[Block, tuple[int, ...]]:
    """A block from the op's outputs and their gradients, to the gradients of the inputs listed."""
    with blocks.recording() as block:
        seen = copy.copy(op)
        seen.outputs = [blocks.parameter(block, t.dtype, t.dims) for t in op.outputs]
        incoming = [
            blocks.parameter(block, t.dtype, t.dims) if paths.is_smooth(t) else None
            for t in op.outputs
        ]
        found = gradients.input_gradients(seen, incoming, set(filter(paths.is_smooth, op.inputs)))
        block.close([convert_to_tensor(gradient) for gradient in found.values()])
    return block, tuple(found)


def _override(op: Operation) -> None:
    backward, reached = _record_backward(op)
    looks_ahead = any(t.op.block is op.block and t.op.id >= op.id for t in backward.captured)
    if looks_ahead or any(inner.written_state() for inner in backward.ops):
        return
    with blocks.recording() as body:
        kinds = [tensor.dtype for tensor in op.outputs]
        body.close(op.graph.add(op.type, op.inputs, kinds, None, op.attrs).outputs)
    op.type, op.gradient = "Overridden", None
    op.attrs = {"leading": len(op.inputs), "body": body, "backward": backward, "reached": reached}
    op.inputs += dict.fromkeys([*body.captured, *backward.captured])


def close(block: Block, results: Sequence[Tensor]) -> None:
    """Close a block that gradients may flow through."""
    block.close(results)
    for op in filter(paths.has_users_rule, block.ops):
        inside = op.graph.scopes.changed(block=block, gradients={}, name=f"{op.name}_grad")
        # Nobody may ever want this gradient. An op that is left as it is stops tf.gradients.
        with inside, op.graph.counted_as(0), contextlib.suppress(Exception):
            _override(op)
    block.close(results)
