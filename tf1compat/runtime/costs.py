"""Rough costs in seconds. A clock would be more exact, but runs would then not be repeatable."""

from __future__ import annotations

from typing import Any

COMPILE, COMPILED_OP = 0.1, 0.006
INTERPRETED_OP, INTERPRETED_ELEMENT = 40e-6, 2e-9
PADDED_RUN, PADDED_ELEMENT = 20e-6, 1e-10
TYPICAL_TRIPS = 10
_MOST_REMEMBERED = 1024


def remember(recent: dict[Any, Any], key: Any, value: Any) -> None:
    """For tallies by shape, of which a long run may meet any number."""
    recent[key] = value
    if len(recent) > _MOST_REMEMBERED:
        del recent[next(iter(recent))]
