"""tf.cond, as one op that holds both branches, and the chains of it that tf.case makes."""

from __future__ import annotations

import operator
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any

from jax import lax

from tf1compat.errors import unsupported
from tf1compat.graph import dtypes, nest, shapes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.evaluation import (
    Evaluator,
    is_tracing,
    require,
)
from tf1compat.graph.folding import constant_value, is_concrete
from tf1compat.graph.nodes import Block, Operation, Tensor, TensorLike, ancestors
from tf1compat.graph.registry import Array
from tf1compat.graph.scopes import control_dependencies, get_default_graph, name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining
from tf1compat.ops.control import blocks
from tf1compat.ops.control.debugging import Assert
from tf1compat.ops.control.ordering import identity
from tf1compat.ops.derivatives import overrides
from tf1compat.ops.math import elementwise, reductions


def _cond(op: Operation, run: Evaluator, *inputs: Array, then: Block, otherwise: Block) -> Any:
    (predicate,), captured = blocks.split_inputs(op, inputs)
    require(not predicate.ndim, f"The predicate must be a scalar, but has shape {predicate.shape}")
    if not is_tracing(run) or is_concrete(predicate):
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


blocks.define_holder("Cond", _cond, _cond_shape, carried=lambda op: 0)


def _record_branch(label: str, function: Any, strict: bool) -> tuple[Block, Any]:
    if not callable(function):
        raise TypeError(f"{label} must be callable.")
    with blocks.recording() as block:
        if block.is_in_function:
            get_default_graph().op_count = 0
        result = function()
        if result is None:
            raise ValueError(f"{label} must have a return value.")
        if not strict and type(result) in (list, tuple) and len(result) == 1:
            result = result[0]
        result = blocks.as_tensors(result)
        get_default_graph().op_count += block.admit(blocks.leaves(result))
    overrides.close(block, blocks.leaves(result))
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
    """The result of one of two functions, chosen in each run."""
    if isinstance(pred, bool):
        raise TypeError("pred must not be a Python bool")
    with name_scope(name, "cond", [pred]):
        pred = convert_to_tensor(pred)
        if pred.dtype.base_dtype is not dtypes.bool:
            raise TypeError(f"pred has type {pred.dtype.name} that does not match type bool.")
        graph, count = pred.graph, pred.graph.op_count
        graph.op_count += 4  # TensorFlow's switch on the predicate.
        graph.op_count += graph.scopes.block.admit([pred]) if graph.scopes.block else 0
        then, result = _record_branch("true_fn", true_fn or fn1, strict)
        otherwise, other = _record_branch("false_fn", false_fn or fn2, strict)
        nest.assert_same_structure(result, other, check_types=strict)
        kinds = [[t.dtype.base_dtype for t in block.results] for block in (then, otherwise)]
        if kinds[0] != kinds[1]:
            raise ValueError(f"Outputs of true_fn and false_fn must have the same type: {kinds}")
        with graph.counted_as(len(kinds[0])):
            label = "Merge" if len(kinds[0]) == 1 else "Cond"
            op = blocks.holder("Cond", [pred], kinds[0], label, then=then, otherwise=otherwise)
        if graph.is_in_function:
            graph.op_count = count + 1 + len(op.outputs)
        if len(op.outputs) == 1:
            return blocks.packed(result, op.outputs)
        return blocks.packed(result, blocks.numbered(graph.unique_name("Merge"), op.outputs))


def smart_cond(
    pred: Any, true_fn: Any = None, false_fn: Any = None, name: str | None = None
) -> Any:
    """Builds only one branch if the predicate is already known."""
    value = constant_value(pred)
    if value is None:
        return cond(pred, true_fn, false_fn, name=name)
    return true_fn() if value else false_fn()


def _chain(pairs: Sequence[tuple[Tensor, Any]], default: Any, strict: bool) -> Any:
    """The result of the first function whose predicate holds."""
    if not pairs:
        return default()
    (predicate, function), *others = pairs
    return cond(predicate, function, lambda: _chain(others, default, strict), strict)


def case(
    pred_fn_pairs: Any,
    default: Callable[[], Any] | None = None,
    exclusive: bool = False,
    strict: bool = False,
    name: str = "case",
) -> Any:
    """The result of the first function whose predicate holds."""
    if not isinstance(pred_fn_pairs, list | tuple | dict):
        raise TypeError("fns must be a list, tuple, or dict")
    pairs = list(pred_fn_pairs.items() if isinstance(pred_fn_pairs, dict) else pred_fn_pairs)
    if isinstance(pred_fn_pairs, dict) and not isinstance(pred_fn_pairs, OrderedDict):
        pairs.sort(key=lambda pair: pair[0].name)
    for pair in pairs:
        if not isinstance(pair, tuple) or len(pair) != 2:
            raise TypeError("Each entry in pred_fn_pairs must be a 2-tuple")
        if getattr(pair[0], "dtype", None) != dtypes.bool:
            raise TypeError(f"pred must be Tensor of type bool: {pair[0]}")
    with name_scope(name, "case", [predicate for predicate, _ in pairs]):
        checks = []
        if default is None:
            checks.append(
                _check_count(pairs, operator.gt, 0, "None of conditions evaluated as True")
            )
            default = pairs.pop()[1]
        if exclusive and pairs:
            problem = "exclusive=True: more than 1 conditions evaluated as True"
            checks.append(_check_count(pairs, operator.le, 1, problem))
        with control_dependencies(checks):
            return _chain(pairs, default, strict) if pairs else _awaited(default())


def _check_count(pairs: Sequence[Any], compare: Any, bound: int, problem: str) -> Operation:
    flags = joining.stack([predicate for predicate, _ in pairs])
    count = reductions.reduce_sum(elementwise.cast(flags, dtypes.int32))
    return Assert(compare(count, bound), [f"Input error: {problem}:", flags])


def _awaited(result: Any) -> Any:
    """A result that the open control dependencies apply to, even if it was made earlier."""
    return nest.map_structure(identity, blocks.as_tensors(result), expand_composites=True)


def switch_case(
    branch_index: Tensor,
    branch_fns: Any,
    default: Callable[[], Any] | None = None,
    name: str = "switch_case",
) -> Any:
    """The result of the function that an index chooses."""
    if not isinstance(branch_index, Tensor) or not branch_index.dtype.is_integer:
        raise TypeError(f"branch_index must be an integer Tensor, got {branch_index!r}")
    if not branch_fns:
        raise ValueError("Must provide at least one item in branch_fns")
    if not isinstance(branch_fns, dict) and all(map(callable, branch_fns)):
        branch_fns = list(enumerate(branch_fns))
    functions = dict(branch_fns)
    if sorted(functions) != list(range(len(branch_fns))):
        raise ValueError(f"branch indices must form contiguous range of [0, {len(branch_fns)})")
    with name_scope(name, "case", [branch_index]):
        default = default or functions.pop(len(functions) - 1)
        pairs = [(elementwise.equal(branch_index, i), fn) for i, fn in functions.items()]
        return _chain(pairs, default, strict=True)


class _Guards(dict[Operation, Tensor | None]):
    """The condition under which each output of `switch` is live. A `merge` has none."""


def switch(data: TensorLike, pred: TensorLike, dtype: Any = None, name: Any = None) -> Any:
    """`data` twice: live if the predicate is false, and live if it is true."""
    with name_scope(name, "Switch", [data, pred]):
        data, pred = convert_to_tensor(data, dtype), convert_to_tensor(pred, dtypes.bool)
        outputs = identity(data), identity(data)
        data.graph.attachment(_Guards).update({outputs[0].op: ~pred, outputs[1].op: pred})
        return outputs


def _refuse_guarded_effects(ops: Sequence[Operation], guards: _Guards) -> None:
    """The ops after both outputs of a switch run here, which only pure ones may."""
    guarded = {op for op in ops if guards.get(op) is not None}
    for op in ops:
        if op not in guards and not guarded.isdisjoint(
            [*(t.op for t in op.inputs), *op.control_inputs]
        ):
            guarded.add(op)
            if op.written_state() or op.definition.stateful:
                raise unsupported(f"'{op.name}' between a switch and a merge", "Use tf.cond.")


def merge(inputs: Sequence[TensorLike], name: str | None = None) -> Any:
    """The input that is live, and its index."""
    with name_scope(name, "Merge", inputs):
        guards = get_default_graph().attachment(_Guards)

        def choice(index: int, value: Tensor) -> tuple[Tensor, Any]:
            behind = ancestors([value.op], lambda op: guards.get(op, True) is not None)
            _refuse_guarded_effects(behind, guards)
            conditions = [guards[op] for op in behind if guards.get(op) is not None]
            return reductions.reduce_all([True, *conditions]), lambda: (value, index)

        *pairs, (_, last) = (choice(i, convert_to_tensor(x)) for i, x in enumerate(inputs))
        value, index = _awaited(_chain(pairs, last, strict=True))
        guards[value.op] = None
        return value, index
