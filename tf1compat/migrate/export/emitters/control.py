"""Branches and loops. The variables that they change travel with their other values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.migrate.export.emitters.table import Unwritable, emit, emits, options
from tf1compat.migrate.export.values import (
    Value,
    array,
    bundle,
    code,
    function,
    given,
    same,
    unbundle,
)
from tf1compat.ops.rules import known


def _adopt(op: Operation, run: Any, results: Sequence[Value]) -> list[Value]:
    """The op's outputs. The values after them are those of the variables that it wrote."""
    for variable, value in zip(op.written_variables(), results[len(op.outputs) :]):
        value.dims, value.dtype = variable.outputs[0].dims, variable.attrs["dtype"].numpy
        run.current[variable] = run.presets.pop((op, variable), value)
    return list(results[: len(op.outputs)])


def _held(op: Operation, run: Any) -> list[Value]:
    return [run.current[variable] for variable in op.written_variables()]


def _is_random(op: Operation) -> bool:
    return any(key.definition.initial_state for key in op.written_state())


@emits("Cond")
def _cond(op: Operation, run: Any, test: Value, *_: Value, then: Block, otherwise: Block) -> Any:
    def branch(block: Block) -> list[Value]:
        with run.nested():
            return [*run.call(block, []), *_held(op, run)]

    def chosen(a: Value, b: Value) -> Value:
        return a if same(a, b) else code(f"{a} if {test} else {b}", dims=a.dims)

    if test.constant is not None:
        return _adopt(op, run, branch(then if test.known else otherwise))
    first, second = branch(then), branch(otherwise)
    if test.is_python:
        return _adopt(op, run, [*map(chosen, first, second)])
    yes, no = function("if_true", [], bundle(first)), function("if_false", [], bundle(second))
    return _adopt(op, run, unbundle(code(f"lax.cond({test}, {yes}, {no})"), len(first)))


def parameters(name: str, likes: Sequence[Value]) -> tuple[Value, list[Value]]:
    """A function's parameter for a bundle of values like these, and its parts."""
    whole = given("local", hint=name)
    parts = unbundle(whole, len(likes))
    for part, like in zip(parts, likes):
        part.dims, part.dtype, part.hint = like.dims, like.dtype, part.hint or name
    return whole, parts


def name_alike(inner: Sequence[Value], *others: Sequence[Value]) -> None:
    """A loop's variable has one name: on entering the body, on leaving it, and after the loop."""
    for value, *same_place in zip(inner, *others):
        names = [x.name or x.hint for x in (value, *same_place)]
        value.hint = next(filter(None, names[1:]), names[0])
        for other in same_place[1:]:
            other.hint = value.hint


def slices(sequences: Sequence[Value]) -> tuple[Value, list[Value]]:
    whole, parts = parameters("inputs", sequences)
    for part, sequence in zip(parts, sequences):
        part.dims = sequence.dims and sequence.dims[1:]
        is_time = sequence.form.startswith("jnp.arange")
        part.hint = "t" if is_time else "key" if "random.split" in sequence.form else "x_t"
    return whole, parts


def scan(
    step: Value, first: Sequence[Value], xs: Sequence[Value], count: int, how: str = ""
) -> Any:
    """The last carry and the `count` stacked outputs."""
    start = bundle([array(value) for value in first])
    inputs = bundle(xs)
    start.hint, inputs.hint = start.hint or "carry", inputs.hint or "inputs"
    last, stacked = unbundle(code(f"lax.scan({step}, {start}, {inputs}{how})"), 2)
    last.hint, stacked.hint = "carry", "outputs"
    outputs = unbundle(stacked, count)
    for output in outputs:
        output.hint = "outputs"
    return unbundle(last, len(first)), outputs


@emits("Scan")
def _scan(op: Operation, run: Any, *inputs: Value, body: Block, carried: int, reverse: bool) -> Any:
    if any(tensor.op.type.startswith("Array") for tensor in op.inputs[:carried]):
        raise Unwritable("it carries a TensorArray")
    # dynamic_rnn's bound only saves time: beyond it, the body keeps its state and gives zeros.
    if op.attrs.get("bounded") and op.written_variables():
        raise Unwritable("its cell changes a variable, and data decides how often")
    first, sequences = (
        [*inputs[:carried], *_held(op, run)],
        [*inputs[carried : len(body.params)]],
    )
    count = len(sequences)
    if _is_random(op):
        sequences.append(code(f"jax.random.split({run.subkey(op)}, len({sequences[0]}))"))
    (carry, state), (xs, items) = parameters("carry", first), slices(sequences)
    with run.nested(*items[count:]):
        run.current.update(zip(op.written_variables(), state[carried:]))
        results = run.call(body, [*state[:carried], *items[:count]])
        later = [*results[:carried], *_held(op, run)]
    step = function("step", [carry, xs], bundle([bundle(later), bundle(results[carried:])]))
    how = options(reverse=(reverse, False))
    last, stacked = scan(step, first, sequences, len(results) - carried, how)
    name_alike(state, later, last)
    return _adopt(op, run, [*last[:carried], *stacked, *last[carried:]])


def _counter(test: Block, body: Block) -> tuple[int, Tensor] | None:
    """For a loop `while i < limit: i += 1`, which variable is i, and the limit."""
    less = test.results[0].op
    if (
        less.type != "Less"
        or less.inputs[0] not in test.params
        or not less.inputs[0].dtype.is_integer
    ):
        return None
    index, limit = test.params.index(less.inputs[0]), less.inputs[1]
    more = body.results[index].op
    counts = more.type in ("Add", "AddV2") and more.inputs[0] is body.params[index]
    is_fixed = (limit.op.block is not test and not limit.variable) or known(limit) is not None
    return (index, limit) if counts and known(more.inputs[1]) == 1 and is_fixed else None


@emits("Loop")
def _loop(op: Operation, run: Any, *inputs: Value, test: Block, body: Block) -> Any:
    count = op.attrs["leading"]
    first = [*inputs[:count], *_held(op, run), *([run.subkey(op)] if _is_random(op) else [])]

    def called(block: Block, state: list[Value]) -> list[Value]:
        keys = unbundle(code(f"jax.random.split({state[-1]})"), 2) if _is_random(op) else []
        with run.nested(*keys[1:]):
            run.current.update(zip(op.written_variables(), state[count:]))
            return [*run.call(block, state[:count]), *_held(op, run), *keys[:1]]

    def finished(text: str, size: int, **facts: Any) -> list[Value]:
        return unbundle(code(text, **facts), size)

    is_steady = all(p.dims == t.dims for p, t in zip(body.params, op.inputs))
    is_steady &= not any(t.op.type.startswith("Array") for t in op.inputs[:count])
    if is_steady and (found := _counter(test, body)):
        index, limit = found[0], run.value(found[1])
        if (limit.is_python and first[index].is_python) or op not in run.differentiated:
            start, i = first.pop(index), given("local", "i")
            carry, state = parameters("carry", first)
            later = called(body, [*state[:index], i, *state[index:]])
            del later[index]
            step, begin = function("body", [i, carry], bundle(later)), bundle([*map(array, first)])
            last = finished(f"lax.fori_loop({start}, {limit}, {step}, {begin})", len(first))
            name_alike(state, later, last)
            last.insert(index, code(f"jnp.maximum({start}, {limit})"))
            return _adopt(op, run, last)

    (tested, seen), (carry, state) = parameters("carry", first), parameters("carry", first)
    going, later = called(test, seen)[0], called(body, state)
    for tensor, part, new in zip(body.params, state, later):
        counts = tensor.dims == () and tensor.dtype.is_integer and new.form == "_0 + _1"
        new.name = run.argument_name(tensor) or "count" * counts or new.name
        part.hint = new.name or part.hint
    for part in later[-1:] * _is_random(op):
        part.name = "key"
    arguments = (
        f"{function('goes_on', [tested], going)}, {function('step', [carry], bundle(later))}"
    )
    is_traced = is_steady and op not in run.differentiated
    name = "lax.while_loop" if is_traced else "python_while"
    start = bundle([*map(array, first)])
    start.hint = start.hint or "carry"
    text = f"{name}({arguments}, {start})"
    last = finished(text, len(first), needs_data=not is_traced, op=None if len(first) < 2 else op)
    name_alike(state, later, last, seen)
    return _adopt(op, run, last)


# A TensorArray is a dict from positions to arrays, so code that has one runs without jax.jit.


@emits("ArrayScatter")
def _array_scatter(entries: Value, at: Value, rows: Value) -> Value:
    new = f"{{int({at}): {rows}}}" if at.dims == () else f"dict(zip({at}.tolist(), {rows}))"
    return code(f"{entries} | {new}", needs_data=True)


@emits("ArrayGather")
def _array_gather(entries: Value, at: Value | None = None) -> Value:
    if at is not None and at.dims == ():
        return code(f"{entries}[int({at})]", needs_data=True)
    places = f"range(len({entries}))" if at is None else f"{at}.tolist()"
    return code(f"jnp.stack([*map({entries}.get, {places})])", needs_data=True)


emit("ArrayNew", lambda _: Value("{}"))
