"""How many ops TensorFlow makes for an einsum, which it spells out as products of matrices."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

Known = dict[str, bool]  # An operand's axes in order, and whether the size of each is known.


def ops_for_einsum(equation: str, *inputs: Any) -> int:
    given, arrow, output = equation.replace(" ", "").partition("->")
    operands = [_axes(term, x) for term, x in zip(given.split(","), inputs)]
    if not arrow:
        output = "..." + "".join(sorted(c for c in given if c.isalpha() and given.count(c) == 1))
    batch = sorted({axis for operand in operands for axis in operand if axis.isdigit()})
    output = output.replace("...", "".join(batch))
    if len(operands) == 1 and any(given.count(axis) == 2 for axis in operands[0]):
        return 3  # A trace.
    ops, result = 0, operands[0]
    for operand in operands[1:]:
        more, result = _product(result, operand, output)
        ops += more
    kept = [axis for axis in result if axis in output]
    return ops + 2 * (len(kept) < len(result)) + 2 * (kept != list(output))


def _axes(term: str, x: Any) -> Known:
    sizes = (x.shape.as_list() if x.shape.ndims else []) if hasattr(x, "graph") else np.shape(x)
    spare = max(len(sizes) - len(term.replace("...", "")), 0)
    labels = term.replace("...", "0123456789"[10 - spare :])
    return dict.fromkeys(labels, False) | {a: n is not None for a, n in zip(labels, sizes)}


def _product(left: Known, right: Known, output: str) -> tuple[int, Known]:
    shared = left.keys() & right.keys()
    batch, summed = sorted(shared & set(output)), sorted(shared - set(output))
    rows, columns = sorted(left.keys() - shared), sorted(right.keys() - shared)
    result = {a: left.get(a, False) or right.get(a, False) for a in batch + rows + columns}
    ops = 1 + 2 * (list(left) != batch + rows + summed)
    ops += 2 * (list(right) != batch + summed + columns)
    if not summed:
        return ops + 2 * len(rows + columns), result

    for operand in (left, right):  # To read the unknown sizes.
        unknown = sum(not known for known in operand.values())
        ops += bool(unknown) + 4 * unknown
    row, inner, column = (
        [left[a] for a in rows],
        [left[a] for a in summed],
        [right[a] for a in columns],
    )
    ops += _multiplying(row) + _multiplying(inner) + _multiplying(column)
    before = [left[a] for a in batch]
    is_matrix = len(row) == len(inner) == 1, len(column) == len(inner) == 1
    ops += _reshaping([*before, all(row), all(inner)], is_matrix[0])
    ops += _reshaping([*(right[a] for a in batch), all(inner), all(column)], is_matrix[1])
    return ops + _reshaping(before + row + column, len(row) == len(column) == 1), result


def _multiplying(sizes: Iterable[bool]) -> int:
    """A product with a plain number on one side needs a constant too."""
    ops, is_plain = 0, True
    for known in sizes:
        ops += 0 if is_plain and known else 1 + (is_plain or known)
        is_plain &= known
    return ops


def _reshaping(sizes: list[bool], fits: bool) -> int:
    return 2 * (not fits) if all(sizes) else 2 + sum(sizes)
