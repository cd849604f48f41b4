"""Tells the user's code, which gets the old world back, from libraries, which must not."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Mapping
from typing import Any

OUR_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_INSTALLED = re.compile(r"[\\/](site|dist)-packages[\\/]")

# Top-level modules that count as the user's although they are installed.
adopted = {"__main__", "__mp_main__"}


@functools.cache
def _is_library(path: str) -> bool:
    return path.startswith((OUR_FOLDER, _STANDARD_LIBRARY)) or bool(_INSTALLED.search(path))


def is_users_module(name: str, path: str | None) -> bool:
    return name.partition(".")[0] in adopted or (path is not None and not _is_library(path))


def is_users(namespace: Mapping[str, Any]) -> bool:
    return is_users_module(namespace.get("__name__") or "", namespace.get("__file__"))
