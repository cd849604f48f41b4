"""The file named `checkpoint`, which lists a folder's checkpoints and says which is the latest."""

from __future__ import annotations

import ntpath
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from tf1compat.declarations import declare
from tf1compat.formats import checkpoints, files, protos
from tf1compat.formats.messages import read_message, write_message
from tf1compat.library.platform import logging


def state_path(folder: Any, latest_filename: str | None) -> str:
    return os.path.join(files.local_path(folder), latest_filename or "checkpoint")


def meta_graph_filename(checkpoint_filename: str, meta_graph_suffix: str = "meta") -> str:
    return f"{checkpoint_filename.partition('-?????-of-')[0]}.{meta_graph_suffix}"


def checkpoint_exists(checkpoint_prefix: Any) -> bool:
    """Whether there are checkpoint files with this prefix."""
    return bool(checkpoints.matching_files(files.local_path(checkpoint_prefix)))


def get_checkpoint_mtimes(checkpoint_prefixes: Iterable[Any]) -> list[float]:
    """When each of these checkpoints that exists was written."""
    found = (checkpoints.matching_files(files.local_path(p)) for p in checkpoint_prefixes)
    return [os.path.getmtime(paths[0]) for paths in found if paths]


@declare(ignores="checkpoint_format_version")
def remove_checkpoint(
    checkpoint_prefix: Any, checkpoint_format_version: int = 2, meta_graph_suffix: str = "meta"
) -> None:
    """Deletes a checkpoint's files, with its meta graph."""
    with files.os_errors(checkpoint_prefix) as prefix:
        checkpoints.remove(prefix)
        files.discard(meta_graph_filename(prefix, meta_graph_suffix))


def generate_checkpoint_state_proto(
    save_dir: Any,
    model_checkpoint_path: Any,
    all_model_checkpoint_paths: Sequence[Any] | None = None,
    all_model_checkpoint_timestamps: Sequence[float] | None = None,
    last_preserved_timestamp: float | None = None,
) -> Any:
    """The message that a folder's `checkpoint` file holds."""
    paths = [files.local_path(path) for path in all_model_checkpoint_paths or ()]
    if paths[-1:] != [latest := files.local_path(model_checkpoint_path)]:
        paths.append(latest)
    if all_model_checkpoint_timestamps and len(all_model_checkpoint_timestamps) != len(paths):
        raise ValueError("Checkpoint timestamps, if provided, must match checkpoint paths.")
    if not os.path.isabs(folder := files.local_path(save_dir) or "."):
        paths = [path if os.path.isabs(path) else os.path.relpath(path, folder) for path in paths]
    return protos.CheckpointState(
        model_checkpoint_path=paths[-1],
        all_model_checkpoint_paths=paths,
        all_model_checkpoint_timestamps=all_model_checkpoint_timestamps,
        last_preserved_timestamp=last_preserved_timestamp,
    )


def update_checkpoint_state(
    save_dir: Any,
    model_checkpoint_path: Any,
    all_model_checkpoint_paths: Sequence[Any] | None = None,
    latest_filename: str | None = None,
    all_model_checkpoint_timestamps: Sequence[float] | None = None,
    last_preserved_timestamp: float | None = None,
) -> None:
    """Rewrites a folder's list of checkpoints."""
    path = state_path(save_dir, latest_filename)
    if path == model_checkpoint_path:
        raise RuntimeError(f"Save path '{path}' conflicts with path used for checkpoint state.")
    times: Any = all_model_checkpoint_timestamps, last_preserved_timestamp
    state = generate_checkpoint_state_proto(
        save_dir, model_checkpoint_path, all_model_checkpoint_paths, *times
    )
    write_message(path, state, as_text=True)


def _located(folder: str, recorded: str) -> str:
    """Where a listed checkpoint is now. Its folder may have moved, even from Windows."""
    names = recorded, recorded.replace("\\", "/"), ntpath.basename(recorded)
    places = [os.path.join(folder, name) for name in names]
    return next(filter(checkpoint_exists, places), places[0])


def get_checkpoint_state(checkpoint_dir: Any, latest_filename: str | None = None) -> Any:
    """A folder's list of checkpoints, or None if it has none."""
    path, folder = state_path(checkpoint_dir, latest_filename), files.local_path(checkpoint_dir)
    if not os.path.isfile(path):
        return None
    state = read_message(path, protos.CheckpointState, as_text=True)
    if not state.model_checkpoint_path:
        raise ValueError(f"Invalid checkpoint state loaded from {folder}")
    state.model_checkpoint_path = _located(folder, state.model_checkpoint_path)
    listed = state.all_model_checkpoint_paths
    listed[:] = [_located(folder, recorded) for recorded in listed]
    return state


def latest_checkpoint(checkpoint_dir: Any, latest_filename: str | None = None) -> str | None:
    """The prefix of a folder's current checkpoint, or None."""
    if (state := get_checkpoint_state(checkpoint_dir, latest_filename)) is None:
        return None
    if checkpoint_exists(state.model_checkpoint_path):
        return state.model_checkpoint_path
    logging.error("Couldn't match files for checkpoint %s", state.model_checkpoint_path)
    return None


def wait_for_new_checkpoint(
    checkpoint_dir: Any,
    last_checkpoint: str | None = None,
    seconds_to_sleep: float = 1,
    timeout: float | None = None,
) -> str | None:
    """The next checkpoint to appear in a folder, or None after the timeout."""
    start = time.monotonic()
    while (found := latest_checkpoint(checkpoint_dir)) in (None, last_checkpoint):
        if timeout is not None and time.monotonic() + seconds_to_sleep > start + timeout:
            return None
        time.sleep(seconds_to_sleep)
    return found


def checkpoints_iterator(
    checkpoint_dir: Any,
    min_interval_secs: float = 0,
    timeout: float | None = None,
    timeout_fn: Callable[[], bool] | None = None,
) -> Iterator[str]:
    """Yields a folder's latest checkpoint each time that it changes."""
    last = None
    while True:
        if found := wait_for_new_checkpoint(checkpoint_dir, last, timeout=timeout):
            last, start = found, time.monotonic()
            yield found
            time.sleep(max(0, start + min_interval_secs - time.monotonic()))
        elif timeout_fn is None or timeout_fn():
            return
