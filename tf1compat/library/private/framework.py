"""Private functions about tensors, graphs and sessions."""

from __future__ import annotations

import os
import types
from collections.abc import Callable, Iterable
from typing import Any

from tf1compat.declarations import declare
from tf1compat.errors import refuse
from tf1compat.formats import protos
from tf1compat.formats.events import EventFile
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.folding import constant_value
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Operand, Operation, Tensor, TensorLike
from tf1compat.graph.scopes import get_default_graph, under_scope, within_scope
from tf1compat.library.contrib.graph_editor import get_forward_walk_ops
from tf1compat.library.train.optimizer import Optimizer
from tf1compat.library.variables.scope import variable_scope
from tf1compat.ops.arrays import shaping
from tf1compat.ops.control import ordering
from tf1compat.runtime.call import Request

ENABLE_CONTROL_FLOW_V2 = False
_dense_types: list[type] = [Operand]


class CompositeTensor:
    """A base for values that consist of several tensors."""


class _Tensors(type):
    def __instancecheck__(cls, x: Any) -> bool:
        return isinstance(x, Tensor) or hasattr(x, "components") or super().__instancecheck__(x)


class AnyTensor(metaclass=_Tensors):
    """Dense and sparse tensors count as its instances."""


def graph_from_inputs(op_input_list: Any, graph: Any = None) -> Any:
    """The one graph that all the inputs belong to."""
    own = (getattr(x, "graph", None) for x in op_input_list)
    graphs = {each for each in (graph, *own) if each is not None}
    if len(graphs) > 1:
        raise ValueError("The inputs must be from the same graph.")
    return graphs.pop() if graphs else get_default_graph()


def register_dense_tensor_like_type(tensor_type: type) -> None:
    """Makes `is_dense_tensor_like` accept the instances of a class."""
    _dense_types.append(tensor_type)


def is_dense_tensor_like(t: Any) -> bool:
    """Whether it is a tensor, a variable or of a class registered as one."""
    return isinstance(t, tuple(_dense_types))


def as_graph_element(obj: Any) -> Any:
    """The tensor or op that an object stands for, or None."""
    return obj._as_graph_element() if hasattr(obj, "_as_graph_element") else None


def prepend_name_scope(name: str, import_scope: str | None) -> str:
    """The name of a tensor, op or control input, moved into a scope."""
    return "^" * name.startswith("^") + under_scope(name.removeprefix("^"), import_scope)


def strip_name_scope(name: str, export_scope: str | None) -> str:
    """The name of a tensor, op or control input, moved out of a scope."""
    return "^" * name.startswith("^") + within_scope(name.removeprefix("^"), export_scope)


@declare(ignores="collection_name proto_type to_proto from_proto")
def register_proto_function(
    collection_name: str, proto_type: Any = None, to_proto: Any = None, from_proto: Any = None
) -> None:
    """Accepts a collection's converters. A meta graph leaves that collection out, and warns."""


def register_symbolic_tensor_type(cls: type) -> None:
    """Accepts a class whose instances Keras layers may pass on. Ours pass on any."""


@declare(ignores="graph")
def in_xla_context(graph: Graph) -> bool:
    """Whether `tf.xla.experimental.compile` is open, which it never is."""
    return False


@declare(ignores="graph")
def try_evaluate_constant(graph: Graph, tensor: Tensor) -> Any:
    """The tensor's value if the graph alone decides it, or else None."""
    return constant_value(tensor)


def shape_internal(
    input: TensorLike, name: str | None = None, optimize: bool = True, out_type: Any = "int32"
) -> Tensor:
    """tf.shape. Unless `optimize`, the static shape is not trusted."""
    if optimize:
        return shaping.shape(input, name, out_type)
    return apply("Shape", input, out_type=out_type, name=name)


def prevent_gradient(input: TensorLike, message: str = "", name: str | None = None) -> Tensor:
    """The same value. To ask for its gradient is an error."""

    def rule(op: Operation, gradient: Any) -> Any:
        raise LookupError(f"Gradient explicitly disabled. Reason: {message}")

    result = ordering.identity(input, name or "PreventGradient")
    result.op.gradient = rule
    return result


@declare(ignores="allow_python_preds", refuses="exclusive")
def case_helper(
    cond_fn: Callable[..., Any],
    pred_fn_pairs: Any,
    default: Any,
    exclusive: bool,
    name: str,
    allow_python_preds: bool = False,
) -> Any:
    """tf.case, built from the caller's own kind of `cond`."""
    pairs = list(pred_fn_pairs.items() if isinstance(pred_fn_pairs, dict) else pred_fn_pairs)
    if default is None:
        default = pairs.pop()[1]

    def chain(index: int) -> Any:
        if index == len(pairs):
            return default()
        return cond_fn(*pairs[index], lambda: chain(index + 1))

    return chain(0)


def pure_variable_scope(name_or_scope: Any, **options: Any) -> variable_scope:
    """A variable scope that leaves the names of ops as they are."""
    return variable_scope(name_or_scope, auxiliary_name_scope=False, **options)


def restore_v2(
    prefix: Any, tensor_names: Any, shape_and_slices: Any, dtypes: Any, name: str | None = None
) -> list[Tensor]:
    """Tensors that are read from a checkpoint."""
    return apply("RestoreV2", prefix, tensor_names, shape_and_slices, dtypes=dtypes, name=name)


@declare(ignores="targets")
def get_reachable_from_inputs(inputs: Iterable[Any], targets: Any = None) -> set[Any]:
    """The tensors and ops that are computed from some tensors, and those themselves."""
    starts = [convert_to_tensor(x) for x in inputs if isinstance(x, Operand)]
    ops = get_forward_walk_ops(starts)
    return {*starts, *ops, *(tensor for op in ops for tensor in op.outputs)}


class FetchHandler:
    """Sorts a structure of fetches into tensors and ops."""

    def __init__(self, graph: Graph, fetches: Any, feeds: Any) -> None:
        self._request = Request(graph, fetches, feeds)

    def fetches(self) -> list[Tensor]:
        return [x for x in dict.fromkeys(self._request.fetched) if x not in self._request.fed]

    def targets(self) -> list[Operation]:
        return self._request.targets


class EventsWriter:
    """Writes events to a file whose name starts with a prefix."""

    def __init__(self, file_prefix: Any) -> None:
        folder, name = os.path.split(os.fsdecode(file_prefix))
        refuse("EventsWriter, unless it ends in `events`", file_prefix=name != "events")
        self._file = EventFile(folder or ".")

    def FileName(self) -> bytes:
        return os.fsencode(self._file.path)

    def WriteEvent(self, event: Any) -> None:
        if not isinstance(event, protos.Event):
            raise TypeError(f"Expected an Event, but got {type(event)}")
        self._file.append(event)

    def Flush(self) -> bool:
        """Each event reaches the file at once."""
        return True

    Close = Flush


def get_tpu_context() -> Any:
    """That of code which no TPU rewrite has sharded, as all code is here."""
    return types.SimpleNamespace(number_of_shards=None)


class SyncReplicasOptimizer(Optimizer):
    """Raises an error when made. Libraries ask whether an optimizer is one."""

    @declare(
        lacks="tf.train.SyncReplicasOptimizer",
        instead="Use the plain optimizer, with `tf1compat run --devices N`.",
    )
    def __init__(self, *arguments: Any, **options: Any) -> None:
        pass
