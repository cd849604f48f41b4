"""The `export` and `inspect` commands. JAX is imported only when one of them runs."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from tf1compat.launcher import program
from tf1compat.launcher.installation import install


def _run(text: str) -> tuple[int, str]:
    number, _, name = text.partition("=")
    if not number.isdecimal() or int(number) < 1:
        raise argparse.ArgumentTypeError("runs are counted from 1")
    return int(number), name


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser(
        "export",
        help="write a script's model, or a graph file's, as a JAX project",
        usage="tf1compat export -o DIR [options] (SCRIPT | NOTEBOOK | -m MODULE | GRAPH) [args]",
        description="Run a program up to its first training step, and write that step in JAX. "
        "GRAPH is a frozen .pb, a .meta file or a SavedModel.",
        allow_abbrev=False,
    )
    add, choice = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    many: dict[str, Any] = {"action": "append", "default": []}
    add("-o", "--output", metavar="DIR", type=Path, help="a folder to create")
    choice("--list", action="store_true", help="run to the end, and list the kinds of run")
    choice("--all", action="store_true", help="run to the end, and export each kind of run")
    choice("--run", metavar="N[=NAME]", type=_run, help="export the Nth Session.run", **many)
    add("--fetch", metavar="NAME", help="a tensor to return", **many)
    add("--feed", metavar="NAME[=SHAPE]", help="a tensor to take as an input", **many)
    add("--checkpoint", metavar="PATH", help="the weights for a .meta file or a SavedModel")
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
    if not options.output and not options.list:
        program.stop("name a folder to create with -o", status=2)
    install(python2=options.python2, tf_version=options.tf_version)
    from tf1compat.migrate.bridge import MigrationError
    from tf1compat.migrate.export.command import export

    try:
        export(options, command)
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
