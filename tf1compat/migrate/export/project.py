"""The folder that an export writes."""

from __future__ import annotations

import ast
import os
import re
import shutil
from pathlib import Path
from typing import Any

from tf1compat.migrate.bridge import MigrationError
from tf1compat.migrate.export import printing, recording, source, values
from tf1compat.migrate.export.program import Program
from tf1compat.migrate.export.run import Run
from tf1compat.migrate.export.shipped import arrays

_REQUIREMENTS = "jax>=0.10\nnumpy\noptax>=0.2.9\n"
_README = """# {title} in JAX

    pip install -r requirements.txt
    python test_parity.py

| File | Holds |
| --- | --- |
| `model.py` | {functions} |
| `variables.npz` | The variables as the exported run found them |
| `batch.npz` | That run's inputs |
| `expected.npz` | What the graph computed from both, for `test_parity.py` |
| `arrays.py` | `load` and `save`, between `.npz` files and nested dicts |

```python
{usage}
```
"""


def _plain(text: object) -> str:
    return re.sub(r"[^\w ./:,()\[\]'-]", "_", str(text))


def _usage(program: Program) -> str:
    last = program.definitions[-1]
    names = [param.name for param in last.params if param.role != "nudge"]
    carried = [name for name in ("params", "state", "opt_state") if name in names]
    lines = ["import jax"] * ("key" in names) + ["import model", "from arrays import load", ""]
    lines += ['variables, batch = load("variables.npz"), load("batch.npz")']
    for dicts in (program.lowered.params, program.lowered.state):
        name = dicts.root.name
        lines += [f'{name} = variables["{name}"]' if dicts.paths else f"{name} = {{}}"] * (
            name in names
        )
    if program.optimizers:
        start = "optimizer.init" if len(program.optimizers) == 1 else "init_opt_state"
        lines.append(f"opt_state = model.{start}(params)")
    static = [value.name for value in last.params if value.is_python]
    lines += [f'batch["{name}"] = batch["{name}"].item()' for name in static]
    arguments = ", ".join([*carried, "**batch", *["key=jax.random.key(0)"] * ("key" in names)])
    count = len(last.result.args) if last.result.form.startswith("(") else 1
    results = [*carried, *["outputs"] * (count > len(carried))] if program.trains else ["outputs"]
    call = ast.parse(f"model.{last.name}({arguments})", mode="eval").body
    return "\n".join([*lines, *printing.wrapped(f"{', '.join(results)} = ", call, "", "")])


def _notes(program: Program) -> list[str]:
    lowered, notes = program.lowered, []
    for value in program.inputs.values():
        if value.tensor in lowered.reasons:
            op = value.tensor.op
            where = f"{os.path.basename(op.source.file)}, line {op.source.number}"
            notes.append(
                f"`{value.name}` is an input now. It came from {_plain(f'{op.type} in {where}')}."
            )
    notes += [f"A fetch is left out: {_plain(str(p).splitlines()[0])}" for p in program.left_out]
    if program.optimizers:
        notes.append("The optimizer starts afresh: its slots are not carried over.")
    renamed = [
        f"`{_plain(v.name)}` is `{_plain(n)}`" for v, n in lowered.names.items() if v.name != n
    ]
    if renamed:
        notes.append(f"Unnamed variables have the script's names: {', '.join(renamed)}.")
    return notes


def _parity_test(program: Program) -> str:
    """Without the tests of functions that this model lacks."""
    text = source.shipped("test_parity.py")
    wanted = {
        "forward": any(tensor is not None for tensor in program.predicted),
        "losses_and_gradients": program.losses,
        "training_steps": program.trains,
    }
    for name in (name for name in wanted if not wanted[name]):
        text = re.sub(rf"(?s)def test_{name}\(.*?\n\n\n|    test_{name}\(\)\n", "", text)
    return text


def check_free(folder: Path) -> None:
    if os.path.lexists(folder):
        raise MigrationError(f"{folder} exists already. Name a new folder.")


def write(run: Run, folder: Path, origin: str) -> list[str]:
    """Returns notes on what the export does otherwise than the program."""
    check_free(folder)
    program = Program(run)
    model = source.model_source(program, origin)
    values.forget_mentions()
    notes, recorded = _notes(program), recording.Recording(program)
    functions = ", ".join(f"`{definition.name}`" for definition in program.definitions)
    readme = _README.format(title=_plain(origin), functions=functions, usage=_usage(program))
    texts = {
        "model.py": model,
        "README.md": readme + "\n" * bool(notes) + "".join(f"- {note}\n" for note in notes),
        "requirements.txt": _REQUIREMENTS,
        "arrays.py": source.shipped("arrays.py"),
        "test_parity.py": _parity_test(program),
    }
    facts = {"steps": recording.STEPS, "traceable": program.untraceable is None}
    trees: dict[str, Any] = {
        "variables": recorded.variables,
        "batch": recorded.batch,
        "expected": {"values": recorded.expected, "slack": recorded.slack, **facts},
    }
    if program.constants:
        trees["constants"] = program.constants
    folder.mkdir(parents=True)
    try:
        for name, text in texts.items():
            (folder / name).write_text(text, "utf-8")
        for name, tree in trees.items():
            arrays.save(folder / f"{name}.npz", tree)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return notes
