"""Model and Sequential: layers made of layers."""

from __future__ import annotations

import collections
import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import unsupported
from tf1compat.graph import nest
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras import (
    batches,
    by_name,
    checkpoints,
    configs,
    hdf5,
    phase,
    settings,
    summary,
)
from tf1compat.library.keras.engine import (
    KerasLayer,
    LayerCall,
    call_parameters,
    history,
    placeholders,
)
from tf1compat.library.keras.network import (
    AddLoss,
    AddMetric,
    Input,
    InputLayer,
    Network,
    is_from_layers,
)
from tf1compat.library.keras.training import Trainer, in_own_graph


class Model(Trainer):
    """Made from inputs and outputs, or else by a subclass with its own `call`."""

    _network: Any = None
    _is_graph_network = False
    _awaited: Any = None  # A checkpoint to load once there are weights.

    def __init__(
        self, inputs: Any = None, outputs: Any = None, name: Any = None, **options: Any
    ) -> None:
        super().__init__(name=name, **options)
        if outputs is not None:
            inputs, outputs = (
                x[0] if isinstance(x, list) and len(x) == 1 else x for x in (inputs, outputs)
            )
            self._adopt(Network(inputs, outputs))
            self._connect(inputs, outputs)

    def _adopt(self, network: Network) -> None:
        self._network, self._layers = network, network.layers

    def _connect(self, inputs: Any, outputs: Any, is_graph: bool = True) -> None:
        self._calls[:1], self.built = [LayerCall(self, inputs, (), {}, outputs)], True
        self.inputs, self.outputs = nest.flatten(inputs), nest.flatten(outputs)
        self._is_graph_network = is_graph
        if is_graph:
            self.input_names, self.output_names = _names(self.inputs), _names(self.outputs)
        vars(self).pop("_fed", None)

    def _connect_to(self, x: Any) -> None:
        is_several = isinstance(x, list | tuple) and all(hasattr(each, "shape") for each in x)
        if isinstance(x, Mapping):
            self.input_names = sorted(x)
            inputs: Any = {name: _holder(x[name], name) for name in self.input_names}
        else:
            parts = x if is_several and np.ndim(x[0]) else [x]
            self.input_names = [f"input_{number + 1}" for number in range(len(parts))]
            inputs = [*map(_holder, parts, self.input_names)]
            inputs = inputs if len(inputs) > 1 else inputs[0]
        awaited, self._awaited = self._awaited, None
        takes_flag = not {"training", "**"}.isdisjoint(call_parameters(type(self).call))
        outputs = self(inputs, **{"training": phase.learning_phase()} if takes_flag else {})
        self._calls.pop()
        self._calls.insert(0, LayerCall(self, inputs, (), {}, outputs))
        self._connect(inputs, outputs, is_graph=False)
        self.output_names = [f"output_{number + 1}" for number in range(len(self.outputs))]
        if awaited:
            self.load_weights(awaited)

    def __call__(self, inputs: Any, *arguments: Any, **options: Any) -> Any:
        outputs = super().__call__(inputs, *arguments, **options)
        if self._awaited:
            self.load_weights(self._awaited)
        return outputs

    @property
    def layers(self) -> list[Any]:
        return self._held(KerasLayer)

    @property
    def weights(self) -> list[Any]:
        inner = self._gathered([], "weights")
        return list(dict.fromkeys(inner + super().weights))

    stateful = property(lambda self: any(layer.stateful for layer in self.layers))  # type: ignore[assignment]

    def get_layer(self, name: str | None = None, index: int | None = None) -> Any:
        if index is not None and -len(self.layers) <= index < len(self.layers):
            return self.layers[index]
        for layer in self.layers if index is None else ():
            if layer.name == name:
                return layer
        raise ValueError(f"No such layer: {name if index is None else index}")

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        if self._network is None:
            raise NotImplementedError("A subclass of `Model` should implement a `call` method.")
        return self._network.run(inputs)

    def build(self, input_shape: Any = None) -> None:
        """Called by hand, this makes the weights by running `call` on placeholders."""
        if not self.built and len(history().training) == 1:
            self.built = True
            self.call(placeholders(input_shape, self.dtype))
            if self._awaited:
                self.load_weights(self._awaited)
        self.built = True

    def _can_take(self, tensor: Any) -> bool:
        """Whether a loss or metric can join the network, to be computed anew by each call."""
        return self._network is not None and not callable(tensor) and is_from_layers(tensor)

    def _extend(self, extras: list[Any]) -> None:
        network = self._network
        self._adopt(Network(network.inputs, network.outputs, network.extras + extras))

    def add_loss(self, losses: Any, inputs: Any = None) -> None:
        for loss in nest.flatten(losses):
            if loss is not None and self._can_take(loss):
                self._extend([AddLoss()(loss)])
            else:
                super().add_loss(loss)

    def add_metric(self, value: Any, aggregation: Any = None, name: Any = None) -> None:
        if value not in history().metrics and self._can_take(value):
            self._extend([AddMetric(aggregation, name)(value)])
        else:
            super().add_metric(value, aggregation, name)

    @in_own_graph
    def reset_states(self) -> None:
        for layer in self.layers:
            if layer.stateful:
                layer.reset_states()

    def summary(self, line_length: Any = None, positions: Any = None, print_fn: Any = None) -> None:
        for line in summary.lines(self, line_length, positions):
            (print_fn or print)(line)

    @property
    def _lists_layers(self) -> bool:
        """Whether a checkpoint numbers the layers, and does not name them by attribute."""
        return self._is_graph_network or isinstance(self, Sequential)

    @property
    def _has_config(self) -> bool:
        return self._network is not None or isinstance(self, Sequential)

    def get_config(self) -> dict[str, Any]:
        if self._network is None:
            raise NotImplementedError("A subclass of `Model` has no configuration.")
        return {"name": self.name, **configs.describe(self._network)}

    @classmethod
    def from_config(cls, config: Any, custom_objects: Any = None) -> Any:
        with by_name.CustomObjectScope(custom_objects):
            return cls._rebuilt(config) if "output_layers" in config else cls(**config)

    @classmethod
    def _rebuilt(cls, config: Any, make: Any = None) -> Any:
        inputs, outputs, extras = configs.rebuild(config, make)
        model = cls(inputs=inputs, outputs=outputs, name=config.get("name"))
        if extras:
            model._extend(extras)
        return model

    @in_own_graph
    def to_json(self, **kwargs: Any) -> str:
        return configs.to_json(by_name.serialize(self) | hdf5.STAMP, **kwargs)

    def to_yaml(self, **kwargs: Any) -> str:
        import yaml

        return yaml.safe_dump(json.loads(self.to_json()), **kwargs)

    def save(
        self,
        filepath: Any,
        overwrite: bool = True,
        include_optimizer: bool = True,
        save_format: str | None = None,
        signatures: Any = None,
    ) -> None:
        save_model(self, filepath, overwrite, include_optimizer, save_format, signatures)

    @in_own_graph
    def save_weights(self, filepath: Any, overwrite: bool = True, save_format: Any = None) -> None:
        if save_format not in (None, "tf", "tensorflow", "h5", "hdf5", "keras"):
            raise ValueError(f'Unknown format "{save_format}". Was expecting "tf" or "h5".')
        is_named_h5 = str(filepath).endswith((".h5", ".hdf5", ".keras"))
        is_h5 = is_named_h5 if save_format is None else save_format in ("h5", "hdf5", "keras")
        if is_h5:
            hdf5.save_weights(self, filepath, overwrite)
        elif hdf5.may_write(f"{filepath}.index", overwrite):
            checkpoints.save(self, os.fspath(filepath))

    @in_own_graph
    def load_weights(self, filepath: Any, by_name: bool = False) -> Any:
        if os.path.exists(f"{filepath}.index"):
            if by_name:
                raise NotImplementedError("Only HDF5 weights can be loaded `by_name`.")
            self._awaited = None if self.built else filepath
            return checkpoints.load(self, os.fspath(filepath))
        if not self.built:
            raise ValueError("Unable to load HDF5 weights into a model that is not yet built.")
        return hdf5.load_weights(self, filepath, by_name)


def _names(tensors: list[Any]) -> list[str]:
    """Those of the layers that made them, numbered where they repeat."""
    seen, names = collections.Counter[str](), []
    for tensor in tensors:
        name = history().makers[tensor].layer.name if is_from_layers(tensor) else tensor.op.name
        names.append(f"{name}_{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return names


def _holder(data: Any, name: str) -> Any:
    array = batches.as_array(data)
    dtype = settings.floatx() if array.dtype.kind == "f" else array.dtype
    shape = TensorShape([None, *(array.shape[1:] or [1])])
    return placeholders(shape, "string" if array.dtype.kind in "OSU" else dtype, name)


class Sequential(Model):
    """A model in which each layer feeds the next."""

    _build_input_shape: Any = None

    def __init__(self, layers: Any = None, name: Any = None) -> None:
        super().__init__(name=name)
        self._layers = []
        for layer in layers or ():
            self.add(layer)

    @property
    def layers(self) -> list[Any]:
        return [layer for layer in self._layers if not isinstance(layer, InputLayer)]

    def add(self, layer: Any) -> None:
        layer = history().makers[layer].layer if layer in history().makers else layer
        if not isinstance(layer, KerasLayer):
            raise TypeError(f"The added layer must be an instance of class Layer. Found: {layer}")
        is_first, shape = not self._layers, layer._batch_input_shape
        self._layers.append(layer)
        if isinstance(layer, InputLayer):
            self._connect(layer.output, layer.output)
        elif is_first and isinstance(layer, Model) and layer.inputs:
            self._start(layer.inputs[0].shape.as_list(), layer.inputs[0].dtype)
        elif is_first and shape is not None:
            self._start(shape, layer.dtype)
        elif self.outputs:
            self._connect(self.input, layer(self.output), self._is_graph_network)

    def _start(self, shape: Any, dtype: Any) -> None:
        inputs = Input(batch_shape=shape, dtype=dtype, name=f"{self.layers[0].name}_input")
        self._connect(inputs, self.call(inputs))

    def pop(self) -> None:
        if not self.layers:
            raise TypeError("There are no layers in the model.")
        last = self._layers.pop()
        if self.outputs:
            call = next(call for call in last._calls if call.outputs is self.output)
            self._connect(self.input, call.inputs, self._is_graph_network)

    def build(self, input_shape: Any = None) -> None:
        if not self.built and isinstance(input_shape, TensorShape | tuple | list):
            self._build_input_shape = tuple(TensorShape(input_shape).as_list())
        if not self.built and len(history().training) == 1:
            self._start(input_shape, self.dtype)
            if self._awaited:
                self.load_weights(self._awaited)
            self._is_graph_network, self.input_names, self.output_names = (
                False,
                ["input_1"],
                ["output_1"],
            )
        self.built = True

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        for layer in self.layers:
            inputs = layer(inputs)
        return inputs

    def get_config(self) -> dict[str, Any]:
        entries = [*map(by_name.serialize, self.layers)]
        if entries and isinstance(first := self._layers[0], InputLayer):
            if isinstance(self.layers[0], Model) or first.dtype != self.layers[0].dtype:
                entries.insert(0, by_name.serialize(first))
            else:
                entries[0]["config"].setdefault("batch_input_shape", first._batch_input_shape)
        shape = {"build_input_shape": self._build_input_shape} if self._build_input_shape else {}
        return {"name": self.name, "layers": entries, **shape}

    @classmethod
    def from_config(cls, config: Any, custom_objects: Any = None) -> Any:
        with by_name.CustomObjectScope(custom_objects):  # Early files have only the list.
            return cls._rebuilt(config if isinstance(config, Mapping) else {"layers": config})

    @classmethod
    def _rebuilt(cls, config: Any, make: Any = None) -> Any:
        model = cls(name=config.get("name"))
        for entry in config["layers"]:
            model.add((make or by_name.layer)(entry))
        if not model.built and config.get("build_input_shape") and len(history().training) == 1:
            model.build(config["build_input_shape"])
        return model

    def predict_proba(self, x: Any, batch_size: int = 32, verbose: int = 0) -> np.ndarray:
        return self.predict(x, batch_size, verbose)

    def predict_classes(self, x: Any, batch_size: int = 32, verbose: int = 0) -> np.ndarray:
        chances = self.predict(x, batch_size, verbose)
        return chances.argmax(-1) if chances.shape[-1] > 1 else (chances > 0.5).astype("int32")


def model_from_json(json_string: str, custom_objects: Any = None) -> Any:
    """The model that `to_json` described, with new weights."""
    return by_name.layer(json.loads(json_string), custom_objects)


def model_from_yaml(yaml_string: str, custom_objects: Any = None) -> Any:
    """The model that `to_yaml` described, with new weights."""
    import yaml

    return by_name.layer(yaml.full_load(yaml_string), custom_objects)


def clone_model(model: Any, input_tensors: Any = None, clone_function: Any = None) -> Any:
    """A model with the same layout and new layers, which `clone_function` makes from the old."""
    if not getattr(model, "_has_config", False):
        raise ValueError(f"Expected `model` to be a functional or Sequential model: {model}")
    old, config = {layer.name: layer for layer in model._layers}, model.get_config()
    tensors = [] if input_tensors is None else nest.flatten(input_tensors)
    kind = Sequential if isinstance(model, Sequential) else Model
    given = dict(zip(model.input_names, tensors, strict=True)) if tensors and kind is Model else {}
    if tensors and kind is Sequential:
        entries = [entry for entry in config["layers"] if entry["class_name"] != "InputLayer"]
        config["layers"], given = [{"name": ""}, *entries], {"": tensors[0]}

    def make(entry: Any) -> Any:
        name = entry["name"] if "name" in entry else entry["config"]["name"]
        if (tensor := given.get(name)) is not None:
            maker = getattr(history().makers.get(tensor), "layer", None)
            return (
                maker
                if isinstance(maker, InputLayer)
                else InputLayer(input_tensor=tensor, name=name)
            )
        if clone_function is None or isinstance(old[name], InputLayer):
            return by_name.layer(entry)
        return clone_function(old[name])

    return kind._rebuilt(config, make)


@declare(refuses="signatures")
def save_model(
    model: Any,
    filepath: Any,
    overwrite: bool = True,
    include_optimizer: bool = True,
    save_format: str | None = None,
    signatures: Any = None,
) -> None:
    """Write a model's layout, weights and optimizer to an HDF5 file."""
    if save_format not in (None, "h5"):
        raise unsupported("saving a Keras model as a SavedModel", "Use tf.saved_model.simple_save.")
    if not model._has_config:
        raise NotImplementedError("A subclassed model cannot be saved to HDF5. Use `save_weights`.")
    in_own_graph(hdf5.save_model)(model, filepath, overwrite, include_optimizer)
