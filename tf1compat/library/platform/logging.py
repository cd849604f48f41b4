"""tf.logging: Python's logger named "tensorflow"."""

from __future__ import annotations

import collections
import logging
import sys
from logging import DEBUG, ERROR, FATAL, INFO, WARN
from typing import Any

from tf1compat.errors import SourceLine, user_line

__all__ = ["DEBUG", "ERROR", "FATAL", "INFO", "WARN"]

_logger = logging.getLogger("tensorflow")
_calls: collections.Counter[SourceLine] = collections.Counter()

if not logging.getLogger().handlers:
    _interactive = hasattr(sys, "ps1") or sys.flags.interactive
    _handler = logging.StreamHandler(sys.stdout if _interactive else sys.stderr)
    _handler.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
    _logger.addHandler(_handler)
    if _interactive:
        _logger.setLevel(INFO)

debug, info, warning, error = _logger.debug, _logger.info, _logger.warning, _logger.error
fatal, log = _logger.critical, _logger.log


def get_verbosity() -> int:
    """The lowest level that is logged."""
    return _logger.getEffectiveLevel()


def get_logger() -> logging.Logger:
    """The logger named "tensorflow"."""
    return _logger


def set_verbosity(v: int | str) -> None:
    """Chooses the lowest level that is logged."""
    _logger.setLevel(v)


def flush() -> None:
    """Writes out what the log's handlers hold back."""
    for handler in _logger.handlers:
        handler.flush()


def log_if(level: int, msg: Any, condition: Any, *args: Any) -> None:
    """Logs if a condition holds."""
    if condition:
        log(level, msg, *args)


def log_every_n(level: int, msg: Any, n: int, *args: Any) -> None:
    """Logs on every `n`th call from a line."""
    log_if(level, msg, _earlier_calls() % n == 0, *args)


def log_first_n(level: int, msg: Any, n: int, *args: Any) -> None:
    """Logs on the first `n` calls from a line."""
    log_if(level, msg, _earlier_calls() < n, *args)


def _earlier_calls() -> int:
    line = user_line()
    _calls[line] += 1
    return _calls[line] - 1
