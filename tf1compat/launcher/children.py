"""Carries the installation into processes that `multiprocessing` spawns."""

from __future__ import annotations

import functools
from collections.abc import Callable
from multiprocessing import spawn
from typing import Any

_prepared = spawn.get_preparation_data


def pass_on(install: Callable[[], None]) -> None:
    """Have each new child call `install`, which must be picklable, before it loads the program."""
    spawn.get_preparation_data = functools.partial(_Preparation, install)


class _Preparation(dict[str, Any]):
    """The first thing that a child unpickles."""

    def __init__(self, install: Callable[[], None], name: str) -> None:
        super().__init__(_prepared(name))
        self._install, self._script = install, self.pop("init_main_from_path", None)

    def __reduce__(self) -> Any:
        return _prepare, (self._install, dict(self), self._script)


def _prepare(install: Callable[[], None], data: dict[str, Any], script: str | None) -> Any:
    from tf1compat.launcher.program import run_file

    install()
    spawn.prepare(data)
    if script:  # It may be Python 2, which `prepare` could not load.
        run_file(script, "__mp_main__")
    return {}
