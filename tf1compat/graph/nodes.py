"""The parts of a graph: operations, the tensors between them, and blocks of operations."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from tf1compat.errors import user_line
from tf1compat.graph import registry, shapes
from tf1compat.graph.dtypes import DType
from tf1compat.graph.shapes import Dims, TensorShape
from tf1compat.graph.signatures import signature_of

if TYPE_CHECKING:
    from tf1compat.graph.graph import Graph

TensorLike = Any  # Whatever convert_to_tensor accepts.


class OperatorNotAllowedInGraphError(TypeError):
    pass


_UNKNOWN = TensorShape(None)


class Operand:
    """Has Python's operators, which ops/operators.py installs."""

    __array_priority__ = 100

    if TYPE_CHECKING:

        def _operator(self, other: Any = None) -> Tensor: ...

        __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __pow__ = _operator
        __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = __mod__ = _operator
        __rmod__ = _operator
        __rpow__ = __matmul__ = __and__ = __or__ = __xor__ = __getitem__ = _operator
        __lt__ = __le__ = __gt__ = __ge__ = __neg__ = __abs__ = __invert__ = _operator


class Tensor(Operand):
    """One output of an operation."""

    def __init__(self, op: Operation, value_index: int, dtype: DType) -> None:
        self.op, self.value_index, self.dtype = op, value_index, dtype
        self._shape_val = _UNKNOWN  # Programs loosen a shape by replacing it in `__dict__`.
        # The op of the variable that this tensor stands for, rather than holds a value of.
        self.variable: Operation | None = None
        self._consumers: list[Operation] = []

    @property
    def name(self) -> str:
        return f"{self.op.name}:{self.value_index}"

    @property
    def graph(self) -> Graph:
        return self.op.graph

    @property
    def device(self) -> str:
        return self.op.device

    @property
    def shape(self) -> TensorShape:
        return self._shape_val

    @property
    def dims(self) -> Dims:
        return self._shape_val.sizes

    @dims.setter
    def dims(self, dims: Dims) -> None:
        self._shape_val = TensorShape(None)
        self._shape_val.sizes = dims  # These need no conversion, which would slow every op.

    @property
    def rank(self) -> int | None:
        return None if self.dims is None else len(self.dims)

    @property
    def literal(self) -> Any:
        """The array that a constant holds. None for any other tensor."""
        return self.op.attrs["value"] if self.op.definition.is_literal else None

    @property
    def value_dtype(self) -> DType:
        """The type that kernels see: for a variable's handle, that of the variable."""
        return self.variable.attrs["dtype"] if self.variable else self.dtype.base_dtype

    def get_shape(self) -> TensorShape:
        return self.shape

    # Private in TensorFlow, but code copied from it uses them.
    _shape = property(get_shape)

    def _shape_tuple(self) -> Dims:
        return self.dims

    def _shape_as_list(self) -> list[int | None] | None:
        return None if self.dims is None else list(self.dims)

    def set_shape(self, shape: Any) -> None:
        self.dims = shapes.merge(self.dims, shapes.as_dims(shape))

    def consumers(self) -> list[Operation]:
        return list(self._consumers)

    def eval(self, feed_dict: Any = None, session: Any = None) -> Any:
        return self.graph.session_for("evaluate tensor", session).run(self, feed_dict)

    def __str__(self) -> str:
        shape = "" if self.dims is None else f", shape={self.shape}"
        device = f", device={self.device}" if self.device else ""
        return f'Tensor("{self.name}"{shape}, dtype={self.dtype.name}{device})'

    def __repr__(self) -> str:
        return f"<tf.Tensor '{self.name}' shape={self.shape} dtype={self.dtype.name}>"

    def __bool__(self) -> bool:
        raise OperatorNotAllowedInGraphError(
            "using a `tf.Tensor` as a Python `bool` is not allowed. "
            "Test `is not None`, or branch with tf.cond."
        )

    def __iter__(self) -> Iterator[Tensor]:
        if not self.dims or self.dims[0] is None:
            raise OperatorNotAllowedInGraphError(
                "iterating over `tf.Tensor` is not allowed unless its first dimension is known. "
                "Use tf.map_fn."
            )
        return (self[i] for i in range(self.dims[0]))

    def __len__(self) -> int:
        raise TypeError(f"len is not well defined for symbolic Tensors ({self.name}). Use `shape`.")

    def __array__(self, *_: Any, **__: Any) -> Any:
        raise NotImplementedError(
            f"Cannot convert a symbolic Tensor ({self.name}) to a numpy array."
        )

    def __copy__(self) -> Tensor:
        return self


class Composite(Protocol):
    """Several tensors that are fetched, fed and passed through control flow as one value."""

    @property
    def components(self) -> Sequence[Tensor]: ...

    def from_components(self, tensors: Sequence[Tensor]) -> Composite: ...

    def to_value(self, arrays: Sequence[Any]) -> Any: ...


class Operation:
    """One node of a graph."""

    def __init__(
        self,
        graph: Graph,
        op_type: str,
        name: str,
        inputs: Sequence[Tensor],
        dtypes: Sequence[DType],
        attrs: dict[str, Any],
    ) -> None:
        self.graph, self.type, self.name, self.attrs = graph, op_type, name, attrs
        self.inputs = list(inputs)
        self.outputs = [Tensor(self, index, dtype) for index, dtype in enumerate(dtypes)]
        self.control_inputs: list[Operation] = []
        self.id = 0  # Rises in order of creation.
        self.device = ""
        self.block: Block | None = None  # The branch or body that the op is part of.
        self.source = user_line()
        # Replaces the gradient of the op's type: a registered name, or a rule.
        self.gradient: str | Callable[..., Any] | None = None
        # For a variable, the op that gives it its first value.
        self.initializer: Operation | None = None
        # For an op with blocks: the state that it started from, which its gradient may need.
        self.entry: Tensor | None = None

    @property
    def original(self) -> Operation:
        return self

    def variant(self, **changes: Any) -> Operation:
        """This op as one run needs it, with other fields or attributes. The graph is unchanged."""
        return _Variant(self, changes)

    @property
    def definition(self) -> registry.OpDef:
        return registry.definitions.get(self.type, registry.UNDEFINED)

    @functools.cached_property
    def kernel(self) -> Callable[..., Any]:
        assert self.definition.kernel is not None
        return registry.bind(self.definition.kernel, self)

    @property
    def blocks(self) -> list[Block]:
        return [value for value in self.attrs.values() if isinstance(value, Block)]

    @property
    def products(self) -> list[Tensor]:
        return self.outputs if self.entry is None else [*self.outputs, self.entry]

    @property
    def forward(self) -> Operation | None:
        """For a gradient op, the op that it differentiates."""
        return self.attrs["forward"] if self.definition.is_gradient else None

    @property
    def primal(self) -> Operation:
        """The op that this one is a derivative of, in any order, or else itself."""
        return self.forward.primal if self.forward else self

    def written_variables(self) -> list[Operation]:
        refs = (self.inputs[i].variable for i in self.definition.ref_inputs(self))
        return [variable for variable in dict.fromkeys(refs) if variable]

    def written_state(self) -> list[Operation]:
        """The variables that this op may change, and the ops whose private state it advances."""
        inner = (key for block in self.blocks for op in block.ops for key in op.written_state())
        own = [self] if self.definition.initial_state else []
        return list(dict.fromkeys([*self.written_variables(), *own, *inner]))

    @property
    def node_def(self) -> Any:
        return self.graph.as_node_def(self)

    @property
    def traceback(self) -> list[tuple[str, int, str, str]]:
        return [(*self.source, "", "")]

    def values(self) -> tuple[Tensor, ...]:
        return tuple(self.outputs)

    def get_attr(self, name: str) -> Any:
        if name not in self.attrs:
            raise ValueError(f"Operation '{self.name}' has no attr named '{name}'.")
        value, signature = self.attrs[name], signature_of(self.type)
        if signature and name in signature.attrs and signature.attrs[name].kind == "shape":
            return TensorShape(value)
        if isinstance(value, str):
            return value.encode(errors="surrogateescape")
        return list(value) if isinstance(value, tuple) else value

    def run(self, feed_dict: Any = None, session: Any = None) -> None:
        self.graph.session_for("execute operation", session).run(self, feed_dict)

    def colocation_groups(self) -> list[bytes]:
        variable = self.inputs[0].variable if self.definition.refs else None
        return [f"loc:@{(variable or self).name}".encode()]

    def __repr__(self) -> str:
        return f"<tf.Operation '{self.name}' type={self.type}>"

    def __str__(self) -> str:
        return str(self.node_def)


class _Variant(Operation):
    """It equals the op that it was made from, so the tensors that they share lead to either."""

    def __init__(self, op: Operation, changes: dict[str, Any]) -> None:
        vars(self).update({name: value for name, value in vars(op).items() if name != "kernel"})
        self.attrs = {name: value for name, value in op.attrs.items() if name[0] != "_"}
        self._original = op.original
        for name, value in changes.items():
            (vars(self) if name in vars(self) else self.attrs)[name] = value

    @property
    def original(self) -> Operation:
        return self._original

    def __hash__(self) -> int:
        return hash(self._original)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Operation) and other.original is self._original


class Block:
    """The ops recorded from a Python function: a branch, a loop's body, a dataset's map.

    They are ordinary members of the graph, and use outer tensors directly. The op that holds the
    block as an attribute lists those `captured` tensors among its own inputs.
    """

    def __init__(self, parent: Block | None, is_loop: bool = False) -> None:
        self.parent, self.is_loop = parent, is_loop
        # Part of a dataset's function, where TensorFlow makes each branch a graph of its own.
        self.is_in_function: bool = parent is not None and parent.is_in_function
        self.original = self  # A copy that a run has pruned keeps this.
        self.params: list[Tensor] = []
        self.results: list[Tensor] = []
        # Set by `close`: the ops that the results need, and what those need from outside.
        self.ops: list[Operation] = []
        self.captured: list[Tensor] = []
        self.waits_for: list[Operation] = []
        self._admitted: set[Tensor] = set()

    def admit(self, tensors: Iterable[Tensor]) -> int:
        """How many ops TensorFlow makes to bring tensors in: one a block, the first time."""
        fresh = {t for t in tensors if t.op.block is not self} - self._admitted
        self._admitted |= fresh
        return len(fresh) + (self.parent.admit(fresh) if self.parent else 0)

    def close(self, results: Sequence[Tensor]) -> None:
        reached = ancestors([t.op for t in results], lambda op: op.block is self)
        self.hold(results, [op for op in reached if op.block is self])

    def hold(self, results: Sequence[Tensor], ops: list[Operation]) -> None:
        self.results, self.ops = list(results), ops
        used = [*(t for op in ops for t in op.inputs), *results]
        self.captured = list({t: None for t in used if t.op.block is not self.original})
        awaited = (other for op in ops for other in op.control_inputs)
        self.waits_for = list({op: None for op in awaited if op.block is not self.original})

    def within(self, other: Block | None) -> bool:
        return other is None or other is self or bool(self.parent and self.parent.within(other))


def ancestors(
    roots: Sequence[Operation], enter: Callable[[Operation], bool] = lambda op: True
) -> list[Operation]:
    """`roots` and all they depend on, in order of creation, looking only behind ops to `enter`."""
    found, pending = set(roots), list(roots)
    while pending:
        op = pending.pop()
        if enter(op):
            fresh = {*(t.op for t in op.inputs), *op.control_inputs} - found
            found |= fresh
            pending += fresh
    return sorted(found, key=lambda op: op.id)


def with_inner_ops(ops: Iterable[Operation]) -> Iterator[Operation]:
    for op in ops:
        yield op
        for block in op.blocks:
            yield from with_inner_ops(block.ops)
