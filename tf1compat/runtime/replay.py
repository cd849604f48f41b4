"""What a gradient needs to run an op with blocks again, as it ran the first time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jax

from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array


class Journal(defaultdict[Operation, list[Any]]):
    """What each host op gave, call by call. A replay reads that, so effects happen once."""

    def __init__(self) -> None:
        super().__init__(list)

    @staticmethod
    def covers(op: Operation) -> bool:
        rule = op.definition
        return rule.host is True and not rule.portable and (rule.stateful or rule.gradient is None)


@jax.tree_util.register_pytree_node_class
@dataclass
class Entry:
    """The state that an op started from."""

    keys: tuple[Operation, ...] = ()
    values: Sequence[Array] = ()
    journal: Journal | None = None  # Compiled code has no host ops, and so needs none.

    @property
    def shape(self) -> tuple[Any, ...]:
        return self.keys, *(getattr(value, "shape", None) for value in self.values)

    @property
    def state(self) -> dict[Operation, Array]:
        return dict(zip(self.keys, self.values))

    def tree_flatten(self) -> tuple[Sequence[Array], Any]:
        return self.values, self.keys

    @classmethod
    def tree_unflatten(cls, keys: Any, values: Sequence[Array]) -> Entry:
        return cls(keys, values)
