"""Turns this process into one where TensorFlow 1 programs run."""

from __future__ import annotations

import functools
import importlib.machinery
import os
import sys
from typing import Any

from tf1compat.api import tree
from tf1compat.launcher import children, importer, sources, views
from tf1compat.launcher.old import operations
from tf1compat.launcher.python2 import meanings
from tf1compat.runtime.settings import configure, tune_process

_chosen: dict[str, Any] = {}


def install(*, python2: bool | None = None, tf_version: str | None = None, **settings: Any) -> None:
    """Make `import tensorflow` give tf1compat, and give the user's code the names of its time.

    The keywords are the options of `tf1compat run`: `python2`, `tf_version`, `cache`, `profile`,
    `devices` and `precision`. A later call changes only those that it names.
    """
    if not _chosen:
        _add_hooks()
        tune_process()
        settings = {"cache": True, **settings}
    configure(**settings)
    if tf_version is not None:
        tree.pose_as(tf_version)
    if python2 is not None:
        sources.Loader.python2 = python2
    given = {"python2": python2, "tf_version": tf_version, **settings}
    _chosen.update({name: value for name, value in given.items() if value is not None})
    children.pass_on(functools.partial(install, **_chosen))


def _add_hooks() -> None:
    if any(isinstance(finder, importer.Finder) for finder in sys.meta_path):
        return
    if "tensorflow" in sys.modules:
        raise RuntimeError("Call tf1compat.install() before TensorFlow itself is imported.")
    sys.meta_path.insert(0, importer.Finder())
    sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), sources.Finder())
    views.hook_imports()
    operations.share()
    meanings.share()
    children.fork_by_default()
    sys.path.insert(1, os.path.join(os.path.dirname(__file__), "metadata"))
