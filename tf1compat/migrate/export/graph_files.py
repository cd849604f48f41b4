"""A frozen graph, a meta graph or a SavedModel as runs to export, on made-up inputs."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tf1compat.errors import OpError
from tf1compat.formats import protos, tensors
from tf1compat.formats.messages import read_message
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.library.saving import loading, saved_model, signatures
from tf1compat.library.saving.importing import import_graph_def
from tf1compat.library.variables.variable import Variable
from tf1compat.migrate import inspection, trees
from tf1compat.migrate.bridge import MigrationError
from tf1compat.migrate.export import calls, capture, naming
from tf1compat.migrate.export.identifiers import identifier
from tf1compat.migrate.export.run import Run
from tf1compat.runtime.plan import Plan
from tf1compat.runtime.session import Session

_BATCH, _LENGTH = 4, 32  # For the first of an input's unknown sizes, and for the others.
_LAYERS = ("MatMul", "BatchMatMul", "Conv", "Depthwise", "BiasAdd", "Gather", "FusedBatchNorm")
_FEWEST_WEIGHTS = 5  # Elsewhere, fewer numbers are settings, such as the mean of each colour.
_PLUMBING = re.compile(r"(^|/)(save|gradients|report_uninitialized_variables)(_\d+)?/")
_FROZEN = "frozen/"  # Its nodes go into this scope, and leave their names to the variables.
Named = Mapping[str, Tensor]


def is_graph_file(path: str) -> bool:
    return path.endswith((".pb", ".pbtxt", ".meta")) or bool(inspection.saved_model_in(path))


def _thawed(graph_def: Any) -> dict[str, Variable]:
    """A variable for each constant that was one, or that looks like a layer's weights."""
    users: dict[str, list[Any]] = {}
    for node in graph_def.node:
        for name in node.input:
            users.setdefault(name.removesuffix(":0"), []).append(node)
    found = {}
    for node in (node for node in graph_def.node if node.op == "Const" and node.name in users):
        value = tensors.from_proto(node.attr["value"].tensor)
        if value.dtype.kind != "f":
            continue
        was_read = any(re.search(r"/(read|ReadVariableOp\w*)$", u.name) for u in users[node.name])
        in_layer = value.ndim and any(user.op.startswith(_LAYERS) for user in users[node.name])
        if was_read or in_layer or (value.size >= _FEWEST_WEIGHTS and value.std()):
            trains = trees.collection_of(node.name, value.dtype, (), None) == "params"
            found[f"{node.name}:0"] = Variable(value, trains, name=f"{node.name}/")
    return found


def _load(session: Session, path: str, checkpoint: str | None) -> Any:
    """Returns the signatures."""
    if saved := inspection.saved_model_in(path):
        folder = os.path.dirname(saved) or "."
        tags = [
            each.meta_info_def.tags for each in saved_model.read_saved_model(folder).meta_graphs
        ]
        meta = saved_model.load(session, min(tags, key=lambda own: own != ["serve"]), folder)
        saver = checkpoint and loading.Saver()
    elif path.endswith(".meta"):
        meta, checkpoint = loading.read_meta_graph_file(path), checkpoint or path
        saver = loading.import_message(meta, path, clear_devices=True)
    else:
        graph_def = read_message(path, protos.GraphDef)
        if checkpoint or any(n.op.startswith(("Variable", "VarHandle")) for n in graph_def.node):
            raise MigrationError(f"{path} must be frozen. For a checkpoint, name its .meta file.")
        weights = _thawed(graph_def)
        import_graph_def(graph_def, weights, name=_FROZEN)
        session.run([variable.initializer for variable in weights.values()])
        return {}
    if saver and checkpoint:
        saver.restore(session, inspection.prefix_of(checkpoint))
    session.run([each.initializer for each in session.graph.get_collection("local_variables")])
    return meta.signature_def


def _ends(graph: Graph) -> list[Tensor]:
    """What is computed from the inputs and goes no further, apart from training and summaries."""
    model: dict[Operation, None] = {}
    aside: set[Operation] = set()
    for op in (op for op in graph.get_operations() if not op.block):
        sources = [*(tensor.op for tensor in op.inputs), *op.control_inputs]
        is_aside = _PLUMBING.search(op.name) or op.written_variables() or "Summary" in op.type
        if is_aside or not aside.isdisjoint(sources):
            aside.add(op)
        elif op.type.startswith("Placeholder") or any(source in model for source in sources):
            model[op] = None
    used = {tensor.op for op in model for tensor in op.inputs}
    ends = (op for op in model if op not in used and op.inputs and not op.definition.shape_only)
    return [tensor for op in ends for tensor in op.outputs[:1]]


def _made_up(tensor: Tensor, shape: Sequence[int] | None) -> np.ndarray:
    if tensor.dtype.on_host:
        problem = "takes strings, which JAX does not have. Name a later tensor with --feed."
        raise MigrationError.at(tensor.op, problem)
    if shape is None:
        shape = [n or (_LENGTH if axis else _BATCH) for axis, n in enumerate(tensor.dims or ())]
    if not shape:
        return np.array(not tensor.dtype.is_bool, tensor.dtype.numpy)  # Evaluation, no dropout.
    numbers = np.random.default_rng(tensor.op.id).uniform(0, 1, shape)
    return (numbers if tensor.dtype.is_floating else numbers.round()).astype(tensor.dtype.numpy)


def _run(session: Session, inputs: Named, outputs: Any, shapes: Mapping[Tensor, Any]) -> Run:
    tensors = [*outputs.values()] if isinstance(outputs, Mapping) else outputs
    if not tensors:
        raise MigrationError(
            "The graph computes nothing from an input. Name a tensor with --fetch."
        )
    plan = Plan([tensor for tensor in tensors if not tensor.dtype.on_host], [], shapes)
    used = {tensor for op in plan.ops for tensor in op.inputs}
    fed = [op.outputs[0] for op in plan.ops if op.type in ("Placeholder", "PlaceholderV2")]
    feeds = {t: _made_up(t, shapes.get(t)) for t in [*fed, *(t for t in shapes if t in used)]}
    run = capture.as_run(session, outputs, feeds)
    run.names.give({t.op.name.rpartition("/")[2]: t for t in [*feeds, *tensors]} | {**inputs})
    run.names.give(outputs if isinstance(outputs, Mapping) else {})
    try:
        session.run(run.fetches, run.feeds)
    except OpError as error:
        tried = ", ".join(
            f"{t.op.name.removeprefix(_FROZEN)}={','.join(map(str, x.shape))}"
            for t, x in feeds.items()
        )
        advice = f"It was tried on the shapes {tried}. Give others with --feed NAME=1,224,224,3."
        raise MigrationError(f"{error.message}\n{advice}") from None
    return run


def _note_scopes(graph: Graph) -> None:
    """A file has no call stacks. Its name scopes stand in for them."""
    known: dict[str, calls.Invocation] = {}
    for op in graph.get_operations():
        path, scope = [], ""
        for part in op.name.split("/")[:-1]:
            scope, kind = f"{scope}/{part}", re.sub(r"_?\d+", "", part) or "layer"
            path.append(known.setdefault(scope, calls.Invocation(kind, kind)))
        graph.attachment(calls.Paths)[op] = tuple(path)


def runs_of(path: str, feeds: Sequence[str], fetches: Sequence[str], checkpoint: Any) -> list[Run]:
    """One for each signature, unless `fetches` names the outputs. A feed may be NAME=SHAPE."""
    with Graph().as_default() as graph:
        session = Session()
        listed = _load(session, path, checkpoint)
    _note_scopes(graph)
    shapes: dict[Tensor, Any] = {}
    is_frozen = not (path.endswith(".meta") or inspection.saved_model_in(path))
    called = functools.partial(naming.tensor_called, graph=graph, scope=_FROZEN * is_frozen)
    for name, has_shape, shape in (feed.partition("=") for feed in feeds):
        if not re.fullmatch(r"(\d+,?)*", shape):
            raise MigrationError(f"--feed {name}={shape}: a shape is written as 1,224,224,3.")
        sizes = [*map(int, re.findall(r"\d+", shape))]
        shapes[called(name)] = sizes if has_shape else None

    def named(infos: Any) -> Named:
        return {k: signatures.get_tensor_from_tensor_info(infos[k], graph) for k in sorted(infos)}

    keys = [key for key in sorted(listed) if not key.startswith("__")]
    if fetches or not keys:
        outputs = [*map(called, fetches)] or _ends(graph)
        return [_run(session, {}, outputs, shapes)]
    runs: dict[frozenset[Tensor], Run] = {}
    for key in sorted(keys, key=lambda key: key != "serving_default"):
        results = named(listed[key].outputs)
        if (identity := frozenset(results.values())) not in runs:
            runs[identity] = _run(session, named(listed[key].inputs), results, shapes)
            runs[identity].label = identifier(key)
    return [*runs.values()]
