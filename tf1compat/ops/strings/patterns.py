"""Regular expressions. TensorFlow's are RE2's, which are rewritten here as Python's."""

from __future__ import annotations

import functools
import itertools
import re
import sys
import unicodedata
from typing import Any

from tf1compat.graph.build import apply
from tf1compat.graph.nodes import Tensor, TensorLike
from tf1compat.ops.strings.mapping import as_bytes, as_text, define_each

_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "ascii": r"\x00-\x7f",
    "blank": r"\t ",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "word": r"\w",
    "xdigit": "0-9A-Fa-f",
}
_TOKEN = re.compile(r"(?s)\\[pPx]\{[^}]*\}|\\[pP].|\\Q.*?(?:\\E|\Z)|\\.|\[:\w+:\]|\[\^?\]?|.")


@functools.cache
def _category(name: str, wanted: bool) -> str:
    """The ranges of characters that are, or are not, in a Unicode general category."""
    if not re.fullmatch("[CLMNPSZ][a-z]?", name):
        raise ValueError(f"tf1compat has Unicode's general categories, but not \\p{{{name}}}")
    runs = itertools.groupby(
        range(sys.maxunicode + 1), lambda code: unicodedata.category(chr(code)).startswith(name)
    )
    ranges = (list(codes) for is_member, codes in runs if is_member == wanted)
    return "".join(f"\\U{codes[0]:08x}-\\U{codes[-1]:08x}" for codes in ranges)


def _rewritten(token: str, in_class: bool, is_multiline: bool) -> str:
    if token[:2] in (r"\p", r"\P"):
        ranges = _category(token[2:].strip("{}"), token[1] == "p")
        return ranges if in_class else f"[{ranges}]"
    if token.startswith(r"\x{"):
        return f"\\U{int(token[3:-1], 16):08x}"
    if token.startswith(r"\Q"):
        return re.escape(token[2:].removesuffix(r"\E"))
    if in_class and token.startswith("[:"):
        return _POSIX_CLASSES[token[2:-2]]
    if in_class:
        return "\\" + token if token[0] in "[&|~" else token
    return r"\Z" if token == r"\z" or (token == "$" and not is_multiline) else token


@functools.lru_cache(256)
def _compiled(pattern: str) -> re.Pattern[str]:
    pieces, in_class, is_multiline = [], False, bool(re.search(r"\(\?[a-zU]*m", pattern))
    for token in _TOKEN.findall(pattern):
        pieces.append(_rewritten(token, in_class, is_multiline))
        if in_class:
            in_class = token not in ("]", "[]", "[^]")
        else:
            in_class = token[0] == "[" and not token.startswith("[:")
    try:
        return re.compile("".join(pieces), re.ASCII)
    except re.error as error:
        raise ValueError(f"Invalid pattern: {pattern}, error: {error.msg}") from None


def _replace(x: bytes, *, pattern: str, rewrite: str, replace_global: bool) -> bytes:
    previous_end = -1

    def replacement(match: re.Match[str]) -> str:
        nonlocal previous_end
        if match.end() == previous_end:  # RE2 takes no empty match right after another match.
            return ""
        previous_end = match.end()
        return re.sub(
            r"\\([\d\\])", lambda m: "\\" if m[1] == "\\" else match[int(m[1])] or "", rewrite
        )

    return as_bytes(_compiled(pattern).sub(replacement, as_text(x), count=not replace_global))


def _matches(x: bytes, *, pattern: str) -> bool:
    return _compiled(pattern).fullmatch(as_text(x)) is not None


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
    options = {"replace_global": replace_global, "name": name}
    if isinstance(pattern, str | bytes) and isinstance(rewrite, str | bytes):
        return apply("StaticRegexReplace", input, pattern=pattern, rewrite=rewrite, **options)
    return apply("RegexReplace", input, pattern, rewrite, **options)


def regex_full_match(input: TensorLike, pattern: Any, name: str | None = None) -> Tensor:
    if isinstance(pattern, str | bytes):
        return apply("StaticRegexFullMatch", input, pattern=pattern, name=name)
    return apply("RegexFullMatch", input, pattern, name=name)
