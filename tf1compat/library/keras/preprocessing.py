"""Keras's helpers for labels, sequences and text. They work on plain Python and NumPy."""

from __future__ import annotations

import collections
import hashlib
from typing import Any

import numpy as np

_PUNCTUATION = '!"#$%&()*+,-./:;<=>?@[\\]^_`{|}~\t\n'


def to_categorical(y: Any, num_classes: int | None = None, dtype: Any = "float32") -> np.ndarray:
    y = np.array(y, dtype=int)
    y = y[..., 0] if y.ndim > 1 and y.shape[-1] == 1 else y
    rows = np.zeros((*y.shape, num_classes or y.max() + 1), dtype)
    np.put_along_axis(rows, y[..., None], 1, -1)
    return rows


def normalize(x: Any, axis: int = -1, order: Any = 2) -> np.ndarray:
    norms = np.linalg.norm(x, order, axis, keepdims=True)
    return x / np.where(norms == 0, 1, norms)


def pad_sequences(
    sequences: Any,
    maxlen: int | None = None,
    dtype: Any = "int32",
    padding: str = "pre",
    truncating: str = "pre",
    value: Any = 0.0,
) -> np.ndarray:
    if {padding, truncating} - {"pre", "post"}:
        raise ValueError('`padding` and `truncating` must each be "pre" or "post".')
    if not all(hasattr(each, "__len__") for each in sequences):
        raise ValueError("`sequences` must be a list of iterables.")
    maxlen = max(map(len, sequences)) if maxlen is None else maxlen
    item_shape = next((np.shape(each)[1:] for each in sequences if len(each)), ())
    padded = np.full((len(sequences), maxlen, *item_shape), value, dtype)
    for row, each in zip(padded, sequences):
        if size := min(len(each), maxlen):
            place = slice(-size, None) if padding == "pre" else slice(size)
            row[place] = each[-size:] if truncating == "pre" else each[:size]
    return padded


def text_to_word_sequence(
    text: str, filters: str = _PUNCTUATION, lower: bool = True, split: str = " "
) -> list[str]:
    text = (text.lower() if lower else text).translate(str.maketrans(dict.fromkeys(filters, split)))
    return [word for word in text.split(split) if word]


def hashing_trick(text: str, n: int, hash_function: Any = None, *more: Any, **options: Any) -> Any:
    def md5(word: str) -> int:
        return int(hashlib.md5(word.encode()).hexdigest(), 16)

    number = md5 if hash_function == "md5" else hash_function or hash
    return [number(word) % (n - 1) + 1 for word in text_to_word_sequence(text, *more, **options)]


def one_hot(text: str, n: int, *more: Any, **options: Any) -> list[int]:
    return hashing_trick(text, n, hash, *more, **options)


class Tokenizer:
    """Numbers words from 1, the most frequent first."""

    def __init__(
        self,
        num_words: int | None = None,
        filters: str = _PUNCTUATION,
        lower: bool = True,
        split: str = " ",
        char_level: bool = False,
        oov_token: Any = None,
        document_count: int = 0,
    ) -> None:
        self.num_words, self.filters, self.lower, self.split = num_words, filters, lower, split
        self.char_level, self.oov_token, self.document_count = char_level, oov_token, document_count
        self.word_counts: collections.Counter[str] = collections.Counter()
        self.word_docs: collections.Counter[str] = collections.Counter()
        self.word_index: dict[str, int] = {}
        self.index_word: dict[int, str] = {}
        self.index_docs: dict[int, int] = {}

    def _words(self, text: Any) -> list[str]:
        if not (self.char_level or isinstance(text, list)):
            return text_to_word_sequence(text, self.filters, self.lower, self.split)
        return [word.lower() if self.lower else word for word in text]

    def fit_on_texts(self, texts: Any) -> None:
        for words in map(self._words, texts):
            self.document_count += 1
            self.word_counts.update(words)
            self.word_docs.update(set(words))
        ranked = [self.oov_token] * (self.oov_token is not None)
        ranked += [word for word, _ in self.word_counts.most_common()]
        self.word_index = {word: number for number, word in enumerate(ranked, 1)}
        self.index_word = {number: word for word, number in self.word_index.items()}
        self.index_docs = {self.word_index[word]: count for word, count in self.word_docs.items()}

    def _usable(self, numbers: Any) -> list[int]:
        """Unknown and rare words become the token for those, or go."""
        unknown, limit = self.word_index.get(self.oov_token), self.num_words or np.inf
        kept = (n if n in self.index_word and n < limit else unknown for n in numbers)
        return [number for number in kept if number is not None]

    def texts_to_sequences(self, texts: Any) -> list[list[int]]:
        return [self._usable(map(self.word_index.get, self._words(text))) for text in texts]

    def sequences_to_texts(self, sequences: Any) -> list[str]:
        return [" ".join(self.index_word[n] for n in self._usable(each)) for each in sequences]

    def texts_to_matrix(self, texts: Any, mode: str = "binary") -> np.ndarray:
        return self.sequences_to_matrix(self.texts_to_sequences(texts), mode)

    def sequences_to_matrix(self, sequences: Any, mode: str = "binary") -> np.ndarray:
        if mode not in ("binary", "count", "freq", "tfidf"):
            raise ValueError(f"Unknown vectorization mode: {mode}")
        if not (self.num_words or self.word_index):
            raise ValueError("Specify a dimension (num_words argument), or fit on some text first.")
        width = self.num_words or len(self.word_index) + 1
        matrix = np.zeros((len(sequences), width))
        for row, each in zip(matrix, sequences):
            for number, count in collections.Counter(n for n in each if n < width).items():
                rarity = np.log1p(self.document_count / (1 + self.index_docs.get(number, 0)))
                scores = {"binary": 1, "count": count, "freq": count / len(each)}
                row[number] = scores.get(mode, (1 + np.log(count)) * rarity)
        return matrix
