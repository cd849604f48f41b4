"""Rewrites operators, so that NumPy's values mix as they did and Python's own stay quick.

`a * b + 1` becomes `a * b + 1 if type(a) in plain and type(b) in plain else add(mul(a, b), 1)`.
"""

from __future__ import annotations

import ast
import copy
import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tf1compat.launcher.rewriting.plain import Inference
from tf1compat.launcher.rewriting.trees import (
    LARGEST_REPEATED,
    call,
    contains,
    has_type,
    in_scope,
    load,
    size,
    store,
)

_FUNCTIONS: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Pow: "pow"},
    **{ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.LShift: "lshift", ast.RShift: "rshift"},
    **{ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor", ast.MatMult: "matmul"},
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
}
_Operands = dict[ast.expr, ast.expr]


class Scope(NamedTuple):
    plain: frozenset[str] = frozenset()
    # Whether hidden variables are legal here, and out of sight of `locals()`.
    takes_temporaries: bool = False
    in_loop: bool = False


class Arithmetic(ast.NodeTransformer):
    helpers = "__old__"

    def __init__(self, module: ast.Module) -> None:
        self.inference, self.scope = Inference(module), Scope()
        self._numbers = itertools.count()

    def temporary(self) -> str:
        return f"__{next(self._numbers)}__"

    def is_plain(self, node: ast.AST) -> bool:
        return self.inference.is_plain(node, self.scope.plain)

    def is_native(self, op: ast.AST, left: ast.expr, right: ast.expr) -> bool:
        """Whether the operator means today what it meant, given plain operands."""
        return True

    def function_for(self, op: ast.AST) -> str:
        return _FUNCTIONS[type(op)]

    def may_compare_differently(self, operand: ast.expr) -> bool:
        return not isinstance(operand, ast.Constant) or isinstance(operand.value, float)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        return self._guarded(node, lambda fast, operands: self._applied(node, fast, operands))

    def visit_Compare(self, node: ast.Compare) -> Any:
        sides = [node.left, *node.comparators]
        if not all(type(op) in _FUNCTIONS for op in node.ops):
            return self.generic_visit(node)
        if len(node.ops) > 1:
            if contains(ast.Tuple(sides[1:-1]), ast.Call, ast.NamedExpr, ast.BinOp, ast.Subscript):
                return self.generic_visit(node)
            steps = zip(sides, node.ops, copy.deepcopy(sides[1:]))
            pairs = [ast.copy_location(ast.Compare(a, [op], [b]), node) for a, op, b in steps]
            return ast.BoolOp(ast.And(), [self.visit(pair) for pair in pairs])
        if not all(map(self.may_compare_differently, sides)):
            return self.generic_visit(node)
        as_operator = ast.BinOp(sides[0], node.ops[0], sides[1])  # type: ignore[arg-type]
        return self.visit_BinOp(ast.copy_location(as_operator, node))

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        held = list(self._hold_calls(node.target))
        current: Any = copy.deepcopy(node.target)
        current.ctx = ast.Load()
        whole = ast.copy_location(ast.BinOp(current, node.op, node.value), node)
        is_native = self.is_native(node.op, current, node.value)
        target = self.visit(node.target)

        def statement(fast: bool, operands: _Operands) -> ast.stmt:
            value = self._applied(whole, fast, operands, in_place=True)
            if fast and is_native and isinstance(target, ast.Name):  # Text grows in place.
                return ast.copy_location(ast.AugAssign(target, node.op, value.right), node)
            return ast.copy_location(ast.Assign([target], value), node)

        forget = [ast.Delete([ast.Name(each.targets[0].id, ast.Del())]) for each in held]
        return [*held, self._guarded(whole, statement), *forget]

    def _hold_calls(self, target: ast.expr) -> Iterator[Any]:
        """Moves the calls in a target into statements, so that the rest can be evaluated twice."""
        while found := next((x for x in in_scope(target) if isinstance(x, ast.Call)), None):
            name = self.temporary()
            yield ast.copy_location(ast.Assign([store(name)], self.visit(copy.copy(found))), target)
            _Replacing(found, load(name)).visit(target)

    def _guarded(self, root: ast.BinOp, build: Callable[[bool, _Operands], Any]) -> Any:
        """What `build` makes with plain operators if all operands are plain, or else with calls."""
        leaves = list(_leaves(root))
        unknown = [leaf for leaf in leaves if not self.is_plain(leaf)]
        has_others = any(isinstance(x, ast.List | ast.Tuple | ast.ListComp) for x in unknown)
        operands = {leaf: self.visit(leaf) for leaf in leaves}
        if not unknown:
            return build(True, operands)
        if has_others or sum(map(size, operands.values())) > LARGEST_REPEATED:
            return build(False, operands)
        # Operands are tested in order, so all before the last that has effects are held too.
        effects = [i for i, x in enumerate(leaves) if x in unknown and not isinstance(x, ast.Name)]
        may_change = any(isinstance(x, ast.Name) and x.id in self.inference.shared for x in leaves)
        if effects and (may_change or not (self.scope.takes_temporaries and self.scope.in_loop)):
            return build(False, operands)
        early = [x for x in leaves[: max(effects, default=0)] if contains(x, ast.Call)]
        tested = [leaf for leaf in leaves if leaf in unknown or leaf in early]
        return self._branches(tested, operands, build)

    def _branches(self, tested: list[Any], operands: _Operands, build: Callable[..., Any]) -> Any:
        if not tested:
            return build(True, operands)
        first = tested[0]
        if isinstance(first, ast.Name):
            names = list(itertools.takewhile(lambda leaf: isinstance(leaf, ast.Name), tested))
            tests: Any = [has_type(x, "__plain__") for x in {x.id: x for x in names}.values()]
            test, rest = (
                ast.BoolOp(ast.And(), tests) if tests[1:] else tests[0],
                tested[len(names) :],
            )
        else:
            name, rest = self.temporary(), tested[1:]
            test = has_type(ast.NamedExpr(store(name), operands[first]), "__plain__")
            operands = {**operands, first: load(name)}
        fast, slow = self._branches(rest, operands, build), build(False, operands)
        is_statement = isinstance(slow, ast.stmt)
        choice = ast.If(test, [fast], [slow]) if is_statement else ast.IfExp(test, fast, slow)
        return ast.copy_location(choice, slow)

    def _applied(self, node: Any, fast: bool, operands: _Operands, in_place: bool = False) -> Any:
        if node in operands:
            return operands[node]
        left, right = (self._applied(side, fast, operands) for side in (node.left, node.right))
        made: ast.expr
        if not ((fast or self.is_plain(node)) and self.is_native(node.op, node.left, node.right)):
            made = call(self.helpers, "i" * in_place + self.function_for(node.op), left, right)
        elif isinstance(node.op, ast.cmpop):
            made = ast.Compare(left, [node.op], [right])
        else:
            made = ast.BinOp(left, node.op, right)
        return ast.copy_location(made, node)


class _Replacing(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._old, self._new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self._new if node is self._old else self.generic_visit(node)


def _leaves(root: ast.expr) -> Iterator[ast.expr]:
    if isinstance(root, ast.BinOp):
        yield from _leaves(root.left)
        yield from _leaves(root.right)
    else:
        yield root
