"""Regular expressions, which are RE2's as in TensorFlow."""

from __future__ import annotations

import functools
import re
from typing import Any

import re2

from tf1compat.graph.build import apply
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.ops.strings.mapping import as_bytes, as_text, define_each

_GROUP = re.compile(rb"\\([\d\\])")
_TEMPLATE = re.compile(rb"(?:[^\\]|\\[\d\\])*")  # RE2 stops at any other escape.
_CHARACTER = re.compile(rb"(?s)[\xc2-\xf4][\x80-\xbf]+|.?")


@functools.lru_cache(256)
def _compiled(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(as_bytes(pattern), options)
    except re2.error as error:
        raise ValueError(f"Invalid pattern: {pattern}, error: {as_text(error.args[0])}") from None


def _replace(x: bytes, *, pattern: str, rewrite: str, replace_global: bool) -> bytes:
    """As RE2's own replacing, which its Python package leaves out for that of `re`."""
    regex, template = _compiled(pattern), _TEMPLATE.match(as_bytes(rewrite))[0]  # type: ignore[index]
    pieces: list[bytes] = []
    copied = start = 0
    while start <= len(x) and (match := regex.search(x, start)):
        if pieces and match.end() == copied:  # No empty match counts right after another match.
            start += len(_CHARACTER.match(x, start)[0]) or 1  # type: ignore[index]
            continue
        pieces += [x[copied : match.start()], _expanded(template, match)]
        copied = start = match.end()
        if not replace_global:
            break
    return b"".join([*pieces, x[copied:]])


def _expanded(template: bytes, match: Any) -> bytes:
    groups = {b"%d" % number: text for number, text in enumerate([match[0], *match.groups()])}
    return _GROUP.sub(lambda m: m[1] if m[1] == b"\\" else groups.get(m[1]) or b"", template)


def _matches(x: bytes, *, pattern: str) -> bool:
    return _compiled(pattern).fullmatch(x) is not None


define_each("StaticRegexReplace", _replace)
define_each("StaticRegexFullMatch", _matches)
define_each("RegexFullMatch", lambda x, pattern: _matches(x, pattern=as_text(pattern)))
define_each(
    "RegexReplace",
    lambda x, pattern, rewrite, *, replace_global: _replace(
        x, pattern=as_text(pattern), rewrite=as_text(rewrite), replace_global=replace_global
    ),
)


def regex_replace(
    input: TensorLike, pattern: Any, rewrite: Any, replace_global: bool = True, name: Any = None
) -> Tensor:
    """Replace the matches of an RE2 pattern in each string."""
    options = {"replace_global": replace_global, "name": name}
    if isinstance(pattern, str | bytes) and isinstance(rewrite, str | bytes):
        return apply("StaticRegexReplace", input, pattern=pattern, rewrite=rewrite, **options)
    return apply("RegexReplace", input, pattern, rewrite, **options)


def regex_full_match(input: TensorLike, pattern: Any, name: str | None = None) -> Tensor:
    """Whether each string matches an RE2 pattern from end to end."""
    if isinstance(pattern, str | bytes):
        return apply("StaticRegexFullMatch", input, pattern=pattern, name=name)
    return apply("RegexFullMatch", input, pattern, name=name)
