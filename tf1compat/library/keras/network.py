"""The layer calls between a model's inputs and its outputs, and making those calls again."""

from __future__ import annotations

from typing import Any

from tf1compat.errors import unsupported
from tf1compat.graph import nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Block, Operation, Tensor
from tf1compat.library.keras import backend, settings
from tf1compat.library.keras.engine import KerasLayer, LayerCall, history, unique_name

Step = LayerCall | Operation  # An op, where plain TensorFlow was used between layers.


class InputLayer(KerasLayer):
    def __init__(
        self,
        input_shape: Any = None,
        batch_size: int | None = None,
        dtype: Any = None,
        input_tensor: Any = None,
        sparse: bool = False,
        name: Any = None,
        batch_input_shape: Any = None,
    ) -> None:
        dtype = dtype or (settings.floatx() if input_tensor is None else input_tensor.dtype)
        input_shape = [input_shape] if isinstance(input_shape, int) else input_shape
        shapes = {"input_shape": input_shape, "batch_input_shape": batch_input_shape}
        name = name or unique_name("input", first=1)
        super().__init__(name=name, dtype=dtype, batch_size=batch_size, **shapes)
        if input_tensor is None:
            input_tensor = backend.placeholder(self._batch_input_shape, None, dtype, sparse, name)
        self.built, self._calls = True, [LayerCall(self, input_tensor, (), {}, input_tensor)]
        history().makers[input_tensor] = self._calls[0]


def Input(
    shape: Any = None,
    batch_size: int | None = None,
    name: Any = None,
    dtype: Any = None,
    sparse: bool = False,
    tensor: Any = None,
    batch_shape: Any = None,
) -> Tensor:
    if shape is None and tensor is None and batch_shape is None:
        raise ValueError("Please provide to Input either a `shape` or a `tensor` argument.")
    return InputLayer(shape, batch_size, dtype, tensor, sparse, name, batch_shape).output


def _needs(step: Step) -> list[Tensor]:
    if isinstance(step, Operation):
        return list(step.inputs)
    given = (
        [] if isinstance(step.layer, InputLayer) else [step.inputs, step.arguments, step.options]
    )
    return [x for x in nest.flatten(given) if isinstance(x, Tensor)]


def _gives(step: Step) -> list[Tensor]:
    return [y for y in nest.flatten(step.outputs) if isinstance(y, Tensor)]


class Network:
    def __init__(self, inputs: Any, outputs: Any) -> None:
        self.inputs, self.outputs = inputs, outputs
        starts, makers = nest.flatten(inputs), history().makers
        found: dict[Step, None] = {}  # Depth first from the outputs, which breaks ties below.
        pending = nest.flatten(outputs)[::-1]
        while pending:
            tensor = pending.pop()
            step = makers.get(tensor, tensor.op)
            is_input = isinstance(getattr(step, "layer", None), InputLayer)
            if is_input != (tensor in starts):
                raise ValueError(
                    f"Graph disconnected: {tensor} must be a `keras.Input` of the model."
                )
            if step not in found:
                found[step] = None
                pending += _needs(step)[::-1]
        self._steps = sorted(found, key=lambda step: max(y.op.id for y in _gives(step)))
        depths: dict[Any, int] = {}
        for step in reversed(self._steps):
            depth = max(depths.get(key, 0) for key in [*_gives(step), getattr(step, "layer", None)])
            depths.update((x, max(depths.get(x, 0), depth + 1)) for x in _needs(step))
            if isinstance(step, LayerCall):
                depths[step.layer] = depth
        layers = dict.fromkeys(step.layer for step in found if isinstance(step, LayerCall))
        self.layers = sorted(layers, key=lambda layer: -depths[layer])

    def run(self, inputs: Any) -> Any:
        if isinstance(inputs, dict) and not isinstance(self.inputs, dict):
            inputs = [inputs[history().makers[x].layer.name] for x in nest.flatten(self.inputs)]
        known = dict(zip(nest.flatten(self.inputs), nest.flatten(inputs), strict=True))

        def current(structure: Any) -> Any:
            swap = lambda x: known.get(x, x) if isinstance(x, Tensor) else x  # noqa: E731
            return nest.map_structure(swap, structure)

        for step in self._steps:
            if isinstance(step, LayerCall) and not isinstance(step.layer, InputLayer):
                made = step.layer(*current((step.inputs, *step.arguments)), **current(step.options))
                known.update(zip(nest.flatten(step.outputs), nest.flatten(made)))
            elif isinstance(step, Operation) and any(x in known for x in step.inputs):
                known.update(zip(step.outputs, _again(step, current(list(step.inputs)))))
        return current(self.outputs)


def _again(op: Operation, inputs: list[Any]) -> Any:
    if any(isinstance(value, Block) for value in op.attrs.values()):
        raise unsupported("control flow between the layers of a model", "Put it in a Lambda layer.")
    inputs, kinds = [*map(convert_to_tensor, inputs)], [output.dtype for output in op.outputs]
    return op.graph.add(op.type, inputs, kinds, op.name.rpartition("/")[2], dict(op.attrs)).outputs
