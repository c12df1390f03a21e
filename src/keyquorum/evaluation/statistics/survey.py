"""One pass of the tagger over a collection, keeping counts for each document and each reference."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from keyquorum.arrays import Hashes, Ints, find, offsets_of, sum_by
from keyquorum.evaluation.references import References
from keyquorum.evaluation.tagging import analyses
from keyquorum.text.analysis import Analysis
from keyquorum.text.candidates import Candidates, propose
from keyquorum.text.hashing import key_hashes, within
from keyquorum.text.keys import phrase_key
from keyquorum.text.tags import TAGS

ABSENT = "(not in the text)"
UNALIGNED = "(part of a token, or very long)"

_LONGEST_REFERENCE = 16


class Survey:
    """Arrays by document, or by row of the pool. Only the first pattern's candidates have their tags counted."""

    def __init__(self, references: References, patterns: Sequence[str]) -> None:
        self.references, self.patterns = references, patterns
        documents, rows = len(references), len(references.pool.keys)
        self.tagged = np.zeros(documents, dtype=np.bool_)
        self.words = np.zeros(documents)
        self.entities = np.zeros(documents)
        self.candidates = {pattern: np.zeros(documents) for pattern in patterns}
        self.candidate_words = {pattern: np.zeros(documents) for pattern in patterns}
        self.candidate_tags: list[Counter[str]] = [Counter() for _ in range(documents)]

        pool = references.pool
        self.present = np.array(
            [key in references.wording(number) for number, keys in enumerate(pool.listed) for key in keys],
            dtype=np.bool_,
        )
        self.is_entity = np.zeros(rows, dtype=np.bool_)
        self.proposed = {pattern: np.zeros(rows, dtype=np.bool_) for pattern in patterns}
        self.tags = [UNALIGNED if present else ABSENT for present in self.present]
        for numbers, analysis in analyses(references):
            self._add(numbers, analysis)

    def _add(self, numbers: Ints, analysis: Analysis) -> None:
        pools = self.references.pool.by_document.take(numbers)
        texts = (self.references.pool.keyphrases[row].text for row in pools.rows.tolist())
        hashes = within(pools.owners, key_hashes([phrase_key(text, analysis.language.code) for text in texts]))
        words_before = offsets_of(analysis.types.word_count[analysis.word])
        self.tagged[numbers] = True
        self.words[numbers] = np.diff(words_before[analysis.offsets])

        first, end = _entities(analysis)
        entities, earliest = np.unique(_local_hashes(analysis, first, end), return_index=True)
        self.entities[numbers] = np.bincount(analysis.document[first[earliest]], minlength=len(numbers))
        self.is_entity[pools.rows] = find(entities, hashes) >= 0

        for row, start, stop in zip(pools.rows.tolist(), *_first_occurrences(analysis, hashes), strict=True):
            if stop > start:
                self.tags[row] = _tags(analysis, start, stop)
        for pattern in self.patterns:
            found = propose(analysis, pattern)
            self.candidates[pattern][numbers] = np.diff(found.offsets)
            lengths = words_before[found.end] - words_before[found.first]
            self.candidate_words[pattern][numbers] = sum_by(found.document, lengths, len(numbers))
            self.proposed[pattern][pools.rows] = np.isin(hashes, within(found.document, found.hash))
            if pattern == self.patterns[0]:
                self._count_tags(numbers, found)

    def _count_tags(self, numbers: Ints, found: Candidates) -> None:
        for number, first, end in zip(numbers[found.document].tolist(), found.first, found.end, strict=True):
            self.candidate_tags[number][_tags(found.analysis, first, end)] += 1


def _tags(analysis: Analysis, first: int, end: int) -> str:
    return " ".join([TAGS[tag] for tag in analysis.tag[first:end].tolist()])


def _local_hashes(analysis: Analysis, first: Ints, end: Ints) -> Hashes:
    return within(analysis.document[first], analysis.hash_spans(first, end))


def _entities(analysis: Analysis) -> tuple[Ints, Ints]:
    """The first tokens and the ends of the longest runs of entity tokens."""
    flags = analysis.is_entity
    continues = np.zeros(len(flags) + 1, dtype=np.bool_)
    continues[1:-1] = flags[1:] & flags[:-1] & ~analysis.opens_sentence[1:]
    return np.flatnonzero(flags & ~continues[:-1]), np.flatnonzero(flags & ~continues[1:]) + 1


def _first_occurrences(analysis: Analysis, hashes: Hashes) -> tuple[list[int], list[int]]:
    """Where each phrase first occurs as whole tokens. The span is empty if it does not.

    Titles come second, as their capitals mislead the tagger.
    """
    order = np.argsort(hashes)
    has_words = analysis.types.word_count[analysis.word] > 0
    field = 2 * analysis.document + ~analysis.in_title
    first, end = np.zeros(len(hashes), dtype=np.int64), np.zeros(len(hashes), dtype=np.int64)
    lateness = np.full(len(hashes), 2 * len(analysis))
    for size in range(1, min(_LONGEST_REFERENCE, len(analysis)) + 1):
        starts = np.flatnonzero(has_words[: len(analysis) - size + 1] & has_words[size - 1 :])
        starts = starts[field[starts] == field[starts + size - 1]]
        places = find(hashes[order], _local_hashes(analysis, starts, starts + size))
        phrases, starts = order[places[places >= 0]], starts[places >= 0]
        late = starts + len(analysis) * analysis.in_title[starts]
        np.minimum.at(lateness, phrases, late)
        earliest = late == lateness[phrases]
        first[phrases[earliest]], end[phrases[earliest]] = starts[earliest], starts[earliest] + size
    return first.tolist(), end.tolist()
