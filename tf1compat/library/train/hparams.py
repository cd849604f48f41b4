"""HParams: named settings that keep their type, and can be overridden from text."""

from __future__ import annotations

import json
import numbers
import re
from collections.abc import Mapping
from typing import Any, Self

from tf1compat.declarations import declare

_ASSIGNMENT = re.compile(
    r"(?P<name>[a-zA-Z][\w.]*)(\[\s*(?P<index>\d+)\s*\])?\s*=\s*"
    r"(?:\[(?P<items>[^\]]*)\]|(?P<value>[^,\[]*))(?:$|,\s*)"
)
_TRUTHS = {"true": True, "True": True, "false": False, "False": False}


def _cast(name: str, kind: type, value: Any) -> Any:
    """Only what loses nothing is allowed, such as an int for a float."""
    if kind is type(None):
        return value
    families = bool, (str, bytes), numbers.Integral, numbers.Number
    family: Any = next((family for family in families if issubclass(kind, family)), kind)
    if not isinstance(value, family) or isinstance(value, bool) != (kind is bool):
        raise ValueError(f"Could not cast hparam '{name}' of type '{kind}' from value {value!r}")
    return value if family is kind else kind(value)


def _read(name: str, kind: type, text: str) -> Any:
    try:
        if kind is bool:
            return _TRUTHS[text] if text in _TRUTHS else bool(int(text))
        return kind(text)
    except ValueError:
        raise ValueError(
            f"Could not parse hparam '{name}' of type '{kind.__name__}' with value '{text}'"
        ) from None


def parse_values(
    values: str, type_map: Mapping[str, type], ignore_unknown: bool = False
) -> dict[str, Any]:
    """Reads `a=1,b=[2,3],c[4]=5`. Assignments by index give a dict."""
    found: dict[str, Any] = {}
    position = 0
    while position < len(values):
        if not (match := _ASSIGNMENT.match(values, position)):
            raise ValueError(f"Malformed hyperparameter value: {values[position:]}")
        position, name, index = match.end(), match["name"], match["index"]
        if name not in type_map:
            if ignore_unknown:
                continue
            raise ValueError(f"Unknown hyperparameter type for {name}")
        if match["items"] is None:
            value = _read(name, type_map[name], match["value"])
        elif index is None:
            value = [_read(name, type_map[name], x) for x in re.findall("[^ ,]+", match["items"])]
        else:
            raise ValueError(f"Assignment of a list to a list index: {name} in {values}")
        into: Any
        into, key = (found, name) if index is None else (found.setdefault(name, {}), int(index))
        if not isinstance(into, dict) or key in into:
            raise ValueError(f"Multiple assignments to variable '{name}' in {values}")
        into[key] = value
    return found


class HParams:
    @declare(refuses="hparam_def")
    def __init__(self, hparam_def: Any = None, model_structure: Any = None, **kwargs: Any) -> None:
        # Each name's type, and whether it holds a list of those.
        self._hparam_types: dict[str, tuple[type, bool]] = {}
        self._model_structure = model_structure
        for name, value in kwargs.items():
            self.add_hparam(name, value)

    def add_hparam(self, name: str, value: Any) -> None:
        if getattr(self, name, None) is not None:
            raise ValueError(f"Hyperparameter name is reserved: {name}")
        is_list = isinstance(value, list | tuple)
        if is_list and not value:
            raise ValueError(f"Multi-valued hyperparameters cannot be empty: {name}")
        self._hparam_types[name] = type(value[0] if is_list else value), is_list
        setattr(self, name, value)

    def set_hparam(self, name: str, value: Any) -> None:
        kind, is_list = self._hparam_types[name]
        if is_list and not isinstance(value, list):
            raise ValueError(f"Must pass a list for multi-valued parameter: {name}.")
        if isinstance(value, list) and not is_list:
            raise ValueError(f"Must not pass a list for single-valued parameter: {name}")
        cast = [_cast(name, kind, x) for x in value] if is_list else _cast(name, kind, value)
        setattr(self, name, cast)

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
        if key not in self:
            return default
        kind, is_list = self._hparam_types[key]
        if default is not None:
            if is_list != isinstance(default, list):
                raise ValueError(f"Hparam '{key}' is incompatible with default={default}.")
            for item in default if is_list else [default]:
                _cast(key, kind, item)
        return getattr(self, key)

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
