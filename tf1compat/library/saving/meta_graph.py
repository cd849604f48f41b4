"""Writing a MetaGraphDef: a graph with its collections and its Saver."""

from __future__ import annotations

import copy
import numbers
from collections.abc import Callable, Sequence
from typing import Any

from tf1compat.declarations import declare
from tf1compat.formats import protos
from tf1compat.formats.messages import write_message
from tf1compat.graph.attributes import read_attribute
from tf1compat.graph.graph import Graph
from tf1compat.graph.scopes import GraphKeys, get_default_graph, under_scope, within_scope
from tf1compat.graph.signatures import signature_of
from tf1compat.library.platform import logging

# TensorFlow reads these as VariableDefs. In any other collection, a variable is its tensor's name.
VARIABLE_KEYS = (
    GraphKeys.GLOBAL_VARIABLES,
    GraphKeys.LOCAL_VARIABLES,
    GraphKeys.TRAINABLE_VARIABLES,
    GraphKeys.MOVING_AVERAGE_VARIABLES,
    GraphKeys.MODEL_VARIABLES,
    GraphKeys.METRIC_VARIABLES,
    GraphKeys.GLOBAL_STEP,
)
_MESSAGE_KEYS = (*VARIABLE_KEYS, GraphKeys.SAVERS, GraphKeys.QUEUE_RUNNERS)


def _renamed(saver_def: Any, rename: Callable[[str], str]) -> Any:
    renamed = copy.deepcopy(saver_def)
    for field in "filename_tensor_name", "save_tensor_name", "restore_op_name":
        setattr(renamed, field, rename(getattr(saver_def, field)))
    return renamed


def saver_def_within(saver_def: Any, scope: str | None) -> Any:
    if saver_def is None or not saver_def.restore_op_name.startswith(scope or ""):
        return None
    return _renamed(saver_def, lambda name: within_scope(name, scope))


def saver_def_under(saver_def: Any, scope: str | None) -> Any:
    return _renamed(saver_def, lambda name: under_scope(name, scope))


def _collection_def(key: str, items: list[Any], scope: str | None) -> Any:
    from google.protobuf import any_pb2

    first = items[0]
    if key in _MESSAGE_KEYS:
        messages = (item.to_proto(export_scope=scope) for item in items)
        kind, values = "bytes_list", [m.SerializeToString() for m in messages if m is not None]
    elif hasattr(first, "graph"):
        names = [item.name for item in items if item.name.startswith(scope or "")]
        kind, values = "node_list", [within_scope(name, scope) for name in names]
    elif isinstance(first, str | bytes):
        kind, values = "bytes_list", [x.encode() if isinstance(x, str) else x for x in items]
    elif isinstance(first, numbers.Real):
        kind, values = "int64_list" if isinstance(first, numbers.Integral) else "float_list", items
    else:
        kind, values = "any_list", [x if isinstance(x, any_pb2.Any) else _packed(x) for x in items]
    return protos.CollectionDef(**{kind: {"value": values}})


def _packed(message: Any) -> Any:
    from google.protobuf import any_pb2

    packed = any_pb2.Any()
    packed.Pack(message)
    return packed


def _keep_scope(graph_def: Any, scope: str) -> list[str]:
    """Drop the nodes outside the scope, and the scope from names. Returns the inputs cut off."""
    unbound: dict[str, None] = {}

    def renamed(reference: str) -> str:
        name = reference.removeprefix("^")
        if name.startswith(scope):
            return reference.replace(name, within_scope(name, scope))
        unbound[reference.replace(name, f"$unbound_inputs_{name}")] = None
        return reference.replace(name, f"$unbound_inputs_{name}")

    kept = [node for node in graph_def.node if node.name.startswith(scope)]
    for node in kept:
        node.name, node.input[:] = renamed(node.name), [renamed(name) for name in node.input]
    graph_def.CopyFrom(protos.GraphDef(node=kept, versions=graph_def.versions))
    return list(unbound)


def _strip_defaults(node: Any) -> None:
    if signature := signature_of(node.op):
        for name in signature.defaults.keys() & set(node.attr):
            kind = signature.attrs[name].kind
            if (
                kind != "tensor"
                and read_attribute(node.attr[name], kind) == signature.defaults[name]
            ):
                del node.attr[name]


@declare(
    ignores="save_debug_info",
    differs="Gradients, control flow, datasets, sorting and segment ops are written as "
    "`PyFunc` nodes that only tf1compat can run. Freezing, and a SavedModel for "
    "serving, write TensorFlow's own ops.",
)
def export_meta_graph(
    filename: Any = None,
    meta_info_def: Any = None,
    graph_def: Any = None,
    saver_def: Any = None,
    collection_list: Sequence[str] | None = None,
    as_text: bool = False,
    graph: Graph | None = None,
    export_scope: str | None = None,
    clear_devices: bool = False,
    clear_extraneous_savers: bool = False,
    strip_default_attrs: bool = False,
    save_debug_info: bool = False,
) -> Any:
    """The graph with its collections, as a message and perhaps as a file."""
    graph = graph or get_default_graph()
    meta = protos.MetaGraphDef(
        meta_info_def=meta_info_def,
        graph_def=graph_def or graph.as_graph_def(add_shapes=True),
        saver_def=saver_def_within(saver_def, export_scope) or saver_def,
    )
    meta.meta_info_def.tensorflow_version = "1.15.5"
    meta.meta_info_def.stripped_default_attrs = strip_default_attrs
    if export_scope and (unbound := _keep_scope(meta.graph_def, export_scope)):
        meta.collection_def["unbound_inputs"].bytes_list.value.extend(map(str.encode, unbound))
    for node in meta.graph_def.node if clear_devices or strip_default_attrs else ():
        node.device = "" if clear_devices else node.device
        if strip_default_attrs:
            _strip_defaults(node)
    for key in graph.get_all_collection_keys() if collection_list is None else collection_list:
        items = graph.get_collection(key)
        if key == GraphKeys.SAVERS and clear_extraneous_savers:
            items = [saver for saver in items if saver.saver_def == saver_def]
        try:
            if items and key != GraphKeys.SAVEABLE_OBJECTS:  # The Saver's ops stand for these.
                meta.collection_def[key].CopyFrom(_collection_def(key, items, export_scope))
        except (AttributeError, TypeError, ValueError) as error:
            logging.warning("The collection %r is left out of the meta graph: %s", key, error)
    if filename:
        write_message(filename, meta, as_text)
    return meta
