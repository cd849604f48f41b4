"""Runs a script, a module or a notebook as `python` would."""

from __future__ import annotations

import argparse
import contextlib
import functools
import importlib.util
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from tf1compat.launcher import dialect, ownership, tracebacks
from tf1compat.launcher.installation import install
from tf1compat.launcher.main_module import new_main, run_file
from tf1compat.launcher.sources import Loader


def add_language_options(parser: argparse.ArgumentParser) -> None:
    """The options that say how to read a program. `install` takes them by the same names."""
    parser.add_argument(
        "--python2", action="store_true", help="read all of the program's files as Python 2"
    )
    parser.add_argument(
        "--tf-version",
        metavar="X.Y",
        type=_version,
        help="the TensorFlow that the program was written for, such as 0.12 (default: 1.15)",
    )


def _version(text: str) -> str:
    from tf1compat.api.version import spelled_out

    try:
        return spelled_out(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def run(target: str, args: Sequence[str] = (), *, module: bool = False) -> None:
    """Run a program as `__main__`. What it raises, SystemExit included, reaches the caller."""
    install()
    if not Loader.python2 and (evidence := python2_evidence(target, module)):
        print(f"tf1compat: running as Python 2, because of {evidence}", file=sys.stderr)
        install(python2=True)
    sys.excepthook = tracebacks.show
    sys.argv = [target, *args]
    if module:
        return _run_module(target)
    path = os.path.join(target, "__main__.py") if os.path.isdir(target) else target
    if not os.path.isfile(path):
        stop(f"can't open file {path!r}: no such file", status=2)
    _look_first_in(os.path.dirname(os.path.realpath(path)))
    if path.endswith(".ipynb"):
        return _run_notebook(path)
    run_file(os.path.abspath(path))


@functools.cache
def python2_evidence(target: str, module: bool) -> str | None:
    """The name of a file that shows the program to be Python 2."""
    if target.endswith(".ipynb") and not module:
        from tf1compat.launcher import cells

        with contextlib.suppress(OSError, cells.NotANotebook):
            return target if cells.Notebook(target).python2 else None
        return None
    script = Path(target, "__main__.py") if os.path.isdir(target) else Path(target)
    folder = Path.cwd() if module else script.resolve().parent
    scripts = list(dialect.files_of(f"{target}.__main__", folder)) if module else [script]
    found = dialect.python2_file(scripts, folder)
    return found.name if found else None


def fix_hashes() -> None:
    """Start this command again if need be, so that sets have one order in every run."""
    if sys.flags.hash_randomization and "PYTHONHASHSEED" not in os.environ:
        os.environ["PYTHONHASHSEED"] = "0"
        command = [sys.executable, *sys.orig_argv[1:]]
        if os.name == "nt":  # There, exec returns to the shell at once.
            sys.exit(subprocess.call(command))
        os.execv(sys.executable, command)


def stop(reason: str, status: int) -> NoReturn:
    print(f"tf1compat: {reason}", file=sys.stderr)
    sys.exit(status)


def _run_notebook(path: str) -> None:
    from tf1compat.launcher import cells, notebooks

    try:
        notebooks.run_notebook(path, new_main())
    except cells.NotANotebook as error:
        stop(str(error), status=2)


def _run_module(name: str) -> None:
    _look_first_in(os.getcwd())
    ownership.adopted.add(name.partition(".")[0])
    spec = importlib.util.find_spec(name)
    if spec and spec.submodule_search_locations is not None:
        spec = importlib.util.find_spec(name := f"{name}.__main__")
    if spec is None:
        stop(f"No module named {name}", status=1)
    sys.argv[0] = str(spec.origin)
    found = {**vars(importlib.util.module_from_spec(spec)), "__name__": "__main__"}
    exec(spec.loader.get_code(name), new_main(**found))  # type: ignore[union-attr]


def _look_first_in(folder: str) -> None:
    """Replace the entry that Python made for the `tf1compat` command, if it made one."""
    sys.path[: 0 if sys.flags.safe_path else 1] = [folder]
