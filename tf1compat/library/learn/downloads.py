"""Fetching a data file, so that it is either whole or absent."""

from __future__ import annotations

import http.client
import os
import shutil
import tempfile
import urllib.request
from collections.abc import Callable, Iterable

from tqdm import tqdm

_PATIENCE_SECONDS = 30


def download(path: str, urls: Iterable[str], check: Callable[[str], object] | None = None) -> None:
    """Save the first of the URLs that answers, and for whose file `check` raises no ValueError."""
    folder, name = os.path.split(os.path.abspath(path))
    os.makedirs(folder, exist_ok=True)
    failures = []
    for url in urls:
        with tempfile.TemporaryDirectory(dir=folder, prefix=".download") as scratch:
            partial = os.path.join(scratch, name)
            try:
                _copy(url, partial)
                if check:
                    check(partial)
                return os.replace(partial, path)
            except (OSError, ValueError, http.client.HTTPException) as error:
                failures.append(f"\n  {url}: {error}")
    raise OSError(f"Could not download {name}. Put a copy in {folder}." + "".join(failures))


def _copy(url: str, path: str) -> None:
    with urllib.request.urlopen(url, timeout=_PATIENCE_SECONDS) as source, open(path, "wb") as file:
        size = int(source.headers.get("Content-Length", 0)) or None
        with tqdm.wrapattr(source, "read", total=size, desc=os.path.basename(path)) as counted:
            shutil.copyfileobj(counted, file)
        if size and file.tell() != size:
            raise OSError(f"got {file.tell()} of {size} bytes")


def maybe_download(filename: str, work_directory: str, source_url: str) -> str:
    """The path of a file, which is downloaded first if it is missing."""
    path = os.path.join(work_directory, filename)
    if not os.path.exists(path):
        download(path, [source_url])
    return path
