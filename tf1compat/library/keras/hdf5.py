"""Models and weights in Keras's HDF5 layout."""

from __future__ import annotations

import contextlib
import io
import itertools
import json
import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from tf1compat.formats.files import replacing
from tf1compat.graph import nest
from tf1compat.library.keras import backend, by_name, configs, cudnn
from tf1compat.library.keras.optimizer import TFOptimizer
from tf1compat.library.platform import logging

VERSION = "2.2.4-tf"
STAMP = {"keras_version": VERSION, "backend": "tensorflow"}
_ATTRIBUTE_BYTES = 64000  # HDF5 takes no more in one attribute.


@contextlib.contextmanager
def _reading(path: Any) -> Iterator[Any]:
    import h5py

    with (
        contextlib.nullcontext(path)
        if isinstance(path, h5py.Group)
        else h5py.File(path, "r") as file
    ):
        yield file


@contextlib.contextmanager
def _writing(path: Any) -> Iterator[Any]:
    import h5py

    if not isinstance(path, str | bytes | os.PathLike):
        is_open = isinstance(path, h5py.Group)
        with contextlib.nullcontext(path) if is_open else h5py.File(path, "w") as file:
            yield file
        return
    with h5py.File(memory := io.BytesIO(), "w") as file:
        yield file
    with replacing(path) as target:
        target.write(memory.getbuffer())


def may_write(path: Any, overwrite: bool) -> bool:
    if overwrite or not (isinstance(path, str | os.PathLike) and os.path.isfile(path)):
        return True
    return input(f"[WARNING] {path} already exists - overwrite? [y/n]").strip().lower() == "y"


def _text(value: Any) -> str:
    return (value if isinstance(value, bytes) else value.encode(errors="surrogateescape")).decode()


def _write_names(group: Any, key: str, names: list[str]) -> None:
    array = np.array([name.encode() for name in names], bytes)
    if array.nbytes <= _ATTRIBUTE_BYTES:
        group.attrs[key] = array
        return
    for index, part in enumerate(np.array_split(array, 2 * array.nbytes // _ATTRIBUTE_BYTES)):
        group.attrs[f"{key}{index}"] = part


def _read_names(group: Any, key: str) -> list[str]:
    numbered = itertools.takewhile(
        group.attrs.__contains__, map(f"{key}{{}}".format, itertools.count())
    )
    keys = [key] if key in group.attrs else numbered
    return [_text(name) for each in keys for name in group.attrs[each]]


def _write_values(group: Any, variables: list[Any]) -> None:
    _write_names(group, "weight_names", [variable.name for variable in variables])
    for variable, value in zip(variables, backend.batch_get_value(variables)):
        group[variable.name] = value


def _read_values(group: Any) -> list[np.ndarray]:
    return [np.asarray(group[name]) for name in _read_names(group, "weight_names")]


def _stored(layer: Any) -> list[Any]:
    return layer.trainable_weights + layer.non_trainable_weights


def _write_layers(group: Any, model: Any) -> None:
    group.attrs.update({key: text.encode() for key, text in STAMP.items()})
    _write_names(group, "layer_names", [layer.name for layer in model.layers])
    for layer in model.layers:
        _write_values(group.require_group(layer.name), _stored(layer))


def _read_layers(group: Any, model: Any, match_names: bool = False) -> None:
    if not {"layer_names", "layer_names0"} & set(group.attrs):
        raise ValueError(f"{group.file.filename} holds no Keras weights.")
    saved = {name: _read_values(group[name]) for name in _read_names(group, "layer_names")}
    saved = {name: values for name, values in saved.items() if values}
    layers = [layer for layer in model.layers if layer.weights]
    if match_names:
        pairs = [(layer, saved[layer.name]) for layer in layers if layer.name in saved]
    elif len(layers) == len(saved):
        pairs = list(zip(layers, saved.values()))
    else:
        raise ValueError(
            f"You are trying to load a weight file containing {len(saved)} layers"
            f" into a model with {len(layers)} layers."
        )
    changes: list[Any] = []  # Nothing is set until all of them are known to fit.
    for layer, values in pairs:
        variables = _stored(layer)
        values = cudnn.converted(layer, variables, values)
        wanted, given = [tuple(v.shape.as_list()) for v in variables], [*map(np.shape, values)]
        if wanted != given:
            raise ValueError(f"Layer {layer.name} has weights of shapes {wanted}, but got {given}.")
        changes += zip(variables, values)
    backend.batch_set_value(changes)


def save_weights(model: Any, path: Any, overwrite: bool) -> None:
    if own := set(model.weights) - {v for layer in model.layers for v in layer.weights}:
        names = sorted(variable.name for variable in own)
        logging.warning("HDF5 holds only the weights of layers, so it will lack %s.", names)
    if may_write(path, overwrite):
        with _writing(path) as file:
            _write_layers(file, model)


def load_weights(model: Any, path: Any, match_names: bool) -> None:
    with _reading(path) as file:
        is_whole = "layer_names" not in file.attrs and "model_weights" in file
        _read_layers(file["model_weights"] if is_whole else file, model, match_names)


def save_model(model: Any, path: Any, overwrite: bool, include_optimizer: bool) -> None:
    if not may_write(path, overwrite):
        return
    with _writing(path) as file:
        texts = STAMP | {"model_config": configs.to_json(by_name.serialize(model))}
        _write_layers(file.create_group("model_weights"), model)
        if include_optimizer and isinstance(model.optimizer, TFOptimizer):
            logging.warning(
                "A tf.train optimizer is not saved. Compile the model after loading it."
            )
        elif include_optimizer and model.optimizer:
            settings = model._compiled.settings | {"optimizer_config": model.optimizer}
            texts["training_config"] = configs.to_json(settings)
            if model.optimizer.weights:
                _write_values(file.create_group("optimizer_weights"), model.optimizer.weights)
        file.attrs.update({key: text.encode() for key, text in texts.items()})


def _each(convert: Any, value: Any) -> Any:
    if not nest.is_sequence(value) or "class_name" in value:
        return convert(value) if isinstance(value, dict) else value
    return nest.rebuild(value, [_each(convert, item) for item in nest.children(value)])


def load_model(filepath: Any, custom_objects: Any = None, compile: bool = True) -> Any:
    """The model in an HDF5 file, with its weights and its optimizer's state."""
    with _reading(filepath) as file, by_name.CustomObjectScope(custom_objects):
        if "model_config" not in file.attrs:
            raise ValueError("No model found in config file.")
        model = by_name.layer(json.loads(_text(file.attrs["model_config"])))
        _read_layers(file["model_weights"], model)
        if not compile or "training_config" not in file.attrs:
            return model
        settings = json.loads(_text(file.attrs["training_config"]))
        for key in {"metrics", "weighted_metrics"} & settings.keys():
            settings[key] = _each(by_name.metric, settings[key])
        settings["loss"] = _each(by_name.loss, settings["loss"])
        model.compile(settings.pop("optimizer_config"), **settings)
        if "optimizer_weights" in file:
            model._make_train_function()
            try:
                model.optimizer.set_weights(_read_values(file["optimizer_weights"]))
            except ValueError as error:
                logging.warning(
                    "The optimizer starts afresh, as its saved state differs: %s", error
                )
        return model
