"""tf.flags and tf.app: absl's, with the old keyword names and parsing on first use."""

from __future__ import annotations

import functools
import logging
import sys
from collections.abc import Callable
from typing import Any

from absl import flags as absl

_OLD_KEYWORDS = {"flag_name": "name", "default_value": "default", "docstring": "help"}


class _ParsedOnUse:
    """absl's FLAGS, which reads the command line when a flag is first asked for."""

    def __getattr__(self, name: str) -> Any:
        if not absl.FLAGS.is_parsed() and (name == "__flags" or not name.startswith("__")):
            absl.FLAGS(sys.argv, known_only=True)
        return getattr(absl.FLAGS, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(absl.FLAGS, name, value)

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
        flag = absl.FLAGS[flag_name]
        flag.default, flag.value, flag.using_default_value = default_value, default_value, True

    return defined


# Before TensorFlow 1.5 a default did not need the flag's type.
old_integer, old_string = _with_any_default(DEFINE_integer), _with_any_default(DEFINE_string)


def run(main: Callable[..., Any] | None = None, argv: list[str] | None = None) -> None:
    # Importing absl.app defines a flag `log_dir`, as many programs have done by now.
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
