"""What `check` reports."""

from __future__ import annotations

from typing import NamedTuple

UNSUPPORTED = "unsupported"  # It fails when it is reached.
UNCERTAIN = "uncertain"  # It fails for some values, or the program may have a way around it.
DIFFERENT = "different"  # It runs, with a known difference.
KINDS = (UNSUPPORTED, UNCERTAIN, DIFFERENT)


class Problem(NamedTuple):
    kind: str
    name: str
    message: str


class Finding(NamedTuple):
    file: str
    cell: int | None
    line: int | None
    kind: str
    name: str
    message: str

    @property
    def place(self) -> str:
        cell, line = f":cell {self.cell}" * bool(self.cell), f":{self.line}" * bool(self.line)
        return self.file + cell + line
