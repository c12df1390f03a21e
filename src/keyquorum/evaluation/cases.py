"""A case is one list of phrases to be scored against one set of references. A scenario says what the cases are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from keyquorum.arrays import Bools, Floats, Ints, find, sum_by
from keyquorum.documents import Document
from keyquorum.evaluation.lists import Lists, ratio
from keyquorum.evaluation.phrases import Phrases
from keyquorum.evaluation.references import References
from keyquorum.evaluation.settings import Settings
from keyquorum.keyphrases import Keyphrase


class Case(NamedTuple):
    document: Document
    lang: str
    phrases: list[Keyphrase]
    references: list[Keyphrase]


@dataclass(frozen=True, eq=False)
class Targets:
    """The reference side of some cases. `sets` holds rows of the pool in ascending order, weighted by their gains."""

    documents: Ints
    sets: Lists
    repeats: Ints
    """How many entries of the opinions behind each set only repeated an earlier one."""
    held_out: Ints | None = None
    """For the human row, the opinion that each set is the test of."""

    def take(self, which: Ints) -> "Targets":
        held_out = None if self.held_out is None else self.held_out[which]
        return Targets(self.documents[which], self.sets.take(which), self.repeats[which], held_out)


@dataclass(frozen=True, eq=False)
class Cases:
    """Case `i` scores the rows `phrases[i]` of `extracted` against the rows `references[i]` of the pool."""

    collection: References
    targets: Targets
    extracted: Phrases
    phrases: Lists
    settings: Settings
    asked: Ints | None = None
    """How many phrases each case was cut to, if it was cut at a count."""

    @classmethod
    def of_system(cls, collection: References, targets: Targets, extracted: Phrases, settings: Settings) -> "Cases":
        return cls(collection, targets, extracted, extracted.by_document.take(targets.documents), settings)

    def __len__(self) -> int:
        return len(self.documents)

    def __iter__(self) -> Iterator[Case]:
        """The cases one by one, for a match that reads the document."""
        for number, document in enumerate(self.documents.tolist()):
            yield Case(
                self.collection.documents[document],
                self.collection.languages[document],
                [self.extracted.keyphrases[row] for row in self.phrases[number]],
                [self.collection.pool.keyphrases[row] for row in self.references[number]],
            )

    @property
    def documents(self) -> Ints:
        return self.targets.documents

    @property
    def references(self) -> Lists:
        return self.targets.sets

    def first(self, counts: Ints) -> "Cases":
        """Each case cut to its number of phrases."""
        kept = self.phrases.keep(self.phrases.positions < counts[self.phrases.owners])
        return replace(self, phrases=kept, asked=counts)

    def keeping(self, wanted: Bools) -> "Cases":
        return replace(self, phrases=self.phrases.keep(wanted))

    @cached_property
    def same_key(self) -> Ints:
        """For each phrase, the entry of `references` in its case that has its key, or -1."""
        stride = len(self.collection.pool.keys) + 1
        wanted = self.phrases.owners * stride + self.extracted.pool_rows[self.phrases.rows]
        return find(self.references.owners * stride + self.references.rows, wanted)

    @cached_property
    def precision_denominators(self) -> Ints:
        if self.settings.denominator == "k" and self.asked is not None:
            return self.asked
        if self.settings.denominator == "listed" and self.asked is not None:
            return np.minimum(self.asked, self.extracted.listed_sizes[self.documents])
        if self.settings.denominator == "listed":
            table = self.extracted
            whole = self.phrases.sizes == table.by_document.sizes[self.documents]
            return np.where(whole, table.listed_sizes[self.documents], self.phrases.sizes)
        return self.phrases.sizes

    @cached_property
    def recall_denominators(self) -> Ints:
        return self.references.sizes + (self.targets.repeats if self.settings.denominator == "listed" else 0)

    @cached_property
    def per_document(self) -> Ints:
        """How many cases each document has."""
        return np.bincount(self.documents, minlength=len(self.collection))

    def sum_per_document(self, values: Floats | Ints) -> Floats:
        return sum_by(self.documents, values, len(self.collection))

    def mean_per_document(self, values: Floats | Ints) -> Floats:
        return ratio(self.sum_per_document(values), self.per_document)


def _by_quorum(rows: Lists, votes: Ints, importance: Floats, voters: Ints, settings: Settings) -> Lists:
    """The entries that enough of their list's voters chose, weighted by their mean importance to the voters."""
    panel = voters[rows.owners]
    # The margin lets 0.3 of ten annotators be three.
    needed = settings.quorum * panel - 1e-9 if isinstance(settings.quorum, float) else settings.quorum
    return replace(rows, weights=ratio(importance, panel)).keep((votes > 0) & (votes >= needed))


def _pooled_repeats(references: References, settings: Settings) -> Ints:
    repeats = references.panels.total(references.repeats).astype(np.int64)
    return np.zeros_like(repeats) if settings.has_quorum else repeats


def pooled(references: References, settings: Settings) -> Targets:
    """One set for each document: what any annotator chose, or a quorum of them."""
    pool = references.pool.by_document
    sets = _by_quorum(pool, references.votes, references.importance, references.panels.sizes, settings)
    return Targets(np.arange(len(references)), sets, _pooled_repeats(references, settings))


def per_annotator(references: References, _settings: Settings) -> Targets:
    """One set for each opinion."""
    return Targets(references.panels.owners, references.opinions, references.repeats)


def others_pooled(references: References, settings: Settings) -> Targets:
    """For each opinion that is not alone on its document, the pool of the other opinions."""
    panels = references.panels
    held_out = np.flatnonzero(panels.sizes[panels.owners] > 1)
    documents = panels.owners[held_out]
    pool, own = references.pool.by_document.take(documents), references.opinions.take(held_out)
    votes, importance = references.votes[pool.rows], references.importance[pool.rows]
    own_entries = (pool.offsets[:-1] - references.pool.by_document.offsets[documents])[own.owners] + own.rows
    votes[own_entries] -= 1
    importance[own_entries] -= own.weights
    sets = _by_quorum(pool, votes, importance, panels.sizes[documents] - 1, settings)
    return Targets(documents, sets, np.zeros_like(documents), held_out)


def each_other(references: References, _settings: Settings) -> Targets:
    """For each opinion, every other opinion on its document in turn."""
    held_out, other = references.pairs
    return Targets(references.panels.owners[other], references.opinions.take(other), np.zeros_like(other), held_out)


Scenario = Callable[[References, Settings], Targets]

SCENARIOS: dict[str, Scenario] = {"pooled": pooled, "per_annotator": per_annotator}
HELD_OUT_SCENARIOS: dict[str, Scenario] = {"pooled": others_pooled, "per_annotator": each_other}
