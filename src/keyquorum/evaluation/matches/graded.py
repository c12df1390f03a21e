"""Partial credit from the similarity of two keys.

A phrase stands for its nearest reference alone, and earns only what it adds to the phrases before it that stand for
the same one. So variants of a phrase earn together what the best of them earns alone.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from keyquorum.arrays import Floats, Ints, ranges
from keyquorum.evaluation.cases import Cases
from keyquorum.evaluation.lists import Lists
from keyquorum.evaluation.matches.base import Credits
from keyquorum.evaluation.phrases import Phrases

Similarity = Callable[[str, str], float]
"""From the key of a phrase and the key of a reference to a number from 0 to 1."""

_PAIRS_AT_ONCE = 1 << 21


class Graded:
    stemmed = True

    def __init__(self, similarity: Similarity) -> None:
        self.similarity = similarity
        self._tables: WeakKeyDictionary[Phrases, tuple[Floats, Ints]] = WeakKeyDictionary()
        self._remembered = lru_cache(maxsize=1 << 14)(similarity)
        self._choices: WeakKeyDictionary[Phrases, dict[tuple[int, ...], int]] = WeakKeyDictionary()

    def credit(self, cases: Cases) -> Credits:
        similarities, nearest = self._nearest(cases)
        return Credits.paid_by_references(cases, _improvements(similarities, nearest), nearest)

    def _nearest(self, cases: Cases) -> tuple[Floats, Ints]:
        """Each phrase's similarity to the reference of its case that it stands for, and that entry, or -1."""
        table, starts = self._table(cases.extracted, cases.collection.pool)
        phrases, references = cases.phrases, cases.references
        best, nearest = (cases.same_key >= 0).astype(np.float64), cases.same_key.copy()
        misses = np.flatnonzero(nearest < 0)
        pairs = int(references.sizes[phrases.owners[misses]].sum())
        for part in np.array_split(misses, 1 + pairs // _PAIRS_AT_ONCE):
            sizes = references.sizes[phrases.owners[part]]
            entries = ranges(references.offsets[phrases.owners[part]], sizes)
            values = table[starts[phrases.rows[part]].repeat(sizes) + references.rows[entries]]
            similar = Lists(sizes, entries, values).keep(values > 0)
            found = similar.sizes > 0
            chosen = (similar.offsets[:-1] + self._places(cases, phrases.rows[part], similar))[found]
            best[part[found]], nearest[part[found]] = similar.weights[chosen], similar.rows[chosen]
        return best, nearest

    def _places(self, cases: Cases, rows: Ints, similar: Lists) -> Ints:
        """For each of some phrases, the place of the nearest among the references that it is similar to."""
        contested = np.flatnonzero(similar.sizes > 1)
        rivals, known = similar.take(contested), self._choices.setdefault(cases.extracted, {})
        pool_rows, keys = cases.references.rows[rivals.rows].tolist(), cases.collection.pool.keys
        chosen = []
        for row, (start, end) in zip(rows[contested].tolist(), pairwise(rivals.offsets.tolist()), strict=True):
            if (contest := (row, *pool_rows[start:end])) not in known:
                known[contest] = self._choose(cases.extracted.keys[row], [keys[rival] for rival in contest[1:]])
            chosen.append(known[contest])
        places = np.zeros(len(similar), dtype=np.int64)
        places[contested] = chosen
        return places

    def _choose(self, phrase: str, references: list[str]) -> int:
        """Words that resemble no reference have no say, or padding would turn each variant to another reference.

        Of equally near references, the one with the very same words wins, and then the longest.
        """
        known = " ".join(references).split()
        core = " ".join(
            word
            for word in phrase.split()
            if word in known or any(self._remembered(word, reference) for reference in references)
        )
        if core in references:
            return references.index(core)
        nearness = [self._remembered(core or phrase, reference) for reference in references]
        return nearness.index(max(nearness))

    def _table(self, extracted: Phrases, pool: Phrases) -> tuple[Floats, Ints]:
        """Each phrase against its document's whole pool, worked out once for all cuts and scenarios.

        The similarity of row `p` to the pool's row `r` is at `starts[p] + r`.
        """
        if extracted not in self._tables:
            documents = extracted.by_document.owners
            blocks = Lists.consecutive(pool.by_document.sizes[documents])
            values = (
                self.similarity(key, reference)
                for key, document in zip(extracted.keys, documents.tolist(), strict=True)
                for reference in pool.listed[document]
            )
            starts = blocks.offsets[:-1] - pool.by_document.offsets[documents]
            self._tables[extracted] = np.fromiter(values, dtype=np.float64, count=len(blocks.rows)), starts
        return self._tables[extracted]


def _improvements(values: Floats, stands_for: Ints) -> Floats:
    """How far each phrase's value exceeds those of the earlier phrases that stand for the same reference."""
    gained = np.zeros(len(values))
    best: dict[int, float] = {}
    linked = np.flatnonzero(stands_for >= 0)
    for entry, reference, value in zip(
        linked.tolist(), stands_for[linked].tolist(), values[linked].tolist(), strict=True
    ):
        before = best.get(reference, 0.0)
        if value > before:
            best[reference], gained[entry] = value, value - before
    return gained
