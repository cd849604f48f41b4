"""Records how many ops TensorFlow 1.15 makes for a call. Graph seeds are derived from that count.

    python tools/record_op_counts.py PYTHON_WITH_TENSORFLOW_1_15   # After adding calls.
    python tools/record_op_counts.py [--check]                     # After changing what we build.

The calls are in tests/seeds/calls.txt, and TensorFlow's counts go to tests/seeds/counts.tsv.
From those and our own counts comes tf1compat/graph/counts.json: the corrections, and the lists of
functions and gradients that are exact.
"""

import argparse
import inspect
import json
import subprocess
import sys
import warnings
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tf1compat" / "graph" / "counts.json"
sys.path.insert(0, str(ROOT / "tests"))
# Where either of two aspects would explain a correction, the later one is kept.
ASPECTS = "dtype value unknowns length rank known kind".split()


def record():
    from seeds import measuring

    measuring.tf.logging.set_verbosity(measuring.tf.logging.ERROR)
    rows = ([call, *measuring.in_each_mode(call)] for call in measuring.calls())
    lines = (
        "\t".join([call, *map(json.dumps, found)]) + "\n" for call, *found in rows if any(found)
    )
    measuring.COUNTS.write_text("".join(lines))


def correction(theirs, ours):
    """None where no correction can give every random op its seed."""
    shifts = {a - b for a, b in zip(theirs["seeds"], ours["seeds"])}
    if len(shifts) > 1 or len(theirs["seeds"]) != len(ours["seeds"]):
        return None
    before = min(shifts, default=0)
    gradients = [a - b for a, b in zip(theirs["gradients"], ours["gradients"])]
    return (before, theirs["ops"] - ours["ops"] - before, *(gradients or [0, 0]))


def table(samples):
    """The fewest aspects of a call that decide its correction, or None if all of them do not."""

    def rows(aspects):
        found = {}
        for form, fix in samples:
            if found.setdefault(tuple(map(form.get, aspects)), fix) != fix:
                return None
        return list(found.items())

    names = sorted({aspect for form, _ in samples for aspect in form}, reverse=True)
    aspects = sorted(names, key=lambda name: ASPECTS.index(name.rpartition(".")[2]))
    for aspect in list(aspects):
        if rows([x for x in aspects if x != aspect]):
            aspects.remove(aspect)
    return rows(aspects) and {"aspects": aspects, "forms": rows(aspects)}


class Observer:
    """Sees the form of a call, the functions that it enters and the ops that it differentiates."""

    def __init__(self):
        self.form, self.functions, self.gradients = None, set(), set()

    def called(self, function, arguments, keywords):
        from tf1compat.api.corrections import form_of

        if inspect.isfunction(function):
            self.form = form_of(inspect.signature(function), arguments, keywords)

    def watch(self, op, count, function):
        self.functions.add(function)
        if op.definition.is_gradient:
            self.gradients.add(op.primal.type)


def observations():
    """For each recorded call: its public function if any, what it did, and its correction."""
    import tf1compat
    from tf1compat.api import tree
    from tf1compat.graph import counts

    tf1compat.install()
    counts.recorded()["corrections"].clear()
    from seeds import measuring

    names = {}
    for call, mode, theirs in measuring.recorded():
        seen = Observer()
        counts.watch = seen.watch
        ours = measuring.measure(call, mode, seen.called)
        if ours is None:
            print(f"Fails: {call}, {mode}")
            continue
        name = "tf." + call.partition("(")[0]
        is_function = seen.form is not None and measuring.is_direct(call)
        name = names.setdefault(tree.tables().find(name), name) if is_function else None
        fix = (0, 0, 0, 0) if name == "tf.einsum" else correction(theirs, ours)
        yield f"{call}, {mode}", name, seen, fix


def derive():
    samples, inexact, found = {}, [], list(observations())
    for _, name, seen, fix in found:
        if name and fix:
            samples.setdefault(name, []).append((seen.form, fix))
    tables = {name: table(rows) for name, rows in samples.items() if any(any(x) for _, x in rows)}
    tables["tf.einsum"] = table(samples["tf.einsum"])  # It has a formula.
    functions, gradients = set(), set()
    for call, name, seen, fix in found:
        left = (0, 0, 0, 0) if fix and tables.get(name) else fix or (1, 1, 1, 1)
        functions |= set() if any(left[:2]) else seen.functions
        gradients |= set() if any(left) else seen.gradients
        if any(left):
            inexact.append(call)
            print(f"Not exact: {call}: {fix}")
    return {
        "functions": sorted(functions),
        "gradients": sorted(gradients),
        "inexact": inexact,
        "corrections": {name: tables[name] for name in sorted(tables) if tables[name]},
    }


def spelled(data):
    """JSON with a line for each item of the outer lists and tables."""

    def part(items):
        if isinstance(items, list):
            return "[\n" + ",\n".join(map(json.dumps, items)) + "\n]"
        return "{\n" + ",\n".join(f'"{k}": {json.dumps(v)}' for k, v in items.items()) + "\n}"

    return "{" + ",\n".join(f'"{key}": {part(items)}' for key, items in data.items()) + "}\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="?")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--as-tensorflow", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.as_tensorflow:
        sys.exit(record())
    if options.python:
        subprocess.run([options.python, "-E", __file__, "--as-tensorflow"], check=True)
    text = spelled(derive())
    if not options.check:
        DATA.write_text(text)
    elif DATA.read_text() != text:
        sys.exit(f"{DATA.name} is out of date. Run: python tools/record_op_counts.py")
