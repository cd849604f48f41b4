"""keras.applications and keras.preprocessing, from the packages that TensorFlow uses.

Those packages are written for any Keras, and are told here to use `tf.keras`.
"""

from __future__ import annotations

import functools
import importlib
import inspect
from typing import Any

from keras_preprocessing import image, sequence

from tf1compat.api import tree
from tf1compat.library.keras import settings
from tf1compat.library.keras.batches import Sequence


def _named(wrapper: Any, name: str, doc: str) -> Any:
    wrapper.__module__, wrapper.__qualname__, wrapper.__doc__ = __name__, name, doc
    return wrapper


def _on_tf_keras(module: str, name: str) -> Any:
    function = getattr(importlib.import_module(f"keras_applications.{module}"), name)

    @functools.wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        parts = ("backend", "layers", "models", "utils")
        return function(*arguments, **{p: tree.module(f"tf.keras.{p}") for p in parts} | options)

    return _named(call, f"{module}__{name}", f"`{module}.{name}` of keras-applications.")


def _with_keras_defaults(function: Any, name: str) -> Any:
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        bound = signature.bind(*arguments, **options)
        defaults = {"data_format": settings.image_data_format(), "dtype": settings.floatx()}
        for key in defaults.keys() & signature.parameters.keys():
            bound.arguments[key] = bound.arguments.get(key) or defaults[key]
        return function(*bound.args, **bound.kwargs)

    return _named(call, name, f"`{name}` of keras-preprocessing, with Keras's format and type.")


array_to_img = _with_keras_defaults(image.array_to_img, "array_to_img")
img_to_array = _with_keras_defaults(image.img_to_array, "img_to_array")
save_img = _with_keras_defaults(image.save_img, "save_img")


class ImageDataGenerator(image.ImageDataGenerator):
    """Batches of images, changed at random."""

    __init__ = _with_keras_defaults(
        image.ImageDataGenerator.__init__, "ImageDataGenerator.__init__"
    )


class TimeseriesGenerator(sequence.TimeseriesGenerator, Sequence):
    """Batches of windows over a series, each with the target that follows it."""


def __getattr__(name: str) -> Any:
    """`vgg16__VGG16` is that function of keras-applications, which is imported on first use."""
    module, _, function = name.partition("__")
    if not module or not function:
        raise AttributeError(name)
    return globals().setdefault(name, _on_tf_keras(module, function))
