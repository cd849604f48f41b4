"""Writes docs/compatibility.md from the tables of names and from the functions' declarations.

With --check, writes nothing, and fails if the page is out of date.
"""

import argparse
import collections
import inspect
import sys
import textwrap
from pathlib import Path

from tf1compat.api import tree
from tf1compat.declarations import declaration_of
from tf1compat.migrate.check.uses import body_of, declared

PAGE = Path(__file__).resolve().parent.parent / "docs" / "compatibility.md"
INTRODUCTION = """\
# Compatibility

What tf1compat has of TensorFlow 1.15, and where it differs. `tf1compat check PATH` finds the
entries that apply to a program. A name that is not listed here raises an `AttributeError`, and a
refused argument raises an error that names it.

`python tools/compatibility.py` writes this page from `tf1compat/api/names/` and the source.
"""


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def table(title, heading, texts):
    """Names that share a text share a row."""
    names = collections.defaultdict(list)
    for name, text in sorted(texts):
        names[text.replace("|", "\\|")].append(name)
    rows = "".join(f"| {code(group)} | {text} |\n" for text, group in names.items())
    return f"## {title}\n\n| Name | {heading} |\n| --- | --- |\n{rows}"


def public_modules(tables):
    return sorted(path for path in tables.modules if not {"python", "core"} & set(path.split(".")))


def callables(tables):
    """Each of our functions and methods once, under its plainest public name."""
    found, values = collections.defaultdict(list), {}
    for path in public_modules(tables):
        for name, place in sorted(tables.names.get(path, {}).items()):
            value = tree.load(*place)
            function = body_of(value)
            is_borrowed = function is None or not function.__qualname__.startswith(name)
            depth = len(value.__mro__) if isinstance(value, type) else is_borrowed
            found[function].append((depth, f"{path}.{name}"))
            values[f"{path}.{name}"] = value
            for depth, owner in enumerate(value.__mro__ if isinstance(value, type) else ()):
                for method, member in vars(owner).items():
                    if inspect.isfunction(member) and not method.startswith("_"):
                        found[body_of(member)].append((depth, f"{path}.{name}.{method}"))
                        values.setdefault(f"{path}.{name}.{method}", member)
    plainest = (min(names, key=plainness)[1] for function, names in found.items() if function)
    return {name: values[name] for name in plainest}


def plainness(entry):
    depth, name = entry
    return depth, "contrib" in name, len(name), name


def differences(tables):
    yield from tables.differences.items()
    for path in public_modules(tables):
        for name, place in tables.names.get(path, {}).items():
            text = declaration_of(tree.load(*place)).difference
            if text:
                yield f"{path}.{name}", text


def refused(functions):
    for name, function in functions.items():
        found = declared(function).refusals
        if found:
            what = "; ".join(dict.fromkeys(x.what.replace("...", "…") for x in found))
            yield name, " ".join([f"{what}.", *dict.fromkeys(x.instead for x in found)]).strip()


def ignored(functions):
    for name, function in functions.items():
        parameters = declared(function).ignored
        if parameters:
            yield name, code(parameters)


def supported(tables):
    yield "## Supported names\n"
    for path in public_modules(tables):
        own = {*tables.names.get(path, ()), *tables.aliases.get(path, ())}
        names = sorted(n for n in own if n[0] != "_" and not tables.is_hollow(f"{path}.{n}"))
        mirrored = [f"All of {code(tables.mirrors[path])}."] if tables.mirrors.get(path) else []
        if names or mirrored:
            yield textwrap.fill(" ".join([f"**{path}**:", *mirrored, code(names)]), 100) + "\n"
    inner = {path for path, names in (tables.names | tables.mirrors).items() if names}
    inner -= set(public_modules(tables))
    yield "These internal modules have the names that programs commonly import from them:\n"
    yield textwrap.fill(code(sorted(inner)), 100) + "\n"


def page():
    tables = tree.tables()
    functions = callables(tables)
    parts = [
        INTRODUCTION,
        table("Known differences", "Difference", differences(tables)),
        table("Left out", "What to do", tables.unsupported.items()),
        table(
            "Refused calls and arguments",
            "What is refused, always or for some values",
            refused(functions),
        ),
        table("Ignored arguments", "What cannot change a result here", ignored(functions)),
        *supported(tables),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        PAGE.write_text(page(), "utf-8")
    elif PAGE.read_text("utf-8") != page():
        sys.exit(f"{PAGE.name} is out of date. Run: python tools/compatibility.py")
