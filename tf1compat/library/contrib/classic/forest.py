"""Random forests that grow as batches arrive (extremely randomized trees).

A leaf takes one candidate split from each of its first examples, counts what falls on either
side, and after `split_after_samples` examples keeps the best. The trees are variables, so a Saver
keeps them. The work is data-dependent indexing, so it runs on the host.
"""

from __future__ import annotations

import collections
import dataclasses
import math
from typing import Any, Self

import numpy as np

from tf1compat.declarations import declare
from tf1compat.graph import dtypes
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.library.variables.variable import Variable
from tf1compat.ops.arrays import gathering, shaping, sources
from tf1compat.ops.control import ordering
from tf1compat.ops.control.py_func import py_func
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.reductions import reduce_mean, reduce_sum
from tf1compat.ops.nn.normalization import moments


class ForestHParams:
    """The size of a random forest, and how its trees grow."""

    @declare(ignores="max_fertile_nodes", refuses="feature_bagging_fraction others")
    def __init__(
        self,
        num_trees: int = 100,
        max_nodes: int = 10000,
        bagging_fraction: float = 1.0,
        num_splits_to_consider: int = 0,
        feature_bagging_fraction: float = 1.0,
        max_fertile_nodes: int = 0,
        split_after_samples: int = 250,
        *,
        num_classes: int,
        num_features: int,
        regression: bool = False,
        base_random_seed: int = 0,
        **others: Any,
    ) -> None:
        self.num_trees, self.max_nodes, self.regression = num_trees, max_nodes, regression
        self.num_classes, self.num_features = num_classes, num_features
        self.num_splits_to_consider, self.base_random_seed = (
            num_splits_to_consider,
            base_random_seed,
        )
        self.bagging_fraction, self.split_after_samples = bagging_fraction, split_after_samples

    def values(self) -> dict[str, Any]:
        return vars(self)

    def fill(self) -> Self:
        usual = min(max(10, math.isqrt(self.num_features)), 1000)
        self.num_splits_to_consider = self.num_splits_to_consider or usual
        return self


def _leaves(x: Any, children: Any, features: Any, thresholds: Any) -> Any:
    """Each example's leaf in each tree. `children` has the first of two, or 0 for a leaf."""
    trees, rows = np.arange(len(children))[:, None], np.arange(len(x))
    nodes = np.zeros((len(children), len(x)), np.int32)
    while (left := children[trees, nodes]).any():
        goes_right = x[rows, features[trees, nodes]] > thresholds[trees, nodes]
        nodes = np.where(left > 0, left + goes_right, nodes)
    return nodes


@dataclasses.dataclass
class _Candidates:
    """A leaf's possible splits. A tally is a count, then the sum of the targets."""

    features: list[int] = dataclasses.field(default_factory=list)
    thresholds: list[float] = dataclasses.field(default_factory=list)
    left: Any = 0
    total: Any = 0
    seen: int = 0

    def add(self, x: Any, tallies: Any, wanted: int, generator: np.random.Generator) -> None:
        self.seen, used = self.seen + len(x), wanted - len(self.features)
        for row in x[:used]:
            self.features.append(int(generator.integers(len(row))))
            self.thresholds.append(row[self.features[-1]])
        if len(x) > used:
            self.left += (x[used:, self.features] <= self.thresholds).T @ tallies[used:]
            self.total += tallies[used:].sum(0)

    def best(self) -> tuple[int, Any] | None:
        """The split with the least squared error, which for classes is Gini's, and its tallies."""
        if not np.ndim(self.left):
            return None
        sides = np.stack([self.left, self.total - self.left], 1)
        counts = sides[..., 0]
        purity = (np.square(sides[..., 1:]).sum(2) / np.maximum(counts, 1)).sum(1)
        index = int(np.where(counts.all(1), purity, -1).argmax())
        return (index, sides[index]) if counts[index].all() else None


@declare(
    differs="It draws other candidate splits than TensorFlow's, and keeps its trees in "
    "variables of its own, so TensorFlow's checkpoints of it do not restore. Its "
    "input is one dense matrix."
)
class RandomForestGraphs:
    """Builds the ops that train a random forest and predict with it."""

    @declare(ignores="training", refuses="others")
    def __init__(self, params: ForestHParams, *, training: bool = True, **others: Any) -> None:
        self.params, shape = params.fill(), [params.num_trees, params.max_nodes]
        parts = {"children": dtypes.int32, "features": dtypes.int32, "thresholds": dtypes.float32}
        self._splits = [
            Variable(sources.zeros(shape, dtype), False, name=f"forest/{name}")
            for name, dtype in parts.items()
        ]
        tallies = sources.zeros([*shape, 1 + params.num_classes])
        self._tallies = Variable(tallies, False, name="forest/tallies")
        self._candidates: dict[Any, _Candidates] = collections.defaultdict(_Candidates)
        self._generator = np.random.default_rng(params.base_random_seed or None)

    @declare(refuses="others")
    def training_graph(self, input_data: Any, input_labels: Any, **others: Any) -> Operation:
        width, variables = self.params.num_classes, [self._tallies, *self._splits]
        if not self.params.regression:
            input_labels = gathering.one_hot(el.to_int32(input_labels), width)
        targets = shaping.reshape(el.to_float(input_labels), [-1, width])
        inputs = [
            el.to_float(input_data),
            shaping.pad(targets, [[0, 0], [1, 0]], constant_values=1),
        ]
        grown = py_func(self._grow, inputs + variables, [v.dtype.base_dtype for v in variables])
        return ordering.group(*map(Variable.assign, variables, grown), name="train")

    def _grow(self, x: Any, added: Any, tallies: Any, *splits: Any) -> list[Any]:
        params, (children, features, thresholds) = self.params, splits
        if not tallies[:, 0, 0].any():  # The variables have just been initialized.
            self._candidates.clear()
        for tree, leaves in enumerate(_leaves(x, *splits)):
            leaves[self._generator.random(len(x)) >= params.bagging_fraction] = -1
            np.add.at(tallies[tree], leaves[leaves >= 0], added[leaves >= 0])
            for leaf in np.unique(leaves[leaves >= 0]):
                free = 1 + 2 * np.count_nonzero(children[tree])
                if free + 2 > params.max_nodes:
                    break
                rows, found = leaves == leaf, self._candidates[tree, leaf]
                found.add(x[rows], added[rows], params.num_splits_to_consider, self._generator)
                if found.seen < params.split_after_samples:
                    continue
                del self._candidates[tree, leaf]
                if best := found.best():
                    index, tallies[tree, free : free + 2] = best
                    children[tree, leaf], features[tree, leaf] = free, found.features[index]
                    thresholds[tree, leaf] = found.thresholds[index]
        return [tallies, *splits]

    def inference_graph(self, input_data: Any) -> tuple[Tensor, Tensor, Tensor]:
        """The trees' mean answer, no paths, and the variance between the trees."""
        leaves = py_func(_leaves, [el.to_float(input_data), *self._splits], dtypes.int32, False)
        leaves.set_shape([self.params.num_trees, None])
        tallies = gathering.gather(self._tallies, leaves, batch_dims=1)
        mean, variance = moments(el.div_no_nan(tallies[..., 1:], tallies[..., :1]), [0])
        paths = sources.zeros([0, self.params.num_trees], dtypes.string)
        return ordering.identity(mean, "probabilities"), paths, variance

    def average_size(self) -> Tensor:
        return reduce_mean(1 + 2 * reduce_sum(el.to_float(self._splits[0] > 0), 1))

    def training_loss(self, features: Any, labels: Any, name: str = "training_loss") -> Tensor:
        return el.negative(self.average_size(), name)

    validation_loss = training_loss

    def feature_importances(self) -> Tensor:
        """Each feature's share of the splits."""
        children, features, _ = self._splits
        uses = el.to_float(children > 0)
        counts = gathering.unsorted_segment_sum(uses, features, self.params.num_features)
        return counts / reduce_sum(counts)
