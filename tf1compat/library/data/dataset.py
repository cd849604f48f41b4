"""tf.data.Dataset."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, nest, shapes
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.dtypes import DType
from tf1compat.graph.folding import constant_value, constant_value_as_shape
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import get_default_graph, name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.library.data import file_lists, iterator, recording, specs
from tf1compat.library.data.options import Options
from tf1compat.library.data.recording import flag, integer, record, traced
from tf1compat.library.data.reordering import AUTOTUNE
from tf1compat.ops.arrays import shaping
from tf1compat.ops.control import debugging, ordering, py_func
from tf1compat.ops.io import batches
from tf1compat.ops.math import elementwise

Function = Callable[..., Any]
LARGEST = 2**63 - 1


@declare(
    differs="Elements always come in their sequential order, and `interleave` reads its "
    "inputs in one thread. A `map` without side effects runs when its result is "
    "needed, so an error in it can show later than in TensorFlow, or not at all for a "
    "skipped element, unless `ignore_errors` follows. After Ctrl-C inside `get_next`, "
    "the iterator raises AbortedError until it is initialized again. "
    "`cache(filename)` writes `filename.tfrecord`, and does not read TensorFlow's "
    "cache files. Datasets in graphs that TensorFlow saved do not run: feed the "
    "iterator's outputs."
)
class Dataset(specs.Described):
    """A sequence of nested tensors, made by a source and a chain of transformations."""

    def __init__(self, variant: Tensor, element_spec: Any, options: Options | None = None) -> None:
        self._variant_tensor, self.element_spec = variant, element_spec
        self._options = options or Options()

    def _then(self, kind: str, *inputs: Tensor, spec: Any = None, **attrs: Any) -> Dataset:
        (variant,) = record(kind, [self._variant_tensor, *inputs], **attrs)
        return Dataset(variant, self.element_spec if spec is None else spec, self._options)

    def _each_spec(self, change: Function) -> Any:
        return specs.map_structure(change, self.element_spec)

    def _spec(self) -> DatasetSpec:
        return DatasetSpec(self.element_spec)

    def __repr__(self) -> str:
        dims = repr(self._each_spec(lambda spec: str(spec.shape))).replace("'", "")
        return f"<DatasetV1Adapter shapes: {dims}, types: {self.output_types!r}>"

    def __iter__(self) -> Any:
        raise RuntimeError(
            "__iter__() is only supported when eager execution is enabled. "
            "Use make_one_shot_iterator().get_next() with a session."
        )

    # Sources

    @staticmethod
    def from_tensors(tensors: Any) -> Dataset:
        with name_scope("normalize_element"):
            tensors = specs.normalized(tensors)
        return source("Tensor", specs.encode(tensors), specs.of(tensors))

    @staticmethod
    def from_tensor_slices(tensors: Any) -> Dataset:
        with name_scope("normalize_element"):
            tensors = specs.normalized(tensors)
        whole = specs.of(tensors)
        spec = specs.map_structure(lambda leaf: leaf.unbatched(), whole)
        for leaf in specs.flatten(whole):
            leaf.shape[0].assert_is_compatible_with(specs.flatten(whole)[0].shape[0])
        return source("TensorSlice", specs.encode(tensors, by_rows=True), spec)

    @staticmethod
    def from_sparse_tensor_slices(sparse_tensor: Any) -> Dataset:
        return Dataset.from_tensor_slices(sparse_tensor).map(lambda row: tuple(row.components))

    @staticmethod
    def range(*args: Any) -> Dataset:
        if not 1 <= len(args) <= 3:
            raise ValueError(f"Invalid arguments to RangeDataset: {args}")
        bounds = (0, *args, 1) if len(args) == 1 else (*args, 1)
        inputs = list(map(integer, bounds, ("start", "stop", "step")))
        return source("Range", inputs, specs.TensorSpec([], dtypes.int64))

    @staticmethod
    def from_generator(
        generator: Function, output_types: Any, output_shapes: Any = None, args: Any = None
    ) -> Dataset:
        if not callable(generator):
            raise TypeError("`generator` must be callable.")
        spec, graph = specs.described(output_types, output_shapes), get_default_graph()

        def generate(*arguments: Any) -> Iterator[Any]:
            return (_as_element(spec, value) for value in generator(*arguments))

        inputs = [convert_to_tensor(value, name="args") for value in args or ()]
        with graph.counted_as(3):
            return source("Generator", inputs, spec, token=py_func.remember(graph, generate))

    @staticmethod
    def list_files(file_pattern: Any, shuffle: bool | None = None, seed: Any = None) -> Dataset:
        with name_scope("list_files"):
            with get_default_graph().counted_as(22 if shuffle in (None, True) else 16):
                pattern = convert_to_tensor(file_pattern, dtypes.string, "file_pattern")
                names = file_lists.matching_files(pattern)
                count = shaping.size(names, out_type=dtypes.int64)
                check = debugging.Assert(count > 0, ["No files matched pattern:", pattern])
                with get_default_graph().control_dependencies([check]):
                    found = Dataset.from_tensor_slices(ordering.identity(names))
                size = elementwise.maximum(count, 1)
            return found.shuffle(size, seed) if shuffle in (None, True) else found

    @staticmethod
    def zip(datasets: Any) -> Dataset:
        parts = specs.flatten(datasets)
        if not all(isinstance(part, Dataset) for part in parts):
            raise TypeError(
                "The argument to `Dataset.zip()` must be a nested structure of datasets. "
                "Nested structures do not support Python lists; please use a tuple instead."
            )
        spec = specs.map_structure(specs.get_structure, datasets)
        return parts[0]._then("Zip", *(part._variant_tensor for part in parts[1:]), spec=spec)

    # Order

    def repeat(self, count: Any = None) -> Dataset:
        return self._then("Repeat", integer(count, "count", -1))

    def shuffle(
        self, buffer_size: Any, seed: Any = None, reshuffle_each_iteration: bool | None = None
    ) -> Dataset:
        inputs = integer(buffer_size, "buffer_size"), *recording.seeds(seed)
        return self._then("Shuffle", *inputs, reshuffle=reshuffle_each_iteration in (None, True))

    def take(self, count: Any) -> Dataset:
        return self._then("Take", integer(count, "count"))

    def skip(self, count: Any) -> Dataset:
        return self._then("Skip", integer(count, "count"))

    def shard(self, num_shards: Any, index: Any) -> Dataset:
        return self._then("Shard", integer(num_shards, "num_shards"), integer(index, "index"))

    def concatenate(self, dataset: Dataset) -> Dataset:
        spec = specs.common(self.element_spec, dataset.element_spec)
        return self._then("Concatenate", dataset._variant_tensor, spec=spec)

    def enumerate(self, start: Any = 0) -> Dataset:
        return Dataset.zip((Dataset.range(start, LARGEST), self))

    def cache(self, filename: Any = "") -> Dataset:
        return self._then("Cache", convert_to_tensor(filename, dtypes.string, "filename"))

    def prefetch(self, buffer_size: Any) -> Dataset:
        return self._then("Prefetch", integer(buffer_size, "buffer_size", AUTOTUNE))

    # Groups

    def batch(self, batch_size: Any, drop_remainder: Any = False) -> Dataset:
        size, drop = integer(batch_size, "batch_size"), flag(drop_remainder)
        spec = self._each_spec(lambda leaf: leaf.batched(_fixed_size(size, drop)))
        return self._then("Batch", size, drop, spec=spec)

    def padded_batch(
        self,
        batch_size: Any,
        padded_shapes: Any,
        padding_values: Any = None,
        drop_remainder: Any = False,
    ) -> Dataset:
        leaves = specs.flatten(self.element_spec)
        if any(type(leaf) is not specs.TensorSpec for leaf in leaves):
            raise TypeError("Batching of padded sparse tensors is not currently supported")
        if padding_values is None:
            padding_values = self._each_spec(lambda leaf: _zero(leaf.dtype))
        size, drop = integer(batch_size, "batch_size"), flag(drop_remainder)
        sizes = map(_padded_shape, leaves, nest.flatten_up_to(self.element_spec, padded_shapes))
        fillers = map(_filler, leaves, nest.flatten_up_to(self.element_spec, padding_values))
        padding = [tensor for pair in zip(sizes, fillers) for tensor in pair]
        batched = [
            leaf.with_dims(constant_value_as_shape(vector).sizes).batched(_fixed_size(size, drop))
            for leaf, vector in zip(leaves, padding[0::2])
        ]
        spec = specs.pack_sequence_as(self.element_spec, batched)
        return self._then("PaddedBatch", size, drop, *padding, spec=spec)

    def unbatch(self) -> Dataset:
        whole, spec = self, self._each_spec(lambda leaf: leaf.unbatched())
        if specs.SparseTensorSpec in map(type, specs.flatten(spec)):
            boxing = traced(lambda *element: element, self.element_spec, by_rows=True)
            whole = self._then("Map", function=boxing.block)
        return whole._then("Unbatch", spec=spec)

    def window(
        self, size: Any, shift: Any = None, stride: Any = 1, drop_remainder: Any = False
    ) -> Dataset:
        inputs = integer(size, "size"), integer(shift, "shift", size), integer(stride, "stride")
        spec = self._each_spec(DatasetSpec)
        return self._then("Window", *inputs, flag(drop_remainder), spec=spec)

    # Functions

    def map(self, map_func: Function, num_parallel_calls: Any = None) -> Dataset:
        found, calls = traced(map_func, self.element_spec), num_parallel_calls
        inputs = [] if calls is None else [convert_to_tensor(calls, name="num_parallel_calls")]
        return self._then("Map", *inputs, spec=found.spec, function=found.block)

    def filter(self, predicate: Function) -> Dataset:
        block = recording.traced_scalar(predicate, self.element_spec, dtypes.bool, "predicate")
        return self._then("Filter", function=block)

    map_with_legacy_function, filter_with_legacy_function = map, filter

    def flat_map(self, map_func: Function) -> Dataset:
        found = traced_dataset(map_func, self.element_spec)
        return self._then("FlatMap", spec=found.spec.element_spec, function=found.block)

    def interleave(
        self,
        map_func: Function,
        cycle_length: Any = AUTOTUNE,
        block_length: Any = 1,
        num_parallel_calls: Any = None,
    ) -> Dataset:
        found = traced_dataset(map_func, self.element_spec)
        inputs = integer(cycle_length, "cycle_length"), integer(block_length, "block_length")
        get_default_graph().op_count += num_parallel_calls is not None
        return self._then("Interleave", *inputs, spec=found.spec.element_spec, function=found.block)

    def reduce(self, initial_state: Any, reduce_func: Function) -> Any:
        initial = specs.normalized(initial_state)
        found, spec = recording.traced_with_state(
            reduce_func, specs.of(initial), self.element_spec, lambda state: state
        )
        inputs, types = [self._variant_tensor, *specs.encode(initial)], specs.carried_types(spec)
        return specs.decode(spec, record("Reduce", inputs, types, function=found.block))

    def apply(self, transformation_func: Function) -> Dataset:
        dataset = transformation_func(self)
        if not isinstance(dataset, Dataset):
            raise TypeError(f"`transformation_func` must return a Dataset. Got {dataset}.")
        return dataset

    def options(self) -> Options:
        return copy.deepcopy(self._options)

    def with_options(self, options: Options) -> Dataset:
        return Dataset(self._variant_tensor, self.element_spec, self._options.merge(options))

    # Iterators

    def _optimized(self) -> Dataset:
        return self._then("Optimize") if self._options.fuses_shuffle_and_repeat() else self

    def make_one_shot_iterator(self) -> iterator.Iterator:
        return iterator.make_one_shot_iterator(self)

    def make_initializable_iterator(self, shared_name: str | None = None) -> iterator.Iterator:
        return iterator.make_initializable_iterator(self, shared_name)


class DatasetSpec(specs.TensorSpec):
    """The type of an element that is itself a dataset."""

    value_type = Dataset

    def __init__(self, element_spec: Any, dataset_shape: Any = ()) -> None:
        super().__init__(dataset_shape, dtypes.variant)
        self.element_spec = element_spec

    def with_dims(self, dims: Dims) -> DatasetSpec:
        if dims != ():
            raise NotImplementedError("Batching and unbatching of nested datasets.")
        return self

    def encode(self, value: Any, by_rows: bool = False) -> Tensor:
        return value._variant_tensor

    def decode(self, tensor: Tensor) -> Dataset:
        return Dataset(tensor, self.element_spec)


def source(kind: str, inputs: Sequence[Tensor], spec: Any, **attrs: Any) -> Dataset:
    return Dataset(record(kind, inputs, **attrs)[0], spec)


def traced_dataset(function: Function, spec: Any) -> recording.Traced:
    found = traced(function, spec)
    if not isinstance(found.spec, DatasetSpec):
        raise TypeError(f"The function must return a `Dataset` object. Got {found.spec}")
    return found


def _fixed_size(size: Tensor, drop: Tensor) -> int | None:
    return constant_value(size) if constant_value(drop) else None


def _zero(dtype: DType) -> Any:
    return np.array(batches.zero(dtype.numpy), dtype.numpy)


def _padded_shape(leaf: specs.TensorSpec, shape: Any) -> Tensor:
    sizes = shape.as_list() if isinstance(shape, shapes.TensorShape) else shape
    if isinstance(sizes, Tensor) or any(isinstance(size, Tensor) for size in nest.flatten(sizes)):
        vector = elementwise.cast(convert_to_tensor(sizes), dtypes.int64)
    else:
        sizes = map(shapes.dimension_value, [None] if sizes is None else nest.flatten(sizes))
        vector = constant([-1 if size is None else size for size in sizes], dtypes.int64)
    wanted = constant_value_as_shape(vector).sizes
    if leaf.dims is not None and wanted is not None:
        pairs = [pair for pair in zip(wanted, leaf.dims) if None not in pair]
        if len(wanted) != len(leaf.dims) or any(size < need for size, need in pairs):
            raise ValueError(
                f"The padded shape {shapes.TensorShape(wanted)} is not compatible with the "
                f"corresponding input component shape {leaf.shape}."
            )
    return vector


def _filler(leaf: specs.TensorSpec, value: Any) -> Tensor:
    tensor = convert_to_tensor(value, name="padding_value")
    if tensor.rank:
        raise ValueError(f"Padding value should be a scalar, but is not: {tensor}")
    if tensor.dtype.base_dtype is not leaf.dtype:
        raise TypeError(f"Padding value tensor ({tensor}) does not match output type: {leaf.dtype}")
    return tensor


def _as_element(spec: Any, value: Any) -> list[np.ndarray]:
    """What a generator yielded, as arrays of the types that were promised."""
    leaves = specs.flatten(spec)
    try:
        parts = nest.flatten_up_to(spec, value)
    except (TypeError, ValueError):
        raise TypeError(
            "`generator` yielded an element that did not match the expected structure. "
            f"The expected structure was {spec}, but the yielded element was {value!r:.200}."
        ) from None
    arrays = [py_func.as_array(part, leaf.dtype.numpy) for part, leaf in zip(parts, leaves)]
    for array, leaf in zip(arrays, leaves):
        if not shapes.compatible(array.shape, leaf.dims):
            raise ValueError(
                f"`generator` yielded an element of shape {array.shape} where an element of "
                f"shape {leaf.shape} was expected."
            )
    return arrays
