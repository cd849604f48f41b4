"""Runs a seeded sample of TensorFlow 1.15's own Python tests on TensorFlow, then on tf1compat.

    $TF115 tools/judge/judge.py record CHECKOUT FOLDER [--count 4000] [--seed 0]
    python tools/judge/judge.py check CHECKOUT FOLDER [--again PATTERN]
    python tools/judge/judge.py report CHECKOUT FOLDER

CHECKOUT is TensorFlow's source, and FOLDER takes the results. See README.md here.
"""

import argparse
import collections
import contextlib
import faulthandler
import hashlib
import importlib
import json
import os
import re
import signal
import subprocess
import sys
import traceback
import unittest
from pathlib import Path

FILES = "kernel_tests/*_test.py", "kernel_tests/random/*_test.py", "training/*_test.py"
# These start servers, need gigabytes, measure speed or load compiled ops.
LEFT_OUT = "server_lib|cluster|replicas|large|big|huge|benchmark|ackermann|(duplicate|invalid)_op"
CPU_SECONDS = {"record": 0.3, "check": 4}
WALL_SECONDS = {"record": 20, "check": 60}
NOT_COUNTED = "private name", "eager execution", "skipped"


class TooSlow(BaseException):
    pass


def read(log):
    """The last outcome of each test, as (cause, detail)."""
    rows = map(json.loads, log.read_text().splitlines() if log.exists() else [])
    return {name: (cause, detail) for name, cause, detail in rows}


def note(log, *row):
    with log.open("a") as file:
        print(json.dumps(row), file=file)


def sample(options):
    """The tests whose names hash lowest, so a larger count only adds to a smaller one."""
    names, root = [], options.checkout / "tensorflow/python"
    for file in sorted(file for pattern in FILES for file in root.glob(pattern)):
        path = ".".join(file.relative_to(root).with_suffix("").parts)
        if not re.search(LEFT_OUT, file.name):
            with contextlib.suppress(ImportError):  # Some helpers are not in TensorFlow's wheel.
                suites = unittest.TestLoader().loadTestsFromModule(importlib.import_module(path))
                names += [
                    f"{path}:{type(test).__name__}:{test._testMethodName}"
                    for suite in suites
                    for test in suite
                    if test._testMethodName != "test_session"
                ]
    names.sort(key=lambda name: hashlib.sha256(f"{options.seed} {name}".encode()).digest())
    return {"tests": sorted(names[: options.count]), "of": len(names)}


def forgiving(case, misses):
    """Let a test go on after an error of the right type in other words, and list those."""

    @contextlib.contextmanager
    def expecting(kind, wanted):
        with case.assertRaises(kind) as caught:
            yield caught
        error = caught.exception
        if not (wanted(error) if callable(wanted) else re.search(wanted or "", str(error))):
            misses.append(f"{wanted!r} is not in: {error}")

    def expect(kind, wanted, function=None, *arguments, **keywords):
        if function is None:
            return expecting(kind, wanted)
        with expecting(kind, wanted):
            function(*arguments, **keywords)

    case.assertRaisesRegex = case.assertRaisesRegexp = expect
    case.assertRaisesWithPredicateMatch = expect


def cause_of(error):
    text = str(error)
    if isinstance(error, unittest.SkipTest):
        return "skipped"
    if type(error).__name__ == "PrivateName" or re.search(r"no attribute '_|argument '_", text):
        return "private name"
    if isinstance(error, TooSlow):
        return "too slow"
    if "eager execution" in text:
        return "eager execution"
    if "tf1compat does not support" in text:
        return "not supported"
    if isinstance(error, AssertionError):
        return "missing error" if "not raised" in text else "failed assertion"
    return "other error"


def outcome(name, options):
    import scaffolding

    path, kind, method = name.split(":", 2)
    misses = []
    try:
        case = getattr(importlib.import_module(path), kind)(method)
        if options.command == "check":
            forgiving(case, misses)
        scaffolding.is_testing = True
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS[options.command], 1)
        try:
            if getattr(case, "__unittest_skip__", False):
                raise unittest.SkipTest
            case.setUpClass()
            case.setUp()
            case.addCleanup(case.tearDown)
            getattr(case, method)()
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            scaffolding.is_testing = False
            case.doCleanups()
    except (Exception, TooSlow, scaffolding.PrivateName) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename.endswith("_test.py")]
        return cause_of(error), f"lines {lines} {type(error).__name__}: {error}"[:600]
    return ("wording", misses[0][:600]) if misses else ("passed", "")


def work(options, log):
    """Run the tests that have no outcome yet. One that ends the process is marked beforehand."""
    if options.command == "check":
        importlib.import_module("tf1compat").install()
    import scaffolding

    def interrupt(*_):
        raise TooSlow

    signal.signal(signal.SIGPROF, interrupt)
    sys.path.append(str(options.checkout / "tensorflow/python"))
    importlib.import_module("absl.testing.absltest").FLAGS.mark_as_parsed()
    plan = options.folder / "sample.json"
    if options.command == "record":
        scaffolding.install()
        if not plan.exists():
            plan.write_text(json.dumps({**sample(options), "names": scaffolding.public_names()}))
        tests = json.loads(plan.read_text())["tests"]
    else:
        scaffolding.install(json.loads(plan.read_text())["names"])
        tests = [k for k, v in read(options.folder / "record.jsonl").items() if v[0] == "passed"]
    done = {name for name, (cause, _) in read(log).items() if cause != "pending"}
    for name in (name for name in tests if name not in done):
        note(log, name, "crashed or hung", "")
        faulthandler.dump_traceback_later(WALL_SECONDS[options.command], exit=True)
        note(log, name, *outcome(name, options))
    os._exit(0)  # A failed test may have left a thread waiting.


def report(folder):
    plan = json.loads((folder / "sample.json").read_text())
    theirs, ours = read(folder / "record.jsonl"), read(folder / "check.jsonl")
    for name, (cause, detail) in sorted(ours.items(), key=lambda item: (item[1][0], item[0])):
        if cause not in ("passed", *NOT_COUNTED):
            print(f"{cause}\t{name}\t{' '.join(detail.split())}")
    print(f"\n{len(plan['tests'])} sampled of {plan['of']}")
    for side, results in ("TensorFlow", theirs), ("tf1compat", ours):
        print(side, collections.Counter(cause for cause, _ in results.values()).most_common())
    counted = [cause for cause, _ in ours.values() if cause not in NOT_COUNTED]
    print(f"{counted.count('passed')} of {len(counted)} pass")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("command", choices=["record", "check", "report"])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--again", help="rerun the tests whose 'cause name' matches this pattern")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    log = options.folder / f"{options.command}.jsonl"
    if options.worker:
        work(options, log)
    if options.command != "report":
        options.folder.mkdir(parents=True, exist_ok=True)
        for name, (cause, _) in read(log).items():
            if options.again and re.search(options.again, f"{cause} {name}"):
                note(log, name, "pending", "")
        with (options.folder / "output.txt").open("a") as output:
            command, before = [sys.executable, *sys.argv, "--worker"], read(log)
            while subprocess.call(command, stdout=output, stderr=output):
                if read(log) == before:
                    sys.exit(f"No test could start. See {output.name}")
                before = read(log)
    report(options.folder)


if __name__ == "__main__":
    main()
