"""The CSV readers of contrib.learn's tutorials."""

from __future__ import annotations

import csv
from typing import Any

import numpy as np

from tf1compat.library.learn.mnist import Dataset


def _load(filename: str, skip: int, target_dtype: Any, features_dtype: Any, column: int) -> Dataset:
    with open(filename, encoding="utf-8-sig", newline="") as file:
        cells = np.array([row for row in csv.reader(file) if row][skip:])
    features = np.delete(cells, column, axis=1)
    return Dataset(features.astype(features_dtype), cells[:, column].astype(target_dtype))


def load_csv_with_header(
    filename: str, target_dtype: Any, features_dtype: Any, target_column: int = -1
) -> Dataset:
    """Features and targets from a CSV file whose first row gives their numbers."""
    return _load(filename, 1, target_dtype, features_dtype, target_column)


def load_csv_without_header(
    filename: str, target_dtype: Any, features_dtype: Any, target_column: int = -1
) -> Dataset:
    """Features and targets from a CSV file of only data."""
    return _load(filename, 0, target_dtype, features_dtype, target_column)
