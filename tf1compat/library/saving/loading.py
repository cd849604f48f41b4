"""tf.train.import_meta_graph."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any

from tf1compat import errors
from tf1compat.formats import protos
from tf1compat.formats.files import local_path
from tf1compat.formats.messages import read_message
from tf1compat.graph.scopes import GraphKeys, get_default_graph, name_scope, under_scope
from tf1compat.library.queues.runners import QueueRunner
from tf1compat.library.saving.importing import import_graph_def
from tf1compat.library.saving.meta_graph import VARIABLE_KEYS
from tf1compat.library.saving.saver import Saver, all_saveables
from tf1compat.library.variables.variable import Variable

# They describe the file, or TensorFlow's own bookkeeping of control flow.
_NOT_RESTORED = ("unbound_inputs", GraphKeys.COND_CONTEXT, GraphKeys.WHILE_CONTEXT)


def read_meta_graph_file(meta_graph_or_file: Any) -> Any:
    if isinstance(meta_graph_or_file, protos.MetaGraphDef):
        return meta_graph_or_file
    if not os.path.exists(path := local_path(meta_graph_or_file)):
        raise OSError(f"File {path} does not exist.")
    meta = read_message(path, protos.MetaGraphDef)
    if not meta.HasField("graph_def"):
        raise errors.DataLossError.of(f"{path} is damaged, or no meta graph: it holds no graph.")
    return meta


def _restore_collections(meta: Any, scope: str, is_wanted: Callable[[str], bool]) -> None:
    graph = get_default_graph()
    variables: dict[str, Variable] = {}  # One object each, however many collections list it.

    def variable(data: bytes) -> Variable:
        message = protos.parse(protos.VariableDef, data, "A variable's description")
        return variables.setdefault(message.variable_name, Variable.from_proto(message, scope))

    def made_by(kind: Any, message_type: Any) -> Callable[[bytes], Any]:
        return lambda data: kind.from_proto(protos.parse(message_type, data, kind.__name__), scope)

    decoders: dict[str, Callable[[bytes], Any]] = dict.fromkeys(VARIABLE_KEYS, variable)
    decoders[GraphKeys.SAVERS] = made_by(Saver, protos.SaverDef)
    decoders[GraphKeys.QUEUE_RUNNERS] = made_by(QueueRunner, protos.QueueRunnerDef)
    for key, collection in sorted(meta.collection_def.items()):
        kind = collection.WhichOneof("kind")
        if kind and key not in _NOT_RESTORED and is_wanted(key):
            for value in getattr(collection, kind).value:
                if kind == "node_list":
                    value = graph.as_graph_element(under_scope(value, scope))
                elif kind == "bytes_list" and key in decoders:
                    value = decoders[key](value)
                graph.add_to_collection(key, value)


def import_message(
    meta: Any,
    source: Any,
    clear_devices: bool = False,
    import_scope: str | None = None,
    input_map: Mapping[str, Any] | None = None,
    restore_collections_predicate: Callable[[str], bool] = lambda key: True,
    return_elements: Any = None,
) -> Saver | None:
    """`source` is the file to blame for a graph that makes no sense, if it came from one."""
    graph = get_default_graph()
    first_new = graph.version
    with name_scope(
        import_scope or graph.get_name_scope() + "/" * bool(graph.scopes.name)
    ) as scope:
        try:
            import_graph_def(meta.graph_def, input_map, return_elements, scope)
            _restore_collections(meta, scope, restore_collections_predicate)
        except (ValueError, KeyError) as error:
            if source is None or input_map or return_elements:
                raise
            raise errors.DataLossError.of(f"{source} is damaged: {error}") from None
    for op in graph.get_operations()[first_new:] if clear_devices else ():
        op.device = ""
    if meta.HasField("saver_def"):
        return Saver.from_proto(meta.saver_def, scope)
    return Saver() if all_saveables(scope) else None


def import_meta_graph(
    meta_graph_or_file: Any,
    clear_devices: bool = False,
    import_scope: str | None = None,
    graph: Any = None,
    **kwargs: Any,
) -> Saver | None:
    """Adds a meta graph's ops and collections to the graph, and returns its Saver, if any."""
    meta = read_meta_graph_file(meta_graph_or_file)
    source = None if meta is meta_graph_or_file else meta_graph_or_file
    with (graph or get_default_graph()).as_default():
        return import_message(meta, source, clear_devices, import_scope, **kwargs)
