"""slim.tfexample_decoder: named items out of a serialized Example."""

from __future__ import annotations

from typing import Any

from tf1compat.graph import nest
from tf1compat.graph.nodes import Tensor as Value
from tf1compat.library.image.colors import decode_image
from tf1compat.ops import branches, joining, parsing, shaping, sparse
from tf1compat.ops import elementwise as el
from tf1compat.ops.files import decode_raw
from tf1compat.ops.image.codecs import decode_jpeg, is_jpeg


class ItemHandler:
    def __init__(self, keys: Any) -> None:
        self.keys = nest.flatten(keys)

    def tensors_to_item(self, keys_to_tensors: dict[str, Any]) -> Any:
        raise NotImplementedError


class ItemHandlerCallback(ItemHandler):
    def __init__(self, keys: Any, func: Any) -> None:
        super().__init__(keys)
        self._func = func

    def tensors_to_item(self, keys_to_tensors: dict[str, Any]) -> Any:
        return self._func(keys_to_tensors)


def _dense(value: Any, default: Any = 0) -> Value:
    return sparse.sparse_tensor_to_dense(value, default) if sparse.is_sparse(value) else value


class Tensor(ItemHandler):
    def __init__(
        self, tensor_key: str, shape_keys: Any = None, shape: Any = None, default_value: Any = 0
    ) -> None:
        if shape_keys and shape is not None:
            raise ValueError("Cannot specify both shape_keys and shape parameters.")
        super().__init__([tensor_key, *nest.flatten(shape_keys or [])])
        self._shape, self._default = shape, default_value

    def tensors_to_item(self, keys_to_tensors: dict[str, Any]) -> Value:
        value, *sizes = (keys_to_tensors[key] for key in self.keys)
        value = _dense(value, self._default)
        shape = (
            shaping.reshape(joining.stack([*map(_dense, sizes)]), [-1]) if sizes else self._shape
        )
        return value if shape is None else shaping.reshape(value, shape)


class BoundingBox(ItemHandler):
    def __init__(self, keys: Any = None, prefix: str = "") -> None:
        super().__init__([prefix + key for key in keys or ("ymin", "xmin", "ymax", "xmax")])
        if len(self.keys) != 4:
            raise ValueError(f"BoundingBox expects 4 keys but got {len(self.keys)}")

    def tensors_to_item(self, keys_to_tensors: dict[str, Any]) -> Value:
        return joining.stack([_dense(keys_to_tensors[key]) for key in self.keys], 1)


class Image(ItemHandler):
    def __init__(
        self,
        image_key: str | None = None,
        format_key: str | None = None,
        shape: Any = None,
        channels: int = 3,
        dtype: Any = "uint8",
        dct_method: str = "",
    ) -> None:
        super().__init__([image_key or "image/encoded", format_key or "image/format"])
        self._shape, self._channels, self._dtype, self._method = shape, channels, dtype, dct_method

    def tensors_to_item(self, keys_to_tensors: dict[str, Any]) -> Value:
        data, kind = (keys_to_tensors[key] for key in self.keys)

        def decoded() -> Value:
            image = branches.cond(
                is_jpeg(data),
                lambda: decode_jpeg(data, self._channels, dct_method=self._method),
                lambda: decode_image(data, self._channels),
            )
            return el.cast(image, self._dtype)

        is_raw = el.equal(kind, "raw") | el.equal(kind, "RAW")
        image = branches.cond(is_raw, lambda: decode_raw(data, self._dtype), decoded)
        if self._shape is not None:
            return shaping.reshape(image, self._shape)
        image.set_shape([None, None, self._channels])
        return image


class TFExampleDecoder:
    def __init__(self, keys_to_features: dict[str, Any], items_to_handlers: dict[str, Any]) -> None:
        self._keys_to_features, self._items_to_handlers = keys_to_features, items_to_handlers

    def list_items(self) -> list[str]:
        return list(self._items_to_handlers)

    def decode(self, serialized_example: Any, items: Any = None) -> list[Any]:
        example = parsing.parse_single_example(serialized_example, self._keys_to_features)
        handlers = [self._items_to_handlers[item] for item in items or self.list_items()]
        return [each.tensors_to_item({key: example[key] for key in each.keys}) for each in handlers]
