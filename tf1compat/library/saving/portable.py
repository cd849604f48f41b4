"""A graph in TensorFlow's own ops alone, for its servers and converters.

`Cond` and `Loop` become `If` and `While`, whose blocks go into the function library. Any other op
of ours has a *spelling* in spellings.py, which records other ops that compute the same.
"""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from tf1compat.errors import UnsupportedError, unsupported
from tf1compat.formats import protos
from tf1compat.graph import dtypes
from tf1compat.graph.attributes import write_attribute
from tf1compat.graph.build import constant, record
from tf1compat.graph.dtypes import DType
from tf1compat.graph.export import NOTE, shared_signature, write_attributes
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Operation, Tensor, ancestors
from tf1compat.graph.shapes import Dims
from tf1compat.graph.signatures import signature_of
from tf1compat.library.saving import written_datasets  # noqa: F401 (the spellings)
from tf1compat.library.saving.drafts import split_name
from tf1compat.library.saving.importing import import_graph_def
from tf1compat.library.saving.spellings import SPELLINGS, Function
from tf1compat.ops.arrays.sources import placeholder
from tf1compat.runtime.pruning import needed_ops

_PASSING = ("Identity", "IdentityN", "StopGradient", "Switch", "Merge")


class _Value(NamedTuple):
    reference: str  # As an input names it.
    dtype: DType  # A TensorArray's flow is a variant, whatever its elements are.


def _shape(value: _Value, tensor: Tensor) -> Dims:
    return () if value.dtype in (dtypes.variant, dtypes.resource) else tensor.dims


def _refusal(op: Operation, what: str) -> UnsupportedError:
    advice = "Leave it out of the outputs, or keep the model as a checkpoint with its .meta file."
    return unsupported(f"writing {what} (node '{op.name}') in TensorFlow's own ops", advice)


class _File:
    """What the graph and its functions share."""

    def __init__(self, source: Graph, given: Any) -> None:
        self.source, self.given = source, {node.name: node for node in given.node}
        self.message = protos.GraphDef(versions=given.versions, library=given.library)
        self.taken = {op.name for op in source.get_operations()}
        self.taken.update(function.signature.name for function in given.library.function)

    def free_name(self, name: str) -> str:
        numbered = (f"{name}_{number}" if number else name for number in itertools.count())
        self.taken.add(chosen := next(n for n in numbered if n not in self.taken))
        return chosen

    def name_of(self, op: Operation) -> str:
        return op.name if op.graph is self.source else self.free_name(op.name)


class _Writer:
    """Writes the nodes of the graph, or of one function."""

    def __init__(self, file: _File, nodes: Any, is_function: bool) -> None:
        self.file, self.nodes, self.is_function = file, nodes, is_function
        self.values: dict[Tensor, _Value] = {}
        self.names: dict[Operation, str] = {}

    def write(self, ops: Iterable[Operation], after: Sequence[str] = ()) -> None:
        """Each op also waits for the nodes in `after`."""
        for op in ops:
            if op.type == "BlockParameter" or (op.outputs and op.outputs[0] in self.values):
                continue
            awaited = [*after, *(self.names[o] for o in op.control_inputs if o in self.names)]
            if op.type == "VJP":
                raise _refusal(op, "a gradient")
            inputs = [self.values[tensor] for tensor in op.inputs]
            if op.type == "Identity" and inputs[0].dtype is dtypes.variant and not awaited:
                self._pass_on(op, inputs, ())
            elif op.type == "Inline":
                self._inline(op, inputs, awaited)
            elif not self._spell(op, inputs, awaited):
                write = {"Cond": self._cond, "Loop": self._loop}.get(op.type, self._plain)
                write(op, inputs, awaited)

    def write_if_possible(self, op: Operation) -> None:
        if all(other in self.names for other in [*op.control_inputs, *(t.op for t in op.inputs)]):
            functions = self.file.message.library.function
            counts, values = (len(self.nodes), len(functions)), self.values
            try:
                self.write([op])
            except (UnsupportedError, TypeError, ValueError):
                self.values = values  # It may have stopped inside a block.
                del self.nodes[counts[0] :], functions[counts[1] :]

    def _add(
        self, op: Operation, op_type: str, inputs: Sequence[_Value], after: Any, attrs: Any
    ) -> Any:
        """Add the node that stands for an op."""
        name = self.names[op] = self.file.name_of(op)
        node = self.nodes.add(name=name, op=op_type, device=op.device)
        node.input.extend(
            [*(v.reference for v in inputs), *(f"^{n}" for n in dict.fromkeys(after))]
        )
        write_attributes(node, attrs)
        signature = signature_of(op_type)
        assert signature
        each = [(arg, *pair) for arg in signature.outputs for pair in enumerate(arg.dtypes(attrs))]
        for slot, (tensor, (arg, index, dtype)) in enumerate(zip(op.outputs, each)):
            suffix = f":{arg.name}:{index}" if self.is_function else f":{slot}" * bool(slot)
            self.values[tensor] = _Value(name + suffix, dtype)
        return node

    def _pass_on(self, op: Operation, inputs: Sequence[_Value], after: Any) -> None:
        kinds = [value.dtype.base_dtype for value in inputs]
        if len(inputs) == 1:
            node = self._add(op, "Identity", inputs, after, {"T": kinds[0]})
        else:
            node = self._add(op, "IdentityN", inputs, after, {"T": kinds})
        if not after:  # Converters look for a list's loop right before the op that stacks it.
            self.values.update(
                (t, v) for t, v in zip(op.outputs, inputs) if v.dtype is dtypes.variant
            )
        if not {dtypes.variant, dtypes.resource} & set(kinds):
            write_attribute(
                node.attr["_output_shapes"], "list(shape)", [t.dims for t in op.outputs]
            )

    def _plain(self, op: Operation, inputs: list[_Value], after: list[str]) -> None:
        kinds = [value.dtype.base_dtype for value in inputs]
        has_lists = kinds != [tensor.dtype.base_dtype for tensor in op.inputs]
        given = self.file.given.get(op.name) if op.graph is self.file.source else None
        is_as_given = given and NOTE not in given.attr and given.op == op.type.split(" (")[0]
        if given and is_as_given and not (has_lists or self.is_function):
            return self._copy(op, given, inputs, after)
        signature, attrs, op_type = shared_signature(op), dict(op.attrs), op.type
        if not signature or any(name not in signature.attrs and name[0] != "_" for name in attrs):
            raise _refusal(op, f"the op {op.type}")
        if op_type == "RefIdentity" and not inputs[0].dtype.is_ref:
            op_type = "Identity"
        elif any(a.is_ref and not v.dtype.is_ref for a, v in zip(signature.inputs, inputs)):
            raise _refusal(op, "a change to a variable without `use_resource=True` inside a loop")
        if op_type in _PASSING:
            attrs["T"] = kinds if op_type == "IdentityN" else kinds[0]
        elif has_lists:
            raise _refusal(op, f"a {op.type} of a TensorArray's flow")
        attrs |= {k: self._function(v)[0] for k, v in attrs.items() if isinstance(v, Function)}
        self._add(op, op_type, inputs, after, attrs)

    def _copy(self, op: Operation, given: Any, inputs: list[_Value], after: list[str]) -> None:
        """The node keeps all that the caller gave it, as a custom op needs."""
        self.names[op], node = op.name, self.nodes.add()
        node.CopyFrom(given)
        node.input[:] = [*(value.reference for value in inputs), *(f"^{name}" for name in after)]
        for slot, tensor in enumerate(op.outputs):
            self.values[tensor] = _Value(tensor.name if slot else op.name, tensor.dtype)

    def _inline(self, op: Operation, inputs: list[_Value], after: list[str]) -> None:
        function: Function = op.attrs["function"]
        outer = self.values
        self.values = dict(zip([*function.params, *function.captured], inputs))
        self.write(function.ops, after)
        results, self.values = [self.values[tensor] for tensor in function.results], outer
        self.values.update(zip(op.outputs, results))

    def _spell(self, op: Operation, inputs: list[_Value], after: list[str]) -> bool:
        is_settled = op.graph is not self.file.source and signature_of(op.type)
        if op.type not in SPELLINGS or is_settled:
            return False
        with Graph().as_default() as scratch, scratch.name_scope(f"{op.name}/"):
            stand_ins = list(map(_stand_in, op.inputs, inputs))
            results = SPELLINGS[op.type](op, *stand_ins)
        if results is None:
            return False
        results = [results] if isinstance(results, Tensor) else list(results)
        self.values.update(zip(stand_ins, inputs))
        self.write(needed_ops(results, [], set(stand_ins).__contains__), after)
        self._pass_on(op, [self.values[tensor] for tensor in results], after)
        return True

    def _function(
        self, function: Function, kinds: Sequence[DType] | None = None
    ) -> tuple[Any, list[DType]]:
        """Adds it to the library. Returns the reference to it, and the types of its results."""
        kinds = [tensor.dtype for tensor in function.params] if kinds is None else kinds
        kinds = [*kinds, *(self.values[tensor].dtype for tensor in function.captured)]
        message = protos.FunctionDef()
        signature, inner = message.signature, _Writer(self.file, message.node_def, True)
        signature.is_stateful = True
        for tensor, kind in zip([*function.params, *function.captured], kinds):
            name = self.file.free_name(f"input_{len(self.file.taken)}")
            signature.input_arg.add(name=name, type=kind.base_dtype.as_datatype_enum)
            inner.values[tensor] = _Value(name, kind.base_dtype)
        dims = [_shape(inner.values[t], t) for t in [*function.params, *function.captured]]
        write_attribute(message.attr["_input_shapes"], "list(shape)", dims)
        inner.write(function.ops)
        results = [inner.values[tensor] for tensor in function.results]
        for value in results:  # Converters expect a node of its own for each result.
            name = self.file.free_name(f"output_{len(self.file.taken)}")
            node = message.node_def.add(name=f"{name}/Identity", op="Identity")
            node.input.append(value.reference)
            write_attributes(node, {"T": value.dtype})
            signature.output_arg.add(name=name, type=value.dtype.as_datatype_enum)
            message.ret[name] = f"{node.name}:output:0"
        # TensorFlow refuses to import two graphs that have different functions of one name.
        digest = hashlib.sha256(message.SerializeToString(deterministic=True)).hexdigest()
        signature.name = self.file.free_name(f"{function.name}_{digest[:12]}")
        self.file.message.library.function.append(message)
        return protos.NameAttrList(name=signature.name), [value.dtype for value in results]

    def _cond(self, op: Operation, inputs: list[_Value], after: list[str]) -> None:
        attrs: dict[str, Any] = {"Tcond": dtypes.bool}
        for side, label in ("then", "then_branch"), ("otherwise", "else_branch"):
            function = Function.of(op.attrs[side], op.inputs[1:], label)
            attrs[label], attrs["Tout"] = self._function(function)
        attrs["Tin"] = [value.dtype.base_dtype for value in inputs[1:]]
        results = (_Value("", kind) for kind in attrs["Tout"])
        attrs["output_shapes"] = list(map(_shape, results, op.outputs))
        self._add(op, "If", inputs, after, attrs).attr["_lower_using_switch_merge"].b = True

    def _loop(self, op: Operation, inputs: list[_Value], after: list[str]) -> None:
        """What the blocks capture becomes more variables, which the body passes on."""
        count, block = op.attrs["leading"], op.attrs["body"]
        with Graph().as_default() as scratch, scratch.name_scope(f"{op.name}/"):
            # Converters take the first two variables for a count of trips and its limit.
            heads = [constant(0, name="loop_counter"), constant(-1, name="maximum_iterations")]
            kinds = [tensor.dtype for tensor in heads] + [v.dtype.base_dtype for v in inputs]
            loop = record("While", [], kinds)
        self.write([tensor.op for tensor in heads], after)
        inputs, captured = [*map(self.values.__getitem__, heads), *inputs], op.inputs[count:]
        tensors, test = [*heads, *block.params, *captured], op.attrs["test"]
        attrs: dict[str, Any] = {"T": kinds, "output_shapes": list(map(_shape, inputs, tensors))}
        for label, part, results in (
            ("cond", test, test.results),
            ("body", block, [*heads, *block.results, *captured]),
        ):
            function = Function(f"while_{label}", heads + part.params, captured, part.ops, results)
            attrs[label] = self._function(function, kinds[: 2 + count])[0]
        self._add(loop, "While", inputs, after, attrs)
        found = [self.values[tensor] for tensor in loop.outputs[2 : 2 + count]]
        self._pass_on(op, found, ())
        self.values.update(zip(op.outputs, found))


def _stand_in(tensor: Tensor, value: _Value) -> Tensor:
    if tensor.literal is not None:
        return constant(tensor.literal, name="input")
    stand_in = placeholder(value.dtype, name="input")
    stand_in.dtype, stand_in.dims = value.dtype, _shape(value, tensor)
    return stand_in


def is_gradient(node: Any) -> bool:
    return "token" in node.attr and node.attr["token"].s == b"tf1compat's VJP"


def _may_be_ours(node: Any) -> bool:
    rates = node.attr["dilations"].list.i if "dilations" in node.attr else ()
    is_dilated = node.op in SPELLINGS and max(rates, default=1) > 1
    return NOTE in node.attr or is_dilated or "RFFT" in node.op or node.op == "MatrixExponential"


def in_standard_ops(
    graph_def: Any, outputs: Collection[str] | None = None, keep_others: bool = False
) -> Any:
    """What the nodes in `outputs` need, or else all. Raises if TensorFlow has no ops for a part.

    With `keep_others`, all else that can be written is there too.
    """
    if not any(map(_may_be_ours, graph_def.node)):
        return graph_def
    with Graph().as_default() as source:
        import_graph_def(graph_def, name="")
    roots = [source.get_operation_by_name(split_name(name)[0]) for name in outputs or ()]
    if outputs is None:
        roots = [op for op in source.get_operations() if op.block is None]
    file = _File(source, graph_def)
    writer = _Writer(file, file.message.node, False)
    if keep_others:
        needed = set(ancestors(roots))
        for op in (op for op in source.get_operations() if op.block is None):
            writer.write([op]) if op in needed else writer.write_if_possible(op)
    else:
        writer.write(needed_ops([], roots, lambda tensor: False))
    names = {node.name for node in file.message.node}
    for node in file.message.node:  # TensorFlow refuses a node that is to be placed with no other.
        places = node.attr["_class"].list.s if "_class" in node.attr else ()
        if not all(place.decode().removeprefix("loc:@") in names for place in places):
            del node.attr["_class"]
    return file.message
