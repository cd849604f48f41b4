"""Carries the installation into processes that `multiprocessing` spawns."""

from __future__ import annotations

import functools
import multiprocessing
import sys
from collections.abc import Callable
from multiprocessing import spawn
from typing import Any

from tf1compat.launcher.main_module import run_file

_prepared = spawn.get_preparation_data


def fork_by_default() -> None:
    """Old programs expect a worker to see what its parent has set up."""
    if sys.platform == "linux":
        # `set_start_method` would make the program's own call of it an error.
        default: Any = multiprocessing.context._default_context
        default._default_context = multiprocessing.get_context("fork")


@functools.cache
def _explain_spawning() -> None:
    print(
        "tf1compat: workers start afresh, because forking is not safe on macOS. They do not see"
        " what the program set up under `if __name__ == '__main__'`.",
        file=sys.stderr,
    )


def pass_on(install: Callable[[], None]) -> None:
    """Have each new child call `install`, which must be picklable, before it loads the program."""
    spawn.get_preparation_data = functools.partial(_Preparation, install)


class _Preparation(dict[str, Any]):
    """The first thing that a child unpickles."""

    def __init__(self, install: Callable[[], None], name: str) -> None:
        super().__init__(_prepared(name))
        if sys.platform == "darwin":
            _explain_spawning()
        self._install, self._script = install, self.pop("init_main_from_path", None)

    def __reduce__(self) -> Any:
        return _prepare, (self._install, dict(self), self._script)


def _prepare(install: Callable[[], None], data: dict[str, Any], script: str | None) -> Any:
    install()
    spawn.prepare(data)
    if script:  # It may be Python 2, which `prepare` could not load.
        run_file(script, "__mp_main__")
    return {}
