"""tf.function and Defun. Every run is compiled, so a call just builds its ops in place."""

from __future__ import annotations

import functools
import inspect
import types
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import unsupported
from tf1compat.graph import nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Operation, OperatorNotAllowedInGraphError, Tensor, with_inner_ops
from tf1compat.graph.scopes import control_dependencies, get_default_graph
from tf1compat.library.variables.variable import variable_creator_scope
from tf1compat.ops.arrays.sources import placeholder_with_default
from tf1compat.ops.control import ordering


def _has_effect(op: Operation) -> bool:
    """Reading a variable and drawing random numbers are none."""
    return any(
        inner.written_variables()
        or (inner.definition.host and inner.definition.stateful and bool(inner.inputs))
        or inner.definition.only_checks
        for inner in with_inner_ops([op])
    )


def _put_in_order(ops: list[Operation]) -> list[Operation]:
    """Make effects and reads happen as they were written. Returns the last effect, if any."""
    here = get_default_graph().scopes.block
    last: list[Operation] = []
    reads: list[Operation] = []
    for op in ops:
        if op.block is not here:
            if op.block and _has_effect(op) and op not in op.block.ops:
                raise unsupported(
                    f"the unused op '{op.name}' in a branch or loop of a tf.function",
                    "Make the result depend on it with tf.control_dependencies.",
                )
        elif _has_effect(op):
            op.control_inputs += last + reads
            last, reads = [op], []
        elif any(tensor.variable for tensor in op.inputs):
            op.control_inputs += last
            reads.append(op)
    return last


def _fitted(spec: Any, value: Any) -> Tensor:
    tensor = convert_to_tensor(value, spec.dtype)
    if not spec.shape.is_compatible_with(tensor.shape):
        raise ValueError(f"Python inputs incompatible with input_signature: {tensor!r}, {spec}")
    if tensor.dims == spec.shape.sizes:
        return tensor
    with tensor.graph.counted_as(0):
        return placeholder_with_default(tensor, spec.shape)


def _array_as_tensor(value: Any) -> Any:
    is_array = any(isinstance(leaf, np.ndarray) for leaf in nest.flatten(value))
    if is_array and nest.is_sequence(value):
        return nest.map_structure(_array_as_tensor, value)
    return convert_to_tensor(value) if is_array else value


def _result(value: Any) -> Any:
    if value is None or isinstance(value, Operation):
        return None
    return value if hasattr(value, "stack") else ordering.identity(value)


class Function:
    """A Python function whose effects all happen, in order, whenever a result is needed."""

    def __init__(self, python_function: Any, input_signature: Any, autograph: bool) -> None:
        functools.update_wrapper(self, python_function)
        self.python_function, self.input_signature = python_function, input_signature
        self._autograph = autograph

    def __get__(self, instance: Any, owner: Any = None) -> Function:
        if instance is None:
            return self
        method = types.MethodType(self.python_function, instance)
        return Function(method, self.input_signature, self._autograph)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        graph, for_variables = get_default_graph(), set[int]()

        def create(make: Callable[..., Any], **settings: Any) -> Any:
            before, variable = graph.version, make(**{**settings, "use_resource": True})
            for_variables.update(range(before + 1, graph.version + 1))
            return variable

        first = graph.version
        with variable_creator_scope(create):
            results = self._traced(arguments, options)
        results = nest.map_structure(_result, results, expand_composites=True)
        made = [op for op in graph.get_operations()[first:] if op.id not in for_variables]
        with control_dependencies(last := _put_in_order(made)):
            if results is None:
                return ordering.no_op()
            return nest.map_structure(_result, results, expand_composites=True) if last else results

    def _traced(self, arguments: Sequence[Any], options: dict[str, Any]) -> Any:
        if (specs := self.input_signature) is not None:
            given = inspect.signature(self.python_function).bind(*arguments, **options)
            given.apply_defaults()
            arguments = nest.map_structure_up_to(specs, _fitted, specs, given.args[: len(specs)])
            options = {}
        options = {name: _array_as_tensor(value) for name, value in options.items()}
        try:
            return self.python_function(*map(_array_as_tensor, arguments), **options)
        except OperatorNotAllowedInGraphError as error:
            if not self._autograph:
                raise
            instead = "Write the `if`, `while` or `for` with tf.cond or tf.while_loop."
            raise unsupported("AutoGraph's rewriting of Python statements", instead) from error


@declare(
    ignores="experimental_autograph_options experimental_relax_shapes experimental_compile",
    differs="Each call runs the Python function and builds its ops in place, so they have "
    "other names and seeds. An `if`, `while` or `for` on a tensor raises an error.",
)
def function(
    func: Any = None,
    input_signature: Any = None,
    autograph: bool = True,
    experimental_autograph_options: Any = None,
    experimental_relax_shapes: bool = False,
    experimental_compile: bool | None = None,
) -> Any:
    """Makes a function whose effects all happen, in order, whenever a result of it is needed."""
    make = functools.partial(Function, input_signature=input_signature, autograph=autograph)
    return make if func is None else make(func)


def do_not_convert(func: Any = None) -> Any:
    """Keeps AutoGraph away from a function. It rewrites none here."""
    return do_not_convert if func is None else func


@declare(ignores="level alsologtostdout")
def set_verbosity(level: int, alsologtostdout: bool = False) -> None:
    """Chooses how much AutoGraph logs. It has nothing to report here."""


class Defun:
    """Decorates a function of tensors, which may have a gradient function of its own."""

    @declare(ignores="func_name out_names shape_func noinline compiled separate_compiled_gradients")
    def __init__(
        self,
        *input_types: Any,
        func_name: str | None = None,
        grad_func: Any = None,
        python_grad_func: Any = None,
        out_names: Any = None,
        shape_func: Any = None,
        noinline: bool | None = None,
        compiled: bool | None = None,
        separate_compiled_gradients: bool | None = None,
    ) -> None:
        self._types, self._rule = input_types, python_grad_func
        if grad_func:
            self._rule = lambda op, *incoming: grad_func(*op.inputs, *incoming)

    def __call__(self, func: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(func)
        def call(*arguments: Any, name: str | None = None) -> Any:
            kinds = self._types or [None] * len(arguments)
            inputs = [convert_to_tensor(x, kind) for x, kind in zip(arguments, kinds, strict=True)]
            outputs = [convert_to_tensor(y) for y in nest.flatten(func(*inputs))]
            if self._rule:
                outputs = self._with_rule(inputs, outputs, name)
            return outputs[0] if len(outputs) == 1 else tuple(outputs)

        return call

    def _with_rule(self, inputs: list[Tensor], outputs: list[Tensor], name: Any) -> list[Tensor]:
        count, seen = len(outputs), types.SimpleNamespace(inputs=inputs, outputs=outputs)

        def rule(op: Operation, *incoming: Any) -> list[Any]:
            return [*[None] * count, *nest.flatten(self._rule(seen, *incoming[:count]))]

        passed = ordering.identity_n([*outputs, *inputs], name)
        passed[0].op.gradient = rule
        return passed[:count]
