"""tf.import_graph_def. It only records ops: nothing in a file is run, imported or unpickled."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from tf1compat import ops
from tf1compat.declarations import declare
from tf1compat.formats import protos
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.graph.scopes import get_default_graph, name_scope
from tf1compat.graph.signatures import signature_of
from tf1compat.library.data import dataset as _kernels  # noqa: F401
from tf1compat.library.saving.arrays import Arrays
from tf1compat.library.saving.drafts import Body, Draft, Port, in_order, split_name
from tf1compat.library.saving.functional import read_graph

_PASSING = ("Identity", "RefIdentity", "IdentityN", "BlockParameter")


class _Builder:
    """Records drafts as ops, in an order that has each after what it needs."""

    def __init__(self, graph: Graph, prefix: str, mapped: dict[tuple[str, int], Any]) -> None:
        self.graph, self.prefix, self.mapped = graph, prefix, mapped
        self.built: dict[Draft, Operation] = {}
        self.outputs: dict[Draft, list[Tensor]] = {}
        self.arrays = Arrays()
        self.taken = {op.name for op in graph.get_operations()}
        self.coming: set[str] = set()  # A name that is taken does not yield to one of these.
        outer = graph.scopes.block
        self.blocks: dict[Body | None, Any] = defaultdict(lambda: Block(outer), {None: outer})

    def build_all(self, drafts: list[Draft]) -> None:
        self.coming.update(draft.name for draft in drafts)
        self.arrays.survey(drafts)
        for draft in in_order(drafts):
            if draft.type:
                try:
                    self._build(draft)
                except (TypeError, LookupError, AttributeError) as error:
                    raise ValueError(f"Node '{draft.name}' is not valid: {error}") from error
        for draft in self.built:  # Only now, because a file lists a loop's ops in any order.
            for body in draft.bodies:
                block = self.blocks[body]
                block.parent, block.is_loop = self.blocks[draft.body], body.is_loop

    def tensor(self, port: Port) -> Tensor:
        draft, slot = port
        if slot < 0:
            holder = self.built[draft]
            if holder.entry is None:
                holder.entry = Tensor(holder, -1, dtypes.int32)
            return holder.entry
        own = self.outputs.get(draft, [])[slot : slot + 1]
        found = self.mapped.get((draft.name, slot), own[0] if own else None)
        if found is None:
            raise ValueError(f"Connecting to invalid output {slot} of source node {draft.name}")
        if own and found.dtype.base_dtype is not own[0].dtype.base_dtype:
            raise ValueError(
                f"input_map has a {found.dtype.name} for {draft.name}:{slot}, "
                f"which is incompatible with expected {own[0].dtype.name}."
            )
        return found

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, Port):
            return self.tensor(value)
        if isinstance(value, Draft):
            return self.built[value]
        if isinstance(value, Body):
            block = self.blocks[value]
            block.params = [self.outputs[draft][slot] for draft, slot in value.params]
            block.close([self.tensor(port) for port in value.end.inputs])
            return block
        if type(value) is dict:
            return {key: self._resolved(item) for key, item in value.items()}
        return type(value)(map(self._resolved, value)) if type(value) in (list, tuple) else value

    def _free_name(self, name: str) -> str:
        chosen, number = self.prefix + name, 0
        while chosen in self.taken or (number and f"{name}_{number}" in self.coming):
            number += 1
            chosen = f"{self.prefix}{name}_{number}"
        self.taken.add(chosen)
        return chosen

    def _build(self, draft: Draft) -> None:
        inputs = [self.tensor(port) for port in draft.inputs]
        after = [self.mapped.get((d.name, -1)) or self.built[d] for d in draft.after]
        after += () if draft.body else self.graph.scopes.after
        name = self._free_name(draft.name) + "/"
        with self.graph.scopes.changed(block=self.blocks[draft.body], after=tuple(after)):
            if outputs := self.arrays.build(draft, inputs, name):
                self.built[draft], self.outputs[draft] = outputs[0].op, outputs
                return
            op = self._plain_op(draft, inputs, name)
        self.built[draft], self.outputs[draft] = op, op.outputs
        op.device, op.gradient = draft.device or op.device, draft.gradient or op.gradient
        for tensor, dims in zip(op.outputs, draft.shapes):
            is_scalar_in_file = tensor.dtype is dtypes.resource or tensor in self.arrays.flows
            if not is_scalar_in_file and shapes.compatible(tensor.dims, dims):
                tensor.set_shape(dims)
        if op.type == "BlockParameter":
            op.attrs["shape"] = op.outputs[0].dims

    def _plain_op(self, draft: Draft, inputs: list[Tensor], name: str) -> Operation:
        attrs, kinds = self._resolved(draft.attrs), draft.dtypes
        blocks = [self.blocks[body] for body in draft.bodies]
        passed: Sequence[Tensor] = blocks[-1].results if blocks else []
        if draft.type in _PASSING and inputs:  # A flow has the type of its elements here.
            passed = inputs
            kinds = [k if k.is_ref else t.dtype.base_dtype for k, t in zip(kinds, inputs)]
            if draft.type == "BlockParameter":
                inputs = []
            else:
                attrs["T"] = tuple(kinds) if draft.type == "IdentityN" else kinds[0].base_dtype
        elif signature_of(draft.type):
            inputs = [self.arrays.as_in_file(tensor, draft.type, name) for tensor in inputs]
        if blocks and "leading" in attrs:
            captured = dict.fromkeys(t for block in blocks for t in block.captured)
            inputs = [*inputs, *(t for t in captured if t not in inputs[attrs["leading"] :])]
            kinds = kinds or [tensor.dtype.base_dtype for tensor in blocks[-1].results]
        with self.graph.control_dependencies(op for block in blocks for op in block.waits_for):
            op = self.graph.add(draft.type, inputs, kinds, name, attrs)
        self.arrays.follow(passed, op.outputs)
        return op

    def element(self, reference: str, drafts: dict[str, Draft]) -> Tensor | Operation:
        name, slot = split_name(reference)
        if name not in drafts or (":" in reference and slot >= len(self.outputs[drafts[name]])):
            raise ValueError(f"Requested return element '{reference}' not found in graph def")
        return (
            self.tensor(Port(drafts[name], slot)) if ":" in reference else self.built[drafts[name]]
        )


def _mapped(input_map: Mapping[Any, Any], graph: Graph) -> dict[tuple[str, int], Any]:
    """By node and output. A control input has the output -1."""
    mapped: dict[tuple[str, int], Any] = {}
    for key, value in input_map.items():
        reference = key.decode() if isinstance(key, bytes) else key
        if not isinstance(reference, str):
            raise TypeError("input_map must be a dictionary mapping strings to Tensor objects.")
        if reference.startswith("^"):
            mapped[reference[1:], -1] = graph.as_operation(value)
        else:
            with name_scope("_inputs" if graph.get_name_scope() else "inputs"):
                mapped[split_name(reference)] = convert_to_tensor(value)
    return mapped


@declare(ignores="op_dict producer_op_list")
def import_graph_def(
    graph_def: Any,
    input_map: Mapping[Any, Any] | None = None,
    return_elements: Sequence[Any] | None = None,
    name: str | None = None,
    op_dict: Any = None,
    producer_op_list: Any = None,
) -> Any:
    """Adds the nodes of a GraphDef to the default graph, and returns the elements asked for."""
    if not isinstance(graph_def, protos.GraphDef):
        raise TypeError("graph_def must be a GraphDef proto.")
    ops.define_all()
    graph = get_default_graph()
    with name_scope(name, "import") as prefix:
        mapped = _mapped(input_map or {}, graph)
    unbound = {node for node, _ in mapped if node.startswith("$unbound_inputs_")}
    drafts, everything = read_graph(graph_def, unbound)
    if missing := [f"{node}:{slot}" for node, slot in mapped if node not in {*drafts, *unbound}]:
        raise ValueError(
            f"Attempted to map inputs that were not found in graph_def: [{', '.join(missing)}]"
        )
    builder = _Builder(graph, prefix, mapped)
    with graph.counted_as(len(drafts)):
        builder.build_all(everything)
    if return_elements is None:
        return None
    references = (r.decode() if isinstance(r, bytes) else r for r in return_elements)
    return [builder.element(reference, drafts) for reference in references]
