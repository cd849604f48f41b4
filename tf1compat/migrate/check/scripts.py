"""Follows names through a program's syntax tree, and has each use of TensorFlow judged."""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib.util
import re
import sys
from collections import ChainMap
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from tf1compat.api import tree
from tf1compat.launcher import notebooks, tracebacks, views
from tf1compat.migrate.check import uses
from tf1compat.migrate.check.findings import UNCERTAIN, UNSUPPORTED, Problem
from tf1compat.migrate.check.uses import Known

_PROBE = re.compile(r"\b(hasattr|dir|__version__|VERSION|version_info|PY[23])\b")
_CATCHES = re.compile(r"\b(Attribute|Import|ModuleNotFound|Name|Type)Error\b|\bException\b|^$")
_PYTHON2 = "{} belongs to Python 2. Pass --python2."


class Reader(ast.NodeVisitor):
    """Visiting an expression gives what it stands for, if that is known."""

    def __init__(self, own_modules: Collection[str], python2: bool) -> None:
        self._own_modules, self._is_python2 = own_modules, python2
        self._names: ChainMap[str, Known | None] = ChainMap()
        self._functions: list[tuple[Any, ChainMap[str, Known | None], bool]] = []
        self._found: list[tuple[int, Problem]] = []
        self._added: set[str] = set()  # Names that the program gives TensorFlow itself.
        self._guarded = self._has_star_import = False

    def read(self, module: ast.Module) -> list[tuple[int, Problem]]:
        """Problems by line. A notebook's cells go through one reader."""
        top, self._found = self._names, []
        self._visit_all(module.body)
        # A function runs later, when the names around it have their last values.
        while self._functions:
            node, outer, self._guarded = self._functions.pop()
            arguments = (x.arg for x in ast.walk(node.args) if isinstance(x, ast.arg))
            self._names = outer.new_child(dict.fromkeys(arguments))
            self._visit_all(node.body if isinstance(node.body, list) else [node.body])
        self._names, self._guarded = top, False
        return sorted(set(self._found))

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def _report(self, node: Any, problems: Iterable[Problem]) -> None:
        for problem in problems:
            if self._guarded and problem.kind == UNSUPPORTED:
                message = f"{problem.message} The program may have a fallback for this."
                problem = Problem(UNCERTAIN, problem.name, message)
            self._found.append((node.lineno, problem))

    @contextlib.contextmanager
    def _guard(self, is_guard: object) -> Iterator[None]:
        before, self._guarded = self._guarded, self._guarded or bool(is_guard)
        yield
        self._guarded = before

    def _attribute(self, node: ast.AST, owner: Known | None, name: str) -> Known | None:
        try:
            found = owner and uses.attribute(owner, name)
        except uses.Lacking as lacking:
            if lacking.problem.name not in self._added:
                self._report(node, [lacking.problem])
            return None
        self._report(node, uses.differences(found) if found else ())
        return found

    def _python2(self, node: ast.AST, name: str) -> None:
        if not self._is_python2:
            self._report(node, [Problem(UNSUPPORTED, name, _PYTHON2.format(name))])

    def _module(self, node: ast.AST, dotted: str) -> Known | None:
        top, *rest = dotted.split(".")
        if top == "tensorflow" or dotted == "tf1compat":
            found: Known | None = Known(tree.ROOT, tree.module(tree.ROOT))
            for name in rest:
                found = self._attribute(node, found, name)
            return found
        if top in self._own_modules:
            return None
        if dotted in ("numpy", "scipy.misc"):
            return Known(dotted, views.view(dotted, False))
        if top in tracebacks.PYTHON2_MODULES:
            self._python2(node, top)
        elif not self._guarded and not _is_installed(top):
            message = f"The module {top} is not installed here. Install it, or put it on the path."
            self._report(node, [Problem(UNCERTAIN, top, message)])
        return None

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            found, top = self._module(node, alias.name), alias.name.partition(".")[0]
            self._names[alias.asname or top] = found if alias.asname else self._module(node, top)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        is_absolute = node.module and not node.level and node.module != "tf1compat"
        owner = self._module(node, str(node.module)) if is_absolute else None
        for alias in node.names:
            if alias.name != "*":
                self._names[alias.asname or alias.name] = self._attribute(node, owner, alias.name)
            elif owner is None:  # Files get `tf` in this way from a sibling.
                self._has_star_import = True
                self._names.setdefault("tf", self._module(node, "tensorflow"))

    def visit_Name(self, node: ast.Name) -> Known | None:
        if not isinstance(node.ctx, ast.Load):
            self._names[node.id] = None
        elif node.id in tracebacks.PYTHON2_NAMES:
            if node.id not in self._names and not self._has_star_import:
                self._python2(node, node.id)
        return self._names.get(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> Known | None:
        owner = self.visit(node.value)
        if isinstance(node.ctx, ast.Load):
            return self._attribute(node, owner, node.attr)
        if owner:
            self._added.add(f"{owner.name}.{node.attr}")
        return None

    def visit_Call(self, node: ast.Call) -> Known | None:
        callee = self.visit(node.func)
        self._visit_all([*node.args, *node.keywords])
        match node:
            case ast.Call(ast.Attribute(attr=name), []) if name in tracebacks.PYTHON2_METHODS:
                with self._guard(name == "iteritems"):  # Tables of pandas have it too.
                    self._python2(node, name)
            case ast.Call(ast.Attribute(attr="run_line_magic" | "run_cell_magic"), arguments):
                self._report(node, _magic(*(getattr(x, "value", "") for x in arguments[:2])))
        if callee is None:
            return None
        self._report(node, [*uses.call(callee, node), *_upgraded_dropout(callee, node)])
        return uses.result(callee)

    def _bind(self, target: ast.expr | None, value: Known | None) -> None:
        self._visit_all([target])
        if isinstance(target, ast.Name):
            self._names[target.id] = value

    def visit_Assign(self, node: ast.Assign) -> None:
        value = self.visit(node.value)
        for target in node.targets:
            self._bind(target, value)

    def visit_withitem(self, node: ast.withitem) -> None:
        value = self.visit(node.context_expr)
        is_session = value and value.name.endswith("Session")
        self._bind(node.optional_vars, value if is_session else None)

    def visit_FunctionDef(self, node: Any) -> None:
        defaults = [*node.args.defaults, *node.args.kw_defaults]
        self._visit_all([*getattr(node, "decorator_list", ()), *defaults])
        self._functions.append((node, self._names, self._guarded))
        if not isinstance(node, ast.Lambda):
            self._names[node.name] = None

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._visit_all([*node.decorator_list, *node.bases])
        first = len(self._functions)
        self._in_new_scope(lambda: self._visit_all(node.body))
        # A class's names are not visible in its methods.
        self._functions[first:] = [(f, self._names, g) for f, _, g in self._functions[first:]]
        self._names[node.name] = None

    def visit_ListComp(self, node: Any) -> None:
        parts = [
            *node.generators,
            *(x for x in ast.iter_child_nodes(node) if isinstance(x, ast.expr)),
        ]
        self._in_new_scope(lambda: self._visit_all(parts))

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def _in_new_scope(self, visit: Callable[[], None]) -> None:
        self._names = self._names.new_child()
        visit()
        self._names = self._names.parents

    def visit_If(self, node: ast.If | ast.IfExp) -> None:
        with self._guard(_PROBE.search(ast.unparse(node.test))):
            self.generic_visit(node)

    visit_IfExp = visit_If

    def visit_Try(self, node: ast.Try) -> None:
        caught = (ast.unparse(handler.type) if handler.type else "" for handler in node.handlers)
        with self._guard(any(map(_CATCHES.search, caught))):
            self._visit_all([*node.body, *node.handlers])
        self._visit_all([*node.orelse, *node.finalbody])


@functools.cache
def _is_installed(name: str) -> bool:
    return name in sys.modules or name == "imp" or bool(importlib.util.find_spec(name))


def _upgraded_dropout(callee: Known, node: ast.Call) -> Iterator[Problem]:
    """tf_upgrade_v2 writes `dropout(x, 1 - (keep))`, for TensorFlow 2's order of arguments."""
    match node.args:
        case [_, ast.BinOp(ast.Constant(1), ast.Sub(), kept) as rate, *_]:
            is_simple = isinstance(kept, ast.Name | ast.Attribute | ast.Constant)
            has_its_brackets = is_simple and rate.end_col_offset != kept.end_col_offset
            is_suspect = has_its_brackets or "keep" in ast.unparse(kept).lower()
            if callee.name.endswith("nn.dropout") and is_suspect:
                message = (
                    "This looks like a rate from tf_upgrade_v2, but TensorFlow 1 takes it as "
                    "keep_prob, and drops the wrong share. Write `rate=` before it."
                )
                yield Problem(UNCERTAIN, callee.name, message)


def _magic(name: Any = "", line: Any = "") -> Iterator[Problem]:
    if name == "tensorflow_version" and str(line).startswith("2"):
        yield Problem(UNSUPPORTED, f"%{name}", "tf1compat runs TensorFlow 1.x programs only.")
    elif name not in notebooks.MAGICS | {"capture", "time", "timeit"}:
        advice = "Open the notebook there, with `%load_ext tf1compat`."
        yield Problem(UNCERTAIN, f"%{name}", f"The magic %{name} needs Jupyter. {advice}")
