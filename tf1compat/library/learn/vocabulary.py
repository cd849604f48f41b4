"""Words to ids. The attributes have TensorFlow's names, so that its saved vocabularies load."""

from __future__ import annotations

import collections
import itertools
import pickle
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

import numpy as np

# An acronym, the first part of a word such as McDonald, or else a whole word.
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z]+(?=[A-Z])|[\w'-]+")


def tokenizer(iterator: Iterable[str]) -> Iterator[list[str]]:
    return map(_WORD.findall, iterator)


class CategoricalVocabulary:
    def __init__(self, unknown_token: Any = "<UNK>", support_reverse: bool = True) -> None:
        self._unknown_token, self._support_reverse = unknown_token, support_reverse
        self._freq: dict[Any, int] = collections.defaultdict(int)
        self._freeze = False
        self._number([])

    def _number(self, categories: Iterable[Any]) -> None:
        self._reverse_mapping = [self._unknown_token, *categories]
        self._mapping = {category: i for i, category in enumerate(self._reverse_mapping)}

    def __len__(self) -> int:
        return len(self._mapping)

    def freeze(self, freeze: bool = True) -> None:
        self._freeze = freeze

    def get(self, category: Any) -> int:
        if category not in self._mapping and not self._freeze:
            self._mapping[category] = len(self._mapping)
            self._reverse_mapping.append(category)
        return self._mapping.get(category, 0)

    def add(self, category: Any, count: int = 1) -> None:
        if self.get(category):
            self._freq[category] = self._freq.get(category, 0) + count

    def trim(self, min_frequency: int, max_frequency: int = -1) -> None:
        """Keep what was seen strictly between the limits, and number it from the most frequent."""
        ranked = sorted(self._freq.items(), key=lambda x: (-x[1], isinstance(x[0], str), x[0]))
        self._freq = {
            category: count
            for category, count in ranked
            if count > min_frequency and not 0 < max_frequency <= count
        }
        self._number(self._freq)

    def reverse(self, class_id: int) -> Any:
        if not self._support_reverse:
            raise ValueError("This vocabulary was made without support_reverse.")
        return self._reverse_mapping[class_id]


class VocabularyProcessor:
    def __init__(
        self,
        max_document_length: int,
        min_frequency: int = 0,
        vocabulary: CategoricalVocabulary | None = None,
        tokenizer_fn: Callable[..., Any] | None = None,
    ) -> None:
        self.max_document_length, self.min_frequency = max_document_length, min_frequency
        self.vocabulary_ = vocabulary or CategoricalVocabulary()
        self._tokenizer = tokenizer_fn or tokenizer

    def fit(self, raw_documents: Iterable[str], unused_y: Any = None) -> Self:
        for word in itertools.chain.from_iterable(self._tokenizer(raw_documents)):
            self.vocabulary_.add(word)
        if self.min_frequency > 0:
            self.vocabulary_.trim(self.min_frequency)
        self.vocabulary_.freeze()
        return self

    def transform(self, raw_documents: Iterable[str]) -> Iterator[np.ndarray]:
        for words in self._tokenizer(raw_documents):
            ids = list(map(self.vocabulary_.get, itertools.islice(words, self.max_document_length)))
            yield np.array(ids + [0] * (self.max_document_length - len(ids)), np.int64)

    def fit_transform(self, raw_documents: Any, unused_y: Any = None) -> Iterator[np.ndarray]:
        return self.fit(raw_documents).transform(raw_documents)

    def reverse(self, documents: Iterable[Iterable[int]]) -> Iterator[str]:
        for ids in documents:
            yield " ".join(map(self.vocabulary_.reverse, ids))

    def save(self, filename: str) -> None:
        content = pickle.dumps(
            self
        )  # First, so that a tokenizer that cannot be saved ruins no file.
        with open(filename, "wb") as file:
            file.write(content)

    @classmethod
    def restore(cls, filename: str) -> Self:
        with open(filename, "rb") as file:
            return pickle.load(file)
