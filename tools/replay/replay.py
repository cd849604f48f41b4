"""Record TensorFlow 1.x scripts on TensorFlow 1.15, then check another backend against them."""

from __future__ import annotations

import argparse
import csv
import math
import os
import re
import shlex
import shutil
import statistics
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from sandbox import HERE, Export, Sandbox, build_mnist, export
from traces import Trace, judge

RECORD_CALLS = 2000
RECORD_SECONDS = 6.0
RECORD_TIMEOUT = 45.0
CHECK_TIMEOUT = 60.0
CHECK_TIMEOUT_RATIO = 10.0


@dataclass(frozen=True)
class Script:
    """One row of a manifest."""

    repo: str
    commit: str
    path: str
    args: str
    compare: str

    @property
    def name(self) -> str:
        return f"{self.repo}/{self.path} {self.args}".strip()

    def file(self, folder: Path, suffix: str) -> Path:
        return folder / (re.sub(r"[^\w.=-]+", "_", self.name) + suffix)


def read_manifest(path: Path, pattern: str) -> list[Script]:
    with path.open(newline="", encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        scripts = [Script(**row) for row in rows]
    for script in scripts:
        if script.compare not in ("values", "shapes"):
            sys.exit(f"{script.name}: compare must be 'values' or 'shapes'")
    return [script for script in scripts if re.search(pattern, script.name)]


@dataclass(frozen=True)
class Replay:
    """The two commands, over the chosen scripts."""

    scripts: list[Script]
    sources: dict[tuple[str, str], Export]
    sandbox: Sandbox
    traces: Path
    logs: Path
    jobs: int

    def run(self, script: Script, max_calls: int, max_seconds: float, timeout: float) -> Trace:
        return self.sandbox.run(
            self.sources[script.repo, script.commit],
            script.path,
            shlex.split(script.args),
            max_calls=max_calls,
            max_seconds=max_seconds,
            timeout=timeout,
            log=script.file(self.logs, ".log"),
        )

    def record_one(self, script: Script) -> bool:
        path = script.file(self.traces, ".json.gz")
        path.unlink(missing_ok=True)
        trace = self.run(script, RECORD_CALLS, RECORD_SECONDS, RECORD_TIMEOUT)
        if trace.error or not trace.shapes:
            report("unusable", f"{trace.seconds:.1f}s", script, trace.error or "no Session.run")
            return False
        trace.save(path)
        calls = f"{len(trace.shapes)} calls, {len(trace.values)} with values"
        ending = "ended" if trace.ended else "stopped"
        report("recorded", f"{trace.seconds:.1f}s", script, f"{calls}, {ending}")
        return True

    def record(self) -> bool:
        with ThreadPoolExecutor(self.jobs) as pool:
            recorded = sum(pool.map(self.record_one, self.scripts))
        print(f"recorded {recorded} of {len(self.scripts)}")
        return recorded == len(self.scripts)

    def load_reference(self, script: Script) -> Trace:
        path = script.file(self.traces, ".json.gz")
        if not path.exists():
            sys.exit(f"{script.name} has no trace; record it first")
        reference = Trace.load(path)
        if reference.commit != self.sources[script.repo, script.commit].commit:
            sys.exit(f"{script.name} was recorded at another commit; record it again")
        return reference

    def check_one(self, script: Script, reference: Trace) -> tuple[str, float]:
        # A script that ended has to end again: one call too many is enough to show it did not.
        calls = len(reference.shapes) + (1 if reference.ended else 0)
        timeout = max(CHECK_TIMEOUT, CHECK_TIMEOUT_RATIO * reference.seconds)
        candidate = self.run(script, calls, math.inf, timeout)
        verdict, reason = judge(reference, candidate, script.compare == "values")
        ratio = candidate.seconds / reference.seconds
        report(verdict, f"{ratio:.2f}x" if verdict in ("same", "runs") else "-", script, reason)
        return verdict, ratio

    def check(self) -> bool:
        references = [self.load_reference(script) for script in self.scripts]
        with ThreadPoolExecutor(self.jobs) as pool:
            results = list(pool.map(self.check_one, self.scripts, references))
        ratios = [ratio for verdict, ratio in results if verdict in ("same", "runs")]
        if ratios:
            print(f"median wall time ratio {statistics.median(ratios):.2f}")
        counts: dict[str, Counter[str]] = {"values": Counter(), "shapes": Counter()}
        for script, (verdict, _) in zip(self.scripts, results):
            counts[script.compare]["fails" if verdict == "timeout" else verdict] += 1
        values, shapes = counts["values"], counts["shapes"]
        print(f"shapes only: runs {shapes['runs']}, fails {shapes['fails']} of {shapes.total()}")
        print(
            f"same {values['same']}, runs {values['runs']}, fails {values['fails']}"
            f" of {values.total()}"
        )
        return values["same"] + shapes["runs"] == len(self.scripts)


def report(outcome: str, time: str, script: Script, detail: str) -> None:
    print(f"{outcome}\t{time}\t{script.name}\t{detail[:300]}\n", end="", flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["record", "check"])
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--repos", type=Path, required=True, help="holds OWNER+NAME/repo clones")
    parser.add_argument("--mnist", type=Path, required=True, help="holds the four .gz files")
    parser.add_argument("--python", required=True, help="the interpreter that has the backend")
    parser.add_argument("--traces", type=Path, required=True, help="where recordings are kept")
    parser.add_argument(
        "--backend", choices=["tf1compat", "tf115", "tf2"], default="tf1compat", help="for check"
    )
    parser.add_argument("--only", default="", metavar="PATTERN", help="a regex on REPO/PATH")
    parser.add_argument("--jobs", type=int, default=1, metavar="N")
    parser.add_argument("--logs", type=Path, help="keep each script's output in this folder")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    recording = options.command == "record"
    scripts = read_manifest(options.manifest, options.only)
    if not scripts:
        sys.exit("no script selected")
    python = os.path.abspath(shutil.which(options.python) or sys.exit(f"no {options.python}"))
    if any(path.is_relative_to("/tmp") for path in (Path(python), HERE)):
        sys.exit("scripts get a private /tmp, so the interpreter and this tool cannot live there")

    with tempfile.TemporaryDirectory(prefix="replay-") as tmp:
        scratch = Path(tmp)
        pins = sorted({(script.repo, script.commit) for script in scripts})
        sources = {
            (repo, commit): export(options.repos, repo, commit, scratch / f"source{number}")
            for number, (repo, commit) in enumerate(pins)
        }
        sandbox = Sandbox(
            python=python,
            backend="tf115" if recording else options.backend,
            scratch=scratch,
            downloads=build_mnist(options.mnist, scratch / "mnist"),
            # Sets of strings are ordered differently from one Python version to the next.
            # Two hash seeds make the tf115 self-check expose scripts that depend on that order.
            hash_seed=1 if recording else 2,
        )
        logs = options.logs or scratch / "logs"
        replay = Replay(scripts, sources, sandbox, options.traces, logs, options.jobs)
        return 0 if (replay.record() if recording else replay.check()) else 1


if __name__ == "__main__":
    sys.exit(main())
