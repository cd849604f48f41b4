"""What each op type means: its kernel, its shape rule and the properties that planning needs.

A kernel takes the op's inputs by position (a list for a repeated input) and the attributes it
honours as keyword-only parameters. It may ask for more, by naming leading parameters:

    xp    `numpy` or `jax.numpy`. Such a kernel is *portable*: it also runs on the host,
          on strings, and on constants while the graph is built.
    op    the Operation.
    run   the Evaluator, for sub-graphs and for objects that live as long as the session.

A shape rule is called in the same way, on tensors. It returns dims, or a list of dims for
several outputs, and raises ValueError if the inputs do not fit.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tf1compat.graph.signatures import signature_of

if TYPE_CHECKING:
    from tf1compat.graph.nodes import Operation

Array = Any  # A NumPy array, a JAX array or a tracer.
Inputs = Collection[int] | Callable[["Operation"], Iterable[int]]

# These change where or how carefully TensorFlow computes, and never what.
_HARMLESS_ATTRS = {"use_locking", "container", "shared_name", "use_cudnn_on_gpu"}


class UnknownRank(Exception):
    """Raised by a shape rule that can say nothing about any output."""


def autodiff(op: Operation, *gradients: Any) -> Any:
    """Marks an op whose gradient is `jax.vjp` of its kernel."""
    return NotImplemented


@functools.cache
def _wishes(function: Callable[..., Any]) -> tuple[list[str], list[str]]:
    """The leading extras, and the attributes, that a kernel or shape rule asks for."""
    parameters = inspect.signature(function).parameters.values()
    extras = [p.name for p in parameters if p.name in ("xp", "op", "run")]
    return extras, [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]


def call(function: Callable[..., Any], op: Operation, inputs: Sequence[Any], **extras: Any) -> Any:
    return bind(function, op)(inputs, **extras)


def bind(function: Callable[..., Any], op: Operation) -> Callable[..., Any]:
    """A kernel or shape rule as a function of (inputs, xp, run)."""
    (wanted, names), attrs, signature = _wishes(function), op.attrs, signature_of(op.type)
    group = signature.group if signature and signature.has_lists else None

    def bound(inputs: Sequence[Any], xp: Any = None, run: Any = None) -> Any:
        keywords = {name: attrs[name] for name in names if name in attrs}
        extras = [xp if name == "xp" else op if name == "op" else run for name in wanted]
        return function(*extras, *(group(inputs, attrs) if group else inputs), **keywords)

    return bound


@dataclass(frozen=True, eq=False)
class OpDef:
    # None if there is nothing to compute.
    kernel: Callable[..., Any] | None
    shape: Callable[..., Any] | None = None
    # The inputs that decide a shape, and so reach the kernel as NumPy values even in a trace.
    static: Inputs = ()
    # The inputs that name a variable to change. They reach the kernel as a `Ref`.
    refs: Inputs = ()
    # `autodiff`; None to stop gradients; or a rule (op, *output gradients) -> input gradients
    # that builds ops, and may return NotImplemented to leave an op to `autodiff`.
    gradient: Callable[..., Any] | None = autodiff
    # Runs between compiled stages, on NumPy values and Python objects.
    host: bool | Callable[[Operation], bool] = False
    # Has effects or no fixed result, so it is never folded.
    stateful: bool = False
    # Makes the first value of state private to the op, which the kernel gets from `run.own(op)`.
    initial_state: Callable[[Operation], Any] | None = None
    # Portable, but worth compiling even if its inputs are on the host.
    heavy: bool = False
    # Reads only the shapes of its inputs, so its result is known while tracing.
    shape_only: bool = False
    # Its kernel also works on NumPy arrays of symbolic sizes, which it moves, adds or multiplies.
    on_sizes: bool = False
    # For an op of a dataset's function: a kernel that takes a whole batch as its first argument. It
    # serves only where the shapes of all outputs are known.
    on_batch: Callable[..., Any] | None = None
    # The first output stands for the same variable as the first input, if that stands for one.
    aliases: bool = False
    # In a trace, takes inputs that happen to be known as NumPy values, to make use of them.
    sees_constants: bool = False
    # Replaces values of a variable, and does not build on them.
    overwrites: bool = False
    # 1 if it fills the queue that is its first input, and -1 if it waits to take from it.
    flow: int = 0
    # Has no inputs, and holds its result in the `value` attribute.
    is_literal: bool = False
    # Its one effect is that it may fail.
    only_checks: bool = False
    # Differentiates the op in its `forward` attribute.
    is_gradient: bool = False
    # For an op whose outputs are its blocks' results: how many of them come back as parameters.
    carried: Callable[[Operation], int] | None = None
    # Attributes that cannot change a result here.
    ignores: Collection[str] = ()

    @functools.cached_property
    def portable(self) -> bool:
        return self.kernel is not None and "xp" in _wishes(self.kernel)[0]

    @functools.cached_property
    def foldable(self) -> bool:
        return self.portable and not (self.stateful or self.refs or self.initial_state)

    def static_inputs(self, op: Operation) -> Collection[int]:
        return _positions(self.static, op)

    def ref_inputs(self, op: Operation) -> Collection[int]:
        return _positions(self.refs, op)

    def on_host(self, op: Operation) -> bool:
        return self.host(op) if callable(self.host) else self.host

    def unhonoured(self, op: Operation) -> list[str]:
        """The attributes that the op sets and that nothing here would look at."""
        signature = signature_of(op.type)
        if signature is None or self.kernel is None or "op" in _wishes(self.kernel)[0]:
            return []
        seen = {*_wishes(self.kernel)[1], *self.ignores, *signature.structural, *_HARMLESS_ATTRS}
        return [
            name
            for name, value in op.attrs.items()
            if name not in seen and name[0] != "_" and value != signature.defaults.get(name, ...)
        ]


def _positions(inputs: Any, op: Operation) -> Collection[int]:
    return inputs and [i % len(op.inputs) for i in (inputs(op) if callable(inputs) else inputs)]


definitions: dict[str, OpDef] = {}
# An imported graph may hold ops that we lack. They fail only when a run needs them.
UNDEFINED = OpDef(kernel=None)


def define(
    op_types: str,
    kernel: Callable[..., Any] | None,
    shape: Callable[..., Any] | None = None,
    **properties: Any,
) -> None:
    """Give meaning to one op type, or to several, separated by spaces."""
    for op_type in op_types.split():
        assert op_type not in definitions, f"{op_type} is defined twice"
        definitions[op_type] = OpDef(kernel, shape, **properties)
