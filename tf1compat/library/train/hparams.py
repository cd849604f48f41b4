"""HParams: named settings that keep their type, and can be overridden from text."""

from __future__ import annotations

import json
import numbers
import re
from collections.abc import Iterator, Mapping
from typing import Any, Self

from tf1compat.declarations import declare

# Up to the next comma that is not in brackets.
_CLAUSE = re.compile(r"((?:\[[^\]]*\]|[^,])*)(?:,\s*|$)")
_TARGET = re.compile(r"([a-zA-Z][\w.]*)(?:\[\s*(\d+)\s*\])?\s*")
_TRUTHS = {"true": 1, "True": 1, "false": 0, "False": 0}
# A setting takes any value from the first of these that its own type belongs to.
_FAMILIES = bool, (str, bytes), numbers.Integral, numbers.Number


def _conformed(name: str, kind: type, is_list: bool, value: Any) -> Any:
    """The value in the type of a setting. Only what loses nothing is allowed, as 1 for 1.0."""
    if isinstance(value, list) != is_list:
        wanted = "Must pass a list" if is_list else "Must not pass a list"
        raise ValueError(f"{wanted} for {name}, but got {value!r}.")
    if is_list:
        return [_converted(name, kind, item) for item in value]
    return _converted(name, kind, value)


def _converted(name: str, kind: type, item: Any) -> Any:
    family: Any = next((family for family in _FAMILIES if issubclass(kind, family)), None)
    if family is None and (kind is type(None) or isinstance(item, kind)):
        return item
    if family and isinstance(item, family) and isinstance(item, bool) == (kind is bool):
        return kind(item)
    raise ValueError(f"Could not cast {item!r} to {kind.__name__}, the type of {name}.")


def _clauses(text: str) -> Iterator[tuple[str, int | None, str | list[str]]]:
    """Each name, its index if it has one, and the word or the list of words that it is given."""
    for clause in _CLAUSE.findall(text)[:-1]:
        left, sign, right = clause.partition("=")
        target, right = _TARGET.fullmatch(left), right.lstrip()
        items = re.fullmatch(r"\[([^\]]*)\]", right)
        if not (target and sign) or ("[" in right and (not items or target[2])):
            raise ValueError(f"Malformed hyperparameter {clause!r}. Write a=1, a=[1,2] or a[0]=1.")
        words = items[1].replace(",", " ").split() if items else right
        yield target[1], target[2] and int(target[2]), words  # type: ignore[misc]


def _read(name: str, kind: type, words: str | list[str]) -> Any:
    if isinstance(words, list):
        return [_read(name, kind, word) for word in words]
    try:
        return bool(int(_TRUTHS.get(words, words))) if kind is bool else kind(words)
    except ValueError:
        raise ValueError(f"Could not parse {words!r} as {kind.__name__}, for {name}.") from None


def parse_values(
    values: str, type_map: Mapping[str, type], ignore_unknown: bool = False
) -> dict[str, Any]:
    """Reads `a=1,b=[2,3],c[4]=5`. Assignments by index give a dict."""
    found: dict[str, dict[int | None, Any]] = {}
    for name, index, words in _clauses(values):
        if name in type_map:
            places = found.setdefault(name, {})
            if places and (index is None or places.keys() & {index, None}):
                raise ValueError(f"Multiple assignments to {name} in {values!r}.")
            places[index] = _read(name, type_map[name], words)
        elif not ignore_unknown:
            raise ValueError(f"Unknown hyperparameter {name}. There are: {', '.join(type_map)}.")
    return {name: places.get(None, places) for name, places in found.items()}


class HParams:
    """Settings as attributes. Each keeps the type of its first value when it is overridden."""

    @declare(refuses="hparam_def")
    def __init__(self, hparam_def: Any = None, model_structure: Any = None, **kwargs: Any) -> None:
        # Each name's type, and whether it holds a list of those. Saved settings have these names.
        self._hparam_types: dict[str, tuple[type, bool]] = {}
        self._model_structure = model_structure
        for pair in kwargs.items():
            self.add_hparam(*pair)

    def add_hparam(self, name: str, value: Any) -> None:
        if getattr(self, name, None) is not None:
            raise ValueError(f"The name {name} is reserved or already in use.")
        match value:
            case list([first, *_]) | tuple([first, *_]):
                self._hparam_types[name] = type(first), True
            case list() | tuple():
                raise ValueError(f"{name} cannot be empty, since its first item gives its type.")
            case _:
                self._hparam_types[name] = type(value), False
        setattr(self, name, value)

    def set_hparam(self, name: str, value: Any) -> None:
        setattr(self, name, _conformed(name, *self._hparam_types[name], value))

    def del_hparam(self, name: str) -> None:
        if self._hparam_types.pop(name, None):
            delattr(self, name)

    def override_from_dict(self, values_dict: Mapping[str, Any]) -> Self:
        for name, value in values_dict.items():
            self.set_hparam(name, value)
        return self

    def set_from_map(self, values_map: Mapping[str, Any]) -> Self:
        return self.override_from_dict(values_map)

    def parse(self, values: str) -> Self:
        kinds = {name: kind for name, (kind, _) in self._hparam_types.items()}
        return self.override_from_dict(parse_values(values, kinds))

    def parse_json(self, values_json: str) -> Self:
        return self.override_from_dict(json.loads(values_json))

    def to_json(self, indent: Any = None, separators: Any = None, sort_keys: bool = False) -> str:
        return json.dumps(self.values(), indent=indent, separators=separators, sort_keys=sort_keys)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._hparam_types}

    def get(self, key: str, default: Any = None) -> Any:
        """A default must suit the setting, even where it is not needed."""
        if key in self and default is not None:
            _conformed(key, *self._hparam_types[key], default)
        return self.values().get(key, default)

    def get_model_structure(self) -> Any:
        return self._model_structure

    def set_model_structure(self, model_structure: Any) -> None:
        self._model_structure = model_structure

    def __contains__(self, key: str) -> bool:
        return key in self._hparam_types

    def __str__(self) -> str:
        return ",".join(f"{name}={value}" for name, value in sorted(self.values().items()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({sorted(self.values().items())})"
