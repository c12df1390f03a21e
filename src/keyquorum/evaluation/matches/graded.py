"""Partial credit from the similarity of two keys.

A phrase stands for its nearest reference alone, and earns only what it adds to the phrases before it that stand for
the same one. So any number of variants earn together what the best of them earns alone.
"""

from collections.abc import Callable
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

    def credit(self, cases: Cases) -> Credits:
        similarities, nearest = self.nearest(cases)
        return Credits.paid_by_references(cases, improvements(similarities, nearest), nearest)

    def nearest(self, cases: Cases) -> tuple[Floats, Ints]:
        """Each phrase's greatest similarity to a reference of its case, and that entry, or -1 if none is similar.

        Of equally near references, the one with the same key wins, and then the longest.
        """
        table, starts = self._table(cases.extracted, cases.collection.pool)
        phrases, references = cases.phrases, cases.references
        best, nearest = np.zeros(len(phrases.rows)), np.full(len(phrases.rows), -1)
        choices = references.sizes[phrases.owners]
        contested = np.flatnonzero(choices)
        for part in np.array_split(contested, 1 + int(choices.sum()) // _PAIRS_AT_ONCE):
            if len(part):
                pairs = Lists.consecutive(choices[part])
                entries = ranges(references.offsets[phrases.owners[part]], choices[part])
                values = table[starts[phrases.rows[part]][pairs.owners] + references.rows[entries]]
                best[part] = np.maximum.reduceat(values, pairs.offsets[:-1])
                winners = np.where(values == best[part][pairs.owners], entries, len(references.rows))
                nearest[part] = np.minimum.reduceat(winners, pairs.offsets[:-1])
        same = cases.same_key >= 0
        return np.where(same, 1.0, best), np.where(same, cases.same_key, np.where(best > 0, nearest, -1))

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


def improvements(values: Floats, stands_for: Ints) -> Floats:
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
