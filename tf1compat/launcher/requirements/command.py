"""Decides which of a program's requirements to keep, lift or replace, and installs the result."""

from __future__ import annotations

import argparse
import functools
import importlib.metadata
import re
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tf1compat.launcher.requirements.installer import Installer
from tf1compat.launcher.requirements.reading import InstallError, Wanted

_TABLE = tomllib.loads(Path(__file__).with_name("packages.toml").read_text("utf-8"))
_TENSORFLOW = _TABLE["tensorflow"].split()
_DROPPED, _RENAMED, _PERIOD, _FLOORS = (
    {name: value for names, value in _TABLE[section].items() for name in names.split()}
    for section in ("dropped", "renamed", "period", "floors")
)
_NEVER = "; sys_platform == 'never'"  # As an override, this removes a dependency.
_PYTHON = "Python {}.{}".format(*sys.version_info)


def add_command(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = commands.add_parser(
        "install",
        help="install an old program's requirements",
        description="Install packages as pip would, in versions that work here.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("packages", nargs="*", metavar="PACKAGE", help="such as keras or gym==0.15.7")
    add(
        "-r",
        "--requirement",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a requirements file",
    )
    add("--dry-run", action="store_true", help="show what would change, and change nothing")
    parser.set_defaults(handler=_install)


def _install(options: argparse.Namespace) -> int:
    wanted = Wanted()
    try:
        if not options.packages and not options.requirement:
            raise InstallError("name a package or, with -r, a requirements file")
        for path in options.requirement:
            wanted.read(path)
        for package in options.packages:
            wanted.add(package)
        print(Plan(wanted).carry_out(options.dry_run), end="")
    except InstallError as error:
        print(f"tf1compat: {error}", file=sys.stderr)
        return 1
    return 0


@functools.cache
def _own_packages() -> dict[str, str]:
    """The installed version of each package that tf1compat and JAX run on."""
    versions: dict[str, str] = {}
    names = ["tf1compat", "jax"]
    for name in names:  # The list grows.
        for found in importlib.metadata.distributions(name=name):
            versions.setdefault(name, found.version)
            needs = [
                x
                for x in map(Requirement, found.requires or ())
                if not x.marker or x.marker.evaluate({"extra": ""})
            ]
            names += {canonicalize_name(need.name) for need in needs} - set(names)
    versions.pop("tf1compat", None)
    return versions


class Plan:
    """The requirements as they will be installed. Each change is printed as it is made."""

    def __init__(self, wanted: Wanted) -> None:
        is_option = re.compile(r"-(?!e|c|-editable)").match
        self._installer = Installer([line for line in wanted.verbatim if is_option(line)])
        self._locations = [line for line in wanted.verbatim if not is_option(line)]
        self._kept: dict[str, Requirement] = {}
        self._overrides = {name: name + _NEVER for name in (*_TENSORFLOW, *_DROPPED)}
        self._overrides |= {name: name + versions for name, versions in _FLOORS.items()}
        self._overrides |= {x: x + _PERIOD[x] for x in _PERIOD if _PERIOD[x].startswith(">")}
        self._own = {name: f"{name}=={version}" for name, version in _own_packages().items()}
        self._overrides |= {name: pin for name, pin in self._own.items() if name != "numpy"}
        for requirement in wanted.named:
            self._add(requirement)
        pins = {name: x for name, x in self._kept.items() if x.specifier}
        with ThreadPoolExecutor(4) as pool:
            verdicts = pool.map(lambda x: self._installer.can_meet(x, str(pins[x].specifier)), pins)
            for name, can_meet in zip(pins, verdicts):
                if not can_meet:
                    self._lift(name, f"that version does not install on {_PYTHON}")

    def _add(self, requirement: Requirement) -> None:
        name: str = canonicalize_name(requirement.name)
        if name in _TENSORFLOW:
            companions = _TABLE["companions"].split()
            _say(
                requirement, "left out", "tf1compat stands in for it" + _version_advice(requirement)
            )
            if name in _TENSORFLOW[:2] and (new := [x for x in companions if x not in self._kept]):
                _say(" ".join(new), "added", "they came with TensorFlow")
                self._kept |= {each: Requirement(each) for each in new}
        elif name in _DROPPED:
            _say(requirement, "left out", _DROPPED[name])
        elif name in _RENAMED:
            _say(requirement, _RENAMED[name], "that is its name now")
            self._kept.setdefault(_RENAMED[name], Requirement(_RENAMED[name]))
        elif version := _own_packages().get(name):
            if requirement.url or not requirement.specifier.contains(version, prereleases=True):
                _say(requirement, f"{name}=={version}", "tf1compat and JAX run on that version")
        else:
            if earlier := self._kept.get(name):
                requirement.specifier &= earlier.specifier
                requirement.extras |= earlier.extras
            self._kept[name] = requirement
            self._fit(name)

    def _fit(self, name: str) -> None:
        requirement, limits = self._kept[name], _PERIOD.get(name) or _FLOORS.get(name)
        if not limits or requirement.url:
            return
        # The versions that a requirement names stand for its range.
        named = [x.version.removesuffix(".*") for x in requirement.specifier if x.operator != "!="]
        if not all(SpecifierSet(limits).contains(x, prereleases=True) for x in named):
            working = f"older ones fail with NumPy 2 or {_PYTHON}"
            self._lift(
                name, "those versions suit TensorFlow 1 here" if name in _PERIOD else working
            )
        elif name in _PERIOD and not named:
            _say(requirement, name + limits, "those versions suit TensorFlow 1 here")

    def _lift(self, name: str, reason: str) -> None:
        before = self._kept.get(name)
        after = name + (_PERIOD.get(name) or _FLOORS.get(name, ""))
        _say(
            before or f"{name}, as a dependency", after if after != name else f"any {name}", reason
        )
        if before:
            before.specifier = SpecifierSet()
        else:
            self._overrides[name] = after

    def carry_out(self, dry_run: bool) -> str:
        """Install, lifting the pins that the installer blames until it succeeds."""
        constraints = [name + versions for name, versions in _PERIOD.items()]
        numpy = [self._own["numpy"]]
        own = (self._own | {"numpy": "numpy>=2"}).values()  # So that their own needs are kept.
        while True:
            lines = [*map(str, self._kept.values()), *self._locations, *own]
            # An override would replace the program's own pin, so that pin becomes the override.
            pins = {
                x: str(y) for x, y in self._kept.items() if y.specifier and x in self._overrides
            }
            overrides = list((self._overrides | pins).values())
            # A current package may need an earlier NumPy 2. An old one's limit has to be ignored.
            for forced in (overrides, [*overrides, *numpy]):
                worked, said = self._installer.install(lines, forced, constraints, dry_run)
                if worked:
                    return said
            if not self._lift_one(said):
                raise InstallError(f"nothing was installed, because uv says:\n{said}")

    def _lift_one(self, complaint: str) -> bool:
        if built := re.search(r"Failed to (?:download and )?build `([\w.-]+)==", complaint):
            name = canonicalize_name(built[1])
            if name not in self._kept and name not in self._overrides:
                self._lift(name, f"the version asked for does not build on {_PYTHON}")
                return True
        blamed = re.findall(r"you require ([\w.-]+)", complaint) + re.findall(
            r"([\w.-]+)[=<>~]", complaint
        )
        for name in map(canonicalize_name, blamed):
            if name in self._kept and self._kept[name].specifier:
                self._lift(name, "that version conflicts with another requirement")
                return True
        return False


def _version_advice(requirement: Requirement) -> str:
    pinned = re.match(r"==(0\.\d+|1\.[0-4]\b)", str(requirement.specifier))
    return f". Run the program with `--tf-version {pinned[1]}`" if pinned else ""


def _say(before: object, after: str, reason: str) -> None:
    print(f"{before} -> {after}: {reason}", flush=True)
