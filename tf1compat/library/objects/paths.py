"""The named edges between objects, which give each variable its key in a checkpoint."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from tf1compat.formats import protos
from tf1compat.library.keras.engine import KerasLayer
from tf1compat.library.keras.optimizer import Optimizer as KerasOptimizer
from tf1compat.library.layers.base import Layer
from tf1compat.library.objects.module import Trackable
from tf1compat.library.train.optimizer import Optimizer
from tf1compat.library.variables.templates import Template
from tf1compat.library.variables.variable import Variable

_VALUE = "VARIABLE_VALUE"
_BOOKKEEPING = ("_trainable_weights", "_non_trainable_weights", "_layers", "_calls")
_OPTIMIZERS = Optimizer, KerasOptimizer


def is_followed(value: Any) -> bool:
    """Tuples are not, as in TensorFlow 1.15."""
    return isinstance(value, (Variable, Trackable, KerasLayer, Template, list, dict, *_OPTIMIZERS))


def _named_within(scope: Any, variables: list[Variable]) -> dict[str, Variable]:
    if scope is None:
        return {variable.op.name.rpartition("/")[2]: variable for variable in variables}
    return {variable.op.name.removeprefix(f"{scope.name}/"): variable for variable in variables}


def _listed_layers(model: Any) -> Iterator[tuple[str, Any]]:
    weighted = 0
    for index, layer in enumerate(model._layers):
        if layer.weights:
            yield f"layer_with_weights-{weighted}", layer
            weighted += 1
        yield f"layer-{index}", layer


def _edges(owner: Any) -> Mapping[Any, Any]:
    match owner:
        case Variable():
            return {}
        case list():
            return dict(enumerate(owner))
        case dict():
            return owner
        case Template():
            return _named_within(owner.variable_scope, owner.made)
        case Optimizer():
            return dict(sorted((name, v) for (name, _), v in owner._non_slot_dict.items()))
        case KerasOptimizer():
            counters = {"iter": owner._iterations, "_m_cache": getattr(owner, "_product", None)}
            return counters | owner._hyper
        case KerasLayer():
            own = owner._trainable_weights + owner._non_trainable_weights
            edges: dict[str, Any] = _named_within(getattr(owner, "_scope", None), own)
            if isinstance(owner, Layer):
                return edges
            if getattr(owner, "_lists_layers", False):
                edges.update(_listed_layers(owner))
            return edges | {k: v for k, v in vars(owner).items() if k not in _BOOKKEEPING}
    return vars(owner)


def children(owner: Any) -> dict[str, Any]:
    return {str(name): child for name, child in _edges(owner).items() if is_followed(child)}


def slots(owner: Any) -> Iterator[tuple[str, Any, Variable]]:
    """For an optimizer: each slot's name, the op of the variable that it serves, and the slot."""
    for name in owner.get_slot_names() if isinstance(owner, _OPTIMIZERS) else ():
        yield from ((name, op, slot) for op, slot in owner._slots[name].items())


def _escaped(name: str) -> str:
    return name.replace(".", "..").replace("/", ".S")


def describe(root: Any) -> tuple[Any, dict[str, Variable]]:
    """The TrackableObjectGraph of all that `root` leads to, and the variables by their keys."""
    graph, objects, paths = protos.TrackableObjectGraph(), [root], [""]
    numbers = {id(root): 0}

    def number_of(item: Any, path: str) -> int:
        if numbers.setdefault(id(item), len(objects)) == len(objects):
            objects.append(item)
            paths.append(path)
        return numbers[id(item)]

    for owner, path in zip(objects, paths):  # Both grow, so each gets its shortest path.
        node = graph.nodes.add()
        for name, child in children(owner).items():
            number = number_of(child, f"{path}{_escaped(name)}/")
            node.children.add(local_name=name, node_id=number)
    primaries = {item.op: numbers[id(item)] for item in objects if isinstance(item, Variable)}
    for owner, path, node in list(zip(objects, paths, graph.nodes)):
        for name, op, slot in slots(owner):
            if op in primaries and id(slot) not in numbers:
                place = f"{paths[primaries[op]]}.OPTIMIZER_SLOT/{path}{_escaped(name)}/"
                node.slot_variables.add(
                    original_variable_node_id=primaries[op],
                    slot_name=name,
                    slot_variable_node_id=number_of(slot, place),
                )
                graph.nodes.add()
    keyed = {}
    for item, path, node in zip(objects, paths, graph.nodes):
        if isinstance(item, Variable):
            keyed[key := f"{path}.ATTRIBUTES/{_VALUE}"] = item
            node.attributes.add(name=_VALUE, full_name=item.op.name, checkpoint_key=key)
    return graph, keyed


def match(root: Any, graph: Any) -> dict[Variable, str]:
    """The key of each variable that has a path from `root` which the stored `graph` also has."""
    pairs, seen = [(root, 0)], {id(root)}
    for owner, number in pairs:
        stored = {edge.local_name: edge.node_id for edge in graph.nodes[number].children}
        for name, child in children(owner).items():
            if name in stored and id(child) not in seen:
                seen.add(id(child))
                pairs.append((child, stored[name]))
    numbers = {item: number for item, number in pairs if isinstance(item, Variable)}
    primaries = {variable.op: number for variable, number in numbers.items()}
    for owner, number in pairs:
        places = {
            (edge.slot_name, edge.original_variable_node_id): edge.slot_variable_node_id
            for edge in graph.nodes[number].slot_variables
        }
        for name, op, slot in slots(owner):
            if (place := (name, primaries.get(op))) in places:
                numbers[slot] = places[place]
    return {
        variable: attribute.checkpoint_key
        for variable, number in numbers.items()
        for attribute in graph.nodes[number].attributes
        if attribute.name == _VALUE
    }
