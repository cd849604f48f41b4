"""TensorFlow's exception classes, and the user's line that they point at."""

from __future__ import annotations

import contextlib
import linecache
import os
import sys
from typing import Any, NamedTuple

_OUR_FRAMES = (os.path.dirname(__file__) + os.sep, contextlib.__file__)


class SourceLine(NamedTuple):
    file: str
    number: int

    def __str__(self) -> str:
        text = linecache.getline(self.file, self.number).strip()
        return f'File "{self.file}", line {self.number}' + (f"\n    {text}" if text else "")


def user_line() -> SourceLine:
    """The innermost line on the stack that is not tf1compat's own."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(_OUR_FRAMES):
        frame = frame.f_back
    return SourceLine(frame.f_code.co_filename, frame.f_lineno)


class UnsupportedError(NotImplementedError):
    """The program asks for something that TensorFlow 1.15 has and tf1compat lacks."""


def unsupported(what: str, instead: str = "") -> UnsupportedError:
    advice = f" {instead}" if instead else ""
    return UnsupportedError(f"tf1compat does not support {what}.{advice}\n  {user_line()}")


def refuse(function: str, **arguments: Any) -> None:
    """Raise if any of these arguments, which we cannot honour, is neither None nor False."""
    for name, value in arguments.items():
        if value is not None and value is not False:
            raise unsupported(f"the argument `{name}` of {function}")


class OpError(Exception):
    """A failure while running. Build one as in TensorFlow, or with `Error.of(message)`."""

    error_code = 2

    def __init__(self, node_def: Any, op: Any, message: str, error_code: int | None = None) -> None:
        super().__init__(node_def, op, message)
        self._node_def, self.op, self.message = node_def, op, message
        if error_code is not None:
            self.error_code = error_code

    @classmethod
    def of(cls, message: str, op: Any = None) -> OpError:
        return cls(None, op, message)

    @property
    def node_def(self) -> Any:
        return self._node_def if self._node_def is not None else self.op and self.op.node_def

    def __str__(self) -> str:
        if self.op is None:
            return self.message
        return f"{self.message}\n[[node {self.op.name}]], built at\n  {self.op.source}"


class CancelledError(OpError):
    error_code = 1


class UnknownError(OpError):
    error_code = 2


class InvalidArgumentError(OpError):
    error_code = 3


class DeadlineExceededError(OpError):
    error_code = 4


class NotFoundError(OpError):
    error_code = 5


class AlreadyExistsError(OpError):
    error_code = 6


class PermissionDeniedError(OpError):
    error_code = 7


class ResourceExhaustedError(OpError):
    error_code = 8


class FailedPreconditionError(OpError):
    error_code = 9


class AbortedError(OpError):
    error_code = 10


class OutOfRangeError(OpError):
    error_code = 11


class UnimplementedError(OpError):
    error_code = 12


class InternalError(OpError):
    error_code = 13


class UnavailableError(OpError):
    error_code = 14


class DataLossError(OpError):
    error_code = 15


class UnauthenticatedError(OpError):
    error_code = 16
