"""Formulas for a stage's sizes, guessed from the sizes that it has met."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from tf1compat.runtime.symbolic import Sizes, size_from, sizes_from

SMALLEST = 2  # Kernels treat sizes 0 and 1 specially, so no symbol stands for those.
_COMPARISON = re.compile(r"comparison '([^']+)' ([<>]=?) '([^']+)' is inconclusive")
_CHOICE = re.compile(r"\b(?:min|max)\((?=[^()]*size_)([-+*^ \w]+), ([-+*^ \w]+)\)")


class Pattern:
    """Each size as a number, a symbol, or a formula: targets may be one shorter than inputs."""

    def __init__(self, samples: Sequence[Sequence[int]]) -> None:
        columns = np.array(samples, np.int64).T
        self.symbols: dict[str, int] = {}  # Each with the place of a size that it stands for.
        found: dict[int, str] = {}
        for place in sorted(range(len(columns)), key=lambda place: columns[place].sum()):
            known = {name: columns[at] for name, at in self.symbols.items()}
            fitting = (f for f, value in _guesses(columns[place], known) if value.all())
            if (formula := next(fitting, None)) is None:
                self.symbols[formula := f"size_{len(known)}"] = place
            found[place] = formula
        self.conditions = [f"{name} >= {SMALLEST}" for name in self.symbols]
        self.lowest = {name: int(columns[place].min()) for name, place in self.symbols.items()}
        self.sizes = sizes_from([found[place] for place in range(len(columns))])

    def match(self, sizes: list[int]) -> Sizes | None:
        symbols = {name: sizes[place] for name, place in self.symbols.items()}
        fits = self.sizes(symbols) == sizes and all(sizes_from(self.conditions)(symbols))
        return symbols if fits else None

    def assume(self, error: BaseException | None, symbols: Sizes) -> bool:
        """Settle what a trace could not decide, as these sizes would. Returns whether any was.

        A window of five needs a length of at least five, and a slice must fit in its table.
        """
        before = len(self.conditions)
        while error is not None:
            text, error = str(error), error.__cause__
            questions = _COMPARISON.findall(text) or [
                (a, "<=", b) for a, b in _CHOICE.findall(text)
            ]
            for left, relation, right in questions:
                # JAX takes no strict relation. One of a pair holds, and decides the question.
                options = f"{left} <= {right}", f"{left} >= {right} + 1"
                if relation in (">=", "<"):
                    options = f"{left} >= {right}", f"{left} <= {right} - 1"
                condition = next(each for each in options if size_from(each, symbols))
                self.conditions += [condition] * (condition not in self.conditions)
        return len(self.conditions) > before


def _guesses(column: np.ndarray, known: dict[str, np.ndarray]) -> Iterator[tuple[str, np.ndarray]]:
    """Formulas, each with whether it gives the column's numbers."""
    yield str(column[0]), column == column[0]
    for name, other in known.items():
        gap, factor = column[0] - other[0], column[0] // max(other[0], 1)
        yield f"{name} + {gap}", column == other + gap
        yield f"{name} * {factor}", column == other * factor
    for a, b in itertools.combinations_with_replacement(known, 2):
        yield f"{a} * {b}", column == known[a] * known[b]
