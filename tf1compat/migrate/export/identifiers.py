"""Names that generated source can use."""

from __future__ import annotations

import builtins
import itertools
import keyword
import re
from collections.abc import Collection, Iterator

_LONGEST = 30
# The last two are np.savez's own keywords.
_UNUSABLE = {*keyword.kwlist, *dir(builtins), "l", "self", "file", "allow_pickle"}


def identifier(text: str) -> str:
    """Any text as a plain name in snake case."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", "_", text).lower())
    while len(words) > 1 and len("_".join(words)) > _LONGEST:
        del words[0]
    name = "_".join(words)[:_LONGEST] or "x"
    return f"x_{name}" if name[0].isdigit() else f"{name}_" if name in _UNUSABLE else name


def variants(name: str, taken: Collection[str]) -> Iterator[str]:
    numbered = (f"{name.rstrip('_')}_{number}" for number in itertools.count(2))
    return (name for name in itertools.chain([name], numbered) if name not in taken)
