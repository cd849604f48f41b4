"""The text of model.py."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterable
from importlib import resources

from tf1compat.migrate.export import printing, values
from tf1compat.migrate.export.layout import Definition
from tf1compat.migrate.export.program import Program
from tf1compat.migrate.export.values import Value, code, literal

# Each name that the module may use, in ruff's groups and order.
_IMPORTS = [
    {"partial": "from functools import partial", "Path": "from pathlib import Path"},
    {
        "jax": "import jax",
        "jnp": "import jax.numpy as jnp",
        "np": "import numpy as np",
        "optax": "import optax",
        "lax": "from jax import lax",
    },
]
_CONSTANTS = """with np.load(Path(__file__).with_name("constants.npz")) as file:
    CONSTANTS = {name: jnp.asarray(array) for name, array in file.items()}"""
_UNTYPED = "# mypy: ignore-errors\n\n"
_WIDE = 'jax.config.update("jax_enable_x64", True)  # The model computes in float64.'


def shipped(name: str) -> str:
    return (
        (resources.files(f"{__package__}.shipped") / name).read_text("utf-8").replace(_UNTYPED, "")
    )


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


@functools.cache
def _helpers() -> dict[str, tuple[str, set[str]]]:
    """Each helper's source, and the names in it."""
    text, found = shipped("sampling.py") + shipped("helpers.py"), {}
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef | ast.Assign):
            name = getattr(node, "name", None) or ast.unparse(node.targets[0])  # type: ignore[union-attr]
            found[name] = str(ast.get_source_segment(text, node)), _names(node)
    return found


def _called(roots: Iterable[Value]) -> set[str]:
    """The module's names that these values use, also by way of helpers."""
    found = {name for value in values.walk(roots) for name in _names(values.parsed(value.form))}
    for name, (_, inside) in reversed(_helpers().items()):
        found |= inside & _helpers().keys() if name in found else set()
    return found


def described(value: Value) -> str:
    dims = ["batch" if i == 0 and n is None else n or "any" for i, n in enumerate(value.dims or ())]
    return f"{value.dtype}[{', '.join(map(str, dims))}]" if dims else str(value.dtype)


def _docstring(definition: Definition, described_before: set[Value]) -> list[str]:
    inputs = [p for p in definition.params if p.role == "input" and p not in described_before]
    described_before.update(inputs)
    entries = [f"{value.name}: {described(value)}" for value in inputs]
    line = f'"""{", ".join(entries)}"""'
    return (
        []
        if not entries
        else [line]
        if len(line) < printing.WIDTH - 4
        else ['"""', *entries, '"""']
    )


def _decorator(definition: Definition, program: Program, lines: printing.Body) -> list[str]:
    if not definition.is_jitted:
        return []
    if (obstacle := program.untraceable) is not None:
        where = f" (line {obstacle.op.source.number} of the original)" if obstacle.op else ""
        return printing.commented(
            f"Not jitted: data decides a shape or a loop's length{where}.", ""
        )
    static = [lines.names[param] for param in definition.params if param.is_python]
    if not static:
        return ["@jax.jit"]
    names = literal(static[0] if len(static) == 1 else tuple(static))
    return printing.wrapped(
        "@", lines.expression(code(f"partial(jax.jit, static_argnames={names})")), "", ""
    )


def model_source(program: Program, origin: str) -> str:
    is_wide, functions = program.lowered.is_wide, program.definitions
    roots = [*(f.result for f in functions), *(o.definition for o in program.optimizers)]
    called = _called(roots)
    reserved = {*called, *(f.name for f in functions), *(n for group in _IMPORTS for n in group)}
    for value in program.inputs.values():
        while value.name in reserved or (
            value.name in program.inputs and program.inputs[value.name] is not value
        ):
            value.name += "_in"
    blocks = [text for name, (text, _) in _helpers().items() if name in called]
    seen: set[Value] = set()
    for definition in functions:
        if definition.name == "train_step":
            blocks += _optimizers(program)
        body = printing.Body(definition.params, definition.result, {}, reserved, is_wide)
        lines = body.definition(definition.name, doc=_docstring(definition, seen))
        blocks.append("\n".join([*_decorator(definition, program, body), *lines]))
    settings = [_WIDE] * is_wide + [_CONSTANTS] * bool(program.constants)
    used = _names(ast.parse("\n".join([*settings, *blocks])))
    imports = (
        "\n".join(line for name, line in group.items() if name in used) for group in _IMPORTS
    )
    title = re.sub(r"[^\w .()-]", "_", origin)[:50]
    head = "\n\n".join(
        filter(None, [f'"""{title}, ported from TensorFlow 1."""', *imports, *settings])
    )
    gap = "\n\n" if blocks[0].startswith("glorot") and not settings else "\n\n\n"
    return head + gap + "\n\n\n".join(blocks) + "\n"


def _optimizers(program: Program) -> list[str]:
    lines = []
    for optimizer in program.optimizers:
        body = printing.Body([], optimizer.definition, {}, (), program.lowered.is_wide)
        lines += printing.commented(optimizer.definition.comment, "")
        lines += printing.wrapped(
            f"{optimizer.name} = ", body.expression(optimizer.definition), "", ""
        )
    blocks = ["\n".join(lines)] * bool(lines)
    if len(program.optimizers) > 1:
        each = ast.parse(
            ", ".join(f"{o.name}.init(params)" for o in program.optimizers), mode="eval"
        )
        lines = ["def init_opt_state(params):", *printing.wrapped("return ", each.body, "", "    ")]
        blocks.append("\n".join(lines))
    return blocks
