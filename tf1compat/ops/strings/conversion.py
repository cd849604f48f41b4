"""Strings to and from numbers, hash buckets and base64."""

from __future__ import annotations

import base64
import re
from typing import Any

import numpy as np

from tf1compat.graph import dtypes
from tf1compat.graph.build import apply
from tf1compat.graph.evaluation import require
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.graph.registry import Array, define
from tf1compat.ops import rules
from tf1compat.ops.strings import fingerprints
from tf1compat.ops.strings.mapping import as_bytes, define_each, each


def _as_string(
    x: Array, *, precision: int, scientific: bool, shortest: bool, width: int, fill: str
) -> Array:
    kind = x.dtype.kind
    if kind not in "fc":
        require(not (scientific or shortest), f"scientific and shortest do not apply to {x.dtype}")
        require(precision < 0, f"precision not supported for {x.dtype}")
    require(len(fill) < 2, "Fill string must be one or fewer characters")
    require(not (scientific and shortest), "Cannot select both scientific and shortest notation")
    if kind == "b":
        return each(lambda flag: b"true" if flag else b"false", x)
    letter = "d" if kind in "iu" else "g" if shortest else "e" if scientific else "f"
    form = as_bytes(
        f"%{f'{fill}{width}' * (width >= 0)}{f'.{precision}' * (precision >= 0)}{letter}"
    )
    if kind == "c":
        return each(lambda z: b"(%s,%s)" % (form % z.real, form % z.imag), x)
    return each(lambda number: form % number, x)


define("AsString", _as_string, rules.same, host=True)


def as_string(
    input: TensorLike,
    precision: int = -1,
    scientific: bool = False,
    shortest: bool = False,
    width: int = -1,
    fill: str = "",
    name: str | None = None,
) -> Tensor:
    """Each number or boolean, written out."""
    notation = {"precision": precision, "scientific": scientific, "shortest": shortest}
    return apply("AsString", input, width=width, fill=fill, name=name, **notation)


def _number(text: bytes, *, out_type: dtypes.DType) -> Any:
    problem = (
        f"StringToNumberOp could not correctly convert string: {text.decode(errors='replace')}"
    )
    if out_type.is_integer:
        is_number = re.fullmatch(rb"\s*-?\d+\s*", text) is not None
        require(is_number and out_type.min <= int(text) <= out_type.max, "{}", problem)
        return int(text)
    if re.fullmatch(rb"\s*[-+]?0[xX][0-9a-fA-F]+\s*", text):
        return float(int(text, 16))
    try:
        return float(text.replace(b"_", b"?"))
    except ValueError:
        raise ValueError(problem) from None


define_each("StringToNumber", _number)


def string_to_number(
    string_tensor: TensorLike = None,
    out_type: Any = dtypes.float32,
    name: str | None = None,
    input: TensorLike = None,
) -> Tensor:
    """The number that each string spells."""
    text = rules.either("input", input, "string_tensor", string_tensor)
    return apply("StringToNumber", text, out_type=out_type, name=name)


define_each("StringToHashBucket", lambda x, *, num_buckets: fingerprints.murmur64(x) % num_buckets)
define_each(
    "StringToHashBucketFast", lambda x, *, num_buckets: fingerprints.fingerprint64(x) % num_buckets
)
define_each(
    "StringToHashBucketStrong",
    lambda x, *, num_buckets, key: fingerprints.siphash64(x, key) % num_buckets,
)


def _buckets(op_type: str, text: TensorLike, count: Any, **more: Any) -> Tensor:
    if count < 1:
        raise ValueError(
            f"Attr 'num_buckets' of '{op_type}' Op passed {count} less than minimum 1."
        )
    return apply(op_type, text, num_buckets=count, **more)


def string_to_hash_bucket(
    string_tensor: TensorLike = None, num_buckets: Any = None, name: Any = None, input: Any = None
) -> Tensor:
    """Each string's bucket, by TensorFlow's oldest hash function."""
    text = rules.either("input", input, "string_tensor", string_tensor)
    return _buckets("StringToHashBucket", text, num_buckets, name=name)


def string_to_hash_bucket_fast(input: TensorLike, num_buckets: int, name: Any = None) -> Tensor:
    """Each string's bucket, by FarmHash."""
    return _buckets("StringToHashBucketFast", input, num_buckets, name=name)


def string_to_hash_bucket_strong(
    input: TensorLike, num_buckets: int, key: Any, name: str | None = None
) -> Tensor:
    """Each string's bucket, by SipHash with a key."""
    return _buckets("StringToHashBucketStrong", input, num_buckets, key=key, name=name)


def _from_base64(text: bytes) -> bytes:
    text = re.sub(b"==?\\Z", b"", text) if len(text) % 4 == 0 else text
    require(len(text) % 4 != 1, "Base64 string length cannot be 1 modulo 4.")
    require(re.fullmatch(rb"[\w-]*", text) is not None, "Invalid character found in base64.")
    return base64.urlsafe_b64decode(text + b"==")


define_each("DecodeBase64", _from_base64)
define_each(
    "EncodeBase64", lambda x, *, pad: base64.urlsafe_b64encode(x).rstrip(b"" if pad else b"=")
)


def decode_base64(input: TensorLike, name: str | None = None) -> Tensor:
    """The bytes that each string holds in URL-safe base64."""
    return apply("DecodeBase64", input, name=name)


def encode_base64(input: TensorLike, pad: bool = False, name: str | None = None) -> Tensor:
    """Each string in URL-safe base64."""
    return apply("EncodeBase64", input, pad=pad, name=name)


def _shown(x: Array, edge: int, depth: int = 0) -> bytes:
    """Nested brackets, with `edge` items at each end of a long axis."""
    if x.ndim:
        items = [x[i, ...] for i in range(len(x))]
        if 0 <= edge < len(x) / 2:
            items[edge : len(x) - edge] = [None]
        gap = b"\n" * (x.ndim - 1) + b" " * (depth + 1 if x.ndim > 1 else 1)
        shown = (b"..." if item is None else _shown(item, edge, depth + 1) for item in items)
        return b"[%s]" % gap.join(shown)
    if x.dtype == object:
        return b'"%s"' % x[()]
    if x.dtype.kind in "biu":
        return b"%d" % int(x)
    if x.dtype.kind == "c":
        return b"(%g,%g)" % (x.real, x.imag)
    short, long = (b"%.15g", b"%.17g") if x.dtype == np.float64 else (b"%.6g", b"%.9g")
    return (short if x.dtype.type(float(short % float(x))) == x else long) % float(x)


def _format(inputs: list[Array], *, template: str, placeholder: str, summarize: int) -> bytes:
    first, *pieces = as_bytes(template).split(as_bytes(placeholder))
    return first + b"".join(_shown(x, summarize) + piece for x, piece in zip(inputs, pieces))


define("StringFormat", _format, rules.scalar, host=True)


def string_format(
    template: str, inputs: Any, placeholder: str = "{}", summarize: int = 3, name: Any = None
) -> Tensor:
    """One string: the template, with a tensor shown at each placeholder."""
    inputs = inputs if isinstance(inputs, list | tuple) else [inputs]
    if template.count(placeholder) != len(inputs):
        raise ValueError(
            f"{template.count(placeholder)} placeholder(s) in template does not match "
            f"{len(inputs)} tensor(s) provided as input"
        )
    attrs = {"template": template, "placeholder": placeholder, "summarize": summarize}
    return apply("StringFormat", inputs, name=name, **attrs)
