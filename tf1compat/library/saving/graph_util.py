"""tf.graph_util and write_graph: pruning, freezing and writing a GraphDef."""

from __future__ import annotations

import contextlib
import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import UnsupportedError
from tf1compat.formats import protos
from tf1compat.formats.files import local_path
from tf1compat.formats.messages import write_message
from tf1compat.graph.attributes import write_attribute
from tf1compat.graph.export import NOTE
from tf1compat.graph.graph import Graph
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.platform import logging
from tf1compat.library.saving.drafts import split_name
from tf1compat.library.saving.importing import import_graph_def
from tf1compat.library.saving.portable import in_standard_ops, is_gradient

_VARIABLES = ("Variable", "VariableV2", "VarHandleOp")
_WITHOUT_REFERENCE = {
    "Assign": "Identity",
    "AssignAdd": "Add",
    "AssignSub": "Sub",
    **{f"Ref{name}": name for name in ("Identity", "Switch", "Enter")},
}


def write_graph(graph_or_graph_def: Any, logdir: Any, name: Any, as_text: bool = True) -> str:
    """Writes a graph to a file, in TensorFlow's own ops if it has no gradients and can be."""
    message = graph_or_graph_def
    message = message.as_graph_def() if isinstance(message, Graph) else message
    if isinstance(message, protos.GraphDef) and not any(map(is_gradient, message.node)):
        with contextlib.suppress(UnsupportedError, TypeError, ValueError):
            message = in_standard_ops(message)
    write_message(path := os.path.join(local_path(logdir), local_path(name)), message, as_text)
    return path


def with_nodes(like: Any, nodes: Any) -> Any:
    return protos.GraphDef(node=nodes, versions=like.versions, library=like.library)


def _sources(node: Any) -> list[str]:
    return [split_name(reference)[0] for reference in node.input]


def _colocated(node: Any) -> list[str]:
    groups = node.attr["_class"].list.s if "_class" in node.attr else ()
    return [group.decode().removeprefix("loc:@") for group in groups]


def extract_sub_graph(graph_def: Any, dest_nodes: Sequence[str]) -> Any:
    """The nodes that these nodes need, in their old order."""
    if not isinstance(graph_def, protos.GraphDef):
        raise TypeError("graph_def must be a graph_pb2.GraphDef proto.")
    if isinstance(dest_nodes, str):
        raise TypeError("dest_nodes must be a list.")
    nodes, pending, kept = {node.name: node for node in graph_def.node}, list(dest_nodes), set()
    while pending:
        if (name := pending.pop()) not in nodes:
            raise AssertionError(f"{name} is not in graph")
        if name not in kept:
            kept.add(name)
            pending += _sources(nodes[name]) + [n for n in _colocated(nodes[name]) if n in nodes]
    return with_nodes(graph_def, [node for node in graph_def.node if node.name in kept])


def _become(node: Any, op_type: str, **attrs: tuple[str, Any]) -> None:
    """Each attribute is given with its kind."""
    node.op = op_type
    for name in set(node.attr) - {NOTE}:
        del node.attr[name]
    for name, (kind, value) in attrs.items():
        write_attribute(node.attr[name], kind, value)


def _read_constants(graph_def: Any, handles: dict[str, int]) -> None:
    """Rewrite what used the handles of resource variables, which are now values of these types."""
    for node in list(graph_def.node):
        dtype = next((handles[name] for name in _sources(node)[:1] if name in handles), None)
        if dtype is None or node.input[0].startswith("^"):
            continue
        if node.op in ("Identity", "Switch", "Enter"):
            node.attr["T"].type = handles[node.name] = dtype
            node.attr.pop("_output_shapes", None)
        elif node.op == "ReadVariableOp":
            _become(node, "Identity", T=("type", dtype))
        elif node.op == "ResourceGather":
            axis = graph_def.node.add(name=f"{node.name}/axis")
            batch = node.attr["batch_dims"].i if "batch_dims" in node.attr else 0
            _become(axis, "Const", dtype=("type", "int32"), value=("tensor", np.array(batch, "i4")))
            node.input.insert(2, axis.name)
            kinds = {"Tparams": dtype, "Tindices": node.attr["Tindices"].type, "Taxis": "int32"}
            typed = {name: ("type", kind) for name, kind in kinds.items()}
            _become(node, "GatherV2", batch_dims=("int", batch), **typed)


def _without_functions(graph_def: Any) -> Any:
    """With blocks in their place, whose reads of variables are nodes of the graph itself."""
    with Graph().as_default() as graph:
        import_graph_def(graph_def, name="")
    return graph.as_graph_def()


def _drop_references(graph_def: Any, constants: set[str]) -> None:
    """Rewrite what took these nodes as variables. An update gives the value that it would set."""
    users = defaultdict(list)
    for node in graph_def.node:
        users[split_name(node.input[0])[0] if node.input else None].append(node)
    pending = list(constants)
    for node in (node for name in pending for node in users[name] if node.op in _WITHOUT_REFERENCE):
        if node.op == "Assign":
            node.input[:] = [node.input[1], *node.input[2:]]
        node.op = _WITHOUT_REFERENCE[node.op]
        for name in "use_locking", "validate_shape", "_class":
            node.attr.pop(name, None)
        pending.append(node.name)


@declare(
    differs="Branches and loops become `If` and `While`. Outputs that need a gradient raise "
    "an error."
)
def convert_variables_to_constants(
    sess: Any,
    input_graph_def: Any,
    output_node_names: Sequence[str],
    variable_names_whitelist: Collection[str] | None = None,
    variable_names_blacklist: Collection[str] | None = None,
) -> Any:
    """What the outputs need, in TensorFlow's own ops, with the session's values for variables."""
    frozen = extract_sub_graph(input_graph_def, output_node_names)
    if frozen.library.function and any(node.op == "VarHandleOp" for node in frozen.node):
        frozen = extract_sub_graph(_without_functions(frozen), output_node_names)
    variables = [
        node
        for node in frozen.node
        if node.op in _VARIABLES
        and (variable_names_whitelist is None or node.name in variable_names_whitelist)
        and node.name not in (variable_names_blacklist or ())
    ]
    handles = {node.name: node.attr["dtype"].type for node in variables if node.op == "VarHandleOp"}
    for node, value in zip(variables, sess.run([f"{node.name}:0" for node in variables])):
        value = np.asarray(value, object if isinstance(value, bytes) else None)
        _become(node, "Const", dtype=("type", node.attr["dtype"].type), value=("tensor", value))
        node.device = ""
    _read_constants(frozen, handles)
    _drop_references(frozen, {node.name for node in variables} - handles.keys())
    frozen = extract_sub_graph(in_standard_ops(frozen, output_node_names), output_node_names)
    logging.info("Converted %d variables to const ops.", len(variables))
    return frozen


def remove_training_nodes(input_graph: Any, protected_nodes: Collection[str] | None = None) -> Any:
    """Bypasses CheckNumerics, and each Identity that orders nothing."""
    graph_def = with_nodes(input_graph, input_graph.node)
    needed = set(protected_nodes or ())
    for node in graph_def.node:
        needed.update(reference[1:] for reference in node.input if reference.startswith("^"))
        needed.update(_colocated(node))
        if any(reference.startswith("^") for reference in node.input):
            needed.add(node.name)
    bypassed = {
        node.name: node.input[0]
        for node in graph_def.node
        if node.op in ("Identity", "CheckNumerics") and node.name not in needed
    }

    def source(reference: str) -> str:
        for _ in bypassed:
            if (name := split_name(reference)[0]) not in bypassed:
                break
            reference = bypassed[name]
        return reference

    for node in graph_def.node:
        node.input[:] = map(source, list(node.input))
    return with_nodes(graph_def, [node for node in graph_def.node if node.name not in bypassed])


def tensor_shape_from_node_def_name(graph: Graph, input_name: str) -> TensorShape:
    """The static shape of the tensor that a node's input names."""
    return graph.get_tensor_by_name(input_name if ":" in input_name else f"{input_name}:0").shape


def strip_unused(
    input_graph_def: Any,
    input_node_names: Sequence[str],
    output_node_names: Sequence[str],
    placeholder_type_enum: Any,
) -> Any:
    """The part between the inputs, which become placeholders, and the outputs."""
    graph_def = with_nodes(input_graph_def, input_graph_def.node)
    nodes = {node.name: node for node in graph_def.node}
    for index, name in enumerate(input_node_names):
        if name not in nodes:
            raise KeyError(f"The following input nodes were not found: {name}")
        is_list = isinstance(placeholder_type_enum, list)
        dtype = placeholder_type_enum[index] if is_list else placeholder_type_enum
        node = protos.NodeDef(name=name, op="Placeholder")
        for key in {"shape", "_output_shapes"}.intersection(nodes[name].attr):
            node.attr[key].CopyFrom(nodes[name].attr[key])
        write_attribute(node.attr["dtype"], "type", dtype)
        nodes[name].CopyFrom(node)
    return extract_sub_graph(graph_def, output_node_names)
