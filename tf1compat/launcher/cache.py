"""Keeps what is made from a source file, apart from `__pycache__`, where Python would find it."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import marshal
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tf1compat.runtime import settings


@functools.cache
def _version() -> bytes:
    """Changes with Python and with the launcher."""
    files = sorted(Path(__file__).parent.rglob("*.py"))
    stamps = [(each.st_mtime_ns, each.st_size) for each in map(os.stat, files)]
    return repr((sys.version, sys.flags.optimize, stamps)).encode()


def cached(label: str, source: bytes, make: Callable[[], Any]) -> Any:
    """There is one entry for a label. A cache that cannot be read or written only costs time."""
    if not settings.current.cache:
        return make()
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    name = hashlib.sha256(os.fsencode(f"{sys.implementation.cache_tag} {label}")).hexdigest()
    path, stamp = Path(home, "tf1compat-sources", name), hashlib.sha256(_version() + source)
    with contextlib.suppress(OSError, EOFError, TypeError, ValueError):
        kept_stamp, kept = marshal.loads(path.read_bytes())
        if kept_stamp == stamp.digest():
            return kept
    made = make()
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        draft.write_bytes(marshal.dumps((stamp.digest(), made)))
        draft.replace(path)
    return made
