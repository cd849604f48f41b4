"""Finding the training step's network in the other runs, so that they can call `forward`.

An Estimator builds it anew for each mode, with no dropout and for any size of batch. So values are
compared by a number for what they compute, which sees past those differences.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from tf1compat.migrate.export import finishing, values
from tf1compat.migrate.export.values import Value, walk

_SIZED = ("_0.reshape(", "jnp.zeros(", "jnp.ones(")


class Meanings:
    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def of(self, roots: Sequence[Value], is_off: bool = False) -> dict[Value, int]:
        """`is_off` gives those with `training=False`."""
        found: dict[Value, int] = {}
        for value in walk(roots):
            is_nudged = any(arg.role == "nudge" for arg in value.args)
            if is_nudged or (is_off and finishing.is_fixed_dropout(value)):
                found[value] = found[value.args[not is_nudged]]
            else:
                gist = self._gist(value, found, is_off)
                found[value] = self._numbers.setdefault(gist, len(self._numbers))
        return found

    def _gist(self, value: Value, found: dict[Value, int], is_off: bool) -> Hashable:
        if value.role == "constant":
            return value.dims, value.dtype, value.constant.tobytes()
        if value.role:
            return value.role, value.name or value.hint
        args = [found[arg] for arg in value.args]
        if value.form.startswith(_SIZED) and value.dims and None not in value.dims[1:]:
            arrays = (found[arg] for arg in value.args if not arg.is_python)
            return value.form.partition("(")[0], value.dtype, value.dims[1:], *arrays
        if is_off and finishing.is_training_batch_norm(value):
            args[3] = self.of([off := values.literal(False)])[off]
        return value.form, *args


def last_in_common(mine: dict[Value, int], theirs: dict[Value, int]) -> dict[Value, Value]:
    """Those of my values that they have too, and that they use in some way that I do not."""
    known = {number: value for value, number in mine.items()}
    leaving = (arg for value in theirs if theirs[value] not in known for arg in value.args)
    ends = {*leaving, *(theirs.keys() - {arg for value in theirs for arg in value.args})}
    return {known[theirs[end]]: end for end in ends if theirs[end] in known}
