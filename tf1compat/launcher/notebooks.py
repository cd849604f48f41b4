"""Runs a notebook from top to bottom, without Jupyter."""

from __future__ import annotations

import ast
import contextlib
import linecache
import os
import re
import shlex
import subprocess
import sys
from typing import Any

from tf1compat.errors import unsupported
from tf1compat.launcher.cells import Notebook
from tf1compat.launcher.rewriting.trees import after_preamble
from tf1compat.launcher.sources import Loader, rewritten

# These set up Jupyter's display or session, and change no result.
IGNORED_MAGICS = """
aimport autoreload config html HTML javascript js latex load_ext markdown matplotlib pdb reload_ext
tensorboard who whos"""
_SHELL_MAGICS = "cat conda cp ls mkdir mv pip pwd rm"
_OTHER_MAGICS = "bash cd env file pylab run set_env sh tensorflow_version writefile"
MAGICS = {*IGNORED_MAGICS.split(), *_SHELL_MAGICS.split(), *_OTHER_MAGICS.split()}
_STARTS_PYTHON = re.compile(r"(^|&&|;)\s*python[\d.]*(?= +(-m |\S+\.py\b))", re.MULTILINE)
_INSTALLS = re.compile(r"\b(pip[\d.]*|conda|apt|apt-get)\s+(-\S+\s+)*(un)?install\b")


def run_notebook(path: str, namespace: dict[str, Any]) -> None:
    os.environ.setdefault("MPLBACKEND", "Agg")  # A window would stop the run at each plot.
    shell = Shell(namespace)
    namespace.update(get_ipython=lambda: shell, display=_display)
    shell.run_cells(path)


def _display(*values: Any) -> None:
    for value in values:
        if value is not None:
            print(repr(value))


def tensorflow_version(line: str) -> None:
    """Colab's magic for choosing a TensorFlow."""
    if not line.strip().startswith("1") and line.strip():
        raise unsupported(f"TensorFlow {line.strip()}", "It runs TensorFlow 1.x programs.")
    print("TensorFlow 1.x selected.")


class CellRewriter:
    """Gives the cells that Jupyter runs their old meanings."""

    def visit(self, tree: ast.Module) -> ast.Module:
        has_code = after_preamble(tree.body) < len(tree.body)
        return rewritten(tree, python2=False) if has_code else tree


class Shell:
    """What `get_ipython()` returns."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.user_ns = namespace

    def run_cells(self, path: str) -> None:
        notebook = Notebook(path)
        python2 = Loader.python2 or notebook.python2
        for cell in notebook.cells:
            name = f"{path}, cell {cell.number}"
            linecache.cache[name] = len(cell.text), None, cell.text.splitlines(keepends=True), name
            tree = notebook.parse(cell, name, python2)
            last = tree.body[-1] if tree.body else None
            if isinstance(last, ast.Expr) and not cell.text.rstrip().endswith(";"):
                last.value = ast.NamedExpr(ast.Name("_", ast.Store()), last.value)
                last.value = ast.Call(ast.Name("__display__", ast.Load()), [last.value], [])
            self.user_ns["__display__"] = _display
            tree = rewritten(ast.fix_missing_locations(tree), python2)
            exec(compile(tree, name, "exec", 0, True), self.user_ns)

    def system(self, command: str) -> None:
        self._shell(self._expanded(command))

    def getoutput(self, command: str) -> list[str]:
        return self._shell(self._expanded(command), stdout=subprocess.PIPE).splitlines()

    def run_line_magic(self, name: str, line: str) -> Any:
        line = self._expanded(line)
        if name in _SHELL_MAGICS.split():
            self._shell(f"{name} {line}")
        elif name == "tensorflow_version":
            tensorflow_version(line)
        elif name == "cd":
            os.chdir(os.path.expanduser(line.strip("'\"") or "~"))
        elif name in ("env", "set_env"):
            variable, *value = re.split(r"\s*=\s*|\s+", line, maxsplit=1)
            if not value:
                return os.environ[variable] if variable else dict(os.environ)
            os.environ[variable] = value[0]
        elif name == "pylab":
            exec("import numpy as np; from matplotlib.pylab import *", self.user_ns)
        elif name == "run":
            self._run(*shlex.split(line.removeprefix("-i ")))
        elif name not in IGNORED_MAGICS.split():
            raise _unknown(f"%{name}")

    def magic(self, line: str) -> Any:
        name, _, rest = line.lstrip("%").partition(" ")
        return self.run_line_magic(name, rest)

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("bash", "sh"):
            self._shell(body, executable=name)
        elif name in ("file", "writefile"):
            *options, path = shlex.split(line)
            with open(path, "a" if options else "w", encoding="utf-8") as file:
                file.write(body)
        elif name not in IGNORED_MAGICS.split():
            raise _unknown(f"%%{name}")

    def _run(self, path: str, *args: str) -> None:
        if path.endswith(".ipynb"):
            return self.run_cells(path)
        path = path if os.path.exists(path) else f"{path}.py"
        with contextlib.ExitStack() as undo:
            undo.callback(setattr, sys, "argv", sys.argv)
            sys.argv, self.user_ns["__file__"] = [path, *args], path
            try:
                exec(Loader("__main__", path).get_code("__main__"), self.user_ns)
            except SystemExit as stop:
                if stop.code:
                    raise

    def _expanded(self, command: str) -> str:
        """With `$name` and `{expression}` filled in. Those that Python lacks are the shell's."""

        def value(found: re.Match[str]) -> str:
            try:
                return str(eval(found[1] or found[2], self.user_ns))
            except (NameError, SyntaxError):
                return found[0]

        return re.sub(r"\$([A-Za-z_]\w*)|\{([^{}]+)\}", value, command)

    def _shell(self, command: str, **options: Any) -> str:
        # Notebooks begin by installing TensorFlow 1, which would replace packages that we run on.
        kept = []
        for line in command.replace("\\\n", " ").splitlines():
            if _INSTALLS.search(line):
                print(f"tf1compat installs no packages. Skipped: {line.strip()}", file=sys.stderr)
            kept.append(":" if _INSTALLS.search(line) else line)
        ours = f"{shlex.quote(sys.executable)} -m tf1compat run"
        script = _STARTS_PYTHON.sub(lambda found: f"{found[1]} {ours}", "\n".join(kept))
        sys.stdout.flush()
        return subprocess.run(script, shell=True, text=True, check=False, **options).stdout


def _unknown(magic: str) -> Exception:
    return unsupported(
        f"the magic {magic} outside Jupyter", "Open the notebook there, with `%load_ext tf1compat`."
    )
