"""tf.signal: frames, windows, short-time Fourier and cosine transforms, and mel scales."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import constant, convert_to_tensor
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.scopes import name_scope
from tf1compat.ops import rules
from tf1compat.ops.arrays import masking
from tf1compat.ops.arrays.gathering import gather, one_hot
from tf1compat.ops.arrays.grids import roll
from tf1compat.ops.arrays.joining import concat, stack
from tf1compat.ops.arrays.shaping import pad, rank, size_along, transpose
from tf1compat.ops.arrays.sources import range_
from tf1compat.ops.math import elementwise, fourier
from tf1compat.ops.math.complex import complex_, real
from tf1compat.ops.math.elementwise import cast, maximum, to_float
from tf1compat.ops.math.segments import unsorted_segment_sum

Window = Callable[..., Tensor]


def _cells(count: Any, length: Any, step: Any) -> Tensor:
    """For each frame, the positions that it covers."""
    return range_(count)[:, None] * step + range_(length)


def _padded(x: Tensor, axis: int, amount: Any, value: Any = 0) -> Tensor:
    if rules.known(amount := convert_to_tensor(amount)) == 0:
        return x
    after = one_hot(axis % rank(x), rank(x), amount, 0)
    return pad(x, stack([0 * after, after], 1), constant_values=value)


def frame(
    signal: TensorLike,
    frame_length: TensorLike,
    frame_step: TensorLike,
    pad_end: bool = False,
    pad_value: TensorLike = 0,
    axis: int = -1,
    name: str | None = None,
) -> Tensor:
    """Cuts an axis into windows that start `frame_step` apart."""
    with name_scope(name, "frame", [signal, frame_length, frame_step, pad_value]):
        x = whole = convert_to_tensor(signal, name="signal")
        length = size_along(x, axis)
        count = maximum(0, 1 + (length - frame_length) // frame_step)
        if pad_end:
            count = -(-length // frame_step)
            x = _padded(x, axis, frame_length, pad_value)
            x.set_shape(whole.dims and rules.replaced(whole.dims, axis % len(whole.dims), None))
        return gather(x, _cells(count, frame_length, frame_step), axis=axis)


def overlap_and_add(signal: TensorLike, frame_step: TensorLike, name: Any = None) -> Tensor:
    """Sums frames that start `frame_step` apart into one signal."""
    with name_scope(name, "overlap_and_add", [signal, frame_step]):
        x = convert_to_tensor(signal, name="signal")
        count, length, axes = size_along(x, -2), size_along(x, -1), range_(rank(x))
        cells = _cells(count, length, frame_step)
        total = (count - 1) * frame_step + length
        sums = unsorted_segment_sum(transpose(x, roll(axes, 2, 0)), cells, total)
        return transpose(sums, roll(axes[:-1], -1, 0))


def _cosine_window(level: float, window_length: Any, periodic: bool, dtype: Any) -> Tensor:
    length = convert_to_tensor(window_length, dtypes.int32)
    period = cast(maximum(length - 1 + int(periodic) * (1 - length % 2), 1), dtype)
    angles = 2 * math.pi * cast(range_(length), dtype) / period
    shaped = level - (1 - level) * elementwise.cos(angles)
    return masking.where_v2(elementwise.equal(length, 1), constant(1, dtype), shaped)


def hann_window(
    window_length: Any, periodic: bool = True, dtype: Any = dtypes.float32, name: Any = None
) -> Tensor:
    """A raised cosine that falls to zero at its ends."""
    with name_scope(name, "hann_window", [window_length]):
        return _cosine_window(0.5, window_length, periodic, dtype)


def hamming_window(
    window_length: Any, periodic: bool = True, dtype: Any = dtypes.float32, name: Any = None
) -> Tensor:
    """A raised cosine that falls to 0.08 at its ends."""
    with name_scope(name, "hamming_window", [window_length]):
        return _cosine_window(0.54, window_length, periodic, dtype)


def _fft_length(given: Any, frame_length: Any) -> Any:
    """By default, the smallest power of two that holds a frame."""
    if given is not None:
        return given
    exponent = elementwise.log(elementwise.to_double(frame_length) - 0.25) / math.log(2)
    return 2 ** elementwise.to_int32(elementwise.ceil(exponent))


def stft(
    signals: TensorLike,
    frame_length: Any,
    frame_step: Any,
    fft_length: Any = None,
    window_fn: Window | None = hann_window,
    pad_end: bool = False,
    name: str | None = None,
) -> Tensor:
    """The Fourier transform of each windowed frame of a signal."""
    with name_scope(name, "stft", [signals, frame_length, frame_step]):
        frames = frame(signals, frame_length, frame_step, pad_end)
        if window_fn is not None:
            frames *= window_fn(frame_length, dtype=frames.dtype)
        return fourier.rfft(frames, [_fft_length(fft_length, frame_length)])


def inverse_stft(
    stfts: TensorLike,
    frame_length: Any,
    frame_step: Any,
    fft_length: Any = None,
    window_fn: Window | None = hann_window,
    name: str | None = None,
) -> Tensor:
    """A signal from its short-time spectra."""
    with name_scope(name, "inverse_stft", [stfts]):
        length = _fft_length(fft_length, frame_length)
        frames = fourier.irfft(stfts, [length])
        frames = _padded(frames, -1, maximum(frame_length - length, 0))[..., :frame_length]
        if window_fn is not None:
            frames *= window_fn(frame_length, dtype=frames.dtype)
        return overlap_and_add(frames, frame_step)


def inverse_stft_window_fn(
    frame_step: Any, forward_window_fn: Window = hann_window, name: str | None = None
) -> Window:
    """The window with which `inverse_stft` undoes `stft`."""

    def window(frame_length: Any, dtype: Any) -> Tensor:
        with name_scope(name, "inverse_stft_window_fn"):
            forward, phases = (
                forward_window_fn(frame_length, dtype=dtype),
                range_(frame_length) % frame_step,
            )
            return forward / gather(
                unsorted_segment_sum(forward * forward, phases, frame_step), phases
            )

    return window


def dct(
    input: TensorLike,
    type: int = 2,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    name: Any = None,
) -> Tensor:
    """The discrete cosine transform along the last axis."""
    if axis != -1 or type not in (1, 2, 3) or norm not in (None, "ortho") or (norm and type == 1):
        raise ValueError("dct takes axis -1, type 1, 2 or 3, and norm 'ortho' only with 2 or 3")
    with name_scope(name, "dct", [input]):
        x = convert_to_tensor(input, dtypes.float32)
        if n is not None:
            x = _padded(x, -1, maximum(n - size_along(x, -1), 0))[..., :n]
        if type == 1:
            return real(fourier.rfft(concat([x, x[..., -2:0:-1]], -1)))
        count = size_along(x, -1)
        steps, length = to_float(range_(count)), to_float(count)
        turns = elementwise.exp(complex_(0.0, steps * math.pi / (2 * length)))
        weights = elementwise.sqrt((1 + elementwise.sign(steps)) / length) if norm else None
        if type == 2:
            sums = real(fourier.rfft(x, [2 * count])[..., :count] / turns)
            return 2 * sums if weights is None else weights * sums
        if weights is not None:
            x *= weights / (1 + elementwise.sign(steps))
        return 2 * length * fourier.irfft(complex_(x, 0.0) * turns, [2 * count])[..., :count]


def idct(
    input: TensorLike,
    type: int = 2,
    n: Any = None,
    axis: int = -1,
    norm: Any = None,
    name: Any = None,
) -> Tensor:
    """The inverse of `dct`."""
    return dct(input, {2: 3, 3: 2}.get(type, type), n, axis, norm, name)


def linear_to_mel_weight_matrix(
    num_mel_bins: int = 20,
    num_spectrogram_bins: Any = 129,
    sample_rate: float = 8000,
    lower_edge_hertz: float = 125.0,
    upper_edge_hertz: float = 3800.0,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    """Triangular filters that take a spectrum to the mel scale."""
    if num_mel_bins <= 0 or not 0 <= lower_edge_hertz < upper_edge_hertz <= sample_rate / 2:
        raise ValueError("Need some mel bins, and 0 <= lower edge < upper edge <= sample_rate / 2")
    with name_scope(name, "linear_to_mel_weight_matrix") as scope:
        count = convert_to_tensor(num_spectrogram_bins, dtypes.int32)
        hertz = (
            cast(range_(count), dtypes.float64)
            / cast(count - 1, dtypes.float64)
            * (sample_rate / 2)
        )
        mels = elementwise.log1p(hertz / 700)[:, None]
        ends = np.log1p(np.array([lower_edge_hertz, upper_edge_hertz]) / 700)
        centres, width = np.linspace(*ends, num_mel_bins + 2, retstep=True)  # type: ignore[call-overload]
        return cast(maximum(1 - abs(mels - centres[1:-1]) / width, 0), dtype, scope)


def mfccs_from_log_mel_spectrograms(log_mel_spectrograms: TensorLike, name: Any = None) -> Tensor:
    """Cepstral coefficients: a scaled cosine transform of log-mel spectra."""
    with name_scope(name, "mfccs_from_log_mel_spectrograms", [log_mel_spectrograms]):
        x = convert_to_tensor(log_mel_spectrograms, dtypes.float32)
        return dct(x) * elementwise.rsqrt(2 * to_float(size_along(x, -1)))


def _shifted(sign: int, x: TensorLike, axes: Any, name: str) -> Tensor:
    x = convert_to_tensor(x)
    axes = list(range(len(x.shape))) if axes is None else np.ravel(axes).tolist()
    return roll(x, [sign * (size_along(x, axis) // 2) for axis in axes], axes, name)


def fftshift(x: TensorLike, axes: Any = None, name: str | None = None) -> Tensor:
    """Moves frequency zero to the middle of a spectrum."""
    return _shifted(1, x, axes, name or "fftshift")


def ifftshift(x: TensorLike, axes: Any = None, name: str | None = None) -> Tensor:
    """Undoes `fftshift`."""
    return _shifted(-1, x, axes, name or "ifftshift")
