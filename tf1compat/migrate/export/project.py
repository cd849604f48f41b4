"""The folder that an export writes."""

from __future__ import annotations

import ast
import json
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tf1compat.migrate import trees
from tf1compat.migrate.bridge import MigrationError
from tf1compat.migrate.export import printing, recording, shipping, source, values
from tf1compat.migrate.export.port import Port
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
| `checkpoints.py` | `restore`, for `variables.npz` and for any TensorFlow checkpoint of the model |
| `variables.npz` | The variables as the exported run found them |
| `batch.npz` | That run's inputs |
| `expected.npz` | What the graph computed, for `test_parity.py` |
| `facts.json` | TensorFlow's names for inputs, outputs and slots, and the test's trials |
| `arrays.py` | `load` and `save`, between `.npz` files and nested dicts |

```python
{usage}
```
"""
_MINIMIZED = (
    "The script minimizes `{}` with SciPy, outside the graph, so the port has no step for it. "
    "Use optax.lbfgs, or give SciPy its jax.value_and_grad."
)


def _plain(text: object) -> str:
    return re.sub(r"[^\w ./:,()\[\]'-]", "_", str(text))


def _batch_file(program: Program) -> str:
    return f"{program.prefix}batch.npz"


def _call_lines(program: Program) -> list[str]:
    entry = program.entry
    names = [param.name for param in entry.params]
    carried = [name for name in ("params", "state", "opt_state") if name in names]
    held = [f"{program.prefix}{name}" if name == "opt_state" else name for name in carried]
    lines = ["", f'batch = load("{_batch_file(program)}")']
    for value in (value for value in program.inputs if value.is_python):
        item = f'batch["{value.name}"]'
        lines.append(f"{item} = {f'tuple({item}.tolist())' if value.dims else f'{item}.item()'}")
    arguments = ", ".join([*held, "**batch", *["key=jax.random.key(0)"] * ("key" in names)])
    count = len(entry.result.args) if entry.result.form.startswith("(") else 1
    results = [*held, *["outputs"] * (count > len(held))] if program.trains else ["outputs"]
    call = ast.parse(f"model.{entry.name}({arguments})", mode="eval").body
    return [*lines, *printing.wrapped(f"{', '.join(results)} = ", call, "", "")]


def _usage(port: Port) -> str:
    has_key = any(param.role == "key" for each in port.programs for param in each.entry.params)
    held = ["params", *["state"] * ("state" in port.variables.kinds.values())]
    held += [f"{each.prefix}opt_state" for each in port.programs if each.optimizers]
    lines = ["import jax"] * has_key + ["import model", "from arrays import load"]
    lines += ["from checkpoints import restore", ""]
    lines += ["# Or restore(tf1compat.migrate.load_checkpoint(path)), to resume from a checkpoint."]
    lines += ['restored = restore(load("variables.npz"))']
    lines += [f'{name} = restored["{name}"]' for name in held]
    return "\n".join([*lines, *(line for each in port.programs for line in _call_lines(each))])


def _notes(program: Program) -> list[str]:
    lowered, notes = program.lowered, []
    for value in program.inputs:
        if value.tensor is not None and value.tensor in {*lowered.reasons, *lowered.run.piped}:
            op = value.tensor.op
            where = f"{os.path.basename(op.source.file)}, line {op.source.number}"
            notes.append(
                f"`{value.name}` is an input now. It came from {_plain(f'{op.type} in {where}')}."
            )
    notes += [f"A fetch is left out: {_plain(str(p).splitlines()[0])}" for p in program.left_out]
    return notes + [_MINIMIZED.format(program.entry.name)] * lowered.run.is_minimized


def _entry_facts(program: Program, recorded: recording.Recording) -> dict[str, Any]:
    roles = [param.role for param in program.entry.params]
    return {
        "name": program.entry.name,
        "forward": program.forward and program.forward.name,
        "step": program.entry.name if program.trains else None,
        "carried": [role for role in roles if role in ("params", "state", "opt_state")],
        "opt_state": f"{program.prefix}opt_state",
        "batch": _batch_file(program),
        "static": [value.name for value in program.inputs if value.is_python],
        "switches": {program.switch.name: True} if program.switch else {},
        "traceable": program.untraceable is None,
        "is_random": "key" in roles,
        "draws": program.draws,
        "inputs": {
            value.name: value.tensor.name for value in program.inputs if value.tensor is not None
        },
        "outputs": {name: tensor.name for name, tensor in program.outputs.items()},
        "targets": program.lowered.run.targets,
        "trials": recorded.trials,
    }


def check_free(folder: Path) -> None:
    if os.path.lexists(folder):
        raise MigrationError(f"{folder} exists already. Name a new folder.")


def write(runs: Sequence[Run], folder: Path, origin: str) -> list[str]:
    """Returns notes on what the export does otherwise than the program."""
    check_free(folder)
    port = Port(runs)
    model, variables, programs = source.model_source(port, origin), port.variables, port.programs
    values.forget_mentions()
    notes = [*dict.fromkeys(note for program in programs for note in _notes(program))]
    recordings = {program: recording.Recording(program, variables) for program in programs}
    starts = [each for each in port.initializers if each.name in ("init_params", "init_state")]
    public = [*starts, *(each for program in programs for each in program.definitions)]
    functions = ", ".join(f"`{definition.name}`" for definition in public)
    readme = _README.format(title=_plain(origin), functions=functions, usage=_usage(port))
    trained = [program for program in programs if program.optimizers]
    facts = {
        "optimizers": {f"{p.prefix}opt_state": [o.name for o in p.optimizers] for p in trained},
        "slots": {each.name: each.slots for program in trained for each in program.optimizers},
        "unsaved": variables.unsaved(),
        "entries": [_entry_facts(*pair) for pair in recordings.items()],
    }
    texts = {
        "model.py": model,
        "README.md": readme + "\n" * bool(notes) + "".join(f"- {note}\n" for note in notes),
        "requirements.txt": _REQUIREMENTS,
        "facts.json": json.dumps(facts, indent=1) + "\n",
        **{n: shipping.shipped(n) for n in ("arrays.py", "checkpoints.py", "test_parity.py")},
    }
    expected = {program.entry.name: each.arrays for program, each in recordings.items()}
    files: dict[str, Any] = {
        "variables.npz": trees.grouped(variables.values, variables.kinds),
        "expected.npz": {**expected, "init_moments": recording.first_moments(port)},
        **{_batch_file(program): each.batch for program, each in recordings.items()},
        **({"constants.npz": port.constants} if port.constants else {}),
    }
    folder.mkdir(parents=True)
    try:
        for name, text in texts.items():
            (folder / name).write_text(text, "utf-8")
        for name, tree in files.items():
            arrays.save(folder / name, tree)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return notes
