from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Floats
from keyquorum.extraction.background import Background
from keyquorum.extraction.graphs import WordGraphMethod, earliness, word_pagerank
from keyquorum.extraction.words import DocumentWords
from keyquorum.text.candidates import Candidates

_MAX_TOKENS = 3


@dataclass(frozen=True)
class PositionRank(WordGraphMethod):
    """SingleRank with jumps toward words that come early and often (Florescu and Caragea, 2017)."""

    def rank_words(self, words: DocumentWords, background: Background | None) -> Floats:
        return word_pagerank(words, self.window, self.damping, earliness(words))

    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        # The paper considers no longer phrases; here they come last.
        return np.where(candidates.end - candidates.first <= _MAX_TOKENS, super().score(candidates, background), 0)
