"""The `tf1compat` command."""

from __future__ import annotations

import argparse
import sys

from tf1compat.launcher import program
from tf1compat.launcher.installation import install
from tf1compat.runtime.settings import configure


def _add_run(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser(
        "run",
        help="run a script, a notebook or a module",
        usage="tf1compat run [options] (SCRIPT | NOTEBOOK | -m MODULE) [args]",
        description="Run a TensorFlow 1 program as `python` would.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("-m", dest="module", action="store_true", help="the program is the name of a module")
    program.add_language_options(parser)
    add("--profile", action="store_true", help="at exit, show where the time went")
    add("--devices", metavar="N", type=_count, help="split each batch over N devices")
    add("--no-cache", dest="cache", action="store_false", help="keep no compiled code on disk")
    add(
        "--precision",
        choices=["highest", "high", "default"],
        help="of float32 matmul and convolution on accelerators (default: highest)",
    )
    add("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    parser.set_defaults(handler=_run)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, got {text!r}")
    return int(text)


def _run(options: argparse.Namespace) -> int:
    command = options.command[options.command[:1] == ["--"] :]
    if not command:
        program.stop("name a script, a notebook or, with -m, a module to run", status=2)
    configure(cache=options.cache)
    if options.python2 or program.python2_evidence(command[0], options.module):
        program.fix_hashes()
    install(
        python2=options.python2,
        tf_version=options.tf_version,
        cache=options.cache,
        profile=options.profile or None,
        devices=options.devices,
        precision=options.precision,
    )
    program.run(command[0], command[1:], module=options.module)
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="tf1compat",
        description="Runs TensorFlow 1.x programs, unmodified, on JAX, and helps port them.",
        allow_abbrev=False,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    _add_run(commands)
    if sys.argv[1:2] != ["run"]:  # A run should not wait for these imports.
        from tf1compat.launcher.requirements import command as requirements
        from tf1compat.migrate.check.command import add_command
        from tf1compat.migrate.commands import add_commands

        requirements.add_command(commands)
        add_command(commands)
        add_commands(commands)
    options = parser.parse_args()
    return options.handler(options)


if __name__ == "__main__":
    sys.exit(main())
