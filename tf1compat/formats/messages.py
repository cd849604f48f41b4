"""Files that hold one protocol buffer, in binary or as text."""

from __future__ import annotations

from typing import Any

from tf1compat import errors
from tf1compat.formats import files, protos


def write_message(path: Any, message: Any, as_text: bool) -> None:
    from google.protobuf import text_format

    if as_text:
        data = text_format.MessageToString(message, as_utf8=False).encode()
    else:
        data = message.SerializeToString(deterministic=True)
    files.make_parent(files.local_path(path))
    with files.replacing(path) as file:
        file.write(data)


def read_message(path: Any, message_type: Any, as_text: bool | None = None) -> Any:
    """Without `as_text`, the file may be in either form."""
    from google.protobuf import text_format

    with files.os_errors(path) as name, open(name, "rb") as file:
        data = file.read()
    if as_text is None:  # In binary, lengths and field numbers are control characters.
        as_text = not set(data[:4096]) & (set(range(32)) - set(b"\t\r\n"))
    if not as_text:
        return protos.parse(message_type, data, name)
    try:
        encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        return text_format.Merge(data.decode(encoding), message_type())
    except (text_format.ParseError, ValueError, RecursionError) as error:
        raise errors.DataLossError.of(f"{name} is damaged: {error!s:.300}") from None
