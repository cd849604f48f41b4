"""The names that the user gave to things: in Python variables, and in scopes."""

from __future__ import annotations

import ast
import builtins
import functools
import itertools
import keyword
import linecache
import re
import sys
import types
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.library.variables.variable import Variable

_DEEPEST, _WIDEST, _LONGEST = 3, 64, 30
# The last two are np.savez's own keywords.
_UNUSABLE = {*keyword.kwlist, *dir(builtins), "l", "self", "file", "allow_pickle"}


def identifier(text: str) -> str:
    """Any text as a plain name in snake case."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", "_", text).lower())
    while len(words) > 1 and len("_".join(words)) > _LONGEST:
        del words[0]
    name = "_".join(words)[:_LONGEST] or "x"
    return f"x_{name}" if name[0].isdigit() else f"{name}_" if name in _UNUSABLE else name


def variants(name: str, taken: Collection[str]) -> Iterator[str]:
    numbered = (f"{name.rstrip('_')}_{number}" for number in itertools.count(2))
    return (name for name in itertools.chain([name], numbered) if name not in taken)


@functools.cache
def _statements(file: str) -> dict[int, ast.stmt]:
    """The innermost statement on each line. A Python 2 file has none that we can read."""
    try:
        nodes = ast.walk(ast.parse("".join(linecache.getlines(file))))
    except SyntaxError:
        return {}
    found: dict[int, ast.stmt] = {}
    for node in (node for node in nodes if isinstance(node, ast.stmt)):
        for line in range(node.lineno, (node.end_lineno or 0) + 1):
            is_shared = line in found and not hasattr(found[line], "body")  # After a semicolon.
            found[line] = ast.Pass() if is_shared else node
    return found


def statement_of(op: Operation) -> Any:
    return _statements(op.source.file).get(op.source.number, op.source)


def assigned_name(op: Operation) -> str:
    """The variable or attribute that the op's statement assigns to."""
    statement = statement_of(op)
    target = (getattr(statement, "targets", None) or [getattr(statement, "target", None)])[-1]
    if not isinstance(statement, ast.Assign | ast.AugAssign | ast.AnnAssign):
        return ""
    return getattr(target, "id", getattr(target, "attr", "")).strip("_")


def result_name(tensor: Tensor) -> str:
    """The name that a statement gives to the tensor, if this is the statement's result."""
    statement, users = statement_of(tensor.op), tensor.consumers()
    is_single = isinstance(
        getattr(statement, "value", None), ast.Call | ast.BinOp | ast.UnaryOp | ast.Subscript
    )
    leaves = any(statement_of(op) is not statement and "gradients" not in op.name for op in users)
    is_first = not tensor.value_index and not tensor.op.type.startswith(("Split", "Unpack"))
    return assigned_name(tensor.op) if is_single and leaves and is_first else ""


def scope_name(op: Operation) -> str:
    """A name for a step on the way to a statement's result: that result's, or a scope's."""
    scopes = [part for part in op.name.split("/")[:-1] if not re.match("while|cond", part)]
    if scopes and re.search(r"_cell(_\d+)?$", scopes[-1]):
        return "h"
    return assigned_name(op) or (scopes[-1] if scopes else "x")


def _is_the_users(module: Any) -> bool:
    return not str(module).startswith(("tf1compat", "builtins", "jax", "numpy"))


def _contents(thing: Any, path: tuple[str, ...]) -> Iterable[tuple[tuple[str, ...], Any]]:
    if isinstance(thing, tuple) and hasattr(thing, "_fields"):
        thing = dict(zip(thing._fields, thing))
    if isinstance(thing, dict) and len(thing) <= _WIDEST:
        return [((*path, key), item) for key, item in thing.items() if isinstance(key, str)]
    if isinstance(thing, list | tuple) and len(thing) <= _WIDEST:
        return [((*path, str(i)), item) for i, item in enumerate(thing)]
    if _is_the_users(type(thing).__module__) and not isinstance(thing, types.ModuleType | type):
        return [((key,), item) for key, item in getattr(thing, "__dict__", {}).items()]
    return []


class Names:
    """How the running program reaches its tensors and variables: `weights["out"]`, `model.loss`."""

    def __init__(self, ops: Iterable[Operation]) -> None:
        files = {op.source.file for op in ops}
        self._paths: dict[Tensor, tuple[str, ...]] = {}
        frames, frame = [], sys._getframe()
        while frame.f_back and (frame := frame.f_back):
            is_main = frame.f_globals is getattr(sys.modules["__main__"], "__dict__", None)
            frames += [frame] * (is_main or frame.f_code.co_filename in files)
        spaces = [space for frame in frames[::-1] for space in (frame.f_globals, frame.f_locals)]
        level: Any = [((name,), item) for space in spaces for name, item in dict(space).items()]
        for _ in range(_DEEPEST + 1):
            for path, thing in level:
                if issubclass(type(thing), Tensor | Variable) and path[0].strip("_"):
                    self._note(thing.handle if isinstance(thing, Variable) else thing, path)
            things = {id(thing): (thing, path) for path, thing in level[::-1]}
            level = [pair for found in reversed(things.values()) for pair in _contents(*found)]

    def _note(self, tensor: Tensor, path: tuple[str, ...]) -> None:
        path = (path[0].strip("_"), *path[1:])
        known = self._paths.setdefault(tensor, path)
        if len(path) < len(known) or path == (assigned_name(tensor.op),):
            self._paths[tensor] = path

    def of_result(self, tensor: Tensor) -> str:
        path = self._paths.get(tensor, ())
        return "" if any(map(str.isdigit, path)) else "_".join(path)

    def of_input(self, tensor: Tensor) -> str:
        own = re.sub(r"^Placeholder\w*", "", tensor.op.name.rpartition("/")[2])
        path = self._paths.get(tensor, ())
        return identifier("_".join(path) or assigned_name(tensor.op) or own or "x")

    def of_variables(self, variables: Iterable[Operation]) -> dict[Operation, str]:
        """TensorFlow's names, except that `Variable_3` gives way to what the program calls it."""
        names = {variable: variable.name for variable in variables}
        for variable in names:
            *scopes, own = variable.name.split("/")
            path = self._paths.get(variable.outputs[0], ())
            path = path if path and not path[-1].isdigit() else (assigned_name(variable),)
            if re.fullmatch(r"Variable(_\d+)?", own) and all(path):
                taken = {*names.values(), *(name.rpartition("/")[0] for name in names.values())}
                names[variable] = next(variants("/".join([*scopes, *path]), taken))
        return names
