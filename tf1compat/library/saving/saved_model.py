"""TensorFlow 1's SavedModel: a folder with tagged meta graphs, a checkpoint and assets."""

from __future__ import annotations

import filecmp
import os
from collections.abc import Iterable, Mapping
from typing import Any

from tf1compat.errors import DataLossError
from tf1compat.formats import files, protos
from tf1compat.formats.messages import read_message, write_message
from tf1compat.graph.folding import static_value
from tf1compat.graph.nodes import Operation
from tf1compat.graph.scopes import (
    GraphKeys,
    control_dependencies,
    get_collection,
    get_default_graph,
    under_scope,
)
from tf1compat.library.platform import gfile
from tf1compat.library.saving import serving, signatures
from tf1compat.library.saving.loading import import_message
from tf1compat.library.saving.saver import Saver
from tf1compat.library.variables.variable import local_variables_initializer
from tf1compat.ops.control import ordering

SERVING, TRAINING, GPU, TPU, EVAL = "serve", "train", "gpu", "tpu", "eval"
ASSETS_DIRECTORY, ASSETS_KEY = "assets", "saved_model_assets"
LEGACY_INIT_OP_KEY, MAIN_OP_KEY = "legacy_init_op", "saved_model_main_op"
SAVED_MODEL_FILENAME_PB, SAVED_MODEL_FILENAME_PBTXT = "saved_model.pb", "saved_model.pbtxt"
SAVED_MODEL_SCHEMA_VERSION = 1
VARIABLES_DIRECTORY = VARIABLES_FILENAME = "variables"
_INIT_SIGNATURE = "__saved_model_init_op"


def _checkpoint_in(folder: str) -> str:
    return os.path.join(folder, VARIABLES_DIRECTORY, VARIABLES_FILENAME)


class SavedModelBuilder:
    """Collects tagged graphs, their variables and their assets in a new folder."""

    def __init__(self, export_dir: Any) -> None:
        self._folder = files.local_path(export_dir)
        if gfile.exists(self._folder) and gfile.listdir(self._folder):
            raise AssertionError(
                f"Export directory already exists, and isn't empty: {export_dir}. Choose another."
            )
        gfile.makedirs(self._folder)
        self._model = protos.SavedModel(saved_model_schema_version=SAVED_MODEL_SCHEMA_VERSION)

    def add_meta_graph_and_variables(
        self,
        sess: Any,
        tags: Iterable[str],
        signature_def_map: Mapping[str, Any] | None = None,
        assets_collection: Any = None,
        legacy_init_op: Operation | None = None,
        clear_devices: bool = False,
        main_op: Operation | None = None,
        strip_default_attrs: bool = False,
        saver: Saver | None = None,
    ) -> None:
        if self._model.meta_graphs:
            raise AssertionError(
                "Graph state including variables and assets has already been saved. "
                "Please invoke `add_meta_graph()` instead."
            )
        with sess.graph.as_default():
            saver = saver or Saver(sharded=True, allow_empty=True)
            gfile.makedirs(os.path.join(self._folder, VARIABLES_DIRECTORY))
            saver.save(
                sess, _checkpoint_in(self._folder), write_meta_graph=False, write_state=False
            )
            options = {"clear_devices": clear_devices, "strip_default_attrs": strip_default_attrs}
            start = legacy_init_op if main_op is None else main_op
            self._add(saver, tags, signature_def_map, assets_collection, start, options)

    def add_meta_graph(
        self,
        tags: Iterable[str],
        signature_def_map: Mapping[str, Any] | None = None,
        assets_collection: Any = None,
        legacy_init_op: Operation | None = None,
        clear_devices: bool = False,
        main_op: Operation | None = None,
        strip_default_attrs: bool = False,
        saver: Saver | None = None,
    ) -> None:
        if not self._model.meta_graphs:
            raise AssertionError(
                "Graph state including variables and assets has not been saved yet. "
                "Please invoke `add_meta_graph_and_variables()` first."
            )
        saver = saver or Saver(sharded=True, allow_empty=True)
        options = {"clear_devices": clear_devices, "strip_default_attrs": strip_default_attrs}
        start = legacy_init_op if main_op is None else main_op
        self._add(saver, tags, signature_def_map, assets_collection, start, options)

    def _add(
        self, saver: Saver, tags: Any, named: Any, assets: Any, start: Any, options: Any
    ) -> None:
        if not isinstance(start, Operation | None):
            raise TypeError(f"main_op needs to be an Operation: {start!r}")
        meta = saver.export_meta_graph(**options)
        meta.meta_info_def.tags.extend(tags)
        for key, signature in (named or {}).items():
            meta.signature_def[key].CopyFrom(signature)
        if start is not None:
            meta.collection_def[MAIN_OP_KEY].node_list.value[:] = [start.name]
        meta.collection_def.pop(ASSETS_KEY, None)  # Those of a model that was loaded earlier.
        for tensor in assets or ():
            if (path := static_value(tensor)) is None:
                raise TypeError(f"Asset path tensor must be a constant string: {tensor}")
            name = self._copy_asset(files.local_path(path.item()))
            asset = protos.AssetFileDef(tensor_info={"name": tensor.name}, filename=name)
            meta.collection_def[ASSETS_KEY].any_list.value.add().Pack(asset)
        if SERVING in meta.meta_info_def.tags:
            serving.prepare(meta)
        self._model.meta_graphs.append(meta)

    def _copy_asset(self, source: str) -> str:
        """Returns its name in the model. Another file may have the same base name."""
        folder, number = os.path.join(self._folder, ASSETS_DIRECTORY), 0
        target = first = os.path.join(folder, os.path.basename(source))
        while gfile.exists(target) and not filecmp.cmp(source, target, shallow=False):
            number += 1
            target = f"{first}_{number}"
        gfile.makedirs(folder)
        gfile.copy(source, target, overwrite=True)
        return os.path.basename(target)

    def save(self, as_text: bool = False) -> bytes:
        name = SAVED_MODEL_FILENAME_PBTXT if as_text else SAVED_MODEL_FILENAME_PB
        write_message(path := os.path.join(self._folder, name), self._model, as_text)
        return os.fsencode(path)


def simple_save(
    session: Any, export_dir: Any, inputs: Any, outputs: Any, legacy_init_op: Any = None
) -> None:
    """Writes a SavedModel for serving, with one signature."""
    signature = signatures.predict_signature_def(inputs, outputs)
    builder = SavedModelBuilder(export_dir)
    builder.add_meta_graph_and_variables(
        session,
        [SERVING],
        {signatures.DEFAULT_SERVING_SIGNATURE_DEF_KEY: signature},
        session.graph.get_collection(GraphKeys.ASSET_FILEPATHS),
        legacy_init_op,
        clear_devices=True,
    )
    builder.save()


def _model_file(export_dir: Any) -> str | None:
    names = SAVED_MODEL_FILENAME_PB, SAVED_MODEL_FILENAME_PBTXT
    paths = (os.path.join(files.local_path(export_dir), name) for name in names)
    return next(filter(os.path.exists, paths), None)


def contains_saved_model(export_dir: Any) -> bool:
    """Whether the folder has a SavedModel's graph file."""
    return _model_file(export_dir) is not None


def read_saved_model(saved_model_dir: Any) -> Any:
    """The SavedModel message in a folder."""
    if (path := _model_file(saved_model_dir)) is None:
        raise OSError(
            f"SavedModel file does not exist at: {files.local_path(saved_model_dir)}/"
            f"{{{SAVED_MODEL_FILENAME_PBTXT}|{SAVED_MODEL_FILENAME_PB}}}"
        )
    model = read_message(path, protos.SavedModel, path.endswith("txt"))
    if not model.meta_graphs:
        raise DataLossError.of(f"{path} is damaged: it holds no graph.")
    return model


def _asset_paths(meta: Any, folder: str, scope: str | None) -> dict[str, str]:
    packed = (
        meta.collection_def[ASSETS_KEY].any_list.value if ASSETS_KEY in meta.collection_def else ()
    )
    listed = [protos.parse(protos.AssetFileDef, item.value, folder) for item in packed]
    return {
        under_scope(asset.tensor_info.name, scope): os.path.join(
            folder, ASSETS_DIRECTORY, os.path.basename(asset.filename)
        )
        for asset in meta.asset_file_def or listed
    }


def _first_ops(meta: Any) -> list[str]:
    if _INIT_SIGNATURE in meta.signature_def:
        return [info.name for info in meta.signature_def[_INIT_SIGNATURE].outputs.values()]
    keys = [key for key in (MAIN_OP_KEY, LEGACY_INIT_OP_KEY) if key in meta.collection_def]
    return [name for key in keys[:1] for name in meta.collection_def[key].node_list.value]


def load(
    sess: Any, tags: Iterable[str], export_dir: Any, import_scope: Any = None, **saver_kwargs: Any
) -> Any:
    """Loads the graph with these tags into a session, and returns its meta graph."""
    folder, metas = files.local_path(export_dir), read_saved_model(export_dir).meta_graphs
    meta = next((meta for meta in metas if set(meta.meta_info_def.tags) == set(tags)), None)
    if meta is None:
        raise RuntimeError(
            f"MetaGraphDef associated with tags {str(tags).strip('[]')} could not be found in "
            f"SavedModel {folder}. It has {[list(meta.meta_info_def.tags) for meta in metas]}."
        )
    path = _model_file(folder)
    with sess.graph.as_default():
        own = serving.with_own_ops(meta, str(path))
        saver = import_message(own, path, import_scope=import_scope, **saver_kwargs)
    if saver:
        saver.restore(sess, _checkpoint_in(folder))
    first = [under_scope(name, import_scope) for name in _first_ops(meta)]
    sess.run(first, _asset_paths(meta, folder, import_scope))
    return meta


def main_op() -> Operation:
    """An op that initializes local variables and tables."""
    return ordering.group(
        local_variables_initializer(), get_collection(GraphKeys.TABLE_INITIALIZERS)
    )


def main_op_with_restore(restore_op_name: Any) -> Operation:
    """An op that runs `main_op`, and then the given restore."""
    with control_dependencies([main_op()]):
        return ordering.group(get_default_graph().as_graph_element(restore_op_name))
