"""Holding a hand-written port to the graph: its tensors, then its gradients, then its updates."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from tf1compat.errors import SourceLine
from tf1compat.graph.nodes import Operation, Tensor, ancestors
from tf1compat.migrate import causes, trees
from tf1compat.migrate.bridge import MigrationError, current_value, dense, session_or_default
from tf1compat.migrate.export.shipped.arrays import flatten, nest
from tf1compat.ops.derivatives import gradients
from tf1compat.runtime.plan import Plan
from tf1compat.runtime.session import held_value, twin

_STEPS = 3
_FAINT = 1e-6  # Gradients this much smaller bring out an optimizer's epsilon.


@dataclass
class Difference:
    kind: str  # tensor, gradient or update
    name: str
    expected: np.ndarray
    found: np.ndarray
    source: SourceLine
    cause: str = ""
    occasion: str = ""

    @property
    def error(self) -> float:
        """The largest absolute error. It is infinite if the shapes differ."""
        if self.found.shape != self.expected.shape:
            return np.inf
        return float(np.abs(self.found.astype(complex) - self.expected).max())

    def __str__(self) -> str:
        what = f"The {self.kind}{'' if self.kind == 'tensor' else ' of'} '{self.name}'"
        largest = np.abs(self.expected.astype(complex)).max(initial=0)
        how = f"by {self.error:.3g}, in values of up to {largest:.3g}"
        if self.found.shape != self.expected.shape:
            how = f"in shape: it is {self.found.shape}, and the graph's is {self.expected.shape}"
        return f"{what} differs{self.occasion} {how}.\n  {self.source}\n{self.cause}".rstrip()


@dataclass
class Report:
    difference: Difference | None  # The first one.
    compared: dict[str, int]

    @property
    def matches(self) -> bool:
        return self.difference is None

    def __str__(self) -> str:
        counts = ", ".join(f"{n} {kind}{'s' * (n != 1)}" for kind, n in self.compared.items())
        return f"The port matches the graph: {counts}." if self.matches else str(self.difference)


class _Comparison:
    def __init__(self, port: Any, feeds: Mapping[Any, Any], session: Any, tolerance: float) -> None:
        self.session, self.graph, self.tolerance = session, session.graph, tolerance
        self.feeds = {self.graph.as_graph_element(key): value for key, value in feeds.items()}
        inputs = [np.asarray(value, tensor.dtype.numpy) for tensor, value in self.feeds.items()]
        self.port = lambda params: self._by_tensor(port(params, *inputs))
        variables = [variable.op for variable in self.graph.get_collection("variables")]
        self.kinds = trees.collections_of(
            v for v in variables if held_value(session, v) is not None
        )
        self.params = self._params(session)
        self.compared: dict[str, int] = {}

    def _params(self, session: Any) -> trees.Tree:
        found = (variable for variable, kind in self.kinds.items() if kind == "params")
        return nest({variable.name: current_value(session, variable) for variable in found})

    def _by_tensor(self, results: Any) -> dict[Tensor, Any]:
        if not isinstance(results, Mapping) or not results:
            raise MigrationError(
                "The port must return a dict from tensors, or their names, to arrays."
            )
        keys = (f"{key}:0" if isinstance(key, str) and ":" not in key else key for key in results)
        return dict(zip(map(self.graph.as_graph_element, keys), results.values()))

    def is_close(self, found: Any, expected: np.ndarray, floor: Any = None) -> bool:
        """Without a `floor`, the error is measured against the largest value."""
        if np.shape(found) != expected.shape:
            return False
        found, expected = np.asarray(found).astype(complex), expected.astype(complex)
        largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        floor = self.tolerance * largest if floor is None else floor
        return bool(np.isclose(found, expected, self.tolerance, floor, equal_nan=True).all())

    def _count(self, kind: str) -> None:
        self.compared[kind] = self.compared.get(kind, 0) + 1

    def tensors(self) -> Iterator[Difference]:
        found = self.port(self.params)
        ordered = sorted(found, key=lambda tensor: tensor.op.id)
        for tensor, expected in zip(ordered, twin(self.session).run(ordered, self.feeds)):
            self._count("tensor")
            if not self.is_close(found[tensor], expected := np.asarray(expected)):
                agreed = [*ordered[: ordered.index(tensor)], *self.feeds]
                suspects = Plan([tensor], [], agreed).ops
                cause = causes.of_tensor(self, tensor, suspects, found[tensor], expected)
                value = np.asarray(found[tensor])
                yield Difference("tensor", tensor.name, expected, value, tensor.op.source, cause)

    def _gradients_of(self, loss: Tensor) -> dict[Operation, Any]:
        """Those that the program has built, so that the graph need not change."""
        built = [d for d in self.graph.attachment(gradients.Derivations) if d.ys == [loss]]
        found = {x.op: g for d in built for x in d.xs for g in d.terms[x] if x.op in self.kinds}
        if not found:
            weights = [op for op, kind in self.kinds.items() if kind == "params"]
            with self.graph.as_default():
                found = dict(
                    zip(weights, gradients.gradients(loss, [op.outputs[0] for op in weights]))
                )
        return {op: g for op, g in found.items() if g is not None and self.kinds[op] == "params"}

    def gradients(self, loss: Tensor) -> Iterator[Difference]:
        if loss not in self.port(self.params):
            raise MigrationError(f"To compare gradients, the port must return '{loss.name}' too.")
        found = flatten(jax.grad(lambda params: self.port(params)[loss].sum())(self.params))
        tensors = self._gradients_of(loss)
        values = [*map(dense, twin(self.session).run([*tensors.values()], self.feeds))]
        # A gradient that is zero but for rounding is measured against the others.
        noise = 1e-6 * max((np.abs(value).max(initial=0) for value in values), default=0)
        for variable, expected in sorted(zip(tensors, values), key=lambda pair: -pair[0].id):
            self._count("gradient")
            value = np.asarray(found[variable.name])
            if not self.is_close(value, expected) and not self.is_close(value, expected, noise):
                cause = causes.of_gradient(
                    [op for op in ancestors([loss.op]) if op.id > variable.id]
                )
                yield Difference("gradient", variable.name, expected, value, variable.source, cause)

    def updates(self, loss: Tensor, train_op: Any, optimizer: Any) -> Iterator[Difference]:
        """Both optimizers start afresh and get the graph's gradients, so only they can differ."""
        tensors, step = self._gradients_of(loss), self.graph.as_graph_element(train_op)
        behind = ancestors([getattr(step, "op", step)])
        writers = {variable: op for op in behind for variable in op.written_variables()[:1]}
        slots = [op.initializer for op, kind in self.kinds.items() if kind == "slots"]
        for scale in (1, _FAINT):
            session, state = twin(self.session), optimizer.init(self.params)
            session.run(slots)
            for number in range(1, _STEPS + 1):
                params, given = (
                    self._params(session),
                    twin(session).run([*tensors.values()], self.feeds),
                )
                given = [
                    g._replace(values=g.values * scale) if hasattr(g, "values") else g * scale
                    for g in given
                ]
                fed = {
                    getattr(t, "values", t): getattr(g, "values", g)
                    for t, g in zip(tensors.values(), given)
                }
                session.run(step, self.feeds | fed)
                before, after = flatten(params), flatten(self._params(session))
                grads = {name: np.zeros_like(x) for name, x in before.items()}
                grads |= {variable.name: dense(g) for variable, g in zip(tensors, given)}
                changes, state = optimizer.update(nest(grads), state, params)
                for variable in (variable for variable in tensors if variable in writers):
                    self._count("update")
                    name, writer = variable.name, writers[variable]
                    found, expected = np.asarray(flatten(changes)[name]), after[name] - before[name]
                    rounding = 2 * np.spacing(np.maximum(abs(before[name]), abs(after[name])))
                    if not self.is_close(found, expected, rounding + 1e-6 * np.abs(expected).max()):
                        facts = number, scale == 1, session, optimizer.init(self.params)
                        cause = causes.of_update(writer, found, expected, *facts)
                        occasion = f" in step {number}" + f" with gradients times {scale}" * (
                            scale != 1
                        )
                        yield Difference(
                            "update", name, expected, found, writer.source, cause, occasion
                        )


def compare(
    port: Callable[..., Mapping[Any, Any]],
    feed_dict: Mapping[Any, Any],
    session: Any = None,
    *,
    loss: Any = None,
    train_op: Any = None,
    optimizer: Any = None,
    tolerance: float = 1e-4,
) -> Report:
    """Find the first place where `port(params, *fed values)` differs from the graph.

    The port returns a dict from tensors of the graph, or their names, to its own values. With
    `loss`, which must be one of them, gradients are compared too. With `train_op` and an Optax
    `optimizer` as well, so are updates. The session's variables stay as they are.
    """
    if (train_op is None) != (optimizer is None) or (train_op is not None and loss is None):
        raise MigrationError("To compare updates, pass all of loss, train_op and optimizer.")
    check = _Comparison(port, feed_dict, session_or_default(session), tolerance)
    first = next(check.tensors(), None)
    if first is None and loss is not None:
        loss = check.graph.as_graph_element(loss)
        first = next(check.gradients(loss), None)
    if first is None and optimizer is not None:
        first = next(check.updates(loss, train_op, optimizer), None)
    return Report(first, check.compared)
