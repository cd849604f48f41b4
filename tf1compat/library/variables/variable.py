"""tf.Variable, in its two kinds, and the collections that list variables."""

from __future__ import annotations

import contextlib
import enum
import functools
import inspect
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tf1compat.declarations import declare
from tf1compat.formats import protos
from tf1compat.graph import shapes
from tf1compat.graph.build import apply, constant, convert_to_tensor, record
from tf1compat.graph.build import register_tensor_conversion_function as register_conversion
from tf1compat.graph.graph import Graph, pushed
from tf1compat.graph.nodes import Operand, Operation, Tensor, TensorLike
from tf1compat.graph.scopes import (
    GraphKeys,
    control_dependencies,
    get_collection,
    get_default_graph,
    init_scope,
    name_scope,
    under_scope,
    within_scope,
)
from tf1compat.library.private import members as _members  # noqa: F401
from tf1compat.ops.arrays import gathering, joining, masking, slicing
from tf1compat.ops.control import ordering
from tf1compat.ops.variables import state


class VariableSynchronization(enum.Enum):
    """When the replicas of a variable agree. One that agrees ON_READ is not trained by default."""

    AUTO, NONE, ON_WRITE, ON_READ = range(4)


class VariableAggregation(enum.Enum):
    """How the updates of several replicas combine. There is only ever one here."""

    NONE, SUM, MEAN, ONLY_FIRST_REPLICA = range(4)


class SaveSliceInfo(NamedTuple):
    """Which part of a larger tensor in a checkpoint a variable is."""

    full_name: str
    full_shape: list[int]
    var_offset: list[int]
    var_shape: list[int]

    @property
    def spec(self) -> str:
        extents = (f"{start},{size}" for start, size in zip(self.var_offset, self.var_shape))
        return " ".join([*map(str, self.full_shape), ":".join(extents)])


def _by_rows(scatter: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def method(
        self: Variable, sparse_delta: Any, use_locking: Any = False, name: Any = None
    ) -> Tensor:
        return scatter(self, sparse_delta.indices, sparse_delta.values, name=name)

    return method


def _ops_guarding(first: Tensor) -> int:
    """TensorFlow rebuilds a first value that is a variable's, so that it is initialized in time."""
    return 12 * (first.op.type == "InitializedValue")


class _Creators(threading.local):
    def __init__(self) -> None:
        self.stack: list[Callable[..., Any]] = []


@contextlib.contextmanager
def variable_creator_scope(variable_creator: Callable[..., Any]) -> Iterator[None]:
    """Makes each new variable by calling `variable_creator(next_creator, **arguments)`."""
    with pushed(get_default_graph().attachment(_Creators).stack, variable_creator):
        yield


class VariableType(type):
    """Passes the making of a variable through the open creator scopes, the innermost first."""

    def __call__(cls, /, *arguments: Any, **options: Any) -> Any:
        make, creators = super().__call__, get_default_graph().attachment(_Creators).stack
        if not creators or cls not in (Variable, ResourceVariable):
            return make(*arguments, **options)
        given = inspect.signature(cls).bind(*arguments, **options)
        given.apply_defaults()
        for creator in creators:
            make = functools.partial(creator, make)
        return make(**given.arguments)

    @property
    def __signature__(cls) -> inspect.Signature:
        return inspect.signature(functools.partial(cls.__init__, None))  # type: ignore[misc]


def _mode(kind: Any, given: Any, name: str | None) -> Any:
    try:
        return kind(0 if given is None else given)
    except ValueError:
        what = kind.__name__.removeprefix("Variable").lower()
        raise ValueError(f"Invalid variable {what} mode: {given} for variable: {name}") from None


class Variable(Operand, metaclass=VariableType):
    """A reference variable: its tensor stands for the variable, and is read when consumed."""

    handle: Tensor  # The output of the variable's op.
    initializer: Operation
    initial_value: Tensor | None
    _snapshot: Tensor
    _save_slice_info: Any = None
    _resource_by_default = False
    synchronization, aggregation = VariableSynchronization.AUTO, VariableAggregation.NONE
    SaveSliceInfo = SaveSliceInfo

    def __new__(cls, *arguments: Any, **options: Any) -> Variable:
        wish = options.get("use_resource")
        resource = cls is Variable and (Variable._resource_by_default if wish is None else wish)
        return super().__new__(ResourceVariable if resource else cls)

    @declare(ignores="caching_device expected_shape use_resource")
    def __init__(
        self,
        initial_value: Any = None,
        trainable: bool | None = None,
        collections: Iterable[str] | None = None,
        validate_shape: bool = True,
        caching_device: Any = None,
        name: str | None = None,
        variable_def: Any = None,
        dtype: Any = None,
        expected_shape: Any = None,
        import_scope: str | None = None,
        constraint: Callable[[Tensor], Tensor] | None = None,
        use_resource: bool | None = None,
        synchronization: Any = VariableSynchronization.AUTO,
        aggregation: Any = VariableAggregation.NONE,
        shape: Any = None,
    ) -> None:
        if variable_def is not None:
            found = self.from_proto(variable_def, import_scope)
            self.__class__, self.__dict__ = type(found), vars(found)
            return
        if initial_value is None:
            raise ValueError("initial_value must be specified.")
        if not isinstance(collections, list | tuple | set | None):
            raise ValueError(f"collections must be a list, tuple, or set. Got {collections!r}")
        if constraint is not None and not callable(constraint):
            raise ValueError("The `constraint` argument must be a callable.")
        self.synchronization = _mode(VariableSynchronization, synchronization, name)
        self.aggregation = _mode(VariableAggregation, aggregation, name)
        if trainable is None:
            trainable = self.synchronization != VariableSynchronization.ON_READ
        self.trainable, self.constraint = trainable, constraint
        with name_scope(name, "Variable", [initial_value]) as scope, init_scope():
            first = self.initial_value = self._first_value(initial_value, dtype)
            if first.op.block is not None:
                raise ValueError(
                    f"Initializer for variable {scope} is from inside a control-flow construct. "
                    "Pass a function that returns the initializer."
                )
            if shape is None and validate_shape and not shapes.is_full(first.dims):
                raise ValueError(f"initial_value must have a shape specified: {first}")
            declared = shape if shape is not None else first.dims if validate_shape else None
            first.graph.op_count += _ops_guarding(first)
            self._build(first, shapes.TensorShape(declared), validate_shape, scope)
        self.op.initializer = self.initializer
        keys = [GraphKeys.GLOBAL_VARIABLES] if collections is None else list(collections)
        self.graph.add_to_collections(
            keys + [GraphKeys.TRAINABLE_VARIABLES] * bool(trainable), self
        )

    def _first_value(self, given: Any, dtype: Any) -> Tensor:
        if not callable(given):
            return convert_to_tensor(given, dtype, "initial_value")
        with name_scope("Initializer"):
            return convert_to_tensor(given(), dtype, "initial_value")

    def _build(self, first: Tensor, shape: Any, validate_shape: bool, name: str) -> None:
        self.handle = apply("VariableV2", shape=shape, dtype=first.dtype, name=name)
        self.initializer = apply("Assign", self.handle, first, validate_shape=validate_shape).op
        self._snapshot = ordering.identity(self.handle, "read")

    def to_proto(self, export_scope: str | None = None) -> Any:
        if not self.name.startswith(export_scope or ""):
            return None
        parts: dict[str, Any] = {"variable": self.handle, "initializer": self.initializer}
        parts.update(snapshot=self._snapshot, initial_value=self.initial_value)
        fields: dict[str, Any] = {
            f"{key}_name": within_scope(part.name, export_scope)
            for key, part in parts.items()
            if part is not None
        }
        if info := self._save_slice_info:
            info = info._replace(full_name=within_scope(info.full_name, export_scope))
            fields["save_slice_info_def"] = info._asdict()
        resource = isinstance(self, ResourceVariable)
        return protos.VariableDef(**fields, trainable=bool(self.trainable), is_resource=resource)

    @staticmethod
    def from_proto(variable_def: Any, import_scope: str | None = None) -> Variable:
        """The variable that existing ops make up, as in an imported graph."""

        def find(name: str) -> Any:
            return get_default_graph().as_graph_element(under_scope(name, import_scope))

        variable = object.__new__(ResourceVariable if variable_def.is_resource else Variable)
        variable.handle = find(variable_def.variable_name)
        variable._snapshot = find(variable_def.snapshot_name)
        variable.initializer = variable.op.initializer = find(variable_def.initializer_name)
        first = variable_def.initial_value_name
        variable.initial_value = find(first) if first else variable.initializer.inputs[1]
        variable.trainable, variable.constraint = variable_def.trainable, None
        if (info := variable_def.save_slice_info_def).full_name:
            extents = map(list, (info.full_shape, info.var_offset, info.var_shape))
            name = under_scope(info.full_name, import_scope)
            variable._save_slice_info = SaveSliceInfo(name, *extents)
        return variable

    def _set_save_slice_info(self, save_slice_info: Any) -> None:
        self._save_slice_info = save_slice_info

    @property
    def op(self) -> Operation:
        return self.handle.op

    @property
    def name(self) -> str:
        return self.handle.name

    @property
    def graph(self) -> Graph:
        return self.handle.graph

    @property
    def device(self) -> str:
        return self.handle.device

    @property
    def dtype(self) -> Any:
        return self.handle.dtype

    @property
    def shape(self) -> shapes.TensorShape:
        return self.handle.shape

    _variable = property(lambda self: self.handle)
    _constraint = property(
        lambda self: self.constraint, lambda self, value: setattr(self, "constraint", value)
    )
    _shared_name = property(lambda self: self.op.name)

    def get_shape(self) -> shapes.TensorShape:
        return self.shape

    def set_shape(self, shape: Any) -> None:
        self.handle.set_shape(shape)
        self._snapshot.set_shape(shape)

    def __repr__(self) -> str:
        return f"<tf.Variable '{self.name}' shape={self.shape} dtype={self.dtype.name}>"

    def __iter__(self) -> Any:
        raise TypeError("'Variable' object is not iterable.")

    def __getitem__(self, key: Any = None) -> Tensor:
        return slicing.getitem(self.value(), key, var=self)

    def _as_graph_element(self) -> Tensor:
        return self.handle

    def _ref(self) -> Tensor:
        return self.handle

    def value(self) -> Tensor:
        return self._snapshot

    def read_value(self) -> Tensor:
        return ordering.identity(self.handle, "read")

    def initialized_value(self) -> Tensor:
        assert self.initial_value is not None
        with init_scope(), self.graph.counted_as(9):
            inputs, dtype = [self.handle, self.initial_value], self.dtype.base_dtype
            return record("InitializedValue", inputs, [dtype], "cond/Merge").outputs[0]

    def eval(self, session: Any = None) -> Any:
        return self._as_graph_element().eval(session=session)

    def load(self, value: Any, session: Any = None) -> None:
        session = self.graph.session_for("load a variable", session)
        session.run(self.initializer, {self.initializer.inputs[1]: value})

    def assign(
        self, value: TensorLike, use_locking: Any = False, name: Any = None, read_value: bool = True
    ) -> Any:
        return self._changed("Assign", value, name, read_value)

    def assign_add(
        self, delta: TensorLike, use_locking: Any = False, name: Any = None, read_value: bool = True
    ) -> Any:
        return self._changed("AssignAdd", delta, name, read_value)

    def assign_sub(
        self, delta: TensorLike, use_locking: Any = False, name: Any = None, read_value: bool = True
    ) -> Any:
        return self._changed("AssignSub", delta, name, read_value)

    def _changed(self, op_type: str, value: TensorLike, name: str | None, read: bool) -> Any:
        result = apply(op_type, self, value, name=name)
        return result if read else result.op

    def assign_slice(self, slicer: Operation, value: TensorLike, name: str | None) -> Tensor:
        masks = {key: mask for key, mask in slicer.attrs.items() if key.endswith("_mask")}
        return state.update(
            "StridedSliceAssign", self, *slicer.inputs[1:], value, name=name, **masks
        )

    scatter_update, scatter_add = _by_rows(state.scatter_update), _by_rows(state.scatter_add)
    scatter_sub, scatter_mul = _by_rows(state.scatter_sub), _by_rows(state.scatter_mul)
    scatter_min, scatter_max = _by_rows(state.scatter_min), _by_rows(state.scatter_max)
    scatter_div, gather_nd = _by_rows(state.scatter_div), gathering.gather_nd
    scatter_nd_update, scatter_nd_add = state.scatter_nd_update, state.scatter_nd_add
    scatter_nd_sub, count_up_to = state.scatter_nd_sub, state.count_up_to

    def sparse_read(self, indices: TensorLike, name: str | None = None) -> Tensor:
        return gathering.gather(self, indices, name=name)


class ResourceVariable(Variable):
    """Each use reads the variable anew, and what it reads is a snapshot."""

    def _first_value(self, given: Any, dtype: Any) -> Tensor:
        return super()._first_value(given if callable(given) else lambda: given, dtype)

    def _build(self, first: Tensor, shape: Any, validate_shape: bool, name: str) -> None:
        self.handle = apply(
            "VarHandleOp", shape=shape, dtype=first.dtype, shared_name=name[:-1], name=name
        )
        self._is_initialized = apply(
            "VarIsInitializedOp", self.handle, name="IsInitialized/VarIsInitializedOp"
        )
        self.initializer = apply("AssignVariableOp", self.handle, first, name="Assign")
        with name_scope("Read"):
            self._snapshot = self.value()

    create = property(lambda self: self.initializer)

    @property
    def dtype(self) -> Any:
        return self.handle.value_dtype

    def _as_graph_element(self) -> Tensor:
        return self._snapshot

    def value(self) -> Tensor:
        return apply("ReadVariableOp", self.handle, dtype=self.dtype)

    def read_value(self) -> Tensor:
        with name_scope("Read"):
            value = self.value()
        return ordering.identity(value)

    def read_after(self, change: Operation) -> Tensor:
        with control_dependencies([change]):
            return self.value()

    def is_initialized(self, name: str | None = None) -> Tensor:
        return state.is_variable_initialized(self)

    def _changed(self, op_type: str, value: TensorLike, name: str | None, read: bool) -> Any:
        value = convert_to_tensor(value, self.dtype)
        self.shape.assert_is_compatible_with(value.shape)
        change = apply(f"{op_type}VariableOp", self.handle, value, name=name)
        return self.read_after(change) if read else change


def _as_tensor(variable: Variable, as_ref: bool = False, **_: Any) -> Tensor:
    return variable.handle if as_ref else variable.value()


register_conversion(Variable, _as_tensor)


def enable_resource_variables() -> None:
    """Makes later variables resource variables by default."""
    Variable._resource_by_default = True


def disable_resource_variables() -> None:
    """Makes later variables reference variables by default."""
    Variable._resource_by_default = False


def resource_variables_enabled() -> bool:
    """Whether new variables are resource variables by default."""
    return Variable._resource_by_default


def is_resource_variable(var: Any) -> bool:
    """Whether each use of it reads a snapshot."""
    return isinstance(var, ResourceVariable)


def global_variables(scope: str | None = None) -> list[Variable]:
    """The variables that a Saver saves by default."""
    return get_collection(GraphKeys.GLOBAL_VARIABLES, scope)


def local_variables(scope: str | None = None) -> list[Variable]:
    """The variables that are not saved, such as the totals of metrics."""
    return get_collection(GraphKeys.LOCAL_VARIABLES, scope)


def model_variables(scope: str | None = None) -> list[Variable]:
    """The variables that were marked as part of the model."""
    return get_collection(GraphKeys.MODEL_VARIABLES, scope)


def trainable_variables(scope: str | None = None) -> list[Variable]:
    """The variables that an optimizer changes by default."""
    return get_collection(GraphKeys.TRAINABLE_VARIABLES, scope)


def moving_average_variables(scope: str | None = None) -> list[Variable]:
    """The variables of which a moving average is kept."""
    return get_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, scope)


def variables_initializer(var_list: Iterable[Variable], name: str = "init") -> Operation:
    """An op that gives some variables their first values."""
    return ordering.group(*(variable.initializer for variable in var_list), name=name)


def global_variables_initializer() -> Operation:
    """An op that gives each global variable its first value."""
    return variables_initializer(global_variables())


def local_variables_initializer() -> Operation:
    """An op that gives each local variable its first value."""
    return variables_initializer(local_variables())


def report_uninitialized_variables(
    var_list: Sequence[Variable] | None = None, name: str = "report_uninitialized_variables"
) -> Tensor:
    """The names of the variables that have no value yet."""
    variables = global_variables() + local_variables() if var_list is None else var_list
    with name_scope(name):
        names = constant([variable.op.name for variable in variables], "string")
        if not variables:
            return names
        return masking.boolean_mask(
            names, ~joining.stack([*map(state.is_variable_initialized, variables)])
        )


def assert_variables_initialized(var_list: Sequence[Variable] | None = None) -> Tensor | None:
    """A tensor that fails unless the variables have values."""
    variables = global_variables() + local_variables() if var_list is None else var_list
    return joining.stack([apply("Rank", v) for v in variables]) if variables else None
