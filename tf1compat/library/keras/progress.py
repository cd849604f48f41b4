"""keras.utils.Progbar."""

from __future__ import annotations

import sys
import time
from typing import Any

import numpy as np


class Progbar:
    """A progress bar that also shows the running means of some values."""

    def __init__(
        self,
        target: int | None,
        width: int = 30,
        verbose: int = 1,
        interval: float = 0.05,
        stateful_metrics: Any = None,
        unit_name: str = "step",
    ) -> None:
        self.target, self.width, self.verbose, self.interval = target, width, verbose, interval
        self.stateful_metrics, self.unit_name = set(stateful_metrics or ()), unit_name
        self._totals: dict[str, tuple[Any, int]] = {}  # With the count that each is a sum of.
        self._seen_so_far = self._shown_width = 0
        self._start, self._shown_at = time.time(), 0.0

    def add(self, n: int, values: Any = None) -> None:
        self.update(self._seen_so_far + n, values)

    def update(self, current: int, values: Any = None) -> None:
        gained, self._seen_so_far = max(current - self._seen_so_far, 1), current
        for name, value in values or ():
            total, count = (
                (0, 0) if name in self.stateful_metrics else self._totals.get(name, (0, 0))
            )
            self._totals[name] = total + value * gained, count + gained
        now, is_done = time.time(), self.target is not None and current >= self.target
        if self.verbose == 1 and (is_done or now - self._shown_at >= self.interval):
            line = self._bar() + self._timing(now - self._start, is_done) + self._means()
            in_place = sys.stdout.isatty() or "ipykernel" in sys.modules or "posix" in sys.modules
            start = "\b" * self._shown_width + "\r" if in_place else "\n"
            print(start + line.ljust(self._shown_width), end="\n" * is_done, flush=True)
            self._shown_width, self._shown_at = len(line), now
        elif self.verbose == 2 and is_done:
            print(f"{current}/{self.target} - {now - self._start:.0f}s{self._means()}", flush=True)

    def _bar(self) -> str:
        current, target = self._seen_so_far, self.target
        if not target:
            return f"{current:7d}/Unknown"
        filled = int(self.width * current / target)
        bar = "=" * (filled - 1) + (">" if current < target else "=") * (filled > 0)
        return f"{current:{len(str(target))}d}/{target} [{bar.ljust(self.width, '.')}]"

    def _timing(self, elapsed: float, is_done: bool) -> str:
        each = elapsed / self._seen_so_far if self._seen_so_far else 0
        if is_done or self.target is None:
            scale, unit = (1, "s") if each >= 1 else (1e3, "ms") if each >= 1e-3 else (1e6, "us")
            return f" - {elapsed:.0f}s {each * scale:.0f}{unit}/{self.unit_name}"
        minutes, seconds = divmod(int(each * (self.target - self._seen_so_far)), 60)
        if minutes >= 60:
            return f" - ETA: {minutes // 60}:{minutes % 60:02d}:{seconds:02d}"
        return f" - ETA: {minutes}:{seconds:02d}" if minutes else f" - ETA: {seconds}s"

    def _means(self) -> str:
        means = {name: np.mean(total / count) for name, (total, count) in self._totals.items()}
        return "".join(f" - {k}: {v:.4{'f' if abs(v) > 1e-3 else 'e'}}" for k, v in means.items())
