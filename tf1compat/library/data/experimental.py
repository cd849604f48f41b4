"""tf.data.experimental and tf.contrib.data. Most of them return a function for `Dataset.apply`."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, nest, shapes
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.scopes import get_default_graph
from tf1compat.library.data import recording, specs
from tf1compat.library.data.dataset import LARGEST, Dataset, DatasetSpec, source, traced_dataset
from tf1compat.library.data.recording import traced, traced_scalar
from tf1compat.ops.arrays import grids
from tf1compat.ops.io import parsing
from tf1compat.ops.math import elementwise, reductions
from tf1compat.ops.math.elementwise import cast

Function = Callable[..., Any]
Transformation = Callable[[Dataset], Dataset]
_KEY = specs.TensorSpec([], dtypes.int64)


def _deferred(transform: Function) -> Callable[..., Transformation]:
    """Turns transform(dataset, ...) into a function of the other arguments, for `apply`."""

    @functools.wraps(transform)
    def bind(*arguments: Any, **options: Any) -> Transformation:
        return lambda dataset: transform(dataset, *arguments, **options)

    others = list(inspect.signature(transform).parameters.values())[1:]
    bind.__signature__ = inspect.Signature(others)  # type: ignore[attr-defined]
    return bind


def unbatch() -> Transformation:
    """Splits each element along its first axis."""
    return lambda dataset: dataset.unbatch()


def enumerate_dataset(start: Any = 0) -> Transformation:
    """Pairs each element with its position."""
    return lambda dataset: dataset.enumerate(start)


def batch_and_drop_remainder(batch_size: Any) -> Transformation:
    """Batches, without a last one that is smaller."""
    return lambda dataset: dataset.batch(batch_size, True)


def padded_batch_and_drop_remainder(
    batch_size: Any, padded_shapes: Any, padding_values: Any = None
) -> Transformation:
    """Padded batches, without a last one that is smaller."""
    return lambda dataset: dataset.padded_batch(batch_size, padded_shapes, padding_values, True)


@_deferred
def map_and_batch(
    dataset: Dataset,
    map_func: Function,
    batch_size: Any,
    num_parallel_batches: Any = None,
    drop_remainder: Any = False,
    num_parallel_calls: Any = None,
) -> Dataset:
    """`map`, then `batch`."""
    if num_parallel_batches is not None and num_parallel_calls is not None:
        raise ValueError("`num_parallel_batches` and `num_parallel_calls` are mutually exclusive.")
    with get_default_graph().counted_as(4):
        calls = -1 if num_parallel_calls is None else num_parallel_calls
        return dataset.map(map_func, calls).batch(batch_size, drop_remainder)


@_deferred
@declare(ignores="sloppy buffer_output_elements prefetch_input_elements")
def parallel_interleave(
    dataset: Dataset,
    map_func: Function,
    cycle_length: Any,
    block_length: Any = 1,
    sloppy: Any = False,
    buffer_output_elements: Any = None,
    prefetch_input_elements: Any = None,
) -> Dataset:
    """Takes elements in turn from the datasets that `map_func` makes."""
    with get_default_graph().counted_as(6):
        return dataset.interleave(map_func, cycle_length, block_length)


@_deferred
def shuffle_and_repeat(
    dataset: Dataset, buffer_size: Any, count: Any = None, seed: Any = None
) -> Dataset:
    """Repeats the dataset, in a new order each time."""
    size, epochs = recording.integer(buffer_size, "size"), recording.integer(count, "count", -1)
    return dataset._then("ShuffleAndRepeat", size, *recording.seeds(seed), epochs)


@_deferred
@declare(ignores="device")
def prefetch_to_device(dataset: Dataset, device: Any, buffer_size: Any = None) -> Dataset:
    """`prefetch`. JAX places the data."""
    return dataset.prefetch(buffer_size)


@_deferred
@declare(ignores="target_device source_device")
def copy_to_device(dataset: Dataset, target_device: Any, source_device: Any = "/cpu:0") -> Dataset:
    """Leaves the dataset as it is, since JAX places the data."""
    return dataset  # The step that uses an element puts it on its device.


@_deferred
def ignore_errors(dataset: Dataset) -> Dataset:
    """Skips the elements that raise an error."""
    return dataset._then("IgnoreErrors")


@_deferred
def unique(dataset: Dataset) -> Dataset:
    """Skips the elements that have come before."""
    if dataset.output_types not in (dtypes.int32, dtypes.int64, dtypes.string):
        raise TypeError("unique() only supports inputs with a single int32, int64 or string part.")
    return dataset._then("Unique")


@_deferred
def take_while(dataset: Dataset, predicate: Function) -> Dataset:
    """Ends before the first element that fails the predicate."""
    block = traced_scalar(predicate, dataset.element_spec, dtypes.bool, "predicate")
    return dataset._then("TakeWhile", function=block)


@_deferred
def scan(dataset: Dataset, initial_state: Any, scan_func: Function) -> Dataset:
    """A `map` that carries a state from one element to the next."""

    def new_state(spec: Any) -> Any:
        if not isinstance(spec, tuple) or len(spec) != 2:
            raise TypeError("The scan function must return a pair: the new state and the output.")
        return spec[0]

    initial = specs.normalized(initial_state)
    found, _ = recording.traced_with_state(
        scan_func, specs.of(initial), dataset.element_spec, new_state
    )
    return dataset._then("Scan", *specs.encode(initial), spec=found.spec[1], function=found.block)


@_deferred
def sliding_window_batch(
    dataset: Dataset,
    window_size: Any,
    stride: Any = None,
    window_shift: Any = None,
    window_stride: Any = 1,
) -> Dataset:
    """Batches of neighbouring elements, which may overlap."""

    def batch(*parts: Any) -> Dataset:
        windows = specs.pack_sequence_as(dataset.element_spec, specs.flatten(parts))
        return Dataset.zip(windows).batch(window_size)

    shift = stride or window_shift or 1
    return dataset.window(window_size, shift, window_stride, True).flat_map(batch)


@_deferred
def assert_element_shape(dataset: Dataset, expected_shapes: Any) -> Dataset:
    """Checks the shapes of the elements, and makes them known."""

    def check(*element: Any) -> Any:
        pairs = zip(specs.flatten(element), nest.flatten_up_to(spec, expected_shapes))
        return specs.pack_sequence_as(spec, [grids.ensure_shape(*pair) for pair in pairs])

    spec = dataset.element_spec
    return dataset.map(check)


@_deferred
@declare(ignores="num_parallel_calls")
def parse_example_dataset(dataset: Dataset, features: Any, num_parallel_calls: Any = 1) -> Dataset:
    """Parses each batch of serialized Examples into a dict."""
    return dataset.map(lambda batch: parsing.parse_example(batch, features))


def _key(key_func: Function, spec: Any) -> Any:
    def key(*element: Any) -> Any:
        return convert_to_tensor(key_func(*element), dtypes.int64)

    return traced_scalar(key, spec, dtypes.int64, "key_func")


@_deferred
def group_by_window(
    dataset: Dataset,
    key_func: Function,
    reduce_func: Function,
    window_size: Any = None,
    window_size_func: Function | None = None,
) -> Dataset:
    """Collects elements by key, and passes each full window to `reduce_func`."""
    if (window_size is None) == (window_size_func is None):
        raise ValueError("Must pass either window_size or window_size_func.")
    key = _key(key_func, dataset.element_spec)
    size = _key(window_size_func or (lambda key: window_size), _KEY)
    found = traced_dataset(reduce_func, (_KEY, DatasetSpec(dataset.element_spec)))
    spec = found.spec.element_spec
    return dataset._then("GroupByWindow", spec=spec, key=key, size=size, reduce=found.block)


class Reducer(NamedTuple):
    init_func: Function
    reduce_func: Function
    finalize_func: Function


@_deferred
def group_by_reducer(dataset: Dataset, key_func: Function, reducer: Reducer) -> Dataset:
    """Folds the elements of each key into one."""
    start = traced(reducer.init_func, _KEY)
    step, state = recording.traced_with_state(
        reducer.reduce_func, start.spec, dataset.element_spec, lambda state: state
    )
    finish = traced(reducer.finalize_func, state)
    functions = {"start": start.block, "reduce": step.block, "finish": finish.block}
    key = _key(key_func, dataset.element_spec)
    return dataset._then("GroupByReducer", spec=finish.spec, key=key, **functions)


@_deferred
def bucket_by_sequence_length(
    dataset: Dataset,
    element_length_func: Function,
    bucket_boundaries: Sequence[int],
    bucket_batch_sizes: Sequence[int],
    padded_shapes: Any = None,
    padding_values: Any = None,
    pad_to_bucket_boundary: bool = False,
    no_padding: bool = False,
    drop_remainder: bool = False,
) -> Dataset:
    """Padded batches of elements with similar lengths."""
    if len(bucket_batch_sizes) != len(bucket_boundaries) + 1:
        raise ValueError("len(bucket_batch_sizes) must equal len(bucket_boundaries) + 1")

    def bucket_of(*element: Any) -> Any:
        length = cast(convert_to_tensor(element_length_func(*element)), dtypes.int64)
        reached = constant(bucket_boundaries, dtypes.int64) <= length
        return reductions.reduce_sum(cast(reached, dtypes.int64))

    def size_of(bucket: Any) -> Any:
        return constant(bucket_batch_sizes, dtypes.int64)[bucket]

    def batch(bucket: Any, window: Dataset) -> Dataset:
        if no_padding:
            return window.batch(size_of(bucket), drop_remainder)
        wanted = window.output_shapes if padded_shapes is None else padded_shapes
        if pad_to_bucket_boundary:
            longest = constant(bucket_boundaries, dtypes.int64)[bucket] - 1
            wanted = nest.map_structure_up_to(
                window.element_spec,
                lambda shape: [longest if n is None else n for n in shapes.as_dims(shape) or ()],
                wanted,
            )
        return window.padded_batch(size_of(bucket), wanted, padding_values, drop_remainder)

    return dataset.apply(group_by_window(bucket_of, batch, window_size_func=size_of))


def get_single_element(dataset: Dataset) -> Any:
    """The only element of a dataset, as tensors."""
    types = specs.carried_types(dataset.element_spec)
    tensors = recording.record("SingleElement", [dataset._variant_tensor], types)
    return specs.decode(dataset.element_spec, tensors)


def reduce_dataset(dataset: Dataset, reducer: Reducer) -> Any:
    """Folds a whole dataset into one value with a Reducer."""
    return reducer.finalize_func(
        dataset.reduce(reducer.init_func(np.int64(0)), reducer.reduce_func)
    )


def Counter(start: Any = 0, step: Any = 1, dtype: Any = dtypes.int64) -> Dataset:
    """An endless arithmetic sequence."""
    first, gap = convert_to_tensor(start, dtype, "start"), convert_to_tensor(step, dtype, "step")
    return Dataset.range(LARGEST).map(lambda index: first + cast(index, dtype) * gap)


def RandomDataset(seed: Any = None) -> Dataset:
    """An endless sequence of random integers."""
    return source("Random", recording.seeds(seed), _KEY)


def choose_from_datasets(datasets: Sequence[Dataset], choice_dataset: Dataset) -> Dataset:
    """Takes each element from the dataset that the next choice names."""
    if not _KEY.is_compatible_with(choice_dataset.element_spec):
        raise TypeError("`choice_dataset` must be a dataset of scalar `tf.int64` tensors.")
    spec = functools.reduce(specs.common, map(specs.get_structure, datasets))
    inputs = (dataset._variant_tensor for dataset in datasets)
    return choice_dataset._then("DirectedInterleave", *inputs, spec=spec)


@declare(differs="With a seed it is repeatable, in another order.")
def sample_from_datasets(
    datasets: Sequence[Dataset], weights: Any = None, seed: Any = None
) -> Dataset:
    """Takes each element from a dataset chosen at random."""

    def choose(word: Any, weights: Any) -> Any:
        totals = reductions.cumsum(cast(weights, dtypes.float64))
        point = cast(word, dtypes.float64) / 2**32 * totals[-1]
        return reductions.reduce_sum(cast(elementwise.less_equal(totals, point), dtypes.int64))

    if not isinstance(weights, Dataset):
        vector = convert_to_tensor([1.0] * len(datasets) if weights is None else weights)
        if not vector.shape.is_compatible_with([len(datasets)]):
            raise ValueError("`weights` must be a vector of length `len(datasets)`.")
        weights = Dataset.from_tensors(vector).repeat()
    return choose_from_datasets(datasets, Dataset.zip((RandomDataset(seed), weights)).map(choose))
