"""WAV files, and the spectrograms and cepstral coefficients that speech models take."""

from __future__ import annotations

import io
import wave
from typing import Any, NamedTuple

import numpy as np

from tf1compat.errors import InvalidArgumentError
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.graph.shapes import Dims
from tf1compat.ops import rules

_FULL_SCALE = 2**15
_QUIETEST = 1e-12


def _decode(contents: Array, *, desired_channels: int, desired_samples: int) -> list[Any]:
    require(not contents.ndim, f"contents must be scalar, got shape {list(contents.shape)}")
    try:
        with wave.open(io.BytesIO(contents[()])) as file:
            about, data = file.getparams(), file.readframes(file.getnframes())
    except (wave.Error, EOFError, RuntimeError) as error:
        raise InvalidArgumentError.of(f"Invalid WAV data: {error or 'it ends early'}") from None
    require(about.sampwidth == 2, f"Can only read 16-bit WAV files, got {8 * about.sampwidth} bits")
    require(len(data) == 2 * about.nchannels * about.nframes, "Data too short for a WAV file")
    samples = np.frombuffer(data, "<i2").reshape(-1, about.nchannels) / np.float32(_FULL_SCALE)
    if desired_channels >= 0:
        samples = samples[:, np.arange(desired_channels).clip(max=about.nchannels - 1)]
    if desired_samples >= 0:
        samples = np.pad(samples, [(0, desired_samples), (0, 0)])[:desired_samples]
    return [samples, about.framerate]


def _decoded_shape(contents: Tensor, *, desired_channels: int, desired_samples: int) -> list[Dims]:
    rules.ranked(contents, 0)
    return [tuple(None if n < 0 else n for n in (desired_samples, desired_channels)), ()]


def _encode(audio: Array, sample_rate: Array) -> bytes:
    require(audio.ndim == 2 and audio.shape[1] > 0, "audio must be 2-dimensional, with channels")
    require(sample_rate > 0, "sample_rate must be in (0, 2^32)")
    levels = np.trunc(audio.astype(np.float64) * _FULL_SCALE + np.sign(audio) / 2)
    with wave.open(target := io.BytesIO(), "wb") as file:
        file.setparams((audio.shape[1], 2, int(sample_rate), len(audio), "NONE", ""))
        file.writeframes(levels.clip(-_FULL_SCALE, _FULL_SCALE - 1).astype("<i2").tobytes())
    return target.getvalue()


def _frames(samples: int, window_size: int, stride: int) -> int:
    return max(0, 1 + (samples - window_size) // stride)


def _fft_length(window_size: int) -> int:
    return 1 << (window_size - 1).bit_length()


def _spectrogram(audio: Array, *, window_size: int, stride: int, magnitude_squared: bool) -> Array:
    require(audio.ndim == 2, "input must be 2-dimensional")
    require(window_size > 1 and stride > 0, "window_size must be above 1, and stride above 0")
    within = np.arange(window_size)
    starts = stride * np.arange(_frames(len(audio), window_size, stride))
    frames = (
        audio.T[:, starts[:, None] + within] * (1 - np.cos(2 * np.pi * within / window_size)) / 2
    )
    magnitudes = abs(np.fft.rfft(frames, _fft_length(window_size)))
    return magnitudes**2 if magnitude_squared else magnitudes


def _spectrogram_shape(audio: Tensor, *, window_size: int, stride: int) -> Dims:
    samples, channels = rules.ranked(audio, 2)
    count = samples and _frames(samples, window_size, max(stride, 1))
    return channels, count, _fft_length(window_size) // 2 + 1


def _mel(hertz: Array) -> Array:
    return 1127 * np.log1p(hertz / 700)


def _mfcc(
    powers: Array,
    sample_rate: Array,
    *,
    upper_frequency_limit: float,
    lower_frequency_limit: float,
    filterbank_channel_count: int,
    dct_coefficient_count: int,
) -> Array:
    low, high, bands = lower_frequency_limit, upper_frequency_limit, filterbank_channel_count
    require(powers.ndim == 3 and powers.shape[2] > 1, "spectrogram must be 3-dimensional")
    require(0 <= low < high and sample_rate > 0, "The frequency limits or the rate are not valid")
    require(0 < dct_coefficient_count <= bands, "There must be a channel for each coefficient")
    spacing = sample_rate / 2 / (powers.shape[2] - 1)
    bins = np.arange(int(1.5 + low / spacing), int(high / spacing) + 1)
    require((bins < powers.shape[2]).all(), "upper_frequency_limit is above half the sample rate")
    # Each band is a triangle that reaches to its neighbours' centres.
    places = (_mel(bins * spacing) - _mel(low)) / (_mel(high) - _mel(low)) * (bands + 1) - 1
    weights = np.maximum(0, 1 - abs(places[:, None] - np.arange(bands)))
    levels = np.log(np.maximum(np.sqrt(powers[..., bins], dtype=np.float64) @ weights, _QUIETEST))
    angles = np.outer(np.arange(bands) + 0.5, np.arange(dct_coefficient_count)) * np.pi / bands
    return levels @ np.cos(angles) * np.sqrt(2 / bands)


_ON_HOST: dict[str, Any] = {"host": True, "gradient": None}
define("DecodeWav", _decode, _decoded_shape, **_ON_HOST)
define("EncodeWav", _encode, rules.scalar, **_ON_HOST)
define("AudioSpectrogram", _spectrogram, _spectrogram_shape, **_ON_HOST)
define(
    "Mfcc",
    _mfcc,
    lambda x, rate, *, dct_coefficient_count: (*rules.ranked(x, 3)[:2], dct_coefficient_count),
    **_ON_HOST,
)


class DecodeWav(NamedTuple):
    """Samples by channels, between -1 and 1, and their rate in hertz."""

    audio: Tensor
    sample_rate: Tensor


def decode_wav(
    contents: TensorLike, desired_channels: int = -1, desired_samples: int = -1, name: Any = None
) -> DecodeWav:
    """Reads a 16-bit WAV file, cut or padded to the sizes that are given."""
    sizes: dict[str, Any] = {
        "desired_channels": desired_channels,
        "desired_samples": desired_samples,
    }
    return DecodeWav(*apply("DecodeWav", contents, name=name, **sizes))


def encode_wav(audio: TensorLike, sample_rate: TensorLike, name: str | None = None) -> Tensor:
    """The bytes of a 16-bit WAV file, from samples by channels."""
    return apply("EncodeWav", audio, sample_rate, name=name)


def audio_spectrogram(
    input: TensorLike,
    window_size: int,
    stride: int,
    magnitude_squared: bool = False,
    name: str | None = None,
) -> Tensor:
    """Magnitudes by channel, Hann window and frequency."""
    attrs = {"window_size": window_size, "stride": stride, "magnitude_squared": magnitude_squared}
    return apply("AudioSpectrogram", input, name=name, **attrs)


def mfcc(
    spectrogram: TensorLike,
    sample_rate: TensorLike,
    upper_frequency_limit: float = 4000,
    lower_frequency_limit: float = 20,
    filterbank_channel_count: int = 40,
    dct_coefficient_count: int = 13,
    name: str | None = None,
) -> Tensor:
    """Mel-frequency cepstral coefficients, from a spectrogram of squared magnitudes."""
    return apply(
        "Mfcc",
        spectrogram,
        sample_rate,
        upper_frequency_limit=upper_frequency_limit,
        lower_frequency_limit=lower_frequency_limit,
        filterbank_channel_count=filterbank_channel_count,
        dct_coefficient_count=dct_coefficient_count,
        name=name,
    )
