"""tf.print, and the clock."""

from __future__ import annotations

import pprint
import sys
import time
from dataclasses import dataclass
from typing import Any

from tf1compat.errors import unsupported
from tf1compat.formats import files
from tf1compat.graph import nest
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.nodes import Operand, Operation, Tensor
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.ops import rules
from tf1compat.ops.naming import unshadowed
from tf1compat.ops.strings.conversion import string_format

_MARK = "\0"  # Stands for a tensor in the text.


@dataclass(repr=False)
class _Hole:
    text: str

    def __repr__(self) -> str:
        return self.text


def _is_sparse(item: Any) -> bool:
    return type(item).__name__ == "SparseTensor"


def _with_holes(item: Any) -> Any:
    if _is_sparse(item):
        return _Hole(f"'SparseTensor(indices={_MARK}, values={_MARK}, shape={_MARK})'")
    return _Hole(_MARK) if isinstance(item, Operand) else item


def _write(text: Array, *, output_stream: str, end: str) -> None:
    line = text[()].decode(errors="replace") + end
    if output_stream.startswith("file://"):
        with files.os_errors(output_stream) as path, open(path, "a", encoding="utf-8") as file:
            file.write(line)
    else:
        print(line, end="", file=sys.stdout if output_stream == "stdout" else sys.stderr)


define("PrintV2", _write, host=True, stateful=True)
define("Timestamp", lambda: time.time(), rules.scalar, host=True, stateful=True)


@unshadowed
def print_(
    *inputs: Any,
    output_stream: Any = None,
    summarize: int = 3,
    sep: str = " ",
    end: str = "\n",
    name: str | None = None,
) -> Operation:
    """An op that prints to standard output, to a file:// path, or else to standard error."""
    if not isinstance(output_stream, str):
        output_stream = "stdout" if output_stream is sys.stdout else "stderr"
    elif not output_stream.startswith("file://"):
        raise ValueError(f"Unsupported output stream {output_stream!r}. Start a path with file://")
    whole = nest.flatten(inputs)
    if any(hasattr(x, "components") and not _is_sparse(x) for x in whole):
        raise unsupported("printing this composite tensor", "Print its parts.")
    leaves = [part for x in whole for part in (x.components if _is_sparse(x) else [x])]
    with name_scope(name, "PrintV2", leaves) as scope:
        tensors = [convert_to_tensor(leaf) for leaf in leaves if isinstance(leaf, Operand)]
        if len(inputs) == len(tensors) == 1 and tensors[0].dtype.on_host and tensors[0].rank == 0:
            text = tensors[0]
        else:
            items = nest.map_structure(_with_holes, inputs)
            template = sep.join(x if isinstance(x, str) else pprint.pformat(x) for x in items)
            text = string_format(template, tensors, _MARK, summarize)
        return apply("PrintV2", text, output_stream=output_stream, end=end, name=scope)


def timestamp(name: str | None = None) -> Tensor:
    """The seconds since 1970, at the time of the run."""
    return apply("Timestamp", name=name)
