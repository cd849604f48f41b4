"""Variables as nested dicts by scope: `params`, `state` and `slots`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from tf1compat.graph.nodes import Operation
from tf1compat.graph.scopes import GraphKeys
from tf1compat.migrate.export.shipped.arrays import nest

Tree = dict[str, Any]
COLLECTIONS = ("params", "state", "slots")
_STATE = re.compile(
    r"(moving_\w+|global_step|ExponentialMovingAverage|avg|biased|local_step)(_\d+)?"
)
_OPTIMIZER_SCALAR = re.compile(r"beta\d_power(_\d+)?")


def _is_slot(name: str, names: Collection[str]) -> bool:
    """A slot's name is its variable's, with the optimizer's after it and perhaps scopes before."""
    *scopes, last = name.split("/")
    owners = ("/".join(scopes[start:]) for start in range(len(scopes)))
    if _OPTIMIZER_SCALAR.fullmatch(last):
        return True
    return not _STATE.fullmatch(last) and any(owner in names for owner in owners)


def collection_of(name: str, dtype: Any, names: Collection[str], trainable: bool | None) -> str:
    """Where a variable belongs. If it is not known whether it trains, its name decides."""
    if not trainable and _is_slot(name, names):
        return "slots"
    if trainable is None:
        trainable = not _STATE.fullmatch(name.rpartition("/")[2])
    return "params" if trainable and dtype.kind not in "biuO" else "state"


def collections_of(variables: Iterable[Operation]) -> dict[Operation, str]:
    """The collection of each of these variables of one graph, in order of creation."""
    ordered = sorted(variables, key=lambda op: op.id)
    if not ordered:
        return {}
    graph = ordered[0].graph
    names = {variable.op.name for variable in graph.get_collection(GraphKeys.GLOBAL_VARIABLES)}
    trainable = {variable.op for variable in graph.get_collection(GraphKeys.TRAINABLE_VARIABLES)}
    return {
        op: collection_of(op.name, op.attrs["dtype"].numpy, names, op in trainable)
        for op in ordered
    }


def grouped(values: Mapping[str, Any], collections: Mapping[str, str]) -> Tree:
    return {
        kind: nest({name: value for name, value in values.items() if collections[name] == kind})
        for kind in COLLECTIONS
    }
