"""How much of a run says again what it has said already."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from keyquorum.evaluation.cases import Cases
from keyquorum.evaluation.matches import Credits
from keyquorum.evaluation.tallies import Fraction


def _count_redundant(keys: Sequence[str]) -> int:
    word_sets = [frozenset(key.split()) for key in keys]
    return sum(
        any(words <= earlier or earlier <= words for earlier in word_sets[:at]) for at, words in enumerate(word_sets)
    )


def redundancy(cases: Cases, _credits: Credits) -> list[Fraction]:
    """The share of phrases whose words all occur in an earlier one, or the reverse. Repeats are not dropped first."""
    table = cases.extracted
    listed = table.listed_sizes[cases.documents]
    if cases.asked is not None:
        lengths = np.minimum(listed, cases.asked)
    else:
        lengths = np.where(cases.phrases.sizes == table.by_document.sizes[cases.documents], listed, cases.phrases.sizes)

    @cache
    def count(document: int, length: int) -> int:
        return _count_redundant(table.listed[document][:length])

    counts = map(count, cases.documents.tolist(), lengths.tolist())
    return [(np.fromiter(counts, dtype=np.float64, count=len(cases)), lengths)]
