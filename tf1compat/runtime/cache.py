"""JAX's persistent compilation cache, in the user's own folder and within a limit."""

from __future__ import annotations

import contextlib
import functools
import os
from pathlib import Path

import jax

from tf1compat.runtime import settings

LIMIT = 512 << 20  # Bytes.
_TRIM_EVERY = 32  # Compiles.
_compiles = 0


@functools.cache
def _folder() -> Path | None:
    if not settings.current.cache or jax.config.jax_compilation_cache_dir:  # type: ignore[attr-defined]
        return None
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tf1compat")
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    jax.config.update("jax_compilation_cache_dir", str(folder))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    return folder


def before_compiling() -> None:
    global _compiles
    if _folder() and _compiles % _TRIM_EVERY == 0:
        trim(LIMIT)
    _compiles += 1


def trim(limit: int) -> None:
    """Keep the entries that were used last. JAX's own limit needs a lock and another package."""
    with contextlib.suppress(OSError):  # Read-only, or another process was quicker.
        folder = _folder()
        entries = {path: path.stat() for path in (folder.glob("*-cache") if folder else ())}
        for path in sorted(entries, key=lambda path: -entries[path].st_atime):
            limit -= entries[path].st_size
            if limit < 0:
                path.unlink()
