"""Runs the probe on a fresh copy of a repository, with no network and a private /tmp."""

from __future__ import annotations

import gzip
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from probe import Job
from traces import Trace

HERE = Path(__file__).resolve().parent
MNIST_TRAINING_SIZE = 60_000

UNSHARE = ["unshare", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child"]
MOUNT_TMP_AND_EXEC = ["sh", "-c", 'mount --bind "$0" /tmp && exec "$@"']
# Nested, so that a script's "../../data" still lies in the private /tmp.
REPO_IN_TMP = "replay/a/b/repo"


@dataclass(frozen=True)
class Export:
    """The files of one commit."""

    folder: Path
    commit: str


def export(repos: Path, repo: str, commit: str, folder: Path) -> Export:
    """Write out a commit, or HEAD if it is absent, skipping files that a partial copy lacks."""
    clone = repos / repo.replace("/", "+") / "repo"
    git_dir = clone / ".git" if (clone / ".git").exists() else clone
    if not git_dir.exists():
        sys.exit(f"no git directory for {repo} at {clone}")

    def git(*args: str, stdin: bytes = b"") -> bytes:
        command = ["git", f"--git-dir={git_dir}", *args]
        return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout

    try:
        git("cat-file", "-e", f"{commit}^{{commit}}")
    except subprocess.CalledProcessError:
        print(f"notice: {repo} lacks commit {commit}; using HEAD", file=sys.stderr)
        commit = git("rev-parse", "HEAD").decode().strip()

    entries = [line.split(None, 3) for line in git("ls-tree", "-rz", commit).split(b"\0") if line]
    files = [(blob, name) for mode, _, blob, name in entries if mode.startswith(b"100")]
    contents = git("cat-file", "--batch", stdin=b"".join(blob + b"\n" for blob, _ in files))
    position = 0
    for _, name in files:
        start = contents.index(b"\n", position) + 1
        size = contents[position:start].split()[-1]
        if size == b"missing":
            position = start
            continue
        path = folder / os.fsdecode(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents[start : start + int(size)])
        position = start + int(size) + 1
    return Export(folder, commit)


def build_mnist(source: Path, folder: Path) -> Path:
    """Write the four MNIST files, repeating the given training digits up to the usual 60,000."""
    folder.mkdir()
    for name in ("t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"):
        shutil.copyfile(source / name, folder / name)
    for name, header_size in (("images-idx3-ubyte.gz", 16), ("labels-idx1-ubyte.gz", 8)):
        data = gzip.decompress((source / f"train-{name}").read_bytes())
        (count,) = struct.unpack(">I", data[4:8])
        header = data[:4] + struct.pack(">I", MNIST_TRAINING_SIZE) + data[8:header_size]
        tiled = header + data[header_size:] * (MNIST_TRAINING_SIZE // count)
        (folder / f"train-{name}").write_bytes(gzip.compress(tiled, compresslevel=0))
    return folder


@dataclass(frozen=True)
class Sandbox:
    """A backend, and the folders that its runs share."""

    python: str
    backend: str
    scratch: Path
    downloads: Path
    hash_seed: int

    def environment(self) -> dict[str, str]:
        search_path = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        return {
            **os.environ,
            "HOME": "/tmp/replay/home",
            "TMPDIR": "/tmp",
            "MPLBACKEND": "Agg",
            "PYTHONHASHSEED": str(self.hash_seed),
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, search_path)),
            "PYTHONUTF8": "1",
        }

    def run(
        self,
        source: Export,
        path: str,
        args: list[str],
        *,
        max_calls: int,
        max_seconds: float,
        timeout: float,
        log: Path,
    ) -> Trace:
        """Trace one script, writing what it prints to `log`."""
        job = Job(
            backend=self.backend,
            repo=f"/tmp/{REPO_IN_TMP}/",
            script=f"/tmp/{REPO_IN_TMP}/{path}",
            args=args,
            downloads="/tmp/replay/downloads",
            output="/tmp/replay/trace.json.gz",
            max_calls=max_calls,
            max_seconds=max_seconds,
        )
        log.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.scratch) as tmp, log.open("wb") as printed:
            shutil.copytree(source.folder, Path(tmp, REPO_IN_TMP))
            shutil.copytree(self.downloads, Path(tmp, "replay/downloads"), copy_function=os.link)
            Path(tmp, "replay/home").mkdir()
            probe = [self.python, str(HERE / "probe.py"), json.dumps(vars(job))]
            output = Path(tmp, "replay/trace.json.gz")
            started = time.monotonic()
            try:
                status = subprocess.run(
                    [*UNSHARE, *MOUNT_TMP_AND_EXEC, tmp, *probe],
                    cwd="/",
                    env=self.environment(),
                    stdin=subprocess.DEVNULL,
                    stdout=printed,
                    stderr=subprocess.STDOUT,
                    timeout=timeout,
                ).returncode
            except subprocess.TimeoutExpired:
                trace = Trace(timed_out=True, error=f"still running after {timeout:.0f} s")
            else:
                if output.exists():
                    trace = Trace.load(output)
                else:
                    last_line = log.read_text(errors="replace").strip().rpartition("\n")[2]
                    trace = Trace(error=f"exit status {status}: {last_line}")
            trace.seconds = time.monotonic() - started
            trace.commit = source.commit
            return trace
