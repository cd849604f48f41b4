"""The table that `Model.summary` prints."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from tf1compat.graph import nest
from tf1compat.library.keras.engine import history
from tf1compat.library.keras.network import InputLayer, needs


def _size(weights: list[Any]) -> int:
    return sum(weight.shape.num_elements() for weight in weights)


def _shape(layer: Any) -> Any:
    if not layer._calls:
        return "?"
    shapes = [layer.get_output_shape_at(index) for index in range(len(layer._calls))]
    if any(shape != shapes[0] for shape in shapes):
        return "multiple"
    return shapes[:1] if isinstance(layer, InputLayer) else shapes[0]


def _sources(model: Any) -> dict[Any, list[str]]:
    """For each layer, where its inputs come from."""
    found: dict[Any, list[str]] = {}
    for call in model._network.calls if model._network else ():
        for x in needs(call):
            maker = history().makers[x]
            place = maker.layer._calls.index(maker), nest.flatten(maker.outputs).index(x)
            found.setdefault(call.layer, []).append("{}[{}][{}]".format(maker.layer.name, *place))
    return found


def lines(model: Any, line_length: Any, positions: Any) -> Iterator[str]:
    total, trained, sources = model.count_params(), _size(model.trainable_weights), _sources(model)
    links = [link for each in sources.values() for link in each]
    is_chain = len(set(links)) == len(links) == len(sources)
    width = line_length or (65 if is_chain else 98)
    positions = positions or ((0.45, 0.85, 1) if is_chain else (0.33, 0.55, 0.67, 1))
    sizes = np.diff([0, *(int(width * p) if p <= 1 else p for p in positions)])[: 4 - is_chain]

    def row(*cells: Any) -> str:
        return "".join(str(cell)[: n - 1].ljust(n) for cell, n in zip(cells, sizes))

    yield from (f'Model: "{model.name}"', "_" * width)
    yield row("Layer (type)", "Output Shape", "Param #", "Connected to")
    for index, layer in enumerate(model.layers):
        first, *others = sources.get(layer, [""])
        yield ("_" if index else "=") * width
        label = f"{layer.name} ({type(layer).__name__})"
        yield row(label, _shape(layer), _size(layer.weights), first)
        yield from (row("", "", "", other) for other in others)
    yield from ("=" * width, f"Total params: {total:,}", f"Trainable params: {trained:,}")
    yield from (f"Non-trainable params: {total - trained:,}", "_" * width)
