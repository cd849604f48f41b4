"""The graph of a SavedModel for serving, which holds only TensorFlow's own ops.

If that changes the graph, the meta graph as it was travels with it, packed into a field that
TensorFlow overlooks, so that tf1compat can go on training from the SavedModel.
"""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Iterable
from typing import Any

from tf1compat import errors
from tf1compat.formats import protos
from tf1compat.library.saving.drafts import split_name
from tf1compat.library.saving.portable import in_standard_ops

_WHOLE = "tf1compat/MetaGraphDef/"
_LARGEST_WHOLE = 2**31


def _label(meta: Any) -> str:
    """It ties the packed copy to this very graph, which a tool may go on to change."""
    data = meta.graph_def.SerializeToString(deterministic=True)
    return _WHOLE + hashlib.sha256(data).hexdigest()


def _entry_points(meta: Any) -> Iterable[str]:
    yield from (meta.saver_def.restore_op_name, meta.saver_def.save_tensor_name)
    for signature in meta.signature_def.values():
        for info in [*signature.inputs.values(), *signature.outputs.values()]:
            yield info.name
            yield from (name for _, name in info.coo_sparse.ListFields())
    for key in {"saved_model_main_op", "legacy_init_op"} & set(meta.collection_def):
        yield from meta.collection_def[key].node_list.value


def prepare(meta: Any) -> None:
    """Rewrite the meta graph in place. Raises if a signature needs an op that TensorFlow lacks."""
    needed = [split_name(name)[0] for name in _entry_points(meta) if name]
    graph_def = in_standard_ops(meta.graph_def, needed, keep_others=True)
    if graph_def is meta.graph_def:
        return
    whole = zlib.compress(meta.SerializeToString(), 1)
    meta.graph_def.CopyFrom(graph_def)
    names = {node.name for node in graph_def.node}
    for key, collection in list(meta.collection_def.items()):
        listed = collection.node_list.value
        if kept := [name for name in listed if split_name(name)[0] in names]:
            listed[:] = kept
        elif listed:
            del meta.collection_def[key]
    meta.meta_info_def.any_info.type_url, meta.meta_info_def.any_info.value = _label(meta), whole


def with_own_ops(meta: Any, source: str) -> Any:
    """The meta graph as it was before `prepare`, unless its nodes have changed since."""
    packed = meta.meta_info_def.any_info
    if not packed.type_url.startswith(_WHOLE) or packed.type_url != _label(meta):
        return meta
    try:
        data = zlib.decompressobj().decompress(packed.value, _LARGEST_WHOLE)
    except zlib.error as error:
        raise errors.DataLossError.of(f"{source} is damaged: {error}") from None
    return protos.parse(protos.MetaGraphDef, data, source)
