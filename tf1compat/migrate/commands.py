"""The `export` and `inspect` commands. JAX is imported only when one of them runs."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from tf1compat.launcher import program
from tf1compat.launcher.installation import install


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser(
        "export",
        help="write a script's training step as a JAX project",
        usage="tf1compat export -o DIR [options] (SCRIPT | NOTEBOOK | -m MODULE) [args]",
        description="Run a program up to its first training step, and write that step in JAX.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("-o", "--output", metavar="DIR", type=Path, required=True, help="a folder to create")
    add("--run", metavar="N", type=int, help="export the Nth call of Session.run instead")
    add("-m", dest="module", action="store_true", help="the program is the name of a module")
    program.add_language_options(parser)
    add("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    parser.set_defaults(handler=_export)

    parser = commands.add_parser("inspect", help="show what a checkpoint or a graph file holds")
    parser.add_argument("path", help="a checkpoint or its folder, a graph file or a SavedModel")
    parser.set_defaults(handler=_inspect)


def _export(options: argparse.Namespace) -> int:
    command = options.command[options.command[:1] == ["--"] :]
    if not command:
        program.stop("name a script, a notebook or, with -m, a module to export", status=2)
    if options.run is not None and options.run < 1:
        program.stop("runs are counted from 1", status=2)
    install(python2=options.python2, tf_version=options.tf_version)
    from tf1compat.migrate.bridge import MigrationError
    from tf1compat.migrate.export import capture, project

    folder = options.output.absolute()  # The program may change its directory.

    def export(run: Any, number: int) -> None:
        """Leaves at once, so that the program can neither catch the stop nor save over a file."""
        status = 1
        try:
            notes = project.write(run, folder, os.path.basename(command[0]))
            lines = [f"Exported run {number} to {options.output}.", *notes]
            print(*lines, f"To check it: python {options.output / 'test_parity.py'}", sep="\n")
            status = 0
        except (MigrationError, OSError) as error:
            print(f"tf1compat: {error}", file=sys.stderr)
        except BaseException:
            sys.excepthook(*sys.exc_info())  # type: ignore[arg-type]
        sys.stdout.flush()
        os._exit(status)

    try:
        project.check_free(options.output)
        capture.watch(
            lambda: program.run(command[0], command[1:], module=options.module), options.run, export
        )
    except MigrationError as error:
        program.stop(str(error), status=1)
    return 0


def _inspect(options: argparse.Namespace) -> int:
    from tf1compat.errors import OpError
    from tf1compat.migrate import inspection

    try:
        print(*inspection.describe(options.path), sep="\n")
    except (OpError, ValueError) as error:
        program.stop(str(error), status=1)
    return 0
