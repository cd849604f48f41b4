"""Holds a port to real TensorFlow, from checkpoints that TensorFlow wrote in mid-training.

    $TF115 tools/ports/against_tensorflow.py record PORT SCRIPT [ARGUMENTS...]
    python tools/ports/against_tensorflow.py check PORT

At each run that the port has an entry point for, `record` takes a few more steps, and saves the
variables before and after one run on the port's batch. Both sides go without dropout.
"""

import inspect
import json
import os
import runpy
import sys
from pathlib import Path

import numpy as np

STEPS, TOLERANCE = 4, 1e-3
command, port = sys.argv[1], Path(sys.argv[2]).resolve()
entries = json.loads((port / "facts.json").read_text())["entries"]


def names_in(fetches):
    if isinstance(fetches, (dict, list, tuple)):
        parts = fetches.values() if isinstance(fetches, dict) else fetches
        return [name for part in parts for name in names_in(part)]
    return [getattr(fetches, "name", str(fetches))]


def record():
    import tensorflow as tf

    (port / "tensorflow").mkdir(exist_ok=True)
    real_run, pending = tf.Session.run, [*entries]

    def save(session, name):
        session.graph._unsafe_unfinalize()
        with session.graph.as_default():
            saver = tf.train.Saver(tf.global_variables() + tf.local_variables())
            saver.save(session, str(port / "tensorflow" / name), write_meta_graph=False)

    def run(session, fetches, feed_dict=None, *more, **options):
        asked = {name for x in names_in(fetches) for name in (x, x.partition(":")[0])}
        for entry in [e for e in pending if asked >= {*e["targets"], *e["outputs"].values()}][:1]:
            pending.remove(entry)
            batch = np.load(port / entry["batch"])
            feeds = {tensor: batch[name] for name, tensor in entry["inputs"].items()}
            for _ in range(STEPS if entry["step"] else 0):
                real_run(session, entry["targets"], feeds)
            save(session, f"{entry['name']}-before")
            outputs, _ = real_run(session, [entry["outputs"], entry["targets"]], feeds)
            save(session, f"{entry['name']}-after")
            np.savez(port / "tensorflow" / entry["name"], **outputs)
            if not pending:
                os._exit(0)
        return real_run(session, fetches, feed_dict, *more, **options)

    tf.nn.dropout = lambda x, *_, **__: x
    tf.Session.run, sys.argv = run, sys.argv[3:]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    runpy.run_path(sys.argv[0], run_name="__main__")
    sys.exit(f"The script never ran {[entry['name'] for entry in pending]}.")


def error(found, wanted):
    found, wanted = (np.concatenate([np.ravel(x) for x in each]) for each in (found, wanted))
    return np.linalg.norm(found - wanted) / (np.linalg.norm(wanted) or 1)


def check():
    sys.path.insert(0, str(port))
    import jax
    import model
    from arrays import flatten, load
    from checkpoints import restore

    from tf1compat.migrate import load_checkpoint

    worst, model.dropout = 0, lambda key, x, *_, **__: x
    for entry in entries:
        name, errors = entry["name"], {}
        before, after = (
            restore(load_checkpoint(port / "tensorflow" / f"{name}-{when}"), entry is entries[0])
            for when in ("before", "after")
        )
        given = {**before, **load(port / entry["batch"]), "key": jax.random.key(0)}
        given["opt_state"] = before.get(entry["opt_state"])
        for key in entry["static"]:
            given[key] = tuple(given[key].tolist()) if given[key].ndim else given[key].item()
        function = getattr(model, name)
        results = function(
            **{k: given[k] for k in inspect.signature(function).parameters if k in given}
        )
        results = results if isinstance(results, tuple) else (results,)
        for kind, new in zip(entry["carried"] if entry["step"] else (), results):
            start = {} if kind == "opt_state" else flatten(before[kind])
            if start:
                changes = (
                    [x[k] - start[k] for k in start] for x in map(flatten, (new, after[kind]))
                )
                errors[f"the change of {kind}"] = error(*changes)
        wanted = np.load(port / "tensorflow" / f"{name}.npz")
        outputs = results[-1:] if entry["step"] else results
        found = outputs[0] if isinstance(outputs[0], dict) else dict(zip(entry["outputs"], outputs))
        errors.update({key: error([found[key]], [wanted[key]]) for key in wanted})
        print(name, *(f"{key}: {size:.1g}" for key, size in errors.items()), sep=", ")
        worst = np.max([worst, *errors.values()])
    sys.exit(int(not worst <= TOLERANCE))


{"record": record, "check": check}[command]()
