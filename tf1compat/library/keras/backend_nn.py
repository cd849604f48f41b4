"""The functions of keras.backend for images and sequences."""

from __future__ import annotations

from typing import Any

from tf1compat.graph.build import convert_to_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.library.keras import backend, reshaping, settings
from tf1compat.library.nn import convolution as nn
from tf1compat.ops.arrays import gathering, masking, shaping, sources
from tf1compat.ops.math import elementwise as el
from tf1compat.ops.nn import ctc, normalization, windows
from tf1compat.ops.sparsity.sparse import SparseTensor, sparse_to_dense


def _layout(rank: int, data_format: str | None) -> str:
    last = windows.layout(rank, None)
    is_last = settings.data_format_or_default(data_format) == "channels_last"
    return last if is_last else f"NC{last[1:-1]}"


def _padded(x: Any, amounts: Any, data_format: str | None) -> Tensor:
    layout = _layout(len(amounts), data_format)
    return shaping.pad(x, windows.arranged((0, 0), amounts, (0, 0), layout))


def temporal_padding(x: Any, padding: Any = (1, 1)) -> Tensor:
    """With zeros before and after each sequence."""
    return _padded(x, [padding], "channels_last")


def spatial_2d_padding(x: Any, padding: Any = ((1, 1), (1, 1)), data_format: Any = None) -> Tensor:
    """With zeros around each image."""
    return _padded(x, padding, data_format)


def spatial_3d_padding(
    x: Any, padding: Any = ((1, 1), (1, 1), (1, 1)), data_format: Any = None
) -> Tensor:
    """With zeros around each volume."""
    return _padded(x, padding, data_format)


def conv1d(
    x: Any,
    kernel: Any,
    strides: int = 1,
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: int = 1,
) -> Tensor:
    """A convolution over sequences. The padding may also be "causal"."""
    if padding == "causal":
        past = dilation_rate * (int(kernel.shape[0]) - 1)
        x, padding = _padded(x, [(past, 0)], data_format), "valid"
    layout = _layout(1, data_format)
    return nn.convolution(x, kernel, padding.upper(), [strides], [dilation_rate], None, layout)


def conv2d(
    x: Any,
    kernel: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = (1, 1),
) -> Tensor:
    """A convolution over images."""
    layout = _layout(2, data_format)
    return nn.convolution(x, kernel, padding.upper(), strides, dilation_rate, None, layout)


def conv2d_transpose(
    x: Any,
    kernel: Any,
    output_shape: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = (1, 1),
) -> Tensor:
    """The transpose of a convolution over images."""
    if isinstance(output_shape, list | tuple) and output_shape[0] is None:
        output_shape = [shaping.shape(x)[0], *output_shape[1:]]
    how = strides, padding.upper(), _layout(2, data_format), dilation_rate
    return nn.conv_transpose(x, kernel, convert_to_tensor(output_shape), *how)


def separable_conv2d(
    x: Any,
    depthwise_kernel: Any,
    pointwise_kernel: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = (1, 1),
) -> Tensor:
    """Convolves each channel of an image alone, and then mixes the channels."""
    layout = _layout(2, data_format)
    how = windows.per_axis(strides, 2, layout, "strides"), padding.upper(), dilation_rate
    return nn.separable_conv2d(x, depthwise_kernel, pointwise_kernel, *how, None, layout)


def conv3d(
    x: Any,
    kernel: Any,
    strides: Any = (1, 1, 1),
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = (1, 1, 1),
) -> Tensor:
    """A convolution over volumes."""
    layout = _layout(3, data_format)
    return nn.convolution(x, kernel, padding.upper(), strides, dilation_rate, None, layout)


def pool2d(
    x: Any,
    pool_size: Any,
    strides: Any = (1, 1),
    padding: str = "valid",
    data_format: Any = None,
    pool_mode: str = "max",
) -> Tensor:
    """The "max" or the "avg" of each window of an image."""
    layout = _layout(2, data_format)
    return nn.pool(x, pool_size, pool_mode.upper(), padding.upper(), None, strides, None, layout)


def pool3d(
    x: Any,
    pool_size: Any,
    strides: Any = (1, 1, 1),
    padding: str = "valid",
    data_format: Any = None,
    pool_mode: str = "max",
) -> Tensor:
    """The "max" or the "avg" of each window of a volume."""
    layout = _layout(3, data_format)
    return nn.pool(x, pool_size, pool_mode.upper(), padding.upper(), None, strides, None, layout)


def resize_volumes(
    x: Any, depth_factor: int, height_factor: int, width_factor: int, data_format: str
) -> Tensor:
    """Volumes enlarged by whole factors."""
    size = depth_factor, height_factor, width_factor
    return reshaping.UpSampling3D(size, data_format, name="resize").call(x)


def resize_images(
    x: Any, height_factor: int, width_factor: int, data_format: str, interpolation: str = "nearest"
) -> Tensor:
    """Images enlarged by whole factors."""
    size = height_factor, width_factor
    return reshaping.UpSampling2D(size, data_format, interpolation, name="resize").call(x)


def bias_add(x: Any, bias: Any, data_format: Any = None) -> Tensor:
    """Add a bias for each channel, or for each element of an example. Its channels come last."""
    sizes = bias.shape.as_list()
    if len(sizes) not in (1, len(x.shape) - 1):
        raise ValueError(f"Unexpected bias dimensions {len(sizes)}, for an input of {x.shape}")
    if settings.data_format_or_default(data_format) == "channels_last":
        return x + bias
    return x + shaping.reshape(bias, [sizes[-1], *(sizes[:-1] or [1] * (len(x.shape) - 2))])


def batch_normalization(
    x: Any, mean: Any, var: Any, beta: Any, gamma: Any, axis: int = -1, epsilon: float = 0.001
) -> Tensor:
    """Normalize by the given moments, then scale and shift."""
    if len(x.shape) == 4 and axis in (1, -3):
        mean, var, beta, gamma = (
            None if v is None else shaping.reshape(v, [-1, 1, 1]) for v in (mean, var, beta, gamma)
        )
    return normalization.batch_normalization(x, mean, var, beta, gamma, epsilon)


def normalize_batch_in_training(
    x: Any, gamma: Any, beta: Any, reduction_axes: Any, epsilon: float = 0.001
) -> tuple[Tensor, Tensor, Tensor]:
    """`x` normalized by its own moments, and the mean and the variance."""
    axes, rank = list(reduction_axes), len(x.shape)
    if rank == 4 and axes in ([0, 1, 2], [0, 2, 3]):
        layout = "NHWC" if axes[1] == 1 else "NCHW"
        ones = sources.ones([x.shape[layout.index("C")]], x.dtype)
        given = ones if gamma is None else gamma, 0 * ones if beta is None else beta
        return normalization.fused_batch_norm(x, *given, epsilon=epsilon, data_format=layout)
    moments = normalization.moments(x, axes)
    shape = [1 if axis in axes else shaping.shape(x)[axis] for axis in range(rank)]
    centre, scatter, shift, scale = [
        None if v is None else shaping.reshape(v, shape) for v in (*moments, beta, gamma)
    ]
    return normalization.batch_normalization(x, centre, scatter, shift, scale, epsilon), *moments


def ctc_label_dense_to_sparse(labels: Any, label_lengths: Any) -> SparseTensor:
    """The first labels of each row, as a sparse tensor."""
    size = shaping.shape(labels)
    places = masking.where(backend.arange(size[1])[None] < el.to_int32(label_lengths)[:, None])
    return SparseTensor(places, gathering.gather_nd(labels, places), el.to_int64(size))


def _time_major_logits(chances: Any) -> Tensor:
    return el.log(shaping.transpose(chances, [1, 0, 2]) + settings.epsilon())


def ctc_batch_cost(y_true: Any, y_pred: Any, input_length: Any, label_length: Any) -> Tensor:
    """The CTC loss of each example, as a column. The lengths are columns too."""
    steps, counts = (el.to_int32(shaping.squeeze(n, [-1])) for n in (input_length, label_length))
    labels = ctc_label_dense_to_sparse(el.to_int32(y_true), counts)
    return ctc.ctc_loss(labels, _time_major_logits(y_pred), steps)[:, None]


def ctc_decode(
    y_pred: Any, input_length: Any, greedy: bool = True, beam_width: int = 100, top_paths: int = 1
) -> tuple[list[Tensor], Tensor]:
    """The likeliest labels, padded with -1, and their scores."""
    given = _time_major_logits(y_pred), el.to_int32(input_length)
    if greedy:
        paths, scores = ctc.ctc_greedy_decoder(*given)
    else:
        paths, scores = ctc.ctc_beam_search_decoder(*given, beam_width, top_paths)
    return [sparse_to_dense(p.indices, p.dense_shape, p.values, -1) for p in paths], scores
