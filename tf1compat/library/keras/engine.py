"""keras.layers.Layer: weights that are built on the first call, and the record of each call."""

from __future__ import annotations

import collections
import functools
import inspect
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import refuse
from tf1compat.graph import dtypes, nest
from tf1compat.graph.build import convert_to_tensor, is_tensor
from tf1compat.graph.graph import Graph, pushed
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import get_default_graph, graph_of, init_scope, name_scope
from tf1compat.graph.shapes import TensorShape
from tf1compat.library.keras import by_name, phase, settings
from tf1compat.library.keras.spec import check_inputs
from tf1compat.library.variables.variable import ResourceVariable, Variable, VariableSynchronization
from tf1compat.ops.arrays import shaping, sources
from tf1compat.ops.control import ordering
from tf1compat.ops.math import elementwise


@dataclass(eq=False)
class LayerCall:
    layer: KerasLayer
    inputs: Any
    arguments: tuple[Any, ...]
    options: dict[str, Any]
    outputs: Any


class History:
    """What a graph remembers of its layers."""

    def __init__(self) -> None:
        self.names: collections.Counter[str] = collections.Counter()
        self.makers: dict[Tensor, LayerCall] = {}  # For what descends from a keras.Input.
        self.masks: dict[Tensor, Any] = {}
        self.metrics: dict[Tensor, Any] = {}  # The Metric whose call gave each tensor.
        self.training: list[Any] = [None]  # The `training` argument of each open call.


def history() -> History:
    return get_default_graph().attachment(History)


def unique_name(base: str, first: int = 0) -> str:
    number = history().names[base] + first
    history().names[base] += 1
    return f"{base}_{number}" if number else base


def snake_case(name: str) -> str:
    words = re.sub(r"(?<=.)(?=[A-Z][a-z0-9])|(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return "private" + words if words.startswith("_") else words


@functools.cache
def call_parameters(function: Any) -> list[str]:
    """Those after self and inputs. Any further keywords are shown as "**"."""
    found = list(inspect.signature(function).parameters.values())[2:]
    return ["**" if each.kind is each.VAR_KEYWORD else each.name for each in found]


def _contents(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _contents(item)
    else:
        yield value


def _distinct(items: Any) -> list[Any]:
    return list({id(item): item for item in items}.values())


class KerasLayer:
    """Makes its weights in `build`, on its first call, and computes its outputs in `call`."""

    built = stateful = supports_masking = False
    input_spec: Any = None
    _not_in_config = ""  # Arguments of our constructor that TensorFlow's lacks.
    _is_extra = False  # Whether it only adds a loss or a metric to its model.
    _default_training: Any = None  # None follows the learning phase.

    @declare(refuses="dynamic autocast")
    def __init__(
        self,
        trainable: bool = True,
        name: Any = None,
        dtype: Any = None,
        dynamic: bool = False,
        *,
        input_shape: Any = None,
        input_dim: int | None = None,
        batch_size: int | None = None,
        batch_input_shape: Any = None,
        activity_regularizer: Any = None,
        weights: Any = None,
        autocast: bool | None = None,
    ) -> None:
        self._trainable, self._name = trainable, self._choose_name(name)
        self._dtype = None if dtype is None else dtypes.as_dtype(dtype).base_dtype.name
        self.activity_regularizer = by_name.regularizer(activity_regularizer)
        input_shape = input_shape if input_dim is None else (input_dim,)
        if batch_input_shape is None and input_shape is not None:
            batch_input_shape = (batch_size, *input_shape)
        if batch_input_shape is not None:
            batch_input_shape = tuple(TensorShape(batch_input_shape).as_list())
        self._batch_input_shape, self._initial_weights = batch_input_shape, weights
        self._trainable_weights: list[Any] = []
        self._non_trainable_weights: list[Any] = []
        self._updates: list[Any] = []
        self._losses: list[Any] = []
        self._calls: list[LayerCall] = []
        self._metric_results: list[tuple[str, Tensor]] = []

    def _choose_name(self, name: Any) -> str:
        return name or unique_name(snake_case(type(self).__name__))

    @property
    def name(self) -> str:
        return self._name

    @property
    def dtype(self) -> Any:
        return self._dtype

    @property
    def trainable(self) -> bool:
        return self._trainable

    @trainable.setter
    def trainable(self, value: bool) -> None:
        self._trainable = value
        for layer in self._held(KerasLayer):
            layer.trainable = value

    def _held(self, kind: type) -> list[Any]:
        """The layers or variables among the attributes, also inside lists and dicts."""
        found = (item for item in _contents(vars(self)) if isinstance(item, kind))
        return _distinct(item for item in found if item is not self)

    def _family(self) -> list[Any]:
        """This layer and all inside it."""
        inner = (layer for layer in self._held(KerasLayer) if hasattr(layer, "_calls"))
        return _distinct([self, *(member for layer in inner for member in layer._family())])

    def _gathered(self, own: list[Any], attribute: str) -> list[Any]:
        layers = [layer for layer in self._held(KerasLayer) if hasattr(layer, "_calls")]
        return _distinct([*own, *(x for layer in layers for x in getattr(layer, attribute))])

    @property
    def trainable_weights(self) -> list[Any]:
        frozen = set(map(id, self._non_trainable_weights))
        held = [v for v in self._held(Variable) if v.trainable and id(v) not in frozen]
        found = self._gathered(self._trainable_weights + held, "trainable_weights")
        return found if self.trainable else []

    @property
    def non_trainable_weights(self) -> list[Any]:
        own = self._trainable_weights + self._non_trainable_weights + self._held(Variable)
        trained = set(map(id, self.trainable_weights))
        return [v for v in self._gathered(own, "weights") if id(v) not in trained]

    @property
    def weights(self) -> list[Any]:
        return self.trainable_weights + self.non_trainable_weights

    variables = property(lambda self: self.weights)
    trainable_variables = property(lambda self: self.trainable_weights)
    non_trainable_variables = property(lambda self: self.non_trainable_weights)

    @property
    def updates(self) -> list[Any]:
        return self._gathered(self._updates, "updates") if self.trainable or self.stateful else []

    @property
    def losses(self) -> list[Any]:
        own = [loss() if callable(loss) else loss for loss in self._losses]
        return self._gathered([loss for loss in own if loss is not None], "losses")

    @declare(ignores="inputs")
    def add_update(self, updates: Any, inputs: Any = None) -> None:
        made = (item() if callable(item) else item for item in _contents(updates))
        self._updates += [getattr(update, "op", update) for update in made]

    @declare(ignores="inputs")
    def add_loss(self, losses: Any, inputs: Any = None) -> None:
        self._losses += [loss for loss in _contents(losses) if loss is not None]

    def get_updates_for(self, inputs: Any) -> list[Any]:
        return self._depending_on(self.updates, inputs)

    def get_losses_for(self, inputs: Any) -> list[Any]:
        return self._depending_on(self.losses, inputs)

    def _depending_on(self, items: list[Any], inputs: Any) -> list[Any]:
        """Those computed from `inputs`. For None, those computed from no call's inputs."""
        calls = (call for layer in self._family() for call in layer._calls)
        starts = [call.inputs for call in calls] if inputs is None else inputs
        pending = [getattr(x, "values", x) for x in _contents(starts)]
        pending = [x for x in pending if isinstance(x, Tensor)]
        reached: set[Any] = set()
        while pending:
            fresh = set(pending.pop().consumers()) - reached
            reached |= fresh
            pending += [tensor for op in fresh for tensor in op.outputs]

        def is_reached(op: Any) -> bool:  # A variable is read after its update, not from it.
            return op in reached or any(map(is_reached, op.control_inputs))

        return [x for x in items if is_reached(getattr(x, "op", x)) != (inputs is None)]

    @declare(ignores="aggregation")
    def add_weight(
        self,
        name: str | None = None,
        shape: Any = None,
        dtype: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        trainable: bool | None = None,
        constraint: Any = None,
        partitioner: Any = None,
        use_resource: bool | None = None,
        synchronization: Any = None,
        aggregation: Any = None,
        collections: Any = None,
    ) -> Any:
        dtype = dtypes.as_dtype(dtype or self.dtype or settings.floatx()).base_dtype
        self._dtype = self._dtype or dtype.name
        is_on_read = synchronization == VariableSynchronization.ON_READ
        if is_on_read and trainable:
            raise ValueError("A variable with synchronization ON_READ cannot be trainable.")
        trainable = not is_on_read if trainable is None else trainable
        variable, is_new = self._make_variable(
            name,
            shape=() if shape is None else shape,
            dtype=dtype,
            initializer=by_name.initializer(initializer),
            trainable=trainable and self.trainable,
            constraint=by_name.constraint(constraint),
            partitioner=partitioner,
            use_resource=use_resource,
            collections=collections,
        )
        if regularizer is not None and is_new:
            self.add_loss(functools.partial(self._penalty, name, regularizer, variable))
        if self.trainable:  # A custom getter may have frozen it.
            trainable = trainable and getattr(variable, "trainable", True)
        (self._trainable_weights if trainable else self._non_trainable_weights).append(variable)
        return variable

    def add_variable(self, *arguments: Any, **options: Any) -> Any:
        return self.add_weight(*arguments, **options)

    def _add_configured(self, name: str, shape: Any, prefix: str = "", **options: Any) -> Any:
        """Add a weight with this layer's `<name>_initializer`, regularizer and constraint."""
        for setting in ("initializer", "regularizer", "constraint"):
            options.setdefault(setting, getattr(self, f"{prefix or name}_{setting}", None))
        return self.add_weight(name, shape, **options)

    def _make_variable(self, name: Any, **options: Any) -> tuple[Any, bool]:
        """The variable, and whether it is new."""
        refuse("add_weight", partitioner=options.pop("partitioner"))
        shape, dtype = TensorShape(options.pop("shape")).as_list(), options["dtype"]
        default = "glorot_uniform" if dtype.is_floating else "zeros"
        make = by_name.initializer(options.pop("initializer") or default)
        kind = Variable if options.pop("use_resource") is False else ResourceVariable
        first = (lambda: make(shape, dtype=dtype)) if callable(make) else make
        return phase.track(kind(first, name=name, **options)), True

    def _penalty(self, name: Any, regularizer: Any, variable: Any) -> Any:
        with name_scope(f"{variable.op.name}/Regularizer"):
            return by_name.regularizer(regularizer)(variable)

    def build(self, input_shape: Any) -> None:
        self.built = True

    def call(self, inputs: Any, *arguments: Any, **options: Any) -> Any:
        return inputs

    def _mode(self, training: Any) -> Any:
        return phase.resolved(self._default_training if training is None else training)

    def _name_scope(self) -> str:
        return self.name

    def apply(self, inputs: Any, *arguments: Any, **options: Any) -> Any:
        return self(inputs, *arguments, **options)

    def __call__(self, inputs: Any, *arguments: Any, **options: Any) -> Any:
        with graph_of(nest.flatten(inputs)).as_default():
            if any(isinstance(x, np.ndarray | float | int) for x in nest.flatten(inputs)):
                inputs = nest.map_structure(_numbers_as_tensor, inputs)
            check_inputs(self.input_spec, inputs, self.name)
            given, mask = dict(options), self._mask_of(inputs)
            training = self._complete(options, arguments, mask)
            with name_scope(self._name_scope()), pushed(history().training, training):
                self._build_once(inputs)
                outputs = self.call(inputs, *arguments, **options)
                if outputs is None:
                    raise ValueError(f"The `call` method of layer {self.name} returned None.")
                outputs = self._remember(LayerCall(self, inputs, arguments, given, outputs))
                self._regularize_activity(outputs)
                self._pass_on_mask(inputs, mask, outputs)
            if self._initial_weights is not None:
                self.set_weights(self._initial_weights)
                self._initial_weights = None
        return outputs

    def _complete(self, options: dict[str, Any], arguments: Any, mask: Any) -> Any:
        """Hand `call` the inputs' mask and the enclosing call's `training`, which is returned."""
        names = call_parameters(type(self).call)
        given, free = {**dict(zip(names, arguments)), **options}, names[len(arguments) :]
        if "mask" in free and "mask" not in options and mask is not None:
            options["mask"] = mask
        training = given.get("training")
        training = history().training[-1] if training is None else training
        training = phase.fixed_phase() if training is None else training
        if "training" in free and training is not None:
            options["training"] = training
        elif "training" not in names and "**" not in names:
            options.pop("training", None)
        return training

    def _build_once(self, inputs: Any) -> None:
        if self.built:
            return
        flat = nest.flatten(inputs)
        if self._dtype is None and flat and is_tensor(flat[0]):
            self._dtype = flat[0].dtype.base_dtype.name
        has_shapes = all(hasattr(x, "shape") for x in flat)
        self.build(nest.map_structure(lambda x: x.shape, inputs) if has_shapes else None)
        self.built = True

    def _remember(self, call: LayerCall) -> Any:
        self._calls.append(call)
        makers, inputs = history().makers, nest.flatten(call.inputs)
        if makers and all(isinstance(getattr(x, "values", x), Tensor) for x in inputs):
            call.outputs = nest.map_structure(
                lambda y: ordering.identity(y) if any(y is x for x in inputs) else y, call.outputs
            )
            makers.update((y, call) for y in nest.flatten(call.outputs) if isinstance(y, Tensor))
        return call.outputs

    def _regularize_activity(self, outputs: Any) -> None:
        for output in nest.flatten(outputs) if self.activity_regularizer else ():
            with name_scope("ActivityRegularizer"):
                loss = self.activity_regularizer(output)
                self.add_loss(loss / elementwise.cast(shaping.shape(output)[0], loss.dtype))

    def _mask_of(self, inputs: Any) -> Any:
        known = history().masks
        masks = [known.get(x) if isinstance(x, Tensor) else None for x in nest.flatten(inputs)]
        return nest.pack_sequence_as(inputs, masks) if any(m is not None for m in masks) else None

    def _pass_on_mask(self, inputs: Any, mask: Any, outputs: Any) -> None:
        if (masks := self.compute_mask(inputs, mask)) is not None:
            history().masks.update(zip(nest.flatten(outputs), nest.flatten(masks)))

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return mask if self.supports_masking else None

    def compute_output_shape(self, input_shape: Any) -> Any:
        """Found by calling a fresh copy of the layer, in a graph of its own."""
        with Graph().as_default():
            outputs = self.from_config(self.get_config())(placeholders(input_shape, self.dtype))
            return nest.map_structure(lambda output: output.shape, outputs)

    def get_config(self) -> dict[str, Any]:
        """The constructor's arguments that are kept in attributes of the same name."""
        kinds = [kind for kind in type(self).__mro__[:-1] if kind is not KerasLayer]
        ours = (kind for kind in kinds if kind.__module__.startswith("tf1compat."))
        config = {"name": self.name, "trainable": self.trainable, "dtype": self.dtype}
        if self._batch_input_shape is not None:
            config["batch_input_shape"] = self._batch_input_shape
        for kind in (kind for kind in ours if "__init__" in vars(kind)):
            config |= by_name.arguments_of(self, kind)
        return {
            key: _described(key, value)
            for key, value in config.items()
            if key not in self._not_in_config.split()
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Any:
        return cls(**config)

    def count_params(self) -> int:
        if not self.built:
            raise ValueError(f"You tried to call `count_params` on {self.name}, which isn't built.")
        return sum(weight.shape.num_elements() for weight in self.weights)

    def get_weights(self) -> list[np.ndarray]:
        with graph_of(weights := self.weights).as_default():
            return phase.get_session().run(weights)

    def set_weights(self, weights: Any) -> None:
        wanted, given = [tuple(v.shape.as_list()) for v in self.weights], [*map(np.shape, weights)]
        if wanted != given:
            raise ValueError(f"Layer {self.name} has weights of shapes {wanted}, but got {given}.")
        with graph_of(self.weights).as_default(), init_scope():
            phase.batch_set_value(zip(self.weights, weights))

    def _call_at(self, index: int) -> LayerCall:
        if not self._calls:
            raise AttributeError(f"Layer {self.name} has never been called.")
        return self._calls[index]

    def get_input_at(self, node_index: int) -> Any:
        return self._call_at(node_index).inputs

    def get_output_at(self, node_index: int) -> Any:
        return self._call_at(node_index).outputs

    def get_input_shape_at(self, node_index: int) -> Any:
        return nest.map_structure(int_shape, self.get_input_at(node_index))

    def get_output_shape_at(self, node_index: int) -> Any:
        return nest.map_structure(int_shape, self.get_output_at(node_index))

    input = property(lambda self: self.get_input_at(0))
    output = property(lambda self: self.get_output_at(0))
    input_mask = property(lambda self: self._mask_of(self.input))
    output_mask = property(lambda self: self._mask_of(self.output))
    input_shape = property(lambda self: self.get_input_shape_at(0))
    output_shape = property(lambda self: self.get_output_shape_at(0))

    def add_metric(self, value: Any, aggregation: Any = None, name: Any = None) -> None:
        known = history().metrics
        if value not in known:
            if aggregation != "mean" or name is None:
                raise ValueError('Give `add_metric` a name and aggregation="mean", or a Metric.')
            earlier = [known[result] for label, result in self._metric_results if label == name]
            mean = {"class_name": "Mean", "config": {"name": name}}
            value = (earlier[0] if earlier else by_name.metric(mean))(value)
        self._metric_results.append((name or known[value].name, value))


def _described(key: str, value: Any) -> Any:
    if key.endswith("_initializer"):
        value = by_name.initializer("glorot_uniform" if value is None else value)
    elif key.endswith(("_regularizer", "_constraint")):
        value = getattr(by_name, key.rpartition("_")[2])(value)
    return [*map(by_name.serialize, value)] if isinstance(value, list) else by_name.serialize(value)


def _numbers_as_tensor(value: Any) -> Any:
    return convert_to_tensor(value) if isinstance(value, np.ndarray | float | int) else value


def int_shape(x: Any) -> tuple[int | None, ...] | None:
    """The static shape as a tuple, with None for unknown sizes."""
    return None if x.shape.ndims is None else tuple(x.shape.as_list())


def placeholders(shape: Any, dtype: Any, name: str | None = None) -> Any:
    """A placeholder of this shape, or a list of them for a list of shapes."""
    if (
        isinstance(shape, list | tuple)
        and shape
        and isinstance(shape[0], list | tuple | TensorShape)
    ):
        return [placeholders(each, dtype) for each in shape]
    return sources.placeholder(dtype or "float32", shape, name)
