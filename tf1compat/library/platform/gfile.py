"""tf.gfile and tf.io.gfile, on local files. The two spell their arguments differently."""

from __future__ import annotations

import glob as globbing
import os
import re
import shutil
import stat as modes
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple, Self

from tf1compat import errors
from tf1compat.formats.files import local_path, os_errors, replacing
from tf1compat.ops.naming import named


class GFile:
    """A file that opens on first use. Text is UTF-8, and positions count bytes."""

    def __init__(self, name: Any, mode: str = "r") -> None:
        if mode.replace("b", "") not in ("r", "w", "a", "r+", "w+", "a+"):
            raise errors.InvalidArgumentError.of(
                "mode is not 'r' or 'w' or 'a' or 'r+' or 'w+' or 'a+'"
            )
        self.name, self.mode = name, mode
        self._file: IO[bytes] | None = None

    def _opened(self) -> IO[bytes]:
        if self._file is None:
            with os_errors(self.name) as path:
                self._file = open(path, self.mode.replace("b", "") + "b")
        return self._file

    def _for(self, purpose: str, letters: str) -> IO[bytes]:
        if not set(letters) & set(self.mode):
            raise errors.PermissionDeniedError.of(f"File isn't open for {purpose}")
        return self._opened()

    def _result(self, data: bytes) -> Any:
        return data if "b" in self.mode else data.decode()

    def read(self, n: int = -1) -> Any:
        return self._result(self._for("reading", "r+").read(n))

    def readline(self) -> Any:
        return self._result(self._for("reading", "r+").readline().replace(b"\r", b""))

    def readlines(self) -> list[Any]:
        return list(self)

    def write(self, file_content: Any) -> None:
        file = self._for("writing", "wa+")
        with os_errors(self.name):
            file.write(file_content.encode() if isinstance(file_content, str) else file_content)

    def seek(self, offset: int | None = None, whence: int = 0, position: int | None = None) -> None:
        self._for("reading", "r+").seek((position if offset is None else offset) or 0, whence)

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._opened().tell()

    def size(self) -> int:
        return stat(self.name).length

    def flush(self) -> None:
        if self._file:
            with os_errors(self.name):
                self._file.flush()

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            with os_errors(self.name):
                file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    next = __next__


class FileStatistics(NamedTuple):
    length: int
    mtime_nsec: int
    is_directory: bool


def exists(path: Any) -> bool:
    """Whether a file or folder is there."""
    return os.path.exists(local_path(path))


def isdir(path: Any) -> bool:
    """Whether a path is a folder."""
    return os.path.isdir(local_path(path))


def stat(path: Any) -> FileStatistics:
    """A file's length, time of change and kind."""
    with os_errors(path) as name:
        found = os.stat(name)
    return FileStatistics(found.st_size, found.st_mtime_ns, modes.S_ISDIR(found.st_mode))


def glob(pattern: Any) -> list[str]:
    """The matches of one pattern or several, each sorted."""
    if not isinstance(pattern, str | bytes | os.PathLike):
        return [match for one in pattern for match in glob(one)]
    text = local_path(pattern).replace("[^", "[!")
    if os.sep == "/":
        text = re.sub(r"\\(.)", lambda escaped: globbing.escape(escaped[1]), text)
    matches = sorted(globbing.glob(text, include_hidden=True))
    return [match if os.path.dirname(match) else os.path.join(".", match) for match in matches]


def listdir(path: Any) -> list[str]:
    """The names in a folder."""
    if not isdir(path):
        raise errors.NotFoundError.of(f"Could not find directory {local_path(path)}")
    with os_errors(path) as name:
        return os.listdir(name)


def walk(
    top: Any, topdown: bool = True, onerror: Callable[..., Any] | None = None
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each folder under one, with the names of its folders and files."""
    return os.walk(local_path(top), topdown, onerror, followlinks=True)


def mkdir(path: Any) -> None:
    """Makes one folder, unless it exists."""
    with os_errors(path) as name:
        if not os.path.exists(name):
            os.mkdir(name)


def makedirs(path: Any) -> None:
    """Makes a folder and those above it, unless they exist."""
    with os_errors(path) as name:
        os.makedirs(name or ".", exist_ok=True)


def remove(path: Any) -> None:
    """Deletes a file."""
    with os_errors(path) as name:
        os.remove(name)


def rmtree(path: Any) -> None:
    """Deletes a folder and all that is in it."""
    with os_errors(path) as name:
        (shutil.rmtree if isdir(name) and not os.path.islink(name) else os.remove)(name)


def _destination(path: Any, overwrite: bool) -> str:
    if not overwrite and exists(path):
        raise errors.AlreadyExistsError.of(f"file already exists: {local_path(path)}")
    return local_path(path)


def copy(src: Any, dst: Any, overwrite: bool = False) -> None:
    """Copies a file."""
    with os_errors(src) as name, open(name, "rb") as source:
        with replacing(_destination(dst, overwrite)) as target:
            shutil.copyfileobj(source, target)


def rename(src: Any, dst: Any, overwrite: bool = False) -> None:
    """Moves a file or folder."""
    with os_errors(src) as name:
        os.replace(name, _destination(dst, overwrite))


def read_file_to_string(filename: Any, binary_mode: bool = False) -> Any:
    """All of a file."""
    with GFile(filename, "rb" if binary_mode else "r") as file:
        return file.read()


def write_string_to_file(filename: Any, file_content: Any) -> None:
    """Replaces the contents of a file."""
    with GFile(filename, "w") as file:
        file.write(file_content)


def atomic_write_string_to_file(filename: Any, contents: Any, overwrite: bool = True) -> None:
    """Writes a file, which is never seen half written."""
    with replacing(_destination(filename, overwrite)) as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)


def _spelled(name: str, function: Callable[..., Any], **names: str) -> Callable[..., Any]:
    """The function, taking tf.gfile's keywords."""

    def respelled(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **{names.get(k, k): v for k, v in keywords.items()})

    return named(respelled, name, function.__doc__ or "")


Copy = _spelled("Copy", copy, oldpath="src", newpath="dst")
DeleteRecursively = _spelled("DeleteRecursively", rmtree, dirname="path")
Exists = _spelled("Exists", exists, filename="path")
Glob = _spelled("Glob", glob, filename="pattern")
IsDirectory = _spelled("IsDirectory", isdir, dirname="path")
ListDirectory = _spelled("ListDirectory", listdir, dirname="path")
MakeDirs = _spelled("MakeDirs", makedirs, dirname="path")
MkDir = _spelled("MkDir", mkdir, dirname="path")
Remove = _spelled("Remove", remove, filename="path")
Rename = _spelled("Rename", rename, oldname="src", newname="dst")
Stat = _spelled("Stat", stat, filename="path")
Walk = _spelled("Walk", walk, in_order="topdown")
