"""Phrases as a table of rows, each under the key by which it is compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from keyquorum.arrays import Bools, Floats, Ints
from keyquorum.documents import Document
from keyquorum.evaluation.lists import Lists
from keyquorum.keyphrases import Keyphrase
from keyquorum.text.keys import stems, words


def _normalise(text: str, lang: str | None) -> str:
    return " ".join(stems(words(text), lang) if lang else words(text))


key_of = lru_cache(maxsize=1 << 17)(_normalise)
"""A phrase's lower-cased words, stemmed unless the language is None. A run's own keys are never trusted."""


class Wording:
    """A document's words in order, to tell whether a phrase occurs in it."""

    def __init__(self, document: Document, lang: str | None) -> None:
        self._words = f" {_normalise(document.title or '', lang)} | {_normalise(document.text, lang)} "

    def __contains__(self, key: str) -> bool:
        return f" {key} " in self._words


@dataclass(frozen=True, eq=False)
class Phrases:
    """The distinct phrases of one system, or of all annotators, for every document of a collection."""

    by_document: Lists
    keyphrases: Sequence[Keyphrase]
    keys: Sequence[str]
    pool_rows: Ints
    """For each row, the reference of its document that has the same key, or -1."""
    listed: Sequence[Sequence[str]]
    """Each document's keys as they were given, repeats included."""
    ranked: Bools

    @cached_property
    def scores(self) -> Floats:
        """NaN where a phrase has none."""
        return np.array([phrase.score for phrase in self.keyphrases], dtype=np.float64)

    @cached_property
    def listed_sizes(self) -> Ints:
        return np.array([len(keys) for keys in self.listed], dtype=np.int64)
