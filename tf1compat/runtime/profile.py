"""Where a program's time went, for `tf1compat run --profile`."""

from __future__ import annotations

import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

COMPILING = "Tracing and compiling"
DEVICE = "Compiled stages (device time)"
INTERPRETED = "Stages run in NumPy, for shapes too rare to compile"
HOST = "Host stages"
PLANNING = "Planning"
_MOST_ROWS = 6


class _Nested(threading.local):
    seconds = 0.0


class Profile:
    def __init__(self) -> None:
        self._started, self._nested = time.perf_counter(), _Nested()
        self._seconds: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._counts: Counter[tuple[str, str]] = Counter()

    @contextmanager
    def measuring(self, kind: str, label: str) -> Iterator[None]:
        """Time what happens inside, apart from what is itself measured."""
        outer, self._nested.seconds, start = self._nested.seconds, 0.0, time.perf_counter()
        try:
            yield
        finally:
            elapsed = time.perf_counter() - start
            self._seconds[kind][label] += elapsed - self._nested.seconds
            self._counts[kind, label] += 1
            self._nested.seconds = outer + elapsed

    def report(self) -> None:
        whole = time.perf_counter() - self._started
        lines = [f"tf1compat profile: {whole:.2f} s in all"]
        for kind in (COMPILING, DEVICE, INTERPRETED, HOST, PLANNING):
            rows = sorted(self._seconds[kind].items(), key=lambda row: -row[1])
            whole -= (total := sum(seconds for _, seconds in rows))
            lines.append(f"{total:8.2f} s  {kind}")
            lines += [
                f"{seconds:12.2f} s {self._counts[kind, label]:7} x  {label}"
                for label, seconds in rows[:_MOST_ROWS]
            ]
        lines.append(f"{max(whole, 0):8.2f} s  Imports, building the graph, the program's own code")
        print(*lines, sep="\n", file=sys.stderr)
