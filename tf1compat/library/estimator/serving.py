"""The inputs and outputs of an exported model, and the signatures that join them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from tf1compat.formats import protos
from tf1compat.graph import dtypes
from tf1compat.graph.build import is_tensor
from tf1compat.graph.nodes import Tensor
from tf1compat.library.platform import logging
from tf1compat.library.saving.signatures import (
    classification_signature_def,
    predict_signature_def,
    regression_signature_def,
)
from tf1compat.ops.arrays.sources import placeholder
from tf1compat.ops.io.parsing import parse_example

DEFAULT_KEY = "serving_default"


def _named(tensors: Any, default_name: str) -> dict[str, Any]:
    named = tensors if isinstance(tensors, dict) else {default_name: tensors}
    for key, tensor in named.items():
        if not is_tensor(tensor):
            raise ValueError(f"{default_name} {key} must be a Tensor or SparseTensor: {tensor}")
    return named


class ServingInputReceiver:
    """An exported model's placeholders, and the features made from them."""

    def __init__(
        self, features: Any, receiver_tensors: Any, receiver_tensors_alternatives: Any = None
    ) -> None:
        self.features: Any = _named(features, "feature")
        self.receiver_tensors = _named(receiver_tensors, "input")
        self.receiver_tensors_alternatives = receiver_tensors_alternatives


class TensorServingInputReceiver(ServingInputReceiver):
    """Hands the model function one tensor rather than a dict."""

    def __init__(
        self, features: Any, receiver_tensors: Any, receiver_tensors_alternatives: Any = None
    ) -> None:
        super().__init__(features, receiver_tensors, receiver_tensors_alternatives)
        self.features = features


Receive = Callable[[], ServingInputReceiver]


def build_raw_serving_input_receiver_fn(
    features: Mapping[str, Tensor], default_batch_size: int | None = None
) -> Receive:
    """Serves features that are fed as they are."""

    def receive() -> ServingInputReceiver:
        fed = {
            key: placeholder(t.dtype, [default_batch_size, *t.shape.as_list()[1:]], t.op.name)
            for key, t in features.items()
        }
        return ServingInputReceiver(fed, fed)

    return receive


def build_parsing_serving_input_receiver_fn(
    feature_spec: Mapping[str, Any], default_batch_size: int | None = None
) -> Receive:
    """Serves features that come as serialized Examples."""

    def receive() -> ServingInputReceiver:
        examples = placeholder(dtypes.string, [default_batch_size], "input_example_tensor")
        return ServingInputReceiver(parse_example(examples, feature_spec), {"examples": examples})

    return receive


class ExportOutput:
    """A base for what an exported model gives."""

    def as_signature_def(self, receiver_tensors: dict[str, Any]) -> protos.SignatureDef:
        raise NotImplementedError(f"{type(self).__name__} lacks as_signature_def")


def _examples(receiver_tensors: dict[str, Any]) -> Tensor:
    first, *others = receiver_tensors.values()
    if others or first.dtype is not dtypes.string:
        raise ValueError(f"Its input must be a single string Tensor; got {receiver_tensors}")
    return first


class PredictOutput(ExportOutput):
    """Any named tensors that an exported model gives."""

    def __init__(self, outputs: Any) -> None:
        self.outputs = _named(outputs, "output")

    def as_signature_def(self, receiver_tensors: dict[str, Any]) -> Any:
        return predict_signature_def(receiver_tensors, self.outputs)


class RegressionOutput(ExportOutput):
    """The value that an exported model gives."""

    def __init__(self, value: Tensor) -> None:
        if not (isinstance(value, Tensor) and value.dtype.is_floating):
            raise ValueError(f"Regression output value must be a float32 Tensor; got {value}")
        self.value = value

    def as_signature_def(self, receiver_tensors: dict[str, Any]) -> Any:
        return regression_signature_def(_examples(receiver_tensors), self.value)


class ClassificationOutput(ExportOutput):
    """The scores and classes that an exported model gives."""

    def __init__(self, scores: Tensor | None = None, classes: Tensor | None = None) -> None:
        if scores is None and classes is None:
            raise ValueError("At least one of scores and classes must be set.")
        if scores is not None and not scores.dtype.is_floating:
            raise ValueError(f"Classification scores must be a float32 Tensor; got {scores}")
        if classes is not None and classes.dtype is not dtypes.string:
            raise ValueError(f"Classification classes must be a string Tensor; got {classes}")
        self.scores, self.classes = scores, classes

    def as_signature_def(self, receiver_tensors: dict[str, Any]) -> Any:
        return classification_signature_def(_examples(receiver_tensors), self.classes, self.scores)


def with_default_output(outputs: Any, predictions: Any) -> dict[str, ExportOutput]:
    if outputs is None:
        return {DEFAULT_KEY: PredictOutput(predictions)}
    if not isinstance(outputs, dict):
        raise TypeError(f"export_outputs must be dict, given: {outputs}")
    for output in outputs.values():
        if not isinstance(output, ExportOutput):
            raise TypeError(f"Values in export_outputs must be ExportOutput objects: {output}")
    if len(outputs) > 1 and DEFAULT_KEY not in outputs:
        raise ValueError(f"Multiple export_outputs were provided, but none is {DEFAULT_KEY!r}.")
    return dict(zip([DEFAULT_KEY], outputs.values())) | outputs


def signatures(receiver: ServingInputReceiver, outputs: dict[str, ExportOutput]) -> dict[str, Any]:
    """Each way in with each way out, apart from those that cannot be served."""
    others = receiver.receiver_tensors_alternatives or {}
    ways_in = {"": receiver.receiver_tensors} | {f"{k}:": v for k, v in others.items()}
    found = {}
    for prefix, tensors in ways_in.items():
        for key, output in outputs.items():
            try:
                found[prefix + key] = output.as_signature_def(_named(tensors, "input"))
            except ValueError as error:
                logging.info("Signature %r is left out of the export: %s", prefix + key, error)
    return found
