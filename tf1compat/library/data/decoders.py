"""slim.tfexample_decoder: handlers that make named items from an Example's features."""

from __future__ import annotations

import abc
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tf1compat.declarations import declare
from tf1compat.graph import dtypes, nest
from tf1compat.library.image.colors import decode_image
from tf1compat.ops.arrays import joining, shaping
from tf1compat.ops.control import branches
from tf1compat.ops.io import files, parsing
from tf1compat.ops.math import elementwise
from tf1compat.ops.sparsity import sparse

Parsed = Mapping[str, Any]


def _dense(value: Any, default: Any = 0) -> Any:
    return sparse.sparse_tensor_to_dense(value, default) if sparse.is_sparse(value) else value


def _listed(value: Any) -> Any:
    return value.values if sparse.is_sparse(value) else value


class ItemHandler:
    """Makes one item from some parsed features."""

    def __init__(self, keys: Any) -> None:
        self._keys = self.keys = nest.flatten(keys)

    def tensors_to_item(self, keys_to_tensors: Parsed) -> Any:
        raise NotImplementedError


class ItemHandlerCallback(ItemHandler):
    """Makes an item with the user's function."""

    def __init__(self, keys: Any, func: Callable[[Parsed], Any]) -> None:
        super().__init__(keys)
        self._func = func

    def tensors_to_item(self, keys_to_tensors: Parsed) -> Any:
        return self._func(keys_to_tensors)


class BoundingBox(ItemHandler):
    """Stacks four features into rows of ymin, xmin, ymax and xmax."""

    def __init__(self, keys: Sequence[str] | None = None, prefix: str = "") -> None:
        super().__init__([prefix + key for key in keys or ("ymin", "xmin", "ymax", "xmax")])
        if len(self.keys) != 4:
            raise ValueError(f"BoundingBox expects 4 keys but got {len(self.keys)}")

    def tensors_to_item(self, keys_to_tensors: Parsed) -> Any:
        return joining.stack([_listed(keys_to_tensors[key]) for key in self.keys], 1)


class Tensor(ItemHandler):
    """A feature as a dense tensor, reshaped if asked."""

    def __init__(
        self, tensor_key: str, shape_keys: Any = None, shape: Any = None, default_value: Any = 0
    ) -> None:
        if shape_keys and shape is not None:
            raise ValueError("Cannot specify both shape_keys and shape parameters.")
        super().__init__([tensor_key, shape_keys or ()])
        self._shape, self._default = shape, default_value

    def tensors_to_item(self, keys_to_tensors: Parsed) -> Any:
        tensor, *sizes = (keys_to_tensors[key] for key in self.keys)
        shape = shaping.reshape(list(map(_dense, sizes)), [-1]) if sizes else self._shape
        tensor = _dense(tensor, self._default)
        return tensor if shape is None else shaping.reshape(tensor, shape)


class LookupTensor(Tensor):
    """A feature, looked up in a table."""

    def __init__(
        self,
        tensor_key: str,
        table: Any,
        shape_keys: Any = None,
        shape: Any = None,
        default_value: Any = "",
    ) -> None:
        super().__init__(tensor_key, shape_keys, shape, default_value)
        self._table = table

    def tensors_to_item(self, keys_to_tensors: Parsed) -> Any:
        return self._table.lookup(super().tensors_to_item(keys_to_tensors))


class BackupHandler(ItemHandler):
    """Gives the backup's item where the handler's is empty."""

    def __init__(self, handler: ItemHandler, backup: ItemHandler) -> None:
        super().__init__([handler.keys, backup.keys])
        self._handler, self._backup = handler, backup

    def tensors_to_item(self, keys_to_tensors: Parsed) -> Any:
        item = self._handler.tensors_to_item(keys_to_tensors)
        is_empty = elementwise.equal(shaping.size(item), 0)
        return branches.cond(
            is_empty, lambda: self._backup.tensors_to_item(keys_to_tensors), lambda: item
        )


class Image(ItemHandler):
    """Decodes an encoded or raw image from two features."""

    @declare(refuses="repeated", ignores="dct_method")
    def __init__(
        self,
        image_key: str | None = None,
        format_key: str | None = None,
        shape: Any = None,
        channels: int = 3,
        dtype: Any = dtypes.uint8,
        repeated: bool = False,
        dct_method: str = "",
    ) -> None:
        super().__init__([image_key or "image/encoded", format_key or "image/format"])
        self._shape, self._channels, self._dtype = shape, channels, dtype

    def tensors_to_item(self, keys_to_tensors: Parsed) -> Any:
        data, kind = (keys_to_tensors[key] for key in self.keys)
        image = branches.cond(
            elementwise.equal(kind, "raw") | elementwise.equal(kind, "RAW"),
            lambda: files.decode_raw(data, self._dtype),
            lambda: elementwise.cast(decode_image(data, self._channels), self._dtype),
        )
        image.set_shape([None, None, self._channels])
        return image if self._shape is None else shaping.reshape(image, self._shape)


class DataDecoder(abc.ABC):
    """A base for what turns records into named tensors."""

    @abc.abstractmethod
    def decode(self, data: Any, items: Any) -> Any:
        """A tensor for each of the named items."""

    @abc.abstractmethod
    def list_items(self) -> Any:
        """The names that `decode` knows."""


class TFExampleDecoder(DataDecoder):
    """Parses an Example, and has each handler make its item."""

    def __init__(self, keys_to_features: Any, items_to_handlers: Mapping[str, Any]) -> None:
        self._keys_to_features, self._items_to_handlers = keys_to_features, items_to_handlers

    def list_items(self) -> list[str]:
        return list(self._items_to_handlers)

    def decode(self, serialized_example: Any, items: Sequence[str] | None = None) -> list[Any]:
        parsed = parsing.parse_single_example(serialized_example, self._keys_to_features)
        handlers = (self._items_to_handlers[item] for item in items or self._items_to_handlers)
        return [x.tensors_to_item({key: parsed[key] for key in x.keys}) for x in handlers]
