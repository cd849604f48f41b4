"""The default graph and session, and the functions that act on the default graph."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph.graph import Graph, defaults

_global_graph: list[Graph] = []


class GraphKeys:
    """The names of the standard collections."""

    GLOBAL_VARIABLES = VARIABLES = "variables"
    LOCAL_VARIABLES = "local_variables"
    METRIC_VARIABLES = "metric_variables"
    MODEL_VARIABLES = "model_variables"
    TRAINABLE_VARIABLES = "trainable_variables"
    TRAINABLE_RESOURCE_VARIABLES = "trainable_resource_variables"
    MOVING_AVERAGE_VARIABLES = "moving_average_variables"
    CONCATENATED_VARIABLES = "concatenated_variables"
    SUMMARIES = "summaries"
    QUEUE_RUNNERS = "queue_runners"
    TABLE_INITIALIZERS = "table_initializer"
    ASSET_FILEPATHS = "asset_filepaths"
    REGULARIZATION_LOSSES = "regularization_losses"
    SAVERS = "savers"
    WEIGHTS = "weights"
    BIASES = "biases"
    ACTIVATIONS = "activations"
    UPDATE_OPS = "update_ops"
    LOSSES = "losses"
    SAVEABLE_OBJECTS = "saveable_objects"
    RESOURCES = "resources"
    LOCAL_RESOURCES = "local_resources"
    INIT_OP = "init_op"
    LOCAL_INIT_OP = "local_init_op"
    READY_OP = "ready_op"
    READY_FOR_LOCAL_INIT_OP = "ready_for_local_init_op"
    SUMMARY_OP = "summary_op"
    GLOBAL_STEP = "global_step"
    EVAL_STEP = "eval_step"
    TRAIN_OP = "train_op"
    COND_CONTEXT = "cond_context"
    WHILE_CONTEXT = "while_context"


def get_default_graph() -> Graph:
    """The graph that new ops go to in this thread."""
    if defaults.graphs:
        return defaults.graphs[-1]
    if not _global_graph:
        _global_graph.append(Graph())
    return _global_graph[0]


def reset_default_graph() -> None:
    """Replaces the global graph with an empty one."""
    if defaults.graphs:
        raise AssertionError("Do not use tf.reset_default_graph() to clear nested graphs.")
    _global_graph.clear()


def get_default_session() -> Any:
    """The innermost session entered in this thread, or None."""
    return defaults.sessions[-1] if defaults.sessions else None


def graph_of(values: Iterable[Any]) -> Graph:
    """The graph of the first value that belongs to one, or else the default graph."""
    for value in values:
        if isinstance(value, list | tuple) and value:
            value = value[0]
        if isinstance(graph := getattr(value, "graph", None), Graph):
            return graph
    return get_default_graph()


class name_scope:
    """Gives the scope's full name, ending in a slash. An op given that name takes the scope's."""

    def __init__(
        self, name: str | None, default_name: str | None = None, values: Iterable[Any] | None = None
    ) -> None:
        self.name, self._values = default_name if name is None else name, values

    def __enter__(self) -> str:
        graph = graph_of(self._values or ())
        with ExitStack() as stack:
            stack.enter_context(graph.as_default())
            scope = stack.enter_context(graph.name_scope(self.name))
            self._entered = stack.pop_all()
        return scope

    def __exit__(self, *failure: Any) -> None:
        self._entered.__exit__(*failure)


@contextmanager
def init_scope() -> Iterator[None]:
    """Step out of control flow and control dependencies."""
    with get_default_graph().control_dependencies(None):
        yield


def get_name_scope() -> str:
    """The prefix that the names of new ops get."""
    return get_default_graph().get_name_scope()


def control_dependencies(control_inputs: Iterable[Any] | None) -> Any:
    """A context whose ops run after the given ones. None clears those around it."""
    return get_default_graph().control_dependencies(control_inputs)


@declare(differs="Ops remember the device that they were given, but JAX places the work.")
def device(device_name_or_function: Any) -> Any:
    """A context whose ops record this device."""
    return get_default_graph().device(device_name_or_function)


def colocate_with(op: Any, ignore_existing: bool = False) -> Any:
    """A context whose ops record the device of `op`."""
    return get_default_graph().colocate_with(op, ignore_existing)


def container(container_name: str) -> Any:
    """A context whose variables and queues belong to the named container."""
    return get_default_graph().container(container_name)


def add_to_collection(name: Any, value: Any) -> None:
    """Appends a value to a collection of the default graph."""
    get_default_graph().add_to_collection(name, value)


def add_to_collections(names: Any, value: Any) -> None:
    """Appends a value to each of several collections."""
    get_default_graph().add_to_collections(names, value)


def get_collection(key: Any, scope: str | None = None) -> list[Any]:
    """A copy of a collection, or of the items whose names start with a match of `scope`."""
    return get_default_graph().get_collection(key, scope)


def get_collection_ref(key: Any) -> list[Any]:
    """The collection's own list, which may be changed."""
    return get_default_graph().get_collection_ref(key)


def executing_eagerly() -> bool:
    """False: ops always go to a graph."""
    return False


def keep_graph_mode() -> None:
    """Stands for the switches that turn TensorFlow 2's behaviour off. Here it is never on."""


@declare(lacks="eager execution", instead="Use tf.Session, or write the eager code in plain JAX.")
def enable_eager_execution(*_: Any, **__: Any) -> None:
    """Refuses to leave graph mode."""


def under_scope(name: str, scope: str | None) -> str:
    return f"{scope.rstrip('/')}/{name}" if scope else name


def within_scope(name: str, scope: str | None) -> str:
    return name.removeprefix(scope).lstrip("/") if scope else name
