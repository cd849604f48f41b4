"""Local files, with TensorFlow's errors."""

from __future__ import annotations

import contextlib
import errno
import math
import os
import re
import uuid
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from tf1compat import errors

_ERRORS = {
    errors.NotFoundError: (errno.ENOENT,),
    errors.AlreadyExistsError: (errno.EEXIST,),
    errors.PermissionDeniedError: (errno.EACCES, errno.EPERM, errno.EROFS),
    errors.FailedPreconditionError: (errno.EISDIR, errno.ENOTDIR, errno.ENOTEMPTY),
    errors.ResourceExhaustedError: (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE),
    errors.InvalidArgumentError: (errno.EINVAL, errno.ENAMETOOLONG),
}


def local_path(path: Any) -> str:
    """Text, bytes or a Path, as text."""
    text = os.fsdecode(path).removeprefix("file://")
    if scheme := re.match(r"(\w\w+)://", text):
        raise errors.UnimplementedError.of(
            f"File system scheme '{scheme[1]}' not implemented (file: '{text}'). "
            "tf1compat reads local files only: copy or mount the folder."
        )
    return text


@contextlib.contextmanager
def os_errors(path: Any) -> Iterator[str]:
    """Gives the path as text, and turns an OSError into TensorFlow's, which names the path."""
    text = local_path(path)
    try:
        yield text
    except OSError as error:
        if error.errno is None:  # Not the system's, but a misuse such as reading a closed file.
            raise
        kinds = (kind for kind, numbers in _ERRORS.items() if error.errno in numbers)
        raise next(kinds, errors.UnknownError).of(f"{text}; {error.strerror}") from None


def temporary_name(path: str) -> str:
    return f"{path}.tempstate{uuid.uuid4().hex}"


@contextlib.contextmanager
def replacing(path: Any) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is whole."""
    with os_errors(path) as target:
        temporary = temporary_name(target)
        try:
            with open(temporary, "wb") as file:
                yield file
            os.replace(temporary, target)
        finally:
            discard(temporary)


def discard(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.remove(path)


def make_parent(path: str) -> None:
    with os_errors(os.path.dirname(path) or ".") as folder:
        os.makedirs(folder, exist_ok=True)


def read_array(path: str, offset: int, shape: tuple[int, ...], dtype: Any = np.uint8) -> np.ndarray:
    """It is allocated only if the file has that many bytes."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    with os_errors(path), open(path, "rb") as file:
        if 0 <= offset <= offset + size <= os.fstat(file.fileno()).st_size:
            array = np.empty(shape, dtype)
            file.seek(offset)
            if file.readinto(array.ravel().view(np.uint8).data) == size:
                return array
    raise errors.DataLossError.of(f"{path} is truncated: it lacks {size} bytes at {offset}")
