"""The tf.data ops of an imported graph, as the ops that our datasets record."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, Any

import numpy as np

from tf1compat.errors import UnimplementedError
from tf1compat.graph import dtypes
from tf1compat.graph.dtypes import as_dtype
from tf1compat.graph.registry import define
from tf1compat.graph.signatures import signature_of
from tf1compat.library.saving.drafts import Body, Draft, Port

if TYPE_CHECKING:
    from tf1compat.library.saving.functional import Expander

# For each of TensorFlow's op types, the kind of our op and the inputs that it takes.
# The inputs that are left out only tune the speed.
STREAMS = {
    "TensorDataset": "Tensor components",
    "TensorSliceDataset": "TensorSlice components",
    "RangeDataset": "Range start stop step",
    "RandomDataset": "Random seed seed2",
    "TextLineDataset": "TextLine filenames compression_type",
    "TFRecordDataset": "TFRecord filenames compression_type",
    "FixedLengthRecordDatasetV2": (
        "FixedLengthRecord filenames compression_type record_bytes header_bytes footer_bytes"
    ),
    "RepeatDataset": "Repeat input_dataset count",
    "ShuffleDataset": "Shuffle input_dataset buffer_size seed seed2",
    "ShuffleAndRepeatDataset": "ShuffleAndRepeat input_dataset buffer_size seed seed2 count",
    "TakeDataset": "Take input_dataset count",
    "SkipDataset": "Skip input_dataset count",
    "ShardDataset": "Shard input_dataset num_shards index",
    "ConcatenateDataset": "Concatenate input_dataset another_dataset",
    "ZipDataset": "Zip input_datasets",
    "BatchDatasetV2": "Batch input_dataset batch_size drop_remainder",
    "PaddedBatchDatasetV2": "PaddedBatch input_dataset batch_size drop_remainder",
    "UnbatchDataset": "Unbatch input_dataset",
    "WindowDataset": "Window input_dataset size shift stride drop_remainder",
    "PrefetchDataset": "Prefetch input_dataset buffer_size",
    "CacheDataset": "Cache input_dataset filename",
    "IgnoreErrorsDataset": "IgnoreErrors input_dataset",
    "UniqueDataset": "Unique input_dataset",
    "DirectedInterleaveDataset": "DirectedInterleave selector_input_dataset data_input_datasets",
    "OptimizeDataset": "Optimize input_dataset",
    "MapDataset": "Map input_dataset",
    "ParallelMapDataset": "Map input_dataset num_parallel_calls",
    "MapAndBatchDataset": "Map input_dataset",
    "FilterDataset": "Filter input_dataset",
    "TakeWhileDataset": "TakeWhile input_dataset",
    "FlatMapDataset": "FlatMap input_dataset",
    "InterleaveDataset": "Interleave input_dataset cycle_length block_length",
    "ParallelInterleaveDataset": "Interleave input_dataset cycle_length block_length",
    "ParallelInterleaveDatasetV2": "Interleave input_dataset cycle_length block_length",
    "ScanDataset": "Scan input_dataset initial_state",
    "ReduceDataset": "Reduce input_dataset initial_state",
    "DatasetToSingleElement": "SingleElement dataset",
    "GroupByWindowDataset": "GroupByWindow input_dataset",
    "GroupByReducerDataset": "GroupByReducer input_dataset",
}
# Our attribute for each that names a function.
FUNCTIONS = {
    "f": "function",
    "predicate": "function",
    "key_func": "key",
    "window_size_func": "size",
    "init_func": "start",
    "reduce_func": "reduce",
    "finalize_func": "finish",
}
_ONLY_TUNING = ("ModelDataset", "MaxIntraOpParallelismDataset", "PrivateThreadPoolDataset")
_RENAMED = {
    "Iterator": "IteratorV2",
    "IteratorFromStringHandle": "IteratorFromStringHandleV2",
    "IteratorGetNextSync": "IteratorGetNext",
}
_ADDED_IN_V2 = {"drop_remainder": np.array(False), "compression_type": np.array(b"", object)}


def _restore_iterator(cursor: Any, state: Any) -> None:
    """Only TensorFlow can read the position, so the iterator fails until it is initialized."""
    problem = "tf1compat cannot restore an iterator's position. Run its initializer, or feed it."
    cursor.elements = itertools.repeat(UnimplementedError.of(problem))


define("DeserializeIterator", _restore_iterator, host=True, stateful=True)


def rewrite(expander: Expander, draft: Draft) -> None:
    kind = draft.type.removeprefix("Experimental")
    draft.type = _RENAMED.get(draft.type, draft.type)
    if kind in _ONLY_TUNING:
        draft.type, draft.inputs, draft.attrs = "Identity", draft.inputs[:1], {}
    elif kind == "OneShotIterator":
        factory = draft.attrs.pop("dataset_factory")
        (dataset,) = expander.call(f"{draft.name}/factory", factory, [], draft.body)
        draft.type, draft.mentioned = "LazyIterator", [dataset.draft]
        draft.attrs["dataset"] = dataset.draft
    elif recipe := STREAMS.get(kind) or STREAMS.get(f"{kind}V2"):
        _become_stream(expander, draft, *recipe.split())


def _arguments(draft: Draft) -> dict[str, list[Port]]:
    signature = signature_of(draft.type)
    assert signature
    pairs = zip(signature.inputs, signature.group(draft.inputs, draft.attrs))
    return {arg.name: given if arg.repeat else [given] for arg, given in pairs}


def _become_stream(expander: Expander, draft: Draft, kind: str, *wanted: str) -> None:
    given, attrs = _arguments(draft), {}
    for name in _ADDED_IN_V2.keys() & wanted - given.keys():
        given[name] = [expander.literal(draft, _ADDED_IN_V2[name])]
    if "filenames" in given:
        given["filenames"] = [_file_names(expander, draft, *given["filenames"])]
    inputs = [port for name in wanted for port in given[name]]
    if kind == "PaddedBatch":
        inputs += [p for pair in zip(given["padded_shapes"], given["padding_values"]) for p in pair]
    if kind == "Shuffle":
        attrs["reshuffle"] = draft.attrs["reshuffle_each_iteration"]
    for name in [name for name in FUNCTIONS if name in draft.attrs]:
        captured = given.get(f"{name}_other_arguments", given.get("other_arguments", []))
        attrs[FUNCTIONS[name]] = _function(expander, draft, name, captured)
    if draft.type.endswith("MapAndBatchDataset"):
        mapped = expander.add(draft, "MapStream", inputs, dtypes.variant, leading=1, **attrs)
        kind, inputs, attrs = "Batch", [mapped, *given["batch_size"], *given["drop_remainder"]], {}
    draft.type, draft.inputs = f"{kind}Stream", inputs
    draft.attrs = {"leading": len(inputs), **attrs}


def _file_names(expander: Expander, draft: Draft, names: Port) -> Port:
    """Our readers take a dataset of names."""
    inputs = [names, expander.literal(draft, np.array([-1], np.int32))]
    flat = expander.add(
        draft, "Reshape", inputs, dtypes.string, T=dtypes.string, Tshape=dtypes.int32
    )
    return expander.add(draft, "TensorSliceStream", [flat], dtypes.variant, leading=1)


def _function(expander: Expander, draft: Draft, attribute: str, captured: list[Port]) -> Body:
    reference, body, name = draft.attrs[attribute], Body(), f"{draft.name}/{attribute}"
    listed: list[Any] = list(expander.function(reference).signature.input_arg)
    params = [
        expander.parameter(f"{name}/args_{i}", body, as_dtype(arg.type), None)
        for i, arg in enumerate(listed[: len(listed) - len(captured)])
    ]
    body.end.inputs = expander.call(name, reference, [*params, *captured], body)
    return body
