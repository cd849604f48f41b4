"""Runs a seeded sample of a library's own tests on TensorFlow 1.15, then on tf1compat.

    unshare -rn $TF115 tools/library_suite.py record RESULTS TESTS [--passes 500]
    unshare -rn tf1compat run tools/library_suite.py check RESULTS TESTS [--again PATTERN]

Run it in the library's checkout, with pytest installed. Tests go in the order of their names'
hashes, until enough have passed on TensorFlow within its limit of CPU time. Both commands go on
where they stopped, which a test that ends the process makes necessary.
"""

import argparse
import collections
import faulthandler
import hashlib
import json
import os
import re
import signal
import sys
from pathlib import Path

import pytest

CPU_SECONDS = {"record": 1, "check": 30}
WALL_SECONDS = 120


def read(log):
    rows = map(json.loads, log.read_text().splitlines() if log.exists() else [])
    return {name: (outcome, detail) for name, outcome, detail in rows}


def too_slow(*_):
    pytest.fail("too slow")


class Sample:
    def __init__(self, options):
        self.options, self.log = options, options.results / f"{options.command}.jsonl"
        again, rows = options.again, read(self.log).items()
        self.done = {k: v for k, v in rows if not (again and re.search(again, f"{v[0]} {k}"))}

    def note(self, name, *outcome):
        self.done[name] = outcome
        with self.log.open("a") as file:
            print(json.dumps([name, *outcome]), file=file)

    def count(self):
        return collections.Counter(outcome for outcome, _ in self.done.values())

    def pytest_collection_modifyitems(self, items):
        if self.options.command == "check":
            theirs = read(self.options.results / "record.jsonl")
            wanted = {name for name, (outcome, _) in theirs.items() if outcome == "passed"}
            items[:] = [item for item in items if item.nodeid in wanted]
            for name in wanted - {item.nodeid for item in items} - set(self.done):
                self.note(name, "failed", "It could not be collected.")
        items[:] = [item for item in items if item.nodeid not in self.done]
        items[:] = [item for item in items if not item.name.startswith("test_session")]
        items.sort(key=lambda item: hashlib.sha256(item.nodeid.encode()).digest())

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        if self.options.command == "record" and self.count()["passed"] >= self.options.passes:
            pytest.exit("That is enough.")
        self.note(item.nodeid, "crashed", "")
        faulthandler.dump_traceback_later(WALL_SECONDS, exit=True, file=sys.__stderr__)
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self):
        signal.signal(signal.SIGPROF, too_slow)
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS[self.options.command], 1)
        yield
        signal.setitimer(signal.ITIMER_PROF, 0)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.note(report.nodeid, report.outcome, str(report.longrepr or "")[-1500:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["record", "check"])
    parser.add_argument("results", type=Path)
    parser.add_argument("tests", nargs="+")
    parser.add_argument("--passes", type=int, default=500)
    parser.add_argument("--again", help="rerun the tests whose 'outcome name' matches this")
    options = parser.parse_args()
    options.results.mkdir(parents=True, exist_ok=True)
    sys.path.insert(0, os.getcwd())
    __import__("absl.testing.absltest").flags.FLAGS.mark_as_parsed()
    sample = Sample(options)
    plain = ["-q", "--tb=native", "-o", "addopts=", "--assert=plain", "--disable-warnings"]
    pytest.main([*plain, "--continue-on-collection-errors", *options.tests], [sample])
    print(dict(sample.count()), flush=True)
    os._exit(0)  # A failed test may have left a thread waiting.


if __name__ == "__main__":
    main()
