"""The text of model.py."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

from tf1compat.migrate.export import printing, values
from tf1compat.migrate.export.layout import Definition
from tf1compat.migrate.export.port import Port
from tf1compat.migrate.export.program import Program
from tf1compat.migrate.export.settings import Settings
from tf1compat.migrate.export.shipping import IMPORTS, helpers
from tf1compat.migrate.export.syntax import names_in
from tf1compat.migrate.export.values import Value, code, literal

_CONSTANTS = """with np.load(Path(__file__).with_name("constants.npz")) as file:
    CONSTANTS = {name: jnp.asarray(array) for name, array in file.items()}"""
_WIDE = 'jax.config.update("jax_enable_x64", True)  # The model computes in float64.'


def _called(roots: Iterable[Value]) -> set[str]:
    """The module's names that these values use, also by way of helpers."""
    found = {name for value in values.walk(roots) for name in names_in(values.parsed(value.form))}
    for name, (_, inside) in reversed(helpers().items()):
        found |= inside & helpers().keys() if name in found else set()
    return found


def described(value: Value) -> str:
    if value.is_python and value.dims:
        return "tuple"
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


def _config(port: Port, source: str) -> list[str]:
    nodes = (x for x in ast.walk(ast.parse(source)) if isinstance(x, ast.Attribute))
    used = {node.attr for node in nodes if getattr(node.value, "id", "") == "config"}
    graphs = (program.lowered.run.session.graph for program in port.programs)
    numbers = {n: x for graph in graphs for n, x in graph.attachment(Settings).numbers.items()}
    fields = [f"    {name}: float = {x!r}" for name, x in numbers.items() if name in used]
    lines = ["@dataclass(frozen=True)", "class Config:", *fields]
    return ["\n".join(lines), "config = Config()"] if fields else []


def model_source(port: Port, origin: str) -> str:
    functions, entries = port.definitions, {each.entry.name: each for each in port.programs}
    optimizers = [optimizer for each in port.programs for optimizer in each.optimizers]
    called = _called([*(f.result for f in functions), *(o.definition for o in optimizers)])
    reserved = {*called, *(f.name for f in functions), *(n for group in IMPORTS for n in group)}
    for program in port.programs:
        for value in program.inputs:
            while value.name in {*reserved, *(x.name for x in program.inputs if x is not value)}:
                value.name += "_in"
    blocks = [text for name, (text, _) in helpers().items() if name in called]
    seen: set[Value] = set()
    for definition in functions:
        body = printing.Body(definition.params, definition.result, {}, reserved, port.is_wide)
        lines = body.definition(definition.name, doc=_docstring(definition, seen))
        if entered := entries.get(definition.name):
            blocks += _optimizers(entered, port.is_wide)
            lines[:0] = _decorator(definition, entered, body)
        blocks.append("\n".join(lines))
    blocks[:0] = _config(port, "\n".join(blocks))
    settings = [_WIDE] * port.is_wide + [_CONSTANTS] * bool(port.constants)
    used = names_in(ast.parse("\n".join([*settings, *blocks])))
    imports = ("\n".join(line for name, line in group.items() if name in used) for group in IMPORTS)
    title = re.sub(r"[^\w .()-]", "_", origin)[:50]
    head = "\n\n".join(
        filter(None, [f'"""{title}, ported from TensorFlow 1."""', *imports, *settings])
    )
    gap = "\n\n" if blocks[0].startswith("glorot") and not settings else "\n\n\n"
    return head + gap + "\n\n\n".join(blocks) + "\n"


def _optimizers(program: Program, is_wide: bool) -> list[str]:
    lines = []
    for optimizer in program.optimizers:
        body = printing.Body([], optimizer.definition, {}, (), is_wide)
        lines += printing.commented(optimizer.definition.comment, "")
        lines += printing.wrapped(
            f"{optimizer.name} = ", body.expression(optimizer.definition), "", ""
        )
    blocks = ["\n".join(lines)] * bool(lines)
    if len(program.optimizers) > 1:
        each = ast.parse(
            ", ".join(f"{o.name}.init(params)" for o in program.optimizers), mode="eval"
        )
        lines = [
            f"def init_{program.prefix}opt_state(params):",
            *printing.wrapped("return ", each.body, "", "    "),
        ]
        blocks.append("\n".join(lines))
    return blocks
