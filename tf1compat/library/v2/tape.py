"""tf.GradientTape: tf.gradients through the ops that were built while the tape was open."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import Any, Self

from tf1compat.errors import unsupported
from tf1compat.graph import nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Operation, Tensor, ancestors
from tf1compat.graph.scopes import get_default_graph
from tf1compat.library.tensors import jacobians
from tf1compat.library.variables.variable import Variable, trainable_variables
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.control import ordering
from tf1compat.ops.derivatives.gradients import UnconnectedGradients, custom_gradient, gradients


def _source(x: Any) -> Tensor:
    if not isinstance(x, Tensor | Variable):
        raise ValueError(f"A tape follows tensors and variables, and not {x!r}.")
    return x.handle if isinstance(x, Variable) else x


class GradientTape:
    """Differentiates what is built inside its `with` block, for the tensors that it watches."""

    def __init__(self, persistent: bool = False, watch_accessed_variables: bool = True) -> None:
        self._persistent, self._watches_variables = persistent, watch_accessed_variables
        self._spans: list[list[float]] = []  # Ops are numbered, so a stretch of them is two ids.
        self._watched: list[Any] = []
        self._is_spent = False

    @property
    def _is_recording(self) -> bool:
        return bool(self._spans) and self._spans[-1][1] == math.inf

    def __enter__(self) -> Self:
        if self._is_recording:
            raise ValueError("Tape is already recording.")
        self._graph = get_default_graph()
        self._spans.append([self._graph.version, math.inf])
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_recording:
            self._spans[-1][1] = self._graph.version

    @contextlib.contextmanager
    def stop_recording(self) -> Iterator[None]:
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    def reset(self) -> None:
        self._spans, self._watched, self._is_spent = [], [], False
        self.__enter__()

    def watch(self, tensor: Any) -> None:
        self._watched += [x for x in nest.flatten(tensor) if _source(x) is not None]

    def _has(self, op: Operation) -> bool:
        return any(start < op.id <= end for start, end in self._spans)

    def watched_variables(self) -> tuple[Variable, ...]:
        ops = filter(self._has, self._graph.get_operations())
        read = {tensor.variable for op in ops for tensor in op.inputs}
        accessed = [v for v in trainable_variables() if self._watches_variables and v.op in read]
        asked = [x for x in self._watched if isinstance(x, Variable)]
        return tuple(dict.fromkeys(accessed + asked))

    def _trace(self, ys: list[Tensor]) -> tuple[set[Tensor], list[Tensor]]:
        """The tensors that the tape followed on the way to `ys`, and those that it missed."""
        if self._is_spent:
            raise RuntimeError("GradientTape.gradient can only be called once, unless persistent.")
        if not self._persistent:
            self._is_spent = True
            self.__exit__()
        followed, missed = {*map(_source, [*self._watched, *self.watched_variables()])}, []
        for op in ancestors([y.op for y in ys]):
            is_view = op.outputs and op.outputs[0].variable  # It stands for a variable.
            if (self._has(op) or is_view) and not followed.isdisjoint(op.inputs):
                followed.update(op.outputs)
            else:
                missed += op.outputs
        return followed, missed

    def gradient(
        self,
        target: Any,
        sources: Any,
        output_gradients: Any = None,
        unconnected_gradients: str = UnconnectedGradients.NONE,
    ) -> Any:
        ys = [convert_to_tensor(y) for y in nest.flatten(target)]
        followed, missed = self._trace(ys)
        xs = [_source(x) for x in nest.flatten(sources)]
        seeds = None if output_gradients is None else nest.flatten(output_gradients)
        known = [x for x in xs if x in followed]
        found = dict(zip(known, gradients(ys, known, seeds, stop_gradients=missed)))
        results = [found.get(x) for x in xs]
        if unconnected_gradients == UnconnectedGradients.ZERO:
            results = [_zeros_for(x) if g is None else g for x, g in zip(xs, results)]
        return nest.pack_sequence_as(sources, results)

    def _whole(self, of: Callable[..., Any], target: Tensor, sources: Any, absent: str) -> Any:
        """Jacobians know no tape, so it must have seen every way from a source to the target."""
        followed, missed = self._trace([target])

        def each(x: Any) -> Any:
            is_seen = _source(x) in followed and target in followed
            if not is_seen and absent == UnconnectedGradients.NONE:
                return None
            beyond = ancestors([tensor.op for tensor in missed])
            if not is_seen or any(_source(x) in op.inputs for op in beyond):
                raise unsupported("a Jacobian along ops that the tape did not record")
            return of(target, x)

        return nest.map_structure(each, sources)

    def jacobian(
        self,
        target: Tensor,
        sources: Any,
        unconnected_gradients: str = UnconnectedGradients.NONE,
        parallel_iterations: Any = None,
        experimental_use_pfor: bool = True,
    ) -> Any:
        return self._whole(jacobians.jacobian, target, sources, unconnected_gradients)

    def batch_jacobian(
        self,
        target: Tensor,
        source: Tensor,
        unconnected_gradients: str = UnconnectedGradients.NONE,
        parallel_iterations: Any = None,
        experimental_use_pfor: bool = True,
    ) -> Any:
        return self._whole(jacobians.batch_jacobian, target, source, unconnected_gradients)


def _zeros_for(x: Tensor) -> Tensor:
    return sources.zeros(shaping.shape(x), x.value_dtype)


def grad_pass_through(f: Callable[..., Any]) -> Callable[..., Any]:
    """`f`, with the gradient of the identity."""

    def forward(*inputs: Tensor) -> Any:
        return f(*map(ordering.stop_gradient, inputs)), _unchanged

    return custom_gradient(forward)


def _unchanged(*incoming: Tensor, variables: Any = None) -> Any:
    return incoming if variables is None else (incoming, [None] * len(variables))
