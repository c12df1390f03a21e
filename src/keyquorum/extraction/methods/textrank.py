from dataclasses import dataclass

from keyquorum.arrays import Floats
from keyquorum.extraction.background import Background
from keyquorum.extraction.graphs import WordGraphMethod
from keyquorum.extraction.words import DocumentWords
from keyquorum.text.candidates import Candidates


@dataclass(frozen=True)
class TextRank(WordGraphMethod):
    """PageRank on unweighted links between neighbouring words (Mihalcea and Tarau, 2004)."""

    window: int = 2

    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        return self.rank(candidates, DocumentWords(candidates.analysis), weighted=False)
