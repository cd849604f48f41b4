"""tf.py_func: a Python function as an op."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from tf1compat import errors
from tf1compat.declarations import declare
from tf1compat.graph import dtypes, values
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Operation
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import graph_of

_ERRORS = {
    ValueError: errors.InvalidArgumentError,
    TypeError: errors.InvalidArgumentError,
    StopIteration: errors.OutOfRangeError,
    MemoryError: errors.ResourceExhaustedError,
    NotImplementedError: errors.UnimplementedError,
}


class _Functions(dict[str, Callable[..., Any]]):
    """A graph's Python functions, by the token that their ops hold."""


@contextmanager
def users_code() -> Iterator[None]:
    """Report an exception as the error that TensorFlow makes of it."""
    try:
        yield
    except Exception as error:
        kinds = (ours for theirs, ours in _ERRORS.items() if isinstance(error, theirs))
        frames = "".join(traceback.format_exception(error))
        message = f"{type(error).__name__}: {error}\n{frames}"
        raise next(kinds, errors.UnknownError).of(message) from None


def as_argument(value: Array) -> Any:
    """A copy that Python code may keep or change. Scalars lose their array."""
    return np.array(value)[()]


def as_array(result: Any, dtype: Any = None) -> np.ndarray:
    """A copy of what Python code returned."""
    array = np.array(result, dtype, order="C")
    if array.dtype.names or array.dtype.kind in "mM":
        raise errors.InternalError.of(f"Unsupported numpy data type: {array.dtype}")
    if array.dtype.kind not in "OSU":
        return array
    try:
        return values.strings(result)
    except TypeError as error:
        kind = errors.UnimplementedError if array.ndim else errors.InternalError
        raise kind.of(f"Unsupported object type: {error}") from None


def remember(graph: Graph, function: Callable[..., Any]) -> str:
    functions = graph.attachment(_Functions)
    token = f"pyfunc_{len(functions)}"
    functions[token] = function
    return token


def recall(graph: Graph, token: str) -> Callable[..., Any]:
    if token not in graph.attachment(_Functions):
        raise errors.InvalidArgumentError.of(f"ValueError: callback {token} is not found")
    return graph.attachment(_Functions)[token]


def _call(op: Operation, inputs: list[Array], *, token: str) -> list[Array]:
    function = recall(op.graph, token)
    with users_code():
        returned = function(*map(as_argument, inputs))
        if not isinstance(returned, list | tuple):
            returned = [] if returned is None else [returned]
    results = [as_array(item) for item in returned]
    require(
        len(results) == len(op.outputs),
        f"{token} returns {len(results)} values, but expects to see {len(op.outputs)} values.",
    )
    for index, (result, tensor) in enumerate(zip(results, op.outputs)):
        found, wanted = dtypes.as_dtype(result.dtype).runtime_name, tensor.dtype.runtime_name
        message = f"{index}-th value returned by {token} is {found}, but expects {wanted}"
        require(found == wanted, message)
    return results


define("PyFunc", _call, host=True, stateful=True, gradient=None)
define("PyFuncStateless", _call, host=True, gradient=None)


def py_func(
    func: Callable[..., Any],
    inp: Sequence[Any],
    Tout: Any,
    stateful: bool = True,
    name: str | None = None,
) -> Any:
    """Call a Python function on NumPy arrays during a run."""
    token = remember(graph_of(inp), func)
    several, op_type = isinstance(Tout, list | tuple), "PyFunc" if stateful else "PyFuncStateless"
    outputs = apply(op_type, inp, token=token, Tout=Tout if several else [Tout], name=name)
    if not outputs:
        return graph_of(inp).get_operations()[-1]
    return outputs if several else outputs[0]


def numpy_function(func: Callable[..., Any], inp: Any, Tout: Any, name: str | None = None) -> Any:
    """`py_func`, always stateful."""
    return py_func(func, inp, Tout, name=name)


class _Eager(np.ndarray):
    """Stands in for an eager tensor, as far as reading it goes."""

    def numpy(self) -> Any:
        return np.asarray(self)[()]


def _refuse_gradient(op: Operation, *gradients: Any) -> Any:
    raise errors.unsupported(
        "gradients of tf.py_function, which need eager execution",
        "Use tf.custom_gradient around it.",
    )


@declare(
    differs="The function gets NumPy arrays that have a `numpy` method. It cannot call "
    "TensorFlow ops, and has no gradient."
)
def py_function(func: Callable[..., Any], inp: Any, Tout: Any, name: str | None = None) -> Any:
    """Like `py_func`, but the arguments have `.numpy()` and the results are cast."""
    if not callable(func):
        raise ValueError(f"Expected func to be callable, got {type(func)}")
    types = [dtypes.as_dtype(x).numpy for x in (Tout if isinstance(Tout, list | tuple) else [Tout])]

    def call(*arguments: Any) -> list[np.ndarray]:
        with Graph().as_default() as scratch:
            arrays = (np.array(x, object if isinstance(x, bytes) else None) for x in arguments)
            returned = func(*(array.view(_Eager) for array in arrays))
        if scratch.get_operations():
            raise errors.unsupported(
                "TensorFlow ops inside tf.py_function, which need eager execution",
                "Use NumPy there.",
            )
        parts = returned if isinstance(returned, list | tuple) else [returned]
        return list(map(as_array, parts, types))

    outputs = py_func(call, inp, Tout, name=name or "EagerPyFunc")
    graph_of(inp).get_operations()[-1].gradient = _refuse_gradient
    return outputs
