"""Every layer and metric, by the name that configurations give it."""

from __future__ import annotations

import importlib

from tf1compat.library.keras import losses
from tf1compat.library.keras.by_name import classes_in
from tf1compat.library.keras.engine import KerasLayer

_MODULES = """activations attention cells confusion conv_lstm convolution core cudnn features local
merge metrics models network noise normalization pooling recurrent reshaping"""

BY_NAME = losses.FUNCTIONS | {"Layer": KerasLayer}
for _name in _MODULES.split():
    BY_NAME |= classes_in(vars(importlib.import_module(f"{__package__}.{_name}")), KerasLayer)
BY_NAME["BatchNormalizationV1"] = BY_NAME["BatchNormalization"]  # As 1.13 called it.
