"""Words to ids. The attributes have TensorFlow's names, so that its saved vocabularies load."""

from __future__ import annotations

import collections
import itertools
import math
import os
import pickle
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np

from tf1compat.declarations import declare

# An acronym, the first part of a word such as McDonald, or else a whole word.
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z]+(?=[A-Z])|[\w'-]+")


def tokenizer(iterator: Iterable[str]) -> Iterator[list[str]]:
    """The words of each document."""
    return map(_WORD.findall, iterator)


class CategoricalVocabulary:
    """Numbers categories from 1 as they come, until it is frozen. 0 stands for any other."""

    def __init__(self, unknown_token: Any = "<UNK>", support_reverse: bool = True) -> None:
        self._unknown_token, self._support_reverse = unknown_token, support_reverse
        self._freeze = False
        self._restart()

    def _restart(self, counted: Iterable[tuple[Any, int]] = ()) -> None:
        self._freq: dict[Any, int] = collections.defaultdict(int, counted)
        self._reverse_mapping = [self._unknown_token, *self._freq]
        self._mapping = dict(zip(self._reverse_mapping, itertools.count()))

    def __len__(self) -> int:
        return len(self._mapping)

    def freeze(self, freeze: bool = True) -> None:
        self._freeze = freeze

    def get(self, category: Any) -> int:
        if self._freeze:
            return self._mapping.get(category, 0)
        number = self._mapping.setdefault(category, len(self))
        if number == len(self._reverse_mapping):
            self._reverse_mapping.append(category)
        return number

    def add(self, category: Any, count: int = 1) -> None:
        if self.get(category):
            self._freq[category] = self._freq.get(category, 0) + count

    def trim(self, min_frequency: int, max_frequency: int = -1) -> None:
        """Keep what was seen strictly between the limits, and number it from the most frequent."""
        most = max_frequency if max_frequency > 0 else math.inf
        kept = (pair for pair in self._freq.items() if min_frequency < pair[1] < most)
        self._restart(sorted(kept, key=lambda pair: (-pair[1], isinstance(pair[0], str), pair[0])))

    def reverse(self, class_id: int) -> Any:
        if not self._support_reverse:
            raise ValueError("This vocabulary was made without support_reverse.")
        return self._reverse_mapping[class_id]


@declare(
    differs="It restores the files that TensorFlow saved, but TensorFlow cannot restore those "
    "that it saves."
)
class VocabularyProcessor:
    """Turns documents into rows of word ids, cut or padded with zeros to one length."""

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

    @declare(ignores="unused_y")
    def fit(self, raw_documents: Iterable[str], unused_y: Any = None) -> Self:
        seen = collections.Counter(itertools.chain.from_iterable(self._tokenizer(raw_documents)))
        for word, count in seen.items():
            self.vocabulary_.add(word, count)
        if self.min_frequency > 0:
            self.vocabulary_.trim(self.min_frequency)
        self.vocabulary_.freeze()
        return self

    def _row(self, words: Iterable[Any]) -> np.ndarray:
        ids = itertools.chain(map(self.vocabulary_.get, words), itertools.repeat(0))
        return np.fromiter(ids, np.int64, self.max_document_length)

    def transform(self, raw_documents: Iterable[str]) -> Iterator[np.ndarray]:
        return (self._row(words) for words in self._tokenizer(raw_documents))

    @declare(ignores="unused_y")
    def fit_transform(self, raw_documents: Any, unused_y: Any = None) -> Iterator[np.ndarray]:
        return self.fit(raw_documents).transform(raw_documents)

    def reverse(self, documents: Iterable[Iterable[int]]) -> Iterator[str]:
        return (" ".join(map(self.vocabulary_.reverse, ids)) for ids in documents)

    def save(self, filename: str) -> None:
        # The file is opened only after pickling, which a tokenizer can make fail.
        Path(os.fsdecode(filename)).write_bytes(pickle.dumps(self))

    @classmethod
    def restore(cls, filename: str) -> Self:
        return pickle.loads(Path(os.fsdecode(filename)).read_bytes())
