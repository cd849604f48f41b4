"""tensorflow.python.tools.freeze_graph: a graph file and a checkpoint, made into one file."""

from __future__ import annotations

from typing import Any

from tf1compat.declarations import declare
from tf1compat.formats import protos
from tf1compat.formats.messages import read_message, write_message
from tf1compat.graph.graph import Graph
from tf1compat.library.saving import graph_util, history, saved_model
from tf1compat.library.saving.importing import import_graph_def
from tf1compat.library.saving.reading import CheckpointReader
from tf1compat.library.saving.saver import Saver
from tf1compat.runtime.session import Session


def _names(listed: str | None) -> list[str]:
    return [name for name in (listed or "").replace(" ", "").split(",") if name]


def _restore(session: Session, checkpoint: Any, meta: Any, saver_def: Any) -> None:
    if not history.checkpoint_exists(checkpoint):
        raise ValueError(f"Input checkpoint '{checkpoint}' doesn't exist!")
    import_graph_def(meta.graph_def, name="")
    if saver_def is None and meta.HasField("saver_def"):
        saver_def = meta.saver_def
    stored, ops = CheckpointReader(checkpoint), session.graph.get_operations()
    found = {op.name: op.outputs[0] for op in ops if op.outputs and op.outputs[0].variable is op}
    variables = {name: handle for name, handle in found.items() if stored.has_tensor(name)}
    Saver(variables, saver_def=saver_def).restore(session, checkpoint)


@declare(ignores="restore_op_name filename_tensor_name checkpoint_version")
def freeze_graph_with_def_protos(
    input_graph_def: Any,
    input_saver_def: Any,
    input_checkpoint: Any,
    output_node_names: str,
    restore_op_name: Any,
    filename_tensor_name: Any,
    output_graph: Any,
    clear_devices: bool,
    initializer_nodes: str | None,
    variable_names_whitelist: str = "",
    variable_names_blacklist: str = "",
    input_meta_graph_def: Any = None,
    input_saved_model_dir: Any = None,
    saved_model_tags: Any = None,
    checkpoint_version: int = 2,
) -> Any:
    """`freeze_graph`, for messages that are already in memory."""
    if not output_node_names:
        raise ValueError("You need to supply the name of a node to --output_node_names.")
    with Session(graph=Graph()) as session:
        if input_saved_model_dir:
            meta = saved_model.load(session, saved_model_tags or [], input_saved_model_dir)
        else:
            meta = input_meta_graph_def or protos.MetaGraphDef(graph_def=input_graph_def)
            _restore(session, input_checkpoint, meta, input_saver_def or None)
        session.run(_names(initializer_nodes))
        chosen = _names(variable_names_whitelist) or None, _names(variable_names_blacklist)
        frozen = graph_util.convert_variables_to_constants(
            session, meta.graph_def, _names(output_node_names), *chosen
        )
    for node in frozen.node if clear_devices else ():
        node.device = ""
    if output_graph:
        write_message(output_graph, frozen, as_text=False)
    return frozen


@declare(ignores="checkpoint_version")
def freeze_graph(
    input_graph: Any,
    input_saver: Any,
    input_binary: bool,
    input_checkpoint: Any,
    output_node_names: str,
    restore_op_name: Any,
    filename_tensor_name: Any,
    output_graph: Any,
    clear_devices: bool,
    initializer_nodes: str | None,
    variable_names_whitelist: str = "",
    variable_names_blacklist: str = "",
    input_meta_graph: Any = None,
    input_saved_model_dir: Any = None,
    saved_model_tags: str = saved_model.SERVING,
    checkpoint_version: int = 2,
) -> Any:
    """Makes one file with constant weights from a graph file and a checkpoint."""

    def read(path: Any, message_type: Any) -> Any:
        return read_message(path, message_type, not input_binary) if path else None

    return freeze_graph_with_def_protos(
        read(input_graph, protos.GraphDef),
        read(input_saver, protos.SaverDef),
        input_checkpoint,
        output_node_names,
        restore_op_name,
        filename_tensor_name,
        output_graph,
        clear_devices,
        initializer_nodes,
        variable_names_whitelist,
        variable_names_blacklist,
        read(input_meta_graph, protos.MetaGraphDef),
        input_saved_model_dir,
        _names(saved_model_tags),
    )
