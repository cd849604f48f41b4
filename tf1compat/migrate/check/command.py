"""The command line and the report of `tf1compat check`."""

from __future__ import annotations

import argparse
import collections
import json
import os
import textwrap
from typing import Any

from tf1compat.api import tree
from tf1compat.launcher import program
from tf1compat.migrate.check import files, imports
from tf1compat.migrate.check.findings import KINDS, UNCERTAIN, UNSUPPORTED, Finding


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
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="explain each difference, and list its uses"
    )
    program.add_language_options(parser)
    parser.set_defaults(handler=_check)


def _check(options: argparse.Namespace) -> int:
    if absent := [path for path in options.paths if not os.path.exists(path)]:
        program.stop(f"no such file or folder: {', '.join(absent)}", status=2)
    paths = list(dict.fromkeys(file for path in options.paths for file in files.within(path)))
    if not paths:
        program.stop(f"no scripts, notebooks or graphs in {', '.join(options.paths)}", status=2)
    scripts = [path for path in options.paths if path.endswith(".py") and os.path.isfile(path)]
    modules, listed = imports.followed(scripts), set(map(os.path.realpath, paths))
    unreached = imports.unreached(modules, {p for p in modules if os.path.realpath(p) in listed})
    paths += [path for path in modules if os.path.realpath(path) not in listed]
    if options.tf_version:
        tree.pose_as(options.tf_version)
    found = [x for path in paths for x in files.check(path, options.python2, path in options.paths)]
    found = [_softened(x) if x.line in unreached.get(x.file, ()) else x for x in found]
    failing = {finding.file for finding in found if finding.kind == UNSUPPORTED}
    counts = {kind: sum(finding.kind == kind for finding in found) for kind in KINDS}
    if options.json:
        summary = {"files": len(paths), "failing_files": len(failing), **counts}
        print(json.dumps({"findings": [x._asdict() for x in found], "summary": summary}, indent=1))
    else:
        _print(found, options.verbose)
        totals = ", ".join(f"{count} {kind}" for kind, count in counts.items())
        print(f"{len(failing)} of {len(paths)} files would not run. Uses: {totals}.")
    return 1 if failing else 0


def _softened(finding: Finding) -> Finding:
    if finding.kind != UNSUPPORTED:
        return finding
    message = f"{finding.message} The script does not seem to reach this."
    return finding._replace(kind=UNCERTAIN, message=message)


def _print(found: list[Finding], is_verbose: bool) -> None:
    """What would not run comes first. The rest is said once, with a count."""
    alike = collections.defaultdict(list)
    for finding in sorted(found, key=lambda finding: KINDS.index(finding.kind)):
        if finding.kind == UNSUPPORTED:
            print(f"{finding.place}: {finding.kind}: {finding.message}")
        else:
            alike[finding.kind, finding.message].append(finding)
    counts: collections.Counter[str] = collections.Counter()
    for (kind, message), (first, *others) in alike.items():
        if is_verbose:
            print(
                f"{kind}: {message}",
                *(f"  {x.place}: {x.name}" for x in [first, *others]),
                sep="\n",
            )
        elif kind == UNCERTAIN:
            print(f"{first.place}: {kind}: {message}" + f" ({len(others)} more)" * bool(others))
        else:
            counts.update(x.name for x in [first, *others])
    if counts:
        listed = ", ".join(f"{name}\0({count})" for name, count in counts.most_common())
        text = f"These run, with known differences that --verbose explains: {listed}."
        print(textwrap.fill(text, 100).replace("\0", " "))
