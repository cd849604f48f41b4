"""The names that the user gave to things: in Python variables, and in scopes."""

from __future__ import annotations

import ast
import re
import sys
import types
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tf1compat.graph.nodes import Operation, Tensor, with_inner_ops
from tf1compat.library.variables.variable import Variable
from tf1compat.migrate.bridge import MigrationError
from tf1compat.migrate.export import calls, syntax
from tf1compat.migrate.export.identifiers import identifier

_DEEPEST, _WIDEST = 3, 64
_HOLDERS = re.compile(r"placeholders?|phs?|inputs|features")


def statement_of(op: Operation) -> Any:
    return syntax.statement_at(op.source.file, op.source.number) or op.source


def assigned_name(op: Operation) -> str:
    """The variable or attribute that the op's statement assigns to."""
    statement = statement_of(op)
    target = (getattr(statement, "targets", None) or [getattr(statement, "target", None)])[-1]
    if not isinstance(statement, ast.Assign | ast.AugAssign | ast.AnnAssign):
        return ""
    if syntax.last_name(getattr(statement.value, "func", None)) in ("Model", "Sequential"):
        return ""  # That names the whole network, and none of its tensors.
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
    if op.type.startswith(("Split", "Unpack")):
        return assigned_name(op) or "part"
    return assigned_name(op) or (scopes[-1] if scopes else "x")


def tensor_called(name: str, graph: Any, scope: str = "") -> Tensor:
    try:
        return graph.get_tensor_by_name(scope + name + ":0" * (":" not in name))
    except (KeyError, ValueError):
        raise MigrationError(f"The graph has no tensor called {name!r}.") from None


def _is_the_users(module: Any) -> bool:
    return not str(module).startswith(("tf1compat", "builtins", "jax", "numpy"))


def _contents(thing: Any, path: tuple[str, ...]) -> Iterable[tuple[tuple[str, ...], Any]]:
    if isinstance(thing, tuple) and hasattr(thing, "_fields"):
        thing = dict(zip(thing._fields, thing))
    if type(thing).__name__ == "SparseTensor":
        thing = {"indices": thing.indices, "values": thing.values, "shape": thing.dense_shape}
    if isinstance(thing, dict) and len(thing) <= _WIDEST:
        return [((*path, key), item) for key, item in thing.items() if isinstance(key, str)]
    if isinstance(thing, list | tuple) and len(thing) <= _WIDEST:
        return [((*path, str(i)), item) for i, item in enumerate(thing)]
    if _is_the_users(type(thing).__module__) and not isinstance(thing, types.ModuleType | type):
        return [((key,), item) for key, item in getattr(thing, "__dict__", {}).items()]
    return []


class Names:
    """How the running program reaches its tensors and variables: `weights["out"]`, `model.loss`."""

    def __init__(self, ops: Sequence[Operation], fetches: Any = None) -> None:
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
        self._arguments = [
            argument
            for each in dict.fromkeys(
                each for op in with_inner_ops(ops) for each in calls.path_of(op)
            )
            for argument in each.arguments.items()
            if each.is_function
        ]
        if isinstance(fetches, Mapping):
            self.give(fetches)

    def give(self, named: Mapping[Any, Any]) -> None:
        """These names hold against the program's."""
        for name, tensor in named.items():
            if isinstance(name, str) and isinstance(tensor, Tensor):
                self._paths[tensor] = (identifier(name),)

    def follow(self, earlier: Names) -> None:
        """An input keeps the name that it has in an earlier run."""
        self._paths |= {t: path for t, path in earlier._paths.items() if not t.op.inputs}

    def _note(self, tensor: Tensor, path: tuple[str, ...]) -> None:
        path = (path[0].strip("_"), *path[1:])
        known = self._paths.setdefault(tensor, path)
        if len(path) < len(known) or path == (assigned_name(tensor.op),):
            self._paths[tensor] = path

    def find(self, name: str, graph: Any) -> Tensor:
        """By its name in the program, or else in the graph."""
        own = [t for t in self._paths if t.graph is graph and self.of_result(t) == name]
        return own[0] if own else tensor_called(name, graph)

    def of_result(self, tensor: Tensor) -> str:
        path = self._paths.get(tensor, ())
        return "" if any(map(str.isdigit, path)) else "_".join(path)

    def as_argument(self, tensor: Tensor) -> tuple[str, ...]:
        """How the first function to get it knew it. For an Estimator, that is a feature's name."""
        for name, argument in self._arguments:
            parts = _contents(argument, ()) if isinstance(argument, dict) else ()
            for path, item in [((name,), argument), *parts]:
                if item is tensor:
                    return path
        return ()

    def of_input(self, tensor: Tensor) -> str:
        own = re.sub(r"^Placeholder\w*|^keras_", "", tensor.op.name.rpartition("/")[2])
        is_declared = tensor.op.type.startswith("Placeholder")
        path = self._paths.get(tensor) or (() if is_declared else self.as_argument(tensor))
        if len(path) > 1 and _HOLDERS.fullmatch(path[0]) and path[1].isidentifier():
            path = path if path[1] in ("indices", "values", "shape") else path[1:]
        return identifier("_".join(path) or assigned_name(tensor.op) or own or "x")

    def of_variable(self, variable: Operation) -> str:
        """What the program calls a variable that TensorFlow knows only as `Variable_3`."""
        if not re.fullmatch(r"(.*/)?Variable(_\d+)?", variable.name):
            return ""
        own = self.of_result(variable.outputs[0]) or assigned_name(variable)
        others = (op for op in variable.graph.get_operations() if op.type == variable.type)
        return own * (sum(op.source == variable.source for op in others) == 1)

    def of_run(self, fetched: Sequence[Operation]) -> str:
        """An Estimator's mode, or else the name of the first fetch."""
        modes = {"infer": "predict", "eval": "evaluate"}
        for name, mode in self._arguments:
            if name == "mode" and isinstance(mode, str) and mode in modes:
                return modes[mode]
        for op in fetched[:1]:
            own = "".join(map(self.of_result, op.outputs[:1]))
            return identifier(own or assigned_name(op) or op.name)
        return "run"
