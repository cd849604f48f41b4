"""tf.make_tensor_proto and tf.make_ndarray."""

from __future__ import annotations

from typing import Any

import numpy as np

from tf1compat.declarations import declare
from tf1compat.formats import protos, tensors
from tf1compat.graph.build import constant
from tf1compat.graph.graph import Graph


@declare(ignores="allow_broadcast")
def make_tensor_proto(
    values: Any,
    dtype: Any = None,
    shape: Any = None,
    verify_shape: bool = False,
    allow_broadcast: bool = False,
) -> Any:
    """A TensorProto that holds some values."""
    if isinstance(values, protos.TensorProto):
        return values
    with Graph().as_default():
        tensor = constant(values, dtype, shape, verify_shape=verify_shape)
    return tensors.to_proto(tensor.op.attrs["value"], tensor.dtype.as_datatype_enum)


def make_ndarray(tensor: Any) -> np.ndarray:
    """The array that a TensorProto holds."""
    return np.array(tensors.from_proto(tensor))
