"""Running a file as the main module, in a program or in one of its workers."""

from __future__ import annotations

import builtins
import sys
import types
from typing import Any

from tf1compat.launcher.sources import Loader


def run_file(path: str, name: str = "__main__") -> None:
    loader = Loader(name, path)
    exec(loader.get_code(name), new_main(name, __file__=path, __loader__=loader, __cached__=None))


def new_main(name: str = "__main__", **attributes: Any) -> dict[str, Any]:
    """The namespace of a new main module. It stays in place, for pickle and for exit handlers."""
    main = sys.modules["__main__"] = sys.modules[name] = types.ModuleType(name)
    vars(main).update(attributes, __builtins__=builtins)
    return vars(main)
