"""Both ways across: a graph as a JAX function, and a JAX function as an op."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from tf1compat.graph import dtypes, nest, shapes
from tf1compat.graph.build import convert_to_tensor, record
from tf1compat.graph.evaluation import Untraceable
from tf1compat.graph.folding import typed
from tf1compat.graph.nodes import Operation, Tensor, with_inner_ops
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import get_default_session
from tf1compat.graph.shapes import Dims
from tf1compat.migrate import trees
from tf1compat.migrate.draws import DRAWS
from tf1compat.migrate.export.shipped.arrays import flatten
from tf1compat.migrate.trees import Tree
from tf1compat.runtime import staging
from tf1compat.runtime.evaluator import Env
from tf1compat.runtime.plan import Plan
from tf1compat.runtime.session import Session, held_value
from tf1compat.runtime.state import initialized
from tf1compat.runtime.trace import Trace

# For unknown dimensions. The first two divide by every number up to eight, and the others are for
# functions that take no more than some table holds.
_TRIAL_SIZES = (840, 1680, 24, 8, 3, 2)


class MigrationError(ValueError):
    """Something that cannot be carried over to JAX."""

    @classmethod
    def at(cls, op: Operation, problem: str) -> MigrationError:
        return cls(f"{op.type} '{op.name}' {problem}\n  {op.source}")


def session_or_default(session: Any) -> Any:
    session = session or get_default_session()
    if session is None:
        raise MigrationError("Pass the session that holds the variables, or make it the default.")
    while not isinstance(session, Session):  # A monitored session wraps a plain one.
        session = session._tf_sess()
    return session


def current_value(session: Any, variable: Operation) -> np.ndarray:
    return np.array(initialized(held_value(session, variable), variable))


def dense(gradient: Any) -> np.ndarray:
    """A fetched value as an array, also if it is an IndexedSlicesValue."""
    if not hasattr(gradient, "dense_shape"):
        return np.asarray(gradient)
    whole = np.zeros(gradient.dense_shape, gradient.values.dtype)
    np.add.at(whole, gradient.indices, gradient.values)
    return whole


def _concrete_tensors(plan: Plan) -> set[Tensor]:
    """The tensors that decide shapes. Refuses a plan that needs more than one trace."""
    demanded: set[Tensor] = set()
    for op in plan.ops:
        if op.type.startswith("Placeholder") and not op.inputs:
            raise MigrationError.at(op, "is needed. List it among the feeds.")
        is_foreign = any(
            i.definition.initial_state and i.type not in DRAWS for i in with_inner_ops([op])
        )
        if is_foreign or (
            not plan.is_inert(op) and op.type not in DRAWS and staging.needs_host(op)
        ):
            raise MigrationError.at(op, "cannot be traced. List its output among the feeds.")
    for op in reversed(plan.ops):
        demanded.update(staging.static_inputs(op))
        if not demanded.isdisjoint(op.outputs) and not op.definition.shape_only:
            demanded.update(op.inputs)
    for tensor in demanded & plan.aliases.keys():
        raise MigrationError.at(tensor.op, "decides a shape. List it among the feeds.")
    return demanded


class _KeyedTrace(Trace):
    """Follows JAX's ways: a random op's state is a key, and a bad index raises nothing."""

    def compute(self, op: Operation, inputs: list[Any], exact: bool = False) -> list[Any]:
        if op.type not in DRAWS:
            return super().compute(op, inputs, exact)
        self.state[op], key = jax.random.split(self.state[op])
        return typed(op, DRAWS[op.type](key, op, *inputs), jnp)

    def check(self, *_: Any) -> None:
        pass


class GraphFunction:
    """Some fetches as a pure function of the variables and the feeds. See `to_jax`."""

    def __init__(self, fetches: Any, feeds: Sequence[Any], session: Any) -> None:
        graph = session.graph
        self._fetches = nest.map_structure(graph.as_graph_element, fetches)
        self._feeds = nest.map_structure(graph.as_graph_element, list(feeds))
        flat = nest.flatten(self._fetches)
        tensors = [x for x in flat if isinstance(x, Tensor)]
        targets = [x for x in flat if isinstance(x, Operation)]
        self._plan = plan = Plan(tensors, targets, nest.flatten(self._feeds))
        self._concrete = _concrete_tensors(plan)
        changed = dict.fromkeys(key for op in plan.ops for key in op.written_state())
        self._random = [op for op in changed if op.definition.initial_state]
        self._collections = trees.collections_of(set(plan.aliases.values()))
        self._captured = {op: current_value(session, op) for op in self._collections}

    def tree(self, values: dict[Operation, Array] | None = None) -> Tree:
        named = {op.name: (values or self._captured)[op] for op in self._collections}
        return trees.grouped(named, {op.name: kind for op, kind in self._collections.items()})

    def __call__(self, variables: Tree, *inputs: Any, key: Array = None) -> Any:
        return self.step(variables, *inputs, key=key)[0]

    def step(self, variables: Tree, *inputs: Any, key: Array = None) -> tuple[Any, Tree]:
        """The fetches, and the variables as the run leaves them."""
        if len(inputs) != len(self._feeds):
            raise TypeError(f"Expected {len(self._feeds)} inputs, but got {len(inputs)}.")
        plan, state = self._plan, self._state(variables)
        given = zip(nest.flatten(self._feeds), nest.flatten_up_to(self._feeds, list(inputs)))
        with warnings.catch_warnings():  # Without 64 bits, int64 is int32, as anywhere in JAX.
            warnings.filterwarnings("ignore", "Explicitly requested dtype")
            state = {op: jnp.asarray(x, op.attrs["dtype"].numpy) for op, x in state.items()}
            fed = {tensor: self._fed(tensor, value) for tensor, value in given}
            trace, env = self._evaluated(state | self._keys(key), fed)
        found = [
            jnp.asarray(trace.value(x, plan, env)) if isinstance(x, Tensor) else None
            for x in nest.flatten(self._fetches)
        ]
        return nest.pack_sequence_as(self._fetches, found), self.tree(trace.state)

    def _evaluated(self, state: dict[Operation, Array], fed: Env) -> tuple[Trace, Env]:
        """So that jax.grad works, if it can: a loop that data ends has no reverse mode."""
        plan, taped = self._plan, staging.taped_by(self._plan, self._plan.ops)
        segment = staging.Segment(plan, plan.ops, concrete=self._concrete, taped=taped)
        for differentiating in (True, False):
            trace, env = _KeyedTrace(dict(state), differentiating), dict(fed)
            try:
                trace.evaluate(segment, env)
                return trace, env
            except Untraceable as error:
                failure = error
        problem = "cannot be traced. Its shapes may change, or depend on data."
        raise MigrationError.at(failure.op, problem) from failure.__cause__

    def _state(self, variables: Tree) -> dict[Operation, Array]:
        if unknown := set(variables) - set(trees.COLLECTIONS):
            raise TypeError(f"Pass {{'params': ...}}: {sorted(unknown)} are not collections.")
        given = {kind: flatten(tree) for kind, tree in variables.items()}
        state = dict(self._captured)
        for op, kind in self._collections.items():
            if kind in given and op.name not in given[kind]:
                raise TypeError(f"'{kind}' lacks the variable '{op.name}'.")
            state[op] = given[kind][op.name] if kind in given else state[op]
        return state

    def _keys(self, key: Array) -> dict[Operation, Array]:
        if not self._random:
            return {}
        if key is None:
            raise MigrationError.at(self._random[0], "is random. Pass `key=jax.random.key(...)`.")
        return dict(zip(self._random, jax.random.split(key, len(self._random))))

    def _fed(self, tensor: Tensor, value: Any) -> Array:
        if tensor in self._concrete and isinstance(value, jax.core.Tracer):
            raise MigrationError.at(tensor.op, "decides a shape. Make it static under jax.jit.")
        value = (np if tensor in self._concrete else jnp).asarray(value, tensor.dtype.numpy)
        if not shapes.compatible(value.shape, tensor.dims):
            raise ValueError(f"Cannot feed a value of shape {value.shape} to {tensor}.")
        return value


def to_jax(fetches: Any, feeds: Any, session: Any = None) -> tuple[GraphFunction, Tree]:
    """`function, variables`, where `function(variables, *inputs, key=None)` gives the fetches.

    `variables` has the session's values under `params`, `state` and `slots`. A collection that a
    call leaves out keeps those values. `function.step` also returns the changed variables.
    """
    feeds = list(feeds) if isinstance(feeds, list | tuple | dict) else [feeds]
    function = GraphFunction(fetches, feeds, session_or_default(session))
    return function, jax.tree.map(jnp.asarray, function.tree())


def _call(*inputs: Array, function: Callable[..., Any]) -> list[Array]:
    """The function sees JAX's usual types, unless it is given doubles."""
    wide = any(x.dtype in (np.float64, np.complex128) for x in inputs)
    with jax.enable_x64(wide):
        kinds = [jax.dtypes.canonicalize_dtype(x.dtype) for x in inputs]
    narrowed = [x.astype(kind) for x, kind in zip(inputs, kinds)]
    with jax.enable_x64(wide):
        return jax.tree.leaves(function(*narrowed))


define("JaxFunction", _call, lambda *_, dims: list(dims))


def from_jax(fn: Callable[..., Any], inputs: Any, name: str | None = None) -> Any:
    """`fn(*inputs)` as tensors. Each input is a tensor or a variable, or a structure of them."""
    inputs = list(inputs) if isinstance(inputs, list | tuple) else [inputs]
    tensors = [convert_to_tensor(item) for item in nest.flatten(inputs)]
    for tensor in tensors:
        if tensor.dims is None or tensor.dtype.on_host:
            raise MigrationError(f"from_jax needs numbers of a known rank, but got {tensor}.")
    structures: list[Any] = []

    def function(*arrays: Array) -> Any:
        result = fn(*nest.pack_sequence_as(inputs, arrays))
        structures[:] = [jax.tree.structure(result)]
        return result

    def trial(size: int) -> list[Any]:
        filled = (tuple(size if n is None else n for n in t.dims or ()) for t in tensors)
        blanks = [jax.ShapeDtypeStruct(dims, t.dtype.numpy) for dims, t in zip(filled, tensors)]
        with jax.enable_x64(True):
            return jax.eval_shape(lambda *arrays: _call(*arrays, function=function), *blanks)

    trials, failures = [], []
    for size in _TRIAL_SIZES if any(None in (t.dims or ()) for t in tensors) else _TRIAL_SIZES[:1]:
        try:
            trials.append(trial(size))
        except (TypeError, ValueError, IndexError, AssertionError) as failure:
            failures.append(failure)
    if not trials:
        raise failures[0]
    is_sure = len(trials) > 1 or not failures
    dims: list[Dims] = [
        functools.reduce(shapes.common, (x.shape for x in each))
        if is_sure
        else (None,) * each[0].ndim
        for each in zip(*trials)
    ]
    kinds = [dtypes.as_dtype(result.dtype) for result in trials[0]]
    op = record("JaxFunction", tensors, kinds, name, function=function, dims=tuple(dims))
    return jax.tree.unflatten(structures[0], op.outputs)
