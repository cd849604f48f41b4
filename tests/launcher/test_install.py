"""`tf1compat install`, against a folder of made-up wheels. Nothing is really installed."""

import zipfile

import numpy as np
import pytest
from launching import command

from tf1compat.launcher.requirements.reading import InstallError, Wanted


def wheel(folder, name, version, *needs, tag="py3-none-any"):
    info = f"{name}-{version}.dist-info"
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    with zipfile.ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as file:
        file.writestr(
            f"{info}/METADATA", "\n".join(fields + [f"Requires-Dist: {x}" for x in needs])
        )
        file.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}")
        file.writestr(f"{info}/RECORD", "")


def test_pins_are_kept_lifted_or_replaced(tmp_path):
    wheel(tmp_path, "aged", "1.0", "tensorflow==1.4", "numpy<1.15", "enum34")
    wheel(tmp_path, "aged", "2.0")
    wheel(tmp_path, "built", "1.0", tag="cp27-cp27mu-manylinux1_x86_64")
    wheel(tmp_path, "built", "2.0", "shared>=2")
    for name, versions in {"shared": ("1.0", "2.0"), "gpflow": ("1.5", "2.9")}.items():
        for version in versions:
            wheel(tmp_path, name, version)
    lines = "aged==1.0 built==1.0 shared==1.0 gpflow numpy==1.14 tensorflow-estimator futures"
    options = ["--no-index", f"--find-links {tmp_path.as_uri()}"]
    (tmp_path / "old 依赖.txt").write_text("\r\n".join(options + lines.split()), "utf-16")
    printed = command(tmp_path, "install", "--dry-run", "-r", "old 依赖.txt").stdout.splitlines()
    added = [line.split()[1] for line in printed if line.startswith(" + ")]
    assert added == ["aged==1.0", "built==2.0", "gpflow==1.5", "shared==2.0"]
    assert {line.partition(":")[0] for line in printed if " -> " in line} == {
        "built==1.0 -> any built",
        "shared==1.0 -> any shared",
        "gpflow -> gpflow<2",
        f"numpy==1.14 -> numpy=={np.__version__}",
        "tensorflow-estimator -> left out",
        "futures -> left out",
    }


def test_files_are_read_as_pip_reads_them(tmp_path):
    (tmp_path / "more.txt").write_text("b==1 \\\n  --hash=sha256:00\nc; python_version < '3'")
    text = "a >= 1  # why\n\n-r more.txt\nd @ file:///absent/work\n-e .\ngit+https://host/e#egg=e"
    (tmp_path / "all.txt").write_text(text, "utf-8-sig")
    wanted = Wanted()
    wanted.read(tmp_path / "all.txt")
    assert list(map(str, wanted.named)) == ["a>=1", "b==1", "d"]
    assert wanted.verbatim == ["-e .", "git+https://host/e#egg=e"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\nb = 1", "line 2: 'b = 1' is not"),
        ("-r a.txt", "includes itself"),
        ("-r b", "cannot read"),
    ],
)
def test_a_bad_file_gets_a_clear_error(tmp_path, text, message):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InstallError, match=message):
        Wanted().read(tmp_path / "a.txt")
