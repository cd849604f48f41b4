"""Tells old code, which gets the old world back, from current libraries, which must not.

Old code is the user's own files, and the installed libraries of TensorFlow 1's time.
"""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

OUR_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_INSTALLED = re.compile(r"(.*[\\/](?:site|dist)-packages)[\\/](.*)")
# A release that names Python 3.10 or later, or no longer runs on 3.6, came after TensorFlow 1.
_CURRENT = re.compile(
    rb"\n(Classifier: Programming Language :: Python :: 3\.\d\d"
    rb"|Requires-Python:.*[>~]=? ?3\.([7-9]|\d\d)"
    rb"|Name: (six|appdirs)\s)"  # These two name no version, and current libraries run on them.
)

# Top-level modules that count as the user's although they are installed.
adopted = {"__main__", "__mp_main__"}


@functools.cache
def _files_of_the_period(folder: str) -> frozenset[str]:
    files: set[str] = set()
    for record in Path(folder).glob("*.dist-info/RECORD"):
        try:
            if not _CURRENT.search(record.with_name("METADATA").read_bytes()):
                files.update(re.findall(r"(?m)^(.*\.py),", record.read_text("utf-8")))
        except OSError:
            continue
    return frozenset(files)


@functools.cache
def _is_library(path: str) -> bool:
    return path.startswith((OUR_FOLDER, _STANDARD_LIBRARY, "<frozen")) or bool(
        _INSTALLED.match(path)
    )


@functools.cache
def _is_of_the_period(path: str) -> bool:
    found = _INSTALLED.match(path)
    return bool(found and found[2].replace(os.sep, "/") in _files_of_the_period(found[1]))


def is_users_module(name: str, path: str | None) -> bool:
    return name.partition(".")[0] in adopted or (path is not None and not _is_library(path))


def is_old_module(name: str, path: str | None) -> bool:
    return is_users_module(name, path) or (path is not None and _is_of_the_period(path))


def is_old(namespace: Mapping[str, Any]) -> bool:
    """Whether these are the globals of old code. Those with no name come from its `exec`."""
    name = namespace.get("__name__")
    return not name or is_old_module(name, namespace.get("__file__"))
