"""Python functions inside the configuration of a Lambda layer."""

from __future__ import annotations

import base64
import marshal
import sys
import types
from typing import Any

from tf1compat.errors import unsupported
from tf1compat.library.keras import by_name

PYTHON = sys.implementation.cache_tag  # Bytecode runs only on the version that made it.


def describe(key: str, value: Any) -> dict[str, Any]:
    module = "module" if key == "function" else f"{key}_module"
    if not isinstance(value, types.FunctionType):
        kind = "function" if callable(value) else "raw"
        return {key: by_name.serialize(value), f"{key}_type": kind, module: None}
    code = by_name.Label.of(value, base64.encodebytes(marshal.dumps(value.__code__)).decode())
    closure = value.__closure__ and [cell.cell_contents for cell in value.__closure__]
    parts = {key: [code, value.__defaults__, closure], f"{key}_type": "lambda"}
    return parts | {module: value.__module__, "python": PYTHON}


def rebuild(key: str, config: dict[str, Any], is_ours: bool) -> Any:
    """Takes the entries that `describe` made out of `config`."""
    value, kind = config.pop(key, None), config.pop(f"{key}_type", "raw")
    module = config.pop("module" if key == "function" else f"{key}_module", None)
    if kind != "lambda":
        return by_name.activation(value) if kind == "function" else value
    (code, defaults, closure), known = value, by_name.get_custom_objects()
    if isinstance(code, by_name.Label):
        return code.original
    if key == "function" and config["name"] in known:
        return known[config["name"]]
    if not is_ours and key == "output_shape":  # The result has its own static shape.
        return None
    if not is_ours:
        advice = (
            f'Give its function to the loader: custom_objects={{"{config["name"]}": function}}.'
        )
        raise unsupported("a Lambda layer that another version of Python saved", advice)
    names = dict(vars(sys.modules[module]) if module in sys.modules else {}) | known
    cells = closure and tuple(map(types.CellType, closure))
    bytecode = marshal.loads(base64.decodebytes(code.encode()))
    return types.FunctionType(bytecode, names, None, defaults and tuple(defaults), cells)
