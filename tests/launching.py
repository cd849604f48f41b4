"""Writes small programs to a folder, and runs the `tf1compat` command on them."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import tf1compat

ROOT = Path(tf1compat.__file__).parent.parent


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        path.write_bytes(textwrap.dedent(content).lstrip("\n").encode() if is_text else content)


def command(folder, *args, status=0, path=()):
    search = os.pathsep.join(map(str, [ROOT, *path]))
    done = subprocess.run(
        [sys.executable, "-m", "tf1compat", *args],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": search, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == status, done.stderr
    return done


def notebook(*cells, version="3.6.9"):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    text = {"cell_type": "markdown", "source": ["# Title"]}
    return json.dumps({"cells": [text, *code], "metadata": {"language_info": {"version": version}}})
