"""From the ops of a run to Values, with each variable's reads and writes made explicit.

An op that cannot be written becomes an input, if no learned value leads to it. Otherwise its
results carry a `problem`, which is raised only if the program turns out to need them.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from tf1compat.errors import OpError
from tf1compat.graph import folding, registry, shapes
from tf1compat.graph.nodes import Block, Operation, Tensor, ancestors
from tf1compat.graph.shapes import Dims
from tf1compat.migrate.bridge import MigrationError
from tf1compat.migrate.export import calls, naming, sizes, values
from tf1compat.migrate.export.emitters import EMITTERS, Unwritable, patterns
from tf1compat.migrate.export.settings import Settings
from tf1compat.migrate.export.values import Value, code
from tf1compat.runtime.plan import Plan

_LARGEST_FOLDED = 64  # Elements. Beyond that, the expression says more than its value.
_FORMULAS = {"Add": "{} + {}", "AddV2": "{} + {}", "Sub": "{} - {}", "Mul": "{} * {}"}
_FORMULAS |= {"RealDiv": "{} / {}", "Neg": "-{}", "Cast": "{}", "Identity": "{}"}


class _StandIn(folding.StandIn):
    def __init__(self, tensor: Tensor, value: Value) -> None:
        self.dtype, self.dims = tensor.dtype, value.dims
        self.rank: Any = value.rank
        self.value = value.constant


def _output_dims(op: Operation, inputs: list[Value]) -> list[Dims]:
    """The sample's ranks often settle what the graph left open."""
    declared, rule = [tensor.dims for tensor in op.outputs], op.definition.shape
    if None not in declared or rule is None or op.blocks:
        return declared
    try:
        found = registry.call(rule, op, [*map(_StandIn, op.inputs, inputs)])
    except registry.UnknownRank:
        return declared
    each = found if isinstance(found, list) else [found] * len(declared)
    return [own if own is not None else dims for own, dims in zip(declared, each)]


def _folded(op: Operation, inputs: list[Value]) -> list[Value] | None:
    rule, arrays = op.definition, [value.constant for value in inputs]
    is_small = all((shapes.count(t.dims) or 0) <= _LARGEST_FOLDED for t in op.outputs)
    if not rule.foldable or any(x is None for x in arrays) or not (is_small or not inputs):
        return None
    formula = op.graph.attachment(Settings).get(op)
    if any(value.is_setting for value in inputs):
        if op.type not in _FORMULAS or op.outputs[0].dims or not op.outputs[0].dtype.is_floating:
            return None
        formula = _FORMULAS[op.type].format(*(f"({value.form})" for value in inputs))
    if op.type in ("Add", "AddV2", "Sub") and arrays[0].dtype == np.float32:
        arrays = [x.astype(str).astype(float) for x in arrays]  # So that 1 - 0.9 is 0.1.
    assert rule.kernel is not None
    with np.errstate(all="ignore"):
        results = folding.typed(op, registry.call(rule.kernel, op, arrays, xp=np, run=None), np)
    found = [values.constant(np.asarray(result)) for result in results]
    if formula:
        found[0].form = formula
    return found


class Lowering:
    """Emitters get this as `run`."""

    def __init__(self, variables: dict[Operation, Value], is_wide: bool) -> None:
        self.current, self.is_wide = dict(variables), is_wide
        self.values: dict[Tensor, Value] = {}
        self.operands: dict[Operation, list[Value]] = {}
        self.key = values.given("key", "key")
        self.subkeys: dict[Operation, Value] = {}
        self._aliases: dict[Tensor, Operation] = {}
        # No idiom looks behind these: they are given, or a gradient is taken at them.
        self.opaque: set[Tensor] = set()
        self.differentiated: set[Operation] = set()
        self.differentiated_lines: set[Any] = set()  # By any run, so that all spell them alike.
        self.ops: Sequence[Operation] = ()
        self.targets: set[Tensor] = set()  # Where gradients are taken, apart from variables.
        self.for_optax: set[Operation] = set()
        # What an idiom has already worked out that an op will write to a variable.
        self.presets: dict[tuple[Operation, Operation], Value] = {}
        self.steps: list[Any] = []  # The updates that Optax will do.

    # For subclasses

    def sample(self, tensor: Tensor) -> np.ndarray | None:
        """What an input, or a function of inputs alone, was in the run."""
        return None

    def argument_name(self, tensor: Tensor) -> str:
        """What the first of the script's functions to get it calls it."""
        return ""

    def _instead(self, tensor: Tensor, problem: Exception) -> Value:
        return Value("PROBLEM", problem=problem)

    def _settled(self, tensor: Tensor, value: Value) -> Value:
        return value

    def _read(self, variable: Operation, reader: Operation | None) -> Value:
        return self.current[variable]

    # For emitters

    def subkey(self, op: Operation) -> Value:
        """A key of the op's own. `finishing` numbers them."""
        return self.subkeys.setdefault(op, Value("SUBKEY", (self.key,)))

    def variable_of(self, tensor: Tensor) -> Operation | None:
        return self._aliases.get(tensor)

    def value(self, tensor: Tensor, reader: Operation | None = None) -> Value:
        if tensor not in self.values and tensor not in self._aliases:
            missing = ancestors([tensor.op], lambda op: not self._is_done(op))
            self.lower([op for op in missing if not self._is_done(op)])
        if tensor in self._aliases:
            return self._read(self._aliases[tensor], reader)
        return self.values[tensor]

    def call(self, block: Block, params: Sequence[Value]) -> list[Value]:
        for tensor, value in zip(block.params, params, strict=True):
            self.values[tensor] = self.described(value, tensor, tensor.dims)
        self.opaque.update(block.params)
        live = [t for t in block.captured if t in self._aliases]
        given = [*block.params, *(t for t in block.captured if t not in live)]
        self.lower(Plan(block.results, [], given, block, live).ops)
        return [self.value(tensor) for tensor in block.results]

    @contextlib.contextmanager
    def nested(self, key: Value | None = None) -> Iterator[None]:
        """Writes to variables, and the key that random ops draw from, hold only inside."""
        outer = self.current, self.key
        self.current, self.key = dict(self.current), key or self.key
        try:
            yield
        finally:
            self.current, self.key = outer

    def described(self, value: Value, tensor: Tensor, dims: Dims) -> Value:
        if value.op is None and not isinstance(value.index, str) and value.role != "input":
            value.op, value.tensor, value.dtype = tensor.op, tensor, tensor.value_dtype.numpy
            value.dims = value.dims if dims is None or value.constant is not None else dims
            kind = "zeros" if value.form.startswith("jnp.zeros") else "mask" * (value.dtype == bool)
            value.hint = value.hint or kind or naming.scope_name(tensor.op)
        return value

    # Lowering

    def _is_done(self, op: Operation) -> bool:
        return op in self.operands or (bool(op.outputs) and self.opaque.issuperset(op.outputs))

    def lower(self, ops: Sequence[Operation]) -> None:
        for op in ops:
            if op not in self.operands:
                with values.made_in(calls.path_of(op)):
                    self._lower(op)

    def _lower(self, op: Operation) -> None:
        is_inert = op.definition.kernel is None
        for first in op.outputs[:1]:
            origin = first.variable is op or (op.inputs and op.inputs[0] in self._aliases)
            if origin and first.variable and first not in self.values:
                self._aliases[first] = first.variable
                is_inert = not op.definition.ref_inputs(op)
        is_backward = op.forward
        inputs = [] if is_inert or is_backward else [self.value(t, op) for t in op.inputs]
        self.operands[op] = inputs
        if is_inert:
            return
        try:
            results = self._results(op, inputs)
            pairs = zip(results, op.outputs, _output_dims(op, inputs))
            results = [self.described(code(x), tensor, dims) for x, tensor, dims in pairs]
        except MigrationError as problem:
            results = [self._instead(tensor, problem) for tensor in op.outputs]
            for variable in op.written_variables():
                self.current[variable] = Value("PROBLEM", problem=problem)
        for tensor, result in zip(op.outputs, results):
            if tensor not in self._aliases and tensor not in self.values:
                self.values[tensor] = self._settled(tensor, result)

    def _results(self, op: Operation, inputs: list[Value]) -> Sequence[Any]:
        if op.forward and "lookups" in op.attrs:
            problem = "looks up rows in a branch or loop, and the run needs the gradient of each."
            raise MigrationError.at(op.attrs["lookups"][0], f"{problem} Look them up before it.")
        if op.forward:
            raise MigrationError.at(op, "is a step of a backward pass, and is used on its own.")
        needed = inputs[:1] if op.type == "Print" else inputs
        for value in needed:
            if value.problem and not op.blocks:
                raise value.problem
        if any(tensor.value_dtype.name == "string" for tensor in op.outputs):
            raise MigrationError.at(op, "gives strings, which JAX does not have.")
        if op.gradient and op in self.differentiated:
            raise MigrationError.at(op, "has a custom gradient. Port it with jax.custom_vjp.")
        if len(inputs) > len(needed):
            return needed
        try:
            found = _folded(op, inputs) or sizes.on_items(op, inputs) or patterns.apply(self, op)
            found = found or self.emitted(op)
        except (Unwritable, OpError) as reason:
            raise MigrationError.at(op, f"cannot be exported: {reason}.") from None
        return found if isinstance(found, list) else [found]

    def emitted(self, op: Operation) -> Any:
        emitter: Callable[..., Any] | None = EMITTERS.get(op.type)
        if emitter is None:
            raise Unwritable("it has no form in plain JAX. Port it by hand, or feed its result")
        fixed = () if op.type in ("StridedSlice", "Slice") else op.definition.static_inputs(op)
        inputs = [sizes.static(x) if i in fixed else x for i, x in enumerate(self.operands[op])]
        return registry.call(emitter, op, inputs, run=self)
