"""What checkpoints, graph files and SavedModels hold."""

from __future__ import annotations

import math
import os
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tf1compat.errors import NotFoundError, OpError
from tf1compat.formats import protos, tensors
from tf1compat.formats.checkpoints import Checkpoint
from tf1compat.formats.messages import read_message
from tf1compat.graph.dtypes import as_dtype
from tf1compat.library.saving import history
from tf1compat.migrate import trees

_SAVED_MODELS = ("saved_model.pb", "saved_model.pbtxt")
_MOST_LISTED = 20


def saved_model_in(path: str) -> str | None:
    files = [os.path.join(path, name) for name in _SAVED_MODELS] if os.path.isdir(path) else [path]
    return next(
        (f for f in files if os.path.basename(f) in _SAVED_MODELS and os.path.isfile(f)), None
    )


def prefix_of(path: str) -> str:
    """Of the checkpoint that this names: by its prefix, one of its files, or its folder."""
    if saved := saved_model_in(path):
        return os.path.join(os.path.dirname(saved), "variables", "variables")
    if not os.path.isdir(path) and os.path.basename(path) != "checkpoint":
        return re.sub(r"\.(index|meta|data-\d+-of-\d+)$", "", path)
    folder = path if os.path.isdir(path) else os.path.dirname(path) or "."
    indexes = sorted(name for name in os.listdir(folder) if name.endswith(".index"))
    if latest := history.latest_checkpoint(folder):
        return latest
    if len(indexes) != 1:
        raise NotFoundError.of(
            f"{folder} holds {len(indexes)} checkpoints. Name one by its prefix."
        )
    return prefix_of(os.path.join(folder, indexes[0]))


def _trainable_names(prefix: str) -> set[str] | None:
    """From the meta graph beside the checkpoint, if there is one."""
    if not os.path.isfile(f"{prefix}.meta"):
        return None
    listed = read_message(f"{prefix}.meta", protos.MetaGraphDef).collection_def[
        "trainable_variables"
    ]
    variables = [protos.parse(protos.VariableDef, data, prefix) for data in listed.bytes_list.value]
    return {
        v.save_slice_info_def.full_name or v.variable_name.removesuffix(":0") for v in variables
    }


def _collections(checkpoint: Checkpoint) -> dict[str, str]:
    stored, trainable = checkpoint.tensors, _trainable_names(checkpoint.prefix)
    if trainable is not None and trainable.isdisjoint(stored):  # Saved under other names.
        trainable = None
    return {
        name: trees.collection_of(
            name,
            tensors.numpy_type(x.dtype),
            stored,
            None if trainable is None else name in trainable,
        )
        for name, x in stored.items()
    }


def load_checkpoint(path: str | os.PathLike[str]) -> trees.Tree:
    """The variables of a checkpoint or a SavedModel as NumPy arrays, laid out as `to_jax` does."""
    checkpoint = Checkpoint(prefix_of(os.fspath(path)))
    values = {name: checkpoint.read(name) for name in checkpoint.tensors}
    return trees.grouped(values, _collections(checkpoint))


def _shown(name: str) -> str:
    return name if name.isprintable() else ascii(name)


def _typed(dtype: int, dims: Sequence[Any] | None) -> str:
    sizes = "..." if dims is None else ", ".join("?" if n is None else str(n) for n in dims)
    return f"{as_dtype(dtype).base_dtype.name}[{sizes}]"


def _section(title: str, rows: Iterable[tuple[str, str]], most: int | None = None) -> Iterator[str]:
    rows = [(_shown(name), text) for name, text in rows]
    width = max((len(name) for name, _ in rows[:most]), default=0)
    yield from [title] * bool(rows)
    yield from (f"  {name:{width}}  {text}" for name, text in rows[:most])
    yield from [f"  and {len(rows[most:])} more"] * (len(rows[:most]) < len(rows))


def _checkpoint_lines(prefix: str) -> Iterator[str]:
    checkpoint = Checkpoint(prefix)
    kinds = _collections(checkpoint)
    yield f"Checkpoint {prefix}"
    for kind in trees.COLLECTIONS:
        found = {name: x for name, x in checkpoint.tensors.items() if kinds[name] == kind}
        total = sum(math.prod(x.shape) for x in found.values())
        rows = ((name, _typed(x.dtype, x.shape)) for name, x in found.items())
        yield from _section(f"{kind}: {total:,} numbers", rows)


def _graph_lines(graph: Any) -> Iterator[str]:
    def declared(*types: str) -> Iterator[tuple[str, str]]:
        for node in (node for node in graph.node if node.op in types):
            dims = (
                tensors.shape_from_proto(node.attr["shape"].shape) if "shape" in node.attr else None
            )
            yield node.name, _typed(node.attr["dtype"].type, dims)

    used = {name.lstrip("^").partition(":")[0] for node in graph.node for name in node.input}
    plumbing = re.compile(r"(^|/)(save|gradients|IsInitialized|Read)(_\d+)?/")
    ends = [n for n in graph.node if n.name not in used and not plumbing.search(n.name)]
    counts = Counter(node.op for node in graph.node)
    yield f"Graph of {len(graph.node):,} nodes"
    yield from _section("inputs:", declared("Placeholder", "PlaceholderV2"))
    yield from _section(
        "outputs:", ((n.name, _shown(n.op)) for n in ends if n.op != "Const"), _MOST_LISTED
    )
    yield from _section("variables:", declared("Variable", "VariableV2", "VarHandleOp"))
    listed = ", ".join(f"{_shown(op)}\0{count}" for op, count in counts.most_common())
    lines = textwrap.wrap(listed, 98)
    yield from ["ops:", *(f"  {line}".replace("\0", " ") for line in lines)]


def _meta_graph_lines(meta: Any) -> Iterator[str]:
    for name, signature in sorted(meta.signature_def.items()):
        rows = [
            (
                f"{side} {key}",
                f"{_typed(x.dtype, tensors.shape_from_proto(x.tensor_shape))}  {_shown(x.name)}",
            )
            for side, listed in (("in ", signature.inputs), ("out", signature.outputs))
            for key, x in sorted(listed.items())
            if x.dtype
        ]
        yield from _section(f"signature {_shown(name)}:", rows)
    yield from _graph_lines(meta.graph_def)


def _graph_file_lines(path: str) -> Iterator[str]:
    """A file's name says little about whether it has a graph or a meta graph."""
    for kind in (protos.MetaGraphDef, protos.GraphDef)[:: 1 if path.endswith(".meta") else -1]:
        try:
            message = read_message(path, kind)
        except OpError:
            continue
        graph = message if kind is protos.GraphDef else message.graph_def
        if graph.node and all(node.op for node in graph.node):
            return _graph_lines(graph) if graph is message else _meta_graph_lines(message)
    return _checkpoint_lines(path)


def describe(path: str) -> list[str]:
    if saved := saved_model_in(path):
        lines = []
        for meta in read_message(saved, protos.SavedModel).meta_graphs:
            tags = _shown(", ".join(meta.meta_info_def.tags))
            lines += [f"SavedModel with the tags {tags}", *_meta_graph_lines(meta)]
        has_variables = os.path.isfile(f"{prefix_of(path)}.index")
        return [*lines, *(_checkpoint_lines(prefix_of(path)) if has_variables else ())]
    if os.path.isfile(path) and (prefix_of(path) == path or path.endswith(".meta")):
        return [*_graph_file_lines(path)]
    if not os.path.exists(path) and not os.path.exists(f"{path}.index"):
        raise NotFoundError.of(f"There is no file, folder or checkpoint at {path}.")
    return [*_checkpoint_lines(prefix_of(path))]
