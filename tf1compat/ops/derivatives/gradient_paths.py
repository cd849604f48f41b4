"""Which rule gives an op's gradient, and where a gradient leads inside branches and loops."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from tf1compat.errors import unsupported
from tf1compat.graph import dtypes
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.registry import autodiff, definitions
from tf1compat.ops.arrays.gathering import picks_rows
from tf1compat.ops.control.ordering import pass_gradients

Rule = Callable[..., Any]
_registered: dict[str, Rule | None] = {}


class RegisterGradient:
    """Decorates the function that builds the gradient for a type of op."""

    def __init__(self, op_type: str) -> None:
        if not isinstance(op_type, str):
            raise TypeError("op_type must be a string")
        self._name = op_type

    def __call__(self, f: Any) -> Any:
        if self._name in _registered:
            raise KeyError(f"Registering two gradient with name '{self._name}'!")
        _registered[self._name] = f
        return f


def no_gradient(op_type: str) -> None:
    """Says that no gradient passes through a type of op."""
    RegisterGradient(op_type)(None)


def is_smooth(tensor: Tensor) -> bool:
    dtype = tensor.value_dtype
    return dtype.is_floating or dtype.is_complex or dtype is dtypes.variant


def has_users_rule(op: Operation) -> bool:
    return bool(op.gradient) or op.type in _registered


def rule_of(op: Operation) -> Rule | None:
    if callable(op.gradient):
        return op.gradient
    name = op.gradient or op.type
    if name in _registered:
        return _registered[name]
    if name not in definitions:
        raise LookupError(f"No gradient defined for operation '{op.name}' (op type: {name})")
    meaning = definitions[name]
    if meaning.gradient is autodiff and name != op.type:
        raise unsupported(f"overriding the gradient of {op.type} with that of {name}")
    is_opaque = meaning.gradient is autodiff and meaning.on_host(op) and not meaning.portable
    return None if is_opaque and not op.blocks else meaning.gradient


class _Inside:
    """How gradients for the `given` outputs of an op spread through its blocks."""

    def __init__(self, op: Operation, given: Collection[int]) -> None:
        assert op.definition.carried
        self.blocks = [block for block in op.blocks if block is not op.attrs.get("test")]
        self.results, carried = set(given), op.definition.carried(op)
        while True:
            self.tensors = {block.results[i] for block in self.blocks for i in self.results}
            self.ops: dict[Operation, list[int]] = {}  # Each with its outputs that are reached.
            for block in self.blocks:
                for inner in reversed(block.ops):
                    self._pass_through(inner)
            params = {i for b in self.blocks for i, t in enumerate(b.params) if t in self.tensors}
            again = {i for i in params if i < carried and is_smooth(op.outputs[i])}
            if again <= self.results:
                break
            self.results |= again
        self.leading = params | {i for i in self.results if i < carried}

    def _pass_through(self, op: Operation) -> None:
        reached = [i for i, t in enumerate(op.outputs) if t in self.tensors and is_smooth(t)]
        if reached and rule_of(op):
            if has_users_rule(op):  # ops/derivatives/overrides.py could not record it.
                raise unsupported(
                    f"the gradient function of '{op.name}' inside control flow",
                    "It must be registered beforehand, raise no error, and change no state.",
                )
            self.ops[op] = reached
            self.tensors.update(op.inputs[i] for i in felt_inputs(op, reached))


def felt_inputs(op: Operation, given: Collection[int]) -> list[int]:
    """The inputs that gradients for the `given` outputs reach."""
    everything = list(range(len(op.inputs)))
    if op.forward and op.primal.blocks:
        return [*felt_inputs(op.forward, op.attrs["given"]), *everything[len(op.forward.inputs) :]]
    if not op.blocks:
        return everything
    if not op.definition.carried:
        return list(op.attrs.get("reached", everything))
    inside, count = _Inside(op, given), op.attrs["leading"]
    captured = (i for i in everything[count:] if op.inputs[i] in inside.tensors)
    return [*sorted(inside.leading), *captured]


def lookups(op: Operation, given: Collection[int], index: int) -> list[Operation] | None:
    """The gathers of rows within an op's blocks, if gradients reach this input through no other."""
    if not op.definition.carried or index < op.attrs["leading"]:
        return None
    inside, table, found = _Inside(op, given), {op.inputs[index]}, []
    for inner, reached in reversed(inside.ops.items()):
        for used in (i for i in felt_inputs(inner, reached) if inner.inputs[i] in table):
            if rule_of(inner) is pass_gradients:
                table.update(inner.outputs[used:][:1])
            elif more := [inner] if picks_rows(inner) else lookups(inner, reached, used):
                found += more
            else:
                return None
    results = (block.results[i] for block in inside.blocks for i in inside.results)
    return found if table.isdisjoint(results) else None
