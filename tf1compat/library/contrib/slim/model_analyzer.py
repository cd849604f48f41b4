"""The sizes of a model's variables and tensors."""

from __future__ import annotations

from typing import Any


def tensor_description(var: Any) -> str:
    """A tensor's type and shape, as text."""
    return f"({var.dtype.name} {'x'.join(map(str, var.shape.dims or ()))})"


def analyze_vars(variables: Any, print_info: bool = False) -> tuple[int, int]:
    """The number of elements and of bytes in some variables."""
    lines, total, total_bytes = [], 0, 0
    for variable in variables:
        size = variable.shape.num_elements() or 0
        used = size * variable.dtype.size
        total, total_bytes = total + size, total_bytes + used
        lines.append(f"{variable.name} {tensor_description(variable)} [{size}, bytes: {used}]")
    lines += [f"Total size of variables: {total}", f"Total bytes of variables: {total_bytes}"]
    if print_info:
        _report("Variables: name (type shape) [size]", lines)
    return total, total_bytes


def analyze_ops(graph: Any, print_info: bool = False) -> int:
    """The number of elements in the outputs of a graph's ops."""
    lines, total = [], 0
    for op in graph.get_operations():
        size = sum(output.shape.num_elements() or 0 for output in op.outputs)
        total += size
        lines.append(f"{op.name} \t-> {', '.join(map(tensor_description, op.outputs))} [{size}]")
    if print_info:
        _report("Operations: name -> (type shapes) [size]", lines)
    return total


def _report(title: str, lines: list[str]) -> None:
    print("-" * 9, title, "-" * 9, *lines, sep="\n")
