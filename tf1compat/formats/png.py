"""PNG files, with the pixels that libpng gives. Pillow undoes the rows' filters."""

from __future__ import annotations

import struct
import zlib
from collections import defaultdict

import numpy as np

MAGIC = b"\x89PNG\r\n\x1a\n"
_HEADER = struct.Struct(">IIBBBBB")
_PALETTE = 3
_MODES = {0: "L", _PALETTE: "P", 4: "LA", 2: "RGB", 6: "RGBA"}  # By colour type.
_LUMA, _LUMA_BITS = np.array([9797, 19234, 3737]), 15
_SRGB_GAMMA = 0.45455


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def encode(array: np.ndarray, compression: int) -> bytes:
    """For 16 bits. Each row holds its difference from the one above."""
    height, width, channels = array.shape
    rows = array.astype(">u2").reshape(height, -1).view(np.uint8)
    rows = np.insert(np.diff(rows, axis=0, prepend=np.uint8(0)), 0, 2, axis=1)
    header = _HEADER.pack(width, height, 16, [0, 4, 2, 6][channels - 1], 0, 0, 0)
    chunks = {b"IHDR": header, b"IDAT": zlib.compress(rows.tobytes(), compression), b"IEND": b""}
    return MAGIC + b"".join(map(_chunk, chunks, chunks.values()))


def _chunks(data: bytes) -> dict[bytes, bytes]:
    """Text and the like stay packed, however large they are."""
    found, at = defaultdict(list), len(MAGIC)
    while at + 12 <= len(data) and b"IEND" not in found:
        size, kind = struct.unpack_from(">I4s", data, at)
        body = data[at + 8 : at + 8 + size]
        if data[at + 8 + size : at + 12 + size] == struct.pack(
            ">I", zlib.crc32(body, zlib.crc32(kind))
        ):
            found[kind].append(body)
        elif kind[:1].isupper():
            raise ValueError(f"its {kind!r} chunk is damaged")
        at += 12 + size
    return {kind: b"".join(bodies) for kind, bodies in found.items()}


def _samples(chunks: dict[bytes, bytes]) -> np.ndarray:
    from PIL import Image

    width, height, depth, colours, _, _, interlaced = _HEADER.unpack(chunks[b"IHDR"])
    if not 0 < width * height <= 2 * (Image.MAX_IMAGE_PIXELS or 2**29):
        raise ValueError(f"it claims {width} x {height} pixels")

    def unpacked(mode: str, layout: str) -> np.ndarray:
        image = Image.frombytes(mode, (width, height), chunks[b"IDAT"], "zip", layout, interlaced)
        return np.array(image).reshape(height, width, -1)

    mode = _MODES[colours]
    if depth == 16 and mode in ("L", "LA"):  # As if each byte were a channel.
        mode = {"L": "LA", "LA": "RGBA"}[mode]
        return unpacked(mode, mode).view(">u2").astype(np.uint16)
    if depth == 16:
        return unpacked(mode, f"{mode};16B") * np.uint16(256) + unpacked(mode, f"{mode};16L")
    samples = unpacked(mode, mode) if depth == 8 else unpacked("P", f"P;{depth}")
    if colours != _PALETTE:
        return samples * np.uint8(255 // (2**depth - 1))
    table = np.frombuffer(chunks[b"PLTE"].ljust(768, b"\0"), np.uint8).reshape(256, 3)
    if b"tRNS" in chunks:
        table = np.column_stack(
            [table, np.frombuffer(chunks[b"tRNS"].ljust(256, b"\xff"), np.uint8)]
        )
    return table[samples[..., 0]]


def _grey(colour: np.ndarray, chunks: dict[bytes, bytes], wide: bool) -> np.ndarray:
    """In linear light, if the file states its gamma."""
    gamma = _SRGB_GAMMA if b"sRGB" in chunks else int.from_bytes(chunks.get(b"gAMA", b"")) / 1e5
    top, half = np.iinfo(colour.dtype).max, 1 << _LUMA_BITS - 1
    if gamma and abs(gamma - 1) > 0.05:
        spare = 0 if wide or top == 255 else 5  # Its tables are coarser if 8 bits are wanted.
        levels = (np.arange(top + 1) >> spare) / (top >> spare)
        to_light, back = (np.floor(top * levels**p + 0.5).astype(int) for p in (1 / gamma, gamma))
        grey = back[to_light[colour] @ _LUMA + half >> _LUMA_BITS]
        grey = np.where(np.ptp(colour, axis=-1), grey, colour[..., 0])
    else:
        grey = colour @ _LUMA + half * (top > 255) >> _LUMA_BITS
    return grey.astype(colour.dtype)[..., None]


def _alpha(samples: np.ndarray, chunks: dict[bytes, bytes]) -> np.ndarray:
    """For a file without that channel. It may name one colour as transparent."""
    top, highest = np.iinfo(samples.dtype).max, 2 ** _HEADER.unpack(chunks[b"IHDR"])[2] - 1
    if len(chunks.get(b"tRNS", b"")) != 2 * samples.shape[2]:
        return np.full_like(samples[..., :1], highest)  # TensorFlow does not scale it to 8 bits.
    clear = np.frombuffer(chunks[b"tRNS"], ">u2") * (top // highest)
    return (samples != clear).any(2, keepdims=True) * samples.dtype.type(top)


def decode(data: bytes, channels: int, wide: bool) -> np.ndarray:
    """As uint8 or uint16, whichever the file has. Raises ValueError if it is damaged."""
    try:
        samples = _samples(chunks := _chunks(data))
    except (KeyError, struct.error):
        raise ValueError("it lacks a part") from None
    own = samples.shape[2]
    channels = channels or own
    colour, alpha = np.split(samples, [3 if own > 2 else 1], 2)
    if (channels > 2) != (own > 2):
        colour = _grey(colour, chunks, wide) if own > 2 else colour.repeat(3, 2)
    if channels % 2:
        return np.ascontiguousarray(colour)
    return np.concatenate([colour, alpha if alpha.size else _alpha(samples, chunks)], 2)
