"""tf.train.Checkpoint and its manager. Values pass through a session, and no op is added."""

from __future__ import annotations

import os
import time
from typing import Any, Self

import numpy as np

from tf1compat.declarations import declare
from tf1compat.formats import checkpoints, protos
from tf1compat.formats.files import local_path, os_errors
from tf1compat.formats.slices import Slice
from tf1compat.graph import dtypes
from tf1compat.graph.scopes import get_default_session
from tf1compat.library.keras import phase
from tf1compat.library.objects import paths
from tf1compat.library.objects.module import Trackable
from tf1compat.library.saving import history
from tf1compat.library.variables.variable import ResourceVariable, Variable

_GRAPH_KEY = "_CHECKPOINTABLE_OBJECT_GRAPH"


def _session(given: Any) -> Any:
    return given or get_default_session() or phase.get_session()


class Restoration:
    """What `restore` returns. Each method matches the objects as they are by then."""

    def __init__(self, root: Any, path: Any) -> None:
        self._root, self._graph = root, None
        self._file: Any = None if path is None else checkpoints.Checkpoint(local_path(path))
        if self._file and _GRAPH_KEY in self._file.tensors:
            data = self._file.read(_GRAPH_KEY).item()
            self._graph = protos.parse(protos.TrackableObjectGraph, data, os.fsdecode(path))

    def _variables(self) -> list[Variable]:
        return list(paths.describe(self._root)[1].values())

    def _matched(self) -> dict[Variable, str]:
        if self._file is None:
            raise AssertionError("No checkpoint specified: nothing is being restored.")
        if self._graph is not None:
            return paths.match(self._root, self._graph)
        return {v: v.op.name for v in self._variables() if v.op.name in self._file.tensors}

    def assert_nontrivial_match(self) -> Self:
        if not self._matched():
            raise AssertionError("No variable matches a value in the checkpoint.")
        return self

    def assert_existing_objects_matched(self) -> Self:
        matched = self._matched()
        counter = self._root.save_counter if self._graph is None else None  # A Saver has none.
        if absent := [v for v in self._variables() if v not in matched and v is not counter]:
            raise AssertionError(f"The checkpoint has no values for {absent}")
        return self

    def assert_consumed(self) -> Self:
        used = set(self._matched().values())
        stored = (x for node in (self._graph.nodes if self._graph else ()) for x in node.attributes)
        if spare := [x.checkpoint_key for x in stored if not x.optional_restore]:
            if spare := [key for key in spare if key not in used]:
                raise AssertionError(f"Unresolved object in checkpoint: {', '.join(spare)}")
        return self.assert_existing_objects_matched()

    def expect_partial(self) -> Self:
        return self

    def run_restore_ops(self, session: Any = None) -> None:
        matched = self._matched()
        for variable, key in matched.items():  # A misfit must leave every variable as it was.
            stored = self._file.find(key)
            if dtypes.as_dtype(stored.dtype) is not variable.dtype.base_dtype:
                raise ValueError(f"{key} has the type {stored.dtype}, which {variable!r} lacks.")
            if not variable.shape.is_compatible_with(stored.shape):
                raise ValueError(f"{key} has the shape {stored.shape}, which {variable!r} lacks.")
        for variable, key in matched.items():
            variable.load(self._file.read(key), _session(session))

    def initialize_or_restore(self, session: Any = None) -> None:
        matched = self._matched() if self._file else {}
        if matched:
            self.run_restore_ops(session)
        _session(session).run([v.initializer for v in self._variables() if v not in matched])


@declare(
    differs="It holds variables, and no iterators or tables. Values arrive only with "
    "`run_restore_ops` or `initialize_or_restore`, also for variables that were made "
    "after `restore`."
)
class Checkpoint(Trackable):
    """Saves and restores the variables that its keyword arguments and attributes lead to."""

    def __init__(self, **kwargs: Any) -> None:
        for name, value in sorted(kwargs.items()):
            if not paths.is_followed(value):
                raise ValueError(
                    f"`{name}` is {value!r}. A Checkpoint takes variables, modules, layers, "
                    "optimizers and templates, and lists and dicts of them."
                )
            setattr(self, name, value)

    @property
    def save_counter(self) -> Any:
        if "save_counter" not in vars(self):
            counter = ResourceVariable(0, False, name="save_counter", dtype=dtypes.int64)
            vars(self)["save_counter"] = counter
        return vars(self)["save_counter"]

    def _count_save(self, session: Any) -> int:
        counter = self.save_counter
        count = 1 + (int(session.run(counter)) if session.run(counter._is_initialized) else 0)
        counter.load(count, session)
        return count

    def write(self, file_prefix: Any, session: Any = None) -> str:
        graph, variables = paths.describe(self)
        values = _session(session).run(variables)
        values[_GRAPH_KEY] = graph.SerializeToString()
        arrays = {k: np.asarray(v, object if type(v) is bytes else None) for k, v in values.items()}
        with os_errors(file_prefix) as prefix:
            os.makedirs(os.path.dirname(prefix) or ".", exist_ok=True)
        pieces = (checkpoints.Piece(key, Slice.whole(x.shape), x) for key, x in arrays.items())
        checkpoints.write(prefix, pieces)
        return prefix

    def save(self, file_prefix: Any, session: Any = None) -> str:
        number = self._count_save(_session(session))
        path = self.write(f"{local_path(file_prefix)}-{number}", session)
        _list(os.path.dirname(path), [path])
        return path

    def restore(self, save_path: Any) -> Restoration:
        _ = self.save_counter  # It is made on first use, and is among what is restored.
        return Restoration(self, save_path)


def _list(folder: str, kept: list[str], *times: Any) -> None:
    """Absolute paths are listed as relative ones, so that the folder can move."""
    names = [os.path.relpath(path, folder) if os.path.isabs(folder) else path for path in kept]
    history.update_checkpoint_state(folder, names[-1], names, None, *times)


class CheckpointManager:
    """Numbers the saves of a Checkpoint in one folder, and deletes all but the newest."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        directory: Any,
        max_to_keep: int | None,
        keep_checkpoint_every_n_hours: float | None = None,
        checkpoint_name: str = "ckpt",
    ) -> None:
        if max_to_keep is not None and max_to_keep <= 0:
            raise ValueError(f"max_to_keep is {max_to_keep}. Give a positive number or None.")
        self._checkpoint, self._folder = checkpoint, local_path(directory)
        self._prefix = os.path.join(self._folder, checkpoint_name)
        self._limit, self._hours = max_to_keep, keep_checkpoint_every_n_hours
        self._saved_at: dict[str, float] = {}  # Only these may be deleted.
        self._last_preserved, self.latest_checkpoint = time.time() - 1, None
        if state := history.get_checkpoint_state(self._folder):
            self.latest_checkpoint = state.model_checkpoint_path
            self._last_preserved = min(state.last_preserved_timestamp, self._last_preserved)
            listed = zip(state.all_model_checkpoint_paths, state.all_model_checkpoint_timestamps)
            self._saved_at = {path: at for path, at in listed if at > self._last_preserved}

    @property
    def checkpoints(self) -> list[str]:
        return list(self._saved_at)

    def save(self, checkpoint_number: Any = None) -> str:
        session = _session(None)
        count = self._checkpoint._count_save(session)
        number = count if checkpoint_number is None else checkpoint_number
        number = session.run(number) if hasattr(number, "graph") else number
        path = self.latest_checkpoint = self._checkpoint.write(f"{self._prefix}-{int(number)}")
        self._saved_at.pop(path, None)
        self._saved_at[path] = time.time()
        surplus = []
        for old in self.checkpoints[: -self._limit] if self._limit else ():
            saved_at = self._saved_at.pop(old)
            if self._hours and saved_at >= self._last_preserved + 3600 * self._hours:
                self._last_preserved = saved_at
            else:
                surplus.append(old)
        _list(self._folder, self.checkpoints, [*self._saved_at.values()], self._last_preserved)
        for old in surplus:  # Only once the list no longer has them.
            history.remove_checkpoint(old)
        return path
