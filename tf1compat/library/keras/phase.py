"""Keras's state for each graph: whether it is training, and the session that holds its weights."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import is_tensor
from tf1compat.graph.folding import constant_value
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import (
    get_default_graph,
    get_default_session,
    init_scope,
    name_scope,
    reset_default_graph,
)
from tf1compat.library.variables.variable import Variable
from tf1compat.ops.arrays import sources
from tf1compat.ops.control import branches
from tf1compat.ops.math import elementwise
from tf1compat.ops.variables.state import is_variable_initialized
from tf1compat.runtime.session import Session


class _State:
    def __init__(self) -> None:
        self.phase: Any = None
        self.session: Any = None
        self.tracked: set[Variable] = set()
        self.unchecked: list[Variable] = []  # Keras variables that may still need initializing.


def _state() -> _State:
    return get_default_graph().attachment(_State)


def fixed_phase() -> Any:
    """The value given to `set_learning_phase`, if any."""
    return None if is_tensor(_state().phase) else _state().phase


def learning_phase() -> Any:
    """The flag that says whether layers are training: a tensor, unless it was fixed."""
    if _state().phase is None:
        with name_scope(""), init_scope():
            _state().phase = sources.placeholder_with_default(False, (), "keras_learning_phase")
    return _state().phase


def set_learning_phase(value: Any) -> None:
    """Fix the learning phase at 0 or 1 for the layers that are called from now on."""
    if value not in (0, 1):
        raise ValueError("Expected learning phase to be 0 or 1.")
    _state().phase = value


@contextlib.contextmanager
def learning_phase_scope(value: Any) -> Iterator[None]:
    """Fix the learning phase for the layers that are called inside."""
    before = _state().phase
    set_learning_phase(value)
    try:
        yield
    finally:
        _state().phase = before


def resolved(training: Any) -> Any:
    """A Python bool if the flag is known, or else a boolean tensor. None is the learning phase."""
    training = learning_phase() if training is None else training
    if not is_tensor(training):
        return bool(training)
    if (known := constant_value(training) if isinstance(training, Tensor) else None) is not None:
        return bool(known)
    is_boolean = training.dtype.base_dtype is dtypes.bool
    return training if is_boolean else elementwise.cast(training, dtypes.bool)


def switch(training: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    training = resolved(training)
    if isinstance(training, bool):
        return then() if training else otherwise()
    return branches.cond(training, then, otherwise)


def track(variable: Variable) -> Variable:
    state = variable.graph.attachment(_State)
    if variable not in state.tracked:
        state.tracked.add(variable)
        state.unchecked.append(variable)
    return variable


def get_session() -> Any:
    """The default session or Keras's own, with every Keras variable initialized."""
    state = _state()
    session = get_default_session() or state.session
    if session is None:
        session = state.session = Session()
    variables, state.unchecked = state.unchecked, []
    if variables:
        ready = session.run([*map(is_variable_initialized, variables)])
        session.run([v.initializer for v, is_ready in zip(variables, ready) if not is_ready])
    return session


def batch_set_value(tuples: Any) -> None:
    """Give each variable its value, from pairs of the two."""
    if pairs := list(tuples):
        with pairs[0][0].graph.as_default():
            feeds = {variable.initializer.inputs[1]: value for variable, value in pairs}
            get_session().run([variable.initializer for variable, _ in pairs], feeds)


def set_session(session: Any) -> None:
    """Make Keras keep its weights in this session."""
    session.graph.attachment(_State).session = session


def clear_session() -> None:
    """Start again with an empty graph."""
    reset_default_graph()
    learning_phase()  # TensorFlow makes it here, which shifts the seeds of later ops.
