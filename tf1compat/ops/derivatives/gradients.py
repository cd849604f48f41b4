"""tf.gradients. It walks the graph backwards, and JAX differentiates each op on the way.

Most ops get a `VJP` node, whose kernel is `jax.vjp` of theirs. Cutting at every op costs nothing
once compiled, and lets a gradient cross host stages, fed tensors and users' own rules.
"""

from __future__ import annotations

import copy
import functools
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tf1compat.declarations import declare
from tf1compat.errors import unsupported
from tf1compat.graph import dtypes, nest, shapes
from tf1compat.graph.build import apply, constant, convert_to_tensor, record
from tf1compat.graph.evaluation import Evaluator
from tf1compat.graph.nodes import Operation, Tensor, ancestors
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import get_default_graph, name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops.arrays import joining, shaping, sources
from tf1compat.ops.arrays.gathering import IndexedSlices, convert_to_tensor_or_indexed_slices
from tf1compat.ops.control import ordering
from tf1compat.ops.derivatives.block_counts import ops_with_blocks
from tf1compat.ops.derivatives.gradient_paths import (
    felt_inputs,
    has_users_rule,
    is_smooth,
    lookups,
    rule_of,
)
from tf1compat.ops.math import elementwise

# Their gradients need only the shapes of inputs, so a run need not compute those for them.
_LINEAR = {"Add", "AddV2", "AddN", "Sub", "Neg", "Sum", "Mean", "Reshape", "Pack", "Cast"}
_BILINEAR = {"Mul", "MatMul"}


class Derivation(NamedTuple):
    """One call of tf.gradients, kept so that an export can write it as jax.grad."""

    ys: list[Tensor]
    seeds: list[Any]
    xs: list[Tensor]
    stops: set[Operation]
    terms: dict[Tensor, list[Any]]  # For each tensor on the way, its one total gradient.


class Derivations(list[Derivation]):
    pass


class AggregationMethod:
    """Ways to add up gradients. All are the same here."""

    ADD_N = DEFAULT = 0
    EXPERIMENTAL_TREE = 1
    EXPERIMENTAL_ACCUMULATE_N = 2


class UnconnectedGradients:
    """What to give for an input that no gradient reaches."""

    NONE = "none"
    ZERO = "zero"


def _pull_back(op: Operation, run: Evaluator, *inputs: Array, given: tuple[int, ...]) -> Any:
    return run.pull_back(op, inputs[: -len(given)], inputs[-len(given) :])


def _shapes(*inputs: Tensor, wanted: tuple[int, ...], lookups: Any = ()) -> list[Dims]:
    each = [inputs[index].dims for index in wanted]
    return [each[0] and (None, *each[0][1:]), (None,)] if lookups else each


define(
    "VJP",
    _pull_back,
    _shapes,
    static=lambda op: op.primal.definition.static_inputs(op.primal),
    sees_constants=True,
    is_gradient=True,
)


def vjp(
    forward: Operation,
    gradients: Sequence[Any],
    wanted: Sequence[int],
    name: Any = None,
    **more: Any,
) -> list[Tensor]:
    """The gradients of the `wanted` inputs of an op, from those of its outputs (or None).

    With `lookups`, the gathers that read the one wanted input: its values and indices.
    """
    if set(wanted) & set(forward.definition.ref_inputs(forward)):
        raise unsupported(f"a gradient for a variable that '{forward.name}' both reads and changes")
    if forward.blocks and forward.entry is None:
        forward.entry = Tensor(forward, -1, dtypes.int32)
    given = {i: convert_to_tensor(g) for i, g in enumerate(gradients) if g is not None}
    inputs = [*forward.inputs, *forward.products[len(forward.outputs) :], *given.values()]
    kinds = [forward.inputs[index].value_dtype for index in wanted]
    kinds += [gather.inputs[1].dtype.base_dtype for gather in more.get("lookups", ())[:1]]
    attrs = {"forward": forward, "wanted": tuple(wanted), "given": tuple(given), **more}
    if forward.type in _LINEAR or (forward.type in _BILINEAR and len(wanted) == 1):
        spare = range(len(forward.inputs)) if forward.type in _LINEAR else wanted
        sized = (i for i in spare if shapes.is_full(inputs[i].dims) and is_smooth(inputs[i]))
        attrs["_spare"] = tuple(sized)
    return record("VJP", inputs, kinds, name or forward.type, **attrs).outputs


def _is_table(tensor: Tensor) -> bool:
    """Whether a sparse gradient would reach the user. Any op on the way would make it dense."""
    while tensor.op.definition.gradient is ordering.pass_gradients:
        tensor = tensor.op.inputs[tensor.value_index]
    return not tensor.op.inputs and not tensor.op.block


def _by_autodiff(op: Operation, gradients: list[Any], between: set[Tensor]) -> dict[int, Any]:
    given = [i for i, gradient in enumerate(gradients) if gradient is not None]
    if op.blocks and len(given) > 1:  # A result that leads to no x is not computed for its sake.
        given = [i for i in given if any(op.inputs[j] in between for j in felt_inputs(op, [i]))]
        gradients = [gradient if i in given else None for i, gradient in enumerate(gradients)]
    wanted = [i for i in felt_inputs(op, given) if given and op.inputs[i] in between]
    sparse = {}
    for index in wanted if op.blocks else ():
        if _is_table(table := op.inputs[index]) and (gathers := lookups(op, given, index)):
            values, indices = vjp(op, gradients, [index], lookups=tuple(gathers))
            sparse[index] = IndexedSlices(values, indices, apply("Shape", table))
    dense = [index for index in wanted if index not in sparse]
    return sparse | dict(zip(dense, vjp(op, gradients, dense) if dense else ()))


def _total(terms: list[Any]) -> Any:
    if len(terms) > 1 and all(isinstance(term, IndexedSlices) for term in terms):
        widest = max((term.indices.dtype for term in terms), key=lambda dtype: dtype.size)
        indices = joining.concat([elementwise.cast(term.indices, widest) for term in terms], 0)
        values = joining.concat([term.values for term in terms], 0)
        terms[:] = [IndexedSlices(values, indices, terms[0].dense_shape)]
    elif len(terms) > 1:
        terms[:] = [elementwise.add_n(terms)]
    return terms[0] if terms else None


def input_gradients(op: Operation, gradients: list[Any], between: set[Tensor]) -> dict[int, Any]:
    rule = rule_of(op)
    if rule is None:
        return {}
    if has_users_rule(op):  # Users' rules expect a tensor for every output.
        pairs = zip(op.outputs, gradients)
        gradients = [sources.zeros_like(t) if g is None and is_smooth(t) else g for t, g in pairs]
    found = rule(op, *gradients)
    if found is NotImplemented:
        return _by_autodiff(op, gradients, between)
    found = _as_list(found)
    if len(found) != len(op.inputs):
        raise ValueError(f"Num gradients {len(found)} for op '{op.name}' do not match its inputs")
    return {i: g for i, g in enumerate(found) if g is not None and op.inputs[i] in between}


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _target(x: Any) -> Tensor:
    """For a variable, the tensor that all its reads come from."""
    return x.handle if hasattr(x, "initializer") else convert_to_tensor(x)


class _Originals(dict[Tensor, Tensor]):
    pass


def stand_in(value: Tensor, original: Tensor) -> Tensor:
    """`value`, as a cheaper way to the same numbers. A gradient for it is that for `original`."""
    result = ordering.identity(value)
    result.set_shape(original.shape)
    value.graph.attachment(_Originals)[result] = original
    return result


def _history(ys: list[Tensor], xs: list[Tensor]) -> tuple[list[Operation], list[Tensor]]:
    """The ops behind `ys`, and `xs`. If an x is a stand-in, the way leads through originals."""
    ops, originals = ancestors([y.op for y in ys]), get_default_graph().attachment(_Originals)
    if originals.keys().isdisjoint(xs):
        return ops, xs
    detours = {tensor.op: copy.copy(tensor.op) for tensor in originals}
    for tensor, original in originals.items():
        detours[tensor.op].inputs = [original]
    ops = ancestors([*ops, *(original.op for original in originals.values())])
    return [detours.get(op, op) for op in ops], [originals.get(x, x) for x in xs]


def _seed(y: Tensor, given: Any, index: int) -> Any:
    if given is None and y.dtype.is_complex:
        raise TypeError(f"Gradients of complex tensors must set grad_ys (y.dtype = {y.dtype!r})")
    if given is None:
        return sources.fill(shaping.shape(y), constant(1, y.dtype, name=f"grad_ys_{index}"))
    given = convert_to_tensor_or_indexed_slices(given, y.dtype, f"grad_ys_{index}")
    if isinstance(given, IndexedSlices) or (given.dims == y.dims and y.shape.is_fully_defined()):
        return given
    # TensorFlow does not check the shape, and the gradient of a reshape takes any.
    is_regrouped = y.op.type in ("Reshape", "Squeeze", "ExpandDims") and given.dims != ()
    return (shaping.reshape if is_regrouped else shaping.broadcast_to)(given, shaping.shape(y))


@declare(ignores="aggregation_method colocate_gradients_with_ops")
def gradients(
    ys: Any,
    xs: Any,
    grad_ys: Any = None,
    name: str = "gradients",
    colocate_gradients_with_ops: bool = False,
    gate_gradients: bool = False,
    aggregation_method: Any = None,
    stop_gradients: Any = None,
    unconnected_gradients: str = UnconnectedGradients.NONE,
) -> list[Any]:
    """The derivative of the sum of `ys` for each of `xs`."""
    if unconnected_gradients not in (UnconnectedGradients.NONE, UnconnectedGradients.ZERO):
        raise ValueError(f"Unknown value for unconnected_gradients: {unconnected_gradients!r}")
    with name_scope(name, "gradients", _as_list(ys)):
        ys, xs = [convert_to_tensor(y) for y in _as_list(ys)], [_target(x) for x in _as_list(xs)]
        seeds = [None] * len(ys) if grad_ys is None else _as_list(grad_ys)
        if len(seeds) != len(ys):
            raise ValueError(f"Passed {len(seeds)} grad_ys for {len(ys)} ys")
        stops = {_target(t).op for t in _as_list(() if stop_gradients is None else stop_gradients)}
        history, xs = _history(ys, xs)
        between, path = set(filter(is_smooth, xs)), []
        for op in history:
            if op not in stops and not between.isdisjoint(op.inputs):
                between.update(filter(is_smooth, op.outputs))
                path.append(op)

        terms: dict[Tensor, list[Any]] = defaultdict(list)
        doubled: set[Tensor] = set()  # TensorFlow adds up a term from each branch.

        def total(tensor: Tensor) -> Any:
            tensor.graph.op_count += tensor in doubled and len(terms[tensor]) == 1
            doubled.discard(tensor)
            return _total(terms[tensor])

        for index, (y, seed) in enumerate(zip(ys, seeds)):
            if y in between:
                terms[y].append(_seed(y, seed, index))
        for op in reversed(path):
            incoming = [*map(total, op.outputs)]
            if any(gradient is not None for gradient in incoming):
                count, reached = (
                    ops_with_blocks(op, incoming, between, gate_gradients)
                    if rule_of(op)
                    else (0, [])
                )
                with name_scope(f"{op.name}_grad"), op.graph.counted_as(count):
                    for index, gradient in input_gradients(op, incoming, between).items():
                        terms[op.inputs[index]].append(gradient)
                doubled.update(x for x in reached if op.blocks and reached.count(x) > 1)

        found = [*map(total, xs)]
        get_default_graph().attachment(Derivations).append(Derivation(ys, seeds, xs, stops, terms))
        if unconnected_gradients == UnconnectedGradients.ZERO:
            return [_zeros_for(x) if g is None else g for x, g in zip(xs, found)]
        return found


def _zeros_for(x: Tensor) -> Tensor:
    return sources.zeros(shaping.shape(x), x.value_dtype)


def custom_gradient(f: Callable[..., Any]) -> Callable[..., Any]:
    """Decorates a function that returns its result and its own gradient function."""

    @functools.wraps(f)
    def decorated(*arguments: Any) -> Any:
        inputs, graph = [convert_to_tensor(item) for item in arguments], get_default_graph()
        first_new = graph.version
        result, backward = f(*inputs)
        outputs = [convert_to_tensor(item) for item in nest.flatten(result)]
        inside = ancestors([t.op for t in outputs], lambda op: op.id > first_new)
        used = {
            t.variable for op in inside if op.id > first_new for t in op.inputs if t not in inputs
        }
        variables = [v for v in graph.get_collection("trainable_variables") if v.op in used]

        def rule(op: Operation, *incoming: Any) -> list[Any]:
            if not variables:
                return [*[None] * len(outputs), *nest.flatten(backward(*incoming[: len(outputs)]))]
            by_input, by_variable = backward(*incoming[: len(outputs)], variables=variables)
            return [*[None] * len(outputs), *nest.flatten(by_input), *by_variable]

        passed = ordering.identity_n([*outputs, *inputs, *variables])
        passed[0].op.gradient = rule
        return nest.pack_sequence_as(result, passed[: len(outputs)])

    return decorated
