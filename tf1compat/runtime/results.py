"""Fetched values, as programs of TensorFlow 1's time expect them."""

from __future__ import annotations

from typing import Any

import numpy as np


def as_result(value: Any) -> Any:
    """A copy, because users write to results, and a view would pin a variable's buffer."""
    array = np.asarray(value)
    return array.copy() if array.ndim else array[()]
