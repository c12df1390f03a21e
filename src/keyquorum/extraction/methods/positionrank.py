from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Floats, sum_by
from keyquorum.extraction.background import Background
from keyquorum.extraction.graphs import WordGraphMethod
from keyquorum.extraction.words import DocumentWords
from keyquorum.text.candidates import Candidates

_MAX_TOKENS = 3


@dataclass(frozen=True)
class PositionRank(WordGraphMethod):
    """SingleRank with jumps toward words that come early and often (Florescu and Caragea, 2017)."""

    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        words = DocumentWords(candidates.analysis)
        earliness = sum_by(words.of_token, 1 / (candidates.analysis.position[words.tokens] + 1), len(words))
        # The paper considers no longer phrases; here they come last.
        return np.where(candidates.end - candidates.first <= _MAX_TOKENS, self.rank(candidates, words, earliness), 0)
