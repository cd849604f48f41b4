"""TransformGraph and optimize_for_inference, which tidy a frozen graph for deployment.

A transform changes `Model.graph_def` in place. Its keywords are lists, as a name may repeat.
"""

from __future__ import annotations

import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tf1compat import errors, ops
from tf1compat.declarations import declare
from tf1compat.formats import protos, tensors
from tf1compat.graph import registry
from tf1compat.graph.attributes import read_attribute, write_attribute
from tf1compat.graph.export import NOTE, write_attributes
from tf1compat.graph.graph import Graph
from tf1compat.graph.signatures import signature_of
from tf1compat.library.platform import logging
from tf1compat.library.saving import graph_util
from tf1compat.library.saving.drafts import split_name
from tf1compat.library.saving.importing import import_graph_def
from tf1compat.library.saving.portable import in_standard_ops
from tf1compat.runtime.session import Session

Values = Sequence[str]
_PRODUCTS = ("Conv2D", "DepthwiseConv2dNative", "MatMul")
_TYPE_NAMES = {"float": "float32", "double": "float64", "half": "float16"}


class Model:
    def __init__(self, graph_def: Any, inputs: Values, outputs: Values) -> None:
        self.graph_def = protos.GraphDef()
        self.graph_def.CopyFrom(graph_def)
        self.inputs, self.outputs = ([split_name(x)[0] for x in xs] for xs in (inputs, outputs))

    @property
    def nodes(self) -> dict[str, Any]:
        return {node.name: node for node in self.graph_def.node}

    def keep(self, names: Any) -> None:
        nodes = self.nodes
        self.graph_def = graph_util.with_nodes(self.graph_def, [nodes[name] for name in names])

    def prune(self) -> None:
        needed = [*self.outputs, *self.nodes.keys() & set(self.inputs)]
        self.graph_def = graph_util.extract_sub_graph(self.graph_def, needed)

    def add(self, name: str, op_type: str, inputs: Values = (), **attrs: Any) -> str:
        node = self.graph_def.node.add(name=name)
        _become(node, op_type, inputs, **attrs)
        return name

    def literal(self, name: str, value: Any, dtype: Any) -> str:
        return self.add(
            name, "Const", value=np.asarray(value, tensors.numpy_type(dtype)), dtype=dtype
        )

    def rewire(self, replaced: dict[str, str]) -> None:
        """Drop these nodes. Their users take the output that each is mapped to."""
        for node in self.graph_def.node:
            for index, reference in enumerate(node.input):
                for _ in replaced:
                    name, slot = split_name(reference)
                    if name not in replaced:
                        break
                    other = split_name(replaced[name])[0]
                    reference = f"{other}:{slot}" if slot else replaced[name]
                    reference = f"^{other}" if node.input[index][0] == "^" else reference
                node.input[index] = reference
            node.attr.pop("_class", None)
        self.keep(name for name in self.nodes if name not in replaced)


def _become(node: Any, op_type: str, inputs: Values = (), **attrs: Any) -> None:
    node.CopyFrom(protos.NodeDef(name=node.name, op=op_type, input=inputs))
    write_attributes(node, attrs)


def _attribute(node: Any, name: str) -> Any:
    signature = signature_of(node.op)
    assert signature
    if name in node.attr:
        return read_attribute(node.attr[name], signature.attrs[name].kind)
    return signature.defaults.get(name)


def _literal(nodes: dict[str, Any], reference: str) -> Any:
    node = nodes[split_name(reference)[0]]
    return _attribute(node, "value") if node.op == "Const" else None


def _strip_unused_nodes(
    model: Model,
    type: Values = ("float",),
    shape: Values = (),
    name: Values = (),
    type_for_name: Values = (),
    shape_for_name: Values = (),
) -> None:
    nodes, kinds, shapes = (
        model.nodes,
        dict(zip(name, type_for_name)),
        dict(zip(name, shape_for_name)),
    )
    for label in model.inputs:
        if label not in nodes:
            raise errors.InvalidArgumentError.of(f"Input node {label} not found in graph")
        if nodes[label].op != "Placeholder":
            kind, text = kinds.get(label, type[0]), shapes.get(label, shape[0] if shape else "")
            dims = [None if int(n) < 0 else int(n) for n in text.split(",")] if text else None
            _become(nodes[label], "Placeholder", dtype=_TYPE_NAMES.get(kind, kind), shape=dims)
    model.graph_def = graph_util.extract_sub_graph(model.graph_def, model.outputs)


def _remove_nodes(model: Model, op: Values, max_inputs: Values = ("1",)) -> None:
    nodes, replaced = model.nodes, {}
    for name, node in nodes.items():
        if node.op in op and 0 < len(node.input) <= int(max_inputs[0]):
            # A branch's ops wait for this Identity, and cannot wait for one side of a Switch.
            is_pivot = nodes[split_name(node.input[0])[0]].op.endswith("Switch")
            if name not in (*model.inputs, *model.outputs) and not is_pivot:
                replaced[name] = node.input[0]
    model.rewire(replaced)


def _sort_by_execution_order(model: Model) -> None:
    nodes, waiting, users = model.nodes, {}, defaultdict(list)
    for name, node in nodes.items():
        sources = {split_name(reference)[0] for reference in node.input}
        sources = {s for s in sources if s in nodes and nodes[s].op != "NextIteration"}
        waiting[name] = len(sources)
        for source in sources:
            users[source].append(name)
    order = [name for name, count in waiting.items() if not count]
    for name in order:
        for user in users[name]:
            waiting[user] -= 1
            order += [user] * (not waiting[user])
    if len(order) < len(nodes):
        raise errors.InvalidArgumentError.of("The graph has a cycle.")
    model.keep(order)


def _is_pure(node: Any) -> bool:
    meaning, signature = registry.definitions.get(node.op), signature_of(node.op)
    if not (meaning and meaning.kernel and signature) or NOTE in node.attr:
        return False
    has_state = meaning.stateful or meaning.initial_state or meaning.refs
    return not has_state and not node.op.startswith(("Placeholder", "PyFunc", "Var"))


def _fold_constants(model: Model, clear_output_shapes: Values = ("true",)) -> None:
    ops.define_all()
    _sort_by_execution_order(model)
    nodes, used = model.nodes, set(model.outputs)
    fixed: set[str] = set()
    for name, node in nodes.items():
        sources = {split_name(reference)[0] for reference in node.input}
        is_fixed = node.op == "Const" or (sources and _is_pure(node))
        if is_fixed and sources <= fixed and name not in model.inputs:
            fixed.add(name)
        else:
            used.update(reference.removesuffix(":0") for reference in node.input)
        if clear_output_shapes[0] == "true":
            node.attr.pop("_output_shapes", None)
    chosen = [
        name for name in nodes if name in fixed and name in used and nodes[name].op != "Const"
    ]
    with Session(graph=Graph()) as session:
        import_graph_def(graph_util.extract_sub_graph(model.graph_def, chosen), name="")
        each = [session.graph.get_operation_by_name(name).outputs for name in chosen]
        found = [outputs[0] for outputs in each if len(outputs) == 1]
        for tensor, value in zip(found, session.run(found)):
            value = np.asarray(value, tensor.dtype.numpy)
            _become(nodes[tensor.op.name], "Const", value=value, dtype=tensor.dtype)
    model.prune()


def _scaled_product(model: Model, nodes: Any, source: str, scale: Any, name: str) -> Any:
    """The node that multiplies by constant weights, with these scaled by output channel."""
    product = nodes[split_name(source)[0]]
    if product.op not in _PRODUCTS or product.name in model.inputs:
        return None
    if (weights := _literal(nodes, product.input[1])) is None:
        return None
    if product.op == "DepthwiseConv2dNative":
        channels = weights.shape[2:]
    else:
        channels = (len(weights), 1) if _attribute(product, "transpose_b") else weights.shape[-1:]
    if scale.size != np.prod(channels):
        return None
    scaled = protos.NodeDef(name=name, op=product.op, input=product.input, attr=product.attr)
    value = weights * scale.reshape(channels)
    scaled.input[1] = model.literal(f"{name}_weights", value, product.attr["T"].type)
    return scaled


def _fold_batch_norms(model: Model) -> None:
    nodes = model.nodes
    for node in [node for node in nodes.values() if node.op == "Mul" and len(node.input) == 2]:
        for source, factor in node.input[:], node.input[::-1]:
            scale, product = _literal(nodes, factor), nodes[split_name(source)[0]]
            if scale is None or scale.ndim != 1 or product.op not in _PRODUCTS:
                continue
            if _attribute(product, "data_format") != "NCHW":
                if scaled := _scaled_product(model, nodes, source, scale, node.name):
                    node.CopyFrom(scaled)
    model.prune()


def _fold_old_batch_norms(model: Model) -> None:
    nodes = model.nodes
    side_used = {
        split_name(r)[0] for node in nodes.values() for r in node.input if split_name(r)[1]
    }
    for name, node in nodes.items():
        is_fused = node.op in ("FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3")
        if not (is_fused or node.op == "BatchNormWithGlobalNormalization") or name in side_used:
            continue
        vectors = [_literal(nodes, reference) for reference in node.input[1:5]]
        if any(vector is None for vector in vectors) or _attribute(node, "is_training"):
            continue
        if is_fused:
            (gamma, beta, mean, variance), epsilon = vectors, _attribute(node, "epsilon")
        else:
            (mean, variance, beta, gamma), epsilon = vectors, _attribute(node, "variance_epsilon")
            gamma = gamma if _attribute(node, "scale_after_normalization") else 1
        scale, layout = (
            gamma / np.sqrt(variance + epsilon),
            _attribute(node, "data_format") or "NHWC",
        )
        source = nodes[split_name(node.input[0])[0]]
        if source.op not in _PRODUCTS or _attribute(source, "data_format") != layout:
            continue
        if product := _scaled_product(model, nodes, source.name, scale, f"{name}_product"):
            model.graph_def.node.append(product)
            kind = node.attr["T"].type
            inputs = [product.name, model.literal(f"{name}_offset", beta - mean * scale, kind)]
            _become(node, "BiasAdd", inputs + node.input[5:], T=kind, data_format=layout)
    model.prune()


def _weights(model: Model, least: int) -> list[tuple[Any, np.ndarray]]:
    found = [(n, _attribute(n, "value")) for n in model.graph_def.node if n.op == "Const"]
    return [(node, x) for node, x in found if x.dtype == np.float32 and x.size >= least]


def _quantize_weights(model: Model, minimum_size: Values = ("1024",)) -> None:
    for node, value in _weights(model, max(1, int(minimum_size[0]))):
        low, high = min(float(value.min()), 0), max(float(value.max()), 0)
        high += low == high
        per_unit = 255 / (high - low)
        levels = np.floor(value * per_unit + 0.5) - np.floor(low * per_unit + 0.5)
        parts = {"const": levels.clip(0, 255), "min": low, "max": high}
        kinds = protos.DT_QUINT8, protos.DT_FLOAT, protos.DT_FLOAT
        inputs = [
            model.literal(f"{node.name}_quantized_{label}", part, kind)
            for (label, part), kind in zip(parts.items(), kinds)
        ]
        _become(node, "Dequantize", [*inputs, *node.input], T=protos.DT_QUINT8, mode="MIN_FIRST")


def _round_weights(model: Model, num_steps: Values = ("256",)) -> None:
    for node, value in _weights(model, 16):
        if step := np.ptp(value) / int(num_steps[0]):
            rounded = (np.floor((value - value.min()) / step) + 0.5) * step + value.min()
            write_attribute(node.attr["value"], "tensor", rounded)


def _merge_duplicate_nodes(model: Model) -> None:
    ops.define_all()
    while True:
        firsts: dict[bytes, str] = {}
        replaced = {}
        for name, node in model.nodes.items():
            if name not in (*model.inputs, *model.outputs) and (
                node.op == "Const" or _is_pure(node)
            ):
                bare = protos.NodeDef(
                    op=node.op, input=node.input, attr=node.attr, device=node.device
                )
                if (
                    first := firsts.setdefault(bare.SerializeToString(deterministic=True), name)
                ) != name:
                    replaced[name] = first
        if not replaced:
            return
        model.rewire(replaced)


def _add_default_attributes(model: Model) -> None:
    for node in model.graph_def.node:
        if signature := signature_of(node.op):
            write_attributes(
                node, {k: v for k, v in signature.defaults.items() if k not in node.attr}
            )


def _remove_attribute(model: Model, attribute_name: Values, op_name: Values = ("*",)) -> None:
    for node in model.graph_def.node:
        if op_name[0] in ("*", node.op):
            node.attr.pop(attribute_name[0], None)


def _remove_device(model: Model) -> None:
    for node in model.graph_def.node:
        node.device = ""


def _remove_control_dependencies(model: Model) -> None:
    for node in model.graph_def.node:
        node.input[:] = [reference for reference in node.input if reference[0] != "^"]


def _rename_op(model: Model, old_op_name: Values, new_op_name: Values) -> None:
    for node in model.graph_def.node:
        node.op = new_op_name[0] if node.op == old_op_name[0] else node.op


_TRANSFORMS: dict[str, Callable[..., None]] = {
    function.__name__[1:]: function
    for function in (
        _add_default_attributes,
        _fold_batch_norms,
        _fold_constants,
        _fold_old_batch_norms,
        _merge_duplicate_nodes,
        _quantize_weights,
        _remove_attribute,
        _remove_control_dependencies,
        _remove_device,
        _remove_nodes,
        _rename_op,
        _round_weights,
        _sort_by_execution_order,
        _strip_unused_nodes,
    )
}


def _apply(model: Model, name: str, arguments: str) -> None:
    if name not in _TRANSFORMS:
        raise errors.unsupported(f"the transform '{name}'", f"It has {', '.join(_TRANSFORMS)}.")
    given = defaultdict(list)
    for key, quoted, bare in re.findall(r'(\w+)\s*=\s*(?:"([^"]*)"|([^,\s]+))', arguments):
        given[key].append(quoted or bare)
    may_fail, before = given.pop("ignore_errors", None) == ["true"], model.graph_def
    try:
        inspect.signature(_TRANSFORMS[name]).bind(model, **given)
    except TypeError as error:
        raise errors.InvalidArgumentError.of(f"The transform '{name}': {error}") from None
    if may_fail:
        model.keep(model.nodes)  # A copy, so that `before` stays as it is.
    try:
        _TRANSFORMS[name](model, **given)
    except (errors.OpError, ValueError) as error:
        if not may_fail:
            raise
        logging.error("%s: Ignoring error %s", name, error)
        model.graph_def = before


def TransformGraph(
    input_graph_def: Any, inputs: Values, outputs: Values, transforms: Values
) -> Any:
    """A copy of the graph after each of the transforms, such as `remove_nodes(op=Identity)`."""
    model = Model(input_graph_def, inputs, outputs)
    model.graph_def = in_standard_ops(model.graph_def, model.outputs, keep_others=True)
    for name, arguments in re.findall(r"([^\s(]+)\s*(?:\(([^)]*)\))?", " ".join(transforms)):
        _apply(model, name, arguments)
    return model.graph_def


@declare(ignores="toco_compatible")
def optimize_for_inference(
    input_graph_def: Any,
    input_node_names: Values,
    output_node_names: Values,
    placeholder_type_enum: Any,
    toco_compatible: bool = False,
) -> Any:
    """The part from the inputs to the outputs, with batch normalization folded into weights."""
    ends = input_node_names, output_node_names
    used = graph_util.strip_unused(input_graph_def, *ends, placeholder_type_enum)
    used = graph_util.remove_training_nodes(in_standard_ops(used, ends[1]), output_node_names)
    _fold_old_batch_norms(model := Model(used, *ends))
    return model.graph_def
