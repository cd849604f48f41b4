"""One combination of fetches and fed tensors, planned once and run many times."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from tf1compat.graph import nest, shapes, values
from tf1compat.graph.build import is_tensor
from tf1compat.graph.fetching import conversion_for
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Operation, Tensor
from tf1compat.runtime.evaluator import Env
from tf1compat.runtime.host import HostRun, Stages
from tf1compat.runtime.plan import Plan
from tf1compat.runtime.results import as_result

Builder = Callable[[list[Any]], Any]


def fetch_key(fetches: Any) -> Any:
    """Equal for fetches of the same structure, types and leaves."""
    kind = type(fetches)
    if kind is Tensor or kind is Operation:
        return fetches
    if isinstance(fetches, (list, tuple)):
        return kind, *map(fetch_key, fetches)
    if isinstance(fetches, Mapping):
        return kind, tuple(fetches), *map(fetch_key, fetches.values())
    return kind if kind.__hash__ is None else fetches


class Request:
    """Fetches and feed keys as the graph's elements, and the way back to the user's structure."""

    def __init__(self, graph: Graph, fetches: Any, feed_keys: Iterable[Any]) -> None:
        self.graph = graph
        self.fetched: list[Tensor] = []
        self.targets: list[Operation] = []
        self.fed: list[Tensor] = []
        self.feeders = [self._feeder(key) for key in feed_keys]
        self.build_result = self._builder(fetches)

    def environment(self, feeds: Iterable[Any]) -> Env:
        env: Env = {}
        for feed, value in zip(self.feeders, feeds):
            feed(env, value)
        return env

    def results(self, run: HostRun, plan: Plan, env: Env) -> Any:
        found = [as_result(env[t] if t in env else run.value(t, plan, env)) for t in self.fetched]
        return self.build_result(found)

    def _builder(self, fetch: Any) -> Builder:
        """Note what `fetch` needs. Returns what builds its result from the fetched values."""
        if isinstance(fetch, Mapping):  # Its keys need no order.
            keys, items = list(fetch), self._builder(list(fetch.values()))
            like = (fetch.default_factory,) if isinstance(fetch, defaultdict) else ()
            mapping: Any = type(fetch)
            return lambda found: mapping(*like, zip(keys, items(found)))
        if isinstance(fetch, list | tuple):
            parts, kind = [self._builder(child) for child in nest.children(fetch)], type(fetch)
            if kind is list or kind is tuple:
                return lambda found: kind([part(found) for part in parts])
            like = nest.rebuild(fetch, parts)
            return lambda found: nest.rebuild(like, [part(found) for part in parts])
        if conversion := conversion_for(fetch):
            tensors, combine = conversion.fetch(fetch)
            values = self._builder(list(tensors))
            return lambda found: combine(values(found))
        if hasattr(fetch, "components"):
            components = self._builder(list(fetch.components))
            return lambda found: fetch.to_value(components(found))
        element = self._fetched_element(fetch)
        if isinstance(element, Operation):
            self.targets.append(element)
            return lambda found: None
        index = len(self.fetched)
        self.fetched.append(element)
        if element in self.fed and not element.dtype.on_host:  # It comes back as it was fed.
            return lambda found: np.asanyarray(found[index])
        return lambda found: found[index]

    def _fetched_element(self, fetch: Any) -> Tensor | Operation:
        try:
            element = self.graph.as_graph_element(fetch)
        except TypeError:
            raise TypeError(
                f"Fetch argument {fetch!r} has invalid type {type(fetch)!r}, "
                "must be a string or Tensor."
            ) from None
        except (KeyError, ValueError) as error:
            message = f"Fetch argument {fetch!r} cannot be interpreted as a Tensor. ({error})"
            raise ValueError(message) from None
        if not self.graph.is_fetchable(element):
            raise ValueError(f"Operation {element.name!r} has been marked as not fetchable.")
        return element

    def _feeder(self, key: Any) -> Callable[[Env, Any], None]:
        if hasattr(key, "components"):
            parts = self._feeder(tuple(key.components))
            return lambda env, value: parts(env, tuple(value)[: len(key.components)])
        if isinstance(key, tuple):
            feeders = [self._feeder(child) for child in key]

            def feed_each(env: Env, value: Any) -> None:
                if len(value) != len(feeders):
                    raise ValueError(
                        f"Could not flatten dictionary: {key} needs {len(key)} values."
                    )
                for feed, item in zip(feeders, value):
                    feed(env, item)

            return feed_each
        try:
            tensor = self.graph.as_graph_element(key, allow_operation=False)
        except (TypeError, KeyError, ValueError) as error:
            raise TypeError(f"Cannot interpret feed_dict key as Tensor: {error}") from None
        if not self.graph.is_feedable(tensor):
            raise ValueError(f"Tensor {tensor} may not be fed.")
        self.fed.append(tensor)
        return _tensor_feeder(tensor)


class Call(Request):
    def __init__(self, graph: Graph, fetches: Any, feed_keys: Iterable[Any]) -> None:
        super().__init__(graph, fetches, feed_keys)
        self.plan = Plan(self.fetched, self.targets, self.fed)
        self.stages = Stages(self.plan)

    def __call__(self, run: HostRun, feeds: Iterable[Any]) -> Any:
        env = self.environment(feeds)
        if self.plan.handovers:
            with run.unfinished:
                self.stages.run(run, env)
        else:
            self.stages.run(run, env)
        return self.results(run, self.plan, env)


def _tensor_feeder(tensor: Tensor) -> Callable[[Env, Any], None]:
    dtype, is_text, accepted = tensor.dtype.numpy, tensor.dtype.on_host, None

    def feed(env: Env, value: Any) -> None:
        nonlocal accepted
        if type(value) is not np.ndarray or value.dtype != dtype or is_text:
            value = _as_feed(value, dtype)
        if (value.shape, tensor.dims) != accepted:
            if not shapes.compatible(value.shape, tensor.dims):
                raise ValueError(
                    f"Cannot feed value of shape {value.shape} for Tensor {tensor.name!r}, "
                    f"which has shape '{tensor.shape}'"
                )
            accepted = value.shape, tensor.dims
        env[tensor] = value

    return feed


def _as_feed(value: Any, dtype: np.dtype[Any]) -> np.ndarray:
    if is_tensor(value):
        raise TypeError(
            f"The value of a feed cannot be a tf.Tensor object, but got {value!r}. "
            "Feed a number, a string, a list or a NumPy array."
        )
    try:
        return values.strings(value) if dtype.kind == "O" else np.asarray(value, dtype)
    except OverflowError:
        raise TypeError(f"The fed value {value!r:.80} does not fit the type {dtype}.") from None
