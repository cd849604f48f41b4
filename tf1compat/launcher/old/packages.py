"""What programs use of distutils, lib2to3 and pkg_resources, for a Python that lacks them."""

from __future__ import annotations

import functools
import importlib.metadata
import os
import re
import shutil
from typing import Any


@functools.total_ordering
class LooseVersion:
    """A version that is compared by its runs of digits and of letters."""

    def __init__(self, vstring: str) -> None:
        self.vstring = vstring
        parts = re.findall(r"\d+|[a-z]+|[^\da-z.]+", vstring)
        self.version = [int(part) if part.isdecimal() else part for part in parts]

    def __eq__(self, other: Any) -> bool:
        return self.version == LooseVersion(str(other)).version

    def __lt__(self, other: Any) -> bool:
        return self.version < LooseVersion(str(other)).version

    def __str__(self) -> str:
        return self.vstring


def strtobool(val: str) -> int:
    for truth, words in enumerate(("n no f false off 0", "y yes t true on 1")):
        if val.lower() in words.split():
            return truth
    raise ValueError(f"invalid truth value {val!r}")


def copy_tree(src: str, dst: str) -> list[str]:
    copied: list[str] = []
    shutil.copytree(
        src, dst, dirs_exist_ok=True, copy_function=lambda *pair: copied.append(shutil.copy2(*pair))
    )
    return copied


def find_executable(executable: str, path: str | None = None) -> str | None:
    return shutil.which(executable, path=path)


def refactoring_tool(fixers: list[str], *args: Any, **options: Any) -> Any:
    from fissix.refactor import RefactoringTool

    return RefactoringTool([name.replace("lib2to3", "fissix") for name in fixers], *args, **options)


def get_distribution(requirement: str) -> importlib.metadata.Distribution:
    return importlib.metadata.distribution(requirement)


def resource_filename(package: str, resource: str) -> str:
    return os.path.join(os.path.dirname(str(importlib.import_module(package).__file__)), resource)
