"""The layer calls between a model's inputs and its outputs, and making those calls again."""

from __future__ import annotations

from typing import Any

from google.protobuf import json_format

from tf1compat.declarations import declare
from tf1compat.errors import unsupported
from tf1compat.formats import protos
from tf1compat.graph import nest
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.graph.signatures import signature_of
from tf1compat.library.keras import backend, settings
from tf1compat.library.keras.engine import KerasLayer, LayerCall, history, unique_name
from tf1compat.library.saving.importing import import_graph_def


class InputLayer(KerasLayer):
    """The layer that a model's input comes from."""

    @declare(refuses="ragged")
    def __init__(
        self,
        input_shape: Any = None,
        batch_size: int | None = None,
        dtype: Any = None,
        input_tensor: Any = None,
        sparse: bool = False,
        name: Any = None,
        ragged: bool = False,
        batch_input_shape: Any = None,
    ) -> None:
        dtype = dtype or (settings.floatx() if input_tensor is None else input_tensor.dtype)
        input_shape = [input_shape] if isinstance(input_shape, int) else input_shape
        if input_tensor is not None:
            batch_input_shape = input_tensor.shape.as_list() if input_tensor.shape.ndims else None
        shapes = {"input_shape": input_shape, "batch_input_shape": batch_input_shape}
        name = name or unique_name("input", first=1)
        super().__init__(name=name, dtype=dtype, batch_size=batch_size, **shapes)
        if input_tensor is None:
            input_tensor = backend.placeholder(self._batch_input_shape, None, dtype, sparse, name)
        self.built, self._calls = True, [LayerCall(self, input_tensor, (), {}, input_tensor)]
        self.ragged = ragged
        self.sparse, history().makers[input_tensor] = sparse, self._calls[0]

    def get_config(self) -> dict[str, Any]:
        return {key: value for key, value in super().get_config().items() if key != "trainable"}


def Input(
    shape: Any = None,
    batch_size: int | None = None,
    name: Any = None,
    dtype: Any = None,
    sparse: bool = False,
    tensor: Any = None,
    ragged: bool = False,
    batch_shape: Any = None,
) -> Tensor:
    """A placeholder from which a model can start. `shape` leaves out the batch axis."""
    if shape is None and tensor is None and batch_shape is None:
        raise ValueError("Please provide to Input either a `shape` or a `tensor` argument.")
    return InputLayer(shape, batch_size, dtype, tensor, sparse, name, ragged, batch_shape).output


class TensorFlowOpLayer(KerasLayer):
    """A plain op between two layers. `constants` has its other inputs, by their position."""

    def __init__(self, node_def: Any, name: str, constants: Any = None, **options: Any) -> None:
        super().__init__(name=f"tf_op_layer_{name}", **options)
        self._op, self.built = node_def, True  # An Operation, or a NodeDef as a dict.
        self._constants = {int(place): value for place, value in (constants or {}).items()}

    def call(self, inputs: Any) -> Any:
        inputs, op = nest.flatten(inputs), self._op
        for place, value in sorted(self._constants.items()):
            inputs.insert(place, value)
        outputs = _again(op, inputs) if isinstance(op, Operation) else _imported(op, inputs)
        return outputs[0] if len(outputs) == 1 else list(outputs)

    def get_config(self) -> dict[str, Any]:
        op = self._op
        node = json_format.MessageToDict(op.node_def) if isinstance(op, Operation) else op
        values = {place: backend.get_value(value) for place, value in self._constants.items()}
        name = self.name.removeprefix("tf_op_layer_")
        return {
            "name": name,
            "trainable": self.trainable,
            "dtype": self.dtype,
            "node_def": node,
            "constants": values,
        }


def _again(op: Operation, inputs: list[Any]) -> Any:
    if any(isinstance(value, Block) for value in op.attrs.values()):
        raise unsupported("control flow between the layers of a model", "Put it in a Lambda layer.")
    inputs, kinds = [*map(convert_to_tensor, inputs)], [output.dtype for output in op.outputs]
    return op.graph.add(op.type, inputs, kinds, op.name.rpartition("/")[2], dict(op.attrs)).outputs


def _input_types(node: Any) -> list[Any]:
    """The type that each input of a NodeDef has."""
    attrs = {key: attr.type or attr.i or attr.list.type for key, attr in node.attr.items()}
    if (signature := signature_of(node.op)) is None:
        raise unsupported(f"the op {node.op} between the layers of a model")
    return [kind for each in signature.inputs for kind in each.dtypes(signature.defaults | attrs)]


def _imported(described: dict[str, Any], inputs: list[Any]) -> Any:
    definition = protos.GraphDef()
    node = json_format.ParseDict(described | {"input": [], "name": "op"}, definition.node.add())
    known = {}
    for index, (value, kind) in enumerate(zip(inputs, _input_types(node), strict=True)):
        tensor = value if isinstance(value, Tensor) else constant(value, kind)
        kinds = {"dtype": {"type": tensor.dtype.as_datatype_enum}}
        node.input.append(definition.node.add(name=f"in{index}", op="Placeholder", attr=kinds).name)
        known[f"in{index}:0"] = tensor
    return import_graph_def(definition, known, ["op"])[0].outputs


class AddLoss(KerasLayer):
    """Adds its input to the losses, each time that its model is called."""

    _is_extra = True

    def __init__(self, unconditional: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.unconditional = unconditional

    def call(self, inputs: Any) -> Any:
        self.add_loss(inputs)
        return inputs


class AddMetric(KerasLayer):
    """Adds its input to the metrics, each time that its model is called."""

    _is_extra = True

    def __init__(self, aggregation: Any = None, metric_name: Any = None, **options: Any) -> None:
        super().__init__(**options)
        self.aggregation, self.metric_name = aggregation, metric_name

    def call(self, inputs: Any) -> Any:
        self.add_metric(inputs, self.aggregation, self.metric_name)
        return inputs


def is_from_layers(tensor: Any) -> bool:
    """Whether it is computed from a layer's output. The plain ops on the way become layers."""
    makers, pending, ops = history().makers, [tensor], set()
    while pending:
        x = pending.pop()
        if isinstance(x, Tensor) and x not in makers and x.op not in ops:
            ops.add(x.op)
            pending += x.op.inputs
    for op in sorted(ops, key=lambda op: op.id):
        if given := [x for x in op.inputs if x in makers]:
            constants = {place: x for place, x in enumerate(op.inputs) if x not in makers}
            layer = TensorFlowOpLayer(op, op.name, constants)
            outputs = op.outputs[0] if len(op.outputs) == 1 else list(op.outputs)
            layer._calls.append(LayerCall(layer, given, (), {}, outputs))
            makers.update({y: layer._calls[0] for y in op.outputs if y not in makers})
    return tensor in makers


def needs(call: LayerCall) -> list[Any]:
    given = (
        [] if isinstance(call.layer, InputLayer) else [call.inputs, call.arguments, call.options]
    )
    return [x for x in nest.flatten(given) if is_tensor_like(x) and is_from_layers(x)]


def is_tensor_like(value: Any) -> bool:
    return isinstance(value, Tensor) or backend.sparse.is_sparse(value)


def get_source_inputs(tensor: Any, layer: Any = None, node_index: Any = None) -> Any:
    """The `keras.Input` tensors from which a tensor is computed."""
    tensor = layer.get_output_at(node_index or 0) if layer else tensor
    if not is_from_layers(tensor):
        return tensor
    return [call.outputs for call in _calls_before([tensor]) if isinstance(call.layer, InputLayer)]


def _calls_before(outputs: list[Any]) -> list[LayerCall]:
    """Depth first from the outputs."""
    found: dict[LayerCall, None] = {}
    pending = [y for y in outputs[::-1] if is_from_layers(y)]
    while pending:
        if (call := history().makers[pending.pop()]) not in found:
            found[call] = None
            pending += needs(call)[::-1]
    return list(found)


class Network:
    """`extras` are tensors beside the outputs, such as added losses, that each run also makes."""

    def __init__(self, inputs: Any, outputs: Any, extras: Any = ()) -> None:
        self.inputs, self.outputs, self.extras = inputs, outputs, list(extras)
        starts, makers = nest.flatten(inputs), history().makers
        for x in starts:
            if not isinstance(getattr(makers.get(x), "layer", None), InputLayer):
                raise ValueError(f"Graph disconnected: {x} must be a `keras.Input` of the model.")
        main = _calls_before(nest.flatten(outputs))
        found = list(dict.fromkeys([*main, *(makers[x] for x in starts), *_calls_before(extras)]))
        for call in found:
            if isinstance(call.layer, InputLayer) and not any(call.outputs is x for x in starts):
                raise ValueError(f"Graph disconnected: {call.outputs} is not among the inputs.")
        self.calls = _in_order(found)
        depths: dict[Any, int] = {}
        for call in reversed(_in_order(main)):
            depth = max(depths.get(key, 0) for key in (call, call.layer))
            depths.update(
                (makers[x], max(depths.get(makers[x], 0), depth + 1)) for x in needs(call)
            )
            depths[call.layer] = depth
        depths |= {makers[x].layer: 0 for x in starts if makers[x].layer not in depths}
        layers = sorted(
            dict.fromkeys(c.layer for c in found if c.layer in depths), key=lambda x: -depths[x]
        )
        self.layers = list(dict.fromkeys([*layers, *(call.layer for call in self.calls)]))

    def run(self, inputs: Any) -> Any:
        if isinstance(inputs, dict) and not isinstance(self.inputs, dict):
            inputs = [inputs[history().makers[x].layer.name] for x in nest.flatten(self.inputs)]
        known = dict(zip(nest.flatten(self.inputs), nest.flatten(inputs), strict=True))

        def current(structure: Any) -> Any:
            swap = lambda x: known.get(x, x) if is_tensor_like(x) else x  # noqa: E731
            return nest.map_structure(swap, structure)

        for call in self.calls:
            if not isinstance(call.layer, InputLayer):
                made = call.layer(*current((call.inputs, *call.arguments)), **current(call.options))
                known.update(zip(nest.flatten(call.outputs), nest.flatten(made)))
        return current(self.outputs)


def _in_order(calls: list[LayerCall]) -> list[LayerCall]:
    def made_at(call: LayerCall) -> int:
        return max(y.op.id for y in nest.flatten(call.outputs) if is_tensor_like(y))

    return sorted(calls, key=made_at)
