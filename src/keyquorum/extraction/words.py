"""The distinct words of each document in a batch: the nodes of word graphs, and what topic models count."""

from functools import cached_property

import numpy as np

from keyquorum.arrays import Bools, Floats, Hashes, Ints, number_by_first_appearance, ranges, sum_by
from keyquorum.text.analysis import Analysis
from keyquorum.text.candidates import Candidates
from keyquorum.text.hashing import within
from keyquorum.text.tags import NOUN_OR_ADJECTIVE


class DocumentWords:
    """One entry for each key in each document, over the chosen tokens: by default, nouns and adjectives."""

    def __init__(self, analysis: Analysis, chosen: Bools | None = None) -> None:
        self.analysis = analysis
        self.document_count = len(analysis.documents)
        self.tokens: Ints = np.flatnonzero(NOUN_OR_ADJECTIVE[analysis.tag] if chosen is None else chosen)
        hashes = analysis.types.hash[analysis.word[self.tokens]]
        self.of_token, earliest = number_by_first_appearance(within(analysis.document[self.tokens], hashes))
        self.first_token: Ints = self.tokens[earliest]
        self.hash: Hashes = hashes[earliest]
        self.document: Ints = analysis.document[self.first_token]

    def __len__(self) -> int:
        return len(self.hash)

    @cached_property
    def count(self) -> Ints:
        return np.bincount(self.of_token, minlength=len(self))

    def on_tokens(self, values: Floats) -> Floats:
        """Each word's value at each of its tokens, and 0 at the tokens that were not chosen."""
        by_token = np.zeros(len(self.analysis))
        by_token[self.tokens] = values[self.of_token]
        return by_token


def sum_over_tokens(candidates: Candidates, by_token: Floats) -> Floats:
    """Each candidate's total over its tokens, where it was first proposed."""
    sizes = candidates.end - candidates.first
    owner = np.repeat(np.arange(len(candidates)), sizes)
    return sum_by(owner, by_token[ranges(candidates.first, sizes)], len(candidates))
