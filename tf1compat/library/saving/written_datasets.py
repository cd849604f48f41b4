"""The spellings of our datasets' ops, by the table that pipelines.py reads them with."""

from __future__ import annotations

from typing import Any

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply
from tf1compat.graph.dtypes import DType
from tf1compat.graph.nodes import Operation, Tensor, ancestors
from tf1compat.graph.signatures import signature_of
from tf1compat.library.saving.pipelines import FUNCTIONS, STREAMS
from tf1compat.library.saving.spellings import Function, spells

_READERS = ("TextLine", "TFRecord", "FixedLengthRecord")
# The first that the table lists for each kind. Datasets of datasets have no spelling.
_OP_TYPES = {recipe.split()[0]: op_type for op_type, recipe in reversed(STREAMS.items())}
for _kind in "Optimize", "Window", "GroupByWindow", "GroupByReducer":
    del _OP_TYPES[_kind]
_BUFFER_BYTES = 1 << 18


def _components(dataset: Tensor) -> list[DType]:
    """The types of an element's tensors."""
    op = dataset.op
    kind, given = op.type.removesuffix("Stream"), op.inputs[: op.attrs.get("leading", 1)]
    if kind in ("Tensor", "TensorSlice"):
        return [tensor.dtype.base_dtype for tensor in given]
    if kind in ("Range", "Random", *_READERS):
        return [dtypes.string if kind in _READERS else dtypes.int64]
    if kind in ("Map", "Scan"):
        results = op.attrs["function"].results[len(given) - 1 if kind == "Scan" else 0 :]
        return [tensor.dtype.base_dtype for tensor in results]
    if kind in ("FlatMap", "Interleave"):
        return _components(op.attrs["function"].results[0])
    if kind == "Zip":
        return [dtype for part in given for dtype in _components(part)]
    return _components(given[kind == "DirectedInterleave"]) if given else []


def _described(kinds: list[DType]) -> dict[str, Any]:
    return {"output_types": kinds, "output_shapes": [None] * len(kinds)}


@spells(" ".join(f"{kind}Stream" for kind in _OP_TYPES))
def _stream(op: Operation, *inputs: Tensor) -> Any:
    kind, count = op.type.removesuffix("Stream"), op.attrs["leading"]
    op_type, leading = _OP_TYPES[kind], list(inputs[:count])
    signature, names = signature_of(op_type), STREAMS[op_type].split()[1:]
    assert signature
    given: dict[str, Any] = {"other_arguments": inputs[count:], "buffer_size": _BUFFER_BYTES}
    given |= dict(zip(names, leading))
    if any(arg.repeat for arg in signature.inputs if arg.name == names[-1]):
        given[names[-1]] = leading[len(names) - 1 :]
    if kind == "PaddedBatch":
        given["padded_shapes"], given["padding_values"] = leading[3::2], leading[4::2]
    is_dataset = kind not in ("Reduce", "SingleElement")
    attrs = _described(_components(op.outputs[0]) if is_dataset else [t.dtype for t in op.outputs])
    attrs["reshuffle_each_iteration"] = op.attrs.get("reshuffle")
    for name in FUNCTIONS.keys() & signature.attrs.keys():
        attrs[name] = Function.of(op.attrs[FUNCTIONS[name]], op.inputs[count:], "dataset_function")
    attrs = {name: value for name, value in attrs.items() if name in signature.attrs}

    def build() -> Any:
        return apply(op_type, *(given[arg.name] for arg in signature.inputs), **attrs)

    if kind not in _READERS:
        return build()
    # TensorFlow's readers take names and no dataset, so a function opens each file.
    params = [
        apply("Placeholder", dtype=t) for t in (dtypes.string, *(x.dtype for x in leading[1:]))
    ]
    given |= dict(zip(names, params))
    reader = build()
    ops = [other for other in ancestors([reader.op]) if other.type != "Placeholder"]
    opener = Function("read_file", params, [], ops, [reader])
    return apply("FlatMapDataset", leading[0], leading[1:], f=opener, **_described([dtypes.string]))


@spells("OptimizeStream")
def _optimize(op: Operation, dataset: Tensor) -> Tensor:
    kinds = _described(_components(op.inputs[0]))
    return apply("OptimizeDataset", dataset, ["shuffle_and_repeat_fusion"], **kinds)


@spells("LazyIterator")
def _one_shot_iterator(op: Operation) -> Tensor:
    attrs, last = dict(op.attrs), op.attrs["dataset"]
    del attrs["dataset"]
    factory = Function("make_dataset", [], [], ancestors([last]), last.outputs)
    return apply("OneShotIterator", dataset_factory=factory, **attrs)
