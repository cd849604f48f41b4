"""Input pipelines, and other cases of several runs, against answers from TensorFlow 1.15.

Each other file here has functions named case_*, which run in an empty folder and a new graph.
To record their answers again, run this file with TensorFlow 1.15's Python:

    python tests/pipelines/harness.py [FAMILY ...]
"""

import importlib
import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf

HERE = Path(__file__).resolve().parent


def plain(value):
    if isinstance(value, dict):
        return {key: plain(value[key]) for key in sorted(value)}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, (np.ndarray, np.generic)):
        kind = value.dtype.name if value.size else f"{value.dtype.name}{list(value.shape)}"
        return {kind: plain(value.tolist())}
    if isinstance(value, bytes):
        return value.decode("latin-1")
    if isinstance(value, float):
        return f"{value:.5g}"
    return value if isinstance(value, (int, type(None))) else str(value)


def outcome(action):
    """The result, or the class of the error."""
    try:
        return action()
    except Exception as error:
        return type(error).__name__


def started(**options):
    session = tf.Session(**options)
    initializers = tf.global_variables_initializer(), tf.local_variables_initializer()
    session.run([initializers, tf.tables_initializer()])
    return session


def run(fetches, feed=None):
    with started() as session:
        return outcome(lambda: session.run(fetches, feed))


def drain(session, fetches, feed=None, most=40):
    """Results and errors, up to the end of the data."""
    seen = []
    while len(seen) < most:
        result = outcome(lambda: session.run(fetches, feed))
        if isinstance(result, str) and result == "OutOfRangeError":
            break
        seen.append(result)
    return seen


def shapes(structure):
    return [str(tensor.shape) for tensor in tf.nest.flatten(structure)]


def elements(dataset, most=40):
    iterator = tf.data.make_initializable_iterator(dataset)
    item = iterator.get_next()
    with started() as session:
        failure = outcome(lambda: session.run(iterator.initializer))
        return failure or [shapes(item), drain(session, item, most=most)]


def write(name, data):
    Path(name).write_bytes(data)
    return name


def families():
    return sorted(path.stem for path in HERE.glob("*.py") if path.name != "harness.py")


def cases(family):
    module = importlib.import_module(f"pipelines.{family}")
    return {name[5:]: case for name, case in vars(module).items() if name.startswith("case_")}


def answers(family):
    return json.loads((HERE / f"{family}.json").read_text())


def observe(case):
    before = os.getcwd()
    with tempfile.TemporaryDirectory() as folder, tf.Graph().as_default():
        os.chdir(folder)
        try:
            return plain(case())
        finally:
            os.chdir(before)


def record(family):
    lines = [
        f"{json.dumps(name)}:{json.dumps(observe(case), separators=(',', ':'))}"
        for name, case in cases(family).items()
    ]
    (HERE / f"{family}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    assert "tf1compat" not in sys.modules, "record with TensorFlow 1.15 itself"
    tf.logging.set_verbosity(tf.logging.ERROR)
    sys.path[0] = str(HERE.parent)
    for chosen in sys.argv[1:] or families():
        record(chosen)
