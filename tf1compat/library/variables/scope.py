"""variable_scope and get_variable: variables that are shared by name."""

from __future__ import annotations

import collections
import contextlib
import copy
import enum
import functools
import inspect
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import convert_to_tensor, is_tensor
from tf1compat.graph.scopes import (
    GraphKeys,
    add_to_collection,
    get_collection,
    get_default_graph,
    graph_of,
    init_scope,
    name_scope,
)
from tf1compat.library.variables import initializers
from tf1compat.library.variables.partitioned import PartitionedVariable, PartitionInfo, slices_of
from tf1compat.library.variables.variable import (
    Variable,
    VariableAggregation,
    VariableSynchronization,
)
from tf1compat.ops.arrays import slicing


class _ReuseMode(enum.Enum):
    AUTO_REUSE = 1


AUTO_REUSE = _ReuseMode.AUTO_REUSE
# What a scope hands down to inner scopes and to its variables, unless they give their own.
_INHERITED = ("initializer", "regularizer", "caching_device", "partitioner", "dtype")
_INHERITED += ("use_resource", "constraint")  # type: ignore[assignment]


class _Store:
    """A graph's shared variables, and how often each scope has been opened."""

    def __init__(self) -> None:
        self.variables: dict[str, Any] = {}
        self.openings: collections.Counter[str] = collections.Counter()
        self.taken: collections.Counter[str] = collections.Counter()  # Numbers known to be in use.
        self.parents: set[str] = set()  # Only these scopes can have openings to forget.


def _store() -> _Store:
    return get_default_graph().attachment(_Store)


def shared_variables() -> dict[str, Any]:
    return _store().variables


def _setter(name: str) -> Callable[[Any, Any], None]:
    return lambda self, value: setattr(self, name, value)


class VariableScope:
    """A prefix for the names of variables, and the defaults for making them."""

    def __init__(
        self, reuse: Any, name: str = "", initializer: Any = None, name_scope: str = "", **more: Any
    ) -> None:
        self.reuse, self.name, self.original_name_scope = reuse, name, name_scope
        self.initializer, self.dtype = initializer, dtypes.float32
        self.regularizer = self.caching_device = self.partitioner = None
        self.custom_getter: Any = None
        self.use_resource = self.constraint = None
        vars(self).update(more)

    set_initializer, set_regularizer = _setter("initializer"), _setter("regularizer")
    set_caching_device, set_partitioner = _setter("caching_device"), _setter("partitioner")
    set_dtype, set_use_resource = _setter("dtype"), _setter("use_resource")
    set_custom_getter = _setter("custom_getter")
    _name = property(lambda self: self.name)
    _reuse = property(lambda self: self.reuse, _setter("reuse"))

    def reuse_variables(self) -> None:
        self.reuse = True

    def get_collection(self, name: str) -> list[Any]:
        return get_collection(name, self.qualified(""))

    def trainable_variables(self) -> list[Variable]:
        return self.get_collection(GraphKeys.TRAINABLE_VARIABLES)

    def global_variables(self) -> list[Variable]:
        return self.get_collection(GraphKeys.GLOBAL_VARIABLES)

    def local_variables(self) -> list[Variable]:
        return self.get_collection(GraphKeys.LOCAL_VARIABLES)

    def qualified(self, name: str) -> str:
        return f"{self.name}/{name}" if self.name else name


def get_variable_scope() -> VariableScope:
    """The innermost open variable scope."""
    scopes = get_default_graph().scopes
    if scopes.variable_scope is None:
        scopes.variable_scope = VariableScope(reuse=False)
    return scopes.variable_scope


def unique_scope_name(prefix: str) -> str:
    """`prefix`, numbered if need be so that no scope of that name is open or was opened here."""
    whole, store = get_variable_scope().qualified(prefix), _store()
    while store.openings[whole + (suffix := f"_{n}" if (n := store.taken[whole]) else "")]:
        store.taken[whole] += 1
    return prefix + suffix


class variable_scope:
    """A context manager that can be entered more than once."""

    def __init__(
        self,
        name_or_scope: Any,
        default_name: str | None = None,
        values: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        caching_device: Any = None,
        partitioner: Any = None,
        custom_getter: Any = None,
        reuse: Any = None,
        dtype: Any = None,
        use_resource: bool | None = None,
        constraint: Any = None,
        auxiliary_name_scope: bool = True,
    ) -> None:
        if name_or_scope is None and default_name is None:
            raise TypeError("A variable scope needs a name_or_scope or a default_name.")
        if not isinstance(name_or_scope, str | VariableScope | None):
            raise TypeError(f"{name_or_scope!r} is neither a scope nor the name of one.")
        if reuse not in (None, False, True, AUTO_REUSE):
            raise ValueError(f"reuse is {reuse!r}. Give True, False, None or tf.AUTO_REUSE.")
        given = (
            initializer,
            regularizer,
            caching_device,
            partitioner,
            dtype,
            use_resource,
            constraint,
        )
        self._settings = {key: value for key, value in zip(_INHERITED, given) if value is not None}
        self._given: Any = name_or_scope
        self._default_name: Any = default_name
        self._values = values
        self._getter, self._reuse, self._names_ops = custom_getter, reuse, auxiliary_name_scope
        self._open: list[contextlib.AbstractContextManager[VariableScope]] = []

    def __enter__(self) -> VariableScope:
        self._open.append(self._opened())
        return self._open[-1].__enter__()

    def __exit__(self, *failure: Any) -> Any:
        return self._open.pop().__exit__(*failure)

    @contextlib.contextmanager
    def _opened(self) -> Iterator[VariableScope]:
        given, graph = self._given, graph_of(self._values or ())
        if given is None and self._reuse:
            raise ValueError("A scope with only a default name is new, so it has nothing to reuse.")
        is_reopened = isinstance(given, VariableScope)
        label = (
            given.name.split("/")[-1]
            if is_reopened
            else self._default_name
            if given is None
            else given
        )
        with graph.as_default(), contextlib.ExitStack() as stack:
            outer, store = get_variable_scope(), _store()
            if label and self._names_ops:
                stack.enter_context(graph.name_scope(label))
            scope = copy.copy(given if is_reopened else outer)
            vars(scope).update(self._settings)
            scope.reuse = self._reuse or scope.reuse
            scope.custom_getter = _chained(self._getter, scope.custom_getter)
            if not is_reopened:
                scope.name = outer.qualified(unique_scope_name(label) if given is None else given)
                scope.original_name_scope = graph.scopes.name and graph.scopes.name + "/"
            before = store.openings.copy() if is_reopened else store.openings
            store.openings[scope.name] += 1
            store.parents.update(itertools.accumulate(scope.name.split("/")[:-1], "{}/{}".format))
            try:
                with graph.scopes.changed(variable_scope=scope):
                    yield scope
            finally:  # Default names inside start afresh next time, which is what lets reuse work.
                count, store.openings = (
                    len(store.openings),
                    before if is_reopened else store.openings,
                )
                if not is_reopened and scope.name in store.parents:
                    for key in [k for k in store.openings if k.startswith(scope.name + "/")]:
                        del store.openings[key]
                if len(store.openings) != count:
                    store.taken.clear()


def _chained(inner: Any, outer: Any) -> Any:
    if inner is None or outer is None:
        return inner or outer
    return lambda getter, *a, **k: inner(functools.partial(outer, getter), *a, **k)


def variable_op_scope(
    values: Any, name_or_scope: Any, default_name: Any = None, *more: Any, **options: Any
) -> Any:
    """`variable_scope`, with its earlier order of arguments."""
    return variable_scope(name_or_scope, default_name, values, *more, **options)


def get_variable(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool | None = None,
    collections: Any = None,
    caching_device: Any = None,
    partitioner: Any = None,
    validate_shape: bool = True,
    use_resource: bool | None = None,
    custom_getter: Any = None,
    constraint: Any = None,
    synchronization: Any = VariableSynchronization.AUTO,
    aggregation: Any = VariableAggregation.NONE,
) -> Any:
    """Makes a variable in the open scope, or finds it if the scope reuses."""
    scope = get_variable_scope()
    if (
        dtype is not None
        and is_tensor(initializer)
        and not dtypes.as_dtype(dtype).is_compatible_with(initializer.dtype.base_dtype)
    ):
        raise ValueError(f"The initializer's type {initializer.dtype} and {dtype} don't match.")
    given = initializer, regularizer, caching_device, partitioner, dtype, use_resource, constraint
    options: Any = {k: getattr(scope, k) if v is None else v for k, v in zip(_INHERITED, given)}
    options.update(shape=shape, reuse=scope.reuse, collections=collections)
    if trainable is None:
        trainable = synchronization != VariableSynchronization.ON_READ
    options.update(trainable=trainable, validate_shape=validate_shape)
    options.update(synchronization=synchronization, aggregation=aggregation)
    getter = custom_getter or scope.custom_getter
    for keyword in "constraint", "synchronization", "aggregation":  # Older getters lack these.
        if getter and not _accepts(getter, keyword):
            del options[keyword]
    with name_scope(""):
        if getter is None:
            return _find_or_make(scope.qualified(name), **options)
        return getter(getter=_find_or_make, name=scope.qualified(name), **options)


def _accepts(function: Callable[..., Any], keyword: str) -> bool:
    parameters = inspect.signature(function).parameters.values()
    return any(p.name == keyword or p.kind is p.VAR_KEYWORD for p in parameters)


def get_local_variable(*arguments: Any, **options: Any) -> Any:
    """`get_variable`, for one that is neither trained nor saved."""
    given = inspect.signature(get_variable).bind(*arguments, **options).arguments
    keys = [*(given.get("collections") or ()), GraphKeys.LOCAL_VARIABLES]
    given.update(trainable=False, collections=keys)
    return get_variable(**given)


get_local_variable.__signature__ = inspect.signature(get_variable)  # type: ignore[attr-defined]


def _find_or_make(
    name: str,
    shape: Any = None,
    dtype: Any = dtypes.float32,
    initializer: Any = None,
    regularizer: Any = None,
    reuse: Any = None,
    partitioner: Any = None,
    partition_info: PartitionInfo | None = None,
    **options: Any,
) -> Any:
    dtype, known = dtypes.as_dtype(dtype).base_dtype, _store().variables
    is_value = initializer is not None and not callable(initializer)
    partitioner = partitioner if shape is None or shapes.TensorShape(shape).ndims else None
    if is_value and shape is not None and not partitioner:
        raise ValueError(f"{name} takes its shape from its first value: do not specify shape.")
    shape = shapes.TensorShape(shape)
    if name in known:
        found = _shared(known[name], name, shape, dtype, reuse)
        if partitioner and isinstance(found, PartitionedVariable):
            wanted, had = [*partitioner(shape=found.shape, dtype=dtype)], found._get_partitions()
            if wanted != had:
                raise ValueError(
                    f"Trying to reuse partitioned variable {name}, but specified partitions "
                    f"{wanted} and found partitions {had}."
                )
        return found
    if reuse is True:
        raise ValueError(
            f"Variable {name} does not exist. This scope only reuses what tf.get_variable has "
            "made before. Open it with reuse=tf.AUTO_REUSE to make what is missing."
        )
    if partitioner:
        options.update(dtype=dtype, regularizer=regularizer)
        known[name] = _make_partitioned(name, shape, initializer, partitioner, options)
        return known[name]
    first = initializer if is_value else _deferred(name, initializer, shape, dtype, partition_info)
    known[name] = variable = Variable(
        first, name=name, dtype=None if is_value else dtype, **options
    )
    if regularizer:
        with name_scope(f"{name}/Regularizer/"), init_scope():
            if (loss := regularizer(variable)) is not None:
                add_to_collection(GraphKeys.REGULARIZATION_LOSSES, loss)
    return variable


def _unknown_size(name: str, shape: shapes.TensorShape) -> ValueError:
    return ValueError(f"Cannot make {name} with the shape {shape}, which must be fully defined.")


def _make_partitioned(
    name: str, shape: shapes.TensorShape, initializer: Any, partitioner: Any, options: Any
) -> PartitionedVariable:
    if is_value := initializer is not None and not callable(initializer):
        initializer = convert_to_tensor(initializer, preferred_dtype=options["dtype"])
        shape, options["dtype"] = shape.merge_with(initializer.shape), initializer.dtype.base_dtype
    if not shape.is_fully_defined():
        raise _unknown_size(name, shape)
    counts, parts = [int(n) for n in partitioner(shape=shape, dtype=options["dtype"])], []
    for index, info in enumerate(slices_of(name, shape.as_list(), counts)):
        if is_value:
            first: Any = {
                "initializer": slicing.slice_(initializer, info.var_offset, info.var_shape)
            }
        else:
            place = PartitionInfo(info.full_shape, info.var_offset)
            first = {"initializer": initializer, "shape": info.var_shape, "partition_info": place}
        parts.append(_find_or_make(f"{name}/part_{index}", **first, **options))
        parts[-1]._save_slice_info = info
    return PartitionedVariable(name, shape, options["dtype"], parts, counts)


def create_partitioned_variables(
    shape: Any,
    slicing: Any,
    initializer: Any,
    dtype: Any = dtypes.float32,
    trainable: bool = True,
    collections: Any = None,
    name: str | None = None,
    reuse: Any = None,
) -> list[Variable]:
    """Makes the slices of one tensor as variables."""
    with variable_scope(name, "PartitionedVariable", reuse=reuse) as scope, name_scope(""):
        options = {"trainable": trainable, "collections": collections, "reuse": scope.reuse}
        options["partitioner"] = lambda **_: slicing
        return list(_find_or_make(scope.name, shape, dtype, initializer, **options))


def _shared(found: Any, name: str, shape: shapes.TensorShape, dtype: Any, reuse: Any) -> Any:
    if not reuse:
        part = next(iter(found)) if isinstance(found, PartitionedVariable) else found
        raise ValueError(
            f"Variable {name} already exists, disallowed. Did you mean to set reuse=True? "
            f"It was made at\n  {part.op.source}"
        )
    problem = f"Trying to share variable {name}, which has the"
    if not shape.is_compatible_with(found.shape):
        raise ValueError(f"{problem} shape {found.shape} and not {shape}.")
    if not dtype.is_compatible_with(found.dtype.base_dtype):
        raise ValueError(f"{problem} dtype {found.dtype.name} and not {dtype.name}.")
    return found


def _deferred(name: str, initializer: Any, shape: Any, dtype: Any, place: Any) -> Callable[[], Any]:
    """A function that makes the first value, for Variable to call within its own scope."""
    if initializer is None and dtype.is_floating:
        initializer = initializers.GlorotUniform()
    elif initializer is None and not dtype.is_complex:
        initializer = initializers.Zeros()
    elif initializer is None:
        raise ValueError(f"{name} needs an initializer: there is no default for {dtype.name}.")
    initializer = initializer() if inspect.isclass(initializer) else initializer
    parameters = inspect.signature(initializer).parameters.values()
    if not parameters or (
        shape.ndims is None and all(p.default is not p.empty for p in parameters)
    ):
        return initializer
    if not shape.is_fully_defined():
        raise _unknown_size(name, shape)
    extra = {"partition_info": place} if _accepts(initializer, "partition_info") else {}
    return lambda: initializer(shape.as_list(), dtype=dtype, **extra)


@declare(ignores="_")
def no_regularizer(_: Any) -> None:
    """Stands for no penalty, where None would take the scope's."""
    return None
