"""Event files, and the values in them that TensorBoard draws."""

from __future__ import annotations

import functools
import io
import os
import socket
import sys
import time
import wave
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from tf1compat.formats import images, protos, records
from tf1compat.formats.files import os_errors

_LARGEST = sys.float_info.max


class EventFile:
    """Holds nothing back, so a script that exits or is killed loses no event."""

    def __init__(self, folder: Any, suffix: str = "") -> None:
        with os_errors(folder) as text:
            os.makedirs(text, exist_ok=True)
        name = f"events.out.tfevents.{int(time.time())}.{socket.gethostname()}{suffix}"
        self.path = os.path.abspath(os.path.join(text, name))
        self.append(protos.Event(wall_time=time.time(), file_version="brain.Event:2"))

    def append(self, event: Any) -> None:
        # Writers that start in the same second share a name, so none may truncate the file.
        # One whose folder has been deleted writes on into nothing, as TensorFlow's does.
        with os_errors(self.path), suppress(FileNotFoundError), open(self.path, "ab") as file:
            file.write(records.frame(event.SerializeToString()))


def read_events(path: Any) -> Iterator[Any]:
    """Yields the Event messages in a file of summaries."""
    for record in records.read_records(path):
        yield protos.parse(protos.Event, record, os.fsdecode(path))


@functools.cache
def _bucket_limits() -> np.ndarray:
    """Each is a tenth larger than the last, on both sides of zero."""
    rising = np.cumprod([1e-12, *[1.1] * 800])
    positive = np.append(rising[rising < 1e20], _LARGEST)
    return np.concatenate([-positive[::-1], [0], positive])


def histogram(values: np.ndarray) -> Any:
    """A run of empty buckets is stored as one."""
    ordered, limits = np.sort(values, axis=None).astype(np.float64), _bucket_limits()
    counts = np.diff(np.searchsorted(ordered, limits[:-1]), prepend=0, append=ordered.size)
    kept = (counts > 0) | np.append(counts[1:] > 0, True)
    return protos.HistogramProto(
        min=ordered.min(initial=_LARGEST),
        max=ordered.max(initial=-_LARGEST),
        num=ordered.size,
        sum=ordered.sum(),
        sum_squares=np.square(ordered).sum(),
        bucket_limit=limits[kept].tolist(),
        bucket=counts[kept].tolist(),
    )


def _as_bytes(pixels: np.ndarray) -> np.ndarray:
    """Stretch floats to fill a byte. With negative values, zero is grey. NaN and Inf are red."""
    pixels = pixels.astype(np.float32)
    finite = np.isfinite(pixels).all(-1, keepdims=True)
    pixels = np.where(finite, pixels, 0)
    reach, offset = (127, 128) if pixels.min() < 0 else (255, 0)
    largest = np.abs(pixels).max()
    scaled = pixels * (0 if largest < 1e-6 else reach / largest) + offset
    return np.where(finite, scaled, (255, 0, 0, 255)[: pixels.shape[-1]]).astype(np.uint8)


def image(pixels: np.ndarray) -> Any:
    height, width, depth = pixels.shape
    png = images.encode_png(pixels if pixels.dtype == np.uint8 else _as_bytes(pixels))
    return protos.Summary.Image(
        height=height, width=width, colorspace=depth, encoded_image_string=png
    )


def audio(frames: np.ndarray, rate: float) -> Any:
    frames = frames[:, None] if frames.ndim == 1 else frames
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setnchannels(frames.shape[1])
        sound.setsampwidth(2)
        sound.setframerate(rate)
        sound.writeframes(np.clip(np.round(frames * 32768), -32768, 32767).astype("i2").tobytes())
    return protos.Summary.Audio(
        sample_rate=rate,
        num_channels=frames.shape[1],
        length_frames=len(frames),
        encoded_audio_string=file.getvalue(),
        content_type="audio/wav",
    )
