"""Which documents and opinions a study uses, and which of them train and test (section 4.1 of the paper)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.training.tuning import FOLDS
from keyquorum.wording import counted, examples

PAPER_OPINIONS = 5
PAPER_TEST_DOCUMENTS = 500
TRAINING_SIZES = (5, 10, 25, 50, 100, 300)
FEWEST_DOCUMENTS = FOLDS + 1
# The paper's smallest training set has 275 documents.
_ENOUGH_TO_SPLIT = PAPER_TEST_DOCUMENTS + 250
_FEW_TEST_DOCUMENTS = 50

Numbers = tuple[int, ...]
"""Places in `Sample.documents`."""


@dataclass(frozen=True)
class Round:
    """One test set, and the folds of the other documents, on which settings and thresholds are chosen."""

    test: Numbers
    folds: tuple[Numbers, ...]

    @property
    def training(self) -> Numbers:
        return tuple(number for fold in self.folds for number in fold)

    def training_without(self, held_out: Numbers) -> Numbers:
        return tuple(number for fold in self.folds if fold != held_out for number in fold)


@dataclass(frozen=True)
class Sample:
    """The documents, and the opinions of each, are in random order. So the first few of either are a random draw."""

    documents: Sequence[Document]
    opinions: int
    rounds: Sequence[Round]
    notes: Sequence[str]

    @property
    def test(self) -> Numbers:
        return tuple(number for round in self.rounds for number in round.test)

    @property
    def training_size(self) -> int:
        """The mean over the rounds."""
        return round(sum(len(each.training) for each in self.rounds) / len(self.rounds))

    @property
    def smaller_sizes(self) -> list[int]:
        """The paper's training sizes, as far as the documents go."""
        most = min(len(round.training) for round in self.rounds)
        return [size for size in TRAINING_SIZES if size < most]


def draw_sample(documents: Sequence[Document], *, opinions: int | None, test_size: int | None, seed: int) -> Sample:
    annotated, notes = _annotated(documents)
    count = opinions or _usual_opinions(annotated)
    kept = [document for document in annotated if len(document.opinions) >= count]
    if len(kept) < FEWEST_DOCUMENTS:
        advice = "Lower --opinions." if len(annotated) >= FEWEST_DOCUMENTS else "`keyquorum evaluate` takes fewer."
        raise DataError(
            f"A study needs at least {FEWEST_DOCUMENTS} different documents with {counted(count, 'opinion')} or more, "
            f"and the collection has {len(kept)}. {advice}"
        )
    random = np.random.default_rng(seed)
    shuffled = [kept[place] for place in random.permutation(len(kept))]
    sampled = [
        replace(document, opinions=[document.opinions[at] for at in random.permutation(len(document.opinions))[:count]])
        for document in shuffled
    ]
    sample = Sample(sampled, count, _rounds(len(sampled), test_size), ())
    if len(kept) < len(annotated):
        notes.append(f"Left out {counted(len(annotated) - len(kept), 'document')} with fewer than {count} opinions.")
    if count == 1:
        notes.append(
            "With one opinion for each document, pooled and per-annotator scores are the same, "
            "and training on several opinions cannot be compared with training on one."
        )
    if len(sample.test) < _FEW_TEST_DOCUMENTS:
        notes.append(f"With only {counted(len(sample.test), 'test document')}, expect most differences to be chance.")
    return replace(sample, notes=notes)


def _annotated(documents: Sequence[Document]) -> tuple[list[Document], list[str]]:
    """A repeated text could be trained on under one id and tested under another, so only its first copy stays."""
    by_text: dict[tuple[str, str], Document] = {}
    bare, copies = [], []
    for document in documents:
        opinions = [opinion for opinion in document.opinions if opinion.keyphrases]
        text = (document.title or "", " ".join(document.text.split()))
        if not opinions:
            bare.append(str(document.id))
        elif text in by_text:
            copies.append(str(document.id))
        else:
            by_text[text] = replace(document, opinions=opinions)
    if not by_text:
        raise DataError(
            f"The collection has {counted(len(documents), 'document')} and no keyphrases. "
            "In a table, name their column with --keyphrase-column."
        )
    left_out = {"with no keyphrases": bare, "with the same text as an earlier one": copies}
    notes = [
        f"Left out {counted(len(ids), 'document')} {why}: {examples(ids)}." for why, ids in left_out.items() if ids
    ]
    return list(by_text.values()), notes


def _usual_opinions(documents: Sequence[Document]) -> int:
    """The paper's five, or as many as at least half of the documents have."""
    counts = sorted(len(document.opinions) for document in documents)
    return min(counts[len(counts) // 2], PAPER_OPINIONS)


def _rounds(documents: int, test_size: int | None) -> list[Round]:
    if test_size is None and documents < _ENOUGH_TO_SPLIT:
        parts = _cut(documents, FOLDS + 1)
        return [Round(test, (*parts[at + 1 :], *parts[:at])) for at, test in enumerate(parts)]
    training = documents - (test_size or PAPER_TEST_DOCUMENTS)
    if training < FOLDS:
        raise DataError(
            f"The study has {documents:,} documents and needs {FOLDS} to train on, "
            f"so --test-size can be {documents - FOLDS:,} at most."
        )
    return [Round(tuple(range(training, documents)), tuple(_cut(training, FOLDS)))]


def _cut(documents: int, parts: int) -> list[Numbers]:
    return [tuple(range(*ends)) for ends in pairwise(documents * part // parts for part in range(parts + 1))]
