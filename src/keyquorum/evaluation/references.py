"""A collection's opinions, prepared once for any number of runs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from keyquorum.arrays import Floats, Ints, sum_by
from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.evaluation.collection import languages_of
from keyquorum.evaluation.lists import Lists
from keyquorum.evaluation.phrases import Phrases, Wording, key_of
from keyquorum.evaluation.settings import Gains, Presence
from keyquorum.keyphrases import Keyphrase
from keyquorum.runs import Ranking
from keyquorum.text.keys import has_stemmer, stemmer_name

_Keyed = list[tuple[str, Keyphrase]]


def _weight(phrase: Keyphrase, _position: int, _count: int) -> float:
    if phrase.score is None or not 0 <= phrase.score < math.inf:
        raise DataError(
            f"Gains from weights need a score of 0 or more on every reference, and {phrase.text[:60]!r} has "
            f"{'none' if phrase.score is None else phrase.score}. Use --gains votes or --gains order."
        )
    return phrase.score


# What one annotator's choice of a phrase is worth, from its place in their list and the list's length.
_IMPORTANCE: dict[Gains, Callable[[Keyphrase, int, int], float]] = {
    "votes": lambda _phrase, _position, _count: 1.0,
    "weights": _weight,
    "order": lambda _phrase, position, count: (count - position) / count,
}


def _as_concept(phrase: Keyphrase) -> Keyphrase:
    """A vocabulary's match goes by its label. With no key or URI, a label is some tool's class, such as "LOC"."""
    return replace(phrase, text=phrase.label) if phrase.label and (phrase.key or phrase.uri) else phrase


def _first_of_each_key(keyed: _Keyed) -> dict[str, Keyphrase]:
    distinct: dict[str, Keyphrase] = {}
    for key, phrase in keyed:
        if key not in distinct:
            distinct[key] = phrase
    return distinct


class References:
    """`pool` has each document's distinct references, `opinions` each opinion's rows of it, `panels` their numbers.

    A document's pool is in an order that does not depend on its annotators': longest first, then by key.
    Phrases in a language that has no stemmer are not stemmed.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        *,
        stemmed: bool = True,
        lang: str | None = None,
        presence: Presence = "all",
        gains: Gains = "votes",
    ) -> None:
        self.documents = documents
        self.ids = [str(document.id) for document in documents]
        self.languages = languages_of(documents, lang)
        self.stemmed = stemmed
        self._presence = presence
        self._wordings: dict[int, Wording] = {}
        self.panels = Lists.consecutive([len(document.opinions) for document in documents])
        self.annotators = [opinion.annotator for document in documents for opinion in document.opinions]
        self._rows_by_key: list[dict[str, int]] = []
        self.pool, self.opinions, self.repeats = self._pool_opinions(_IMPORTANCE[gains])

    def __len__(self) -> int:
        return len(self.documents)

    def _pool_opinions(self, importance: Callable[[Keyphrase, int, int], float]) -> tuple[Phrases, Lists, Ints]:
        keyphrases: list[Keyphrase] = []
        pools, sizes, repeats = [], [], []
        rows: list[int] = []
        weights: list[float] = []
        for number, document in enumerate(self.documents):
            listed = [self._keyed(opinion.keyphrases, number) for opinion in document.opinions]
            forms = dict(sorted((pair for keyed in listed for pair in keyed), key=lambda p: p[1].text, reverse=True))
            pool = sorted(sorted(forms), key=len, reverse=True)
            row_of = {key: row for row, key in enumerate(pool, start=len(keyphrases))}
            self._rows_by_key.append(row_of)
            pools.append(pool)
            keyphrases += [forms[key] for key in pool]
            for keyed in listed:
                chosen = _first_of_each_key(keyed)
                sizes.append(len(chosen))
                repeats.append(len(keyed) - len(chosen))
                rows += [row_of[key] for key in chosen]
                weights += [importance(phrase, at, len(chosen)) for at, phrase in enumerate(chosen.values())]
        by_document = Lists.consecutive([len(pool) for pool in pools])
        keys = [key for pool in pools for key in pool]
        opinions = Lists(np.array(sizes, dtype=np.int64), np.array(rows, dtype=np.int64), np.array(weights))
        return (
            Phrases(by_document, keyphrases, keys, by_document.rows, pools, np.zeros(len(self), dtype=np.bool_)),
            opinions.sorted_by(opinions.rows),
            np.array(repeats, dtype=np.int64),
        )

    def phrases_of(self, rankings: Sequence[Ranking | None]) -> Phrases:
        """A system's phrases as a table, given its ranking for each document."""
        keyphrases: list[Keyphrase] = []
        keys: list[str] = []
        pool_rows: list[int] = []
        sizes, listed = [], []
        for number, (ranking, row_of) in enumerate(zip(rankings, self._rows_by_key, strict=True)):
            keyed = self._keyed(ranking.keyphrases if ranking else (), number)
            distinct = _first_of_each_key(keyed)
            listed.append([key for key, _ in keyed])
            sizes.append(len(distinct))
            keys += distinct
            keyphrases += distinct.values()
            pool_rows += [row_of.get(key, -1) for key in distinct]
        ranked = np.array([ranking is None or ranking.ranked for ranking in rankings], dtype=np.bool_)
        return Phrases(Lists.consecutive(sizes), keyphrases, keys, np.array(pool_rows, dtype=np.int64), listed, ranked)

    def _keyed(self, phrases: Sequence[Keyphrase], document: int) -> _Keyed:
        lang = self.stemming_language(document)
        named = [_as_concept(phrase) if phrase.label else phrase for phrase in phrases]
        keyed = [(key, phrase) for phrase in named if (key := key_of(phrase.text, lang))]
        if self._presence == "all":
            return keyed
        wording, wanted = self.wording(document), self._presence == "present"
        return [(key, phrase) for key, phrase in keyed if (key in wording) == wanted]

    def stemming_language(self, document: int) -> str | None:
        lang = self.languages[document]
        return lang if self.stemmed and has_stemmer(lang) else None

    def wording(self, document: int) -> Wording:
        if document not in self._wordings:
            self._wordings[document] = Wording(self.documents[document], self.stemming_language(document))
        return self._wordings[document]

    @cached_property
    def votes(self) -> Ints:
        """How many annotators chose each row of the pool."""
        return np.bincount(self.opinions.rows, minlength=len(self.pool.keys))

    @cached_property
    def importance(self) -> Floats:
        """What each row of the pool is worth to all its annotators together."""
        return sum_by(self.opinions.rows, self.opinions.weights, len(self.pool.keys))

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        """Every ordered pair of different opinions on the same document."""
        partners = self.panels.take(self.panels.owners)
        different = partners.owners != partners.rows
        return partners.owners[different], partners.rows[different]

    @property
    def stemmers(self) -> str:
        """The algorithms and their version, for a signature."""
        names = {stemmer_name(lang) if self.stemmed else "none" for lang in set(self.languages)}
        return "+".join(sorted(names))
