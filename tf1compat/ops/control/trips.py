"""How many trips a while loop will make. To be differentiated, it must become a scan."""

from __future__ import annotations

from typing import Any

import jax

from tf1compat.graph.evaluation import Evaluator
from tf1compat.graph.folding import fold, is_concrete
from tf1compat.graph.nodes import Block, Tensor

Captured = dict[Tensor, Any]
_MOST_COUNTED_TRIPS = 100_000


def count_trips(
    run: Evaluator, test: Block, body: Block, values: list[Any], captured: Captured
) -> Any:
    """A number or a symbolic size, or None if data decides."""
    trips = _Counters(run, test, body, values, captured).trips(test.results[0])
    given = [*values, *captured.values()]
    sizes = [getattr(x, "size", 0) for x in given]
    sizes += [item for x in given if is_concrete(x) and x.dtype == object for item in x.flat]
    if trips is not None or any(map(jax.export.is_symbolic_dim, sizes)):
        return trips
    return _followed(test, body, values, captured)


def _source(tensor: Tensor) -> Tensor:
    return (
        _source(tensor.op.inputs[0]) if tensor.op.type == "Identity" and tensor.op.block else tensor
    )


class _Counters:
    """The usual loop, whose counters go up in equal steps until one reaches its limit."""

    def __init__(
        self, run: Evaluator, test: Block, body: Block, values: list[Any], captured: Captured
    ) -> None:
        self.run, self.test, self.body, self.values, self.captured = (
            run,
            test,
            body,
            values,
            captured,
        )

    def trips(self, going: Tensor) -> Any:
        op = _source(going).op
        if op.type == "LogicalAnd" and op.block:
            counts = [self.trips(part) for part in op.inputs]
            return None if None in counts else jax.core.min_dim(*counts)
        if op.type not in ("Less", "LessEqual") or _source(op.inputs[0]) not in self.test.params:
            return None
        place = self.test.params.index(_source(op.inputs[0]))
        following = _source(self.body.results[place]).op
        if following.type not in ("Add", "AddV2") or not op.inputs[0].dtype.is_integer:
            return None
        if _source(following.inputs[0]) is not self.body.params[place]:
            return None
        numbers = self.values[place], self._fixed(op.inputs[1]), self._fixed(following.inputs[1])
        if not all(is_concrete(x) and x.size == 1 for x in numbers):
            return None
        start, limit, step = (x.item() for x in numbers)
        if type(step) is not int or step < 1:
            return None
        return jax.core.max_dim((limit + (op.type == "LessEqual") - start + step - 1) // step, 0)

    def _fixed(self, tensor: Tensor) -> Any:
        """The value of a tensor that is the same in all trips, if tracing knows it."""
        if tensor in self.captured:
            return self.captured[tensor]
        rule = tensor.op.definition
        if not (rule.is_literal or rule.on_sizes or rule.shape_only):
            return None
        inputs = [self._fixed(each) for each in tensor.op.inputs]
        if not all(hasattr(x, "shape") if rule.shape_only else is_concrete(x) for x in inputs):
            return None
        return self.run.compute(tensor.op, inputs)[tensor.value_index]


def _followed(test: Block, body: Block, values: list[Any], captured: Captured) -> int | None:
    """Follow the loop's counters in NumPy, if they alone decide when it ends."""
    outer = {t: value if hasattr(value, "shape") else None for t, value in captured.items()}
    shaped = [jax.ShapeDtypeStruct(getattr(v, "array_shape", v.shape), bool) for v in values]
    values = [v if is_concrete(v) and v.size == 1 else like for v, like in zip(values, shaped)]
    for trips in range(_MOST_COUNTED_TRIPS):
        going = fold(test.results[0], outer | dict(zip(test.params, values)))
        if not going:
            return None if going is None else trips
        known = outer | dict(zip(body.params, values))
        found = [fold(t, known) if is_concrete(v) else None for t, v in zip(body.results, values)]
        values = [like if value is None else value for value, like in zip(found, shaped)]
    return None
