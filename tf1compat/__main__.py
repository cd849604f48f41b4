"""The `tf1compat` command."""

import os
import runpy
import sys

import tf1compat


def main() -> None:
    sys.argv = sys.argv[2:]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    tf1compat.install()
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
