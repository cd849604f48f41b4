"""Reads requirements files as pip does."""

from __future__ import annotations

import codecs
import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from urllib.request import url2pathname

from packaging.requirements import InvalidRequirement, Requirement

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_INCLUDE = re.compile(r"(?:-r|--requirement)[=\s]*(.+)")
_LOCATION = re.compile(r"[-.~/]|[\w+]+://|\S+\.(whl|zip|tar\.gz)$")
_BUILT_ELSEWHERE = re.compile(r"\s*@\s*file://\S+")


class InstallError(Exception):
    """The requirements cannot be read or met."""


@dataclass
class Wanted:
    """Packages by name, and the options, paths and URLs that go to the installer as they are."""

    named: list[Requirement] = field(default_factory=list)
    verbatim: list[str] = field(default_factory=list)

    def read(self, path: Path, including: tuple[Path, ...] = ()) -> None:
        if path.resolve() in including:
            raise InstallError(f"{path} includes itself")
        try:
            data = path.read_bytes()
        except OSError as error:
            raise InstallError(f"cannot read {path}: {error.strerror}") from None
        encoding = next((_MARKS[mark] for mark in _MARKS if data.startswith(mark)), "utf-8-sig")
        pending = ""
        for number, line in enumerate([*data.decode(encoding, "replace").splitlines(), ""], 1):
            line = pending + re.sub(r"(^|\s)#.*", "", line).strip()
            pending = f"{line[:-1]} " if line.endswith("\\") else ""
            if found := not pending and _INCLUDE.fullmatch(line):
                self.read(path.parent / found[1].strip("'\""), (*including, path.resolve()))
            elif line and not pending:
                self.add(os.path.expandvars(line), f"{path}, line {number}: ", path.parent)

    def add(self, line: str, place: str = "", folder: Path = Path()) -> None:
        if found := re.fullmatch(r"(?:-c|--constraint)[=\s]*(.+)", line):
            return self.verbatim.append(f"-c {(folder / shlex.split(found[1])[0]).absolute()}")
        if _LOCATION.match(line) and not re.search(r"/tensorflow(_gpu)?-[^/]*\.whl$", line):
            return self.verbatim.append(line)
        # Hashes are those of files for another Python, and conda records paths on its own machines.
        line = _BUILT_ELSEWHERE.sub(_if_present, re.sub(r"\s--hash[= ]\S+", "", line))
        try:
            requirement = Requirement("tensorflow" if _LOCATION.match(line) else line)
        except InvalidRequirement:
            raise InstallError(f"{place}{line!r} is not a requirement") from None
        if not requirement.marker or requirement.marker.evaluate():
            self.named.append(requirement)


def _if_present(found: re.Match[str]) -> str:
    return found[0] if os.path.exists(url2pathname(found[0].partition("file://")[2])) else ""
