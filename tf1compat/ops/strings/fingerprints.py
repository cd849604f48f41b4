"""The hash functions behind TensorFlow's buckets. Saved models depend on their every bit."""

from __future__ import annotations

import functools

_MASK = 2**64 - 1
_K0, _K1, _K2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F
_MURMUR = 0xC6A4A7935BD1E995


def _word(data: bytes, start: int, size: int = 8) -> int:
    return int.from_bytes(
        data[start:][:size] if start < 0 else data[start : start + size], "little"
    )


def _rotated(x: int, right: int) -> int:
    x &= _MASK
    return (x >> right | x << 64 - right) & _MASK


def _mixed(x: int) -> int:
    x &= _MASK
    return x ^ x >> 47


def _combined(u: int, v: int, factor: int) -> int:
    return _mixed((v ^ _mixed((u ^ v) * factor)) * factor) * factor & _MASK


def _short(data: bytes) -> int:
    """FarmHash of at most 64 bytes."""
    size, factor = len(data), _K2 + 2 * len(data)
    if size < 4:
        y, z = (data[0] + (data[size >> 1] << 8), size + (data[-1] << 2)) if data else (0, 0)
        return _mixed(y * _K2 ^ z * _K0) * _K2 & _MASK if data else _K2
    if size < 8:
        return _combined(size + (_word(data, 0, 4) << 3), _word(data, -4), factor)
    if size <= 16:
        a, b = _word(data, 0) + _K2, _word(data, -8)
        return _combined(_rotated(b, 37) * factor + a, (_rotated(a, 25) + b) * factor, factor)
    a, b = _word(data, 0) * (_K1 if size <= 32 else _K2), _word(data, 8)
    c, d = _word(data, -8) * factor, _word(data, -16) * _K2
    y = _rotated(a + b, 43) + _rotated(c, 30) + d
    z = _combined(y, a + _rotated(b + _K2, 18) + c, factor)
    if size <= 32:
        return z
    e, f = _word(data, 16) * factor, _word(data, 24)
    g, h = (y + _word(data, -32)) * factor, (z + _word(data, -24)) * factor
    first = _rotated(e + f, 43) + _rotated(g, 30) + h
    return _combined(first, e + _rotated(f + a, 18) + g, factor)


def _absorbed(words: list[int], a: int, b: int) -> tuple[int, int]:
    a += words[0]
    total = a + words[1] + words[2]
    b = _rotated(b + a + words[3], 21) + _rotated(total, 44)
    return total + words[3] & _MASK, b + a & _MASK


@functools.lru_cache(1 << 16)
def fingerprint64(data: bytes) -> int:
    """FarmHash's Fingerprint64: for fast buckets, out-of-vocabulary buckets and crosses."""
    if len(data) <= 64:
        return _short(data)
    x, y = 81 * _K2 + _word(data, 0), 81 * _K1 + 113
    z, v, w = _mixed(y * _K2 + 113) * _K2, (0, 0), (0, 0)
    starts = [*range(0, (len(data) - 1) // 64 * 64, 64), len(data) - 64]
    factor, weight = _K1, 1
    for turn, start in enumerate(starts, 1):
        words = [_word(data, start + offset) for offset in range(0, 64, 8)]
        if turn == len(starts):
            factor, weight, first = _K1 + ((z & 0xFF) << 1), 9, w[0] + (len(data) - 1) % 64
            v = v[0] + first, v[1]
            w = first + v[0], w[1]
        x = _rotated(x + y + v[0] + words[1], 37) * factor ^ w[1] * weight
        y = _rotated(y + v[1] + words[6], 42) * factor + v[0] * weight + words[5]
        z = _rotated(z + w[0], 33) * factor
        v, w = (
            _absorbed(words[:4], v[1] * factor, x + w[0]),
            _absorbed(words[4:], z + w[1], y + words[2]),
        )
        x, z = z, x
    first = _combined(v[0], w[0], factor) + _mixed(y) * _K0 + z
    return _combined(first, _combined(v[1], w[1], factor) + x, factor)


def fingerprint_cat64(first: int, second: int) -> int:
    """One fingerprint from two, for crossed features."""
    result = (first ^ _MURMUR ^ _mixed(second * _MURMUR) * _MURMUR) * _MURMUR
    return _mixed(_mixed(result) * _MURMUR)


def murmur64(data: bytes) -> int:
    """MurmurHash64A with TensorFlow's seed."""
    state, whole = 0xDECAFCAFFE ^ len(data) * _MURMUR, len(data) // 8 * 8
    for start in range(0, whole, 8):
        state = (state ^ _mixed(_word(data, start) * _MURMUR) * _MURMUR) * _MURMUR & _MASK
    if whole < len(data):
        state = (state ^ _word(data, whole)) * _MURMUR
    return _mixed(_mixed(state) * _MURMUR)


def _sip_rounds(count: int, a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    for _ in range(count):
        a, c = a + b & _MASK, c + d & _MASK
        b, d, a = _rotated(b, 51) ^ a, _rotated(d, 48) ^ c, _rotated(a, 32)
        c, a = c + b & _MASK, a + d & _MASK
        b, d, c = _rotated(b, 47) ^ c, _rotated(d, 43) ^ a, _rotated(c, 32)
    return a, b, c, d


def siphash64(data: bytes, key: tuple[int, int]) -> int:
    """SipHash-2-4."""
    constants = (
        int.from_bytes(part) for part in (b"somepseu", b"dorandom", b"lygenera", b"tedbytes")
    )
    a, b, c, d = (constant ^ half & _MASK for constant, half in zip(constants, key * 2))
    data += bytes(7 - len(data) % 8) + bytes([len(data) % 256])
    for start in range(0, len(data), 8):
        a, b, c, d = _sip_rounds(2, a, b, c, d ^ _word(data, start))
        a ^= _word(data, start)
    a, b, c, d = _sip_rounds(4, a, b, c ^ 0xFF, d)
    return a ^ b ^ c ^ d
