"""The runs of a stage that differ in sizes alone, and when to start padding them."""

from __future__ import annotations

import contextlib

from tf1compat.runtime.executable import Job
from tf1compat.runtime.padding.pattern import SMALLEST, Pattern
from tf1compat.runtime.padding.stage import PaddedCall, PaddedStage, sizes_of
from tf1compat.runtime.symbolic import Sizes

_FEWEST_SAMPLES, _MOST_SAMPLES, _MOST_PATTERNS = 3, 64, 6


class Family:
    def __init__(self, price: float) -> None:
        """Padded code is compiled each time that the runs without any have cost `price`."""
        self._price, self._spent = price, 0.0
        self._samples: list[list[int]] = []
        self._padded: PaddedStage | None = None
        self._patterns_left = _MOST_PATTERNS

    def call_for(self, job: Job, cost: float) -> PaddedCall | None:
        """Padded code for the job, or None. It then costs `cost` in NumPy."""
        sizes = sizes_of(job)
        if self._padded and (symbols := self._padded.pattern.match(sizes)):
            call = self._padded.compiled_for(symbols)
            return call or (
                self._compiled(self._padded, symbols, job) if self._pays(cost) else None
            )
        is_new = self._patterns_left and self._sample(sizes)
        if not (is_new and len(self._samples) >= _FEWEST_SAMPLES and self._pays(cost)):
            return None
        patterns_left, self._patterns_left = self._patterns_left, 0
        for is_tight in (False, True):  # A window of five needs a length of at least five.
            # Whatever fails here either needs real sizes, or fails again in NumPy.
            with contextlib.suppress(Exception):
                with job.compiling("any size"):
                    padded = PaddedStage(job, Pattern(self._samples, is_tight))
                call = self._compiled(padded, padded.pattern.match(sizes) or {}, job)
                self._padded, self._patterns_left = padded, patterns_left - 1
                return call
        return None

    def _pays(self, cost: float) -> bool:
        self._spent += cost
        return self._spent >= self._price

    def _compiled(self, padded: PaddedStage, symbols: Sizes, job: Job) -> PaddedCall | None:
        if capacities := padded.capacities_for(symbols):
            self._spent = 0
            with job.compiling("padded"):
                padded.compile(capacities, job.arguments)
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
