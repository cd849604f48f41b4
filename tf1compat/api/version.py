"""What programs learn when they ask which TensorFlow this is."""

import re

VERSION = "1.15.5"
GIT_VERSION = "v1.15.5-tf1compat"
GRAPH_DEF_VERSION = 134
newaxis = None


def spelled_out(version: str) -> str:
    """A version that tf1compat can stand in for, with all three of its numbers."""
    if not re.fullmatch(r"(0\.([5-9]|1[0-2])|1\.([0-9]|1[0-5]))(\.[0-9]+)?", version):
        raise ValueError(f"expected a TensorFlow version from 0.5 to 1.15, got {version!r}")
    return version if version.count(".") == 2 else f"{version}.0"


def numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]
