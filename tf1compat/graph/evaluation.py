"""What kernels may ask of whoever runs them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, Protocol, TypeGuard, cast

import numpy as np

from tf1compat.errors import InvalidArgumentError, OpError
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.graph.registry import Array


class Untraceable(Exception):
    """Raised by an op with blocks that cannot be compiled whole. The host then drives it."""

    def __init__(self, op: Operation) -> None:
        self.op = op


class Ref(Protocol):
    """A variable, or an op's private state. Writes have no effect once a check has failed."""

    @property
    def initialized(self) -> bool: ...

    def read(self) -> Array: ...

    def write(self, value: Array) -> None: ...

    def scatter(self, index: Any, updates: Array, how: str = "set") -> None:
        """Change `variable[index]` in place. `how` names a method of JAX's `array.at[index]`."""


class Evaluator(Protocol):
    tracing: bool  # False on the host.
    differentiating: bool  # True under jax.vjp.

    def call(
        self, block: Block, params: Sequence[Any], captured: Mapping[Tensor, Any]
    ) -> list[Any]:
        """Run a block: inline in a trace, and as compiled stages on the host."""

    def compute(self, op: Operation, inputs: list[Any]) -> list[Any]:
        """Call an op's kernel."""

    def own(self, op: Operation) -> Ref:
        """The state of an op that declares `initial_state`."""

    def pull_back(self, op: Operation, inputs: Sequence[Any], cotangents: Sequence[Any]) -> Any:
        """Evaluate a gradient op."""


class HostEvaluator(Evaluator, Protocol):
    """What an op gets that runs only on the host."""

    @property
    def session(self) -> Any:
        """Has `closed`, an Event, and `on_close`, a list of callbacks."""

    deadline: float | None  # On the clock of time.monotonic.

    is_replay: bool  # A gradient is running the op again.
    is_repeatable: bool  # This is a replay, or there may be one.
    unfinished: ExitStack  # What must end before the run returns.

    def check_time(self) -> None:
        """For each trip of a loop. Raises if the run should end."""

    def resource(self, key: Any, make: Callable[[], Any]) -> Any:
        """The session's one object for `key`: a queue, a table, an iterator."""

    def detached(self) -> HostEvaluator:
        """An evaluator in the same session, for use after this run or from another thread."""


class Tracer(Evaluator, Protocol):
    """An evaluator that is tracing. It carries effects through JAX's control flow."""

    order: int  # How many derivatives are being taken, or 0 if that is not known.

    def unwatched(self) -> Tracer:
        """This one, with loops that run to their end whatever happens."""

    def effects(self, op: Operation) -> Any:
        """A pytree of all that the op's blocks may change."""

    def fork(self, op: Operation, effects: Any) -> Tracer: ...

    def adopt(self, op: Operation, effects: Any) -> None: ...

    def repeat(self, op: Operation, trip: Callable[[Any], Any], start: Any) -> Any:
        """lax.while_loop over (going on, (values, effects)), which a timeout or Ctrl-C ends."""

    def healthy(self) -> Array:
        """Whether no check has failed so far."""


def is_tracing(run: Evaluator) -> TypeGuard[Tracer]:
    return run.tracing


def as_host(run: Evaluator) -> HostEvaluator:
    """For a kernel that runs on both, once it knows that it is not being traced."""
    assert not run.tracing
    return cast(HostEvaluator, run)


class _Current(threading.local):
    trace: Any = None


current = _Current()


def require(
    ok: Array,
    message: str | Callable[..., str],
    *details: Array,
    error: type[OpError] = InvalidArgumentError,
) -> None:
    """Fail the run unless the scalar `ok` holds, also from inside compiled code.

    `message` is a format string or a function, and receives the scalar `details`.
    """
    describe = message.format if isinstance(message, str) else message
    if not isinstance(ok, int | np.bool_ | np.ndarray) and current.trace is not None:
        current.trace.check(ok, error, describe, details)
    elif not ok:
        raise error.of(describe(*(np.asarray(detail)[()] for detail in details)))
