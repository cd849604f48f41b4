"""Calling one of TensorFlow's op types directly, as hand-written gradient functions do."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from tf1compat import ops
from tf1compat.graph.build import apply
from tf1compat.graph.signatures import REQUIRED, signature_of


@functools.cache
def _builder(op_type: str) -> Callable[..., Any]:
    signature, kind = signature_of(op_type), inspect.Parameter.POSITIONAL_OR_KEYWORD
    if signature is None:
        raise AttributeError(f"TensorFlow 1.15 has no op type '{op_type}'")
    ops.define_all()
    inputs = [arg.name for arg in signature.inputs]
    implied = {name for arg in signature.inputs for name in (arg.dtype, arg.repeat)}
    attrs = [attr for attr in signature.attrs.values() if attr.name not in implied]
    required = inputs + [attr.name for attr in attrs if attr.default is REQUIRED]
    optional = [attr.name for attr in attrs if attr.default is not REQUIRED] + ["name"]
    parameters = inspect.Signature(
        [inspect.Parameter(name, kind) for name in required]
        + [inspect.Parameter(name, kind, default=None) for name in optional]
    )

    def build(*arguments: Any, **options: Any) -> Any:
        given = parameters.bind(*arguments, **options).arguments
        return apply(op_type, *[given.pop(name) for name in inputs], **given)

    build.__name__, build.__qualname__ = op_type, f"raw_ops.{op_type}"
    build.__doc__ = f"Records one {op_type} op."
    build.__signature__ = parameters  # type: ignore[attr-defined]
    return build


class _RawOps:
    def __getattr__(self, op_type: str) -> Callable[..., Any]:
        return _builder(op_type)


raw_ops = _RawOps()
