"""tf.parse_example and its kin, and the descriptions of features that they take."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.ops.arrays import (
    joining,
    shaping,
)
from tf1compat.ops.io import (
    batches,
    examples,  # noqa: F401 (the kernels)
)
from tf1compat.ops.sparsity.sparse import SparseTensor
from tf1compat.ops.sparsity.sparse_layout import sparse_reorder


class VarLenFeature(NamedTuple):
    """A feature of any length, parsed as a sparse tensor."""

    dtype: Any


class FixedLenFeature(NamedTuple):
    """A feature of one known shape, parsed as a dense tensor."""

    shape: Any
    dtype: Any
    default_value: Any = None


class FixedLenSequenceFeature(NamedTuple):
    """Any number of steps of one known shape, padded to a dense tensor."""

    shape: Any
    dtype: Any
    allow_missing: bool = False
    default_value: Any = None


class SparseFeature(NamedTuple):
    """A sparse tensor whose indices and values are separate features."""

    index_key: Any
    value_key: str
    dtype: Any
    size: Any
    already_sorted: bool = False


_KINDS = VarLenFeature, FixedLenFeature, FixedLenSequenceFeature, SparseFeature
Features = Mapping[str, Any]


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


class _Request:
    """Features, sorted into the sparse and the dense ones that a parser takes."""

    def __init__(self, features: Features | None, kinds: Any = _KINDS) -> None:
        self.features = dict(sorted((features or {}).items()))
        self.sparse: dict[str, Any] = {}
        self.dense: dict[str, Any] = {}
        for key, feature in self.features.items():
            if not isinstance(feature, kinds):
                raise ValueError(f"Invalid feature {key}:{feature}.")
            if dtypes.as_dtype(feature.dtype).name not in ("float32", "int64", "string"):
                raise TypeError(
                    f"Feature {key} has DataType {dtypes.as_dtype(feature.dtype).name} "
                    "not in list of allowed values: float32, int64, string"
                )
            if isinstance(feature, SparseFeature):
                self.sparse |= dict.fromkeys(_as_list(feature.index_key), dtypes.int64)
                self.sparse[feature.value_key] = feature.dtype
            elif isinstance(feature, VarLenFeature):
                self.sparse[key] = feature.dtype
            elif shapes.is_full(shapes.as_dims(feature.shape)):
                self.dense[key] = feature
            elif feature.shape is None:
                raise ValueError(f"Missing shape for feature {key}.")
            else:
                raise ValueError(f"All dimensions of shape for feature {key} need to be known.")

    def dims(self, with_length: bool = True) -> list[Any]:
        return [
            (None,) * (with_length and isinstance(feature, FixedLenSequenceFeature))
            + (shapes.as_dims(feature.shape) or ())
            for feature in self.dense.values()
        ]

    def defaults(self) -> list[Tensor]:
        return list(itertools.starmap(_default, self.dense.items()))

    def results(self, outputs: Iterator[Tensor]) -> dict[str, Any]:
        parts = [list(itertools.islice(outputs, len(self.sparse))) for _ in range(3)]
        found = dict(zip(self.sparse, map(SparseTensor, *parts))) | dict(zip(self.dense, outputs))
        return {
            key: _merged(feature, found) if isinstance(feature, SparseFeature) else found[key]
            for key, feature in self.features.items()
        }


def _default(key: str, feature: Any) -> Tensor:
    value, dtype = feature.default_value, dtypes.as_dtype(feature.dtype)
    if isinstance(feature, FixedLenSequenceFeature):
        if not feature.allow_missing:
            raise ValueError(
                f"Unsupported: FixedLenSequenceFeature requires allow_missing to be True: {key}"
            )
        filler = batches.zero(dtype.numpy) if value is None else value
        return shaping.reshape(convert_to_tensor(filler, dtype, "padding"), [])
    if value is None:
        return convert_to_tensor(np.empty(0, dtype.numpy), dtype)
    dims = np.array(shapes.as_dims(feature.shape), np.int32)
    return shaping.reshape(convert_to_tensor(value, dtype, "default"), dims)


def _merged(feature: SparseFeature, found: dict[str, Any]) -> SparseTensor:
    """The values, at the places that other features list."""
    values = found[feature.value_key]
    places = [shaping.expand_dims(found[key].values, 1) for key in _as_list(feature.index_key)]
    indices = joining.concat([values.indices[:, :-1], *places], 1)
    shape = joining.concat([values.dense_shape[:-1], _as_list(feature.size)], 0)
    result = SparseTensor(indices, values.values, shape)
    return result if feature.already_sorted else sparse_reorder(result)


def _required(features: Features) -> _Request:
    if not features:
        raise ValueError("Missing features.")
    return _Request(features)


def parse_example(
    serialized: TensorLike, features: Features, name: Any = None, example_names: Any = None
) -> dict[str, Any]:
    """A tensor for each feature in a batch of serialized Examples."""
    wanted = _required(features)
    with name_scope(name, "ParseExample", [serialized]):
        outputs = apply(
            "ParseExample",
            serialized,
            [] if example_names is None else example_names,
            list(wanted.sparse),
            list(wanted.dense),
            wanted.defaults(),
            sparse_types=wanted.sparse.values(),
            dense_shapes=wanted.dims(),
        )
        return wanted.results(iter(outputs))


@declare(ignores="example_names")
def parse_single_example(
    serialized: TensorLike, features: Features, name: Any = None, example_names: Any = None
) -> dict[str, Any]:
    """A tensor for each feature in one serialized Example."""
    wanted = _required(features)
    with name_scope(name, "ParseSingleExample", [serialized]):
        outputs = apply(
            "ParseSingleExample",
            convert_to_tensor(serialized, name="serialized"),
            wanted.defaults(),
            num_sparse=len(wanted.sparse),
            sparse_keys=wanted.sparse,
            dense_keys=wanted.dense,
            sparse_types=wanted.sparse.values(),
            dense_shapes=wanted.dims(),
        )
        return wanted.results(iter(outputs))


class _SequenceRequest:
    def __init__(self, context_features: Any, sequence_features: Any) -> None:
        if not (context_features or sequence_features):
            raise ValueError("Missing features.")
        self.context = context = _Request(context_features, (VarLenFeature, FixedLenFeature))
        self.lists = lists = _Request(sequence_features, (VarLenFeature, FixedLenSequenceFeature))
        self.optional = [key for key, feature in lists.dense.items() if feature.allow_missing]
        self.keys = {
            "context_sparse": list(context.sparse),
            "context_dense": list(context.dense),
            "feature_list_sparse": list(lists.sparse),
            "feature_list_dense": list(lists.dense),
        }
        self.attrs: dict[str, Any] = {
            "context_sparse_types": context.sparse.values(),
            "context_dense_shapes": context.dims(),
            "feature_list_sparse_types": lists.sparse.values(),
            "feature_list_dense_types": [feature.dtype for feature in lists.dense.values()],
            "feature_list_dense_shapes": lists.dims(with_length=False),
        }


def parse_single_sequence_example(
    serialized: TensorLike,
    context_features: Features | None = None,
    sequence_features: Features | None = None,
    example_name: Any = None,
    name: str | None = None,
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The context and the feature lists of one serialized SequenceExample."""
    wanted = _SequenceRequest(context_features, sequence_features)
    with name_scope(name, "ParseSingleSequenceExample", [serialized]):
        label = "" if example_name is None else example_name
        inputs = serialized, wanted.optional, *wanted.keys.values(), wanted.context.defaults()
        outputs = iter(apply("ParseSingleSequenceExample", *inputs, label, **wanted.attrs))
        return wanted.context.results(outputs), wanted.lists.results(outputs)


def parse_sequence_example(
    serialized: TensorLike,
    context_features: Features | None = None,
    sequence_features: Features | None = None,
    example_names: Any = None,
    name: str | None = None,
) -> tuple[dict[str, Any], dict[str, Any], dict[str, Tensor]]:
    """The context, feature lists and lengths of a batch of SequenceExamples."""
    wanted = _SequenceRequest(context_features, sequence_features)
    attrs = {**wanted.attrs, "feature_list_dense_missing_assumed_empty": wanted.optional}
    for kind, keys in wanted.keys.items():
        attrs |= {f"{kind}_keys": keys, f"N{kind}": len(keys)}
    with name_scope(name, "ParseSequenceExample", [serialized]):
        inputs = serialized, [] if example_names is None else example_names
        outputs = iter(apply("ParseSequenceExample", *inputs, wanted.context.defaults(), **attrs))
        found = wanted.context.results(outputs), wanted.lists.results(outputs)
        return *found, dict(zip(wanted.lists.dense, outputs))
