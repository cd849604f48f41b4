"""Layers that go along the time axis."""

from __future__ import annotations

import copy
import inspect
from typing import Any

import numpy as np

from tf1compat.graph import nest
from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import get_name_scope, name_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras import backend, by_name, cells
from tf1compat.library.keras.engine import KerasLayer, history
from tf1compat.library.keras.spatial import sizes_of
from tf1compat.library.keras.spec import InputSpec
from tf1compat.ops.arrays import joining, masking, shaping, sources
from tf1compat.ops.control import loops
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_any


def _time_first(x: Tensor) -> Tensor:
    return shaping.transpose(x, [1, 0, *range(2, len(x.shape))])


class RNN(KerasLayer):
    """Runs a cell over the time axis."""

    def __init__(
        self,
        cell: Any,
        return_sequences: bool = False,
        return_state: bool = False,
        go_backwards: bool = False,
        stateful: bool = False,
        unroll: bool = False,  # The numbers are the same either way.
        time_major: bool = False,
        *,
        zero_output_for_mask: bool = False,
        **options: Any,
    ) -> None:
        if "input_dim" in options:
            options["input_shape"] = options.pop("input_length", None), options.pop("input_dim")
        super().__init__(**options)
        cell, self.unroll = by_name.layer(cell) if isinstance(cell, dict) else cell, unroll
        self.zero_output_for_mask = zero_output_for_mask
        self.cell: Any = cells.StackedRNNCells(cell) if isinstance(cell, list | tuple) else cell
        self.return_sequences, self.return_state = return_sequences, return_state
        self.go_backwards, self.stateful, self.time_major = go_backwards, stateful, time_major
        self._carried: Any = None
        self._constant_shapes: list[TensorShape] = []

    def __call__(self, inputs: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(inputs, list):
            inputs, options["initial_state"] = inputs[0], inputs[1:] or None
        if (constants := options.get("constants")) is not None:
            options["constants"] = nest.flatten(constants)
            self._constant_shapes = [constant.shape for constant in options["constants"]]
        return super().__call__(inputs, *arguments, **options)

    def _state_shapes(self, batch: Any) -> list[list[Any]]:
        return [[batch, *TensorShape(n).as_list()] for n in nest.flatten(self.cell.state_size)]

    def build(self, input_shape: Any) -> None:
        sizes = TensorShape(input_shape).with_rank_at_least(3).as_list()
        del sizes[not self.time_major]
        self.input_spec = InputSpec(ndim=len(sizes) + 1, axes={-1: sizes[-1]})
        if not self.cell.built and not hasattr(self.cell, "zero_state"):
            self.cell._dtype = self.cell.dtype or self.dtype
            shapes = [TensorShape(sizes), *self._constant_shapes]
            self.cell.build(shapes if self._constant_shapes else shapes[0])
            self.cell.built = True
        if self.stateful:
            if sizes[0] is None:
                raise ValueError("If a RNN is stateful, it needs to know its batch size.")
            # The keys of a dict are not taken for weights.
            self._carried = {
                backend.zeros(shape, self.dtype): None for shape in self._state_shapes(sizes[0])
            }
        self.built = True

    states = property(lambda self: list(self._carried or [None] * len(self._state_shapes(None))))

    def reset_states(self, states: Any = None) -> None:
        if not self.stateful:
            raise AttributeError("Layer must be stateful.")
        values = [np.zeros(v.shape.as_list()) for v in self.states] if states is None else states
        backend.batch_set_value(zip(self.states, nest.flatten(values), strict=True))

    def get_initial_state(self, inputs: Any) -> list[Tensor]:
        if own := getattr(self.cell, "get_initial_state", None):
            batch = sizes_of(inputs)[self.time_major]
            return nest.flatten(own(inputs=None, batch_size=batch, dtype=inputs.dtype))
        shapes = self._state_shapes(sizes_of(inputs)[self.time_major])
        return [sources.zeros(shape, inputs.dtype) for shape in shapes]

    def call(
        self,
        inputs: Any,
        mask: Any = None,
        training: Any = None,
        initial_state: Any = None,
        constants: Any = None,
    ) -> Any:
        with inputs.graph.counted_as(self._ops_counted(mask, training, initial_state)):
            if initial_state is None:
                initial_state = self.states if self._carried else self.get_initial_state(inputs)
            states = [*map(convert_to_tensor, nest.flatten(initial_state))]
            outputs, states = self._run(inputs, mask, states, training, constants)
        if self.stateful:
            self.add_update([kept.assign(state) for kept, state in zip(self.states, states)])
        return [outputs, *states] if self.return_state else outputs

    def _ops_counted(self, mask: Any, training: Any, initial_state: Any) -> int:
        """How many ops TensorFlow makes for a call."""
        cell, states = self.cell, len(nest.flatten(self.cell.state_size))
        count = getattr(cell, "ops_counted", 0) + 2 * self.go_backwards
        if initial_state is not None:
            count -= 5 + 8 * states
        elif self.stateful:
            count -= getattr(cell, "ops_saved_by_state", 0)
        if mask is not None:
            count += 27 + 3 * states + 2 * self.zero_output_for_mask
        if isinstance(cell, cells.Cell) and not isinstance(training, int):
            count += (26 * cell.gates + 3) * (bool(cell.dropout) + bool(cell.recurrent_dropout))
        return max(count, 0)

    def _run(
        self, x: Tensor, mask: Any, states: list[Tensor], training: Any, constants: Any
    ) -> Any:
        steps = [x] if mask is None else [x, el.cast(mask, "bool")]
        steps = steps if self.time_major else [*map(_time_first, steps)]
        steps = [shaping.reverse(each, [0]) for each in steps] if self.go_backwards else steps
        if hasattr(self.cell, "draw_masks"):
            self.cell.draw_masks(steps[0][0], states, training)
        batch = steps[0].shape[1:2]
        size = TensorShape(getattr(self.cell, "output_size", nest.flatten(self.cell.state_size)[0]))
        is_known = size.is_fully_defined()
        shape = [sizes_of(steps[0])[1], *size.as_list()] if is_known else sizes_of(states[0])
        blank = sources.zeros(shape, x.dtype)

        def advance(before: list[Tensor], now: list[Tensor]) -> Any:
            output, after = cells.step(self.cell, now[0], before[1:], training, constants)
            after = [output, *after]
            if mask is None:
                return after, output
            before = [blank, *before[1:]] if self.zero_output_for_mask else before
            after = [masking.where(now[1], new, old) for new, old in zip(after, before)]
            return after, after[0]

        for state in states:
            state.set_shape(batch.concatenate(state.shape[1:]))
        (last, *states), outputs = loops.scan_over(advance, [blank, *states], steps)
        if not self.return_sequences:
            return last, states
        return outputs if self.time_major else _time_first(outputs), states

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return mask if self.return_sequences else None

    def get_config(self) -> dict[str, Any]:
        config = super().get_config()
        if not self.zero_output_for_mask:
            del config["zero_output_for_mask"]
        return config


class WithOwnCell(RNN):
    """Takes its cell's arguments beside its own."""

    _kind: Any
    _not_in_config = "cell"

    def __init__(self, units: int, *arguments: Any, **options: Any) -> None:
        own = {"input_length", *inspect.signature(RNN).parameters}
        own |= set(inspect.signature(KerasLayer).parameters)
        for_cell = {key: options.pop(key) for key in list(options) if key not in own}
        for_cell.update(dtype=options.get("dtype"), trainable=options.get("trainable", True))
        super().__init__(self._kind(units, *arguments, **for_cell), **options)

    def __getattr__(self, name: str) -> Any:
        """The cell's settings, such as `units`, are also the layer's."""
        if name not in by_name.settings_of(self._kind) or "cell" not in vars(self):
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return getattr(self.cell, name)

    def get_config(self) -> dict[str, Any]:
        config = self.cell.get_config() | super().get_config()
        config["activity_regularizer"] = by_name.serialize(self.activity_regularizer)
        return {k: v for k, v in config.items() if k not in self._not_in_config.split()}


class SimpleRNN(WithOwnCell):
    """A recurrent layer whose output is its next state."""

    _kind = cells.SimpleRNNCell


class LSTM(WithOwnCell):
    """A long short-term memory layer."""

    _kind = cells.LSTMCell


class GRU(WithOwnCell):
    """A gated recurrent layer."""

    _kind = cells.GRUCell


class Wrapper(KerasLayer):
    """The base of layers that hold one other layer."""

    def __init__(self, layer: Any, **options: Any) -> None:
        super().__init__(**options)
        self.layer = by_name.layer(layer)


class TimeDistributed(Wrapper):
    """Applies a layer to each step of a sequence."""

    input_spec = InputSpec(min_ndim=3)

    def build(self, input_shape: Any) -> None:
        if not self.layer.built and type(self.layer).build is not KerasLayer.build:
            self.layer._dtype = self.layer.dtype or self.dtype
            self.layer.build(TensorShape([None]).concatenate(input_shape[2:]))
            self.layer.built = True

    def call(self, inputs: Any, mask: Any = None) -> Tensor:
        rows = shaping.reshape(inputs, [-1, *sizes_of(inputs, 2)])
        if mask is not None and mask.rank > 2:  # It also says which parts of a step count.
            history().masks[rows] = shaping.reshape(mask, [-1, *sizes_of(mask, 2)])
        outputs = self.layer(rows)
        inner = history().masks.get(outputs)
        length = inputs.shape.as_list()[1] or shaping.shape(inputs)[1]
        outputs = shaping.reshape(outputs, [-1, length, *sizes_of(outputs, 1)])
        outputs.set_shape(inputs.shape[:2].concatenate(outputs.shape[2:]))
        if inner is not None:
            history().masks[outputs] = shaping.reshape(inner, [-1, length, *sizes_of(inner, 1)])
        elif mask is not None:
            history().masks[outputs] = reduce_any(mask, [*range(2, mask.rank)])
        return outputs


_MERGES: dict[Any, Any] = {"sum": el.add, "mul": el.multiply, "ave": lambda a, b: (a + b) / 2}
_MERGES |= {"concat": lambda a, b: joining.concat([a, b], -1), None: lambda a, b: [a, b]}


class Bidirectional(Wrapper):
    """Runs a recurrent layer in both directions, and merges the results."""

    def __init__(
        self,
        layer: Any,
        merge_mode: str | None = "concat",
        weights: Any = None,
        backward_layer: Any = None,
        **options: Any,
    ) -> None:
        if merge_mode not in _MERGES:
            raise ValueError(f"Invalid merge mode. Merge mode should be one of {list(_MERGES)}")
        super().__init__(layer, weights=weights, **options)
        layer, backward_layer = self.layer, by_name.layer(backward_layer)
        self._backward_config = backward_layer and by_name.serialize(backward_layer)
        self.merge_mode, self.stateful = merge_mode, layer.stateful
        self.return_sequences, self.return_state = layer.return_sequences, layer.return_state
        self.forward_layer = copy.deepcopy(layer)
        self.backward_layer = backward_layer or copy.deepcopy(layer)
        self.backward_layer.go_backwards = not layer.go_backwards
        for side, each in (("forward", self.forward_layer), ("backward", self.backward_layer)):
            each._name, each.zero_output_for_mask = f"{side}_{each.name}", layer.return_sequences

    def get_config(self) -> dict[str, Any]:
        config = super().get_config() | {"backward_layer": self._backward_config}
        return {k: v for k, v in config.items() if v or k != "backward_layer"}

    def __call__(self, inputs: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(inputs, list):
            inputs, options["initial_state"] = inputs[0], inputs[1:] or None
        return super().__call__(inputs, *arguments, **options)

    def call(
        self, inputs: Any, training: Any = None, mask: Any = None, initial_state: Any = None
    ) -> Any:
        layers, half = (self.forward_layer, self.backward_layer), len(initial_state or ()) // 2
        firsts = (initial_state[:half], initial_state[half:]) if initial_state else (None, None)
        for layer in layers:
            with name_scope(f"{get_name_scope()}/{layer.name}/"):
                layer._build_once(inputs)
        (ahead, *states), (behind, *others) = (
            nest.flatten(layer(inputs, mask=mask, initial_state=first))
            for layer, first in zip(layers, firsts)
        )
        if self.forward_layer.return_sequences:
            behind = shaping.reverse(behind, [int(not self.forward_layer.time_major)])
        merged = _MERGES[self.merge_mode](ahead, behind)
        return [*nest.flatten(merged), *states, *others] if states else merged

    def reset_states(self) -> None:
        self.forward_layer.reset_states()
        self.backward_layer.reset_states()

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        mask = self.forward_layer.compute_mask(inputs, mask)
        return mask if self.merge_mode or mask is None else [mask, mask]
