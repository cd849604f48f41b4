"""tf.train.Saver."""

from __future__ import annotations

import itertools
import numbers
import os
import time
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tf1compat import errors
from tf1compat.declarations import declare
from tf1compat.formats import protos
from tf1compat.formats.files import local_path
from tf1compat.graph.build import apply
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.graph.scopes import GraphKeys, get_collection, init_scope, name_scope
from tf1compat.library.platform import logging
from tf1compat.library.saving import history, meta_graph
from tf1compat.library.saving.saveables import SaveableObject, saveables_of
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.control import ordering
from tf1compat.ops.io import checkpoints as _kernels  # noqa: F401

_OPS_FOR_SHARDING = 9  # What TensorFlow adds to write a shard and merge it.
_WHY_NOT_RESTORED = {
    errors.NotFoundError: "a Variable name or other graph key that is missing from the checkpoint",
    errors.InvalidArgumentError: "a mismatch between the current graph and the graph from the "
    "checkpoint",
}


def all_saveables(scope: str | None = None) -> list[Any]:
    keys = GraphKeys.GLOBAL_VARIABLES, GraphKeys.SAVEABLE_OBJECTS
    return [item for key in keys for item in get_collection(key, scope)]


def _build_ops(
    saveables: list[SaveableObject], filename: str, version: int, reshape: bool
) -> tuple[Tensor, Tensor, Operation]:
    """The path to feed, the tensor that saves, and the op that restores."""
    path = sources.placeholder_with_default(filename, (), "filename")
    path = sources.placeholder_with_default(path, (), "Const")
    specs = [spec for saveable in saveables for spec in saveable.specs]
    keys = [spec.name for spec in specs], [spec.slice_spec for spec in specs]
    op_type, name = ("SaveV2", None) if version == protos.SaverDef.V2 else ("SaveSlices", "save")
    save = apply(op_type, path, *keys, [spec.tensor for spec in specs], name=name)
    saved = ordering.with_dependencies([save], path)
    values = iter(apply("RestoreV2", path, *keys, dtypes=[spec.dtype for spec in specs]))
    changes = [
        saveable.restore(
            list(itertools.islice(values, len(saveable.specs))),
            [shaping.shape(spec.tensor) for spec in saveable.specs] if reshape else None,
        )
        for saveable in saveables
    ]
    return path, saved, ordering.group(*changes, name="restore_all")


@declare(
    differs="`save` creates a missing folder, and only warns if it cannot write the `.meta` "
    "file. `sharded=True` writes one shard. A damaged file raises DataLossError. A "
    "restore checks the shapes of resource variables too."
)
class Saver:
    """Writes variables to checkpoints, restores them, and deletes old checkpoints."""

    @declare(ignores="restore_sequentially", refuses="builder")
    def __init__(
        self,
        var_list: Any = None,
        reshape: bool = False,
        sharded: bool = False,
        max_to_keep: int | None = 5,
        keep_checkpoint_every_n_hours: float = 10000.0,
        name: str | None = None,
        restore_sequentially: bool = False,
        saver_def: Any = None,
        builder: Any = None,
        defer_build: bool = False,
        allow_empty: bool = False,
        write_version: int = 2,
        pad_step_number: bool = False,
        save_relative_paths: bool = False,
        filename: str | None = None,
    ) -> None:
        if defer_build and var_list:
            raise ValueError("If `var_list` is provided then build cannot be deferred.")
        self.saver_def, self._var_list, self._name = saver_def, var_list, name
        self._reshape, self._allow_empty, self._filename = reshape, allow_empty, filename
        self._pad_step_number, self._relative = pad_step_number, save_relative_paths
        self._max_to_keep, self._write_version, self._sharded = max_to_keep, write_version, sharded
        self._keep_checkpoint_every_n_hours = keep_checkpoint_every_n_hours
        self._last_checkpoints: list[tuple[str, float]] = []
        self._last_preserved, self._is_empty = time.time(), False
        if not defer_build:
            self.build()

    def build(self) -> None:
        if self.saver_def is not None or self._is_empty:
            return
        if self._var_list is None:
            self._var_list = all_saveables()
        if not self._var_list:
            if not self._allow_empty:
                raise ValueError("No variables to save")
            self._is_empty = True
            return
        saveables = saveables_of(self._var_list)
        with name_scope(self._name, "save", [item.op for item in saveables]), init_scope():
            path, saved, restore = _build_ops(
                saveables, self._filename or "model", self._write_version, self._reshape
            )
        path.graph.op_count += _OPS_FOR_SHARDING * self._sharded
        self.saver_def = protos.SaverDef(
            filename_tensor_name=path.name,
            save_tensor_name=saved.name,
            restore_op_name=restore.name,
            max_to_keep=self._max_to_keep and int(self._max_to_keep),
            sharded=self._sharded,
            keep_checkpoint_every_n_hours=self._keep_checkpoint_every_n_hours,
            version=self._write_version,
        )

    def as_saver_def(self) -> Any:
        return self.saver_def

    def to_proto(self, export_scope: str | None = None) -> Any:
        return meta_graph.saver_def_within(self.saver_def, export_scope)

    @staticmethod
    def from_proto(saver_def: Any, import_scope: str | None = None) -> Saver:
        return Saver(saver_def=meta_graph.saver_def_under(saver_def, import_scope))

    @property
    def last_checkpoints(self) -> list[str]:
        return [path for path, _ in self._last_checkpoints]

    def set_last_checkpoints(self, last_checkpoints: Iterable[str]) -> None:
        self._last_checkpoints = [(path, np.inf) for path in last_checkpoints]

    def set_last_checkpoints_with_time(self, last_checkpoints_with_time: Any) -> None:
        self._last_checkpoints = list(last_checkpoints_with_time)

    def recover_last_checkpoints(self, checkpoint_paths: Sequence[str]) -> None:
        paths = [path for path in checkpoint_paths if history.checkpoint_exists(path)]
        self._last_checkpoints = list(zip(paths, history.get_checkpoint_mtimes(paths)))

    def save(
        self,
        sess: Any,
        save_path: Any,
        global_step: Any = None,
        latest_filename: str | None = None,
        meta_graph_suffix: str = "meta",
        write_meta_graph: bool = True,
        write_state: bool = True,
        strip_default_attrs: bool = False,
        save_debug_info: bool = False,
    ) -> str | None:
        if self.saver_def is None and not self._is_empty:
            raise RuntimeError("`build()` should be called before save if defer_build==True")
        if not hasattr(sess, "run"):
            raise TypeError(f"'sess' must be a Session; {sess}")
        if os.path.dirname(latest_filename or ""):
            raise ValueError("'latest_filename' must not contain path components")
        path = local_path(save_path) + self._step_suffix(sess, global_step)
        if (
            os.path.basename(path) == (latest_filename or "checkpoint")
            and not self.saver_def.sharded
        ):
            raise ValueError(f"'latest_filename' collides with 'save_path': '{path}'")
        if not self._is_empty:
            feed = {self.saver_def.filename_tensor_name: os.fsencode(path)}
            path = os.fsdecode(sess.run(self.saver_def.save_tensor_name, feed))
        if write_meta_graph:
            meta_path = history.meta_graph_filename(path, meta_graph_suffix)
            try:
                with sess.graph.as_default():
                    self.export_meta_graph(meta_path, strip_default_attrs=strip_default_attrs)
            except Exception as error:  # The weights are what cannot be made again.
                logging.warning("Saved the variables, but could not write %s: %r", meta_path, error)
        if self._is_empty:
            return None
        if write_state:
            self._make_current(path, latest_filename, meta_graph_suffix)
        return path

    def _step_suffix(self, sess: Any, step: Any) -> str:
        if step is None:
            return ""
        number = int(step if isinstance(step, numbers.Integral) else sess.run(step))
        return f"-{number:08}" if self._pad_step_number else f"-{number}"

    def _make_current(self, path: str, latest_filename: str | None, suffix: str) -> None:
        """Older checkpoints go only after the list has been rewritten without them."""
        limit, place = self.saver_def.max_to_keep, os.path.realpath(path)
        known = [entry for entry in self._last_checkpoints if os.path.realpath(entry[0]) != place]
        known = [*known, (path, time.time())] if limit else []
        surplus = known[:1] if len(known) > max(limit, 1) else []
        kept, folder = known[len(surplus) :], os.path.dirname(path)
        paths = [name for name, _ in kept] or [path]
        if self._relative and os.path.isabs(folder):
            paths = [os.path.relpath(name, folder) for name in paths]
        history.update_checkpoint_state(folder, paths[-1], paths, latest_filename)
        self._last_checkpoints = kept
        interval = self.saver_def.keep_checkpoint_every_n_hours * 3600
        for name, saved_at in surplus:
            if saved_at > self._last_preserved + interval:
                self._last_preserved += interval
                continue
            try:
                history.remove_checkpoint(name, meta_graph_suffix=suffix)
            except errors.OpError as error:
                logging.warning("Could not remove an old checkpoint: %s", error)

    def restore(self, sess: Any, save_path: Any) -> None:
        if self._is_empty:
            return
        if save_path is None:
            raise ValueError("Can't load save_path when it is None.")
        path = local_path(save_path)
        if not os.path.isdir(folder := os.path.dirname(path) or "."):
            raise errors.NotFoundError.of(f"{folder}; No such file or directory")
        if not history.checkpoint_exists(path):
            raise ValueError(f"The passed save_path is not a valid checkpoint: {path}")
        logging.info("Restoring parameters from %s", path)
        feed = {self.saver_def.filename_tensor_name: os.fsencode(path)}
        try:
            sess.run(self.saver_def.restore_op_name, feed)
        except (errors.NotFoundError, errors.InvalidArgumentError) as error:
            message = (
                "Restoring from checkpoint failed. This is most likely due to "
                f"{_WHY_NOT_RESTORED[type(error)]}. Original error:\n\n{error.message}"
            )
            if error.op.inputs[0].variable:
                message += f" (variable {error.op.inputs[0].variable.name})"
            raise type(error).of(message, error.op) from None

    def export_meta_graph(
        self,
        filename: Any = None,
        collection_list: Any = None,
        as_text: bool = False,
        export_scope: str | None = None,
        clear_devices: bool = False,
        clear_extraneous_savers: bool = False,
        strip_default_attrs: bool = False,
        save_debug_info: bool = False,
    ) -> Any:
        return meta_graph.export_meta_graph(
            filename,
            saver_def=self.saver_def,
            collection_list=collection_list,
            as_text=as_text,
            export_scope=export_scope,
            clear_devices=clear_devices,
            clear_extraneous_savers=clear_extraneous_savers,
            strip_default_attrs=strip_default_attrs,
        )
