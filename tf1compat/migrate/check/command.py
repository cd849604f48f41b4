"""The command line and the report of `tf1compat check`."""

from __future__ import annotations

import argparse
import collections
import json
import os
from typing import Any

from tf1compat.api import tree
from tf1compat.launcher import program
from tf1compat.migrate.check import files
from tf1compat.migrate.check.findings import DIFFERENT, KINDS, UNSUPPORTED, Finding


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "check",
        help="list what would not run, without running anything",
        description="List each use that would fail or behave otherwise than in TensorFlow 1.15. "
        "The exit status is 1 if something would not run.",
    )
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help="a script, notebook, graph file or folder"
    )
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    program.add_language_options(parser)
    parser.set_defaults(handler=_check)


def _check(options: argparse.Namespace) -> int:
    if absent := [path for path in options.paths if not os.path.exists(path)]:
        program.stop(f"no such file or folder: {', '.join(absent)}", status=2)
    paths = list(dict.fromkeys(file for path in options.paths for file in files.within(path)))
    if not paths:
        program.stop(f"no scripts, notebooks or graphs in {', '.join(options.paths)}", status=2)
    if options.tf_version:
        tree.pose_as(options.tf_version)
    found = [x for path in paths for x in files.check(path, options.python2, path in options.paths)]
    failing = {finding.file for finding in found if finding.kind == UNSUPPORTED}
    counts = {kind: sum(finding.kind == kind for finding in found) for kind in KINDS}
    if options.json:
        summary = {"files": len(paths), "failing_files": len(failing), **counts}
        print(json.dumps({"findings": [x._asdict() for x in found], "summary": summary}, indent=1))
    else:
        _print(found)
        totals = ", ".join(f"{count} {kind}" for kind, count in counts.items())
        print(f"{len(failing)} of {len(paths)} files would not run. Uses: {totals}.")
    return 1 if failing else 0


def _print(found: list[Finding]) -> None:
    """Each difference is explained once. What would not run comes last, where it is seen."""
    differences = collections.defaultdict(list)
    for finding in found:
        if finding.kind == DIFFERENT:
            differences[finding.message].append(finding)
    for message, findings in differences.items():
        print(f"{DIFFERENT}: {message}")
        print("".join(f"  {finding.place}: {finding.name}\n" for finding in findings))
    problems = (finding for finding in found if finding.kind != DIFFERENT)
    for finding in sorted(problems, key=lambda finding: finding.kind == UNSUPPORTED):
        print(f"{finding.place}: {finding.kind}: {finding.message}")
