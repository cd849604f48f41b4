"""Writes tests/api/parameters.tsv: TensorFlow 1.15's parameters for the public names that we have.

    python tools/record_parameters.py PYTHON_WITH_TENSORFLOW_1_15

A row has a name, then its parameters with those defaults that are numbers, flags or text.
Names that stand for the same object, here and in TensorFlow, are listed once.
"""

import inspect
import json
import subprocess
import sys
from pathlib import Path

TABLE = Path(__file__).resolve().parent.parent / "tests" / "api" / "parameters.tsv"
# Their methods are listed too.
CLASSES = """
Graph Session Tensor TensorArray TensorShape Variable FIFOQueue data.Dataset data.Iterator
layers.Layer summary.FileWriter train.Coordinator train.ExponentialMovingAverage train.Optimizer
train.Saver train.Supervisor""".split()


def our_names():
    from tf1compat.api.tree import tables

    for path, names in sorted(tables().names.items(), key=lambda item: (len(item[0]), item[0])):
        for name, (source, ours) in sorted(names.items()):
            if not source.startswith("/") and ".python." not in path and ".keras" not in path:
                yield f"{path[3:]}.{name}".lstrip("."), f"{source}.{ours}"


def spelled(function):
    words = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD and name not in (
            "self",
            "cls",
            "_cls",
        ):
            plain = type(parameter.default) in (bool, int, float, str)
            words.append(f"{name}={json.dumps(parameter.default)}" if plain else name)
    return "\t".join(words)


def record():
    import tensorflow as tf

    seen = set()
    for name, ours in map(str.split, sys.stdin):
        found = tf
        for part in name.split("."):
            found = getattr(found, part, None)
        if not callable(found) or (ours, id(found)) in seen:
            continue
        seen.add((ours, id(found)))
        members = {name: found.__init__ if inspect.isclass(found) else found}
        if name in CLASSES:
            methods = inspect.getmembers(found, inspect.isroutine)
            members.update((f"{name}.{key}", value) for key, value in methods if key[0] != "_")
        for key, function in members.items():
            if (inspect.isfunction(function) or inspect.ismethod(function)) and spelled(function):
                yield f"{key}\t{spelled(function)}\n"


if __name__ == "__main__":
    if sys.argv[1] == "--as-tensorflow":
        TABLE.write_text("".join(sorted(record())))
    else:
        names = "\n".join(map(" ".join, our_names())).encode()
        subprocess.run([sys.argv[1], __file__, "--as-tensorflow"], input=names, check=True)
