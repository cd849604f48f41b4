"""Model and Sequential: layers made of layers."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.errors import unsupported
from tf1compat.graph import nest
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras import phase, settings
from tf1compat.library.keras.engine import KerasLayer, LayerCall, history, placeholders
from tf1compat.library.keras.network import Input, InputLayer, Network

_TRAINING = "Call the model on tensors, and minimize a loss with a tf.train optimizer in a Session."
_FILES = "Use tf.train.Saver, or get_weights and set_weights."


def _left_out(name: str, instead: str) -> Any:
    def method(*_: Any, **__: Any) -> None:
        raise unsupported(f"Keras's Model.{name}", instead)

    return method


class Model(KerasLayer):
    """Made from inputs and outputs, or else by a subclass with its own `call`."""

    _network: Any = None
    _prediction: Any = None  # The inputs and outputs that `predict` runs.

    def __init__(
        self, inputs: Any = None, outputs: Any = None, name: Any = None, **options: Any
    ) -> None:
        super().__init__(name=name, **options)
        if outputs is not None:
            inputs, outputs = (
                x[0] if isinstance(x, list) and len(x) == 1 else x for x in (inputs, outputs)
            )
            self._network = Network(inputs, outputs)
            self._layers = self._network.layers
            self._connect(inputs, outputs)

    def _connect(self, inputs: Any, outputs: Any) -> None:
        self._calls[:1], self.built = [LayerCall(self, inputs, (), {}, outputs)], True
        self._prediction = inputs, outputs
        self.inputs, self.outputs = nest.flatten(inputs), nest.flatten(outputs)

    @property
    def layers(self) -> list[Any]:
        return self._held(KerasLayer)

    @property
    def weights(self) -> list[Any]:
        inner = self._gathered([], "weights")
        return list(dict.fromkeys(inner + super().weights))

    def get_layer(self, name: str | None = None, index: int | None = None) -> Any:
        for place, layer in enumerate(self.layers):
            if place == index or (index is None and layer.name == name):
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
        self.built = True

    def reset_states(self) -> None:
        for layer in self.layers:
            if layer.stateful or isinstance(layer, Model):
                layer.reset_states()

    def predict(
        self, x: Any, batch_size: int | None = None, verbose: int = 0, steps: Any = None
    ) -> Any:
        if isinstance(x, dict) and self._network:
            x = [x[tensor.op.name] for tensor in self.inputs]
        is_several = (
            len(self.inputs) > 1
            if self._prediction
            else isinstance(x, list) and all(isinstance(each, np.ndarray) for each in x)
        )
        arrays = [np.asarray(each) for each in (x if is_several else [x])]
        if self._prediction is None:
            holders = [_holder(array) for array in arrays]
            self._connect(holders, self(holders if len(holders) > 1 else holders[0]))
        fitted = [*map(_fitted, arrays, self.inputs)]
        size = batch_size or self.inputs[0].shape.as_list()[0] or 32
        session = phase.get_session()
        updates = [
            op
            for layer in self.layers
            if layer.stateful
            for op in layer.get_updates_for(self.inputs)
        ]
        batches = [
            session.run(
                [self.outputs, updates], {t: a[i : i + size] for t, a in zip(self.inputs, fitted)}
            )[0]
            for i in range(0, max(len(fitted[0]), 1), size)[:steps]
        ]
        results = [np.concatenate(parts) for parts in zip(*batches)]
        return results if len(results) > 1 else results[0]

    def predict_on_batch(self, x: Any) -> Any:
        return self.predict(x, batch_size=2**62)

    def summary(self, line_length: Any = None, positions: Any = None, print_fn: Any = None) -> None:
        total, width = self.count_params(), line_length or 65
        trained = sum(weight.shape.num_elements() for weight in self.trainable_weights)
        ends = [int(width * p) if p <= 1 else p for p in positions or (0.45, 0.85, 1)]

        def row(*cells: Any) -> str:
            sizes = np.diff([0, *ends])
            return "".join(str(cell)[: n - 1].ljust(n) for cell, n in zip(cells, sizes))

        lines = [f'Model: "{self.name}"', "_" * width]
        lines += [row("Layer (type)", "Output Shape", "Param #"), "=" * width]
        for layer in self.layers:
            shape = layer.output_shape if layer._calls else "?"
            count = sum(weight.shape.num_elements() for weight in layer.weights)
            lines += [row(f"{layer.name} ({type(layer).__name__})", shape, count), "_" * width]
        lines[-1:] = ["=" * width, f"Total params: {total:,}", f"Trainable params: {trained:,}"]
        for line in [*lines, f"Non-trainable params: {total - trained:,}", "_" * width]:
            (print_fn or print)(line)

    compile, fit, fit_generator, evaluate, train_on_batch, test_on_batch = (
        _left_out(name, _TRAINING)
        for name in "compile fit fit_generator evaluate train_on_batch test_on_batch".split()
    )
    save, save_weights, load_weights, to_json = (
        _left_out(name, _FILES) for name in ("save", "save_weights", "load_weights", "to_json")
    )


def _holder(array: np.ndarray) -> Any:
    dtype = settings.floatx() if array.dtype.kind == "f" else array.dtype
    return placeholders(TensorShape([None, *array.shape[1:]]), dtype)


def _fitted(array: np.ndarray, tensor: Any) -> np.ndarray:
    """A vector stands for a column."""
    return array[:, None] if array.ndim == 1 and tensor.shape.ndims == 2 else array


class Sequential(Model):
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
        elif is_first and isinstance(layer, Model) and layer._prediction:
            self._start(layer.inputs[0].shape.as_list(), layer.inputs[0].dtype)
        elif is_first and shape is not None:
            self._start(shape, layer.dtype)
        elif self._prediction:
            self._connect(self.input, layer(self.output))

    def _start(self, shape: Any, dtype: Any) -> None:
        inputs = Input(batch_shape=shape, dtype=dtype, name=f"{self.layers[0].name}_input")
        self._connect(inputs, self.call(inputs))

    def pop(self) -> None:
        if not self.layers:
            raise TypeError("There are no layers in the model.")
        self._layers.pop()
        if self._prediction:
            self._connect(self.input, history().makers[self.output].inputs)

    def build(self, input_shape: Any = None) -> None:
        if not self.built and len(history().training) == 1:
            self._start(input_shape, self.dtype)
        self.built = True

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        for layer in self.layers:
            inputs = layer(inputs)
        return inputs

    def predict_proba(self, x: Any, batch_size: int = 32, verbose: int = 0) -> np.ndarray:
        return self.predict(x, batch_size)

    def predict_classes(self, x: Any, batch_size: int = 32, verbose: int = 0) -> np.ndarray:
        chances = self.predict(x, batch_size)
        return chances.argmax(-1) if chances.shape[-1] > 1 else (chances > 0.5).astype("int32")
