"""tf.contrib.predictor: one signature of a SavedModel, as a function from arrays to arrays."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tf1compat.graph.graph import Graph
from tf1compat.library.saving import saved_model, signatures
from tf1compat.runtime.session import Session


@dataclass(eq=False)
class Predictor:
    graph: Graph
    session: Session
    feed_tensors: dict[str, Any]
    fetch_tensors: dict[str, Any]

    def __call__(self, input_dict: Mapping[str, Any]) -> dict[str, Any]:
        if unknown := input_dict.keys() - self.feed_tensors.keys():
            raise ValueError(
                f"Got unexpected keys in input_dict: {unknown}\nexpected: {set(self.feed_tensors)}"
            )
        feeds = {self.feed_tensors[key]: x for key, x in input_dict.items() if x is not None}
        return self.session.run(self.fetch_tensors, feeds)


def from_saved_model(
    export_dir: Any,
    signature_def_key: str | None = None,
    signature_def: Any = None,
    input_names: Mapping[str, str] | None = None,
    output_names: Mapping[str, str] | None = None,
    tags: str | None = None,
    graph: Graph | None = None,
    config: Any = None,
) -> Predictor:
    """A function that runs one signature of a SavedModel on a dict of arrays."""
    session = Session(graph=graph or Graph(), config=config)
    meta = saved_model.load(session, (tags or saved_model.SERVING).split(","), export_dir)
    if input_names is not None and output_names is not None:
        sides = (
            {k: {"name": n} for k, n in names.items()} for names in (input_names, output_names)
        )
        signature_def = signatures.build_signature_def(*sides)
    elif signature_def is None:
        key = signature_def_key or signatures.DEFAULT_SERVING_SIGNATURE_DEF_KEY
        if key not in meta.signature_def:
            raise ValueError(f"No SignatureDef has the key {key!r}: {sorted(meta.signature_def)}")
        signature_def = meta.signature_def[key]
    feeds, fetches = (
        {k: signatures.get_tensor_from_tensor_info(info, session.graph) for k, info in side.items()}
        for side in (signature_def.inputs, signature_def.outputs)
    )
    return Predictor(session.graph, session, feeds, fetches)
