"""Compare whole generated programs on TensorFlow 1.15 and tf1compat.

    TF115_PYTHON tools/fuzz_programs.py record answers.jsonl --count 3000
    python tools/fuzz_programs.py check answers.jsonl [--path numpy]
    python tools/fuzz_programs.py show SEED

A program is left out if TensorFlow cannot run it, or gives other answers without its optimizer.
"""

import argparse
import functools
import json
import multiprocessing
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", TF1COMPAT_CACHE="0")

from generated import programs

PATHS = ["usual", "compiled", "no_options", "padded", "numpy", "host"]


def answers(seed):
    import tensorflow as tf
    from generated import running

    tf.logging.set_verbosity(tf.logging.ERROR)
    plain = tf.ConfigProto(inter_op_parallelism_threads=-1, operation_timeout_in_ms=10000)
    plain.graph_options.rewrite_options.disable_meta_optimizer = True
    configs = tf.ConfigProto(operation_timeout_in_ms=10000), plain
    try:
        first, second = (running.observe(programs.source(seed), config) for config in configs)
    except Exception as error:
        return seed, None, f"{type(error).__name__}: {str(error)[:70]!r}"
    problem = running.difference(first, second) and "TensorFlow disagrees with itself"
    return seed, first, problem


def verdict(path, line):
    import tf1compat

    tf1compat.install()
    from generated import running

    seed, expected = json.loads(line)
    try:
        with running.path(path):
            return seed, running.difference(running.observe(programs.source(seed)), expected)
    except Exception as error:
        return seed, f"{type(error).__name__}: {error}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["record", "check", "show"])
    parser.add_argument("file")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=10**6)
    parser.add_argument("--path", choices=PATHS, default="usual")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.command == "show":
        return print(programs.source(int(options.file)))
    with multiprocessing.get_context("spawn").Pool(options.jobs, maxtasksperchild=150) as pool:
        if options.command == "record":
            seeds = range(options.first, options.first + options.count)
            with open(options.file, "w") as file:
                for seed, found, problem in pool.imap(answers, seeds):
                    line = f"{seed}: {problem}" if problem else json.dumps([seed, found])
                    print(line, file=sys.stdout if problem else file, flush=True)
            return None
        lines = Path(options.file).read_text().splitlines()[options.first :][: options.count]
        failed = 0
        for seed, problem in pool.imap(functools.partial(verdict, options.path), lines):
            if problem:
                failed += 1
                print(f"{seed}: {problem[:300]}", flush=True)
    print(f"{len(lines) - failed} of {len(lines)} agree")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
