"""The choice among running a stage in NumPy, compiling it, and compiling it for padded sizes.

Each slower way is kept until it has cost as much as the compile that would end it.
"""

from __future__ import annotations

import collections
import threading
import weakref
from typing import Any

import numpy as np

from tf1compat.graph.nodes import with_inner_ops
from tf1compat.runtime import costs, placement
from tf1compat.runtime.executable import Executable, Job, StepFunction
from tf1compat.runtime.padding.family import Family
from tf1compat.runtime.padding.stage import PaddedCall
from tf1compat.runtime.staging import Segment
from tf1compat.runtime.symbolic import holds_sizes

_MOST_EXECUTABLES = 256  # Each holds megabytes, and dozens of the process's memory maps.
_MOST_EMPTY_ROWS = 1 << 16


class Program:
    """The executables of all the stages that have one structure.

    Old scripts build ops inside their loops. Each pass is a new plan, but seldom a new program.
    """

    def __init__(self, segment: Segment, transient: bool, is_erratic: bool) -> None:
        """`is_erratic` says that data decides some sizes, so shapes must recur to be compiled."""
        self._lock = threading.RLock()
        self.executables: dict[Any, Executable] = {}
        self.growth = 0.0  # Elements made for each element given, the last time.
        self.fresh, self._is_erratic = not (transient or is_erratic), is_erratic
        ops = segment.active
        inner = sum(1 for _ in with_inner_ops([op.primal for op in ops])) - len(ops)
        self._price = costs.COMPILE + costs.COMPILED_OP * (len(ops) + inner)
        self._overhead = costs.INTERPRETED_OP * (len(ops) + costs.TYPICAL_TRIPS * inner)
        # To trace a stage's JAX kernels for NumPy is most of the work of padding it.
        self._patience = 2 * self._price * all(op.definition.portable for op in ops)
        self._spent: dict[Any, float] = {}
        self._families: dict[Any, Family] = {}

    def step_for(self, job: Job) -> Executable | PaddedCall | None:
        """What runs the job, compiled now if that pays. None leaves it to NumPy."""
        with self._lock:
            if step := self.executables.get(job.key):  # Another thread was quicker.
                return step
            if job.differentiating or placement.spans_processes():
                return self._compile(job)
            if any(_is_hollow(value) for group in job.arguments for value in group):
                return None
            cost = self._overhead + costs.INTERPRETED_ELEMENT * self.growth * job.given
            if padded := self.padded(job, cost):
                cost = costs.PADDED_RUN + costs.PADDED_ELEMENT * padded.waste
            return self._compile(job) if self.is_worth_compiling(job.key, cost) else padded

    def is_worth_compiling(self, key: Any, cost: float) -> bool:
        """The first shapes are, and so are those whose runs have cost as much as a compile."""
        is_steady = self._is_erratic and self._spent.keys() == {key} and not self.executables
        spent = self._spent.pop(key, 0) + cost
        if self.fresh or is_steady or spent >= self._price:
            return True
        costs.remember(self._spent, key, spent)
        return False

    def padded(self, job: Job, cost: float) -> PaddedCall | None:
        if placement.is_spread() or not all(hasattr(x, "dtype") for x in job.inputs):
            return None
        written, read, _ = job.arguments
        state = [getattr(value, "shape", None) for value in written + read]
        others = [(x.shape, holds_sizes(x) or value_key(x)) for x in job.pinned]
        kind = *state, *others, *(value.ndim for value in job.inputs)
        family = self._families.pop(kind, None) or Family(
            self._price, self._patience, 2 if self._is_erratic else 3
        )
        costs.remember(self._families, kind, family)
        return family.call_for(job, cost)

    def _compile(self, job: Job) -> Executable:
        function = StepFunction(job.stage, job.pinned, differentiating=job.differentiating)
        with job.compiling("first run" if self.fresh else "recurring"):
            step = Executable(function, job.arguments)
        self.executables[job.key], self.fresh = step, False
        self.growth = function.elements / job.given
        with _oldest_lock:
            _oldest.append((weakref.ref(self), job.key))
            if len(_oldest) > _MOST_EXECUTABLES:
                program, key = _oldest.popleft()
                getattr(program(), "executables", {}).pop(key, None)
        return step


_oldest: collections.deque[tuple[weakref.ref[Program], Any]] = collections.deque()
_oldest_lock = threading.Lock()


def _is_hollow(value: Any) -> bool:
    """XLA takes time for each row, even if the rows are empty."""
    return hasattr(value, "dtype") and not value.size and max(value.shape) > _MOST_EMPTY_ROWS


def value_key(value: np.ndarray) -> tuple[Any, ...]:
    return value.shape, value.dtype, tuple(value.flat) if value.dtype == object else value.tobytes()
