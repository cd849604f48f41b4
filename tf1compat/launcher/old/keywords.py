"""Functions and classes whose keywords were renamed."""

from __future__ import annotations

import pkgutil
from typing import Any


class Renaming:
    """Stands for a function or class, and takes some of its keywords under their old names."""

    def __init__(self, place: str, renamed: dict[str, str]) -> None:
        self._arguments, self.__wrapped__ = (place, renamed), pkgutil.resolve_name(place)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        _, renamed = self._arguments
        return self.__wrapped__(*args, **{renamed.get(key, key): kwargs[key] for key in kwargs})

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __instancecheck__(self, instance: Any) -> bool:
        return isinstance(instance, self.__wrapped__)

    def __mro_entries__(self, bases: Any) -> tuple[type]:
        return (self.__wrapped__,)

    def __reduce__(self) -> Any:
        return Renaming, self._arguments
