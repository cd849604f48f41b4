"""A stage for all the sizes that fit a pattern, and the choice of capacities to compile it for."""

from __future__ import annotations

import collections
import functools
import re
from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from tf1compat.graph.registry import Array
from tf1compat.runtime.executable import Executable, Job, StepFunction
from tf1compat.runtime.jaxprs import equations
from tf1compat.runtime.padding.jaxprs import evaluate
from tf1compat.runtime.padding.pattern import SMALLEST, Pattern
from tf1compat.runtime.padding.rules import Extents, is_symbolic
from tf1compat.runtime.symbolic import (
    Sizes,
    SymbolicTrace,
    holds_sizes,
    resized,
    size_from,
    sizes_from,
)

_FORMULA = re.compile(r"(\d+\*)?\bsize_\d+(([*^]| [-+] )(size_)?\d+)*")
_WASTE = 0.3  # The share of the real work that padding may always add.


def sizes_of(job: Job) -> list[int]:
    given = [size for value in job.inputs for size in value.shape]
    return given + [size for x in job.pinned if holds_sizes(x) for size in x.ravel().tolist()]


def _rounded_up(size: int, bits: int, digits: int) -> int:
    """To a power of 2**bits, or with more binary digits, to a number between those."""
    length = (size - 1).bit_length()
    unit = 1 << (-(-length // bits) * bits if digits == 1 else max(length - digits, 0))
    return -(-size // unit) * unit


class PaddedStage:
    def __init__(self, job: Job, pattern: Pattern) -> None:
        """Raises any kind of error if the stage needs real sizes, or cannot be padded."""
        self.pattern, stage, names = pattern, job.stage, list(pattern.symbols)
        symbols = jax.export.symbolic_shape(",".join(names), constraints=pattern.conditions)
        sizes = iter(pattern.sizes(dict(zip(names, symbols))))
        written, read, inputs = job.arguments
        self._blanks = [
            jax.ShapeDtypeStruct([next(sizes) for _ in x.shape], x.dtype) for x in job.inputs
        ]
        pinned = [resized(value, sizes) for value in job.pinned]
        self.function = StepFunction(stage, pinned, SymbolicTrace)
        inputs = [*self._blanks, *inputs[len(stage.inputs) :]]
        trace = jax.make_jaxpr(self.function, return_shape=True)
        self._jaxpr, self._results = trace(*self.function.completed((written, read, inputs)))
        if not all(x is None or hasattr(x, "dtype") for x in self._results[1]):
            raise NotImplementedError("A result that is no array")
        if any(is_symbolic(x.shape) for x in jax.tree.leaves(self._results[0])):
            raise NotImplementedError("A variable whose shape changes")
        made = [var.aval for each in equations(self._jaxpr.jaxpr) for var in each.outvars]
        made = [x for x in made if hasattr(x, "shape")] + self._blanks
        dims = {str(size) for x in made for size in x.shape if is_symbolic(size)}
        counts = collections.Counter(x.size for x in made)
        work = sum(size * count for size, count in counts.items())
        self._dims, self._work = sizes_from(sorted(dims)), functools.partial(size_from, str(work))
        self._input_shapes = sizes_from([x.shape for x in self._blanks])
        self._output_shapes = sizes_from([getattr(x, "shape", None) for x in self._results[1]])
        self._executables: list[tuple[Sizes, Executable]] = []

    def _holds(self, capacities: Sizes, sizes: Sizes) -> bool:
        pairs = zip(self._dims(sizes), self._dims(capacities))
        return all(SMALLEST <= size <= capacity for size, capacity in pairs)

    def compiled_for(self, sizes: Sizes) -> PaddedCall | None:
        """The smallest executable that has room."""
        for capacities, executable in self._executables:
            if self._holds(capacities, sizes):
                return PaddedCall(self, executable, sizes, capacities)
        return None

    def capacities_for(self, sizes: Sizes, allowed: float) -> Sizes | None:
        """The most generous ones whose padding makes no more than the `allowed` elements."""
        # Leave room for what has come so far, and for sizes that go on growing.
        seen = [sizes, *(capacities for capacities, _ in self._executables[-1:])]
        kept = {name: max(each[name] for each in seen) for name in sizes}
        lowest = self.pattern.lowest
        ample = {name: max(3 * sizes[name] - 2 * lowest[name], kept[name]) for name in sizes}
        choices = [(ample, 6, 1), (ample, 2, 1), (ample, 1, 1), (kept, 1, 1), (kept, 1, 3)]
        for wanted, *steps in [
            *choices,
            (sizes, 1, 1),
            (sizes, 1, 2),
            (sizes, 1, 3),
            (sizes, 1, 4),
        ]:
            capacities = {name: _rounded_up(size, *steps) for name, size in wanted.items()}
            if self._work(capacities) - self._work(sizes) <= allowed + _WASTE * self._work(sizes):
                break
        is_new = all(capacities != others for others, _ in self._executables)
        return capacities if is_new and self._holds(capacities, sizes) else None

    def compile(self, capacities: Sizes, arguments: Any) -> None:
        def step(written: list[Array], read: list[Array], inputs: list[Array]) -> Any:
            real, *inputs = inputs
            extents = Extents(capacities, dict(zip(capacities, real)))
            found = evaluate(extents, self._jaxpr, *jax.tree.leaves((written, read, inputs)))
            return jax.tree.unflatten(jax.tree.structure(self._results), found)

        written, read, inputs = arguments
        blanks = map(np.zeros, self._input_shapes(capacities), (x.dtype for x in self._blanks))
        inputs = [np.zeros(len(capacities), np.int64), *blanks, *inputs[len(self._blanks) :]]
        executable = Executable(self.function, (written, read, inputs), step)
        self._executables.append((capacities, executable))
        self._executables.sort(key=lambda pair: self._work(pair[0]))


class PaddedCall:
    """Stands for an executable of these very sizes."""

    def __init__(
        self, stage: PaddedStage, executable: Executable, sizes: Sizes, capacities: Sizes
    ) -> None:
        self.polls, self.donates = executable.polls, executable.donates
        self.is_watched, self.function = executable.is_watched, executable.function
        self.first_result: Callable[[list[Any]], Array] | None = None
        self.waste = stage._work(capacities) - stage._work(sizes)
        self._executable, self.sizes = executable, sizes
        self._real = np.array([*sizes.values()], np.int64)
        self._inputs, self._outputs = stage._input_shapes(capacities), stage._output_shapes(sizes)

    def call(self, written: list[Array], read: list[Array], inputs: list[Array]) -> Any:
        padded = [self._real, *map(_padded, inputs, self._inputs), *inputs[len(self._inputs) :]]
        written, outputs, failure = self._executable.call(written, read, padded)
        if self._executable.first_result and failure is None:
            self._executable.first_result(outputs + written).block_until_ready()
        return written, [*map(_trimmed, outputs, self._outputs)], failure

    def explained(self, message: str) -> str:
        """The message of a failed check, with numbers for its symbols."""
        return _FORMULA.sub(lambda found: str(size_from(found[0], self.sizes)), message)


def _padded(value: Array, shape: tuple[int, ...]) -> Array:
    if value.shape == shape:
        return value
    whole = np.zeros(shape, value.dtype)
    whole[tuple(map(slice, value.shape))] = value
    return whole


def _trimmed(value: Array, shape: tuple[int, ...]) -> Array:
    is_whole = value is None or value.shape == shape
    return value if is_whole else np.asarray(value)[tuple(map(slice, shape))]
