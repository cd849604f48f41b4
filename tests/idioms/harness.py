"""Runs the idioms in a file, and prints what each gave as JSON. It runs on Python 2.7 too.

    OLD_PYTHON harness.py numpy.txt > numpy.json

Each line of a file is an idiom, where `\\n` starts a new line. Its result follows ` => `.
Lines that start with `#` are headings, and the first line is run before every idiom.
"""

# ruff: noqa: RUF005, UP020
import io
import json
import os
import sys
import tempfile
import warnings

import numpy as np


def described(value):
    """With its type, in a form that does not depend on the versions."""
    kind = type(value).__name__
    if kind in ("DataFrame", "Series"):
        columns = list(value.columns) if kind == "DataFrame" else value.name
        return [kind, described(list(value.index)), described(columns), described(np.array(value))]
    if isinstance(value, (np.ndarray, np.generic)):
        name = "text" if value.dtype.kind in "SU" else value.dtype.name
        return [name, list(value.shape), described(value.tolist())]
    if isinstance(value, (list, tuple)):
        return [kind] + [described(item) for item in value]
    if isinstance(value, dict):
        return [kind] + sorted(described(item) for item in value.items())
    if isinstance(value, (float, complex)):
        return kind + " " + format(value, ".10g")
    if isinstance(value, bytes):
        return ("" if bytes is str else "b:") + value.decode("utf-8")
    return value if kind in ("str", "unicode", "int", "long", "NoneType") else str(value)


def idioms(path):
    with io.open(path, encoding="utf-8") as file:
        lines = [line.strip() for line in file]
    return lines[0], [line for line in lines[1:] if line and not line.startswith("#")]


def outcome(setup, idiom, run):
    head, _, last = idiom.replace("\\n", "\n").rpartition(" => ")
    namespace = {"__name__": "__main__"}
    run("\n".join([setup, head, "result = " + last, ""]), namespace)
    return described(namespace["result"])


def execute(source, namespace):
    eval(compile(("# coding: utf-8\n" + source).encode("utf-8"), "idiom", "exec"), namespace)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    first, others = idioms(sys.argv[1])
    os.chdir(tempfile.mkdtemp())
    answers = [json.dumps([each, outcome(first, each, execute)]) for each in others]
    print("[\n" + ",\n".join(answers) + "\n]")
