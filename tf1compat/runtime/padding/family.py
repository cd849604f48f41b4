"""The runs of a stage that differ in sizes alone, and when to start padding them."""

from __future__ import annotations

import contextlib
from typing import Any

from tf1compat.runtime import costs
from tf1compat.runtime.executable import Job
from tf1compat.runtime.padding.pattern import SMALLEST, Pattern
from tf1compat.runtime.padding.stage import PaddedCall, PaddedStage, sizes_of
from tf1compat.runtime.symbolic import Sizes

_MOST_SAMPLES, _MOST_PATTERNS, _MOST_CONDITIONS = 64, 6, 16
# Over so many runs, padding may waste as much time as a compile takes: at first, and once it has.
_FEW_RUNS, _MANY_RUNS = 1000, 10_000


class Family:
    def __init__(self, price: float, patience: float, fewest_samples: int) -> None:
        """`price` is that of a compile. The first waits until NumPy has cost `patience`."""
        self._price, self._patience, self._fewest_samples = price, patience, fewest_samples
        self._in_numpy = self._wasted = 0.0
        self._samples: list[list[int]] = []
        self._padded: PaddedStage | None = None
        self._calls: dict[Any, PaddedCall] = {}
        self._patterns_left = _MOST_PATTERNS

    def call_for(self, job: Job, cost: float) -> PaddedCall | None:
        """Padded code for the job, or None. It then costs `cost` in NumPy."""
        call = self._calls.get(job.key) or self._found(job, cost)
        if call and self._padded:
            costs.remember(self._calls, job.key, call)
            self._wasted += costs.PADDED_ELEMENT * call.waste
            if self._wasted >= 2 * self._price:
                return self._compiled(self._padded, call.sizes, job, is_tight=True)
        return call

    def _found(self, job: Job, cost: float) -> PaddedCall | None:
        sizes = sizes_of(job)
        if self._padded and (symbols := self._padded.pattern.match(sizes)):
            call = self._padded.compiled_for(symbols)
            return call or (
                self._compiled(self._padded, symbols, job) if self._pays(cost) else None
            )
        if not (self._patterns_left and self._sample(sizes) and self._pays(cost)):
            return None
        patterns_left, self._patterns_left = self._patterns_left, 0
        pattern = Pattern(self._samples)
        symbols = pattern.match(sizes) or {}
        # Whatever fails here either needs real sizes, or fails again in NumPy.
        with contextlib.suppress(Exception):
            with job.compiling("any size"):
                padded = _traced(job, pattern, symbols)
            call = self._compiled(padded, symbols, job)
            self._padded, self._patterns_left = padded, patterns_left - 1
            return call
        return None

    def _pays(self, cost: float) -> bool:
        self._in_numpy += cost
        return len(self._samples) >= self._fewest_samples and self._in_numpy >= self._patience

    def _compiled(
        self, padded: PaddedStage, symbols: Sizes, job: Job, is_tight: bool = False
    ) -> PaddedCall | None:
        allowed = self._price / (_MANY_RUNS if is_tight else _FEW_RUNS) / costs.PADDED_ELEMENT
        self._wasted = 0
        if capacities := padded.capacities_for(symbols, allowed):
            with job.compiling("padded"):
                padded.compile(capacities, job.arguments)
            self._in_numpy, self._calls = 0, {}
        return padded.compiled_for(symbols)

    def _sample(self, sizes: list[int]) -> bool:
        """Note these sizes, unless one that changes is too small for a symbol."""
        first = self._samples[0] if self._samples else sizes
        changed = [(new, old) for new, old in zip(sizes, first) if new != old]
        if any(new < SMALLEST for new, _ in changed):
            return False
        if any(old < SMALLEST for _, old in changed):
            self._samples.clear()
        if sizes not in self._samples:
            self._samples[_MOST_SAMPLES:] = [sizes]
        return True


def _traced(job: Job, pattern: Pattern, symbols: Sizes) -> PaddedStage:
    while True:
        try:
            return PaddedStage(job, pattern)
        except Exception as error:
            if len(pattern.conditions) > _MOST_CONDITIONS or not pattern.assume(error, symbols):
                raise
