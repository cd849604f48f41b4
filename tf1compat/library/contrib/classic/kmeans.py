"""k-means clustering, as a graph and as an estimator."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.errors import unsupported
from tf1compat.graph import dtypes, nest
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import control_dependencies
from tf1compat.library.columns.models import input_layer
from tf1compat.library.estimator.estimator import Estimator
from tf1compat.library.estimator.specs import EstimatorSpec, ModeKeys
from tf1compat.library.metrics.means import mean
from tf1compat.library.monitoring.protocol import SessionRunHook
from tf1compat.library.train.global_step import get_global_step
from tf1compat.library.variables.variable import Variable
from tf1compat.ops.arrays import joining, masking, shaping, sources
from tf1compat.ops.arrays.gathering import gather
from tf1compat.ops.control import ordering
from tf1compat.ops.control.branches import cond
from tf1compat.ops.control.py_func import py_func
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.math.products import matmul
from tf1compat.ops.math.reductions import argmin, reduce_sum
from tf1compat.ops.math.segments import unsorted_segment_sum
from tf1compat.ops.nn.normalization import l2_normalize
from tf1compat.ops.randomness import random
from tf1compat.ops.variables import state

SQUARED_EUCLIDEAN_DISTANCE, COSINE_DISTANCE = "squared_euclidean", "cosine"
RANDOM_INIT, KMEANS_PLUS_PLUS_INIT = "random", "kmeans_plus_plus"


def _spread_out(seed: int | None, retries: int, points: Any, count: Any) -> Any:
    """k-means++: each center is the best of a few points, drawn by distance from the others."""
    if count > len(points):
        raise ValueError(f"Expected num_to_sample = {count} to be at most {len(points)} points.")
    generator = np.random.default_rng(seed)
    tries = 1 + (retries if retries >= 0 else 2 + int(np.log(count)))
    chosen = [generator.integers(len(points))]
    nearest = np.square(points - points[chosen[0]], dtype=float).sum(1)
    while len(chosen) < count:
        odds = nearest / nearest.sum() if nearest.any() else None
        drawn = generator.choice(len(points), tries, p=odds)
        after = {i: np.minimum(nearest, np.square(points - points[i]).sum(1)) for i in drawn}
        best, nearest = min(after.items(), key=lambda item: item[1].sum())
        chosen.append(best)
    return points[chosen]


class KMeans:
    """Builds the ops that assign points to clusters and move the centers."""

    @declare(ignores="kmc2_chain_length")
    def __init__(
        self,
        inputs: Any,
        num_clusters: Any,
        initial_clusters: Any = RANDOM_INIT,
        distance_metric: str = SQUARED_EUCLIDEAN_DISTANCE,
        use_mini_batch: bool = False,
        mini_batch_steps_per_iteration: int = 1,
        random_seed: int | None = 0,
        kmeans_plus_plus_num_retries: int = 2,
        kmc2_chain_length: int = 200,
    ) -> None:
        method = initial_clusters if isinstance(initial_clusters, str) else None
        if method == "kmc2":
            raise unsupported("initial_clusters='kmc2'", "Use 'kmeans_plus_plus'.")
        if method not in (None, RANDOM_INIT, KMEANS_PLUS_PLUS_INIT):
            raise ValueError(f"Unsupported initialization algorithm '{method}'")
        if distance_metric not in (SQUARED_EUCLIDEAN_DISTANCE, COSINE_DISTANCE):
            raise ValueError(f"Unsupported distance metric '{distance_metric}'")
        self._inputs, self._count = inputs if isinstance(inputs, list) else [inputs], num_clusters
        self._first, self._method = initial_clusters, method
        self._cosine, self._mini_batch = distance_metric == COSINE_DISTANCE, use_mini_batch
        self._period = int(mini_batch_steps_per_iteration) if use_mini_batch else 1
        self._seed, self._retries = random_seed, kmeans_plus_plus_num_retries

    def training_graph(self) -> tuple[Any, ...]:
        """All distances, the nearest center and its distance; whether it has begun; init; step."""
        centers = Variable([], name="clusters", validate_shape=False)
        ready = Variable(False, name="initialized")
        shards = [self._scaled(convert_to_tensor(shard)) for shard in self._inputs]
        distances, nearest, scores = zip(*(self._assign(x, self._scaled(centers)) for x in shards))
        points, moving = joining.concat(shards, 0), centers
        if self._period > 1:
            moving = Variable([], name="clusters_updated", validate_shape=False)
        if self._mini_batch:
            step = self._nudge(points, centers, moving)
        else:
            sums, sizes = self._totals(points, centers)
            means = sums / (el.to_float(sizes)[:, None] + 1e-6)
            step = state.assign(centers, self._scaled(means), validate_shape=False)
        start = cond(ready, ready.value, lambda: self._start(points, centers, moving, ready))
        return distances, nearest, scores, ready, start, step

    def _scaled(self, rows: Any) -> Any:
        return l2_normalize(rows, 1) if self._cosine else rows

    def _assign(self, points: Tensor, centers: Any) -> tuple[Tensor, Tensor, Tensor]:
        products = matmul(points, centers, transpose_b=True)
        squares = reduce_sum(el.square(points), 1)[:, None] + reduce_sum(el.square(centers), 1)
        gaps = squares - 2 * products
        nearest = argmin(gaps, 1)
        least = reduce_sum(el.square(points - gather(centers, nearest)), 1)
        return (1 - products, nearest, least / 2) if self._cosine else (gaps, nearest, least)

    def _totals(self, points: Tensor, centers: Any) -> tuple[Tensor, Tensor]:
        """The sum and the number of each center's points."""
        ids = self._assign(points, self._scaled(centers))[1]
        sizes = unsorted_segment_sum(sources.ones_like(ids), ids, self._count)
        return unsorted_segment_sum(points, ids, self._count), sizes

    def _nudge(self, points: Tensor, centers: Variable, moving: Variable) -> Any:
        """Keep `moving` at the running mean of its points, and publish it once a period."""
        prior, synced = constant(int(self._period == 1), dtypes.int64), []
        if self._period > 1:
            left = Variable(self._period, dtype=dtypes.int64, name="update_in_steps")
        seen: Any = Variable(sources.fill([self._count], prior))
        shown: Any = centers
        before = seen
        if self._period > 1:
            due = left <= 0
            before = masking.where(due, sources.zeros_like(seen), seen)
            shown = masking.where(due, self._scaled(moving), centers)
            waiting = masking.where(due, constant(self._period, dtypes.int64), left) - 1
            synced = [state.assign(centers, shown, validate_shape=False), left.assign(waiting)]
        sums, sizes = self._totals(points, shown)
        totals = before + sizes
        pull = sums - el.to_float(sizes)[:, None] * moving
        change = el.div_no_nan(pull, el.to_float(totals)[:, None])
        return ordering.group(*synced, moving.assign_add(change), seen.assign(totals))

    def _start(self, points: Tensor, centers: Variable, moving: Variable, ready: Variable) -> Any:
        """Add centers from this batch. A small batch may leave some for the next call."""
        kept = shaping.reshape(centers, [-1, shaping.shape(points)[1]])
        fresh = self._scaled(self._choose(points, self._count - shaping.shape(kept)[0]))
        grown = joining.concat([kept, fresh], 0)
        writes = [
            state.assign(v, grown, validate_shape=False) for v in dict.fromkeys([centers, moving])
        ]
        with control_dependencies(writes):
            return ordering.identity(ready.assign(shaping.shape(grown)[0] >= self._count))

    def _choose(self, points: Tensor, count: Tensor) -> Tensor:
        if self._method == KMEANS_PLUS_PLUS_INIT:
            choose = functools.partial(_spread_out, self._seed, self._retries)
            return py_func(choose, [points, count], points.dtype)
        if self._method is None:
            given = self._first(self._inputs, count) if callable(self._first) else self._first
            return el.cast(given, points.dtype)
        size = shaping.shape(points, out_type=dtypes.int64)[0]
        drawn = random.random_uniform([count], 0, size, dtypes.int64, self._seed)
        return cond(size <= el.to_int64(count), lambda: points, lambda: gather(points, drawn))


class _Starter(SessionRunHook):
    def __init__(self, ready: Variable, start: Tensor) -> None:
        self._ready, self._start = ready, start

    def after_create_session(self, session: Any, coord: Any) -> None:
        while not session.run(self._ready):
            session.run(self._start)


class KMeansClustering(Estimator):
    """An estimator that finds the centers of clusters."""

    SQUARED_EUCLIDEAN_DISTANCE, COSINE_DISTANCE = SQUARED_EUCLIDEAN_DISTANCE, COSINE_DISTANCE
    RANDOM_INIT, KMEANS_PLUS_PLUS_INIT = RANDOM_INIT, KMEANS_PLUS_PLUS_INIT
    SCORE, CLUSTER_INDEX, ALL_DISTANCES = "score", "cluster_index", "all_distances"

    @declare(refuses="relative_tolerance")
    def __init__(
        self,
        num_clusters: int,
        model_dir: Any = None,
        initial_clusters: Any = RANDOM_INIT,
        distance_metric: str = SQUARED_EUCLIDEAN_DISTANCE,
        random_seed: int | None = 0,
        use_mini_batch: bool = True,
        mini_batch_steps_per_iteration: int = 1,
        kmeans_plus_plus_num_retries: int = 2,
        relative_tolerance: float | None = None,
        config: Any = None,
        feature_columns: Any = None,
    ) -> None:
        how = initial_clusters, distance_metric, use_mini_batch, mini_batch_steps_per_iteration

        def model_fn(features: Any, mode: str) -> EstimatorSpec:
            if feature_columns:
                features = input_layer(features, feature_columns)
            points = joining.concat(nest.flatten(features), 1)
            model = KMeans(points, num_clusters, *how, random_seed, kmeans_plus_plus_num_retries)
            (distances,), (nearest,), (scores,), ready, start, step = model.training_graph()
            found = {self.ALL_DISTANCES: distances, self.CLUSTER_INDEX: nearest}
            if mode == ModeKeys.PREDICT:
                return EstimatorSpec(mode, found)
            loss = reduce_sum(scores)
            step = ordering.group(step, state.assign_add(get_global_step(), 1))
            metrics, hooks = {self.SCORE: mean(loss)}, [_Starter(ready, start)]
            return EstimatorSpec(mode, found, loss, step, metrics, training_hooks=hooks)

        super().__init__(model_fn, model_dir, config)

    def cluster_centers(self) -> Any:
        return self.get_variable_value("clusters")

    def predict_cluster_index(self, input_fn: Any) -> Iterator[Any]:
        return (row[self.CLUSTER_INDEX] for row in self.predict(input_fn))

    def transform(self, input_fn: Any) -> Iterator[Any]:
        return (row[self.ALL_DISTANCES] for row in self.predict(input_fn))

    def score(self, input_fn: Any) -> Any:
        return self.evaluate(input_fn, steps=1)[self.SCORE]
