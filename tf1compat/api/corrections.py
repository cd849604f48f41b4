"""Makes a public function count as many ops as TensorFlow's does. Graph seeds depend on that.

graph/counts.json has a correction for each form of call in which our own ops differ in number.
Only the public name is corrected. The function that our own code calls stays as it is.
"""

from __future__ import annotations

import functools
import inspect
import numbers
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tf1compat.api.contractions import ops_for_einsum
from tf1compat.graph import counts, nest
from tf1compat.graph.nodes import Operand, Tensor
from tf1compat.graph.scopes import graph_of
from tf1compat.ops.derivatives.gradient_counts import count_in_gradient


class Correction(NamedTuple):
    before: int  # Up to the call's first random op.
    after: int
    gradient: int
    gated_gradient: int


def form_of(signature: inspect.Signature, arguments: Any, keywords: Any) -> dict[str, Any]:
    """What about a call may decide its count, by parameter and aspect."""
    given = signature.bind_partial(*arguments, **keywords)
    given.apply_defaults()
    values = dict(given.arguments)
    for parameter in signature.parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            values.update(values.pop(parameter.name))
    return {f"{name}.{k}": v for name, value in values.items() for k, v in _aspects(value)}


def _aspects(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Operand) or hasattr(value, "components"):
        shape = value.shape  # type: ignore[union-attr]
        yield "kind", "tensor" if isinstance(value, Tensor) else type(value).__name__
        yield "known", shape.is_fully_defined()
        yield "rank", shape.ndims
        yield "unknowns", shape.ndims and shape.as_list().count(None)
        yield "dtype", value.dtype.base_dtype.name  # type: ignore[union-attr]
    elif isinstance(value, list | tuple):
        tensors = [x for x in value if isinstance(x, Operand)]
        yield "kind", "tensors" if tensors else "list"
        yield "known", all(x.shape.is_fully_defined() for x in tensors)  # type: ignore[attr-defined]
        yield "length", len(value)
        yield "unknowns", str([i for i, x in enumerate(value) if isinstance(x, Operand)])
    elif isinstance(value, bool | str | None):
        yield "kind", value
    elif isinstance(value, numbers.Real):
        yield "kind", "number"
        yield "value", int(value) if value in (-1, 0, 1, 2, 3) else None  # type: ignore[call-overload]
    else:
        yield "kind", "function" if callable(value) else "other"


def _nearest(table: dict[str, Any], form: dict[str, Any]) -> tuple[Correction, bool]:
    """The correction for the most similar recorded call, and whether it is sure to apply."""
    wanted = [form.get(aspect) for aspect in table["aspects"]]

    def distance(row: list[Any]) -> int:
        return sum(a != b for a, b in zip(row[0], wanted))

    row = min(table["forms"], key=distance)
    is_uniform = all(other[:2] == row[1][:2] for _, other in table["forms"])
    return Correction(*row[1]), is_uniform or distance(row) == 0


def corrected(function: Callable[..., Any], public_name: str) -> Callable[..., Any]:
    signature, table = inspect.signature(function), counts.recorded()["corrections"][public_name]

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        graph = graph_of([*arguments, *keywords.values()])
        try:
            correction, is_exact = _nearest(table, form_of(signature, arguments, keywords))
        except TypeError:  # The arguments are wrong, or of an earlier version.
            correction, is_exact = Correction(0, 0, 0, 0), False
        if not is_exact:
            counts.doubt(graph)
        first, version = graph.op_count, graph.version
        graph.op_count += correction.before
        result = function(*arguments, **keywords)
        graph.op_count += correction.after
        if public_name == "tf.einsum":
            graph.op_count = first + ops_for_einsum(*arguments)
        if correction.gradient or correction.gated_gradient:
            made = (x for x in nest.flatten(result) if isinstance(x, Tensor) and x.op.id > version)
            if output := [x for x in made if x.dtype.is_floating]:
                count_in_gradient(output[0], correction.gradient, correction.gated_gradient)
        return result

    # Pickle finds it as an attribute of the package.
    call.__module__, call.__qualname__ = "tf1compat", public_name.removeprefix("tf.")
    call.__signature__ = signature  # type: ignore[attr-defined]
    return call
