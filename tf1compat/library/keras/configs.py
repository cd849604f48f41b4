"""The configuration of a network of layers, in TensorFlow's layout, and a network made from one."""

from __future__ import annotations

import collections
import json
from typing import Any

import numpy as np

from tf1compat.errors import unsupported
from tf1compat.graph import nest
from tf1compat.graph.shapes import Dimension, TensorShape
from tf1compat.library.keras import by_name
from tf1compat.library.keras.engine import LayerCall, call_parameters, history
from tf1compat.library.keras.network import InputLayer, Network, is_tensor_like


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, TensorShape | Dimension):
        return value.as_list() if isinstance(value, TensorShape) else value.value
    if (described := by_name.serialize(value)) is value:
        raise TypeError(f"Not JSON Serializable: {value!r}")
    return described


def to_json(config: Any, **options: Any) -> str:
    return json.dumps(config, default=_plain, **options)


def _first_node(layer: Any) -> int:
    """A network's own inputs and outputs count as its first call."""
    return int(getattr(layer, "_is_graph_network", False))


def describe(network: Network) -> dict[str, Any]:
    calls, places = collections.defaultdict[Any, list[LayerCall]](list), {}
    for call in network.calls:
        number = len(calls[call.layer]) + _first_node(call.layer)
        calls[call.layer].append(call)
        for index, y in enumerate(nest.flatten(call.outputs)):
            places[y] = [call.layer.name, number, index]
    names = collections.Counter(layer.name for layer in network.layers)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise ValueError(f"All layer names should be unique, but these are not: {repeated}")

    def place(x: Any) -> Any:
        if is_tensor_like(x) and x not in places:
            raise unsupported(f"saving a layer that takes {x}", "Make it a keras.Input.")
        return places[x] if is_tensor_like(x) else x

    def node(call: LayerCall) -> Any:
        inputs = call.inputs if nest.is_sequence(call.inputs) else [call.inputs]
        options = dict(zip(call_parameters(type(call.layer).call), call.arguments)) | call.options
        if (states := options.pop("initial_state", None)) is not None:
            inputs = [*inputs, *nest.flatten(states)]
        options = nest.map_structure(place, options)
        return nest.map_structure(lambda x: [*place(x), options], inputs)

    def entry(layer: Any) -> dict[str, Any]:
        nodes = [] if isinstance(layer, InputLayer) else [*map(node, calls[layer])]
        return {"name": layer.name, **by_name.serialize(layer), "inbound_nodes": nodes}

    ends = {"input_layers": network.inputs, "output_layers": network.outputs}
    ends = {key: x if nest.is_sequence(x) else [x] for key, x in ends.items()}
    return {"layers": [*map(entry, network.layers)], **nest.map_structure(place, ends)}


def _is_place(value: Any) -> bool:
    kinds = [*map(type, value)] if isinstance(value, list) else []
    return len(kinds) in (3, 4) and issubclass(kinds[0], str) and kinds[1:3] == [int, int]


def rebuild(config: dict[str, Any], make: Any = None) -> tuple[Any, Any, list[Any]]:
    """The inputs, outputs and extra tensors. `make` gives the layer for an entry."""
    layers = {entry["name"]: (make or by_name.layer)(entry) for entry in config["layers"]}
    made = {(name, 0): [x.output] for name, x in layers.items() if isinstance(x, InputLayer)}
    options: dict[str, Any] = {}

    def found(value: Any) -> Any:
        if _is_place(value):
            options.update(*value[3:])
            return made[value[0], value[1]][value[2]]
        return (
            nest.rebuild(value, map(found, nest.children(value)))
            if nest.is_sequence(value)
            else value
        )

    pending = [
        (entry["name"], number, node)
        for entry in config["layers"]
        for number, node in enumerate(entry["inbound_nodes"], _first_node(layers[entry["name"]]))
    ]
    while pending:
        waiting = []
        for name, number, node in pending:
            options.clear()
            try:
                inputs, keywords = found(node), found(dict(options))
            except KeyError:
                waiting.append((name, number, node))
                continue
            inputs = inputs[0] if isinstance(inputs, list) and len(inputs) == 1 else inputs
            made[name, number] = nest.flatten(layers[name](inputs, **keywords))
        if len(waiting) == len(pending):
            raise ValueError(f"The configuration lacks an input of layer {waiting[0][0]}.")
        pending = waiting
    extras = [ys[0] for ys in made.values() if history().makers[ys[0]].layer._is_extra]
    return found(config["input_layers"]), found(config["output_layers"]), extras
