"""Choosing among equal scores, as the C++ library's heap and sort do.

Quantized detectors give many equal scores, and their order decides which boxes survive.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable

import numpy as np

from tf1compat.graph.registry import Array

Picker = Callable[[Array, Array], int]  # From the scores, and the places still waiting.
_SHORT_RUN = 16  # Quicksort leaves runs of this length to a stable sort.


class _Key(float):
    """Compares by its value alone."""

    place: int


def _stable(scores: Array, places: Array) -> Array:
    return places[np.argsort(-scores[places], kind="stable")]


def _are_distinct(scores: Array) -> bool:
    return len(np.unique(scores)) == len(scores)


def by_heap(scores: Array, places: Array) -> Picker:
    """As they leave TensorFlow's priority queue. Python's heap makes the same moves."""
    if _are_distinct(scores[places]):
        return lambda scores, waiting: waiting[scores[waiting].argmax()]
    heap: list[_Key] = []

    def push(place: int, score: float) -> None:
        key = _Key(-score)
        key.place = place
        heapq.heappush(heap, key)

    def pick(scores: Array, waiting: Array) -> int:
        is_waiting = np.zeros(len(scores), bool)
        is_waiting[waiting] = True
        while True:
            key = heapq.heappop(heap)
            if is_waiting[key.place]:  # It goes back in, even if it is chosen.
                push(key.place, score := float(scores[key.place]))
                if score == -key:
                    return key.place

    for place, score in zip(places.tolist(), scores[places].tolist()):
        push(place, score)
    return pick


def by_quicksort(scores: Array, places: Array) -> Array:
    """The places by falling score, after a quicksort whose pivot is the median of three."""
    if _are_distinct(scores[places]):
        return _stable(scores, places)
    keys, order, runs = (-scores).tolist(), places.tolist(), [(0, len(places))]
    for first, end in runs:
        if end - first <= _SHORT_RUN:
            continue
        a, b, c = first + 1, (first + end) // 2, end - 1
        x, y, z = (keys[order[at]] for at in (a, b, c))
        median = (b if y < z else c if x < z else a) if x < y else a if x < z else c if y < z else b
        order[first], order[median] = order[median], order[first]
        pivot, left, right = keys[order[first]], first + 1, end - 1
        while True:
            while keys[order[left]] < pivot:
                left += 1
            while pivot < keys[order[right]]:
                right -= 1
            if left >= right:
                break
            order[left], order[right] = order[right], order[left]
            left, right = left + 1, right - 1
        runs += [(first, left), (left, end)]
    return _stable(scores, np.array(order))
