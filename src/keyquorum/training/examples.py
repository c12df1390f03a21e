"""Labelled documents as a learner sees them: a row for each candidate, with its votes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from keyquorum.arrays import Ints, find, offsets_of
from keyquorum.documents import Document
from keyquorum.extraction.background import Background
from keyquorum.extraction.features import Facts, feature_table
from keyquorum.extraction.lexicon import Lexicon
from keyquorum.extraction.pipeline import check_language
from keyquorum.text.analysis import Analysis, analyse
from keyquorum.text.batches import batches
from keyquorum.text.candidates import Candidates, propose
from keyquorum.text.hashing import key_hashes, within
from keyquorum.text.keys import phrase_key
from keyquorum.text.languages import LANGUAGES
from keyquorum.trees import Table


def votes_by_key(document: Document, lang: str) -> Counter[str]:
    """How many of the document's opinions have each key."""
    votes = Counter(
        key
        for opinion in document.opinions
        for key in dict.fromkeys(phrase_key(phrase.text, lang) for phrase in opinion.keyphrases)
    )
    del votes[""]
    return votes


@dataclass(frozen=True, eq=False)
class Corpus:
    """Analysed documents in one language, and the votes for each one's keys."""

    lang: str
    documents: Sequence[Document]
    analyses: Sequence[Analysis]
    references: Sequence[Counter[str]]

    @classmethod
    def of(cls, documents: Sequence[Document], lang: str) -> "Corpus":
        analyses = [
            analyse([document for document, _ in batch], LANGUAGES[lang])
            for batch in batches((document, lang) for document in documents)
        ]
        return cls(lang, documents, analyses, [votes_by_key(document, lang) for document in documents])

    @cached_property
    def reference_counts(self) -> Ints:
        return np.array([len(votes) for votes in self.references])

    def examples(self, pattern: str) -> "Examples":
        return Examples(self, pattern, [propose(analysis, pattern) for analysis in self.analyses])


@dataclass(frozen=True, eq=False)
class Examples:
    """The candidates of a corpus, end to end over its batches."""

    corpus: Corpus
    pattern: str
    batches: Sequence[Candidates]

    def __len__(self) -> int:
        return int(self.offsets[-1])

    @cached_property
    def offsets(self) -> Ints:
        """Document `d` has the rows from `offsets[d]` to `offsets[d + 1]`."""
        return offsets_of(np.concatenate([np.diff(batch.offsets) for batch in self.batches]))

    @cached_property
    def document(self) -> Ints:
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    @cached_property
    def batch_rows(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise(offsets_of(np.array([len(batch) for batch in self.batches])))]

    @cached_property
    def votes(self) -> Ints:
        references = self.corpus.references
        owner = np.repeat(np.arange(len(references)), self.corpus.reference_counts)
        hashes = within(owner, key_hashes([key for votes in references for key in votes]))
        order = np.argsort(hashes)
        # The 0 at the end is for the candidates that are not found.
        counts = np.append(np.array([count for votes in references for count in votes.values()], dtype=int)[order], 0)
        rows = within(self.document, np.concatenate([batch.hash for batch in self.batches]))
        return counts[find(hashes[order], rows)]

    @property
    def covered(self) -> int:
        """How many of the references are candidates."""
        return int(np.count_nonzero(self.votes))

    def table(
        self,
        features: Sequence[str],
        background: Background | None = None,
        lexicon: Lexicon | None = None,
        own_lexicon: Lexicon | None = None,
    ) -> Table:
        table = np.empty((len(features), len(self)), dtype=np.float32)
        for batch, rows in zip(self.batches, self.batch_rows, strict=True):
            check_language(background, batch.analysis)
            facts = Facts(batch, background, lexicon or Lexicon(), own_lexicon or Lexicon())
            table[:, rows] = feature_table(facts, features)
        return table
