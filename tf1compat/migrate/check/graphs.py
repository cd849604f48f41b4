"""Checks a graph file by importing it, and looking for ops that a run would refuse."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from tf1compat.errors import DataLossError, UnsupportedError
from tf1compat.formats import protos
from tf1compat.formats.messages import read_message
from tf1compat.graph import registry
from tf1compat.graph.graph import Graph
from tf1compat.library.saving.importing import import_graph_def
from tf1compat.migrate.check.findings import UNSUPPORTED, Problem

_ADVICE = "Runs that do not need it work. Feed its output, or export the graph without it."


def read_graphs(path: str) -> list[Any]:
    if os.path.basename(path).startswith("saved_model."):
        found = [meta.graph_def for meta in read_message(path, protos.SavedModel).meta_graphs]
    elif path.endswith(".meta"):
        found = [read_message(path, protos.MetaGraphDef).graph_def]
    else:
        found = [read_message(path, protos.GraphDef)]
    if not any(graph_def.node for graph_def in found):
        raise DataLossError.of(f"{path} holds no graph.")
    return found


def problems(graph_def: Any) -> Iterator[Problem]:
    with Graph().as_default() as graph:
        try:
            import_graph_def(graph_def, name="")
        except (UnsupportedError, ValueError) as error:
            yield Problem(UNSUPPORTED, "graph", str(error).partition("\n")[0])
            return
    nodes = defaultdict(list)
    for op in graph.get_operations():
        if op.definition is registry.UNDEFINED:
            nodes[op.type].append(op.name)
        for name in op.definition.unhonoured(op):
            nodes[f"{op.type} with {name}={op.attrs[name]!r}"].append(op.name)
    for what, (first, *others) in sorted(nodes.items()):
        where = f"node {first!r}" + f" and {len(others)} more" * bool(others)
        yield Problem(UNSUPPORTED, what, f"tf1compat does not support {what} ({where}). {_ADVICE}")
