"""What `tf1compat export` does, once its options are read."""

from __future__ import annotations

import argparse
import importlib.util
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from tf1compat.errors import OpError
from tf1compat.launcher import program
from tf1compat.migrate.bridge import MigrationError
from tf1compat.migrate.export import capture, graph_files, project
from tf1compat.migrate.export.identifiers import identifier
from tf1compat.migrate.export.run import Run


def _listing(runs: Sequence[Run]) -> Iterator[str]:
    for run in runs:
        inputs = ", ".join(map(run.names.of_input, run.feeds)) or "nothing"
        yield f"{run.number:>7}  {run.purpose:9}  {run.label}, from {inputs}"


def _prediction(run: Run, feeds: Sequence[str], fetches: Sequence[str]) -> Run:
    """The tensors that the user has named, on the batch of this run."""
    cuts, outputs = ([run.names.find(n, run.session.graph) for n in x] for x in (feeds, fetches))
    fed = run.feeds | dict(zip(cuts, run.session.run(cuts, run.feeds)))
    prediction = capture.as_run(run.session, outputs, fed)
    prediction.names, prediction.label = run.names, "predict"
    return prediction


def _passes_its_test(folder: Path, shown: Path) -> bool:
    if not importlib.util.find_spec("optax"):
        print(f"It is not checked. Install Optax, and run: python {shown / 'test_parity.py'}")
        return True
    command = [sys.executable, "-B", str(folder / "test_parity.py")]
    test = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if test.returncode:
        problem = f"The port in {shown} fails its parity test, so do not rely on it."
        print(test.stderr, f"tf1compat: {problem}", sep="", file=sys.stderr)
    return not test.returncode


def export(options: argparse.Namespace, command: Sequence[str]) -> None:
    folder = options.output and options.output.absolute()  # The program may change its directory.
    is_file = not options.module and graph_files.is_graph_file(command[0])

    def write(runs: list[Run]) -> bool:
        if options.list:
            print("    Run  Purpose    Fetches and inputs", *_listing(runs), sep="\n")
            return True
        numbers = ", ".join(str(run.number) for run in runs)
        if options.fetch and not is_file:
            runs.append(_prediction(runs[0], options.feed, options.fetch))
        title = os.path.basename(os.path.normpath(command[0]))
        print(*(f"{note}\n" for note in project.write(runs, folder, title)), sep="", end="")
        if passes := _passes_its_test(folder, options.output):
            what = title if is_file else f"run{'s' * (',' in numbers)} {numbers}"
            print(f"Exported {what} to {options.output}.")
        return passes

    def write_and_leave(runs: list[Run]) -> None:
        """Leaves at once, so that the program can neither catch the stop nor save over a file."""
        status = 1
        try:
            status = int(not write(runs))
        except (MigrationError, OSError, OpError) as error:
            print(f"tf1compat: {error}", file=sys.stderr)
        except BaseException:
            sys.excepthook(*sys.exc_info())  # type: ignore[arg-type]
        sys.stdout.flush()
        os._exit(status)

    if not options.list:
        project.check_free(options.output)
    if is_file:
        if options.run or options.list or command[1:]:
            raise MigrationError("A graph file has no runs or arguments. Put options before it.")
        try:
            runs = graph_files.runs_of(command[0], options.feed, options.fetch, options.checkpoint)
        except (OSError, OpError, ValueError) as error:
            raise MigrationError(str(error)) from None
        write_and_leave(runs)
    if options.checkpoint or (options.feed and not options.fetch):
        raise MigrationError("With a script, --feed needs --fetch, and --checkpoint has no use.")
    chosen = {number: name and identifier(name) for number, name in options.run}
    watcher = capture.Watcher(write_and_leave, chosen, options.all or options.list)
    watcher.watch(lambda: program.run(command[0], command[1:], module=options.module))
