"""Passes the cases of tests/recorded between TensorFlow and tf1compat, as GraphDefs.

    tools/exchange_cases.py write FILE [--gradients] [PATTERN]
    tools/exchange_cases.py check FILE [PATTERN]

Write with TensorFlow 1.15's Python and check with `tf1compat run`, or the other way round.
`check` imports each graph, and compares what it gives with the recorded answers.
"""

import argparse
import base64
import contextlib
import json
import re
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from recorded import harness


def report(name, error):
    print(name, type(error).__name__, *str(error)[:300].split(), flush=True)


def exported(case, with_gradients):
    harness._as_constants, harness._inputs[:] = False, []
    outputs = [tf.convert_to_tensor(x) for x in tf.nest.flatten(case(), True)]
    if with_gradients:
        with contextlib.suppress(LookupError):
            outputs += [g for g in harness._gradients(outputs) if g is not None]
    start = [tf.global_variables_initializer(), tf.local_variables_initializer()]
    loads = [v.assign(harness.wave(*v.shape.as_list()) / 2) for v in tf.trainable_variables()]
    entry = {
        "steps": [tf.group(start).name, tf.group(loads).name],
        "feeds": {x.name: tf.constant(value, x.dtype).name for x, value in harness._inputs},
        "outputs": [tf.identity(tensor).name for tensor in outputs],
    }
    names = [*entry["steps"], *entry["feeds"], *entry["feeds"].values(), *entry["outputs"]]
    needed = [name.split(":")[0] for name in names]
    graph_def = tf.get_default_graph().as_graph_def()
    if "tf1compat" in sys.modules:
        from tf1compat.library.saving.portable import in_standard_ops

        graph_def = in_standard_ops(graph_def, needed)
    return {**entry, "graph": base64.b64encode(graph_def.SerializeToString()).decode()}


def write(path, pattern, with_gradients):
    with open(path, "w") as file:
        for family in harness.families():
            answers = harness.answers(family)
            for name, case in harness.cases(family).items():
                if "values" in answers[name] and re.search(pattern, f"{family}.{name}"):
                    try:
                        with tf.Graph().as_default(), tf.Session():
                            entry = exported(case, with_gradients)
                    except Exception as error:
                        report(f"{family}.{name}", error)
                        continue
                    slopes = [g for g in answers[name].get("gradients", []) if g is not None]
                    entry.update(name=f"{family}.{name}", expected=answers[name]["values"] + slopes)
                    print(json.dumps(entry), file=file)


def compare(entry):
    tf.import_graph_def(tf.GraphDef.FromString(base64.b64decode(entry["graph"])), name="")
    with tf.Session() as session:
        for step in entry["steps"]:
            session.run(step)
        values = session.run(entry["outputs"], session.run(entry["feeds"]))
    for value, (kind, shape, items) in zip(values, entry["expected"]):
        found = harness._plain(value)
        assert found[:2] == [kind, shape], f"{found[:2]} in place of {kind, shape}"
        if kind == "object" or np.dtype(kind).kind in "biu":
            assert found[2] == items, f"{found[2]} in place of {items}"
        else:
            tolerance = 1e-2 if kind == "float16" else 1e-4
            np.testing.assert_allclose(found[2], items, rtol=tolerance, atol=tolerance / 5)


def check(path, pattern):
    entries = [json.loads(line) for line in Path(path).read_text().splitlines()]
    entries, failures = [entry for entry in entries if re.search(pattern, entry["name"])], 0
    for entry in entries:
        try:
            with tf.Graph().as_default():
                compare(entry)
        except Exception as error:
            failures += 1
            report(entry["name"], error)
    print(f"{len(entries) - failures} of {len(entries)} cases agree.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["write", "check"])
    parser.add_argument("file")
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--gradients", action="store_true")
    options = parser.parse_args()
    if options.command == "write":
        write(options.file, options.pattern, options.gradients)
    else:
        check(options.file, options.pattern)
