"""Fourier transforms over the last one to three axes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tf1compat.graph import shapes
from tf1compat.graph.build import apply, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.scopes import name_scope
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules
from tf1compat.ops.arrays import joining, shaping
from tf1compat.ops.naming import named


def _op_type(kind: str, rank: int) -> str:
    return kind.upper() + f"{rank}D" * (rank > 1)


def _named(build: Callable[..., Tensor], kind: str, rank: int) -> Callable[..., Tensor]:
    what = "inverse " * kind.startswith("i") + "Fourier transform" + " of real data" * ("r" in kind)
    axes = ("axis", "two axes", "three axes")[rank - 1]
    return named(build, _op_type(kind, rank).lower(), f"The {what} over the last {axes}.")


def _complex(kind: str, rank: int) -> Callable[..., Tensor]:
    define(
        _op_type(kind, rank),
        lambda xp, x: getattr(xp.fft, f"{kind}n")(x, axes=tuple(range(-rank, 0))),
        lambda x: rules.ranked(x, at_least=rank),
    )

    def build(input: TensorLike, name: str | None = None) -> Tensor:
        return apply(_op_type(kind, rank), input, name=name)

    return _named(build, kind, rank)


def _real(kind: str, rank: int) -> Callable[..., Tensor]:
    def kernel(xp: Any, x: Array, lengths: Array) -> Array:
        return getattr(xp.fft, f"{kind}n")(x, lengths.tolist(), tuple(range(-rank, 0)))

    def shape(x: Tensor, lengths: Tensor) -> Dims:
        *inner, last = shapes.merge(rules.from_vector(lengths), (None,) * rank) or ()
        last = last and last // 2 + 1 if kind == "rfft" else last
        return (*rules.ranked(x, at_least=rank)[:-rank], *inner, last)

    def build(input_tensor: TensorLike, fft_length: Any = None, name: Any = None) -> Tensor:
        with name_scope(name, kind + f"{rank}d" * (rank > 1), [input_tensor, fft_length]) as scope:
            x = convert_to_tensor(input_tensor, "float32" if kind == "rfft" else "complex64")
            if fft_length is None:
                sizes = [shaping.size_along(x, axis) for axis in range(-rank, 0)]
                sizes[-1] = sizes[-1] if kind == "rfft" else 2 * (sizes[-1] - 1)
                fft_length = joining.stack(sizes)
            return apply(_op_type(kind, rank), x, fft_length, name=scope)

    define(_op_type(kind, rank), kernel, shape, static=[1])
    return _named(build, kind, rank)


fft, fft2d, fft3d = (_complex("fft", rank) for rank in (1, 2, 3))
ifft, ifft2d, ifft3d = (_complex("ifft", rank) for rank in (1, 2, 3))
rfft, rfft2d, rfft3d = (_real("rfft", rank) for rank in (1, 2, 3))
irfft, irfft2d, irfft3d = (_real("irfft", rank) for rank in (1, 2, 3))
