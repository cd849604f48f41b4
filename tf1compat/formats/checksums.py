"""The checksum in all of TensorFlow's files: CRC-32C, rotated and offset."""

from __future__ import annotations

from typing import Any

import google_crc32c


def masked_crc(*parts: Any) -> int:
    """Of bytes or flat, contiguous arrays, one after another."""
    crc = 0
    for part in parts:
        crc = google_crc32c.extend(crc, part)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF
