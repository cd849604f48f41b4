"""Keras's objects as names and plain configurations, and back."""

from __future__ import annotations

import importlib
import inspect
from collections.abc import Mapping
from typing import Any, Self

from tf1compat.graph import dtypes
from tf1compat.library.variables.initializers import VarianceScaling

_custom_objects: dict[str, Any] = {}


def get_custom_objects() -> dict[str, Any]:
    """The program's own classes and functions, by the names that configurations use."""
    return _custom_objects


class CustomObjectScope:
    """Makes the classes and functions in some dicts known by name, inside a `with` block."""

    def __init__(self, *args: Mapping[str, Any] | None) -> None:
        self._added = {name: value for each in args for name, value in (each or {}).items()}

    def __enter__(self) -> Self:
        self._before = dict(_custom_objects)
        _custom_objects.update(self._added)
        return self

    def __exit__(self, *_: Any) -> None:
        _custom_objects.clear()
        _custom_objects.update(self._before)


class Label(str):
    """A name that still knows its object, so that a copy needs no `custom_objects`."""

    original: Any

    @classmethod
    def of(cls, original: Any, text: str | None = None) -> Self:
        label = cls(text or getattr(original, "__name__", type(original).__name__))
        label.original = original
        return label

    def __reduce__(self) -> Any:
        return str, (str(self),)


def arguments_of(instance: Any, kind: type | None = None) -> dict[str, Any]:
    """The constructor's arguments that are kept in attributes of the same name."""
    names = inspect.signature(kind or type(instance)).parameters
    return {name: vars(instance)[name] for name in names if name in vars(instance)}


def settings_of(kind: type) -> set[str]:
    """The parameters of a class and of its bases."""
    return {name for each in kind.__mro__[:-1] for name in inspect.signature(each).parameters}


def _required(kind: type) -> set[str]:
    parameters = inspect.signature(kind).parameters.values()
    return {
        p.name for p in parameters if p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD
    }


def serialize(instance: Any) -> Any:
    """A function's name, or an object's class name and configuration."""
    if isinstance(instance, dtypes.DType):
        return instance.name
    if not hasattr(instance, "get_config") or inspect.isclass(instance):
        return Label.of(instance) if callable(instance) else instance
    kind, config = type(instance), instance.get_config()
    if lacking := _required(kind) - config.keys() if hasattr(instance, "_calls") else ():
        if kind.get_config.__qualname__ == "KerasLayer.get_config":
            raise NotImplementedError(f"{kind.__name__} must override `get_config` for {lacking}.")
    if isinstance(instance, VarianceScaling) and kind.__name__.startswith(("He", "Lecun")):
        kind = VarianceScaling  # In TensorFlow these are functions.
    elif isinstance(instance, VarianceScaling) and kind.__name__.startswith("Glorot"):
        config = {key: config[key] for key in ("seed", "dtype")}
    return {"class_name": Label.of(kind), "config": config}


def _named(name: str, known: Mapping[str, Any], kind: str) -> Any:
    if isinstance(name, Label):
        return name.original
    if (found := _custom_objects.get(name, known.get(name))) is None:
        raise ValueError(f"Unknown {kind}: {name}")
    return found


def deserialize_keras_object(
    identifier: Any,
    module_objects: Any = None,
    custom_objects: Any = None,
    printable_module_name: str = "object",
) -> Any:
    """The object that a name or a configuration stands for."""
    with CustomObjectScope(custom_objects):
        if isinstance(identifier, str):
            identifier = _named(identifier, module_objects or {}, printable_module_name)
        if not isinstance(identifier, Mapping):
            return identifier() if inspect.isclass(identifier) else identifier
        if not {"class_name", "config"} <= identifier.keys():
            raise ValueError(f"Improper config format: {identifier}")
        kind = _named(identifier["class_name"], module_objects or {}, printable_module_name)
        config = identifier["config"].copy()
        return kind.from_config(config) if hasattr(kind, "from_config") else kind(**config)


def _resolve(kind: str, module: str, given: Any, custom_objects: Any) -> Any:
    is_plain = isinstance(given, str | Mapping)
    known = importlib.import_module(f"tf1compat.library.keras.{module}").BY_NAME if is_plain else {}
    return deserialize_keras_object(given, known, custom_objects, kind)


def activation(identifier: Any, custom_objects: Any = None) -> Any:
    """The activation that a name stands for. None stands for `linear`."""
    identifier = "linear" if identifier is None else identifier
    return _resolve("activation function", "activations", identifier, custom_objects)


def initializer(identifier: Any, custom_objects: Any = None) -> Any:
    """The initializer that a name, a class or a configuration stands for."""
    return _resolve("initializer", "initializers", identifier, custom_objects)


def regularizer(identifier: Any, custom_objects: Any = None) -> Any:
    """The regularizer that a name, a class or a configuration stands for."""
    found = _resolve("regularizer", "regularizers", identifier, custom_objects)
    return found() if identifier in ("l1", "l2", "l1_l2") else found


def constraint(identifier: Any, custom_objects: Any = None) -> Any:
    """The constraint that a name, a class or a configuration stands for."""
    return _resolve("constraint", "constraints", identifier, custom_objects)


def loss(identifier: Any, custom_objects: Any = None) -> Any:
    """The loss that a name or a configuration stands for."""
    return _resolve("loss function", "losses", identifier, custom_objects)


def metric(identifier: Any, custom_objects: Any = None) -> Any:
    """The metric that a name or a configuration stands for."""
    return _resolve("metric function", "catalog", identifier, custom_objects)


def layer(config: Any, custom_objects: Any = None) -> Any:
    """The layer or model that a configuration describes."""
    return _resolve("layer", "catalog", config, custom_objects)


def schedule(config: Any, custom_objects: Any = None) -> Any:
    """The learning rate schedule that a configuration describes."""
    return _resolve("decay", "schedules", config, custom_objects)


def optimizer(identifier: Any, custom_objects: Any = None) -> Any:
    """The optimizer that a name or a configuration stands for."""
    return _resolve("optimizer", "optimizers", identifier, custom_objects)


def classes_in(namespace: Mapping[str, Any], base: type) -> dict[str, Any]:
    """The public subclasses of `base` among a module's names."""
    kinds = {name: kind for name, kind in namespace.items() if inspect.isclass(kind)}
    return {name: kind for name, kind in kinds.items() if issubclass(kind, base) and name[0] != "_"}
