"""A SavedModel's signatures: its inputs and outputs, by the names that callers use."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tf1compat.formats import protos, tensors
from tf1compat.graph import dtypes
from tf1compat.graph.graph import Graph
from tf1compat.graph.nodes import Tensor
from tf1compat.graph.scopes import get_default_graph, under_scope
from tf1compat.ops.sparsity.sparse import SparseTensor

DEFAULT_SERVING_SIGNATURE_DEF_KEY = "serving_default"
CLASSIFY_INPUTS = PREDICT_INPUTS = REGRESS_INPUTS = "inputs"
PREDICT_OUTPUTS = REGRESS_OUTPUTS = "outputs"
CLASSIFY_OUTPUT_CLASSES, CLASSIFY_OUTPUT_SCORES = "classes", "scores"
CLASSIFY_METHOD_NAME = "tensorflow/serving/classify"
PREDICT_METHOD_NAME = "tensorflow/serving/predict"
REGRESS_METHOD_NAME = "tensorflow/serving/regress"

_SPARSE_PARTS = ("indices", "values", "dense_shape")
_FLOAT, _STRING = dtypes.float32.as_datatype_enum, dtypes.string.as_datatype_enum
# The types of the outputs that a method may have.
_OUTPUT_TYPES = {
    CLASSIFY_METHOD_NAME: {CLASSIFY_OUTPUT_CLASSES: _STRING, CLASSIFY_OUTPUT_SCORES: _FLOAT},
    REGRESS_METHOD_NAME: {REGRESS_OUTPUTS: _FLOAT},
}


def build_tensor_info(tensor: Any) -> Any:
    """A tensor's name, type and shape, as a message."""
    shape = tensors.shape_to_proto(tensor.get_shape().sizes)
    info = protos.TensorInfo(dtype=tensor.dtype.as_datatype_enum, tensor_shape=shape)
    if isinstance(tensor, SparseTensor):
        for part in _SPARSE_PARTS:
            setattr(info.coo_sparse, f"{part}_tensor_name", getattr(tensor, part).name)
    else:
        info.name = tensor.name
    return info


def get_tensor_from_tensor_info(
    tensor_info: Any, graph: Graph | None = None, import_scope: str | None = None
) -> Any:
    """The tensor of a graph that a TensorInfo names."""

    def find(name: str) -> Tensor:
        return (graph or get_default_graph()).get_tensor_by_name(under_scope(name, import_scope))

    if tensor_info.HasField("coo_sparse"):
        names = (getattr(tensor_info.coo_sparse, f"{part}_tensor_name") for part in _SPARSE_PARTS)
        return SparseTensor(*map(find, names))
    if not tensor_info.name:
        raise ValueError(f"Invalid TensorInfo.encoding: {tensor_info.WhichOneof('encoding')}")
    return find(tensor_info.name)


def build_signature_def(inputs: Any = None, outputs: Any = None, method_name: Any = None) -> Any:
    """A signature from TensorInfos by name."""
    return protos.SignatureDef(inputs=inputs, outputs=outputs, method_name=method_name)


def _signature(method: str, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Any:
    def described(named: Mapping[str, Any]) -> dict[str, Any]:
        return {key: build_tensor_info(t) for key, t in (named or {}).items() if t is not None}

    signature = build_signature_def(described(inputs), described(outputs), method)
    if not is_valid_signature(signature):
        raise ValueError(f"{method} cannot have the inputs {inputs} and the outputs {outputs}.")
    return signature


def predict_signature_def(inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Any:
    """A signature from any named tensors to any others."""
    return _signature(PREDICT_METHOD_NAME, inputs, outputs)


def regression_signature_def(examples: Tensor, predictions: Tensor) -> Any:
    """A signature from serialized examples to numbers."""
    return _signature(
        REGRESS_METHOD_NAME, {REGRESS_INPUTS: examples}, {REGRESS_OUTPUTS: predictions}
    )


def classification_signature_def(examples: Tensor, classes: Any, scores: Any) -> Any:
    """A signature from serialized examples to classes, scores or both."""
    outputs = {CLASSIFY_OUTPUT_CLASSES: classes, CLASSIFY_OUTPUT_SCORES: scores}
    return _signature(CLASSIFY_METHOD_NAME, {CLASSIFY_INPUTS: examples}, outputs)


def is_valid_signature(signature_def: Any) -> bool:
    """Whether a signature has what its method needs."""
    if signature_def is None or not signature_def.inputs or not signature_def.outputs:
        return False
    allowed = _OUTPUT_TYPES.get(signature_def.method_name)
    if allowed is None:
        return signature_def.method_name == PREDICT_METHOD_NAME
    inputs = {key: info.dtype for key, info in signature_def.inputs.items()}
    fitting = (allowed.get(key) == info.dtype for key, info in signature_def.outputs.items())
    return inputs == {"inputs": _STRING} and all(fitting)
