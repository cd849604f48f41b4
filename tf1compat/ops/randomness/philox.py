"""Philox4x32-10, and the ways in which TensorFlow turns its words into numbers."""

from __future__ import annotations

import secrets
from typing import Any

import jax
import numpy as np

from tf1compat.graph.dtypes import DType
from tf1compat.graph.evaluation import Evaluator, as_host
from tf1compat.graph.nodes import Operation
from tf1compat.graph.platforms import on_cpu
from tf1compat.graph.registry import Array

_MULTIPLIERS = np.uint64(0xD2511F53), np.uint64(0xCD9E8D57)
_KEY_STEPS = np.outer(range(10), [0x9E3779B9, 0xBB67AE85]).astype(np.uint64)
_LOW = np.uint64(0xFFFFFFFF)
_SCRAMBLING_KEY = np.uint64(0x02461E293EC8F720)
_CHUNK = 1 << 14  # Blocks that NumPy works on at a time, to stay within the cache.
BLOCKS_PER_OUTPUT = 256


def is_seeded(op: Operation) -> bool:
    return bool(op.attrs["seed"] or op.attrs["seed2"])


def initial_state(op: Operation) -> np.ndarray:
    """Both seeds, and the index of the next block. As data, seeds do not change compiled code."""
    seeds = [
        op.attrs[name] if is_seeded(op) else secrets.randbits(64) for name in ("seed", "seed2")
    ]
    return np.array([*(seed % 2**64 for seed in seeds), 0], np.uint64)


def state_for_turn(op: Operation, turn: int | np.ndarray) -> np.ndarray:
    """The state after so many executions, of an op that always reserves as many blocks."""
    return np.stack(np.broadcast_arrays(*initial_state(op), np.uint64(turn)), -1)


def _round(halves: tuple[Array, Array], keys: Array) -> tuple[tuple[Array, Array], None]:
    """Each half of a block is two words in a uint64, which takes a third of the steps."""
    a, b = halves
    p, q = (a & _LOW) * _MULTIPLIERS[0], (b & _LOW) * _MULTIPLIERS[1]
    return ((q << 32) ^ ((q ^ a) >> 32) ^ keys[0], (p << 32) ^ ((p ^ b) >> 32) ^ keys[1]), None


def rounds(xp: Any, key: Array, second: Array, index: Array) -> Array:
    """A block of four words for each index."""
    keys = (xp.stack([key, key >> 32]) + _KEY_STEPS) & _LOW
    halves = index, xp.broadcast_to(second, index.shape)
    if xp is np:
        for pair in keys:
            halves, _ = _round(halves, pair)
    else:  # As one fused expression on the CPU, every word would compute its whole block.
        unrolled = 2 if on_cpu() else len(keys)
        halves, _ = jax.lax.scan(_round, halves, keys, unroll=unrolled)
    if xp is np or on_cpu():
        return xp.stack(halves, -1).view(np.uint32)
    return xp.stack([(half >> bits).astype(np.uint32) for half in halves for bits in (0, 32)], -1)


class Stream:
    """The blocks of four words that are reserved for one execution of a random op."""

    def __init__(self, xp: Any, state: Array, any_generator: bool = False) -> None:
        self.xp, self._state, self._any_generator = xp, state, any_generator

    @classmethod
    def reserve(cls, xp: Any, op: Operation, run: Evaluator, blocks: int) -> Stream:
        state = run.own(op).read()
        stream = cls(xp, state[:3], xp is np and not (is_seeded(op) or as_host(run).is_repeatable))
        if len(state) > 3:  # It is from `state_for_turn`, and serves once.
            return stream.after(state[3].astype(np.int64) * blocks)
        run.own(op).write(stream.after(blocks)._state)
        return stream

    @classmethod
    def from_seed(cls, xp: Any, seed: Array) -> Stream:
        """For a stateless op, which scrambles its two seeds through one block."""
        first, second = seed.astype(np.int64).astype(np.uint64)
        mixed = to_uint64(rounds(xp, _SCRAMBLING_KEY, second, first[None])[0])
        return cls(xp, xp.concatenate([mixed, np.zeros(1, np.uint64)]))

    def after(self, blocks: int | Array) -> Stream:
        state = self._state + np.array([0, 0, 1], np.uint64) * self.xp.asarray(blocks).astype(
            np.uint64
        )
        return Stream(self.xp, state, self._any_generator)

    def blocks(self, offsets: Array) -> Array:
        if self._any_generator:
            return np.random.default_rng().integers(2**32, size=(len(offsets), 4), dtype=np.uint32)
        key, second, start = self._state
        index = start + offsets.astype(np.uint64)
        if self.xp is not np:
            return rounds(self.xp, key, second, index)
        chunks = np.split(index, range(_CHUNK, len(index), _CHUNK))
        return np.concatenate([rounds(np, key, second, chunk) for chunk in chunks])

    def words(self, count: int) -> Array:
        return self.blocks(self.xp.arange(-(-count // 4))).reshape(-1)[:count]

    def uniform(self, count: int, dtype: DType) -> Array:
        return to_uniform(self.words(count * words_per(dtype)), dtype)


def words_per(dtype: DType) -> int:
    return 2 if dtype.size == 8 else 1


def to_uint64(words: Array) -> Array:
    return words[1::2].astype(np.uint64) << np.uint64(32) | words[0::2]


def to_uniform(words: Array, dtype: DType) -> Array:
    """Numbers in [0, 1), with the low bits of the words as the mantissa of one in [1, 2)."""
    if dtype.size == 8:
        words = words[..., 0::2].astype(np.uint64) << np.uint64(32) | words[..., 1::2]
    one = np.ones((), dtype.numpy)
    unsigned = np.dtype(f"u{dtype.size}")
    mantissa = (one + one).view(unsigned) - one.view(unsigned) - unsigned.type(1)
    return (words.astype(unsigned) & mantissa | one.view(unsigned)).view(dtype.numpy) - one


def to_normal(xp: Any, blocks: Array, dtype: DType) -> Array:
    """Box-Muller pairs: four floats, or two doubles, from each block."""
    uniform = to_uniform(blocks, dtype)
    radius = xp.sqrt(-2 * xp.log(xp.maximum(uniform[:, 0::2], 1e-7)))
    turns = uniform[:, 1::2]
    if xp is np or on_cpu() or dtype.size == 8:
        angle = (turns.astype(np.float64) * (2 * np.pi)).astype(dtype.numpy)
    else:  # A TPU has no float64. The second term is what float32 loses of 2 pi.
        angle = turns * np.float32(2 * np.pi) + turns * np.float32(-1.7484555e-07)
    return xp.stack([xp.sin(angle) * radius, xp.cos(angle) * radius], -1).reshape(uniform.shape)
