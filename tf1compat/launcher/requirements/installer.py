"""Runs uv on this Python's environment."""

from __future__ import annotations

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tf1compat.launcher.requirements.reading import InstallError


class Installer:
    """`options` are lines of a requirements file, such as an index, that hold for every call."""

    def __init__(self, options: list[str]) -> None:
        self._options = options
        if importlib.util.find_spec("uv"):
            self._uv = [sys.executable, "-m", "uv"]
        elif program := shutil.which("uv"):
            self._uv = [program]
        else:
            raise InstallError("this command needs uv. Run `pip install uv`.")

    def _run(
        self, command: str, lines: Iterable[str], *flags: str, **lists: Iterable[str]
    ) -> subprocess.CompletedProcess[str]:
        with tempfile.TemporaryDirectory() as folder:
            for name, content in lists.items():
                Path(folder, name).write_text("\n".join(content), "utf-8")
                flags += (f"--{name}", Path(folder, name).as_uri())  # uv splits a path at spaces.
            return subprocess.run(
                [*self._uv, "pip", *command.split(), "--python", sys.executable, *flags],
                input="\n".join([*self._options, *lines]),
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                env={**os.environ, "NO_COLOR": "1", "UV_NO_WRAP": "1"},
            )

    def _wheel(self, requirement: str) -> subprocess.CompletedProcess[str]:
        flags = "--no-deps", "--only-binary", ":all:", "--format", "pylock.toml"
        return self._run("compile -", [requirement], *flags)

    def can_meet(self, name: str, versions: str) -> bool:
        """Whether there is a wheel for this Python, or source that needs no compiler and builds."""
        if self._wheel(name + versions).returncode == 0:
            return True
        newest = self._wheel(name)
        if newest.returncode == 0 and "none-any.whl" not in newest.stdout:
            return False
        with tempfile.TemporaryDirectory() as folder:
            done = self._run("install -r -", [name + versions], "--no-deps", "--target", folder)
        return done.returncode == 0

    def install(
        self, lines: list[str], overrides: list[str], constraints: list[str], dry_run: bool
    ) -> tuple[bool, str]:
        """Whether it worked, and what uv said. If it did not, nothing has changed."""
        flags = ["--dry-run"] * dry_run
        done = self._run(
            "install -r -", lines, *flags, overrides=overrides, constraints=constraints
        )
        return done.returncode == 0, done.stderr
