"""tf.flags and tf.app: absl's, with the old keyword names and parsing on first use."""

from __future__ import annotations

import functools
import logging
import sys
from collections.abc import Callable
from typing import Any

from absl import flags as absl

_OLD_KEYWORDS = {"flag_name": "name", "default_value": "default", "docstring": "help"}
_plain_names: list[str] = []


def _are_plain() -> bool:
    """Before TensorFlow 1.5, which took up absl, flags were a dictionary of plain values."""
    return bool(_plain_names)


def _plain_values() -> dict[str, Any]:
    return {name: absl.FLAGS[name].value for name in _plain_names if name in absl.FLAGS}


class _ParsedOnUse:
    """absl's FLAGS, which reads the command line when a flag is first asked for."""

    def __getattr__(self, name: str) -> Any:
        if name == "__flags" or not name.startswith("__"):
            self._parse_once()
        if name.endswith("__flags") and _are_plain():  # In a class, the name has a prefix.
            return _plain_values()
        return getattr(absl.FLAGS, name)

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        return {"__flags": getattr(self, "__flags"), "__parsed": True}

    def __setattr__(self, name: str, value: Any) -> None:
        if _are_plain():
            self._parse_once()  # Or the command line would later overwrite the value.
            if name not in absl.FLAGS:
                old_string(name, value, "Set by the program.")
        setattr(absl.FLAGS, name, value)

    def _parse_once(self) -> None:
        if not absl.FLAGS.is_parsed():
            self._parse_flags()

    def __delattr__(self, name: str) -> None:
        delattr(absl.FLAGS, name)

    def _parse_flags(self) -> list[str]:
        """How programs asked for parsing before TensorFlow 1.5."""
        return absl.FLAGS(sys.argv, known_only=True)[1:]


for _method in "call contains dir getitem iter len setitem str".split():
    setattr(_ParsedOnUse, f"__{_method}__", staticmethod(getattr(absl.FLAGS, f"__{_method}__")))

FLAGS = _ParsedOnUse()


def _with_old_keywords(define: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(define)
    def defined(*args: Any, **kwargs: Any) -> Any:
        renamed = {_OLD_KEYWORDS.get(key, key): value for key, value in kwargs.items()}
        return define(*args, **renamed)

    defined.takes_old_arguments = True  # type: ignore[attr-defined]
    return defined


absl.disclaim_key_flags()  # So that --help lists a flag under the module that defined it.
DEFINE_string = _with_old_keywords(absl.DEFINE_string)
DEFINE_boolean = _with_old_keywords(absl.DEFINE_boolean)
DEFINE_float = _with_old_keywords(absl.DEFINE_float)
DEFINE_integer = _with_old_keywords(absl.DEFINE_integer)


def _with_any_default(define: Callable[..., Any]) -> Callable[..., Any]:
    def defined(flag_name: str, default_value: Any, docstring: str) -> None:
        define(flag_name, None, docstring)
        _plain_names.append(flag_name)
        flag = absl.FLAGS[flag_name]
        flag.default, flag.value, flag.using_default_value = default_value, default_value, True

    return defined


# Before TensorFlow 1.5 a default did not need the flag's type.
old_boolean, old_float, old_integer, old_string = map(
    _with_any_default, (DEFINE_boolean, DEFINE_float, DEFINE_integer, DEFINE_string)
)


def run(main: Callable[..., Any] | None = None, argv: list[str] | None = None) -> None:
    # Importing absl.app defines a flag `log_dir`, as many programs have done by now.
    """Parses the flags, calls `main`, and exits with its result."""
    own = absl.FLAGS["log_dir"] if "log_dir" in absl.FLAGS else None
    if own is not None:
        del absl.FLAGS.log_dir
    from absl import app

    if own is not None:
        own.allow_override = True
        absl.FLAGS["log_dir"] = own
    # absl shows every logger's INFO, and JAX's is about back ends that it did not find.
    logging.getLogger("jax").setLevel(logging.getLogger("jax").level or logging.WARNING)
    parse = functools.partial(absl.FLAGS, known_only=True)
    app.run(main or sys.modules["__main__"].main, argv, flags_parser=parse)
