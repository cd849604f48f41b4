"""keras.utils.get_file: downloads that are kept in Keras's folder."""

from __future__ import annotations

import hashlib
import os
import shutil
import tarfile
import tempfile
import zipfile
from typing import Any

from tf1compat.library.learn.downloads import download


def _unpack(path: str, folder: str, archive_format: Any) -> None:
    """What is new in the folder appears only once it is whole."""
    formats = ("tar", "zip") if archive_format == "auto" else archive_format or ()
    with tempfile.TemporaryDirectory(dir=folder, prefix=".unpack") as scratch:
        if "tar" in formats and tarfile.is_tarfile(path):
            shutil.unpack_archive(path, scratch, "tar", filter="data")
        elif "zip" in formats and zipfile.is_zipfile(path):
            shutil.unpack_archive(path, scratch, "zip")
        for name in os.listdir(scratch):
            source, target = os.path.join(scratch, name), os.path.join(folder, name)
            if os.path.isdir(target):
                shutil.copytree(source, target, dirs_exist_ok=True)
            else:
                os.replace(source, target)


def get_file(
    fname: str,
    origin: str,
    untar: bool = False,
    md5_hash: str | None = None,
    file_hash: str | None = None,
    cache_subdir: str = "datasets",
    hash_algorithm: str = "auto",
    extract: bool = False,
    archive_format: Any = "auto",
    cache_dir: Any = None,
) -> str:
    """The path of a file in Keras's folder, which is downloaded if it is absent or damaged."""
    folder = os.path.join(
        os.path.expanduser(cache_dir or os.path.join("~", ".keras")), cache_subdir
    )
    path, wanted = os.path.join(folder, fname), file_hash or md5_hash
    if untar and os.path.exists(path):
        return path

    def check(candidate: str) -> None:
        with open(candidate, "rb") as file:
            is_sha = hash_algorithm == "sha256" or len(wanted or "") == 64
            if (
                wanted
                and hashlib.file_digest(file, "sha256" if is_sha else "md5").hexdigest() != wanted
            ):
                raise ValueError(f"its hash is not {wanted}")

    stored = f"{path}.tar.gz" if untar else path
    try:
        check(stored)
    except (FileNotFoundError, ValueError):
        download(stored, [origin], check)
    if untar or extract:
        _unpack(stored, folder, "tar" if untar else archive_format)
    return path
