"""tf.cond: one op that holds both branches."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from jax import lax

from tf1compat.graph import dtypes, nest, shapes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.evaluation import Evaluator, require
from tf1compat.graph.folding import constant_value, is_concrete
from tf1compat.graph.nodes import Block, Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import blocks, rules


def _cond(op: Operation, run: Evaluator, *inputs: Array, then: Block, otherwise: Block) -> Any:
    (predicate,), captured = blocks.split_inputs(op, inputs)
    require(not predicate.ndim, f"The predicate must be a scalar, but has shape {predicate.shape}")
    if not run.tracing or is_concrete(predicate):
        return run.call(then if predicate else otherwise, [], captured)

    def branch(block: Block) -> Callable[[Any], Any]:
        def function(effects: Any) -> Any:
            inner = run.fork(op, effects)
            return inner.call(block, [], captured), inner.effects(op)

        return function

    results, effects = lax.cond(predicate, branch(then), branch(otherwise), run.effects(op))
    run.adopt(op, effects)
    return results


def _cond_shape(predicate: Tensor, *_: Tensor, then: Block, otherwise: Block) -> list[Dims]:
    rules.ranked(predicate, 0)
    return [shapes.common(a.dims, b.dims) for a, b in zip(then.results, otherwise.results)]


blocks.define_holder("Cond", _cond, _cond_shape)


def _record_branch(label: str, function: Any, strict: bool) -> tuple[Block, Any]:
    if not callable(function):
        raise TypeError(f"{label} must be callable.")
    with blocks.recording() as block:
        result = function()
        if result is None:
            raise ValueError(f"{label} must have a return value.")
        if not strict and type(result) in (list, tuple) and len(result) == 1:
            result = result[0]
        result = blocks.as_tensors(result)
    block.close(blocks.leaves(result))
    return block, result


def cond(
    pred: TensorLike,
    true_fn: Callable[[], Any] | None = None,
    false_fn: Callable[[], Any] | None = None,
    strict: bool = False,
    name: str | None = None,
    fn1: Callable[[], Any] | None = None,
    fn2: Callable[[], Any] | None = None,
) -> Any:
    if isinstance(pred, bool):
        raise TypeError("pred must not be a Python bool")
    with name_scope(name, "cond", [pred]):
        pred = convert_to_tensor(pred)
        if pred.dtype.base_dtype is not dtypes.bool:
            raise TypeError(f"pred has type {pred.dtype.name} that does not match type bool.")
        graph = pred.graph
        graph.op_count += 4  # TensorFlow's switch on the predicate.
        then, result = _record_branch("true_fn", true_fn or fn1, strict)
        graph.op_count += len(then.captured)
        otherwise, other = _record_branch("false_fn", false_fn or fn2, strict)
        nest.assert_same_structure(result, other, check_types=strict)
        kinds = [[t.dtype.base_dtype for t in block.results] for block in (then, otherwise)]
        if kinds[0] != kinds[1]:
            raise ValueError(f"Outputs of true_fn and false_fn must have the same type: {kinds}")
        with graph.counted_as(len(otherwise.captured) + len(kinds[0])):
            op = blocks.holder("Cond", [pred], kinds[0], "Merge", then=then, otherwise=otherwise)
        return blocks.packed(result, op.outputs)


def smart_cond(
    pred: Any, true_fn: Any = None, false_fn: Any = None, name: str | None = None
) -> Any:
    """Builds only one branch if the predicate is already known."""
    value = constant_value(pred)
    if value is None:
        return cond(pred, true_fn, false_fn, name=name)
    return true_fn() if value else false_fn()
