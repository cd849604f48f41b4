"""Formulas for a stage's sizes, guessed from the sizes that it has met."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from tf1compat.runtime.symbolic import Sizes, sizes_from

SMALLEST = 2  # Kernels treat sizes 0 and 1 specially, so no symbol stands for those.


class Pattern:
    """Each size as a number, a symbol, or a formula: targets may be one shorter than inputs."""

    def __init__(self, samples: Sequence[Sequence[int]], is_tight: bool) -> None:
        """If it is tight, no symbol may be smaller than in all the samples."""
        columns = np.array(samples, np.int64).T
        self.symbols: dict[str, int] = {}  # Each with the place of a size that it stands for.
        found: dict[int, str] = {}
        for place in sorted(range(len(columns)), key=lambda place: columns[place].sum()):
            known = {name: columns[at] for name, at in self.symbols.items()}
            fitting = (f for f, value in _guesses(columns[place], known) if value.all())
            if (formula := next(fitting, None)) is None:
                self.symbols[formula := f"size_{len(known)}"] = place
            found[place] = formula
        lowest = {name: int(columns[place].min()) for name, place in self.symbols.items()}
        self.least = lowest if is_tight else dict.fromkeys(lowest, SMALLEST)
        self.sizes = sizes_from([found[place] for place in range(len(columns))])

    def match(self, sizes: list[int]) -> Sizes | None:
        symbols = {name: sizes[place] for name, place in self.symbols.items()}
        is_large = all(symbols[name] >= least for name, least in self.least.items())
        return symbols if is_large and self.sizes(symbols) == sizes else None


def _guesses(column: np.ndarray, known: dict[str, np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    """Formulas, each with whether it gives the column's numbers."""
    yield str(column[0]), column == column[0]
    for name, other in known.items():
        gap, factor = column[0] - other[0], column[0] // max(other[0], 1)
        yield f"{name} + {gap}", column == other + gap
        yield f"{name} * {factor}", column == other * factor
    for a, b in itertools.combinations_with_replacement(known, 2):
        yield f"{a} * {b}", column == known[a] * known[b]
