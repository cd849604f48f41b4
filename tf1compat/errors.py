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


def called_function() -> str:
    """The function of ours that the user's line calls, looking past wrappers."""
    frame, name = sys._getframe(1), ""
    while frame.f_back and frame.f_code.co_filename.startswith(_OUR_FRAMES):
        code, frame = frame.f_code, frame.f_back
        if "<" not in code.co_qualname and code.co_filename != contextlib.__file__:
            name = code.co_qualname
    return name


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
    """The work was called off, as when a queue or a session closes."""

    error_code = 1


class UnknownError(OpError):
    """A failure of no other kind."""

    error_code = 2


class InvalidArgumentError(OpError):
    """An op was given a value or a shape that it cannot take."""

    error_code = 3


class DeadlineExceededError(OpError):
    """The time allowed has run out."""

    error_code = 4


class NotFoundError(OpError):
    """A file, a key or a resource is missing."""

    error_code = 5


class AlreadyExistsError(OpError):
    """What was to be created is there already."""

    error_code = 6


class PermissionDeniedError(OpError):
    """The process lacks the right to do this."""

    error_code = 7


class ResourceExhaustedError(OpError):
    """Memory or another resource has run out."""

    error_code = 8


class FailedPreconditionError(OpError):
    """Something had to be done first, such as initializing a variable."""

    error_code = 9


class AbortedError(OpError):
    """The work was broken off, usually by something else that ran at the same time."""

    error_code = 10


class OutOfRangeError(OpError):
    """The input has come to its end."""

    error_code = 11


class UnimplementedError(OpError):
    """The op does not cover this case."""

    error_code = 12


class InternalError(OpError):
    """A fault in tf1compat itself."""

    error_code = 13


class UnavailableError(OpError):
    """A service cannot be reached for now."""

    error_code = 14


class DataLossError(OpError):
    """Stored data is cut short or damaged."""

    error_code = 15


class UnauthenticatedError(OpError):
    """Credentials are missing or wrong."""

    error_code = 16
