"""Counting how often words and phrases were chosen, by fold, so that no document's features reveal its own labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from keyquorum.arrays import Bools, Floats, Ints, ranges, sum_by
from keyquorum.extraction.lexicon import Lexicon, Tally, short_hashes
from keyquorum.extraction.words import DocumentWords
from keyquorum.text.candidates import Candidates
from keyquorum.training.examples import Examples

_PHRASE_SMOOTHING = 0.5
_WORD_SMOOTHING = 1.0


@dataclass(frozen=True, eq=False)
class Sightings:
    """One entry for each time that a word or phrase could be chosen in a document."""

    hashes: NDArray[np.uint32]
    fold: Ints
    chosen: Bools
    expected: Floats
    """How often others as frequent in their document, and as long, were chosen in the same collection."""

    @classmethod
    def join(cls, parts: Sequence["Sightings"]) -> "Sightings":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def tally(self, without_folds: Collection[int], documents: int, smoothing: float, min_documents: int) -> Tally:
        used = ~np.isin(self.fold, list(without_folds))
        hashes, entry, seen = np.unique(self.hashes[used], return_inverse=True, return_counts=True)
        chosen, expected = (sum_by(entry, values[used], len(hashes)) for values in (self.chosen, self.expected))
        values = np.stack([np.log((chosen + smoothing) / (expected + smoothing)), np.log(1e6 * seen / documents)], 1)
        kept = (seen >= min_documents) | ((chosen > 0) & (seen >= min_documents - 1))
        return Tally(hashes[kept], values[kept].astype(np.float16))


@dataclass(frozen=True, eq=False)
class Choices:
    phrases: Sightings
    words: Sightings
    document_folds: Ints

    @classmethod
    def of(cls, examples: Examples, folds: Ints) -> "Choices":
        chosen = examples.votes > 0
        hashes = np.concatenate([batch.hash for batch in examples.batches])
        kind = np.concatenate(
            [5 * batch.count.clip(max=4) + (batch.end - batch.first).clip(max=4) for batch in examples.batches]
        )
        phrases = _sightings(hashes, folds[examples.document], chosen, kind)

        word_parts, first_document = [], 0
        for batch, rows in zip(examples.batches, examples.batch_rows, strict=True):
            words = DocumentWords(batch.analysis, batch.analysis.is_content)
            in_chosen = _words_in(batch, chosen[rows], words)
            word_parts.append((words.hash, folds[first_document + words.document], in_chosen, words.count.clip(max=6)))
            first_document += words.document_count
        return cls(phrases, _sightings(*map(np.concatenate, zip(*word_parts, strict=True))), folds)

    @classmethod
    def join(cls, parts: Sequence["Choices"]) -> "Choices":
        return cls(
            Sightings.join([part.phrases for part in parts]),
            Sightings.join([part.words for part in parts]),
            np.concatenate([part.document_folds for part in parts]),
        )

    def lexicon(self, without_folds: Collection[int] = (), min_documents: int = 2) -> Lexicon:
        documents = max(int(np.count_nonzero(~np.isin(self.document_folds, list(without_folds)))), 1)
        return Lexicon(
            self.phrases.tally(without_folds, documents, _PHRASE_SMOOTHING, min_documents),
            self.words.tally(without_folds, documents, _WORD_SMOOTHING, min_documents),
        )


def _sightings(hashes: NDArray[np.uint64], fold: Ints, chosen: Bools, kind: Ints) -> Sightings:
    rate = np.bincount(kind, chosen) / np.maximum(np.bincount(kind), 1)
    return Sightings(short_hashes(hashes), fold.astype(np.int8), chosen, rate.astype(np.float32)[kind])


def _words_in(batch: Candidates, chosen: Bools, words: DocumentWords) -> Bools:
    occurrences = batch.occurrences
    of_chosen = chosen[occurrences.candidate]
    is_covered = np.zeros(len(batch.analysis), dtype=np.bool_)
    is_covered[ranges(occurrences.first[of_chosen], (occurrences.end - occurrences.first)[of_chosen])] = True
    return sum_by(words.of_token, is_covered[words.tokens], len(words)) > 0
