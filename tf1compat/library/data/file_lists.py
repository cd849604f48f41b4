"""The names of the files that match a pattern."""

from __future__ import annotations

import os

import numpy as np

from tf1compat.graph.build import apply
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import GraphKeys, name_scope
from tf1compat.library.platform import gfile
from tf1compat.library.variables.variable import Variable


def _matches(patterns: Array) -> Array:
    return np.array(sorted(map(os.fsencode, gfile.glob(patterns.ravel().tolist()))), object)


define("MatchingFiles", _matches, lambda patterns: (None,), host=True, gradient=None)


def matching_files(pattern: TensorLike, name: str | None = None) -> Tensor:
    """The paths that match one or more glob patterns."""
    return apply("MatchingFiles", pattern, name=name)


def match_filenames_once(pattern: TensorLike, name: str | None = None) -> Variable:
    """A local variable that is initialized with the matching paths."""
    with name_scope(name, "matching_filenames", [pattern]) as scope:
        local = [GraphKeys.LOCAL_VARIABLES]
        return Variable(matching_files(pattern), False, local, validate_shape=False, name=scope)
