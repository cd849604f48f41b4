"""Recording a Python function as a block, and the op that holds blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tf1compat.graph import nest
from tf1compat.graph.build import constant, convert_to_tensor, record
from tf1compat.graph.dtypes import DType
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.graph.registry import define
from tf1compat.graph.scopes import control_dependencies, get_default_graph
from tf1compat.graph.shapes import Dims
from tf1compat.ops.control.ordering import identity

define("BlockParameter", None, lambda *, shape: shape)


@contextmanager
def recording(is_loop: bool = False) -> Iterator[Block]:
    """The ops made inside belong to a new block. Call its `close` with the results."""
    scopes = get_default_graph().scopes
    block = Block(scopes.block, is_loop)
    with scopes.changed(block=block, after=()):
        yield block


def parameter(block: Block, dtype: DType, dims: Dims, name: str = "Identity") -> Tensor:
    block.params += record("BlockParameter", [], [dtype.base_dtype], name, shape=dims).outputs
    return block.params[-1]


def as_tensors(structure: Any) -> Any:
    """The structure with tensors or composites for leaves. An op becomes a flag that awaits it."""

    def convert(leaf: Any) -> Any:
        if isinstance(leaf, Operation):
            with control_dependencies([leaf]):
                return constant(True, name="control_dependency")
        return leaf if hasattr(leaf, "components") else convert_to_tensor(leaf)

    return nest.map_structure(convert, structure)


def leaves(structure: Any) -> list[Tensor]:
    return nest.flatten(structure, expand_composites=True)


def packed(structure: Any, tensors: Sequence[Tensor]) -> Any:
    return nest.pack_sequence_as(structure, tensors, expand_composites=True)


def holder(
    op_type: str, leading: Sequence[Tensor], dtypes: Sequence[DType], name: Any, **attrs: Any
) -> Operation:
    """Record an op whose attributes include blocks. What they capture follows `leading`."""
    blocks = [value for value in attrs.values() if isinstance(value, Block)]
    captured = dict.fromkeys(t for block in blocks for t in block.captured)
    attrs["_after"] = get_default_graph().scopes.after  # These hold whichever results are needed.
    with control_dependencies([op for block in blocks for op in block.waits_for]):
        inputs, dtypes = [*leading, *captured], [dtype.base_dtype for dtype in dtypes]
        return record(op_type, inputs, dtypes, name, leading=len(leading), **attrs)


def numbered(name: str, tensors: Sequence[Tensor], first: int = 0) -> list[Tensor]:
    """An op for each output of a holder, as in TensorFlow: Exit, Exit_1 and so on.

    A control dependency on one of them then does not run the others.
    """
    with get_default_graph().counted_as(0):
        pairs = enumerate(tensors, first)
        return [identity(t, f"{name}_{number}/" if number else f"{name}/") for number, t in pairs]


def split_inputs(op: Operation, values: Sequence[Any]) -> tuple[list[Any], dict[Tensor, Any]]:
    """In a holder's kernel: its leading inputs, and the `captured` that `run.call` takes."""
    count = op.attrs["leading"]
    return list(values[:count]), dict(zip(op.inputs[count:], values[count:]))


def live_inputs(op: Operation) -> list[int]:
    """Variables that a block changes are read where they are used, not once on entry."""
    if "_live" not in op.attrs:
        inner = (inner for block in op.blocks for inner in block.ops)
        written = {variable for inner in inner for variable in inner.written_variables()}
        captured = list(enumerate(op.inputs))[op.attrs["leading"] :]
        op.attrs["_live"] = tuple(i for i, tensor in captured if tensor.variable in written)
    return op.attrs["_live"]


def define_holder(op_type: str, kernel: Callable[..., Any], shape: Any = None, **more: Any) -> None:
    define(op_type, kernel, shape, refs=live_inputs, sees_constants=True, **more)
