"""Drawing a few classes out of many. With a seed, they are the classes that TensorFlow draws."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from jax import lax

from tf1compat.formats import files
from tf1compat.graph import dtypes, shapes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import (
    Evaluator,
    as_host,
    require,
)
from tf1compat.graph.nodes import Operation, Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays.scattering import scattered
from tf1compat.ops.naming import named
from tf1compat.ops.randomness import philox, random

_BLOCKS_PER_CANDIDATE = 512


class _Law(NamedTuple):
    draw: Callable[[Array], Array]  # Classes, from random words.
    probability: Callable[[Array], Array]
    excluded: int = 0  # The number of classes that are never drawn.


def _uniform(xp: Any, op: Operation, *_: Any) -> _Law:
    size = op.attrs["range_max"]
    return _Law(
        lambda words: philox.to_uint64(words) % np.uint64(size),
        lambda ids: xp.full(ids.shape, 1 / size),
    )


def _log_uniform(xp: Any, op: Operation, *_: Any) -> _Law:
    size, span = op.attrs["range_max"], math.log1p(op.attrs["range_max"])

    def draw(words: Array) -> Array:
        return (xp.exp(philox.to_uniform(words, dtypes.float64) * span).astype(np.int64) - 1) % size

    return _Law(draw, lambda ids: xp.log1p(1 / (ids + 1.0)) / span)


@functools.lru_cache(8)
def _alias_table(weights: tuple[float, ...]) -> tuple[Array, Array]:
    """Walker's method: for each class, the chance to keep it, and the class to take otherwise."""
    shares = (np.array(weights) * len(weights) / math.fsum(weights)).tolist()
    others = np.arange(len(shares))
    low, high = (np.flatnonzero(test(shares, 1)).tolist() for test in (np.less, np.greater_equal))
    while low and high:
        poor, rich = low.pop(), high.pop()
        others[poor] = rich
        shares[rich] -= 1 - shares[poor]
        (low if shares[rich] < 1 else high).append(rich)
    return np.array(shares, np.float32), others


def _fixed_unigram(xp: Any, op: Operation, *_: Any) -> _Law:
    attrs, counts = op.attrs, op.attrs["unigrams"]
    require(
        bool(counts) != bool(attrs["vocab_file"]), "Must provide one of vocab_file and unigrams"
    )
    if attrs["vocab_file"]:
        with files.os_errors(attrs["vocab_file"]) as path:
            lines = Path(path).read_bytes().splitlines()
        counts = [float(line.rpartition(b",")[2]) for line in lines if line]
    weights = np.array(counts, np.float32) ** np.float32(attrs["distortion"])
    weights = np.pad(weights, (attrs["num_reserved_ids"], 0))[attrs["shard"] :: attrs["num_shards"]]
    require(
        len(weights) == attrs["range_max"], f"range_max must be {len(weights)} for these counts"
    )
    shares, others = map(xp.asarray, _alias_table(tuple(weights.tolist())))

    def draw(words: Array) -> Array:
        ids = (words[1::2] % np.uint32(len(weights))).astype(np.int64)
        is_kept = philox.to_uniform(words[0::2], dtypes.float32) < shares[ids]
        return xp.where(is_kept, ids, others[ids])

    return _Law(draw, lambda ids: xp.asarray(weights / weights.sum())[ids], (weights == 0).sum())


def _learned_unigram(xp: Any, op: Operation, run: Evaluator, true: Array) -> _Law:
    seen = as_host(run).resource(op, lambda: np.ones(op.attrs["range_max"], np.int64))
    counts, totals = seen.copy(), seen.cumsum()
    rules.check_indices(np, true, len(seen), "true_classes")
    np.add.at(seen, true, 1)
    return _Law(
        lambda words: totals.searchsorted(words % totals[-1], "right"),
        lambda ids: counts[ids] / totals[-1],
    )


def _distinct(xp: Any, draws: Callable[[Array], Array], wanted: int) -> tuple[Array, Array]:
    """The first `wanted` distinct classes among `draws(0), draws(1)...`, and the tries it took."""

    def step(state: tuple[Array, ...]) -> tuple[Array, ...]:
        chosen, tries, turn = state
        pool = xp.concatenate([chosen, draws(turn)])
        order = xp.argsort(pool, stable=True)
        is_first = xp.diff(pool[order], prepend=-1) > 0  # Never so for -1, a place still empty.
        is_first = scattered(xp, is_first, order, is_first, "set")
        rank = xp.cumsum(is_first)
        places = xp.where(is_first & (rank <= wanted), rank - 1, wanted)
        chosen = scattered(xp, xp.full(wanted + 1, -1, np.int64), places, pool, "set")[:-1]
        return chosen, tries + ((rank - is_first)[wanted:] < wanted).sum(), turn + 1

    state: Any = xp.full(wanted, -1, np.int64), np.int64(0), np.int64(0)
    if xp is not np:
        return lax.while_loop(lambda state: state[0][-1] < 0, step, state)[:2]
    while state[0][-1] < 0:
        state = step(state)
    return state[:2]


def _candidates_shape(true: Tensor, *, num_true: int, num_sampled: int) -> list[Dims]:
    return [(num_sampled,), shapes.merge(rules.ranked(true, 2), (None, num_true)), (num_sampled,)]


def _define_sampler(op_types: str, make_law: Callable[..., _Law], **properties: Any) -> None:
    def kernel(xp: Any, op: Operation, run: Evaluator, true: Array) -> list[Array]:
        wanted, law = op.attrs["num_sampled"], make_law(xp, op, run, true)
        stream = philox.Stream.reserve(xp, op, run, wanted * _BLOCKS_PER_CANDIDATE)

        def draws(turn: Array) -> Array:
            words = stream.blocks(turn * wanted + xp.arange(wanted)).reshape(-1)
            return law.draw(words).astype(np.int64)

        if op.attrs["unique"]:
            require(wanted + law.excluded <= op.attrs["range_max"], "Sampler's range is too small.")
            ids, tries = _distinct(xp, draws, wanted)
        else:
            ids, tries = draws(0)[:wanted], wanted

        def expected(ids: Array) -> Array:
            p = law.probability(ids)
            return xp.where(tries == wanted, p * wanted, -xp.expm1(tries * xp.log1p(-p)))

        return [ids, expected(true), expected(ids)]

    properties.setdefault("host", random.lacks_doubles)
    random.define_random(op_types, kernel, _candidates_shape, **properties)


_define_sampler("UniformCandidateSampler", _uniform)
_define_sampler("LogUniformCandidateSampler", _log_uniform)
_define_sampler("FixedUnigramCandidateSampler", _fixed_unigram)
_define_sampler(
    "LearnedUnigramCandidateSampler ThreadUnsafeUnigramCandidateSampler",
    _learned_unigram,
    host=True,
)
define(
    "AllCandidateSampler",
    lambda xp, true, *, num_sampled: [
        xp.arange(num_sampled),
        xp.ones(true.shape),
        xp.ones(num_sampled),
    ],
    _candidates_shape,
    ignores=["num_true", "unique", "seed", "seed2"],
)


class Candidates(NamedTuple):
    sampled_candidates: Tensor
    true_expected_count: Tensor
    sampled_expected_count: Tensor


def _sample(op_type: str, true_classes: TensorLike, seed: Any, **attrs: Any) -> Candidates:
    for label in ("num_true", "num_sampled", "range_max"):
        if attrs.get(label, 1) < 1:
            raise ValueError(f"Attr '{label}' of '{op_type}' Op must be at least 1.")
    return Candidates(*apply(op_type, true_classes, **attrs, **random.seeds(seed)))


def _builder(op_type: str, law: str) -> Callable[..., Candidates]:
    def build(
        true_classes: TensorLike,
        num_true: int,
        num_sampled: int,
        unique: bool,
        range_max: int,
        seed: int | None = None,
        name: str | None = None,
    ) -> Candidates:
        counts = {"num_true": num_true, "num_sampled": num_sampled, "range_max": range_max}
        return _sample(op_type, true_classes, seed, unique=unique, name=name, **counts)

    return named(build, op_type, f"Draw classes below `range_max`, {law}.")


uniform_candidate_sampler = _builder("UniformCandidateSampler", "all equally likely")
log_uniform_candidate_sampler = _builder("LogUniformCandidateSampler", "by Zipf's law")
learned_unigram_candidate_sampler = _builder(
    "LearnedUnigramCandidateSampler", "as often as each was true"
)


def fixed_unigram_candidate_sampler(
    true_classes: TensorLike,
    num_true: int,
    num_sampled: int,
    unique: bool,
    range_max: int,
    vocab_file: str = "",
    distortion: float = 1.0,
    num_reserved_ids: int = 0,
    num_shards: int = 1,
    shard: int = 0,
    unigrams: Sequence[float] = (),
    seed: int | None = None,
    name: str | None = None,
) -> Candidates:
    """Draw classes in proportion to given counts."""
    return _sample(
        "FixedUnigramCandidateSampler",
        true_classes,
        seed,
        num_true=num_true,
        num_sampled=num_sampled,
        unique=unique,
        range_max=range_max,
        vocab_file=vocab_file,
        distortion=distortion,
        num_reserved_ids=num_reserved_ids,
        num_shards=num_shards,
        shard=shard,
        unigrams=unigrams,
        name=name,
    )


def all_candidate_sampler(
    true_classes: TensorLike,
    num_true: int,
    num_sampled: int,
    unique: bool,
    seed: int | None = None,
    name: str | None = None,
) -> Candidates:
    """Every class below `num_sampled`, in the form that the samplers give."""
    counts = {"num_true": num_true, "num_sampled": num_sampled}
    return _sample("AllCandidateSampler", true_classes, seed, unique=unique, name=name, **counts)


def _accidental_hits(true: Array, sampled: Array) -> list[Array]:
    places = {candidate: place for place, candidate in enumerate(sampled.tolist())}
    rows, _ = np.nonzero(is_hit := np.isin(true, sampled))
    ids = np.array([places[candidate] for candidate in true[is_hit].tolist()], np.int64)
    return [rows, ids, np.full(len(rows), dtypes.float32.min)]


define(
    "ComputeAccidentalHits",
    _accidental_hits,
    lambda true, sampled: (None,),
    host=True,
    ignores=["num_true", "seed", "seed2"],
)


class ComputeAccidentalHits(NamedTuple):
    indices: Tensor
    ids: Tensor
    weights: Tensor


def compute_accidental_hits(
    true_classes: TensorLike,
    sampled_candidates: Any,
    num_true: int,
    seed: Any = None,
    name: Any = None,
) -> ComputeAccidentalHits:
    """Where sampled classes are true ones, and weights that mask them out."""
    inputs = true_classes, sampled_candidates
    hits = apply(
        "ComputeAccidentalHits", *inputs, num_true=num_true, name=name, **random.seeds(seed)
    )
    return ComputeAccidentalHits(*hits)
